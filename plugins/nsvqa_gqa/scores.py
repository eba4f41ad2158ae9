"""GQA's question types, and its metrics besides accuracy, as its official scorer defines them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import msgspec

from neuro_sym_vqa import Program, Question
from neuro_sym_vqa.toolkit.datasets import stream_json

Answered = Sequence[tuple[Question, str | None]]
"""Each question with its predicted answer, which is None if it got none."""

# The structural type that a program's last operation implies. Any other operation implies "verify".
_STRUCTURAL_TYPES = {
    "query": "query",
    "query_scene": "query",
    "count": "query",
    "choose": "choose",
    "and": "logical",
    "or": "logical",
    "uniform": "compare",
    "common": "compare",
    "not": "compare",
}
_TESTS = ("exist", "verify")
_ANSWERS_TO_COMMON = ("color", "material", "shape")


class _Choices(msgspec.Struct):
    """A question's entry in GQA's choices file."""

    valid: list[str]
    plausible: list[str]


def question_types(question: Question, program: Program | None) -> dict[str, str]:
    """Return a question's answer type (open or binary), structural type and semantic type.

    A type that the question's file does not state is inferred from its program, or without one from its wording.
    """
    if program:
        structural, semantic = _types_from_program(program)
    else:
        structural, semantic = _structural_type_from_text(question), "unknown"
    stored = question.labels or {}
    structural = stored.get("structural") or structural
    semantic = stored.get("semantic") or semantic
    return {"answer": "open" if structural == "query" else "binary", "structural": structural, "semantic": semantic}


def _structural_type_from_text(question: Question) -> str:
    if question.answer in ("yes", "no"):
        return "verify"
    return "choose" if " or " in question.text else "query"


def _types_from_program(program: Program) -> tuple[str, str]:
    """Return the structural type and the semantic type that GQA would give a question with this program."""
    steps = program.steps
    operations = {step.operation for step in steps}
    last = steps[-1]
    # `tested` is the step that the answer is about: the last step's input, or if that is a test, the test's input.
    last_input = steps[last.inputs[0 if last.operation == "verify" else -1]] if last.inputs else last
    tested = steps[last_input.inputs[0]] if last_input.operation in _TESTS else last_input
    presupposes_object = "some" in operations

    structural = _STRUCTURAL_TYPES.get(last.operation, "verify")
    if last.operation in _TESTS and presupposes_object:
        if tested.operation == "same":
            return "compare", "attr"
        if tested.function == "filter_attribute" and steps[tested.inputs[0]].function == "filter_attribute":
            structural = "logical"  # "Is the cup red and small?"

    if "query_scene" in operations or "verify_scene" in operations:
        return structural, "global"
    asks_for_name = last.arguments == ("name",) or (structural == "choose" and tested.function == "filter_name")
    if structural == "compare" or (structural == "query" and not asks_for_name):
        return structural, "attr"
    if tested.operation in ("relate", "same") or (asks_for_name and "relate" in operations):
        return structural, "rel"
    if asks_for_name:
        return structural, "cat"
    return structural, "attr" if presupposes_object else "obj"


def extra_metrics(answered: Answered, choices_file: Path | None) -> dict[str, float]:
    """Return consistency, distribution, balanced accuracy, validity and plausibility, as far as their data is there.

    Each is computed over the balanced questions. All but distribution are fractions.
    """
    balanced = [(question, answer) for question, answer in answered if question.labels and question.labels["balanced"]]
    metrics = _consistency(answered, balanced) | _distribution(balanced)
    if balanced and len(balanced) < len(answered):
        metrics["balanced accuracy"] = mean(answer == question.answer for question, answer in balanced)
    if choices_file:
        metrics |= _validity_and_plausibility(balanced, choices_file)
    return metrics


def _consistency(answered: Answered, balanced: Answered) -> dict[str, float]:
    """Return the accuracy on the questions that a correctly answered one entails, averaged over the latter."""
    sources = [
        (question, entailed)
        for question, answer in balanced
        if answer == question.answer and (entailed := (question.labels or {}).get("entailed"))
    ]
    if not sources:
        return {}
    is_correct = {question.id: answer == question.answer for question, answer in answered}
    accuracies = []
    for question, entailed in sources:
        if outcomes := [is_correct[other] for other in entailed if other != question.id and other in is_correct]:
            accuracies.append(mean(outcomes))
    return {"consistency": mean(accuracies)} if accuracies else {}


def _distribution(balanced: Answered) -> dict[str, float]:
    """Return the chi-square distance between the true and predicted answers' distributions. Lower is better.

    It is averaged over the groups of questions, weighted by their sizes, and divided by 100.
    """
    true_counts = defaultdict[str, Counter[str | None]](Counter)
    predicted_counts = defaultdict[str, Counter[str | None]](Counter)
    for question, answer in balanced:
        group = (question.labels or {})["group"]
        if group is not None:
            true_counts[group][question.answer] += 1
            predicted_counts[group][answer] += 1
    total = sum(counts.total() for counts in true_counts.values())
    weighted = sum(
        counts.total() * (predicted_counts[group][answer] - count) ** 2 / count
        for group, counts in true_counts.items()
        for answer, count in counts.items()
    )
    return {"distribution": weighted / total / 100} if total else {}


def _validity_and_plausibility(balanced: Answered, choices_file: Path) -> dict[str, float]:
    """Return the fractions of answers that are valid (of the right kind) and plausible (ever true of the object)."""
    by_id = {question.id: (question, answer) for question, answer in balanced}
    valid = []
    plausible = []
    for key, choices in stream_json(choices_file, _Choices, "questions"):
        if key in by_id:
            question, answer = by_id[key]
            asks_what_is_common = question.program and question.program.steps[-1].operation == "common"
            valid.append(answer in (_ANSWERS_TO_COMMON if asks_what_is_common else choices.valid))
            plausible.append(answer in (_ANSWERS_TO_COMMON if asks_what_is_common else choices.plausible))
    return {"validity": mean(valid), "plausibility": mean(plausible)} if valid else {}
