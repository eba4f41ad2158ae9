"""Reading replies from a file: nsvqa's output, a GQA submission, a harness's log, an API batch or a table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from neuro_sym_vqa import NsvqaError
from neuro_sym_vqa.toolkit.datasets import Columns, read_records
from neuro_sym_vqa.toolkit.files import as_json, located
from nsvqa_answers.columns import (
    AMBIGUOUS_COLUMNS,
    ID_COLUMNS,
    PICTURE_COLUMNS,
    POSITION_COLUMNS,
    PROMPT_COLUMNS,
    REPLY_COLUMNS,
    TRUTH_COLUMNS,
    find_reply_column,
)

_IDENTIFYING_COLUMNS = (*ID_COLUMNS, *POSITION_COLUMNS, *PROMPT_COLUMNS)
_LIST_KEYS = ("logs", "predictions", "answers", "results")  # A JSON document has its records under one of these.
_FAILURE_TEXT = "Failed to obtain answer via API"  # VLMEvalKit writes this in place of a reply.
_CONTENT_KEYS = ("body", "choices", "message", "output", "content", "text", "answer")  # These lead to a reply's text.
_ENVELOPE_KEYS = {"status_code", "error", "type", "role"}  # These mark a server's response, even one without text.


class Reply(NamedTuple):
    """One record of a file of answers, with whatever it says of its question.

    Attributes:
        location: Where the record is in its file, such as "line 3".
        answer: The reply's text, which is "" if there is none.
        id: The question's id.
        position: The question's number in some list.
        image: The name of the question's picture.
        prompt: The text that the model was given.
        truth: The true answer, as the file has it.
        confidence: The model's confidence, from 0 to 1.
        reason: Why the model gave no answer, if it says.
        position_may_be_id: Whether any `position` is from a column `index`, which may equally hold the question's id.
        category: The question's category, which in POPE is its part.
    """

    location: str
    answer: str
    id: str | None = None
    position: str | None = None
    image: str | None = None
    prompt: str | None = None
    truth: str | None = None
    confidence: float | None = None
    reason: str | None = None
    position_may_be_id: bool = False
    category: str | None = None


def read_replies(path: Path, column: str | None) -> list[Reply]:
    """Return a file's replies in order. `column` is the one that holds their texts, or None to find it by its name.

    Raises:
        NsvqaError: If the file has no replies, their column is unclear, or a record does not identify its question.
    """

    def read_json_document(content: bytes) -> Iterator[tuple[str, Any]]:
        document = as_json(path, content, dict[str, Any] | list[dict[str, Any]])
        if isinstance(document, dict):
            document = next((document[key] for key in _LIST_KEYS if isinstance(document.get(key), list)), [document])
        return ((f"answer {number}", record) for number, record in enumerate(document))

    column = column and Columns.name(column)
    # Messages give each group's first name as their example, so "question_id" and "answer" are put first.
    identifying_columns = (*_IDENTIFYING_COLUMNS[1:], _IDENTIFYING_COLUMNS[0])
    reply_columns = (column,) if column else (*AMBIGUOUS_COLUMNS[::-1], *REPLY_COLUMNS)
    expected_columns = Columns(
        (identifying_columns, reply_columns),
        PICTURE_COLUMNS,
        keeps_all=True,
        advice="Add one, or name the column of the model's replies: answers=FILE,column=NAME",
    )
    located_records = [*read_records(path, dict[str, Any], expected_columns, _LIST_KEYS, read_json_document)]
    if not located_records:
        raise NsvqaError(f"{path} holds no answers. Check that this is the right file.")
    locations, raw_records = zip(*located_records, strict=True)
    records = [*map(_normalise_keys, raw_records)]
    with located(path):
        if len(records) == 1 and records[0].keys().isdisjoint(_IDENTIFYING_COLUMNS):  # It is {id: answer, ...}.
            return [Reply(f"key {key}", _reply_text(answer), key) for key, answer in raw_records[0].items()]
        column = find_reply_column(records, column)
    replies = [_read_reply(record, column, location, path) for location, record in zip(locations, records, strict=True)]
    if all(re.fullmatch(r"(\d+\.0)?", reply.answer) for reply in replies):  # pandas has saved a column of counts.
        return [reply._replace(answer=_strip_point_zero(reply.answer)) for reply in replies]
    return replies


def _normalise_keys(record: object) -> dict[str, Any]:
    """Return a record with "Question ID" as "question_id", and so on. Anything but a dictionary gives an empty one."""
    return {Columns.name(key): value for key, value in record.items()} if isinstance(record, dict) else {}


def _scalar_text(value: object) -> str:
    """Return a cell's value as text. A Boolean is "yes" or "no"."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return _strip_point_zero(str(value))
    return "" if value is None else str(value).strip()


def _strip_point_zero(text: str) -> str:
    """Return "4.0" as "4". pandas writes whole numbers that way in a column that has a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def _reply_text(value: object) -> str:
    """Return the text of a reply, which may lie deep in a server's response. A failed request gives ""."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(_reply_text, value)))
    if not isinstance(value, dict):
        text = _scalar_text(value)
        return "" if text.startswith(_FAILURE_TEXT) else text
    if value.get("error") or value.get("type") == "reasoning":
        return ""
    key = next((key for key in _CONTENT_KEYS if key in value), None)
    if key is None:
        if not value or _ENVELOPE_KEYS & {*value}:
            return ""
        raise NsvqaError(f"The reply is a record with the keys {', '.join(value)}. Give its text a column of its own.")
    content = value[key]
    if key == "choices" and isinstance(content, list):  # These are alternative completions, and not parts of one.
        content = content[:1]
    return _reply_text(content)


def _first_value(record: Mapping[str, Any], columns: Sequence[str]) -> str | None:
    """Return the text of the first of these columns that holds a single value, bare or in a list of one."""
    for column in columns:
        value = record.get(column)
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        if not isinstance(value, dict | list) and (text := _scalar_text(value)):
            return _strip_point_zero(text)
    return None


def _read_reply(record: Mapping[str, Any], reply_column: str, location: str, path: Path) -> Reply:
    question_fields = {key: value for key, value in record.items() if key != reply_column}
    question_fields |= _normalise_keys(record.get("doc"))  # lmms-eval keeps the question's own record there.
    question_id = _first_value(question_fields, ID_COLUMNS)
    position = _first_value(question_fields, POSITION_COLUMNS)
    prompt = _first_value(question_fields, PROMPT_COLUMNS)
    with located(f"{path}, {location}"):
        if not (question_id or position or prompt):
            raise NsvqaError("It does not say which question it answers. Add 'question_id'.")
        answer = _reply_text(record.get(reply_column))
    image = _first_value(question_fields, PICTURE_COLUMNS)
    if image and (len(image) > 1000 or image.startswith(("<", "{"))):  # This is the picture itself, and not its name.
        image = None
    confidence = re.fullmatch(r"0(\.\d+)?|1(\.0+)?", str(record.get("confidence")))
    return Reply(
        location,
        answer,
        id=question_id,
        position=position,
        image=image,
        prompt=prompt,
        truth=_first_value(question_fields, (*TRUTH_COLUMNS, "answer")),
        confidence=float(confidence[0]) if confidence else None,
        reason=_first_value(record, ["reason"]),
        position_may_be_id=not _first_value(question_fields, POSITION_COLUMNS[:-1]),  # The last of them is "index".
        category=_first_value(question_fields, ["category"]),
    )
