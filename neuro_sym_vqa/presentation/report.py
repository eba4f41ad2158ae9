"""`write_report`: a comparison as one self-contained HTML file."""

import io
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.presentation.charts import confusion_chart, type_charts
from neuro_sym_vqa.presentation.gallery import Gallery
from neuro_sym_vqa.presentation.main_tables import CAUSES_TITLE, main_tables
from neuro_sym_vqa.presentation.score_tables import breakdown_tables
from neuro_sym_vqa.presentation.summary import comparison_remarks, outcome_summary, provenance_lines, summary_paragraph
from neuro_sym_vqa.presentation.views import data_url
from neuro_sym_vqa.storage.atomic_files import write_text

if TYPE_CHECKING:
    from jinja2 import Environment
    from matplotlib.figure import Figure

STATIC = Path(__file__).with_name("static")

_MAX_CONFUSION_VALUES = 20  # A larger confusion matrix is unreadable.


@cache
def template_environment() -> "Environment":
    """Return the Jinja environment for `templates/`, which can also include the files in `static/`."""
    import jinja2

    loader = jinja2.FileSystemLoader([STATIC.with_name("templates"), STATIC])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def write_report(comparison: Comparison, path: Path | str) -> None:
    """Write a comparison as one HTML file that opens offline.

    The report has the scores, their breakdowns, the causes of errors, and a gallery of the failures with their pictures
    and boxes. The gallery is limited to about 14 MB of pictures and 12 MB of text. If that is not enough, it holds
    a sample of the failures, spread over the causes and the question types.

    Args:
        comparison: What `compare` returned.
        path: The file to write. An existing file is replaced.
    """
    runs = comparison.runs
    gallery = Gallery(comparison)
    published = runs[0].data.folder.published(runs[0].data.vocabulary)
    figures = type_charts(comparison, published.by_type) if published else {}
    template = template_environment().get_template("report.html")
    page = template.render(
        runs=runs,
        tallies=[*map(outcome_summary, runs)],
        verdict=summary_paragraph(comparison),
        remarks=comparison_remarks(comparison),
        provenance=provenance_lines(comparison),
        tables=main_tables(comparison),
        causes_title=CAUSES_TITLE,
        gallery=gallery,
        breakdowns=breakdown_tables(comparison),
        charts={kind: _svg_url(figure) for kind, figure in figures.items()},
        sources=published and published.sources,
        confusions=_confusion_charts(comparison),
        data={"sides": comparison.names, "pictures": gallery.pictures, "cards": gallery.cards},
        layers={layer["kind"] for picture in gallery.pictures for layer in picture["layers"]},
        causes=sorted({label for run in runs for label in run.cause_counts}),
    )
    write_text(Path(path), page)


def _confusion_charts(comparison: Comparison) -> dict[str, dict[str, str]]:
    """Return each confusion matrix as a data URL, by detector and then by attribute."""
    detections = {comparison.detector_names[run.detector]: run.detection for run in comparison.runs if run.detection}
    charts: dict[str, dict[str, str]] = {detector: {} for detector in detections}
    for detector, scores in detections.items():
        for attribute, counts in scores.confusions.items():
            values = {value for pair in counts for value in pair}
            if 0 < len(values) <= _MAX_CONFUSION_VALUES:
                charts[detector][attribute] = _svg_url(confusion_chart(counts))
    return charts


def _svg_url(figure: "Figure") -> str:
    content = io.BytesIO()
    figure.savefig(content, format="svg", metadata={"Date": None, "Creator": None})
    return data_url("image/svg+xml", content)
