"""VQA v2 (Goyal et al., 2017), and the counting questions that HowMany-QA picks from it (Trott et al., 2018)."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from neuro_sym_vqa import NsvqaError, Program, Question
from neuro_sym_vqa.toolkit.datasets import Metric, length_fault, soft_accuracy, tidy
from neuro_sym_vqa.toolkit.files import as_json, read_json
from nsvqa_benchmarks.benchmark import Answered, Benchmark
from nsvqa_benchmarks.tallyqa import count_measures

HOW_MANY = "howmany-"
METRIC = Metric("VQA accuracy")
NEEDS_TEST = "VQA's server takes a submission for test-dev only if it lists every question of test2015."

_FILE = re.compile(r"(v2_)?OpenEnded_mscoco_([a-z-]+)(\d{4})_questions\.json")
_FOLDERS = ("", "[Qq]uestions/", "[Aa]nnotations/", "v2_*/")


class _Asked(msgspec.Struct, gc=False):
    question_id: int
    image_id: int
    question: str


class _Given(msgspec.Struct, gc=False):
    answer: str


class _Note(msgspec.Struct, gc=False):
    question_id: int
    answers: list[_Given]
    multiple_choice_answer: str = ""
    answer_type: str = "other"


class _Questions(msgspec.Struct):
    questions: list[_Asked]


class _Notes(msgspec.Struct):
    annotations: list[msgspec.Raw]


@cache
def _labels(answer_type: str) -> dict[str, Any]:
    return {"answer_type": answer_type}


def _pictures_of(file: Path) -> str:
    named = _FILE.fullmatch(file.name)
    assert named
    return named[2].removesuffix("-dev") + named[3]


def score(question: Question, answer: str) -> float:
    """Return the official accuracy of one answer. Where all ten people agree, that scorer normalises nothing."""
    given = question.references or (question.answer or "",)
    if len(set(given)) == 1:
        return answer == tidy(given[0]).removesuffix(".")  # Every reply has been through the same.
    return soft_accuracy(answer, given)


class Vqa(Benchmark):
    def __init__(self, root: Path, files: Mapping[str, Path], beside: Mapping[str, Path]) -> None:
        self._ids, self._beside = root / "HowMany-QA/question_ids.json", beside
        of = {"train": "train", "dev": "val", "test": "val"} if self._ids.is_file() else {}
        counting = {HOW_MANY + own: files[split] for own, split in of.items() if split in files}
        super().__init__(root, {**files, **counting})

    def split_for(self, name: str) -> str | None:
        name = re.sub(r"\d{4}$", "", name.lower()).replace("testdev", "test-dev")
        return name if name in self.splits else None

    def of_split(self, split: str, questions: list[Question]) -> list[Question]:
        if not split.startswith(HOW_MANY):
            return questions
        listed = read_json(self._ids).get(split.removeprefix(HOW_MANY), ())
        wanted = {*map(str, listed["vqa"] if isinstance(listed, dict) else listed)}
        if not (kept := [question for question in questions if question.id in wanted]):
            raise NsvqaError(f"{self._ids} lists none of these questions for {split}. Check --split.")
        return kept

    def read(self, file: Path) -> Iterator[Question]:
        truths, pictures = {}, _pictures_of(file)
        if notes := self._beside.get(file.name.replace("OpenEnded_", "").replace("_questions", "_annotations")):
            for raw in read_json(notes, _Notes).annotations:
                note = as_json(notes, raw, _Note)
                given = tuple([sys.intern(one.answer) for one in note.answers])
                usual = sys.intern(note.multiple_choice_answer or max(given, key=given.count))
                truths[note.question_id] = usual, given, _labels(note.answer_type)
        for index, asked in enumerate(read_json(file, _Questions).questions):
            answer, given, labels = truths.get(asked.question_id, (None, (), None))
            image, own = sys.intern(f"COCO_{pictures}_{asked.image_id:012}.jpg"), str(asked.question_id)
            yield Question(
                asked.question,
                image,
                index,
                answer,
                fault=length_fault(asked.question),
                id=own,
                labels=labels,
                premises_hold=True,
                references=given,
            )

    def score(self, question: Question, answer: str) -> float:
        return score(question, answer) if question.references else super().score(question, answer)

    def metric(self, split: str) -> Metric:
        return METRIC

    def padding(self, split: str) -> Iterable[Question]:
        if split != "test-dev":
            return ()
        if "test" not in self.files:
            name = self.files[split].name.replace("test-dev", "test")
            raise NsvqaError(f"{NEEDS_TEST} Put {name}, which is in the same archive, beside {self.files[split]}.")
        return self.read(self.files["test"])

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        return {"answer": question.labels["answer_type"]} if question.labels else {}

    def measures(self, split: str, answered: Answered) -> Mapping[str, float]:
        return count_measures(answered) if split.startswith(HOW_MANY) else {}

    def folders(self, split: str) -> list[Path]:
        own = _pictures_of(self.files[split]) if split in self.files else ""
        places = (self.root / part / own for part in ("", "images", "Images", "Images/mscoco"))
        return [*filter(Path.is_dir, places)][:1] or super().folders(split)


def open_vqa(root: Path) -> Vqa | None:
    beside = {path.name: path for folder in _FOLDERS for path in sorted(root.glob(f"{folder}*mscoco_*.json"))}
    files = {named[2]: beside[name] for name in sorted(beside) if (named := _FILE.fullmatch(name))}
    return Vqa(root, files, beside) if files else None


def submission(answered: Answered) -> str:
    if odd := [question.id for question, _ in answered if not (question.id or "").isdecimal()]:
        raise NsvqaError(f"VQA's submission goes by whole numbers as ids, and a question has {odd[0]!r}.")
    return json.dumps([{"question_id": int(q.id or 0), "answer": answer or ""} for q, answer in answered]) + "\n"
