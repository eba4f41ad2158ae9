"""Rules for the prepositional phrases and participles that can follow a noun directly: "left of the cube".

<link>        A relation without its anchor, as a `Link`: "left of", "outside"
<relation>    A modifier, as a `Condition`: "left of the cube", "with a twin", "partially hidden"
<exception>   A `Condition` such as "other than the cubes"
<likeness>    A `Condition` such as "the same size as the cube"
"""

from functools import partial

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import coordination, measures, places, relations, similarity
from neuro_sym_vqa.english.semantics.conditions import (
    conjoin,
    disjoin,
    member_of,
    negate,
    same_values,
    with_any_shape,
    with_values,
)
from neuro_sym_vqa.english.semantics.descriptions import NounPhrase
from neuro_sym_vqa.english.semantics.relations import related
from neuro_sym_vqa.english.tokens import Filter
from neuro_sym_vqa.logic.relations import HAVE

#: Is the cylinder left of the green cube? = yes
rule("link", "REL", relations.named_link)
#: What color is the cube next to the green cube? = red
#: Are the balls next to each other? = no
#: The green cube is next to what color? = red
rule("link", "(near|by)", lambda: relations.NEAR)
#: site: How many people are outside the zone? = 2
rule("link", "outside [of]", lambda: relations.named_link("in")._replace(is_negated=True))
#: site: How many people are far from the forklift? = 2
rule("link", "far-from", lambda: relations.NEAR._replace(is_negated=True))

# Modifiers that can follow a noun directly
#: How many things are behind the cylinder? = 3
#: How many things are behind the cylinder and the metal cube? = 2
rule("relation", "<link> <nps>", relations.linked)
#: site: How many bottles are in or on a shelf? = 4
rule(
    "relation",
    "<link> or <link> <nps>",
    lambda first, second, anchor: disjoin(relations.linked(first, anchor), relations.linked(second, anchor)),
    cost=1,
)
#: site: How many shelves contain only bottles? = 2
rule("relation", "(only [be] <link>|<link> only) <nps>", relations.linked_only_to, cost=1)
#: site: How many people lack a vest? = 2
rule("relation", "lacking <nps>", relations.lacking)
for word, extremum in (("most", "max"), ("least", "min")):
    #: site: How wide is the shelf with the most bottles? = 400
    #: site: How wide is the shelf that contains the fewest bottles? = 300
    rule(
        "relation",
        f"REL the {word} <nominal>",
        lambda relation, others, extremum=extremum: relations.with_extreme_count(
            relations.named_link(relation), extremum, others
        ),
        cost=-3,
    )
    #: site: How wide is the shelf with the most bottles on it? = 400
    #: site: How wide is the shelf with the fewest bottles on it? = 300
    rule(
        "relation",
        f"(have|with) the {word} <nominal> <link> (it|they)",
        lambda others, link, extremum=extremum: relations.with_extreme_count(link.converse, extremum, others),
        cost=-3,
    )
#: site: Are any people near each other? = no
rule("relation", "<link> each other", relations.reciprocal)
#: site: Do any two bottles overlap? = no
rule(
    "relation", "(MUTUAL|INTRANSITIVE)", lambda relation: relations.reciprocal(relations.named_link(relation)), cost=1.2
)
#: site: Is the top shelf empty? = no
rule("relation", "empty", relations.empty)
#: What color is the rubber thing with a cylinder to the right of it? = blue
#: Does the cylinder have more than two cubes behind it? = yes
rule("relation", "(have|with) <nps> <two-way> (it|they)", relations.with_neighbors)
#: site: How many shelves without bottles on them are there? = 0
rule(
    "relation",
    "without <nps> <two-way> (it|they)",
    lambda neighbors, relation: negate(relations.with_neighbors(neighbors, relation)),
)
#: site: Does everyone have a helmet on? = no
rule("relation", "(have|with) <nps> REL", relations.stranded_preposition, cost=1)
#: site: Does the forklift have a person within 50 pixels? = yes
rule(
    "relation",
    "(have|with) <nps> <gap>",
    lambda others, gap: relations.linked(measures.distance_link(gap), others),
    cost=1,
)
#: site: Is there a person whose helmet is wider than 20 pixels? = yes
rule(
    "relation",
    "of-which <head> <verb-phrase>",
    lambda part, verb_phrase: related(HAVE, part.where(verb_phrase.condition)),
)
#: How many things other than cubes are there? = 3
rule("exception", "except [for] <nps>", relations.except_for)
#: Are all things except the cylinder red or blue or green? = yes
rule("relation", "<exception>")
#: What color is the cube directly behind the cylinder? = red
rule("relation", "DIRECTLY <np>", places.directly)
#: How many cubes are on the right? = 2
rule("relation", "SIDE", places.at_side)
#: What color is the cube farthest back? = green
rule("relation", "EST", places.superlative, cost=1)
#: Is the green cube the farthest? = yes
rule("relation", "the EST", places.superlative, cost=1.8)
#: Is the green cube the farthest of the cubes? = yes
rule("relation", "[the] EST (of|among|out of) <np>", places.superlative_of, cost=4)
#: How many red things are among the rubber things? = 1
rule("relation", "(among|in) <np>", member_of, cost=4)
#: What color is the cube nearest the cylinder? = red
rule("relation", "EST <np>", places.superlative_from, cost=6)
#: Is the cylinder closer to the metal cube than the green cube is? = yes
rule("relation", "CLOSEST <np> than <np> [be]", places.closer_than)
#: Is the cylinder closer to the green cube than to the small red cube? = no
rule("relation", "CLOSEST <np> than [it be] (to|from) <np>", places.closer_to_first)
#: Are the two things closest to each other the same size? = no
rule("relation", "CLOSEST each other", places.closest_to_each_other)
#: What color is the thing reflected in the cylinder? = red
rule("relation", "reflected <np>", places.reflected_in)
#: What color is the thing reflecting the small red cube? = yellow
rule(
    "relation",
    "reflects <np>",
    lambda shown: conjoin(with_values([Filter("material", "metal")]), places.graded_relation("nearest", shown)),
)
#: Is the green cube on top of the cylinder? = no
rule("relation", "atop <np>", places.stacked)
#: What color is the metal thing with corners? = red
rule("relation", "SHAPED", with_any_shape)
#: How many rubber things with a twin are small? = 2
rule("relation", "(have|with) (a|any) <twin>", cost=0.5)
#: How many things that have small twins are there? = 2
rule("relation", "have A partners", lambda adjectives: similarity.has_twin(NounPhrase(filters=adjectives)))
#: How many things without a twin are there? = 4
rule("relation", "((have|with) no|without [a|any]) <twin>", negate)
#: What color is the cube to the farthest? = green
rule("relation", "[to|at] the EST", places.superlative, cost=2)
#: What color is the thing second from the left? = blue
rule("relation", "[the] ORD (FROM|EST|SIDE)", lambda ordinal, direction: places.superlative(direction, ordinal))
#: What color is the thing closest to the green cube? = red
rule("relation", "[the] CLOSEST <nps>", places.by_distance)
#: What color is the thing between the balls? = yellow
#: What color is the thing between a yellow and a green thing? = red
rule("relation", "between <nps>", places.between, cost=1)
#: What color is the thing between the cylinder and the green cube? = red
rule("relation", "between <list>", lambda phrases: places.between(coordination.coordinate(phrases)), cost=-1.5)
#: What shape is the thing hidden by the cylinder? = cube
rule("relation", "hidden by <nps>", partial(places.graded_relation, "hidden_by"))
#: Is any cube partially hidden? = yes
rule("relation", "hidden", places.hidden)
#: What color is the thing blocking the small red cube? = yellow
rule("relation", "(hides|hidden) <np>", partial(places.graded_relation, "hiding"), cost=1)
# This cost keeps "does the cube left of the ball have the same size as ..." from being said of the ball.
#: What shape is the thing of the same size as the cylinder? = cube
rule("relation", "(of|with) <likeness>", cost=0.2)
#: What shape is the thing made of the same material as the cylinder? = cube
rule("relation", "(made of|have) <likeness>", cost=0.7)
#: How many things similar to the nearest ball are there? = 1
rule("relation", "same (to|as) <np>", similarity.matching)
#: What size is the cube made of metal? = large
rule(
    "relation",
    "(made of [a|the]|with [a|the]|have [a|the]) A [ATTR|ATTRS]",
    lambda adjectives, _=None: with_values(adjectives),
    cost=0.7,
)
#: What color is the rubber cube by itself? = green
rule("relation", "alone", places.isolated)
#: What shape is the thing with the color green? = cube
rule("relation", "(of|with|have) [the] ATTR A", lambda _, adjectives: with_values(adjectives))
#: What color is the cube to the back and left of the cylinder? = red
rule("relation", "(REL|DIRECTLY) and REL <np>", places.two_directions)
#: What color is the cube behind left of the cylinder? = red
rule("relation", "(REL|DIRECTLY) REL <np>", places.adjacent_directions)
#: How many cubes are on the right and behind the cylinder? = 2
rule("relation", "SIDE and REL <np>", places.two_directions, cost=-0.1)
#: How many cubes not behind the metal cube are there? = 1
rule("relation", "not <relation>", negate, cost=1)

# Sameness and difference in given attributes
#: Is the cylinder the same size as the metal cube? = yes
rule("likeness", "[the] same <attrs> [(as|of|to) <np>]", same_values)
#: Is the cylinder the same size than the green cube? = no
rule("likeness", "[the] same <attrs> (than|with) <np>", same_values)
#: Are the red cubes the same color and the same size? = no
rule(
    "likeness",
    "[the] same <attr> and [the] same <attrs> [as <np>]",
    lambda attribute, rest, anchor=None: same_values((attribute, *rest), anchor),
    cost=-0.1,
)
#: Is the green cube the same size as the cube behind the metal cube and left of the green cube? = yes
rule(
    "likeness",
    "the same <attrs> as the <head> REL <np> and REL <np>",
    lambda attributes, head, first_relation, first_anchor, second_relation, second_anchor: same_values(
        attributes,
        head._replace(determiner="the").where(
            related(first_relation, first_anchor), related(second_relation, second_anchor)
        ),
    ),
    cost=-0.1,
)
#: Is the cylinder a unique color? = yes
rule("likeness", "[a] unique <attrs>", similarity.unique_in, cost=1.9)
#: Are the balls an identical size? = yes
rule("likeness", "(a same|[a|the] identical) <attrs> [(as|to) <np>]", same_values, cost=1)
#: How many things are the same color or size as the metal cube? = 2
rule("likeness", "[the] same <attrs> or <attr> (as|than) <np>", similarity.same_in_any)
# This takes one attribute only, or "What is the colour and size of the cube?" would ask for a thing that shares them.
#: Is the green cube the size of the cylinder? = no
rule("likeness", "the (<attr>|<plural-attr>) of <np>", lambda name, anchor: same_values((name,), anchor), cost=1)
#: How many cubes are a different color than the green cube? = 2
rule("likeness", "[a] different <attrs> (than|from|to) <np>", similarity.different_from)
#: How many cubes have a different color? = 1
rule("likeness", "[a] different <attrs>", lambda attributes: negate(same_values(attributes)), cost=2)
