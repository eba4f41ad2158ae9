"""What a server's error means: that one question has failed, or that the run cannot go on."""

import re
from collections.abc import Callable
from typing import NamedTuple

import openai

from neuro_sym_vqa import NsvqaError
from nsvqa_openai.settings import Settings

_NO_MODEL = re.compile(r"(invalid|unknown) model|model.*(not exist|not found|not a valid)|pinned to", re.IGNORECASE)
_ABOUT_THE_KEY = re.compile(r"api[ _-]?key|authorization header", re.IGNORECASE)
_ABOUT_CREDENTIALS = re.compile(r"key|token|auth|credential", re.IGNORECASE)
_MAX_MESSAGE_LENGTH = 300  # characters of the server's own words


class RequestFailed(Exception):
    """The request for one question failed. Other questions may still get replies."""


class Refusal(NamedTuple):
    """A server's error response, in one form for all kinds of server."""

    status: int
    message: str
    code: object
    parameter: object

    @classmethod
    def read(cls, error: openai.APIStatusError, redact: Callable[[str], str]) -> "Refusal":
        """Read OpenAI's `{"error": {...}}`, Gemini's list of those, FastAPI's `{"detail": ...}` or plain text."""
        body = error.body[0] if isinstance(error.body, list) and error.body else error.body
        body = body.get("error", body) if isinstance(body, dict) else body
        fields = body if isinstance(body, dict) else {"message": body}
        message = redact(str(fields.get("message") or fields.get("detail") or error.message))
        return cls(error.status_code, " ".join(message.split()), fields.get("code"), fields.get("param"))

    def is_about(self, parameter: str) -> bool:
        """Return whether the server objects to that parameter of the request. OpenAI refuses logprobs with a 403."""
        return self.status in (400, 403, 422) and parameter in f"{self.parameter} {self.message}".lower()

    @property
    def is_bad_key(self) -> bool:
        """Whether the key is missing or wrong. Gemini says so with a 400."""
        if self.status == 403:
            return bool(_ABOUT_CREDENTIALS.search(self.message))
        return self.status == 401 or (self.status == 400 and bool(_ABOUT_THE_KEY.search(self.message)))

    def as_error(self, settings: Settings, has_key: bool) -> NsvqaError | RequestFailed:
        """Return an `NsvqaError` if every other request would be refused too, and `RequestFailed` if not."""
        url = settings.url
        status = self.status
        message = self.message[:_MAX_MESSAGE_LENGTH]
        if self.is_bad_key:  # The server's words are left out, since they may have part of the key.
            refused = f"the key in {settings.key_variable}" if has_key else "a request without a key"
            return NsvqaError(f"{url} refuses {refused} (status {status}). {_key_advice(settings, has_key)}")
        lacks_model = self.code == "model_not_found" or (status in (400, 422) and _NO_MODEL.search(message))
        if lacks_model or status in (404, 405):
            return NsvqaError(
                f"{url} has no model {settings.model!r}, or is not the API's address, "
                f"which mostly ends in /v1: {message}"
            )
        if status == 403:
            advice = "" if has_key else f"\n{_key_advice(settings, has_key)}"
            return NsvqaError(f"{url} forbids the request (status 403): {message}{advice}")
        if status < 400:
            return NsvqaError(f"{url} redirects elsewhere. Name that address itself, if it is meant.")
        if self.is_about("temperature") and settings.temperature != "default":
            return NsvqaError(f"{url} refuses temperature={settings.temperature}: {message}\nAdd temperature=default.")
        is_unpaid = status == 402 or self.code == "insufficient_quota"
        if is_unpaid or self.parameter in ("max_tokens", "max_completion_tokens"):
            return NsvqaError(f"{url} refuses every request: {message}")
        return RequestFailed(f"the server gave status {status}: {message}")


def _key_advice(settings: Settings, has_key: bool) -> str:
    """Return a sentence on how to give this server the right API key."""
    if settings.key_variable:
        return "Check that it is this server's." if has_key else f"Set {settings.key_variable}."
    return "Name the variable that has its key with key=VARIABLE: OPENAI_API_KEY goes only to https://api.openai.com."


def no_server_error(settings: Settings) -> NsvqaError:
    """Return the error for a URL at which no server answers."""
    return NsvqaError(f"No server answers at {settings.url}. Check the address, and that it is running.")
