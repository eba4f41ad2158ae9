"""The `nsvqa` command."""

import io
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated

import typer

from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.cli import (
    ask,
    cache,
    calibrate,
    check,
    collection,
    compare,
    detect,
    doctor,
    evaluate,
    export,
    generate,
    plugins,
    predict,
    serve,
    train,
)
from neuro_sym_vqa.cli.options import SidesCommand
from neuro_sym_vqa.cli.terminal import NoteHandler, fail
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.evaluation.provenance import COMMAND
from neuro_sym_vqa.progress import log
from neuro_sym_vqa.writing import discard_unfinished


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


def make_app() -> typer.Typer:
    app = typer.Typer(
        name="nsvqa",
        help="Answer questions about pictures by reasoning over the objects in them.",
        callback=_own_options,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in (
        ask.ask,
        check.check,
        collection.find,
        collection.index,
        detect.detect,
        train.train,
        calibrate.calibrate,
        predict.predict,
        evaluate.evaluate,
    ):
        app.command()(command)
    for with_sides in (compare.compare, serve.serve):
        app.command(cls=SidesCommand)(with_sides)
    for other in (plugins.plugins, doctor.doctor, cache.cache):
        app.command()(other)
    groups = {"export": export.app, "generate": typer.Typer(help=generate.HELP, no_args_is_help=True)}
    groups["generate"].command()(generate.questions)
    for whole, plugin in Registry().commands.items():
        group, _, name = whole.rpartition(" ")
        with suppress(Exception):  # `doctor` names a command that fails to load
            if isinstance(loaded := plugin.load(), typer.Typer):
                app.add_typer(loaded, name=name)
            else:
                (groups[group] if group else app).command(name)(loaded)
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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that cannot show a user's text
    if threading.current_thread() is threading.main_thread():
        _end_tidily()
    log.handlers, log.propagate = [NoteHandler()], False
    log.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.WARNING)
    COMMAND[:] = ["nsvqa", *(sys.argv[1:] if arguments is None else arguments)]
    try:
        make_app()(arguments, prog_name="nsvqa")
    except NsvqaError as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error}. Check the path, its permissions and the free space.")
    finally:
        COMMAND.clear()
