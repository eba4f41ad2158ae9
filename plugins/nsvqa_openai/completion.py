"""Reading the reply out of a chat completion, wherever the server has put it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from nsvqa_openai.logprobs import answer_probabilities
from nsvqa_openai.model_identity import UNLISTED
from nsvqa_openai.refusals import RequestFailed

NOT_A_COMPLETION = "the server's response is not a chat completion"


class Reply(NamedTuple):
    """A model's reply to one prompt. Its field names are keys in the stored replies, except for `description`."""

    text: str
    tokens_in: int = 0
    tokens_out: int = 0
    was_cut: bool = False
    """The reply was cut off at `max_tokens`."""
    probabilities: dict[str, float] | None = None
    """The probability of each of the likeliest answers, if logprobs were asked for and given."""
    from_reasoning: bool = False
    """The model finished without any content, so `text` is what the server took for its reasoning."""
    description: str = UNLISTED
    """What the completion says of the model that gave it. It is not stored with the reply."""


def read_completion(completion: Any, redact: Callable[[str], str]) -> Reply:
    """Return the reply in a completion's JSON, or raise `RequestFailed`. `redact` takes the API key out of a text."""
    try:
        reply = _parse_completion(completion, lambda text: redact(text.encode(errors="replace").decode()).strip())
    except (AttributeError, TypeError, LookupError, ValueError, OverflowError):
        raise RequestFailed(NOT_A_COMPLETION) from None
    if not (reply.text or reply.was_cut):
        raise RequestFailed("the reply is empty")
    return reply


def _parse_completion(completion: Any, clean: Callable[[str], str]) -> Reply:
    """Return the reply in a completion. Malformed JSON raises whichever error its shape leads to."""
    choice = completion["choices"][0]
    usage = completion.get("usage") or {}
    message = choice["message"]
    finish_reason = choice.get("finish_reason")
    content = message.get("content")
    text = clean(_text_of(content) or message.get("refusal") or "")
    reasoning = clean(
        _text_of(message.get("reasoning_content")) or _text_of(message.get("reasoning")) or _thinking_of(content)
    )
    # A server that waits for the end of the thinking takes everything for reasoning if the model does not think.
    # Reasoning that was cut off is no reply.
    from_reasoning = bool(reasoning) and not text and finish_reason == "stop"
    if from_reasoning:
        text, reasoning = reasoning, ""
    tokens = (choice.get("logprobs") or {}).get("content") or []
    probabilities = answer_probabilities(text, reasoning, tokens, clean)
    return Reply(
        text,
        tokens_in=int(usage.get("prompt_tokens") or 0),
        tokens_out=int(usage.get("completion_tokens") or 0),
        was_cut=finish_reason == "length",
        probabilities=probabilities,
        from_reasoning=from_reasoning,
    )


def _text_of(content: Any) -> str:
    """Return `content` itself if it is a string, and its text and refusal parts if it is a list."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    parts = ({"text": part} if isinstance(part, str) else part for part in content)
    text_parts = (part for part in parts if part.get("type", "text") in ("text", "output_text", "refusal"))
    return "".join(part.get("text") or part.get("refusal") or "" for part in text_parts)


def _thinking_of(content: Any) -> str:
    """Return the text of the thinking parts, if `content` is a list of parts."""
    parts = content if isinstance(content, list) else []
    return "".join(_text_of(part.get("thinking")) for part in parts if isinstance(part, dict))
