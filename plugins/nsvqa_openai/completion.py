"""Reading the reply out of a chat completion, wherever the server has put it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from nsvqa_openai.logprobs import answer_probabilities
from nsvqa_openai.model_identity import UNLISTED
from nsvqa_openai.refusals import Failed

NOT_A_COMPLETION = "the server's response is not a chat completion"


class Reply(NamedTuple):
    text: str
    tokens_in: int = 0
    tokens_out: int = 0
    was_cut: bool = False
    probabilities: dict[str, float] | None = None
    """The probability of each of the likeliest answers, if logprobs were asked for and given."""
    from_reasoning: bool = False
    """The model finished without any content, so `text` is what the server took for its reasoning."""
    description: str = UNLISTED
    """What the completion says of the model that gave it. It is not stored with the reply."""


def read_completion(completion: Any, redact: Callable[[str], str]) -> Reply:
    """Return the reply in a completion's JSON, or raise `Failed`. `redact` takes the API key out of a text."""
    try:
        reply = _read(completion, lambda text: redact(text.encode(errors="replace").decode()).strip())
    except (AttributeError, TypeError, LookupError, ValueError, OverflowError):
        raise Failed(NOT_A_COMPLETION) from None
    if not (reply.text or reply.was_cut):
        raise Failed("the reply is empty")
    return reply


def _read(completion: Any, clean: Callable[[str], str]) -> Reply:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    message, finish_reason = choice["message"], choice.get("finish_reason")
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
    probabilities = answer_probabilities(text, reasoning, (choice.get("logprobs") or {}).get("content") or [], clean)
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
    spoken = (part for part in parts if part.get("type", "text") in ("text", "output_text", "refusal"))
    return "".join(part.get("text") or part.get("refusal") or "" for part in spoken)


def _thinking_of(content: Any) -> str:
    parts = content if isinstance(content, list) else []
    return "".join(_text_of(part.get("thinking")) for part in parts if isinstance(part, dict))
