"""The truth conditions of statements and yes-or-no questions.

`exists` interprets "there is ...", and `holds` interprets a subject with a predicate. In both, the noun phrase's
determiner says how many objects must fit. They also decide which of two quantifiers takes the wider scope.
"""

from fractions import Fraction

from neuro_sym_vqa.english.semantics.counting import count, may_be_a_ratio
from neuro_sym_vqa.english.semantics.descriptions import Condition, NounPhrase
from neuro_sym_vqa.english.semantics.quantities import Quantity, bounded, compare, constant, in_range
from neuro_sym_vqa.english.semantics.relations import linked, related
from neuro_sym_vqa.english.semantics.terms import (
    SCENE,
    Term,
    alternatives,
    connect,
    existential_reading,
    intersect,
    operation_of,
    term,
    unlikely,
    with_default_topic,
)
from neuro_sym_vqa.english.semantics.wh_questions import have_same_value
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.logic.relations import HAVE, HAVING
from neuro_sym_vqa.programs.terms import NO_UPPER_LIMIT
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.words import attributes_of

_PROPORTIONS = {"most": bounded(">", Fraction(1, 2)), "half": bounded("==", Fraction(1, 2))}


# Existential sentences


def exists(phrase: NounPhrase, *conditions: Condition) -> Term:
    """Return the claim that there are as many such objects as the phrase says: "there are at least two red cubes"."""
    if phrase.members:
        return _list_exists(phrase, conditions)
    if phrase.determiner == "all":
        raise NotUnderstood("it does not say what must hold of them all")
    phrase = phrase.where(*conditions)
    distributive = next((condition for condition in phrase.conditions if condition.is_distributive), None)
    if distributive is None or distributive.universal is None or phrase.determiner in ("no", "the"):
        return _count_in_one_place(phrase) or _count_of_places(phrase) or _count_in_scene(phrase)
    # "A bottle on every shelf" gives each shelf its own. "A person near every car" may also mean one for all.
    link, groups = distributive.universal
    for_each = holds(groups, linked(link.converse, phrase.without(distributive)))
    return for_each if link.is_locative or link.is_ordering else alternatives(for_each, _count_in_scene(phrase))


def exists_with_predicate(phrase: NounPhrase, condition: Condition) -> Term:
    """Return the claim "there is a cube both red and small".

    A noun is unlikely as the predicate: in "Are there balls, cubes and cylinders?", the balls are not said to be cubes.
    """
    if condition.is_nominal and phrase.name:
        raise NotUnderstood("two nouns stand side by side")
    claim = exists(phrase, condition)
    return unlikely(claim) if condition.is_nominal else claim


def exists_nonrestrictive(phrase: NounPhrase, condition: Condition) -> Term:
    """Return the claim "two people, wearing helmets". After the comma, there can be no third person without one."""
    if phrase.cardinality:
        return term("and", exists(phrase), exists(phrase, condition))
    return exists(phrase, condition)


def exists_per(things: NounPhrase, groups: NounPhrase) -> Term:
    """Return the readings of "at most three goats per pen": in it, on it, belonging to it, or the ratio of the two."""
    if not things.cardinality:
        raise NotUnderstood('"per" needs a number before it')
    every_group = groups._replace(determiner="all")
    relations = (f"{REVERSED}in", f"{REVERSED}on", HAVE)
    by_place = [holds(every_group, related(relation, things)) for relation in relations]
    as_ratio = _in_proportion(things.cardinality, things.restrictor.objects(), groups.objects())
    return alternatives(*by_place, term("if_truth", may_be_a_ratio(things.restrictor, groups), as_ratio, by_place[0]))


def exists_for_each(things: NounPhrase, groups: NounPhrase) -> Term:
    """Return the readings of "a helmet for each person": each person has one, or there are merely enough of them."""
    quantity = things.cardinality or bounded(">=", 1)
    if groups.determiner != "all" or things.determiner in ("no", "the") or len(quantity.bounds) > 1:
        raise NotUnderstood('"for" can only say how many there are for each of some things')
    ((sign, number_each),) = quantity.bounds
    available = count(things.restrictor)
    needed = term("multiply", term("count", groups.objects()), constant(int(number_each)))
    return alternatives(holds(groups, related(HAVE, things)), compare(sign, available, needed))


def _count_in_one_place(phrase: NounPhrase) -> Term | None:
    """Return a claim whose count is taken for each anchor, or None if the phrase has no such reading.

    "Three cups on a tray" may be on one tray, and "at most two people in a car" is a limit for each car.
    """
    quantity = phrase.cardinality
    if not quantity or quantity.max_count <= 1:
        return None
    for condition in phrase.conditions:
        link, place = condition.link, condition.anchor
        if not (link and place and place.determiner == "any" and not place.plural):
            continue
        contains_them = linked(link.converse, phrase.without(condition))
        if quantity.min_count == 0 and (link.is_locative or link.base_name not in HAVING):
            in_each = holds(place.restrictor._replace(determiner="all"), contains_them)
            return in_each if link.is_locative else alternatives(in_each, _count_in_scene(phrase))
        if place.number:
            return exists(place.restrictor, contains_them)
        if link.is_locative:
            return alternatives(exists(place.restrictor, contains_them), _count_in_scene(phrase))
    return None


def _count_of_places(phrase: NounPhrase) -> Term | None:
    """Return the claim "sheep in two pens", which counts the pens that have sheep, or None for other phrases."""
    if phrase.determiner not in ("", "any") or not phrase.plural or phrase.cardinality:
        return None
    for condition in phrase.conditions:
        link, places = condition.link, condition.anchor
        if link and link.is_locative and places and places.cardinality:
            return _count_in_scene(places.where(linked(link.converse, phrase.without(condition))))
    return None


def _count_in_scene(phrase: NounPhrase) -> Term:
    """Return the claim that the whole scene has as many such objects as the phrase says."""
    quantity = phrase.cardinality or (bounded("==", phrase.number) if phrase.number is not None else None)
    # "Two cubes of the same colour" asks for any such pair, not for exactly two objects.
    is_any_pair = (
        phrase.number == 2 and not phrase.exact and any(condition.is_collective for condition in phrase.conditions)
    )
    if phrase.determiner == "no" and quantity and not is_any_pair:
        raise NotUnderstood('"no two" must be followed by what they do to each other')
    # A proportion keeps its determiner, so that `objects` refuses "there are most cubes".
    description = phrase if phrase.determiner in ("most", "half", "proportion") else phrase.restrictor
    if quantity and not is_any_pair:
        return in_range(quantity, term("count", description.objects()))
    claim = term("exist", description.objects())
    return term("not", existential_reading(claim)) if phrase.determiner == "no" else claim


def _list_exists(phrase: NounPhrase, conditions: tuple[Condition, ...]) -> Term:
    """Return the claim "there is a cube and a ball"."""
    first, last = phrase.members[0], phrase.members[-1]
    is_pair = len(phrase.members) == 2
    sameness = last.unanchored_sameness
    if is_pair and sameness:  # "a cube and a ball of the same colour"
        attributes = " ".join(sameness.same_attributes)
        return term("exist", term("same", attributes, first.objects(), last.without(sameness).objects()))
    collective = next((condition for condition in (*conditions, *last.conditions) if condition.is_collective), None)
    if is_pair and collective and collective.with_partner and phrase.conjunction == "and":
        others = [condition for condition in conditions if condition is not collective]
        partner = last.without(collective).where(*others)  # "a car and a van that touch"
        return exists(first.without(collective), collective.with_partner(partner), *others)
    if any(condition.is_collective for condition in conditions):
        return term("exist", phrase.where(*conditions).objects())
    claim = connect(phrase.conjunction, [exists(member, *conditions) for member in phrase.members])
    # In "a cube left of the ball and the cylinder", nobody asks whether there is the cylinder.
    return unlikely(claim) if last.determiner == "the" and first.determiner != "the" else claim


# A subject with a predicate


def holds(subject: NounPhrase, condition: Condition) -> Term:
    """Return the claim that a condition holds of as many objects as the determiner says: "most cubes are red"."""
    if subject.members and (claim := _holds_of_members(subject, condition)):
        return claim
    if subject.determiner in ("any", "no") or subject.cardinality:
        return exists(subject, condition)
    affirmed = condition.negation_of
    if affirmed and subject.is_named and (subject.is_definite_singular or affirmed.same_attributes):
        return term("not", holds(subject, affirmed))
    if condition.same_attributes and (claim := _are_alike(subject, condition)):
        return claim
    if condition.with_partner and subject.is_definite_singular:
        raise NotUnderstood("it does not say with which other object")
    objects = subject.restrictor.referents()
    fitting = intersect(objects, condition.select(objects if condition.is_reciprocal else SCENE, None))
    if not (subject.is_definite_singular and condition.article):  # "Is the dog a cat?" is a fair question.
        fitting = condition.mark_if_implausible(subject, fitting)
    return _quantify(subject, objects, fitting)


def _quantify(subject: NounPhrase, objects: Term, fitting: Term) -> Term:
    """Return the claim that enough of the subject's objects are among those that fit the predicate."""
    if proportion := _proportion_of(subject):
        return _in_proportion(proportion, fitting, term("some", objects) if subject.is_definite else objects)
    if subject.is_definite_singular or (subject.determiner == "" and not subject.plural):
        return term("exist", fitting)
    if subject.is_named and subject.determiner != "all" and not (subject.number or subject.exact):
        in_general = term("verify", "", fitting, objects)
        return in_general if subject.determiner else alternatives(in_general, term("exist", fitting))
    may_be_vacuous = subject.determiner == "all" and not subject.is_definite
    return term("all", objects if may_be_vacuous else term("some", objects), fitting)


def _holds_of_members(subject: NounPhrase, condition: Condition) -> Term | None:
    """Return a condition distributed over a list of subjects, or None if they are spoken of as one group."""
    members = subject.members
    if condition.with_partner and len(members) == 2 and subject.conjunction == "and":
        first, second = members  # "Do the car and the van touch?"
        return holds(first, condition.with_partner(second))
    if condition.is_collective:
        return None
    is_one_group = subject.conjunction == "and" and not any(
        member.is_named or member.cardinality or member.determiner in ("any", "no") for member in members
    )
    return None if is_one_group else connect(subject.conjunction, [holds(member, condition) for member in members])


def _proportion_of(subject: NounPhrase) -> Quantity | None:
    """Return the bounds that "most", "half" or "at least a third" puts on a fraction, or None for other subjects."""
    return subject.quantity if subject.determiner == "proportion" else _PROPORTIONS.get(subject.determiner)


def _in_proportion(proportion: Quantity, part: Term, whole: Term) -> Term:
    """Return the claim that one set is a given fraction of another. It cross-multiplies, so nothing is divided."""
    claims = []
    for sign, bound in proportion.bounds:
        fraction = Fraction(bound).limit_denominator(10_000)
        scaled_part = term("multiply", term("count", part), constant(fraction.denominator))
        scaled_whole = term("multiply", term("count", whole), constant(fraction.numerator))
        claims.append(compare(sign, scaled_part, scaled_whole))
    return connect("and", claims)


def _are_alike(subject: NounPhrase, condition: Condition) -> Term | None:
    """Return the claim that objects are "the same colour", or None if each is only compared with an anchor."""
    attributes, anchor = condition.same_attributes, condition.anchor
    is_singular = subject.is_definite_singular
    if not anchor and is_singular:  # "Is the cube behind the ball the same colour?" compares it with the ball.
        anchors = (modifier.anchor for modifier in subject.conditions)
        anchor = next((phrase for phrase in anchors if phrase and phrase.is_definite_singular), None)
    if anchor and anchor.is_definite_singular and not anchor.other and is_singular:
        return connect("and", [have_same_value(attribute, subject, anchor) for attribute in attributes])
    if not anchor and len(subject.members) == 2 and all(member.is_definite_singular for member in subject.members):
        first, second = subject.members
        claim = connect("and", [have_same_value(attribute, first, second) for attribute in attributes])
        return with_default_topic(first.select(SCENE, 1), claim)
    objects = subject.restrictor.referents()
    proportion = _proportion_of(subject)
    if anchor and anchor.plural and anchor.determiner in ("the", "all") and is_singular:
        objects = term("union", objects, anchor.referents())  # It must be the same as every one of them.
    elif anchor:
        return None
    elif proportion and len(attributes) == 1:  # "Are most cubes the same colour?" is about the largest such group.
        (attribute,) = attributes
        largest_group = term("grouped", attribute, 2, NO_UPPER_LIMIT, term("commonest", attribute, objects))
        return term("and", _in_proportion(proportion, largest_group, objects), _has_one_value(attribute, largest_group))
    elif is_singular or proportion:
        raise NotUnderstood("the same as what?")
    return connect("and", [_has_one_value(attribute, objects) for attribute in attributes])


def _has_one_value(attribute: str, objects: Term) -> Term:
    return compare("==", term("distinct", attribute, objects), constant(1))


def polar_question(subject: NounPhrase, condition: Condition) -> Term:
    """Return `holds`, in which "it" may be a definite subject: "Does the ball match the cube behind it?"."""
    question = holds(subject, condition)
    is_definite = subject.is_definite_singular or subject.determiner == "the"
    if operation_of(question) == "about" or subject.members or not is_definite:
        return question
    return with_default_topic(subject.select(SCENE, 1 if subject.is_definite_singular else None), question)


def attribute_is(attribute: str, phrase: NounPhrase, condition: Condition) -> Term:
    """Return the claim "the colour of the cube is red". What is said must be a value of that attribute."""
    for part in condition.filters:
        if attribute not in (part.attribute, *attributes_of(part.value)):
            raise NotUnderstood(f'"{part.value}" is no {attribute}')
    return holds(phrase, condition)
