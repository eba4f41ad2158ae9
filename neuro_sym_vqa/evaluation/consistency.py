"""Self-consistency and hallucination rates, measured with probe questions.

A probe is linked to an original question, and its answer constrains the original's. For example, "2" to "How many cups
are there?" contradicts "no" to the probe "Are there any cups?". A false-premise probe asks about an absent object.
"""

import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.lenient_score import is_leniently_right
from neuro_sym_vqa.evaluation.refusals import mentioned_values
from neuro_sym_vqa.evaluation.replies import extract_final_answer, extract_total
from neuro_sym_vqa.programs import probe_kinds
from neuro_sym_vqa.programs.answer import Answer, canonical_answer
from neuro_sym_vqa.programs.question import split_words
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_COMPARISONS = {
    "greater_than": operator.gt,
    "less_than": operator.lt,
    "equal_integer": operator.eq,
    "equal": operator.eq,
}

ParsedReply = bool | int | str | None
"""What a reply commits to: yes or no, a count, an attribute's value, or nothing."""


class Consistency(NamedTuple):
    """One side's contradictions and hallucinations. A question is identified by its index among the scored ones.

    Attributes:
        checked: How many questions have an answer that can be checked against a probe's.
        contradictions: For each of those that is contradicted, the probes whose answers contradict it.
        false_premises: How many false-premise questions got a reply.
        descriptions: The false-premise questions whose reply describes the absent object.
    """

    checked: int
    contradictions: dict[int, list[int]]
    false_premises: int
    descriptions: list[int]

    def counts(self) -> dict[str, int]:
        """Return the denominator and the numerator of each rate, for JSON and CSV."""
        return {
            "checked": self.checked,
            "contradicted": len(self.contradictions),
            "absent": self.false_premises,
            "described": len(self.descriptions),
        }


def check_consistency(cases: Sequence[Case], answers: Sequence[Answer], vocabulary: Vocabulary) -> Consistency | None:
    """Check each answer against the answers to its probes. Return None if there are no probes.

    Which answer is true plays no part in a contradiction. A missing reply is left out of both rates.
    """
    if not any(case.question.probe for case in cases):
        return None
    replied = [i for i, answer in enumerate(answers) if not answer.missing]
    probes_by_original: dict[str | None, dict[str, int]] = defaultdict(dict)
    for i in replied:
        if probe := cases[i].question.probe:
            probes_by_original[probe.of][probe.kind] = i
    checked = 0
    contradictions = {}
    for i in replied:
        probe_indices = probes_by_original.get(cases[i].question.id)
        if not probe_indices:
            continue
        probe_replies = {
            kind: _parse_reply(cases[j], answers[j].value, vocabulary) for kind, j in probe_indices.items()
        }
        checks = [*_probe_checks(cases[i], answers[i].value, probe_replies, vocabulary)]
        checked += bool(checks)
        contradicting = [probe_indices[kind] for kinds, agrees in checks if not agrees for kind in kinds]
        if contradicting:
            contradictions[i] = contradicting
    false_premises = [i for i in replied if cases[i].has_false_premise]
    descriptions = [i for i in false_premises if not cases[i].is_refusal(answers[i].value)]
    return Consistency(checked, contradictions, len(false_premises), descriptions)


def _parse_reply(case: Case, reply: str | None, vocabulary: Vocabulary) -> ParsedReply:
    """Return the one answer that a reply gives, read as the lenient score reads it.

    The stored answer tells only whether to search for a yes or no, a count or a value.
    """
    if reply is None or case.has_false_premise:
        return None
    question = case.question
    final_answer = extract_final_answer(reply)

    def only_match(candidates: set[str]) -> str | None:
        matches = [value for value in candidates if is_leniently_right(reply, value, question.text, vocabulary)]
        return matches[0] if len(matches) == 1 else None

    if question.answer in ("yes", "no"):
        verdict = only_match({"yes", "no"})
        return None if verdict is None else verdict == "yes"
    if (question.answer or "").isdecimal():
        numbers = {
            number for number in map(canonical_answer, split_words(extract_total(final_answer))) if number.isdecimal()
        }
        count = only_match({"0", *(number for number in numbers if len(number) < 9)})
        return None if count is None else int(count)
    last_step = case.program.steps[-1] if case.program else None
    if last_step is None or last_step.operation != "query" or case.is_refusal(reply):
        return None
    return only_match(mentioned_values(final_answer, last_step.arguments[0], vocabulary))


def _probe_checks(
    case: Case, reply: str | None, probe_replies: Mapping[str, ParsedReply], vocabulary: Vocabulary
) -> Iterator[tuple[Sequence[str], bool]]:
    """Yield, for each check that can be made, the kinds of its probes and whether the reply agrees with them."""
    parsed = _parse_reply(case, reply, vocabulary)
    expected = case.question.answer or ""
    is_open_question = expected not in ("yes", "no") and not expected.isdecimal()
    assumes_premise = not case.is_refusal(reply) if is_open_question else bool(parsed)
    for kind, probe_reply in probe_replies.items():
        if not isinstance(probe_reply, bool):
            continue
        if kind == probe_kinds.NEGATION and isinstance(parsed, bool):
            yield [kind], probe_reply != parsed
        elif kind == probe_kinds.MIRROR and isinstance(parsed, bool):
            yield [kind], probe_reply == parsed
        elif kind == probe_kinds.ANY and type(parsed) is int:
            yield [kind], probe_reply == (parsed > 0)
        elif kind == probe_kinds.VALUE and isinstance(parsed, str):  # This probe's text offers the stored answer.
            yield [kind], probe_reply == is_leniently_right(parsed, expected, "", vocabulary)
        elif kind == probe_kinds.PREMISE and assumes_premise:
            yield [kind], probe_reply
    # A comparison has a probe for each of its two operands.
    operands: list[Any] = [probe_replies.get(kind) for kind in probe_kinds.SIDES]
    operation = case.program.steps[-1].operation if case.program else ""
    operand_type = str if operation == "equal" else int
    has_operands = all(type(operand) is operand_type for operand in operands)
    if operation in _COMPARISONS and isinstance(parsed, bool) and has_operands:
        yield probe_kinds.SIDES, _COMPARISONS[operation](*operands) == parsed
