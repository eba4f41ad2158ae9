"""The interfaces of a loaded detector, question parser and reasoner."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph


class Detector(Protocol):
    """The interface of the object that `DetectorPlugin.load` returns.

    Open pictures with `open_picture`, so that an unreadable one is reported and the rest go on. Make a
    `SceneObject(name=..., box=...)` of each box, or place it on CLEVR's ground plane with `locate`. Then
    `SceneGraph.from_objects(path.name, objects, image_size)` works out the relations. An object's `score` and
    `probabilities`, and a scene's `familiarity` and `warning`, are optional, and all go into an answer's confidence.

    These members are optional:

    - `vocabulary`: a `Vocabulary` of everything that it can find. It lets a question name what one picture lacks,
      and lets a reasoner or a data set from another domain be refused before any work.
    - `expect(images)`: for a detector with stored results. It raises `NsvqaError` if it has results for none of them.
    - `pictures`: for a detector with stored results, the names of the pictures that it has results for.
    """

    def detect(self, images: Sequence[Path], /) -> Sequence[SceneGraph | None]:
        """Detect the objects in a batch of pictures.

        Args:
            images: The pictures' paths.

        Returns:
            A scene for each picture, in order, or None where this detector has no scene for it.
        """


class NoReply(NsvqaError):
    """A parser's request for one question failed.

    The failure says nothing about the question itself, so its answer is marked as `missing` and not as wrong.
    """


class QuestionParser(Protocol):
    """The interface of the object that `ParserPlugin.load` returns.

    It may also have `prepare(texts)`, which gets a batch of questions before `parse` gets each of them.
    """

    def parse(self, text: str, /) -> Program:
        """Return the question's program.

        Raises:
            NotUnderstood: The question has no program.
            NoReply: A request that the parser made failed.
        """


class Reasoner(Protocol):
    """The interface of the object that `ReasonerPlugin.load` returns.

    These members are optional:

    - `vocabulary`: the `Vocabulary` that it was trained on. A detector from another domain is then refused before any
      work.
    - `weights`: text that names its weights in a result.
    - `remark`: text that is shown beside its scores.
    - `prompt_for(question)`: returns the prompt that it sends for a question, which a result then records.
    """

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question], /) -> Sequence[Answer]:
        """Answer a batch of questions.

        Args:
            scenes: The scene that each question is about. The scenes are empty unless the plugin needs "scene".
            questions: The questions, without their stored answers and programs.

        Returns:
            An answer for each question, in order. Its value is in the data set's words, in upper or lower case.
            `Answer(None, reason)` declines a question; `compare` counts a reason that begins with "not understood" as a
            language error.
        """


def check_results(name: str, results: Sequence[object], count: int, kinds: tuple[type, ...]) -> None:
    """Raise `NsvqaError` unless the plugin `name` returned `count` results, each of one of the types `kinds`."""
    if len(results) != count or not all(isinstance(result, kinds) for result in results):
        raise NsvqaError(f"The plugin {name!r} must return one {kinds[0].__name__} for each of its {count} inputs.")
