"""The reasoner `hybrid`, which answers by rules and falls back on a model. Read `reasoner` first.

- `reasoner`: tries the rules, then repairs a description that matches nothing or too much, and then asks `rrn`.
- `vlm_evidence`: on photographs, combines the rules with a vision-language model.
"""

from collections.abc import Callable

from neuro_sym_vqa import ReasonerPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    """Register `hybrid`."""
    load = lazy("nsvqa_hybrid.reasoner:HybridReasoner")
    register(ReasonerPlugin("hybrid", "Rules, and where they fail rrn, or on photographs vlm", load, uses_image=True))
