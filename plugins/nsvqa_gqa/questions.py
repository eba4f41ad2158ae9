"""Reading GQA's question files. A question may lack its answer, its program and its types."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from neuro_sym_vqa import NsvqaError, Question
from neuro_sym_vqa.toolkit.datasets import stream_json
from nsvqa_gqa.graphs import normalize_label, picture_name
from nsvqa_gqa.programs import Node, translate

_PEEK_BYTES = 1 << 14
_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(?!info")[^"]*"\s*:\s*\{.*"imageId"', re.DOTALL)


class _Entry(msgspec.Struct, rename="camel"):
    """One question as GQA's files have it. `semantic` is its program."""

    question: str
    image_id: str | int
    answer: str | None = None
    is_balanced: bool = True
    semantic: list[Node] | None = None
    types: dict[str, str | None] | None = None
    groups: dict[str, str | None] | None = None
    entailed: list[str] | None = None


def is_question_file(path: Path) -> bool:
    """Return whether a file starts like one of GQA's question files. Any folder is taken for a set of them."""
    if not path.is_file():
        return path.is_dir()
    with path.open("rb") as content:
        return bool(_OPENING.match(content.read(_PEEK_BYTES)))


@lru_cache(maxsize=1 << 14)
def _type_labels(structural: str | None, semantic: str | None, group: str | None, balanced: bool) -> dict[str, Any]:
    """Return the dict for `Question.labels`. It is cached, so that millions of questions use only a few."""
    return {"structural": structural, "semantic": semantic, "group": group, "balanced": balanced}


def read_questions(path: Path) -> tuple[list[Question], NsvqaError | None]:
    """Return the questions in a file or folder, and the error for the first unreadable program, if any."""
    questions: list[Question] = []
    bad_program = None
    keeps_entailed = "_balanced_" not in path.name  # A balanced file lacks the entailed questions that it lists.
    for key, entry in stream_json(path, _Entry, "questions"):
        try:
            program = translate(entry.semantic) if entry.semantic else None
        except NsvqaError as error:
            program = None
            bad_program = bad_program or NsvqaError(f"{path}, question {key}: {error}")
        types = entry.types or {}
        group = (entry.groups or {}).get("global")
        labels = _type_labels(types.get("structural"), types.get("semantic"), group, entry.is_balanced)
        if keeps_entailed and entry.is_balanced and entry.entailed:
            labels = {**labels, "entailed": entry.entailed}
        answer = normalize_label(entry.answer) if entry.answer else None
        fields: dict[str, Any] = {
            "image": picture_name(entry.image_id),
            "index": len(questions),
            "id": key,
            "answer": answer,
            "program": program,
            "labels": labels,
            "premises_hold": True,
        }
        try:
            questions.append(Question(entry.question, **fields))
        except NsvqaError as error:  # The text is too long, which must not stop the other questions.
            questions.append(Question(entry.question, **fields, fault=str(error)))
    return questions, bad_program
