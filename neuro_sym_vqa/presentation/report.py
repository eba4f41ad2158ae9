"""A comparison as one HTML file that opens offline."""

import io
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.presentation.charts import confusion_chart, type_charts
from neuro_sym_vqa.presentation.gallery import Gallery
from neuro_sym_vqa.presentation.main_tables import CAUSES, main_tables
from neuro_sym_vqa.presentation.score_tables import breakdown_tables
from neuro_sym_vqa.presentation.summary import remarks, sources, tally, verdict
from neuro_sym_vqa.presentation.views import data_url
from neuro_sym_vqa.storage.atomic_files import write_text

if TYPE_CHECKING:
    from jinja2 import Environment
    from matplotlib.figure import Figure

STATIC = Path(__file__).with_name("static")

_MOST_VALUES = 20  # in a confusion matrix


@cache
def templates() -> "Environment":
    import jinja2

    loader = jinja2.FileSystemLoader([STATIC.with_name("templates"), STATIC])
    found = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    found.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return found


def write_report(comparison: Comparison, path: Path | str) -> None:
    runs, gallery = comparison.runs, Gallery(comparison)
    published = runs[0].data.folder.published(runs[0].data.vocabulary)
    detections = {comparison.detector_names[run.detector]: run.detection for run in runs if run.detection}
    report = templates().get_template("report.html")
    page = report.render(
        runs=runs,
        tallies=[*map(tally, runs)],
        verdict=verdict(comparison),
        remarks=remarks(comparison),
        origins=sources(comparison),
        tables=main_tables(comparison),
        causes_title=CAUSES,
        gallery=gallery,
        breakdowns=breakdown_tables(comparison),
        charts={kind: _svg(figure) for kind, figure in type_charts(comparison, published.by_type).items()}
        if published
        else {},
        sources=published and published.sources,
        confusions={
            detector: {
                name: _svg(confusion_chart(counts))
                for name, counts in scores.confusions.items()
                if 0 < len({value for pair in counts for value in pair}) <= _MOST_VALUES
            }
            for detector, scores in detections.items()
        },
        data={"sides": comparison.names, "pictures": gallery.pictures, "cards": gallery.cards},
        layers={layer["kind"] for picture in gallery.pictures for layer in picture["layers"]},
        causes=sorted({label for run in runs for label in run.cause_counts}),
    )
    write_text(Path(path), page)


def _svg(figure: "Figure") -> str:
    figure.savefig(content := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return data_url("image/svg+xml", content)
