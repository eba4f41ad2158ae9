"""TallyQA (Acharya et al., 2019), a benchmark of counting questions, and the root mean squared error of counts."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from neuro_sym_vqa import Program, Question
from neuro_sym_vqa.toolkit.datasets import length_fault, normalize_vqa_answer
from nsvqa_benchmarks.benchmark import Answered, Benchmark, begins_with, records


def count_measures(answered: Answered, suffix: str = "") -> dict[str, float]:
    """Return the RMSE of the counts, under the key "RMSE" + `suffix`. A reply that is no number counts as 0."""

    def parse_count(text: str | None) -> int:
        digits = normalize_vqa_answer(text or "")
        return int(digits) if digits.isdecimal() and len(digits) < 10 else 0

    errors = [(parse_count(answer) - parse_count(question.answer)) ** 2 for question, answer in answered]
    return {f"RMSE{suffix}": math.sqrt(sum(errors) / len(errors))} if errors else {}


class _Record(msgspec.Struct, gc=False):
    question_id: int | str
    question: str
    image: str
    answer: int
    issimple: bool | None = None


class TallyQa(Benchmark):
    """TallyQA's train.json and test.json."""

    picture_folders = ()  # each question has its picture's path

    def read(self, file: Path) -> Iterator[Question]:
        """Yield the questions, labelled as simple or complex where the file says which."""
        kinds = {None: None, True: {"count": "simple"}, False: {"count": "complex"}}
        for index, record in enumerate(records(file, _Record)):
            labels = kinds[record.issimple]
            yield Question(
                record.question,
                record.image,
                index,
                str(record.answer),
                fault=length_fault(record.question),
                id=str(record.question_id),
                labels=labels,
                premises_hold=True,
            )

    def score(self, question: Question, answer: str) -> float:
        """Return 1 if the answer is the true count, in digits or in words."""
        return normalize_vqa_answer(answer) == question.answer

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        """Return whether the count is simple or complex."""
        return question.labels or {}

    def measures(self, split: str, answered: Answered) -> Mapping[str, float]:
        """Return the RMSE of all counts, of the simple ones and of the complex ones."""
        figures = count_measures(answered)
        for kind in ("simple", "complex"):
            figures |= count_measures([pair for pair in answered if pair[0].labels == {"count": kind}], f", {kind}")
        return figures


def open_tally(root: Path) -> TallyQa | None:
    """Open the folder as TallyQA, or return None."""
    files = {split: root / f"{split}.json" for split in ("train", "test")}
    files = {split: file for split, file in files.items() if begins_with(file, b'"data_source"', b'"question"')}
    return TallyQa(root, files) if files else None
