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
from nsvqa_mmdet.familiarity import GROUP, Familiarity

_MOST_PICTURES = 1000
_FEWEST_PICTURES = 100
_STEPS_A_PICTURE = 4  # which keeps this to about a tenth of the run's time


def fit_familiarity(detector: MMDetDetector, examples: Sequence[Example], steps: int, best: Checkpoint) -> None:
    """On copies such as it trained on, and only those of which it gets the whole scene right."""
    rng, known = Random(0), []
    count = min(_MOST_PICTURES, round(steps / _STEPS_A_PICTURE), 3 * len(examples))
    chosen = islice(cycle(rng.sample(examples, len(examples))), count if count >= _FEWEST_PICTURES else 0)
    for path, truth in progress(chosen, "Learning what is familiar", count, " pictures"):
        ((scene, clues),) = detector.see([degrade(open_picture(path), rng)])
        if Matching(truth, scene).is_exact:
            known.append(list(clues))
    if len(known) < _FEWEST_PICTURES:
        log.info("This run is too short or too small to learn what is familiar, so it will warn of no picture.")
        return
    arrays = Familiarity.fit(known).arrays
    best.add_extras(GROUP, {name: torch.tensor(array).float() for name, array in arrays.items()})
