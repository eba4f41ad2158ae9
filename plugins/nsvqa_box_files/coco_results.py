"""Reading a detector's output in COCO's results format: one JSON file for all pictures."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from neuro_sym_vqa import Box, NsvqaError
from neuro_sym_vqa.toolkit.files import read_json
from nsvqa_box_files.labelled_folder import Label


class Result(msgspec.Struct, gc=False):
    """One detection. Its `bbox` is x, y, width and height, in pixels."""

    image_id: int | str
    category_id: int
    bbox: tuple[float, float, float, float]
    score: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    file_name: str | None = None
    """The picture's name. It is not part of COCO's format, but Ultralytics adds it."""


class Image(msgspec.Struct):
    """An entry of a COCO file's `images`. A width or height of 0 means that none is stated."""

    id: int | str
    file_name: str
    width: int = 0
    height: int = 0


class Category(msgspec.Struct):
    """An entry of a COCO file's `categories`."""

    id: int
    name: str | int


class CocoFile(msgspec.Struct):
    """Detections, with the lists of pictures and classes that they have if they come as a whole annotation file."""

    annotations: list[Result] = []
    images: list[Image] = []
    categories: list[Category] = []


def read_results(path: Path) -> CocoFile:
    """Read a list of COCO results or a whole annotation file. Raise `NsvqaError` if it is neither."""
    content: list[Result] | CocoFile = read_json(path, list[Result] | CocoFile)
    if isinstance(content, CocoFile) and not (content.images or content.annotations):
        raise NsvqaError(f"{path} holds no COCO results, which are a list of image_id, category_id, bbox and score.")
    return CocoFile(content) if isinstance(content, list) else content


def first_category_id(results: Sequence[Result], class_count: int, path: Path) -> int:
    """Return the category id of YOLO's first class, which is 0 or 1 depending on the version of Ultralytics.

    Raises `NsvqaError` if the results do not show which.
    """
    used = {result.category_id for result in results}
    if 0 in used or not used:
        return 0
    if class_count in used or results[0].file_name:
        return 1
    raise NsvqaError(f"{path} does not show whether its classes count from 0 or from 1. Add ,first=0 or ,first=1.")


def labels_by_picture(results: Sequence[Result], names: Mapping[int, str], path: Path) -> dict[str, list[Label]]:
    """Return the boxes under each result's file name, or else under its image id.

    `names` has the class of each category id. Raises `NsvqaError` for an unknown category or a malformed box.
    """
    labels = defaultdict(list)
    for result in results:
        if result.category_id not in names:
            raise NsvqaError(
                f"{path} has the category {result.category_id}, and the names are for {min(names)} to {max(names)}. "
                "Give the detector's own as ,names=FILE."
            )
        if min(result.bbox[2:]) < 0 or not all(map(math.isfinite, result.bbox)):
            raise NsvqaError(f"{path}: a bbox is x, y, width and height, not {result.bbox}. Mend it.")
        label = Label(names[result.category_id], Box(*result.bbox), result.score)
        labels[result.file_name or str(result.image_id)].append(label)
    return labels
