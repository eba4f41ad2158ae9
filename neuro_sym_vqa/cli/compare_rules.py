"""`nsvqa compare --rules`"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.backends.loaded_detector import Detection
from neuro_sym_vqa.checking.failure_pictures import MOST_CARDS, Card, marked, write_page
from neuro_sym_vqa.checking.rule_scores import SURE, Agreement, Finding
from neuro_sym_vqa.checking.rules import Rules
from neuro_sym_vqa.checking.rules_file import read_rule_book
from neuro_sym_vqa.checking.zones import Zone
from neuro_sym_vqa.cli.outputs import csv_rows, record_output
from neuro_sym_vqa.cli.terminal import note, show_json, show_table
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.defaults import TRUE_SCENES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.pipeline import load_options
from neuro_sym_vqa.presentation.tables import Table, percent, to_markdown
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.pictures import UnreadablePicture, open_picture
from neuro_sym_vqa.storage.atomic_files import write_text

_LISTED = 10  # labels to look at, in a terminal
_COUNTS = {"pictures": "Pictures", "failures": "True failures", "found": "Found", "false_alarms": "False alarms"}
_COUNTS |= {"missed_failures": "Missed", "unknown": "Unknown"}
_RATES = ("precision", "recall", "agreement")


class Outputs(NamedTuple):
    report: Path | None
    markdown: Path | None
    csv: Path | None
    as_json: bool


def compare_rules(
    data: Dataset,
    file: Path,
    detectors: Sequence[str],
    outputs: Outputs,
    *,
    limit: int | None,
    parser: str,
    device: str,
) -> None:
    if not (book := read_rule_book(file)).rules:
        raise NsvqaError(f"{file} has no rules. Add some under `rules`.")
    options, on_truth = load_options(data, None, device, None), Rules(book, data.vocabulary, parser=parser)
    detections = {spec: Detection(spec, options) for spec in detectors if spec != TRUE_SCENES}
    if not detections:
        raise NsvqaError("Name the detector to set beside the true boxes: --detector gt vs NAME.")
    sides = {
        spec: Agreement(on_truth, Rules(book, own.vocabulary, parser=parser, findable=own.own_vocabulary))
        for spec, own in detections.items()
    }
    for rule in on_truth.rules:
        note(f"{rule.name}: {rule.program}")
    cards, shown = list[Card](), Counter[str]()
    for spec, agreement in sides.items():
        for image, truth, scene in detections[spec].beside_the_truth(limit):
            for finding in agreement.add(image, truth, scene):
                section = ": ".join(filter(None, [spec * (len(sides) > 1), finding.rule, finding.kind]))
                shown[section] += 1
                with suppress(UnreadablePicture):
                    if outputs.report and shown[section] <= MOST_CARDS:
                        cards.append(_card(section, finding, truth, on_truth.zones))
    _write(sides, outputs, cards, f"{file.name} on {data.root}, {data.split}")


def _card(section: str, finding: Finding, truth: SceneGraph, zones: Sequence[Zone]) -> Card:
    blamed = (SceneObject(name=f"{own.cause}: {own.name}", box=own.bbox) for own in finding.blamed if own.bbox)
    picture = marked(open_picture(finding.image), truth, blamed, zones)
    return Card.of(section, finding.image.name, f"{_details(finding)}. The thin boxes are the labels.", picture)


def _details(finding: Finding) -> str:
    said = "; ".join(own.detail for own in finding.blamed)
    return said[:1].upper() + said[1:]


def _cause(finding: Finding) -> tuple[str, str]:
    """Return it with the class of its object."""
    first, *others = finding.blamed
    return ("several faults", "") if others else (first.cause, first.name or "")


def _tables(sides: Mapping[str, Agreement], most: int | None = None) -> Iterator[Table]:
    for spec, side in sides.items():
        scores = {name: score.to_dict() for name, score in side.scores.items()}
        rows = [
            [name, *(f"{own[key]:,}" for key in _COUNTS), *(percent(own[key]) for key in _RATES)]
            for name, own in scores.items()
        ]
        yield Table(f"{spec}, against the true boxes", ["Rule", *_COUNTS.values(), *map(str.title, _RATES)], rows)
        causes = Counter((own.rule, own.kind, *_cause(own)) for own in side.findings if own.rule)
        in_order = sorted(causes.most_common(), key=lambda entry: entry[0][:2])
        if rows := [[*key, f"{count:,}"] for key, count in in_order]:
            yield Table("Causes", ["Rule", "Error", "Cause", "Class", "Pictures"], rows, (0, 1, 2, 3))
        if labels := [[own.image.name, _details(own)] for own in side.findings if not own.rule]:
            remark = f"In {len(labels):,} pictures, the labels differ from a detection with a score of {SURE} or more."
            yield Table("Labels to look at", ["Picture", "Difference"], labels[:most], (0, 1), note=remark)


def _write(sides: Mapping[str, Agreement], outputs: Outputs, cards: Sequence[Card], title: str) -> None:
    scores = [
        {"detector": spec, "rule": name, **score.to_dict()}
        for spec, side in sides.items()
        for name, score in side.scores.items()
    ]
    if outputs.report:
        write_page(outputs.report, title, [*_tables(sides)], cards)
        record_output(outputs.report)
    if outputs.markdown:
        write_text(outputs.markdown, to_markdown([*_tables(sides)]))
        record_output(outputs.markdown)
    with csv_rows(outputs.csv, [*scores[0]]) as write:
        for row in scores:
            write(row)
    for path in filter(None, (outputs.report, outputs.markdown, outputs.csv)):
        note(f"Wrote {path}.")
    if outputs.as_json:
        findings = [{"detector": spec, **own.to_dict()} for spec, side in sides.items() for own in side.findings]
        show_json({"rules": scores, "findings": findings})
    else:
        for table in _tables(sides, _LISTED):
            show_table(table)
