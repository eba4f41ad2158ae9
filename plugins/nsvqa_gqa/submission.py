"""The file that GQA's own scorer takes."""

import json
from collections.abc import Sequence

from neuro_sym_vqa import NsvqaError, Question


def submission(answered: Sequence[tuple[Question, str | None]]) -> str:
    if not all(question.id for question, _ in answered):
        raise NsvqaError("A submission goes by question ids, and these questions lack them.")
    return json.dumps([{"questionId": q.id, "prediction": answer or ""} for q, answer in answered]) + "\n"
