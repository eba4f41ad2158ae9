"""What a loaded detector, parser or reasoner does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph


class Detector(Protocol):
    """It may have a `vocabulary` of all that it can find, so that a question may name what one picture lacks.

    One with stored results may have `expect(images)`, which raises `NsvqaError` if it has none for any of them, and
    the names of the `pictures` that it has results for.
    """

    def detect(self, images: Sequence[Path], /) -> Sequence[SceneGraph | None]:
        """A scene for each picture, in order. None means that this detector has no scene for it."""


class NoReply(NsvqaError):
    """A parser's request for one question failed. That says nothing of the question, so its answer is `missing`."""


class QuestionParser(Protocol):
    """It may have `prepare(texts)`, which gets a batch of questions before `parse` gets each of them."""

    def parse(self, text: str, /) -> Program:
        """Return the question's program. Raises `NotUnderstood` if it has none, or `NoReply`."""


class Reasoner(Protocol):
    """It may have text as `weights`, to name them, and as `remark`, which is shown beside its scores.

    With `prompt_for(question)`, a result also records the prompts that it sent.
    """

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question], /) -> Sequence[Answer]:
        """An answer for each pair of scene and question, in order."""


def check_results(name: str, results: Sequence[object], count: int, kinds: tuple[type, ...]) -> None:
    if len(results) != count or not all(isinstance(result, kinds) for result in results):
        raise NsvqaError(f"The plugin {name!r} must return one {kinds[0].__name__} for each of its {count} inputs.")
