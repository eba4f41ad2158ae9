"""The last step of a run: fitting the measure of familiarity to its best weights."""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

import torch

from neuro_sym_vqa import open_picture
from neuro_sym_vqa.toolkit.files import log, progress
from neuro_sym_vqa.toolkit.models import Checkpoint
from neuro_sym_vqa.toolkit.scenes import Matching
from nsvqa_mmdet.degradations import degrade
from nsvqa_mmdet.detector import MMDetDetector
from nsvqa_mmdet.examples import Example
from nsvqa_mmdet.familiarity import CHECKPOINT_GROUP, Familiarity

_MAX_PICTURES = 1000
_MIN_PICTURES = 100
_STEPS_PER_PICTURE = 4  # which keeps this to about a tenth of the run's time


def fit_familiarity(detector: MMDetDetector, examples: Sequence[Example], steps: int, best: Checkpoint) -> None:
    """Fit the measure of familiarity, and add it to the checkpoint `best`. A run that is too short gets none.

    It is fitted to those degraded copies of the training pictures whose whole scene the detector gets right.
    """
    rng = Random(0)
    known = []
    count = min(_MAX_PICTURES, round(steps / _STEPS_PER_PICTURE), 3 * len(examples))
    chosen = islice(cycle(rng.sample(examples, len(examples))), count if count >= _MIN_PICTURES else 0)
    for path, truth in progress(chosen, "Learning what is familiar", count, " pictures"):
        ((scene, descriptors),) = detector.detect_pictures([degrade(open_picture(path), rng)])
        if Matching(truth, scene).is_exact:
            known.append(list(descriptors))
    if len(known) < _MIN_PICTURES:
        log.info("This run is too short or too small to learn what is familiar, so it will warn of no picture.")
        return
    arrays = Familiarity.fit(known).arrays
    best.add_extras(CHECKPOINT_GROUP, {name: torch.tensor(array).float() for name, array in arrays.items()})
