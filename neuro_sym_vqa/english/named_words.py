"""Further phrases for a vocabulary of named objects. Each adds a sense to those that lexicon.py gives its words.

They cover pronouns, the wording of rules, and what boxes can measure. These symbols carry a value:

    DIMENSION      an adjective of extent: "wide"
    MEASURE        a measure of a box: "width"
    UNIT           whether the pixels are square ones
    MUTUAL         a relation said of several objects at once: "are overlapping"
    INTRANSITIVE   the same as a finite verb: "overlap"
    FARTHER        a comparison of distances, as an operator: "no closer"
    ASIDE          a side of the picture without a preposition: "the left half"
    SETTING        an attribute of the whole scene: "weather"
"""

from collections.abc import Iterator

from neuro_sym_vqa.english.attribute_words import attribute_entries
from neuro_sym_vqa.english.lexicon import SKIP, Token, named_noun
from neuro_sym_vqa.english.patterns import expand
from neuro_sym_vqa.english.place_words import PICTURE, Half
from neuro_sym_vqa.english.stop_words import SkipRule
from neuro_sym_vqa.logic.relations import HAVE
from neuro_sym_vqa.scene.inflection import PAIR_NOUNS
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import noun_of, nouns_for

_CostedEntry = tuple[str, tuple[Token, ...], float]

_PREPOSITION_VARIANTS = {
    "on top of": "on [the] top of|atop|ontop of",
    "inside": "inside [of]|within",
    "near": "near [to]",
    "in front of": "before|infront of|in front",
    "on": "upon",
    "beside": "beside of",
    "across from": "opposite [to|of]",
}
_BASIC_PREPOSITIONS = (
    "on|in|at|of|by|with|above|below|under|underneath|beneath|beside|next to|close to|over|around|along|alongside"
    "|across [from]|against|between|from|into|onto|through|down|up|off|outside [of]|out of|toward|to|for|behind"
    "|in front of|to the left of|to the right of"
)
PREPOSITIONS = {" ".join(phrase): " ".join(phrase) for phrase in expand(_BASIC_PREPOSITIONS)}
PREPOSITIONS |= {
    " ".join(phrase): name for name, pattern in _PREPOSITION_VARIANTS.items() for phrase in expand(pattern)
}
"""Each wording of a preposition, with the name of its relation."""

_GRAMMAR_FIRST = (
    "left|right|thing|things|object|objects|item|items|ones|color|colors|colour|size|material|shape|different|like"
    "|made of|have|has|look|looks|seem|number|between|shown|seen|visible|side|kind|bigger|larger|smaller"
)
GRAMMAR_FIRST_PHRASES = frozenset(_GRAMMAR_FIRST.split("|"))
"""Phrases that more often have their sense in the lexicon than one as a noun, a value or a relation."""
TABLETOP_WORDS = frozenset(("floor", "ground", "north", "south", "east", "west", "closet", "man", "stuff"))
"""In CLEVR a phrase with one of these says little, or is a typo. For named objects that sense is the last resort."""

RULE_SYMBOLS = frozenset(
    ("picture", "find", "contain", "cover", "apart", "far", "distance", "required", "MEASURE", "UNIT")
)
"""The symbols that rules are worded with. With free-text labels, their words may also be unlisted nouns or verbs."""
MEASURED_BY_BOXES = frozenset(("taller", "tallest", "shorter", "shortest", "touching", "above", "below", "under"))
MEASURED_BY_BOXES |= {"underneath", "height"}
"""In CLEVR each of these is read as a word that is near it. Of named objects, boxes measure what it really says."""

_SIDES = {
    "left": "left",
    "right": "right",
    "top": "(top|upper)",
    "bottom": "(bottom|lower)",
    "middle": "(middle|center)",
}
_SETTINGS = {"place": "place|location", "room": "room", "weather": "weather [conditions]"}
# Each key is one or more symbols without values, and each value is the pattern that becomes them.
_PATTERNS_BY_SYMBOLS = {
    "whose": "'s",
    "of-which": "whose",
    "there": "present|visible|detected",
    "in-it": "in (it|them)",
    "far-from": "far [away] from",
    "near it": "nearby",
    "required": "required|needed",
    "called": "called|named",
    "doing": "doing",
    "side": "side|part|half",
    "makes": "(make|makes) [up]|(is|was|are|were) used to make",
    "used to make": "used to make",
    "be": "(look|looks) like|seem [to be]|do you think",
    "what": "(what|which) (kind|kinds|type|types|sort) of|what all",
    "shape": "name|type|kind|species|(kind|type|sort) of thing",
    "shapes": "names|types|kinds",
    "shapes of": "(types|kinds|sorts) of",
    "or": "or (maybe|is it|are they)",
    "comma": "namely|,",
    "picture": "[the|this|a|an|any|all [the]|every|each] picture|the field of view",
    "find": "find [me]|show [me]|(search|look|looking) for|(give|get) me|get|return|flag",
    "contain": "contain|contains|containing|show|shows|showing|include|includes|have|has|having|with",
    "must contain": "needs|need|requires|require",
    "must have": "needs|need|requires|require",
    "there must be": "we (need|require)",
    "more than": "over|above|exceed",
    "be more than": "exceeds",
    "less than": "under|below",
    "within": "within",
    "outside": "outside",
    "empty": "empty",
    "apart": "apart",
    "far": "far",
    "distance": "distance|gap",
    "without": "free of",
    "lacking": "lacking|missing",
    "be lacking": "lack|lacks",
    "who": "who|whom",
    "only": "exactly",
    "cover": "covering|occupying|filling|taking up",
    "be cover": "cover|covers|occupy|occupies|fill|fills|(take|takes) up",
    "be have": "has|have",
    "be there": f"(does|do) {PICTURE} (have|contain|show)|(do|can) (you|we|i) see|(you|we|i) [can] see",
}
_DIMENSIONS = {
    "large": ("big|large", "", ""),
    "tall": ("tall|high", "taller", "tallest"),
    "short": ("", "shorter", "shortest"),
    "wide": ("wide", "wider|broader", "widest"),
    "narrow": ("", "narrower", "narrowest"),
    "less long": ("", "shorter", "shortest"),
    "long": ("long", "longer", "longest"),
    "high": ("", "higher", "highest"),
    "low": ("", "lower", "lowest"),
}
"""The dimensions that boxes measure, each with the patterns of its adjective, comparative and superlative."""
# The patterns by (symbol, value).
_PATTERNS_BY_TOKEN: dict[tuple[str, object], str] = {
    **{
        (symbol, dimension): pattern
        for dimension, forms in _DIMENSIONS.items()
        for symbol, pattern in zip(("DIMENSION", "ER", "EST"), forms, strict=True)
        if pattern
    },
    **{("MEASURE", name): name for name in ("width", "height", "area", "length", "size")},
    ("UNIT", False): "pixel|pixels|px",
    ("UNIT", True): "(square|sq) (pixel|pixels|px)|(pixels|px) squared|px2",
    ("MUTUAL", "touching"): "touching",
    ("MUTUAL", "overlapping"): "overlapping|intersecting",
    ("FARTHER", "<"): "closer|nearer",
    ("FARTHER", ">"): "(farther|further) [away]",
    ("FARTHER", ">="): "no (closer|nearer)",
    ("FARTHER", "<="): "no (farther|further) [away]",
}
# The same for finite verbs, which the grammar reads after "be".
_FINITE_VERBS = {
    ("INTRANSITIVE", "touching"): "touch|touches",
    ("INTRANSITIVE", "overlapping"): "overlap|overlaps|intersect|intersects",
    ("REL", "overlapping"): "(overlap|overlaps|intersect|intersects) with|intersect|intersects",
}
# Each past participle with the relation that it states before "by".
_PASSIVES = {
    "overlapped": "overlapping",
    "touched": "touching",
    "worn": f"{REVERSED}wearing",
    "held": f"{REVERSED}holding",
}
# Further phrases that may be skipped, each with where that is harmless.
NAMED_SKIP_RULES = {
    "that (is|are) shown|do you think|today|presented|observable|in (this|the) (room|area|view)": SkipRule(
        after=("*",)
    ),
    "hung|hanged|stuck|found|fixed|seen|put|stored|present": SkipRule(
        before=("REL", "SIDE", "near", "between", "CLOSEST")
    ),
    "detected": SkipRule(after=("noun", "be", "there")),
    "being": SkipRule(before=("REL", "adjective")),
    "(piece|pieces|item|items|article|articles) of": SkipRule(before=("noun", "adjective")),
    "other": SkipRule(),
    "namely|,|is it true that|(check|verify) (if|that|whether)|(make sure|ensure) [that]": SkipRule(after=("*",)),
    "inclusive|in pixels|(in|per) [a|each|every|any] picture|in the field of view": SkipRule(after=("*",)),
    "stay|stays|kept|keep|keeps|remain|remains|appear|appears": SkipRule(
        before=("REL", "SIDE", "near", "between", "CLOSEST", "outside", "within", "at", "more")
    ),
}


def named_entries(vocabulary: Vocabulary) -> Iterator[_CostedEntry]:
    """Yield patterns, each with its tokens and the cost of that sense. The order decides ties between senses."""
    yield from _table_entries()
    yield from _relation_entries(vocabulary)
    for pattern, tokens in attribute_entries(vocabulary):
        yield pattern, tokens, 0
    for noun in PAIR_NOUNS:
        yield f"pair of {noun}", (named_noun(noun_of(noun), plural=False),), -1
        yield f"pairs of {noun}", (named_noun(noun_of(noun), plural=True),), -1
    yield "down|up", (Token(SKIP, SkipRule(after=("adjective",))),), -0.6  # as in "sitting down"
    yield from _side_entries(vocabulary)
    yield "have|has|having", (Token("be"), Token("REL", HAVE)), 1.2
    yield "without|free of", (Token("not"), Token("REL", HAVE)), 0.5
    yield "needs|need|requires|require", (Token("must"), Token("REL", HAVE)), 0.5
    yield from _pronoun_entries(vocabulary)
    if vocabulary.everyday_scenes:
        yield from _whole_scene_entries()


def _table_entries() -> Iterator[_CostedEntry]:
    """Yield the entries of the tables above that need no vocabulary."""
    for symbols, pattern in _PATTERNS_BY_SYMBOLS.items():
        yield pattern, tuple(map(Token, symbols.split())), 0
    for pattern, rule in NAMED_SKIP_RULES.items():
        yield pattern, (Token(SKIP, rule),), 0.6 if rule.after or rule.before else 3
    for (symbol, value), pattern in _PATTERNS_BY_TOKEN.items():
        yield pattern, (Token(symbol, value),), 1.5 if symbol in ("MEASURE", "DIMENSION") else 0
    for (symbol, value), pattern in _FINITE_VERBS.items():
        yield pattern, (Token("be"), Token(symbol, value)), 0


def _relation_entries(vocabulary: Vocabulary) -> Iterator[_CostedEntry]:
    """Yield further wordings of the relations that boxes can show. Free-text labels may state some themselves."""
    if not vocabulary.free_text:
        for participle, relation in _PASSIVES.items():
            yield f"{participle} by", (Token("REL", relation),), 0
    yield "(overlapping|intersecting) with|intersecting", (Token("REL", "overlapping"),), 0
    if not any(name.startswith("contain") for name in vocabulary.relations) and not vocabulary.free_text:
        yield "contain|contains", (Token("be"), Token("REL", f"{REVERSED}in")), 0
        yield "containing", (Token("REL", f"{REVERSED}in"),), 0


def _side_entries(vocabulary: Vocabulary) -> Iterator[_CostedEntry]:
    """Yield the phrases for a side of an object or of the picture."""
    for side in ("left", "right"):
        yield f"(to|on) (its|their) {side} [side]", (Token("REL", f"to the {side} of"), Token("it")), 0
        yield f"in the {side} [hand] side of", (Token("REL", side),), 0
    for side, words in _SIDES.items():
        region = Half(side) if vocabulary.partial_objects else side
        yield f"(on|in|at|to) the {words} [hand] [side|part|half] [of {PICTURE}]", (Token("SIDE", region),), -0.3
        if side != "middle":  # Half of the picture is the same whatever the objects' depths.
            yield f"(on|in|within|inside) the {words} half [of {PICTURE}]", (Token("SIDE", Half(side)),), -0.3
        yield f"the {words} [side|part|half] [of {PICTURE}]", (Token("ASIDE", region),), 0.5


def _pronoun_entries(vocabulary: Vocabulary) -> Iterator[_CostedEntry]:
    """Yield the pronouns. If no label is for a person, "who" and "anyone" may be any object."""
    has_people = vocabulary.free_text or any("person" in nouns_for(name) for name in vocabulary.names)
    person = named_noun("person" if has_people else None, plural=False)
    yield "who|whom", (Token("what"), person), 0
    yield "who|whom", (Token("that"),), 4
    yield "that", (Token("the"),), 1
    yield "anyone|anybody", (Token("any"), person), 0
    yield "someone|somebody", (Token("any", "some"), person), 0
    yield "nobody|no one", (Token("no"), person), 0
    yield "everyone|everybody", (Token("all"), named_noun("person", plural=True)), 0
    for pronoun, possessive, forms in (("he", "his", "he|him"), ("she", "her", "she|her")):
        noun = named_noun(pronoun, plural=False)
        yield forms, (Token("the"), noun), 0
        yield possessive, (Token("the"), noun, Token("whose")), 0


def _whole_scene_entries() -> Iterator[_CostedEntry]:
    """Yield the phrases that only everyday pictures need, such as those of "Which room is this?"."""
    yield f"it|this|that|they|these|those|{PICTURE}", (Token("scene"),), 0.4
    yield "ethnicity|ethnic group", (Token("ATTR", "race"),), 0
    yield "taken|showing|show|represent", (Token("shows"),), -0.1
    yield "(could|might) (it|this|that) be", (Token("be"), Token("scene")), 0
    for attribute, pattern in _SETTINGS.items():
        yield pattern, (Token("SETTING", attribute),), 0
