"""The grammar of whole questions, added to that of their noun phrases."""

from functools import partial

from neuro_sym_vqa.language import descriptions as d
from neuro_sym_vqa.language import sentences as s
from neuro_sym_vqa.language.descriptions import IT, Phrase
from neuro_sym_vqa.language.noun_rules import GRAMMAR, THING, THINGS
from neuro_sym_vqa.language.terms import SCENE, restricted, term
from neuro_sym_vqa.scene.relations import OPPOSITE

rule = GRAMMAR.add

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
rule("counted", "different N", d.from_noun, cost=1)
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

rule("question", "what be the difference between [the number of] <side> and [the number of] <side>", s.gap)
rule(
    "question",
    "<np> (be|have|share) the same <attrs> as how many <head>",
    lambda anchor, names, head: s.count(head, d.sharing(names, anchor)),
)

# Comparing numbers
rule(
    "question",
    "be there more than one <attr>",
    lambda name: term("greater_than", term("distinct", name, SCENE), s.number(1)),
)
rule("question", "be more [of the] <nominal> A or A", lambda p, a, b: s.which_of(p._replace(determiner="most"), a, b))
rule("side", "[the] <nominal>")
rule("side", "<nominal> and <nominal>", lambda a, b: THINGS.where(d.either(d.being(a), d.being(b))), cost=4)
rule("side", "A", lambda filters: Phrase(filters=filters, plural=True, determiner="bare"), cost=1)
for operation, words in (("greater_than", "more"), ("less_than", "less")):
    compare = partial(s.compare_counts, operation)
    rule("question", f"be [there] {words} <side> than [there be] <side>", compare)
    rule("question", f"be the number of <side> {words} than [the number of] <side>", compare)
    for pattern, value in (("NUM", None), ("one", 1)):
        rule(
            "question",
            f"be [there] {words} than {pattern} [of the] <nominal> [<conditions>]",
            lambda *parts, o=operation, v=value: s.against_number(o, *([v] if v else []), *parts),
        )
rule(
    "question",
    "be the number of <side> ER than [the number of] <side>",
    lambda a, way, b: s.compare_counts("greater_than" if way == "large" else "less_than", a, b),
)
rule("question", "do [the] <side> outnumber [the] <side>", partial(s.compare_counts, "greater_than"))
rule(
    "question",
    "be [there] ([the|a] (same|equal) number of <side> (and|as [there be [of]]|to) <side>"
    "|as many <side> as [there be] <side>"
    "|the number of <side> (the same as|equal to|equal) [the number of] <side>"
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
rule(
    "question",
    "be A the most common <attr> [(of|among|in) <np>]",
    lambda a, name, p=THINGS: s.is_most_common(a, name, p),
)
rule("question", "be there <np> [there]", s.exists)
rule("question", "be there <np> and <np>", lambda a, b: s.exists(d.pair(a, b)), cost=3)
rule("question", "be there <np> <conditions>", s.exists, cost=3)
rule("question", "be any <nominal>", s.exists, cost=0.5)
rule("question", "(be|do) <subject> [all|be] <conditions>", s.asks_whether)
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

rule("question", "be the <attr> of <subject> the same", lambda name, phrase: s.holds(phrase, d.sharing((name,))))

# Asking for an attribute
rule("question", "(what|that) be ER the <side> or the <side>", lambda way, a, b: s.which_fits(a, b, d.extreme(way)))
rule("question", "<wanted> <head> be <np> <inverse>", lambda name, head, p, of: s.query(name, head, of(p)), cost=2)
rule("question", "<wanted> be <np> <inverse>", lambda name, known, of: s.query(name, THING, of(known)), cost=2)
rule("question", "(what|that) <head> be <np> <inverse>", lambda head, known, of: s.identify(head, of(known)), cost=2)
rule("wanted", "(what|that) <attr>")
rule("wanted", "(what|that) <kinds>", cost=0.5)
rule("question", "<wanted> (be <subject>|do <subject> (have|share))", s.query)
rule("question", "(what|that) be [the] (<attr>|<kinds>) of <subject>", s.query)
rule("question", "what be the <attr> [that] <subject> [share|have]", s.query, cost=4)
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
rule("odd", "(do not have|have no) [a] (partner|match)", lambda: None)
rule(
    "question",
    "(what|that) N [be] <odd>",
    lambda noun, _: term("held_by", "shape", 1, d.from_noun(noun).objects()),
    cost=3,
)
rule("question", "<wanted> <odd>", lambda name, _: term("held_by", name, 1, SCENE), cost=3)
rule("question", "<wanted> have NUM N", lambda name, n, noun: term("held_by", name, n, d.from_noun(noun).objects()))
rule("question", "<wanted> be there more of", lambda name: term("most_common", name, SCENE))
rule(
    "question",
    "what [other] <attr> be [there] except <np>",
    lambda name, known: term("shared", name, term("difference", SCENE, known.objects())),
)
# "The ball is behind what?" asks for the thing in front of the ball.
rule("inverse", "REL", lambda relation: partial(d.related, OPPOSITE[relation]))
rule("inverse", "CLOSEST", lambda way: partial(d.by_distance, way))
rule("inverse", "(near|by)", lambda: partial(d.placed, "nearest"))
rule("question", "<np> be <inverse> <wanted> [<head>]", lambda p, of, name, head=THING: s.query(name, head, of(p)))
rule("question", "<np> be <inverse> what [<head>]", lambda p, of, head=THING: s.identify(head, of(p)), cost=1)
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
    "((what|that) [ATTR] be <subject> made of|<subject> be made of what)",
    lambda *p: s.query("material", p[-1]),
)
rule("question", "<wanted> [of] <nominal> <verbs>", s.query, cost=1)
rule("question", "<wanted> <verbs>", lambda name, condition: s.query(name, THING, condition), cost=1.2)
rule("question", "(what|that) <nominal> <verbs>", s.identify, cost=1.5)
rule("question", "(what|that) be <np>", s.identify, cost=1.5)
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
