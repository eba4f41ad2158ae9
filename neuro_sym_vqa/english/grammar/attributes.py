"""The grammar of questions that ask for an attribute of the things that they describe."""

from functools import partial

from neuro_sym_vqa.english.grammar.nouns import rule
from neuro_sym_vqa.english.semantics import choices, coordination, places
from neuro_sym_vqa.english.semantics import descriptions as d
from neuro_sym_vqa.english.semantics import sentences as s
from neuro_sym_vqa.english.semantics.coordination import pair
from neuro_sym_vqa.english.semantics.descriptions import IT, THESE, THING, THINGS, Phrase
from neuro_sym_vqa.english.semantics.relations import related
from neuro_sym_vqa.english.semantics.terms import SCENE, held_by, least_common, most_common, term
from neuro_sym_vqa.scene.relations import opposite

#: Which is larger, the cylinder or the green cube? = cylinder
rule(
    "question",
    "(what|that) be ER the <side> or the <side>",
    lambda way, a, b: choices.which_fits(a, b, places.extreme(way)),
)
#: What color cube is the cylinder right of? = red
rule("question", "<wanted> <head> be <np> <inverse>", lambda name, head, p, of: s.query(name, head, of(p)), cost=2)
#: What color is the green cube closest to? = red
rule("question", "<wanted> be <np> <inverse>", lambda name, known, of: s.query(name, THING, of(known)), cost=2)
#: Which cube is the green cube closest to? = red
rule("question", "(what|that) <head> be <np> <inverse>", lambda head, known, of: s.identify(head, of(known)), cost=2)
#: What material is the cylinder? = metal
rule("wanted", "(what|that) [one|same] <attr>")
#: What colors are shared by the balls? = blue
rule("wanted", "(what|that) <kinds>", cost=0.5)
#: Which of the three shapes does not appear among the rubber things? = cylinder
rule("wanted", "that of the NUM <kinds>", lambda _, name: name, cost=2)
#: What size does the cylinder have? = large
#: Which size has the cylinder got? = large
rule("question", "<wanted> (be <asked>|do <nps> (have [in common]|share [in common]))", s.query)
#: What is the color of the cylinder? = yellow
rule("question", "(what|that) be [the] (<attr>|<kinds>) of <asked>", s.query)
#: Color of the cylinder? = yellow
rule("question", "<attr> of <np>", s.query, cost=8)
#: What is the color the balls share? = blue
rule("question", "what be the <attr> [that] <nps> [share|have]", s.query, cost=4)
#: What is the cylinder's color? = yellow
rule("question", "what be the <nominal> [be] <attr>", lambda p, name: s.query(name, p._replace(plural=False)), cost=2)
#: What size is shared by the metal things? = large
rule("question", "<wanted> be (share|common) (by|in|among) <nps>", s.query)
#: What is the color shared by the balls? = blue
rule("question", "what be the <attr> [that be] share by <nps>", s.query)
#: Which color has two cubes? = red
rule("question", "<wanted> have NUM N", lambda name, n, noun: held_by(name, n, d.from_noun(noun).objects()))
#: What size is there besides the large things? = small
rule(
    "question",
    "what [other] <attr> be [there] except <np>",
    lambda name, known: term("query", name, term("difference", SCENE, known.objects())),
)
#: The cylinder is right of what color cube? = red
rule("question", "<np> be <inverse> <wanted> [<head>]", lambda p, of, name, head=THING: s.query(name, head, of(p)))
#: The cylinder is right of what cube? = red
rule("question", "<np> be <inverse> (what [<head>]|that <head>)", lambda p, of, head=THING: s.identify(head, of(p)))
#: There is a cylinder. What is its color? = yellow
rule("question", "what be (its|that) <attr>", lambda name: s.query(name, IT))
#: The balls are what color? = blue
rule(
    "question",
    "<nps> (be [all|both] [made of]|have|share) <wanted> [in common]",
    lambda phrase, name: s.query(name, phrase),
)
#: The color of the cylinder is what? = yellow
rule("question", "the <attr> of <nps> be what", s.query)
#: What is the cylinder made of? = metal
rule(
    "question",
    "((what|that) [ATTR] (be <nps>|do <nps> be) made of|<nps> be made of what)",
    lambda *p: s.query("material", p[-1]),
)
#: What color cube is left of the cylinder? = red
rule("question", "<wanted> [of] <nominal> <verbs>", s.query, cost=1)
#: What color is left of the nearest ball? = red
rule("question", "<wanted> <verbs>", lambda name, condition: s.query(name, THING, condition), cost=1.2)
#: Which metal thing is yellow? = cylinder
#: Which things are red? = large red metal cube and small red rubber cube
rule("question", "(what|that) <nominal> <verbs>", s.name_or_list, cost=1.5)
#: Which balls or cylinders are metal? = large yellow metal cylinder
rule("question", "(what|that) <list> <verbs>", lambda listed, said: s.listed(coordination.counted(listed), said))
#: What two cubes have the same color? = red
rule(
    "question",
    "(what|that) NUM <nominal> <verbs>",
    lambda n, p, said: s.identify(p._replace(determiner="the", number=n, plural=True), said),
    cost=3,
)
#: What color can be seen behind the small red cube? = green
rule("question", "<wanted> be there <relation>", lambda name, where: s.query(name, THING, where), cost=4)
#: What color cube can be found left of the cylinder? = red
rule("question", "<wanted> <head> be there <relation>", s.query, cost=4)
#: Remove the rubber things and the cubes. What color is left? = yellow
rule("question", "(what|that) <attr> be there", lambda name: s.query(name, THINGS), cost=4)
#: What is the yellow thing in the shape of? = cylinder
rule("question", "what be <np> in the shape of", partial(s.query, "shape"))
#: List the metal things. = large red metal cube and large yellow metal cylinder
#: The ball left of the cylinder. = small blue rubber sphere
rule("question", "list <np>", lambda p: term("listed", p.referents()) if p.determiner == "the" else s.listed(p))
#: What colors are the cubes? = green and red
rule(
    "question",
    "((what|that) <kinds> (be|do) <np> [have]|(list|what be) [the] <kinds> of <np>)",
    lambda name, phrase: term("every_value", name, phrase.objects()),
    cost=-0.1,
)
#: What sizes are there? = large and small
rule("question", "((what|that) <kinds> be there|list [the] <kinds>)", lambda name: term("every_value", name, SCENE))
#: Which shapes are large? = cube and cylinder
rule(
    "question",
    "(what|that) <kinds> be <conditions>",
    lambda name, said: term("every_value", name, THINGS.where(said).objects()),
    cost=1.6,
)
#: From left to right, what is the third thing? = cylinder
#: From front to back, what is the last cube? = green
rule("question", "ORDER (what|that) be the <rank> <head>", lambda way, rank, head: s.identify(head, rank(way)))
#: From right to left, what size is the last thing? = large
rule("question", "ORDER <wanted> be the <rank> <head>", lambda way, name, rank, head: s.query(name, head, rank(way)))
#: From left to right, what color is the second thing? = blue
rule("rank", "ORD", lambda place: lambda start: places.extreme(start, place))
#: From left to right, what color is the last thing? = green
rule("rank", "last", lambda: lambda start: places.extreme(opposite(start)))
#: Where is the green cube? = back right
rule("question", "where be <np>", lambda phrase: term("where", phrase.the_one()))
#: How do the red cubes differ? = size and material
rule(
    "question",
    "(how do <nps> differ|[in] what [trait] do <nps> differ [in]|how be <nps> different)",
    s.differences,
    cost=3,
)
#: How does the cylinder differ from the metal cube? = color and shape
rule("question", "how (do <np> differ|be <np> different) (from|than) <np>", lambda *two: s.differences(pair(*two)))
#: What is the yellow thing? = cylinder
rule("question", "(what|that) be <np>", s.identify, cost=1.5)
#: What is left of the nearest ball? = cube
rule("question", "what <verbs>", partial(s.identify, THING), cost=3)
for word, comparative, operation in (("most", "more", most_common), ("least", "less", least_common)):
    #: What is the most common shape? = cube
    #: What is the least common shape? = cylinder
    rule(
        "question",
        f"((what|that) be the {word} [common] <attr> [(of|among|in|out of) <np>]"
        f"|(<wanted>|what be the <attr> [that]) (be|occurs|be common|be share|be there) "
        f"[the|in the] ({word} [common]|majority) [of] [(among|of|in|out of) <np>]"
        f"|<wanted> (have|be|do) the {word} <nominal> [have|share]"
        f"|<wanted> (have|be) {comparative} (<nominal>|common)"
        f"|<wanted> of <nominal> (be|occurs|be there) [the] {word} [common|of])",
        lambda name, phrase=THINGS, o=operation: o(name, phrase.objects()),
        cost=-1,
    )

#: What size is the cube is green? = small
rule("question", "<wanted> be <np> be <conditions>", s.query, cost=6)  # "that" is left out
#: What color is on the cylinder? = yellow
rule("question", "<wanted> be on <np>", s.query, cost=3)
#: What color of the cylinder? = yellow
rule("question", "<wanted> of <np>", s.query, cost=5)
#: What size does the cylinder share with the metal cube? = large
rule("question", "<wanted> do <np> share with <np>", lambda name, a, b: s.query(name, pair(a, b)))
#: What is the cube made of that is green? = rubber
rule("question", "(what|that) [ATTR] be <np> made of <modifier>", lambda *p: s.query("material", *p[-2:]), cost=2)
#: What is the color behind the small red cube? = green
rule("question", "what be the <attr> <relation>", lambda name, where: s.query(name, THING, where), cost=6)
#: What is the same color of the balls? = blue
rule("question", "what be the same <attr> of <nps>", s.query)
#: Which of the cubes is metal? = red
rule(
    "question",
    "(what|that) of <np> <verbs>",
    lambda p, said: s.identify(p._replace(plural=False, number=None), said),
    cost=2,
)
#: Which one is yellow? = cylinder
rule("question", "that [one] <verbs>", partial(s.identify, THESE._replace(plural=False)), cost=2)
#: The yellow thing is what? = cylinder
rule("question", "<np> be what", s.identify, cost=2)
#: The cylinder is right of a cube of what color? = red
rule("question", "<np> be <inverse> a <head> of <wanted>", lambda p, of, head, name: s.query(name, head, of(p)))
#: The balls have what color thing between them? = yellow
rule(
    "question",
    "<np> have <wanted> [<head>] between [they]",
    lambda p, name, head=THING: s.query(name, head, places.placed("between", p)),
)
#: Right of what color cube is the cylinder? = red
rule(
    "question",
    "REL <wanted> [<head>] be <np>",
    lambda r, name, *p: s.query(name, (THING, *p)[-2], related(opposite(r), p[-1])),
)
#: There is a cylinder of what color? = yellow
rule("question", "there be <np> of <wanted>", lambda p, name: s.query(name, p._replace(determiner="the")))
#: What color is the cylinder, red or yellow? = yellow
rule("question", "<wanted> be <nps> A or A", choices.query_among, cost=3)
#: There is a cylinder. What color is this? = yellow
rule("question", "what (<attr>|<kinds>) be (that|the)", lambda name: s.query(name, IT), cost=3)
#: There are two balls. What are their colors? = blue
rule("question", "what be (there|its) <kinds>", lambda name: s.query(name, IT._replace(plural=True)), cost=3)
#: Which is behind the metal cube, the cylinder or the green cube? = cube
rule(
    "question",
    "(what|that) be <relation> the <side> or the <side>",
    lambda said, a, b: choices.which_fits(a, b, said),
    cost=3,
)
#: What is the most common rubber size? = small
rule(
    "question",
    "what be the most common A <attr>",
    lambda a, name: most_common(name, Phrase(filters=a).objects()),
)
#: What do the metal things have in common? = large
rule("question", "what do <nps> [all] (have|share) in common", s.in_common)
#: Of the balls, what is the only color? = blue
rule("question", "what be the only <attr> [that be|there be]", lambda name: s.query(name, THINGS))
#: What color is the cylinder right of that is metal? = red
rule(
    "question",
    "<wanted> be <np> <inverse> <modifier>",
    lambda name, p, of, said: s.query(name, THING, of(p), said),
    cost=5,
)
#: What is the shiny color of the cube? = red
rule("question", "what be the A <attr> of <np>", lambda a, name, p: s.query(name, p, d.having(a)), cost=3)
#: What yellow thing is there? = cylinder
rule("question", "(what|that) <nominal> be there", s.identify, cost=5)
#: Behind the small red cube is what? = cube
rule("question", "<relation> be what [<head>]", lambda where, head=THING: s.identify(head, where), cost=3)
#: Behind the small red cube is what color? = green
rule("question", "<relation> be <wanted> [<head>]", lambda where, name, head=THING: s.query(name, head, where), cost=3)
#: What is the small red cube hidden by? = cylinder
rule("question", "what (be|do) <np> <inverse>", lambda known, of: s.identify(THING, of(known)), cost=5.5)
#: Which cube does the cylinder obscure? = red
rule("question", "(what|that) <head> do <np> <inverse>", lambda head, known, of: s.identify(head, of(known)), cost=4)
