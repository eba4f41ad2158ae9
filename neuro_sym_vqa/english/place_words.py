"""The lexicon's phrases for where objects are and how they rank. Each becomes one of these symbols:

REL        a relation to another object: "left of"
DIRECTLY   the same, with "directly" or its like before it
SIDE       a region of the scene: "on the left"
EST, ER    a superlative and a comparative: "leftmost", "larger"
CLOSEST    a superlative of distance: "nearest to"
ORDER      the side from which objects are listed: "from left to right"
FROM       the side from which they are counted: "from the left"
"""

PICTURE = "(the|this) picture"
"""The pattern for the picture itself. The lexer puts "picture" in the place of each of its synonyms."""
_TABLETOP_SYNONYMS = "picture image photo scene pic frame bunch screen photograph group grouping set collection table"
TABLETOP_PICTURE_WORDS = frozenset(_TABLETOP_SYNONYMS.split())
"""Those synonyms where objects have no names, as in CLEVR."""
PHOTO_WORDS = frozenset(("picture", "image", "photo", "scene", "pic", "photograph", "frame", "shot"))
"""Those synonyms where objects have names, and a table is therefore a table."""
PHOTO_WORDS |= {f"{word}s" for word in PHOTO_WORDS}


class Half(str):
    """A side that means a half of the picture, and not a rank among the objects.

    Where labels are partial, the leftmost labelled cup need not be "the cup on the left".
    """

    @classmethod
    def of(cls, side: str) -> str:
        """Return the half on this side of the scene. A corner such as "front left" is returned as it is."""
        return side if " " in side else cls({"front": "bottom", "behind": "top"}.get(side, side))


_VIEWER = "([the] (camera|viewer|picture)|us|you|me|view)"
_FAR, _NEAR = "(farthest|furthest|farther|further)", "(closest|nearest|closer|nearer|closet)"

_RELATIONS = {
    "left": "[to|on|at] [the|your] [very] left [hand] [side] of|left to|[to the] west of",
    "right": "[to|on|at] [the|your] [very] right [hand] [side] of|right to|[to the] east of",
    "front": f"[out] in [the] front of|in from of"
    f"|infront of|ahead of|below|[to the] south of|(closer|nearer) [to {_VIEWER}] than|{_FAR} forward than",
    "behind": "behind [of|to]|above|[to the] north of|(in|to|at) [the] (back|rear) of"
    "|(farther|further) [away|back] than",
}

# The patterns by symbol, and then by the value that the symbol carries.
PLACE_WORDS: dict[str, dict[str, str]] = {
    "REL": _RELATIONS,
    "DIRECTLY": {
        direction: f"(directly|immediately|just|right|straight|close) ({words})"
        for direction, words in _RELATIONS.items()
    },
    "SIDE": {
        side: f"[way] (to|on|at|in|toward|towards) [the|your] [far|very far|very|{_FAR}] {words} [of {PICTURE}]"
        for side, words in {
            "left": "left [hand] [side|half]",
            "right": "right [hand] [side|half]",
            "front": "(front|foreground|forefront|bottom) [side|half|row]",
            "behind": "(back|rear|background|top) [side|half|row]",
            "middle": "(middle|center|centre)",
        }.items()
    }
    | {
        f"{depth} {side}": f"(on|at|in|to) the [far] {words} {side} [corner|side|quadrant|quarter] [of {PICTURE}]"
        for depth, words in (("front", "(front|bottom|lower)"), ("behind", "(back|rear|top|upper)"))
        for side in ("left", "right")
    },
    "EST": {
        **{
            side: f"[on the] ({side}most|{side} most) side [of {PICTURE}]|{side}most|{side}est"
            f"|[far|most far|extreme] {side} [most]|far to the {side} [of {PICTURE}]"
            f"|({_FAR}|most|{_NEAR}) [(to|on|toward|towards) the] {side} [of {PICTURE}]"
            for side in ("left", "right")
        },
        "nearest": _NEAR,
        "farthest": f"{_FAR} [away]",
        "front": "frontmost|foremost|front [most]|bottom [most]|up front|upfront"
        f"|{_NEAR} (to {_VIEWER}|to the (front|foreground|bottom) [of {PICTURE}])"
        f"|({_FAR}|most) (forward|[to the|in the|in] front)",
        "behind": f"rearmost|backmost|(rear|back|top) [most]|topmost|uppermost"
        f"|{_FAR} [away|back] (from {_VIEWER}|from the front)"
        f"|{_NEAR} to the (back|rear|top) [of {PICTURE}]"
        f"|({_FAR}|most|far) ([to the|in the|in] (back|rear|background) [of {PICTURE}]|distant)",
        "middle": f"middle|center|centre|central|centrally|surrounded|centermost|(center|middle) most|most central"
        f"|{_NEAR} to the (center|middle)",
        "large": "(largest|biggest) [in size]|tallest|(of|with|has) the (most|largest|greatest) (volume|size)",
        "small": "smallest [in size]|tiniest|shortest|littlest",
    },
    "ER": {"large": "larger|bigger|taller", "small": "smaller|tinier|shorter"},
    "CLOSEST": {"nearest": f"{_NEAR} [in (distance|proximity)] to", "farthest": f"({_FAR}|far) [away|apart] from"},
    "ORDER": {
        start: f"[going|counting|starting] from {start.replace('behind', 'back')} to {end}"
        for start, end in (("left", "right"), ("right", "left"), ("front", "back"), ("behind", "front"))
    },
    "FROM": {
        side: f"from [the] [far] {side.replace('behind', 'back')}" for side in ("left", "right", "front", "behind")
    },
}
