"""The complete `GRAMMAR`, and its rules for a whole text: a question, perhaps after sentences that set its topic.

<text>        The start symbol, as an `Utterance`: a question's `Term` and its topic
<statement>   A sentence before the question, as the `NounPhrase` that it introduces
<remark>      "One is red" between that and the question, as a `Condition`
<aside>       One or more remarks, as the `Condition` that any of them holds
<change>      "If the cubes were removed", as a function from a question to an `Utterance`
<changed>     One or more changes and their question, as an `Utterance`
<option>      An answer that is offered after the question, as a tuple of `Filter`
"""

from collections.abc import Callable
from functools import partial

from neuro_sym_vqa.english.grammar.registry import GRAMMAR, rule
from neuro_sym_vqa.english.semantics import choices, counterfactuals, discourse, places
from neuro_sym_vqa.english.semantics.conditions import disjoin
from neuro_sym_vqa.english.semantics.discourse import Utterance
from neuro_sym_vqa.english.semantics.relations import related
from neuro_sym_vqa.english.semantics.terms import Term

# Importing each of these adds its rules to GRAMMAR. The order matters, because a tie goes to the earlier rule.
from neuro_sym_vqa.english.grammar import (  # noqa: F401  # isort: skip
    nouns,
    noun_phrases,
    modifiers,
    conditions,
    counts,
    count_comparisons,
    yes_no,
    attributes,
    values,
    named_objects,
    quantities,
    statements,
)

__all__ = ["GRAMMAR"]


def _apply_before(change: Callable[[Term], Utterance], later: Utterance) -> Utterance:
    """Apply a change to a question that the later changes have already rewritten."""
    question, _ = later
    return change(question)


#: Is there a cylinder? = yes
rule("text", "<question>", lambda question: (question, None))
#: Of the cubes, how many are small? = 2
#: Between the two red things, what size is the nearer one? = large
rule("text", "([out] of|among|between) <np> <question>", discourse.within_group)
#: Apart from the cubes, how many things are there? = 3
rule("text", "except <nps> <question>", counterfactuals.after_removing, cost=2)

# A statement introduces what "it", "they" and "that cube" stand for.
#: There is a cylinder, and what color is it? = yellow
#: There is a cylinder and a green cube. Are they the same size? = no
rule("statement", "there be <nps>")
#: There is a thing is yellow. What shape is it? = cylinder
rule("statement", "there be <np> [that] be <conditions>", discourse.topic_of_statement, cost=5)
#: The cylinder, what color is it? = yellow
rule("statement", "<np>", cost=7)
#: A cube is green. What size is it? = small
rule("statement", "<np> be [all|both] <conditions>", discourse.topic_of_statement, cost=4)
#: Two cubes same color. What color are they? = red
rule("statement", "<np> <conditions>", discourse.topic_of_statement, cost=5)
#: The cylinder is right of a cube. What size is it? = large
rule(
    "statement",
    "<np> be <inverse> a <nominal>",
    lambda subject, relation, topic: topic.where(relation(subject)),
    cost=3,
)
#: The cylinder has a cube left of it. What size is that cube? = large
rule(
    "statement",
    "<np> have a <head> REL (it|they)",
    lambda subject, topic, relation: topic.where(related(relation, subject)),
)
#: The balls have a thing between them. What color is it? = yellow
rule(
    "statement",
    "<np> have <np> between they",
    lambda subject, topic: topic.where(places.graded_relation("between", subject)),
)
#: Left of the cylinder is a cube. What size is it? = large
rule("statement", "<relation> be a <nominal>", lambda condition, topic: topic.where(condition), cost=3)
#: The metal cube is red. What size is it? = large
rule("text", "<statement> [and] <question>", discourse.with_required_topic)
#: There is a green cube. How many things are left of it? = 5
rule("text", "there be <np> <question>", discourse.with_topic, cost=-0.1)
#: There are two metal things. One is a cube. What shape is the other? = cylinder
rule("remark", "one [of they] be <conditions>")
#: There are three cubes. Two are red. What color is the other? = green
rule("remark", "NUM [of they] be <conditions>", discourse.true_of_exactly)
#: There are two red things. One is small. What size is the other? = large
rule("aside", "<remark>")
#: There are three cubes. One is green, and one is metal. What size is the other? = small
rule("aside", "<remark> [and] <aside>", disjoin)
#: There are two red things. If one is small, what size is the other? = large
rule("text", "<statement> [and] [if] <aside> [and] <question>", discourse.ask_of_the_rest, cost=-6)
#: One of the red cubes is small. What size is the other? = large
rule("text", "one [of the] <nominal> be <conditions> <question>", discourse.after_one_of, cost=3)

# Counterfactuals. A <change> is a function that rewrites the question.
#: If the cubes were removed, how many things are left? = 3
rule("change", "if <nps> be remove", lambda removed: partial(counterfactuals.after_removing, removed))
#: Subtract the red cubes. How many things remain? = 4
#: Subtract 5 cubes. How many objects are left? = 3
rule(
    "change",
    "([if] remove|without count|if do not count) <nps>",
    lambda removed: partial(counterfactuals.after_removing, removed),
)
#: Add 2 red balls. How many spheres are there now? = 4
#: Add a red ball. How many cubes are there? = 3
rule("change", "([if] add <np>|if <np> be add)", lambda added: partial(counterfactuals.after_adding, added))
#: If you add one more cube, how many cubes will there be? = 4
#: If two more balls were added, how many balls would there be? = 4
rule(
    "change",
    "([if] add <number> more <nominal>|if <number> more <nominal> be add)",
    lambda number, added: partial(counterfactuals.after_adding, added._replace(number=number)),
)
#: Subtract 1 cylinder. Is there a cylinder? = no
rule("changed", "<change> [and] [than] <question>", lambda change, question: change(question))
#: Add 2 balls, then remove all balls. How many things are left? = 4
#: Remove all balls. Add a ball. How many things exist? = 5
rule("changed", "<change> [and] [than] <changed>", _apply_before)
#: Add two balls. Are there more balls than cubes? = yes
rule("text", "<changed>")
#: How many things are there if the balls are removed? = 4
rule("text", "<question> <change>", lambda question, change: change(question))
#: If the balls were red, how many red things would there be? = 4
rule("text", "if <nps> be [all] A <question>", counterfactuals.after_changing, cost=-3)

# Options after a question
#: Which thing is largest: yellow or green? = yellow
rule("option", "A")
#: Which is the most common shape: a ball or a cylinder? = sphere
rule("option", "[a|the] N", lambda noun: noun.filters)
#: Which thing is largest: the ball or the cylinder? = cylinder
rule(
    "text",
    "<question> [<option>] <option> or <option>",
    lambda question, *options: (choices.restrict_to_options(question, *options), None),
    cost=7,
)
