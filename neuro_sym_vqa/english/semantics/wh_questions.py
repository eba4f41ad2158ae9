"""Questions that ask for a value or a list ("What colour is the cube?"), and comparisons of objects' values."""

from fractions import Fraction

from neuro_sym_vqa.english.semantics.descriptions import Condition, NounPhrase
from neuro_sym_vqa.english.semantics.quantities import bounded
from neuro_sym_vqa.english.semantics.similarity import ODD_ONE_OUT, odd_one_out
from neuro_sym_vqa.english.semantics.terms import Term, connect, most_common, operation_of, term, value_with_count
from neuro_sym_vqa.english.tokens import Filter, NotUnderstood
from neuro_sym_vqa.scene.objects import ATTRIBUTES


def query(attribute: str, phrase: NounPhrase, *conditions: Condition) -> Term:
    """Return the question "What colour is the cube?". `conditions` further describe the phrase's objects."""
    modifiers = [
        odd_one_out(attribute) if condition is ODD_ONE_OUT else condition
        for condition in phrase.conditions + conditions
    ]
    phrase = phrase._replace(conditions=tuple(modifiers))
    if phrase.number and phrase.determiner == "":  # "What colour are three of the cubes?"
        return value_with_count(attribute, phrase.number, phrase.objects())
    is_majority = phrase.quantity and phrase.quantity == bounded(">", Fraction(1, 2))
    if phrase.determiner in ("most", "half") or is_majority:
        return most_common(attribute, phrase.restrictor.objects())
    return term("query", attribute, phrase.objects() if phrase.plural else phrase.unique_object())


def identify(phrase: NounPhrase, *conditions: Condition) -> Term:
    """Return the question "Which thing is yellow?", which asks for the attribute that identifies the object.

    One word would not answer "Which person?", so that is marked "which". Complete labels then list the objects.
    """
    attribute = identifying_attribute(phrase)
    question = query(attribute, phrase, *conditions)
    is_vague = phrase.is_named and operation_of(question) == "query" and (attribute == "color" or phrase.plural)
    return ("which", (), (question,)) if is_vague else question


def identifying_attribute(phrase: NounPhrase) -> str:
    """Return the attribute that answers "which": the shape for "which thing", and the colour for "which cube"."""
    described = {part.attribute for part in phrase.filters if not (part.negated or part.kind)}
    if {"shape", "color"} <= described:
        raise NotUnderstood("it does not say which attribute is wanted")
    return "color" if "shape" in described else "shape"


def list_objects(phrase: NounPhrase, *conditions: Condition) -> Term:
    """Return the request "List the metal things"."""
    return term("listed", phrase.where(*conditions).objects())


def identify_or_list(phrase: NounPhrase, *conditions: Condition) -> Term:
    """Return "Which thing is red?", which a word answers, or "Which things are red?", which a list answers."""
    asks_for_kind = any(part.kind for part in phrase.filters)  # "Which animals ...?"
    if phrase.plural and not (phrase.number or asks_for_kind):
        return list_objects(phrase, *conditions)
    return identify(phrase, *conditions)


def have_same_value(attribute: str, first: NounPhrase, second: NounPhrase) -> Term:
    """Return the claim "the cube and the ball are the same colour"."""
    return term("equal", attribute, query(attribute, first), query(attribute, second))


def all_differ(subject: NounPhrase, attributes: tuple[str, ...]) -> Term:
    """Return the claim "the cubes are all different colours": there are as many values as objects."""
    objects = subject.referents()
    claims = [
        term("equal_integer", term("distinct", attribute, objects), term("count", objects)) for attribute in attributes
    ]
    return connect("and", claims)


def is_most_common(filters: tuple[Filter, ...], attribute: str, domain: NounPhrase) -> Term:
    """Return the claim "red is the most common colour of the cubes". `filters` must be one value of the attribute."""
    if [(part.attribute, part.negated) for part in filters] != [(attribute, False)]:
        raise NotUnderstood(f"that is not one {attribute}")
    commonest = most_common(attribute, domain.objects())
    return term("equal", attribute, commonest, term("value", attribute, filters[0].value))


def _undescribed_attributes(phrase: NounPhrase, excepted: tuple[str, ...] = ()) -> str:
    """Return the attributes that a description leaves open. That the cubes are all cubes goes without saying."""
    described_by_each = [{part.attribute for part in member.filters if not part.negated} for member in phrase.conjuncts]
    described = set.intersection(*described_by_each)
    attributes = [attribute for attribute in ATTRIBUTES if attribute not in described and attribute not in excepted]
    if not attributes:
        raise NotUnderstood("no attribute is left to ask about")
    return " ".join(attributes)


def in_common(subject: NounPhrase) -> Term:
    """Return the question "What do the metal things have in common?"."""
    if subject.determiner not in ("the", "all"):
        raise NotUnderstood("it is not clear which things are meant")
    return term("in_common", _undescribed_attributes(subject), subject.referents())


def count_in_common(subject: NounPhrase, excepted: tuple[str, ...] = ()) -> Term:
    """Return the number of attributes that objects have in common, as in "Do they share any traits except size?"."""
    if subject.determiner not in ("the", "all") or not subject.plural:
        raise NotUnderstood("it is not clear which things are meant")
    return term("likenesses", _undescribed_attributes(subject, excepted), subject.referents())


def differences(subject: NounPhrase) -> Term:
    """Return the question "How do the red cubes differ?"."""
    return term("differences", " ".join(ATTRIBUTES), subject.referents())


def compare_volumes(first: NounPhrase, adjective: str, second: NounPhrase) -> Term:
    """Return the claim "the volume of the cylinder is larger than that of the cube", or "smaller"."""
    operation = "greater_than" if adjective == "large" else "less_than"
    return term(operation, term("bulk", first.referents()), term("bulk", second.referents()))
