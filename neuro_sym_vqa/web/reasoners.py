"""Answering on a corrected scene, with each of the reasoners that were chosen."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from neuro_sym_vqa.answering.conversation import Conversation
from neuro_sym_vqa.defaults import HYBRID, LOOKING, NETWORKS, RULES
from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling.corrections import Corrected
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.models.pretrained import has_photo_extra
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.presentation.views import answer_remarks, counterexamples_view, steps_view
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.scene.vocabulary import CLEVR
from neuro_sym_vqa.web.schema import Answered, Reply

_WORLDS = 8
_LEAST_INFLUENCE = 0.05


class Reasoners:
    """`offered` take the place of the built-in ones."""

    def __init__(self, offered: Sequence[str], **options: Any) -> None:
        self._offered = list(offered)
        self._pipeline = lru_cache(_WORLDS)(lambda words: Pipeline(None, **options | {"vocabulary": words}))
        self._conversation = lru_cache(_WORLDS)(Conversation)
        self._parser = lru_cache(_WORLDS)(Parser)

    def offered(self, work: Corrected) -> list[str]:
        own = [RULES, HYBRID] if work.vocabulary.everyday_scenes else [HYBRID, RULES]
        networks = NETWORKS if CLEVR.shares_a_class(work.vocabulary) else ()
        return self._offered or [*own, *networks, *[LOOKING] * has_photo_extra()]

    def answer(
        self, work: Corrected, file: Path, names: Sequence[str], text: str, after: str | None, answered: str | None
    ) -> Answered:
        """`after` is the question before, as it was taken, and `answered` what it got."""
        try:
            text = self._conversation(work.vocabulary).standalone(text, work.scene, after, answered)
        except NsvqaError as error:
            replies = [Reply(reasoner=name, answer=None, reason=str(error)) for name in names]
            return Answered(question=text, replies=replies)
        found = [self._reply(work, file, name, text) for name in names]
        traced = next((answer for _, answer in found if answer and answer.trace), None)
        program = text if is_program(text) else self._program(work, text, traced)
        return Answered(question=text, program=program, replies=[reply for reply, _ in found])

    def _program(self, work: Corrected, text: str, traced: Answer | None) -> str | None:
        """Return the program that ran. An answer that is unknown, or a network's, has none, so there the parser's."""
        program = traced.trace.program if traced and traced.trace else self._parser(work.vocabulary).try_parse(text)
        return str(program) if program else None

    def _reply(self, work: Corrected, file: Path, reasoner: str, text: str) -> tuple[Reply, Answer | None]:
        try:
            pipeline = self._pipeline(work.vocabulary).using(reasoner=reasoner)
            answer = pipeline.ask(work.scene.displayed_on(file), text)
            shares = pipeline.influence(work.scene, text, answer.value) if answer.value else []
        except NsvqaError as error:
            return Reply(reasoner=reasoner, answer=None, reason=str(error)), None
        steps = steps_view(answer.trace, work.scene, work.numbers) if answer.trace else []
        counted = zip(work.numbers, shares, strict=False)
        reply = Reply(
            reasoner=reasoner,
            answer=answer.value,
            guess=answer.guess,
            reason=answer.reason,
            confidence=answer.confidence,
            remarks=answer_remarks(answer),
            steps=[tuple(step) for step in steps],
            objects=[work.numbers[i] for i in answer.trace.objects] if answer.trace else [],
            counterexamples=counterexamples_view(answer.trace, work.numbers) if answer.trace else [],
            influence={number: round(share, 2) for number, share in counted if share >= _LEAST_INFLUENCE},
        )
        return reply, answer
