"""The grammar of noun phrases.

Each rule pairs a pattern of symbols with what it means. A cost settles ambiguity: a modifier goes
with the nearest noun, and "or" joins the largest parts.

The examples, in all these files, are about this scene. From left to right, it has a large red metal cube, a small blue
rubber ball (the nearest), a large yellow metal cylinder, a small red rubber cube (half hidden by it), another such
ball, and a small green rubber cube (the farthest). Those that begin with "site:" are about tests/building_site.py.
"""

from functools import partial

from neuro_sym_vqa.english.chart_parser import Grammar
from neuro_sym_vqa.english.semantics import coordination, places, relations, similarity
from neuro_sym_vqa.english.semantics import descriptions as d
from neuro_sym_vqa.english.semantics.coordination import pair
from neuro_sym_vqa.english.semantics.descriptions import IT, THING, THINGS, Phrase
from neuro_sym_vqa.english.semantics.quantities import bounded
from neuro_sym_vqa.scene.objects import ATTRIBUTES

GRAMMAR = Grammar()
rule = GRAMMAR.add


# Attributes
#: What color is the cylinder? = yellow
rule("attr", "ATTR")
#: What shape is the green thing? = cube
rule("attr", "shape", lambda: "shape")
#: How many colors are there? = 4
rule("kinds", "ATTRS")
#: How many different shapes are there? = 3
rule("kinds", "shapes", lambda: "shape")
#: Are the balls the same color? = yes
rule("attrs", "(<attr>|<kinds>)", lambda name: (name,))
#: Are the red things the same shape and size? = no
rule("attrs", "<attr> [and] [a|its] <attrs>", lambda name, rest: (name, *rest))

# Nouns with their modifiers
#: Is there a green cube? = yes
rule("head", "N", d.from_noun)
#: What color is the shape behind the small red cube? = green
rule("head", "(shape|one)", lambda: THING, cost=1)
#: How many shapes are red? = 2
rule("head", "shapes", lambda: THINGS, cost=1)
#: How many red and green cubes are there? = 3
rule("head", "A and N", d.either_kind, cost=2)
#: How many yellow or blue things are there? = 3
rule("head", "A or N", lambda a, n: d.either_kind(a, n, "or"), cost=2)
#: How many other things are the same shape as the green cube? = 2
rule("head", "other <head>", lambda head: head._replace(other=True))
#: What color is the leftmost rubber thing? = blue
rule("head", "EST <head>", lambda way, head: head.where(places.extreme(way)))
#: What color is the larger cube? = red
rule("head", "ER [ATTR] <head>", lambda way, *rest: rest[-1].where(places.comparative(way)))
#: How many curved things are there? = 3
rule("head", "SHAPED <head>", lambda shapes, head: head.where(d.shaped(shapes)))
#: What color are the two same colored cubes? = red
rule("head", "same <attr> <head>", lambda name, head: head.where(d.sharing((name,))), cost=2)
#: How many blue matching things are there? = 2
rule("head", "A same <head>", lambda a, head: head.where(d.having(a), similarity.matching()), cost=3)
#: What color are the identical things? = blue
rule(
    "head",
    "[A] identical N",
    lambda *p: d.from_noun(p[-1]).where(*map(d.having, p[:-1]), d.sharing(ATTRIBUTES)),
    cost=3,
)
#: What shape is the red hidden thing? = cube
rule("head", "A hidden <head>", lambda a, head: head.where(d.having(a), places.placed("hidden_by", THINGS)), cost=2)
#: Is there a green color? = yes
rule("head", "A ATTR", lambda a, _: Phrase(filters=a), cost=5)
#: What color is the pair? = blue
rule(
    "head",
    "partner [of N]",
    lambda n=None: (d.from_noun(n) if n else THINGS).where(similarity.matching())._replace(plural=True),
    cost=5,
)
#: What color is the rubber leftmost thing? = blue
rule("head", "A (EST|ER) <head>", lambda a, way, head: head.where(d.having(a), places.extreme(way)))
#: What color is the second farthest thing? = red
rule("head", "ORD EST <head>", lambda place, way, head: head.where(places.extreme(way, place)))
#: What color is the third thing from the left? = yellow
rule("head", "ORD <head> FROM", lambda place, head, side: head.where(places.extreme(side, place)))
#: What color is the partially hidden thing? = red
rule("head", "hidden <head>", lambda head: head.where(places.placed("hidden_by", THINGS)))
#: What size are the two touching cubes? = small
rule("head", "near <head>", lambda head: head.where(relations.mutual(relations.NEAR)), cost=6)
#: How many fully visible cubes are there? = 2
rule("head", "not hidden <head>", lambda head: head.where(d.negated(places.placed("hidden_by", THINGS))))
#: site: Are there overlapping bottles? = no
rule("head", "MUTUAL <head>", lambda name, head: head.where(relations.mutual(relations.relation(name))))
#: site: How many empty shelves are there? = 0
rule("head", "empty <head>", lambda head: head.where(relations.empty()))
#: What shape are the matching things? = sphere
rule("head", "same N", similarity.matched, cost=3)
#: Is there a red ball? = no
rule("nominal", "<head>")
#: How many cubes right of the cylinder are there? = 2
rule("nominal", "<head> <modifier>", Phrase.where)
#: What color is the thing right of the cylinder and in front of the metal cube? = blue
rule("nominal", "<head> <modifier> [comma] [and] <modifier>", Phrase.where, cost=2)
#: site: How many people in the zone with no vest are there? = 0
rule("nominal", "<head> <relation> <relation>", Phrase.where, cost=0.9)
#: How many things right of the cylinder other than the green one are there? = 2
rule("nominal", "<head> <modifier> [comma] <exception>", Phrase.where, cost=-0.5)
#: site: How many people near the forklift or in the zone are there? = 1
rule("nominal", "<head> <relation> or <relation>", lambda head, *two: head.where(d.either(*two)), cost=3.5)
#: What size is the cube left of the cylinder? = large
rule("modifier", "<relation>")
#: What shape is the thing the same size as the cylinder? = cube
rule("modifier", "the same <attrs> as <np>", d.sharing, cost=4)
#: What size is the thing in the same color as the metal cube? = small
rule("modifier", "in [the] same <attrs> [as <np>]", d.sharing, cost=2)
#: What color are the two cubes the same color? = red
rule("modifier", "the same <attrs>", d.sharing, cost=7)
#: How many cubes in this are red? = 2
rule("modifier", "(in|of) the", lambda: d.having(()), cost=6)  # "in this", "of these"
#: What shape is the thing of yellow color? = cylinder
rule("modifier", "of A [ATTR]", lambda a, _=None: d.having(a), cost=4)
#: What color are the two cubes to share a color? = red
rule("modifier", "to share [a] <attrs>", d.sharing)
#: What color is the cube unlike the others? = green
rule("modifier", "<odd>", lambda _: similarity.ODD, cost=4)
#: What color is the small cube doesn't have another cube of the same color? = green
rule("modifier", "do not <condition>", d.negated, cost=6)
#: What shape is the thing in yellow? = cylinder
rule("modifier", "in A [ATTR]", lambda a, _=None: d.having(a), cost=3)
#: What size is the cube the cylinder is right of? = large
rule("modifier", "<np> be <inverse>", lambda known, of: d.of_just_these(of(known)), cost=5)
#: What size is the cube that is green? = small
rule("modifier", "[comma] that <relative>", d.of_just_these)

#: site: Is there a person with a helmet who is in the zone? = yes
rule("modifier", "[comma] who <relative>", d.of_a_person)

#: What color is the closest cube to the green cube? = red
rule("nominal", "EST <head> (to|[away] from) <np>", places.closest_to)
#: What color is the largest thing on the left? = red
rule("nominal", "EST <head> SIDE", places.extreme_at)
#: What color is the farthest thing away? = green
rule("nominal", "EST <head> away", lambda way, head: head.where(places.extreme(way)))
#: What color is the second cube on the left? = red
rule("nominal", "ORD <head> SIDE", lambda place, head, side: head.where(places.extreme(side, place)))
#: What color is the small cube with corners, on the right, in the back? = green
rule("nominal", "<head> <modifier> [and] <modifier> [and] <modifier>", Phrase.where, cost=3.5)
#: Is there a large version of the green cube? = no
rule("version", "A partner", lambda a: Phrase(filters=a))
#: Is there a smaller version of the green cube? = no
rule("version", "ER partner", lambda way: THING.where(places.comparative(way)))
#: Is there a twin of the leftmost ball? = yes
rule("version", "(partner|match)", lambda: THING)
#: Is there a copy of the cylinder? = no
rule("nominal", "<version> (of|for|to) <np>", similarity.twin_of)
#: Is there an identical thing to the nearest ball? = yes
rule("nominal", "(same|identical) <head> (for|to|as) <np>", similarity.twin_of, cost=2)

# Noun phrases
for word, pattern in {
    "the": "the [only|one and only]",
    "any": "(a|any [one] [of] [the]|one of the)",
    "all": "[the] all [of]",
    "most": "(most [of] [the]|[the|a] majority of [the])",
    "half": "half [of] [the]",
    "no": "(no|none of the|neither [of the]|not a only)",
}.items():
    #: Is the cylinder large? = yes
    #: Is any ball red? = no
    #: Are all cubes red? = no
    #: Are most cubes red? = yes
    #: Are half of the red things metal? = yes
    #: Are no balls large? = yes
    rule("np", f"{pattern} <nominal>", partial(Phrase._replace, determiner=word))
#: Are all the cubes red? = no
rule("np", "[the] all [of] the <nominal>", partial(Phrase._replace, determiner="all", is_definite=True))
#: Are both balls blue? = yes
rule("np", "both [of] [the] <nominal>", coordination.both_of, cost=1.5)
#: Is at least one cube green? = yes
rule("np", "<bounds> [of] [the] <nominal>", d.numbering)
#: Are there 2 cubes or more? = yes
rule("np", "<number> <head> or more", lambda n, p: d.numbering(bounded(">=", n), p))
#: Are at least half of the cubes red? = yes
rule("np", "<share> [all] [the] <nominal>", lambda size, p: p._replace(determiner="share", quantity=size), cost=0.5)
#: Are there red cubes? = yes
rule("np", "<nominal>", cost=1)
#: What color are the two balls? = blue
rule(
    "np",
    "the [only] NUM <nominal>",
    lambda n, p: p._replace(determiner="the", number=n, plural=True),
)
#: Are all three of the cubes small? = no
rule(
    "np",
    "((all [of] [the]|both [of] the) NUM|all NUM of the) <nominal>",
    lambda n, p: p._replace(determiner="the", number=n, plural=True, exact=True),
)
#: Are the other two metal things large? = yes
rule("np", "the other NUM <nominal>", lambda _, p: p._replace(determiner="the", plural=True, other=True))
#: What color are the nearest two things? = blue
rule(
    "np",
    "the EST NUM <nominal>",
    lambda way, n, p: p.where(places.extreme(way))._replace(determiner="the", number=n, plural=True),
)
#: There are two balls. What color are the two? = blue
rule("np", "the NUM", lambda _: IT._replace(plural=True), cost=4)
#: What color is the odd cube? = green
rule(
    "np",
    "the (odd|different|unique) <head>",
    lambda head: head.where(similarity.ODD)._replace(determiner="the"),
    cost=5,
)
#: Is the green cube the same size as a different cube? = yes
rule("np", "a different N", lambda noun: d.from_noun(noun)._replace(determiner="any", other=True), cost=5)
#: What color is the reflection in the cylinder? = red
rule("np", "[the|a] reflection (in|on) <np>", lambda mirror: THING.where(places.reflected_in(mirror)))
#: Is there a reflection of a cube in the cylinder? = yes
rule("np", "[the|a] reflection of <np> (in|on) <np>", lambda p, mirror: p.where(places.reflected_in(mirror)))
#: Are the most things small? = yes
rule("np", "the most N", d.the_most, cost=4)
#: There are two red cubes. One is metal. What size is the other? = small
rule("np", "the other", lambda: THING._replace(other=True, determiner="the"), cost=4)
#: Is the cylinder the same color as any other? = no
rule("np", "any other", lambda: THING._replace(other=True, determiner="any"), cost=3)
#: There is a cylinder. What color is that cylinder? = yellow
rule("np", "that <head>", d.pointed_at, cost=5)
#: There are three cubes. Is any of them green? = yes
rule("np", "(any|one) of they", lambda: IT._replace(plural=True, determiner="any"))
#: There are three cubes. Are all of them red? = no
rule("np", "(all|both) of they", lambda: IT._replace(plural=True))
#: Are all the the same size? = no
rule("np", "all the", lambda: THINGS._replace(determiner="all"), cost=6)
#: Are there three cubes? = yes
rule("np", "NUM [of the] <nominal>", lambda n, p: p._replace(number=n, plural=True))
#: Are there only two cubes? = no
rule("np", "only NUM [of the] <nominal>", lambda n, p: p._replace(number=n, plural=True, exact=True))
#: No two balls are the same color = no
rule("np", "no NUM <nominal>", coordination.no_two)
#: Are any two cubes the same color? = yes
rule("np", "any NUM [of the] <nominal>", lambda n, p: p._replace(number=n, determiner="any"))
#: What color is the one cylinder? = yellow
rule("np", "the one <nominal>", partial(Phrase._replace, determiner="the"))
#: What shape is the green? = cube
rule("np", "the A", lambda filters: Phrase(filters=filters, determiner="the"), cost=4)
#: Is there only one ball? = no
rule("np", "(only one|[only] a only) <nominal>", partial(Phrase._replace, number=1, determiner="any", exact=True))
#: Is there one cylinder? = yes
rule("np", "one <nominal>", partial(Phrase._replace, number=1, determiner="any"))
#: What color is the leftmost? = red
rule("np", "the (EST|ER)", lambda way: THING.where(places.extreme(way)), cost=2)
#: What shape is the largest red? = cube
rule("np", "the (EST|ER) A", lambda way, a: Phrase(filters=a, determiner="the").where(places.extreme(way)), cost=7)
#: What color is the leftmost thing of the rubber things? = blue
rule("np", "the (EST|ER) <head> of <np>", lambda way, head, p: head.where(d.being(p), places.extreme(way)), cost=3)
#: What color is the farthest of the cubes? = green
rule(
    "np",
    "the (EST|ER) [out] of <np>",
    places.extreme_one_of,
)
#: There are three cubes. One is green. What color are the other two? = red
rule("np", "the other NUM", lambda _: THINGS._replace(other=True), cost=1)
#: Is the green cube the same size as another? = yes
rule("np", "a other", lambda: THING._replace(other=True, determiner="any"))
#: There is a cylinder. What color is it? = yellow
rule("np", "it", lambda: IT)
#: There are two balls. What color are they? = blue
rule("np", "they", lambda: IT._replace(plural=True))

# Lists
for joint in ("and", "or"):
    #: Is there a cylinder and a gray cube? = no
    #: Is there a gray cube or a cylinder? = yes
    rule("list", f"<np> [comma] {joint} <np>", lambda *two, own=joint: (own, two), cost=1.5)
    #: Is there a cylinder and a ball and a cube? = yes
    #: Is there a gray cube or a red ball or a cylinder? = yes
    rule("list", f"<np> {joint} <list>", partial(coordination.prefixed, joint), cost=1.5)
#: site: Is there a ladder, a dog or a forklift? = yes
rule("list", "<np> comma <list>", partial(coordination.prefixed, None))
#: Are there balls, cubes and cylinders? = yes
rule("list", "<np> <list>", partial(coordination.prefixed, None), cost=2.5)
#: site: three people, one forklift = yes
rule("list", "<np> comma <np>", lambda *two: ("and", two), cost=3)
#: site: Are there people but not a ladder? = yes
rule(
    "list",
    "<np> [comma] and (not|without) <np>",
    lambda one, other: ("and", (one, coordination.denied(other))),
    cost=1.5,
)
#: site: Are there people, but neither dogs nor ladders? = yes
rule("list", "<np> [comma] and <neither>", lambda *two: ("and", two), cost=1.5)
#: Is there neither a gray cube nor a red ball? = yes
rule("neither", "neither <np> [comma] [<np> [comma]] nor <np>", coordination.neither, cost=1)
#: Is the green cube large? = no
#: Are neither cubes nor balls yellow? = yes
rule("nps", "(<np>|<neither>)")
#: Are the cylinder and the green cube the same size? = no
rule("nps", "<list>", coordination.described_apart)
#: Is there a cylinder or a ball but no gray cube? = yes
rule("nps", "<list> [comma] and <np>", coordination.but_without, cost=2)
#: Are there both cubes and balls? = yes
rule("nps", "both <list>", lambda listed: coordination.described_apart(listed)._replace(exact=True))
#: site: Are there bottles or helmets in the zone? = yes
rule("nps", "<list> <modifier>", coordination.described_together, cost=0.2)
#: What size is the cylinder? = large
rule("asked", "<np>")
#: What size are the cylinder and the metal cube? = large
rule("asked", "<nps>", cost=2)  # "and" more often joins two descriptions of one thing
#: Are a yellow and a green thing the same size? = no
rule("nps", "[both] (a|one) A and (a|one) N", lambda a, noun: pair(*d.contrasted(a, noun)))
