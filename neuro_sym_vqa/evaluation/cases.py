"""A question as it is scored, and the outcomes that an answer to it can have."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from neuro_sym_vqa.evaluation.lenient_score import is_leniently_right
from neuro_sym_vqa.evaluation.refusals import declines, topic_of
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.probe_kinds import FALSE_PREMISE
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Outcome(StrEnum):
    """Every answer has exactly one of these. The last two are errors, which earn nothing."""

    RIGHT = "right"
    PARTLY_RIGHT = "partly_right"
    WRONG = "wrong"
    UNANSWERED = "unanswered"

    @classmethod
    def of(cls, mark: float, answer: Answer) -> "Outcome":
        if mark > 0:
            return cls.RIGHT if mark == 1 else cls.PARTLY_RIGHT
        return cls.UNANSWERED if answer.value is None else cls.WRONG


class Case(NamedTuple):
    """A question that every side answers."""

    question: Question
    image: Path
    image_name: str
    """Its file name, with its folders if another picture has that name too."""
    truth: SceneGraph | None
    program: Program | None
    """The stored program, or else the parser's."""
    metric: Callable[[Question, str], float]

    @property
    def has_false_premise(self) -> bool:
        return self.question.probe is not None and self.question.probe.kind == FALSE_PREMISE

    def declines(self, reply: str | None) -> bool:
        """Return whether a reply says that what is asked about is not there, or that it cannot answer."""
        return reply is None or declines(reply, topic_of(self.question.text, self.program, self.truth))

    def mark(self, reply: str | None) -> float:
        """Return a reply's credit by the format's metric, from 0 to 1. A false premise must be declined."""
        if self.has_false_premise:
            return float(self.declines(reply))
        return 0.0 if reply is None else float(self.metric(self.question, reply))

    def is_right(self, reply: str | None) -> bool:
        """Return whether a reply earns as much as the expected answer, which is under 1 where people disagree."""
        mark = self.mark(reply)
        return mark == 1 or 0 < mark >= self.mark(self.question.answer)

    def marks(self, answer: Answer, vocabulary: Vocabulary) -> tuple[float, float]:
        """Return an answer's mark and its lenient mark. A missing reply is no refusal, so it never earns any."""
        question, mark = self.question, 0.0 if answer.missing else self.mark(answer.value)
        if mark == 1 or answer.value is None or self.has_false_premise:
            return mark, mark
        best = self.mark(question.answer)
        if mark < best and is_leniently_right(
            answer.value, question.answer or "", question.text, vocabulary, question.choices
        ):
            return mark, best
        return mark, mark

    def to_dict(self) -> dict[str, Any]:
        question = self.question
        return {
            "question_index": question.index,
            **({"question_id": question.id} if question.id else {}),
            "image": self.image_name,
            "question": question.text,
            "expected": question.answer,
        }
