"""The grammar of what only a world of named objects has: owners, activities, parts of the picture, and settings.

The examples are about the scene in tests/living_room.py.
"""

from neuro_sym_vqa.english.grammar.nouns import rule
from neuro_sym_vqa.english.semantics import choices, claims, places, similarity
from neuro_sym_vqa.english.semantics import descriptions as d
from neuro_sym_vqa.english.semantics import sentences as s
from neuro_sym_vqa.english.semantics.descriptions import THING, Phrase
from neuro_sym_vqa.english.semantics.relations import related
from neuro_sym_vqa.english.semantics.terms import Term, term
from neuro_sym_vqa.english.tokens import Filter
from neuro_sym_vqa.logic.facts import ACROSS
from neuro_sym_vqa.scene.relations import opposite

#: What color is the woman's hair? = brown
rule(
    "np",
    "[the|a] <head> whose <nominal>",
    lambda owner, part: part.where(related("of", owner._replace(determiner="any")))._replace(determiner="the"),
)
#: What color is the mug the woman holds? = red
rule("modifier", "<np> <inverse>", lambda known, of: d.of_just_these(of(known)), cost=6)
#: What is the thing that the table is in front of? = leather sofa
rule("modifier", "that <np> [be] <inverse> [of]", lambda known, of: d.of_just_these(of(known)), cost=1)
#: What is the thing gray in color? = clock
rule("modifier", "A in ATTR", lambda a, _: d.having(a), cost=4)
#: What color is the furniture on which the cat is? = black
rule("modifier", "REL that <np> be", lambda relation, known: related(opposite(relation), known), cost=2)

#: Is there a mug there that is green? = no
rule("question", "be there <np> there that <relative>", claims.exists)
#: Is this a cat? = yes
rule("question", "be scene a <nominal>", claims.exists, cost=0.5)
#: Was wood used to make the table? = yes
rule("question", "be A used to make <np>", lambda a, phrase: claims.holds(phrase, d.having(a)))

#: Is the table made of wood or of metal? = wood
rule("choice", "[made of|of] A", choices.offered)
#: Which animal is it, a dog or a cat? = cat
rule("choice", "[a|the] N", lambda noun: choices.offered(noun.filters), cost=1)
#: Is the lamp on the left or on the right side? = right
rule("choice", "(SIDE|ASIDE|EST)", lambda side: (side, places.at_side(side)))
#: Does the sofa look red or maybe black? = black
rule("choices", "<choice> or <choice>", lambda *two: two)
#: Does the bowl look round or square? = round
rule(
    "question",
    "(be <np>|[how] do <np> be|be the <attr> of <np>|where be <np>|be <np> be) [comma] <choices>",
    lambda *parts: choices.chooses(*parts[-2:]),
    cost=-0.3,
)
#: Is this a dog or a cat? = cat
rule(
    "question",
    "(be scene|what be scene comma) [a] N or [a] N",
    lambda *two: choices.which_exists(*map(d.from_noun, two)),
    cost=-1,
)
#: On which side is the lamp, the left or the right? = right
rule("text", "<question> comma <choices>", lambda question, two: (choices.with_choices(question, two), None), cost=-1)
#: Which is younger, the cat or the woman? = woman
rule("question", "(what [N]|that [one]) be MORE [comma] <np> or <np>", lambda *parts: choices.more_so(*parts[-3:]))

#: What animal is it? = tabby cat
rule("question", "(what|that) <nominal> (be [scene]|be in scene)", s.identify, cost=2)
#: What is the animal called? = tabby cat
rule("question", "((what|how) be <np>|what <np> be) called", s.identify)
#: What is the cat on? = leather sofa
#: What furniture is the table in front of? = leather sofa
rule(
    "question",
    "(what|what <head>|that <head>) (be|do) <np> [be] REL [of]",
    lambda *parts: _at_the_end_of(parts[-1], *parts[:-1]),
    cost=1,
)
#: How many mugs is the woman holding? = 1
#: How many mugs does the woman have? = 1
rule(
    "question",
    "how many <head> (be|do) <np> [all] [be] <inverse>",
    lambda head, known, of: s.count(head, of(known)),
    cost=1,
)
#: What are the colors on the cat? = black and white
rule(
    "question",
    "(what|that) (be the ATTRS|ATTRS be) [there] (on|in) <np>",
    lambda name, phrase: term("every_value", name, phrase.objects()),
)
#: In what is the orange? = fruit bowl
rule(
    "question",
    "REL (what|that) [<head>] be <np> [REL|A]",
    lambda relation, *parts: _at_the_end_of(relation, *(part for part in parts if isinstance(part, Phrase))),
    cost=2,
)
#: What do you think the woman is holding? = coffee mug
rule("question", "(what|that) [<head>] <np> be <inverse>", lambda *p: s.identify((THING, *p)[-3], p[-1](p[-2])), cost=5)
#: Which color do you think the bowl is? = white
rule("question", "<wanted> <np> (be|have)", s.query, cost=2)
#: Of what color is the sofa? = black
rule("question", "(of|in) <wanted> be <np>", s.query, cost=-1)
#: The bowl is of what color? = white
rule("question", "<np> be of <wanted>", lambda phrase, name: s.query(name, phrase), cost=-1)
#: Is the color of the cat different from that of the sofa? = no
rule(
    "question",
    "be the <attr> of <np> different (than|from) [that of|the <attr> of] <np>",
    lambda name, first, *rest: term("not", s.same_value(name, first, rest[-1])),
    cost=-1,
)
#: Is the sofa different in color than the bowl? = yes
rule("condition", "different in <attrs> (than|from) <np>", similarity.differing)
#: What is common to the clock and the bowl? = shape
rule("question", "what be common (to|between) <nps>", s.in_common, cost=-1)
#: How old is the woman? = young
rule("question", "how A (be <np>|<np> be)", lambda a, phrase: s.query(a[0].attribute, phrase))
#: What material makes up the table? = wood
rule("question", "(what|that) [ATTR] makes <np>", lambda *parts: s.query("material", parts[-1]))
#: What is the cat doing? = lying
rule("question", "(what be <np>|what <np> be) doing", lambda phrase: s.query("activity", phrase), cost=-1)
#: Which side is the lamp on? = right
rule("question", "[on|in] (what|that) side [of scene] be <np> [on|in]", lambda p: s.query(ACROSS, p), cost=-1)
#: Where is the cat lying? = leather sofa
rule(
    "question",
    "(where (be|do) <np> (REL|A)|<np> be [REL|A] where)",
    lambda p, _=None: term("where", p.the_one()),
    cost=1,
)


def _at_the_end_of(relation: str, *phrases: Phrase) -> Term:
    """What the last phrase has that relation to. One before it says what kind of thing that is."""
    return s.identify((THING, *phrases)[-2], related(opposite(relation), phrases[-1]))


def _in_scene(first: str, second: str) -> Term:
    return term("choose", first, second, term("verify_scene", first), term("verify_scene", second))


def _word(filters: tuple[Filter, ...]) -> str:
    return " ".join(part.value for part in filters)


#: Which room is this? = living room
rule("setting", "[at|in] (what|that) SETTING (be [scene [shows [at|in]|in]|there]|do scene shows)", cost=-2)
#: Where was this photo taken? = living room
rule("setting", "(where be scene [shows]|what be scene shows)", lambda: "place", cost=-2)
#: How is the weather? = sunny
rule("setting", "(how|what) be the SETTING [like]", cost=-2)
#: What is the weather like? = sunny
rule("question", "<setting>", lambda name: term("query_scene", name))
#: Is it cloudy or sunny? = sunny
rule("scene-word", "[at|in|on] [a|the] A", _word)
#: Is this in a kitchen? = no
rule("scene-word", "[at|in|on] [a|the] N", lambda noun: _word(noun.filters), cost=0.5)
#: Is the weather cloudy? = no
rule("scene", "be (scene [shows]|the SETTING)", lambda *_: None, cost=-1)
#: Was the picture taken indoors? = yes
rule("question", "<scene> <scene-word>", lambda _, word: term("verify_scene", word), cost=1.6)
#: Is it indoors or outdoors? = indoors
rule("question", "(<scene>|<setting>) <scene-word> or <scene-word>", lambda _, a, b: _in_scene(a, b), cost=1.6)
