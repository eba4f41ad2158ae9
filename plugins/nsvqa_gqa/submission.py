"""Writing predictions in the format that GQA's official scorer reads."""

import json
from collections.abc import Sequence

from neuro_sym_vqa import NsvqaError, Question


def format_submission(answered: Sequence[tuple[Question, str | None]]) -> str:
    """Return the JSON text for pairs of a question and its answer. Raise `NsvqaError` if a question has no id."""
    if not all(question.id for question, _ in answered):
        raise NsvqaError(
            "A GQA submission needs an id for every question, and some lack one. Use GQA's own question files."
        )
    predictions = [{"questionId": question.id, "prediction": answer or ""} for question, answer in answered]
    return json.dumps(predictions) + "\n"
