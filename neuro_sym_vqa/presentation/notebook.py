"""Scenes, answers and comparisons as HTML for a notebook. It has no scripts, which notebooks strip."""

from contextlib import suppress
from typing import Any

from PIL import Image

from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.evaluation.results import Result
from neuro_sym_vqa.presentation.drawings import draw_scene
from neuro_sym_vqa.presentation.main_tables import main_tables
from neuro_sym_vqa.presentation.report import templates
from neuro_sym_vqa.presentation.summary import remarks, sources, verdict
from neuro_sym_vqa.presentation.views import answer_remarks, objects_table, picture_url, steps_table
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.explanation import explain
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import UnreadablePicture, open_picture

_SIDE = 720


def as_html(value: SceneGraph | Answer | Result | Comparison) -> str:
    parts: dict[str, Any] = {"heading": None, "lines": [], "picture": None, "program": None, "tables": []}
    if isinstance(value, SceneGraph):
        parts |= {"lines": [value.warning], "picture": _drawn(value, None), "tables": [objects_table(value)]}
    elif isinstance(value, Answer):
        scene = value.backdrop
        steps = explain(value.trace, scene) if value.trace and scene else []
        last = next((step.objects for step in reversed(steps) if step.objects is not None), None)
        parts |= {"heading": value.value or f"No answer: {value.reason}", "lines": ["; ".join(answer_remarks(value))]}
        parts |= {"picture": scene and _drawn(scene, last), "tables": [steps_table(steps)] if steps else []}
        parts["program"] = value.trace and str(value.trace.program)
    else:
        comparison = Comparison([value]) if isinstance(value, Result) else value
        parts |= {"heading": verdict(comparison), "tables": main_tables(comparison)}
        parts["lines"] = [*remarks(comparison), "; ".join(sources(comparison))]
    return templates().get_template("notebook.html").render(parts)


def _drawn(scene: SceneGraph, only: tuple[int, ...] | None) -> str:
    """On gray, where the scene did not come with its picture."""
    picture = Image.new(
        "RGB", (_SIDE, max(1, min(_SIDE * 4, _SIDE * scene.image_size[1] // scene.image_size[0]))), "gray"
    )
    with suppress(UnreadablePicture):
        picture = picture if scene.backdrop is None else open_picture(scene.backdrop)
    return picture_url(draw_scene(picture, scene, only), _SIDE, 85)
