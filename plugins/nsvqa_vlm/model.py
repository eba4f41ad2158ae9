"""A local vision-language model as a reasoner, and as a source of evidence for `hybrid`'s guesses."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from neuro_sym_vqa import Answer, NsvqaError, Question, SceneGraph
from neuro_sym_vqa.toolkit.files import progress
from neuro_sym_vqa.toolkit.models import SAFELY, choose_device, has_bfloat16, load_pretrained
from neuro_sym_vqa.toolkit.programs import build_prompt, strip_thinking
from nsvqa_vlm.blip import BlipModel
from nsvqa_vlm.chat import ChatModel


@lru_cache(maxsize=2)
def _load_model(name: str, device: torch.device) -> BlipModel | ChatModel:
    """Load a model from a folder or the hub. It is cached, so that `vlm` and `hybrid` use the same copy."""

    def load(folder: str) -> BlipModel | ChatModel:
        import transformers

        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        is_blip = "BlipForQuestionAnswering" in (config.architectures or ())
        loader: Any = transformers.BlipForQuestionAnswering if is_blip else transformers.AutoModelForImageTextToText
        dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
        model = loader.from_pretrained(folder, dtype=dtype, **SAFELY)
        processor = transformers.AutoProcessor.from_pretrained(folder, trust_remote_code=False)
        wrapper = BlipModel if is_blip else ChatModel
        return wrapper(model.to(device), processor)

    return load_pretrained(name, load)


class VisionLanguageModel:
    """The reasoner `vlm`, which answers from the picture and ignores the scene.

    Args:
        name: A folder, or a model's name on the Hugging Face hub.
        device: The name of the device to run on.
        prompt: The user's prompt template, or None for the default.
        max_tokens: The most tokens in a reply.
    """

    def __init__(self, name: str, device: str, prompt: str | None, max_tokens: int) -> None:
        self.model = _load_model(name, choose_device(device))
        self.weights = f"{name}, for up to {max_tokens} tokens"
        self._prompt = prompt
        self._max_tokens = max_tokens

    def prompt_for(self, question: Question) -> str:
        """Return the prompt for a question. By default BLIP is not shown the choices, as it cannot answer by letter."""
        shows_choices = question.choices and isinstance(self.model, ChatModel)
        if self._prompt is None and not shows_choices:
            return build_prompt(Question(question.text), self.model.prompt)
        return build_prompt(question, self._prompt)

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        """Return the most probable reply to each question. It has no confidence, as the model is not calibrated."""
        rows_by_pictures = defaultdict(list)
        for row, question in enumerate(questions):
            rows_by_pictures[tuple(map(Path, question.images))].append(row)
        answers: dict[int, Answer] = {}
        for images, rows in progress(rows_by_pictures.items(), "Asking the model", unit=" pictures"):
            try:
                prompts = [self.prompt_for(questions[row]) for row in rows]
                replies = self.model.replies(images, prompts, self._max_tokens)
            except NsvqaError as error:
                answers |= dict.fromkeys(rows, Answer(None, str(error)))
                continue
            for row, probabilities in zip(rows, replies, strict=True):
                text = strip_thinking(max(probabilities, key=probabilities.__getitem__))
                answers[row] = Answer(text) if text else Answer(None, "the model gave no answer within max_tokens")
        return [answers[row] for row in range(len(questions))]

    def reply_probabilities(self, image: Path, questions: Sequence[str]) -> dict[str, Counter[str]]:
        """Return the probabilities of each question's likeliest replies, merged across case and full stops."""
        merged: dict[str, Any] = {question: Counter() for question in questions}
        prompts = [build_prompt(Question(text), self.model.prompt) for text in questions]
        for question, replies in zip(questions, self.model.replies([image], prompts, self._max_tokens), strict=True):
            for reply, probability in replies.items():
                merged[question][reply.lower().strip(". ")] += probability
        return merged
