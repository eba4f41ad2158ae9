"""The phrases that the parser skips, and the words that it reads only approximately.

A skipped phrase is either harmless where it stands, or is named in the answer. An approximation is named in its note.
"""

from typing import NamedTuple

from neuro_sym_vqa.english.place_words import PICTURE


class SkipRule(NamedTuple):
    """Where a phrase can be skipped without changing the question.

    That is after one of the symbols in `after`, which may hold "*" for any, or before one of those in `before`.
    The symbol "" is the start or the end of the question. With neither given, skipping it is harmless nowhere.
    """

    after: tuple[str, ...] = ()
    before: tuple[str, ...] = ()

    def is_harmless(self, previous: str, following: str) -> bool:
        """Return whether the phrase can be skipped between these two symbols."""
        if previous in ("not", "non") and following in ("", "and", "or", "that"):  # as in "is not in the picture"
            return False
        return "*" in self.after or previous in self.after or following in self.before


_ANYWHERE = SkipRule(after=("*",))
_DESCRIPTIONS = ("adjective", "noun", "shape", "shapes", "one")
_PLACES = ("REL", "DIRECTLY", "SIDE", "EST", "CLOSEST", "near", "between", "by", "atop", "alone", "line", "in", "the")
_AMOUNTS = ("NUM", "one", "TIMES", "half", "as", "the", "same", "equal", "identical", "match", "how", "partner")

# Each pattern, with where it is harmless to skip.
SKIP_RULES = {
    # These only name the whole picture as the place to search, or add politeness or emphasis.
    f"(in|within|on) {PICTURE} [of (items|objects|shapes)]|(in|on) picture|from the picture|here|in view"
    "|on the (floor|ground)|shown|pictured|displayed|depicted|featured|in appearance|geometric"
    "|in all|all together|[in] total|altogether|overall|combined|also|too|as well|either|at all times"
    "|(as|to|with) (each other|one another)|now|in nature|anywhere|somewhere|at all"
    "|(can|could) you tell me|please|actually|really|currently|true or false|is that true|or not": _ANYWHERE,
    # "The cubes present" are all of them, but "a found cube" is something else.
    "present|visible|seen|found|showing|given": SkipRule(
        after=(*_DESCRIPTIONS[1:], "be", "there", "common", "shapes", "ATTR", "ATTRS"), before=("",)
    ),
    "located|positioned|placed|situated|arranged|sitting|resting|sandwiched|wedged|laid|lying": SkipRule(
        before=_PLACES
    ),
    # "Red coloured" is red, but "a coloured cube" is not gray.
    "colored|coloured|sized|shaped|looking|finished": SkipRule(after=("adjective", "noun", "ER", "EST", "SHAPED")),
    "position|all the way": SkipRule(after=("EST", "SIDE"), before=("SIDE", "EST")),
    "exactly|exact": SkipRule(before=_AMOUNTS),
    "(a|some) (shade|hue) of|completely": SkipRule(after=("be", "noun")),
    "very": SkipRule(before=("EST", "same")),
    "standing|used|bright|perfectly|clearly|prominently|relatively|roughly|approximately|directly|immediately|together"
    "|out in the open|out of the picture|regardless of (size|color|material|shape)"
    "|of any (shape|material|kind|type|shade)|of (all|any) (sizes|size|colors|color)|of all shapes [and sizes]"
    "|of all (sizes|colors|shapes) [sizes|colors|shapes] and (sizes|colors|shapes)": SkipRule(),
}

_WORDS_BY_APPROXIMATION = {
    "yellow metal": "gold golden",
    "gray metal": "silver chrome",
    "brown metal": "bronze copper",
    "brown": "tan beige",
    "purple": "lavender",
    "large": "huge tall giant massive",
    "larger": "taller",
    "largest": "tallest",
    "smaller": "shorter",
    "smallest": "shortest",
    "size": "height",
    "color": "tone shade",
    "metal": "steel shinier shiniest",
    "rubber": "opaque plastic",
    "cylinder": "tube barrel",
    "material": "paint",
    "same": "similar about",
    "next to": "touching surrounded surrounding surrounds surround around",
    "next to, if it is metal": "reflected reflecting reflects reflection reflections",
    "behind": "above north",
    "in front of": "below south",
    "more than one": "several few lot lots",
    "closest": "closet",
    "many": "man",
}
APPROXIMATIONS = {word: meaning for meaning, words in _WORDS_BY_APPROXIMATION.items() for word in words.split()}
"""Words that a scene has no fact for, each with what it is read as."""
