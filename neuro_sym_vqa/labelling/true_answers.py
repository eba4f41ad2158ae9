"""The answers that people have confirmed or typed, and whether a scene contradicts them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from neuro_sym_vqa.backends.loaded_reasoner import LoadedReasoner
from neuro_sym_vqa.defaults import RULES
from neuro_sym_vqa.evaluation.written_programs import objects_by_noun
from neuro_sym_vqa.labelling.statements import ANSWER, FORGOTTEN, Statements, of_kind
from neuro_sym_vqa.pipeline import build_load_options
from neuro_sym_vqa.programs.answer import Answer, canonical_answer
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class TrueAnswer(NamedTuple):
    """An answer that a person confirmed or typed. The fields are stored in projects under these names."""

    question: str
    answer: str
    from_scene: bool = False
    """Whether the scene gave this answer when the person stated it. If so, the scene must go on giving it."""
    had_objects: bool = False
    """Whether the objects that the question names were in the scene then. If so, they must stay there."""
    overruled: str | None = None
    """The scene's other answer, which the person has seen and rejected. It is empty if the scene gave none."""


def true_answers(statements: Statements) -> Iterator[tuple[str, TrueAnswer]]:
    """Yield the id and the true answer of each question that has one and was not removed."""
    for question_id, fields in of_kind(statements, ANSWER):
        if (FORGOTTEN, question_id) not in statements:
            yield question_id, TrueAnswer(**fields)


class AnswerCheck:
    """Compares true answers with those that `evaluate` gives by default on a true scene. It is not thread-safe."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._rules = LoadedReasoner(RULES, build_load_options(None, vocabulary, "cpu", None))

    def answer(self, question: str, scene: SceneGraph) -> Answer:
        """Return the answer of the reasoner `rules` on a scene."""
        (answer,) = self._rules.answers([scene], [Question(question)])
        return answer

    def true_answer(
        self, question: str, typed: str, scene: SceneGraph, *, shown: str | None = None, overrules: bool = False
    ) -> TrueAnswer:
        """Return the record of an answer that a person has just stated.

        `shown` is the answer on the page, which another reasoner may have given where the question's program fails.
        With `overrules`, the person's answer stands against the one that the scene gives at present.
        """
        answer = canonical_answer(typed, self._vocabulary)
        scene_answer = self.answer(question, scene)
        if self._are_same(scene_answer.value, answer):
            return TrueAnswer(question, answer, from_scene=True)
        return TrueAnswer(
            question,
            answer,
            from_scene=bool(scene_answer.trace) and self._are_same(shown, answer),
            had_objects=bool(scene_answer.trace) and not _steps_to_absent_object(scene_answer),
            overruled=(scene_answer.value or "") if overrules else None,
        )

    def contradiction(self, given: TrueAnswer, scene: SceneGraph) -> Answer | None:
        """Return the scene's own answer if it contradicts the given one, and else None.

        If the scene cannot answer, as about a colour that nobody has labelled, the person's answer stands.
        """
        scene_answer = self.answer(given.question, scene)
        if given.overruled == (scene_answer.value or ""):
            return None
        if scene_answer.value is not None:
            return None if self._are_same(scene_answer.value, given.answer) else scene_answer
        steps = _steps_to_absent_object(scene_answer)
        if given.from_scene:
            return scene_answer
        lacks_needed_object = steps and (given.had_objects or self._would_be_listed(steps))
        return scene_answer if lacks_needed_object else None

    def _are_same(self, first: str | None, second: str) -> bool:
        return first is not None and canonical_answer(first, self._vocabulary) == canonical_answer(
            second, self._vocabulary
        )

    def _would_be_listed(self, steps: Sequence[Step]) -> bool:
        """Return whether the labels are complete for the object that these steps look for."""
        labels = {value for _, value in self._vocabulary.meanings.values()}
        wanted = {step.arguments[-1] for step in steps if step.operation == "filter"}
        return not self._vocabulary.partial_objects and wanted <= labels


def _steps_to_absent_object(scene_answer: Answer) -> Sequence[Step]:
    """Return the steps that searched in vain for "the dog", or none if the question did not fail in that way."""
    if not scene_answer.trace or len(scene_answer.trace.results) == len(scene_answer.trace.program.steps):
        return ()
    program, results = scene_answer.trace[:2]
    if program.is_written:
        absent = [noun for noun, objects in objects_by_noun(scene_answer.trace).items() if not objects]
        return [Step("filter", (program.vocabulary.noun, noun)) for noun in absent]
    *before, failed = program.steps[: len(results) + 1]
    return before if failed.operation == "unique" and not results[failed.inputs[0]] else ()


def describe_contradiction(given: TrueAnswer, scene_answer: Answer) -> str:
    """Return a sentence such as: "How many cups?" has the answer 9, but the scene gives 8."""
    instead = scene_answer.value or f"none: {scene_answer.reason}"
    return f'"{given.question}" has the answer {given.answer}, but the scene gives {instead}.'
