"""The grammar of questions that ask whether something is so, or which of two things is."""

from functools import partial

from neuro_sym_vqa.english.grammar.nouns import rule
from neuro_sym_vqa.english.semantics import descriptions as d
from neuro_sym_vqa.english.semantics import places, values
from neuro_sym_vqa.english.semantics import sentences as s
from neuro_sym_vqa.english.semantics.descriptions import IT, THINGS
from neuro_sym_vqa.english.semantics.terms import term

#: Is red the most common color of the cubes? = yes
rule(
    "question",
    "be A the most common <attr> [(of|among|in) <np>]",
    lambda a, name, p=THINGS: s.is_most_common(a, name, p),
)
#: Is there a gray cube? = no
rule("question", "be there <np> [there]", s.exists)
#: Is there a cylinder and a gray cube? = no
rule("question", "be there <np> and <np>", lambda a, b: s.exists(d.pair(a, b)), cost=3)
#: Is there a cube both red and small? = yes
rule("question", "be there <np> <conditions>", s.exists, cost=3)
#: Are there only cubes? = no
rule("question", "be there only <subject>", s.nothing_but, cost=2)
#: Is only the cylinder large? = no
rule("question", "(be|do) only <subject> <conditions>", s.nothing_but, cost=2)
#: Are any red things visible? = yes
rule("question", "be any <nominal>", s.exists, cost=0.5)
#: Is the cylinder metal? = yes
rule("question", "(be|do) <subject> [all|be|both] <conditions>", s.asks_whether)
#: Are the cubes all different colors? = no
rule("question", "(be|do) <subject> [all] [have|of|made of] [a] different <attrs> [from each other]", s.all_differ)
#: Do the cubes differ in size? = yes
rule("question", "do <subject> [all] differ in <attrs>", lambda p, names: term("not", s.holds(p, d.sharing(names))))
#: Is the cylinder metal or rubber? = metal
rule("question", "be <np> [all] [made of] A or [made of] A", s.which_of, cost=-1)
#: Is the cylinder red or yellow in color? = yellow
rule("question", "be <np> A or A in ATTR", lambda p, a, b, _: s.which_of(p, a, b), cost=-1)
#: The cylinder is large or small? = large
rule("question", "<np> be A or A", s.which_of)
#: Is the cylinder red in color or yellow in color? = yellow
rule("question", "be <np> A in ATTR or A in ATTR", lambda p, a, _, b, __: s.which_of(p, a, b), cost=-1)
#: Is the cylinder closer to the green cube or the red rubber cube? = red
rule("question", "be <np> CLOSEST [the] <side> or [to|from] [the] <side>", s.which_is_closer)
#: Is the cylinder to the left or to the right of the green cube? = left
#: Is the cylinder in front of or behind the green cube? = front
rule("question", "be <np> (SIDE|EST|REL) or REL <np>", s.which_way, cost=-1)
#: Is the green thing a ball or a cube? = cube
rule("question", "be <np> a N or [a] N", lambda phrase, a, b: s.which_of(phrase, a.filters, b.filters))
#: Is the cylinder or the green cube metal? = cylinder
rule("question", "be the <side> or [the] <side> <condition>", s.which_fits, cost=1)
#: Is the size of the cylinder the same as that of the metal cube? = yes
rule(
    "question",
    "be the <attr> of <np> [be] [the] same (as|with) [that of] <np>",
    lambda name, first, second: s.asks_whether(first, d.sharing((name,), second)),
)
#: Is the size of the cylinder the same as the size of the green cube? = no
rule(
    "question",
    "be the <attr> of <np> the same as the <attr> of <np>",
    lambda a, first, b, second: term("equal", a, s.query(a, first), s.query(b, second)),
)
#: Is the color of the cylinder yellow? = yes
rule("question", "be the <attr> of <np> <conditions>", lambda _, phrase, condition: s.holds(phrase, condition), cost=1)
#: There is a cylinder. Is its size the same as the metal cube? = yes
rule("question", "be its <attr> the same as [that of] <np>", lambda name, other: s.same_value(name, IT, other))

#: Are the colors of the balls the same? = yes
rule(
    "question",
    "be the (<attr>|<kinds>) of <subject> [all] the same",
    lambda name, phrase: s.holds(phrase, d.sharing((name,))),
)

#: Are there both cubes and balls? = yes
rule("question", "be there both <subject>", s.exists)
#: Is there a red and a green cube? = yes
rule("question", "be there [both] a A and [a] N", lambda a, n: s.exists(d.pair(*d.contrasted(a, n))))
#: Is there a cube is green? = yes
rule("question", "be there <np> be <conditions>", s.exists, cost=6)
#: There are three cubes. Are they all red? = no
rule("question", "be they all <conditions>", partial(s.holds, IT._replace(plural=True)))
#: Are these all rubber? = no
rule("question", "be the all <conditions>", partial(s.holds, THINGS), cost=4)
#: Are the rubber things in a straight line? = no
rule("question", "be <subject> [all] line", lambda phrase: term("in_line", phrase.referents()))
#: Are the two metal things close by? = no
rule("question", "be <subject> [all] near", lambda phrase: s.holds(phrase, places.neighbouring()), cost=1)
#: Does the cylinder have more than two cubes behind it? = yes
rule(
    "question",
    "do <np> have <quantity> <head> <toward> it",
    lambda p, n, head, to: values.within(n, s.count(head, to(p))),
    cost=-1,
)
#: Are a third of the things metal? = yes
rule("fraction", "PARTS", lambda parts: (1, parts))
#: Are two thirds of the cubes red? = yes
rule("fraction", "NUM FRACTIONS", lambda n, parts: (n, parts))
#: Are 2 out of 3 things small? = yes
rule("fraction", "NUM out of NUM [of]", lambda n, parts: (n, parts))
for words, test in (("", "equal_integer"), ("more than", "greater_than"), ("less than", "less_than")):
    #: Are a quarter of the small things green? = yes
    #: Are more than a third of the cubes red? = yes
    #: Are less than a third of the cubes green? = no
    rule(
        "question",
        f"be {words} <fraction> [the] <nominal> <conditions>",
        lambda share, p, said, t=test: s.fraction_holds(t, share, p, said),
    )
#: Are less than half of the things metal? = yes
rule("question", "be less than half [of] [the] <nominal> <conditions>", partial(s.fraction_holds, "less_than", (1, 2)))
#: Can the cylinder be seen? = yes
rule("question", "can <np> be there", s.exists, cost=3)
#: Can all the cubes be fully seen? = no
rule("question", "can <np> be not hidden", lambda p: s.holds(p, d.negated(places.placed("hidden_by", THINGS))))
#: Are the cubes mostly red? = yes
rule("question", "be <np> mostly <conditions>", lambda p, said: s.holds(p._replace(determiner="most"), said))
#: Can the cylinder roll? = yes
rule("question", "can <subject> [all] SHAPED", lambda subject, shapes: s.holds(subject, d.shaped(shapes)))
#: Are all the colors the same? = no
rule("question", "be all [of] the <kinds> the same", lambda name: s.holds(THINGS, d.sharing((name,))))
#: Are all the colors different? = no
rule("question", "be all [of] the <kinds> different", lambda name: s.all_differ(THINGS, (name,)))
#: Are the balls all one color? = yes
rule("question", "be <subject> [all] [made of] [only] one <attr>", lambda p, name: s.holds(p, d.sharing((name,))))
#: Do the cylinder and the green cube have anything in common? = no
rule("traits", "any [other] [common] trait", lambda: values.Range(1))
#: Do the metal things have only one other trait in common? = yes
rule("traits", "<quantity> [other] [common] trait")
#: Do the small cubes share any traits except material? = no
rule(
    "question",
    "do <subject> (have|share) <traits> [in common] [(except|near) <attrs>]",
    lambda subject, size, *excepted: values.within(size, s.likenesses(subject, *excepted)),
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
rule("question", "be one <nominal> <conditions>", s.exists)
