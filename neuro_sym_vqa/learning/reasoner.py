"""A trained network as a reasoner."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from neuro_sym_vqa.backends.devices import choose_device
from neuro_sym_vqa.language.answer import Answer
from neuro_sym_vqa.language.parser import Parser
from neuro_sym_vqa.language.question import Question
from neuro_sym_vqa.learning.batching import Batcher
from neuro_sym_vqa.learning.checkpoints import load_weights, read_header
from neuro_sym_vqa.learning.encoding import Codebook
from neuro_sym_vqa.learning.network import Network, answer_probabilities
from neuro_sym_vqa.scene.graph import SceneGraph


class NeuralReasoner:
    def __init__(self, name: str, build: type[Network], source: Path, device: str) -> None:
        header = read_header(source, name)
        self.codebook, self.device = Codebook.from_dict(header), choose_device(device)
        self.network = build(header["config"]["model"], self.codebook)
        load_weights(self.network, source)
        self.network.to(self.device)
        self._parser = Parser(self.codebook.vocabulary)
        self._classes = set(self.codebook.vocabulary.classes)

    def answer(
        self,
        scenes: Sequence[SceneGraph],
        questions: Sequence[Question],
        choices: Sequence[Collection[str]] | None = None,
    ) -> list[Answer]:
        """`choices` has, for each question, the answers to choose among. An empty one allows any."""
        refusals = [self._refusal(scene, question) for scene, question in zip(scenes, questions, strict=True)]
        rows = [i for i, refusal in enumerate(refusals) if refusal is None]
        if self.network.needs_functions:
            questions = [replace(q, program=self._parser.try_parse(q.text)) for q in questions]
        encoded = self.codebook.encode((scenes[i], [questions[i]]) for i in rows)
        known = self.codebook.answers
        probabilities = answer_probabilities(self.network, Batcher(encoded, self.device), (len(rows), len(known)))
        for row, i in enumerate(rows):
            if choices and choices[i]:
                probabilities[row, [k for k, answer in enumerate(known) if answer not in choices[i]]] = -1
        confidences, indices = probabilities.max(dim=1)
        found = zip(indices.tolist(), confidences.tolist(), strict=True)
        return [
            Answer(None, refusal) if refusal else self._answer(question, *next(found))
            for question, refusal in zip(questions, refusals, strict=True)
        ]

    def _refusal(self, scene: SceneGraph, question: Question) -> str | None:
        most = self.network.max_objects
        if most and len(scene.objects) > most:
            return f"this network takes at most {most} objects"
        for thing in scene.objects:
            if thing.attributes not in self._classes:
                return f"this network was trained on another vocabulary, which has no {thing.name}"
        return None if self.codebook.tokens(question.text) else "the question has no words"

    def _answer(self, question: Question, index: int, confidence: float) -> Answer:
        unknown = self.codebook.unknown_words(question.text)
        note = f"the network does not know these words: {', '.join(unknown)}" if unknown else None
        return Answer(self.codebook.answers[index], confidence=confidence, note=note)
