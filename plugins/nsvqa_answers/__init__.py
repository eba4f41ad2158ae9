"""Reasoner `answers`: what another program answered, from its file."""

from collections.abc import Callable

from neuro_sym_vqa import ReasonerPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    summary = "Another program's answers, from a file"
    register(
        ReasonerPlugin(
            "answers", summary, lazy("nsvqa_answers.reasoner:StoredAnswers"), needs="nothing", settings=("column",)
        )
    )
