"""How likely a program's answer is, by running it on random versions of an uncertain scene."""

from collections import Counter

import numpy as np

from neuro_sym_vqa.logic.samples import SAMPLES, Samples
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.values import JoinTooLarge
from neuro_sym_vqa.programs.executor import evaluate
from neuro_sym_vqa.programs.program import Program

_FEW_OBJECTS = 30
_ROWS = 1_000_000  # of bindings in all the samples together, which limits the samples of a large scene


def probability_of(answer: str, program: Program, table: SceneTable) -> float:
    """Return the share of the samples that give this answer. One that gives none is ruled out by the question."""
    if table.is_certain:
        return 1.0
    samples = SAMPLES
    if len(table.scene_of) > _FEW_OBJECTS:
        samples = min(SAMPLES, max(1, _ROWS // evaluate(program, table).run.most_rows))
    tally = Counter[str]()
    while samples:
        try:
            tally.update(filter(None, evaluate(program, Samples(table, np.zeros(1, np.intp), samples)).answers()))
            break
        except JoinTooLarge:
            samples //= 2
    tally[answer] += samples < SAMPLES or not tally  # where samples are few, the scene as it is shown is one of them
    return tally[answer] / tally.total()
