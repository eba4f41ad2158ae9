"""The data for a card in the report's gallery: a question and each side's answer. `static/report.js` draws it."""

from collections import Counter
from string import ascii_uppercase
from typing import Any

from neuro_sym_vqa.evaluation.cases import Case, Outcome
from neuro_sym_vqa.evaluation.results import NO_DETECTOR, Result
from neuro_sym_vqa.presentation.views import answer_remarks, counterexamples_view, steps_view
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.question import Question

_MAX_REPLY_LENGTH = 500
_MAX_QUESTION_LENGTH = 2000


def truncate(text: str, length: int) -> str:
    """Return the text, cut to at most `length` characters with an ellipsis."""
    return text if len(text) <= length else text[: length - 1] + "\u2026"


def expected_text(case: Case) -> str:
    """Return the expected answer as it is shown to the user."""
    if case.has_false_premise:
        return "a refusal, since the object is absent"
    return case.question.answer or ""


def question_view(case: Case) -> dict[str, Any]:
    """Return the part of a card that is about the question. Empty fields are left out, to keep the report small."""
    question = case.question
    view = {
        "id": str(question.id or question.index),
        "text": truncate(question.text, _MAX_QUESTION_LENGTH),
        "options": _options_text(question),
        "expected": expected_text(case),
        "references": _references_text(question),
        "more": f"and {len(question.more_images)} more" if question.more_images else "",
    }
    return {key: value for key, value in view.items() if value}


def _options_text(question: Question) -> str:
    lettered = zip(ascii_uppercase, question.choices, strict=False)
    return "; ".join(f"{letter}. {choice}" for letter, choice in lettered if choice)


def _references_text(question: Question) -> str:
    """Return the annotators' answers if there are several, with their votes if any agree."""
    if len(question.references) < 2:
        return ""
    votes = Counter(question.references)
    if max(votes.values()) == 1:
        return f"Reference answers: {'; '.join(question.references)}"
    return "Votes: " + "; ".join(f"{answer} ({count})" for answer, count in votes.most_common())


def side_view(run: Result, i: int, numbers: list[int] | None) -> dict[str, Any]:
    """Return the part of a card that is about one side's answer to question `i`. Empty fields are left out.

    `numbers` has the number that the card shows for each object that the side's detector found.
    """
    answer = run.answers[i]
    view: dict[str, Any] = {
        "answer": answer.value and truncate(answer.value, _MAX_REPLY_LENGTH),
        "outcome": run.outcomes[i],
        "remarks": "; ".join(filter(None, [answer.reason, *answer_remarks(answer)])),
        "copies": _copies_text(run, i),
    }
    if run.outcomes[i] is Outcome.PARTLY_RIGHT:
        view |= {"credit": f"{run.marks[i]:.3g}", "best": run.cases[i].is_right(answer.value)}
    if run.consistency and (probes := run.consistency.contradictions.get(i)):
        view["contradiction"] = [
            [run.cases[j].question.text, truncate(run.answers[j].value or "", _MAX_REPLY_LENGTH)] for j in (i, *probes)
        ]
    view |= _program_fields(run, i, numbers)
    if i in run.causes:
        view |= _cause_fields(run, i, numbers)
    return {key: value for key, value in view.items() if value}


def _program_fields(run: Result, i: int, numbers: list[int] | None) -> dict[str, Any]:
    """Return the answer's program and steps. An error that has none borrows those of the question's program."""
    case, trace, detected = run.cases[i], run.answers[i].trace, run.scenes[i]
    if trace:
        return {
            "steps": steps_view(trace, detected, numbers),
            "program": str(trace.program),
            "counterexamples": counterexamples_view(trace, numbers),
        }
    scene = case.truth if run.detector == NO_DETECTOR or not detected.objects else detected
    if i in run.causes and case.program and scene and (trace := execute(case.program, scene).trace):
        return {"steps": steps_view(trace, scene, numbers), "program": str(case.program), "borrowed": True}
    return {}


def _cause_fields(run: Result, i: int, numbers: list[int] | None) -> dict[str, Any]:
    """Return an error's cause, with each fault as [description, scene, the numbers of its objects]."""
    cause = run.causes[i]
    faults = []
    for fault in run.faults.get(i, ()):
        objects = [numbers[j] for j in fault.objects] if numbers and fault.scene != "true" else [*fault.objects]
        faults.append([fault.detail, fault.scene, objects])
    is_detail_shown_already = faults or cause.detail == run.answers[i].reason
    return {
        "cause": cause.label,
        "detail": None if is_detail_shown_already else cause.detail,
        "faults": faults,
        "dropped": str(run.dropped[i]) if i in run.dropped else None,
    }


def _copies_text(run: Result, i: int) -> str:
    """Return how the side did on the question's CircularEval copies, and which of them the reply shown is to."""
    if not run.circular or run.circular.copy_counts[i] == 1:
        return ""
    question = run.cases[i].question
    text = f"Right in {run.circular.right_counts[i]} of {run.circular.copy_counts[i]} orders of the options."
    if question.copy_of:
        text += f" This is copy {question.id} ({_options_text(question)}), whose answer is {question.answer}."
    return text
