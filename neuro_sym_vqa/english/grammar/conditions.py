"""Rules for predicates after a verb and in relative clauses: "is red", "has a twin", "is neither red nor blue".

<condition>      One predicate, as a `Condition`
<conditions>     One or more, joined by "and" or "or"
<wh-predicate>   Those with their verb, after "which cube"
<relative>       The body of a relative clause, after "that"
<twin>           What follows "has a" in "has a cube of the same colour", as a `Condition`
<alike>          The "of the same colour" in that, as a tuple of attributes
<odd>, <others>  Wordings of "different from the others", which carry no value
<inverse>        A relation without its anchor, as in "The ball is behind what?". It is a function, which takes
                 the subject and returns a `Condition` on the anchor.
<two-way>        The relation in "has a cube behind it", as a `TwoWayRelation`
"""

from functools import partial

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import places, relations, similarity
from neuro_sym_vqa.english.semantics.conditions import (
    conjoin,
    disjoin,
    join_with_and,
    negate,
    predicate_nominal,
    same_values,
    the_only,
    with_any_shape,
    with_values,
)
from neuro_sym_vqa.english.semantics.descriptions import THING, NounPhrase
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.relations import opposite

#: Is the cylinder left of the green cube? = yes
rule("condition", "<relation>")
# After a subject, these verbs are more likely its own than those of the last noun in it.
#: Does the nearest ball have a twin? = yes
rule("condition", "have (a|any) <twin>")
#: What color is the metal thing that has no other thing of the same color? = yellow
rule("condition", "have no <twin>", negate)
#: Does the cylinder have corners? = no
rule("condition", "SHAPED [in (it|they)]", with_any_shape)
#: Does the cylinder have a shiny finish to it? = yes
rule("condition", "have [a|the] A (ATTR|ATTRS) (on|to) (it|they)", lambda adjectives, _: with_values(adjectives))
#: How many things come in both large and small? = 0
rule(
    "condition",
    "in both A and A",
    lambda first, second: conjoin(with_values(first), similarity.has_twin(NounPhrase(filters=second))),
    cost=4,
)
#: How many things have two other things of the same shape? = 3
rule("condition", "have [only] NUM other N <alike>", similarity.has_others_alike)
#: How many things have one other thing of the same shape? = 2
rule("condition", "have [only] one other N <alike>", partial(similarity.has_others_alike, 1))
#: How many things are large like the cylinder? = 1
rule(
    "condition",
    "A like <np>",
    lambda adjectives, example: conjoin(with_values(adjectives), negate(predicate_nominal(example))),
)
#: How many things are as shiny as the cylinder? = 1
rule(
    "condition",
    "as A as <np>",
    lambda adjectives, anchor: same_values(tuple(part.attribute for part in adjectives), anchor),
)
#: Does the cylinder have the same material as the large cube? = yes
rule("condition", "[of|with|made of|have] <likeness>")
#: Is the cylinder yellow in color? = yes
rule("condition", "[made of|have|have a|a|of] A [[in] ATTR]", lambda adjectives, _=None: with_values(adjectives))
#: Is the cylinder the color red? = no
rule("condition", "the ATTR [of] A", lambda _, adjectives: with_values(adjectives))
#: How many things are in the shape of a ball? = 2
rule("condition", "(same shape as|like|in the shape of) a N", lambda noun: with_values(noun.filters))
#: Are the balls the same color of blue? = yes
rule("condition", "the same ATTR [of] A", lambda _, adjectives: with_values(adjectives), cost=2)
#: Is the cylinder the only large thing? = no
#: Which cube is the only metal one? = red
rule("condition", "the only <nominal>", the_only, cost=1.5)
#: Is the cylinder larger in size? = yes
rule("condition", "ER in ATTR", lambda direction, _: places.comparative(direction))
#: Which cube is the odd one out? = green
rule("condition", "<odd>", lambda _: similarity.ODD_ONE_OUT)
#: Do the balls match? = yes
rule("condition", "match [each other]", similarity.matching, cost=1)
#: Are the balls twins? = yes
rule("condition", "(a partner|partners|repeated)", similarity.matching, cost=1)
#: Do the red cubes have size in common? = no
rule("condition", "(repeated in <attrs>|have <attrs> in common)", same_values)
#: Are the small cubes the same except in color? = yes
rule(
    "condition",
    "the same except [in] [its] <attrs>",
    lambda excepted: same_values(tuple(attribute for attribute in ATTRIBUTES if attribute not in excepted)),
)
#: Is the cylinder different from the metal cube in size? = no
rule(
    "condition",
    "(different|unique|differ) (from|than) <np> in <attrs>",
    lambda anchor, attributes: similarity.different_from(attributes, anchor),
)
#: How many cubes are a color other than red? = 1
rule("condition", "[a] ATTR except A", lambda _, adjectives: negate(with_values(adjectives)))
#: How many cubes are other than red? = 1
rule("condition", "[a] except A", lambda adjectives: negate(with_values(adjectives)))
#: Are the red cubes different in size? = yes
rule(
    "condition", "different in <attrs>", lambda attributes: negate(same_values(attributes))._replace(is_reciprocal=True)
)
#: Is the green thing a cube? = yes
rule("condition", "(<nominal>|a <nominal>)", predicate_nominal, cost=0.5)
#: Is the green thing the farthest cube? = yes
rule("condition", "the <nominal>", lambda phrase: predicate_nominal(phrase._replace(determiner="the")), cost=2)
#: Which cube is larger? = red
rule("condition", "ER", places.comparative, cost=1)
#: Are the red cubes the same? = no
rule("condition", "[the] same", similarity.matching)
#: Are the balls identical? = yes
rule("condition", "identical", partial(same_values, ATTRIBUTES))
#: Is anything identical to the cylinder? = no
rule("relation", "identical (to|as|with) <np>", partial(same_values, ATTRIBUTES))
#: Are the metal things equal in size? = yes
rule("condition", "([the] same|equal|identical) in <attrs>", same_values)
#: Does the nearest ball match the other ball? = yes
rule("condition", "(the same (as|to)|match) <np>", similarity.matching, cost=1)
#: Do the cubes share a color? = no
rule(
    "condition",
    "(share [a|the|its|both the] [same] <attrs> [in common] [(with|as|of) <np>]|match [the|in] <attrs> [of <np>])",
    same_values,
)
#: Does the cylinder match the red metal cube in size? = yes
rule("condition", "match <np> in <attrs>", lambda anchor, attributes: same_values(attributes, anchor))
#: Is the cylinder the only one of its shape? = yes
rule(
    "condition",
    "(the only [one] (of|with) its <attrs>|unique in <attrs>|have [a] unique <attrs>)",
    similarity.unique_in,
)
#: Is the green cube the only cube of its color? = yes
rule(
    "condition",
    "the only N (of|with) its <attrs>",
    lambda noun, attributes: conjoin(with_values(noun.filters), similarity.unique_in_scene(attributes)),
)

# Twins, and the odd one out
#: Does the metal cube have another cube of the same color? = yes
rule("alike", "[of|with|in|that be|that have|made of] (the same|a same|same|its) <attrs>")
#: Does the green cube have a cube that shares its color? = no
rule("alike", "that (match [it] in|share (its|the same)) <attrs>")
#: Does the cylinder have a thing of the same size? = yes
rule("twin", "(<head>|<version>) <alike>", similarity.has_twin)
#: Does the cylinder have a thing shaped like it? = no
rule("twin", "<head> same shape as it", lambda head: similarity.has_twin(head, ("shape",)))
#: What color is the metal thing that has no other color like it? = yellow
rule("twin", "other <attr> like it", lambda attribute: similarity.has_twin(THING, (attribute,)))
#: Does the green cube have another of the same color? = no
rule("twin", "other <alike>", partial(similarity.has_twin, THING))
#: Does the nearest ball have a ball like it? = yes
rule("twin", "(<version>|(same|identical) <head>|<head> (that match|like) it)", similarity.has_twin, cost=0.5)
#: Does the metal cube have a same color thing? = yes
rule("twin", "same <attr> [<head>]", lambda attribute, head=THING: similarity.has_twin(head, (attribute,)))
#: What color is the cube that is different from the others? = green
rule("odd", "(different|unique) [(from|than|to|among) <others>]", lambda _=None: None)
#: Which cube does not belong? = green
rule("odd", "((do not have|have no) [a] (partner|match)|do not belong|[the] odd one out)", lambda: None)
#: Which cube does not match the others? = green
rule("odd", "(not like <others>|do not match [<others>])", lambda _=None: None)
#: Which cube is different than the other two? = green
rule("others", "[all|any] [of] [the] other [NUM] [N|shapes]", lambda _number=None, _noun=None: None)

# Negation and coordination
#: How many cubes are not red? = 1
rule("condition", "[do] not [be] <condition>", negate)
#: How many things are neither red nor blue? = 2
rule(
    "condition",
    "([do] not|neither) [be] <condition> (or|nor) [be] <condition>",
    lambda first, second: negate(disjoin(first, second)),
    cost=-1,
)
#: Are the balls both blue? = yes
rule("conditions", "[both] <condition>")
#: How many things are red and small? = 1
rule("conditions", "[both] <condition> [comma] and [be] <conditions>", join_with_and)
#: How many things are red or small? = 5
rule("conditions", "<condition> [comma] or [be] <conditions>", disjoin)
#: How many things are behind the cylinder besides the green one? = 2
rule(
    "conditions",
    "<condition> [comma] <exception>",
    lambda condition, exception: conjoin(exception, condition),
    cost=-0.5,
)
#: How many things are red, not small? = 1
rule("conditions", "<condition> not <condition>", lambda first, second: conjoin(first, negate(second)), cost=4)
#: How many things are red that are small? = 1
rule("conditions", "<condition> that <relative>", conjoin, cost=6)
#: What shape is yellow? = cylinder
rule("wh-predicate", "[be] <conditions>")
#: What size is the thing that is yellow? = large
rule("relative", "[all] [be] [both|all] <condition>")
#: What size is the thing that is red and that is rubber? = small
rule("relative", "[be] [both] <condition> and [that|it] <relative>", join_with_and)
#: Is there a ball that is red or is large? = no
rule("relative", "[be] <condition> or <relative>", disjoin, cost=1)

# Relations whose anchor is missing. "The ball is behind what?" asks for the thing in front of the ball.
#: The green cube is behind how many things? = 5
rule("inverse", "<link>", lambda link: partial(relations.linked, link.converse))
#: The cylinder has how many cubes behind it? = 3
rule("two-way", "<link>", relations.two_way)
#: The cylinder has how many cubes directly behind it? = 1
rule("two-way", "DIRECTLY", places.directly_two_way)
#: The small red cube is directly behind what? = cylinder
rule("inverse", "DIRECTLY", lambda relation: partial(places.directly, opposite(relation)))
#: The green cube is closest to what color? = red
rule("inverse", "CLOSEST", lambda direction: partial(places.by_distance, direction))
#: The small red cube is hidden by what? = cylinder
rule("inverse", "hidden by", lambda: partial(places.graded_relation, "hiding"))
#: The cylinder is blocking what? = cube
rule("inverse", "hides", lambda: partial(places.graded_relation, "hidden_by"))
#: The cylinder is reflecting what color? = red
rule("inverse", "reflects", lambda: places.reflected_in)
#: The cylinder is the same size as what? = cube
rule("inverse", "the same <attrs> as", lambda attributes: partial(same_values, attributes))
