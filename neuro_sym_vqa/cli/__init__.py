"""The `nsvqa` command. Only the module of the command that is run is imported."""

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
from neuro_sym_vqa.runtime.progress import COMMAND, log
from neuro_sym_vqa.storage.atomic_files import discard_unfinished

_COMMANDS = {
    "ask": ("ask:ask", "Answer a question about a picture, a folder or a video."),
    "check": ("check:check", "Check rules on pictures or a video."),
    "find": ("collection:find", "Print the pictures of which something holds."),
    "index": ("collection:index", "Read a folder's new and changed pictures."),
    "detect": ("detect:detect", "Find the objects in pictures."),
    "train": ("train:train", "Train a reasoner or a detector."),
    "calibrate": ("calibrate:calibrate", "Fit a detector's thresholds and probabilities."),
    "predict": ("predict:predict", "Answer a file of questions."),
    "evaluate": ("evaluate:evaluate", "Score one detector and reasoner."),
    "compare": ("compare:compare", "Score pipelines side by side, and explain wrong answers."),
    "serve": ("serve:serve", "Open the workbench, to correct and label scenes."),
    "plugins": ("plugins:plugins", "List the installed plugins."),
    "doctor": ("doctor:doctor", "Check the install."),
    "cache": ("cache:cache", "Show or clear the cache."),
    "export dataset": ("export:dataset", ""),
    "export coco": ("export:coco", ""),
    "generate questions": ("generate:questions", ""),
}
"""Each one's function in this package, and its line in `nsvqa --help`."""
_GROUPS = {"export": "Write data for other tools.", "generate": "Make questions, and scenes and pictures like CLEVR's."}
_WITH_SIDES = ("compare", "serve")
_OBJECTS_A_COLLECTION = 100_000


class SidesCommand(TyperCommand):
    """Reads `--detector a vs b` as `--detector a --detector b`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        expanded, option = [], ""
        for word in args:
            if word.startswith("--"):
                option = word.partition("=")[0]
            joins = word.lower() in ("vs", "vs.") and option in ("--detector", "--reasoner")
            expanded.append(option if joins else word)
        return super().parse_args(ctx, expanded)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"nsvqa {version('neuro-sym-vqa')}")
        raise typer.Exit


def _own_options(
    show_version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def _commands() -> Iterator[tuple[CommandPlugin, bool]]:
    """Yield each command, with whether it is the core's own."""
    for name, (function, summary) in _COMMANDS.items():
        yield CommandPlugin(name, partial(resolve_name, f"{__name__}.{function}"), summary=summary), True
    yield from ((plugin, False) for plugin in Registry().commands.values())


def make_app(chosen: str | None = None) -> typer.Typer:
    """With the first word of a command line as `chosen`, the other commands are only listed, and cannot be run."""
    app = typer.Typer(
        name="nsvqa",
        help="Answer questions about pictures by reasoning over the objects in them.",
        callback=_own_options,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    groups = {name: typer.Typer(help=text, no_args_is_help=True) for name, text in _GROUPS.items()}
    for plugin, is_own in _commands():
        group, _, name = plugin.name.rpartition(" ")
        if chosen not in (None, group or name) and (group or plugin.summary or chosen in (*_COMMANDS, *_GROUPS)):
            if not group:
                app.command(name, help=plugin.summary)(lambda: None)
            continue
        try:
            parent, loaded = groups[group] if group else app, plugin.load()
        except Exception as error:  # A plugin that fails must not take the other commands with it.
            if is_own:
                raise
            if chosen == plugin.name:
                raise NsvqaError(f"The plugin's command {chosen!r} cannot be loaded: {error}") from None
            continue
        if isinstance(loaded, typer.Typer):
            app.add_typer(loaded, name=name)
        else:
            parent.command(name, cls=SidesCommand if plugin.name in _WITH_SIDES else None)(loaded)
    for name, own in groups.items():
        app.add_typer(own, name=name)
    return app


def _end(number: int, frame: object) -> None:
    discard_unfinished()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _end_tidily() -> None:
    """When a scheduler's `kill` or a closed terminal ends the command. Under `nohup` the latter is ignored."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _end)


def main(arguments: list[str] | None = None) -> None:
    words = sys.argv[1:] if arguments is None else arguments
    if arguments is None:  # The process is ours. Its imports make many objects that last, and hardly any garbage.
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        atexit.register(gc.freeze)  # Python would otherwise search them all again as it ends.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that cannot show a user's text
    if threading.current_thread() is threading.main_thread():
        _end_tidily()
    log.handlers, log.propagate = [NoteHandler()], False
    log.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.WARNING)
    COMMAND[:] = ["nsvqa", *words]
    try:
        make_app(next((word for word in words if not word.startswith("-")), ""))(arguments, prog_name="nsvqa")
    except NsvqaError as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error}. Check the path, its permissions and the free space.")
    finally:
        COMMAND.clear()
