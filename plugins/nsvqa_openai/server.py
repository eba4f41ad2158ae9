"""HTTP requests to the server: its list of models, and chat completions.

The client library retries the errors that the API documents as temporary, and obeys `Retry-After`.
"""

from collections.abc import Sequence
from typing import Any

import openai

from neuro_sym_vqa import NsvqaError
from nsvqa_openai.client import make_client, read_key
from nsvqa_openai.completion import NOT_A_COMPLETION, Reply, read_completion
from nsvqa_openai.model_identity import UNLISTED, describe_completion, describe_listing
from nsvqa_openai.refusals import Refusal, RequestFailed, no_server_error
from nsvqa_openai.settings import Settings

_TOP_LOGPROBS = 20
_LISTING_TIMEOUT = 20  # seconds
_BUSY_STATUSES = (408, 429, 502, 503, 504)
_SHORTEST_SECRET = 8  # characters; a shorter key is a placeholder, and could be a word of a reply


class ListingUnavailable(NsvqaError):
    """The server may have a listing of its models, but does not give it now."""


class ServerOffline(ListingUnavailable):
    """Nothing accepts a connection at the URL."""


class Server:
    """One server's API. It adapts to the parameters that the server accepts, and keeps the key out of its texts."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._key = read_key(settings)
        self._client = make_client(settings, self._key)
        # Some servers silently ignore the newer name, so it is used only where it is known to be wanted.
        self._limit_parameter = "max_completion_tokens" if settings.is_openai else "max_tokens"
        self._gives_logprobs = True
        self.was_reached = False
        """Whether the server has responded to a question."""

    def _redact(self, text: str) -> str:
        return text.replace(self._key, "[the key]") if len(self._key) >= _SHORTEST_SECRET else text

    def describe_model(self, with_retries: bool = False) -> str:
        """Return what the server's listing says of the model, or `UNLISTED`. It may raise `ListingUnavailable`.

        The first try is not repeated by the client, which would wait and retry a server that has no such route.
        """
        settings = self._settings
        if settings.is_openai:
            return UNLISTED  # Its listing has only names, and a restricted key may not read it.
        client = self._client.with_options(
            max_retries=settings.retries if with_retries else 0, timeout=min(settings.timeout, _LISTING_TIMEOUT)
        )
        try:
            listing = client.get("/models", cast_to=object)
        except openai.APIStatusError as error:
            refusal = Refusal.read(error, self._redact)
            # A gateway may allow only chat. It then gives a 403, or has taken this key for a question.
            if refusal.is_bad_key and refusal.status != 403 and not self.was_reached:
                raise ListingUnavailable(str(refusal.as_error(settings, bool(self._key)))) from None
            if refusal.status not in _BUSY_STATUSES:
                return UNLISTED
            if not with_retries:
                return self.describe_model(with_retries=True)
            raise ListingUnavailable(
                f"{settings.url} is not ready to list its models (status {refusal.status})."
            ) from None
        except openai.APIConnectionError as error:
            if self.was_reached and not with_retries:
                return self.describe_model(with_retries=True)
            if isinstance(error, openai.APITimeoutError):
                raise ListingUnavailable(f"{settings.url} takes too long to list its models.") from None
            raise ServerOffline(str(no_server_error(settings))) from None
        except (openai.OpenAIError, ValueError):
            return UNLISTED
        return self._redact(describe_listing(listing, settings.model))

    def reply(self, prompt: str, pictures: Sequence[str], with_logprobs: bool) -> Reply:
        """Ask one question about pictures that are given as data URLs, or about none.

        It raises `RequestFailed` if this question gets no reply, and `NsvqaError` if none would.
        """
        settings = self._settings
        content: Any = [{"type": "image_url", "image_url": {"url": picture}} for picture in pictures]
        # A server of a model without vision may take only a string.
        content = [*content, {"type": "text", "text": prompt}] if content else prompt
        parameters: dict[str, Any] = {self._limit_parameter: settings.max_tokens}
        if settings.temperature != "default":
            parameters["temperature"] = settings.temperature
        if with_logprobs and self._gives_logprobs:
            parameters |= {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
        body = {"model": settings.model, "messages": [{"role": "user", "content": content}], **parameters}
        try:
            # The plain JSON is read, since servers depart from the library's types.
            completion: Any = self._client.post("/chat/completions", cast_to=object, body=body)
        except openai.APIStatusError as error:
            self.was_reached = True
            refusal = Refusal.read(error, self._redact)
            if self._adapt_to(refusal, parameters):
                return self.reply(prompt, pictures, with_logprobs)
            raise refusal.as_error(settings, bool(self._key)) from None
        except openai.APITimeoutError:
            raise RequestFailed(f"the server took over {settings.timeout:g} seconds") from None
        except openai.APIConnectionError:
            if self.was_reached:
                raise RequestFailed("the connection failed") from None
            raise ServerOffline(str(no_server_error(settings))) from None
        except (openai.OpenAIError, ValueError):
            raise RequestFailed(NOT_A_COMPLETION) from None
        self.was_reached = True
        reply = read_completion(completion, self._redact)
        return reply._replace(description=self._redact(describe_completion(completion, settings.model)))

    def _adapt_to(self, refusal: Refusal, sent: dict[str, Any]) -> bool:
        """Stop sending a parameter that the server objects to, and return whether there was one."""
        if "max_tokens" in sent and refusal.is_about("max_completion_tokens"):
            self._limit_parameter = "max_completion_tokens"
            return True
        if "logprobs" in sent and refusal.is_about("logprobs"):
            self._gives_logprobs = False
            return True
        return False
