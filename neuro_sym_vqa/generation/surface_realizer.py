"""Putting a filled template into English."""

import re
from functools import cache
from random import Random

from neuro_sym_vqa.generation.labels import as_noun
from neuro_sym_vqa.generation.style import style_of
from neuro_sym_vqa.generation.templates import Template
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.signs import has_signs
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import article, as_words, plural

_RELATION_WORDS = {
    "left": ("left of", "to the left of", "on the left side of"),
    "right": ("right of", "to the right of", "on the right side of"),
    "front": ("in front of",),
    "behind": ("behind",),
}
_OPTIONAL = re.compile(r"\[([^\[\]]*)\]")
_PARAMETER = re.compile(r"(<[^<>]*>)(s\b)?")
_TWO_PLURALS = re.compile(r"((?:<[^<>]*> )*<[^<>]*>s) (and|or) ((?:<[^<>]*> )*<[^<>]*>s)\b")
_ARTICLE = re.compile(r"(?<=[ ;])a (?=(\S+ ?))")


class Wording:
    def __init__(self, vocabulary: Vocabulary, rng: Random) -> None:
        self.random, self.vocabulary, self._style = rng.random, vocabulary, style_of(vocabulary)
        self.words_for, self._plural, self._article = cache(self._words_for), cache(plural), cache(article)

    def _words_for(self, value: str) -> tuple[str, ...]:
        vocabulary = self.vocabulary
        if value in _RELATION_WORDS:
            return _RELATION_WORDS[value][: self._style.direction_wordings]
        said = vocabulary.words_for(value.removeprefix(REVERSED))
        spell = as_noun if value in vocabulary.names else as_words
        return tuple(word.lower() if has_signs(word) else spell(word) for word in said)

    def write(self, template: Template, values: dict[str, str]) -> str:
        return self.fill(template.texts[int(self.random() * len(template.texts))], template, values)

    def fill(self, text: str, template: Template, values: dict[str, str]) -> str:
        random, noun, found = self.random, template.columns[-1], 1

        def word(match: re.Match[str]) -> str:
            value = values[match[1]]
            if not value and template.kinds[match[1]] != noun:
                return ""
            choices = self.words_for(value) if value else ("thing", "object")
            chosen = choices[int(random() * len(choices))]
            return self._plural(chosen) if match[2] else chosen

        while found and "[" in text:
            text, found = _OPTIONAL.subn(lambda match: match[1] if random() < 0.5 else "", text)
        if "other" in text and _plainly_different(template, values):
            text = text.replace(" another ", " a ").replace(" other ", " ")
        if self._style.is_plain:
            text = _TWO_PLURALS.sub(lambda match: _bare_one_first(match, values), text)
        text = " ".join(_PARAMETER.sub(word, text).split()).replace(" ?", "?")
        return _ARTICLE.sub(lambda match: f"{self._article(match[1])} ", text.replace(" a other ", " another "))


def _bare_one_first(match: re.Match[str], values: dict[str, str]) -> str:
    """Return "plates and red cups" for "red cups and plates", which could mean red plates."""
    first, joint, second = match.groups()
    is_bare = not any(values[name] for name, _ in _PARAMETER.findall(second)[:-1])
    return f"{second} {joint} {first}" if is_bare else match[0]


def _plainly_different(template: Template, values: dict[str, str]) -> bool:
    """Whether "other" would sound wrong, as in "another cube of the same size as the ball"."""
    slots = template.slots
    for slot in slots:
        source = slots[slot.inputs[0]] if slot.operation == "describe" else slot
        if source is not slot and source.operation == "same":
            anchor = slots[slots[source.inputs[0]].inputs[0]]
            pairs = [(values.get(a), values.get(b)) for a, b in zip(anchor.names, slot.names, strict=False)]
            return len(pairs) == len(template.columns) and (
                pairs[-1][0] != pairs[-1][1] or any(a and b and a != b for a, b in pairs)
            )
    return False
