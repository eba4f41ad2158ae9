"""Printing to the terminal: results go to standard output, and notes and errors to standard error.

Unprintable characters are escaped, so that a user's text can neither move the cursor nor be read as markup.
"""

import json
import logging
import sys
from typing import TYPE_CHECKING, NoReturn

from tqdm import tqdm

from neuro_sym_vqa.runtime.progress import escape_unprintable

if TYPE_CHECKING:
    from neuro_sym_vqa.presentation.tables import Table


def say(text: str = "") -> None:
    """Print a line of the result to standard output."""
    print(escape_unprintable(text), flush=True)


def note(text: str) -> None:
    """Print a line to standard error, without disturbing a progress bar.

    Args:
        text: The line. Unprintable characters in it are escaped.
    """
    tqdm.write(escape_unprintable(text), file=sys.stderr)


def fail(message: str) -> NoReturn:
    """Print an error to standard error, and exit with status 1."""
    print("Error:", "\n".join(map(escape_unprintable, message.split("\n"))), file=sys.stderr)
    sys.exit(1)


class NoteHandler(logging.Handler):
    """A logging handler that prints each message as a note."""

    def emit(self, record: logging.LogRecord) -> None:
        """Print the record's message."""
        note(record.getMessage())


def show_json(value: object) -> None:
    """Print a value to standard output as indented JSON."""
    print(json.dumps(value, indent=2))


def show_table(table: "Table", to_stderr: bool = False) -> None:
    """Print a table, with its title above it and its note below.

    Args:
        table: The table. Its text columns are aligned left, and the others right.
        to_stderr: Whether to print to standard error instead of standard output.
    """
    from rich import box
    from rich.console import Console
    from rich.table import Column
    from rich.table import Table as RichTable
    from rich.text import Text

    out, write = (sys.stderr, note) if to_stderr else (sys.stdout, say)
    columns = [
        Column(Text(escape_unprintable(name)), justify="left" if i in table.texts else "right", overflow="fold")
        for i, name in enumerate(table.header)
    ]
    rich_table = RichTable(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in table.rows:
        rich_table.add_row(*(Text(escape_unprintable(cell)) for cell in row))
    write(table.title)
    Console(width=None if out.isatty() else 240, stderr=to_stderr).print(rich_table)
    if table.note:
        write(table.note)
    write("")
