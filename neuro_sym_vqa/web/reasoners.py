"""`Reasoners`: answering a question on a corrected scene with each chosen reasoner, as the API's replies."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from neuro_sym_vqa.answering.conversation import Conversation
from neuro_sym_vqa.defaults import HYBRID, NETWORKS, RULES, VLM
from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling.corrections import CorrectedScene
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.models.pretrained import has_photo_extra
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.presentation.views import answer_remarks, counterexamples_view, steps_view
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.scene.vocabulary import CLEVR
from neuro_sym_vqa.web.schema import Answered, Reply

_CACHED_VOCABULARIES = 8
_MIN_LISTED_INFLUENCE = 0.05


class Reasoners:
    """The workbench's reasoners, which are loaded once for each vocabulary. `offered` replaces the built-in ones."""

    def __init__(self, offered: Sequence[str], **options: Any) -> None:
        self._offered = list(offered)
        self._pipeline = lru_cache(_CACHED_VOCABULARIES)(
            lambda vocabulary: Pipeline(None, **options | {"vocabulary": vocabulary})
        )
        self._conversation = lru_cache(_CACHED_VOCABULARIES)(Conversation)
        self._parser = lru_cache(_CACHED_VOCABULARIES)(Parser)

    def offered(self, current: CorrectedScene) -> list[str]:
        """Return the names of the reasoners that can answer on this scene, the default first."""
        if self._offered:
            return self._offered
        names = [RULES, HYBRID] if current.vocabulary.everyday_scenes else [HYBRID, RULES]
        if CLEVR.shares_a_class(current.vocabulary):
            names += NETWORKS
        if has_photo_extra():
            names.append(VLM)
        return names

    def answer(
        self,
        current: CorrectedScene,
        file: Path,
        names: Sequence[str],
        text: str,
        previous_question: str | None,
        previous_answer: str | None,
    ) -> Answered:
        """Return the replies of the reasoners in `names` to a question about the picture in `file`.

        The question may follow up `previous_question`, which is given in its standalone form. An error becomes the
        reason in a reply, and is not raised.
        """
        try:
            text = self._conversation(current.vocabulary).standalone(
                text, current.scene, previous_question, previous_answer
            )
        except NsvqaError as error:
            replies = [Reply(reasoner=name, answer=None, reason=str(error)) for name in names]
            return Answered(question=text, replies=replies)
        results = [self._reply(current, file, name, text) for name in names]
        traced = next((answer for _, answer in results if answer and answer.trace), None)
        program = text if is_program(text) else self._program_text(current, text, traced)
        return Answered(question=text, program=program, replies=[reply for reply, _ in results])

    def _program_text(self, current: CorrectedScene, text: str, traced: Answer | None) -> str | None:
        """Return the program that ran, or else the parser's, since an unknown answer or a network's has no trace."""
        program = traced.trace.program if traced and traced.trace else self._parser(current.vocabulary).try_parse(text)
        return str(program) if program else None

    def _reply(self, current: CorrectedScene, file: Path, reasoner: str, text: str) -> tuple[Reply, Answer | None]:
        """Return one reasoner's reply, and the answer that it was made from, which is None after an error."""
        try:
            pipeline = self._pipeline(current.vocabulary).using(reasoner=reasoner)
            answer = pipeline.ask(current.scene.set_backdrop(file), text)
            influences = pipeline.influence(current.scene, text, answer.value) if answer.value else []
        except NsvqaError as error:
            return Reply(reasoner=reasoner, answer=None, reason=str(error)), None
        steps = steps_view(answer.trace, current.scene, current.numbers) if answer.trace else []
        numbered_influences = zip(current.numbers, influences, strict=False)
        reply = Reply(
            reasoner=reasoner,
            answer=answer.value,
            guess=answer.guess,
            reason=answer.reason,
            confidence=answer.confidence,
            remarks=answer_remarks(answer),
            steps=[tuple(step) for step in steps],
            objects=[current.numbers[i] for i in answer.trace.objects] if answer.trace else [],
            counterexamples=counterexamples_view(answer.trace, current.numbers) if answer.trace else [],
            influence={
                number: round(influence, 2)
                for number, influence in numbered_influences
                if influence >= _MIN_LISTED_INFLUENCE
            },
        )
        return reply, answer
