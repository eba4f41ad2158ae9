"""`nsvqa ask`"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from neuro_sym_vqa.answering.conversation import Conversation
from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.outputs import check_outputs, record_output
from neuro_sym_vqa.cli.terminal import note, say, show_json, show_table
from neuro_sym_vqa.collection.video import check_rate, is_video
from neuro_sym_vqa.defaults import HYBRID, PARSER, RULES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.presentation.drawings import draw_steps
from neuro_sym_vqa.presentation.views import answer_remarks, objects_table, objects_view, steps_table
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.explanation import ExplainedStep, explain
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.pictures import open_picture, save_picture


def ask(
    image: Annotated[Path, Argument(help="The picture, a folder of them, or a video.")],
    question: Annotated[
        str | None, Argument(help="English or a program. Leave it out to ask several at a prompt.")
    ] = None,
    show_steps: Annotated[bool, Option("--explain", help="Show each step and the objects it selected.")] = False,
    draw: Annotated[Path | None, Option(metavar="FILE", help="Draw the steps on the picture.")] = None,
    detector: o.DetectorByPicture = None,
    reasoner: Annotated[
        str | None, Option(metavar="NAME[=PATH]", help="Default: hybrid; a folder takes only rules.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="For a folder or a video: write the table here.")] = None,
    rate: o.Rate = None,
    index: o.Index = None,
    exclude: o.Exclude = None,
    data: Annotated[Path | None, Option(metavar="ROOT", help="The data set, for --detector gt.")] = None,
    split: o.Split = None,
    parser: o.ParserName = PARSER,
    vocabulary: o.VocabularyFile = None,
    device: o.Device = "auto",
    json: o.Json = False,
    overwrite: o.Overwrite = False,
) -> None:
    """Answer a question about one picture, or about each in a folder."""
    if is_video(image):
        from neuro_sym_vqa.cli.video import ask_of_video
        from neuro_sym_vqa.collection.scene_source import Source

        if not question or show_steps or draw or index or exclude or reasoner not in (None, RULES):
            raise NsvqaError("A video takes one question, which the rules answer. For other options, name a picture.")
        words = o.vocabulary_in(vocabulary)
        video = Source(image, detector, data=data, split=split, vocabulary=words, rate=rate, device=device)
        return ask_of_video(video, question, parser, json, csv, overwrite)
    check_rate(image, rate)
    if image.is_dir():
        from neuro_sym_vqa.cli.collection import ask_all, opened  # One picture's answer need not wait for Arrow.

        if not question or show_steps or draw or data or vocabulary or reasoner not in (None, RULES):
            raise NsvqaError("A folder takes one question, which the rules answer. For other options, name a picture.")
        return ask_all(opened(image, detector, index, split, exclude, device, parser), question, json, csv, overwrite)
    if csv or index or exclude:
        raise NsvqaError(f"--csv, --index and --exclude are for a folder, and there is none at {image}.")
    reasoner = reasoner or HYBRID
    dataset = o.open_data(data, split, None, vocabulary) if data else None
    check_outputs([draw], [image, *(dataset.images.values() if dataset and draw else ())], overwrite)
    words = o.vocabulary_in(vocabulary)
    pipeline = Pipeline(detector, reasoner, data=dataset, vocabulary=words, device=device, parser=parser).suited_to(
        image
    )
    scene = pipeline.detect(image) if pipeline.needs_scene else SceneGraph.from_objects(image.name, ())
    last: tuple[str | None, str | None] = None, None
    for text in _prompt(scene if pipeline.needs_scene else None) if question is None else [question]:
        try:
            if (
                pipeline.needs_scene
                and (whole := Conversation(pipeline.vocabulary).standalone(text, scene, *last)) != text
            ):
                note(f"Taken as: {(text := whole)}")
            answer = pipeline.ask(scene if pipeline.needs_scene else image, text)
        except NsvqaError as error:
            if question is not None:
                raise
            note(f"Error: {error}")
            continue
        last = text, answer.value
        steps = explain(answer.trace, scene) if answer.trace else []
        if json:
            fields = {name: getattr(answer, name) for name in ("reason", "confidence", "via", "note", "guess")}
            fields |= {"warning": scene.warning, "program": answer.trace and str(answer.trace.program)}
            fields |= {name: objects_view(getattr(answer, name)) for name in ("objects", "counterexamples")}
            show_json({"question": text, "answer": answer.value, **fields, "steps": [s._asdict() for s in steps]})
        else:
            # Only the program shows how another parser took the question. --explain has it after the steps.
            if parser != PARSER and answer.trace and not (is_program(text) or (show_steps and steps)):
                note(f"Program: {answer.trace.program}")
            _show(answer, scene, steps if show_steps else None)
        if draw:
            save_picture(draw_steps(open_picture(image), scene, steps), draw)
            record_output(draw)


def _prompt(scene: SceneGraph | None) -> Iterator[str]:
    if scene and scene.warning:
        note(f"Warning: {scene.warning}.")
    note((f"{len(scene.evident())} objects. " if scene else "") + "Type a question; Ctrl-D or `quit` ends.")
    while True:
        print("> ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or line.strip().lower() in ("quit", "exit"):
            return
        if line.strip():
            yield line.strip()


def _placed(thing: SceneObject) -> str:
    return f"{thing.name} at ({thing.pixel[0]:.0f}, {thing.pixel[1]:.0f})"


def _show(answer: Answer, scene: SceneGraph, steps: list[ExplainedStep] | None) -> None:
    if steps is not None:
        show_table(objects_table(scene))
    if steps:
        show_table(steps_table(steps))
    if steps and answer.trace:
        say(f"Program: {answer.trace.program}")
        say()
    say(answer.value or f"No answer: {answer.reason}")
    if answer.counterexamples and steps is None:
        note(f"Counterexamples: {'; '.join(map(_placed, answer.counterexamples))}")
    if remarks := answer_remarks(answer):
        note(f"({'; '.join(remarks)})")
