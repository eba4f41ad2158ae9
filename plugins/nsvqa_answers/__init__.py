"""The reasoner `answers=FILE`, which replays another program's answers so that they can be scored. Start at `reasoner`.

- `reasoner`: `StoredAnswers`, which returns each question's stored answer.
- `files`: reading the replies from a file of any supported layout.
- `columns`: which column holds the reply, the id, the picture and so on.
- `question_join`: finding the question that each reply answers.
- `evidence`: whether a reply's prompt and picture are those of a question.
- `parts`: logs that run through all three parts of POPE.
"""

from collections.abc import Callable

from neuro_sym_vqa import ReasonerPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    """Register the reasoner `answers`."""
    summary = "Another program's answers, from a file"
    load = lazy("nsvqa_answers.reasoner:StoredAnswers")
    register(ReasonerPlugin("answers", summary, load, needs="nothing", settings=("column",)))
