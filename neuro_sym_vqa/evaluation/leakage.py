"""Keeping a trained model from being scored on pictures that it learnt from."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.backends.loaded_detector import Detection
from neuro_sym_vqa.backends.loaded_reasoner import Reasoning
from neuro_sym_vqa.datasets.dataset import SAMPLE_ROOT, Dataset
from neuro_sym_vqa.datasets.fingerprints import fingerprints, unpacked
from neuro_sym_vqa.generation.automatic_splits import is_undivided
from neuro_sym_vqa.models.checkpoints import learnt_from


class Leakage(NamedTuple):
    left_out: dict[Path, str]
    """The pictures that no side is scored on, each with the reason."""
    warnings: dict[str, str]
    """By the name of a detector or a reasoner, why its score cannot be taken for one on new pictures."""


def find_leakage(data: Dataset, stages: Iterable[tuple[str, Detection | Reasoning]], images: Sequence[Path]) -> Leakage:
    """Leave out the pictures that any detector or reasoner learnt from. If those are all, keep them and warn.

    Weights that have no record of their pictures get a warning wherever those could be these.
    """
    warnings, learnt = {}, {}
    is_train_split = data.split.lower().startswith("train")
    # Bundled weights have seen no folder of the user's, and no weights have seen the sample.
    has_no_split = is_undivided(data) and data.origin_is_a_file and data.root != SAMPLE_ROOT
    for spec, stage in stages:
        source = stage.options.source
        record = learnt_from(_weights_in(source)) if source else None
        if record:
            learnt[spec] = unpacked(record)
        elif record is None and stage.plugin.train and (is_train_split or (source and has_no_split)):
            warnings[spec] = f"{spec} does not record which pictures it learnt from, and they may be these."
    marks = dict(zip(images, fingerprints(data, images), strict=True)) if learnt else {}
    seen = {spec: [image for image in images if marks[image] & own] for spec, own in learnt.items()}
    left_out = {image: f"{spec} learnt from the picture" for spec, own in seen.items() for image in own}
    if len(left_out) < len(images):
        return Leakage(left_out, warnings)
    for spec, own in seen.items():
        if own:
            share = "all" if len(own) == len(images) else f"{len(own):,}"
            warnings[spec] = (
                f"{spec} learnt from {share} of these {len(images):,} pictures, so its score says little of new ones."
            )
    return Leakage({}, warnings)


def _weights_in(source: Path) -> Path:
    """Return the checkpoint or run that `source` names, alone or after a config, as in CONFIG.py,RUN."""
    return source if source.exists() else Path(str(source).rpartition(",")[2]).expanduser()
