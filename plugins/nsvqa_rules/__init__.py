"""Reasoner `rules`: parse the English into a program, and run it on the scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from neuro_sym_vqa import (
    Answer,
    LoadOptions,
    NotUnderstood,
    NsvqaError,
    Parser,
    Question,
    ReasonerPlugin,
    SceneGraph,
    execute,
    hookimpl,
)


class Rules:
    def __init__(self, options: LoadOptions) -> None:
        if options.source:
            raise NsvqaError("The reasoner rules has no weights. Drop the '=PATH'.")
        # `compare` asks each question again on the true scene and on repaired ones.
        self._read = lru_cache(maxsize=1 << 18)(Parser(options.vocabulary).read)

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        return [self._answer(scene, question.text) for scene, question in zip(scenes, questions, strict=True)]

    def _answer(self, scene: SceneGraph, text: str) -> Answer:
        try:
            program, corrections = self._read(text)
        except NotUnderstood as error:
            return Answer(None, str(error))
        answer = execute(program, scene)
        if corrections:
            return replace(answer, note=", ".join(f'read "{old}" as "{new}"' for old, new in corrections.items()))
        return answer


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    register(ReasonerPlugin("rules", "Parses the question into a program and runs it", Rules))
