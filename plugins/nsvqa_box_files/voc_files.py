"""The parser for Pascal VOC's XML files, each of which holds one picture's boxes."""

import math
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from neuro_sym_vqa import Box, NsvqaError
from neuro_sym_vqa.toolkit.files import located
from neuro_sym_vqa.toolkit.scenes import Frame
from nsvqa_box_files.labelled_folder import Label, Labels


class Annotation(NamedTuple):
    """The content of one XML file: the picture's name, its size if that is stated, and its boxes."""

    file_name: str
    size: tuple[int, int] | None
    boxes: list[Label]

    def upright_labels(self, frame: Frame) -> Labels:
        """Return the boxes in the pixels of the upright picture, rotated or scaled as needed.

        A tool that ignores EXIF orientation gives itself away by stating the picture's size as it is stored.
        """
        if self.size == frame.stored != frame.size:
            return Labels(frame.size, [label._replace(box=frame.upright(label.box)) for label in self.boxes])
        return Labels(self.size or frame.size, self.boxes).scaled_to(frame.size)


def is_annotation(file: Path) -> bool:
    """Return whether an XML file starts like a Pascal VOC annotation."""
    with file.open("rb") as content:
        start = content.read(4096).replace(b"\0", b"")
    return b"<annotation" in start and b"<annotations" not in start  # The latter is CVAT's own format.


def read_annotation(file: Path) -> Annotation:
    """Parse an XML file. Raise `NsvqaError` if it is malformed."""
    try:
        root = ElementTree.parse(file).getroot()
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise NsvqaError(f"{file} is not valid XML ({error}). Mend it, or save it as UTF-8.") from None
    with located(file):
        width, height = (round(_read_number(root, f"size/{side}") or 0) for side in ("width", "height"))
        # A person's hands and head are its <part>s, which do not count as objects.
        boxes = [_parse_object(thing) for thing in root.findall("object")]
    size = (width, height) if min(width, height) > 0 else None
    return Annotation((root.findtext("filename") or "").strip(), size, boxes)


def _read_number(element: ElementTree.Element, path: str) -> float | None:
    """Return the number in a child element, or None if that is missing or empty."""
    text = (element.findtext(path) or "").strip()
    if not text:
        return None
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise NsvqaError(f"<{path}> must be a number, not {text[:40]!r}. Mend it.")
    return number


def _parse_object(thing: ElementTree.Element) -> Label:
    name = (thing.findtext("name") or "").strip()
    numbers = [_read_number(thing, f"bndbox/{tag}") for tag in ("xmin", "ymin", "xmax", "ymax")]
    corners = [number for number in numbers if number is not None]
    if not name or len(corners) < 4:
        raise NsvqaError("Each <object> needs a <name>, and a <bndbox> with xmin, ymin, xmax and ymax. Mend it.")
    score = _read_number(thing, "score")
    if score is None:
        score = _read_number(thing, "confidence")
    if score is not None and not 0 <= score <= 1:
        raise NsvqaError(f"A confidence must be from 0 to 1, not {score:g}. Mend it.")
    left, right = sorted(corners[::2])
    top, bottom = sorted(corners[1::2])
    # VOC counts pixels from 1, and a box includes its last one.
    return Label(name, Box.from_corners(max(0, left - 1), max(0, top - 1), right, bottom), score)
