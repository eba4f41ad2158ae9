"""TallyQA (Acharya et al., 2019), and how far off counts are."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from neuro_sym_vqa import Program, Question
from neuro_sym_vqa.toolkit.datasets import length_fault, levelled
from nsvqa_benchmarks.benchmark import Answered, Benchmark, begins_with, records


def count_measures(answered: Answered, of: str = "") -> dict[str, float]:
    """A reply that is no number is taken for 0."""

    def number(text: str | None) -> int:
        return int(said) if (said := levelled(text or "")).isdecimal() and len(said) < 10 else 0

    errors = [(number(answer) - number(question.answer)) ** 2 for question, answer in answered]
    return {f"RMSE{of}": math.sqrt(sum(errors) / len(errors))} if errors else {}


class _Record(msgspec.Struct, gc=False):
    question_id: int | str
    question: str
    image: str
    answer: int
    issimple: bool | None = None


class Tally(Benchmark):
    picture_folders = ()  # each question has its picture's path

    def read(self, file: Path) -> Iterator[Question]:
        kinds = {None: None, True: {"count": "simple"}, False: {"count": "complex"}}
        for index, own in enumerate(records(file, _Record)):
            labels = kinds[own.issimple]
            yield Question(
                own.question,
                own.image,
                index,
                str(own.answer),
                fault=length_fault(own.question),
                id=str(own.question_id),
                labels=labels,
                premises_hold=True,
            )

    def score(self, question: Question, answer: str) -> float:
        return levelled(answer) == question.answer

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        return question.labels or {}

    def measures(self, split: str, answered: Answered) -> Mapping[str, float]:
        found = count_measures(answered)
        for kind in ("simple", "complex"):
            found |= count_measures([pair for pair in answered if pair[0].labels == {"count": kind}], f", {kind}")
        return found


def open_tally(root: Path) -> Tally | None:
    files = {split: root / f"{split}.json" for split in ("train", "test")}
    files = {split: file for split, file in files.items() if begins_with(file, b'"data_source"', b'"question"')}
    return Tally(root, files) if files else None
