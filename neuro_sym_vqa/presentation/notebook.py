"""Scenes, answers and comparisons as HTML for a notebook. It has no scripts, since notebooks strip them."""

from contextlib import suppress
from typing import Any

from PIL import Image

from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.evaluation.results import Result
from neuro_sym_vqa.presentation.drawings import draw_scene
from neuro_sym_vqa.presentation.main_tables import main_tables
from neuro_sym_vqa.presentation.report import template_environment
from neuro_sym_vqa.presentation.summary import comparison_remarks, provenance_lines, summary_paragraph
from neuro_sym_vqa.presentation.views import answer_remarks, objects_table, picture_data_url, steps_table
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.explanation import explain
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import UnreadablePicture, open_picture

_PICTURE_SIZE = 720
_JPEG_QUALITY = 85


def as_html(value: SceneGraph | Answer | Result | Comparison) -> str:
    """Return the HTML that a notebook displays for a value. Its `_repr_html_` calls this."""
    parts: dict[str, Any]
    if isinstance(value, SceneGraph):
        parts = {"lines": [value.warning], "picture": _scene_url(value, None), "tables": [objects_table(value)]}
    elif isinstance(value, Answer):
        parts = _answer_parts(value)
    else:
        parts = _comparison_parts(Comparison([value]) if isinstance(value, Result) else value)
    defaults = dict.fromkeys(("title", "picture", "program"))
    return template_environment().get_template("notebook.html").render(defaults, **parts)


def _answer_parts(answer: Answer) -> dict[str, Any]:
    """Return the template's variables for an answer. Its picture shows the objects that were selected last."""
    scene = answer.backdrop
    steps = explain(answer.trace, scene) if answer.trace and scene else []
    last_selection = next((step.objects for step in reversed(steps) if step.objects is not None), None)
    return {
        "title": answer.value or f"No answer: {answer.reason}",
        "lines": ["; ".join(answer_remarks(answer))],
        "picture": scene and _scene_url(scene, last_selection),
        "tables": [steps_table(steps)] if steps else [],
        "program": answer.trace and str(answer.trace.program),
    }


def _comparison_parts(comparison: Comparison) -> dict[str, Any]:
    """Return the template's variables for a comparison."""
    return {
        "title": summary_paragraph(comparison),
        "tables": main_tables(comparison),
        "lines": [*comparison_remarks(comparison), "; ".join(provenance_lines(comparison))],
    }


def _scene_url(scene: SceneGraph, only: tuple[int, ...] | None) -> str:
    """Return a data URL of the scene drawn on its picture, or on grey if the picture is not available."""
    width, height = scene.image_size
    blank_height = max(1, min(_PICTURE_SIZE * 4, _PICTURE_SIZE * height // width))
    picture = Image.new("RGB", (_PICTURE_SIZE, blank_height), "gray")
    if scene.backdrop is not None:
        with suppress(UnreadablePicture):
            picture = open_picture(scene.backdrop)
    return picture_data_url(draw_scene(picture, scene, only), _PICTURE_SIZE, _JPEG_QUALITY)
