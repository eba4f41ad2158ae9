"""The guess and the confidence, for a detector that can say more of a picture than its scene lists."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from neuro_sym_vqa.answering.guess_model import Evidence, probabilities_of
from neuro_sym_vqa.answering.priors import Priors
from neuro_sym_vqa.answering.relaxed_samples import NAMES, PICTURE, RelaxedSamples
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.values import Array, JoinTooLarge, Type
from neuro_sym_vqa.programs.answer import Answer, as_a_guess
from neuro_sym_vqa.programs.executor import evaluate
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.words import attributes_of, noun_of, value_of

Recognise = Callable[[SceneGraph, str, Sequence[str]], ArrayLike]
"""From a scene's embeddings, each object's probability of each word as its "name" or a "value"; or the "picture"'s."""


def evidence_for(answer: Answer, program: Program, table: SceneTable, recognise: Recognise) -> Evidence:
    """Return the scene's answer, beside those of its other readings."""
    samples, tally = RelaxedSamples(table, program, partial(_recognition, recognise, table.scene)), Counter[str]()
    with suppress(JoinTooLarge):
        tally.update(filter(None, evaluate(program, samples).answers()))
    # One more sample stands for all other answers, so that a few that agree are not taken for proof.
    shares = {said: count / (tally.total() + 1) for said, count in tally.items()}
    return Evidence(program, table.scene, answer.value, shares, samples.premise_probability)


def _recognition(recognise: Recognise, scene: SceneGraph, kind: str, words: Sequence[str]) -> Array:
    """Return the detector's probabilities. Those that the scene holds, as after a correction, come first."""
    if kind == PICTURE:
        return np.array(recognise(scene, kind, words), float)
    found = np.zeros((len(scene.objects), len(words)))
    if any(thing.embedding for thing in scene.objects):
        found += np.array(recognise(scene, kind, words), float)
    meaning = noun_of if kind == NAMES else value_of
    places = {meaning(word): place for place, word in enumerate(words)}
    attributes = np.array([NAME if kind == NAMES else next(iter(attributes_of(word)), "") for word in words])
    for attribute in {*attributes.tolist()}:
        for row, thing in zip(found, scene.objects, strict=True):
            held, is_certain = _held(thing, attribute)
            if is_certain:
                row[attributes == attribute] = 0
            for word, probability in held.items():
                if (place := places.get(meaning(word))) is not None:
                    row[place] = probability
    return found


def _held(thing: SceneObject, attribute: str) -> tuple[Mapping[str, float], bool]:
    """Return the probabilities that an object holds for an attribute's values, and whether they are certain."""
    if doubted := (thing.probabilities or {}).get(attribute):
        return doubted, False
    return dict.fromkeys(stated := thing.values(attribute), 1.0), bool(stated)


def estimated(answer: Answer, evidence: Evidence, usual: Priors | None = None) -> Answer:
    """Return the answer with its confidence, or else with a guess. Only a model's replies can withhold it."""
    if evidence.program.steps[-1].output is Type.TRUTH and not (answer.value or evidence.shares or evidence.replies):
        return answer  # That people more often ask about what is so is no evidence about this picture.
    probabilities = probabilities_of(evidence, usual)
    best = max(probabilities, key=probabilities.__getitem__, default=None)
    if answer.value:
        meaning = evidence.program.vocabulary.meaning_of
        in_any_spelling = sum(own for said, own in probabilities.items() if meaning(said) == meaning(answer.value))
        if not (best and evidence.replies and probabilities[best] > in_any_spelling):
            return replace(answer, confidence=round(probabilities.get(answer.value, 0), 3))
        answer = as_a_guess(answer, f'the scene gives "{answer.value}", but another answer is likelier')
    return replace(answer, guess=best, confidence=round(probabilities[best], 3)) if best else answer


def rests_on_a_correction(answer: Answer, scene: SceneGraph) -> bool:
    """Return whether a step selected an object that a person confirmed, or one of whose relations a person stated."""
    if not (answer.value and answer.trace):
        return False
    results = zip(answer.trace.program.steps, answer.trace.results, strict=False)
    selected = {i for step, found in results if step.operation != "scene" and isinstance(found, tuple) for i in found}
    if any(scene.objects[i].score is None for i in selected):
        return True
    if not any(step.operation == "relate" for step in answer.trace.program.steps):
        return False
    stated = (name for name in scene.relations if name not in OPPOSITE or name in (scene.relation_probabilities or ()))
    return any(p in (0, 1) and {subject, target} & selected for subject, _, target, p in scene.links(*stated))
