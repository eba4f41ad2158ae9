"""DAQUAR (Malinowski and Fritz, 2014) and COCO-QA (Ren et al., 2015), whose answers are also scored by WUPS."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean

from neuro_sym_vqa import NsvqaError, Program, Question
from neuro_sym_vqa.toolkit.datasets import length_fault
from neuro_sym_vqa.toolkit.files import read_text
from neuro_sym_vqa.toolkit.programs import NUMBER_WORDS
from nsvqa_benchmarks.benchmark import Answered, Benchmark
from nsvqa_benchmarks.wups import similarity, wups

_FILE = re.compile(r"qa\.(894|37)\.raw\.(reduced\.)?(train|test)\.txt")
_IN_THE_IMAGE = re.compile(r"\s*(?:\b(?:in|of|on) )?(?:the |this )?image(\d+)")
_TYPES = ("object", "number", "color", "location")
_DIGITS = {word: str(number) for number, word in enumerate(NUMBER_WORDS)}


def _items(answer: str | None) -> list[str]:
    """As DAQUAR writes them, and as WordNet does."""
    return ["_".join(item.lower().split()) for item in (answer or "").split(",")]


def _lines(file: Path) -> list[str]:
    return [" ".join(said) for said in map(str.split, read_text(file).splitlines()) if said]


class _ByWups(Benchmark):
    def _spelt(self, question: Question, answer: str | None) -> list[str]:
        """A number is written as the true one is."""
        numbers = _DIGITS if (question.answer or "").isdecimal() else {n: word for word, n in _DIGITS.items()}
        return [numbers.get(item, item) for item in _items(answer)]

    def score(self, question: Question, answer: str) -> float:
        return {*self._spelt(question, answer)} == {*_items(question.answer)}

    def measures(self, split: str, answered: Answered) -> Mapping[str, float]:
        if not (alike := similarity()):
            return {}
        pairs = [(_items(question.answer), self._spelt(question, answer)) for question, answer in answered]
        return {f"WUPS at {least}": fmean(wups(*pair, least, alike) for pair in pairs) for least in (0.9, 0.0)}


class Daquar(_ByWups):
    picture_folders = ("nyu_depth_images", "images", "")

    def read(self, file: Path) -> Iterator[Question]:
        lines, names = _lines(file), {path.stem: path.name for path in self.images("")}
        if len(lines) % 2:
            raise NsvqaError(f"{file} must have a line of answers after each question. Check that it is whole.")
        for index, (written, answer) in enumerate(zip(lines[::2], lines[1::2], strict=True)):
            if not (named := _IN_THE_IMAGE.search(written)):
                raise NsvqaError(f"{file}, line {2 * index + 1}: The question names no picture, such as image3.")
            text, stem = _IN_THE_IMAGE.sub("", written).replace(" ?", "?"), f"image{named[1]}"
            truth, image = answer.replace("_", " "), names.get(stem, f"{stem}.png")
            yield Question(
                text, image, index, truth, fault=length_fault(text), labels={"written": written}, premises_hold=True
            )


class CocoQa(_ByWups):
    picture_folders = ("train2014", "val2014", "images/train2014", "images/val2014", "images")

    def read(self, file: Path) -> Iterator[Question]:
        columns = [_lines(file.with_name(f"{name}.txt")) for name in ("questions", "answers", "img_ids", "types")]
        if len({*map(len, columns)}) > 1 or not all(map(str.isdecimal, columns[2])) or not {*columns[3]} <= {*"0123"}:
            raise NsvqaError(f"The four files in {file.parent} do not fit each other line by line. Fetch them again.")
        pictures = "train2014" if file.parent.name == "train" else "val2014"
        for index, (text, answer, image, kind) in enumerate(zip(*columns, strict=True)):
            name, labels = f"COCO_{pictures}_{int(image):012}.jpg", {"answer": _TYPES[int(kind)]}
            yield Question(text, name, index, answer, fault=length_fault(text), labels=labels, premises_hold=True)

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        return question.labels or {}


def open_daquar(root: Path) -> Daquar | None:
    found = (named for file in sorted(root.glob("qa.*.txt")) if (named := _FILE.fullmatch(file.name)))
    files = {f"{'37-' * (named[1] == '37')}{'reduced-' * bool(named[2])}{named[3]}": root / named[0] for named in found}
    return Daquar(root, files) if files else None


def open_coco_qa(root: Path) -> CocoQa | None:
    files = {s: root / s / "questions.txt" for s in ("train", "test") if (root / s / "img_ids.txt").is_file()}
    return CocoQa(root, files) if files else None


def submission(answered: Answered) -> str:
    """A line for each question. The official scorer skips empty lines, so no answer is a dash."""
    return "".join(", ".join(_items(answer or "-")) + "\n" for _, answer in answered)
