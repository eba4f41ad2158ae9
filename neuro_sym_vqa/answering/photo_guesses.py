"""Guesses and confidences on photographs, whose detector can score words that the scene does not list."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from neuro_sym_vqa.answering.guess_model import Evidence, answer_probabilities
from neuro_sym_vqa.answering.relaxed_samples import NAMES, PICTURE, RelaxedSamples
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.values import Array, JoinTooLarge, Type
from neuro_sym_vqa.programs.answer import Answer, as_a_guess
from neuro_sym_vqa.programs.executor import evaluate
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.words import attributes_of, canonical_value, noun_of

Recogniser = Callable[[SceneGraph, str, Sequence[str]], ArrayLike]
"""Takes a scene, a kind and some words, and returns their probabilities from the scene's embeddings.

For the kinds "name" and "value" the result is (objects, words), and for "picture" it is (1, words).
"""


def gather_evidence(answer: Answer, program: Program, table: SceneTable, recognise: Recogniser) -> Evidence:
    """Run the program on relaxed samples of the scene, and return their answers beside the scene's own."""
    samples = RelaxedSamples(table, program, partial(_word_probabilities, recognise, table.scene))
    counts = Counter[str]()
    with suppress(JoinTooLarge):
        counts.update(filter(None, evaluate(program, samples).answers()))
    # One more sample stands for all other answers, so that a few that agree are not taken for proof.
    fractions = {value: count / (counts.total() + 1) for value, count in counts.items()}
    return Evidence(program, table.scene, answer.value, fractions, samples.premise_probability)


def _word_probabilities(recognise: Recogniser, scene: SceneGraph, kind: str, words: Sequence[str]) -> Array:
    """Return the recogniser's probabilities, overridden by any that the scene stores, as after a correction."""
    if kind == PICTURE:
        return np.array(recognise(scene, kind, words), float)
    probabilities = np.zeros((len(scene.objects), len(words)))
    if any(thing.embedding for thing in scene.objects):
        probabilities += np.array(recognise(scene, kind, words), float)
    meaning = noun_of if kind == NAMES else canonical_value
    column_of = {meaning(word): column for column, word in enumerate(words)}
    attributes = np.array([NAME if kind == NAMES else next(iter(attributes_of(word)), "") for word in words])
    for attribute in {*attributes.tolist()}:
        for row, thing in zip(probabilities, scene.objects, strict=True):
            stored, is_certain = _stored_probabilities(thing, attribute)
            if is_certain:
                row[attributes == attribute] = 0
            for word, probability in stored.items():
                column = column_of.get(meaning(word))
                if column is not None:
                    row[column] = probability
    return probabilities


def _stored_probabilities(thing: SceneObject, attribute: str) -> tuple[Mapping[str, float], bool]:
    """Return the probabilities that an object stores for an attribute's values, and whether they are certain."""
    if distribution := (thing.probabilities or {}).get(attribute):
        return distribution, False
    stated = thing.values(attribute)
    return dict.fromkeys(stated, 1.0), bool(stated)


def apply_evidence(answer: Answer, evidence: Evidence) -> Answer:
    """Return the answer with the guess model's confidence or, if it has no value, with the model's best guess.

    A value is withheld only if there are a vision-language model's replies, and another answer is then likelier.
    """
    has_evidence = answer.value or evidence.sample_fractions or evidence.replies
    if evidence.program.steps[-1].output is Type.TRUTH and not has_evidence:
        return answer  # People more often ask about what is true, but that says nothing about this picture.
    probabilities = answer_probabilities(evidence)
    best = max(probabilities, key=probabilities.__getitem__, default=None)
    if answer.value:
        meaning = evidence.program.vocabulary.meaning_of
        with_synonyms = sum(
            probability for value, probability in probabilities.items() if meaning(value) == meaning(answer.value)
        )
        if not (best and evidence.replies and probabilities[best] > with_synonyms):
            return replace(answer, confidence=round(probabilities.get(answer.value, 0), 3))
        answer = as_a_guess(answer, f'the scene gives "{answer.value}", but another answer is likelier')
    return replace(answer, guess=best, confidence=round(probabilities[best], 3)) if best else answer


def rests_on_a_correction(answer: Answer, scene: SceneGraph) -> bool:
    """Return whether a step selected an object that a person confirmed, or one of whose relations a person stated."""
    if not (answer.value and answer.trace):
        return False
    steps = answer.trace.program.steps
    selected: set[int] = set()
    for step, result in zip(steps, answer.trace.results, strict=False):
        if step.operation != "scene" and isinstance(result, tuple):
            selected.update(result)
    if any(scene.objects[i].score is None for i in selected):
        return True
    if not any(step.operation == "relate" for step in steps):
        return False
    # A direction without probabilities comes from the boxes. In any other relation, only a person is ever certain.
    stated = (name for name in scene.relations if name not in OPPOSITE or name in (scene.relation_probabilities or ()))
    return any(
        probability in (0, 1) and {subject, target} & selected
        for subject, _, target, probability in scene.links(*stated)
    )
