"""The `nsvqa` command line, built on Typer. Start with `main` in this file, and then read `ask.py`.

Each command has a module of its name, which is imported only when that command is run. The other modules are:

- `collection.py`: `index`, `find`, and `ask` on a folder.
- `video.py`: `find` and `ask` on a video.
- `compare_rules.py`: `compare --rules`.
- `options.py`: the options that several commands take.
- `outputs.py`: checks that keep an output from destroying a file, and CSV output.
- `terminal.py`: printing results, notes and tables.
"""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from neuro_sym_vqa.backends.plugins import CommandPlugin
from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.cli.terminal import NoteHandler, fail
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import COMMAND_LINE, log
from neuro_sym_vqa.storage.atomic_files import remove_scratch_files

_COMMANDS = {
    "ask": ("ask:ask", "Answer a question about a picture, a folder or a video."),
    "check": ("check:check", "Check rules on pictures or a video."),
    "find": ("collection:find", "Find the pictures that match a description."),
    "index": ("collection:index", "Index a folder of pictures, for `find` and `ask`."),
    "detect": ("detect:detect", "Find the objects in pictures."),
    "train": ("train:train", "Train a reasoner or a detector."),
    "calibrate": ("calibrate:calibrate", "Fit a detector's thresholds and probabilities."),
    "predict": ("predict:predict", "Answer a file of questions."),
    "evaluate": ("evaluate:evaluate", "Score one detector and reasoner."),
    "compare": ("compare:compare", "Score pipelines side by side, and explain wrong answers."),
    "serve": ("serve:serve", "Open the workbench, to correct and label scenes."),
    "plugins": ("plugins:plugins", "List the installed plugins."),
    "doctor": ("doctor:doctor", "Check the installation."),
    "cache": ("cache:cache", "Show or clear the cache."),
    "export dataset": ("export:dataset", ""),
    "export coco": ("export:coco", ""),
    "generate questions": ("generate:questions", ""),
}
"""Each built-in command's "module:function" in this package, and its line in `nsvqa --help`."""
_GROUPS = {"export": "Write data for other tools.", "generate": "Make questions, and scenes and pictures like CLEVR's."}
_VERSUS_COMMANDS = ("compare", "serve")
_GC_THRESHOLD = 100_000  # new objects between runs of the garbage collector


class VersusCommand(TyperCommand):
    """A command that reads `--detector a vs b` as `--detector a --detector b`, and `--reasoner` likewise."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Replace each "vs" with the option before it, and then parse the arguments."""
        expanded, option = [], ""
        for word in args:
            if word.startswith("--"):
                option = word.partition("=")[0]
            is_versus = word.lower() in ("vs", "vs.") and option in ("--detector", "--reasoner")
            expanded.append(option if is_versus else word)
        return super().parse_args(ctx, expanded)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"nsvqa {version('neuro-sym-vqa')}")
        raise typer.Exit


def _global_options(
    show_version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Declare the options of `nsvqa` itself, which Typer reads from this signature."""
    pass


def _all_commands() -> Iterator[tuple[CommandPlugin, bool]]:
    """Yield each command, and whether it is built in. The others come from plugins."""
    for name, (function, summary) in _COMMANDS.items():
        yield CommandPlugin(name, partial(resolve_name, f"{__name__}.{function}"), summary=summary), True
    yield from ((plugin, False) for plugin in Registry().commands.values())


def make_app(chosen: str | None = None) -> typer.Typer:
    """Build the Typer application.

    `chosen` is the first word of the command line. If it is given, the other commands are not imported, so they are
    listed in the help but cannot be run. Without it, every command is loaded.
    """
    app = typer.Typer(
        name="nsvqa",
        help="Answer questions about pictures by reasoning over the objects in them.",
        callback=_global_options,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    groups = {name: typer.Typer(help=text, no_args_is_help=True) for name, text in _GROUPS.items()}
    for plugin, is_builtin in _all_commands():
        group, _, name = plugin.name.rpartition(" ")
        is_needed = chosen in (None, group or name)
        # A command without a summary is loaded so that `nsvqa --help` can show its docstring.
        can_skip_loading = group or plugin.summary or chosen in (*_COMMANDS, *_GROUPS)
        if not is_needed and can_skip_loading:
            if not group:
                app.command(name, help=plugin.summary)(lambda: None)
            continue
        try:
            parent = groups[group] if group else app
            loaded = plugin.load()
        except Exception as error:  # A plugin that fails must not take the other commands with it.
            if is_builtin:
                raise
            if chosen == plugin.name:
                raise NsvqaError(f"The plugin's command {chosen!r} cannot be loaded: {error}") from None
            continue
        if isinstance(loaded, typer.Typer):
            app.add_typer(loaded, name=name)
        else:
            parent.command(name, cls=VersusCommand if plugin.name in _VERSUS_COMMANDS else None)(loaded)
    for name, group_app in groups.items():
        app.add_typer(group_app, name=name)
    return app


def _exit_on_signal(number: int, frame: object) -> None:
    """Remove unfinished files, and then let the signal end the process as it does by default."""
    remove_scratch_files()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _install_signal_handlers() -> None:
    """Clean up when a scheduler's `kill` or a closed terminal ends the command. `nohup` still ignores the latter."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _exit_on_signal)


def main(arguments: list[str] | None = None) -> None:
    """Run a command line, by default `sys.argv`. A user's mistake prints a message and exits with status 1."""
    words = sys.argv[1:] if arguments is None else arguments
    if arguments is None:  # The process is ours. Its imports make many objects that last, and hardly any garbage.
        gc.set_threshold(_GC_THRESHOLD)
        atexit.register(gc.freeze)  # Python would otherwise search them all again as it ends.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that cannot show a user's text
    if threading.current_thread() is threading.main_thread():
        _install_signal_handlers()
    log.handlers = [NoteHandler()]
    log.propagate = False
    log.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.WARNING)
    COMMAND_LINE[:] = ["nsvqa", *words]
    chosen = next((word for word in words if not word.startswith("-")), "")
    try:
        app = make_app(chosen)
        app(arguments, prog_name="nsvqa")
    except NsvqaError as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error}. Check the path, its permissions and the free space.")
    finally:
        COMMAND_LINE.clear()
