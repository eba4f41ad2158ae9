"""`Table`: a table of plain text, which the terminal, Markdown, a notebook and the report each render in their way."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from neuro_sym_vqa.evaluation.groups import Rows
from neuro_sym_vqa.runtime.progress import escape_unprintable


class Link(NamedTuple):
    """A link from a table's cell to the cases that it counts, given as filters of the report's gallery.

    Attributes:
        cases: How many cases there are.
        side: The index of the side whose answers they are, if they are one side's.
        outcome: The outcome to filter by, such as "wrong", "error" or "lucky".
        cause: The label of the cause to filter by.
        group: The name of the group of questions to filter by.
        rows: The indices of that group's questions.
        text: The link's text, which is shown after a cell that does not itself give the count.
    """

    cases: int
    side: int | None = None
    outcome: str = ""
    cause: str = ""
    group: str = ""
    rows: Rows | Sequence[int] | None = None
    text: str = ""


class Table(NamedTuple):
    """A table whose cells are already formatted as text. `show_table` prints one.

    Attributes:
        title: The caption.
        header: The name of each column.
        rows: The cells, row by row.
        texts: The indices of the columns that hold words, which are aligned left. Numbers are aligned right.
        links: For the HTML report, each cell's link or None, laid out as `rows`.
        note: A footnote on the figures.
    """

    title: str
    header: list[str]
    rows: list[list[str]]
    texts: tuple[int, ...] = (0,)
    links: Sequence[Sequence[Link | None]] = ()
    note: str = ""


def format_percent(fraction: float | None, digits: int = 1) -> str:
    """Return a fraction as a percentage, such as "12.5%", or "-" for None."""
    return "-" if fraction is None else f"{100 * fraction:.{digits}f}%"


def escape_markdown(text: str) -> str:
    """Return the text on one line, with everything escaped that Markdown would interpret within a line."""
    one_line = escape_unprintable(" ".join(text.split()))
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", one_line)


def to_markdown(tables: Sequence[Table], notes: Sequence[str] = ()) -> str:
    """Return a Markdown document with a section for each table, followed by a paragraph for each note."""
    blocks = []
    for table in tables:
        header, *rows = (f"| {' | '.join(map(escape_markdown, row))} |" for row in (table.header, *table.rows))
        alignments = "|" + "".join("---|" if i in table.texts else "--:|" for i in range(len(table.header)))
        blocks.append("\n".join([f"## {escape_markdown(table.title)}", "", header, alignments, *rows]))
        if table.note:
            blocks.append(escape_markdown(table.note))
    return "\n\n".join([*blocks, *map(escape_markdown, notes)]) + "\n"


def escape_formula(text: str) -> str:
    """Return the text with an apostrophe in front if a spreadsheet would run it as a formula. "-3" stays a number."""
    return f"'{text}" if re.match(r"\s*([=+@]|-(?!\d+$))", text) else text
