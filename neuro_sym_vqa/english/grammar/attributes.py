"""Rules for questions that ask for an object's attribute, or which object it is: "What colour is the cube?".

<wh-attr>   "What colour", as the attribute's name
<rank>      "Third" or "last", as a function from the side where counting starts to a `Condition`
"""

from functools import partial

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import choices, coordination, places, wh_questions
from neuro_sym_vqa.english.semantics.conditions import with_values
from neuro_sym_vqa.english.semantics.coordination import pair
from neuro_sym_vqa.english.semantics.descriptions import IT, THESE, THEY, THING, THINGS, NounPhrase
from neuro_sym_vqa.english.semantics.noun_phrases import from_noun
from neuro_sym_vqa.english.semantics.relations import related
from neuro_sym_vqa.english.semantics.terms import SCENE, least_common, most_common, term, value_with_count
from neuro_sym_vqa.english.semantics.wh_questions import identify, query
from neuro_sym_vqa.scene.relations import opposite

#: Which is larger, the cylinder or the green cube? = cylinder
rule(
    "question",
    "(what|that) be ER the <compared> or the <compared>",
    lambda direction, first, second: choices.choose_subject(first, second, places.superlative(direction)),
)
#: What color cube is the cylinder right of? = red
rule(
    "question",
    "<wh-attr> <head> be <np> <inverse>",
    lambda attribute, head, subject, relation: query(attribute, head, relation(subject)),
    cost=2,
)
#: What color is the green cube closest to? = red
rule(
    "question",
    "<wh-attr> be <np> <inverse>",
    lambda attribute, subject, relation: query(attribute, THING, relation(subject)),
    cost=2,
)
#: Which cube is the green cube closest to? = red
rule(
    "question",
    "(what|that) <head> be <np> <inverse>",
    lambda head, subject, relation: identify(head, relation(subject)),
    cost=2,
)
#: What material is the cylinder? = metal
rule("wh-attr", "(what|that) [one|same] <attr>")
#: What colors are shared by the balls? = blue
rule("wh-attr", "(what|that) <plural-attr>", cost=0.5)
#: Which of the three shapes does not appear among the rubber things? = cylinder
rule("wh-attr", "that of the NUM <plural-attr>", lambda _, attribute: attribute, cost=2)
#: What size does the cylinder have? = large
#: Which size has the cylinder got? = large
rule("question", "<wh-attr> (be <queried>|do <nps> (have [in common]|share [in common]))", query)
#: What is the color of the cylinder? = yellow
rule("question", "(what|that) be [the] (<attr>|<plural-attr>) of <queried>", query)
#: Tell me what the color of the cylinder is. = yellow
#: What the size of the green cube is? = small
rule("question", "[what be] what the <attr> of <queried> be", query)
#: Color of the cylinder? = yellow
rule("question", "<attr> of <np>", query, cost=8)
#: What is the color the balls share? = blue
rule("question", "what be the <attr> [that] <nps> [share|have]", query, cost=4)
#: What is the cylinder's color? = yellow
rule(
    "question",
    "what be the <nominal> [be] <attr>",
    lambda phrase, attribute: query(attribute, phrase._replace(plural=False)),
    cost=2,
)
#: What size is shared by the metal things? = large
rule("question", "<wh-attr> be (share|common) (by|in|among) <nps>", query)
#: What is the color shared by the balls? = blue
rule("question", "what be the <attr> [that be] share by <nps>", query)
#: Which color has two cubes? = red
rule(
    "question",
    "<wh-attr> have NUM N",
    lambda attribute, number, noun: value_with_count(attribute, number, from_noun(noun).objects()),
)
#: What size is there besides the large things? = small
rule(
    "question",
    "what [other] <attr> be [there] except <np>",
    lambda attribute, excepted: term("query", attribute, term("difference", SCENE, excepted.objects())),
)
#: The cylinder is right of what color cube? = red
rule(
    "question",
    "<np> be <inverse> <wh-attr> [<head>]",
    lambda subject, relation, attribute, head=THING: query(attribute, head, relation(subject)),
)
#: The cylinder is right of what cube? = red
rule(
    "question",
    "<np> be <inverse> (what [<head>]|that <head>)",
    lambda subject, relation, head=THING: identify(head, relation(subject)),
)
#: There is a cylinder. What is its color? = yellow
rule("question", "what be (its|that) <attr>", lambda attribute: query(attribute, IT))
#: The balls are what color? = blue
rule(
    "question",
    "<nps> (be [all|both] [made of]|have|share) <wh-attr> [in common]",
    lambda phrase, attribute: query(attribute, phrase),
)
#: The color of the cylinder is what? = yellow
rule("question", "the <attr> of <nps> be what", query)
#: What is the cylinder made of? = metal
rule("question", "((what|that) (be <nps>|do <nps> be) made of|<nps> be made of what)", partial(query, "material"))
#: What material is the cylinder made of? = metal
rule("question", "(what|that) ATTR (be <nps>|do <nps> be) made of", lambda _, phrase: query("material", phrase))
#: What color cube is left of the cylinder? = red
rule("question", "<wh-attr> [of] <nominal> <wh-predicate>", query, cost=1)
#: What color is left of the nearest ball? = red
rule("question", "<wh-attr> <wh-predicate>", lambda attribute, condition: query(attribute, THING, condition), cost=1.2)
#: Which metal thing is yellow? = cylinder
#: Which things are red? = large red metal cube and small red rubber cube
rule("question", "(what|that) <nominal> <wh-predicate>", wh_questions.identify_or_list, cost=1.5)
#: Which balls or cylinders are metal? = large yellow metal cylinder
rule(
    "question",
    "(what|that) <list> <wh-predicate>",
    lambda phrases, condition: wh_questions.list_objects(coordination.as_union(phrases), condition),
)
#: What two cubes have the same color? = red
rule(
    "question",
    "(what|that) NUM <nominal> <wh-predicate>",
    lambda number, phrase, condition: identify(
        phrase._replace(determiner="the", number=number, plural=True), condition
    ),
    cost=3,
)
#: What color can be seen behind the small red cube? = green
rule(
    "question", "<wh-attr> be there <relation>", lambda attribute, condition: query(attribute, THING, condition), cost=4
)
#: What color cube can be found left of the cylinder? = red
rule("question", "<wh-attr> <head> be there <relation>", query, cost=4)
#: Remove the rubber things and the cubes. What color is left? = yellow
rule("question", "(what|that) <attr> be there", lambda attribute: query(attribute, THINGS), cost=4)
#: What is the yellow thing in the shape of? = cylinder
rule("question", "what be <np> in the shape of", partial(query, "shape"))
#: List the metal things. = large red metal cube and large yellow metal cylinder
#: The ball left of the cylinder. = small blue rubber sphere
rule(
    "question",
    "list <np>",
    lambda phrase: (
        term("listed", phrase.referents()) if phrase.determiner == "the" else wh_questions.list_objects(phrase)
    ),
)
#: What colors are the cubes? = green and red
rule(
    "question",
    "((what|that) <plural-attr> (be|do) <np> [have]|(list|what be) [the] <plural-attr> of <np>)",
    lambda attribute, phrase: term("every_value", attribute, phrase.objects()),
    cost=-0.1,
)
#: What sizes are there? = large and small
rule(
    "question",
    "((what|that) <plural-attr> be there|list [the] <plural-attr>)",
    lambda attribute: term("every_value", attribute, SCENE),
)
#: Which shapes are large? = cube and cylinder
rule(
    "question",
    "(what|that) <plural-attr> be <conditions>",
    lambda attribute, condition: term("every_value", attribute, THINGS.where(condition).objects()),
    cost=1.6,
)
#: From left to right, what is the third thing? = cylinder
#: From front to back, what is the last cube? = green
rule(
    "question", "ORDER (what|that) be the <rank> <head>", lambda direction, rank, head: identify(head, rank(direction))
)
#: From right to left, what size is the last thing? = large
rule(
    "question",
    "ORDER <wh-attr> be the <rank> <head>",
    lambda direction, attribute, rank, head: query(attribute, head, rank(direction)),
)
#: From left to right, what color is the second thing? = blue
rule("rank", "ORD", lambda ordinal: lambda start: places.superlative(start, ordinal))
#: From left to right, what color is the last thing? = green
rule("rank", "last", lambda: lambda start: places.superlative(opposite(start)))
#: Where is the green cube? = back right
rule("question", "where be <np>", lambda phrase: term("where", phrase.unique_object()))
#: How do the red cubes differ? = size and material
rule(
    "question",
    "(how do <nps> differ|[in] what [trait] do <nps> differ [in]|how be <nps> different)",
    wh_questions.differences,
    cost=3,
)
#: How does the cylinder differ from the metal cube? = color and shape
rule(
    "question",
    "how (do <np> differ|be <np> different) (from|than) <np>",
    lambda first, second: wh_questions.differences(pair(first, second)),
)
#: What is the yellow thing? = cylinder
rule("question", "(what|that) be <np>", identify, cost=1.5)
#: What is left of the nearest ball? = cube
rule("question", "what <wh-predicate>", partial(identify, THING), cost=3)
for word, comparative, pick in (("most", "more", most_common), ("least", "less", least_common)):
    #: What is the most common shape? = cube
    #: What is the least common shape? = cylinder
    rule(
        "question",
        f"((what|that) be the {word} [common] <attr> [(of|among|in|out of) <np>]"
        f"|(<wh-attr>|what be the <attr> [that]) (be|occurs|be common|be share|be there) "
        f"[the|in the] ({word} [common]|majority) [of] [(among|of|in|out of) <np>]"
        f"|<wh-attr> (have|be|do) the {word} <nominal> [have|share]"
        f"|<wh-attr> (have|be) {comparative} (<nominal>|common)"
        f"|<wh-attr> of <nominal> (be|occurs|be there) [the] {word} [common|of])",
        lambda attribute, phrase=THINGS, pick=pick: pick(attribute, phrase.objects()),
        cost=-1,
    )

# Looser wordings, as people write them
#: What size is the cube is green? = small
rule("question", "<wh-attr> be <np> be <conditions>", query, cost=6)  # "that" is left out
#: What color is on the cylinder? = yellow
rule("question", "<wh-attr> be on <np>", query, cost=3)
#: What color of the cylinder? = yellow
rule("question", "<wh-attr> of <np>", query, cost=5)
#: What size does the cylinder share with the metal cube? = large
rule(
    "question",
    "<wh-attr> do <np> share with <np>",
    lambda attribute, first, second: query(attribute, pair(first, second)),
)
#: What is the cube made of that is green? = rubber
rule("question", "(what|that) be <np> made of <modifier>", partial(query, "material"), cost=2)
#: What material is the cube made of that is green? = rubber
rule(
    "question",
    "(what|that) ATTR be <np> made of <modifier>",
    lambda _, phrase, modifier: query("material", phrase, modifier),
    cost=2,
)
#: What is the color behind the small red cube? = green
rule(
    "question", "what be the <attr> <relation>", lambda attribute, condition: query(attribute, THING, condition), cost=6
)
#: What is the same color of the balls? = blue
rule("question", "what be the same <attr> of <nps>", query)
#: Which of the cubes is metal? = red
rule(
    "question",
    "(what|that) of <np> <wh-predicate>",
    lambda phrase, condition: identify(phrase._replace(plural=False, number=None), condition),
    cost=2,
)
#: Which one is yellow? = cylinder
rule("question", "that [one] <wh-predicate>", partial(identify, THESE._replace(plural=False)), cost=2)
#: The yellow thing is what? = cylinder
rule("question", "<np> be what", identify, cost=2)
#: The cylinder is right of a cube of what color? = red
rule(
    "question",
    "<np> be <inverse> a <head> of <wh-attr>",
    lambda subject, relation, head, attribute: query(attribute, head, relation(subject)),
)
#: The balls have what color thing between them? = yellow
rule(
    "question",
    "<np> have <wh-attr> [<head>] between [they]",
    lambda phrase, attribute, head=THING: query(attribute, head, places.graded_relation("between", phrase)),
)
#: Right of what color cube is the cylinder? = red
rule(
    "question",
    "REL <wh-attr> <head> be <np>",
    lambda relation, attribute, head, subject: query(attribute, head, related(opposite(relation), subject)),
)
#: Right of what color is the nearest ball? = red
rule(
    "question",
    "REL <wh-attr> be <np>",
    lambda relation, attribute, subject: query(attribute, THING, related(opposite(relation), subject)),
)
#: There is a cylinder of what color? = yellow
rule(
    "question",
    "there be <np> of <wh-attr>",
    lambda phrase, attribute: query(attribute, phrase._replace(determiner="the")),
)
#: What color is the cylinder, red or yellow? = yellow
rule("question", "<wh-attr> be <nps> A or A", choices.query_or_choose, cost=3)
#: There is a cylinder. What color is this? = yellow
rule("question", "what (<attr>|<plural-attr>) be (that|the)", lambda attribute: query(attribute, IT), cost=3)
#: There are two balls. What are their colors? = blue
rule("question", "what be (there|its) <plural-attr>", lambda attribute: query(attribute, THEY), cost=3)
#: Which is behind the metal cube, the cylinder or the green cube? = cube
rule(
    "question",
    "(what|that) be <relation> the <compared> or the <compared>",
    lambda condition, first, second: choices.choose_subject(first, second, condition),
    cost=3,
)
#: What is the most common rubber size? = small
rule(
    "question",
    "what be the most common A <attr>",
    lambda adjectives, attribute: most_common(attribute, NounPhrase(filters=adjectives).objects()),
)
#: What do the metal things have in common? = large
rule("question", "what do <nps> [all] (have|share) in common", wh_questions.in_common)
#: Of the balls, what is the only color? = blue
rule("question", "what be the only <attr> [that be|there be]", lambda attribute: query(attribute, THINGS))
#: What color is the cylinder right of that is metal? = red
rule(
    "question",
    "<wh-attr> be <np> <inverse> <modifier>",
    lambda attribute, subject, relation, condition: query(attribute, THING, relation(subject), condition),
    cost=5,
)
#: What is the shiny color of the cube? = red
rule(
    "question",
    "what be the A <attr> of <np>",
    lambda adjectives, attribute, phrase: query(attribute, phrase, with_values(adjectives)),
    cost=3,
)
#: What yellow thing is there? = cylinder
rule("question", "(what|that) <nominal> be there", identify, cost=5)
#: Behind the small red cube is what? = cube
rule("question", "<relation> be what [<head>]", lambda condition, head=THING: identify(head, condition), cost=3)
#: Behind the small red cube is what color? = green
rule(
    "question",
    "<relation> be <wh-attr> [<head>]",
    lambda condition, attribute, head=THING: query(attribute, head, condition),
    cost=3,
)
#: What is the small red cube hidden by? = cylinder
rule("question", "what (be|do) <np> <inverse>", lambda subject, relation: identify(THING, relation(subject)), cost=5.5)
#: Which cube does the cylinder obscure? = red
rule(
    "question",
    "(what|that) <head> do <np> <inverse>",
    lambda head, subject, relation: identify(head, relation(subject)),
    cost=4,
)
