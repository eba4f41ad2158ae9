"""Building a `NounPhrase` from a noun, and the determiners and coordinated adjectives that need more than a field."""

from neuro_sym_vqa.english.semantics.conditions import disjoin, with_values
from neuro_sym_vqa.english.semantics.descriptions import THINGS, NounPhrase
from neuro_sym_vqa.english.semantics.quantities import Quantity
from neuro_sym_vqa.english.tokens import Filter, NotUnderstood, Noun
from neuro_sym_vqa.programs.terms import NO_UPPER_LIMIT


def from_noun(noun: Noun) -> NounPhrase:
    """Return the phrase for a noun and its adjectives: "red cubes"."""
    return NounPhrase(plural=noun.plural, filters=noun.filters, article=noun.article)


def demonstrative(head: NounPhrase) -> NounPhrase:
    """Return "that cube", which refers to the topic if there is one."""
    if head.article == "which":  # The lexer gives "which" and "that" the same symbol.
        raise NotUnderstood('"which" cannot be used there')
    return head._replace(determiner="the", article="this")


def with_quantity(quantity: Quantity, phrase: NounPhrase) -> NounPhrase:
    """Return a phrase with bounds on its number: "at least three cubes". "At least one" means "some"."""
    if quantity.min_count == 1 and quantity.max_count == NO_UPPER_LIMIT:
        return phrase._replace(determiner="any", article="some")
    return phrase._replace(quantity=quantity, plural=True)


def both_of(phrase: NounPhrase) -> NounPhrase:
    """Return "both cubes", which presupposes that there are two."""
    return phrase._replace(determiner="the", exact=True, number=2 if phrase.plural else None)


def no_two(number: int, phrase: NounPhrase) -> NounPhrase:
    """Return "no two cubes". Other numbers after "no" are refused."""
    if number != 2:
        raise NotUnderstood(f'"no {number}" is unclear. Say "fewer than {number}"')
    return phrase._replace(determiner="no", number=2)


def the_most(noun: Noun) -> NounPhrase:
    """Return "the most things" as "most things". "The most red cube" is refused."""
    if noun.filters or not noun.plural:
        raise NotUnderstood("attributes do not come in degrees")
    return THINGS._replace(determiner="most")


def restore_elided_noun(adjectives: tuple[Filter, ...], noun: Noun) -> tuple[NounPhrase, NounPhrase]:
    """Return "a red cube" and "a blue cube", given the "red" and the "blue cube" of "a red and a blue cube"."""
    first = NounPhrase(filters=with_noun_of(adjectives, noun.filters), determiner="any")
    second = from_noun(noun)._replace(determiner="any")
    return first, second


def with_noun_of(adjectives: tuple[Filter, ...], other_filters: tuple[Filter, ...]) -> tuple[Filter, ...]:
    """Return the adjectives followed by another description's noun, unless they give a shape themselves."""
    if any(part.attribute == "shape" for part in adjectives):
        return adjectives
    return adjectives + tuple(part for part in other_filters if part.attribute == "shape")


def coordinate_adjectives(adjectives: tuple[Filter, ...], noun: Noun, conjunction: str = "and") -> NounPhrase:
    """Return the phrase for some adjectives, "and" or "or", and a noun with adjectives of its own.

    "Red and blue cubes" are cubes of either colour, but "red and shiny cubes" are both red and shiny.
    """
    attributes = {part.attribute for part in adjectives}
    contrasting = tuple(part for part in noun.filters if part.attribute in attributes)
    # One named object may have both values: "a black and white cat".
    if conjunction == "and" and (not contrasting or (adjectives[0].everyday and not noun.plural)):
        return NounPhrase(plural=noun.plural, filters=adjectives + noun.filters)
    contrasting = contrasting or noun.filters[:1]
    common = tuple(part for part in noun.filters if part not in contrasting)
    exclusive = [part._replace(everyday=False) for part in adjectives]  # Only such values exclude each other.
    return NounPhrase((disjoin(with_values(exclusive), with_values(contrasting)),), plural=True, filters=common)
