"""On a photograph, asking a vision-language model too. Its reply goes into the guess and the confidence."""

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

MODEL = "vlm"
DEFAULT = "Salesforce/blip-vqa-base"

_PICTURES = 16  # whose replies are kept, since the workbench asks its questions again after each correction


class Looking:
    def __init__(self, rules: Any, model: Callable[[], Any], name: str) -> None:
        self._rules, self._model, self._name = rules, model, name
        self._replies: Callable[[str], dict[str, Any]] = lru_cache(_PICTURES)(lambda content: {})

    def answers(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> Iterator[tuple[int, Answer]]:
        """By place, for the questions that come with a photograph."""
        by_picture = defaultdict(list)
        for i, (scene, question) in enumerate(zip(scenes, questions, strict=True)):
            if scene.embedded_by and question.image:
                by_picture[Path(question.image)].append(i)
        for image, own in progress(by_picture.items(), "Asking the model", unit=" pictures") if by_picture else ():
            found = self._about(image, [scenes[i] for i in own], [questions[i] for i in own])
            yield from zip(own, found, strict=False)

    def _about(self, image: Path, scenes: list[SceneGraph], questions: list[Question]) -> list[Answer]:
        replies, texts = self._replies(digest(image)), [question.text for question in questions]
        if wanted := [text for text in dict.fromkeys(texts) if text not in replies and self._rules.is_english(text)]:
            try:
                replies.update(self._model().opinions(image, wanted))
            except UnreadablePicture:  # the scene must do
                return []
        answers = [
            replace(answer, via=f"rules and {self._name}" if answer.guess else "rules")
            for answer in self._rules.answers(scenes, texts, replies)
        ]
        unread = [i for i, answer in enumerate(answers) if has_no_program(answer, texts[i]) and not scenes[i].crowds]
        for i, reply in zip(
            unread, self._model().answer([], [questions[i] for i in unread]) if unread else (), strict=True
        ):
            answers[i] = replace(reply, via=self._name, note=answers[i].reason) if reply.value else answers[i]
        return answers
