"""Question files: CLEVR's JSON, and plain JSON Lines or CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from neuro_sym_vqa.clevr.documents import check_version, write_document
from neuro_sym_vqa.clevr.programs import ProgramReader, to_node
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.files import read_json, read_text
from neuro_sym_vqa.language.answer import spell
from neuro_sym_vqa.language.question import Question
from neuro_sym_vqa.progress import progress
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

_IMAGE_COLUMNS = ("image", "image_filename", "image_index")
_COLUMNS = (*_IMAGE_COLUMNS, "question", "answer", "question_index")


class _Record(msgspec.Struct, gc=False):
    question: str
    image_filename: str | None = None
    image: str | None = None
    image_index: int | None = None
    question_index: int | None = None
    question_family_index: int | None = None
    answer: str | bool | int | float | None = None
    program: msgspec.Raw = msgspec.Raw()  # decoded one at a time, to bound memory


class _File(msgspec.Struct):
    questions: list[_Record]
    info: Any = None


def read_questions(path: Path | str, vocabulary: Vocabulary = CLEVR) -> list[Question]:
    """The questions in a `.json`, `.jsonl`, `.csv` or `.tsv` file, in its order."""
    path = Path(path)
    readers = {".jsonl": _json_lines, ".ndjson": _json_lines, ".csv": _table, ".tsv": _table}
    records = readers.get(path.suffix.lower(), _json)(path)
    programs, questions = ProgramReader(vocabulary), []
    for position, (place, record) in enumerate(progress(records, f"Reading {path.name}", unit=" questions")):
        try:
            questions.append(_to_question(record, position, programs, vocabulary))
        except NsvqaError as error:
            raise NsvqaError(f"{path}, {place}: {error}") from None
    if not questions:
        raise NsvqaError(f"{path} holds no questions. Check that this is the right file.")
    return questions


def _to_question(record: _Record, position: int, programs: ProgramReader, vocabulary: Vocabulary) -> Question:
    image = (record.image_filename or record.image or "").strip()
    if not image and record.image_index is None:
        raise NsvqaError("The question does not say which picture it is about. Add 'image_filename'.")
    return Question(
        record.question,
        image=image or None,
        index=position if record.question_index is None else record.question_index,
        answer=None if record.answer is None else spell(record.answer, vocabulary) or None,
        program=programs.read(record.program),
        image_index=record.image_index,
        family=record.question_family_index,
    )


def _json(path: Path) -> Iterator[tuple[str, _Record]]:
    content = read_json(path, _File | list[_Record])
    if isinstance(content, _File):
        check_version(content.info, path)
        content = content.questions
    return ((f"question {position}", record) for position, record in enumerate(content))


def _json_lines(path: Path) -> Iterator[tuple[str, _Record]]:
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if line.strip():
            try:
                yield f"line {number}", msgspec.json.decode(line, type=_Record, strict=False)
            except (msgspec.DecodeError, RecursionError) as error:
                raise NsvqaError(f"{path}, line {number}: {error}. Write one JSON object a line.") from None


def _table(path: Path) -> Iterator[tuple[str, _Record]]:
    lines = io.StringIO(read_text(path), newline=None).readlines()
    start, delimiter, header = _find_header(path, lines)
    rows = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if not any(cells) or _names(cells) == header:
                continue
            if any(cells[len(header) :]):
                raise ValueError(f"There are more cells than columns. Quote text that has a {delimiter!r} in it")
            fields = {name: cell for name, cell in zip(header, cells, strict=False) if cell and name in _COLUMNS}
            if "question" not in fields:
                raise ValueError("The question is empty. Fill it in or remove the row")
            yield f"line {start + 1 + rows.line_num}", msgspec.convert(fields, _Record, strict=False)
    except (csv.Error, ValueError, msgspec.ValidationError) as error:
        raise NsvqaError(f"{path}, line {start + 1 + rows.line_num}: {error}.") from None


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s_-]+", "_", cell.strip().lower()) for cell in cells]


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line, the delimiter that it uses and its column names. A title may stand above it."""
    for number, line in enumerate(lines[:20]):
        for delimiter in ",;\t|":
            header = _names(next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)))
            if "question" in header and any(name in header for name in _IMAGE_COLUMNS):
                if twice := [name for name in _COLUMNS if header.count(name) > 1]:
                    raise NsvqaError(f"{path} has two columns named {twice[0]!r}. Remove one.")
                return number, delimiter, header
    raise NsvqaError(f"{path} has no header row with the columns 'image' and 'question'. Add one.")


def write_questions(path: Path | str, questions: Iterable[Question], split: str | None = None) -> int:
    """Write questions as they come, in the release's spelling, and count them."""

    def record(position: int, question: Question) -> dict[str, object]:
        fields = {
            "split": split,
            "image_index": question.image_index,
            "image_filename": question.image,
            "question_index": position if question.index is None else question.index,
            "question_family_index": question.family,
            "question": question.text,
            "answer": question.answer,
            "program": question.program and [to_node(step) for step in question.program.steps],
        }
        return {key: value for key, value in fields.items() if value is not None}

    records = (record(position, question) for position, question in enumerate(questions))
    return write_document(Path(path), "questions", records, {"split": split} if split else {})
