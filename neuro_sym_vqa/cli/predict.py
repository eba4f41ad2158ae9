"""`nsvqa predict`"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Option

from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.terminal import note
from neuro_sym_vqa.files import write_text
from neuro_sym_vqa.pipeline import Pipeline


def predict(
    out: Annotated[Path | None, Option(metavar="FILE", help="JSON Lines. Default: standard output.")] = None,
    data: o.Data = None,
    split: o.Split = None,
    questions: o.Questions = None,
    detector: o.DetectorName = "gt",
    reasoner: o.ReasonerName = "rules",
    vocabulary: o.VocabularyFile = None,
    limit: o.Limit = None,
    device: o.Device = "auto",
) -> None:
    """Answer a file of questions, which needs no answers or programs."""
    dataset = o.open_data(data, split, questions, vocabulary)
    o.refuse_to_overwrite([out], dataset, detector, reasoner)
    lines, reasons = [], Counter[str]()
    for question, answer in Pipeline(detector, reasoner, data=dataset, device=device).predict(limit):
        extras = {name: getattr(answer, name) for name in ("reason", "confidence", "via", "note")}
        given = {name: value for name, value in extras.items() if value is not None}
        lines.append(json.dumps({"question_index": question.index, "answer": answer.value, **given}) + "\n")
        reasons.update([answer.reason or ""] if answer.value is None else [])
    if out:
        write_text(out, "".join(lines))
    else:
        sys.stdout.writelines(lines)
    note(f"Answered {len(lines) - reasons.total():,} of {len(lines):,} questions.")
    for reason, count in reasons.most_common(3):
        note(f"  {count:,}: {reason}")
