"""How often answers contradict each other or describe what is absent, by the questions' linked probes."""

import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.lenient_score import is_leniently_right
from neuro_sym_vqa.evaluation.refusals import values_in
from neuro_sym_vqa.evaluation.replies import committed, concluded_count
from neuro_sym_vqa.programs import probe_kinds
from neuro_sym_vqa.programs.answer import Answer, spell
from neuro_sym_vqa.programs.question import words
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_COMPARE = {"greater_than": operator.gt, "less_than": operator.lt, "equal_integer": operator.eq, "equal": operator.eq}

Reading = bool | int | str | None
"""What a reply commits to: yes or no, a count, a value, or nothing."""


class Consistency(NamedTuple):
    """Questions go by their places among those that were scored."""

    checked: int
    """How many questions have an answer that can be held against a probe's."""
    contradictions: dict[int, list[int]]
    """For each of those that is contradicted, the probes whose answers contradict it."""
    absent: int
    """How many false premises got a reply."""
    descriptions: list[int]
    """The false premises whose reply describes the absent object."""

    def counts(self) -> dict[str, int]:
        return {
            "checked": self.checked,
            "contradicted": len(self.contradictions),
            "absent": self.absent,
            "described": len(self.descriptions),
        }


def consistency(cases: Sequence[Case], answers: Sequence[Answer], vocabulary: Vocabulary) -> Consistency | None:
    """Hold each answer against those to its probes, or return None if there are no probes.

    Which answer is true plays no part in a contradiction. A missing reply is left out of both rates.
    """
    if not any(case.question.probe for case in cases):
        return None
    replied = [i for i, answer in enumerate(answers) if not answer.missing]
    probes: dict[str | None, dict[str, int]] = defaultdict(dict)
    for i in replied:
        if link := cases[i].question.probe:
            probes[link.of][link.kind] = i
    checked, contradictions = 0, {}
    for i in replied:
        places = probes.get(cases[i].question.id, {})
        readings = {kind: _read(cases[j], answers[j].value, vocabulary) for kind, j in places.items()}
        checks = [*_checks(cases[i], answers[i].value, readings, vocabulary)] if places else []
        checked += bool(checks)
        if against := [places[kind] for kinds, agrees in checks if not agrees for kind in kinds]:
            contradictions[i] = against
    absent = [i for i in replied if cases[i].has_false_premise]
    descriptions = [i for i in absent if not cases[i].declines(answers[i].value)]
    return Consistency(checked, contradictions, len(absent), descriptions)


def _read(case: Case, reply: str | None, vocabulary: Vocabulary) -> Reading:
    """Return the one answer that a reply gives, read as the lenient score reads it.

    The stored answer tells only whether to look for a yes or no, a count or a value.
    """
    if reply is None or case.has_false_premise:
        return None
    question, said = case.question, committed(reply)

    def given(candidates: set[str]) -> str | None:
        found = [one for one in candidates if is_leniently_right(reply, one, question.text, vocabulary)]
        return found[0] if len(found) == 1 else None

    if question.answer in ("yes", "no"):
        verdict = given({"yes", "no"})
        return None if verdict is None else verdict == "yes"
    if (question.answer or "").isdecimal():
        numbers = {number for number in map(spell, words(concluded_count(said))) if number.isdecimal()}
        count = given({"0", *(number for number in numbers if len(number) < 9)})
        return None if count is None else int(count)
    last = case.program.steps[-1] if case.program else None
    if last is None or last.operation != "query" or case.declines(reply):
        return None
    return given(values_in(said, last.arguments[0], vocabulary))


def _checks(
    case: Case, reply: str | None, probes: Mapping[str, Reading], vocabulary: Vocabulary
) -> Iterator[tuple[Sequence[str], bool]]:
    """Yield the kinds of the probes in each check that can be made, and whether the reply agrees with them."""
    given, expected = _read(case, reply, vocabulary), case.question.answer or ""
    is_open_question = expected not in ("yes", "no") and not expected.isdecimal()
    takes_it_for_granted = not case.declines(reply) if is_open_question else bool(given)
    for kind, said in probes.items():
        if not isinstance(said, bool):
            continue
        if kind in (probe_kinds.NEGATION, probe_kinds.MIRROR) and isinstance(given, bool):
            yield [kind], (said == given) == (kind == probe_kinds.MIRROR)
        elif kind == probe_kinds.ANY and type(given) is int:
            yield [kind], said == (given > 0)
        elif kind == probe_kinds.VALUE and isinstance(given, str):  # that probe's text offers the stored answer
            yield [kind], said == is_leniently_right(given, expected, "", vocabulary)
        elif kind == probe_kinds.PREMISE and takes_it_for_granted:
            yield [kind], said
    sides: list[Any] = [probes.get(kind) for kind in probe_kinds.SIDES]
    last = case.program.steps[-1].operation if case.program else ""
    wanted = str if last == "equal" else int
    if last in _COMPARE and isinstance(given, bool) and all(type(side) is wanted for side in sides):
        yield probe_kinds.SIDES, _COMPARE[last](*sides) == given
