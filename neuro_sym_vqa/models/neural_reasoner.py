"""The reasoner that answers with a trained network."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from torch import Tensor, nn
from torch.backends import cudnn

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.backends.devices import choose_device
from neuro_sym_vqa.english.answer_types import possible_answers, possible_program_answers
from neuro_sym_vqa.models.answer_verifier import Prediction, verify_prediction
from neuro_sym_vqa.models.batches import Batcher
from neuro_sym_vqa.models.checkpoints import load_weights, read_header
from neuro_sym_vqa.models.encoded_inputs import Codebook
from neuro_sym_vqa.models.image_features import extract_image_features
from neuro_sym_vqa.models.network import answer_probabilities
from neuro_sym_vqa.programs.answer import Answer, with_note
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph


class NeuralReasoner:
    """Runs a trained network, and limits its answer to the type that the question asks for.

    If the network reads the scene, the rule-based interpreter checks each answer and sets its confidence. A baseline
    that does not read the scene is left unchecked, since the interpreter does read it.

    Args:
        name: The name of the plugin that the checkpoint must belong to.
        build: Builds the network from the config's section `model` and a codebook.
        source: A checkpoint, or a run's folder.
        device: The name of the device to run on.
        needs: "scene", "picture" or "nothing", as in `ReasonerPlugin`.
    """

    def __init__(self, name: str, build: Callable[..., nn.Module], source: Path, device: str, needs: str) -> None:
        header = read_header(source, name)
        self.codebook = Codebook.from_dict(header)
        self.vocabulary = self.codebook.vocabulary
        self.device = choose_device(device)
        self.network = build(header["config"]["model"], self.codebook)
        load_weights(self.network, source)
        self.network.to(self.device)
        self._rules = Interpreter(self.vocabulary)
        self._reads_scene = needs == "scene"
        self._reads_picture = needs == "picture"
        # Answers that were learnt from a user's data are of no known type, so any question may have them.
        default_answers = Codebook(self.vocabulary, merge_synonyms=False).answers
        self._untyped_answers = [
            answer for answer in self.codebook.answers if answer not in default_answers and not answer.isdecimal()
        ]

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        """Return an answer for each pair of a scene and a question."""
        return [answer for answer, _ in self.answers_with_predictions(scenes, questions)]

    def answers_with_predictions(
        self, scenes: Sequence[SceneGraph], questions: Sequence[Question]
    ) -> Iterator[tuple[Answer, Prediction | None]]:
        """Yield each answer with the network's unchecked prediction, which is None if the network was not asked."""
        rule_answers = list(self._rules.answers(scenes, [question.text for question in questions]))
        # The parsed program gives each question its type.
        questions = [
            replace(question, program=by_rules.trace and by_rules.trace.program)
            for question, by_rules in zip(questions, rule_answers, strict=True)
        ]
        choices = [self._allowed_answers(question) for question in questions]
        refusals = list(map(self._refusal, scenes, questions, choices))
        accepted = [(scenes[i], questions[i]) for i, refusal in enumerate(refusals) if not refusal]
        rows = iter(self.probabilities(accepted).tolist())
        for i, refusal in enumerate(refusals):
            if refusal:
                yield Answer(None, refusal), None
                continue
            probabilities = dict(zip(self.codebook.answers, next(rows), strict=True))
            best = max(choices[i], key=probabilities.__getitem__)
            prediction = Prediction(best, probabilities[best], choices[i])
            yield self._to_answer(prediction, rule_answers[i], scenes[i], questions[i].text), prediction

    def probabilities(self, pairs: Sequence[tuple[SceneGraph, Question]]) -> Tensor:
        """Return the network's raw softmax output, with shape (questions, answers)."""
        encoded = self.codebook.encode((scene, [question]) for scene, question in pairs)
        if self._reads_picture and pairs:
            # Each distinct picture is read once, and the questions' scene indices point to its row.
            images, image_indices = np.unique([question.image or "" for _, question in pairs], return_inverse=True)
            features = extract_image_features(self.network, list(map(Path, images)))
            encoded = encoded._replace(scenes=image_indices.astype(np.int32), pictures=features)
        shape = len(pairs), len(self.codebook.answers)
        return answer_probabilities(self.network, Batcher(encoded, self.device), shape)

    def influence(self, scene: SceneGraph, question: Question, answer: str) -> list[float]:
        """Return, for each object, the fraction of the answer's probability that is lost when it is removed."""
        if not self._reads_scene or answer not in self.codebook.answers:
            return []
        indices = range(len(scene.objects))
        ablated = [scene.keeping([j for j in indices if j != i]) for i in indices]
        pairs = [(variant, question) for variant in (scene, *ablated)]
        probabilities = self.probabilities(pairs)[:, self.codebook.answers.index(answer)]
        return (1 - probabilities[1:] / probabilities[0].clamp(min=1e-9)).clamp(min=0).tolist()

    def loss(self, scene: SceneGraph, questions: Sequence[Question], attributes: Tensor) -> Tensor:
        """Return the mean cross-entropy of the questions' stored answers, for training a detector through the network.

        `attributes` has shape (objects, len(codebook.values)). It takes the place of the objects' multi-hot features,
        and receives the gradient.
        """
        encoded = self.codebook.encode([(scene, questions)])
        batch = Batcher(encoded, self.device).batch(np.argsort(encoded.lengths))
        with cudnn.flags(enabled=False):  # cuDNN's LSTM has no backward pass in evaluation mode
            logits = self.network.eval()(batch._replace(attributes=attributes.expand(len(questions), -1, -1)))
        return nn.functional.cross_entropy(logits, batch.answers, ignore_index=-1, reduction="sum") / len(questions)

    def _allowed_answers(self, question: Question) -> list[str]:
        """Return those of the network's answers that are of the type that the question asks for."""
        expected: tuple[str, ...] | None
        if question.program:
            expected = possible_program_answers(question.program, self.vocabulary)
        else:
            expected = possible_answers(" ".join(self.codebook.tokens(question.text)), self.vocabulary)
        if expected is None:
            return self.codebook.answers
        return [answer for answer in self.codebook.answers if answer in expected or answer in self._untyped_answers]

    def _refusal(self, scene: SceneGraph, question: Question, choices: list[str]) -> str | None:
        """Return why the network cannot be asked this question, or None if it can be."""
        max_objects = getattr(self.network, "max_objects", None)
        if max_objects and len(scene.evident()) > max_objects:
            return f"this network takes at most {max_objects} objects"
        if self._reads_scene and not self.vocabulary.free_text:
            for obj in scene.objects:
                if not self.vocabulary.has_class(obj):
                    return f"this network was trained on another vocabulary, which has no {obj.name}"
        if not choices:
            return "this network can give only yes, no, a number or an attribute"
        return None if self.codebook.tokens(question.text) else "the question has no words"

    def _to_answer(self, prediction: Prediction, by_rules: Answer, scene: SceneGraph, text: str) -> Answer:
        """Return the prediction as an answer, with a confidence and a note of any unknown words."""
        if self._reads_scene:
            answer = verify_prediction(prediction, by_rules, scene, text, self.codebook)
        else:
            answer = Answer(prediction.value, confidence=prediction.probability)
        unknown = answer.value and self.codebook.unknown_words(text)
        return with_note(answer, f"the network does not know these words: {', '.join(unknown)}") if unknown else answer
