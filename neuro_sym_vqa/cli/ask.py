"""`nsvqa ask`: answer a question about a picture. Folders go on to `collection.py`, and videos to `video.py`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from neuro_sym_vqa.answering.conversation import Conversation
from neuro_sym_vqa.cli import options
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
    image: Annotated[Path, Argument(help="A picture, a folder of pictures, or a video.")],
    question: Annotated[
        str | None, Argument(help="The question, in English or as a program. Leave it out to ask several at a prompt.")
    ] = None,
    show_steps: Annotated[bool, Option("--explain", help="Show each step and the objects it selected.")] = False,
    draw: Annotated[
        Path | None, Option(metavar="FILE", help="Draw each step's objects on the picture, and save it to this file.")
    ] = None,
    detector: options.DetectorByPicture = None,
    reasoner: Annotated[
        str | None,
        Option(
            metavar="NAME[=PATH]",
            help="What answers the question. Default: hybrid. A folder or a video takes only rules.",
        ),
    ] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="For a folder or a video: write every answer to this CSV file.")
    ] = None,
    rate: options.Rate = None,
    index: options.Index = None,
    exclude: options.Exclude = None,
    data: Annotated[
        Path | None, Option(metavar="ROOT", help="The data set that has the picture's true scene, for --detector gt.")
    ] = None,
    split: options.Split = None,
    parser: options.ParserName = PARSER,
    vocabulary: options.VocabularyFile = None,
    device: options.Device = "auto",
    json: options.Json = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Answer a question about a picture, about each picture in a folder, or about a video."""
    if is_video(image):
        from neuro_sym_vqa.cli.video import ask_of_video
        from neuro_sym_vqa.collection.scene_source import SceneSource

        if not question or show_steps or draw or index or exclude or reasoner not in (None, RULES):
            raise NsvqaError("A video takes one question, which the rules answer. For other options, name a picture.")
        known_vocabulary = options.vocabulary_in(vocabulary)
        video = SceneSource(
            image, detector, data=data, split=split, vocabulary=known_vocabulary, rate=rate, device=device
        )
        return ask_of_video(video, question, parser, json, csv, overwrite)
    check_rate(image, rate)
    if image.is_dir():
        # This is imported late, so that one picture's answer need not wait for Arrow.
        from neuro_sym_vqa.cli.collection import ask_of_folder, open_collection

        if not question or show_steps or draw or data or vocabulary or reasoner not in (None, RULES):
            raise NsvqaError("A folder takes one question, which the rules answer. For other options, name a picture.")
        collection = open_collection(image, detector, index, split, exclude, device, parser)
        return ask_of_folder(collection, question, json, csv, overwrite)
    if csv or index or exclude:
        raise NsvqaError(f"--csv, --index and --exclude are for a folder, and there is none at {image}.")
    reasoner = reasoner or HYBRID
    dataset = options.open_data(data, split, None, vocabulary) if data else None
    dataset_pictures = dataset.images.values() if dataset and draw else ()
    check_outputs([draw], [image, *dataset_pictures], overwrite)
    known_vocabulary = options.vocabulary_in(vocabulary)
    pipeline = Pipeline(detector, reasoner, data=dataset, vocabulary=known_vocabulary, device=device, parser=parser)
    pipeline = pipeline.suited_to(image)
    scene = pipeline.detect(image) if pipeline.needs_scene else SceneGraph.from_objects(image.name, ())
    texts = _typed_questions(scene if pipeline.needs_scene else None) if question is None else [question]
    last_exchange: tuple[str | None, str | None] = None, None  # the previous question and its answer
    for text in texts:
        try:
            if pipeline.needs_scene:
                standalone = Conversation(pipeline.vocabulary).standalone(text, scene, *last_exchange)
                if standalone != text:
                    text = standalone
                    note(f"Taken as: {text}")
            answer = pipeline.ask(scene if pipeline.needs_scene else image, text)
        except NsvqaError as error:
            if question is not None:
                raise
            note(f"Error: {error}")
            continue
        last_exchange = text, answer.value
        steps = explain(answer.trace, scene) if answer.trace else []
        if json:
            show_json(_answer_record(text, answer, scene, steps))
        else:
            # Only the program shows how another parser took the question. --explain has it after the steps.
            if parser != PARSER and answer.trace and not (is_program(text) or (show_steps and steps)):
                note(f"Program: {answer.trace.program}")
            _show_answer(answer, scene, steps if show_steps else None)
        if draw:
            save_picture(draw_steps(open_picture(image), scene, steps), draw)
            record_output(draw)


def _typed_questions(scene: SceneGraph | None) -> Iterator[str]:
    """Yield the questions that the user types, until Ctrl-D, `quit` or `exit`."""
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


def _answer_record(question: str, answer: Answer, scene: SceneGraph, steps: list[ExplainedStep]) -> dict[str, object]:
    """Return the object that --json prints."""
    return {
        "question": question,
        "answer": answer.value,
        **{name: getattr(answer, name) for name in ("reason", "confidence", "via", "note", "guess")},
        "warning": scene.warning,
        "program": answer.trace and str(answer.trace.program),
        "objects": objects_view(answer.objects),
        "counterexamples": objects_view(answer.counterexamples),
        "steps": [step._asdict() for step in steps],
    }


def _name_and_position(thing: SceneObject) -> str:
    """Return an object's name and pixel position, as in "cup at (120, 45)"."""
    return f"{thing.name} at ({thing.pixel[0]:.0f}, {thing.pixel[1]:.0f})"


def _show_answer(answer: Answer, scene: SceneGraph, steps: list[ExplainedStep] | None) -> None:
    """Print the answer and its remarks. With `steps` (for --explain), the objects and the steps come first."""
    if steps is not None:
        show_table(objects_table(scene))
    if steps:
        show_table(steps_table(steps))
    if steps and answer.trace:
        say(f"Program: {answer.trace.program}")
        say()
    say(answer.value or f"No answer: {answer.reason}")
    if answer.counterexamples and steps is None:
        note(f"Counterexamples: {'; '.join(map(_name_and_position, answer.counterexamples))}")
    if remarks := answer_remarks(answer):
        note(f"({'; '.join(remarks)})")
