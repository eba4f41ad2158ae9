"""Guessing, when a description fits nothing, or several things, on the scene as it stands."""

import re
from collections import defaultdict
from dataclasses import replace

from neuro_sym_vqa.answering.calibration import calibrated
from neuro_sym_vqa.answering.calibration_bins import bin_of
from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.answering.references import loosely
from neuro_sym_vqa.english.lexicon import METALS, meanings
from neuro_sym_vqa.programs.answer import Answer, Trace, as_a_guess, noted
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.scene.alternative_scenes import MIN_ODDS, chance_as_detected, other_readings
from neuro_sym_vqa.scene.graph import SceneGraph

LOOSE = "rules on a loose reference"
RENAMED = "rules, with a colour by another name"

_LOOSE_COLOUR = re.compile(rf"\b({'|'.join(METALS)}|blue)\b", re.IGNORECASE)


def repaired(rules: Interpreter, answer: Answer, scene: SceneGraph, text: str) -> Answer:
    """Return the answer. If a description in it failed, it gets the first repair's guess, and `via` says which."""
    is_settled = answer.value or answer.guess or rules.vocabulary.partial_objects  # Those have guesses of their own.
    if answer.trace and not (is_settled or answer.trace.program.is_written):
        if other := _on_another_reading(rules, answer, answer.trace, scene, text) or _loosely(answer, scene):
            return as_a_guess(noted(other, answer.note), answer.reason)
        if other := _as_colours(rules, answer, scene, text):
            return as_a_guess(other, answer.reason)
    return replace(answer, via=answer.via or "rules")


def _on_another_reading(
    rules: Interpreter, answer: Answer, trace: Trace, scene: SceneGraph, text: str
) -> Answer | None:
    readings = other_readings(scene)
    others, tally = [execute(trace.program, reading.scene) for reading in readings], defaultdict[str, float](float)
    for reading, other in zip(readings, others, strict=True):
        if other.value:  # a reading on which the question has no answer is ruled out by the question
            tally[other.value] += reading.odds
    for reading, other in zip(readings, others, strict=True):
        if other.value and other.trace and tally[other.value] == max(tally.values()):
            name = bin_of(text, rules.read(text), reading.scene, other)
            return Answer(
                other.value,
                # The doubt that the question itself is mistaken counts as much as a reading at the threshold.
                confidence=calibrated(name, tally[other.value] / (sum(tally.values()) + MIN_ODDS)),
                note=f"the guess takes {reading.description}",
                trace=_renumbered(other.trace, reading.kept),
                via="rules on another reading",
            )
    return None


def _loosely(answer: Answer, scene: SceneGraph) -> Answer | None:
    loose = loosely(answer, scene)
    return loose and replace(loose, confidence=calibrated(LOOSE, chance_as_detected(scene)), via=LOOSE)


def _as_colours(rules: Interpreter, answer: Answer, scene: SceneGraph, text: str) -> Answer | None:
    """People also call a matte thing gold or silver, and a cyan one blue where nothing is bluer."""
    known, present = meanings(rules.vocabulary), {thing.color for thing in scene.objects}
    if "blue" not in present and "cyan" in present:
        known["blue"] = "color", "cyan"
    named = {word: known.get(word.lower(), ("", word))[1] or word for word in _LOOSE_COLOUR.findall(text)}
    if not (colours := {word: colour for word, colour in named.items() if colour != word.lower()}):
        return None
    (other,) = rules.answers([scene], [_LOOSE_COLOUR.sub(lambda match: named[match[0]], text)])
    if other.value is None:
        return None
    took = ", ".join(f'"{word}" as "{colour}"' for word, colour in colours.items())
    confidence = calibrated(RENAMED, other.confidence or 0)
    return noted(replace(other, confidence=confidence, via=RENAMED), f"the guess takes {took}")


def _renumbered(trace: Trace, kept: list[int]) -> Trace:
    results = (tuple(kept[i] for i in result) if isinstance(result, tuple) else result for result in trace.results)
    return trace._replace(results=tuple(results), counterexamples=tuple(kept[i] for i in trace.counterexamples))
