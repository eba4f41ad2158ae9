"""The reasoner `openai`, which also gives answer probabilities to `hybrid` and text replies to the parser.

Every reply is stored, and only requests without a stored reply are sent to the server.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa import Answer, NsvqaError, Question, SceneGraph, open_picture
from neuro_sym_vqa.toolkit.files import digest, log, progress
from neuro_sym_vqa.toolkit.programs import build_prompt, strip_thinking
from neuro_sym_vqa.toolkit.scenes import UnreadablePicture, picture_data_url
from nsvqa_openai.completion import Reply
from nsvqa_openai.logprobs import short_answer
from nsvqa_openai.model_identity import UNLISTED, listed_name
from nsvqa_openai.refusals import RequestFailed, no_server_error
from nsvqa_openai.reuse import ReusePlan, ReusePolicy
from nsvqa_openai.server import Server
from nsvqa_openai.settings import Settings
from nsvqa_openai.store import Origin, Store

_JPEG_QUALITY = 92
_MAX_FAILURES_AT_FIRST = 5  # failures in a row that stop a run which has no reply yet
_MAX_FAILURES_IN_A_ROW = 50
_ASSUMED_PROBABILITY = 0.9  # of an answer that comes without logprobs
_LISTING_LIFETIME = 30  # seconds for which the many small batches of a run reuse the server's list of models


class Request(NamedTuple):
    """One prompt for the model, with the pictures that it is about."""

    images: tuple[Path, ...]
    prompt: str
    with_logprobs: bool = False


_Outcomes = dict[Request, Reply | Exception]


class ServedModel:
    """A vision-language model behind a server. It is asked in parallel, and its replies are stored and reused."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._server = Server(settings)
        self._store = Store(settings.url, settings.model)
        self._policy = ReusePolicy(settings, self._server, self._store)
        self._plan: ReusePlan | None = None
        self._planned_at = 0.0
        self._tally = Counter[str]()
        self._failures_in_a_row = 0
        self._digest = lru_cache(1 << 10)(digest)
        self._data_url = lru_cache(4 * settings.jobs)(
            lambda image: picture_data_url(open_picture(image), settings.size, _JPEG_QUALITY)
        )

    @property
    def weights(self) -> str:
        """A description, for a report, of which model was asked and with which settings."""
        settings = self._settings
        return (
            f"{settings.model} at {settings.url}, at temperature {settings.temperature}, "
            f"for up to {settings.max_tokens} tokens, with pictures of up to {settings.size} pixels, "
            f"{settings.jobs} at once"
        )

    def prompt_for(self, question: Question) -> str:
        """Return the text that is sent for a question."""
        return build_prompt(question, self._settings.prompt)

    @property
    def remark(self) -> str:
        """A few sentences on how many replies were requested or reused, and how many need attention."""
        tally = self._tally
        sentences = [
            f"{tally['asked']:,} replies were asked for, with {tally['in']:,} tokens in and {tally['out']:,} out; "
            f"{tally['stored']:,} were stored already."
        ]
        warnings = {
            "unchecked": "of those are unchecked: the server did not say which model it has, so they may be another's. "
            "To ask again, add reuse=never.",
            "failed": "failed, and will be asked again next time.",
            "cut": f"were cut off at max_tokens={self._settings.max_tokens}.",
            "from_reasoning": "had no content, and were read from the reasoning field.",
        }
        sentences += [f"{tally[name]:,} {warning}" for name, warning in warnings.items() if tally[name]]
        if listing := self._plan and self._plan.current.listing:
            sentences.append(
                f"The server named the model {listed_name(listing)!r} (fingerprint {digest(listing)[:12]})."
            )
        return " ".join(sentences)

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        """Answer each question from its pictures. The scenes are not used."""
        requests = [Request(tuple(map(Path, question.images)), self.prompt_for(question)) for question in questions]
        outcomes = self._replies(requests, max_age=0)
        log.info("%s", self.remark)
        return [_as_answer(outcomes[request]) for request in requests]

    def reply_probabilities(self, image: Path, questions: Sequence[str]) -> dict[str, Counter[str]]:
        """Return, for each question about the picture, the probabilities of its likeliest answers, in lower case."""
        requests = {
            text: Request((image,), build_prompt(Question(text), None), with_logprobs=True) for text in questions
        }
        outcomes = self._replies([*requests.values()], max_age=_LISTING_LIFETIME)
        return {text: _as_probabilities(outcomes[request]) for text, request in requests.items()}

    def text_replies(self, prompts: Sequence[str]) -> list[Reply | Exception]:
        """Return the reply to each prompt, which is sent without a picture, or else why it has none."""
        requests = [Request((), prompt) for prompt in prompts]
        outcomes = self._replies(requests, max_age=_LISTING_LIFETIME)
        return [outcomes[request] for request in requests]

    def _current_plan(self, max_age: float, describe_by_asking: Callable[[], str]) -> ReusePlan:
        """Return which stored replies to use. The server's model may change while a pipeline stays loaded."""
        if self._plan is None or time.monotonic() - self._planned_at >= max_age:
            self._plan = self._policy.plan(describe_by_asking)
            self._planned_at = time.monotonic()
        return self._plan

    def _describe_by_asking(self, requests: Sequence[Request], tried: _Outcomes) -> str:
        """Ask until a reply comes, and return what it says of the model. Each outcome is put in `tried`."""
        for request in dict.fromkeys(requests):
            outcome = tried[request] = self._send(request)
            self._count_outcome(outcome)
            if isinstance(outcome, Reply):
                return outcome.description
        return UNLISTED

    def _pictures_digest(self, request: Request) -> str:
        return " ".join(map(self._digest, request.images))

    def _key(self, request: Request, origin: Origin) -> str:
        """Return the hash of all that decides a reply. Without a listing, it equals the key in a store of version 1."""
        settings = self._settings
        return digest(
            *(settings.url, settings.model, request.prompt, self._pictures_digest(request)),
            *(settings.size, settings.max_tokens, settings.temperature, request.with_logprobs),
            *(() if origin == Origin(UNLISTED) else origin),
        )

    def _replies(self, requests: Sequence[Request], max_age: float) -> _Outcomes:
        """Return each request's stored reply, or else a new one, or else the error.

        The server is asked again which model it has if its last answer is `max_age` seconds old.
        """
        outcomes: _Outcomes = {}
        tried: _Outcomes = {}
        plan = self._current_plan(max_age, lambda: self._describe_by_asking(requests, tried))
        to_ask: dict[str, list[Request]] = {}
        for request in dict.fromkeys(requests):
            try:
                keys = {origin: self._key(request, origin) for origin in plan.reusable}
            except OSError as error:
                outcomes[request] = UnreadablePicture(f"Cannot read {error.filename}: {error.strerror}.")
                continue
            stored = {origin: reply for origin, key in keys.items() if (reply := self._store.get(key))}
            if stored:
                self._tally.update(stored=1, unchecked=not plan.is_checked)
            # A question that was asked again, to identify the model, keeps its stored reply.
            outcome = next(iter(stored.values()), tried.get(request))
            if outcome is None:
                to_ask.setdefault(keys[plan.current], []).append(request)
                continue
            if isinstance(outcome, Reply) and plan.current not in stored:
                self._store_reply(keys[plan.current], plan.current, request, outcome)
            outcomes[request] = outcome
        if to_ask and not plan.may_ask:
            raise no_server_error(self._settings)
        outcomes |= self._ask_all(to_ask, plan.current)
        for outcome in outcomes.values():
            self._tally.update(failed=isinstance(outcome, RequestFailed))
            if isinstance(outcome, Reply):
                self._tally.update(cut=outcome.was_cut, from_reasoning=outcome.from_reasoning)
        return outcomes

    def _store_reply(self, key: str, origin: Origin, request: Request, reply: Reply) -> None:
        self._store.put(key, origin, request.prompt, self._pictures_digest(request), reply)

    def _ask_all(self, to_ask: dict[str, list[Request]], origin: Origin) -> _Outcomes:
        """Ask once for each key, `jobs` at a time. Requests share a key if their pictures have the same content."""
        outcomes: _Outcomes = {}
        stopped = threading.Event()
        with (
            ThreadPoolExecutor(self._settings.jobs) as pool,
            progress(None, f"Asking {self._settings.model}", len(to_ask), " replies") as bar,
        ):
            try:
                # The first goes alone, so that a wrong key or model costs one request.
                alone = 0 if self._server.was_reached else 1
                for keys in ([*to_ask][:alone], [*to_ask][alone:]):
                    futures = {
                        pool.submit(self._send_and_store, key, to_ask[key][0], origin, stopped): key for key in keys
                    }
                    for future in as_completed(futures):
                        if (outcome := future.result()) is not None:
                            self._count_outcome(outcome)
                            outcomes |= dict.fromkeys(to_ask[futures[future]], outcome)
                        bar.set_postfix_str(f"{self._tally['in'] + self._tally['out']:,} tokens", refresh=False)
                        bar.update()
            finally:  # Replies to requests that are under way are still stored.
                stopped.set()
        return outcomes

    def _send_and_store(
        self, key: str, request: Request, origin: Origin, stopped: threading.Event
    ) -> Reply | Exception | None:
        """Send a request and store its reply. Return None if the run has been stopped."""
        if stopped.is_set():
            return None
        try:
            if isinstance(outcome := self._send(request), Reply):
                self._store_reply(key, origin, request, outcome)
        except NsvqaError:
            stopped.set()
            raise
        return outcome

    def _send(self, request: Request) -> Reply | Exception:
        """Send a request, and return its reply or an error that concerns only this request."""
        try:
            return self._server.reply(request.prompt, [*map(self._data_url, request.images)], request.with_logprobs)
        except (RequestFailed, UnreadablePicture) as error:
            return error

    def _count_outcome(self, outcome: Reply | Exception) -> None:
        """Add a new outcome to the tally, and stop the run if every request is failing."""
        if isinstance(outcome, Reply):
            self._failures_in_a_row = 0
            self._tally.update({"asked": 1, "in": outcome.tokens_in, "out": outcome.tokens_out})
        elif isinstance(outcome, RequestFailed):
            self._failures_in_a_row += 1
            has_replies = self._tally["asked"] or self._tally["stored"]
            if self._failures_in_a_row >= (_MAX_FAILURES_IN_A_ROW if has_replies else _MAX_FAILURES_AT_FIRST):
                raise NsvqaError(
                    f"{self._failures_in_a_row} requests in a row failed; for the last, {outcome}. "
                    "The replies so far are stored."
                )


def _as_answer(outcome: Reply | Exception) -> Answer:
    """Return a reply's text as an answer, or an answer that says why there is none."""
    if isinstance(outcome, Exception):
        return Answer(None, f"failed: {outcome}", missing=True)
    if not (text := strip_thinking(outcome.text)):
        why = "it was cut off before it answered; raise max_tokens" if outcome.was_cut else "its reply is only thinking"
        return Answer(None, why)
    return Answer(text, note="read from the reply's reasoning field" if outcome.from_reasoning else None)


def _as_probabilities(outcome: Reply | Exception) -> Counter[str]:
    """Return the probabilities of a reply's answers, or raise `NsvqaError` if there is no usable reply."""
    if isinstance(outcome, NsvqaError):
        raise outcome
    if isinstance(outcome, Exception):
        raise NsvqaError(f"The model gave no fact: {outcome}. Run it again.")
    answer = short_answer(outcome.text)
    if outcome.was_cut and not answer:
        raise NsvqaError("The model gave no fact: it was cut off while it was thinking. Raise max_tokens.")
    return Counter(outcome.probabilities or {answer: _ASSUMED_PROBABILITY})
