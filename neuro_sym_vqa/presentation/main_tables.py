"""The tables that every output of a comparison begins with: scores, differences, outcomes, causes and detection."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from neuro_sym_vqa.evaluation.cases import Outcome
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.evaluation.results import Result
from neuro_sym_vqa.evaluation.skills import skill_of_step
from neuro_sym_vqa.evaluation.weaknesses import skill_label
from neuro_sym_vqa.presentation.cards import expected_text, truncate
from neuro_sym_vqa.presentation.score_tables import main_breakdown_tables, type_table, weakest_table
from neuro_sym_vqa.presentation.tables import Link, Table, format_percent

CAUSES_TITLE = "Why answers were wrong"

_MAX_DIFFERING_ROWS = 10
_MEASURE_LABELS = {
    "yes": "replies that are yes",
    "original_accuracy": "plain accuracy, on the original order of the options",
    "copy_accuracy": "plain accuracy, with each copy as a question",
}

_Cell = str | Link | tuple[str, Link]
"""Plain text, a link that is shown as its count, or a link with a text of its own."""


def main_tables(comparison: Comparison) -> list[Table]:
    """Return the scores and how they differ, the weakest skills, the causes of errors and the detectors' scores.

    A table that has no rows for this comparison is left out.
    """
    tables = [
        type_table(comparison),
        _differences_table(comparison),
        _outcomes_table(comparison),
        _measures_table(comparison),
        *main_breakdown_tables(comparison),
        _consistency_table(comparison),
        *(weakest_table(comparison, side) for side in range(len(comparison.runs))),
        _causes_table(comparison),
        _dropped_steps_table(comparison),
        _detection_table(comparison),
    ]
    return [table for table in tables if table.rows]


def _linked_table(
    title: str,
    header: list[str],
    rows: Sequence[Sequence[_Cell]],
    note: str = "",
    text_columns: tuple[int, ...] = (0,),
) -> Table:
    """Return a table from cells that may be links."""

    def text_and_link(cell: _Cell) -> tuple[str, Link | None]:
        if isinstance(cell, Link):
            return f"{cell.cases:,}", cell
        return (cell, None) if isinstance(cell, str) else cell

    cells = [[*map(text_and_link, row)] for row in rows]
    texts = [[text for text, _ in row] for row in cells]
    links = [[link for _, link in row] for row in cells]
    return Table(title, header, texts, text_columns, links, note)


def _differences_table(comparison: Comparison) -> Table:
    names = comparison.names

    def better_on(side: int, other: int) -> Link:
        questions = comparison.better(side, other)
        return Link(len(questions), group=f"{names[side]} does better than {names[other]}", rows=questions)

    rows: list[list[_Cell]] = []
    for (first, second), difference in comparison.differences.items():
        points = f"{100 * difference.gain:+.1f}"
        interval = f"{100 * difference.low:+.1f} to {100 * difference.high:+.1f}"
        p_value = "< 0.001" if difference.p_value < 0.001 else f"{difference.p_value:.3f}"
        links = better_on(second, first), better_on(first, second)
        rows.append([names[second], names[first], points, interval, p_value, *links])
    note = "Each test and interval is paired, and takes the picture as its unit."
    if len(rows) > 1:
        note += " The p-values are not corrected for the number of pairs."
    header = ["Side", "Against", "Points", "95% interval", "p", "Better on", "Worse on"]
    return _linked_table("Paired differences", header, rows, note, text_columns=(0, 1))


def _outcomes_table(comparison: Comparison) -> Table:
    runs = comparison.runs

    def links(outcome: Outcome) -> list[Link]:
        return [Link(run.outcome_counts[outcome], side, outcome) for side, run in enumerate(runs)]

    rows: list[list[_Cell]] = [
        ["right", *(f"{run.outcome_counts[Outcome.RIGHT]:,}" for run in runs)],
        ["wrong", *links(Outcome.WRONG)],
        ["no answer", *links(Outcome.UNANSWERED)],
        ["all questions", *(f"{run.questions:,}" for run in runs)],
    ]
    note = ""
    if any(run.outcome_counts[Outcome.PARTLY_RIGHT] for run in runs):
        rows.insert(1, ["partly right", *links(Outcome.PARTLY_RIGHT)])
        rows.append(["credit in all", *(f"{run.overall.correct:,.1f}" for run in runs)])
        note = "The score is the credit over the questions. A right answer earns 1, and a partly right one less."
    return _linked_table("Answers", ["Outcome", *comparison.names], rows, note)


def _format_measure(name: str, value: float | None) -> str:
    """Return one of a benchmark's own figures as text. Its name tells its unit, which is mostly a percentage."""
    if value is not None and name.startswith(("distribution", "RMSE")):
        return f"{value:.2f} (lower is better)"
    if value is not None and name.endswith("score"):
        return f"{value:,.1f}"
    return format_percent(value)


def _measures_table(comparison: Comparison) -> Table:
    columns = [{**(run.circular.accuracies() if run.circular else {}), **run.measures} for run in comparison.runs]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = []
    for name in names:
        values = [_format_measure(name, column.get(name)) for column in columns]
        rows.append([_MEASURE_LABELS.get(name, name), *values])
    return Table("The benchmark's other scores", ["Measure", *comparison.names], rows)


def _consistency_table(comparison: Comparison) -> Table:
    def rate_cell(link: Link, total: int) -> _Cell:
        return (f"{format_percent(link.cases / total)} ({link.cases:,} of {total:,})", link) if total else "-"

    contradiction_row: list[_Cell] = ["contradicts itself"]
    description_row: list[_Cell] = ["describes what is absent"]
    for side, (run, name) in enumerate(zip(comparison.runs, comparison.names, strict=True)):
        if consistency := run.consistency:
            link = Link(len(consistency.contradictions), side, "contradiction")
            contradiction_row.append(rate_cell(link, consistency.checked))
            described = consistency.descriptions
            link = Link(len(described), side, group=f"Describes what is absent ({name})", rows=described)
            description_row.append(rate_cell(link, consistency.false_premises))
    note = (
        "The first rate is of the answers that could be checked against a probe's, which differ from side to side. "
        "The second is of the false premises that got a reply. A side that declines everything does well on both."
    )
    rows = [contradiction_row, description_row] if comparison.runs[0].consistency else []
    return _linked_table("Linked probes", ["Rate", *comparison.names], rows, note)


def _causes_table(comparison: Comparison) -> Table:
    runs = comparison.runs
    sides = [*enumerate(runs)]
    header = ["Cause", *comparison.names]
    totals = Counter[str]()
    for run in runs:
        totals.update(run.cause_counts)
    if not (totals or any(run.lucky for run in runs)):
        return Table(CAUSES_TITLE, header, [])
    rows: list[list[_Cell]] = []
    for label in sorted(totals, key=lambda label: (-totals[label], label)):
        rows.append([label, *(Link(run.cause_counts.get(label, 0), side, cause=label) for side, run in sides)])
    rows.append(["all errors", *(Link(len(run.causes), side, "error") for side, run in sides)])
    if any(run.luck_measured for run in runs):
        lucky = (Link(len(run.lucky), side, "lucky") if run.luck_measured else "Not measured" for side, run in sides)
        rows.append(["right only by luck", *lucky])
    return _linked_table(CAUSES_TITLE, header, rows)


def _dropped_steps_table(comparison: Comparison) -> Table:
    rows = []
    for skill in dict.fromkeys(skill for run in comparison.runs for skill in run.dropped_counts):
        label = skill_label(skill)
        row: list[_Cell] = [label]
        for side, (run, name) in enumerate(zip(comparison.runs, comparison.names, strict=True)):
            questions = sorted(i for i, step in run.dropped.items() if skill_of_step(step) == skill)
            row.append(Link(len(questions), side, group=f"Dropped step: {label} ({name})", rows=questions))
        rows.append(row)
    note = "A yes, a no or a small count often fits by chance."
    return _linked_table("Wrong answers that dropping one step would give", ["Step", *comparison.names], rows, note)


def _detection_table(comparison: Comparison) -> Table:
    columns = {
        comparison.detector_names[run.detector]: _detection_column(run.detection.to_dict())
        for run in comparison.runs
        if run.detection
    }
    measures = next(iter(columns.values()), {})
    rows = [[measure, *(column[measure] for column in columns.values())] for measure in measures]
    return Table("Detection", ["Measure", *columns], rows)


def _detection_column(scores: dict[str, Any]) -> dict[str, str]:
    """Return one detector's cells by row label, given its `DetectionScores.to_dict`."""
    fractions = {
        "precision": scores["precision"],
        "recall": scores["recall"],
        "located, by any name": scores["located"],
        **{f"{attribute} right": accuracy for attribute, accuracy in scores["attribute_accuracy"].items()},
        "relations right": scores["relation_accuracy"],
        "scenes exactly right": scores["exact_scenes"],
    }
    if scores["coco_map"] is not None:
        fractions["COCO mAP"] = scores["coco_map"]
    counts = {"pictures": f"{scores['images']:,}", "true objects": f"{scores['true_objects']:,}"}
    return counts | {name: format_percent(fraction, 2) for name, fraction in fractions.items()}


def differing_tables(comparison: Comparison) -> list[Table]:
    """Return a table of the first questions on which the sides disagree, or no table if there are none."""
    rows = []
    for i in comparison.differing[:_MAX_DIFFERING_ROWS]:
        case = comparison.runs[0].groups.cases[i]
        replies = [_reply_cell(run, i) for run in comparison.runs]
        rows.append([truncate(case.question.text, 200), expected_text(case), *replies])
    title = f"The first {len(rows)} of {len(comparison.differing):,} disagreements"
    header = ["Question", "Expected", *comparison.names]
    return [Table(title, header, rows, tuple(range(len(header))))] if rows else []


def _reply_cell(run: Result, i: int) -> str:
    answer = run.answers[i]
    placeholder = "(no reply)" if answer.missing else "-"
    reply = truncate(answer.value or placeholder, 40)
    return f"{reply} (to a copy)" if run.cases[i].question.copy_of else reply
