"""A user's own thresholds and calibration for a detector's scores: NAME=PATH,threshold=0.4 or ,calibration=FILE."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from neuro_sym_vqa.errors import NsvqaError, unknown_name
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words
from neuro_sym_vqa.storage.files import is_version, read_yaml

SETTINGS = ("threshold", "calibration")
"""The keys that every detector takes."""
VERSION = 1

_SUREST = 1 - 1e-4


def log_odds(score: float) -> float:
    bounded = min(_SUREST, max(1 - _SUREST, score))
    return math.log(bounded / (1 - bounded))


class ClassCalibration(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Platt scaling: a score's log odds are multiplied by `slope`, and `offset` is added."""

    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.5
    """The probability, after that, from which an object counts."""
    slope: Annotated[float, msgspec.Meta(gt=0, le=20)] = 1
    offset: Annotated[float, msgspec.Meta(ge=-20, le=20)] = 0

    def probability(self, score: float) -> float:
        if (self.slope, self.offset) == (1, 0):
            return score
        return round(1 / (1 + math.exp(-self.slope * log_odds(score) - self.offset)), 5)


def read_calibration(path: Path) -> dict[str, ClassCalibration]:
    content = read_yaml(path, booleans=False)
    if not is_version(content.get("version") or VERSION, VERSION):
        raise NsvqaError(f"{path} is a calibration of a newer format. Upgrade nsvqa.")
    try:
        classes = content.get("classes")
        named = {str(name): own for name, own in classes.items()} if isinstance(classes, dict) else classes
        return msgspec.convert(named, dict[str, ClassCalibration], strict=False)
    except msgspec.ValidationError as error:
        raise NsvqaError(f"{path} must have `classes`, as `nsvqa calibrate` writes them: {error}.") from None


def _thresholds(text: str) -> dict[str, float]:
    """Read "0.5/helmet:0.3". The one for all other classes has the name ""."""
    found = {}
    for part in text.split("/"):
        name, _, number = part.rpartition(":")
        try:
            found[name.strip()] = float(number)
        except ValueError:
            found[name.strip()] = math.nan
    if not all(0 <= threshold <= 1 for threshold in found.values()):
        raise NsvqaError(f"A threshold is from 0 to 1, not {text!r}. Write threshold=0.4, or threshold=0.4/helmet:0.3.")
    return found


class Rescoring(NamedTuple):
    """Each mapping is by the detector's own names."""

    calibrations: Mapping[str, ClassCalibration]
    thresholds: Mapping[str, float]
    threshold: float | None
    """For the other classes. None leaves it to the detector."""

    @classmethod
    def of(cls, settings: Mapping[str, str], vocabulary: Vocabulary) -> "Rescoring":
        calibrations = read_calibration(Path(settings["calibration"]).expanduser()) if "calibration" in settings else {}
        given = _thresholds(settings["threshold"]) if "threshold" in settings else {}
        for_all = given.pop("", None)
        calibrations = {name: calibrations[key] for name, key in _classes_by_name(calibrations, vocabulary).items()}
        thresholds = {name: own.threshold for name, own in calibrations.items() if for_all is None}
        thresholds |= {name: given[key] for name, key in _classes_by_name(given, vocabulary).items()}
        return cls(calibrations, thresholds, for_all)

    def __call__(self, scene: SceneGraph) -> SceneGraph:
        def calibrated(thing: SceneObject) -> SceneObject:
            own = self.calibrations.get(thing.name)
            return replace(thing, score=own.probability(thing.score)) if own and thing.score is not None else thing

        return replace(
            scene,
            objects=tuple(map(calibrated, scene.objects)),
            threshold=scene.threshold if self.threshold is None else self.threshold,
            thresholds={own.name: self.thresholds[own.name] for own in scene.objects if own.name in self.thresholds}
            or None,
        )


def _classes_by_name(classes: Mapping[str, object], vocabulary: Vocabulary) -> dict[str, str]:
    """Return the class that each of a detector's names falls under: its own, or else a wider one, as "person" is."""
    names = [" ".join(values) for values in vocabulary.classes]
    found = {name: own for own in classes for name in vocabulary.names_of(own) if vocabulary.free_text}
    found |= {name: own for own in classes for name in names if as_words(name) == as_words(own)}
    if strange := [own for own in classes if own not in found.values() and not vocabulary.free_text]:
        raise unknown_name("class", strange[0], names)
    return found
