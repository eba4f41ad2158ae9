"""`SurfaceRealizer`: the English for a filled template.

In a template's text, `<color1>` is a parameter, `<shape3>s` is its plural, and words in [brackets] are optional.
"""

import re
from functools import cache
from random import Random

from neuro_sym_vqa.generation.labels import as_noun
from neuro_sym_vqa.generation.style import style_of
from neuro_sym_vqa.generation.templates import Template
from neuro_sym_vqa.scene.inflection import article, plural
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.signs import has_signs
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words

_DIRECTION_WORDINGS = {
    "left": ("left of", "to the left of", "on the left side of"),
    "right": ("right of", "to the right of", "on the right side of"),
    "front": ("in front of",),
    "behind": ("behind",),
}
_OPTIONAL = re.compile(r"\[([^\[\]]*)\]")
_PARAMETER = re.compile(r"(<[^<>]*>)(s\b)?")
_TWO_PLURALS = re.compile(r"((?:<[^<>]*> )*<[^<>]*>s) (and|or) ((?:<[^<>]*> )*<[^<>]*>s)\b")
_ARTICLE = re.compile(r"(?<=[ ;])a (?=(\S+ ?))")


class SurfaceRealizer:
    """Writes questions, choosing at random among a template's texts, its optional words, and each value's synonyms."""

    def __init__(self, vocabulary: Vocabulary, rng: Random) -> None:
        self._random = rng.random
        self._vocabulary = vocabulary
        self._style = style_of(vocabulary)
        self._plural = cache(plural)
        self._article = cache(article)
        self.synonyms = cache(self._synonyms)

    def _synonyms(self, value: str) -> tuple[str, ...]:
        """Return the ways to say a class, an attribute's value or a relation."""
        if value in _DIRECTION_WORDINGS:
            return _DIRECTION_WORDINGS[value][: self._style.direction_wordings]
        labels = self._vocabulary.words_for(value.removeprefix(REVERSED))
        to_english = as_noun if value in self._vocabulary.names else as_words
        return tuple(label.lower() if has_signs(label) else to_english(label) for label in labels)

    def realize(self, template: Template, values: dict[str, str]) -> str:
        """Return a question from a random one of the template's texts, given its parameters' values."""
        text = template.texts[int(self._random() * len(template.texts))]
        return self.realize_text(text, template, values)

    def realize_text(self, text: str, template: Template, values: dict[str, str]) -> str:
        """Return a question from a text that uses the template's parameters.

        An adjective without a value is left out, and a noun without one becomes "thing" or "object".
        """
        random = self._random
        noun_attribute = template.columns[-1]

        def parameter_words(match: re.Match[str]) -> str:
            parameter, plural_ending = match.groups()
            value = values[parameter]
            if not value and template.kinds[parameter] != noun_attribute:
                return ""
            synonyms = self.synonyms(value) if value else ("thing", "object")
            word = synonyms[int(random() * len(synonyms))]
            return self._plural(word) if plural_ending else word

        while "[" in text:  # Optional parts may be nested, and each pass decides the innermost.
            text, replaced = _OPTIONAL.subn(lambda match: match[1] if random() < 0.5 else "", text)
            if not replaced:
                break
        if "other" in text and _differs_from_anchor(template, values):
            text = text.replace(" another ", " a ").replace(" other ", " ")
        if self._style.natural_phrasing:
            text = _TWO_PLURALS.sub(lambda match: _bare_plural_first(match, values), text)
        text = _PARAMETER.sub(parameter_words, text)
        text = " ".join(text.split()).replace(" ?", "?").replace(" a other ", " another ")
        return _ARTICLE.sub(lambda match: f"{self._article(match[1])} ", text)


def _bare_plural_first(match: re.Match[str], values: dict[str, str]) -> str:
    """Return "plates and red cups" for "red cups and plates", which could mean red plates."""
    first, conjunction, second = match.groups()
    adjectives = _PARAMETER.findall(second)[:-1]
    is_bare = not any(values[parameter] for parameter, _ in adjectives)
    return f"{second} {conjunction} {first}" if is_bare else match[0]


def _differs_from_anchor(template: Template, values: dict[str, str]) -> bool:
    """Return whether "other" would sound wrong, as in "another cube of the same size as the ball"."""
    slots = template.slots
    for slot in slots:
        if slot.operation != "describe" or slots[slot.inputs[0]].operation != "same":
            continue
        same = slots[slot.inputs[0]]
        unique = slots[same.inputs[0]]
        anchor = slots[unique.inputs[0]]
        pairs = [
            (values.get(anchor_parameter), values.get(parameter))
            for anchor_parameter, parameter in zip(anchor.arguments, slot.arguments, strict=False)
        ]
        if len(pairs) != len(template.columns):
            return False
        anchor_noun, noun = pairs[-1]
        return anchor_noun != noun or any(first and second and first != second for first, second in pairs)
    return False
