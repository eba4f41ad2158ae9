"""Calibration of confidences by binning: each kind of answer is trusted as far as its measured accuracy allows.

`tools/calibrate.py` counts each bin's record into calibration.json, on questions that no network was trained on. They
come from CLEVR and CLEVR-Humans (Johnson et al., 2017) and GQA (Hudson and Manning, 2019). A record has these keys:

- "answers" and "right": how many answers there were, and how many of them were right.
- "by_chance": how many a blind choice among the possible answers would get right. By default, none.
- "claimed": the sum of the answers' own probabilities. By default, each was certain.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from neuro_sym_vqa.storage.files import read_json

CALIBRATION_FILE = Path(__file__).with_name("calibration.json")


@cache
def _smoothed_accuracy(bin_name: str) -> float:
    """Return the fraction of their claimed lead over a blind choice that a bin's answers achieved.

    It uses Laplace smoothing, so a bin with a short record is not trusted much, and one with none gets 0.5.
    """
    record = read_json(CALIBRATION_FILE).get(bin_name, {"answers": 0, "right": 0})
    baseline = record.get("by_chance", 0)
    claimed = record.get("claimed") or record["answers"]
    accuracy: float = (record["right"] + 1 - baseline) / (claimed + 2 - baseline)
    return round(min(1.0, max(0.0, accuracy)), 3)


def calibrate_probability(bin_name: str, probability: float = 1, baseline: float = 0) -> float:
    """Shrink an answer's probability toward `baseline`, that of a blind choice, by its bin's record. It never rises."""
    return min(probability, baseline + _smoothed_accuracy(bin_name) * (probability - baseline))


def store_calibration(records: Mapping[str, Mapping[str, float]]) -> None:
    """Write these bins' records to calibration.json, one on a line. Other bins keep theirs."""
    merged = read_json(CALIBRATION_FILE)
    for bin_name, record in records.items():
        merged[bin_name] = {key: round(number, 1) for key, number in record.items()}
    lines = (f"  {json.dumps(bin_name)}: {json.dumps(record)}" for bin_name, record in sorted(merged.items()))
    CALIBRATION_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
