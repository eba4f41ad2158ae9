"""CircularEval (Liu et al., 2024): a question is asked with its options in each rotation, and counts once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.question import Question


class Circular(NamedTuple):
    """What is known of the copies, beyond the one that decides each question."""

    asked: list[int]
    """For each question, how many copies it has, the original included."""
    right: list[int]
    """For each question, how many of them were answered rightly."""
    original_accuracy: float
    """The plain accuracy, on the options in their original order alone."""

    @classmethod
    def of(cls, copies: Sequence[Sequence[int]], marks: np.ndarray) -> "Circular":
        right = [int((marks[list(own)] == 1).sum()) for own in copies]
        return cls([*map(len, copies)], right, float(marks[[own[0] for own in copies]].mean()))

    def accuracies(self) -> dict[str, float]:
        """Return the two plain accuracies, which may stand beside the circular one."""
        return {"original_accuracy": self.original_accuracy, "copy_accuracy": sum(self.right) / sum(self.asked)}


def group_copies(questions: Sequence[Question]) -> list[list[int]]:
    """Return the places of each question's copies, the original first. A question without copies is a group of one."""
    copied = {question.copy_of for question in questions} - {None}
    groups: dict[str | int | None, list[int]] = {}
    for place, question in enumerate(questions):
        own = groups.setdefault(question.copy_of or (question.id if question.id in copied else place), [])
        own.insert(len(own) if question.copy_of else 0, place)
    return [*groups.values()]


def deciding_copies(
    copies: Sequence[Sequence[int]], answers: Sequence[Answer], marks: np.ndarray, lenient_marks: np.ndarray
) -> list[int]:
    """Return the place of each question's worst copy, whose mark is the question's.

    A missing reply decides only if no copy is wrong even leniently, since only then could it change the score.
    """
    ranks = [*zip(lenient_marks.tolist(), marks.tolist(), (answer.missing for answer in answers), strict=True)]
    return [min(own, key=ranks.__getitem__) for own in copies]
