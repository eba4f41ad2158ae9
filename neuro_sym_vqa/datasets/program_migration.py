"""Migration of stored programs: each retired operation is rewritten with current ones when a question file is read."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from neuro_sym_vqa.english.semantics import terms
from neuro_sym_vqa.english.semantics.terms import Term, term
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME
from neuro_sym_vqa.scene.relations import REVERSED


def _migrate_linked(relation: str, role: str, *sets: Term) -> Term:
    """Return the `relate` term for a `linked` step, whose role says which end of the relation is wanted."""
    return term("relate", REVERSED + relation if role == "object" else relation, *sets)


PARTIAL_LABEL_OPERATIONS: Mapping[str, Callable[..., Term]] = {
    "called": partial(term, "filter", NAME),
    "having": partial(term, "filter", ANY_ATTRIBUTE),
    "placed": partial(term, "filter", POSITION),
    "lacking": partial(term, "exclude"),
    "linked": _migrate_linked,
    "like": partial(term, "same"),
    "typical": partial(term, "query"),
    "respect": partial(term, "common"),
    "either": partial(term, "choose"),
    "setting": partial(term, "query_scene"),
    "set_in": partial(term, "verify_scene"),
}
"""The retired operations whose use shows that a program was written for partial labels."""

RETIRED_OPERATIONS: Mapping[str, Callable[..., Term]] = {
    **PARTIAL_LABEL_OPERATIONS,
    "only": lambda source: source,
    "of_kind": lambda attribute, kind, members, among: term("filter", attribute, kind, among),
    "relate_any": partial(term, "relate"),
    "twins": partial(term, "same"),
    "shared": partial(term, "query"),
    "most_common": terms.most_common,
    "least_common": terms.least_common,
    "held_by": terms.value_with_count,
    "pick": terms.value_with_greater_count,
}
"""For each retired operation, a function from its arguments and inputs to the term that replaces it."""


def migrate_steps(steps: Sequence[Step]) -> tuple[Step, ...]:
    """Return the steps with every retired operation replaced. Raise `NsvqaError` if they are not a valid program."""

    def make_term(operation: str, *parts: Any) -> Term:
        return RETIRED_OPERATIONS[operation](*parts) if operation in RETIRED_OPERATIONS else term(operation, *parts)

    try:
        return tuple(terms.term_to_steps(terms.steps_to_term(steps, make_term)))
    except (IndexError, TypeError, RecursionError):
        raise NsvqaError("The program's steps do not fit together. Mend or remove it.") from None
