"""Printing. Users' text stays text: nothing in it can move the cursor or be read as markup."""

import json
import logging
import sys
from typing import TYPE_CHECKING, NoReturn

from tqdm import tqdm

from neuro_sym_vqa.runtime.progress import plain

if TYPE_CHECKING:
    from neuro_sym_vqa.presentation.tables import Table


def say(text: str = "") -> None:
    print(plain(text), flush=True)


def note(text: str) -> None:
    tqdm.write(plain(text), file=sys.stderr)


def fail(message: str) -> NoReturn:
    print("Error:", "\n".join(map(plain, message.split("\n"))), file=sys.stderr)
    sys.exit(1)


class NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def show_table(table: "Table", to_stderr: bool = False) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column
    from rich.table import Table as RichTable
    from rich.text import Text

    out, write = (sys.stderr, note) if to_stderr else (sys.stdout, say)
    columns = [
        Column(Text(plain(name)), justify="left" if i in table.texts else "right", overflow="fold")
        for i, name in enumerate(table.header)
    ]
    shown = RichTable(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in table.rows:
        shown.add_row(*(Text(plain(cell)) for cell in row))
    write(table.title)
    Console(width=None if out.isatty() else 240, stderr=to_stderr).print(shown)
    if table.note:
        write(table.note)
    write("")
