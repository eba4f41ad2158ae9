"""Compiling the term that the grammar built into programs for one vocabulary.

This resolves pronouns, makes one program for each reading of an ambiguous term, and gives attributes and relations the
names that the labels use. Where not every object is labelled, `partial_labels.py` then rewrites the program.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from neuro_sym_vqa.english.lexicon import vocabulary_attribute
from neuro_sym_vqa.english.semantics.partial_labels import PartialLabelRewriter, without_unique
from neuro_sym_vqa.english.semantics.terms import Term, first_input, operation_of, steps_to_term, term, term_to_steps
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.programs.operations import OPERATIONS
from neuro_sym_vqa.programs.program import Program, Step, make_step
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE
from neuro_sym_vqa.scene.relations import DIRECTION_WORDINGS, REVERSED
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

_FULL_RELATION_NAMES = DIRECTION_WORDINGS | {
    REVERSED + short: REVERSED + full for short, full in DIRECTION_WORDINGS.items()
}


class Meaning(NamedTuple):
    """What one derivation of a text means in a vocabulary."""

    programs: tuple[Program, ...]
    """One program for each reading, the likeliest first."""
    is_unlikely: bool
    """Common sense speaks against it, so the parser should prefer another derivation."""


def compile_term(root: Term, topic: Term | None = None, vocabulary: Vocabulary = CLEVR) -> Meaning:
    """Compile a term into programs. `topic` is the antecedent of "it", if an earlier sentence introduced one.

    Raises:
        NotUnderstood: If the term means nothing in this vocabulary.
    """
    if operation_of(root) == "which":  # Complete labels list the objects. Partial ones give a value, as GQA does.
        query = first_input(root)
        root = query if vocabulary.partial_objects else term("listed", without_unique(first_input(query)))
    marks: list[Term] = []
    likeliest = _compile(root, topic, vocabulary, marks, 0)
    if not marks:
        return Meaning((likeliest,), is_unlikely=False)
    if not vocabulary.free_text:
        _refuse_clashing_names(marks, vocabulary)
    reading_count = max(len(inputs) if mark == "alternatives" else 1 for mark, _, inputs in marks)
    others = [_compile(root, topic, vocabulary, None, choice) for choice in range(1, reading_count)]
    return Meaning((likeliest, *others), is_unlikely=any(mark == "unlikely" for mark, _, _ in marks))


def _refuse_clashing_names(marks: list[Term], vocabulary: Vocabulary) -> None:
    """Raise if an `unlikely` mark applies two nouns to one object, and no label fits both."""
    for _, names, _ in marks:
        if names and not any(all(vocabulary.covers(name, label) for name in names) for label in vocabulary.names):
            first, second = names
            raise NotUnderstood(f'it does not say how "{first}" and "{second}" are related')


def _compile(root: Term, topic: Term | None, vocabulary: Vocabulary, marks: list[Term] | None, choice: int) -> Program:
    """Return the program for one reading. `marks` and `choice` are as for `term_to_steps`."""
    try:
        steps = tuple(map(_cached_renamer(vocabulary), term_to_steps(root, topic, marks, choice)))
        if vocabulary.partial_objects:
            return PartialLabelRewriter(vocabulary).program(steps_to_term(steps))
        return Program(steps, vocabulary)
    except NotUnderstood:
        raise
    except RecursionError:
        raise NotUnderstood("its phrases are nested too deeply") from None
    except NsvqaError as error:
        raise NotUnderstood(_reason_for(str(error))) from None


def _reason_for(message: str) -> str:
    """Return why a question is not understood, given the message with which `Program` refused its steps."""
    if "steps, not" in message:
        return "too long"
    if message.startswith("Unknown attribute"):
        attribute = message.split("'")[1]
        return f"the scenes state no {attribute}"
    return "the parts do not fit together"


@lru_cache(maxsize=16)
def _cached_renamer(vocabulary: Vocabulary) -> Callable[[Step], Step]:
    return lru_cache(maxsize=1 << 14)(partial(_with_label_names, vocabulary))


def _with_label_names(vocabulary: Vocabulary, step: Step) -> Step:
    """Return the step with its attributes and its relation named as the labels name them."""
    operation, arguments, inputs = step
    renamed = []
    for parameter, argument in zip(OPERATIONS[operation].parameters, arguments, strict=True):
        if parameter.startswith("attribute"):  # Several attributes are separated by spaces.
            argument = " ".join(vocabulary_attribute(attribute, vocabulary) for attribute in argument.split())
        renamed.append(argument)
    if operation == "filter" and vocabulary.mixed_attributes and renamed[0] not in (vocabulary.noun, POSITION):
        renamed[0] = ANY_ATTRIBUTE
    if operation in ("relate", "relate_all") and vocabulary.partial_relations:
        renamed[0] = _FULL_RELATION_NAMES.get(renamed[0], renamed[0])
    return make_step(operation, tuple(renamed), inputs)
