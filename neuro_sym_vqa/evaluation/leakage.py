"""Detecting train-test leakage, so that a model is not scored on pictures that it was trained on."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.backends.loaded_detector import LoadedDetector
from neuro_sym_vqa.backends.loaded_reasoner import LoadedReasoner
from neuro_sym_vqa.datasets.dataset import SAMPLE_ROOT, Dataset
from neuro_sym_vqa.datasets.fingerprints import picture_fingerprints, unpack_fingerprints
from neuro_sym_vqa.generation.automatic_splits import is_unsplit
from neuro_sym_vqa.models.checkpoints import read_training_fingerprints


class Leakage(NamedTuple):
    """What a comparison must leave out or warn about.

    Attributes:
        left_out: The pictures that no side is scored on, each with the reason.
        warnings: By the name of a detector or a reasoner, why its score may not hold on new pictures.
    """

    left_out: dict[Path, str]
    warnings: dict[str, str]


def find_leakage(
    data: Dataset, stages: Iterable[tuple[str, LoadedDetector | LoadedReasoner]], images: Sequence[Path]
) -> Leakage:
    """Find the pictures that any detector or reasoner was trained on, to be left out. If that is all, warn instead.

    Weights that have no record of their training pictures get a warning if those could be among these.
    """
    warnings = {}
    training_fingerprints = {}
    is_train_split = data.split.lower().startswith("train")
    # Bundled weights have seen no folder of the user's, and no weights have seen the sample.
    has_no_split = is_unsplit(data) and data.origin_is_a_file and data.root != SAMPLE_ROOT
    for spec, stage in stages:
        source = stage.options.source
        record = read_training_fingerprints(_weights_path(source)) if source else None
        if record:
            training_fingerprints[spec] = unpack_fingerprints(record)
        elif record is None and stage.plugin.train and (is_train_split or (source and has_no_split)):
            warnings[spec] = f"{spec} does not record which pictures it learnt from, and they may be these."
    image_fingerprints = (
        dict(zip(images, picture_fingerprints(data, images), strict=True)) if training_fingerprints else {}
    )
    leaked_by_spec = {
        spec: [image for image in images if image_fingerprints[image] & trained_on]
        for spec, trained_on in training_fingerprints.items()
    }
    left_out = {image: f"{spec} learnt from the picture" for spec, leaked in leaked_by_spec.items() for image in leaked}
    if len(left_out) < len(images):
        return Leakage(left_out, warnings)
    for spec, leaked in leaked_by_spec.items():
        if leaked:
            how_many = "all" if len(leaked) == len(images) else f"{len(leaked):,}"
            warnings[spec] = (
                f"{spec} learnt from {how_many} of these {len(images):,} pictures, "
                "so its score says little of new ones."
            )
    return Leakage({}, warnings)


def _weights_path(source: Path) -> Path:
    """Return the checkpoint or run that `source` names, alone or after a config, as in CONFIG.py,RUN."""
    return source if source.exists() else Path(str(source).rpartition(",")[2]).expanduser()
