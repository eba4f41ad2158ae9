"""The grammar of questions that count things or compare counts."""

from functools import partial

from neuro_sym_vqa.english.grammar.nouns import rule
from neuro_sym_vqa.english.semantics import descriptions as d
from neuro_sym_vqa.english.semantics import sentences as s
from neuro_sym_vqa.english.semantics.descriptions import IT, THESE, THINGS, Phrase
from neuro_sym_vqa.english.semantics.terms import SCENE, least_common, most_common, restricted, term
from neuro_sym_vqa.scene.objects import ATTRIBUTES

# Counting
#: How many of the cubes are there? = 3
rule("counted", "[of] [all] [of] [the] <nominal>")
#: How many balls and cylinders are small? = 2
rule(
    "counted",
    "[of] [the] <nominal> (and|or) <nominal>",
    lambda a, b: THINGS.where(d.either(d.being(a), d.being(b))),
    cost=3,
)
#: How many balls are there? = 2
rule("question", "how many <counted> [be [there]]", s.count)
#: How many cubes are red? = 2
rule("question", "how many <counted> [be [there] [that [be]|be]|that be|do] <conditions>", s.count, cost=-0.2)
#: How many different cubes are there? = 3
rule("counted", "different N", d.from_noun)
#: There are three cubes. How many of them are red? = 2
rule("counted", "of they", lambda: IT._replace(plural=True))
#: How many are metal? = 2
rule("question", "how many [be|do] <conditions>", lambda said: s.count(THESE, said), cost=1)
#: How many are there of the cubes? = 3
rule("question", "how many be there [of <np>]", lambda p=THESE: s.count(p))
#: The cylinder is right of how many things? = 2
rule("question", "<np> be <inverse> how many <head>", lambda known, of, head: s.count(head, of(known)))
#: The cylinder has how many things left of it? = 2
rule("question", "<np> have how many <head> <toward> it", lambda known, head, to: s.count(head, to(known)))
#: The green cube matches the shape of how many things? = 2
rule("question", "<np> match the <attrs> of how many <head>", lambda p, names, head: s.count(head, d.sharing(names, p)))
#: How many different colored cubes are there? = 2
rule(
    "question", "how many different <attr> <nominal> [be [there]]", lambda name, p: term("distinct", name, p.objects())
)
#: How many materials are the cubes made of? = 2
rule("question", "how many [different] ATTRS be <np> made of", lambda name, p: term("distinct", name, p.objects()))
#: How many color pairs are there? = 2
rule(
    "question",
    "how many [<attr>] partners [be there]",
    lambda *names: term("pairs", " ".join(names or ATTRIBUTES), SCENE),
)
#: How many pairs of balls are there? = 1
rule(
    "question",
    "how many partners of N [be there]",
    lambda n: term("pairs", " ".join(ATTRIBUTES), d.from_noun(n).objects()),
)
#: How many pairs of cubes have the same size? = 1
rule(
    "question",
    "how many partners [of N] (be|have|share) the same <attrs>",
    lambda *p: term("pairs", " ".join(p[-1]), (d.from_noun(p[0]) if p[1:] else THINGS).objects()),
)
#: Count the small things. = 4
#: Can you count the cubes? = 3
#: How many cubes do we have? = 3
rule("question", "count <counted>", s.count)
#: What is the number of cubes? = 3
#: Number of balls? = 2
rule("question", "[what be] [the] <amount>")
#: How many sizes are there? = 2
rule("question", "how many <kinds> [be [there]|be common]", lambda a: term("distinct", a, SCENE))
#: How many different colors are there? = 4
rule("question", "how many (different|unique) <kinds> [be [there]|be common]", lambda a: term("distinct", a, SCENE))
#: How many colors do the cubes have? = 2
rule(
    "question",
    "how many [different|unique] <kinds> (of <np> [be [there]]|be <np>|do <np> have|be [there] (of|among|in|for) <np>)",
    lambda name, phrase: term("distinct", name, phrase.objects()),
    cost=1,
)
#: How many more cubes are there than balls? = 1
rule(
    "question",
    "how many more <side> [be there] (than|to) [there be] <side> [be there]",
    partial(s.compare_counts, "subtract"),
)
#: What is the number of red things? = 2
rule("amount", "number of <counted>", s.count)
for word, operation in (("plus", "add"), ("minus", "subtract")):
    #: What is the number of cubes plus the number of balls? = 5
    #: What is the number of cubes minus the number of balls? = 1
    rule("amount", f"number of <counted> {word} [the] <amount>", lambda a, b, o=operation: term(o, s.count(a), b))

#: How many fewer cylinders are there than cubes? = 2
rule(
    "question",
    "how many less <side> [be there] than <side> [be there]",
    lambda a, b: s.compare_counts("subtract", b, a),
)
#: How many different colors are metal? = 2
rule(
    "question",
    "how many (different|unique) <kinds> be <conditions>",
    lambda name, condition: term("distinct", name, THINGS.where(condition).objects()),
    cost=2,
)

#: What is the difference between the number of cylinders and the number of cubes? = 2
rule("question", "what be the difference between [the number of] <side> and [the number of] <side>", s.gap)
#: The green cube has the same size as how many things? = 3
rule(
    "question",
    "<np> (be|have|share) the same <attrs> as how many <head>",
    lambda anchor, names, head: s.count(head, d.sharing(names, anchor)),
)

# Comparing numbers
#: Is there more than one color? = yes
rule(
    "question",
    "be there more than one <attr>",
    lambda name: term("greater_than", term("distinct", name, SCENE), s.number(1)),
)
#: Are there more cubes than yellow or green? = yes
rule("side", "A or A", lambda a, b: Phrase(filters=a + b, plural=True, determiner="bare"), cost=5)
#: Are there more rubber things than not cubes? = yes
rule("side", "not N", lambda noun: THINGS.where(d.negated(d.having(noun.filters))), cost=2)
#: Are there more cubes that are red or green? = red
rule("question", "be there more <nominal> that be A or A", s.more_of)
#: Are more of the cubes large or small? = small
rule("question", "be more [of the] <nominal> A or A", s.more_of)
#: Are there more cubes than balls? = yes
rule("side", "[the] <nominal>")
#: Are there more balls and cylinders than red things? = yes
rule("side", "<nominal> and <nominal>", lambda a, b: THINGS.where(d.either(d.being(a), d.being(b))), cost=4)
#: Are there more red cubes than green? = yes
rule("side", "A", lambda filters: Phrase(filters=filters, plural=True, determiner="bare"), cost=1)
for operation, words in (("greater_than", "more"), ("less_than", "less")):
    compare = partial(s.compare_counts, operation)
    #: Are there more balls than cubes? = no
    #: Are there fewer balls than cubes? = yes
    rule("question", f"be [there|the] {words} <side> than [there [be]] <side>", compare)
    #: Is there a greater number of cubes than balls? = yes
    #: Is there a fewer number of cubes than balls? = no
    rule("question", f"be there a {words} number of <side> than [the number of] <side>", compare)
    #: Are there more cubes behind the cylinder than left of the cylinder? = yes
    #: Are there fewer balls behind the cylinder than left of the cylinder? = yes
    rule(
        "question",
        f"be there {words} <head> <modifier> than [there be] <relation>",
        partial(s.compare_places, operation),
        cost=2,
    )
    #: Is the number of cubes greater than the number of balls? = yes
    #: Is the number of cubes less than the number of balls? = no
    rule("question", f"be the number of <side> {words} than [the number of] <side>", compare)
    for pattern, value in (("NUM", None), ("one", 1)):
        #: Are there more than 2 cubes? = yes
        #: Is there more than one cylinder? = no
        #: Are there fewer than 2 balls? = no
        #: Is there less than one gray thing? = yes
        rule(
            "question",
            f"be [there] {words} than {pattern} [of the] <nominal> [<conditions>]",
            lambda *parts, o=operation, v=value: s.against_number(o, *([v] if v else []), *parts),
        )
#: Is the number of balls larger than the number of cubes? = no
rule(
    "question",
    "be the number of <side> ER than [the number of] <side>",
    lambda a, way, b: s.compare_counts("greater_than" if way == "large" else "less_than", a, b),
)
#: Do the cubes outnumber the balls? = yes
rule("question", "do [the] <side> outnumber [the] <side>", partial(s.compare_counts, "greater_than"))
#: Are there as many red things as balls? = yes
rule(
    "question",
    "be [there] ([the|a] (same|equal) number of <side> (and|as [there be [of]]|to [the number of]) <side>"
    "|as many <side> as [there be] <side>"
    "|the number of <side> (the same as|equal to|equal) [the number of] <side>"
    "|the number of <side> and [the number of] <side> (the same|equal))",
    partial(s.compare_counts, "equal_integer"),
)
#: Are there at least 3 cubes? = yes
rule("question", "be there at least NUM <nominal>", lambda n, phrase: s.against_number("greater_than", n - 1, phrase))
#: Are there 3 or more cubes? = yes
rule("question", "be there <number> or more <nominal>", lambda n, p: s.against_number("greater_than", n - 1, p))
#: Are there at most two cubes? = no
#: Are there no more than three cubes? = yes
rule(
    "question",
    "be there ((at most|no more than) <number>|<number> or less) <nominal>",
    lambda n, phrase: s.against_number("less_than", n + 1, phrase),
)
#: Is there at least one gray thing? = no
rule("question", "be there at least one <nominal>", s.exists)
#: Are there twice as many rubber things as metal things? = yes
rule("question", "be there (TIMES|NUM times) as many <side> as [there be] <side>", s.times_as_many)
#: Are there half as many cylinders as balls? = yes
rule("question", "be there half as many <side> as [there be] <side>", lambda a, b: s.times_as_many(2, b, a))
#: How many things are the same shape as the green cube, including the green cube? = 3
rule(
    "question",
    "how many <counted> be <conditions> including <np>",
    lambda things, said, also: s.count(things, d.either(said, d.being(also))),
)
for word, pick in (("more", most_common), ("less", least_common)):
    #: Are there more balls or cubes? = cube
    #: Are there fewer balls or cubes? = sphere
    rule("question", f"[be (there|the)] {word} <side> or [[be there] {word}] <side>", partial(s.choose, pick))
    #: Which is more common, red or green? = red
    #: Which is less common, red or green? = green
    rule(
        "question",
        f"(what|that) [<attr>] (be there {word} of|be {word} common|occurs {word} [common]) <side> or <side>",
        lambda *parts, o=pick: s.choose(o, *parts[-2:]),
    )
    #: Which color has more cubes, red or green? = red
    #: Which color has fewer cubes, red or green? = green
    rule(
        "question",
        f"<wanted> have {word} <nominal> <side> or <side>",
        lambda _, p, a, b, o=pick: restricted(s.choose(o, a, b), p.objects()),
    )

#: Does the number of balls equal the number of red things? = yes
rule(
    "question",
    "do the number of <side> (equal|match) [the number of] <side>",
    partial(s.compare_counts, "equal_integer"),
)
#: Are cubes equal in number to balls? = no
rule("question", "be <side> equal in number to <side>", partial(s.compare_counts, "equal_integer"))
#: Is there an equal number of balls left of the cylinder and right of the cylinder? = yes
rule(
    "question",
    "be there [a|the] (same|equal) number of <head> <modifier> (and|as) <relation>",
    partial(s.compare_places, "equal_integer"),
    cost=2,
)
#: Is there an even number of cubes? = no
rule("question", "be there [a] even number of <counted>", lambda phrase: term("even", s.count(phrase)))
#: Is there an odd number of cubes? = yes
rule("question", "be there [a] odd number of <counted>", lambda phrase: term("not", term("even", s.count(phrase))))
#: Are there two or three cubes? = 3
rule("question", "be there <number> or <number> <nominal>", lambda _, __, phrase: s.count(phrase))
#: The green cube's size is the same as how many things? = 3
rule(
    "question",
    "<np> [be] <attr> be the same as how many <head>",
    lambda p, name, head: s.count(head, d.sharing((name,), p._replace(plural=False))),
)
#: The cylinder is not right of how many things? = 3
rule(
    "question",
    "<np> be not <inverse> how many <head>",
    lambda p, of, head: s.count(head._replace(other=False), d.negated(d.either(of(p), d.being(p)))),
)
#: How many cubes are red are there? = 2
rule("question", "how many <counted> be <conditions> be there", s.count, cost=4)
#: Are there more cubes than any other objects? = no
rule(
    "question",
    "be there more <side> than any other N",
    lambda p, rest: s.compare_counts("greater_than", p, d.from_noun(rest)._replace(other=True)),
)
#: Is there an even number of colors? = yes
rule(
    "question",
    "be there [a] even number of [different] ATTRS",
    lambda name: term("even", term("distinct", name, SCENE)),
)
#: Which number is greater, balls or cubes? = cube
rule("question", "(what|that) number be more <side> or <side>", partial(s.choose, most_common))
#: Which number of cubes is greater, red or green? = red
rule(
    "question",
    "(what|that) number of N be more <side> or <side>",
    lambda n, a, b: restricted(s.choose(most_common, a, b), d.from_noun(n).objects()),
)
#: What is cubes minus balls? = 1
rule("sum", "[the] [number of] <side>", s.count)
#: What is cubes plus balls minus cylinders? = 4
rule("sum", "[the] [number of] <side> plus <sum>", lambda a, b: term("add", s.count(a), b))
#: Balls minus cylinders equals? = 1
rule(
    "question",
    "[what be] <sum> minus [the] [number of] <side> [equal]",
    lambda a, b: term("subtract", a, s.count(b)),
    cost=3,
)
#: Is there an equal number of balls, red things and metal things? = yes
rule("question", "be there [a|the] (same|equal) number of <side> <side> and <side>", s.equal_counts)
#: How many cubes is the cylinder directly behind? = 0
rule("question", "how many <head> (be|do) <np> <inverse>", lambda head, known, of: s.count(head, of(known)), cost=4)
