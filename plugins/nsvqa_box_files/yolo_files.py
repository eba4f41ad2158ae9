"""YOLO's two kinds of file: the names of the classes, and one picture's boxes."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from neuro_sym_vqa import Box, NsvqaError
from neuro_sym_vqa.toolkit.files import located, read_text, read_yaml
from nsvqa_box_files.labelled_folder import Label, Labels

NAME_LISTS = ("classes.txt", "obj.names", "classes.names", "_darknet.labels")

_LARGEST = 1.5  # of a coordinate. A box may pass its picture's edge, but a larger number is in pixels.
_BOX = 4  # numbers


class Classes(NamedTuple):
    names: Mapping[int, str]
    keypoint_numbers: int = 0
    """How many numbers follow the box in each line of a data set of poses."""


def find_classes_file(folder: Path) -> Path | None:
    """Return the folder's data.yaml, whatever it is called, or else its list of names."""
    described = sorted((*folder.glob("*.yaml"), *folder.glob("*.yml")), key=lambda own: (own.stem != "data", own))
    listed = (place / name for place in (folder, folder / "labels") for name in NAME_LISTS)
    return next(filter(_describes_a_data_set, described), None) or next(filter(Path.is_file, listed), None)


def _describes_a_data_set(file: Path) -> bool:
    if file.stem == "vocabulary" or not file.is_file():
        return False
    keys = {line.partition(b":")[0].strip(b" {\"'\xef\xbb\xbf") for line in file.read_bytes().splitlines()}
    has_splits = not keys.isdisjoint((b"train", b"val"))
    return not keys.isdisjoint((b"names", b"nc")) and (has_splits or file.stem in ("data", "dataset"))


def read_config(file: Path) -> dict[str, Any]:
    """Return data.yaml's content, or the same for a plain list of names."""
    if file.suffix.lower() in (".yaml", ".yml"):
        return read_yaml(file, booleans=False)  # a class may be called "no"
    return {"names": [line.strip() for line in read_text(file).strip().splitlines()]}


def read_classes(file: Path) -> Classes:
    config = read_config(file)
    names, count = config.get("names"), str(config.get("nc") or "")
    if names is None and count.isdecimal():
        names = [f"class {number}" for number in range(min(int(count), 10_000))]
    numbered = dict(enumerate(names)) if isinstance(names, list) else names
    if not (isinstance(numbered, dict) and numbered and all(str(number).isdecimal() for number in numbered)):
        raise NsvqaError(f"{file} must name the classes, as `names: [helmet, person]` or `names: {{0: helmet}}`.")
    if blank := [number for number, name in numbered.items() if name in (None, "") or isinstance(name, list | dict)]:
        raise NsvqaError(f"{file}: class {blank[0]} has no name. Give it one, since classes go by their places.")
    if count and count.removesuffix(".0") != str(len(numbered)):
        raise NsvqaError(f"{file} has `nc: {count}` and {len(numbered)} names. Make them agree.")
    shape = config.get("kpt_shape") or [0]
    if not (isinstance(shape, list) and all(isinstance(side, int) for side in shape)):
        raise NsvqaError(f"{file}: `kpt_shape` must be two numbers, such as [17, 3].")
    return Classes({int(number): str(name) for number, name in numbered.items()}, math.prod(shape))


def read_labels(file: Path, classes: Classes, size: tuple[int, int], are_predictions: bool = False) -> Labels:
    """Return the boxes in the pixels of a picture of this size. A polygon or an oriented box gives its extent."""
    labels = []
    for number, line in enumerate(read_text(file).splitlines(), 1):
        if line.strip():
            with located(f"{file}, line {number}"):
                labels.append(_label(line, classes, size, are_predictions))
    return Labels(size, labels)


def _label(line: str, classes: Classes, size: tuple[int, int], is_prediction: bool) -> Label:
    try:
        number, *rest = map(float, line.split())
    except ValueError:
        raise NsvqaError("It must be numbers with spaces between: class, centre x, centre y, width, height.") from None
    if number not in classes.names:
        raise NsvqaError(
            f"There is no class {number:g}: the names are for {min(classes.names)} to {max(classes.names)}. "
            "Use the names that these files were made with."
        )
    place, score = _place_and_score(rest, classes.keypoint_numbers, is_prediction)
    if not all(abs(coordinate) <= _LARGEST for coordinate in place):
        raise NsvqaError("Coordinates must be fractions of the picture, from 0 to 1. Divide pixels by its size.")
    if is_prediction and score is not None and not 0 <= score <= 1:
        raise NsvqaError(f"{score:g} is no confidence, which is from 0 to 1. Predict with save_conf=True.")
    if len(place) > _BOX:
        box = Box.from_corners(min(place[::2]), min(place[1::2]), max(place[::2]), max(place[1::2]))
    elif min(place[2:]) < 0:
        raise NsvqaError("A width or a height is negative. Mend or remove the line.")
    else:
        box = Box(place[0] - place[2] / 2, place[1] - place[3] / 2, place[2], place[3])
    pixels = (round(side * length, 2) for side, length in zip(box, size * 2, strict=True))
    return Label(classes.names[int(number)], Box(*pixels), score)


def _has_visibilities(numbers: Sequence[float]) -> bool:
    """Return whether these are keypoints, each with a flag from 0 to 2, and cannot be the rest of a polygon."""
    flags = {*numbers[2::3]}
    return len(numbers) % 3 == 0 and flags <= {0, 1, 2} and (2 in flags or len(numbers) % 2 == 1)


def _place_and_score(
    numbers: Sequence[float], keypoint_numbers: int, is_prediction: bool
) -> tuple[Sequence[float], float | None]:
    """Split the numbers after the class. Ultralytics writes a box or a polygon, keypoints, confidence and a track."""
    if len(numbers) < _BOX:
        raise NsvqaError("It has too few numbers: class, centre x, centre y, width, height.")
    if keypoint_numbers and len(numbers) >= _BOX + keypoint_numbers:
        numbers = [*numbers[:_BOX], *numbers[_BOX + keypoint_numbers :]][: _BOX + 1]
    elif not is_prediction and _has_visibilities(numbers[_BOX:]):
        raise NsvqaError("It is a pose. Give data.yaml its `kpt_shape`, such as [17, 3].")
    if is_prediction and len(numbers) == _BOX + 2 and numbers[-1] >= 1:
        numbers = numbers[:-1]
    if len(numbers) % 2:
        return numbers[:-1], numbers[-1]
    if is_prediction and len(numbers) > _BOX:
        raise NsvqaError(
            "It is a polygon without a confidence, or a pose. Predict with save_conf=True; "
            "for poses, also give names=data.yaml, with `kpt_shape`."
        )
    return numbers, None
