"""`nsvqa check`"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from neuro_sym_vqa.checking.check import Check
from neuro_sym_vqa.checking.failure_pictures import write_page
from neuro_sym_vqa.checking.findings import summary_tables
from neuro_sym_vqa.checking.picture_rules import OwnTexts
from neuro_sym_vqa.checking.result_formats import CSV_COLUMNS, csv_row, junit_xml
from neuro_sym_vqa.checking.rules import Rules
from neuro_sym_vqa.checking.rules_file import RuleBook, read_rule_book
from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, csv_rows, inputs_of, record_output
from neuro_sym_vqa.cli.terminal import note, show_table
from neuro_sym_vqa.collection.export import check_export_folder, export_pictures
from neuro_sym_vqa.collection.scene_source import Source
from neuro_sym_vqa.defaults import PARSER
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.presentation.tables import Table
from neuro_sym_vqa.storage.atomic_files import is_occupied, write_bytes


def check(
    source: Annotated[Path, Argument(help="A picture, a folder, a data set or a video.")],
    rule: Annotated[list[str] | None, Argument(help='Such as "every person wears a helmet", or a program.')] = None,
    rules: o.RulesFile = None,
    texts: Annotated[Path | None, Option(metavar="FILE", help="A table that gives each picture its own rule.")] = None,
    detector: Annotated[
        str | None, Option(metavar="NAME[=PATH]", help="Default: a data set's true boxes, or the one that suits it.")
    ] = None,
    data: Annotated[Path | None, Option(metavar="ROOT", help="The data set that the source belongs to.")] = None,
    split: o.Split = None,
    exclude: o.Exclude = None,
    rate: o.Rate = None,
    draw: Annotated[Path | None, Option(metavar="DIR", help="Draw each failure, with the objects at fault.")] = None,
    table: Annotated[Path | None, Option("--csv", metavar="FILE", help="Write every verdict as CSV.")] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report with the failures.")] = None,
    export: o.Export = None,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each picture and rule.")] = False,
    parser: o.ParserName = PARSER,
    vocabulary: o.VocabularyFile = None,
    device: o.Device = "auto",
    overwrite: o.Overwrite = False,
) -> None:
    """Check rules on pictures or a video. The exit status is 0 only if every rule holds."""
    book = (read_rule_book(rules) if rules else RuleBook()).with_texts(rule or ())
    if not (book.rules or texts):
        raise NsvqaError('There is no rule. Give one, such as "every person wears a helmet", or --rules FILE.')
    words, excluded = o.vocabulary_in(vocabulary), exclude or ()
    opened = Source(
        source, detector, data=data, split=split, vocabulary=words, exclude=excluded, rate=rate, device=device
    )
    if opened.video and (texts or export):
        raise NsvqaError("--texts and --export are for pictures. --draw saves a video's failures.")
    for output, suffix in ((table, ".csv"), (junit, ".xml"), (report, ".html")):
        check_format(output, suffix)
    inputs = [source, rules, texts, vocabulary, *inputs_of(opened.data, detector or "")]
    check_outputs([table, junit, report], inputs, overwrite)
    check_export_folder(export)
    if draw:
        _check_drawings_folder(draw, opened.pictures, overwrite)
    parsed = Rules(book, opened.detection.vocabulary, parser=parser, findable=opened.detection.own_vocabulary)
    own_texts = OwnTexts(texts, opened.pictures, parsed) if texts else None
    readings = Table(
        "Rules", ["Rule", "Text", "Read as"], [[r.name, r.text, r.program] for r in parsed.rules], (0, 1, 2)
    )
    for one in parsed.rules:
        note(f"{one.name}: {one.program}" + (f" ({one.note})" if one.note else ""))
    if own_texts and not book.rules:
        opened.pictures = [*own_texts.texts]
    run = Check(opened, parsed, own_texts, draw, cards=[] if report else None, failing={} if export else None)
    with csv_rows(table, CSV_COLUMNS) as write:
        for record in run.records(with_probabilities=bool(as_json or table)):
            write(csv_row(record))
            if as_json:
                print(json.dumps(record), flush=True)
    if junit:
        write_bytes(junit, junit_xml(run.tallies, str(source), opened.video.damage if opened.video else None))
    if report:
        tables = summary_tables(run.tallies, bool(opened.video), None)[::-1]
        write_page(report, f"nsvqa check of {source}", [readings, *tables][not parsed.rules :], run.cards or ())
    for output in filter(None, (junit, report)):
        record_output(output)
    if export:
        export_pictures(export, (run.failing or {}).items(), opened.detection.vocabulary, opened.labels)
    for summary in summary_tables(run.tallies, bool(opened.video))[-1 if as_json and not opened.video else 0 :]:
        show_table(summary, to_stderr=as_json)
    raise Exit(0 if run.passes else 1)


def _check_drawings_folder(folder: Path, pictures: Sequence[Path], overwrite: bool) -> None:
    """Earlier drawings would pass for failures of this run."""
    if folder.is_dir() and any(own.resolve().is_relative_to(folder.resolve()) for own in pictures):
        raise NsvqaError(f"{folder} holds pictures that are being checked. Draw into a folder outside the source.")
    if is_occupied(folder) and not (overwrite and folder.is_dir()):
        raise NsvqaError(f"{folder} is already there, and is not an empty folder. Name another, or pass --overwrite.")
