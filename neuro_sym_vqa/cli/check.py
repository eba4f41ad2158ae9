"""`nsvqa check`: check rules on pictures or a video, and write the verdicts in the formats that were asked for."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from neuro_sym_vqa.checking.check import CheckRun
from neuro_sym_vqa.checking.failure_pictures import write_failure_page
from neuro_sym_vqa.checking.findings import summary_tables
from neuro_sym_vqa.checking.picture_rules import PictureRules
from neuro_sym_vqa.checking.result_formats import CSV_COLUMNS, csv_row, junit_xml
from neuro_sym_vqa.checking.rules import Rules
from neuro_sym_vqa.checking.rules_file import RuleBook, read_rule_book
from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, csv_rows, inputs_of, record_output
from neuro_sym_vqa.cli.terminal import note, show_table
from neuro_sym_vqa.collection.export import check_export_folder, export_pictures
from neuro_sym_vqa.collection.scene_source import SceneSource
from neuro_sym_vqa.defaults import PARSER
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.presentation.tables import Table
from neuro_sym_vqa.storage.atomic_files import is_occupied, write_bytes


def check(
    source: Annotated[Path, Argument(help="What to check: a picture, a folder, a data set or a video.")],
    rule: Annotated[
        list[str] | None, Argument(help='Rules, in English or as programs, such as "every person wears a helmet".')
    ] = None,
    rules: options.RulesFile = None,
    texts: Annotated[
        Path | None,
        Option(metavar="FILE", help="A table that gives each picture its own rule, such as its caption or prompt."),
    ] = None,
    detector: Annotated[
        str | None,
        Option(
            metavar="NAME[=PATH]",
            help="What finds the objects. Default: a data set's true boxes, or else one that suits the source.",
        ),
    ] = None,
    data: Annotated[Path | None, Option(metavar="ROOT", help="The data set that the source belongs to.")] = None,
    split: options.Split = None,
    exclude: options.Exclude = None,
    rate: options.Rate = None,
    draw: Annotated[
        Path | None, Option(metavar="DIR", help="Draw each failure, with the objects at fault, into this folder.")
    ] = None,
    table: Annotated[Path | None, Option("--csv", metavar="FILE", help="Write every verdict as CSV.")] = None,
    junit: Annotated[
        Path | None, Option(metavar="FILE", help="Write the results as JUnit XML, for a CI system.")
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report with the failures.")] = None,
    export: options.Export = None,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each picture and rule.")] = False,
    parser: options.ParserName = PARSER,
    vocabulary: options.VocabularyFile = None,
    device: options.Device = "auto",
    overwrite: options.Overwrite = False,
) -> None:
    """Check rules on pictures or a video. The exit status is 0 only if every rule holds."""
    book = (read_rule_book(rules) if rules else RuleBook()).with_texts(rule or ())
    if not (book.rules or texts):
        raise NsvqaError('There is no rule. Give one, such as "every person wears a helmet", or --rules FILE.')
    known_vocabulary = options.vocabulary_in(vocabulary)
    excluded = exclude or ()
    scenes = SceneSource(
        source,
        detector,
        data=data,
        split=split,
        vocabulary=known_vocabulary,
        exclude=excluded,
        rate=rate,
        device=device,
    )
    if scenes.video and (texts or export):
        raise NsvqaError("--texts and --export are for pictures. --draw saves a video's failures.")
    for output, suffix in ((table, ".csv"), (junit, ".xml"), (report, ".html")):
        check_format(output, suffix)
    inputs = [source, rules, texts, vocabulary, *inputs_of(scenes.data, detector or "")]
    check_outputs([table, junit, report], inputs, overwrite)
    check_export_folder(export)
    if draw:
        _check_drawings_folder(draw, scenes.pictures, overwrite)
    parsed = Rules(book, scenes.detection.vocabulary, parser=parser, findable=scenes.detection.native_vocabulary)
    picture_rules = PictureRules(texts, scenes.pictures, parsed) if texts else None
    for parsed_rule in parsed.rules:
        remark = f" ({parsed_rule.note})" if parsed_rule.note else ""
        note(f"{parsed_rule.name}: {parsed_rule.program}{remark}")
    if picture_rules and not book.rules:
        scenes.pictures = [*picture_rules.texts]
    run = CheckRun(scenes, parsed, picture_rules, draw, cards=[] if report else None, failing={} if export else None)
    with csv_rows(table, CSV_COLUMNS) as write_row:
        for record in run.records(with_probabilities=bool(as_json or table)):
            write_row(csv_row(record))
            if as_json:
                print(json.dumps(record), flush=True)
    if junit:
        write_bytes(junit, junit_xml(run.tallies, str(source), scenes.video.damage if scenes.video else None))
    if report:
        tables = summary_tables(run.tallies, bool(scenes.video), None)[::-1]
        if parsed.rules:
            tables = [_readings_table(parsed), *tables]
        write_failure_page(report, f"nsvqa check of {source}", tables, run.cards or ())
    for output in filter(None, (junit, report)):
        record_output(output)
    if export:
        export_pictures(export, (run.failing or {}).items(), scenes.detection.vocabulary, scenes.labels)
    summaries = summary_tables(run.tallies, bool(scenes.video))
    if as_json and not scenes.video:
        summaries = summaries[-1:]  # The JSON lines have named each failing picture.
    for summary in summaries:
        show_table(summary, to_stderr=as_json)
    raise Exit(0 if run.passes else 1)


def _readings_table(rules: Rules) -> Table:
    """Return a table of each rule's text and the program that it was read as."""
    rows = [[rule.name, rule.text, rule.program] for rule in rules.rules]
    return Table("Rules", ["Rule", "Text", "Read as"], rows, (0, 1, 2))


def _check_drawings_folder(folder: Path, pictures: Sequence[Path], overwrite: bool) -> None:
    """Refuse a folder that holds the pictures, or is in use: earlier drawings would pass for this run's failures."""
    if folder.is_dir() and any(picture.resolve().is_relative_to(folder.resolve()) for picture in pictures):
        raise NsvqaError(f"{folder} holds pictures that are being checked. Draw into a folder outside the source.")
    if is_occupied(folder) and not (overwrite and folder.is_dir()):
        raise NsvqaError(f"{folder} is already there, and is not an empty folder. Name another, or pass --overwrite.")
