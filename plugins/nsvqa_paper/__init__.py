"""The command `nsvqa reproduce`, which reruns the experiments of "Object-based reasoning in VQA".

Read `experiments` first.

- `experiments`: the tables to reproduce, with each row's model, training budget and published accuracy.
- `command`: the command's options.
- `runner`: trains and scores the rows.
- `tables`, `chart`: write the results beside the published figures.
"""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from neuro_sym_vqa import CommandPlugin, hookimpl


@hookimpl
def nsvqa_register_commands(register: Callable[[CommandPlugin], None]) -> None:
    """Register `reproduce`."""
    load = partial(resolve_name, "nsvqa_paper.command:reproduce")
    register(CommandPlugin("reproduce", load, summary="Rerun the paper's experiments."))
