"""One picture's boxes in Pascal VOC's XML."""

import math
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from neuro_sym_vqa import Box, NsvqaError
from neuro_sym_vqa.toolkit.files import located
from neuro_sym_vqa.toolkit.scenes import Frame
from nsvqa_box_files.labelled_folder import Label, Labels


class Annotation(NamedTuple):
    file_name: str
    size: tuple[int, int] | None
    boxes: list[Label]

    def on(self, frame: Frame) -> Labels:
        """Return the boxes on the upright picture. A tool that ignores EXIF writes down the size as it is stored."""
        if self.size == frame.stored != frame.size:
            return Labels(frame.size, [label._replace(box=frame.upright(label.box)) for label in self.boxes])
        return Labels(self.size or frame.size, self.boxes).scaled_to(frame.size)


def is_annotation(file: Path) -> bool:
    with file.open("rb") as content:
        start = content.read(4096).replace(b"\0", b"")
    return b"<annotation" in start and b"<annotations" not in start  # the latter is CVAT's own format


def read_annotation(file: Path) -> Annotation:
    try:
        root = ElementTree.parse(file).getroot()
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise NsvqaError(f"{file} is not valid XML ({error}). Mend it, or save it as UTF-8.") from None
    with located(file):
        width, height = (round(_number(root, f"size/{side}") or 0) for side in ("width", "height"))
        # A person's hands and head are its <part>s, and no objects.
        boxes = [_label(thing) for thing in root.findall("object")]
    size = (width, height) if min(width, height) > 0 else None
    return Annotation((root.findtext("filename") or "").strip(), size, boxes)


def _number(element: ElementTree.Element, path: str) -> float | None:
    if not (text := (element.findtext(path) or "").strip()):
        return None
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise NsvqaError(f"<{path}> must be a number, not {text[:40]!r}. Mend it.")
    return number


def _label(thing: ElementTree.Element) -> Label:
    name = (thing.findtext("name") or "").strip()
    corners = [
        side for own in ("xmin", "ymin", "xmax", "ymax") if (side := _number(thing, f"bndbox/{own}")) is not None
    ]
    if not name or len(corners) < 4:
        raise NsvqaError("Each <object> needs a <name>, and a <bndbox> with xmin, ymin, xmax and ymax. Mend it.")
    scores = (score for tag in ("score", "confidence") if (score := _number(thing, tag)) is not None)
    if (score := next(scores, None)) is not None and not 0 <= score <= 1:
        raise NsvqaError(f"{score:g} is no confidence, which is from 0 to 1. Mend it.")
    (left, right), (top, bottom) = sorted(corners[::2]), sorted(corners[1::2])
    # VOC counts pixels from 1, and a box includes its last one.
    return Label(name, Box.from_corners(max(0, left - 1), max(0, top - 1), right, bottom), score)
