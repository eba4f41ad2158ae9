"""What makes a yes-or-no question or a statement true. The subject's determiner says how many must fit."""

from fractions import Fraction

from neuro_sym_vqa.english.semantics.coordination import any_of
from neuro_sym_vqa.english.semantics.descriptions import THINGS, Condition, Phrase
from neuro_sym_vqa.english.semantics.quantities import Quantity, bounded, compared, within
from neuro_sym_vqa.english.semantics.relations import linked, related, relation
from neuro_sym_vqa.english.semantics.sentences import count, number, same_value
from neuro_sym_vqa.english.semantics.terms import (
    SCENE,
    Term,
    about,
    alternatives,
    joined_by,
    meet,
    supposed,
    term,
    unlikely,
)
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.logic.relations import HAVE, HAVING
from neuro_sym_vqa.programs.terms import MANY
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.words import attributes_of

_SHARES = {"most": bounded(">", Fraction(1, 2)), "half": bounded("==", Fraction(1, 2))}


def exists(phrase: Phrase, *conditions: Condition) -> Term:
    """Return that there are as many such things as the phrase says, or else any."""
    if phrase.members:
        return _each_exists(phrase, conditions)
    if phrase.determiner == "all":
        raise NotUnderstood("it does not say what must hold of them all")
    phrase = phrase.where(*conditions)
    spread = next((c for c in phrase.conditions if c.is_spread), None)
    if spread is None or spread.each is None or phrase.determiner in ("no", "the"):
        return _in_one_place(phrase) or _in_several_places(phrase) or _counted(phrase)
    # "A bottle on every shelf" gives each shelf its own. "A person near every car" may mean one for all.
    link, groups = spread.each
    for_each = holds(groups, linked(link.converse, phrase.without(spread)))
    return for_each if link.is_place or link.is_order else alternatives(for_each, _counted(phrase))


def exists_with(phrase: Phrase, condition: Condition) -> Term:
    """In "Are there balls, cubes and cylinders?", the balls are not said to be cubes."""
    if condition.noun and phrase.name:
        raise NotUnderstood("two nouns stand side by side")
    return unlikely(exists(phrase, condition)) if condition.noun else exists(phrase, condition)


def all_of_which(phrase: Phrase, condition: Condition) -> Term:
    """ "Two people, wearing helmets" leaves no room for a third without one."""
    return term("and", exists(phrase), exists(phrase, condition)) if phrase.size else exists(phrase, condition)


def _in_several_places(phrase: Phrase) -> Term | None:
    """ "Sheep in two pens" counts the pens that have sheep."""
    for condition in (
        phrase.conditions if phrase.determiner in ("", "any") and phrase.plural and not phrase.size else ()
    ):
        link, places = condition.link, condition.anchor
        if link and link.is_place and places and places.size:
            return _counted(places.where(linked(link.converse, phrase.without(condition))))
    return None


def per(things: Phrase, groups: Phrase) -> Term:
    """ "At most three goats per pen" does not say whether they are in it, on it or its own."""
    if not things.size:
        raise NotUnderstood('"per" needs a number before it')
    each = groups._replace(determiner="all")
    return alternatives(*(holds(each, related(name, things)) for name in (f"{REVERSED}in", f"{REVERSED}on", HAVE)))


def _in_one_place(phrase: Phrase) -> Term | None:
    """ "Three cups on a tray" may be on one tray, and "at most two people in a car" is a limit for each car."""
    for condition in phrase.conditions if (size := phrase.size) and size.most > 1 else ():
        link, place = condition.link, condition.anchor
        if not (link and place and place.determiner == "any" and not place.plural and size):
            continue
        holding = linked(link.converse, phrase.without(condition))
        if not size.least and (link.is_place or link.gist not in HAVING):
            in_each = holds(place.whole._replace(determiner="all"), holding)
            return in_each if link.is_place else alternatives(in_each, _counted(phrase))
        if place.number:
            return exists(place.whole, holding)
        if link.is_place:
            return alternatives(exists(place.whole, holding), _counted(phrase))
    return None


def _counted(phrase: Phrase) -> Term:
    size = phrase.size or (bounded("==", phrase.number) if phrase.number is not None else None)
    is_any_two = phrase.number == 2 and not phrase.exact and any(c.is_among_themselves for c in phrase.conditions)
    if phrase.determiner == "no" and size and not is_any_two:
        raise NotUnderstood('"no two" must be followed by what they do to each other')
    whole = phrase.whole if phrase.determiner not in ("most", "half", "share") else phrase
    if size and not is_any_two:
        return within(size, term("count", whole.objects()))
    found = term("exist", whole.objects())
    return term("not", supposed(found)) if phrase.determiner == "no" else found


def _each_exists(phrase: Phrase, conditions: tuple[Condition, ...]) -> Term:
    first, *rest = phrase.members
    if len(rest) == 1 and (alike := rest[0].likeness):  # "a cube and a ball of the same colour"
        return term("exist", term("same", " ".join(alike.shares), first.objects(), rest[0].without(alike).objects()))
    together = next((c for c in (*conditions, *rest[-1].conditions) if c.is_among_themselves), None)
    if together and together.with_other and len(rest) == 1 and phrase.joint == "and":  # "a car and a van that touch"
        others = [c for c in conditions if c is not together]
        return exists(first.without(together), together.with_other(rest[0].without(together).where(*others)), *others)
    if any(c.is_among_themselves for c in conditions):
        return term("exist", phrase.where(*conditions).objects())
    found = joined_by(phrase.joint, [exists(member, *conditions) for member in phrase.members])
    # In "a cube left of the ball and the cylinder", nobody asks whether there is the cylinder.
    return unlikely(found) if rest[-1].determiner == "the" != first.determiner else found


def holds(subject: Phrase, condition: Condition) -> Term:
    """Return that the condition is true of as much of the subject as its determiner says."""
    if subject.members and (found := _of_members(subject, condition)):
        return found
    if subject.determiner in ("any", "no") or subject.size:
        return exists(subject, condition)
    if condition.denies and subject.everyday and (subject.is_one or condition.denies.shares):
        return term("not", holds(subject, condition.denies))
    if condition.shares and (found := _alike(subject, condition)):
        return found
    if condition.with_other and subject.is_one:
        raise NotUnderstood("it does not say with which other object")
    objects = subject.whole.referents()
    fitting = meet(objects, condition.narrow(objects if condition.mutual else SCENE, None))
    fitting = (
        fitting if subject.is_one and condition.article else condition.judged(subject, fitting)
    )  # "Is the dog a cat?"
    if share := _share_of(subject):
        return _share_fits(share, fitting, objects)
    if subject.is_one or (subject.determiner == "" and not subject.plural):
        return term("exist", fitting)
    if subject.everyday and subject.determiner != "all" and not (subject.number or subject.exact):
        generally = term("verify", "", fitting, objects)
        return generally if subject.determiner else alternatives(generally, term("exist", fitting))
    return term(
        "all", objects if subject.determiner == "all" and not subject.is_definite else term("some", objects), fitting
    )


def _of_members(subject: Phrase, condition: Condition) -> Term | None:
    """Return what holds of a list of subjects, or None if they are spoken of as one group."""
    first, *rest = members = subject.members
    if condition.with_other and len(rest) == 1 and subject.joint == "and":  # "Do the car and the van touch?"
        return holds(first, condition.with_other(rest[0]))
    if condition.is_among_themselves:
        return None
    is_group = subject.joint == "and" and not any(
        m.everyday or m.size or m.determiner in ("any", "no") for m in members
    )
    return None if is_group else joined_by(subject.joint, [holds(member, condition) for member in members])


def _share_of(subject: Phrase) -> Quantity | None:
    return subject.quantity if subject.determiner == "share" else _SHARES.get(subject.determiner)


def _share_fits(share: Quantity, fitting: Term, objects: Term) -> Term:
    def test(sign: str, fraction: Fraction) -> Term:
        part, whole = term("count", fitting), term("count", objects)
        top, bottom = number(fraction.numerator), number(fraction.denominator)
        return compared(sign, term("multiply", part, bottom), term("multiply", whole, top))

    return joined_by("and", [test(sign, Fraction(value).limit_denominator(10_000)) for sign, value in share.bounds])


def _alike(subject: Phrase, condition: Condition) -> Term | None:
    """Return that things are "the same colour", or None if each is only compared with others."""
    shares, anchor = condition.shares, condition.anchor
    if not anchor and subject.is_one:  # "Is the cube behind the ball the same colour?"
        anchor = next((c.anchor for c in subject.conditions if c.anchor and c.anchor.is_one), None)
    if anchor and anchor.is_one and not anchor.other and subject.is_one:
        return joined_by("and", [same_value(attribute, subject, anchor) for attribute in shares])
    if not anchor and len(subject.members) == 2 and all(member.is_one for member in subject.members):
        same = joined_by("and", [same_value(attribute, *subject.members) for attribute in shares])
        return about(subject.members[0].narrow(SCENE, 1), same)
    objects = subject.whole.referents()
    if anchor and anchor.plural and anchor.determiner in ("the", "all") and subject.is_one:
        objects = term("union", objects, anchor.referents())  # the same as every one of them
    elif anchor:
        return None
    elif (share := _share_of(subject)) and len(shares) == 1:  # the largest group that is alike
        largest = term("grouped", shares[0], 2, MANY, term("commonest", shares[0], objects))
        is_one_group = compared("==", term("distinct", shares[0], largest), number(1))
        return term("and", _share_fits(share, largest, objects), is_one_group)
    elif subject.is_one or share:
        raise NotUnderstood("the same as what?")
    return joined_by("and", [compared("==", term("distinct", name, objects), number(1)) for name in shares])


def asks_whether(subject: Phrase, condition: Condition) -> Term:
    """As `holds`, and "the cube behind it" may refer back to a definite subject."""
    question = holds(subject, condition)
    if question[0] == "about" or subject.members or not (subject.is_one or subject.determiner == "the"):
        return question
    return about(subject.narrow(SCENE, 1 if subject.is_one else None), question)


def none_but(subject: Phrase, *conditions: Condition) -> Term:
    """Return that no other thing fits the conditions."""
    if any(condition.denies for condition in conditions):  # Every pen is "outside a pen" too.
        raise NotUnderstood('it is unclear which things "only" rules out. Say which must not')
    others = term("difference", THINGS.where(*conditions).objects(), subject.whole.referents())
    return term("not", term("exist", others))


def nothing_but(subject: Phrase, *conditions: Condition) -> Term:
    """ "Only the cubes are red" says that they all are, and "only cubes are red" that some are."""
    if subject.size:
        raise NotUnderstood('"only" may go with the number or with the things')
    fitting = THINGS.where(*conditions).objects()
    if conditions and subject.determiner == "the" and not subject.members:
        return term("and", none_but(subject, *conditions), term("all", term("some", subject.referents()), fitting))
    return term("and", none_but(subject, *conditions), term("exist", fitting))


def and_nothing_else(subject: Phrase) -> Term:
    members = subject.members or [subject]
    kinds = any_of(tuple(member.whole._replace(determiner="") for member in members))
    if any(member.determiner == "no" for member in members):
        raise NotUnderstood('"nothing else" cannot follow "no"')
    return term("and", exists(subject), none_but(kinds))


def has_value(attribute: str, phrase: Phrase, condition: Condition) -> Term:
    """ "Is the colour of the cube red?" What is said must be a value of that attribute."""
    if odd := [
        part.value for part in condition.filters if attribute not in (part.attribute, *attributes_of(part.value))
    ]:
        raise NotUnderstood(f'"{odd[0]}" is no {attribute}')
    return holds(phrase, condition)


def one_for_each(things: Phrase, groups: Phrase) -> Term:
    """ "A helmet for each person" may be one that each has, or only enough of them."""
    size = things.size or bounded(">=", 1)
    if groups.determiner != "all" or things.determiner in ("no", "the") or len(size.bounds) > 1:
        raise NotUnderstood('"for" can only say how many there are for each of some things')
    sign, each = size.bounds[0]
    enough = compared(sign, count(things.whole), term("multiply", term("count", groups.objects()), number(int(each))))
    return alternatives(holds(groups, linked(relation(HAVE), things)), enough)
