"""Rules for noun phrases with their determiners, and for lists of them: "every cube", "a cube or a ball".

    <np>        One noun phrase, as a `NounPhrase`
    <list>      Two or more, as a `PhraseList`
    <nps>       One noun phrase or a list, as a `NounPhrase`
    <queried>   The same, after "what colour is", where a list is less likely

The costs make "or" join the largest parts.
"""

from functools import partial

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import coordination, noun_phrases, places, similarity
from neuro_sym_vqa.english.semantics.conditions import predicate_nominal
from neuro_sym_vqa.english.semantics.coordination import list_of_two, pair
from neuro_sym_vqa.english.semantics.descriptions import IT, THEY, THING, THINGS, NounPhrase
from neuro_sym_vqa.english.semantics.noun_phrases import from_noun
from neuro_sym_vqa.english.semantics.quantities import bounded

# Determiners, numerals and pronouns
for determiner, words in {
    "the": "the [only|one and only]",
    "any": "(a|any [one] [of] [the]|one of the)",
    "all": "[the] all [of]",
    "most": "(most [of]|[the|a] majority of)",
    "no": "(no|none of the|neither [of the]|not a only)",
}.items():
    #: Is the cylinder large? = yes
    #: Is any ball red? = no
    #: Are all cubes red? = no
    #: Are most cubes red? = yes
    #: Are no balls large? = yes
    rule("np", f"{words} <nominal>", partial(NounPhrase._replace, determiner=determiner))
#: Are all the cubes red? = no
rule("np", "[the] all [of] the <nominal>", partial(NounPhrase._replace, determiner="all", is_definite=True))
for determiner, words in {"most": "(most [of]|[the|a] majority of) the", "half": "half [of] [the]"}.items():
    #: Are most of the cubes red? = yes
    #: Are half of the red things metal? = yes
    rule("np", f"{words} <nominal>", partial(NounPhrase._replace, determiner=determiner, is_definite=True))
#: Are both balls blue? = yes
rule("np", "both [of] [the] <nominal>", noun_phrases.both_of, cost=1.5)
#: Is at least one cube green? = yes
rule("np", "<bounds> [of] [the] <nominal>", noun_phrases.with_quantity)
#: Are there 2 cubes or more? = yes
rule("np", "<number> <head> or more", lambda number, head: noun_phrases.with_quantity(bounded(">=", number), head))
#: Are at least half of the cubes red? = yes
rule(
    "np",
    "<proportion> [all] [the] <nominal>",
    lambda proportion, phrase: phrase._replace(determiner="proportion", quantity=proportion, is_definite=True),
    cost=0.5,
)
#: Are there red cubes? = yes
rule("np", "<nominal>", cost=1)
#: What color are the two balls? = blue
rule(
    "np",
    "the [only] NUM <nominal>",
    lambda number, phrase: phrase._replace(determiner="the", number=number, plural=True),
)
#: Are all three of the cubes small? = no
rule(
    "np",
    "((all [of] [the]|both [of] the) NUM|all NUM of the) <nominal>",
    lambda number, phrase: phrase._replace(determiner="the", number=number, plural=True, exact=True),
)
#: Are the other two metal things large? = yes
rule("np", "the other NUM <nominal>", lambda _, phrase: phrase._replace(determiner="the", plural=True, other=True))
#: What color are the nearest two things? = blue
rule(
    "np",
    "the EST NUM <nominal>",
    lambda direction, number, phrase: phrase.where(places.superlative(direction))._replace(
        determiner="the", number=number, plural=True
    ),
)
#: There are two balls. What color are the two? = blue
rule("np", "the NUM", lambda _: THEY, cost=4)
#: What color is the odd cube? = green
rule(
    "np",
    "the (odd|different|unique) <head>",
    lambda head: head.where(similarity.ODD_ONE_OUT)._replace(determiner="the"),
    cost=5,
)
#: Is the green cube the same size as a different cube? = yes
rule("np", "a different N", lambda noun: from_noun(noun)._replace(determiner="any", other=True), cost=5)
#: What color is the reflection in the cylinder? = red
rule("np", "[the|a] reflection (in|on) <np>", lambda mirror: THING.where(places.reflected_in(mirror)))
#: Is there a reflection of a cube in the cylinder? = yes
rule("np", "[the|a] reflection of <np> (in|on) <np>", lambda phrase, mirror: phrase.where(places.reflected_in(mirror)))
#: Are the most things small? = yes
rule("np", "the most N", noun_phrases.the_most, cost=4)
#: There are two red cubes. One is metal. What size is the other? = small
rule("np", "the other", lambda: THING._replace(other=True, determiner="the"), cost=4)
#: Is the cylinder the same color as any other? = no
rule("np", "any other", lambda: THING._replace(other=True, determiner="any"), cost=3)
#: There is a cylinder. What color is that cylinder? = yellow
rule("np", "that <head>", noun_phrases.demonstrative, cost=5)
#: There are three cubes. Is any of them green? = yes
rule("np", "(any|one) of they", lambda: THEY._replace(determiner="any"))
#: There are three cubes. Are all of them red? = no
rule("np", "(all|both) of they", lambda: THEY)
#: Are all the the same size? = no
rule("np", "all the", lambda: THINGS._replace(determiner="all"), cost=6)
#: Are there three cubes? = yes
rule("np", "NUM [of the] <nominal>", lambda number, phrase: phrase._replace(number=number, plural=True))
#: Are there only two cubes? = no
rule(
    "np", "only NUM [of the] <nominal>", lambda number, phrase: phrase._replace(number=number, plural=True, exact=True)
)
#: No two balls are the same color = no
rule("np", "no NUM <nominal>", noun_phrases.no_two)
#: Are any two cubes the same color? = yes
rule("np", "any NUM [of the] <nominal>", lambda number, phrase: phrase._replace(number=number, determiner="any"))
#: What color is the one cylinder? = yellow
rule("np", "the one <nominal>", partial(NounPhrase._replace, determiner="the"))
#: What shape is the green? = cube
rule("np", "the A", lambda adjectives: NounPhrase(filters=adjectives, determiner="the"), cost=4)
#: Is there only one ball? = no
rule("np", "(only one|[only] a only) <nominal>", partial(NounPhrase._replace, number=1, determiner="any", exact=True))
#: Is there one cylinder? = yes
rule("np", "one <nominal>", partial(NounPhrase._replace, number=1, determiner="any"))
#: What color is the leftmost? = red
rule("np", "the (EST|ER)", lambda direction: THING.where(places.superlative(direction)), cost=2)
#: What shape is the largest red? = cube
rule(
    "np",
    "the (EST|ER) A",
    lambda direction, adjectives: NounPhrase(filters=adjectives, determiner="the").where(places.superlative(direction)),
    cost=7,
)
#: What color is the leftmost thing of the rubber things? = blue
rule(
    "np",
    "the (EST|ER) <head> of <np>",
    lambda direction, head, phrase: head.where(predicate_nominal(phrase), places.superlative(direction)),
    cost=3,
)
#: What color is the farthest of the cubes? = green
rule("np", "the (EST|ER) [out] of <np>", places.partitive_superlative)
#: There are three cubes. One is green. What color are the other two? = red
rule("np", "the other NUM", lambda _: THINGS._replace(other=True), cost=1)
#: Is the green cube the same size as another? = yes
rule("np", "a other", lambda: THING._replace(other=True, determiner="any"))
#: There is a cylinder. What color is it? = yellow
rule("np", "it", lambda: IT)
#: There are two balls. What color are they? = blue
rule("np", "they", lambda: THEY)

# Lists
for conjunction in ("and", "or"):
    #: Is there a cylinder and a gray cube? = no
    #: Is there a gray cube or a cylinder? = yes
    rule("list", f"<np> [comma] {conjunction} <np>", partial(list_of_two, conjunction), cost=1.5)
    #: Is there a cylinder and a ball and a cube? = yes
    #: Is there a gray cube or a red ball or a cylinder? = yes
    rule("list", f"<np> {conjunction} <list>", partial(coordination.prepend, conjunction), cost=1.5)
#: site: Is there a ladder, a dog or a forklift? = yes
rule("list", "<np> comma <list>", partial(coordination.prepend, None))
#: Are there balls, cubes and cylinders? = yes
rule("list", "<np> <list>", partial(coordination.prepend, None), cost=2.5)
#: site: three people, one forklift = yes
rule("list", "<np> comma <np>", partial(list_of_two, "and"), cost=3)
#: site: Are there people but not a ladder? = yes
rule(
    "list",
    "<np> [comma] and (not|without) <np>",
    lambda first, second: list_of_two("and", first, coordination.negate_phrase(second)),
    cost=1.5,
)
#: site: Are there people, but neither dogs nor ladders? = yes
rule("list", "<np> [comma] and <neither>", partial(list_of_two, "and"), cost=1.5)
#: Is there neither a gray cube nor a red ball? = yes
rule("neither", "neither <np> [comma] [<np> [comma]] nor <np>", coordination.neither_nor, cost=1)
#: Is the green cube large? = no
#: Are neither cubes nor balls yellow? = yes
rule("nps", "(<np>|<neither>)")
#: Are the cylinder and the green cube the same size? = no
rule("nps", "<list>", coordination.with_separate_modifiers)
#: Is there a cylinder or a ball but no gray cube? = yes
rule("nps", "<list> [comma] and <np>", coordination.disjunction_but_no, cost=2)
#: Are there both cubes and balls? = yes
rule("nps", "both <list>", lambda phrases: coordination.with_separate_modifiers(phrases)._replace(exact=True))
#: site: Are there bottles or helmets in the zone? = yes
rule("nps", "<list> <modifier>", coordination.with_common_modifier, cost=0.2)
#: What size is the cylinder? = large
rule("queried", "<np>")
#: What size are the cylinder and the metal cube? = large
rule("queried", "<nps>", cost=2)  # "and" more often joins two descriptions of one thing
#: Are a yellow and a green thing the same size? = no
rule(
    "nps",
    "[both] (a|one) A and (a|one) N",
    lambda adjectives, noun: pair(*noun_phrases.restore_elided_noun(adjectives, noun)),
)
