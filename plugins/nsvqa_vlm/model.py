"""A vision-language model as a reasoner, and as evidence for a guess."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from neuro_sym_vqa import Answer, NsvqaError, Question, SceneGraph
from neuro_sym_vqa.toolkit.files import progress
from neuro_sym_vqa.toolkit.models import SAFELY, choose_device, has_bfloat16, load_pretrained
from neuro_sym_vqa.toolkit.programs import as_prompt, without_thinking
from nsvqa_vlm.blip import Blip
from nsvqa_vlm.chat import Chat


@lru_cache(maxsize=2)
def _loaded(name: str, device: torch.device) -> Blip | Chat:
    """`vlm` and `hybrid` share one copy."""

    def load(folder: str) -> Blip | Chat:
        import transformers

        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        is_blip = "BlipForQuestionAnswering" in (config.architectures or ())
        kind: Any = transformers.BlipForQuestionAnswering if is_blip else transformers.AutoModelForImageTextToText
        model = kind.from_pretrained(folder, dtype=torch.bfloat16 if has_bfloat16(device) else torch.float32, **SAFELY)
        processor = transformers.AutoProcessor.from_pretrained(folder, trust_remote_code=False)
        return (Blip if is_blip else Chat)(model.to(device), processor)

    return load_pretrained(name, load)


class VisionLanguageModel:
    def __init__(self, name: str, device: str, prompt: str | None, longest: int) -> None:
        self.model, self._prompt, self._longest = _loaded(name, choose_device(device)), prompt, longest
        self.weights = f"{name}, for up to {longest} tokens"

    def prompt_for(self, question: Question) -> str:
        """BLIP knows no letters, and answers in words."""
        if self._prompt is None and not (question.choices and isinstance(self.model, Chat)):
            return as_prompt(Question(question.text), self.model.prompt)
        return as_prompt(question, self._prompt)

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        """It states no confidence, since its own probabilities have no record."""
        by_pictures, answers = defaultdict(list), dict[int, Answer]()
        for row, question in enumerate(questions):
            by_pictures[tuple(map(Path, question.images))].append(row)
        for images, rows in progress(by_pictures.items(), "Asking the model", unit=" pictures"):
            try:
                replies = self.model.replies(images, [self.prompt_for(questions[row]) for row in rows], self._longest)
            except NsvqaError as error:
                answers |= dict.fromkeys(rows, Answer(None, str(error)))
                continue
            for row, own in zip(rows, replies, strict=True):
                text = without_thinking(max(own, key=own.__getitem__))
                answers[row] = Answer(text) if text else Answer(None, "the model gave no answer within max_tokens")
        return [answers[row] for row in range(len(questions))]

    def opinions(self, image: Path, questions: Sequence[str]) -> dict[str, Counter[str]]:
        """For each question, the probability of its likeliest replies, in small letters."""
        found: dict[str, Any] = {question: Counter() for question in questions}
        prompts = [as_prompt(Question(text), self.model.prompt) for text in questions]
        for question, replies in zip(questions, self.model.replies([image], prompts, self._longest), strict=True):
            for reply, chance in replies.items():
                found[question][reply.lower().strip(". ")] += chance
        return found
