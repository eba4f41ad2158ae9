"""Scenes, answers and pictures as plain data: for `static/scene.js` to draw, for JSON output and for the terminal."""

import base64
import io
from collections.abc import Sequence
from typing import Any

from PIL import Image

from neuro_sym_vqa.presentation.tables import Table
from neuro_sym_vqa.programs.answer import Answer, Trace
from neuro_sym_vqa.programs.explanation import ExplainedStep, explain
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.words import role_of

FRAME_WIDTH = 480
"""The width of the coordinate frame in which a page gets its boxes, whatever the picture's own size."""


def scaled_frame_size(size: tuple[int, int]) -> tuple[int, int]:
    """Return a picture's (width, height), scaled to the frame's width."""
    width, height = size
    return FRAME_WIDTH, max(1, round(FRAME_WIDTH * height / width))


def object_description(thing: SceneObject) -> str:
    """Return an object's name with the attributes that the name leaves out, such as "cup (red, glass)"."""
    details = [value for values in thing.described().values() for value in values if value not in thing.name]
    if thing.embedding and (role := role_of(thing.name)):
        details.append(role)
    return f"{thing.name} ({', '.join(details)})" if details else thing.name


def answer_remarks(answer: Answer) -> list[str]:
    """Return the phrases shown with an answer: whether it is a guess or who gave it, its confidence and its note."""
    confidence = None
    if answer.confidence is not None:
        confidence = f"{int(100 * answer.confidence + 1e-6)}% sure"  # It is rounded down, so as never to overstate.
    if answer.guess:
        remarks = [f"a guess: {answer.guess}, {confidence}", answer.note]
    else:
        remarks = [answer.via and f"by {answer.via}", confidence, answer.note]
    return [remark for remark in remarks if remark]


def objects_view(objects: Sequence[SceneObject]) -> list[dict[str, Any]]:
    """Return objects for JSON. A box is x, y, width and height in pixels."""
    return [{"name": thing.name, "bbox": thing.box and [*thing.box]} for thing in objects]


def objects_table(scene: SceneGraph) -> Table:
    """Return a table of the objects that reach the score threshold, with their indices."""
    return Table(
        "Objects", ["", "Object"], [[str(i), object_description(scene.objects[i])] for i in scene.evident()], (0, 1)
    )


def steps_table(steps: Sequence[ExplainedStep]) -> Table:
    """Return a table of a program's steps and their results."""
    return Table("Steps", ["Step", "Result"], [[step.says, step.result] for step in steps], (0, 1))


def boxes_view(scene: SceneGraph, frame: tuple[int, int], numbers: Sequence[int] | None = None) -> list[dict[str, Any]]:
    """Return each object's number, name and box, scaled to a frame of this size.

    `numbers` has the number to show for each object, which is by default its index. An object below the score
    threshold is flagged as `faint`, and is drawn only while something points at it.
    """
    above_threshold = set(scene.evident())
    views = []
    for i, (thing, box) in enumerate(zip(scene.objects, boxes_of(scene, frame), strict=True)):
        view = {
            "number": numbers[i] if numbers else i,
            "name": object_description(thing),
            "box": [round(side) for side in box],
        }
        if i not in above_threshold:
            view["faint"] = True
        views.append(view)
    return views


def steps_view(trace: Trace, scene: SceneGraph, numbers: Sequence[int] | None = None) -> list[list[Any]]:
    """Return [description, result, the numbers of its objects] for each step. `numbers` is as for `boxes_view`."""
    return [[step.says, step.result, step.objects or ()] for step in explain(trace, scene, numbers)]


def counterexamples_view(trace: Trace, numbers: Sequence[int] | None = None) -> list[int]:
    """Return the numbers of the objects that refute the question's claim. `numbers` is as for `boxes_view`."""
    return [numbers[i] if numbers else i for i in trace.counterexamples]


def data_url(media_type: str, content: io.BytesIO) -> str:
    """Return a `data:` URL that holds the content."""
    return f"data:{media_type};base64,{base64.b64encode(content.getvalue()).decode()}"


def encode_jpeg(picture: Image.Image, side: int, quality: int) -> io.BytesIO:
    """Return the picture as a JPEG, shrunk if need be so that its longer side is at most `side` pixels."""
    thumbnail = picture.copy()
    thumbnail.thumbnail((side, side))
    content = io.BytesIO()
    thumbnail.save(content, "JPEG", quality=quality)
    return content


def picture_data_url(picture: Image.Image, side: int, quality: int) -> str:
    """Return the picture as a JPEG in a `data:` URL, with its longer side at most `side` pixels."""
    return data_url("image/jpeg", encode_jpeg(picture, side, quality))
