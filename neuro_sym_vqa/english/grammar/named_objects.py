"""Rules that only worlds of named objects need: possessives, activities, parts of the picture, and settings.

The examples in this file are about the scene in tests/living_room.py.

    <choice>, <choices>   One `Choice` that a question offers, and a pair of them: "red or black"
    <setting>             A question about the whole picture, as the name of what it asks for: "weather"
    <scene>               "Is the weather" or "was the picture taken", which carries no value
    <scene-word>          "Cloudy" or "in a kitchen", as text
"""

from functools import partial

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import choices, claims, places, similarity, wh_questions
from neuro_sym_vqa.english.semantics.conditions import relative_clause, with_values
from neuro_sym_vqa.english.semantics.counting import count
from neuro_sym_vqa.english.semantics.descriptions import THING, NounPhrase
from neuro_sym_vqa.english.semantics.noun_phrases import from_noun
from neuro_sym_vqa.english.semantics.relations import related
from neuro_sym_vqa.english.semantics.terms import Term, term
from neuro_sym_vqa.english.semantics.wh_questions import identify, query
from neuro_sym_vqa.english.tokens import Filter
from neuro_sym_vqa.logic.facts import HORIZONTAL_POSITION
from neuro_sym_vqa.scene.relations import opposite


def _identify_anchor(head: NounPhrase, subject: NounPhrase, relation: str) -> Term:
    """Return the question "What furniture is the cat on?". `head` is the furniture, and `subject` is the cat."""
    return identify(head, related(opposite(relation), subject))


def _values_differ(attribute: str, first: NounPhrase, second: NounPhrase) -> Term:
    """Return the claim "the colour of the cat is different from that of the sofa"."""
    return term("not", wh_questions.have_same_value(attribute, first, second))


def _query_attribute_of(adjectives: tuple[Filter, ...], subject: NounPhrase) -> Term:
    """Return the question "How old is the woman?", which asks for the attribute of which "old" is a value."""
    return query(adjectives[0].attribute, subject)


def _choose_setting(first: str, second: str) -> Term:
    """Return the question "Is it indoors or outdoors?"."""
    return term("choose", first, second, term("verify_scene", first), term("verify_scene", second))


def _as_text(filters: tuple[Filter, ...]) -> str:
    """Return the words of some adjectives, or of a noun with its adjectives."""
    return " ".join(part.value for part in filters)


# Possessives and relative clauses
#: What color is the woman's hair? = brown
rule(
    "np",
    "[the|a] <head> whose <nominal>",
    lambda owner, part: part.where(related("of", owner._replace(determiner="any")))._replace(determiner="the"),
)
#: What color is the mug the woman holds? = red
rule("modifier", "<np> <inverse>", lambda subject, relation: relative_clause(relation(subject)), cost=6)
#: What is the thing that the table is in front of? = leather sofa
rule("modifier", "that <np> [be] <inverse> [of]", lambda subject, relation: relative_clause(relation(subject)), cost=1)
#: What is the thing gray in color? = clock
rule("modifier", "A in ATTR", lambda adjectives, _: with_values(adjectives), cost=4)
#: What color is the furniture on which the cat is? = black
rule("modifier", "REL that <np> be", lambda relation, subject: related(opposite(relation), subject), cost=2)

# Yes-or-no questions
#: Is there a mug there that is green? = no
rule("question", "be there <np> there that <relative>", claims.exists)
#: Is this a cat? = yes
rule("question", "be scene a <nominal>", claims.exists, cost=0.5)
#: Was wood used to make the table? = yes
rule("question", "be A used to make <np>", lambda adjectives, phrase: claims.holds(phrase, with_values(adjectives)))

# Alternative questions
#: Is the table made of wood or of metal? = wood
rule("choice", "[made of|of] A", choices.choice_of)
#: Which animal is it, a dog or a cat? = cat
rule("choice", "[a|the] N", lambda noun: choices.choice_of(noun.filters), cost=1)
#: Is the lamp on the left or on the right side? = right
rule("choice", "(SIDE|ASIDE|EST)", lambda side: choices.Choice(side, places.at_side(side)))
#: Does the sofa look red or maybe black? = black
rule("choices", "<choice> or <choice>", lambda first, second: (first, second))
#: Does the bowl look round or square? = round
rule(
    "question",
    "(be <np>|[how] do <np> be|where be <np>|be <np> be) [comma] <choices>",
    choices.choose_condition,
    cost=-0.3,
)
#: Is the color of the sofa red or black? = black
rule(
    "question",
    "be the <attr> of <np> [comma] <choices>",
    lambda _, subject, options: choices.choose_condition(subject, options),
    cost=-0.3,
)
#: Is this a dog or a cat? = cat
rule(
    "question",
    "(be scene|what be scene comma) [a] N or [a] N",
    lambda first, second: choices.choose_existing(from_noun(first), from_noun(second)),
    cost=-1,
)
#: On which side is the lamp, the left or the right? = right
rule(
    "text",
    "<question> comma <choices>",
    lambda question, options: (choices.attach_choices(question, options), None),
    cost=-1,
)
#: Which is younger, the cat or the woman? = woman
rule("question", "(what|that [one]) be MORE [comma] <np> or <np>", choices.choose_by_adjective)
#: What thing is younger, the cat or the woman? = woman
rule(
    "question",
    "what N be MORE [comma] <np> or <np>",
    lambda _, adjective, first, second: choices.choose_by_adjective(adjective, first, second),
)

# Questions that ask for a name, a value or a count
#: What animal is it? = tabby cat
rule("question", "(what|that) <nominal> (be [scene]|be in scene)", identify, cost=2)
#: What is the animal called? = tabby cat
rule("question", "((what|how) be <np>|what <np> be) called", identify)
#: What is the cat on? = leather sofa
rule("question", "what (be|do) <np> [be] REL [of]", partial(_identify_anchor, THING), cost=1)
#: What furniture is the table in front of? = leather sofa
rule("question", "(what|that) <head> (be|do) <np> [be] REL [of]", _identify_anchor, cost=1)
#: How many mugs is the woman holding? = 1
#: How many mugs does the woman have? = 1
rule(
    "question",
    "how many <head> (be|do) <np> [all] [be] <inverse>",
    lambda head, subject, relation: count(head, relation(subject)),
    cost=1,
)
#: What are the colors on the cat? = black and white
rule(
    "question",
    "(what|that) (be the ATTRS|ATTRS be) [there] (on|in) <np>",
    lambda attribute, phrase: term("every_value", attribute, phrase.objects()),
)
#: In what is the orange? = fruit bowl
rule(
    "question",
    "REL (what|that) be <np> [REL|A]",
    lambda relation, subject, _=None: _identify_anchor(THING, subject, relation),
    cost=2,
)
#: On what furniture is the cat? = leather sofa
rule(
    "question",
    "REL (what|that) <head> be <np> [REL|A]",
    lambda relation, head, subject, _=None: _identify_anchor(head, subject, relation),
    cost=2,
)
#: What do you think the woman is holding? = coffee mug
rule("question", "(what|that) <np> be <inverse>", lambda subject, relation: identify(THING, relation(subject)), cost=5)
#: What furniture do you think the cat is on? = leather sofa
rule(
    "question",
    "(what|that) <head> <np> be <inverse>",
    lambda head, subject, relation: identify(head, relation(subject)),
    cost=5,
)
#: Which color do you think the bowl is? = white
rule("question", "<wh-attr> <np> (be|have)", query, cost=2)
#: Of what color is the sofa? = black
rule("question", "(of|in) <wh-attr> be <np>", query, cost=-1)
#: The bowl is of what color? = white
rule("question", "<np> be of <wh-attr>", lambda phrase, attribute: query(attribute, phrase), cost=-1)
#: Is the color of the cat different from that of the sofa? = no
rule("question", "be the <attr> of <np> different (than|from) [that of] <np>", _values_differ, cost=-1)
#: Is the color of the bowl different from the color of the sofa? = yes
rule(
    "question",
    "be the <attr> of <np> different (than|from) the <attr> of <np>",
    lambda attribute, first, _, second: _values_differ(attribute, first, second),
    cost=-1,
)
#: Is the sofa different in color than the bowl? = yes
rule("condition", "different in <attrs> (than|from) <np>", similarity.different_from)
#: What is common to the clock and the bowl? = shape
rule("question", "what be common (to|between) <nps>", wh_questions.in_common, cost=-1)
#: How old is the woman? = young
rule("question", "how A (be <np>|<np> be)", _query_attribute_of)
#: What material makes up the table? = wood
rule("question", "(what|that) ATTR makes <np>", lambda _, phrase: query("material", phrase))
#: What makes up the table? = wood
rule("question", "(what|that) makes <np>", partial(query, "material"))
#: What is the cat doing? = lying
rule("question", "(what be <np>|what <np> be) doing", lambda phrase: query("activity", phrase), cost=-1)
#: Which side is the lamp on? = right
rule(
    "question",
    "[on|in] (what|that) side [of scene] be <np> [on|in]",
    lambda phrase: query(HORIZONTAL_POSITION, phrase),
    cost=-1,
)
#: Where is the cat lying? = leather sofa
rule(
    "question",
    "(where (be|do) <np> (REL|A)|<np> be [REL|A] where)",
    lambda phrase, _=None: term("where", phrase.unique_object()),
    cost=1,
)


# The setting of the whole picture
#: Which room is this? = living room
rule("setting", "[at|in] (what|that) SETTING (be [scene [shows [at|in]|in]|there]|do scene shows)", cost=-2)
#: Where was this photo taken? = living room
rule("setting", "(where be scene [shows]|what be scene shows)", lambda: "place", cost=-2)
#: How is the weather? = sunny
rule("setting", "(how|what) be the SETTING [like]", cost=-2)
#: What is the weather like? = sunny
rule("question", "<setting>", lambda setting: term("query_scene", setting))
#: Is it cloudy or sunny? = sunny
rule("scene-word", "[at|in|on] [a|the] A", _as_text)
#: Is this in a kitchen? = no
rule("scene-word", "[at|in|on] [a|the] N", lambda noun: _as_text(noun.filters), cost=0.5)
#: Is the weather cloudy? = no
rule("scene", "be (scene [shows]|the SETTING)", lambda _=None: None, cost=-1)
#: Was the picture taken indoors? = yes
rule("question", "<scene> <scene-word>", lambda _, word: term("verify_scene", word), cost=1.6)
#: Is it indoors or outdoors? = indoors
rule(
    "question",
    "(<scene>|<setting>) <scene-word> or <scene-word>",
    lambda _, first, second: _choose_setting(first, second),
    cost=1.6,
)
