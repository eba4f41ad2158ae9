"""The whole grammar: a question, perhaps after sentences that set its topic."""

from functools import partial

# Each of these adds its rules to GRAMMAR. Of two readings that cost the same, the earlier rule's holds.
from neuro_sym_vqa.english.grammar import (
    conditions,
    counts,
    yes_no,
    attributes,
    values,
    named_objects,
    quantities,
    statements,
)  # noqa: E501, F401  # isort: skip
from neuro_sym_vqa.english.grammar.nouns import GRAMMAR, rule
from neuro_sym_vqa.english.semantics import choices, counterfactuals, discourse, places
from neuro_sym_vqa.english.semantics import descriptions as d
from neuro_sym_vqa.english.semantics.relations import related

__all__ = ["GRAMMAR"]

#: Is there a cylinder? = yes
rule("text", "<question>", lambda question: (question, None))
#: Of the cubes, how many are small? = 2
#: Between the two red things, what size is the nearer one? = large
rule("text", "([out] of|among|between) <np> <question>", discourse.among)
#: Apart from the cubes, how many things are there? = 3
rule("text", "except <nps> <question>", counterfactuals.without, cost=2)

# A statement introduces what "it", "they" and "that cube" stand for.
#: There is a cylinder, and what color is it? = yellow
#: There is a cylinder and a green cube. Are they the same size? = no
rule("statement", "there be <nps>")
#: There is a thing is yellow. What shape is it? = cylinder
rule("statement", "there be <np> [that] be <conditions>", discourse.stated, cost=5)
#: The cylinder, what color is it? = yellow
rule("statement", "<np>", cost=7)
#: A cube is green. What size is it? = small
rule("statement", "<np> be [all|both] <conditions>", discourse.stated, cost=4)
#: Two cubes same color. What color are they? = red
rule("statement", "<np> <conditions>", discourse.stated, cost=5)
#: The cylinder is right of a cube. What size is it? = large
rule("statement", "<np> be <inverse> a <nominal>", lambda known, of, new: new.where(of(known)), cost=3)
#: The cylinder has a cube left of it. What size is that cube? = large
rule("statement", "<np> have a <head> REL (it|they)", lambda known, new, r: new.where(related(r, known)))
#: The balls have a thing between them. What color is it? = yellow
rule("statement", "<np> have <np> between they", lambda known, new: new.where(places.placed("between", known)))
#: Left of the cylinder is a cube. What size is it? = large
rule("statement", "<relation> be a <nominal>", lambda where, new: new.where(where), cost=3)
#: The metal cube is red. What size is it? = large
rule("text", "<statement> [and] <question>", discourse.referring)
#: There is a green cube. How many things are left of it? = 5
rule("text", "there be <np> <question>", discourse.following, cost=-0.1)
#: There are two metal things. One is a cube. What shape is the other? = cylinder
rule("aside", "(one|NUM) [of they] be <conditions>", lambda *parts: parts[-1])
#: There are three cubes. One is green, and one is metal. What size is the other? = small
rule("aside", "(one|NUM) [of they] be <conditions> [and] <aside>", lambda *parts: d.either(*parts[-2:]))
#: There are two red things. If one is small, what size is the other? = large
rule("text", "<statement> [and] [if] <aside> [and] <question>", discourse.the_rest, cost=-6)
#: One of the red cubes is small. What size is the other? = large
rule("text", "one [of the] <nominal> be <conditions> <question>", discourse.one_of, cost=3)

# Suppositions
#: If the cubes were removed, how many things are left? = 3
rule("change", "if <nps> be remove", lambda gone: partial(counterfactuals.without, gone))
#: Subtract the red cubes. How many things remain? = 4
#: Subtract 5 cubes. How many objects are left? = 3
rule("change", "([if] remove|without count|if do not count) <nps>", lambda gone: partial(counterfactuals.without, gone))
#: Add 2 red balls. How many spheres are there now? = 4
#: Add a red ball. How many cubes are there? = 3
rule("change", "([if] add <np>|if <np> be add)", lambda new: partial(counterfactuals.adding, new))
#: If you add one more cube, how many cubes will there be? = 4
#: If two more balls were added, how many balls would there be? = 4
rule(
    "change",
    "([if] add <number> more <nominal>|if <number> more <nominal> be add)",
    lambda n, new: partial(counterfactuals.adding, new._replace(number=n)),
)
#: Subtract 1 cylinder. Is there a cylinder? = no
rule("changed", "<change> [and] [than] <question>", lambda change, question: change(question))
#: Add 2 balls, then remove all balls. How many things are left? = 4
#: Remove all balls. Add a ball. How many things exist? = 5
rule("changed", "<change> [and] [than] <changed>", lambda change, later: change(later[0]))
#: Add two balls. Are there more balls than cubes? = yes
rule("text", "<changed>")
#: How many things are there if the balls are removed? = 4
rule("text", "<question> <change>", lambda question, change: change(question))
#: If the balls were red, how many red things would there be? = 4
rule("text", "if <nps> be [all] A <question>", counterfactuals.supposing, cost=-3)

# Options after a question
#: Which thing is largest: yellow or green? = yellow
rule("option", "A")
#: Which is the most common shape: a ball or a cylinder? = sphere
rule("option", "[a|the] N", lambda noun: noun.filters)
#: Which thing is largest: the ball or the cylinder? = cylinder
rule("text", "<question> [<option>] <option> or <option>", lambda *parts: (choices.with_options(*parts), None), cost=7)
