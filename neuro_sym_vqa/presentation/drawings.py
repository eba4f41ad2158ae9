"""Drawing on pictures with Pillow: a scene's boxes, a rule's failure, a program's steps, and search results."""

import math
import textwrap
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps

from neuro_sym_vqa.programs.explanation import ExplainedStep
from neuro_sym_vqa.runtime.progress import escape_unprintable
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.pictures import UnreadablePicture, open_picture

_MIN_WIDTH = 960  # Smaller pictures are enlarged, or labels would cover the objects.
_PANEL_WIDTH = 640
_CAPTION_HEIGHT = 56
_CONTACT_SHEET_COLUMNS = 5
_THUMBNAIL_SIZE = (320, 266)
_DIMMED_BRIGHTNESS = 0.35
_PALETTE = ("#ffd166", "#06d6a0", "#ff8fa3", "#8ecae6", "#f4a261", "#cdb4db", "#b5e48c", "#ffffff")
_HIGHLIGHT_COLOR = _PALETTE[0]
_BACKGROUND_OBJECT_COLOR = _PALETTE[3]
_COUNTEREXAMPLE_COLOR = "#ff5c7a"


def draw_scene(picture: Image.Image, scene: SceneGraph, only: Collection[int] | None = None) -> Image.Image:
    """Draw a scene graph on its picture.

    Each object gets a box and a label with its index, its name and any score. Each relation between them gets a named
    line, except for the directions that the boxes already show, such as left and right.

    Args:
        picture: The scene's picture, such as `open_picture` returns. It is not changed.
        scene: The scene to draw.
        only: The indices of the objects to draw. The default is every object that reaches the score threshold.

    Returns:
        A new picture. One that is narrower than 960 pixels is enlarged to that width, to make room for the labels.
    """
    width = max(picture.width, _MIN_WIDTH)
    painter = _Painter(_resize_to_width(picture, width), font_size=width / 64)
    scale = width / scene.image_size[0]
    shown = scene.evident() if only is None else only
    boxes = {i: Box(*(side * scale for side in box)) for i, box in enumerate(boxes_of(scene)) if i in shown}
    colors = {i: _PALETTE[i % len(_PALETTE)] for i in boxes}
    for i, box in boxes.items():
        painter.outline(box, colors[i], width // 480)
    for subject, relation, target in scene.evident_links():
        if subject in boxes and target in boxes:
            painter.link(boxes[subject], relation, boxes[target])
    for i, box in boxes.items():
        thing = scene.objects[i]
        score = "" if thing.score is None else f" {thing.score:.2f}"
        painter.label(f"{i} {thing.name}{score}", box, colors[i])
    return painter.canvas


def draw_marked(
    picture: Image.Image,
    scene: SceneGraph,
    marked: Sequence[SceneObject],
    polygons: Mapping[str, Sequence[Sequence[float]]],
    caption: str = "",
) -> Image.Image:
    """Return a copy of the picture with thin boxes on the scene's objects and labelled ones on those `marked`.

    `polygons` has the corners of each named outline to draw, in the scene's pixels.
    """
    width = min(max(picture.width, _MIN_WIDTH), 2 * _MIN_WIDTH)
    painter = _Painter(_resize_to_width(picture, width), font_size=width / 48)
    size = painter.canvas.size
    scale_x, scale_y = size[0] / scene.image_size[0], size[1] / scene.image_size[1]
    if caption:
        painter.label(escape_unprintable(caption)[:90], Box(0, 0, 0, 0), "white")
    for name, corners in polygons.items():
        points = [(x * scale_x, y * scale_y) for x, y in corners]
        painter.pen.line([*points, points[0]], _HIGHLIGHT_COLOR, width // 320)
        top_left = min(points, key=sum)
        painter.label(name, Box(*top_left, 0, 0), _HIGHLIGHT_COLOR)
    for box in boxes_of(scene.without_faint_objects(), size):
        painter.outline(box, _BACKGROUND_OBJECT_COLOR, width // 640)
    marked_scene = replace(scene, objects=tuple(marked), relations={}, relation_probabilities=None)
    for thing, box in zip(marked, boxes_of(marked_scene, size), strict=True):
        painter.outline(box, _COUNTEREXAMPLE_COLOR, width // 200)
        painter.label(escape_unprintable(thing.name), box, _COUNTEREXAMPLE_COLOR)
    return painter.canvas


def draw_steps(picture: Image.Image, scene: SceneGraph, steps: Sequence[ExplainedStep]) -> Image.Image:
    """Return a grid with a titled panel for each step that selects objects, in which only those are highlighted."""
    selecting = [step for step in steps if step.objects is not None]
    with_previous = zip(selecting, [None, *selecting], strict=False)
    panels = [step for step, previous in with_previous if _needs_panel(step, previous)]
    if not panels:
        return draw_scene(picture, scene)
    picture_height = max(1, min(2 * _PANEL_WIDTH, round(picture.height * _PANEL_WIDTH / picture.width)))
    panel_height = picture_height + _CAPTION_HEIGHT
    columns = 2 if len(panels) == 4 else min(3, len(panels))
    sheet = Image.new("RGB", (columns * _PANEL_WIDTH, math.ceil(len(panels) / columns) * panel_height), "white")
    font = ImageFont.load_default(20)
    resized = picture.resize((_PANEL_WIDTH - 4, picture_height))
    for number, step in enumerate(panels):
        row, column = divmod(number, columns)
        x, y = column * _PANEL_WIDTH, row * panel_height
        outcome = f": {step.result}" if step.counts or not step.objects else ""
        title = textwrap.fill(f"{number + 1}. {step.says[0].upper()}{step.says[1:]}{outcome}", 62, max_lines=2)
        ImageDraw.Draw(sheet).text((x + 6, y + _CAPTION_HEIGHT - 6), title, "black", font, "ld")
        sheet.paste(_highlight_step(resized, scene, step), (x + 2, y + _CAPTION_HEIGHT))
    return sheet


def contact_sheet(results: Sequence[tuple[Path, float, SceneGraph, Sequence[int], Sequence[int]]]) -> Image.Image:
    """Return a grid of captioned thumbnails for a search's results.

    Each result is a picture's file, its probability, its scene, and the indices of its matching objects and of its
    counterexamples, which get boxes.
    """
    width, height = _THUMBNAIL_SIZE
    font = ImageFont.load_default(14)
    if not results:
        sheet = Image.new("RGB", (width, height), "white")
        ImageDraw.Draw(sheet).text((width / 2, height / 2), "No picture matches.", "black", font, anchor="mm")
        return sheet
    columns = min(_CONTACT_SHEET_COLUMNS, len(results))
    sheet = Image.new("RGB", (columns * width, math.ceil(len(results) / columns) * height), "white")
    for number, (file, probability, scene, objects, counterexamples) in enumerate(results):
        row, column = divmod(number, columns)
        x, y = column * width + 3, row * height + 22
        ImageDraw.Draw(sheet).text(
            (x, y - 18), f"{probability:.0%}  {escape_unprintable(file.name)[-32:]}", "black", font
        )
        with suppress(UnreadablePicture):
            thumbnail = ImageOps.contain(open_picture(file), (width - 6, height - 26))
            for i, box in enumerate(boxes_of(scene, thumbnail.size)):
                if i in objects or i in counterexamples:
                    color = _COUNTEREXAMPLE_COLOR if i in counterexamples else _HIGHLIGHT_COLOR
                    ImageDraw.Draw(thumbnail).rectangle(box.corners, outline=color, width=3)
            sheet.paste(thumbnail, (x, y))
    return sheet


def _resize_to_width(picture: Image.Image, width: int) -> Image.Image:
    return picture.resize((width, max(1, round(picture.height * width / picture.width))))


def _lists_counterexamples(step: ExplainedStep) -> bool:
    return step.step == "counterexamples"


def _needs_panel(step: ExplainedStep, previous: ExplainedStep | None) -> bool:
    """Return whether a step shows anything that the previous one does not."""
    return step.counts or _lists_counterexamples(step) or previous is None or previous.objects != step.objects


def _highlight_step(picture: Image.Image, scene: SceneGraph, step: ExplainedStep) -> Image.Image:
    """Return a copy of the picture that is dimmed except for the step's objects.

    Counted objects are numbered from the left. Others are labelled with their index in the scene.
    """
    canvas = ImageEnhance.Brightness(picture).enhance(_DIMMED_BRIGHTNESS)
    boxes = boxes_of(scene, picture.size)
    highlighted = sorted(step.objects or (), key=lambda i: boxes[i].centre)
    for i in highlighted:
        left, top, right, bottom = map(round, boxes[i].corners)
        canvas.paste(picture.crop((left, top, right, bottom)), (left, top))
    painter = _Painter(canvas, font_size=16)
    color = _COUNTEREXAMPLE_COLOR if _lists_counterexamples(step) else _HIGHLIGHT_COLOR
    for i in highlighted:
        painter.outline(boxes[i], color, 2)
    # A result is a list such as "3 red cube, 5 ball". A written program's may list values, and not one an object.
    entries = step.result.split(", ")
    for count, i in enumerate(highlighted, 1):
        description = next((entry for entry in entries if entry.startswith(f"{i} ")), str(i))
        painter.label(str(count) if step.counts else description, boxes[i], color)
    return canvas


class _Painter:
    """Draws boxes and labels on a canvas. It remembers where text is, so that later labels can avoid it."""

    def __init__(self, canvas: Image.Image, font_size: float) -> None:
        self.canvas = canvas
        self.pen = ImageDraw.Draw(canvas)
        self._font: Any = ImageFont.load_default(font_size)
        self._text_boxes: list[Box] = []

    def outline(self, box: Box, color: str, width: int) -> None:
        """Draw a box's outline."""
        self.pen.rectangle(box.corners, outline=color, width=width)

    def link(self, subject: Box, relation: str, target: Box) -> None:
        """Draw a named line between two boxes, with a dot at the target's end."""
        start, end = subject.centre, target.centre
        for color, width in (("black", 4), ("white", 2)):
            self.pen.line([start, end], fill=color, width=width)
            self.pen.circle(end, 3 + width / 2, fill=color)
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        self._text_boxes.append(
            Box.from_corners(*self.pen.textbbox(middle, relation, self._font, "mm", stroke_width=2))
        )
        self.pen.text(middle, relation, "white", self._font, "mm", stroke_width=2, stroke_fill="black")

    def label(self, text: str, box: Box, color: str) -> None:
        """Draw a label on a coloured ground, beside a box."""
        label_box = self._place_label(box, self.pen.textlength(text, self._font) + 6, self._font.size * 1.28)
        self._text_boxes.append(label_box)
        self.pen.rectangle(label_box.corners, fill=color)
        self.pen.text((label_box.x + 3, label_box.centre[1]), text, fill="black", font=self._font, anchor="lm")

    def _place_label(self, box: Box, width: float, height: float) -> Box:
        """Return the place along the top or bottom of a box where a label covers the least other text."""
        left, top, right, bottom = box.corners
        max_x, max_y = self.canvas.width - width, self.canvas.height - height
        candidates = [
            Box(max(0, min(x, max_x)), max(0, min(y, max_y)), width, height)
            for y in (top - height, bottom, top, bottom - height)
            for x in (left, right - width)
        ]
        return min(candidates, key=lambda place: sum(place.intersection(other).area for other in self._text_boxes))
