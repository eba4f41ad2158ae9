"""The bar chart of our accuracies beside the published ones."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from neuro_sym_vqa.toolkit.commands import Score


def comparison_chart(scores: Mapping[str, tuple[Score, float | None]], title: str) -> Figure:
    """Return the chart. `scores` maps each row's name to our score and to the published percentage, if there is one."""
    figure = Figure(figsize=(8, 1.2 + 0.42 * len(scores)), layout="constrained")
    axes = figure.subplots()
    rows = np.arange(len(scores))
    means = np.array([100 * score.accuracy for score, _ in scores.values()])
    intervals = np.array([score.interval for score, _ in scores.values()])  # (rows, 2)
    errors = np.abs(100 * intervals.T - means)
    published = [value or np.nan for _, value in scores.values()]
    for bars in (
        axes.barh(rows - 0.2, means, 0.4, xerr=errors, color="#2563eb", label="Ours, with its 95% interval"),
        axes.barh(rows + 0.2, published, 0.4, color="#cbd5e1", label="Published, fully trained"),
    ):
        axes.bar_label(bars, fmt="%.1f", padding=3, size=8)
    axes.set_yticks(rows, list(scores))
    axes.set(xlim=(0, 105), ylim=(len(scores) - 0.4, -0.6))
    figure.suptitle(title, size=11)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure
