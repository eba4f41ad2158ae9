"""The migration of stored programs whose operations are now said with others."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from neuro_sym_vqa.english.semantics import terms
from neuro_sym_vqa.english.semantics.terms import Term, term
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.relations import REVERSED

OF_PARTIAL_LABELS: Mapping[str, Callable[..., Term]] = {
    "called": partial(term, "filter", NAME),
    "having": partial(term, "filter", ANY),
    "placed": partial(term, "filter", POSITION),
    "lacking": partial(term, "exclude"),
    "linked": lambda relation, role, *sets: term("relate", REVERSED * (role == "object") + relation, *sets),
    "like": partial(term, "same"),
    "typical": partial(term, "query"),
    "respect": partial(term, "common"),
    "either": partial(term, "choose"),
    "setting": partial(term, "query_scene"),
    "set_in": partial(term, "verify_scene"),
}
RETIRED: Mapping[str, Callable[..., Term]] = {
    **OF_PARTIAL_LABELS,
    "only": lambda one: one,
    "of_kind": lambda attribute, kind, members, among: term("filter", attribute, kind, among),
    "relate_any": partial(term, "relate"),
    "twins": partial(term, "same"),
    "shared": partial(term, "query"),
    "most_common": terms.most_common,
    "least_common": terms.least_common,
    "held_by": terms.held_by,
    "pick": terms.greater_of,
}


def migrated(steps: Sequence[Step]) -> tuple[Step, ...]:
    def make(operation: str, *parts: Any) -> Term:
        return RETIRED[operation](*parts) if operation in RETIRED else term(operation, *parts)

    try:
        return tuple(terms.steps_of(terms.term_of(steps, make)))
    except (IndexError, TypeError, RecursionError):
        raise NsvqaError("The program's steps do not fit together. Mend or remove it.") from None
