"""Questions about a scene that has been changed: by taking things away, adding some, or supposing them otherwise."""

from collections.abc import Callable

from neuro_sym_vqa.english.semantics.descriptions import Phrase
from neuro_sym_vqa.english.semantics.discourse import Text, within
from neuro_sym_vqa.english.semantics.terms import FOCUS, SCENE, Term, meet, operations, rewritten, term
from neuro_sym_vqa.english.tokens import Filter, NotUnderstood

Change = Callable[[Term], Text]

_COUNTING = {"scene", "filter", "union", "intersect", "difference", "count", "exist", "not", "number"}
_COUNTING |= {"greater_than", "less_than", "equal_integer", "add", "subtract", "minimum"}
_OF_ATTRIBUTES = {"topic", "focus", "otherwise", "distinct", "query", "unique", "commonest"}


def without(gone: Phrase, question: Term) -> Text:
    """ "If the cubes are removed, how many things are left?" """
    if gone.determiner not in ("the", "all") and (gone.number is not None or _is_any_one(gone)):
        taken = term("minimum", term("count", gone.objects()), _how_many(gone))
        return _recounted(question, gone, "subtract", taken), None
    if not operations(question) <= _COUNTING | _OF_ATTRIBUTES:
        raise NotUnderstood("only things and their attributes can be asked about once some are set aside")
    removed = gone.referents()
    return within(question, term("difference", SCENE, removed)), removed


def adding(new: Phrase, question: Term) -> Text:
    """ "Add two red balls. How many balls are there?" """
    if new.determiner in ("the", "all") or (new.number is None and not _is_any_one(new)):
        raise NotUnderstood("it does not say how many are added")
    return _recounted(question, new, "add", _how_many(new)), None


def _is_any_one(phrase: Phrase) -> bool:
    return phrase.determiner == "any" and not phrase.plural


def _how_many(phrase: Phrase) -> Term:
    return term("number", 1 if phrase.number is None else phrase.number)


def _recounted(question: Term, things: Phrase, operation: str, amount: Term) -> Term:
    """The things are none in particular, so all that is known of them is their description."""
    plain = not things.conditions and not any(part.negated for part in things.filters)
    if not (plain and operations(question) <= _COUNTING | {"focus"}):
        raise NotUnderstood("only counts can be asked about a changed scene")
    known = {part.attribute: part.value for part in things.filters}

    def afterwards(node: Term) -> Term:
        if node[0] not in ("count", "exist"):
            return node
        if (fits := _fits(known, node[2][0])) is None:
            raise NotUnderstood("it does not say enough of the things that come or go")
        total = term(operation, term("count", *node[2]), amount)
        return node if not fits else total if node[0] == "count" else term("greater_than", total, term("number", 0))

    return rewritten(question, afterwards)


def _fits(known: dict[str, str], objects: Term) -> bool | None:
    """Whether a thing with these values is one of `objects`. None if that turns on its other values."""
    if objects is SCENE or objects is FOCUS:
        return True
    operation, arguments, inputs = objects
    parts = [_fits(known, part) for part in inputs]
    if operation == "filter":
        parts.append(known[arguments[0]] == arguments[1] if arguments[0] in known else None)
    elif operation == "difference":
        parts[1] = None if parts[1] is None else not parts[1]
    deciding = operation == "union"
    return deciding if deciding in parts else None if None in parts else not deciding


def supposing(subject: Phrase, changes: tuple[Filter, ...], question: Term) -> Text:
    """ "If the cubes were red, how many red things would there be?" """
    new = {change.attribute: change.value for change in changes}
    if not operations(question) <= _COUNTING or any(change.negated for change in changes):
        raise NotUnderstood("only counts can be asked about a changed scene")
    changed = subject.referents()

    def afterwards(node: Term) -> Term:
        if node[0] != "filter" or node[1][0] not in new:
            return node
        if node[1][1] == new[node[1][0]]:
            return term("union", node, meet(node[2][0], changed))
        return term("difference", node, changed)

    return rewritten(question, afterwards), None
