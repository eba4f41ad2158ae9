"""Visual Spatial Reasoning (Liu et al., 2023): true and false captions about the spatial relation of two objects."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from neuro_sym_vqa import Program, Question
from neuro_sym_vqa.toolkit.datasets import length_fault, normalize_vqa_answer
from nsvqa_benchmarks.benchmark import Benchmark, begins_with, records

_VERDICTS = {"true": "yes", "false": "no", "1": "yes", "0": "no"}
_VERBS = {"contains": "contain", "has": "have", "consists": "consist"}


class _Record(msgspec.Struct, gc=False):
    image: str
    caption: str
    label: bool | int
    relation: str


def as_question(caption: str) -> str:
    """Turn a caption into a question: "The cat is on the mat." becomes "Is the cat on the mat?"."""
    if not (match := re.fullmatch(rf"The (.+?) (is|are|{'|'.join(_VERBS)}) (.+?)\.?", " ".join(caption.split()))):
        return f"Is this true? {caption}"
    subject, verb, rest = match.groups()
    return f"Does the {subject} {_VERBS[verb]} {rest}?" if verb in _VERBS else f"{verb.title()} the {subject} {rest}?"


class Vsr(Benchmark):
    """VSR's JSON Lines files, whose captions are asked as yes/no questions."""

    picture_folders = ("images", "data/images", "trainval2017", "data/trainval2017", "train2017", "val2017")

    def split_for(self, name: str) -> str | None:
        """Return the split that `name` means. VSR calls its val split "dev"."""
        return super().split_for("dev" if name == "val" and "dev" in self.splits else name)

    def read(self, file: Path) -> Iterator[Question]:
        """Yield a question for each caption."""
        for index, record in enumerate(records(file, _Record)):
            labels = {"relation": record.relation, "written": record.caption}
            truth = "yes" if record.label else "no"
            text = as_question(record.caption)
            yield Question(
                text, record.image, index, truth, fault=length_fault(text), labels=labels, premises_hold=True
            )

    def score(self, question: Question, answer: str) -> float:
        """Return 1 if the answer is right. "true", "false", "1" and "0" count as yes and no."""
        normalized = normalize_vqa_answer(answer)
        return _VERDICTS.get(normalized, normalized) == question.answer

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        """Return the caption's spatial relation."""
        return {"relation": question.labels["relation"]} if question.labels else {}


def open_vsr(root: Path) -> Vsr | None:
    """Open the folder as VSR, or return None. The zero-shot splits are named like "zeroshot-test"."""
    files = {}
    for folder in ("", "splits/*/", "data/splits/*/"):
        for file in sorted(root.glob(f"{folder}*.jsonl")):
            if file.stem in ("train", "dev", "test") and begins_with(file, b'"caption"', b'"relation"'):
                prefix = "zeroshot-" if file.parent.name == "zeroshot" else ""
                files[prefix + file.stem] = file
    return Vsr(root, files) if files else None
