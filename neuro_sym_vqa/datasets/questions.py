"""Question files: CLEVR's JSON, JSON Lines, and tables."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from neuro_sym_vqa.datasets.clevr_programs import ProgramReader, to_node
from neuro_sym_vqa.datasets.records import Records, as_list, read_records
from neuro_sym_vqa.datasets.tables import Columns
from neuro_sym_vqa.datasets.versioned_files import check_version, write_document
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.programs.answer import stored_answer
from neuro_sym_vqa.programs.choices import split_options, true_choice
from neuro_sym_vqa.programs.question import ProbeLink, Question, length_fault, tidy
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.storage.files import as_json, storable

_PICTURE = ("image", "image_filename", "image_path", "filename", "file_name", "image_index")
_IDS = ("question_id", "questionid", "qid", "id", "index")
_OTHERS = ("answer", "answers", "ground_truth", "choices", "options", "question_index", *_IDS)
_COLUMNS = Columns((_PICTURE, ("question",)), _OTHERS, filled="question")


class _Record(msgspec.Struct, gc=False):
    question: str
    image_filename: str | None = None
    image: str | None = None
    image_index: int | None = None
    question_index: int | None = None
    question_family_index: int | None = None
    answer: str | bool | int | float | list[Any] | None = None
    program: msgspec.Raw = msgspec.Raw()  # decoded one at a time, to bound memory
    partial_labels: Any = None
    answers: Any = None
    choices: Any = None
    options: Any = None
    probe: Any = None
    copy_of: str | int | None = None
    more_images: Any = None
    # Other tools' names. A file that has ours may use these for anything.
    image_path: Any = None
    imageid: Any = None
    filename: Any = None
    file_name: Any = None
    ground_truth: Any = None
    template_filename: Any = None
    question_id: Any = None
    camel_case_id: Any = msgspec.field(default=None, name="questionId")
    questionid: Any = None
    qid: Any = None
    id: Any = None
    index: Any = None

    @property
    def own_id(self) -> str | None:
        for name in (self.question_id, self.camel_case_id, self.questionid, self.qid, self.id, self.index):
            if isinstance(name, str | int | float) and (text := str(name).strip()):
                return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text  # pandas makes it a float
        return None


class _File(msgspec.Struct):
    questions: list[_Record]
    info: Any = None


class QuestionFile(NamedTuple):
    questions: list[Question]
    bad_program: NsvqaError | None
    """The first program that could not be read. Such a question is there without one."""


def read_questions(path: Path | str, vocabulary: Vocabulary = CLEVR) -> list[Question]:
    """The questions in a file of JSON, JSON Lines, delimited text, `.xlsx` or Parquet, in its order."""
    questions, bad_program = read_question_file(Path(path), vocabulary)
    if bad_program:
        raise bad_program
    return questions


def read_question_file(path: Path, vocabulary: Vocabulary, premises_hold: bool = False) -> QuestionFile:
    programs, spell = ProgramReader(vocabulary), lru_cache(1024, typed=True)(lambda a: stored_answer(a, vocabulary))
    questions: list[Question] = []
    sources: list[str | None] = []
    bad_program, two_answers = None, 0
    for place, record in progress(_records(path), f"Reading {path.name}", unit=" questions"):
        named = (
            record.image_filename,
            record.image,
            record.image_path,
            record.filename,
            record.file_name,
            record.imageid,
        )
        image = next((name.strip() for name in named if isinstance(name, str) and name.strip()), None)
        if not image and record.image_index is None:
            raise NsvqaError(f"{path}, {place}: The question does not say which picture it is about. Add 'image'.")
        try:
            program = programs.read(record.program, record.partial_labels is True)
        except NsvqaError as error:
            program, bad_program = None, bad_program or NsvqaError(f"{path}, {place}: {error}")
        truth = spell(record.ground_truth) if isinstance(record.ground_truth, str | int | float) else None
        references, choices = _listed(record.answers), tuple(as_list(record.choices or record.options))
        if isinstance(record.answer, list) or _listed(record.answer):
            references, record.answer = references or _listed(record.answer), None
        text, choices = (record.question, choices) if any(choices) else split_options(record.question)
        commonest = max(references, key=references.count, default="")  # In a list, even "N/A" is an answer.
        answer = spell(record.answer) or truth or spell(commonest) or tidy(commonest) or None
        if choices and (written := record.answer or record.ground_truth):
            answer = true_choice(tidy(str(written)), choices)
        elif (
            not references
            and answer in vocabulary.meanings
            and (said := tidy(str(record.answer))) in vocabulary.meanings
        ):
            references = (said,) * (said != answer)  # a model that says "ball", as the file does, is right
        two_answers += not choices and truth not in (None, answer)
        index = len(questions) if record.question_index is None else record.question_index
        rest = record.image_index, record.question_family_index, length_fault(text), record.own_id
        questions.append(
            Question(
                text,
                image,
                index,
                answer,
                program,
                *rest,
                premises_hold=premises_hold and record.probe is None,
                references=references,
                choices=choices,
                probe=_link(record.probe),
                copy_of=None if record.copy_of is None else str(record.copy_of),
                more_images=_listed(record.more_images),
            )
        )
        sources.append(record.template_filename if isinstance(record.template_filename, str) else None)
    if not questions:
        raise NsvqaError(f"{path} holds no questions. Check that this is the right file.")
    if two_answers:
        log.warning("In %s, 'answer' and 'ground_truth' differ %s times. 'answer' is used.", path, two_answers)
    return QuestionFile(_with_own_families(questions, sources) if len(set(sources)) > 1 else questions, bad_program)


def _link(given: object) -> ProbeLink | None:
    is_ours = isinstance(given, dict) and given.keys() == set(ProbeLink._fields)
    return ProbeLink(**{key: str(value) for key, value in given.items()}) if is_ours else None  # type: ignore[attr-defined]


def _listed(cell: object) -> tuple[str, ...]:
    return tuple(map(sys.intern, filter(None, as_list(cell))))


def _with_own_families(questions: list[Question], sources: list[str | None]) -> list[Question]:
    """The official generator numbers families from 0 in each template file. Number them through, by file name."""
    sizes = Counter[str]()
    for question, source in zip(questions, sources, strict=True):
        sizes[source or ""] = max(sizes[source or ""], (question.family or 0) + 1)
    first: Mapping[str, int] = {name: sum(n for other, n in sizes.items() if other < name) for name in sizes}
    return [
        q if q.family is None else replace(q, family=first[source or ""] + q.family)
        for q, source in zip(questions, sources, strict=True)
    ]


def _records(path: Path) -> Records:
    def whole(content: bytes) -> Records:
        document = as_json(path, content, _File | list[_Record])
        if isinstance(document, _File):
            check_version(document.info, path)
            document = document.questions
        return ((f"question {position}", record) for position, record in enumerate(document))

    return read_records(path, _Record, _COLUMNS, ("questions",), whole)


def write_questions(path: Path | str, questions: Iterable[Question], split: str | None = None) -> int:
    """Write questions as they come, in the release's spelling, and count them."""

    def record(position: int, question: Question) -> dict[str, object]:
        fields = {
            "split": split,
            "image_index": question.image_index,
            "image_filename": question.image and storable(question.image),
            "question_index": position if question.index is None else question.index,
            "question_id": question.id,
            "question_family_index": question.family,
            "question": question.text,
            "answer": question.answer,
            "answers": question.references or None,
            "choices": question.choices or None,
            "probe": question.probe and question.probe._asdict(),
            "copy_of": question.copy_of,
            "more_images": [*map(storable, question.more_images)] or None,
            "program": question.program and [to_node(step) for step in question.program.steps],
            "partial_labels": (question.program and question.program.vocabulary.partial_objects) or None,
        }
        return {key: value for key, value in fields.items() if value is not None}

    records = (record(position, question) for position, question in enumerate(questions))
    return write_document(Path(path), "questions", records, split)
