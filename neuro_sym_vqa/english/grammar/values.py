"""Rules for questions about colours and shapes themselves: "Which colour occurs twice?".

<frequency>         "Twice", as a `Quantity`
<bearer>            The objects that have the value, as a `ValuePredicate`: "a cylinder"
<counted-bearers>   One with a number: "two of the cubes"
<bearers>           One or more: "a metal thing and a rubber thing"
<value-predicate>   What is said of the value, as a `ValuePredicate`: "occurs twice", "has a cylinder"
<extreme-value>     "The most common shape", as a `Condition` on objects
<wh-value>          "Which colour", as a `_WhValue`
"""

from functools import partial
from typing import NamedTuple

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.lexicon import vocabulary_attribute
from neuro_sym_vqa.english.semantics import claims, noun_phrases, values, wh_questions
from neuro_sym_vqa.english.semantics.conditions import predicate_nominal, with_values
from neuro_sym_vqa.english.semantics.descriptions import THINGS, NounPhrase
from neuro_sym_vqa.english.semantics.noun_phrases import from_noun
from neuro_sym_vqa.english.semantics.quantities import Quantity, bounded, in_range
from neuro_sym_vqa.english.semantics.terms import SCENE, Term, term
from neuro_sym_vqa.english.tokens import Noun
from neuro_sym_vqa.programs.terms import NO_UPPER_LIMIT
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class _WhValue(NamedTuple):
    """The subject of a question about a value. "What small colour" asks for a colour, domain the small things."""

    attribute: str
    domain: NounPhrase = THINGS


def _occurs_on_both_nouns(first: Noun, second: Noun) -> values.ValuePredicate:
    return values.occurs_on_both(from_noun(first), from_noun(second))


def _has_distinct_values(quantity: Quantity, attribute: str, domain: NounPhrase | Noun = THINGS) -> Term:
    """Return the claim "there are four different colours", perhaps "among the cubes" or before a noun."""
    phrase = from_noun(domain) if isinstance(domain, Noun) else domain
    return in_range(quantity, term("distinct", attribute, phrase.objects()))


def _missing_value(attribute: str, vocabulary: Vocabulary, domain: NounPhrase = THINGS) -> Term:
    """Return the question "Which shape is missing?". The ABSENT token carries the vocabulary, which lists them all."""
    all_values = vocabulary.values(vocabulary_attribute(attribute, vocabulary))
    return term("absent", attribute, "|".join(all_values), domain.objects())


# How often a value occurs
#: Which size appears four times? = small
rule("frequency", "<quantity> times")
#: How many colors appear twice? = 2
rule("frequency", "[only] TIMES", lambda number: bounded("==", number))
#: Which shape appears more than twice? = cube
rule("frequency", "more than TIMES", lambda number: bounded(">", number))

# The objects that have the value
#: Which color has 2 of the cubes? = red
rule("counted-bearers", "<quantity> [of] [the] <nominal>", values.occurs)
#: What color is on more than one cube? = red
rule("bearer", "<counted-bearers>")
#: Which shape has more than two number? = cube
rule("bearer", "<quantity> number", values.occurs)
#: Which size comes in three different colors? = small
rule("bearer", "<quantity> different <plural-attr>", values.comes_in)
#: Which color has a cylinder? = yellow
rule("bearer", "a <nominal>", values.occurs_on)
#: Which color comes in a large version and a small version? = red
rule(
    "bearer",
    "[a] A [<attrs>|partner|partners]",
    lambda adjectives, _=None: values.occurs_on(NounPhrase(filters=adjectives)),
    cost=1,
)
#: What shape has a yellow object? = cylinder
rule("bearers", "[both] <bearer>")
#: Which size has both a ball and cube? = small
rule("bearers", "[both] a N and N", _occurs_on_both_nouns)
#: Which color has a metal thing and a rubber thing? = red
rule("bearers", "[both] <bearer> [and] <bearers>", values.conjoin, cost=1)
#: Which color has both a large and a small cube? = red
rule(
    "bearers",
    "[both] (a|one) A and [a|one] N",
    lambda adjectives, noun: values.occurs_on_both(*noun_phrases.restore_elided_noun(adjectives, noun)),
)
for word, comparative, operation in (("most", "more", "commonest"), ("least", "less", "rarest")):
    by_frequency = partial(values.by_frequency, operation)
    #: Which color is on more cubes? = red
    #: Which color is on fewer cubes? = green
    rule("bearers", f"([the] {word}|{comparative}) ([number of] <nominal> [common]|number|times)", by_frequency)
    #: Which size occurs the most times? = small
    #: Which size occurs the fewest times? = large
    rule(
        "value-predicate",
        f"(be|occurs) [common|there] ([the] {word}|{comparative}) [common|times|number of times]",
        by_frequency,
        cost=1,
    )
    #: Which color are there the most cubes of? = red
    #: Which color are there the fewest cubes of? = green
    rule(
        "value-predicate",
        f"be there ([the] {word}|{comparative}) [number] [of] <nominal> (of|in) [than [any] other <attrs>]",
        lambda bearers, _=None, operation=operation: values.by_frequency(operation, bearers),
    )
    #: Which shape is there the most of? = cube
    #: Which shape is there the least of? = cylinder
    rule(
        "value-predicate",
        f"be there ([the] {word}|{comparative}) [number] [of] (of|in) [than [any] other <attrs>]",
        lambda _=None, operation=operation: values.by_frequency(operation),
    )
    #: What is the shape that there is the most of? = cube
    #: What is the shape that there is the least of? = cylinder
    rule("value-predicate", f"there be ([the] {word}|{comparative}) of", by_frequency)
    #: Which shape is more common than the other shapes? = cube
    #: Which shape is less common than the other shapes? = cylinder
    rule(
        "value-predicate",
        f"be [common] {comparative} [common] than [any|the] other [N|<attrs>]",
        lambda _=None, operation=operation: values.by_frequency(operation),
    )
    #: What color is the most common cube? = red
    #: What color is the least common cube? = green
    rule("head", f"{word} common <head>", partial(values.of_extreme_frequency, operation), cost=3)
    #: How many things have the most common shape? = 3
    #: How many things have the least common shape? = 1
    rule(
        "extreme-value",
        f"the {word} common <attr>",
        lambda attribute, operation=operation: values.as_condition(attribute, values.by_frequency(operation)),
    )
    #: How many metal things are the same shape as the shape with the most quantity? = 1
    #: What color is the shape with the fewest quantity? = yellow
    rule(
        "np",
        f"the <attr> (with|that have) the {word} (number|N)",
        lambda attribute, _=None, operation=operation: THINGS.where(
            values.as_condition(attribute, values.by_frequency(operation))
        ),
        cost=3,
    )
#: What color is the thing of the least common shape? = yellow
rule("relation", "(of|with|have) <extreme-value>")
#: Is the green thing the most common shape? = yes
rule("condition", "[share] <extreme-value>")

# Predicates of a value
#: How many shapes appear only once? = 1
rule("value-predicate", "[only] (be|occurs) [only] [common|there] <frequency>", values.occurs)
_OCCURS_ON = "([share|common] [in common] (by|in|on|among|as|with)|share between)"
#: What shape has a green object? = cube
rule("value-predicate", f"(have|with|hides|[be|occurs] {_OCCURS_ON}) <bearers>")
#: Which shape only has 2 objects? = sphere
rule("value-predicate", f"(only (have|with)|(only [be|occurs]|(be|occurs) only) {_OCCURS_ON}) <counted-bearers>")
#: Which color has only balls? = blue
rule(
    "value-predicate", "(only have|have only) N", lambda noun: values.occurs_only_on(with_values(noun.filters)), cost=2
)
#: Which shape is made of both metal and rubber? = cube
rule(
    "value-predicate",
    "be made of both A and A",
    lambda first, second: values.occurs_on_both(NounPhrase(filters=first), NounPhrase(filters=second)),
)
#: Which shape is only metal? = cylinder
rule(
    "value-predicate",
    "(be only [on|in]|only be) [made of] A",
    lambda adjectives: values.occurs_only_on(with_values(adjectives)),
    cost=2,
)
#: Which color is only on balls? = blue
rule(
    "value-predicate",
    "(be only [on|in]|only be) N",
    lambda noun: values.occurs_only_on(with_values(noun.filters)),
    cost=2,
)
#: Which color is only one of the cubes? = green
rule(
    "value-predicate",
    "be only <number> of the <nominal>",
    lambda number, phrase: values.occurs(bounded("==", number), phrase),
)
#: Which color are there two cubes of? = red
rule("value-predicate", "(be there|there be) <quantity> [<nominal>] (of|in)", values.occurs)
#: How many colors are repeated? = 2
rule(
    "value-predicate",
    "(be repeated|repeated|have a (partner|match)|match [each other]|be share|be the same)",
    partial(values.occurs, bounded(">", 1)),
)
#: How many colors are unique? = 2
rule("value-predicate", "be (unique|different)", partial(values.occurs, bounded("==", 1)))
#: Which size has the majority? = small
rule("value-predicate", "have the majority", partial(values.by_frequency, "commonest"))
#: Which color is metal and appears twice? = red
rule(
    "value-predicate",
    "be A and [be] <frequency>",
    lambda adjectives, quantity: values.conjoin(
        values.occurs_on(NounPhrase(filters=adjectives)), values.occurs(quantity)
    ),
)
#: Which size is both a ball and a cube? = small
rule("value-predicate", "be [both] a N and a N", _occurs_on_both_nouns)
#: Which size does not have a ball? = large
rule("value-predicate", "do not <value-predicate>", values.negate)
#: Which shape is not repeated? = cylinder
rule("value-predicate", "be not (repeated|share)", partial(values.occurs, bounded("==", 1)))
#: Which small color is not unique? = blue
rule("value-predicate", "be not unique", partial(values.occurs, bounded(">", 1)))
#: Which material is not on a ball? = metal
rule("value-predicate", "be not [share|common] (by|in|on) <bearers>", values.negate)

# Questions
#: Which material has a ball? = rubber
rule("wh-value", "(what|that) [one] <attr>", _WhValue)
#: What shape object is there three of? = cube
rule("wh-value", "(what|that) <attr> [of] [the] <head>", _WhValue, cost=1)
#: What small color is repeated? = blue
rule(
    "wh-value",
    "(what|that) A <attr>",
    lambda adjectives, attribute: _WhValue(attribute, NounPhrase(filters=adjectives)),
)
#: What object is represented three times? = cube
rule("wh-value", "(what|that) <head>", lambda head: _WhValue(wh_questions.identifying_attribute(head), head), cost=2)
#: What is the only shape that has a blue thing? = sphere
rule("wh-value", "(what be the [only|one] <attr> [that]|<wh-attr> be the only one that)", _WhValue, cost=-0.5)
#: What shape is the thing that appears twice? = sphere
rule("wh-value", "<wh-attr> be the <head> that", _WhValue, cost=6)
#: Which material has a cylinder? = metal
rule(
    "question",
    "<wh-value> <value-predicate>",
    lambda asked, predicate: values.which_value(asked.attribute, asked.domain, predicate),
    cost=1.5,
)
#: Which color is repeated among the cubes? = red
rule(
    "question",
    "<wh-value> <value-predicate> (among|in|[out] of) <np>",
    lambda asked, predicate, group: values.which_value(
        asked.attribute, group.where(predicate_nominal(asked.domain)), predicate
    ),
    cost=3,
)
#: How many colors have a cube? = 2
rule(
    "question",
    "how many [different] <plural-attr> [that] <value-predicate>",
    lambda attribute, predicate: values.count_values(attribute, THINGS, predicate),
    cost=3,
)
#: Are any colors repeated? = yes
#: Are any colors repeated among the cubes? = yes
#: Are there any repeated colors among the large things? = no
rule(
    "question",
    "((be any [of the] ATTRS repeated|be there any repeated ATTRS) [(among|in) <np>]|do any ATTRS match [each other])",
    lambda attribute, domain=THINGS: values.any_value(attribute, values.occurs(bounded(">", 1)), domain),
)
#: What is the only repeated color among the cubes? = red
rule(
    "question",
    "what be the [only] repeated <attr> [(of|for|among|in) <np>]",
    lambda attribute, domain=THINGS: values.which_value(attribute, domain, values.occurs(bounded(">", 1))),
)
#: Are any shapes repeated? = yes
rule("question", "be any [of the] shapes repeated", lambda: values.any_value("shape", values.occurs(bounded(">", 1))))
#: Is there a color that appears three times? = no
rule(
    "question",
    "(do any [of the]|be there any|be there a) (ATTRS|ATTR) [that] <value-predicate>",
    values.any_value,
    cost=2,
)
#: Does every size have a cube? = yes
rule("question", "(do|be) all [of] [the] (<attr>|<plural-attr>) <value-predicate>", values.every_value, cost=3)
#: Is there more than one thing of each size? = yes
rule(
    "question",
    "be there <quantity> <head> (of|in) all <attr>",
    lambda quantity, head, attribute: values.every_value(attribute, values.occurs(quantity, head)),
)
#: Is there more than one of each size? = yes
rule(
    "question",
    "be there <quantity> (of|in) all <attr>",
    lambda quantity, attribute: values.every_value(attribute, values.occurs(quantity)),
)
#: Is there an equal number of each shape? = no
rule(
    "question",
    "be there [a|the|any] (same|equal) number of all <attrs>",
    lambda attributes: values.every_value(attributes[0], values.by_frequency("commonest")),
)
#: Are there four different colors? = yes
rule(
    "question",
    "be there <quantity> [different] (<attr>|<plural-attr>) [([common] (of|by|among|in) <np>|N)]",
    _has_distinct_values,
    cost=2,
)
#: Are there more cubes than any other shape? = yes
rule(
    "question",
    "be there more <compared> than [there be] [of] any other <attrs>",
    lambda phrase, attributes: values.outnumbers_others(phrase, attributes[0]),
)
#: Is rubber more common than any other material? = yes
rule(
    "question",
    "be A more common than any other <attr>",
    lambda adjectives, attribute: values.outnumbers_others(NounPhrase(filters=adjectives), attribute),
)
#: Which shape is missing among the rubber things? = cylinder
rule("question", "(<wh-attr> be|what be the <attr> that be) ABSENT [(among|from|in) <np>]", _missing_value)
#: Is the most common shape the same as that of the green thing? = yes
rule(
    "question",
    "be the (<attr> with the most number|most common <attr>) the same as [that of] <np>",
    lambda attribute, phrase: claims.holds(phrase, values.as_condition(attribute, values.by_frequency("commonest"))),
)
#: Is the most common size small? = yes
rule(
    "question",
    "be the most common <attr> A",
    lambda attribute, adjectives: wh_questions.is_most_common(adjectives, attribute, THINGS),
)
#: Is the most common shape a ball? = no
rule(
    "question",
    "be the most common <attr> [a] N",
    lambda attribute, noun: wh_questions.is_most_common(noun.filters, attribute, THINGS),
)
#: Are there three of the same color? = no
rule(
    "question",
    "be there NUM of the same <attrs>",
    lambda number, attributes: term("exist", term("grouped", " ".join(attributes), number, NO_UPPER_LIMIT, SCENE)),
)
