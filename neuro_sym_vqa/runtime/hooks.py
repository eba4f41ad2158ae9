"""The pluggy hook specifications. A plugin implements any of them, and marks each with `hookimpl`.

The hooks run on every command, so they only register: import torch and the like inside a plugin's `load`.
The types that they register are defined in `backends.plugins`, which is a higher layer than this one.
"""

from collections.abc import Callable
from typing import Any

import pluggy

PROJECT = "nsvqa"
"""The name of the pluggy project, and of the entry point group."""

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
def nsvqa_register_formats(register: Callable[[Any], None]) -> None:
    """Call `register` with a `FormatPlugin` for each data format."""


@hookspec
def nsvqa_register_detectors(register: Callable[[Any], None]) -> None:
    """Call `register` with a `DetectorPlugin` for each detector."""


@hookspec
def nsvqa_register_parsers(register: Callable[[Any], None]) -> None:
    """Call `register` with a `ParserPlugin` for each question parser."""


@hookspec
def nsvqa_register_reasoners(register: Callable[[Any], None]) -> None:
    """Call `register` with a `ReasonerPlugin` for each reasoner."""


@hookspec
def nsvqa_register_commands(register: Callable[[Any], None]) -> None:
    """Call `register` with a `CommandPlugin` for each command of `nsvqa`."""
