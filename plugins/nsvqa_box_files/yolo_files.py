"""The parsers for YOLO's two kinds of file: the list of classes, and one picture's labels.

A line of labels is `class centre_x centre_y width height`, in fractions of the picture's size.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from neuro_sym_vqa import Box, NsvqaError
from neuro_sym_vqa.toolkit.files import located, read_text, read_yaml
from nsvqa_box_files.labelled_folder import Label, Labels, scale_box

NAME_LISTS = ("classes.txt", "obj.names", "classes.names", "_darknet.labels")
"""The names of the files that list the classes, one on each line."""

_MAX_COORDINATE = 1.5  # A box may pass its picture's edge, but a larger number must be in pixels.
_BOX_LENGTH = 4  # centre x, centre y, width and height


class Classes(NamedTuple):
    """A YOLO data set's class names by number."""

    names: Mapping[int, str]
    keypoint_length: int = 0
    """How many numbers follow the box in each line of a data set of poses."""


def find_classes_file(folder: Path) -> Path | None:
    """Return the folder's data.yaml, whatever it is called, or else its list of names, or None."""
    configs = sorted((*folder.glob("*.yaml"), *folder.glob("*.yml")), key=lambda file: (file.stem != "data", file))
    name_lists = (parent / name for parent in (folder, folder / "labels") for name in NAME_LISTS)
    return next(filter(_describes_a_data_set, configs), None) or next(filter(Path.is_file, name_lists), None)


def _describes_a_data_set(file: Path) -> bool:
    """Return whether a YAML file has the keys of a data.yaml. It is not parsed, since it may be any tool's."""
    if file.stem == "vocabulary" or not file.is_file():
        return False
    keys = {line.partition(b":")[0].strip(b" {\"'\xef\xbb\xbf") for line in file.read_bytes().splitlines()}
    has_splits = not keys.isdisjoint((b"train", b"val"))
    return not keys.isdisjoint((b"names", b"nc")) and (has_splits or file.stem in ("data", "dataset"))


def read_config(file: Path) -> dict[str, Any]:
    """Return the content of a data.yaml, or `{"names": [...]}` for a plain list of names."""
    if file.suffix.lower() in (".yaml", ".yml"):
        return read_yaml(file, booleans=False)  # A class may be called "no".
    return {"names": [line.strip() for line in read_text(file).strip().splitlines()]}


def read_classes(file: Path) -> Classes:
    """Read the classes from a data.yaml or a list of names. Raise `NsvqaError` if they are malformed."""
    config = read_config(file)
    names = config.get("names")
    count = str(config.get("nc") or "")
    if names is None and count.isdecimal():
        names = [f"class {number}" for number in range(min(int(count), 10_000))]
    numbered = dict(enumerate(names)) if isinstance(names, list) else names
    if not (isinstance(numbered, dict) and numbered and all(str(number).isdecimal() for number in numbered)):
        raise NsvqaError(f"{file} must name the classes, as `names: [helmet, person]` or `names: {{0: helmet}}`.")
    if blank := [number for number, name in numbered.items() if name in (None, "") or isinstance(name, list | dict)]:
        raise NsvqaError(
            f"{file}: class {blank[0]} has no name. Give it one, since classes are numbered by their order."
        )
    if count and count.removesuffix(".0") != str(len(numbered)):
        raise NsvqaError(f"{file} has `nc: {count}` and {len(numbered)} names. Make them agree.")
    shape = config.get("kpt_shape") or [0]
    if not (isinstance(shape, list) and all(isinstance(side, int) for side in shape)):
        raise NsvqaError(f"{file}: `kpt_shape` must be two numbers, such as [17, 3].")
    return Classes({int(number): str(name) for number, name in numbered.items()}, math.prod(shape))


def read_labels(file: Path, classes: Classes, size: tuple[int, int], are_predictions: bool = False) -> Labels:
    """Return a label file's boxes, in the pixels of a picture of this size.

    A polygon or an oriented box gives its bounding box. Raises `NsvqaError` for a malformed line.
    """
    labels = []
    for number, line in enumerate(read_text(file).splitlines(), 1):
        if line.strip():
            with located(f"{file}, line {number}"):
                labels.append(_parse_line(line, classes, size, are_predictions))
    return Labels(size, labels)


def _parse_line(line: str, classes: Classes, size: tuple[int, int], is_prediction: bool) -> Label:
    try:
        number, *rest = map(float, line.split())
    except ValueError:
        raise NsvqaError("It must be numbers with spaces between: class, centre x, centre y, width, height.") from None
    if number not in classes.names:
        raise NsvqaError(
            f"There is no class {number:g}: the names are for {min(classes.names)} to {max(classes.names)}. "
            "Use the names that these files were made with."
        )
    coordinates, score = _coordinates_and_score(rest, classes.keypoint_length, is_prediction)
    if not all(abs(coordinate) <= _MAX_COORDINATE for coordinate in coordinates):
        raise NsvqaError("Coordinates must be fractions of the picture, from 0 to 1. Divide pixels by its size.")
    if is_prediction and score is not None and not 0 <= score <= 1:
        raise NsvqaError(f"A confidence must be from 0 to 1, not {score:g}. Predict with save_conf=True.")
    if len(coordinates) > _BOX_LENGTH:
        xs, ys = coordinates[::2], coordinates[1::2]
        box = Box.from_corners(min(xs), min(ys), max(xs), max(ys))
    elif min(coordinates[2:]) < 0:
        raise NsvqaError("A width or a height is negative. Mend or remove the line.")
    else:
        centre_x, centre_y, width, height = coordinates
        box = Box(centre_x - width / 2, centre_y - height / 2, width, height)
    return Label(classes.names[int(number)], scale_box(box, *size), score)


def _has_visibilities(numbers: Sequence[float]) -> bool:
    """Return whether the numbers are keypoints, each with a visibility from 0 to 2, and cannot be part of a polygon."""
    flags = {*numbers[2::3]}
    return len(numbers) % 3 == 0 and flags <= {0, 1, 2} and (2 in flags or len(numbers) % 2 == 1)


def _coordinates_and_score(
    numbers: Sequence[float], keypoint_length: int, is_prediction: bool
) -> tuple[Sequence[float], float | None]:
    """Return the coordinates of a box or polygon, and any confidence, from the numbers after a line's class.

    Ultralytics writes the box or polygon, then any keypoints, any confidence, and any track id.
    """
    if len(numbers) < _BOX_LENGTH:
        raise NsvqaError("It has too few numbers: class, centre x, centre y, width, height.")
    if keypoint_length and len(numbers) >= _BOX_LENGTH + keypoint_length:
        after_keypoints = numbers[_BOX_LENGTH + keypoint_length :]
        numbers = [*numbers[:_BOX_LENGTH], *after_keypoints[:1]]
    elif not is_prediction and _has_visibilities(numbers[_BOX_LENGTH:]):
        raise NsvqaError("It is a pose. Give data.yaml its `kpt_shape`, such as [17, 3].")
    if is_prediction and len(numbers) == _BOX_LENGTH + 2 and numbers[-1] >= 1:
        numbers = numbers[:-1]  # The last is a track id.
    if len(numbers) % 2:
        return numbers[:-1], numbers[-1]
    if is_prediction and len(numbers) > _BOX_LENGTH:
        raise NsvqaError(
            "It is a polygon without a confidence, or a pose. Predict with save_conf=True; "
            "for poses, also give names=data.yaml, with `kpt_shape`."
        )
    return numbers, None
