"""The grammar of what is said of objects, after a noun or after a verb."""

from functools import partial

from neuro_sym_vqa.english.grammar.nouns import rule
from neuro_sym_vqa.english.semantics import coordination, places, relations, similarity
from neuro_sym_vqa.english.semantics import descriptions as d
from neuro_sym_vqa.english.semantics import sentences as s
from neuro_sym_vqa.english.semantics.descriptions import THING, THINGS, Phrase
from neuro_sym_vqa.english.semantics.measures import at_a_distance
from neuro_sym_vqa.english.semantics.relations import Toward, related
from neuro_sym_vqa.english.tokens import Filter
from neuro_sym_vqa.logic.relations import HAVE
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.relations import opposite

#: Is the cylinder left of the green cube? = yes
rule("link", "REL", relations.relation)
#: What color is the cube next to the green cube? = red
#: Are the balls next to each other? = no
#: The green cube is next to what color? = red
rule("link", "(near|by)", lambda: relations.NEAR)
#: site: How many people are outside the zone? = 2
rule("link", "outside [of]", lambda: relations.relation("in")._replace(is_denied=True))
#: site: How many people are far from the forklift? = 2
rule("link", "far-from", lambda: relations.NEAR._replace(is_denied=True))

# Conditions that can follow a noun directly
#: How many things are behind the cylinder? = 3
#: How many things are behind the cylinder and the metal cube? = 2
rule("relation", "<link> <nps>", relations.linked)
#: site: How many bottles are in or on a shelf? = 4
rule(
    "relation", "<link> or <link> <nps>", lambda *p: d.either(*(relations.linked(link, p[2]) for link in p[:2])), cost=1
)
#: site: How many shelves contain only bottles? = 2
rule("relation", "(only [be] <link>|<link> only) <nps>", relations.exclusively, cost=1)
#: site: How many people lack a vest? = 2
rule("relation", "lacking <nps>", relations.lacking)
for word, way in (("most", "max"), ("least", "min")):
    #: site: How wide is the shelf with the most bottles? = 400
    #: site: How wide is the shelf that contains the fewest bottles? = 300
    rule(
        "relation",
        f"REL the {word} <nominal>",
        lambda name, p, w=way: relations.with_the_most(relations.relation(name), w, p),
        cost=-3,
    )
    #: site: How wide is the shelf with the most bottles on it? = 400
    #: site: How wide is the shelf with the fewest bottles on it? = 300
    rule(
        "relation",
        f"(have|with) the {word} <nominal> <link> (it|they)",
        lambda p, link, w=way: relations.with_the_most(link.converse, w, p),
        cost=-3,
    )
#: site: Are any people near each other? = no
rule("relation", "<link> each other", relations.mutual)
#: site: Do any two bottles overlap? = no
rule("relation", "(MUTUAL|INTRANSITIVE)", lambda name: relations.mutual(relations.relation(name)), cost=1.2)
#: site: Is the top shelf empty? = no
rule("relation", "empty", relations.empty)
#: What color is the rubber thing with a cylinder to the right of it? = blue
#: Does the cylinder have more than two cubes behind it? = yes
rule("relation", "(have|with) <nps> <toward> (it|they)", relations.surrounded_by)
#: site: How many shelves without bottles on them are there? = 0
rule("relation", "without <nps> <toward> (it|they)", lambda *parts: d.negated(relations.surrounded_by(*parts)))
#: site: Does everyone have a helmet on? = no
rule("relation", "(have|with) <nps> REL", relations.stranded, cost=1)
#: site: Does the forklift have a person within 50 pixels? = yes
rule("relation", "(have|with) <nps> <gap>", lambda others, gap: relations.linked(at_a_distance(*gap), others), cost=1)
#: site: Is there a person whose helmet is wider than 20 pixels? = yes
rule("relation", "of-which <head> <verb-phrase>", lambda part, said: related(HAVE, part.where(said.condition)))
#: How many things other than cubes are there? = 3
rule("exception", "except [for] <nps>", relations.excepting)
#: Are all things except the cylinder red or blue or green? = yes
rule("relation", "<exception>")
#: What color is the cube directly behind the cylinder? = red
rule("relation", "DIRECTLY <np>", places.directly)
#: How many cubes are on the right? = 2
rule("relation", "SIDE", places.at_side)
#: What color is the cube farthest back? = green
rule("relation", "EST", places.extreme, cost=1)
#: Is the green cube the farthest? = yes
rule("relation", "the EST", places.extreme, cost=1.8)
#: Is the green cube the farthest of the cubes? = yes
rule("relation", "[the] EST (of|among|out of) <np>", places.extreme_of, cost=4)
#: How many red things are among the rubber things? = 1
rule("relation", "(among|in) <np>", d.one_of, cost=4)
#: What color is the cube nearest the cylinder? = red
rule("relation", "EST <np>", places.measured_from, cost=6)
#: Is the cylinder closer to the metal cube than the green cube is? = yes
rule("relation", "CLOSEST <np> than <np> [be]", s.closer_than)
#: Is the cylinder closer to the green cube than to the small red cube? = no
rule("relation", "CLOSEST <np> than [it be] (to|from) <np>", s.closer_to_one)
#: Are the two things closest to each other the same size? = no
rule("relation", "CLOSEST each other", places.mutually)
#: What color is the thing reflected in the cylinder? = red
rule("relation", "reflected <np>", places.reflected_in)
#: What color is the thing reflecting the small red cube? = yellow
rule(
    "relation",
    "reflects <np>",
    lambda shown: d.both(d.having([Filter("material", "metal")]), places.placed("nearest", shown)),
)
#: Is the green cube on top of the cylinder? = no
rule("relation", "atop <np>", places.stacked)
#: What color is the metal thing with corners? = red
rule("relation", "SHAPED", d.shaped)
#: How many rubber things with a twin are small? = 2
rule("relation", "(have|with) (a|any) <twin>", cost=0.5)
#: How many things that have small twins are there? = 2
rule("relation", "have A partners", lambda a: similarity.has_twin(Phrase(filters=a)))
#: How many things without a twin are there? = 4
rule("relation", "((have|with) no|without [a|any]) <twin>", d.negated)
#: What color is the cube to the farthest? = green
rule("relation", "[to|at] the EST", places.extreme, cost=2)
#: What color is the thing second from the left? = blue
rule("relation", "[the] ORD (FROM|EST|SIDE)", lambda place, way: places.extreme(way, place))
#: What color is the thing closest to the green cube? = red
rule("relation", "[the] CLOSEST <nps>", places.by_distance)
#: What color is the thing between the balls? = yellow
#: What color is the thing between a yellow and a green thing? = red
rule("relation", "between <nps>", places.between, cost=1)
#: What color is the thing between the cylinder and the green cube? = red
rule("relation", "between <list>", lambda listed: places.between(coordination.joined(listed)), cost=-1.5)
#: What shape is the thing hidden by the cylinder? = cube
rule("relation", "hidden by <nps>", partial(places.placed, "hidden_by"))
#: Is any cube partially hidden? = yes
rule("relation", "hidden", lambda: places.placed("hidden_by", THINGS))
#: What color is the thing blocking the small red cube? = yellow
rule("relation", "(hides|hidden) <np>", partial(places.placed, "hiding"), cost=1)
# The cost keeps "does the cube left of the ball have the same size as ..." from being said of the ball.
#: What shape is the thing of the same size as the cylinder? = cube
rule("relation", "(of|with) <likeness>", cost=0.2)
#: What shape is the thing made of the same material as the cylinder? = cube
rule("relation", "(made of|have) <likeness>", cost=0.7)
#: How many things similar to the nearest ball are there? = 1
rule("relation", "same (to|as) <np>", similarity.matching)
#: What size is the cube made of metal? = large
rule("relation", "(made of [a|the]|with [a|the]|have [a|the]) A [ATTR|ATTRS]", lambda a, _=None: d.having(a), cost=0.7)
#: What color is the rubber cube by itself? = green
rule("relation", "alone", places.isolated)
#: What shape is the thing with the color green? = cube
rule("relation", "(of|with|have) [the] ATTR A", lambda _, a: d.having(a))
#: What color is the cube to the back and left of the cylinder? = red
rule("relation", "(REL|DIRECTLY) [and] REL <np>", places.diagonal)
#: How many cubes are on the right and behind the cylinder? = 2
rule("relation", "SIDE and REL <np>", places.diagonal, cost=-0.1)
#: How many cubes not behind the metal cube are there? = 1
rule("relation", "not <relation>", d.negated, cost=1)
#: Is the cylinder the same size as the metal cube? = yes
rule("likeness", "[the] same <attrs> [(as|of|to) <np>]", d.sharing)
#: Is the cylinder the same size than the green cube? = no
rule("likeness", "[the] same <attrs> (than|with) <np>", d.sharing)
#: Are the red cubes the same color and the same size? = no
rule(
    "likeness",
    "[the] same <attr> and [the] same <attrs> [as <np>]",
    lambda name, rest, *anchor: d.sharing((name, *rest), *anchor),
    cost=-0.1,
)
#: Is the green cube the same size as the cube behind the metal cube and left of the green cube? = yes
rule(
    "likeness",
    "the same <attrs> as the <head> REL <np> and REL <np>",
    lambda names, head, a, first, b, second: d.sharing(
        names, head._replace(determiner="the").where(related(a, first), related(b, second))
    ),
    cost=-0.1,
)
#: Is the cylinder a unique color? = yes
rule("likeness", "[a] unique <attrs>", similarity.unique_in, cost=1.9)
#: Are the balls an identical size? = yes
rule("likeness", "(a same|[a|the] identical) <attrs> [(as|to) <np>]", d.sharing, cost=1)
#: How many things are the same color or size as the metal cube? = 2
rule("likeness", "[the] same <attrs> or <attr> (as|than) <np>", similarity.sharing_any)
#: Is the green cube the size of the cylinder? = no
rule("likeness", "the <attrs> of <np>", d.sharing, cost=1)
#: How many cubes are a different color than the green cube? = 2
rule("likeness", "[a] different <attrs> (than|from|to) <np>", similarity.differing)
#: How many cubes have a different color? = 1
rule("likeness", "[a] different <attrs>", lambda names: d.negated(d.sharing(names)), cost=2)

# Conditions after a verb
#: Is the cylinder left of the green cube? = yes
rule("condition", "<relation>")
# After a subject, these verbs are more likely its own than those of the last noun in it.
#: Does the nearest ball have a twin? = yes
rule("condition", "have (a|any) <twin>")
#: What color is the metal thing that has no other thing of the same color? = yellow
rule("condition", "have no <twin>", d.negated)
#: Does the cylinder have corners? = no
rule("condition", "SHAPED [in (it|they)]", d.shaped)
#: Does the cylinder have a shiny finish to it? = yes
rule("condition", "have [a|the] A (ATTR|ATTRS) (on|to) (it|they)", lambda a, _: d.having(a))
#: How many things come in both large and small? = 0
rule("condition", "in both A and A", lambda a, b: d.both(d.having(a), similarity.has_twin(Phrase(filters=b))), cost=4)
#: How many things have two other things of the same shape? = 3
rule(
    "condition",
    "have [only] (one|NUM) other N <alike>",
    lambda *p: similarity.in_group_of(1 + (p[0] if p[2:] else 1), p[-1], d.from_noun(p[-2])),
)
#: How many things are large like the cylinder? = 1
rule("condition", "A like <np>", lambda a, like: d.both(d.having(a), d.negated(d.being(like))))
#: How many things are as shiny as the cylinder? = 1
rule("condition", "as A as <np>", lambda a, like: d.sharing(tuple(part.attribute for part in a), like))
#: Does the cylinder have the same material as the large cube? = yes
rule("condition", "[of|with|made of|have] <likeness>")
#: Is the cylinder yellow in color? = yes
rule("condition", "[made of|have|have a|a|of] A [[in] ATTR]", lambda a, _=None: d.having(a))
#: Is the cylinder the color red? = no
rule("condition", "the ATTR [of] A", lambda _, a: d.having(a))
#: How many things are in the shape of a ball? = 2
rule("condition", "(same shape as|like|in the shape of) a N", lambda noun: d.having(noun.filters))
#: Are the balls the same color of blue? = yes
rule("condition", "the same ATTR [of] A", lambda _, a: d.having(a), cost=2)
#: Is the cylinder the only large thing? = no
#: Which cube is the only metal one? = red
rule("condition", "the only <nominal>", d.being_only, cost=1.5)
#: Is the cylinder larger in size? = yes
rule("condition", "ER in ATTR", lambda way, _: places.comparative(way))
#: Which cube is the odd one out? = green
rule("condition", "<odd>", lambda _: similarity.ODD)
#: Do the balls match? = yes
rule("condition", "match [each other]", similarity.matching, cost=1)
#: Are the balls twins? = yes
rule("condition", "(a partner|partners|repeated)", similarity.matching, cost=1)
#: Do the red cubes have size in common? = no
rule("condition", "(repeated in <attrs>|have <attrs> in common)", d.sharing)
#: Are the small cubes the same except in color? = yes
rule(
    "condition",
    "the same except [in] [its] <attrs>",
    lambda names: d.sharing(tuple(n for n in ATTRIBUTES if n not in names)),
)
#: Is the cylinder different from the metal cube in size? = no
rule(
    "condition",
    "(different|unique|differ) (from|than) <np> in <attrs>",
    lambda anchor, names: similarity.differing(names, anchor),
)
#: How many cubes are a color other than red? = 1
rule("condition", "[a] [ATTR] except A", lambda *parts: d.negated(d.having(parts[-1])))
#: Are the red cubes different in size? = yes
rule("condition", "different in <attrs>", lambda names: d.negated(d.sharing(names))._replace(mutual=True))
#: Is the green thing a cube? = yes
rule("condition", "(<nominal>|a <nominal>)", d.being, cost=0.5)
#: Is the green thing the farthest cube? = yes
rule("condition", "the <nominal>", lambda phrase: d.being(phrase._replace(determiner="the")), cost=2)
#: Which cube is larger? = red
rule("condition", "ER", places.comparative, cost=1)
#: Are the red cubes the same? = no
rule("condition", "[the] same", similarity.matching)
#: Are the balls identical? = yes
rule("condition", "identical", partial(d.sharing, ATTRIBUTES))
#: Is anything identical to the cylinder? = no
rule("relation", "identical (to|as|with) <np>", partial(d.sharing, ATTRIBUTES))
#: Are the metal things equal in size? = yes
rule("condition", "([the] same|equal|identical) in <attrs>", d.sharing)
#: Does the nearest ball match the other ball? = yes
rule("condition", "(the same (as|to)|match) <np>", similarity.matching, cost=1)
#: Do the cubes share a color? = no
rule(
    "condition",
    "(share [a|the|its|both the] [same] <attrs> [in common] [(with|as|of) <np>]|match [the|in] <attrs> [of <np>])",
    d.sharing,
)
#: Does the cylinder match the red metal cube in size? = yes
rule("condition", "match <np> in <attrs>", lambda anchor, names: d.sharing(names, anchor))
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
    lambda n, names: d.both(d.having(n.filters), similarity.one_of_a_kind(names)),
)
#: Does the metal cube have another cube of the same color? = yes
rule("alike", "[of|with|in|that be|that have|made of] (the same|a same|same|its) <attrs>")
#: Does the green cube have a cube that shares its color? = no
rule("alike", "that (match [it] in|share (its|the same)) <attrs>")
#: Does the cylinder have a thing of the same size? = yes
rule("twin", "(<head>|<version>) <alike>", similarity.has_twin)
#: Does the cylinder have a thing shaped like it? = no
rule("twin", "<head> same shape as it", lambda head: similarity.has_twin(head, ("shape",)))
#: What color is the metal thing that has no other color like it? = yellow
rule("twin", "other <attr> like it", lambda name: similarity.has_twin(THING, (name,)))
#: Does the green cube have another of the same color? = no
rule("twin", "other <alike>", partial(similarity.has_twin, THING))
#: Does the nearest ball have a ball like it? = yes
rule("twin", "(<version>|(same|identical) <head>|<head> (that match|like) it)", similarity.has_twin, cost=0.5)
#: Does the metal cube have a same color thing? = yes
rule("twin", "same <attr> [<head>]", lambda name, head=THING: similarity.has_twin(head, (name,)))
#: What color is the cube that is different from the others? = green
rule("odd", "(different|unique) [(from|than|to|among) <others>]", lambda *_: None)
#: Which cube does not belong? = green
rule("odd", "((do not have|have no) [a] (partner|match)|do not belong|[the] odd one out)", lambda: None)
#: Which cube does not match the others? = green
rule("odd", "(not like <others>|do not match [<others>])", lambda *_: None)
#: Which cube is different than the other two? = green
rule("others", "[all|any] [of] [the] other [NUM] [N|shapes]", lambda *_: None)
#: How many cubes are not red? = 1
rule("condition", "[do] not [be] <condition>", d.negated)
#: How many things are neither red nor blue? = 2
rule(
    "condition",
    "([do] not|neither) [be] <condition> (or|nor) [be] <condition>",
    lambda a, b: d.negated(d.either(a, b)),
    cost=-1,
)
#: Are the balls both blue? = yes
rule("conditions", "[both] <condition>")
#: How many things are red and small? = 1
rule("conditions", "[both] <condition> [comma] and [be] <conditions>", d.conjoined)
#: How many things are red or small? = 5
rule("conditions", "<condition> [comma] or [be] <conditions>", d.either)
#: How many things are behind the cylinder besides the green one? = 2
rule("conditions", "<condition> [comma] <exception>", lambda said, exception: d.both(exception, said), cost=-0.5)
#: How many things are red, not small? = 1
rule("conditions", "<condition> not <condition>", lambda a, b: d.both(a, d.negated(b)), cost=4)
#: How many things are red that are small? = 1
rule("conditions", "<condition> that <relative>", d.both, cost=6)
#: What shape is yellow? = cylinder
rule("verbs", "[be] <conditions>")
#: What size is the thing that is yellow? = large
rule("relative", "[all] [be] [both|all] <condition>")
#: What size is the thing that is red and that is rubber? = small
rule("relative", "[be] [both] <condition> and [that|it] <relative>", d.conjoined)
#: Is there a ball that is red or is large? = no
rule("relative", "[be] <condition> or <relative>", d.either, cost=1)

# "The ball is behind what?" asks for the thing in front of the ball.
#: The green cube is behind how many things? = 5
rule("inverse", "<link>", lambda link: partial(relations.linked, link.converse))
#: The cylinder has how many cubes behind it? = 3
rule("toward", "<link>", lambda link: Toward(partial(relations.linked, link), relations.converse_of(link)))
#: The cylinder has how many cubes directly behind it? = 1
rule("toward", "DIRECTLY", lambda way: Toward(*(partial(places.directly, own) for own in (way, opposite(way)))))
#: The small red cube is directly behind what? = cylinder
rule("inverse", "DIRECTLY", lambda relation: partial(places.directly, opposite(relation)))
#: The green cube is closest to what color? = red
rule("inverse", "CLOSEST", lambda way: partial(places.by_distance, way))
#: The small red cube is hidden by what? = cylinder
rule("inverse", "hidden by", lambda: partial(places.placed, "hiding"))
#: The cylinder is blocking what? = cube
rule("inverse", "hides", lambda: partial(places.placed, "hidden_by"))
#: The cylinder is reflecting what color? = red
rule("inverse", "reflects", lambda: places.reflected_in)
#: The cylinder is the same size as what? = cube
rule("inverse", "the same <attrs> as", lambda names: partial(d.sharing, names))
