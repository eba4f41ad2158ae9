"""Finding the skills and objects on which a side scores significantly lower than on the other questions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.groups import QuestionGroups, Rows
from neuro_sym_vqa.evaluation.significance import significantly_below_rest
from neuro_sym_vqa.evaluation.subjects import ABSENT, PRESENT
from neuro_sym_vqa.programs.probe_kinds import FALSE_PREMISE

MIN_QUESTIONS = 20
"""A skill is judged only if it has at least this many questions."""

_MAX_WEAKNESSES = 5
_MAX_EXAMPLES = 3
_DUPLICATE_IOU = 0.8  # Two groups whose questions overlap this much are reported as one weakness.

_PRESENCE_LABELS = {PRESENT: "finding objects that are there", ABSENT: "saying no to objects that are absent"}
_ATTRIBUTE_SKILL_LABELS = {
    "filter": "picking out objects by {}",
    "query": "telling an object's {}",
    "same": "matching objects by {}",
    "equal": "comparing two objects' {}",
}
_SKILL_LABELS = {
    "count": "counting",
    "exist": "saying whether something is there",
    "relate": "following a relation",
    "relate_all": "following a relation to several objects",
    "query_name": "naming an object",
    "filter_other": "picking out objects by other adjectives",
    "filter_not": 'descriptions with "not"',
    "union": 'descriptions with "or"',
    "intersect": "following two relations at once",
    "difference": "leaving some objects out",
    "verify": "checking an attribute",
    "verify_scene": "checking the kind of scene",
    "choose": "choosing between two options",
    "equal_integer": "saying whether two counts are equal",
    "greater_than": "saying whether there are more",
    "less_than": "saying whether there are fewer",
    "in_common": "saying what objects have in common",
    "measure": "measuring boxes",
    "where": "saying where an object is",
    "extreme": "finding the outermost object",
    "extreme_size": "finding the largest or smallest object",
    "region": "finding objects in a part of the picture",
    "nearest": "finding the nearest object",
    "farthest": "finding the farthest object",
    "between": "finding what is between objects",
    "all": 'questions with "all"',
    "not": 'questions with "not"',
    "and": 'questions with "and"',
    "or": 'questions with "or"',
}


class Weakness(NamedTuple):
    """A group of questions on which a side does significantly worse than on the rest.

    Attributes:
        skill: The group's name in plain words, such as "counting".
        score: The side's score on the group.
        prior: A blind guess's accuracy on the group.
        examples: The indices of a few of its questions that the side got wrong.
        rows: The indices of all its questions.
    """

    skill: str
    score: Score
    prior: float
    examples: list[int]
    rows: Rows


def skill_label(skill: str) -> str:
    """Return plain words for a skill that `skills.skill_of_step` gives, such as "counting" for "count"."""
    if skill in _SKILL_LABELS:
        return _SKILL_LABELS[skill]
    words = skill.replace("_", " ")
    operation, _, attribute = words.partition(" ")
    if operation in _ATTRIBUTE_SKILL_LABELS and attribute:
        return _ATTRIBUTE_SKILL_LABELS[operation].format(attribute)
    return words


def compared_skills(groups: QuestionGroups) -> dict[str, Rows]:
    """Return the groups of questions that are large enough to judge, and are not all the questions."""
    return {name: rows for name, rows in _labelled_groups(groups) if MIN_QUESTIONS <= len(rows) < len(groups.cases)}


def _labelled_groups(groups: QuestionGroups) -> Iterator[tuple[str, Rows]]:
    """Yield each group with its name in plain words, the most concrete first."""
    breakdowns = groups.breakdowns
    if FALSE_PREMISE in breakdowns["by_probe"]:
        yield "declining a false premise", breakdowns["by_probe"][FALSE_PREMISE]
    for presence, rows in breakdowns["by_presence"].items():
        yield _PRESENCE_LABELS[presence], rows
    for name, rows in breakdowns["by_object_name"].items():
        yield f'the object "{name}"', rows
    for relation, rows in breakdowns["by_relation"].items():
        yield f'the relation "{relation}"', rows
    for skill, rows in breakdowns["by_operation"].items():
        yield skill_label(skill), rows
    for size, rows in breakdowns["by_object_size"].items():
        yield f"objects that fill {size.removesuffix(' of the picture')} of the picture", rows


def weakest_skills(
    groups: QuestionGroups, marks: np.ndarray, lenient_marks: np.ndarray, is_right: np.ndarray
) -> list[Weakness]:
    """Return the groups that score significantly lower than the rest, sorted by the top of their 95% intervals.

    Of groups that hold nearly the same questions, only the most concrete is listed.

    `is_right` says whether each answer earns as much as the expected one. Where annotators disagree, even that is less
    than 1. This is no weakness, so the test gives such an answer full credit. All arrays have the shape (questions,).
    """
    skills = compared_skills(groups)
    tested_marks = np.maximum(marks, is_right)
    group_scores = [Score.of(tested_marks[rows]) for rows in skills.values()]
    are_weak = significantly_below_rest(group_scores, Score.of(tested_marks))
    weaknesses: list[Weakness] = []
    for (name, rows), is_weak in zip(skills.items(), are_weak, strict=True):
        if not is_weak or any(_iou(rows, earlier.rows) >= _DUPLICATE_IOU for earlier in weaknesses):
            continue
        # The best examples are short, and are wrong even by the lenient score.
        failed = rows[tested_marks[rows] < 1][:200].tolist()
        failed.sort(key=lambda i: (lenient_marks[i], len(groups.cases[i].question.text)))
        prior = float(groups.prior[rows].mean())
        weaknesses.append(Weakness(name, Score.of(marks[rows]), prior, failed[:_MAX_EXAMPLES], rows))
    return sorted(weaknesses, key=lambda weakness: weakness.score.interval[1])[:_MAX_WEAKNESSES]


def _iou(first: Rows, second: Rows) -> float:
    """Return the intersection over union of two sets of questions."""
    intersection = len(np.intersect1d(first, second, assume_unique=True))
    return intersection / (len(first) + len(second) - intersection)
