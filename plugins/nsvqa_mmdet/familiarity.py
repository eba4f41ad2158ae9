"""How like the pictures that a detector is known to read rightly a picture is.

A picture is described in a few aspects, and each has a Gaussian that was fitted to such pictures. The measure is the
largest Mahalanobis distance, in units of what those pictures stay within. It has seen no example of a strange picture.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from neuro_sym_vqa import SceneGraph
from nsvqa_clevr.solids import expected_box
from nsvqa_mmdet.pixels import palette_size

GROUP = "familiarity"
"""Of its arrays in a checkpoint."""

# For each aspect: how far beyond nine in ten known pictures the limit lies, and its name in a warning.
_ASPECTS = {
    "texture": (1.45, "its range of colour and grain"),
    "content": (1.6, "what it shows"),
    "layout": (1.8, "its background"),
    "paint": (1.1, "its objects' colours"),
    "palette": (1.6, "how few colours it has"),
    "proportion": (1.9, "its objects' sizes for where they stand"),
}
_AT_THE_LIMIT = 0.9  # the familiarity below which a scene carries a warning
_STEEPNESS = 10
_AMPLE = 128  # colours in a palette
_FEWEST = 20  # examples for a Gaussian
_FOLDS = 4


Floats = NDArray[np.float64]


class Clue(NamedTuple):
    aspect: str
    group: str
    """Which of the aspect's Gaussians it belongs to, such as that of red metal."""
    values: Floats


def clues(picture: Image.Image, scene: SceneGraph, layers: Mapping[str, Tensor]) -> Iterator[Clue]:
    """`layers` has the backbone's (channels, height, width) for "content" and, from its stem, for "texture"."""
    yield Clue("layout", "", np.asarray(picture.resize((4, 3), Image.Resampling.BOX), float).ravel())
    yield Clue("content", "", layers["content"].mean(dim=(1, 2)).cpu().numpy())
    if "texture" in layers:
        maps = layers["texture"].flatten(1)  # `Tensor.std` gives the same, but is slow across a channels-last tensor
        spread = (maps - maps.mean(dim=1, keepdim=True)).square_().mean(dim=1).sqrt().cpu().numpy()
        yield Clue("texture", "", np.log(spread + 0.01 * spread.mean() + 1e-9))
    # A palette shifts colours, which the detector has learnt to allow for. Then what counts is how many are left.
    if palette := palette_size(picture):
        yield Clue("palette", "", np.log([min(palette, _AMPLE)]))
    scale = picture.width / scene.image_size[0]
    for thing in scene.objects:
        if (box := thing.box) and not thing.is_named:  # only CLEVR's objects have set paints and sizes
            (x, y), across, down = np.multiply(box.centre, scale), scale * box.width / 4, scale * box.height / 4
            middle = np.asarray(picture.crop((x - across, y - down, x + across + 1, y + down + 1))).reshape(-1, 3)
            if not palette:
                yield Clue("paint", f"{thing.color} {thing.material}", np.log(np.median(middle, axis=0) + 8))
            expected = expected_box(thing, scene.image_size)
            yield Clue("proportion", thing.shape, np.log(np.divide(box[2:], np.maximum(1, expected[2:]))))


class Familiarity:
    def __init__(self, arrays: Mapping[str, Floats]) -> None:
        """For each ASPECT/GROUP its `mean` and `whitening`, and for each ASPECT its `usual` distance."""
        self.arrays = arrays

    @classmethod
    def fit(cls, pictures: Sequence[Sequence[Clue]]) -> "Familiarity":
        """The usual distances are of pictures that the Gaussians were not fitted to."""
        distances = defaultdict(list)
        for fold in range(_FOLDS):
            others = cls(_gaussians(picture for i, picture in enumerate(pictures) if i % _FOLDS != fold))
            for picture in pictures[fold::_FOLDS]:
                for aspect, distance in others._distances(picture).items():
                    distances[aspect].append(distance)
        usual = {f"{aspect}/usual": np.quantile(found, [0.9]) for aspect, found in distances.items()}
        return cls(_gaussians(pictures) | usual)

    def _distances(self, picture: Iterable[Clue]) -> dict[str, float]:
        """Of several objects the median counts, so that one that is half hidden raises no alarm."""
        found = defaultdict(list)
        for aspect, group, values in picture:
            if (mean := self.arrays.get(f"{aspect}/{group}/mean")) is not None:
                found[aspect].append(_distance(values, mean, self.arrays[f"{aspect}/{group}/whitening"]))
        return {aspect: float(np.median(distances)) for aspect, distances in found.items()}

    def strangeness(self, picture: Iterable[Clue]) -> dict[str, float]:
        """By aspect. 1 is the limit."""
        return {
            aspect: distance / (_ASPECTS[aspect][0] * float(self.arrays[f"{aspect}/usual"][0]))
            for aspect, distance in self._distances(picture).items()
            if f"{aspect}/usual" in self.arrays
        }

    def judged(self, scene: SceneGraph, picture: Iterable[Clue]) -> SceneGraph:
        aspect, strangeness = max(self.strangeness(picture).items(), key=lambda entry: entry[1])
        familiarity = 1 / (1 + (1 / _AT_THE_LIMIT - 1) * min(strangeness, 10) ** _STEEPNESS)
        warning = f"the picture is unlike those that the detector learnt from, most of all in {_ASPECTS[aspect][1]}"
        return replace(scene, familiarity=round(familiarity, 3), warning=warning if strangeness > 1 else None)


def _distance(values: Floats, mean: Floats, whitening: Floats) -> Floats:
    distance: Floats = np.sqrt(np.square((values - mean) @ whitening).mean(axis=-1))
    return distance


def _gaussians(pictures: Iterable[Sequence[Clue]]) -> dict[str, Floats]:
    groups = defaultdict(list)
    for picture in pictures:
        for aspect, group, values in picture:
            groups[f"{aspect}/{group}"].append(values)
    arrays: dict[str, Floats] = {}
    for name, rows in groups.items():
        if len(rows) >= _FEWEST:
            points = np.array(rows, float)
            mean, whitening = _gaussian(points)
            # Hidden objects and poor copies lie far out, and would widen a Gaussian until any colour fits it.
            for _ in range(4 if name.startswith("paint/") else 0):
                distances = _distance(points, mean, whitening)
                mean, whitening = _gaussian(points[distances <= np.quantile(distances, 0.7)])
            arrays |= {f"{name}/mean": mean, f"{name}/whitening": whitening}
    return arrays


def _gaussian(points: Floats) -> tuple[Floats, Floats]:
    spread = points.std(axis=0) + 1e-3 * points.std(axis=0).mean() + 1e-6
    shrinkage = 0.03 if points.shape[1] > 3 else 1e-3  # there are few pictures for so many dimensions
    correlation = np.atleast_2d(np.cov((points / spread).T)) + shrinkage * np.eye(points.shape[1])
    return points.mean(axis=0), np.linalg.cholesky(np.linalg.inv(correlation)) / spread[:, None]
