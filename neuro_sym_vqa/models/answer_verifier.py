"""How far to trust a network's answer.

A network is as sure of wording and scenes that it never met as of those that it did. So its own probability is not
passed on: the rules check its answer. They never change the value, so a network's accuracy is its own.
"""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from neuro_sym_vqa.answering.calibration import calibrated
from neuro_sym_vqa.english.tokens import NOT_UNDERSTOOD
from neuro_sym_vqa.models.encoded_inputs import Codebook
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.scene.alternative_scenes import chance_as_detected
from neuro_sym_vqa.scene.graph import SceneGraph

AT_CHANCE = "the rules have no answer, and the network's is no better than chance"

_FEWEST_OBJECTS = 3  # in CLEVR's scenes
_PLACES = {"here", "there", "visible", "present", "shown", "altogether"}  # these narrow nothing
_BEFORE_A_DESCRIPTION = {"a", "an", "any", "the", "many", "of", "some", "no", "all", "more", "fewer", "than"}


class Guess(NamedTuple):
    value: str
    probability: float
    choices: Collection[str]
    """The answers of the kind that the question asks for."""

    @property
    def chance(self) -> float:
        return 1 / len(self.choices)


def bin_of_guess(by_rules: Answer) -> str:
    """For a guess that the rules have no answer to set beside."""
    return "guess, description fails" if by_rules.trace else "guess, not understood"


def vetted(guess: Guess, by_rules: Answer, scene: SceneGraph, text: str, codebook: Codebook) -> Answer:
    if by_rules.value == guess.value:
        return Answer(guess.value, confidence=by_rules.confidence, note=by_rules.note)
    if by_rules.guess == guess.value:
        return Answer(guess.value, confidence=by_rules.confidence, note=f"a guess, as {by_rules.reason}")
    if reason := _beyond(guess, by_rules, scene, codebook):
        return Answer(None, reason)
    if by_rules.value:
        confidence = guess.probability * (1 - (by_rules.confidence or 0))
        return Answer(guess.value, confidence=confidence, note=f'the rules give "{by_rules.value}"')
    if not by_rules.trace and (word := _unknown_description(guess, text, codebook)):
        return Answer(None, f'{NOT_UNDERSTOOD}: the answer turns on "{word}", which the network does not know')
    if guess.probability <= guess.chance < 1:
        return Answer(None, AT_CHANCE)
    confidence = calibrated(bin_of_guess(by_rules), guess.probability, guess.chance) * chance_as_detected(scene)
    why = by_rules.reason if by_rules.trace else f"the question was {by_rules.reason}"
    return Answer(guess.value, confidence=confidence, note=f"a guess, as {why}")


def _beyond(guess: Guess, by_rules: Answer, scene: SceneGraph, codebook: Codebook) -> str | None:
    """Why the network cannot be expected to have the answer, if it cannot."""
    count, most = len(scene.evident()), max(int(answer) for answer in codebook.answers if answer.isdecimal())
    if by_rules.value and by_rules.value not in codebook.answers:
        return f"the answer is not among those that this network can give, whose numbers are 0 to {most}"
    fewest, largest = codebook.objects or (_FEWEST_OBJECTS, most)
    if by_rules.value and not codebook.vocabulary.partial_objects and not fewest <= count <= largest:
        return f"this network is not reliable on a scene of {count} objects"
    if not by_rules.value and guess.value.isdecimal() and count > most:
        return f"this network counts only to {most}, and the scene has {count} objects"
    return None


def _unknown_description(guess: Guess, text: str, codebook: Codebook) -> str | None:
    """The word in "Is there a wooden cube?" or "How many cubes are wet?". Yes, no and counts hang on such words."""
    if not (guess.value.isdecimal() or guess.value in ("yes", "no")):
        return None
    said, unknown = codebook.tokens(text), {*codebook.unknown_words(text)} - _PLACES
    for place, (before, word) in enumerate(pairwise(said), 2):
        if word in unknown and (before in _BEFORE_A_DESCRIPTION or codebook.value_of(before) or place == len(said)):
            return word
    return None
