"""Tables that give each side's score on groups of questions: by type, by object, by skill and so on."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.evaluation.groups import Rows
from neuro_sym_vqa.evaluation.results import Result
from neuro_sym_vqa.evaluation.weaknesses import MIN_QUESTIONS, compared_skills, skill_label
from neuro_sym_vqa.presentation.cards import expected_text, truncate
from neuro_sym_vqa.presentation.tables import Link, Table, format_percent

_BREAKDOWN_LABELS = {
    "by_probe": "Kind of question",
    "by_presence": "Presence of the object",
    "by_object_name": "Object asked about",
    "by_operation": "Skill",
    "by_relation": "Relation",
    "by_program_length": "Program length",
    "by_object_size": "Size of the object",
    "by_function": "Final function",
    "by_objects": "Number of objects",
}
# These breakdowns show only their commonest groups. The rest are in the CSV and JSON.
_LONG_TAILED = ("by_object_name", "by_operation", "by_relation")
_MIN_ROW_QUESTIONS = 10
_MAX_ROWS = 100


def _score_cell(score: Score) -> str:
    """Return the accuracy with its interval, such as "90.0% (82.6-94.5)"."""
    low, high = score.interval
    return f"{format_percent(score.accuracy)} ({100 * low:.1f}-{100 * high:.1f})"


def _errors_link(side: int, marks: np.ndarray, group: str, rows: Rows) -> Link:
    """Return the link to a side's errors among a group's questions, which stands beside its score."""
    count = int((marks[rows] == 0).sum())
    text = "1 error" if count == 1 else f"{count:,} errors"
    return Link(count, side, "error", group=group, rows=rows, text=text)


def _score_table(title: str, grouping: str, comparison: Comparison, groups: Mapping[str, Rows], note: str) -> Table:
    """Return a row for each group, with each side's score and the prior. `grouping` heads the first column."""
    runs = comparison.runs
    prior = runs[0].groups.prior
    rows = []
    links = []
    for name, questions in groups.items():
        scores = [_score_cell(Score.of(run.marks[questions])) for run in runs]
        rows.append([name, f"{len(questions):,}", *scores, format_percent(prior[questions].mean())])
        errors = [_errors_link(side, run.marks, f"{grouping}: {name}", questions) for side, run in enumerate(runs)]
        links.append([None, None, *errors])
    return Table(title, [grouping, "Questions", *comparison.names, "Prior"], rows, links=links, note=note)


def type_table(comparison: Comparison) -> Table:
    """Return the overall score, the lenient one, and the score on each type of question."""
    runs = comparison.runs
    groups = runs[0].groups
    metric = runs[0].metric.name
    types = {name.replace("_", " "): rows for name, rows in groups.listed_types.items()}
    note = (
        "The intervals treat questions as independent. The lenient score is ours, and is no benchmark's: it also takes "
        "synonyms and sentences. The prior is the score of the commonest answer to such questions, given blindly."
    )
    title = f"{metric[:1].upper()}{metric[1:]}, with 95% intervals"
    table = _score_table(title, "Question type", comparison, {"overall": np.arange(len(groups.cases)), **types}, note)

    lenient_row = ["overall, lenient", f"{len(groups.cases):,}", *(_score_cell(run.lenient) for run in runs), "-"]
    lenient_links: list[Link | None] = [None, None]
    for side, (run, name) in enumerate(zip(runs, comparison.names, strict=True)):
        errors = np.flatnonzero(run.lenient_marks == 0)
        lenient_links.append(_errors_link(side, run.lenient_marks, f"Errors even leniently ({name})", errors))
    return table._replace(
        rows=[table.rows[0], lenient_row, *table.rows[1:]], links=[table.links[0], lenient_links, *table.links[1:]]
    )


def _breakdown_table(comparison: Comparison, name: str) -> Table:
    """Return the table for one of `QuestionGroups.breakdowns`, with notes on which questions it covers."""
    question_count = comparison.runs[0].questions
    all_groups = comparison.runs[0].groups.breakdowns[name]
    groups = _commonest_groups(all_groups) if name in _LONG_TAILED else all_groups
    covered = len({i for rows in groups.values() for i in rows.tolist()})
    notes = []
    if covered < sum(map(len, groups.values())):
        notes.append("A question may be in several rows.")
    if covered < question_count:
        notes.append(f"These rows cover {covered:,} of the {question_count:,} questions.")
    if len(groups) < len(all_groups):
        notes.append(f"The CSV and JSON also have {len(all_groups) - len(groups):,} rarer rows.")

    def row_label(key: Any) -> str:
        return skill_label(key) if name == "by_operation" else str(key).replace("_", " ")

    grouping = _BREAKDOWN_LABELS[name]
    labelled = {row_label(key): rows for key, rows in groups.items()}
    return _score_table(f"By {grouping.lower()}", grouping, comparison, labelled, " ".join(notes))


def _commonest_groups(groups: Mapping[Any, Rows]) -> dict[Any, Rows]:
    """Return the largest groups, the largest first. Small ones are kept only if all are small."""
    ranked = sorted(groups.items(), key=lambda group: -len(group[1]))
    large = [(key, rows) for key, rows in ranked if len(rows) >= _MIN_ROW_QUESTIONS]
    return dict((large or ranked)[:_MAX_ROWS])


def _main_breakdowns(comparison: Comparison) -> list[str]:
    """Return the breakdowns by probe and by presence, each only if it covers more than half the questions."""
    groups = comparison.runs[0].groups
    sizes = {name: sum(map(len, groups.breakdowns[name].values())) for name in ("by_probe", "by_presence")}
    return [name for name, size in sizes.items() if 2 * size > len(groups.cases)]


def main_breakdown_tables(comparison: Comparison) -> list[Table]:
    """Return the breakdowns that are among the main tables: those of a set of probes, or of one such as POPE."""
    return [_breakdown_table(comparison, name) for name in _main_breakdowns(comparison)]


def breakdown_tables(comparison: Comparison) -> list[Table]:
    """Return the breakdowns that are not among the main tables, except any that does not divide the questions."""
    groups = comparison.runs[0].groups
    main_breakdowns = _main_breakdowns(comparison)
    return [
        _breakdown_table(comparison, name)
        for name in _BREAKDOWN_LABELS
        if name not in main_breakdowns
        and any(len(rows) < len(groups.cases) for rows in groups.breakdowns[name].values())
    ]


def weakest_table(comparison: Comparison, side: int) -> Table:
    """Return one side's weakest skills, each with a question that it got wrong."""
    run = comparison.runs[side]
    rows = []
    links = []
    for weakness in run.weakest:
        score = weakness.score
        example = _example_text(run, weakness.examples[0])
        rows.append(
            [weakness.skill, f"{score.questions:,}", _score_cell(score), format_percent(weakness.prior), example]
        )
        links.append([None, None, _errors_link(side, run.marks, f"Weak: {weakness.skill}", weakness.rows)])
    note = (
        "Each scores lower than the other questions beyond chance, allowing for the "
        f"{len(compared_skills(run.groups)):,} skills and objects with {MIN_QUESTIONS} questions or more "
        "that were compared."
    )
    header = ["Skill", "Questions", "Score", "Prior", "Example"]
    return Table(f"Weakest skills of {comparison.names[side]}", header, rows, (0, 4), links, note)


def _example_text(run: Result, i: int) -> str:
    case = run.cases[i]
    reply = truncate(run.answers[i].value or "no answer", 40)
    return f"{truncate(case.question.text, 200)} Got: {reply}. Expected: {expected_text(case)}."
