"""Rules for statements, rules and captions. Each is answered by yes or no, as the matching question would be.

<verb-phrase>   "Must be blue", as a `VerbPhrase`
<predicate>     One or more of those, joined by "and" or "or"
<anaphor>       "It" or "that person", as the word that refers back
<consequent>    "It must be in the zone", as a `Consequent`
<clause>        A subject with its predicate, as a `Term`
<sentence>      Clauses joined by "and", "or", "if" or "unless", as a `Term`
<caption>       "A photo of three people", as a `Term`
"""

from functools import partial

from neuro_sym_vqa.english.grammar.registry import rule
from neuro_sym_vqa.english.semantics import claims, statements
from neuro_sym_vqa.english.semantics.conditions import negate
from neuro_sym_vqa.english.semantics.descriptions import THINGS
from neuro_sym_vqa.english.semantics.noun_phrases import from_noun
from neuro_sym_vqa.english.semantics.quantities import in_range
from neuro_sym_vqa.english.semantics.statements import Consequent, VerbPhrase
from neuro_sym_vqa.english.semantics.terms import existential_reading, term

_negate_claim = partial(term, "not")

# Verb phrases
#: The balls are blue = yes
rule("verb-phrase", "(be|do) [all|both] [be] <conditions>", VerbPhrase)
for modal in ("must", "can"):
    #: Balls must be blue = yes
    #: No ball may be red = yes
    rule("verb-phrase", f"{modal} [all|both] [be] <conditions>", partial(VerbPhrase, modal=modal))
#: Cubes must not be blue or yellow = yes
rule("verb-phrase", "must not [be] <conditions>", lambda condition: VerbPhrase(negate(condition), "must"), cost=-2)
#: The cylinder is yellow = yes
rule("predicate", "<verb-phrase>")
for conjunction in ("and", "or"):
    #: Balls must be blue and must not be large = yes
    #: Cubes must be red or must be green = yes
    rule(
        "predicate",
        f"<verb-phrase> [comma] {conjunction} <predicate>",
        partial(statements.coordinate_verb_phrases, conjunction),
        cost=1.5,
    )

# Clauses
#: Every ball is small = yes
rule("clause", "<nps> [comma] <predicate>", statements.declarative)
#: The cylinder matches the metal cube in size? = yes
rule("clause", "<nps> [all|both] <conditions>", statements.verbless_clause, cost=2.5)
#: Only cubes may be red = yes
rule("clause", "only <nps> <predicate>", statements.only_statement, cost=1)
#: Not every cube is red = yes
rule("clause", "not <np> <predicate>", statements.not_all, cost=1)
#: There must be a cylinder = yes
rule("clause", "(there [must] be|picture [must|be] contain) <existential> [in-it]")
#: There must not be a gray cube = yes
rule("clause", "(there (must not be|be not)|picture (must|do) not contain) <existential>", _negate_claim)
#: There may be at most two balls = yes
rule("clause", "(there can be|picture can contain) <nps>", statements.allowed)
#: A cylinder must be present = yes
rule("clause", "<nps> [must] be [there]", claims.exists, cost=1)
#: site: Exactly three people are required = yes
rule("clause", "<np> be required", statements.required, cost=1)
#: At most two balls are allowed = yes
rule("clause", "<nps> can", statements.allowed, cost=1)
#: Gray things are not allowed = yes
rule("clause", "<nps> must not [be]", statements.absent, cost=1)
#: site: The picture is empty = no
rule("clause", "picture [must] be empty", lambda: _negate_claim(claims.exists(THINGS)))
#: site: The picture must not be empty = yes
rule("clause", "picture (must not be|be not) empty", lambda: _negate_claim(_negate_claim(claims.exists(THINGS))))
#: The number of cubes must be at least 3 = yes
rule("clause", "[the] <amount> (be|must be) <quantity>", lambda amount, quantity: in_range(quantity, amount))
#: The number of cubes must not be more than 2 = no
rule(
    "clause",
    "[the] <amount> (be not|must not [be]) <quantity>",
    lambda amount, quantity: _negate_claim(in_range(quantity, amount)),
)
#: Cubes must outnumber balls = yes
#: The number of balls must equal the number of red things = yes
rule("clause", "<count-claim>")

# Conditionals whose second half refers back to the first
for pronoun in ("it", "they"):
    #: site: If there is a forklift, it must be in the zone = yes
    #: site: If a person is in the zone, they must wear a helmet = yes
    rule("anaphor", pronoun, lambda pronoun=pronoun: pronoun)
#: site: If a person is near the forklift, that person must wear a vest = yes
rule("anaphor", "(the|that) N", lambda noun: from_noun(noun).name or "that")
#: site: If a shelf has a bottle, it must be wider than 100 pixels = yes
rule("consequent", "<anaphor> <predicate>", statements.consequent)
#: site: For each shelf, there must be a bottle on it = yes
rule(
    "consequent",
    "(there [must] be <nps>|<nps> (be|must [be])) <two-way> <anaphor>",
    lambda others, relation, anaphor: Consequent(anaphor, relation.converse(others)),
)
#: site: If a shelf has a bottle on it, then it must be wider than 100 pixels = yes
rule(
    "clause",
    "if <nps> <verb-phrase> [comma] [than] <consequent>",
    lambda subject, premise, consequent: statements.donkey_sentence(subject, (premise.condition,), consequent),
    cost=-2,
)
#: site: For every person, there is a helmet on them = no
rule(
    "clause",
    "(if there be <np>|for <np>) [comma] [than] <consequent>",
    lambda subject, consequent: statements.donkey_sentence(subject, (), consequent),
    cost=-2,
)

# Sentences of one or more clauses
#: There is a cylinder = yes
rule("sentence", "<clause>")
for conjunction in ("and", "or"):
    #: There is a cylinder and every ball is blue = yes
    #: There is no cylinder or every ball is red = no
    rule("sentence", f"<clause> [comma] {conjunction} <clause>", partial(term, conjunction), cost=1.5)
#: If there is a cylinder, then there must be a gray cube = no
#: If there is a cylinder, is there no ball? = no
rule(
    "sentence",
    "if (<sentence> [comma] [than] <sentence>|there be <existential> [comma] [than] <yes-no>)",
    statements.implies,
)
#: There must be a ball whenever there is a cube = yes
rule(
    "sentence",
    "<clause> [comma] if <sentence>",
    lambda consequence, premise: statements.implies(premise, consequence),
    cost=1,
)
#: There must be a gray cube unless there is a ball = yes
rule(
    "sentence",
    "<clause> [comma] unless <sentence>",
    lambda claim, exception: statements.unless(exception, claim),
    cost=1,
)
#: Unless there is a gray cube, there must be five balls = no
rule("sentence", "unless <sentence> [comma] <clause>", statements.unless, cost=1)

# Captions and search queries, which have no main verb
#: two balls and no gray cube = yes
rule("caption", "<existential>", cost=3)
#: site: a photo of three people = yes
rule("caption", "picture (of|with|[that] contain) <existential> [in-it]")
#: site: pictures without a forklift or a ladder = no
rule("caption", "([picture] without|picture that do not contain) <nps>", statements.absent, cost=1)
#: site: images in which every person wears a helmet = no
rule("caption", "picture [that] (where|in that|that) <sentence>", existential_reading)
#: site: in a zone = yes
rule("caption", "(at|in|on) [the|a] <nominal>", claims.exists, cost=3)
#: site: empty pictures = no
rule("caption", "(empty picture|picture that be empty)", lambda: _negate_claim(claims.exists(THINGS)))
#: site: Find pictures with a forklift = yes
rule("text", "(<sentence>|[find] <caption>)", lambda claim: (claim, None), cost=1)
