"""The user's thresholds and calibration for a detector's scores.

They are given as `NAME=PATH,threshold=0.4` or `NAME=PATH,calibration=FILE`. `nsvqa calibrate` writes that file.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from neuro_sym_vqa.errors import NsvqaError, unknown_name_error
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words
from neuro_sym_vqa.storage.files import is_version, read_yaml

SETTINGS = ("threshold", "calibration")
"""The settings that every detector takes."""
VERSION = 1
"""The version of the calibration file's format."""

_MAX_SCORE = 1 - 1e-4


def log_odds(score: float) -> float:
    """Return the logit of a score. The score is clipped first, so the result is finite."""
    clipped = min(_MAX_SCORE, max(1 - _MAX_SCORE, score))
    return math.log(clipped / (1 - clipped))


class ClassCalibration(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One class's Platt scaling: a score's log odds are multiplied by `slope`, and `offset` is added."""

    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.5
    """The calibrated probability from which an object counts as present."""
    slope: Annotated[float, msgspec.Meta(gt=0, le=20)] = 1
    offset: Annotated[float, msgspec.Meta(ge=-20, le=20)] = 0

    def probability(self, score: float) -> float:
        """Return the calibrated probability of a detector's raw score."""
        if (self.slope, self.offset) == (1, 0):
            return score
        return round(1 / (1 + math.exp(-self.slope * log_odds(score) - self.offset)), 5)


def read_calibration(path: Path) -> dict[str, ClassCalibration]:
    """Return each class's calibration from a YAML file that `nsvqa calibrate` wrote."""
    content = read_yaml(path, booleans=False)
    if not is_version(content.get("version") or VERSION, VERSION):
        raise NsvqaError(f"{path} is a calibration of a newer format. Upgrade nsvqa.")
    classes = content.get("classes")
    if isinstance(classes, dict):  # YAML reads a class name such as 7 as a number
        classes = {str(name): fields for name, fields in classes.items()}
    try:
        return msgspec.convert(classes, dict[str, ClassCalibration], strict=False)
    except msgspec.ValidationError as error:
        raise NsvqaError(f"{path} must have `classes`, as `nsvqa calibrate` writes them: {error}.") from None


def _parse_thresholds(text: str) -> dict[str, float]:
    """Parse "0.5/helmet:0.3" into {"": 0.5, "helmet": 0.3}. The key "" stands for all other classes."""
    thresholds = {}
    for part in text.split("/"):
        name, _, number = part.rpartition(":")
        try:
            thresholds[name.strip()] = float(number)
        except ValueError:
            thresholds[name.strip()] = math.nan  # fails the range check below
    if not all(0 <= threshold <= 1 for threshold in thresholds.values()):
        raise NsvqaError(f"A threshold is from 0 to 1, not {text!r}. Write threshold=0.4, or threshold=0.4/helmet:0.3.")
    return thresholds


class Rescoring(NamedTuple):
    """A function that applies the user's calibration and thresholds to a scene.

    Both mappings are keyed by the detector's class names. The `repr` is part of the revision that a collection's index
    stores, so renaming this class or a field makes those indexes stale.
    """

    calibrations: Mapping[str, ClassCalibration]
    thresholds: Mapping[str, float]
    threshold: float | None
    """The threshold for all other classes. None keeps the detector's."""

    @classmethod
    def from_settings(cls, settings: Mapping[str, str], vocabulary: Vocabulary) -> "Rescoring":
        """Build it from a detector's settings and vocabulary. An explicit threshold overrides the file's."""
        from_file = read_calibration(Path(settings["calibration"]).expanduser()) if "calibration" in settings else {}
        explicit = _parse_thresholds(settings["threshold"]) if "threshold" in settings else {}
        default_threshold = explicit.pop("", None)
        calibrations = {name: from_file[key] for name, key in _match_classes(from_file, vocabulary).items()}
        thresholds = {}
        if default_threshold is None:
            thresholds = {name: calibration.threshold for name, calibration in calibrations.items()}
        thresholds |= {name: explicit[key] for name, key in _match_classes(explicit, vocabulary).items()}
        return cls(calibrations, thresholds, default_threshold)

    def __call__(self, scene: SceneGraph) -> SceneGraph:
        """Return the scene with calibrated scores and the user's thresholds."""
        thresholds = {obj.name: self.thresholds[obj.name] for obj in scene.objects if obj.name in self.thresholds}
        return replace(
            scene,
            objects=tuple(map(self._calibrate, scene.objects)),
            threshold=scene.threshold if self.threshold is None else self.threshold,
            thresholds=thresholds or None,
        )

    def _calibrate(self, obj: SceneObject) -> SceneObject:
        calibration = self.calibrations.get(obj.name)
        if calibration is None or obj.score is None:
            return obj
        return replace(obj, score=calibration.probability(obj.score))


def _match_classes(user_classes: Mapping[str, object], vocabulary: Vocabulary) -> dict[str, str]:
    """Map each of the detector's class names to the key of `user_classes` that it falls under.

    That is the same name, or else, where names are free text, a wider class: "man" falls under "person".
    """
    detector_names = [" ".join(values) for values in vocabulary.classes]
    matches = {}
    if vocabulary.free_text:
        matches = {name: key for key in user_classes for name in vocabulary.names_of(key)}
    matches |= {name: key for key in user_classes for name in detector_names if as_words(name) == as_words(key)}
    unmatched = [key for key in user_classes if key not in matches.values()]
    if unmatched and not vocabulary.free_text:
        raise unknown_name_error("class", unmatched[0], detector_names)
    return matches
