"""Questions about a changed scene, in which objects are removed, are added, or have other values.

The scene itself is never changed. The question's term is rewritten, which is sound only for some operations.
"""

from neuro_sym_vqa.english.semantics.descriptions import NounPhrase
from neuro_sym_vqa.english.semantics.discourse import Utterance, replace_scene
from neuro_sym_vqa.english.semantics.quantities import constant
from neuro_sym_vqa.english.semantics.terms import (
    FOCUS,
    SCENE,
    Term,
    first_input,
    intersect,
    operations_in,
    rewrite,
    term,
)
from neuro_sym_vqa.english.tokens import Filter, NotUnderstood

_COUNTING_OPERATIONS = {"scene", "filter", "union", "intersect", "difference", "count", "exist", "not", "number"}
_COUNTING_OPERATIONS |= {"greater_than", "less_than", "equal_integer", "add", "subtract", "minimum"}
_ATTRIBUTE_OPERATIONS = {"topic", "focus", "otherwise", "distinct", "query", "unique", "commonest"}
_ONLY_COUNTS = "only counts can be asked about a changed scene"


def after_removing(removed: NounPhrase, question: Term) -> Utterance:
    """Return "If the cubes are removed, how many things are left?"."""
    if _is_indefinite_number(removed):  # "Remove five cubes" takes away no more than there are.
        amount = term("minimum", term("count", removed.objects()), _amount(removed))
        return _adjust_counts(question, removed, "subtract", amount), None
    if not operations_in(question) <= _COUNTING_OPERATIONS | _ATTRIBUTE_OPERATIONS:
        raise NotUnderstood("only things and their attributes can be asked about once some are set aside")
    objects = removed.referents()
    return replace_scene(question, term("difference", SCENE, objects)), objects


def after_adding(added: NounPhrase, question: Term) -> Utterance:
    """Return "Add two red balls. How many balls are there?"."""
    if not _is_indefinite_number(added):
        raise NotUnderstood("it does not say how many are added")
    return _adjust_counts(question, added, "add", _amount(added)), None


def _is_indefinite_number(phrase: NounPhrase) -> bool:
    """Return whether a phrase says how many objects but not which: "two balls", "a ball"."""
    if phrase.determiner in ("the", "all"):
        return False
    return phrase.number is not None or (phrase.determiner == "any" and not phrase.plural)


def _amount(phrase: NounPhrase) -> Term:
    return constant(1 if phrase.number is None else phrase.number)


def _adjust_counts(question: Term, things: NounPhrase, arithmetic: str, amount: Term) -> Term:
    """Return the question with `amount` added to, or subtracted from, each count that includes the things.

    The things are no objects in particular, so all that is known of them is their description.
    """
    is_plain = not things.conditions and not any(part.negated for part in things.filters)
    if not (is_plain and operations_in(question) <= _COUNTING_OPERATIONS | {"focus"}):
        raise NotUnderstood(_ONLY_COUNTS)
    known_values = {part.attribute: part.value for part in things.filters}

    def adjust(node: Term) -> Term:
        operation, _, inputs = node
        if operation not in ("count", "exist"):
            return node
        is_counted = _is_member(known_values, first_input(node))
        if is_counted is None:
            raise NotUnderstood("it does not say enough of the things that come or go")
        if not is_counted:
            return node
        total = term(arithmetic, term("count", *inputs), amount)
        return total if operation == "count" else term("greater_than", total, constant(0))

    return rewrite(question, adjust)


def _is_member(known_values: dict[str, str], objects: Term) -> bool | None:
    """Return whether a thing with these values is one of `objects`, or None if that depends on its other values."""
    if objects is SCENE or objects is FOCUS:
        return True
    operation, arguments, inputs = objects
    verdicts = [_is_member(known_values, part) for part in inputs]
    if operation == "filter":
        attribute, value = arguments
        verdicts.append(known_values[attribute] == value if attribute in known_values else None)
    elif operation == "difference":
        in_first, in_second = verdicts
        verdicts = [in_first, None if in_second is None else not in_second]
    # This is three-valued logic. One True decides a union, and one False decides any other operation.
    decisive = operation == "union"
    if decisive in verdicts:
        return decisive
    return None if None in verdicts else not decisive


def after_changing(subject: NounPhrase, changes: tuple[Filter, ...], question: Term) -> Utterance:
    """Return "If the cubes were red, how many red things would there be?"."""
    new_values = {change.attribute: change.value for change in changes}
    if not operations_in(question) <= _COUNTING_OPERATIONS or any(change.negated for change in changes):
        raise NotUnderstood(_ONLY_COUNTS)
    changed = subject.referents()

    def adjust(node: Term) -> Term:
        operation, arguments, _ = node
        if operation != "filter":
            return node
        attribute, value = arguments
        if attribute not in new_values:
            return node
        if value == new_values[attribute]:
            return term("union", node, intersect(first_input(node), changed))
        return term("difference", node, changed)

    return rewrite(question, adjust), None
