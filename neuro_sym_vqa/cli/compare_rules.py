"""`nsvqa compare --rules`: how often a detector's boxes give the same verdicts on rules as the true boxes do."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.backends.loaded_detector import LoadedDetector
from neuro_sym_vqa.checking.failure_pictures import MAX_CARDS, FailureCard, draw_failure, write_failure_page
from neuro_sym_vqa.checking.rule_scores import CONFIDENT_SCORE, Finding, RuleAgreement
from neuro_sym_vqa.checking.rules import Rules
from neuro_sym_vqa.checking.rules_file import read_rule_book
from neuro_sym_vqa.checking.zones import Zone
from neuro_sym_vqa.cli.outputs import csv_rows, record_output
from neuro_sym_vqa.cli.terminal import note, show_json, show_table
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.defaults import TRUE_SCENES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.pipeline import build_load_options
from neuro_sym_vqa.presentation.tables import Table, format_percent, to_markdown
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.pictures import UnreadablePicture, open_picture
from neuro_sym_vqa.storage.atomic_files import write_text

_MAX_LISTED_LABELS = 10  # doubtful labels that are printed; files have all of them
_COUNTS = {
    "pictures": "Pictures",
    "failures": "True failures",
    "found": "Found",
    "false_alarms": "False alarms",
    "missed_failures": "Missed",
    "unknown": "Unknown",
}
_RATES = ("precision", "recall", "agreement")


class Outputs(NamedTuple):
    """The files to write, and whether to print JSON instead of tables."""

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
    """Check the rules in `file` on the true boxes and on each detector's, and report where the verdicts differ."""
    if not (book := read_rule_book(file)).rules:
        raise NsvqaError(f"{file} has no rules. Add some under `rules`.")
    options = build_load_options(data, None, device, None)
    truth_rules = Rules(book, data.vocabulary, parser=parser)
    detections = {spec: LoadedDetector(spec, options) for spec in detectors if spec != TRUE_SCENES}
    if not detections:
        raise NsvqaError("Name the detector to set beside the true boxes: --detector gt vs NAME.")
    agreements = {
        spec: RuleAgreement(
            truth_rules, Rules(book, detection.vocabulary, parser=parser, findable=detection.native_vocabulary)
        )
        for spec, detection in detections.items()
    }
    for rule in truth_rules.rules:
        note(f"{rule.name}: {rule.program}")
    cards: list[FailureCard] = []
    findings_per_section = Counter[str]()
    for spec, agreement in agreements.items():
        detector_title = spec if len(agreements) > 1 else ""
        for image, truth, scene in detections[spec].pair_with_ground_truth(limit):
            for finding in agreement.add(image, truth, scene):
                section = ": ".join(filter(None, [detector_title, finding.rule, finding.kind]))
                findings_per_section[section] += 1
                with suppress(UnreadablePicture):
                    if outputs.report and findings_per_section[section] <= MAX_CARDS:
                        cards.append(_card(section, finding, truth, truth_rules.zones))
    _write_results(agreements, outputs, cards, f"{file.name} on {data.root}, {data.split}")


def _card(section: str, finding: Finding, truth: SceneGraph, zones: Sequence[Zone]) -> FailureCard:
    """Return the report's card for a finding: its picture, with the labels and the objects at fault drawn on it."""
    blamed = (
        SceneObject(name=f"{fault.cause}: {fault.name}", box=fault.bbox) for fault in finding.blamed if fault.bbox
    )
    picture = draw_failure(open_picture(finding.image), truth, blamed, zones)
    return FailureCard.of(section, finding.image.name, f"{_details(finding)}. The thin boxes are the labels.", picture)


def _details(finding: Finding) -> str:
    """Return a sentence, without its full stop, on what was wrong with each object at fault."""
    details = "; ".join(fault.detail for fault in finding.blamed)
    return details[:1].upper() + details[1:]


def _cause(finding: Finding) -> tuple[str, str]:
    """Return a finding's cause and the class of the object at fault. Several faults have no class."""
    first, *others = finding.blamed
    return ("several faults", "") if others else (first.cause, first.name or "")


def _tables(agreements: Mapping[str, RuleAgreement], max_labels: int | None = None) -> Iterator[Table]:
    """Yield each detector's tables: its scores, the causes of its errors, and up to `max_labels` doubtful labels."""
    for spec, agreement in agreements.items():
        rows = []
        for name, score in agreement.scores.items():
            figures = score.to_dict()
            rows.append(
                [name, *(f"{figures[key]:,}" for key in _COUNTS), *(format_percent(figures[key]) for key in _RATES)]
            )
        yield Table(f"{spec}, against the true boxes", ["Rule", *_COUNTS.values(), *map(str.title, _RATES)], rows)

        findings = agreement.findings
        causes = Counter((finding.rule, finding.kind, *_cause(finding)) for finding in findings if finding.rule)
        by_rule_and_error = sorted(causes.most_common(), key=lambda entry: entry[0][:2])
        if rows := [[*key, f"{count:,}"] for key, count in by_rule_and_error]:
            yield Table("Causes", ["Rule", "Error", "Cause", "Class", "Pictures"], rows, (0, 1, 2, 3))

        if labels := [[finding.image.name, _details(finding)] for finding in findings if not finding.rule]:
            detection = f"a detection with a score of {CONFIDENT_SCORE} or more"
            remark = f"In {len(labels):,} pictures, the labels differ from {detection}."
            yield Table("Labels to look at", ["Picture", "Difference"], labels[:max_labels], (0, 1), note=remark)


def _write_results(
    agreements: Mapping[str, RuleAgreement], outputs: Outputs, cards: Sequence[FailureCard], title: str
) -> None:
    """Write the files that were asked for, and print the scores."""
    scores = [
        {"detector": spec, "rule": name, **score.to_dict()}
        for spec, agreement in agreements.items()
        for name, score in agreement.scores.items()
    ]
    if outputs.report:
        write_failure_page(outputs.report, title, [*_tables(agreements)], cards)
        record_output(outputs.report)
    if outputs.markdown:
        write_text(outputs.markdown, to_markdown([*_tables(agreements)]))
        record_output(outputs.markdown)
    with csv_rows(outputs.csv, [*scores[0]]) as write_row:
        for row in scores:
            write_row(row)
    for path in filter(None, (outputs.report, outputs.markdown, outputs.csv)):
        note(f"Wrote {path}.")
    if outputs.as_json:
        findings = [
            {"detector": spec, **finding.to_dict()}
            for spec, agreement in agreements.items()
            for finding in agreement.findings
        ]
        show_json({"rules": scores, "findings": findings})
    else:
        for table in _tables(agreements, _MAX_LISTED_LABELS):
            show_table(table)
