"""Tables of plain text, which the terminal, Markdown, a notebook and the report each show in their own way."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from neuro_sym_vqa.evaluation.groups import Rows
from neuro_sym_vqa.runtime.progress import plain


class Link(NamedTuple):
    """The cases that a count in a table stands for, as the filters of the report's gallery that select them."""

    cases: int
    side: int | None = None
    outcome: str = ""
    cause: str = ""
    group: str = ""
    rows: Rows | Sequence[int] | None = None
    """The questions of `group`."""
    text: str = ""
    """What is shown after a cell that does not itself give the count."""


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    texts: tuple[int, ...] = (0,)
    """The columns that hold words, not numbers."""
    links: Sequence[Sequence[Link | None]] = ()
    """Laid out as `rows`, for the report."""
    note: str = ""
    """What a reader must know of its figures."""


def percent(share: float | None, digits: int = 1) -> str:
    return "-" if share is None else f"{100 * share:.{digits}f}%"


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", plain(" ".join(text.split())))


def to_markdown(tables: Sequence[Table], notes: Sequence[str] = ()) -> str:
    blocks = []
    for title, header, rows, texts, _, note in tables:
        lines = [f"| {' | '.join(map(escape_markdown, row))} |" for row in (header, *rows)]
        lines.insert(1, "|" + "".join("---|" if i in texts else "--:|" for i in range(len(header))))
        blocks.append("\n".join([f"## {escape_markdown(title)}", "", *lines]))
        blocks += [escape_markdown(note)] if note else []
    return "\n\n".join([*blocks, *map(escape_markdown, notes)]) + "\n"


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula. A negative number stays one."""
    return f"'{text}" if re.match(r"\s*([=+@]|-(?!\d+$))", text) else text
