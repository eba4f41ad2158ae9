"""Reasoner `hybrid`: rules, then other readings of the scene, then a neural reasoner."""

from collections.abc import Callable

from neuro_sym_vqa import ReasonerPlugin, hookimpl
from nsvqa_hybrid.reasoner import Hybrid


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    register(ReasonerPlugin("hybrid", "Rules where they apply, and rrn where they do not", Hybrid))
