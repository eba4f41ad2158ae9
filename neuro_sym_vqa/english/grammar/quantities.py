"""Rules for numbers and their bounds, and for sizes and distances in pixels: "at least 20 pixels wide".

<number>, <factor>       "Three" and "three times", as numbers
<sign>                   "At least", as ">="
<bounds>, <quantity>     "At least three", as a `Quantity`. A quantity may also be a plain number.
<fraction>               "Two thirds", as a `Fraction`
<proportion>             A fraction with any bound, as a `Quantity`
<comparison>             "Taller than", as a `Comparison`
<pixels>, <gap>          A size and a distance, as `Pixels`
<measured>               "The width of the zone", as a `MeasuredSubject`
"""

from fractions import Fraction
from functools import partial

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import claims, measures, places, relations, statements
from neuro_sym_vqa.english.semantics.measures import Comparison, Pixels, measure_of
from neuro_sym_vqa.english.semantics.quantities import between, bounded, doubly_bounded, either_number, fraction
from neuro_sym_vqa.english.semantics.statements import MeasuredSubject

# Numbers and their bounds
#: Are there more than three cubes? = no
rule("number", "NUM")
#: Is there more than one cylinder? = no
rule("number", "(one|a only)", lambda: 1)
for sign, words in {
    ">": "more than",
    "<": "less than",
    ">=": "(at least|(no|not) less than)",
    "<=": "(at most|(no|not) more than)",
}.items():
    #: Are there more than 2 cubes? = yes
    #: Are there fewer than 2 balls? = no
    #: Are there at least 3 cubes? = yes
    #: Are there no more than three cubes? = yes
    rule("sign", words, lambda sign=sign: sign)
#: Are there at most two cubes? = no
rule("bounds", "<sign> <number>", bounded)
#: Are there 3 or more cubes? = yes
rule("bounds", "<number> or more", partial(bounded, ">="))
#: Are there 2 or fewer cubes? = no
rule("bounds", "<number> or less", partial(bounded, "<="))
#: Are there between 2 and 4 cubes? = yes
rule("bounds", "(between <number> and|[from] <number> to) <number>", between)
#: two or three cubes = yes
rule("bounds", "<number> or <number>", either_number, cost=1.5)
#: Are there at least 1 and at most 2 cubes? = no
rule("bounds", "<sign> <number> and <sign> <number>", doubly_bounded)
#: Which shape occurs two times? = sphere
rule("quantity", "[only] <number>", partial(bounded, "=="))
#: Which shape occurs more than 2 times? = cube
rule("quantity", "<bounds>")

# Fractions
#: Are more than half of the things small? = yes
rule("fraction", "half [of]", lambda: Fraction(1, 2))
#: Are a third of the things metal? = yes
rule("fraction", "PARTS", partial(Fraction, 1))
#: Are two thirds of the cubes red? = yes
rule("fraction", "(NUM FRACTIONS|NUM out of NUM [of])", fraction)
#: Are 50 percent of the red things metal? = yes
rule("fraction", "(<number>|DECIMAL) percent [of]", lambda number: Fraction(str(number)) / 100)
#: Are a quarter of the small things green? = yes
rule("proportion", "<fraction>", partial(bounded, "=="))
#: Are less than a third of the cubes green? = no
rule("proportion", "<sign> <fraction>", bounded)
#: site: Does the zone cover between 10 and 30 percent of the picture? = yes
rule(
    "proportion",
    "(between <number> [percent] and|<number> [percent] to) <number> percent [of]",
    lambda low, high: between(Fraction(low, 100), Fraction(high, 100)),
)

# Comparisons by a measure
#: Is the cylinder larger than the green cube? = yes
rule("comparison", "ER than", measures.comparative)
#: site: Is the forklift no taller than the zone? = yes
rule("comparison", "no ER than", measures.negated_comparative)
#: site: Is the zone at least twice as wide as the forklift? = yes
rule("comparison", "<sign> <factor> as DIMENSION as", measures.equative)
#: site: Is the zone at least as wide as the forklift? = yes
rule("comparison", "<sign> as DIMENSION as", lambda sign, adjective: measures.equative(sign, 1, adjective))
#: site: Is the zone more than twice the width of the forklift? = yes
rule("comparison", "<sign> <factor> the MEASURE of", Comparison)
#: Are there twice as many rubber things as metal things? = yes
rule("factor", "(TIMES|(NUM|DECIMAL) times)")
#: Are there half as many cylinders as balls? = yes
rule("factor", "half", lambda: 0.5)

# Sizes
#: What color is the cube larger than the green cube? = red
rule("relation", "<comparison> <nps>", places.compared_with, cost=0.3)
#: Is the green cube smaller than the cylinder? = yes
rule("condition", "<comparison> <nps>", places.compared_with)
#: site: How many things are wider than they are tall? = 5
rule(
    "relation",
    "<comparison> [(it|they) be] DIMENSION",
    lambda comparison, adjective: measures.with_aspect_ratio(comparison, measure_of(adjective)),
)
#: site: Is the zone at least 300 pixels wide? = yes
rule("pixels", "<quantity> UNIT", Pixels)
#: site: Is the zone 400 pixels or more in width? = yes
rule("pixels", "<number> UNIT or more", lambda number, is_square: Pixels(bounded(">=", number), is_square))
#: site: Is the zone 300 pixels or less in width? = no
rule("pixels", "<number> UNIT or less", lambda number, is_square: Pixels(bounded("<=", number), is_square))
#: site: How many people are under 200 px tall? = 1
rule("relation", "<pixels> DIMENSION", lambda pixels, adjective: measures.with_measure(measure_of(adjective), pixels))
#: site: How many people are 200 pixels in height? = 2
rule("relation", "<pixels> in MEASURE", lambda pixels, measure: measures.with_measure(measure, pixels))
#: site: How many bottles have an area of more than 1000 square pixels? = 4
rule("relation", "(have|with|of-which) [a] MEASURE [of|be] <pixels>", measures.with_measure)
#: site: How many people are taller than 100 pixels? = 2
rule("relation", "<comparison> <number> UNIT", measures.compared_with_pixels)
#: site: Does the zone cover more than 15% of the picture? = yes
rule("relation", "cover <proportion> picture", measures.covering)
#: site: Is the zone bigger than half of the picture? = no
rule("relation", "<comparison> <fraction> picture", measures.compared_with_picture)
#: site: Is the width of every bottle under 50 pixels? = yes
rule("measured", "the MEASURE of <np>", MeasuredSubject)
#: site: Is the forklift's width over 100 pixels? = yes
rule("measured", "<np> [whose] MEASURE", lambda phrase, measure: MeasuredSubject(measure, phrase))
#: site: Is the height of the forklift more than 300 pixels? = no
rule(
    "question",
    "be <measured> <pixels>",
    lambda subject, pixels: claims.holds(subject.phrase, measures.with_measure(subject.measure, pixels)),
)
for verb, modal in (("be", ""), ("must [be]", "must"), ("must not [be]", "must not")):
    #: site: The width of the zone is 400 pixels = yes
    #: site: The height of every person must be at least 100 pixels = no
    #: site: Bottle height shall not exceed 45 pixels = no
    rule("clause", f"<measured> {verb} <pixels>", partial(statements.measure_statement, modal))
#: site: What is the width of the zone? = 400
rule("question", "what be <measured>", lambda subject: measures.query_measure(subject.measure, subject.phrase))
#: site: How tall is the tallest person? = 200
rule(
    "question", "how DIMENSION be <np>", lambda adjective, phrase: measures.query_measure(measure_of(adjective), phrase)
)

# Distances
#: site: How many people are within 50 pixels of the forklift? = 1
rule("gap", "within <number> UNIT", lambda number, is_square: Pixels(bounded("<=", number), is_square))
#: site: How many people are closer than 50 pixels to the forklift? = 1
rule("gap", "FARTHER than <number> UNIT", lambda sign, number, is_square: Pixels(bounded(sign, number), is_square))
#: site: How many people are more than 50 pixels away from the forklift? = 2
rule("gap", "<pixels> [away]")
#: site: Is every person at least 10 pixels from the zone? = no
rule("link", "<gap> (of|from|to)", measures.distance_link)
#: site: Are the people at least 20 pixels apart? = yes
rule(
    "relation", "<pixels> apart [from each other]", lambda pixels: relations.reciprocal(measures.distance_link(pixels))
)
#: site: No two people may be closer than 10 pixels = yes
rule(
    "relation",
    "FARTHER than <number> UNIT",
    lambda sign, number, is_square: relations.reciprocal(
        measures.distance_link(Pixels(bounded(sign, number), is_square))
    ),
)
#: site: How far is the forklift from the top shelf? = 110
rule(
    "question",
    "(how far [away] be <np> [away] from <np>|what be the distance (between <np> and|from <np> to) <np>)",
    measures.query_distance,
)
