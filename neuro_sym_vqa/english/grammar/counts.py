"""Rules for questions that ask for a count: "How many cubes are red?", "How many colours are there?".

<counted>   What follows "how many", as a `NounPhrase`
<amount>    "The number of cubes", as a `Term`
"""

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import coordination, counting
from neuro_sym_vqa.english.semantics.conditions import same_values
from neuro_sym_vqa.english.semantics.counting import count
from neuro_sym_vqa.english.semantics.descriptions import THESE, THEY, THINGS
from neuro_sym_vqa.english.semantics.noun_phrases import from_noun
from neuro_sym_vqa.english.semantics.terms import SCENE, term
from neuro_sym_vqa.scene.objects import ATTRIBUTES

#: How many of the cubes are there? = 3
rule("counted", "[of] [all] [of] [the] <nominal>")
#: How many balls and cylinders are small? = 2
rule("counted", "[of] <list>", coordination.as_union, cost=-0.5)
#: site: How many bottles and helmets on the top shelf are there? = 3
rule(
    "counted",
    "[of] <list> <modifier>",
    lambda phrases, condition: coordination.as_union(phrases).where(condition),
    cost=-0.3,
)
#: site: How many bottles are there per shelf? = 3, 1
rule("question", "how many <counted> [be [there]] per <nominal>", counting.count_per)
#: site: For each shelf, how many bottles are on it? = 3, 1
rule(
    "question",
    "(for all|per) <nominal> [comma] how many <counted> be [there] <link> (it|they)",
    lambda groups, things, link: counting.count_for_each(things, link, groups),
)
#: How many balls are there? = 2
rule("question", "how many <counted> [be [there]]", count)
#: How many cubes are red? = 2
rule("question", "how many <counted> [be [there] [that [be]|be]|that be|do] <conditions>", count, cost=-0.2)
#: How many different cubes are there? = 3
rule("counted", "different N", from_noun)
#: There are three cubes. How many of them are red? = 2
rule("counted", "of they", lambda: THEY)
#: How many are metal? = 2
rule("question", "how many [be|do] <conditions>", lambda condition: count(THESE, condition), cost=1)
#: How many are there of the cubes? = 3
rule("question", "how many be there [of <np>]", lambda phrase=THESE: count(phrase))
#: The cylinder is right of how many things? = 2
rule("question", "<np> be <inverse> how many <head>", lambda subject, relation, head: count(head, relation(subject)))
#: The cylinder has how many things left of it? = 2
rule(
    "question",
    "<np> have how many <head> <two-way> it",
    lambda subject, head, relation: count(head, relation.forward(subject)),
)
#: The green cube matches the shape of how many things? = 2
rule(
    "question",
    "<np> match the <attrs> of how many <head>",
    lambda phrase, attributes, head: count(head, same_values(attributes, phrase)),
)
#: How many different colored cubes are there? = 2
rule(
    "question",
    "how many different <attr> <nominal> [be [there]]",
    lambda attribute, phrase: term("distinct", attribute, phrase.objects()),
)
#: How many materials are the cubes made of? = 2
rule(
    "question",
    "how many [different] ATTRS be <np> made of",
    lambda attribute, phrase: term("distinct", attribute, phrase.objects()),
)
#: How many color pairs are there? = 2
rule(
    "question",
    "how many [<attr>] partners [be there]",
    lambda attribute=None: term("pairs", attribute or " ".join(ATTRIBUTES), SCENE),
)
#: How many pairs of balls are there? = 1
rule(
    "question",
    "how many partners of N [be there]",
    lambda noun: term("pairs", " ".join(ATTRIBUTES), from_noun(noun).objects()),
)
#: How many pairs of cubes have the same size? = 1
rule(
    "question",
    "how many partners of N (be|have|share) the same <attrs>",
    lambda noun, attributes: term("pairs", " ".join(attributes), from_noun(noun).objects()),
)
#: How many pairs have the same color? = 2
rule(
    "question",
    "how many partners (be|have|share) the same <attrs>",
    lambda attributes: term("pairs", " ".join(attributes), THINGS.objects()),
)
#: Count the small things. = 4
#: Can you count the cubes? = 3
#: How many cubes do we have? = 3
rule("question", "count <counted>", count)
#: What is the number of cubes? = 3
#: Number of balls? = 2
rule("question", "[what be] [the] <amount>")
#: How many sizes are there? = 2
rule("question", "how many <plural-attr> [be [there]|be common]", lambda attribute: term("distinct", attribute, SCENE))
#: How many different colors are there? = 4
rule(
    "question",
    "how many (different|unique) <plural-attr> [be [there]|be common]",
    lambda attribute: term("distinct", attribute, SCENE),
)
#: How many colors do the cubes have? = 2
rule(
    "question",
    "how many [different|unique] <plural-attr> "
    "(of <np> [be [there]]|be <np>|do <np> have|be [there] (of|among|in|for) <np>)",
    lambda attribute, phrase: term("distinct", attribute, phrase.objects()),
    cost=1,
)
for word, difference in (("more", counting.how_many_more), ("less", counting.how_many_fewer)):
    #: How many more cubes are there than balls? = 1
    #: How many fewer cylinders are there than cubes? = 2
    rule("question", f"how many {word} <compared> [be there] (than|to) [there be] <compared> [be there]", difference)
#: What is the number of red things? = 2
#: What is the cube count? = 3
rule("amount", "(number of <counted>|<head> count)", count)
for word, operation in (("plus", "add"), ("minus", "subtract")):
    #: What is the number of cubes plus the number of balls? = 5
    #: What is the number of cubes minus the number of balls? = 1
    rule(
        "amount",
        f"number of <counted> {word} [the] <amount>",
        lambda phrase, amount, operation=operation: term(operation, count(phrase), amount),
    )

#: How many different colors are metal? = 2
rule(
    "question",
    "how many (different|unique) <plural-attr> be <conditions>",
    lambda attribute, condition: term("distinct", attribute, THINGS.where(condition).objects()),
    cost=2,
)

#: What is the difference between the number of cylinders and the number of cubes? = 2
rule(
    "question",
    "what be the difference between [the number of] <compared> and [the number of] <compared>",
    counting.difference_between,
)
#: The green cube has the same size as how many things? = 3
rule(
    "question",
    "<np> (be|have|share) the same <attrs> as how many <head>",
    lambda anchor, attributes, head: count(head, same_values(attributes, anchor)),
)
