"""The skills and objects on which a side does worse than on the rest, under names that a person would use."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.groups import Groups, Rows
from neuro_sym_vqa.evaluation.significance import below_the_rest
from neuro_sym_vqa.evaluation.subjects import ABSENT, PRESENT
from neuro_sym_vqa.programs.probe_kinds import FALSE_PREMISE

ENOUGH = 20  # questions, to judge a skill by

_MOST_LISTED, _EXAMPLES = 5, 3
_SAME_QUESTIONS = 0.8  # the intersection over union at which two groups are one finding

_PRESENCE = {PRESENT: "finding objects that are there", ABSENT: "saying no to objects that are absent"}
_BY_ATTRIBUTE = {
    "filter": "picking out objects by {}",
    "query": "telling an object's {}",
    "same": "matching objects by {}",
    "equal": "comparing two objects' {}",
}
_OPERATIONS = {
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
    skill: str
    score: Score
    prior: float
    examples: list[int]
    rows: Rows


def skill_name(operation: str) -> str:
    """Return what a person would call one of the operations that `skills.skill` gives."""
    kind, _, attribute = operation.replace("_", " ").partition(" ")
    if operation not in _OPERATIONS and kind in _BY_ATTRIBUTE and attribute:
        return _BY_ATTRIBUTE[kind].format(attribute)
    return _OPERATIONS.get(operation) or operation.replace("_", " ")


def compared_skills(groups: Groups) -> dict[str, Rows]:
    """Return the groups of questions that are large enough to judge, and are not all the questions."""
    return {name: rows for name, rows in _skills(groups) if ENOUGH <= len(rows) < len(groups.cases)}


def _skills(groups: Groups) -> Iterator[tuple[str, Rows]]:
    """Yield each group under its name, the most concrete first."""
    breakdowns = groups.breakdowns
    if (false_premises := breakdowns["by_probe"].get(FALSE_PREMISE)) is not None:
        yield "declining a false premise", false_premises
    yield from ((_PRESENCE[key], rows) for key, rows in breakdowns["by_presence"].items())
    yield from ((f'the object "{key}"', rows) for key, rows in breakdowns["by_object_name"].items())
    yield from ((f'the relation "{key}"', rows) for key, rows in breakdowns["by_relation"].items())
    yield from ((skill_name(key), rows) for key, rows in breakdowns["by_operation"].items())
    for key, rows in breakdowns["by_object_size"].items():
        yield f"objects that fill {key.removesuffix(' of the picture')} of the picture", rows


def weakest_skills(
    groups: Groups, marks: np.ndarray, lenient_marks: np.ndarray, as_expected: np.ndarray
) -> list[Weakness]:
    """Return the groups that score lower than the other questions beyond chance, the surest to be low first.

    Of groups that hold nearly the same questions, only the most concrete is listed. Where people disagree, even the
    expected answer earns less than 1. That is no weakness, so the test takes such an answer as right.
    """
    skills, judged = compared_skills(groups), np.maximum(marks, as_expected)
    weak = below_the_rest([Score.of(judged[rows]) for rows in skills.values()], Score.of(judged))
    found: list[Weakness] = []
    for (name, rows), is_weak in zip(skills.items(), weak, strict=True):
        if is_weak and not any(_overlap(rows, earlier.rows) >= _SAME_QUESTIONS for earlier in found):
            failed = rows[judged[rows] < 1][:200].tolist()
            failed.sort(key=lambda i: (lenient_marks[i], len(groups.cases[i].question.text)))
            found.append(
                Weakness(name, Score.of(marks[rows]), float(groups.prior[rows].mean()), failed[:_EXAMPLES], rows)
            )
    return sorted(found, key=lambda weakness: weakness.score.interval[1])[:_MOST_LISTED]


def _overlap(first: Rows, second: Rows) -> float:
    shared = len(np.intersect1d(first, second, assume_unique=True))
    return shared / (len(first) + len(second) - shared)
