"""Monte Carlo estimation of an answer's probability, by running its program on samples of an uncertain scene."""

from collections import Counter

import numpy as np

from neuro_sym_vqa.logic.samples import SAMPLES, Samples
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.values import JoinTooLarge
from neuro_sym_vqa.programs.executor import evaluate
from neuro_sym_vqa.programs.program import Program

_SMALL_SCENE = 30  # A scene with up to this many objects starts with all the samples.
_MAX_TOTAL_ROWS = 1_000_000  # A larger scene gets as many samples as keep its largest frame within this.


def probability_of(answer: str, program: Program, table: SceneTable) -> float:
    """Return the fraction of samples on which the program gives this answer, among those on which it gives any.

    A sample without an answer is left out, because the question's premises rule it out.
    """
    if table.is_certain:
        return 1.0
    sample_count = SAMPLES
    if len(table.scene_of) > _SMALL_SCENE:
        rows_per_sample = evaluate(program, table).run.largest_frame
        sample_count = min(SAMPLES, max(1, _MAX_TOTAL_ROWS // rows_per_sample))
    counts = Counter[str]()
    while sample_count:
        try:
            samples = Samples(table, np.zeros(1, np.intp), sample_count)
            counts.update(filter(None, evaluate(program, samples).answers()))
            break
        except JoinTooLarge:
            sample_count //= 2
    if sample_count < SAMPLES or not counts:  # Where samples are few, the scene as it is shown counts as one more.
        counts[answer] += 1
    return counts[answer] / counts.total()
