"""Answering by rules: parse, run, check the premises, and say how likely the answer is to be right."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.answering.bins import COLOUR_NAME, bin_of, bin_on_probabilities, chance_of, other_values
from neuro_sym_vqa.answering.calibration import calibrated
from neuro_sym_vqa.answering.guessing import with_a_guess
from neuro_sym_vqa.answering.premises import grounded, never_measured
from neuro_sym_vqa.english.parser import Parser, Reading
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.programs import probabilistic
from neuro_sym_vqa.programs.answer import Answer, noted
from neuro_sym_vqa.programs.attention import Opinions, Source
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene import readings
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.probabilities import Probabilities, Recognise, is_probabilistic
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Additions(NamedTuple):
    """What a detector adds to its scenes when a question is asked."""

    recognise: Recognise | None = None
    source: Callable[[Probabilities, Opinions | None, str], Source] | None = None


class Interpreter:
    def __init__(
        self,
        vocabulary: Vocabulary,
        parse: Callable[[str], Program] | None = None,
        detectors: Mapping[str | None, Additions] | None = None,
    ) -> None:
        """`parse` takes the grammar's place. It has no record, so its answers on true scenes state no confidence."""
        self._detectors, self.vocabulary, self._calibrated = detectors or {}, vocabulary, parse is None
        self._scene: SceneGraph | None = None
        read = (lambda text: Reading(parse(text), {}, 0)) if parse else Parser(vocabulary).read
        # `compare` asks each question again on the true scene and on repaired ones.
        self.read = lru_cache(maxsize=1 << 18)(read)

    def answers(
        self, scenes: Sequence[SceneGraph], texts: Iterable[str], opinions: Opinions | None = None
    ) -> Iterator[Answer]:
        """`opinions` are a model's, of the one picture that all the scenes are of."""
        asked = list(zip(scenes, texts, strict=True))
        order = sorted(range(len(asked)), key=lambda i: id(scenes[i]))  # a scene takes time to lay out
        found = {i: self._answer(*asked[i], opinions) for i in order}
        return map(found.__getitem__, range(len(asked)))

    def _lay_out(self, scene: SceneGraph) -> None:
        if scene is not self._scene:
            recognise, self._source = self._detectors.get(scene.detector, Additions())
            self._seen = Probabilities(scene, self.vocabulary, recognise) if is_probabilistic(scene) else None
            self._scene, self._others = scene, [] if self._seen else readings.other_readings(scene)

    def _source_of(self, scene: SceneGraph, text: str, opinions: Opinions | None) -> Source | None:
        self._lay_out(scene)
        if not self._seen:
            return None
        return self._source(self._seen, opinions, text) if self._source else Source(self._seen)

    def _runner(self, scene: SceneGraph, text: str, opinions: Opinions | None) -> Callable[[Program], Answer]:
        source = self._source_of(scene, text, opinions)
        return partial(probabilistic.run, source=source) if source else partial(execute, scene=scene)

    def never_measured(self, program: Program, scene: SceneGraph) -> str | None:
        return (
            never_measured(program, self.vocabulary) if self.vocabulary.open and not is_probabilistic(scene) else None
        )

    def run(self, program: Program, scene: SceneGraph, text: str, opinions: Opinions | None = None) -> Answer:
        """With its premises checked. Its confidence is its own probability, which is not yet calibrated."""
        if why := self.never_measured(program, scene):
            return Answer(None, why)
        answer = (run := self._runner(scene, text, opinions))(program)
        return grounded(answer, run) if self._seen and not (opinions is not None and opinions.wanted) else answer

    def called(self, scene: SceneGraph, nouns: Iterable[str]) -> Iterator[tuple[str, np.ndarray]]:
        """For each noun that an object of a probabilistic scene may have, each object's probability of being one."""
        source = self._source_of(scene, "", None)
        assert source
        listed = (noun for noun in nouns if source.seen.fitting(noun).any())
        return ((noun, probabilistic.called(noun, source)) for noun in listed)

    def _answer(self, scene: SceneGraph, text: str, opinions: Opinions | None) -> Answer:
        try:
            reading = self.read(text)
        except NotUnderstood as error:
            return Answer(None, str(error))
        answer = self.run(reading.program, scene, text, opinions)
        if not (answer.value or answer.guess) and answer.trace and self.vocabulary.open:
            answer = with_a_guess(answer, reading.program, self._runner(scene, text, opinions))
            if answer.via and not self._seen:
                return noted(replace(answer, confidence=calibrated(answer.via)), reading.note)
        if not (answer.value or answer.guess) or not (self._calibrated or answer.via):
            return noted(answer, reading.note)
        if self._seen:
            name = bin_on_probabilities(reading.program, answer, self._source is not None and opinions is not None)
            confidence = calibrated(name, answer.confidence or 0, chance_of(reading.program))
            return noted(replace(answer, confidence=confidence), reading.note)
        name, probability = bin_of(text, reading, scene, answer), 1.0
        if self._others and answer.value:
            tally = votes(reading.program, answer.value, self._others)
            probability = tally[answer.value] / sum(tally.values())
        remark = "people may say blue for cyan, and gold for brown metal" if name == COLOUR_NAME else None
        note = "; ".join(filter(None, [remark, reading.note, answer.note or other_values(answer, scene)]))
        return Answer(answer.value, None, calibrated(name, probability), note or None, answer.trace)


def votes(program: Program, value: str | None, others: Iterable[readings.Reading]) -> dict[str, float]:
    """The odds of each answer, over the detected scene, which gives `value`, and its other readings.

    A reading on which the question has no answer is ruled out by the question.
    """
    tally: defaultdict[str, float] = defaultdict(float, {value: 1.0} if value else {})
    for reading in others:
        if other := execute(program, reading.scene).value:
            tally[other] += reading.odds
    return tally
