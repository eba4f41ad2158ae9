"""`nsvqa find` and `nsvqa ask` on a video."""

import heapq
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import groupby
from pathlib import Path
from typing import Any

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.backends.loaded_reasoner import interpreter
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, csv_rows
from neuro_sym_vqa.cli.terminal import note, say
from neuro_sym_vqa.collection.query_runner import Verdict, answer_alone
from neuro_sym_vqa.collection.query_text import query_reading, question_reading
from neuro_sym_vqa.collection.scene_source import Shot, Source
from neuro_sym_vqa.english.parser import Reading

_COLUMNS = ("image", "time", "answer", "probability", "reason", "guess", "warning")

_Timed = tuple[float, float, Verdict]
"""A frame's start and end in seconds, and its verdict."""


def _verdicts(source: Source, read: Callable[[Interpreter, str], Reading], text: str, parser: str) -> Iterator[_Timed]:
    rules = interpreter(replace(source.detection.options, vocabulary=source.detection.vocabulary, parser=parser))
    reading = read(rules, text)
    note(f"Program: {reading.program}" + (f" ({reading.note})" if reading.note else ""))

    def timed(shot: Shot) -> _Timed:
        scene, start = shot.scene, shot.time or 0
        verdict = Verdict.of(answer_alone(rules, reading, scene), scene) if scene else Verdict(None, 0, shot.reason)
        return start, start + shot.duration, verdict

    return map(timed, source.shots())


def _stretches(frames: Iterator[_Timed], said: Callable[[Verdict], Any]) -> Iterator[tuple[str, Any]]:
    """Yield the times of each run of frames of which the same is said, and what that is."""
    for value, run in groupby(frames, key=lambda frame: said(frame[2])):
        start, end, _ = reduce(lambda first, last: (first[0], *last[1:]), run)
        yield f"{start:.2f} to {end:.2f} s", value


def find_in_video(source: Source, query: str, top: int | None, parser: str, as_json: bool) -> None:
    """Print the times at which the query holds, in their order; or the `top` likeliest frames."""
    untold: list[str | None] = []

    def noting_the_untold(frame: _Timed) -> _Timed:
        untold[:] = untold or [frame[2].reason] * (frame[2].answer is None)
        return frame

    frames = map(noting_the_untold, _verdicts(source, query_reading, query, parser))
    if top or as_json:
        holding = (frame for frame in frames if frame[2].holds)
        for time, _, verdict in heapq.nlargest(top, frames, key=lambda own: own[2].of_yes) if top else holding:
            fields = {"probability": round(verdict.of_yes, 4), "holds": verdict.holds, "warning": verdict.warning}
            print(json.dumps({"image": str(source.path), "time": time, **fields}) if as_json else f"{time:.2f} s")
    else:
        for times, holds in _stretches(frames, lambda verdict: verdict.holds):
            if holds:
                say(times)
    if untold:
        note(f"Some frames have no answer. For one, {untold[0]}.")


def ask_of_video(
    source: Source, question: str, parser: str, as_json: bool, table: Path | None, overwrite: bool
) -> None:
    """Print the answer for each stretch of time in which it stays the same, or give a row for each frame."""
    check_format(table, ".csv")
    check_outputs([table], [source.path], overwrite)
    frames = _verdicts(source, question_reading, question, parser)
    if not (table or as_json):
        for times, answer in _stretches(frames, lambda own: own.answer or f"No answer: {own.reason}"):
            say(f"{times}: {answer}")
        return
    with csv_rows(table, _COLUMNS) as write:
        for time, _, verdict in frames:
            row = {"image": str(source.path), "time": time} | {key: getattr(verdict, key) for key in _COLUMNS[2:]}
            write(row)
            if as_json:
                print(json.dumps(row))
