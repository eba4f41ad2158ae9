"""The grammar of numbers and their bounds, and of the sizes and distances that they measure.

Examples that speak of pixels are about the building site in tests/building_site.py.
"""

from fractions import Fraction
from functools import partial

from neuro_sym_vqa.english.grammar.nouns import rule
from neuro_sym_vqa.english.semantics import claims, measures, places, statements
from neuro_sym_vqa.english.semantics.measures import WAYS, sign_of
from neuro_sym_vqa.english.semantics.quantities import between, bounded
from neuro_sym_vqa.english.semantics.relations import mutual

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
    rule("sign", words, lambda own=sign: own)
#: Are there at most two cubes? = no
rule("bounds", "<sign> <number>", bounded)
#: Are there 3 or more cubes? = yes
rule("bounds", "<number> or more", partial(bounded, ">="))
#: Are there 2 or fewer cubes? = no
rule("bounds", "<number> or less", partial(bounded, "<="))
#: Are there between 2 and 4 cubes? = yes
rule("bounds", "(between <number> and|[from] <number> to) <number>", between)
#: two or three cubes = yes
rule("bounds", "<number> or <number>", measures.either_number, cost=1.5)
#: Are there at least 1 and at most 2 cubes? = no
rule("bounds", "<sign> <number> and <sign> <number>", lambda *p: bounded(*p[:2]).within(bounded(*p[2:])))
#: Which shape occurs two times? = sphere
rule("quantity", "[only] <number>", partial(bounded, "=="))
#: Which shape occurs more than 2 times? = cube
rule("quantity", "<bounds>")

#: Are more than half of the things small? = yes
rule("fraction", "half [of]", lambda: Fraction(1, 2))
#: Are a third of the things metal? = yes
rule("fraction", "PARTS", partial(Fraction, 1))
#: Are two thirds of the cubes red? = yes
rule("fraction", "(NUM FRACTIONS|NUM out of NUM [of])", measures.fraction)
#: Are 50 percent of the red things metal? = yes
rule("fraction", "(<number>|DECIMAL) percent [of]", lambda n: Fraction(str(n)) / 100)
#: Are a quarter of the small things green? = yes
rule("share", "<fraction>", partial(bounded, "=="))
#: Are less than a third of the cubes green? = no
rule("share", "<sign> <fraction>", bounded)
#: site: Does the zone cover between 10 and 30 percent of the picture? = yes
rule(
    "share",
    "(between <number> [percent] and|<number> [percent] to) <number> percent [of]",
    lambda *two: between(*(Fraction(n, 100) for n in two)),
)

# A comparison is a sign, a factor and a measure.
#: Is the cylinder larger than the green cube? = yes
rule("comparison", "ER than", lambda way: (sign_of(way), 1, WAYS[way][0]))
#: site: Is the forklift no taller than the zone? = yes
rule("comparison", "no ER than", lambda way: (sign_of(way, True), 1, WAYS[way][0]))
#: site: Is the zone at least twice as wide as the forklift? = yes
rule("comparison", "<sign> [<factor>] as DIMENSION as", measures.ratio)
#: site: Is the zone more than twice the width of the forklift? = yes
rule("comparison", "<sign> <factor> the MEASURE of", lambda *parts: parts)
#: Are there twice as many rubber things as metal things? = yes
rule("factor", "(TIMES|(NUM|DECIMAL) times)")
#: Are there half as many cylinders as balls? = yes
rule("factor", "half", lambda: 0.5)

#: What color is the cube larger than the green cube? = red
rule("relation", "<comparison> <nps>", places.compared_with, cost=0.3)
#: Is the green cube smaller than the cylinder? = yes
rule("condition", "<comparison> <nps>", places.compared_with)
#: site: How many things are wider than they are tall? = 5
rule("relation", "<comparison> [(it|they) be] DIMENSION", lambda how, way: measures.proportioned(how, WAYS[way][0]))
#: site: Is the zone at least 300 pixels wide? = yes
rule("pixels", "<quantity> UNIT", lambda size, is_square: (size, is_square))
#: site: Is the zone 400 pixels or more in width? = yes
rule("pixels", "<number> UNIT or more", lambda n, is_square: (bounded(">=", n), is_square))
#: site: Is the zone 300 pixels or less in width? = no
rule("pixels", "<number> UNIT or less", lambda n, is_square: (bounded("<=", n), is_square))
#: site: How many people are under 200 px tall? = 1
rule("relation", "<pixels> DIMENSION", lambda pixels, way: measures.measuring(WAYS[way][0], *pixels))
#: site: How many people are 200 pixels in height? = 2
rule("relation", "<pixels> in MEASURE", lambda pixels, measure: measures.measuring(measure, *pixels))
#: site: How many bottles have an area of more than 1000 square pixels? = 4
rule("relation", "(have|with|of-which) [a] MEASURE [of|be] <pixels>", lambda m, pixels: measures.measuring(m, *pixels))
#: site: How many people are taller than 100 pixels? = 2
rule("relation", "<comparison> <number> UNIT", measures.beyond)
#: site: Does the zone cover more than 15% of the picture? = yes
rule("relation", "cover <share> picture", measures.covering)
#: site: Is the zone bigger than half of the picture? = no
rule("relation", "<comparison> <fraction> picture", measures.beyond_a_share)
#: site: Is the width of every bottle under 50 pixels? = yes
rule("measured", "the MEASURE of <np>", lambda measure, phrase: (measure, phrase))
#: site: Is the forklift's width over 100 pixels? = yes
rule("measured", "<np> [whose] MEASURE", lambda phrase, measure: (measure, phrase))
#: site: Is the height of the forklift more than 300 pixels? = no
rule("question", "be <measured> <pixels>", lambda m, pixels: claims.holds(m[1], measures.measuring(m[0], *pixels)))
for verb, modal in (("be", ""), ("must [be]", "must"), ("must not [be]", "not")):
    #: site: The width of the zone is 400 pixels = yes
    #: site: The height of every person must be at least 100 pixels = no
    #: site: Bottle height shall not exceed 45 pixels = no
    rule("clause", f"<measured> {verb} <pixels>", partial(statements.measured, modal))
#: site: What is the width of the zone? = 400
rule("question", "what be <measured>", lambda measured: measures.amount(*measured))
#: site: How tall is the tallest person? = 200
rule("question", "how DIMENSION be <np>", lambda way, phrase: measures.amount(WAYS[way][0], phrase))

#: site: How many people are within 50 pixels of the forklift? = 1
rule("gap", "within <number> UNIT", lambda n, is_square: (bounded("<=", n), is_square))
#: site: How many people are closer than 50 pixels to the forklift? = 1
rule("gap", "FARTHER than <number> UNIT", lambda sign, n, is_square: (bounded(sign, n), is_square))
#: site: How many people are more than 50 pixels away from the forklift? = 2
rule("gap", "<pixels> [away]")
#: site: Is every person at least 10 pixels from the zone? = no
rule("link", "<gap> (of|from|to)", lambda gap: measures.at_a_distance(*gap))
#: site: Are the people at least 20 pixels apart? = yes
rule("relation", "<pixels> apart [from each other]", lambda pixels: mutual(measures.at_a_distance(*pixels)))
#: site: No two people may be closer than 10 pixels = yes
rule(
    "relation",
    "FARTHER than <number> UNIT",
    lambda sign, n, unit: mutual(measures.at_a_distance(bounded(sign, n), unit)),
)
#: site: How far is the forklift from the top shelf? = 110
rule(
    "question",
    "(how far [away] be <np> [away] from <np>|what be the distance (between <np> and|from <np> to) <np>)",
    measures.distance,
)
