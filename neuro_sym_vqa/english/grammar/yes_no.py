"""Rules for yes-or-no questions ("Is the cylinder metal?") and alternative ones ("Is it metal or rubber?").

<existential>   What follows "is there", as the `Term` for its existence
<yes-no>        A question of the plainest forms, which can also follow "if ...", as a `Term`
<traits>        "Any trait" or "two traits", as a `Quantity`
"""

from functools import partial

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import (
    choices,
    claims,
    coordination,
    exclusives,
    noun_phrases,
    places,
    relations,
    statements,
    wh_questions,
)
from neuro_sym_vqa.english.semantics.conditions import negate, same_values, with_any_shape
from neuro_sym_vqa.english.semantics.coordination import pair
from neuro_sym_vqa.english.semantics.descriptions import IT, THINGS
from neuro_sym_vqa.english.semantics.quantities import bounded, in_range
from neuro_sym_vqa.english.semantics.terms import term
from neuro_sym_vqa.english.semantics.wh_questions import query

#: Is red the most common color of the cubes? = yes
rule(
    "question",
    "be A the most common <attr> [(of|among|in) <np>]",
    lambda adjectives, attribute, phrase=THINGS: wh_questions.is_most_common(adjectives, attribute, phrase),
)
#: Is there a gray cube? = no
rule("existential", "<nps>", claims.exists)
#: Is there a cube both red and small? = yes
rule("existential", "<nps> <conditions>", claims.exists_with_predicate, cost=3)
#: site: exactly one forklift, in the zone = yes
rule("existential", "<np> comma <relation>", claims.exists_nonrestrictive)
#: Is there a cube is green? = yes
rule("yes-no", "be there <np> be <conditions>", claims.exists, cost=6)
#: site: at most three bottles per shelf = yes
rule("existential", "<np> per <nominal>", claims.exists_per)
#: site: Is there a helmet for each person? = no
rule("existential", "<np> for <np>", claims.exists_for_each)
#: Are there only cubes? = no
rule("existential", "only <nps>", exclusives.only, cost=0.5)
#: Are there cubes and nothing else? = no
rule("existential", "<nps> [comma] and nothing-else", exclusives.and_nothing_else)
#: site: Is there a forklift? = yes
#: site: Does the picture contain a forklift? = yes
rule("yes-no", "(be there|do picture contain) <existential> [there]")
#: site: Is the picture free of dogs? = yes
rule("yes-no", "be picture without <nps>", statements.absent)
#: site: Is the picture empty? = no
rule("yes-no", "be picture empty", lambda: term("not", claims.exists(THINGS)))
#: Is the cylinder metal? = yes
rule("yes-no", "(be|do) <nps> [all|be|both] <conditions>", claims.polar_question)
# In "Do the cube behind the ball and the cylinder match?", "and" joins the subjects.
#: Are the cylinder behind the ball on the left and the metal cube the same size? = yes
rule(
    "yes-no",
    "(be|do) <list> [all|be|both] <conditions>",
    lambda phrases, condition: claims.polar_question(coordination.with_separate_modifiers(phrases), condition),
    cost=-0.5,
)
#: Is any ball blue? = yes
rule("question", "<yes-no>")
#: Is only the cylinder large? = no
rule("question", "(be|do) only <nps> <conditions>", exclusives.only, cost=2)
#: Are any red things visible? = yes
rule("question", "be any <nominal>", claims.exists, cost=0.5)
#: site: Is a forklift or a ladder present? = yes
rule("yes-no", "be <nps> there", claims.exists)
#: Are the cubes all different colors? = no
rule(
    "question", "(be|do) <nps> [all] [have|of|made of] [a] different <attrs> [from each other]", wh_questions.all_differ
)
#: Do the cubes differ in size? = yes
rule(
    "question",
    "do <nps> [all] differ in <attrs>",
    lambda phrase, attributes: term("not", claims.holds(phrase, same_values(attributes))),
)
#: Is the cylinder metal or rubber? = metal
rule("question", "be <np> [all] [made of] A or [made of] A", choices.choose_value, cost=-1)
#: Is the cylinder red or yellow in color? = yellow
rule(
    "question",
    "be <np> A or A in ATTR",
    lambda phrase, first, second, _: choices.choose_value(phrase, first, second),
    cost=-1,
)
#: The cylinder is large or small? = large
rule("question", "<np> be A or A", choices.choose_value)
#: Is the cylinder red in color or yellow in color? = yellow
rule(
    "question",
    "be <np> A in ATTR or A in ATTR",
    lambda phrase, first, _attribute, second, _repeated: choices.choose_value(phrase, first, second),
    cost=-1,
)
#: Is the cylinder closer to the green cube or the red rubber cube? = red
rule("question", "be <np> CLOSEST [the] <compared> or [to|from] [the] <compared>", choices.choose_by_distance)
#: Is the cylinder to the left or to the right of the green cube? = left
#: Is the cylinder in front of or behind the green cube? = front
rule("question", "be <np> (SIDE|EST|REL) or REL <np>", choices.choose_relation, cost=-1)
#: Is the green thing a ball or a cube? = cube
rule(
    "question",
    "be <np> a N or [a] N",
    lambda phrase, first, second: choices.choose_value(phrase, first.filters, second.filters),
)
#: Is the cylinder or the green cube metal? = cylinder
rule("question", "be the <compared> or [the] <compared> <condition>", choices.choose_subject, cost=1)
#: Is the size of the cylinder the same as that of the metal cube? = yes
rule(
    "question",
    "be the <attr> of <np> [be] [the] same (as|with) [that of] <np>",
    lambda attribute, first, second: claims.polar_question(first, same_values((attribute,), second)),
)
#: Is the size of the cylinder the same as the size of the green cube? = no
rule(
    "question",
    "be the <attr> of <np> the same as the <attr> of <np>",
    lambda attribute, first, second_attribute, second: term(
        "equal", attribute, query(attribute, first), query(second_attribute, second)
    ),
)
#: Is the color of the cylinder yellow? = yes
rule("question", "be the <attr> of <np> <conditions>", claims.attribute_is, cost=1)
#: There is a cylinder. Is its size the same as the metal cube? = yes
rule(
    "question",
    "be its <attr> the same as [that of] <np>",
    lambda attribute, other: wh_questions.have_same_value(attribute, IT, other),
)

#: Are the colors of the balls the same? = yes
rule(
    "question",
    "be the (<attr>|<plural-attr>) of <nps> [all] the same",
    lambda attribute, phrase: claims.holds(phrase, same_values((attribute,))),
)

#: Is there a red and a green cube? = yes
rule(
    "question",
    "be there [both] a A and [a] N",
    lambda adjectives, noun: claims.exists(pair(*noun_phrases.restore_elided_noun(adjectives, noun))),
)
#: Are these all rubber? = no
rule("question", "be the all <conditions>", partial(claims.holds, THINGS), cost=4)
#: Are the rubber things in a straight line? = no
rule("question", "be <nps> [all] line", lambda phrase: term("in_line", phrase.referents()))
#: Are the two metal things close by? = no
rule(
    "question", "be <nps> [all] near", lambda phrase: claims.holds(phrase, relations.reciprocal(relations.NEAR)), cost=1
)
#: Can the cylinder be seen? = yes
rule("question", "can <np> be there", claims.exists, cost=3)
#: Can all the cubes be fully seen? = no
rule("question", "can <np> be not hidden", lambda phrase: claims.holds(phrase, negate(places.hidden())))
#: Are the cubes mostly red? = yes
rule(
    "question",
    "be <np> mostly <conditions>",
    lambda phrase, condition: claims.holds(phrase._replace(determiner="most"), condition),
)
#: Can the cylinder roll? = yes
rule("question", "can <nps> [all] SHAPED", lambda subject, shapes: claims.holds(subject, with_any_shape(shapes)))
#: Are all the colors the same? = no
rule(
    "question",
    "be all [of] the <plural-attr> the same",
    lambda attribute: claims.holds(THINGS, same_values((attribute,))),
)
#: Are all the colors different? = no
rule(
    "question",
    "be all [of] the <plural-attr> different",
    lambda attribute: wh_questions.all_differ(THINGS, (attribute,)),
)
#: Are the balls all one color? = yes
rule(
    "question",
    "be <nps> [all] [made of] [only] one <attr>",
    lambda phrase, attribute: claims.holds(phrase, same_values((attribute,))),
)
#: Do the cylinder and the green cube have anything in common? = no
rule("traits", "any [other] [common] trait", lambda: bounded(">=", 1))
#: Do the metal things have only one other trait in common? = yes
rule("traits", "<quantity> [other] [common] trait")
#: Do the small cubes share any traits except material? = no
rule(
    "question",
    "do <nps> (have|share) <traits> [in common] [(except|near) <attrs>]",
    lambda subject, quantity, excepted=(): in_range(quantity, wh_questions.count_in_common(subject, excepted)),
    cost=3,
)
#: Is the volume of the cylinder larger than that of the green cube? = yes
rule("question", "be the volume of <np> ER than [the volume of|that of] <np>", wh_questions.compare_volumes)
#: Is the volume of the green cube more than that of the cylinder? = no
rule(
    "question",
    "be the volume of <np> more than [the volume of|that of] <np>",
    lambda first, second: wh_questions.compare_volumes(first, "large", second),
)
#: Is one cube green? = yes
rule("question", "be one <nominal> <conditions>", claims.exists)
