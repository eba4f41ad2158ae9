"""The rule-based reasoner, and the default question parser."""

from collections.abc import Sequence

from neuro_sym_vqa import Answer, LoadOptions, NsvqaError, Parser, Question, SceneGraph
from neuro_sym_vqa.toolkit.programs import interpreter


class RuleReasoner:
    """Answers with the interpreter alone, using the parser that the options name."""

    def __init__(self, options: LoadOptions) -> None:
        if options.source:
            raise NsvqaError("The reasoner rules has no weights. Drop the '=PATH'.")
        self._interpreter = interpreter(options)

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        """Return an answer for each pair of a scene and a question."""
        return list(self._interpreter.answers(scenes, [question.text for question in questions]))


def load_parser(options: LoadOptions) -> Parser:
    """Return the built-in English parser for the options' vocabulary."""
    return Parser(options.vocabulary)
