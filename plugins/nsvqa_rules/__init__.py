"""Reasoner `rules`, which parses the English into a program and runs it on the scene, and parser `grammar`."""

from collections.abc import Callable

from neuro_sym_vqa import ParserPlugin, ReasonerPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_parsers(register: Callable[[ParserPlugin], None]) -> None:
    register(
        ParserPlugin(
            "grammar", "A grammar of English over the vocabulary's words", lazy("nsvqa_rules.reasoner:load_parser")
        )
    )


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    register(
        ReasonerPlugin("rules", "Parses the question into a program and runs it", lazy("nsvqa_rules.reasoner:Rules"))
    )
