"""Reasoner `hybrid`: rules, then repairs of a description that fails, then a neural reasoner."""

from collections.abc import Callable

from neuro_sym_vqa import ReasonerPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    load = lazy("nsvqa_hybrid.reasoner:Hybrid")
    register(ReasonerPlugin("hybrid", "Rules, and where they fail rrn, or on photographs vlm", load, uses_image=True))
