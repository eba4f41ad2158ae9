"""The words and set phrases that the grammar knows, and the symbol that each becomes.

A symbol in capitals carries a value. stop_words.py has the phrases that become none.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from neuro_sym_vqa.english.place_words import PICTURE, PLACE_WORDS, Half
from neuro_sym_vqa.english.shape_words import shape_words
from neuro_sym_vqa.english.stop_words import SKIPPED
from neuro_sym_vqa.programs.answer import NUMBER_WORDS, NUMBERS
from neuro_sym_vqa.scene.labels import checkbox_value
from neuro_sym_vqa.scene.relations import IN_FULL
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words, plural, plurals


class Token(NamedTuple):
    symbol: str
    value: Any = None


SKIP = "skipped"
BREAK = "break"
"""Between two adjectives that are not of one phrase: "the shirt that is white striped"."""


FORM = "<form>"
"""To the grammar, "shape" is whatever says what a thing is. Where that is a name, a real shape goes by this."""


def real_name(attribute: str, vocabulary: Vocabulary) -> str:
    return vocabulary.noun if attribute == "shape" else "shape" if attribute == FORM else attribute


_EVERYDAY = {
    "yellow": "gold golden",
    "gray": "silver chrome",
    "cyan": "teal turquoise aqua aquamarine",
    "brown": "bronze tan copper beige",
    "purple": "violet lavender",
    "small": "little mini miniature",
    "large": "huge tall giant massive",
    "metal": "glossy reflective polished shining steel shinier shiniest shine shines",
    "rubber": "opaque dull matt mattes rubbery nonmetallic plastic",
    "cube": "square box cubed cubic cubical",
    "sphere": "circle orb globe round circular spherical",
    "cylinder": "cylindrical cylindric tube barrel",
}
METALS = ("gold", "golden", "silver", "chrome", "bronze", "copper")
_THINGS = ("thing", "object", "item", "figure", "form", "solid", "piece", "entity")
_MUST = "must|should|shall|(has|have|needs|need|ought) to"
_ALLOWED = "(allowed|permitted)"
_PARTLY = "[being] [partially|partly|mostly|mainly|slightly|almost|[over] half|semi|somewhat"
_PARTLY += "|[almost] (completely|entirely|totally)]"
_HIDDEN = "(hidden|obscured|blocked|covered|obstructed|occluded|concealed)"

_PLAIN = {
    "be": "is|are|'s|'re|be|was|were|(would|will) be|looks|look|(seem|seems) [to be]|stands|comes|come|appear [to be]"
    "|appears [to be]|sits|sit|lies|lie|lay",
    "do": "do|does",
    "than": "than [than]|then",
    "outnumber": "out number",
    "most": "most (number|amount|quantity) of",
    "by the most": "by the (highest|greatest) (number|amount|quantity) of",
    "difference": "difference [in number]",
    "partner": "partner|variant|twin|[matching] pair|duplicate|version|counterpart|copy|(identical|exact) (twin|match)",
    "partners": "[matching] pairs|twins|duplicates|versions|counterparts",
    "repeated": "repeated|duplicated|repeats [itself]|repeat|repeating|repetitive|duplicating",
    "times": "time|times",
    "remove": "[you] (remove|removed|subtract|subtracted|(take|took) away)|taken away|after removing",
    "add": "[you] (add|added)|after adding",
    "differ": "differ|differs",
    "how": "how|in (what|which) (way|ways|respect|respects)",
    "list": "list|name all",
    "if do not count": "if you (do n't|do not) count",
    "without count": "(without|not) counting",
    "like": "like",
    "identical": "identical|exactly alike",
    "the same": "about the same",
    "can": f"can|could|will|would|may|[is|are] {_ALLOWED} [to]",
    "trait": "quality|qualities|similarity|similarities|trait|traits|characteristic|characteristics"
    "|attribute|attributes|property|properties",
    "any trait in common": "anything in common",
    "reflection": "reflection|reflections",
    "volume": "volume",
    "equal": "equal|equals",
    "and not": "instead of|rather than",
    "or": "and/or",
    "atop": "[stacked] on [the] top of|ontop of|atop|stacked on|underneath|under",
    "not like": "unlike",
    "belong": "belong|fit in",
    "line": "lined up|[lined up] in a [straight|perfect] (line|row)|aligned",
    "reflected": "[being] reflected [in|on|onto|into|off [of]|by] [the surface of]"
    "|reflecting (in|on|off [of])|in the reflection (of|on|in)",
    "reflects": "reflecting|reflects",
    "near the": "next the",
    "near each other": "side by side|(close|grouped|clustered|sitting|standing) together",
    "what be the number of": "count the number of",
    "alone": "[stands] [off] alone|[off|all] by itself|isolated|not grouped with the others"
    "|(far apart|far away|separated|stands out far) from [all] the (others|rest|other objects)",
    "be there any": "(are|is) (their|there are) any",
    "have": "have|has|having",
    "the": "the|these|those",
    "a": "a|an",
    "any": "any",
    "must": _MUST,
    "if": "if|when|whenever",
    "percent": "percent|per cent",
    "at least": "a minimum of",
    "at most": "a maximum of|up to",
    "that": "that",
    "what": "what",
    "all": "all|every",
    "it": "it",
    "they": "they|them",
    "its": "its|their|it 's",
    "each other": "each other|one another",
    "not": "not|n't",
    "except": "other than|except [for]|besides|apart from|aside from|excluding|not including",
    "among": "among|amongst|within",
    "and": "and|&",
    "other": "other|remaining|rest of the",
    "a other": "another",
    "less": "less|fewer",
    "more": "more|greater|higher",
    "same": "same|matching|similar|alike",
    "number": "number|numbers|amount|quantity",
    "how many": "how (many|may|man|any)|what (number|quantity|amount) of",
    "made of": "(made|composed|constructed|comprised) ([out|up] of|off|from|with)",
    "be there": f"(can|do) (you|i|we) (see|find|count|spot)|(can|does) one (see|find)|[can] be (seen|found)"
    "|do (we|i) have|have (we|i) got|(would|will) there be"
    f"|[would|will] remain|remains|exist|does {PICTURE} (have|contain|show)",
    "what be": "tell me|name|what s|whats",
    "share": "share|shares|shared",
    "match": "match|matches",
    "different": "different|distinct|differing|differently",
    "no": "no single",
    "only": "only|nothing but|just|solely|lone|single|sole",
    "between": "[in] between|inbetween|in the (middle|center) of",
    "near": "[right] (next to|beside [of])|near [to]|close (to|by)|adjacent [to]|alongside|(on|to|at) the side of"
    "|touching"
    "|surrounded by|surrounding|surrounds|surround|around|on (either|each) side of|on both sides of",
    "hidden": f"{_PARTLY} ({_HIDDEN}|hiding) [[partially] from [full] view]"
    "|(partially|partly|not fully|not completely|barely|least) (visible|seen)|(can not|ca n't) be fully seen"
    f"|(most {_HIDDEN}|{_HIDDEN} the most|covered up) [from view|in view]",
    "hidden by": f"[most] {_PARTLY} ({_HIDDEN} [from view|partially] (by|behind)|(hiding|hides) behind|covered up by)"
    "|(partially|partly) behind",
    "not hidden": "unobscured|unobstructed|(fully|completely|totally|entirely) (visible|seen)|in (full|plain) view",
    "hides": f"{_PARTLY} (obscuring|blocking|covering|obstructing|hides|obscures|covers|obstructs"
    "|hide|obscure|cover|obstruct) [the view of|(most|part|some) of]|hiding (most|part|some) of",
    "common": "occurring|commonly|plentiful|common|frequent|frequently|often|prevalent|numerous|abundant|represented"
    "|popular|prominent",
    "most common": "[most] (dominant|predominant|dominate)|major|main|dominating|mostly (shown|seen)",
    "be most common": f"dominates [{PICTURE}]",
    "occurs": "occurs|occur|(show|shows) up",
    "least": "least|fewest",
    "least common": "most (underrepresented|uncommon|rare)|rarest",
}
_AS_THEY_ARE = (
    "there of as than to in or both with equal most majority half no none neither nor by out at count "
    "outnumber unique from plus minus non many on for per unless even odd without away where including last mostly"
)

_TENS = dict(enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2))
_VALUED: dict[str, dict[Any, str]] = {
    **PLACE_WORDS,
    "ORD": {1: "first", 2: "second|2nd", 3: "third|3rd", 4: "fourth|4th", 5: "fifth|5th"},
    "PARTS": {
        n: f"(a|one) {part} of" for n, part in {3: "third", 4: "(quarter|fourth)", 5: "fifth", 10: "tenth"}.items()
    },
    "FRACTIONS": {3: "thirds of", 4: "(quarters|fourths) of"},
    "TIMES": {1: "[only] once", 2: "twice", 3: "three times"},
    "NUM": {n: f"{word}|{n}" for word, n in NUMBERS.items()}
    | {10 * tens + n: f"{word} {NUMBER_WORDS[n] * bool(n)}" for tens, word in _TENS.items() for n in range(10)}
    | {100: "(a|one) hundred", 1: "1", 2: "two|2|a couple of", 12: "twelve|12|a dozen"},
    "ATTR": {
        "size": "size|height",
        "color": "color|colour|hue|tone|shade|coloring",
        "material": "material [type]|[surface] (finish|texture)|surface|composition|luster|sheen|paint [job]",
    },
    "ATTRS": {"size": "sizes", "color": "colors|colours", "material": "materials|finishes|textures"},
}
_SPECIAL = {
    "how (big|large|small)": (Token("what"), Token("ATTR", "size")),
    "shape|(type|kind) of (object|shape)|name of the shape": (Token("shape"),),
    "shapes|(types|kinds|varieties|sorts) of (objects|shapes)": (Token("shapes"),),
    "(type|kind|sort) of (material|finish|surface|texture)": (Token("ATTR", "material"),),
    "(types|kinds) of (material|materials)": (Token("ATTRS", "material"),),
    "as (big|large|small) as": (Token("same"), Token("ATTR", "size"), Token("as")),
    "this|said": (Token("the", "this"),),
    "which": (Token("that", "which"),),
    "but": (Token("and", "but"),),
    "each": (Token("all", "each"),),
    "some": (Token("any", "some"),),
    "nothing else": (Token("nothing-else"),),
    f"[{_MUST}] always|(is|are) required to": (Token("must"),),
    "(is|are) always": (Token("must"), Token("be")),
    f"[{_MUST}|may|can] never|(may|can|ca|must|should|shall) (not|n't)|[is|are] (not|n't|never) {_ALLOWED} [to]"
    "|(is|are) (forbidden|prohibited|banned) [to|from]": (Token("must"), Token("not")),
    "(is|are) never": (Token("must"), Token("not"), Token("be")),
    "multiple|several|a few|a lot of|lots of": (Token("more"), Token("than"), Token("one")),
    "either of [the]|either one of the": (Token("any"), Token("of"), Token("the")),
    "(what|which) (colored|coloured)": (Token("what"), Token("ATTR", "color")),
    "(what|which) sized": (Token("what"), Token("ATTR", "size")),
    "object shape|shape of object": (Token("shape"),),
    **{
        f"{words} {participle}": (Token(symbol), attribute)
        for symbol, words in (
            ("same", "(same|like|similar|similarly|identically|matching)"),
            ("different", "(different|differently)"),
        )
        for participle, attribute in (
            ("(colored|coloured)", Token("ATTR", "color")),
            ("sized", Token("ATTR", "size")),
            ("shaped", Token("shape")),
        )
    },
    "(shaped|shape) like": (Token("same"), Token("shape"), Token("as")),
    "identical shapes": (Token("identical"), Token("noun", (None, True))),
    "matching shapes": (Token("same"), Token("noun", (None, True))),
    "stands (apart|away) from": (Token("be"), Token("CLOSEST", "farthest")),
    **{
        f"(to|in|on) the {word} [and] [to the] {side} of": (Token("REL", depth), Token("and"), Token("REL", side))
        for depth, word in (("front", "front"), ("behind", "(back|rear)"))
        for side in ("left", "right")
    },
    "same stuff": (Token("same"), Token("ATTR", "material")),
    "stuff": (Token("noun", (None, True)),),
    "what else": (Token("what"), Token("other"), Token("noun", (None, False))),
    "one": (Token("one"),),
    "ones": (Token("ones"),),
    "anything": (Token("any"), Token("noun", (None, False))),
    "something": (Token("any", "some"), Token("noun", (None, False))),
    "(anything|something) else": (Token("any"), Token("other"), Token("noun", (None, False))),
    "everything": (Token("all"), Token("noun", (None, True))),
    "nothing": (Token("no"), Token("noun", (None, False))),
    "others|rest": (Token("other"), Token("noun", (None, True))),
    f"(does|do) {PICTURE} (contain|have|show)": (Token("be"), Token("there")),
}


def meanings(vocabulary: Vocabulary) -> dict[str, tuple[str, str | None]]:
    """Each word for objects, with its attribute and value. "Thing" is a shape word without a value."""
    known = vocabulary.meanings
    everyday = {word: known[value] for value, words in _EVERYDAY.items() if value in known for word in words.split()}
    kinds = {as_words(kind): (vocabulary.noun, kind) for kind, _ in vocabulary.kinds}
    return {**dict.fromkeys(_THINGS, (vocabulary.noun, None)), **everyday, **known, **kinds}


def plain_words(vocabulary: Vocabulary) -> dict[str, str]:
    """Each word for objects, everyday ones and plurals too, with the vocabulary's own word or "thing"."""
    return {
        form: value or "thing" for word, (_, value) in meanings(vocabulary).items() for form in (*plurals(word), word)
    }


def entries(vocabulary: Vocabulary) -> Iterator[tuple[str, tuple[Token, ...]]]:
    """Patterns and their tokens. Of two entries for one phrase, the later holds."""
    yield from ((pattern, (Token(SKIP, rule),)) for pattern, rule in SKIPPED.items())
    yield from ((word, (Token(word),)) for word in _AS_THEY_ARE.split())
    yield from ((pattern, tuple(map(Token, symbols.split()))) for symbols, pattern in _PLAIN.items())
    for symbol, table in _VALUED.items():
        halves = symbol == "SIDE" and vocabulary.partial_objects
        yield from ((said, (Token(symbol, Half.of(value) if halves else value),)) for value, said in table.items())
    yield from _SPECIAL.items()
    for pattern, shapes, affirmed in shape_words(vocabulary):
        yield pattern, (Token("SHAPED", shapes),) if affirmed else (Token("not"), Token("SHAPED", shapes))
    yield f"(missing|absent) [from {PICTURE}]|not (present|pictured|represented|found)", (Token("ABSENT", vocabulary),)
    yield "(does|do) (not|n't) appear", (Token("be"), Token("ABSENT", vocabulary))
    yield from _own_entries(vocabulary)


def _own_entries(vocabulary: Vocabulary) -> Iterator[tuple[str, tuple[Token, ...]]]:
    """The vocabulary's attributes and directions, and the nouns for any object."""
    for name in (*dict(vocabulary.others), "shape"):
        # The grammar has its own words for the noun, and "helmets" are not the values of the checkbox `helmet`.
        if name == vocabulary.noun or checkbox_value(name, False) in vocabulary.values(name):
            continue
        attribute = FORM if name == "shape" else name
        yield as_words(name), (Token("ATTR", attribute),)
        yield plural(as_words(name)), (Token("ATTRS", attribute),)
    for way, said in IN_FULL.items() if vocabulary.partial_relations else ():
        yield PLACE_WORDS["REL"][way], (Token("REL", said),)
    for noun in _THINGS:
        yield from ((form, (Token("noun", (None, True)),)) for form in plurals(noun))
        yield noun, (Token("noun", (None, False)),)
