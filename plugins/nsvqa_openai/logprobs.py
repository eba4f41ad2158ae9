"""The probabilities of a model's possible answers, from the logprobs of the token at which its answer starts.

That is not always the first token: vLLM and SGLang also list the tokens of the thinking that comes before.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from neuro_sym_vqa.toolkit.programs import extract_final_answer

_SPACE_MARKS = str.maketrans("\u2581\u0120\u010a", "   ")  # how tokenizers write a space or a new line
_SPECIAL_TOKEN = re.compile(r"<[^<>]*>")
_VERDICT = re.compile(r"(yes|no)[*_]*[,.!;:]")


def short_answer(reply: str) -> str:
    """Return the answer in lower case, without thinking or markup. "Yes, there is a cup." gives "yes"."""
    answer = extract_final_answer(reply).strip(" .!*_\"'`")
    verdict = _VERDICT.match(answer)
    return verdict[1] if verdict else answer


def answer_probabilities(
    reply: str, reasoning: str, tokens: Sequence[Any], clean: Callable[[str], str]
) -> dict[str, float] | None:
    """Return the probability of each answer, or None if `tokens`, a completion's logprobs, do not spell `reply`.

    The answer that was given has the probability of its own first token, which under sampling need not be the
    highest. Of the other answers, only the first token is known.
    """
    start = _answer_start(reply, reasoning, [token["token"] for token in tokens]) if tokens else None
    if start is None or not tokens[start].get("top_logprobs"):
        return None
    chosen = tokens[start]
    probabilities: dict[str, float] = defaultdict(float)
    probabilities[short_answer(reply)] = math.exp(min(chosen["logprob"], 0))
    for other in chosen["top_logprobs"]:
        answer = short_answer(clean(other["token"]).translate(_SPACE_MARKS))
        # llama.cpp writes a logprob of minus infinity as null.
        if answer and other["token"] != chosen["token"] and other["logprob"] is not None:
            probabilities[answer] += math.exp(min(other["logprob"], 0))
    return dict(probabilities)


def _answer_start(reply: str, reasoning: str, tokens: list[str]) -> int | None:
    """Return the index of the answer's first token. Only letters and digits are compared, as spacing varies."""
    answer = _letters(short_answer(reply))
    whole_reply = _letters(reply)
    # Special tokens, such as the one that ends the turn, are listed even where the reply leaves them out.
    spellings = ["" if _SPECIAL_TOKEN.fullmatch(token) and token not in reply else _letters(token) for token in tokens]
    generated = "".join(spellings)
    is_only_reasoning = generated != whole_reply and generated == _letters(reasoning)
    if not answer or is_only_reasoning or not generated.endswith(whole_reply):
        return None
    # Thinking inside the reply may say the same word, so the search is for the whole final answer.
    answer_offset = generated.rfind(_letters(extract_final_answer(reply)), len(generated) - len(whole_reply))
    offsets = accumulate(map(len, spellings), initial=0)
    for index, (spelling, offset) in enumerate(zip(spellings, offsets, strict=False)):
        if spelling and offset == answer_offset:
            return index
    return None


def _letters(text: str) -> str:
    """Return only the letters and digits of a text, in lower case."""
    return re.sub(r"[\W_]+", "", text.translate(_SPACE_MARKS).lower())
