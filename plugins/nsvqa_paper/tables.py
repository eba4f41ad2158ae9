"""Writing an experiment's results as a table and a chart, beside the published figures."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean, stdev

from neuro_sym_vqa.toolkit.commands import Result, Score, Table, to_markdown
from neuro_sym_vqa.toolkit.files import atomic_file, read_text, write_text
from neuro_sym_vqa.toolkit.programs import QUESTION_TYPES
from nsvqa_paper.experiments import PARTS, Row


def write_results(out: Path, name: str, results: Mapping[Row, Sequence[Result]], folders: Mapping[Row, Path]) -> Table:
    """Write NAME.md and NAME.png into the folder `out`, and return the table.

    Args:
        out: The output folder.
        name: The part's key in `PARTS`.
        results: Each row's results, one for each seed.
        folders: The folder of one of each row's runs, whose log gives the steps and the time.
    """
    from nsvqa_paper.chart import comparison_chart  # matplotlib is slow to import

    first_row = next(iter(results.values()))
    title = f"{PARTS[name].title}: accuracy (%) on {first_row[0].questions:,} questions, {len(first_row)} seed(s)"
    metrics = ["precision", "recall"] if name == "detector" else []
    columns = ["row", "published", "ours", "95% interval", *QUESTION_TYPES, *metrics, "steps", "minutes"]
    rows = [
        [*_accuracy_cells(row, runs), *_detection_cells(runs, metrics), *_cost_cells(folders[row])]
        for row, runs in results.items()
    ]
    table = Table(title, [column.replace("_", " ").capitalize() for column in columns], rows)
    write_text(out / f"{name}.md", to_markdown([table]))
    scores = {row.name: (_mean_score(runs), row.published) for row, runs in results.items()}
    chart = comparison_chart(scores, title)
    with atomic_file(out / f"{name}.png") as scratch:
        chart.savefig(scratch, dpi=100)
    return table


def _mean_score(runs: Sequence[Result]) -> Score:
    """Return the mean over seeds. They are scored on the same questions, so more seeds do not narrow the interval."""
    return Score(runs[0].questions, round(mean(run.overall.correct for run in runs)))


def _accuracy_cells(row: Row, runs: Sequence[Result]) -> list[str]:
    """Return the row's name, the published accuracy, ours with its interval, and ours by question type."""
    accuracies = [100 * run.accuracy for run in runs]
    low, high = _mean_score(runs).interval
    spread = f" ± {stdev(accuracies):.1f}" if len(runs) > 1 else ""
    by_type = [
        f"{mean(100 * run.by_type[kind].accuracy for run in runs):.1f}" if kind in runs[0].by_type else "-"
        for kind in QUESTION_TYPES
    ]
    return [
        row.name,
        str(row.published or "-"),
        f"{mean(accuracies):.1f}{spread}",
        f"{100 * low:.1f}-{100 * high:.1f}",
        *by_type,
    ]


def _detection_cells(runs: Sequence[Result], metrics: Sequence[str]) -> list[str]:
    """Return the mean of each detection metric over the seeds."""
    scores = [run.detection.to_dict() for run in runs if run.detection]
    return [f"{mean(score[metric] or 0 for score in scores):.3f}" if scores else "-" for metric in metrics]


def _cost_cells(run: Path) -> list[str]:
    """Return the steps and the minutes that a run took, from its log."""
    from neuro_sym_vqa.nn import LOG  # it imports torch

    last_entry = json.loads(read_text(run / LOG).splitlines()[-1])
    return [f"{last_entry['step']:,}", f"{last_entry['seconds'] / 60:.1f}"]
