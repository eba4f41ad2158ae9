"""A detector's output as COCO results: one JSON file for all pictures."""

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
    image_id: int | str
    category_id: int
    bbox: tuple[float, float, float, float]
    score: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    file_name: str | None = None
    """Ultralytics adds it."""


class Image(msgspec.Struct):
    id: int | str
    file_name: str
    width: int = 0
    height: int = 0


class Category(msgspec.Struct):
    id: int
    name: str | int


class CocoFile(msgspec.Struct):
    """Results may come as a whole file of annotations, which then names their pictures and classes."""

    annotations: list[Result] = []
    images: list[Image] = []
    categories: list[Category] = []


def read_results(path: Path) -> CocoFile:
    content: list[Result] | CocoFile = read_json(path, list[Result] | CocoFile)
    if isinstance(content, CocoFile) and not (content.images or content.annotations):
        raise NsvqaError(f"{path} holds no COCO results, which are a list of image_id, category_id, bbox and score.")
    return CocoFile(content) if isinstance(content, list) else content


def first_number(results: Sequence[Result], classes: int, path: Path) -> int:
    """Return the id of the first of YOLO's classes. Ultralytics has counted from 0, and now counts from 1."""
    used = {result.category_id for result in results}
    if 0 in used or not used:
        return 0
    if classes in used or results[0].file_name:
        return 1
    raise NsvqaError(f"{path} does not show whether its classes count from 0 or from 1. Add ,first=0 or ,first=1.")


def by_picture(results: Sequence[Result], names: Mapping[int, str], path: Path) -> dict[str, list[Label]]:
    """Return the boxes under each result's file name, or else under its image id."""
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
