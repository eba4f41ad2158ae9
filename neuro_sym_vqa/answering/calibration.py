"""The one calibrator. It goes by how often each kind of answer was right, on questions that no network learnt from.

`tools/calibrate.py` counts that into calibration.json, with CLEVR and CLEVR-Humans (Johnson et al., 2017) and GQA
(Hudson and Manning, 2019).
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.storage.files import read_json

FILE = Path(__file__).with_name("calibration.json")


class Bin(NamedTuple):
    answers: int
    right: float
    by_chance: float = 0
    """How many a blind choice among the possible answers would get right, where that is known."""
    claimed: float | None = None
    """The sum of the answers' own probabilities. By default, each was certain."""


@cache
def _borne_out(name: str) -> float:
    """By the rule of succession, so that a bin with a short record is not trusted much."""
    answers, right, by_chance, claimed = Bin(**read_json(FILE).get(name, {"answers": 0, "right": 0}))
    return round(min(1.0, max(0.0, (right + 1 - by_chance) / ((claimed or answers) + 2 - by_chance))), 3)


def calibrated(name: str, probability: float = 1, chance: float = 0) -> float:
    """The `probability` of an answer, with only as much of its lead over `chance` as answers of its bin bore out."""
    return min(probability, chance + _borne_out(name) * (probability - chance))


def store(records: Mapping[str, Mapping[str, float]]) -> None:
    """For the tools that count them. Other bins keep their records."""
    rounded = {name: {key: round(n, 1) for key, n in own.items()} for name, own in records.items()}
    lines = (f"  {json.dumps(name)}: {json.dumps(own)}" for name, own in sorted((read_json(FILE) | rounded).items()))
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
