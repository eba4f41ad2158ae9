"""Answering on photographs by rules, with a vision-language model's reply as evidence for the guess and confidence."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from neuro_sym_vqa import Answer, Question, SceneGraph
from neuro_sym_vqa.toolkit.files import digest, progress
from neuro_sym_vqa.toolkit.programs import has_no_program
from neuro_sym_vqa.toolkit.scenes import UnreadablePicture

VLM_REASONER = "vlm"
DEFAULT_MODEL = "Salesforce/blip-vqa-base"

# Replies are kept for this many pictures, since the workbench asks its questions again after each correction.
_CACHED_PICTURES = 16


class RulesWithVlm:
    """Answers questions about photographs with the interpreter and a vision-language model together.

    Args:
        rules: The interpreter.
        get_model: Returns the model's reasoner. It is called only when the model is needed.
        name: The name of the model's plugin, for an answer's `via`.
    """

    def __init__(self, rules: Any, get_model: Callable[[], Any], name: str) -> None:
        self._rules = rules
        self._get_model = get_model
        self._name = name
        # Maps the hash of a picture to a dictionary of its replies by question, which starts empty.
        self._replies_for: Callable[[str], dict[str, Any]] = lru_cache(_CACHED_PICTURES)(lambda picture_hash: {})

    def answers(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> Iterator[tuple[int, Answer]]:
        """Yield (index, answer) for each question that comes with a readable photograph. Others are skipped."""
        rows_by_picture = defaultdict(list)
        for i, (scene, question) in enumerate(zip(scenes, questions, strict=True)):
            if scene.embedded_by and question.image:
                rows_by_picture[Path(question.image)].append(i)
        if not rows_by_picture:
            return
        for image, rows in progress(rows_by_picture.items(), "Asking the model", unit=" pictures"):
            answers = self._answer_picture(image, [scenes[i] for i in rows], [questions[i] for i in rows])
            yield from zip(rows, answers, strict=False)

    def _answer_picture(self, image: Path, scenes: list[SceneGraph], questions: list[Question]) -> list[Answer]:
        """Return the answers to one picture's questions, or an empty list if the picture cannot be read."""
        replies = self._replies_for(digest(image))
        texts = [question.text for question in questions]
        new_texts = [text for text in dict.fromkeys(texts) if text not in replies and self._rules.is_english(text)]
        if new_texts:
            try:
                replies.update(self._get_model().reply_probabilities(image, new_texts))
            except UnreadablePicture:  # the caller then answers from the scene alone
                return []
        answers = [
            replace(answer, via=f"rules and {self._name}" if answer.guess else "rules")
            for answer in self._rules.answers(scenes, texts, replies)
        ]
        # The model alone answers what the rules cannot parse.
        unparsed = [i for i, answer in enumerate(answers) if has_no_program(answer, texts[i]) and not scenes[i].crowds]
        if unparsed:
            model_answers = self._get_model().answer([], [questions[i] for i in unparsed])
            for i, answer in zip(unparsed, model_answers, strict=True):
                if answer.value:
                    answers[i] = replace(answer, via=self._name, note=answers[i].reason)
        return answers
