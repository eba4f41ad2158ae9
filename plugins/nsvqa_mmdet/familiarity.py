"""Out-of-distribution detection: how like a picture is to those that a detector is known to read correctly.

A picture is described in a few aspects, and each has a Gaussian that was fitted to such pictures. The measure is the
largest Mahalanobis distance, in units of what those pictures stay within. Fitting needs no unfamiliar picture.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from neuro_sym_vqa import Box, SceneGraph
from nsvqa_clevr.solids import expected_box
from nsvqa_mmdet.pixels import palette_size

CHECKPOINT_GROUP = "familiarity"
"""The group under which a checkpoint stores the fitted arrays."""

_REFERENCE_KEY = "usual"
"""The stored name of an aspect's reference distance, which nine in ten known pictures stay within."""

# For each aspect: its limit, as a multiple of its reference distance, and its name in a warning.
_ASPECTS = {
    "texture": (1.45, "its range of colour and grain"),
    "content": (1.6, "what it shows"),
    "layout": (1.8, "its background"),
    "paint": (1.1, "its objects' colours"),
    "palette": (1.6, "how few colours it has"),
    "proportion": (1.9, "its objects' sizes for where they stand"),
}
_FAMILIARITY_AT_LIMIT = 0.9  # the familiarity below which a scene carries a warning
_STEEPNESS = 10
_AMPLE_PALETTE = 128  # a palette with more colours than this counts as having this many
_MIN_EXAMPLES = 20  # a group with fewer gets no Gaussian
_FOLDS = 4


Floats = NDArray[np.float64]


class Descriptor(NamedTuple):
    """A feature vector that describes one aspect of a picture, or of one of its objects."""

    aspect: str
    group: str
    """Which of the aspect's Gaussians it belongs to, such as that of red metal."""
    values: Floats


def compute_descriptors(picture: Image.Image, scene: SceneGraph, layers: Mapping[str, Tensor]) -> Iterator[Descriptor]:
    """Yield the descriptors of a picture and of its detected objects.

    `layers` has the backbone's (channels, height, width) maps for "content" and, from its stem, for "texture".
    """
    yield Descriptor("layout", "", np.asarray(picture.resize((4, 3), Image.Resampling.BOX), float).ravel())
    yield Descriptor("content", "", layers["content"].mean(dim=(1, 2)).cpu().numpy())
    if "texture" in layers:
        maps = layers["texture"].flatten(1)  # `Tensor.std` gives the same, but is slow across a channels-last tensor
        spread = (maps - maps.mean(dim=1, keepdim=True)).square_().mean(dim=1).sqrt().cpu().numpy()
        yield Descriptor("texture", "", np.log(spread + 0.01 * spread.mean() + 1e-9))
    # A palette shifts colours, which the detector has learnt to allow for. Then what counts is how many are left.
    if palette := palette_size(picture):
        yield Descriptor("palette", "", np.log([min(palette, _AMPLE_PALETTE)]))
    scale = picture.width / scene.image_size[0]
    for thing in scene.objects:
        if (box := thing.box) and not thing.is_named:  # only CLEVR's objects have set paints and sizes
            if not palette:
                color = _central_color(picture, box, scale)
                yield Descriptor("paint", f"{thing.color} {thing.material}", np.log(color + 8))
            expected = expected_box(thing, scene.image_size)
            yield Descriptor("proportion", thing.shape, np.log(np.divide(box[2:], np.maximum(1, expected[2:]))))


def _central_color(picture: Image.Image, box: Box, scale: float) -> Floats:
    """Return the median RGB of the middle of `box`, at half its width and height. `scale` takes it to the picture."""
    x, y = np.multiply(box.centre, scale)
    reach_x, reach_y = scale * box.width / 4, scale * box.height / 4
    middle = picture.crop((x - reach_x, y - reach_y, x + reach_x + 1, y + reach_y + 1))
    color: Floats = np.median(np.asarray(middle).reshape(-1, 3), axis=0)
    return color


class Familiarity:
    """The fitted Gaussians and reference distances of one detector."""

    def __init__(self, arrays: Mapping[str, Floats]) -> None:
        """`arrays` has ASPECT/GROUP/mean and ASPECT/GROUP/whitening, and each aspect's reference distance."""
        self.arrays = arrays

    @classmethod
    def fit(cls, pictures: Sequence[Sequence[Descriptor]]) -> "Familiarity":
        """Fit to the descriptors of each known picture. The reference distances are cross-validated."""
        distances = defaultdict(list)
        for fold in range(_FOLDS):
            others = cls(_fit_gaussians(picture for i, picture in enumerate(pictures) if i % _FOLDS != fold))
            for picture in pictures[fold::_FOLDS]:
                for aspect, distance in others._distances(picture).items():
                    distances[aspect].append(distance)
        references = {f"{aspect}/{_REFERENCE_KEY}": np.quantile(values, [0.9]) for aspect, values in distances.items()}
        return cls(_fit_gaussians(pictures) | references)

    def _distances(self, descriptors: Iterable[Descriptor]) -> dict[str, float]:
        """Return each aspect's distance. Objects count by their median, so a half-hidden one raises no alarm."""
        by_aspect = defaultdict(list)
        for aspect, group, values in descriptors:
            if (mean := self.arrays.get(f"{aspect}/{group}/mean")) is not None:
                by_aspect[aspect].append(_mahalanobis(values, mean, self.arrays[f"{aspect}/{group}/whitening"]))
        return {aspect: float(np.median(distances)) for aspect, distances in by_aspect.items()}

    def novelty(self, descriptors: Iterable[Descriptor]) -> dict[str, float]:
        """Return a picture's distance in each aspect, scaled so that 1 is the limit of what is familiar."""
        novelty = {}
        for aspect, distance in self._distances(descriptors).items():
            if (reference := self.arrays.get(f"{aspect}/{_REFERENCE_KEY}")) is not None:
                multiple, _ = _ASPECTS[aspect]
                novelty[aspect] = distance / (multiple * float(reference[0]))
        return novelty

    def annotate(self, scene: SceneGraph, descriptors: Iterable[Descriptor]) -> SceneGraph:
        """Return `scene` with its familiarity from 0 to 1, and with a warning if an aspect is beyond its limit."""
        aspect, novelty = max(self.novelty(descriptors).items(), key=lambda entry: entry[1])
        familiarity = 1 / (1 + (1 / _FAMILIARITY_AT_LIMIT - 1) * min(novelty, 10) ** _STEEPNESS)
        warning = f"the picture is unlike those that the detector learnt from, most of all in {_ASPECTS[aspect][1]}"
        return replace(scene, familiarity=round(familiarity, 3), warning=warning if novelty > 1 else None)


def _mahalanobis(values: Floats, mean: Floats, whitening: Floats) -> Floats:
    """Return the Mahalanobis distance along the last axis, as a root mean square over the dimensions."""
    distance: Floats = np.sqrt(np.square((values - mean) @ whitening).mean(axis=-1))
    return distance


def _fit_gaussians(pictures: Iterable[Sequence[Descriptor]]) -> dict[str, Floats]:
    """Return the mean and the whitening matrix of each group that has enough examples, by their stored names."""
    groups = defaultdict(list)
    for picture in pictures:
        for aspect, group, values in picture:
            groups[f"{aspect}/{group}"].append(values)
    arrays: dict[str, Floats] = {}
    for name, rows in groups.items():
        if len(rows) >= _MIN_EXAMPLES:
            points = np.array(rows, float)
            mean, whitening = _fit_gaussian(points)
            # Hidden objects and poor copies lie far out, and would widen a Gaussian until any colour fits it.
            for _ in range(4 if name.startswith("paint/") else 0):
                distances = _mahalanobis(points, mean, whitening)
                mean, whitening = _fit_gaussian(points[distances <= np.quantile(distances, 0.7)])
            arrays |= {f"{name}/mean": mean, f"{name}/whitening": whitening}
    return arrays


def _fit_gaussian(points: Floats) -> tuple[Floats, Floats]:
    """Return the mean and the whitening matrix of (examples, dimensions) points."""
    spread = points.std(axis=0) + 1e-3 * points.std(axis=0).mean() + 1e-6
    shrinkage = 0.03 if points.shape[1] > 3 else 1e-3  # there are few pictures for so many dimensions
    correlation = np.atleast_2d(np.cov((points / spread).T)) + shrinkage * np.eye(points.shape[1])
    return points.mean(axis=0), np.linalg.cholesky(np.linalg.inv(correlation)) / spread[:, None]
