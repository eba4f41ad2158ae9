"""The words and set phrases that the grammar knows, and the symbol that each becomes.

A symbol in capitals carries a value. A phrase that becomes no symbol adds nothing to a question.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from neuro_sym_vqa.language.answer import NUMBER_WORDS
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Token(NamedTuple):
    symbol: str
    value: Any = None


def plural(noun: str) -> str:
    if noun.endswith(("s", "x", "z", "ch", "sh")):
        return noun + "es"
    return noun[:-1] + "ies" if noun.endswith("y") and noun[-2:-1] not in "aeiou" else noun + "s"


_EVERYDAY = {
    "yellow": "gold golden",
    "gray": "silver chrome",
    "cyan": "teal turquoise aqua",
    "brown": "bronze tan copper",
    "purple": "violet",
    "small": "little",
    "large": "huge",
    "metal": "glossy reflective",
    "rubber": "opaque dull matt mattes rubbery nonmetallic",
    "cube": "square box cubed cubic cubical",
    "sphere": "circle orb globe round circular spherical",
    "cylinder": "cylindrical",
}
_THINGS = ("thing", "object", "item", "figure", "form", "solid")

_PICTURE = "(the|this) (picture|image|photo|scene|pic|frame|screen|photograph|group|grouping|set)"
_VIEWER = "([the] (camera|viewer|screen)|us|you|me|view)"
_FAR, _NEAR = "(farthest|furthest|farther|further)", "(closest|nearest|closer|nearer)"
_PARTLY = "[being] [partially|partly|mostly|slightly|almost|half|somewhat]"
_HIDDEN = "(hidden|obscured|blocked|covered|obstructed|occluded|concealed)"

_NOTHING = (
    "in all|all together|perfectly|of all shapes [and sizes]",
    "in (photo|picture|image)|looking|finished|arranged|(as|to|with) each other",
    f"(in|within|on) {_PICTURE} [of (items|objects|shapes)]",
    "here|shown|pictured|present|visible|displayed|depicted|seen|found|showing",
    "[in] total|altogether|combined|together|also|either|please|exactly|exact|directly|immediately|very",
    "located|positioned|placed|sitting|standing|colored|coloured|sized|shaped|in view|true or false",
    "of (all|any) (sizes|size|colors|color)|just|all the way|position|or not|out in the open",
)

_PLAIN = {
    "be": "is|are|'s|'re|appear [to be]|appears [to be]|sits|sit|lies|lie|lay",
    "do": "do|does",
    "than": "than [than]|then",
    "outnumber": "out number",
    "most": "most (number|amount|quantity) of",
    "difference": "difference [in number]",
    "partner": "partner|twin|[matching] pair|duplicate",
    "alone": "[stands] alone|[off] by itself|isolated",
    "be there any": "(are|is) (their|there are|ther) any",
    "have": "have|has|having",
    "the": "the|this|these|those",
    "a": "a|an",
    "any": "any|some",
    "that": "that|which",
    "what": "what",
    "all": "all|every|each",
    "it": "it",
    "they": "they|them",
    "its": "its|their|it 's",
    "each other": "each other|one another",
    "not": "not|n't",
    "except": "other than|except [for]|besides|apart from",
    "among": "among|amongst|within",
    "and": "and|but|&",
    "other": "other|remaining",
    "a other": "another",
    "less": "less|fewer",
    "more": "more|greater",
    "same": "same|identical|matching|similar|alike",
    "number": "number|numbers|amount|quantity",
    "how many": "how many|what (number|quantity) of",
    "made of": "(made|composed|constructed) ([out|up] of|from)",
    "be there": f"(can|do) (you|i|we) see|can be (seen|found)|do you count|exist|does {_PICTURE} (have|contain|show)",
    "what be": "tell me|name|what s",
    "share": "share|shares|shared",
    "match": "match|matches",
    "different": "different|distinct|differing|differently",
    "only": "only|lone|single|sole",
    "between": "[in] between|inbetween|in the (middle|center) of",
    "near": "next to|beside [of]|near [to]|close to|adjacent to|touching",
    "hidden": f"{_PARTLY} ({_HIDDEN}|hiding) [from view]|(partially|partly|not fully|not completely) visible",
    "hidden by": f"[most] {_PARTLY} ({_HIDDEN} [from view|partially] (by|behind)|hiding behind)"
    "|(partially|partly) behind",
    "not hidden": "unobscured|unobstructed|(fully|completely) visible",
    "hides": f"{_PARTLY} (obscuring|blocking|covering|obstructing|hides|obscures)",
    "common": "occurring|common|frequent|frequently|often|prevalent|numerous|abundant|represented|popular|prominent",
    "most common": f"[most] (dominant|predominant)|(dominate|dominates) [{_PICTURE}]|major",
    "occurs": "occurs|occur",
    "least": "least|fewest",
}
_AS_THEY_ARE = (
    "there of as than to in or both with equal most majority half no none neither nor by out at count "
    "outnumber unique from plus minus non many"
)

_VALUED: dict[str, dict[Any, str]] = {
    "REL": {
        "left": "[to|on|at] [the] left [hand] [side] of|left to",
        "right": "[to|on|at] [the] right [hand] [side] of|right to",
        "front": f"[out] in [the] front of|infront of|ahead of|(closer|nearer) [to {_VIEWER}] than",
        "behind": "behind [of|to]|(in|to|at) [the] (back|rear) of|(farther|further) [away|back] than",
    },
    "SIDE": {
        side: f"(to|on|at|in) [the] [far|very far|very|{_FAR}] {words} [hand] [side|half] [of {_PICTURE}]"
        for side, words in {
            "left": "left",
            "right": "right",
            "front": "(front|foreground|forefront|bottom)",
            "behind": "(back|rear|background|top)",
            "middle": "(middle|center|centre)",
        }.items()
    },
    "EST": {
        **{
            side: f"[on the] {side}most side|{side}most|[far] {side} [most]"
            f"|({_FAR}|most|{_NEAR}) [to the|on the] {side} [of {_PICTURE}]"
            for side in ("left", "right")
        },
        "front": f"frontmost|foremost|front [most]|bottom [most]|{_NEAR} [to {_VIEWER}|to the (front|foreground)]"
        f"|({_FAR}|most) (forward|[to the|in the|in] front)",
        "behind": f"rearmost|backmost|(rear|back|top) [most]|{_FAR} [away] [from {_VIEWER}|from the front]"
        f"|({_FAR}|most|far) ([to the|in the|in] (back|rear|background) [of {_PICTURE}]|distant)",
        "middle": f"middle|center|centre|central|centermost|{_NEAR} to the (center|middle)",
        "large": "(largest|biggest) [in size]|tallest|(of|with|has) the (most|largest|greatest) (volume|size)",
        "small": "smallest [in size]|tiniest|shortest|littlest",
    },
    "ER": {"large": "larger|bigger|taller", "small": "smaller|tinier|shorter"},
    "CLOSEST": {"nearest": f"{_NEAR} [in distance] to|nearest to", "farthest": f"{_FAR} [away] from"},
    "FROM": {side: f"from [the] {word}" for side, word in (("left", "left"), ("right", "right"), ("behind", "back"))},
    "ORD": {1: "first", 2: "second|2nd", 3: "third|3rd", 4: "fourth|4th"},
    "TIMES": {1: "[only] once", 2: "twice", 3: "three times"},
    "NUM": {n: f"{word}|{n}" for n, word in enumerate(NUMBER_WORDS) if n != 1} | {1: "1"},
    "ATTR": {"size": "size|height", "color": "color|colour", "material": "material|[surface] (finish|texture)"},
    "ATTRS": {"size": "sizes", "color": "colors|colours", "material": "materials|finishes|textures"},
}
_SPECIAL = {
    "how (big|large|small)": (Token("what"), Token("ATTR", "size")),
    "shape|(type|kind) of (object|shape)|name of the shape": (Token("shape"),),
    "shapes|(types|kinds) of (objects|shapes)": (Token("shapes"),),
    "(type|kind) of (material|finish)": (Token("ATTR", "material"),),
    "(types|kinds) of (material|materials)": (Token("ATTRS", "material"),),
    "as (big|large|small) as": (Token("same"), Token("ATTR", "size"), Token("as")),
    "one": (Token("one"),),
    "ones": (Token("noun", (None, True)),),
    "anything|something": (Token("any"), Token("noun", (None, False))),
    "(anything|something) else": (Token("any"), Token("other"), Token("noun", (None, False))),
    "everything": (Token("all"), Token("noun", (None, True))),
    "others|rest": (Token("other"), Token("noun", (None, True))),
    f"(does|do) {_PICTURE} (contain|have|show)": (Token("be"), Token("there")),
    "[light] (blue green|green blue)|light blue": (Token("adjective", ("color", "cyan")),),
}


def meanings(vocabulary: Vocabulary) -> dict[str, tuple[str, str | None]]:
    """Each word for objects, with its attribute and value. "Thing" is a shape word without a value."""
    known = vocabulary.meanings
    everyday = {word: known[value] for value, words in _EVERYDAY.items() if value in known for word in words.split()}
    return {**dict.fromkeys(_THINGS, ("shape", None)), **everyday, **known}


def entries(vocabulary: Vocabulary) -> Iterator[tuple[str, tuple[Token, ...]]]:
    """Patterns and their tokens. Of two entries for one phrase, the later holds."""
    yield from ((pattern, ()) for pattern in _NOTHING)
    yield from ((word, (Token(word),)) for word in _AS_THEY_ARE.split())
    yield from ((pattern, tuple(map(Token, symbols.split()))) for symbols, pattern in _PLAIN.items())
    for symbol, table in _VALUED.items():
        yield from ((pattern, (Token(symbol, value),)) for value, pattern in table.items())
    for pattern, tokens in _SPECIAL.items():
        if tokens[0].symbol != "adjective" or tokens[0].value[1] in vocabulary.meanings:
            yield pattern, tokens
    for word, (attribute, value) in meanings(vocabulary).items():
        if attribute == "shape":
            yield plural(word), (Token("noun", (value, True)),)
            yield word, (Token("noun", (value, False)),)
        else:
            yield word, (Token("adjective", (attribute, value)),)
