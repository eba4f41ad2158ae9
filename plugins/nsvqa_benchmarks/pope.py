"""POPE (Li et al., 2023), which measures hallucination by asking whether objects are there. Half of them are not."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean

import msgspec

from neuro_sym_vqa import Question
from neuro_sym_vqa.toolkit.datasets import UNSPLIT, Metric, length_fault
from nsvqa_benchmarks.benchmark import Answered, Benchmark, begins_with, records

PARTS = ("adversarial", "popular", "random")
METRIC = Metric(verbatim=True)

_FILE = re.compile(r"(\w+?)_pope_(\w+)\.jsonl?")


class _Record(msgspec.Struct, gc=False):
    question_id: int | str
    image: str
    text: str
    label: str


def verdict(reply: str) -> str:
    """Return "no" if the first sentence has the word "No", "no" or "not", else "yes", like the official scorer."""
    words = reply.partition(".")[0].replace(",", "").split(" ")
    return "no" if {"No", "no", "not"} & {*words} else "yes"


def score(question: Question, answer: str) -> float:
    """Return 1 if the answer's verdict is the true one."""
    return verdict(answer) == question.answer


def measures(answered: Answered) -> dict[str, float]:
    """Return precision, recall, F1 and the fraction of yes, overall and, if there are several, for each part."""
    parts = defaultdict[str, list[tuple[Question, str | None]]](list)
    for question, answer in answered:
        for part in (question.labels or {}).get("part", "").split(","):  # VLMEvalKit lists a shared question once.
            parts[part].append((question, answer))
    figures = _rates([pair for part_answers in parts.values() for pair in part_answers])
    for part, part_answers in sorted(parts.items()) if len(parts) > 1 else ():
        accuracy = fmean(answer is not None and score(question, answer) for question, answer in part_answers)
        figures |= {f"{name}, {part}": value for name, value in {"accuracy": accuracy, **_rates(part_answers)}.items()}
    return figures


def _rates(answered: Answered) -> dict[str, float]:
    """Return precision, recall, F1 and the fraction of yes, with "yes" as the positive class."""
    counts = Counter((question.answer, answer and verdict(answer)) for question, answer in answered)
    true_positives = counts["yes", "yes"]
    positives = sum(question.answer == "yes" for question, _ in answered)
    predicted_positives = true_positives + counts["no", "yes"]
    fractions = {
        "precision": (true_positives, predicted_positives),
        "recall": (true_positives, positives),
        "F1": (2 * true_positives, predicted_positives + positives),
        "yes": (predicted_positives, len(answered)),
    }
    return {name: numerator / denominator if denominator else 0 for name, (numerator, denominator) in fractions.items()}


class Pope(Benchmark):
    """POPE's own files. The split "all" joins the parts, as in lmms-eval, and its file is their folder."""

    picture_folders = ("val2014", "images/val2014", "coco/val2014", "images")

    def read(self, file: Path) -> Iterator[Question]:
        """Yield the questions of one part, or of all parts if `file` is their folder."""
        parts = [part for part, path in self.files.items() if path == file or (file.is_dir() and part in PARTS)]
        part_records = (
            (part, record) for part in parts if part != UNSPLIT for record in records(self.files[part], _Record)
        )
        for index, (part, record) in enumerate(part_records):
            truth = record.label.strip().lower()
            fault = length_fault(record.text)
            labels = {"part": part.rpartition("-")[2]}
            yield Question(
                record.text, record.image, index, truth, fault=fault, id=str(record.question_id), labels=labels
            )

    def origin(self, file: Path) -> str:
        """Return the file's name, or those of all the parts for their folder."""
        return ", ".join(self.files[part].name for part in PARTS if part in self.files) if file.is_dir() else file.name

    def score(self, question: Question, answer: str) -> float:
        """Return 1 if the answer's verdict is the true one."""
        return score(question, answer)

    def metric(self, split: str) -> Metric:
        """Return the metric, for which replies are scored as they were written."""
        return METRIC

    def measures(self, split: str, answered: Answered) -> Mapping[str, float]:
        """Return precision, recall, F1 and the fraction of yes."""
        return measures(answered)


def open_pope(root: Path) -> Pope | None:
    """Open the folder as POPE, or return None. A part on other pictures than COCO's is named like "gqa-random"."""
    files = {}
    for folder in ("", "coco/", "output/coco/"):
        for file in sorted(root.glob(f"{folder}*_pope_*.json*")):
            match = _FILE.fullmatch(file.name)
            if match and begins_with(file, b'"label"', b'"image"'):
                source, part = match.groups()
                files[part if source == "coco" else f"{source}-{part}"] = file
    if len(parts := [files[part] for part in PARTS if part in files]) > 1:
        files[UNSPLIT] = parts[0].parent
    return Pope(root, files) if files else None


def submission(answered: Answered) -> str:
    """Return the answers as the JSON Lines that POPE's scorer reads."""
    return "".join(json.dumps({"question": q.text, "answer": answer or ""}) + "\n" for q, answer in answered)
