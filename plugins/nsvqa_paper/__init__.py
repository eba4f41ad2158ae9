"""The command `reproduce`: the experiments of "Object-based reasoning in VQA"."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from neuro_sym_vqa import CommandPlugin, hookimpl


@hookimpl
def nsvqa_register_commands(register: Callable[[CommandPlugin], None]) -> None:
    load = partial(resolve_name, "nsvqa_paper.command:reproduce")
    register(CommandPlugin("reproduce", load, summary="Rerun the paper's experiments."))
