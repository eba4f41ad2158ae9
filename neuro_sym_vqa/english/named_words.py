"""The grammar's further phrases for a world of named objects. Each is one more way to read its words."""

from collections.abc import Iterator

from neuro_sym_vqa.english.attribute_words import attribute_entries
from neuro_sym_vqa.english.lexicon import SKIP, Token
from neuro_sym_vqa.english.patterns import expand
from neuro_sym_vqa.english.place_words import PICTURE, Half
from neuro_sym_vqa.english.stop_words import Skipped
from neuro_sym_vqa.logic.relations import HAVE
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import PAIRS, noun_of, nouns_for

_SPELLINGS = {
    "on top of": "on [the] top of|atop|ontop of",
    "inside": "inside [of]|within",
    "near": "near [to]",
    "in front of": "before|infront of|in front",
    "on": "upon",
    "beside": "beside of",
    "across from": "opposite [to|of]",
}
_PLAIN = (
    "on|in|at|of|by|with|above|below|under|underneath|beneath|beside|next to|close to|over|around|along|alongside"
    "|across [from]|against|between|from|into|onto|through|down|up|off|outside [of]|out of|toward|to|for|behind"
    "|in front of|to the left of|to the right of"
)
PREPOSITIONS = {" ".join(said): " ".join(said) for said in expand(_PLAIN)} | {
    " ".join(said): relation for relation, pattern in _SPELLINGS.items() for said in expand(pattern)
}
"""Each spelling, with its relation."""

_STRONG = (
    "left|right|thing|things|object|objects|item|items|ones|color|colors|colour|size|material|shape|different|like"
    "|made of|have|has|look|looks|seem|number|between|shown|seen|visible|side|kind|bigger|larger|smaller"
)
STRONG = frozenset(_STRONG.split("|"))
"""Phrases that are more often the grammar's own than a noun, a value or a relation."""
OF_A_TABLETOP = frozenset(("floor", "ground", "north", "south", "east", "west", "closet", "man", "stuff"))
"""In CLEVR a phrase with one of these says little, or is a slip. Elsewhere it is the last resort."""

OF_RULES = frozenset(("picture", "find", "contain", "cover", "apart", "far", "distance", "required", "MEASURE", "UNIT"))
"""Symbols of the wording of rules. With partial labels, their words may also be nouns or verbs that no list has."""
SETTLED_BY_BOXES = frozenset(("taller", "tallest", "shorter", "shortest", "touching", "above", "below", "under"))
SETTLED_BY_BOXES |= {"underneath", "height"}
"""In CLEVR these stand for a word that is near them. Boxes need no such stand-in."""

_SIDES = {
    "left": "left",
    "right": "right",
    "top": "(top|upper)",
    "bottom": "(bottom|lower)",
    "middle": "(middle|center)",
}
_SETTINGS = {"place": "place|location", "room": "room", "weather": "weather [conditions]"}
_SYMBOLS = {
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
_WAYS = {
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
"""What boxes settle, with each one's adjective, comparative and superlative."""
_VALUED: dict[tuple[str, object], str] = {
    **{
        (symbol, way): said
        for way, forms in _WAYS.items()
        for symbol, said in zip(("DIMENSION", "ER", "EST"), forms, strict=True)
        if said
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
_VERBS = {
    ("INTRANSITIVE", "touching"): "touch|touches",
    ("INTRANSITIVE", "overlapping"): "overlap|overlaps|intersect|intersects",
    ("REL", "overlapping"): "(overlap|overlaps|intersect|intersects) with|intersect|intersects",
}
_PASSIVES = {
    "overlapped": "overlapping",
    "touched": "touching",
    "worn": f"{REVERSED}wearing",
    "held": f"{REVERSED}holding",
}
HARMLESS = {
    "that (is|are) shown|do you think|today|presented|observable|in (this|the) (room|area|view)": Skipped(after=("*",)),
    "hung|hanged|stuck|found|fixed|seen|put|stored|present": Skipped(
        before=("REL", "SIDE", "near", "between", "CLOSEST")
    ),
    "detected": Skipped(after=("noun", "be", "there")),
    "being": Skipped(before=("REL", "adjective")),
    "(piece|pieces|item|items|article|articles) of": Skipped(before=("noun", "adjective")),
    "other": Skipped(),
    "namely|,|is it true that|(check|verify) (if|that|whether)|(make sure|ensure) [that]": Skipped(after=("*",)),
    "inclusive|in pixels|(in|per) [a|each|every|any] picture|in the field of view": Skipped(after=("*",)),
    "stay|stays|kept|keep|keeps|remain|remains|appear|appears": Skipped(
        before=("REL", "SIDE", "near", "between", "CLOSEST", "outside", "within", "at", "more")
    ),
}


def named_entries(vocabulary: Vocabulary) -> Iterator[tuple[str, tuple[Token, ...], float]]:
    """Patterns, with their tokens and what they cost beyond any phrase."""
    yield from ((pattern, tuple(map(Token, symbols.split())), 0) for symbols, pattern in _SYMBOLS.items())
    for pattern, rule in HARMLESS.items():
        yield pattern, (Token(SKIP, rule),), 0.6 if rule.after or rule.before else 3
    yield from (
        (pattern, (Token(*token),), 1.5 * (token[0] in ("MEASURE", "DIMENSION"))) for token, pattern in _VALUED.items()
    )
    yield from ((pattern, (Token("be"), Token(*token)), 0) for token, pattern in _VERBS.items())
    for verb, name in () if vocabulary.free_text else _PASSIVES.items():
        yield f"{verb} by", (Token("REL", name),), 0
    yield "(overlapping|intersecting) with|intersecting", (Token("REL", "overlapping"),), 0
    if not any(name.startswith("contain") for name in vocabulary.relations) and not vocabulary.free_text:
        yield "contain|contains", (Token("be"), Token("REL", f"{REVERSED}in")), 0
        yield "containing", (Token("REL", f"{REVERSED}in"),), 0
    yield from ((pattern, tokens, 0) for pattern, tokens in attribute_entries(vocabulary))
    for noun in PAIRS:
        for said in ("pair", "pairs"):
            yield f"{said} of {noun}", (Token("noun", (noun_of(noun), said == "pairs", True, True)),), -1
    yield "down|up", (Token(SKIP, Skipped(after=("adjective",))),), -0.6
    for side in ("left", "right"):
        yield f"(to|on) (its|their) {side} [side]", (Token("REL", f"to the {side} of"), Token("it")), 0
        yield f"in the {side} [hand] side of", (Token("REL", side),), 0
    for side, said in _SIDES.items():
        token = Token("SIDE", Half(side) if vocabulary.partial_objects else side)
        yield f"(on|in|at|to) the {said} [hand] [side|part|half] [of {PICTURE}]", (token,), -0.3
        if side != "middle":  # Half of the picture is the same whatever the objects' depths.
            yield f"(on|in|within|inside) the {said} half [of {PICTURE}]", (Token("SIDE", Half(side)),), -0.3
        yield f"the {said} [side|part|half] [of {PICTURE}]", (Token("ASIDE", token.value),), 0.5
    has_people = vocabulary.free_text or any("person" in nouns_for(name) for name in vocabulary.names)
    person = Token("noun", ("person" if has_people else None, False, True, True))
    yield "have|has|having", (Token("be"), Token("REL", HAVE)), 1.2
    yield "without|free of", (Token("not"), Token("REL", HAVE)), 0.5
    yield "needs|need|requires|require", (Token("must"), Token("REL", HAVE)), 0.5
    yield "who|whom", (Token("what"), person), 0
    yield "who|whom", (Token("that"),), 4
    yield "that", (Token("the"),), 1
    yield "anyone|anybody", (Token("any"), person), 0
    yield "someone|somebody", (Token("any", "some"), person), 0
    yield "nobody|no one", (Token("no"), person), 0
    yield "everyone|everybody", (Token("all"), Token("noun", ("person", True, True, True))), 0
    for pronoun, own, said in (("he", "his", "he|him"), ("she", "her", "she|her")):
        yield said, (Token("the"), one := Token("noun", (pronoun, False, True, True))), 0
        yield own, (Token("the"), one, Token("whose")), 0
    if vocabulary.everyday_scenes:
        yield f"it|this|that|they|these|those|{PICTURE}", (Token("scene"),), 0.4
        yield "ethnicity|ethnic group", (Token("ATTR", "race"),), 0
        yield "taken|showing|show|represent", (Token("shows"),), -0.1
        yield "(could|might) (it|this|that) be", (Token("be"), Token("scene")), 0
        yield from ((said, (Token("SETTING", name),), 0) for name, said in _SETTINGS.items())
