"""The schema of a COCO annotation file, and how each labelling tool's fields become a box."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from neuro_sym_vqa import Box, NsvqaError
from neuro_sym_vqa.toolkit.files import read_json
from nsvqa_coco.attributes import Attributes, read_attributes

_STANDARD_FIELDS = {
    "id",
    "image_id",
    "category_id",
    "bbox",
    "area",
    "iscrowd",
    "segmentation",
    "keypoints",
    "attributes",
}


class Image(msgspec.Struct):
    """An entry of the file's `images`."""

    id: int | str
    file_name: str
    width: float | None = None
    height: float | None = None


class Category(msgspec.Struct):
    """An entry of the file's `categories`."""

    id: int | str
    name: str | int
    supercategory: str | None = None


class File(msgspec.Struct):
    """A whole file. Annotations are decoded one at a time, so that an error can say which is at fault."""

    images: list[Image]
    categories: list[Category]
    annotations: list[msgspec.Raw] = []


class _Record(msgspec.Struct, gc=False):
    """An entry of the file's `annotations`."""

    image_id: int | str
    category_id: int | str
    bbox: tuple[float, ...] | None
    iscrowd: bool | int | None = False
    segmentation: msgspec.Raw = msgspec.Raw(b"null")
    attributes: Any = None


class Annotation(NamedTuple):
    """One parsed annotation. `image` and `category` are ids, as text."""

    image: str
    category: str
    box: Box
    is_crowd: bool
    attributes: Attributes


def read_coco(path: Path) -> tuple[list[Image], list[Category], list[Annotation]]:
    """Return a file's images, categories and annotations. Raise `NsvqaError` if any is malformed or an id is bad."""
    file: File = read_json(path, File)
    image_ids = {str(image.id) for image in file.images}
    category_ids = {str(category.id) for category in file.categories}
    if len(category_ids) < len(file.categories) or len(image_ids) < len(file.images):
        raise NsvqaError(f"{path}: two images, or two categories, have the same id. Give each its own.")
    annotations = []
    for number, raw in enumerate(file.annotations):
        try:
            annotation = _parse_annotation(raw)
            if annotation.category not in category_ids:
                raise NsvqaError(f"there is no category {annotation.category}")
            if annotation.image not in image_ids:
                raise NsvqaError(f"there is no image {annotation.image}")
            annotations.append(annotation)
        except (NsvqaError, msgspec.DecodeError) as error:
            raise NsvqaError(f"{path}, annotation {number}: {error}. Mend or remove it.") from None
    return file.images, file.categories, annotations


def _parse_annotation(raw: msgspec.Raw) -> Annotation:
    record = msgspec.json.decode(raw, type=_Record, strict=False)
    cvat_attributes = record.attributes if isinstance(record.attributes, dict) else {}
    is_mask = bytes(memoryview(record.segmentation)[:1]) == b"{"  # A run-length mask is a JSON object.
    # CVAT marks every mask as a crowd, and gives every shape the attribute "occluded".
    is_crowd = cvat_attributes.get("is_crowd") if is_mask and "occluded" in cvat_attributes else record.iscrowd
    fields = msgspec.json.decode(raw, type=dict[str, msgspec.Raw]).items()
    extra_fields = {key: msgspec.json.decode(value) for key, value in fields if key not in _STANDARD_FIELDS}
    box = _bounding_box(record, is_mask)
    degrees = cvat_attributes.get("rotation")
    if degrees and not is_mask and not _polygon_coordinates(record):
        box = _rotated_bounds(box, msgspec.convert(degrees, float, strict=False))
    attributes = read_attributes(extra_fields, cvat_attributes)
    return Annotation(str(record.image_id), str(record.category_id), box, bool(is_crowd), attributes)


def _bounding_box(record: _Record, is_mask: bool) -> Box:
    """Return the annotation's box, or if that is missing or empty, the bounds of its polygons."""
    sides = record.bbox or (0, 0, 0, 0)
    if not (len(sides) == 4 and all(map(math.isfinite, sides)) and min(sides[2:]) >= 0):
        raise NsvqaError(f"a bbox is x, y, width and height, not {sides}")
    box = Box(*sides)
    if box.area or is_mask:
        return box
    points = _polygon_coordinates(record)
    xs, ys = points[::2], points[1::2]
    return Box.from_corners(min(xs), min(ys), max(xs), max(ys)) if ys else box


def _polygon_coordinates(record: _Record) -> list[float]:
    """Return the corners of all the annotation's polygons as one flat list: x, y, x, y and so on."""
    parts = msgspec.json.decode(record.segmentation, type=list[list[float] | float] | None) or ()
    return [number for part in parts for number in (part if isinstance(part, list) else [part])]


def _rotated_bounds(box: Box, degrees: float) -> Box:
    """Return the bounding box of a rectangle that is rotated about its centre. CVAT writes the unrotated one."""
    if not math.isfinite(degrees):
        raise NsvqaError(f"a rotation is a number of degrees, not {degrees}")
    cosine, sine = abs(math.cos(math.radians(degrees))), abs(math.sin(math.radians(degrees)))
    width, height = box.width * cosine + box.height * sine, box.width * sine + box.height * cosine
    x, y = box.centre
    return Box(*(round(side, 2) for side in (x - width / 2, y - height / 2, width, height)))
