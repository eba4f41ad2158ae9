"""The report's Matplotlib charts: accuracy beside published figures, and confusion matrices."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.programs.question import QUESTION_TYPES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SIDE_COLORS = ("#2563eb", "#ea580c", "#059669", "#9333ea", "#db2777", "#0891b2")
_PUBLISHED_COLOR = "#cbd5e1"
_AXIS_END = 124  # The space beyond 100% holds each bar's value.


def _new_figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def type_charts(comparison: Comparison, published: Mapping[str, Sequence[float]]) -> dict[str, "Figure"]:
    """Return a bar chart of accuracy for all questions and one for each type, by title.

    `published` has each published model's accuracies in percent: overall, and then for each of `QUESTION_TYPES`.
    """
    labels = [name if len(name) < 28 else f"{name[:12]}...{name[-12:]}" for name in comparison.names]
    charts = {}
    for column, kind in enumerate(("overall", *QUESTION_TYPES)):
        side_scores = (run.overall if kind == "overall" else run.by_type.get(kind) for run in comparison.runs)
        scores = [score for score in side_scores if score]
        if scores:
            published_accuracies = {name: accuracies[column] for name, accuracies in published.items()}
            charts[kind.replace("_", " ")] = _accuracy_chart(labels, scores, published_accuracies)
    return charts


def _accuracy_chart(labels: Sequence[str], scores: Sequence[Score], published: Mapping[str, float]) -> "Figure":
    """Return a bar for each side, with its 95% interval, above a grey bar for each published figure."""
    values = [100 * score.accuracy for score in scores] + [*published.values()]
    colors = [_SIDE_COLORS[i % len(_SIDE_COLORS)] for i in range(len(scores))] + [_PUBLISHED_COLOR] * len(published)
    figure = _new_figure(4.2, 0.7 + 0.27 * len(values))
    axes = figure.subplots()
    axes.barh(range(len(values)), values, color=colors, height=0.72)
    for row, score in enumerate(scores):
        axes.plot(100 * np.array(score.interval), [row, row], "|-", color="black", lw=1, clip_on=False)
    for row, value in enumerate(values):
        axes.text(_AXIS_END, row, f"{value:.1f}", ha="right", va="center", size=9)
    axes.set_yticks(range(len(values)), [*labels, *(f"{name} *" for name in published)], parse_math=False, size=9)
    axes.set(xlim=(0, _AXIS_END), xticks=[0, 50, 100], ylim=(len(values) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    return figure


def confusion_chart(counts: Counter[tuple[str, str]]) -> "Figure":
    """Return a confusion matrix, given the count of each (true, detected) pair of values."""
    values = sorted({value for pair in counts for value in pair})
    matrix = np.array([[counts[true, detected] for detected in values] for true in values])
    figure = _new_figure(3.4, 3.2)
    axes = figure.subplots()
    # The diagonal is green and errors are red, whatever their counts, so that one error shows among thousands.
    shades = np.where(matrix > 0, 2 * np.eye(len(values)) - 1, np.nan)
    axes.imshow(shades, cmap="PiYG", vmin=-2.2, vmax=3.5)
    for (row, column), count in np.ndenumerate(matrix):
        axes.text(column, row, str(count or ""), ha="center", va="center", size=10 if len(values) < 5 else 6.5)
    axes.set_xticks(range(len(values)), values, rotation=45, ha="right", size=9, parse_math=False)
    axes.set_yticks(range(len(values)), values, size=9, parse_math=False)
    axes.set(xlabel="detected", ylabel="true")
    return figure
