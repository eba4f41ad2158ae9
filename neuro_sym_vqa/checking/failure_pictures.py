"""Pictures of failures, and the page that shows them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from neuro_sym_vqa.checking.zones import Zone
from neuro_sym_vqa.presentation.drawings import draw_marked
from neuro_sym_vqa.presentation.report import templates
from neuro_sym_vqa.presentation.tables import Table
from neuro_sym_vqa.presentation.views import picture_url
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.storage.atomic_files import write_text

MOST_CARDS = 60
"""In each section of a page."""

_SIDE, _QUALITY = 640, 70


class Card(NamedTuple):
    section: str
    title: str
    text: str
    url: str

    @classmethod
    def of(cls, section: str, title: str, text: str, picture: Image.Image) -> "Card":
        return cls(section, title, text, picture_url(picture, _SIDE, _QUALITY))


def marked(
    picture: Image.Image, scene: SceneGraph, objects: Iterable[SceneObject], zones: Sequence[Zone], caption: str = ""
) -> Image.Image:
    """Return the picture with the scene's boxes and the zones, and with these objects marked."""
    polygons = {zone.name: zone.on(scene.image_size).tolist() for zone in zones}
    return draw_marked(picture, scene, [*objects], polygons, caption)


def write_page(path: Path, title: str, tables: Sequence[Table], cards: Sequence[Card]) -> None:
    page = templates().get_template("check.html")
    write_text(path, page.render(title=title, tables=tables, cards=cards, most=MOST_CARDS))
