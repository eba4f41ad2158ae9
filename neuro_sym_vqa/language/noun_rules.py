"""The grammar of noun phrases, and of the conditions that describe objects.

Each rule pairs a pattern of symbols with what it means. A cost settles ambiguity: a modifier goes
with the nearest noun, and "or" joins the largest parts.
"""

from functools import partial

from neuro_sym_vqa.language import descriptions as d
from neuro_sym_vqa.language.chart import Grammar
from neuro_sym_vqa.language.descriptions import IT, Phrase
from neuro_sym_vqa.language.tokens import Noun
from neuro_sym_vqa.scene.vocabulary import ATTRIBUTES

GRAMMAR = Grammar()
rule = GRAMMAR.add

THING, THINGS = Phrase(), Phrase(plural=True)

# Attributes
rule("attr", "ATTR")
rule("attr", "shape", lambda: "shape")
rule("kinds", "ATTRS")
rule("kinds", "shapes", lambda: "shape")
rule("attrs", "(<attr>|<kinds>)", lambda name: (name,))
rule("attrs", "<attr> [and] <attrs>", lambda name, rest: (name, *rest))

# Nouns with their modifiers
rule("head", "N", d.from_noun)
rule("head", "(shape|one)", lambda: THING, cost=1)
rule("head", "shapes", lambda: THINGS, cost=1)
rule("head", "A and N", d.either_kind, cost=2)
rule("head", "A or N", lambda a, n: d.either_kind(a, n, "or"), cost=2)
rule("head", "other <head>", lambda head: head._replace(other=True))
rule("head", "only <head>")
rule("head", "(EST|ER) <head>", lambda way, head: head.where(d.extreme(way)))
rule("head", "A (EST|ER) <head>", lambda a, way, head: head.where(d.having(a), d.extreme(way)))
rule("head", "ORD EST <head>", lambda place, way, head: head.where(d.extreme(way, place)))
rule("head", "ORD <head> FROM", lambda place, head, side: head.where(d.extreme(side, place)))
rule("head", "hidden <head>", lambda head: head.where(d.placed("hidden_by", THINGS)))
rule("head", "not hidden <head>", lambda head: head.where(d.negated(d.placed("hidden_by", THINGS))))
rule("head", "same <head>", lambda head: head.where(d.sharing(ATTRIBUTES)), cost=3)
rule("nominal", "<head>")
rule("nominal", "<head> <modifier>", Phrase.where)
rule("nominal", "<head> <modifier> [and] <modifier>", Phrase.where, cost=2)
rule("modifier", "<relation>")
rule("modifier", "the same <attrs> as <np>", d.sharing, cost=4)
rule("modifier", "that <clause>")

rule("nominal", "EST <head> to <np>", d.closest_to)

# Noun phrases
for word, pattern in {
    "the": "(the|both [of] [the])",
    "any": "(a|any [of] [the]|one of the)",
    "all": "all [of] [the]",
    "most": "(most [of] [the]|[the|a] majority of [the]|more than half [of] [the])",
    "half": "half [of] [the]",
    "no": "(no|none of the|neither [of the])",
}.items():
    rule("np", f"{pattern} <nominal>", partial(Phrase._replace, determiner=word))
rule("np", "<nominal>", cost=1)
rule(
    "np",
    "(the|all [of] [the]) NUM <nominal>",
    lambda n, p: p._replace(determiner="the", number=n, plural=True),
)
rule("np", "NUM [of the] <nominal>", lambda n, p: p._replace(number=n, plural=True))
rule("np", "any NUM [of the] <nominal>", lambda n, p: p._replace(number=n, determiner="any"))
rule("np", "the one <nominal>", partial(Phrase._replace, determiner="the"))
rule("np", "the A", lambda filters: Phrase(filters=filters, determiner="the"), cost=4)
rule("np", "[only] one <nominal>", lambda phrase: phrase._replace(number=1, determiner="any"))
rule("np", "the (EST|ER)", lambda way: THING.where(d.extreme(way)), cost=2)
rule(
    "np",
    "the (EST|ER) of <np>",
    lambda way, p: p.where(d.extreme(way))._replace(plural=False, determiner="the", number=None),
)
rule("np", "the other NUM", lambda _: THINGS._replace(other=True), cost=1)
rule("np", "a other", lambda: THING._replace(other=True, determiner="any"), cost=1)
rule("np", "it", lambda: IT)
rule("np", "they", lambda: IT._replace(plural=True))
rule("subject", "<np>")
rule("subject", "<np> and <np>", d.pair)

# Conditions that can follow a noun directly
rule("relation", "REL <np>", d.related)
rule("relation", "REL <np> and <np>", lambda r, a, b: d.both(d.related(r, a), d.related(r, b)), cost=3)
rule("relation", "SIDE", d.at_side)
rule("relation", "[the] EST", d.extreme, cost=1)
rule("relation", "[to|at] the EST", d.extreme, cost=2)
rule("relation", "[the] ORD (FROM|EST|SIDE)", lambda place, way: d.extreme(way, place))
rule("relation", "[the] CLOSEST <subject>", d.by_distance)
rule("relation", "(near|by) <np>", partial(d.placed, "nearest"))
rule("relation", "between <np>", partial(d.placed, "between"), cost=1)
rule("relation", "between <np> and <np>", lambda a, b: d.placed("between", d.pair(a, b)))
rule("relation", "hidden by <subject>", partial(d.placed, "hidden_by"))
rule("relation", "hidden", lambda: d.placed("hidden_by", THINGS))
rule("relation", "(hides|hidden) <np>", partial(d.placed, "hiding"), cost=1)
rule("relation", "ER than <np>", d.sized_beyond)
# The cost keeps "does the cube left of the ball have the same size as ..." from being said of the ball.
rule("relation", "(of|with) <likeness>", cost=0.2)
rule("relation", "(made of|have) <likeness>", cost=0.7)
rule("relation", "same (to|as) <np>", partial(d.sharing, ATTRIBUTES))
rule("relation", "(made of|with [a|the]|have [a|the]) A [ATTR]", lambda a, _=None: d.having(a), cost=0.7)
rule("relation", "(near|by) each other", d.neighbouring)
rule("relation", "alone", d.isolated)
rule("relation", "(of|with|have) [the] ATTR A", lambda _, a: d.having(a), cost=1)
rule("relation", "except <nominal>", lambda phrase: d.negated(d.being(phrase)))
rule("relation", "REL and REL <np>", lambda a, b, anchor: d.both(d.related(a, anchor), d.related(b, anchor)))
rule("relation", "not <relation>", d.negated, cost=1)
rule("likeness", "[the] same <attrs> [(as|of|to) <np>]", d.sharing)
rule("likeness", "the <attrs> of <np>", d.sharing, cost=1)
rule("likeness", "[a] different <attrs> (than|from|to) <np>", d.differing)
rule("likeness", "[a] (different|unique) <attrs>", lambda names: d.negated(d.sharing(names)), cost=2)

# Conditions after a verb
rule("condition", "<relation>")
rule("condition", "[of|with|made of|have] <likeness>")
rule("condition", "[made of|have|have a|a|of] A [[in] ATTR]", lambda a, _=None: d.having(a))
rule("condition", "[a] [ATTR] except A", lambda *parts: d.negated(d.having(parts[-1])))
rule("condition", "N in shape", lambda noun: d.having(noun.filters))
rule("condition", "(different|unique) in <attrs>", lambda names: d.negated(d.sharing(names)))
rule("condition", "(<nominal>|a <nominal>)", d.being, cost=0.5)
rule("condition", "the <nominal>", lambda phrase: d.being(phrase._replace(determiner="the")), cost=2)
rule("condition", "ER", d.extreme, cost=1)
rule("condition", "([the] same [in <attrs>]|equal in <attrs>)", lambda names=ATTRIBUTES: d.sharing(names))
rule("condition", "(the same as|match) <np>", partial(d.sharing, ATTRIBUTES), cost=1)
rule(
    "condition",
    "(share [a|the|its] [same] <attrs> [(with|as|of) <np>]|match [the|in] <attrs> [of <np>])",
    d.sharing,
)
rule("condition", "match <np> in <attrs>", lambda anchor, names: d.sharing(names, anchor))
rule(
    "condition",
    "(the only one of its <attrs>|unique in <attrs>|have [a] unique <attrs>)",
    lambda names: d.negated(d.sharing(names)),
)
rule("twin", "[other] N (of|with|in|that be) the same <attrs>", d.has_twin)
rule("twin", "[other] shape (of|with|in|that be) the same <attrs>", partial(d.has_twin, Noun((), False)))
rule("condition", "have (a|any) <twin>")
rule("condition", "have no <twin>", d.negated)
rule("condition", "[do] not <condition>", d.negated)
rule(
    "condition",
    "(not|neither) <condition> (or|nor) <condition>",
    lambda a, b: d.negated(d.either(a, b)),
    cost=-1,
)
rule("conditions", "[both] <condition>")
rule("conditions", "[both] <condition> and [be] <conditions>", d.both)
rule("conditions", "<condition> or [be] <conditions>", d.either)
rule("verbs", "[be] <conditions>")
rule("clause", "[be] [both] <condition>")
rule("clause", "[be] [both] <condition> and <clause>", d.both)
rule("clause", "[be] <condition> or <clause>", d.either, cost=1)
