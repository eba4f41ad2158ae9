"""`repaired`, which guesses when a description fits nothing, or several objects, in a scene with complete labels."""

import re
from collections import defaultdict
from dataclasses import replace

from neuro_sym_vqa.answering.calibration import calibrate_probability
from neuro_sym_vqa.answering.calibration_bins import calibration_bin_of
from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.answering.references import resolve_loose_reference
from neuro_sym_vqa.english.lexicon import METAL_COLORS, word_meanings
from neuro_sym_vqa.programs.answer import Answer, Trace, as_a_guess, with_note
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.scene.alternative_scenes import MIN_ODDS, plausible_alternatives, probability_as_detected
from neuro_sym_vqa.scene.graph import SceneGraph

# These are values of `Answer.via`, and also the names of calibration bins.
_VIA_LOOSE_REFERENCE = "rules on a loose reference"
_VIA_RENAMED_COLOR = "rules, with a colour by another name"

_LOOSE_COLOR = re.compile(rf"\b({'|'.join(METAL_COLORS)}|blue)\b", re.IGNORECASE)


def repaired(rules: Interpreter, answer: Answer, scene: SceneGraph, text: str) -> Answer:
    """Add a guess to an answer that failed because a description fitted nothing, or several objects.

    Three repairs are tried in turn: another reading of the detected scene, a looser reading of the description, and
    another name for a colour. None is tried for a written program, or with partial labels, which get other guesses.

    Args:
        rules: The interpreter that gave the answer.
        answer: Its answer to the question.
        scene: The scene that was asked about.
        text: The question.

    Returns:
        The answer, with `via` set. If a repair worked, the answer still has no value, but has that repair's guess, its
        confidence and a note.
    """
    needs_no_repair = answer.value or answer.guess or rules.vocabulary.partial_objects
    if answer.trace and not (needs_no_repair or answer.trace.program.is_written):
        guess = _on_alternative_scenes(rules, answer.trace, scene, text) or _with_loose_reference(answer, scene)
        if guess:
            return as_a_guess(with_note(guess, answer.note), answer.reason)
        if guess := _with_renamed_colors(rules, scene, text):
            return as_a_guess(guess, answer.reason)
    return replace(answer, via=answer.via or "rules")


def _on_alternative_scenes(rules: Interpreter, trace: Trace, scene: SceneGraph, text: str) -> Answer | None:
    """Return the answer with the greatest total odds among the other plausible readings of a detected scene."""
    outcomes = [(reading, execute(trace.program, reading.scene)) for reading in plausible_alternatives(scene)]
    odds = defaultdict[str, float](float)
    for reading, answer in outcomes:
        if answer.value:  # The question's premises rule out a reading on which it has no answer.
            odds[answer.value] += reading.odds
    for reading, answer in outcomes:
        if answer.value and answer.trace and odds[answer.value] == max(odds.values()):
            # The doubt that the question itself is mistaken counts as much as a reading at the threshold.
            probability = odds[answer.value] / (sum(odds.values()) + MIN_ODDS)
            return Answer(
                answer.value,
                confidence=calibrate_probability(
                    calibration_bin_of(text, rules.read(text), reading.scene, answer), probability
                ),
                note=f"the guess takes {reading.description}",
                trace=_renumber_objects(answer.trace, reading.kept),
                via="rules on another reading",
            )
    return None


def _with_loose_reference(answer: Answer, scene: SceneGraph) -> Answer | None:
    """Return the calibrated answer for the object that a loose description most likely means."""
    guess = resolve_loose_reference(answer, scene)
    if guess is None:
        return None
    confidence = calibrate_probability(_VIA_LOOSE_REFERENCE, probability_as_detected(scene))
    return replace(guess, confidence=confidence, via=_VIA_LOOSE_REFERENCE)


def _with_renamed_colors(rules: Interpreter, scene: SceneGraph, text: str) -> Answer | None:
    """Ask again with plain colours. People call matte things gold or silver too, and cyan blue if nothing is bluer."""
    meaning_by_word = word_meanings(rules.vocabulary)
    present = {thing.color for thing in scene.objects}
    if "blue" not in present and "cyan" in present:
        meaning_by_word["blue"] = "color", "cyan"
    color_of = {word: meaning_by_word.get(word.lower(), ("", word))[1] or word for word in _LOOSE_COLOR.findall(text)}
    changes = [f'"{word}" as "{color}"' for word, color in color_of.items() if color != word.lower()]
    if not changes:
        return None
    (guess,) = rules.answers([scene], [_LOOSE_COLOR.sub(lambda match: color_of[match[0]], text)])
    if guess.value is None:
        return None
    guess = replace(
        guess, confidence=calibrate_probability(_VIA_RENAMED_COLOR, guess.confidence or 0), via=_VIA_RENAMED_COLOR
    )
    return with_note(guess, f"the guess takes {', '.join(changes)}")


def _renumber_objects(trace: Trace, original_indices: list[int]) -> Trace:
    """Return the trace of an alternative scene, with its objects numbered as in the original scene."""

    def renumber(objects: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(original_indices[i] for i in objects)

    results = tuple(renumber(result) if isinstance(result, tuple) else result for result in trace.results)
    return trace._replace(results=results, counterexamples=renumber(trace.counterexamples))
