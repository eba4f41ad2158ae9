"""The lexicon: the words and set phrases that serve every vocabulary, and the tokens that each becomes.

Phrases are written in the notation of patterns.py. A lower-case symbol is a word of the grammar. One in capitals
carries a value:

    ATTR, ATTRS   an attribute, in the singular and the plural: "colour"
    NUM, ORD      a cardinal and an ordinal number: "three", "third"
    TIMES         how often: "twice"
    PARTS         the denominator of one part: "a third of"
    FRACTIONS     the denominator after a numerator: "thirds of"
    SHAPED        the shapes that have a feature: "can roll"
    ABSENT        the vocabulary, whose values may be missing from a scene: "not present"

place_words.py has the symbols for places and rankings, and stop_words.py the phrases that become no token.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from neuro_sym_vqa.english.place_words import PICTURE, PLACE_WORDS, Half
from neuro_sym_vqa.english.shape_words import shape_feature_patterns
from neuro_sym_vqa.english.stop_words import SKIP_RULES
from neuro_sym_vqa.programs.answer import NUMBER_WORDS, NUMBERS
from neuro_sym_vqa.scene.inflection import plural, plurals
from neuro_sym_vqa.scene.labels import checkbox_value
from neuro_sym_vqa.scene.relations import DIRECTION_WORDINGS
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words


class Token(NamedTuple):
    """A terminal symbol of the grammar, with any value that it carries: Token("NUM", 3)."""

    symbol: str
    value: Any = None


class NounValue(NamedTuple):
    """The value of a token "noun". The last two fields become those of a `Filter` in tokens.py."""

    name: str | None
    """The name, kind or shape. It is None for a noun that fits any object, such as "thing"."""
    plural: bool
    everyday: bool = False
    kind: bool = False


class AdjectiveValue(NamedTuple):
    """The value of a token "adjective". Its fields become those of a `Filter` in tokens.py."""

    attribute: str
    value: str
    metallic: bool = False
    everyday: bool = False


PatternEntry = tuple[str, tuple[Token, ...]]
"""A pattern, and the tokens that each of its phrases becomes."""

SKIP = "skipped"
"""The symbol of a phrase that the grammar never sees. Its value is a `SkipRule`."""
BREAK = "break"
"""The symbol between two adjectives that are not of one phrase: "the shirt that is white striped"."""
_GEOMETRIC_SHAPE = "<form>"


def vocabulary_attribute(attribute: str, vocabulary: Vocabulary) -> str:
    """Return the vocabulary's name for one of the grammar's attributes.

    To the grammar, "shape" is whichever attribute says what a thing is: the shape in CLEVR, and elsewhere the name.
    The geometric shape of a named object therefore needs another name there.
    """
    if attribute == "shape":
        return vocabulary.noun
    return "shape" if attribute == _GEOMETRIC_SHAPE else attribute


def grammar_attribute(attribute: str) -> str:
    """Return the grammar's name for an attribute other than the one that says what a thing is."""
    return _GEOMETRIC_SHAPE if attribute == "shape" else attribute


def noun_token(shape: str | None, plural: bool) -> Token:
    """Return the token of a noun for a shape such as "cube", or with None for any object."""
    return Token("noun", NounValue(shape, plural))


def named_noun(name: str | None, plural: bool, kind: bool = True) -> Token:
    """Return the token of a noun for named objects. With `kind`, the objects may have narrower names of their own."""
    return Token("noun", NounValue(name, plural, everyday=True, kind=kind))


def named_adjective(attribute: str, value: str) -> Token:
    """Return the token of an adjective for named objects."""
    return Token("adjective", AdjectiveValue(grammar_attribute(attribute), value, everyday=True))


# Everyday synonyms of CLEVR's values. They count in any vocabulary that has the value.
_EVERYDAY_SYNONYMS = {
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
# The colours that also say that a thing is metal.
METAL_COLORS = ("gold", "golden", "silver", "chrome", "bronze", "copper")
_GENERIC_NOUNS = ("thing", "object", "item", "figure", "form", "solid", "piece", "entity")
_MUST = "must|should|shall|(has|have|needs|need|ought) to"
_ALLOWED = "(allowed|permitted)"
_PARTLY = "[being] [partially|partly|mostly|mainly|slightly|almost|[over] half|semi|somewhat"
_PARTLY += "|[almost] (completely|entirely|totally)]"
_HIDDEN = "(hidden|obscured|blocked|covered|obstructed|occluded|concealed)"

# Each key is one or more symbols without values, and each value is the pattern that becomes them.
_PATTERNS_BY_SYMBOLS = {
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
# Each of these words is its own symbol.
_LITERAL_WORDS = (
    "there of as than to in or both with equal most majority half no none neither nor by out at count "
    "outnumber unique from plus minus non many on for per unless even odd without away where including last mostly"
)

_TENS = dict(enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2))
# The patterns by symbol, and then by the value that the symbol carries.
_PATTERNS_BY_VALUE: dict[str, dict[Any, str]] = {
    **PLACE_WORDS,
    "ORD": {1: "first", 2: "second|2nd", 3: "third|3rd", 4: "fourth|4th", 5: "fifth|5th"},
    "PARTS": {
        n: f"(a|one) {part} of" for n, part in {3: "third", 4: "(quarter|fourth)", 5: "fifth", 10: "tenth"}.items()
    },
    "FRACTIONS": {3: "thirds of", 4: "(quarters|fourths) of"},
    "TIMES": {1: "[only] once", 2: "twice", 3: "three times"},
    "NUM": {n: f"{word}|{n}" for word, n in NUMBERS.items()}
    | {10 * tens + n: f"{word} {NUMBER_WORDS[n]}" if n else word for tens, word in _TENS.items() for n in range(10)}
    | {100: "(a|one) hundred", 1: "1", 2: "two|2|a couple of", 12: "twelve|12|a dozen"},
    "ATTR": {
        "size": "size|height",
        "color": "color|colour|hue|tone|shade|coloring",
        "material": "material [type]|[surface] (finish|texture)|surface|composition|luster|sheen|paint [job]",
    },
    "ATTRS": {"size": "sizes", "color": "colors|colours", "material": "materials|finishes|textures"},
}
# Patterns with their tokens in full, where the tables above cannot express those.
_TOKENS_BY_PATTERN = {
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
    "identical shapes": (Token("identical"), noun_token(None, plural=True)),
    "matching shapes": (Token("same"), noun_token(None, plural=True)),
    "stands (apart|away) from": (Token("be"), Token("CLOSEST", "farthest")),
    **{
        f"(to|in|on) the {word} [and] [to the] {side} of": (Token("REL", depth), Token("and"), Token("REL", side))
        for depth, word in (("front", "front"), ("behind", "(back|rear)"))
        for side in ("left", "right")
    },
    "same stuff": (Token("same"), Token("ATTR", "material")),
    "stuff": (noun_token(None, plural=True),),
    "what else": (Token("what"), Token("other"), noun_token(None, plural=False)),
    "one": (Token("one"),),
    "ones": (Token("ones"),),
    "anything": (Token("any"), noun_token(None, plural=False)),
    "something": (Token("any", "some"), noun_token(None, plural=False)),
    "(anything|something) else": (Token("any"), Token("other"), noun_token(None, plural=False)),
    "everything": (Token("all"), noun_token(None, plural=True)),
    "nothing": (Token("no"), noun_token(None, plural=False)),
    "others|rest": (Token("other"), noun_token(None, plural=True)),
    f"(does|do) {PICTURE} (contain|have|show)": (Token("be"), Token("there")),
}


def word_meanings(vocabulary: Vocabulary) -> dict[str, tuple[str, str | None]]:
    """Return each word for objects with its (attribute, value), everyday synonyms and kinds included.

    A generic noun such as "thing" has the value None.
    """
    listed = vocabulary.meanings
    generic = dict.fromkeys(_GENERIC_NOUNS, (vocabulary.noun, None))
    everyday: dict[str, tuple[str, str]] = {}
    for value, synonyms in _EVERYDAY_SYNONYMS.items():
        if value in listed:
            everyday |= dict.fromkeys(synonyms.split(), listed[value])
    kinds = {as_words(kind): (vocabulary.noun, kind) for kind, _ in vocabulary.kinds}
    return {**generic, **everyday, **listed, **kinds}


def plain_words(vocabulary: Vocabulary) -> dict[str, str]:
    """Return the vocabulary's own word for each word that describes objects, in the singular and the plural.

    Args:
        vocabulary: The names and values to find words for.

    Returns:
        A table such as {"balls": "sphere", "gold": "yellow", "items": "thing", ...}.
    """
    return {
        form: value or "thing"
        for word, (_, value) in word_meanings(vocabulary).items()
        for form in (*plurals(word), word)
    }


def entries(vocabulary: Vocabulary) -> Iterator[PatternEntry]:
    """Yield the patterns that serve every vocabulary, with their tokens. Of two for one phrase, the later holds."""
    for pattern, rule in SKIP_RULES.items():
        yield pattern, (Token(SKIP, rule),)
    for word in _LITERAL_WORDS.split():
        yield word, (Token(word),)
    for symbols, pattern in _PATTERNS_BY_SYMBOLS.items():
        yield pattern, tuple(map(Token, symbols.split()))
    for symbol, patterns in _PATTERNS_BY_VALUE.items():
        means_half = symbol == "SIDE" and vocabulary.partial_objects
        for value, pattern in patterns.items():
            yield pattern, (Token(symbol, Half.of(value) if means_half else value),)
    yield from _TOKENS_BY_PATTERN.items()
    for pattern, shapes, is_affirmed in shape_feature_patterns(vocabulary):
        yield pattern, (Token("SHAPED", shapes),) if is_affirmed else (Token("not"), Token("SHAPED", shapes))
    yield f"(missing|absent) [from {PICTURE}]|not (present|pictured|represented|found)", (Token("ABSENT", vocabulary),)
    yield "(does|do) (not|n't) appear", (Token("be"), Token("ABSENT", vocabulary))
    yield from _attribute_name_entries(vocabulary)
    if vocabulary.partial_relations:  # Directions are then looked up under the labellers' wording.
        for direction, wording in DIRECTION_WORDINGS.items():
            yield PLACE_WORDS["REL"][direction], (Token("REL", wording),)
    for noun in _GENERIC_NOUNS:
        for form in plurals(noun):
            yield form, (noun_token(None, plural=True),)
        yield noun, (noun_token(None, plural=False),)


def _attribute_name_entries(vocabulary: Vocabulary) -> Iterator[PatternEntry]:
    """Yield the names of the attributes that the tables above do not cover, in the singular and the plural."""
    for name in (*dict(vocabulary.others), "shape"):
        # The grammar has its own words for the noun, and "helmets" are not the values of the checkbox `helmet`.
        if name == vocabulary.noun or checkbox_value(name, False) in vocabulary.values(name):
            continue
        # The singular comes last, so that it holds for a name such as "doors", which is its own plural.
        yield plural(as_words(name)), (Token("ATTRS", grammar_attribute(name)),)
        yield as_words(name), (Token("ATTR", grammar_attribute(name)),)
