"""Turning a row of a VLMEvalKit or lmms-eval table into a `Question`. The two name their columns much alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Any, NamedTuple

from neuro_sym_vqa import NsvqaError, Question
from neuro_sym_vqa.toolkit.datasets import length_fault, normalise_text, parse_string_list, split_options
from neuro_sym_vqa.toolkit.programs import true_choice
from nsvqa_benchmarks.catalogue import MMBENCH, POPE, Task

_IDS = ("question_id", "questionid", "id", "index")
_PICTURE_NAMES = ("image_path", "image_source", "image_id", "imageid")
_WITHHELD = ("", "[]", "?")  # how test splits write a true answer that they keep back
_MME_INSTRUCTION = re.compile(r"\s*Please answer yes or no\.$")
_COPY_STEP = 1_000_000  # MMBench adds this to a question's index for each rotation of its options.


class Row(NamedTuple):
    """One row of a table, whichever harness it is from."""

    where: str
    """The file and the place in it, for messages."""
    cells: Mapping[str, Any]
    """The cells by column name, as `Columns.name` spells it."""
    pictures: Sequence[str]
    """The names of the row's pictures."""


def cell_text(value: object) -> str:
    """Return a cell as text. It is empty for a missing value, which pandas writes as "nan"."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "" if value is None else str(value).strip()
    return "" if text in ("nan", "NaN") else text


def cell_id(value: object) -> str:
    """Return an id as text. pandas writes 4 as 4.0 in a column that has a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", cell_text(value))


def _first_id(cells: Mapping[str, Any], columns: Sequence[str]) -> str | None:
    """Return the id in the first of these columns that is filled, or None."""
    return next(filter(None, (cell_id(cells.get(name)) for name in columns)), None)


def as_question(row: Row, index: int, task: Task) -> Question:
    """Return the question in a row. `index` is its place in the split."""
    cells = row.cells
    if not (question_text := cell_text(cells.get("question"))):
        raise NsvqaError(f"{row.where}: The question is empty. Fill it in, or fetch the file again if it is cut off.")
    if not (choices := _options(cells)):
        question_text, choices = split_options(question_text)
    answer, references = _truth(row, choices, task)
    text = "\n".join(filter(None, (cell_text(cells.get("hint")), question_text)))
    labels: dict[str, Any] = {
        "written": _MME_INSTRUCTION.sub("", question_text),
        "picture": _first_id(cells, _PICTURE_NAMES),
        "kinds": _kinds(cells, task),
        "task": task,
    }
    if task is POPE:
        labels["part"] = cell_text(cells.get("category"))
    if original := cell_id(cells.get("g_index")):
        labels["original"] = original
    return Question(
        text,
        row.pictures[0],
        index,
        answer,
        fault=length_fault(text),
        id=_first_id(cells, _IDS),
        labels=labels,
        premises_hold=task.premises_hold,
        references=references,
        choices=choices,
        more_images=tuple(row.pictures[1:]),
    )


def _options(cells: Mapping[str, Any]) -> tuple[str, ...]:
    """Return the options in the order of their letters. An empty one in the middle keeps its place."""
    options = [*map(cell_text, parse_string_list(cells.get("options") or cells.get("choices")))]
    if not options:
        for letter in ascii_lowercase:
            column = letter if letter in cells else f"choice_{letter}"
            if column not in cells:
                break
            options.append(cell_text(cells[column]))
    while options and not options[-1]:
        options.pop()
    return tuple(options)


def _truth(row: Row, choices: Sequence[str], task: Task) -> tuple[str | None, tuple[str, ...]]:
    """Return the true answer, and all the true answers as they are written where the metric needs those."""
    answer_cell = row.cells.get("answers") or row.cells.get("answer")
    references = tuple(
        filter(None, parse_string_list(answer_cell))
    )  # In a list, even "nan" is an answer that someone wrote.
    commonest = cell_text(row.cells.get("multiple_choice_answer")) or max(references, key=references.count, default="")
    truth = commonest or ("" if parse_string_list(answer_cell) else cell_text(answer_cell))
    if not commonest and truth in _WITHHELD:
        return None, ()
    if not choices:
        return normalise_text(truth).removesuffix("."), references or ((truth,) if task.metric.verbatim else ())
    if truth == "hidden" and truth not in choices:
        return None, ()
    is_a_letter_column = "a" in row.cells  # VLMEvalKit's copies of AI2D and ScienceQA go by letter.
    if truth.isdecimal() and ((task.numbers_options and not is_a_letter_column) or isinstance(answer_cell, int)):
        if int(truth) >= len(choices):
            raise NsvqaError(f"{row.where}: The answer {truth} is not an option's place from 0. Give its letter.")
        truth = ascii_lowercase[int(truth)]
    elif truth.isdecimal() and truth not in choices:
        raise NsvqaError(f"{row.where}: The answer {truth} is none of the options. Give the right option's letter.")
    return true_choice(truth.lower(), choices), ()


def _kinds(cells: Mapping[str, Any], task: Task) -> dict[str, str]:
    """Return the benchmark's own types of the question. GQA has them in one cell."""
    types = cells["types"] if isinstance(cells.get("types"), dict) else cells
    return {name.removesuffix("_type"): cell_text(types[name]) or "none" for name in task.kinds if name in types}


def with_copies_linked(questions: list[Question], task: Task) -> list[Question]:
    """Return the questions, with each circular copy (one with its options rotated) linked to its original."""
    links = dict(_copies(questions, task))
    return [replace(q, copy_of=links[q.index]) if q.index in links else q for q in questions]


def _copies(questions: list[Question], task: Task) -> Iterator[tuple[int | None, str | None]]:
    """Yield the index of each circular copy, and its original's id."""
    groups = defaultdict[str, list[Question]](list)
    id_counts = Counter(question.id for question in questions)
    for question in questions:
        if question.choices and question.id and question.id.isdecimal():
            original_id = (question.labels or {}).get("original") or str(int(question.id) % _COPY_STEP)
            groups[original_id].append(question)
    for group in groups.values():
        original, *others = sorted(group, key=lambda question: int(question.id or 0))
        if id_counts[original.id] != 1:
            continue
        is_declared = task is MMBENCH or "original" in (original.labels or {})
        for other in others:
            # In another benchmark, indices may be a million apart by chance.
            if is_declared or (other.text, sorted(other.choices)) == (original.text, sorted(original.choices)):
                yield other.index, original.id
