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
from neuro_sym_vqa.toolkit.datasets import Metric, length_fault, normalise_text, soft_accuracy
from neuro_sym_vqa.toolkit.files import as_json, read_json
from nsvqa_benchmarks.benchmark import Answered, Benchmark
from nsvqa_benchmarks.tallyqa import count_measures

HOW_MANY = "howmany-"
METRIC = Metric("VQA accuracy")
NEEDS_TEST = "VQA's server takes a submission for test-dev only if it lists every question of test2015."

_FILE = re.compile(r"(v2_)?OpenEnded_mscoco_([a-z-]+)(\d{4})_questions\.json")
_FOLDERS = ("", "[Qq]uestions/", "[Aa]nnotations/", "v2_*/")


class _QuestionRecord(msgspec.Struct, gc=False):
    """One record of a questions file."""

    question_id: int
    image_id: int
    question: str


class _HumanAnswer(msgspec.Struct, gc=False):
    """One annotator's answer."""

    answer: str


class _Annotation(msgspec.Struct, gc=False):
    """One record of an annotations file: a question's human answers."""

    question_id: int
    answers: list[_HumanAnswer]
    multiple_choice_answer: str = ""
    answer_type: str = "other"


class _QuestionsFile(msgspec.Struct):
    questions: list[_QuestionRecord]


class _AnnotationsFile(msgspec.Struct):
    annotations: list[msgspec.Raw]


@cache
def _labels(answer_type: str) -> dict[str, Any]:
    """Return a question's labels. They are cached, so that all questions of one type use one dictionary."""
    return {"answer_type": answer_type}


def _coco_split(file: Path) -> str:
    """Return the COCO split that a question file is about, such as "val2014". Test-dev is about test2015."""
    match = _FILE.fullmatch(file.name)
    assert match
    return match[2].removesuffix("-dev") + match[3]


def score(question: Question, answer: str) -> float:
    """Return the official accuracy of one answer. Where all ten people agree, that scorer normalises nothing."""
    human_answers = question.references or (question.answer or "",)
    if len(set(human_answers)) == 1:
        return answer == normalise_text(human_answers[0]).removesuffix(
            "."
        )  # Every reply has been tidied in the same way.
    return soft_accuracy(answer, human_answers)


class Vqa(Benchmark):
    """VQA's question and annotation files. With HowMany-QA's list of ids, it also has splits such as "howmany-test"."""

    def __init__(self, root: Path, files: Mapping[str, Path], files_by_name: Mapping[str, Path]) -> None:
        self._howmany_ids_file = root / "HowMany-QA/question_ids.json"
        self._files_by_name = files_by_name
        vqa_splits = {"train": "train", "dev": "val", "test": "val"} if self._howmany_ids_file.is_file() else {}
        howmany_files = {
            HOW_MANY + howmany_split: files[split] for howmany_split, split in vqa_splits.items() if split in files
        }
        super().__init__(root, {**files, **howmany_files})

    def split_for(self, name: str) -> str | None:
        """Return the split that `name` means. A year is ignored, and "testdev" means "test-dev"."""
        name = re.sub(r"\d{4}$", "", name.lower()).replace("testdev", "test-dev")
        return name if name in self.splits else None

    def of_split(self, split: str, questions: list[Question]) -> list[Question]:
        """Return the questions, or for a split of HowMany-QA only those that it lists."""
        if not split.startswith(HOW_MANY):
            return questions
        listed = read_json(self._howmany_ids_file).get(split.removeprefix(HOW_MANY), ())
        wanted = {*map(str, listed["vqa"] if isinstance(listed, dict) else listed)}
        if not (counting_questions := [question for question in questions if question.id in wanted]):
            raise NsvqaError(f"{self._howmany_ids_file} lists none of these questions for {split}. Check --split.")
        return counting_questions

    def read(self, file: Path) -> Iterator[Question]:
        """Yield the questions, with their human answers if the annotations file is there."""
        truths = {}
        pictures = _coco_split(file)
        if annotations_file := self._files_by_name.get(
            file.name.replace("OpenEnded_", "").replace("_questions", "_annotations")
        ):
            for raw in read_json(annotations_file, _AnnotationsFile).annotations:
                annotation = as_json(annotations_file, raw, _Annotation)
                human_answers = tuple([sys.intern(vote.answer) for vote in annotation.answers])
                commonest = sys.intern(annotation.multiple_choice_answer or max(human_answers, key=human_answers.count))
                truths[annotation.question_id] = commonest, human_answers, _labels(annotation.answer_type)
        for index, record in enumerate(read_json(file, _QuestionsFile).questions):
            answer, human_answers, labels = truths.get(record.question_id, (None, (), None))
            image = sys.intern(f"COCO_{pictures}_{record.image_id:012}.jpg")
            question_id = str(record.question_id)
            yield Question(
                record.question,
                image,
                index,
                answer,
                fault=length_fault(record.question),
                id=question_id,
                labels=labels,
                premises_hold=True,
                references=human_answers,
            )

    def score(self, question: Question, answer: str) -> float:
        """Return VQA accuracy, or the default score for a question without human answers."""
        return score(question, answer) if question.references else super().score(question, answer)

    def metric(self, split: str) -> Metric:
        """Return the metric, VQA accuracy."""
        return METRIC

    def padding(self, split: str) -> Iterable[Question]:
        """Return the test questions, which a submission for test-dev must list too. Other splits have none."""
        if split != "test-dev":
            return ()
        if "test" not in self.files:
            name = self.files[split].name.replace("test-dev", "test")
            raise NsvqaError(f"{NEEDS_TEST} Put {name}, which is in the same archive, beside {self.files[split]}.")
        return self.read(self.files["test"])

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        """Return the type of the answer: yes/no, number or other."""
        return {"answer": question.labels["answer_type"]} if question.labels else {}

    def measures(self, split: str, answered: Answered) -> Mapping[str, float]:
        """Return the RMSE of the counts for a split of HowMany-QA, and otherwise nothing."""
        return count_measures(answered) if split.startswith(HOW_MANY) else {}

    def folders(self, split: str) -> list[Path]:
        """Return the folder of the split's COCO pictures, or else the default folders."""
        coco_split = _coco_split(self.files[split]) if split in self.files else ""
        candidates = (self.root / part / coco_split for part in ("", "images", "Images", "Images/mscoco"))
        return [*filter(Path.is_dir, candidates)][:1] or super().folders(split)


def open_vqa(root: Path) -> Vqa | None:
    """Open the folder as VQA, or return None."""
    files_by_name = {path.name: path for folder in _FOLDERS for path in sorted(root.glob(f"{folder}*mscoco_*.json"))}
    files = {match[2]: files_by_name[name] for name in sorted(files_by_name) if (match := _FILE.fullmatch(name))}
    return Vqa(root, files, files_by_name) if files else None


def submission(answered: Answered) -> str:
    """Return the answers as the JSON that VQA's evaluation server takes."""
    if bad_ids := [question.id for question, _ in answered if not (question.id or "").isdecimal()]:
        raise NsvqaError(f"VQA's submission goes by whole numbers as ids, and a question has {bad_ids[0]!r}.")
    return json.dumps([{"question_id": int(q.id or 0), "answer": answer or ""} for q, answer in answered]) + "\n"
