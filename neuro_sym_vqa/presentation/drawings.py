"""Drawing a scene graph on its picture."""

import textwrap
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps

from neuro_sym_vqa.programs.explanation import ExplainedStep
from neuro_sym_vqa.runtime.progress import plain
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.pictures import UnreadablePicture, open_picture

_MIN_WIDTH = 960  # smaller pictures are enlarged, or labels would cover the objects
_PANEL, _CAPTION = 640, 56
_COLUMNS, _THUMBNAIL = 5, (320, 266)
_DIMMED = 0.35
_COUNTEREXAMPLE = "#ff5c7a"
_INKS = ("#ffd166", "#06d6a0", "#ff8fa3", "#8ecae6", "#f4a261", "#cdb4db", "#b5e48c", "#ffffff")


def draw_scene(picture: Image.Image, scene: SceneGraph, only: Collection[int] | None = None) -> Image.Image:
    """A copy of `picture` with a box, a numbered label and the relations of each object, or of those in `only`."""
    width = max(picture.width, _MIN_WIDTH)
    canvas = picture.resize((width, max(1, round(picture.height * width / picture.width))))
    pen, font = ImageDraw.Draw(canvas), ImageFont.load_default(width / 64)
    scale = width / scene.image_size[0]
    wanted = scene.evident() if only is None else only
    shown = [
        (i, Box(*(side * scale for side in box)), _INKS[i % len(_INKS)])
        for i, box in enumerate(boxes_of(scene))
        if i in wanted
    ]
    for _, box, ink in shown:
        pen.rectangle(box.corners, outline=ink, width=width // 480)
    taken: list[Box] = []
    _draw_links(pen, font, scene, {i: box for i, box, _ in shown}, taken)
    for i, box, ink in shown:
        thing = scene.objects[i]
        text = f"{i} {thing.name}" + (f" {thing.score:.2f}" if thing.score is not None else "")
        _label(pen, font, text, box, ink, canvas.size, taken)
    return canvas


def draw_marked(
    picture: Image.Image,
    scene: SceneGraph,
    marked: Sequence[SceneObject],
    polygons: Mapping[str, Sequence[Sequence[float]]],
    caption: str = "",
) -> Image.Image:
    """A copy of `picture` with thin boxes on the objects, labelled ones on those `marked`, and named polygons."""
    width = min(max(picture.width, _MIN_WIDTH), 2 * _MIN_WIDTH)
    canvas = picture.resize((width, max(1, round(picture.height * width / picture.width))))
    pen, font, taken = ImageDraw.Draw(canvas), ImageFont.load_default(width / 48), list[Box]()
    scale = [new / old for new, old in zip(canvas.size, scene.image_size, strict=True)]
    if caption:
        _label(pen, font, plain(caption)[:90], Box(0, 0, 0, 0), "white", canvas.size, taken)
    for name, corners in polygons.items():
        points = [(x * scale[0], y * scale[1]) for x, y in corners]
        pen.line([*points, points[0]], _INKS[0], width // 320)
        _label(pen, font, name, Box(*min(points, key=sum), 0, 0), _INKS[0], canvas.size, taken)
    for box in boxes_of(scene.without_faint_objects(), canvas.size):
        pen.rectangle(box.corners, outline=_INKS[3], width=width // 640)
    boxes = boxes_of(replace(scene, objects=tuple(marked), relations={}, relation_probabilities=None), canvas.size)
    for thing, box in zip(marked, boxes, strict=True):
        pen.rectangle(box.corners, outline=_COUNTEREXAMPLE, width=width // 200)
        _label(pen, font, plain(thing.name), box, _COUNTEREXAMPLE, canvas.size, taken)
    return canvas


def _draw_links(
    pen: ImageDraw.ImageDraw, font: Any, scene: SceneGraph, boxes: dict[int, Box], taken: list[Box]
) -> None:
    """A named line for each relation that is not spatial, with a dot at its object's end."""
    for subject, name, target in (link for link in scene.evident_links() if {link[0], link[2]} <= {*boxes}):
        start, end = boxes[subject].centre, boxes[target].centre
        for ink, width in (("black", 4), ("white", 2)):
            pen.line([start, end], fill=ink, width=width)
            pen.circle(end, 3 + width / 2, fill=ink)
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        taken.append(Box.from_corners(*pen.textbbox(middle, name, font, "mm", stroke_width=2)))
        pen.text(middle, name, "white", font, "mm", stroke_width=2, stroke_fill="black")


def draw_steps(picture: Image.Image, scene: SceneGraph, steps: Sequence[ExplainedStep]) -> Image.Image:
    """A sheet with a titled panel for each step that chose something, in which only its objects are lit."""
    chosen = [step for step in steps if step.objects is not None]
    panels = [s for s, before in zip(chosen, [None, *chosen], strict=False) if _adds_to(before, s)]
    if not panels:
        return draw_scene(picture, scene)
    size = _PANEL, max(1, min(2 * _PANEL, round(picture.height * _PANEL / picture.width)))
    columns, font = 2 if len(panels) == 4 else min(3, len(panels)), ImageFont.load_default(20)
    sheet = Image.new("RGB", (columns * size[0], -(-len(panels) // columns) * (size[1] + _CAPTION)), "white")
    for number, step in enumerate(panels):
        x, y = number % columns * size[0], number // columns * (size[1] + _CAPTION)
        outcome = f": {step.result}" if step.counts or not step.objects else ""
        title = textwrap.fill(f"{number + 1}. {step.says[0].upper()}{step.says[1:]}{outcome}", 62, max_lines=2)
        ImageDraw.Draw(sheet).text((x + 6, y + _CAPTION - 6), title, "black", font, "ld")
        sheet.paste(_lit(picture.resize((size[0] - 4, size[1])), scene, step), (x + 2, y + _CAPTION))
    return sheet


def contact_sheet(found: Sequence[tuple[Path, float, SceneGraph, Sequence[int], Sequence[int]]]) -> Image.Image:
    """Each picture, with its probability and its name, and with boxes on some objects and on counterexamples."""
    columns, (width, height), font = min(_COLUMNS, len(found)), _THUMBNAIL, ImageFont.load_default(14)
    if not found:
        sheet = Image.new("RGB", (width, height), "white")
        ImageDraw.Draw(sheet).text((width / 2, height / 2), "No picture matches.", "black", font, anchor="mm")
        return sheet
    sheet = Image.new("RGB", (columns * width, -(-len(found) // columns) * height), "white")
    for number, (file, chance, scene, objects, counterexamples) in enumerate(found):
        x, y = number % columns * width + 3, number // columns * height + 22
        ImageDraw.Draw(sheet).text((x, y - 18), f"{chance:.0%}  {plain(file.name)[-32:]}", "black", font)
        with suppress(UnreadablePicture):
            picture = ImageOps.contain(open_picture(file), (width - 6, height - 26))
            for i, box in enumerate(boxes_of(scene, picture.size)):
                if i in objects or i in counterexamples:
                    ink = _COUNTEREXAMPLE if i in counterexamples else _INKS[0]
                    ImageDraw.Draw(picture).rectangle(box.corners, outline=ink, width=3)
            sheet.paste(picture, (x, y))
    return sheet


def _refutes(step: ExplainedStep) -> bool:
    return step.step == "counterexamples"


def _adds_to(before: ExplainedStep | None, step: ExplainedStep) -> bool:
    return step.counts or _refutes(step) or before is None or before.objects != step.objects


def _lit(picture: Image.Image, scene: SceneGraph, step: ExplainedStep) -> Image.Image:
    """What was counted is numbered from the left. Anything else has its number in the scene."""
    canvas, boxes = ImageEnhance.Brightness(picture).enhance(_DIMMED), boxes_of(scene, picture.size)
    lit = sorted(step.objects or (), key=lambda i: boxes[i].centre)
    for i in lit:
        x, y, right, bottom = map(round, boxes[i].corners)
        canvas.paste(picture.crop((x, y, right, bottom)), (x, y))
    pen, font, taken = ImageDraw.Draw(canvas), ImageFont.load_default(16), list[Box]()
    ink = _COUNTEREXAMPLE if _refutes(step) else _INKS[0]
    for i in lit:
        pen.rectangle(boxes[i].corners, outline=ink, width=2)
    entries = step.result.split(", ")  # a written program's may be values, and need not be one for each object
    labels = {i: next((own for own in entries if own.startswith(f"{i} ")), str(i)) for i in lit}
    for place, i in enumerate(lit, 1):
        _label(pen, font, str(place) if step.counts else labels[i], boxes[i], ink, canvas.size, taken)
    return canvas


def _label(
    pen: ImageDraw.ImageDraw, font: Any, text: str, box: Box, ink: str, frame: tuple[int, int], taken: list[Box]
) -> None:
    taken.append(label := _free_spot(box, (pen.textlength(text, font) + 6, font.size * 1.28), frame, taken))
    pen.rectangle(label.corners, fill=ink)
    pen.text((label.x + 3, label.centre[1]), text, fill="black", font=font, anchor="lm")


def _free_spot(box: Box, size: tuple[float, float], frame: tuple[int, int], taken: list[Box]) -> Box:
    """The place along the top or bottom of `box` where a label covers the least of other labels."""
    left, top, right, bottom = box.corners
    spots = [
        Box(max(0, min(x, frame[0] - size[0])), max(0, min(y, frame[1] - size[1])), *size)
        for y in (top - size[1], bottom, top, bottom - size[1])
        for x in (left, right - size[0])
    ]
    return min(spots, key=lambda spot: sum(spot.intersection(other).area for other in taken))
