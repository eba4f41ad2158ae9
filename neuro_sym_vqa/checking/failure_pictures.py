"""Drawings of rules' failures, and the HTML page that shows them for `check` and `compare --rules`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from PIL import Image

from neuro_sym_vqa.checking.zones import Zone
from neuro_sym_vqa.presentation.drawings import draw_marked
from neuro_sym_vqa.presentation.report import template_environment
from neuro_sym_vqa.presentation.tables import Table
from neuro_sym_vqa.presentation.views import picture_data_url
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.storage.atomic_files import write_text

MAX_CARDS = 60
"""The most cards in each section of a page."""

_PICTURE_SIZE = 640
_JPEG_QUALITY = 70


class FailureCard(NamedTuple):
    """One failure on the page: the section that it is in, its caption, and its picture as a data URL."""

    section: str
    title: str
    text: str
    url: str

    @classmethod
    def of(cls, section: str, title: str, text: str, picture: Image.Image) -> Self:
        """Return a card that embeds a small copy of the picture."""
        return cls(section, title, text, picture_data_url(picture, _PICTURE_SIZE, _JPEG_QUALITY))


def draw_failure(
    picture: Image.Image, scene: SceneGraph, objects: Iterable[SceneObject], zones: Sequence[Zone], caption: str = ""
) -> Image.Image:
    """Return a copy of the picture with the scene's boxes and the zones, and with these objects marked as at fault."""
    polygons = {zone.name: zone.in_pixels(scene.image_size).tolist() for zone in zones}
    return draw_marked(picture, scene, [*objects], polygons, caption)


def write_failure_page(path: Path, title: str, tables: Sequence[Table], cards: Sequence[FailureCard]) -> None:
    """Write a self-contained HTML page with the tables, and then the cards by section."""
    template = template_environment().get_template("check.html")
    write_text(path, template.render(title=title, tables=tables, cards=cards, max_cards=MAX_CARDS))
