"""Reading question files (CLEVR's JSON, JSON Lines, CSV, Excel or Parquet), and writing them as CLEVR's JSON."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from neuro_sym_vqa.datasets.clevr_programs import ProgramReader, to_node
from neuro_sym_vqa.datasets.records import Records, parse_string_list, read_records
from neuro_sym_vqa.datasets.tables import Columns
from neuro_sym_vqa.datasets.versioned_files import check_version, write_document
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.programs.answer import stored_answer
from neuro_sym_vqa.programs.choices import split_options, true_choice
from neuro_sym_vqa.programs.question import ProbeLink, Question, length_fault, normalise_text
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.storage.files import as_json, escape_file_name

_PICTURE_COLUMNS = ("image", "image_filename", "image_path", "filename", "file_name", "image_index")
_ID_COLUMNS = ("question_id", "questionid", "qid", "id", "index")
_OPTIONAL_COLUMNS = ("answer", "answers", "ground_truth", "choices", "options", "question_index", *_ID_COLUMNS)
_COLUMNS = Columns((_PICTURE_COLUMNS, ("question",)), _OPTIONAL_COLUMNS, filled="question")


class _Record(msgspec.Struct, gc=False):
    """One question as a file has it, with the field names of CLEVR and of other tools."""

    question: str
    image_filename: str | None = None
    image: str | None = None
    image_index: int | None = None
    question_index: int | None = None
    question_family_index: int | None = None
    answer: str | bool | int | float | list[Any] | None = None
    program: msgspec.Raw = msgspec.Raw()  # Programs are decoded one at a time, to bound memory.
    partial_labels: Any = None
    answers: Any = None
    choices: Any = None
    options: Any = None
    probe: Any = None
    copy_of: str | int | None = None
    more_images: Any = None
    # Other tools' names for the same things. They take any type, since a file with the names above may use them freely.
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
    def picture_name(self) -> str | None:
        """The picture's name or path, from the first field that has one."""
        for name in (self.image_filename, self.image, self.image_path, self.filename, self.file_name, self.imageid):
            if isinstance(name, str) and name.strip():
                return name.strip()
        return None

    @property
    def identifier(self) -> str | None:
        """The question's id as text, from the first field that has one."""
        for name in (self.question_id, self.camel_case_id, self.questionid, self.qid, self.id, self.index):
            if isinstance(name, str | int | float) and (text := str(name).strip()):
                is_whole_float = text.endswith(".0") and text[:-2].isdigit()  # pandas writes the id 7 as 7.0.
                return text[:-2] if is_whole_float else text
        return None


class _File(msgspec.Struct):
    """A JSON document with its records under `questions`, as CLEVR has them."""

    questions: list[_Record]
    info: Any = None


class QuestionFile(NamedTuple):
    """The result of reading a question file."""

    questions: list[Question]
    bad_program: NsvqaError | None
    """The error for the first program that could not be read. Such a question is listed without its program."""


def read_questions(path: Path | str, vocabulary: Vocabulary = CLEVR) -> list[Question]:
    """Read the questions in a file.

    Args:
        path: A file of JSON, JSON Lines, delimited text, Excel (`.xlsx`) or Parquet. Each record needs a `question`
            and its picture, as `image`, `image_filename` or `image_index`.
        vocabulary: The vocabulary of the stored answers and programs.

    Returns:
        The questions, in the file's order.

    Raises:
        NsvqaError: If the file cannot be read, holds no questions, or has a malformed record or program.
    """
    questions, bad_program = read_question_file(Path(path), vocabulary)
    if bad_program:
        raise bad_program
    return questions


def read_question_file(path: Path, vocabulary: Vocabulary, premises_hold: bool = False) -> QuestionFile:
    """Read a question file as `read_questions` does, but return an unreadable program's error instead of raising it.

    `premises_hold` sets `Question.premises_hold` on every question that is not a probe.
    """
    programs = ProgramReader(vocabulary)
    normalize = lru_cache(1024, typed=True)(lambda answer: stored_answer(answer, vocabulary))
    questions: list[Question] = []
    template_files: list[str | None] = []
    bad_program = None
    conflicts = 0
    for location, record in progress(_read_records(path), f"Reading {path.name}", unit=" questions"):
        image = record.picture_name
        if not image and record.image_index is None:
            raise NsvqaError(f"{path}, {location}: The question does not say which picture it is about. Add 'image'.")
        try:
            program = programs.read(record.program, record.partial_labels is True)
        except NsvqaError as error:
            program = None
            bad_program = bad_program or NsvqaError(f"{path}, {location}: {error}")
        text, choices = _text_and_choices(record)
        ground_truth = normalize(record.ground_truth) if isinstance(record.ground_truth, str | int | float) else None
        answer, references = _answer_and_references(record, ground_truth, choices, vocabulary, normalize)
        if not choices and ground_truth not in (None, answer):
            conflicts += 1
        questions.append(
            Question(
                text=text,
                image=image,
                index=len(questions) if record.question_index is None else record.question_index,
                answer=answer,
                program=program,
                image_index=record.image_index,
                family=record.question_family_index,
                fault=length_fault(text),
                id=record.identifier,
                premises_hold=premises_hold and record.probe is None,
                references=references,
                choices=choices,
                probe=_probe_link(record.probe),
                copy_of=None if record.copy_of is None else str(record.copy_of),
                more_images=_string_tuple(record.more_images),
            )
        )
        template_files.append(record.template_filename if isinstance(record.template_filename, str) else None)
    if not questions:
        raise NsvqaError(f"{path} holds no questions. Check that this is the right file.")
    if conflicts:
        log.warning("In %s, 'answer' and 'ground_truth' differ %s times. 'answer' is used.", path, conflicts)
    if len(set(template_files)) > 1:
        questions = _renumber_families(questions, template_files)
    return QuestionFile(questions, bad_program)


def _text_and_choices(record: _Record) -> tuple[str, tuple[str, ...]]:
    """Return a question's text and its options, which have a field of their own or else may be in the text."""
    choices = tuple(parse_string_list(record.choices or record.options))
    return (record.question, choices) if any(choices) else split_options(record.question)


def _answer_and_references(
    record: _Record,
    ground_truth: str | None,
    choices: tuple[str, ...],
    vocabulary: Vocabulary,
    normalize: Callable[[Any], str | None],
) -> tuple[str | None, tuple[str, ...]]:
    """Return a record's true answer, normalised, and its reference answers.

    The answer is the `answer` field, or else `ground_truth`, or else the commonest reference.
    """
    stored = record.answer
    references = _string_tuple(record.answers)
    if isinstance(stored, list) or _string_tuple(stored):
        references = references or _string_tuple(stored)
        stored = None
    commonest = max(references, key=references.count, default="")
    # `normalize` takes "N/A" for a missing answer, but among references even that is an answer.
    answer = normalize(stored) or ground_truth or normalize(commonest) or normalise_text(commonest) or None
    if choices and (stored_choice := stored or record.ground_truth):
        return true_choice(normalise_text(str(stored_choice)), choices), references
    if not references and answer in vocabulary.meanings:
        # The file's "ball" is normalised to "sphere", but a model that says "ball" is right too.
        synonym = normalise_text(str(stored))
        if synonym != answer and synonym in vocabulary.meanings:
            references = (synonym,)
    return answer, references


def _probe_link(field: object) -> ProbeLink | None:
    """Return the link in a record's `probe` field, or None if another tool uses that field for something else."""
    if isinstance(field, dict) and field.keys() == set(ProbeLink._fields):
        return ProbeLink(**{key: str(value) for key, value in field.items()})
    return None


def _string_tuple(cell: object) -> tuple[str, ...]:
    """Return the non-empty entries of a list. They are interned, since a large file repeats the same few answers."""
    return tuple(map(sys.intern, filter(None, parse_string_list(cell))))


def _renumber_families(questions: list[Question], template_files: list[str | None]) -> list[Question]:
    """Number the question families consecutively across template files, in the order of the files' names.

    CLEVR's official generator numbers them from 0 in each file.
    """
    files = [file or "" for file in template_files]
    family_counts = Counter[str]()
    for question, file in zip(questions, files, strict=True):
        family_counts[file] = max(family_counts[file], (question.family or 0) + 1)
    offsets = {file: sum(count for other, count in family_counts.items() if other < file) for file in family_counts}
    return [
        question if question.family is None else replace(question, family=offsets[file] + question.family)
        for question, file in zip(questions, files, strict=True)
    ]


def _read_records(path: Path) -> Records:
    """Return an iterator over each record's location in the file and the record."""

    def read_document(content: bytes) -> Records:
        document = as_json(path, content, _File | list[_Record])
        if isinstance(document, _File):
            check_version(document.info, path)
            document = document.questions
        return ((f"question {position}", record) for position, record in enumerate(document))

    return read_records(path, _Record, _COLUMNS, ("questions",), read_document)


def write_questions(path: Path | str, questions: Iterable[Question], split: str | None = None) -> int:
    """Write questions to a JSON file in CLEVR's format, one at a time as they arrive.

    Args:
        path: The file to write.
        questions: The questions, with any answers and programs.
        split: The name of the split, to record in the file.

    Returns:
        The number of questions written.

    Raises:
        NsvqaError: If the file cannot be written.
    """

    def to_record(position: int, question: Question) -> dict[str, object]:
        fields = {
            "split": split,
            "image_index": question.image_index,
            "image_filename": question.image and escape_file_name(question.image),
            "question_index": position if question.index is None else question.index,
            "question_id": question.id,
            "question_family_index": question.family,
            "question": question.text,
            "answer": question.answer,
            "answers": question.references or None,
            "choices": question.choices or None,
            "probe": question.probe and question.probe._asdict(),
            "copy_of": question.copy_of,
            "more_images": [*map(escape_file_name, question.more_images)] or None,
            "program": question.program and [to_node(step) for step in question.program.steps],
            "partial_labels": (question.program and question.program.vocabulary.partial_objects) or None,
        }
        return {key: value for key, value in fields.items() if value is not None}

    records = (to_record(position, question) for position, question in enumerate(questions))
    return write_document(Path(path), "questions", records, split)
