"""`nsvqa find` and `nsvqa ask` on a video: answer for each frame, and print the spans of time that agree."""

import heapq
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.backends.interpreter_loader import interpreter
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, csv_rows
from neuro_sym_vqa.cli.terminal import note, say
from neuro_sym_vqa.collection.query_runner import Verdict, answer_on_scene
from neuro_sym_vqa.collection.query_text import parse_query, parse_question
from neuro_sym_vqa.collection.scene_source import SceneSource, Shot
from neuro_sym_vqa.english.parser import Reading

_COLUMNS = ("image", "time", "answer", "probability", "reason", "guess", "warning")


class _FrameVerdict(NamedTuple):
    """A frame's verdict, with the frame's start and end in seconds."""

    start: float
    end: float
    verdict: Verdict


def _frame_verdicts(
    source: SceneSource, read: Callable[[Interpreter, str], Reading], text: str, parser: str
) -> Iterator[_FrameVerdict]:
    """Parse `text` with `read` and print its program. Return an iterator that runs it on each frame in turn."""
    rules = interpreter(replace(source.detection.options, vocabulary=source.detection.vocabulary, parser=parser))
    reading = read(rules, text)
    note(f"Program: {reading.program}" + (f" ({reading.note})" if reading.note else ""))

    def answer_frame(shot: Shot) -> _FrameVerdict:
        scene = shot.scene
        start = shot.time or 0
        verdict = Verdict.of(answer_on_scene(rules, reading, scene), scene) if scene else Verdict(None, 0, shot.reason)
        return _FrameVerdict(start, start + shot.duration, verdict)

    return map(answer_frame, source.shots())


def _time_spans(frames: Iterator[_FrameVerdict], key: Callable[[Verdict], Any]) -> Iterator[tuple[str, Any]]:
    """Yield each run of frames that have the same `key`, as its times ("1.00 to 2.50 s") and that key."""
    for value, run in groupby(frames, key=lambda frame: key(frame.verdict)):
        span = reduce(lambda so_far, frame: so_far._replace(end=frame.end), run)
        yield f"{span.start:.2f} to {span.end:.2f} s", value


def find_in_video(source: SceneSource, query: str, top: int | None, parser: str, as_json: bool) -> None:
    """Print the times at which the query holds, in order, or else the `top` likeliest frames."""
    unanswered: list[Verdict] = []  # the first verdict without an answer, if there is one

    def record_unanswered(frame: _FrameVerdict) -> _FrameVerdict:
        if frame.verdict.answer is None and not unanswered:
            unanswered.append(frame.verdict)
        return frame

    frames = map(record_unanswered, _frame_verdicts(source, parse_query, query, parser))
    if top or as_json:
        selected: Iterable[_FrameVerdict]
        if top:
            selected = heapq.nlargest(top, frames, key=lambda frame: frame.verdict.yes_probability)
        else:
            selected = (frame for frame in frames if frame.verdict.holds)
        for time, _, verdict in selected:
            fields = {
                "probability": round(verdict.yes_probability, 4),
                "holds": verdict.holds,
                "warning": verdict.warning,
            }
            print(json.dumps({"image": str(source.path), "time": time, **fields}) if as_json else f"{time:.2f} s")
    else:
        for times, holds in _time_spans(frames, lambda verdict: verdict.holds):
            if holds:
                say(times)
    if unanswered:
        note(f"Some frames have no answer. For one, {unanswered[0].reason}.")


def ask_of_video(
    source: SceneSource, question: str, parser: str, as_json: bool, table: Path | None, overwrite: bool
) -> None:
    """Print the answer for each stretch of time in which it stays the same, or give a row for each frame."""
    check_format(table, ".csv")
    check_outputs([table], [source.path], overwrite)
    frames = _frame_verdicts(source, parse_question, question, parser)
    if not (table or as_json):
        for times, answer in _time_spans(frames, lambda verdict: verdict.answer or f"No answer: {verdict.reason}"):
            say(f"{times}: {answer}")
        return
    with csv_rows(table, _COLUMNS) as write_row:
        for time, _, verdict in frames:
            row = {"image": str(source.path), "time": time} | {key: getattr(verdict, key) for key in _COLUMNS[2:]}
            write_row(row)
            if as_json:
                print(json.dumps(row))
