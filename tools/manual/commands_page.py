"""The page docs/reference/commands.md, made from the command line's own help."""

from collections.abc import Iterator
from typing import Any

import typer

from neuro_sym_vqa.cli import make_app

INTRODUCTION = """<!-- `python tools/manual` writes this page from the commands' help. -->
# Commands

Results go to standard output, and progress and notes to standard error. A mistake gets a short message and exit
status 1, or 2 for a malformed command line. A detector or a reasoner is given as `NAME` for its bundled weights, or as
`NAME=PATH` for a run, a checkpoint or a file of your own.
"""


def option_row(parameter: Any) -> str:
    """Return an option's or an argument's row in its command's table."""
    name = parameter.opts[0] if parameter.opts[0].startswith("--") else parameter.name.upper()
    usage = f"{name} {parameter.metavar or ''}".strip().replace("|", "\\|")
    meaning = parameter.help
    if parameter.default is not None and parameter.default is not False:
        meaning += f" Default: `{parameter.default}`."
    elif parameter.required:
        meaning += " Required."
    return f"| `{usage}` | {meaning} |\n"


def sections(command: Any, name: str) -> Iterator[str]:
    """Yield a section for a command, or for each command in a group."""
    if hasattr(command, "commands"):
        for word, subcommand in command.commands.items():
            yield from sections(subcommand, f"{name} {word}")
        return
    rows = "".join(option_row(parameter) for parameter in command.params)
    table = f"\n| Option | Meaning |\n|---|---|\n{rows}" if rows else ""
    yield f"## `{name}`\n\n{command.help}\n{table}"


def commands_page() -> str:
    """Return the whole page."""
    return "\n".join([INTRODUCTION, *sections(typer.main.get_command(make_app()), "nsvqa")])
