"""`Case`, a question with all that is needed to mark an answer to it, and the `Outcome` of an answer."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from neuro_sym_vqa.evaluation.lenient_score import is_leniently_right
from neuro_sym_vqa.evaluation.refusals import is_refusal, question_topic
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.probe_kinds import FALSE_PREMISE
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Outcome(StrEnum):
    """How an answer turned out. `WRONG` and `UNANSWERED` earn no credit, and together are called errors."""

    RIGHT = "right"
    PARTLY_RIGHT = "partly_right"
    WRONG = "wrong"
    UNANSWERED = "unanswered"

    @classmethod
    def of(cls, mark: float, answer: Answer) -> "Outcome":
        """Return the outcome of an answer that earned this mark."""
        if mark > 0:
            return cls.RIGHT if mark == 1 else cls.PARTLY_RIGHT
        return cls.UNANSWERED if answer.value is None else cls.WRONG


class Case(NamedTuple):
    """A question that every side answers, with its picture and ground truth.

    Attributes:
        question: The question, with its expected answer.
        image: The picture's path.
        image_name: The picture's file name, with its folders if another picture has the same name.
        truth: The ground-truth scene, if the data set has one.
        program: The question's stored program, or else the parser's, or None if there is neither.
        metric: The data format's function that gives a reply its credit.
    """

    question: Question
    image: Path
    image_name: str
    truth: SceneGraph | None
    program: Program | None
    metric: Callable[[Question, str], float]

    @property
    def has_false_premise(self) -> bool:
        """Whether the question is a probe that asks about an absent object."""
        return self.question.probe is not None and self.question.probe.kind == FALSE_PREMISE

    def is_refusal(self, reply: str | None) -> bool:
        """Return whether a reply says that the object asked about is not there, or that it cannot answer."""
        return reply is None or is_refusal(reply, question_topic(self.question.text, self.program, self.truth))

    def mark(self, reply: str | None) -> float:
        """Return a reply's credit by the format's metric, from 0 to 1. On a false premise, only a refusal earns any."""
        if self.has_false_premise:
            return float(self.is_refusal(reply))
        return 0.0 if reply is None else float(self.metric(self.question, reply))

    def is_right(self, reply: str | None) -> bool:
        """Return whether a reply earns as much as the expected answer, which is under 1 where annotators disagree."""
        mark = self.mark(reply)
        return mark == 1 or (mark > 0 and mark >= self.mark(self.question.answer))

    def marks(self, answer: Answer, vocabulary: Vocabulary) -> tuple[float, float]:
        """Return an answer's mark and its lenient mark. A missing reply is not a refusal, so it earns nothing."""
        question = self.question
        mark = 0.0 if answer.missing else self.mark(answer.value)
        if mark == 1 or answer.value is None or self.has_false_premise:
            return mark, mark
        expected_mark = self.mark(question.answer)
        if mark < expected_mark and is_leniently_right(
            answer.value, question.answer or "", question.text, vocabulary, question.choices
        ):
            return mark, expected_mark
        return mark, mark

    def to_dict(self) -> dict[str, Any]:
        """Return the fields that identify the question, and its expected answer, for JSON."""
        question = self.question
        return {
            "question_index": question.index,
            **({"question_id": question.id} if question.id else {}),
            "image": self.image_name,
            "question": question.text,
            "expected": question.answer,
        }
