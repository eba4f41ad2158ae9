"""The parser `openai`: a served model writes each question's program, and gets one more try after a mistake."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neuro_sym_vqa import NotUnderstood, NsvqaError, Program, Vocabulary
from neuro_sym_vqa.toolkit.files import log
from neuro_sym_vqa.toolkit.programs import NoReply, strip_thinking
from nsvqa_openai.completion import Reply
from nsvqa_openai.glossary import Glossary
from nsvqa_openai.model import ServedModel
from nsvqa_openai.program_extractor import extract_programs
from nsvqa_openai.prompts import correction_prompt, first_prompt


class _Declined(NamedTuple):
    """The question has no program, and is not asked again."""

    reason: str


class _Mistake(NamedTuple):
    """An invalid attempt at a program, with the error that is shown to the model."""

    attempt: str
    error: str


_Outcome = Program | _Declined | _Mistake


class ServedParser:
    """Turns questions into programs by prompting a served model, and remembers each outcome."""

    def __init__(self, model: ServedModel, vocabulary: Vocabulary) -> None:
        self._model = model
        self._vocabulary = vocabulary
        self._glossary = Glossary(vocabulary)
        self._outcomes: dict[str, _Outcome] = {}
        self._failures: dict[str, str] = {}
        """Why each question of the latest `prepare` has no reply. The next `prepare` asks them again."""

    def prepare(self, texts: Sequence[str]) -> None:
        """Ask for the programs of all these questions, `jobs` at a time, so that `parse` need not wait."""
        self._failures = self._ask(texts)

    def parse(self, text: str) -> Program:
        """Return the question's program. It raises `NotUnderstood` if there is none, and `NoReply` if asking failed."""
        if text not in self._outcomes:
            failure = self._failures.get(text) or self._ask([text]).get(text)
            if failure:
                raise NoReply(failure)
        outcome = self._outcomes[text]
        if isinstance(outcome, _Mistake):
            raise NotUnderstood(f"the model wrote no valid program in two tries: {outcome.error}")
        if isinstance(outcome, _Declined):
            raise NotUnderstood(outcome.reason)
        return outcome

    def _ask(self, texts: Sequence[str]) -> dict[str, str]:
        """Get and remember the outcome of each new question. Return the error of each one whose request failed."""
        self._outcomes |= {text: _Declined("the question is empty") for text in texts if not text.strip()}
        new = [text for text in dict.fromkeys(texts) if text not in self._outcomes]
        if not new:
            return {}
        prompts = {text: first_prompt(text, self._glossary.text_for(text)) for text in new}
        outcomes = self._send_prompts(prompts, {})
        mistakes = {text: outcome for text, outcome in outcomes.items() if isinstance(outcome, _Mistake)}
        corrections = {text: correction_prompt(prompts[text], *mistakes[text]) for text in mistakes}
        outcomes |= self._send_prompts(corrections, mistakes)
        if len(new) > 1:
            log.info("Programs: %s", self._model.remark)
        self._outcomes |= {text: outcome for text, outcome in outcomes.items() if not isinstance(outcome, Exception)}
        return {text: str(outcome) for text, outcome in outcomes.items() if isinstance(outcome, Exception)}

    def _send_prompts(
        self, prompts: Mapping[str, str], earlier: Mapping[str, _Mistake]
    ) -> dict[str, _Outcome | Exception]:
        """Send each question's prompt, and return its outcome. `earlier` has the mistakes that are being corrected."""
        replies = self._model.text_replies([*prompts.values()]) if prompts else []
        return {
            text: reply if isinstance(reply, Exception) else self._parse_reply(reply, earlier.get(text))
            for text, reply in zip(prompts, replies, strict=True)
        }

    def _parse_reply(self, reply: Reply, earlier: _Mistake | None) -> _Outcome:
        """Return the program in a reply, or else why it has none."""
        programs, refusal, is_cut = extract_programs(reply.text, reply.was_cut)
        if refusal is not None:
            return _Declined(f"the model says that it has no program{f' ({refusal})' if refusal else ''}")
        if is_cut:
            return _Declined("the model was cut off before its program ended; raise max_tokens")
        if earlier and len(programs) > 1:  # A correction often quotes what it corrects.
            programs = [program for program in programs if program != earlier.attempt]
        if not programs:
            return _Mistake(strip_thinking(reply.text), "the reply has no program that uses objects(...) or picture")
        if len(programs) > 1:
            return _Mistake("\n".join(programs), "the reply has several expressions, and a program is only one")
        try:
            return Program.read(programs[0], self._vocabulary)
        except NsvqaError as error:
            return _Mistake(programs[0], str(error))
