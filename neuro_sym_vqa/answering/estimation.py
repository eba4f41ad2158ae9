"""The guess and the confidence, for a detector that can say more of a picture than its scene lists."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neuro_sym_vqa.answering.relaxed_samples import NAMES, PICTURE, RelaxedSamples
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.values import Array, JoinTooLarge
from neuro_sym_vqa.programs.answer import Answer, as_a_guess
from neuro_sym_vqa.programs.executor import evaluate
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.words import attributes_of, noun_of, value_of

Recognise = Callable[[SceneGraph, str, Sequence[str]], ArrayLike]
"""From a scene's embeddings, each object's probability of each word as its "name" or a "value"; or the "picture"'s."""
Replies = Mapping[str, float]
"""A model's probability of each of its likeliest replies to a question."""


class Evidence(NamedTuple):
    """All that bears on the answer to one question."""

    text: str
    program: Program
    scene: SceneGraph
    answer: str | None
    """The program's value on the scene as it is shown."""
    shares: Mapping[str, float]
    """How often each answer was given on other readings of the scene, in which the question's premises hold."""
    premise_probability: float
    """That the least likely thing which the question takes for granted is there."""
    replies: Replies | None


Guess = Callable[[Evidence], Mapping[str, float]]
"""Returns each answer's probability of being right."""


class Estimator(NamedTuple):
    """What a detector's plugin offers. Without `guess`, the other readings of the scene decide."""

    recognise: Recognise | None
    guess: Guess | None

    def evidence(
        self, answer: Answer, program: Program, text: str, table: SceneTable, replies: Replies | None
    ) -> Evidence:
        samples = RelaxedSamples(table, program, lambda kind, words: self._recognition(table.scene, kind, words))
        tally = Counter[str]()
        with suppress(JoinTooLarge):
            tally.update(filter(None, evaluate(program, samples).answers()))
        # One more sample stands for all other answers, so that a few that agree are not taken for proof.
        shares = {said: count / (tally.total() + 1) for said, count in tally.items()}
        return Evidence(text, program, table.scene, answer.value, shares, samples.premise_probability, replies)

    def _recognition(self, scene: SceneGraph, kind: str, words: Sequence[str]) -> Array:
        """Return the detector's probabilities. Those that the scene holds, as after a correction, come first."""
        if kind == PICTURE:
            return np.array(self.recognise(scene, kind, words), float) if self.recognise else np.zeros((1, len(words)))
        found = np.zeros((len(scene.objects), len(words)))
        if self.recognise and any(thing.embedding for thing in scene.objects):
            found += np.array(self.recognise(scene, kind, words), float)
        meaning = noun_of if kind == NAMES else value_of
        places = {meaning(word): place for place, word in enumerate(words)}
        attributes = [NAME if kind == NAMES else next(iter(attributes_of(word)), "") for word in words]
        for row, thing in zip(found, scene.objects, strict=True):
            for attribute in {*attributes}:
                held, is_certain = _held(thing, attribute)
                if is_certain:
                    row[[own == attribute for own in attributes]] = 0
                for word, probability in held.items():
                    if (place := places.get(meaning(word))) is not None:
                        row[place] = probability
        return found

    def estimated(self, answer: Answer, evidence: Evidence) -> Answer:
        """Return the answer with its confidence, or else with a guess. Only a model's replies can withhold it."""
        probabilities = self.guess(evidence) if self.guess else evidence.shares
        best = max(probabilities, key=probabilities.__getitem__, default=None)
        if answer.value:
            meaning = evidence.program.vocabulary.meaning_of
            in_any_spelling = sum(own for said, own in probabilities.items() if meaning(said) == meaning(answer.value))
            if not (best and evidence.replies and probabilities[best] > in_any_spelling):
                return replace(answer, confidence=round(probabilities.get(answer.value, 0), 3))
            answer = as_a_guess(answer, f'the scene gives "{answer.value}", but that is likely to be wrong')
        return replace(answer, guess=best, confidence=round(probabilities[best], 3)) if best else answer


def _held(thing: SceneObject, attribute: str) -> tuple[Mapping[str, float], bool]:
    """Return the probabilities that an object holds for an attribute's values, and whether they are certain."""
    if doubted := (thing.probabilities or {}).get(attribute):
        return doubted, False
    return dict.fromkeys(stated := thing.values(attribute), 1.0), bool(stated)


def rests_on_a_correction(answer: Answer, scene: SceneGraph) -> bool:
    """Return whether a step selected an object that a person confirmed, or two whose relation a person stated."""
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
