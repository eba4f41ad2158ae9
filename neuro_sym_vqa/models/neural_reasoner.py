"""A trained network as a reasoner."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from torch import Tensor, nn
from torch.backends import cudnn

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.backends.devices import choose_device
from neuro_sym_vqa.english.answer_types import answers_of, possible_answers
from neuro_sym_vqa.models.answer_verifier import Guess, vetted
from neuro_sym_vqa.models.batches import Batcher
from neuro_sym_vqa.models.checkpoints import load_weights, read_header
from neuro_sym_vqa.models.encoded_inputs import Codebook
from neuro_sym_vqa.models.image_features import seen_by
from neuro_sym_vqa.models.network import answer_probabilities
from neuro_sym_vqa.programs.answer import Answer, noted
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph


class NeuralReasoner:
    def __init__(self, name: str, build: Callable[..., nn.Module], source: Path, device: str, needs: str) -> None:
        """A baseline that does not read the scene is left unchecked by the rules, which do."""
        header = read_header(source, name)
        self.codebook, self.device = Codebook.from_dict(header), choose_device(device)
        self.network = build(header["config"]["model"], self.codebook)
        load_weights(self.network, source)
        self.network.to(self.device)
        self._rules = Interpreter(self.codebook.vocabulary)
        self.vocabulary = self.codebook.vocabulary
        self._reads_scene, self._reads_picture = needs == "scene", needs == "picture"
        usual = Codebook(self.codebook.vocabulary, False).answers
        # Answers that were learnt from a user's data are of no known kind, so any question may have them.
        self._own = [answer for answer in self.codebook.answers if answer not in usual and not answer.isdecimal()]

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        return [answer for answer, _ in self.answers_with_guesses(scenes, questions)]

    def answers_with_guesses(
        self, scenes: Sequence[SceneGraph], questions: Sequence[Question]
    ) -> Iterator[tuple[Answer, Guess | None]]:
        """Each answer, and what the network made of the question if it was asked."""
        checks = list(self._rules.answers(scenes, [question.text for question in questions]))
        questions = [replace(q, program=a.trace and a.trace.program) for q, a in zip(questions, checks, strict=True)]
        choices = [self._choices(question) for question in questions]
        refusals = list(map(self._refusal, scenes, questions, choices))
        asked = [(scene, q) for scene, q, refusal in zip(scenes, questions, refusals, strict=True) if not refusal]
        rows = iter(self.probabilities(asked).tolist())
        for scene, question, check, allowed, refusal in zip(scenes, questions, checks, choices, refusals, strict=True):
            if refusal:
                yield Answer(None, refusal), None
                continue
            probability = dict(zip(self.codebook.answers, next(rows), strict=True))
            best = max(allowed, key=probability.__getitem__)
            guess = Guess(best, probability[best], allowed)
            yield self._stated(guess, check, scene, question.text), guess

    def probabilities(self, asked: Sequence[tuple[SceneGraph, Question]]) -> Tensor:
        """(questions, answers), as the network itself has them."""
        encoded = self.codebook.encode((scene, [question]) for scene, question in asked)
        if self._reads_picture and asked:
            images, scenes = np.unique([question.image or "" for _, question in asked], return_inverse=True)
            encoded = encoded._replace(
                scenes=scenes.astype(np.int32), pictures=seen_by(self.network, list(map(Path, images)))
            )
        shape = len(asked), len(self.codebook.answers)
        return answer_probabilities(self.network, Batcher(encoded, self.device), shape)

    def influence(self, scene: SceneGraph, question: Question, answer: str) -> list[float]:
        """For each object, how much of the answer's probability goes when it is taken out of the scene."""
        if not self._reads_scene or answer not in self.codebook.answers:
            return []
        everyone = range(len(scene.objects))
        scenes = [scene, *(scene.keeping([j for j in everyone if j != i]) for i in everyone)]
        shares = self.probabilities([(one, question) for one in scenes])[:, self.codebook.answers.index(answer)]
        return (1 - shares[1:] / shares[0].clamp(min=1e-9)).clamp(min=0).tolist()

    def loss(self, scene: SceneGraph, questions: Sequence[Question], marks: Tensor) -> Tensor:
        """That of the stored answers, if the objects had `marks` (N, `codebook.values`), which get its gradient."""
        encoded = self.codebook.encode([(scene, questions)])
        batch = Batcher(encoded, self.device).batch(np.argsort(encoded.lengths))
        with cudnn.flags(enabled=False):  # its LSTM has no backward pass outside training
            logits = self.network.eval()(batch._replace(attributes=marks.expand(len(questions), -1, -1)))
        return nn.functional.cross_entropy(logits, batch.answers, ignore_index=-1, reduction="sum") / len(questions)

    def _choices(self, question: Question) -> list[str]:
        """Those of the network's answers that are of the question's kind."""
        vocabulary, known = self.codebook.vocabulary, self.codebook.answers
        kind: tuple[str, ...] | None
        if question.program:
            kind = answers_of(question.program, vocabulary)
        else:
            kind = possible_answers(" ".join(self.codebook.tokens(question.text)), vocabulary)
        return known if kind is None else [answer for answer in known if answer in kind or answer in self._own]

    def _refusal(self, scene: SceneGraph, question: Question, choices: list[str]) -> str | None:
        most = getattr(self.network, "max_objects", None)
        if most and len(scene.evident()) > most:
            return f"this network takes at most {most} objects"
        for thing in scene.objects if self._reads_scene and not self.vocabulary.free_text else ():
            if not self.vocabulary.has_class(thing):
                return f"this network was trained on another vocabulary, which has no {thing.name}"
        if not choices:
            return "this network can give only yes, no, a number or an attribute"
        return None if self.codebook.tokens(question.text) else "the question has no words"

    def _stated(self, guess: Guess, by_rules: Answer, scene: SceneGraph, text: str) -> Answer:
        if self._reads_scene:
            answer = vetted(guess, by_rules, scene, text, self.codebook)
        else:
            answer = Answer(guess.value, confidence=guess.probability)
        unknown = answer.value and self.codebook.unknown_words(text)
        return noted(answer, f"the network does not know these words: {', '.join(unknown)}") if unknown else answer
