"""The grammar of questions. Each rule pairs a pattern of symbols with what it means.

A cost settles ambiguity: a modifier goes with the nearest noun, and "or" joins the largest parts.
"""

from functools import partial

from neuro_sym_vqa.language import descriptions as d
from neuro_sym_vqa.language import sentences as s
from neuro_sym_vqa.language.chart import Grammar
from neuro_sym_vqa.language.descriptions import IT, Phrase
from neuro_sym_vqa.language.terms import SCENE, restricted, term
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
rule("head", "same <head>", lambda head: head.where(d.sharing(ATTRIBUTES)), cost=3)
rule("nominal", "<head>")
rule("nominal", "<head> <modifier>", Phrase.where)
rule("nominal", "<head> <modifier> [and] <modifier>", Phrase.where, cost=2)
rule("modifier", "<relation>")
rule("modifier", "that <clause>")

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
rule("relation", "(made of|with [a]|have [a]) A [ATTR]", lambda a, _=None: d.having(a), cost=0.7)
rule("relation", "(near|by) each other", d.neighbouring)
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
rule("condition", "(the only one of its <attrs>|unique in <attrs>)", lambda names: d.negated(d.sharing(names)))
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

# Counting
rule("counted", "[of] [all] [of] [the] <nominal>")
rule(
    "counted",
    "[of] [the] <nominal> (and|or) <nominal>",
    lambda a, b: THINGS.where(d.either(d.being(a), d.being(b))),
    cost=3,
)
rule("question", "how many <counted> [be [there]]", s.count)
rule("question", "how many <counted> [be [there] [that [be]]|that be|do] <conditions>", s.count, cost=-0.2)
rule("counted", "of they", lambda: IT._replace(plural=True))
rule("question", "how many be <conditions>", partial(s.count, THINGS))
rule("question", "count <counted>", s.count)
rule("question", "what be [the] <amount>")
rule("question", "how many <kinds> [be [there]|be common]", lambda a: term("distinct", a, SCENE), cost=0.5)
rule(
    "question",
    "how many (different|unique) <kinds> [be [there]|be common]",
    lambda a: term("distinct", a, SCENE),
)
rule(
    "question",
    "how many [different|unique] <kinds> (of <np> [be [there]]|be <np>|do <np> have|be there (of|among) <np>)",
    lambda name, phrase: term("distinct", name, phrase.objects()),
    cost=1,
)
rule(
    "question",
    "how many more <side> [be there] than <side> [be there]",
    partial(s.compare_counts, "subtract"),
)
rule("amount", "number of <counted>", s.count)
for word, operation in (("plus", "add"), ("minus", "subtract")):
    rule(
        "amount",
        f"number of <counted> {word} [the] <amount>",
        lambda a, b, o=operation: term(o, s.count(a), b),
    )

rule(
    "question",
    "how many less <side> [be there] than <side> [be there]",
    lambda a, b: s.compare_counts("subtract", b, a),
)
rule(
    "question",
    "how many (different|unique) <kinds> be <conditions>",
    lambda name, condition: term("distinct", name, THINGS.where(condition).objects()),
    cost=2,
)

# Comparing numbers
rule("side", "<nominal>")
rule("side", "A", lambda filters: Phrase(filters=filters, plural=True, determiner="bare"), cost=1)
for operation, words in (("greater_than", "more"), ("less_than", "less")):
    compare = partial(s.compare_counts, operation)
    rule("question", f"be [there] {words} <side> than [there be] <side>", compare)
    rule("question", f"be the number of <side> {words} than the number of <side>", compare)
    for pattern, value in (("NUM", None), ("one", 1)):
        rule(
            "question",
            f"be [there] {words} than {pattern} [of the] <nominal> [<conditions>]",
            lambda *parts, o=operation, v=value: s.against_number(o, *([v] if v else []), *parts),
        )
rule(
    "question",
    "be the number of <side> ER than the number of <side>",
    lambda a, way, b: s.compare_counts("greater_than" if way == "large" else "less_than", a, b),
)
rule("question", "do [the] <side> outnumber [the] <side>", partial(s.compare_counts, "greater_than"))
rule(
    "question",
    "be [there] ([the|a] (same|equal) number of <side> (and|as [there be]|to) <side>"
    "|as many <side> as [there be] <side>"
    "|the number of <side> (the same as|equal to|equal) the number of <side>"
    "|the number of <side> and [the number of] <side> (the same|equal))",
    partial(s.compare_counts, "equal_integer"),
)
rule(
    "question",
    "be there at least NUM <nominal>",
    lambda n, phrase: s.against_number("greater_than", n - 1, phrase),
)
rule("question", "be there at least one <nominal>", s.exists)
for word, operation in (("more", "most_common"), ("less", "least_common")):
    rule(
        "question",
        f"be (there|the) {word} <side> or [[be there] {word}] <side>",
        partial(s.choose, operation),
    )
    rule(
        "question",
        f"(what|that) [<attr>] (be there {word} of|be {word} common|occurs {word} [common]) <side> or <side>",
        lambda *parts, o=operation: s.choose(o, *parts[-2:]),
    )
    rule(
        "question",
        f"<wanted> have {word} <nominal> <side> or <side>",
        lambda _, p, a, b, o=operation: restricted(s.choose(o, a, b), p.objects()),
    )

# Yes or no
rule("question", "be there <np>", s.exists)
rule("question", "be there <np> and <np>", lambda a, b: s.exists(d.pair(a, b)), cost=3)
rule("question", "be there <np> <conditions>", s.exists, cost=3)
rule("question", "be any <nominal>", s.exists, cost=0.5)
rule("question", "(be|do) <subject> [all|be] <conditions>", s.holds)
rule("question", "(be|do) <subject> [all] [have|of|made of] different <attrs>", s.all_differ, cost=-1)
rule("question", "be <np> [made of] A or [made of] A", s.which_of, cost=-1)
rule("question", "be <np> a N or [a] N", lambda phrase, a, b: s.which_of(phrase, a.filters, b.filters), cost=-1)
rule("question", "be the <side> or [the] <side> <condition>", s.which_fits, cost=1)
rule("question", "be the <attr> of <np> the same as [that of] <np>", s.same_value, cost=-1)
rule(
    "question",
    "be the <attr> of <np> the same as the <attr> of <np>",
    lambda a, first, b, second: term("equal", a, s.query(a, first), s.query(b, second)),
    cost=-1,
)
rule(
    "question",
    "be the <attr> of <np> <conditions>",
    lambda _, phrase, condition: s.holds(phrase, condition),
    cost=1,
)
rule("question", "be its <attr> the same as [that of] <np>", lambda name, other: s.same_value(name, IT, other))

# Asking for an attribute
rule("wanted", "(what|that) <attr>")
rule("wanted", "(what|that) <kinds>", cost=0.5)
rule("question", "<wanted> (be <subject>|do <subject> (have|share))", s.query)
rule("question", "(what|that) be [the] (<attr>|<kinds>) of <subject>", s.query)
rule(
    "question",
    "what be the <nominal> [be] <attr>",
    lambda p, name: s.query(name, p._replace(plural=False)),
    cost=2,
)
rule("question", "<wanted> be (share|common) (by|in|among) <subject>", s.query)
rule("question", "what be the <attr> [that be] share by <subject>", s.query)
rule("question", "<wanted> be in <np>", s.query, cost=1)
rule("question", "<wanted> be there (NUM|only NUM) of", lambda name, n: term("held_by", name, n, SCENE))
rule("question", "<wanted> be there only one of", lambda name: term("held_by", name, 1, SCENE))
rule(
    "question",
    "(<wanted>|what be the <attr> that) [only] (occurs|be) TIMES",
    lambda name, n: term("held_by", name, n, SCENE),
)
rule("odd", "(different|unique) [(from|than) [all] [of] the other N]", lambda *_: None)
rule(
    "question",
    "(<wanted> [be the <head> that]|what be the <attr> [of the <head>] that) be <odd>",
    lambda name, *parts: term("held_by", name, 1, (parts[0] or THINGS).objects()),
    cost=3,
)
rule("question", "what be (its|that) <attr>", lambda name: s.query(name, IT))
rule(
    "question",
    "<subject> (be [all|both] [made of]|have|share) <wanted>",
    lambda phrase, name: s.query(name, phrase),
)
rule("question", "the <attr> of <subject> be what", s.query)
rule(
    "question",
    "(what [ATTR] be <subject> made of|<subject> be made of what)",
    lambda *p: s.query("material", p[-1]),
)
rule("question", "<wanted> [of] <nominal> <verbs>", s.query, cost=1)
rule("question", "<wanted> <verbs>", lambda name, condition: s.query(name, THING, condition), cost=1.2)
rule("question", "(what|that) <nominal> <verbs>", s.identify, cost=1.5)
rule("question", "what be <np>", s.identify, cost=1.5)
rule("question", "what <verbs>", partial(s.identify, THING), cost=2)
for word, comparative, operation in (("most", "more", "most_common"), ("least", "less", "least_common")):
    rule(
        "question",
        f"((what|that) be the {word} [common] <attr> [(of|among) <np>]"
        f"|(<wanted>|what be the <attr> [that]) (be|occurs|be common|be share|be there) "
        f"[the|in the] ({word} [common]|majority) [of] [(among|of|in) <np>]"
        f"|<wanted> (have|be|do) the {word} <nominal> [have|share]"
        f"|<wanted> (have|be) {comparative} (<nominal>|common)"
        f"|<wanted> of <nominal> (be|occurs|be there) [the] {word} [common|of])",
        lambda name, phrase=THINGS, o=operation: term(o, name, phrase.objects()),
        cost=-1,
    )
rule(
    "question",
    "<wanted> <head> (be|occurs|be there) [the] most [common|of]",
    lambda name, phrase: term("most_common", name, phrase.objects()),
)
rule(
    "question",
    "(what|that) <head> (be|occurs|be there) [the] most [common|of]",
    lambda p: s.identify(p._replace(determiner="most")),
)

# A question, perhaps after a sentence that introduces "it"
rule("text", "<question>", lambda question: (question, None))
rule(
    "text",
    "([out] of|among) <np> <question>",
    lambda p, question: (restricted(question, p.objects()), p.objects()),
)
rule("text", "<np> <verbs>", lambda phrase, condition: (s.holds(phrase, condition), None), cost=5)
rule(
    "text",
    "there be <np> <question>",
    lambda topic, question: (question, topic.narrow(SCENE, None if topic.plural else 1)),
)
