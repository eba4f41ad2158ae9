"""Checking a network's answer against the rule-based interpreter's, to decide its confidence.

A network is as confident on wording and scenes that it never saw as on those that it did, so its softmax probability is
not reported as it is. The check can lower the confidence or decline the question, but it never changes the value, so a
network's accuracy is its own.
"""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from neuro_sym_vqa.answering.calibration import calibrate_probability
from neuro_sym_vqa.english.tokens import NOT_UNDERSTOOD
from neuro_sym_vqa.models.encoded_inputs import Codebook
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.scene.alternative_scenes import probability_as_detected
from neuro_sym_vqa.scene.graph import SceneGraph

NO_BETTER_THAN_RANDOM = "the rules have no answer, and the network's is no better than chance"

_MIN_CLEVR_OBJECTS = 3
_FILLER_WORDS = {"here", "there", "visible", "present", "shown", "altogether"}  # these do not narrow a description
_BEFORE_A_DESCRIPTION = {"a", "an", "any", "the", "many", "of", "some", "no", "all", "more", "fewer", "than"}


class Prediction(NamedTuple):
    """A network's most probable answer among `choices`, with its softmax probability."""

    value: str
    probability: float
    choices: Collection[str]
    """The answers of the type that the question asks for."""

    @property
    def uniform_probability(self) -> float:
        """The probability of being right by picking one of `choices` at random."""
        return 1 / len(self.choices)


def calibration_bin(by_rules: Answer) -> str:
    """Return the calibration bin for a network's answer to a question that the rules could not answer."""
    return "guess, description fails" if by_rules.trace else "guess, not understood"


def verify_prediction(
    prediction: Prediction, by_rules: Answer, scene: SceneGraph, text: str, codebook: Codebook
) -> Answer:
    """Return the network's answer with a confidence and a note, or a refusal if it cannot be trusted.

    `by_rules` is the interpreter's answer to the same question, `text`. Where the two agree, its confidence is used.
    """
    value, probability, baseline = prediction.value, prediction.probability, prediction.uniform_probability
    if by_rules.value == value:
        return Answer(value, confidence=by_rules.confidence, note=by_rules.note)
    if by_rules.guess == value:
        return Answer(value, confidence=by_rules.confidence, note=f"a guess, as {by_rules.reason}")
    if reason := _out_of_range_reason(value, by_rules, scene, codebook):
        return Answer(None, reason)
    if by_rules.value:
        confidence = probability * (1 - (by_rules.confidence or 0))
        return Answer(value, confidence=confidence, note=f'the rules give "{by_rules.value}"')
    if not by_rules.trace and (word := _decisive_unknown_word(value, text, codebook)):
        return Answer(None, f'{NOT_UNDERSTOOD}: the answer turns on "{word}", which the network does not know')
    if probability <= baseline < 1:
        return Answer(None, NO_BETTER_THAN_RANDOM)
    confidence = calibrate_probability(calibration_bin(by_rules), probability, baseline) * probability_as_detected(
        scene
    )
    why = by_rules.reason if by_rules.trace else f"the question was {by_rules.reason}"
    return Answer(value, confidence=confidence, note=f"a guess, as {why}")


def _out_of_range_reason(value: str, by_rules: Answer, scene: SceneGraph, codebook: Codebook) -> str | None:
    """Return why the answer or the scene's size is outside what the network was trained on, or None if it is not."""
    count = len(scene.evident())
    max_number = max(int(answer) for answer in codebook.answers if answer.isdecimal())
    if by_rules.value and by_rules.value not in codebook.answers:
        return f"the answer is not among those that this network can give, whose numbers are 0 to {max_number}"
    min_objects, max_objects = codebook.objects or (_MIN_CLEVR_OBJECTS, max_number)
    if by_rules.value and not codebook.vocabulary.partial_objects and not min_objects <= count <= max_objects:
        return f"this network is not reliable on a scene of {count} objects"
    if not by_rules.value and value.isdecimal() and count > max_number:
        return f"this network counts only to {max_number}, and the scene has {count} objects"
    return None


def _decisive_unknown_word(value: str, text: str, codebook: Codebook) -> str | None:
    """Return an unknown word on which a yes, a no or a count depends, if there is one.

    Examples are "wooden" in "Is there a wooden cube?" and "wet" in "How many cubes are wet?".
    """
    if not (value.isdecimal() or value in ("yes", "no")):
        return None
    tokens = codebook.tokens(text)
    unknown = set(codebook.unknown_words(text)) - _FILLER_WORDS
    for index, (previous, word) in enumerate(pairwise(tokens), 1):
        is_last = index == len(tokens) - 1
        if word in unknown and (previous in _BEFORE_A_DESCRIPTION or codebook.value_of(previous) or is_last):
            return word
    return None
