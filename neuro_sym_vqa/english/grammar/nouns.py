"""Rules for nouns with their adjectives and modifiers, before any determiner: "small cube left of the ball".

The notation is explained in this package's `__init__.py`. The main categories are:

    <attr>, <plural-attr>   An attribute's name: "colour", "colours"
    <attrs>                 One or more of those, as a tuple: "shape and size"
    <head>                  A noun with what comes before it, as a `NounPhrase`: "leftmost rubber thing"
    <modifier>              What comes after a noun, as a `Condition`: "that is green"
    <nominal>               A head with any modifiers, as a `NounPhrase`

The costs make a modifier attach to the nearest noun.
"""

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import noun_phrases, places, relations, similarity
from neuro_sym_vqa.english.semantics.conditions import (
    disjoin,
    negate,
    relative_clause,
    same_values,
    who_clause,
    with_any_shape,
    with_values,
)
from neuro_sym_vqa.english.semantics.descriptions import THING, THINGS, NounPhrase
from neuro_sym_vqa.english.semantics.noun_phrases import from_noun
from neuro_sym_vqa.scene.objects import ATTRIBUTES

# Attributes
#: What color is the cylinder? = yellow
rule("attr", "ATTR")
#: What shape is the green thing? = cube
rule("attr", "shape", lambda: "shape")
#: How many colors are there? = 4
rule("plural-attr", "ATTRS")
#: How many different shapes are there? = 3
rule("plural-attr", "shapes", lambda: "shape")
#: Are the balls the same color? = yes
rule("attrs", "(<attr>|<plural-attr>)", lambda attribute: (attribute,))
#: Are the red things the same shape and size? = no
rule("attrs", "<attr> [and] [a|its] <attrs>", lambda attribute, rest: (attribute, *rest))

# Nouns with their modifiers
#: Is there a green cube? = yes
rule("head", "N", from_noun)
#: What color is the shape behind the small red cube? = green
rule("head", "(shape|one)", lambda: THING, cost=1)
#: How many shapes are red? = 2
rule("head", "shapes", lambda: THINGS, cost=1)
#: How many red and green cubes are there? = 3
rule("head", "A and N", noun_phrases.coordinate_adjectives, cost=2)
#: How many yellow or blue things are there? = 3
rule("head", "A or N", lambda adjectives, noun: noun_phrases.coordinate_adjectives(adjectives, noun, "or"), cost=2)
#: How many other things are the same shape as the green cube? = 2
rule("head", "other <head>", lambda head: head._replace(other=True))
#: What color is the leftmost rubber thing? = blue
rule("head", "EST <head>", lambda direction, head: head.where(places.superlative(direction)))
#: What color is the larger cube? = red
rule("head", "ER <head>", lambda direction, head: head.where(places.comparative(direction)))
#: What color is the larger size cube? = red
rule("head", "ER ATTR <head>", lambda direction, _, head: head.where(places.comparative(direction)))
#: How many curved things are there? = 3
rule("head", "SHAPED <head>", lambda shapes, head: head.where(with_any_shape(shapes)))
#: What color are the two same colored cubes? = red
rule("head", "same <attr> <head>", lambda attribute, head: head.where(same_values((attribute,))), cost=2)
#: How many blue matching things are there? = 2
rule(
    "head", "A same <head>", lambda adjectives, head: head.where(with_values(adjectives), similarity.matching()), cost=3
)
#: What color are the identical things? = blue
rule("head", "identical N", lambda noun: from_noun(noun).where(same_values(ATTRIBUTES)), cost=3)
#: What shape are the blue identical things? = sphere
rule(
    "head",
    "A identical N",
    lambda adjectives, noun: from_noun(noun).where(with_values(adjectives), same_values(ATTRIBUTES)),
    cost=3,
)
#: What shape is the red hidden thing? = cube
rule("head", "A hidden <head>", lambda adjectives, head: head.where(with_values(adjectives), places.hidden()), cost=2)
#: Is there a green color? = yes
rule("head", "A ATTR", lambda adjectives, _: NounPhrase(filters=adjectives), cost=5)
#: What color is the pair? = blue
rule(
    "head",
    "partner [of N]",
    lambda noun=None: (from_noun(noun) if noun else THINGS).where(similarity.matching())._replace(plural=True),
    cost=5,
)
#: What color is the rubber leftmost thing? = blue
rule(
    "head",
    "A (EST|ER) <head>",
    lambda adjectives, direction, head: head.where(with_values(adjectives), places.superlative(direction)),
)
#: What color is the second farthest thing? = red
rule("head", "ORD EST <head>", lambda ordinal, direction, head: head.where(places.superlative(direction, ordinal)))
#: What color is the third thing from the left? = yellow
rule("head", "ORD <head> FROM", lambda ordinal, head, side: head.where(places.superlative(side, ordinal)))
#: What color is the partially hidden thing? = red
rule("head", "hidden <head>", lambda head: head.where(places.hidden()))
#: What size are the two touching cubes? = small
rule("head", "near <head>", lambda head: head.where(relations.reciprocal(relations.NEAR)), cost=6)
#: How many fully visible cubes are there? = 2
rule("head", "not hidden <head>", lambda head: head.where(negate(places.hidden())))
#: site: Are there overlapping bottles? = no
rule("head", "MUTUAL <head>", lambda relation, head: head.where(relations.reciprocal(relations.named_link(relation))))
#: site: How many empty shelves are there? = 0
rule("head", "empty <head>", lambda head: head.where(relations.empty()))
#: What shape are the matching things? = sphere
rule("head", "same N", similarity.matching_things, cost=3)
#: Is there a red ball? = no
rule("nominal", "<head>")
#: How many cubes right of the cylinder are there? = 2
rule("nominal", "<head> <modifier>", NounPhrase.where)
#: What color is the thing right of the cylinder and in front of the metal cube? = blue
rule("nominal", "<head> <modifier> [comma] [and] <modifier>", NounPhrase.where, cost=2)
#: site: How many people in the zone with no vest are there? = 0
rule("nominal", "<head> <relation> <relation>", NounPhrase.where, cost=0.9)
#: How many things right of the cylinder other than the green one are there? = 2
rule("nominal", "<head> <modifier> [comma] <exception>", NounPhrase.where, cost=-0.5)
#: site: How many people near the forklift or in the zone are there? = 1
rule(
    "nominal",
    "<head> <relation> or <relation>",
    lambda head, first, second: head.where(disjoin(first, second)),
    cost=3.5,
)
#: What size is the cube left of the cylinder? = large
rule("modifier", "<relation>")
#: What shape is the thing the same size as the cylinder? = cube
rule("modifier", "the same <attrs> as <np>", same_values, cost=4)
#: What size is the thing in the same color as the metal cube? = small
rule("modifier", "in [the] same <attrs> [as <np>]", same_values, cost=2)
#: What color are the two cubes the same color? = red
rule("modifier", "the same <attrs>", same_values, cost=7)
#: How many cubes in this are red? = 2
rule("modifier", "(in|of) the", lambda: with_values(()), cost=6)  # "in this", "of these"
#: What shape is the thing of yellow color? = cylinder
rule("modifier", "of A [ATTR]", lambda adjectives, _=None: with_values(adjectives), cost=4)
#: What color are the two cubes to share a color? = red
rule("modifier", "to share [a] <attrs>", same_values)
#: What color is the cube unlike the others? = green
rule("modifier", "<odd>", lambda _: similarity.ODD_ONE_OUT, cost=4)
#: What color is the small cube doesn't have another cube of the same color? = green
rule("modifier", "do not <condition>", negate, cost=6)
#: What shape is the thing in yellow? = cylinder
rule("modifier", "in A [ATTR]", lambda adjectives, _=None: with_values(adjectives), cost=3)
#: What size is the cube the cylinder is right of? = large
rule("modifier", "<np> be <inverse>", lambda subject, relation: relative_clause(relation(subject)), cost=5)
#: What size is the cube that is green? = small
rule("modifier", "[comma] that <relative>", relative_clause)

#: site: Is there a person with a helmet who is in the zone? = yes
rule("modifier", "[comma] who <relative>", who_clause)

#: What color is the closest cube to the green cube? = red
rule("nominal", "EST <head> (to|[away] from) <np>", places.superlative_around_noun)
#: What color is the largest thing on the left? = red
rule("nominal", "EST <head> SIDE", places.superlative_at_side)
#: What color is the farthest thing away? = green
rule("nominal", "EST <head> away", lambda direction, head: head.where(places.superlative(direction)))
#: What color is the second cube on the left? = red
rule("nominal", "ORD <head> SIDE", lambda ordinal, head, side: head.where(places.superlative(side, ordinal)))
#: What color is the small cube with corners, on the right, in the back? = green
rule("nominal", "<head> <modifier> [and] <modifier> [and] <modifier>", NounPhrase.where, cost=3.5)
#: Is there a large version of the green cube? = no
rule("version", "A partner", lambda adjectives: NounPhrase(filters=adjectives))
#: Is there a smaller version of the green cube? = no
rule("version", "ER partner", lambda direction: THING.where(places.comparative(direction)))
#: Is there a twin of the leftmost ball? = yes
rule("version", "(partner|match)", lambda: THING)
#: Is there a copy of the cylinder? = no
rule("nominal", "<version> (of|for|to) <np>", similarity.twin_of)
#: Is there an identical thing to the nearest ball? = yes
rule("nominal", "(same|identical) <head> (for|to|as) <np>", similarity.twin_of, cost=2)
