"""`nsvqa predict`: answer a file of questions, and write the answers or a benchmark's submission file."""

import csv
import io
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, inputs_of, record_output
from neuro_sym_vqa.cli.terminal import note
from neuro_sym_vqa.defaults import PARSER, RULES
from neuro_sym_vqa.errors import unknown_name_error
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.pipeline import Pipeline, default_detector
from neuro_sym_vqa.presentation.tables import escape_formula
from neuro_sym_vqa.presentation.views import objects_view
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import escape_unprintable
from neuro_sym_vqa.storage.atomic_files import write_text

_OPTIONAL_FIELDS = ("reason", "confidence", "via", "note", "guess")
_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def predict(
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the answers to this .jsonl, .csv or .tsv file. Default: standard output."),
    ] = None,
    form: Annotated[
        str | None,
        Option(
            "--format", metavar="NAME", help="Write a benchmark's submission file instead: gqa, vqa, pope or daquar."
        ),
    ] = None,
    data: options.Data = None,
    split: options.Split = None,
    questions: options.Questions = None,
    detector: options.DetectorByData = None,
    reasoner: options.ReasonerName = RULES,
    parser: options.ParserName = PARSER,
    vocabulary: options.VocabularyFile = None,
    limit: options.Limit = None,
    device: options.Device = "auto",
    overwrite: options.Overwrite = False,
) -> None:
    """Answer a file of questions, and write the answers. The file needs no true answers or programs."""
    dataset = options.open_data(data, split, questions, vocabulary)
    detector = detector or default_detector(dataset)
    check_format(out, *([".json", ".txt"] if form else [".jsonl", *_DELIMITERS]))
    writers = {name: plugin.submission for name, plugin in Registry().formats.items() if plugin.submission}
    if form and form not in writers:
        raise unknown_name_error("submission format", form, writers)
    padding = [*dataset.folder.padding(dataset.split)] if form else []
    if form:  # fail now, and not after every question is answered
        writers[form]([(question, None) for question in dataset.questions_to_answer])
    check_outputs([out], [vocabulary, *inputs_of(dataset, detector, reasoner)], overwrite)
    shows_programs = parser != PARSER  # nothing else shows how another parser took a question
    pipeline = Pipeline(detector, reasoner, data=dataset, device=device, parser=parser)
    records = [_answer_record(question, answer, shows_programs) for question, answer in pipeline.predict(limit)]
    if form:
        answered = [(q, record["answer"]) for q, record in zip(dataset.questions_to_answer, records, strict=False)]
        answered_ids = {question.id for question, _ in answered}
        text = writers[form](answered + [(question, None) for question in padding if question.id not in answered_ids])
    elif delimiter := out and _DELIMITERS.get(out.suffix.lower()):
        text = _delimited_text(records, delimiter, shows_programs)
    else:
        text = "".join(json.dumps(record) + "\n" for record in records)
    if out:
        write_text(out, text)
        record_output(out)
    else:
        sys.stdout.write(text)
    reasons = Counter(record["reason"] for record in records if record["answer"] is None)
    note(f"Answered {len(records) - reasons.total():,} of {len(records):,} questions.")
    for reason, count in reasons.most_common(3):
        note(f"  {count:,}: {reason}")


def _answer_record(question: Question, answer: Answer, shows_programs: bool) -> dict[str, Any]:
    """Return one line of the output. Optional fields without a value are left out."""
    record: dict[str, Any] = {"question_index": question.index}
    if question.id:
        record["question_id"] = question.id
    record["answer"] = answer.value
    record |= {name: value for name in _OPTIONAL_FIELDS if (value := getattr(answer, name)) is not None}
    if shows_programs and answer.trace:
        record["program"] = str(answer.trace.program)
    if _asks_for_objects(answer):
        record["objects"] = objects_view(answer.objects)
    if answer.counterexamples:
        record["counterexamples"] = objects_view(answer.counterexamples)
    return record


def _asks_for_objects(answer: Answer) -> bool:
    """Return whether the question asks for objects, as "Which cups are red?" does."""
    last = answer.trace.program.steps[-1] if answer.trace and answer.value else None
    return last is not None and (last.operation == "listed" or last.output.item is Type.OBJECT or last.output.is_list)


def _delimited_text(records: list[dict[str, Any]], delimiter: str, shows_programs: bool) -> str:
    """Return the records as CSV or TSV, with text escaped so that a spreadsheet cannot take it for a formula."""
    out = io.StringIO()
    id_column = ["question_id"] if any("question_id" in record for record in records) else []
    columns = ["question_index", *id_column, "answer", *_OPTIONAL_FIELDS, *(["program"] if shows_programs else [])]
    writer = csv.DictWriter(out, columns, delimiter=delimiter, extrasaction="ignore")
    writer.writeheader()
    for record in records:
        writer.writerow(
            {
                key: escape_formula(escape_unprintable(cell)) if isinstance(cell, str) else cell
                for key, cell in record.items()
            }
        )
    return out.getvalue()
