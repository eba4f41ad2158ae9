"""Scenes and answers as plain data, which `static/scene.js` draws in the report and in the workbench."""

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

FRAME = 480
"""The width in which boxes are given."""


def frame_of(size: tuple[int, int]) -> tuple[int, int]:
    return FRAME, max(1, round(FRAME * size[1] / size[0]))


def in_full(thing: SceneObject) -> str:
    unsaid = [value for values in thing.described().values() for value in values if value not in thing.name]
    unsaid += [role] if thing.embedding and (role := role_of(thing.name)) else []
    return f"{thing.name} ({', '.join(unsaid)})" if unsaid else thing.name


def answer_remarks(answer: Answer) -> list[str]:
    sure = None if answer.confidence is None else f"{int(100 * answer.confidence + 1e-6)}% sure"  # never rounded up
    if answer.guess:
        return [f"a guess: {answer.guess}, {sure}", *filter(None, [answer.note])]
    return [remark for remark in (answer.via and f"by {answer.via}", sure, answer.note) if remark]


def objects_view(objects: Sequence[SceneObject]) -> list[dict[str, Any]]:
    """Return an answer's objects for JSON. A box is x, y, width and height in pixels."""
    return [{"name": thing.name, "bbox": thing.box and [*thing.box]} for thing in objects]


def objects_table(scene: SceneGraph) -> Table:
    return Table("Objects", ["", "Object"], [[str(i), in_full(scene.objects[i])] for i in scene.evident()], (0, 1))


def steps_table(steps: Sequence[ExplainedStep]) -> Table:
    return Table("Steps", ["Step", "Result"], [[step.says, step.result] for step in steps], (0, 1))


def boxes_view(scene: SceneGraph, frame: tuple[int, int], numbers: Sequence[int] | None = None) -> list[dict[str, Any]]:
    """A faint object is drawn only while something points at it."""
    shown = set(scene.evident())
    return [
        {"number": numbers[i] if numbers else i, "name": in_full(thing), "box": [round(side) for side in box]}
        | ({} if i in shown else {"faint": True})
        for i, (thing, box) in enumerate(zip(scene.objects, boxes_of(scene, frame), strict=True))
    ]


def steps_view(trace: Trace, scene: SceneGraph, numbers: Sequence[int] | None = None) -> list[list[Any]]:
    """Each step, its result and the numbers of its objects."""
    return [[step.says, step.result, step.objects or ()] for step in explain(trace, scene, numbers)]


def counterexamples_view(trace: Trace, numbers: Sequence[int] | None = None) -> list[int]:
    return [numbers[i] if numbers else i for i in trace.counterexamples]


def data_url(kind: str, content: io.BytesIO) -> str:
    return f"data:{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


def as_jpeg(picture: Image.Image, side: int, quality: int) -> io.BytesIO:
    small = picture.copy()
    small.thumbnail((side, side))
    small.save(content := io.BytesIO(), "JPEG", quality=quality)
    return content


def picture_url(picture: Image.Image, side: int, quality: int) -> str:
    return data_url("image/jpeg", as_jpeg(picture, side, quality))
