"""`nsvqa compare`: score each pair of a detector and a reasoner on the same questions."""

from pathlib import Path
from typing import Annotated

from typer import Option

from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.compare_rules import Outputs, compare_rules
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, inputs_of, record_output
from neuro_sym_vqa.cli.terminal import note, say, show_json, show_table
from neuro_sym_vqa.defaults import NETWORKS, PARSER, RULES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.evaluation.compare import compare as score
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.pipeline import default_detector
from neuro_sym_vqa.presentation.main_tables import differing_tables, main_tables
from neuro_sym_vqa.presentation.report import write_report
from neuro_sym_vqa.presentation.score_tables import breakdown_tables
from neuro_sym_vqa.presentation.spreadsheet import to_csv
from neuro_sym_vqa.presentation.summary import comparison_remarks, provenance_lines, summary_paragraph
from neuro_sym_vqa.presentation.tables import to_markdown
from neuro_sym_vqa.scene.vocabulary import CLEVR
from neuro_sym_vqa.storage.atomic_files import write_text


def compare(
    detector: Annotated[
        list[str] | None,
        Option(metavar="A [vs B ...]", help=f"The detectors to compare. {options.DETECTOR_DEFAULT_HELP}"),
    ] = None,
    reasoner: Annotated[
        list[str] | None,
        Option(
            metavar="A [vs B ...]",
            help="The reasoners to compare. Default: rn vs rules, or only rules if the data has no CLEVR class.",
        ),
    ] = None,
    data: options.Data = None,
    split: options.Split = None,
    questions: options.Questions = None,
    rules: options.RulesFile = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report with each failure.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Write every table as Markdown.")] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write the scores and the causes of errors as CSV.")
    ] = None,
    parser: options.ParserName = PARSER,
    vocabulary: options.VocabularyFile = None,
    limit: options.Limit = None,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    json: options.Json = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Score detectors and reasoners side by side, and say why answers were wrong.

    With --rules, compare each detector's verdicts on those rules with the verdicts from the true boxes.
    """
    dataset = options.open_data(data, split, questions, vocabulary)
    if rules and (reasoner or questions):
        raise NsvqaError("--rules are checked exactly, so they take no --reasoner or --questions. Leave those out.")
    networks = NETWORKS[:1] if CLEVR.shares_a_class(dataset.vocabulary) else ()
    detectors = detector or [default_detector(dataset)]
    reasoners = reasoner or [*networks, RULES]
    for output, suffix in ((report, ".html"), (markdown, ".md"), (csv, ".csv")):
        check_format(output, suffix)
    check_outputs([report, markdown, csv], [vocabulary, rules, *inputs_of(dataset, *detectors, *reasoners)], overwrite)
    if rules:
        outputs = Outputs(report, markdown, csv, json)
        return compare_rules(dataset, rules, detectors, outputs, limit=limit, parser=parser, device=device)
    comparison = score(dataset, detectors, reasoners, limit=limit, seed=seed, device=device, parser=parser)
    # Files come first, so that they are written even if the reader of the output stops early.
    if markdown:
        tables = main_tables(comparison) + breakdown_tables(comparison) + differing_tables(comparison)
        write_text(
            markdown,
            to_markdown(
                tables, [summary_paragraph(comparison), *comparison_remarks(comparison), *provenance_lines(comparison)]
            ),
        )
        record_output(markdown)
    if csv:
        write_text(csv, to_csv(comparison))
        record_output(csv)
    if report:
        write_report(comparison, report)
        record_output(report)
    if json:
        show_json(comparison.to_dict())
    else:
        show_comparison(comparison)
    for path in filter(None, (markdown, csv, report)):
        note(f"Wrote {path}.")


def show_comparison(comparison: Comparison) -> None:
    """Print a comparison's main tables, its summary and where its inputs came from."""
    for table in main_tables(comparison) + differing_tables(comparison):
        show_table(table)
    for line in (summary_paragraph(comparison), *comparison_remarks(comparison), "", *provenance_lines(comparison)):
        say(line)
