"""A comparison as CSV in long format: one figure a row, identified by the columns `name`, `table` and `group`."""

import csv
import io
from collections.abc import Iterator
from typing import Any

import numpy as np

from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.evaluation.groups import score_groups
from neuro_sym_vqa.evaluation.results import Result
from neuro_sym_vqa.presentation.tables import escape_formula

_PROVENANCE_COLUMNS = ("data", "split", "command", "version", "weights")
_COLUMNS = (
    *("detector", "reasoner", "table", "group", "questions", "correct", "accuracy", "low", "high", "prior"),
    *_PROVENANCE_COLUMNS,
    *("name", "metric", "caveat", "value", "p_value"),
)

_Row = dict[str, Any]


def to_csv(comparison: Comparison) -> str:
    """Return CSV with a row for each side and each of its scores, counts and differences."""
    output = io.StringIO()
    writer = csv.DictWriter(output, _COLUMNS)
    writer.writeheader()
    for side, (run, name) in enumerate(zip(comparison.runs, comparison.names, strict=True)):
        side_columns = {
            "detector": run.detector,
            "reasoner": run.reasoner,
            "name": name,
            "metric": run.metric.name,
            "caveat": " ".join(filter(None, [run.metric.caveat, *run.caveats])),
            **{key: run.provenance[key] for key in _PROVENANCE_COLUMNS},
        }
        for row in (*_score_rows(run), *_count_rows(run), *_measure_rows(run), *_difference_rows(comparison, side)):
            writer.writerow({column: _format_cell(column, value) for column, value in (side_columns | row).items()})
    return output.getvalue()


def _format_cell(column: str, value: object) -> object:
    if isinstance(value, str):
        return escape_formula(value)
    if column == "p_value":
        return f"{value:.6g}"
    return f"{value:.6f}" if isinstance(value, float) else value


def _score_row(table: str, group: object, score: Score, prior: float) -> _Row:
    low, high = score.interval
    figures = {**score._asdict(), "accuracy": score.accuracy, "low": low, "high": high, "prior": prior}
    return {"table": table, "group": str(group), **figures}


def _score_rows(run: Result) -> Iterator[_Row]:
    """Yield the score on each group of each breakdown, the lenient score and the weakest skills."""
    prior = run.groups.prior
    breakdowns = {"by_type": {"overall": np.arange(run.questions), **run.groups.listed_types}, **run.groups.breakdowns}
    for table, groups in breakdowns.items():
        for key, score in score_groups(groups, run.marks).items():
            yield _score_row(table, key, score, prior[groups[key]].mean())
    yield _score_row("lenient", "overall", run.lenient, prior.mean())
    for weakness in run.weakest:
        yield _score_row("weakest", weakness.skill, weakness.score, weakness.prior)


def _count_rows(run: Result) -> Iterator[_Row]:
    """Yield the numbers of questions by outcome, by cause of error and so on."""
    for outcome, count in run.outcome_counts.items():
        has_outcome = [other is outcome for other in run.outcomes]
        credit = Score.of(run.marks[has_outcome]).correct
        yield {"table": "outcomes", "group": outcome.value, "questions": count, "correct": credit}
    error_counts = {
        "causes": run.cause_counts,
        "dropped_steps": run.dropped_counts,
        "unanswered": {"overall": run.unanswered},
        "missing": {"overall": run.missing},
    }
    for table, counts in error_counts.items():
        for group, count in counts.items():
            yield {"table": table, "group": group, "questions": count, "correct": 0}
    other_counts = {"left_out": run.left_out, "consistency": run.consistency.counts() if run.consistency else {}}
    for table, counts in other_counts.items():
        for group, count in counts.items():
            yield {"table": table, "group": group, "questions": count}


def _measure_rows(run: Result) -> Iterator[_Row]:
    """Yield the benchmark's own figures, and the plain accuracies behind a CircularEval score."""
    tables = {"measures": run.measures, "circular": run.circular.accuracies() if run.circular else {}}
    for table, measures in tables.items():
        for name, value in measures.items():
            yield {"table": table, "group": name, "value": float(value)}


def _difference_rows(comparison: Comparison, side: int) -> Iterator[_Row]:
    """Yield this side's accuracy minus that of each earlier side, whose name is the row's group."""
    for earlier in range(side):
        gain, low, high, p_value = comparison.differences[earlier, side]
        figures = {"value": gain, "low": low, "high": high, "p_value": p_value}
        yield {"table": "difference", "group": comparison.names[earlier], **figures}
