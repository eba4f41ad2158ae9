"""The reasoner `rules`, which parses a question into a program and runs it on the scene, and the parser `grammar`.

Both are thin wrappers in `reasoner`. The work is done in `neuro_sym_vqa.english` and `neuro_sym_vqa.answering`.
"""

from collections.abc import Callable

from neuro_sym_vqa import ParserPlugin, ReasonerPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_parsers(register: Callable[[ParserPlugin], None]) -> None:
    """Register `grammar`."""
    load = lazy("nsvqa_rules.reasoner:load_parser")
    register(ParserPlugin("grammar", "A grammar of English over the vocabulary's words", load))


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    """Register `rules`."""
    load = lazy("nsvqa_rules.reasoner:RuleReasoner")
    register(ReasonerPlugin("rules", "Parses the question into a program and runs it", load))
