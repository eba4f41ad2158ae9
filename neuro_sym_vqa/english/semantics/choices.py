"""Questions that offer their answers: "Is it red or blue?", "Are there more cubes or balls?" """

from collections.abc import Callable

from neuro_sym_vqa.english.semantics.claims import exists, holds
from neuro_sym_vqa.english.semantics.coordination import any_of
from neuro_sym_vqa.english.semantics.descriptions import Condition, Phrase, either, having
from neuro_sym_vqa.english.semantics.places import by_distance
from neuro_sym_vqa.english.semantics.relations import related
from neuro_sym_vqa.english.semantics.sentences import completed, count, query
from neuro_sym_vqa.english.semantics.terms import Term, greater_of, meet, most_common, operations, restricted, term
from neuro_sym_vqa.english.tokens import Filter, NotUnderstood
from neuro_sym_vqa.logic.relations import gist

Choice = tuple[str, Condition]
"""An answer, and what must hold for it."""


def with_options(question: Term, *options: tuple[Filter, ...]) -> Term:
    """ "Which is larger: red or blue?" The options say which attribute is wanted, and of which things."""
    question = question[2][0] if question[0] == "which" else question
    attribute = _contrast(options[0], options[-1])
    if attribute is None or question[0] != "query":
        raise NotUnderstood("the choices do not fit the question")
    (asked,), (among,) = question[1:]
    if among[0] in ("commonest", "rarest") and among[1] == (asked,):
        among = term(among[0], attribute, *among[2])
    elif (asked, among[0]) == (attribute, "unique") and operations(among).isdisjoint(
        ("extreme", "nearest", "farthest")
    ):
        return question  # "what colour is the ball: red or blue?"
    offered = any_of(tuple(Phrase(filters=option) for option in options)).objects()
    return restricted(term("query", attribute, among), offered)


def _contrast(first: tuple[Filter, ...], second: tuple[Filter, ...]) -> str | None:
    """The one attribute for which the two sides name different values."""
    found = {a.attribute for a in first for b in second if a.attribute == b.attribute and a[:3] != b[:3]}
    return found.pop() if len(found) == 1 else None


def which_of(subject: Phrase, first: tuple[Filter, ...], second: tuple[Filter, ...]) -> Term:
    """ "Is it red or blue?" asks for the colour; "are any red or blue?" asks for yes or no."""
    attribute = _contrast(first, second)
    if first and second and first[0].everyday:
        return chooses(subject, (offered(first), offered(second)))
    if attribute and (
        subject.determiner in ("the", "most", "") or (subject.determiner == "all" and attribute in ("size", "material"))
    ):
        return query(attribute, subject)
    return holds(subject, either(having(first), having(second)))


def offered(filters: tuple[Filter, ...]) -> Choice:
    if not filters or (filters[-1].everyday and filters[1:] and filters[-1].attribute != "shape"):
        raise NotUnderstood("the choices do not fit the question")
    return filters[-1].value, having(filters)


def chooses(subject: Phrase, choices: tuple[Choice, ...]) -> Term:
    """ "Is the cup left or right?" asks which; "is any cup?" asks for yes or no."""
    if subject.determiner not in ("the", ""):
        return holds(subject, either(*(said for _, said in choices)))
    return term("choose", *(name for name, _ in choices), *(holds(subject, said) for _, said in choices))


def which_exists(first: Phrase, second: Phrase) -> Term:
    return term("choose", *(offered(phrase.filters)[0] for phrase in (first, second)), exists(first), exists(second))


def with_choices(question: Term, choices: tuple[Choice, ...]) -> Term:
    """ "What is the cup made of, glass or metal?" is about the things that the question is."""
    question = question[2][0] if question[0] == "which" else question
    if question[0] != "query":
        raise NotUnderstood("the choices do not fit the question")
    among = question[2][0][2][0] if question[2][0][0] == "unique" else question[2][0]
    return chooses(Phrase((Condition(lambda left, _: meet(left, among)),), determiner="the"), choices)


def query_among(attribute: str, subject: Phrase, first: tuple[Filter, ...], second: tuple[Filter, ...]) -> Term:
    return which_of(subject, first, second) if first[0].everyday else query(attribute, subject)


def more_so(value: str, first: Phrase, second: Phrase) -> Term:
    """ "Which is older?" is answered by the one that is said to be old."""
    said = having([Filter("attribute", value, everyday=True)])
    return term("choose", *(offered(p.filters)[0] for p in (first, second)), holds(first, said), holds(second, said))


def more_of(things: Phrase, first: tuple[Filter, ...], second: tuple[Filter, ...]) -> Term:
    """ "Are more of the cubes red or metal?" """
    return choose(most_common, *(things._replace(filters=things.filters + own) for own in (first, second)))


def _choice(first: Phrase, second: Phrase) -> tuple[str, Term]:
    first, second = completed(first, second)
    shapes = ([part for part in side.filters if part.attribute == "shape"] for side in (first, second))
    attribute = _contrast(first.filters, second.filters) or _contrast(*map(tuple, shapes))
    if attribute is None:
        raise NotUnderstood("the two choices must differ in shape, or in exactly one attribute")
    return attribute, term("union", first.objects(), second.objects())


def choose(pick: Callable[[str, Term], Term], first: Phrase, second: Phrase) -> Term:
    """The value of which there are more, or fewer."""
    first, second = completed(first, second)
    # Gold things may be brown, so they cannot be told by their colour. A list of colours has to be.
    listed = any(len(p.filters) > len({part.attribute for part in p.filters}) for p in (first, second))
    metallic = not listed and any(part.metallic and part.value == "yellow" for part in first.filters + second.filters)
    if (_contrast(first.filters, second.filters) and not metallic) or not (first.filters and second.filters):
        return pick(*_choice(first, second))
    # "More cubes or red things": each side goes by its last word that the other does not share.
    sides = ((first, second), (second, first))
    names = [[f.value for f in own.filters if f not in other.filters and not f.negated][-1:] for own, other in sides]
    if not all(names):
        raise NotUnderstood("the two choices must differ")
    counts = [count(first), count(second)]
    return greater_of(names[0][0], names[1][0], *(counts if pick is most_common else counts[::-1]))


def which_fits(first: Phrase, second: Phrase, condition: Condition) -> Term:
    """ "Is the cube or the ball nearer?" """
    attribute, candidates = _choice(first, second)
    return term("query", attribute, term("unique", condition.narrow(candidates, 1)))


def which_way(subject: Phrase, first: str, second: str, anchor: Phrase) -> Term:
    """ "Is the cube left or right of the ball?" asks which; "is any cube?" asks for yes or no."""
    ways = related(first, anchor), related(second, anchor)
    if not (subject.is_one or (subject.everyday and subject.determiner == "the")):
        return holds(subject, either(*ways))
    names = (short if (short := gist(way)) in ("left", "right", "front") else way for way in (first, second))
    return term("choose", *names, *(holds(subject, way) for way in ways))


def which_is_closer(subject: Phrase, way: str, first: Phrase, second: Phrase) -> Term:
    """ "Is the cube closer to the ball or to the cylinder?" """
    return which_fits(first, second, by_distance(way, subject))
