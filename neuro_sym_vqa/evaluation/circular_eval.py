"""CircularEval (Liu et al., 2024): a multiple-choice question is asked once for each rotation of its options.

Each rotation is a *copy* of the question. The question counts once, and is right only if every copy is.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.question import Question


class CircularScores(NamedTuple):
    """How a side did on all the copies, beyond the one copy that decides each question.

    Attributes:
        copy_counts: For each question, how many copies it has, the original included.
        right_counts: For each question, how many of its copies were answered rightly.
        original_accuracy: The plain accuracy, on the options in their original order alone.
    """

    copy_counts: list[int]
    right_counts: list[int]
    original_accuracy: float

    @classmethod
    def of(cls, groups: Sequence[Sequence[int]], marks: np.ndarray) -> "CircularScores":
        """Return the scores, given the groups from `group_copies` and a mark for every copy."""
        copy_counts = [len(copies) for copies in groups]
        right_counts = [int((marks[list(copies)] == 1).sum()) for copies in groups]
        originals = [copies[0] for copies in groups]
        return cls(copy_counts, right_counts, float(marks[originals].mean()))

    def accuracies(self) -> dict[str, float]:
        """Return the two plain accuracies: on the originals alone, and with each copy as a question."""
        copy_accuracy = sum(self.right_counts) / sum(self.copy_counts)
        return {"original_accuracy": self.original_accuracy, "copy_accuracy": copy_accuracy}


def group_copies(questions: Sequence[Question]) -> list[list[int]]:
    """Return the indices of each question's copies, the original first. One without copies is a group of one."""
    copied_ids = {question.copy_of for question in questions} - {None}
    groups: dict[str | int | None, list[int]] = {}
    for index, question in enumerate(questions):
        if question.copy_of:
            groups.setdefault(question.copy_of, []).append(index)
        else:
            key = question.id if question.id in copied_ids else index
            groups.setdefault(key, []).insert(0, index)
    return [*groups.values()]


def deciding_copies(
    groups: Sequence[Sequence[int]], answers: Sequence[Answer], marks: np.ndarray, lenient_marks: np.ndarray
) -> list[int]:
    """Return the index of each question's worst copy, whose mark becomes the question's.

    A missing reply decides only if no copy is wrong even leniently, since only then could it change the score.
    """
    ranks = [*zip(lenient_marks.tolist(), marks.tolist(), (answer.missing for answer in answers), strict=True)]
    return [min(copies, key=ranks.__getitem__) for copies in groups]
