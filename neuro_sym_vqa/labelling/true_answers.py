"""The answers that people have confirmed or typed, and whether a scene contradicts them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from neuro_sym_vqa.backends.loaded_reasoner import Reasoning
from neuro_sym_vqa.defaults import RULES
from neuro_sym_vqa.evaluation.written_programs import objects_by_noun
from neuro_sym_vqa.labelling.statements import ANSWER, FORGOTTEN, Statements, of_kind
from neuro_sym_vqa.pipeline import load_options
from neuro_sym_vqa.programs.answer import Answer, spell
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class TrueAnswer(NamedTuple):
    question: str
    answer: str
    from_scene: bool = False
    """It was worked out from the scene when the person stated it, so the scene must give it."""
    had_objects: bool = False
    """The objects that the question names were in the scene then, so they must stay there."""
    overruled: str | None = None
    """The scene's other answer, which the person has seen and rejected. It is empty if the scene gave none."""


def true_answers(said: Statements) -> Iterator[tuple[str, TrueAnswer]]:
    """Yield the id and the true answer of each question that has one and was not removed."""
    return ((key, TrueAnswer(**own)) for key, own in of_kind(said, ANSWER) if (FORGOTTEN, key) not in said)


class AnswerCheck:
    """Answers on true scenes as `evaluate` does by default. It is for one thread."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._rules = Reasoning(RULES, load_options(None, vocabulary, "cpu", None))

    def answer(self, question: str, scene: SceneGraph) -> Answer:
        (answer,) = self._rules.answers([scene], [Question(question)])
        return answer

    def true_answer(
        self, question: str, typed: str, scene: SceneGraph, *, shown: str | None = None, overrules: bool = False
    ) -> TrueAnswer:
        """Return what a person has just stated. With `overrules`, it stands against the scene's present answer.

        `shown` is the answer on the page. Another reasoner may have given it where the question's program fails.
        """
        answer, found = spell(typed, self._vocabulary), self.answer(question, scene)
        if self._are_same(found.value, answer):
            return TrueAnswer(question, answer, from_scene=True)
        return TrueAnswer(
            question,
            answer,
            from_scene=bool(found.trace) and self._are_same(shown, answer),
            had_objects=bool(found.trace) and not _steps_to_absent_object(found),
            overruled=(found.value or "") if overrules else None,
        )

    def contradiction(self, given: TrueAnswer, scene: SceneGraph) -> Answer | None:
        """Return the scene's own answer if it contradicts the given one.

        A scene that cannot answer, as of a colour that nobody has labelled, leaves the answer to the person.
        """
        found = self.answer(given.question, scene)
        if given.overruled == (found.value or ""):
            return None
        if found.value is not None:
            return None if self._are_same(found.value, given.answer) else found
        steps = _steps_to_absent_object(found)
        return found if given.from_scene or (steps and (given.had_objects or self._would_be_listed(steps))) else None

    def _are_same(self, found: str | None, given: str) -> bool:
        return found is not None and spell(found, self._vocabulary) == spell(given, self._vocabulary)

    def _would_be_listed(self, steps: Sequence[Step]) -> bool:
        """Return whether the labels are complete for the object that these steps look for."""
        labels = {value for _, value in self._vocabulary.meanings.values()}
        wanted = {step.arguments[-1] for step in steps if step.operation == "filter"}
        return not self._vocabulary.partial_objects and wanted <= labels


def _steps_to_absent_object(found: Answer) -> Sequence[Step]:
    """Return the steps that looked for "the dog" in vain. There are none if the question did not fail that way."""
    if not found.trace or len(found.trace.results) == len(found.trace.program.steps):
        return ()
    program, results = found.trace[:2]
    if program.is_written:
        absent = [noun for noun, objects in objects_by_noun(found.trace).items() if not objects]
        return [Step("filter", (program.vocabulary.noun, noun)) for noun in absent]
    *before, failed = program.steps[: len(results) + 1]
    return before if failed.operation == "unique" and not results[failed.inputs[0]] else ()


def describe_contradiction(given: TrueAnswer, found: Answer) -> str:
    """Return a sentence such as: "How many cups?" has the answer 9, but the scene gives 8."""
    instead = f"the scene gives {found.value}" if found.value else f"the scene gives none: {found.reason}"
    return f'"{given.question}" has the answer {given.answer}, but {instead}.'
