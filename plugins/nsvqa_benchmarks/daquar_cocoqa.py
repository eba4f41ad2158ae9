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


def _answer_items(answer: str | None) -> list[str]:
    """Split an answer at its commas, and spell each item as DAQUAR and WordNet do: in lower case, with underscores."""
    return ["_".join(item.lower().split()) for item in (answer or "").split(",")]


def _lines(file: Path) -> list[str]:
    """Return the file's non-empty lines, with single spaces."""
    return [" ".join(words) for words in map(str.split, read_text(file).splitlines()) if words]


class _WupsBenchmark(Benchmark):
    """A benchmark whose answer is a set of words, which is scored by exact match and by WUPS."""

    def _comparable_items(self, question: Question, answer: str | None) -> list[str]:
        """Return the answer's items, with numbers in digits or in words as the true answer has them."""
        numbers = _DIGITS if (question.answer or "").isdecimal() else {n: word for word, n in _DIGITS.items()}
        return [numbers.get(item, item) for item in _answer_items(answer)]

    def score(self, question: Question, answer: str) -> float:
        """Return 1 if the answer has exactly the true items, in any order."""
        return {*self._comparable_items(question, answer)} == {*_answer_items(question.answer)}

    def measures(self, split: str, answered: Answered) -> Mapping[str, float]:
        """Return WUPS at the thresholds 0.9 and 0, or nothing if WordNet is not installed."""
        if not (word_similarity := similarity()):
            return {}
        pairs = [
            (_answer_items(question.answer), self._comparable_items(question, answer)) for question, answer in answered
        ]
        return {
            f"WUPS at {threshold}": fmean(wups(*pair, threshold, word_similarity) for pair in pairs)
            for threshold in (0.9, 0.0)
        }


class Daquar(_WupsBenchmark):
    """DAQUAR, whose text files have a line of answers after each question."""

    picture_folders = ("nyu_depth_images", "images", "")

    def read(self, file: Path) -> Iterator[Question]:
        """Yield the questions. Each names its picture, as in "in the image3", which is taken out of the text."""
        lines = _lines(file)
        names = {path.stem: path.name for path in self.images("")}
        if len(lines) % 2:
            raise NsvqaError(f"{file} must have a line of answers after each question. Check that it is whole.")
        for index, (written, answer) in enumerate(zip(lines[::2], lines[1::2], strict=True)):
            if not (match := _IN_THE_IMAGE.search(written)):
                raise NsvqaError(f"{file}, line {2 * index + 1}: The question names no picture, such as image3.")
            text = _IN_THE_IMAGE.sub("", written).replace(" ?", "?")
            stem = f"image{match[1]}"
            truth = answer.replace("_", " ")
            image = names.get(stem, f"{stem}.png")
            yield Question(
                text, image, index, truth, fault=length_fault(text), labels={"written": written}, premises_hold=True
            )


class CocoQa(_WupsBenchmark):
    """COCO-QA, whose splits each have four text files with a line for each question."""

    picture_folders = ("train2014", "val2014", "images/train2014", "images/val2014", "images")

    def read(self, file: Path) -> Iterator[Question]:
        """Yield the questions of the split whose folder holds `file`."""
        columns = [_lines(file.with_name(f"{name}.txt")) for name in ("questions", "answers", "img_ids", "types")]
        _, _, image_ids, types = columns
        lengths_differ = len({*map(len, columns)}) > 1
        if lengths_differ or not all(map(str.isdecimal, image_ids)) or not {*types} <= {*"0123"}:
            raise NsvqaError(f"The four files in {file.parent} do not fit each other line by line. Fetch them again.")
        pictures = "train2014" if file.parent.name == "train" else "val2014"
        for index, (text, answer, image, kind) in enumerate(zip(*columns, strict=True)):
            name = f"COCO_{pictures}_{int(image):012}.jpg"
            labels = {"answer": _TYPES[int(kind)]}
            yield Question(text, name, index, answer, fault=length_fault(text), labels=labels, premises_hold=True)

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        """Return the type of the answer: object, number, color or location."""
        return question.labels or {}


def open_daquar(root: Path) -> Daquar | None:
    """Open the folder as DAQUAR, or return None. Splits are named like "test" and "37-reduced-test"."""
    files = {}
    for file in sorted(root.glob("qa.*.txt")):
        if match := _FILE.fullmatch(file.name):
            class_count, reduced, split = match.groups()
            prefix = ("37-" if class_count == "37" else "") + ("reduced-" if reduced else "")
            files[prefix + split] = file
    return Daquar(root, files) if files else None


def open_coco_qa(root: Path) -> CocoQa | None:
    """Open the folder as COCO-QA, or return None."""
    files = {
        split: root / split / "questions.txt" for split in ("train", "test") if (root / split / "img_ids.txt").is_file()
    }
    return CocoQa(root, files) if files else None


def submission(answered: Answered) -> str:
    """Return DAQUAR's submission, a line for each question. Its scorer skips empty lines, so no answer is a dash."""
    return "".join(", ".join(_answer_items(answer or "-")) + "\n" for _, answer in answered)
