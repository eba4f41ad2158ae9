"""`nsvqa predict`"""

import csv
import io
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, inputs_of, record_output
from neuro_sym_vqa.cli.terminal import note
from neuro_sym_vqa.defaults import PARSER, RULES
from neuro_sym_vqa.errors import unknown_name
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.pipeline import Pipeline, default_detector
from neuro_sym_vqa.presentation.tables import as_cell
from neuro_sym_vqa.presentation.views import objects_view
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.runtime.progress import plain
from neuro_sym_vqa.storage.atomic_files import write_text

_EXTRAS = ("reason", "confidence", "via", "note", "guess")
_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def predict(
    out: Annotated[
        Path | None, Option(metavar="FILE", help="JSON Lines, .csv or .tsv. Default: standard output.")
    ] = None,
    form: Annotated[
        str | None, Option("--format", metavar="NAME", help="Write the submission file of gqa, vqa, pope or daquar.")
    ] = None,
    data: o.Data = None,
    split: o.Split = None,
    questions: o.Questions = None,
    detector: o.DetectorByData = None,
    reasoner: o.ReasonerName = RULES,
    parser: o.ParserName = PARSER,
    vocabulary: o.VocabularyFile = None,
    limit: o.Limit = None,
    device: o.Device = "auto",
    overwrite: o.Overwrite = False,
) -> None:
    """Answer a file of questions, which needs no answers or programs."""
    dataset = o.open_data(data, split, questions, vocabulary)
    detector = detector or default_detector(dataset)
    check_format(out, *([".json", ".txt"] if form else [".jsonl", *_DELIMITERS]))
    writers = {name: plugin.submission for name, plugin in Registry().formats.items() if plugin.submission}
    if form and form not in writers:
        raise unknown_name("submission format", form, writers)
    padding = [*dataset.folder.padding(dataset.split)] if form else []
    if form:  # fail now, and not after every question is answered
        writers[form]([(question, None) for question in dataset.questions_to_answer])
    check_outputs([out], [vocabulary, *inputs_of(dataset, detector, reasoner)], overwrite)
    records: list[dict[str, Any]] = []
    shows_programs = parser != PARSER  # nothing else shows how another parser took a question
    for question, answer in Pipeline(detector, reasoner, data=dataset, device=device, parser=parser).predict(limit):
        given = {name: value for name in _EXTRAS if (value := getattr(answer, name)) is not None}
        if shows_programs and answer.trace:
            given["program"] = str(answer.trace.program)
        if _gives_objects(answer):
            given["objects"] = objects_view(answer.objects)
        if answer.counterexamples:
            given["counterexamples"] = objects_view(answer.counterexamples)
        named = {"question_id": question.id} if question.id else {}
        records.append({"question_index": question.index, **named, "answer": answer.value, **given})
    if form:
        answered = [(q, record["answer"]) for q, record in zip(dataset.questions_to_answer, records, strict=False)]
        listed = {question.id for question, _ in answered}
        text = writers[form](answered + [(question, None) for question in padding if question.id not in listed])
    elif delimiter := out and _DELIMITERS.get(out.suffix.lower()):
        text = _table(records, delimiter, shows_programs)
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


def _gives_objects(answer: Answer) -> bool:
    """Return whether objects were asked for, and are not only what the answer is about."""
    last = answer.trace.program.steps[-1] if answer.trace and answer.value else None
    return last is not None and (last.operation == "listed" or last.output.item is Type.OBJECT or last.output.is_list)


def _table(records: list[dict[str, Any]], delimiter: str, shows_programs: bool) -> str:
    out = io.StringIO()
    named = ["question_id"] if any("question_id" in record for record in records) else []
    columns = ["question_index", *named, "answer", *_EXTRAS, *(["program"] if shows_programs else [])]
    writer = csv.DictWriter(out, columns, delimiter=delimiter, extrasaction="ignore")
    writer.writeheader()
    writer.writerows({k: as_cell(plain(v)) if isinstance(v, str) else v for k, v in r.items()} for r in records)
    return out.getvalue()
