"""The reasoner that answers by the interpreter alone, and its default parser."""

from collections.abc import Sequence

from neuro_sym_vqa import (
    Answer,
    LoadOptions,
    NsvqaError,
    Parser,
    Question,
    SceneGraph,
)
from neuro_sym_vqa.toolkit.programs import interpreter


class Rules:
    def __init__(self, options: LoadOptions) -> None:
        if options.source:
            raise NsvqaError("The reasoner rules has no weights. Drop the '=PATH'.")
        self._interpreter = interpreter(options)

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        return list(self._interpreter.answers(scenes, [question.text for question in questions]))


def load_parser(options: LoadOptions) -> Parser:
    return Parser(options.vocabulary)
