"""The grammar of questions that ask whether something is so, or which of two things is."""

from functools import partial

from neuro_sym_vqa.english.grammar.nouns import rule
from neuro_sym_vqa.english.semantics import choices, claims, coordination, places, relations, statements
from neuro_sym_vqa.english.semantics import descriptions as d
from neuro_sym_vqa.english.semantics import sentences as s
from neuro_sym_vqa.english.semantics.coordination import pair
from neuro_sym_vqa.english.semantics.descriptions import IT, THINGS
from neuro_sym_vqa.english.semantics.quantities import bounded, within
from neuro_sym_vqa.english.semantics.terms import term

#: Is red the most common color of the cubes? = yes
rule(
    "question",
    "be A the most common <attr> [(of|among|in) <np>]",
    lambda a, name, p=THINGS: s.is_most_common(a, name, p),
)
#: Is there a gray cube? = no
rule("presence", "<nps>", claims.exists)
#: Is there a cube both red and small? = yes
rule("presence", "<nps> <conditions>", claims.exists_with, cost=3)
#: site: exactly one forklift, in the zone = yes
rule("presence", "<np> comma <relation>", claims.all_of_which)
#: Is there a cube is green? = yes
rule("yes-no", "be there <np> be <conditions>", claims.exists, cost=6)
#: site: at most three bottles per shelf = yes
rule("presence", "<np> per <nominal>", claims.per)
#: site: Is there a helmet for each person? = no
rule("presence", "<np> for <np>", claims.one_for_each)
#: Are there only cubes? = no
rule("presence", "only <nps>", claims.nothing_but, cost=0.5)
#: Are there cubes and nothing else? = no
rule("presence", "<nps> [comma] and nothing-else", claims.and_nothing_else)
#: site: Is there a forklift? = yes
#: site: Does the picture contain a forklift? = yes
rule("yes-no", "(be there|do picture contain) <presence> [there]")
#: site: Is the picture free of dogs? = yes
rule("yes-no", "be picture without <nps>", statements.absent)
#: site: Is the picture empty? = no
rule("yes-no", "be picture empty", lambda: term("not", claims.exists(THINGS)))
#: Is the cylinder metal? = yes
rule("yes-no", "(be|do) <nps> [all|be|both] <conditions>", claims.asks_whether)
# In "Do the cube behind the ball and the cylinder match?", "and" joins the subjects.
#: Are the cylinder behind the ball on the left and the metal cube the same size? = yes
rule(
    "yes-no",
    "(be|do) <list> [all|be|both] <conditions>",
    lambda listed, said: claims.asks_whether(coordination.described_apart(listed), said),
    cost=-0.5,
)
#: Is any ball blue? = yes
rule("question", "<yes-no>")
#: Is only the cylinder large? = no
rule("question", "(be|do) only <nps> <conditions>", claims.nothing_but, cost=2)
#: Are any red things visible? = yes
rule("question", "be any <nominal>", claims.exists, cost=0.5)
#: site: Is a forklift or a ladder present? = yes
rule("yes-no", "be <nps> there", claims.exists)
#: Are the cubes all different colors? = no
rule("question", "(be|do) <nps> [all] [have|of|made of] [a] different <attrs> [from each other]", s.all_differ)
#: Do the cubes differ in size? = yes
rule("question", "do <nps> [all] differ in <attrs>", lambda p, names: term("not", claims.holds(p, d.sharing(names))))
#: Is the cylinder metal or rubber? = metal
rule("question", "be <np> [all] [made of] A or [made of] A", choices.which_of, cost=-1)
#: Is the cylinder red or yellow in color? = yellow
rule("question", "be <np> A or A in ATTR", lambda p, a, b, _: choices.which_of(p, a, b), cost=-1)
#: The cylinder is large or small? = large
rule("question", "<np> be A or A", choices.which_of)
#: Is the cylinder red in color or yellow in color? = yellow
rule("question", "be <np> A in ATTR or A in ATTR", lambda p, a, _, b, __: choices.which_of(p, a, b), cost=-1)
#: Is the cylinder closer to the green cube or the red rubber cube? = red
rule("question", "be <np> CLOSEST [the] <side> or [to|from] [the] <side>", choices.which_is_closer)
#: Is the cylinder to the left or to the right of the green cube? = left
#: Is the cylinder in front of or behind the green cube? = front
rule("question", "be <np> (SIDE|EST|REL) or REL <np>", choices.which_way, cost=-1)
#: Is the green thing a ball or a cube? = cube
rule("question", "be <np> a N or [a] N", lambda phrase, a, b: choices.which_of(phrase, a.filters, b.filters))
#: Is the cylinder or the green cube metal? = cylinder
rule("question", "be the <side> or [the] <side> <condition>", choices.which_fits, cost=1)
#: Is the size of the cylinder the same as that of the metal cube? = yes
rule(
    "question",
    "be the <attr> of <np> [be] [the] same (as|with) [that of] <np>",
    lambda name, first, second: claims.asks_whether(first, d.sharing((name,), second)),
)
#: Is the size of the cylinder the same as the size of the green cube? = no
rule(
    "question",
    "be the <attr> of <np> the same as the <attr> of <np>",
    lambda a, first, b, second: term("equal", a, s.query(a, first), s.query(b, second)),
)
#: Is the color of the cylinder yellow? = yes
rule("question", "be the <attr> of <np> <conditions>", claims.has_value, cost=1)
#: There is a cylinder. Is its size the same as the metal cube? = yes
rule("question", "be its <attr> the same as [that of] <np>", lambda name, other: s.same_value(name, IT, other))

#: Are the colors of the balls the same? = yes
rule(
    "question",
    "be the (<attr>|<kinds>) of <nps> [all] the same",
    lambda name, phrase: claims.holds(phrase, d.sharing((name,))),
)

#: Is there a red and a green cube? = yes
rule("question", "be there [both] a A and [a] N", lambda a, n: claims.exists(pair(*d.contrasted(a, n))))
#: Are these all rubber? = no
rule("question", "be the all <conditions>", partial(claims.holds, THINGS), cost=4)
#: Are the rubber things in a straight line? = no
rule("question", "be <nps> [all] line", lambda phrase: term("in_line", phrase.referents()))
#: Are the two metal things close by? = no
rule("question", "be <nps> [all] near", lambda phrase: claims.holds(phrase, relations.mutual(relations.NEAR)), cost=1)
#: Can the cylinder be seen? = yes
rule("question", "can <np> be there", claims.exists, cost=3)
#: Can all the cubes be fully seen? = no
rule("question", "can <np> be not hidden", lambda p: claims.holds(p, d.negated(places.placed("hidden_by", THINGS))))
#: Are the cubes mostly red? = yes
rule("question", "be <np> mostly <conditions>", lambda p, said: claims.holds(p._replace(determiner="most"), said))
#: Can the cylinder roll? = yes
rule("question", "can <nps> [all] SHAPED", lambda subject, shapes: claims.holds(subject, d.shaped(shapes)))
#: Are all the colors the same? = no
rule("question", "be all [of] the <kinds> the same", lambda name: claims.holds(THINGS, d.sharing((name,))))
#: Are all the colors different? = no
rule("question", "be all [of] the <kinds> different", lambda name: s.all_differ(THINGS, (name,)))
#: Are the balls all one color? = yes
rule("question", "be <nps> [all] [made of] [only] one <attr>", lambda p, name: claims.holds(p, d.sharing((name,))))
#: Do the cylinder and the green cube have anything in common? = no
rule("traits", "any [other] [common] trait", lambda: bounded(">=", 1))
#: Do the metal things have only one other trait in common? = yes
rule("traits", "<quantity> [other] [common] trait")
#: Do the small cubes share any traits except material? = no
rule(
    "question",
    "do <nps> (have|share) <traits> [in common] [(except|near) <attrs>]",
    lambda subject, size, *excepted: within(size, s.likenesses(subject, *excepted)),
    cost=3,
)
#: Is the volume of the cylinder larger than that of the green cube? = yes
rule("question", "be the volume of <np> ER than [the volume of|that of] <np>", s.compare_bulk)
#: Is the volume of the green cube more than that of the cylinder? = no
rule(
    "question",
    "be the volume of <np> more than [the volume of|that of] <np>",
    lambda a, b: s.compare_bulk(a, "large", b),
)
#: Is one cube green? = yes
rule("question", "be one <nominal> <conditions>", claims.exists)
