"""VLMEvalKit's TSV files (Duan et al., 2024): a row has a question, its options under A, B, ..., and its picture."""

import base64
import binascii
import csv
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory

from neuro_sym_vqa import NsvqaError, Program, Question
from neuro_sym_vqa.toolkit.programs import true_choice
from nsvqa_benchmarks.benchmark import Benchmark

_AN_INDEX = 64  # characters. So short a picture is the index of the row that has it.


class Tables(Benchmark):
    @cached_property
    def _unpacked(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="nsvqa-")

    def read(self, file: Path) -> Iterator[Question]:
        csv.field_size_limit(2**31 - 1)
        try:
            with file.open(newline="", encoding="utf-8-sig") as lines:
                rows = csv.DictReader(lines, delimiter="\t", restval="")
                filled = (row for row in rows if row["index"].strip() or row["question"].strip())
                yield from (self._question(file, *entry) for entry in enumerate(filled))
        except (csv.Error, UnicodeDecodeError, binascii.Error) as error:
            raise NsvqaError(f"{file} is cut off, or is not VLMEvalKit's TSV: {error}. Fetch it again.") from None

    def _question(self, file: Path, index: int, row: Mapping[str, str]) -> Question:
        picture = row.get("image", "")
        if picture:
            stem = re.sub(r"\W", "_", f"{file.stem}_{picture if len(picture) <= _AN_INDEX else row['index']}")
            image = Path(self._unpacked.name, f"{stem}.jpg")
            if len(picture) > _AN_INDEX:
                image.write_bytes(base64.b64decode(picture))
        choices = tuple(row[letter].strip() for letter in ascii_uppercase if row.get(letter, "").strip())
        text = "\n".join(filter(None, (row.get("hint"), row["question"])))
        answer = true_choice(row.get("answer", "").strip().lower(), choices) or None
        labels = {"category": row.get("category") or "none", "written": row["question"]}
        place = str(image) if picture else row.get("image_path", "")
        return Question(text, place, index, answer, id=row["index"], labels=labels, premises_hold=True, choices=choices)

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        return {"category": question.labels["category"]} if question.labels else {}


def _is_one(file: Path) -> bool:
    with file.open("rb") as content:
        header = content.readline(1 << 12).decode("utf-8-sig", "replace").rstrip("\r\n")
        columns = {name.strip('"') for name in header.split("\t")}
        return (
            {"index", "question"} <= columns
            and bool({"image", "image_path"} & columns)
            and "prediction" not in columns
            and ({"A", "B"} <= columns or max(map(len, content.readline(1 << 14).split(b"\t"))) > 1 << 10)
        )


def open_tables(root: Path) -> Tables | None:
    files = {file.stem: file for file in sorted(root.glob("*.tsv")) if file.is_file() and _is_one(file)}
    return Tables(root, files) if files else None
