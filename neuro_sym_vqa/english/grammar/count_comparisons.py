"""Rules that compare counts or do arithmetic with them: "Are there more cubes than balls?".

<compared>           One side of a comparison, as a `NounPhrase`. Its noun may be elided: "than green".
<ratio>, <as-many>   "More" and "twice as many", as a `Ratio`
<count-relation>     "Greater than" or "the same as" between two numbers, as a `Ratio`
<count-comparison>   "More cubes than balls", as a `Term`
<count-claim>        "Cubes must outnumber balls", as a `Term`
<sum>                "Cubes plus balls", as a `Term`
"""

from functools import partial

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import choices, coordination, counting
from neuro_sym_vqa.english.semantics.conditions import disjoin, negate, predicate_nominal, same_values, with_values
from neuro_sym_vqa.english.semantics.counting import count
from neuro_sym_vqa.english.semantics.descriptions import THINGS, NounPhrase
from neuro_sym_vqa.english.semantics.measures import sign_of
from neuro_sym_vqa.english.semantics.noun_phrases import from_noun
from neuro_sym_vqa.english.semantics.quantities import in_range
from neuro_sym_vqa.english.semantics.terms import SCENE, least_common, most_common, restrict_domain, term

#: Are there more cubes than yellow or green? = yes
rule(
    "compared",
    "A or A",
    lambda first, second: NounPhrase(filters=first + second, plural=True, determiner="bare"),
    cost=5,
)
#: Are there more rubber things than not cubes? = yes
rule("compared", "not N", lambda noun: THINGS.where(negate(with_values(noun.filters))), cost=2)
#: Are there more cubes that are red or green? = red
rule("question", "be there more <nominal> that be A or A", choices.choose_commoner_value)
#: Are more of the cubes large or small? = small
rule("question", "be more [of the] <nominal> A or A", choices.choose_commoner_value)
#: Are there more cubes than balls? = yes
rule("compared", "[the] <nominal>")
#: Are there more balls and cylinders than red things? = yes
rule("compared", "<list>", coordination.as_union, cost=0.5)
#: Are there more cubes than any other objects? = no
rule("compared", "any other N", lambda rest: from_noun(rest)._replace(other=True))
#: Are there more red cubes than green? = yes
rule("compared", "A", lambda adjectives: NounPhrase(filters=adjectives, plural=True, determiner="bare"), cost=1)
# A ratio is a sign and a factor, as in `counting.Ratio`.
for sign, words in {">": "more", "<": "less", "<=": "no more", ">=": "no less"}.items():
    #: Are there more balls than cubes? = no
    #: Are there fewer balls than cubes? = yes
    #: Are there no more balls than cubes? = yes
    #: Are there no fewer balls than cubes? = no
    rule("ratio", words, lambda sign=sign: (sign, 1))
#: Is the number of balls larger than the number of cubes? = no
rule("ratio", "ER", lambda adjective: (sign_of(adjective), 1))
#: Are there as many red things as balls? = yes
rule("as-many", "[<factor>] as many", lambda factor=1: ("==", factor))
#: Are there at least twice as many cubes as cylinders? = yes
rule("as-many", "<sign> [<factor>] as many", lambda sign, factor=1: (sign, factor))
#: Is there an equal number of balls and red things? = yes
rule("as-many", "[the|a] (same|equal) number of", lambda: ("==", 1))
#: Is there a greater number of cubes than balls? = yes
rule(
    "count-comparison",
    "(<ratio> <compared> than|a <ratio> number of <compared> than|<as-many> <compared> (as|and|to)) [there [be] [of]] "
    "[the number of] <compared>",
    counting.compare_counts,
)
#: Are there more cubes behind the cylinder than left of the cylinder? = yes
rule(
    "count-comparison",
    "(<ratio> <head> <modifier> than|<as-many> <head> <modifier> (as|and)) [there be] <relation>",
    lambda ratio, head, first, second: counting.compare_counts(ratio, head.where(first), head.where(second)),
    cost=2,
)
#: Are there more cubes than balls? = yes
rule("existential", "<count-comparison>")
#: Are the more cubes than balls? = yes
rule("question", "be [the] <count-comparison>")
#: Is the number of cubes greater than the number of balls? = yes
rule("count-relation", "<ratio> than")
#: Is the number of balls the same as the number of red things? = yes
rule("count-relation", "(the same as|equal [to]|match|equal in number to)", lambda: ("==", 1))
#: Is the number of cubes at least twice the number of cylinders? = yes
rule("count-relation", "<sign> [<factor>]", lambda sign, factor=1: (sign, factor), cost=0.5)
# Each of these comes as a question and as a statement.
for category, start, verb in (("question", "(be|do)", ""), ("count-claim", "", "[must] [be]")):
    #: Does the number of balls equal the number of red things? = yes
    #: The number of balls is less than the number of cubes = yes
    rule(
        category,
        f"{start} (the number of <compared> {verb} <count-relation> [the number of]"
        f"|<compared> {verb} <count-relation> the number of) <compared>",
        lambda first, ratio, second: counting.compare_counts(ratio, first, second),
    )
    #: Is the number of balls and the number of red things the same? = yes
    #: The numbers of balls and red things must match = yes
    rule(
        category,
        f"{start} (the number of <compared> and [the number of] <compared> {verb} (the same|equal|match)"
        f"|<compared> {verb} equal in number to <compared>)",
        partial(counting.compare_counts, ("==", 1)),
    )
    #: Do the cubes outnumber the balls? = yes
    #: Balls outnumber cubes = no
    rule(category, f"{start} <compared> {verb} outnumber <compared>", partial(counting.compare_counts, (">", 1)))
#: Balls must never outnumber cubes = yes
rule("count-claim", "<compared> (must|do) not outnumber <compared>", partial(counting.compare_counts, ("<=", 1)))
#: Is the number of cubes more than 2? = yes
rule("question", "be the <amount> <quantity>", lambda amount, quantity: in_range(quantity, amount))
#: How many things are the same shape as the green cube, including the green cube? = 3
rule(
    "question",
    "how many <counted> be <conditions> including <np>",
    lambda things, condition, also: count(things, disjoin(condition, predicate_nominal(also))),
)
for word, pick in (("more", most_common), ("less", least_common)):
    more_common = f"(be there {word} of|be {word} common|occurs {word} [common])"
    #: Are there more balls or cubes? = cube
    #: Are there fewer balls or cubes? = sphere
    rule(
        "question",
        f"[be (there|the)] {word} <compared> or [[be there] {word}] <compared>",
        partial(choices.choose_by_count, pick),
    )
    #: Which is more common, red or green? = red
    #: Which is less common, red or green? = green
    rule("question", f"(what|that) {more_common} <compared> or <compared>", partial(choices.choose_by_count, pick))
    #: Which color is more common, red or green? = red
    #: Which color is less common, red or green? = green
    rule(
        "question",
        f"(what|that) <attr> {more_common} <compared> or <compared>",
        lambda _, first, second, pick=pick: choices.choose_by_count(pick, first, second),
    )

#: Is there an even number of cubes? = no
rule("question", "be there [a] even number of <counted>", lambda phrase: term("even", count(phrase)))
#: Is there an odd number of cubes? = yes
rule("question", "be there [a] odd number of <counted>", lambda phrase: term("not", term("even", count(phrase))))
#: Are there two or three cubes? = 3
rule("question", "be there <number> or <number> <nominal>", lambda _low, _high, phrase: count(phrase))
#: The green cube's size is the same as how many things? = 3
rule(
    "question",
    "<np> [be] <attr> be the same as how many <head>",
    lambda phrase, attribute, head: count(head, same_values((attribute,), phrase._replace(plural=False))),
)
#: The cylinder is not right of how many things? = 3
rule(
    "question",
    "<np> be not <inverse> how many <head>",
    lambda subject, relation, head: count(
        head._replace(other=False), negate(disjoin(relation(subject), predicate_nominal(subject)))
    ),
)
#: How many cubes are red are there? = 2
rule("question", "how many <counted> be <conditions> be there", count, cost=4)
#: Is there an even number of colors? = yes
rule(
    "question",
    "be there [a] even number of [different] ATTRS",
    lambda attribute: term("even", term("distinct", attribute, SCENE)),
)
#: Which number is greater, balls or cubes? = cube
rule("question", "(what|that) number be more <compared> or <compared>", partial(choices.choose_by_count, most_common))
#: Which number of cubes is greater, red or green? = red
rule(
    "question",
    "(what|that) number of N be more <compared> or <compared>",
    lambda noun, first, second: restrict_domain(
        choices.choose_by_count(most_common, first, second), from_noun(noun).objects()
    ),
)
#: What is cubes minus balls? = 1
rule("sum", "[the] [number of] <compared>", count)
#: What is cubes plus balls minus cylinders? = 4
rule("sum", "[the] [number of] <compared> plus <sum>", lambda phrase, rest: term("add", count(phrase), rest))
#: Balls minus cylinders equals? = 1
rule(
    "question",
    "[what be] <sum> minus [the] [number of] <compared> [equal]",
    lambda total, phrase: term("subtract", total, count(phrase)),
    cost=3,
)
#: Is there an equal number of balls, red things and metal things? = yes
rule("question", "be there [a|the] (same|equal) number of <compared> <compared> and <compared>", counting.equal_counts)
