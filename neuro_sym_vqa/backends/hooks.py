"""The pluggy hooks through which a plugin registers itself.

A plugin implements any of these functions and marks each with `hookimpl`. The hooks run on every command, so they
must be cheap: import torch and other heavy libraries inside `load`, or use `lazy`.
"""

from collections.abc import Callable

import pluggy

from neuro_sym_vqa.backends.plugins import CommandPlugin, DetectorPlugin, FormatPlugin, ParserPlugin, ReasonerPlugin

PROJECT = "nsvqa"
"""The name of both the pluggy project and the entry point group."""

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)
"""The decorator that marks a function as a plugin's hook.

The function is named `nsvqa_register_formats`, `nsvqa_register_detectors`, `nsvqa_register_parsers`,
`nsvqa_register_reasoners` or `nsvqa_register_commands`. It takes one argument, `register`, and calls it with each
record to add:

    @hookimpl
    def nsvqa_register_reasoners(register):
        register(ReasonerPlugin("mine", "My reasoner", lazy("my_package.reasoner:MyReasoner")))
"""


@hookspec
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    """Call `register` once for each data format."""


@hookspec
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    """Call `register` once for each detector."""


@hookspec
def nsvqa_register_parsers(register: Callable[[ParserPlugin], None]) -> None:
    """Call `register` once for each question parser."""


@hookspec
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    """Call `register` once for each reasoner."""


@hookspec
def nsvqa_register_commands(register: Callable[[CommandPlugin], None]) -> None:
    """Call `register` once for each command of `nsvqa`."""
