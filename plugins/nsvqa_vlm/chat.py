"""Fast inference with a `transformers` chat model for many questions about the same pictures.

The prompt up to the question, which includes the pictures, is run once, and its cache is reused for every question.
"""

import copy
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import torch

from neuro_sym_vqa import open_picture
from neuro_sym_vqa.toolkit.files import digest

_PLACEHOLDER = "\ue000"  # stands for the question in the model's chat template
_BATCH_SIZE = 16
_TOP_REPLIES = 20  # the most probable first tokens, each of which is returned as a reply


class _Prefix(NamedTuple):
    """The part of the prompt that is the same for all questions about the same pictures."""

    tokens: torch.Tensor
    """(1, length): the prompt up to the question."""
    cache: Any
    """The model's key-value cache after those tokens."""
    suffix: list[int]
    """The template's tokens that follow the question."""


class ChatModel:
    """An image-text-to-text model with its processor. It keeps the prefix for the last pictures."""

    prompt = "Give a very brief answer."
    """The default prompt template."""

    def __init__(self, model: Any, processor: Any) -> None:
        self._model = model
        self._processor = processor
        self._tokenizer = processor.tokenizer
        if hasattr(self._processor.image_processor, "do_image_splitting"):
            self._processor.image_processor.do_image_splitting = False  # tiles take over ten times as long
        self._last_prefix: tuple[list[str], _Prefix] | None = None  # with the hashes of its pictures

    def replies(self, images: Sequence[Path], questions: Sequence[str], max_tokens: int) -> list[dict[str, float]]:
        """Return, for each question, its most probable replies with the probability of each one's first token.

        Every question is about all of `images`.
        """
        prefix = self._encode_prefix(images)
        prompts = {question: [*self._tokenize(question), *prefix.suffix] for question in questions}
        replies: dict[str, dict[str, float]] = {}
        for batch in _batches(prompts, may_pad=_allows_padding(prefix.cache)):
            output = self._generate(prefix, [prompts[question] for question in batch], max_tokens)
            replies.update(zip(batch, self._decode_replies(output), strict=True))
        return [replies[question] for question in questions]

    def _decode_replies(self, output: Any) -> Iterator[dict[str, float]]:
        """Yield each prompt's replies. The greedy one is whole, and the others are only their first tokens."""
        probabilities, first_tokens = output.logits[0].float().softmax(-1).topk(_TOP_REPLIES)
        generated = output.sequences[:, -len(output.logits) :]
        for reply, candidates, row_probabilities in zip(generated, first_tokens, probabilities.tolist(), strict=True):
            texts = [self._tokenizer.decode(ids, skip_special_tokens=True).strip() for ids in (reply, *candidates[1:])]
            # In reverse, so that where two tokens give the same text, the higher probability is kept.
            yield dict(reversed(list(zip(texts, row_probabilities, strict=True))))

    def _tokenize(self, text: str) -> list[int]:
        """Return the ids of a question. Special tokens in it, such as "<image>", are treated as plain text."""
        return list(self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True))

    def _split_template(self, image_count: int) -> list[str]:
        """Return the chat template's text before the question, and its text after."""
        content = [*({"type": "image"} for _ in range(image_count)), {"type": "text", "text": _PLACEHOLDER}]
        # The first tokens must be the answer's, so a model that can think first is told not to.
        options = {"enable_thinking": False} if "enable_thinking" in str(self._processor.chat_template) else {}
        text: str = self._processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True, **options
        )
        return text.split(_PLACEHOLDER)

    @torch.inference_mode()
    def _encode_prefix(self, images: Sequence[Path]) -> _Prefix:
        """Run the model on the prompt up to the question, unless these were also the last pictures."""
        key = [digest(image) if image.is_file() else "" for image in images]
        if self._last_prefix is None or self._last_prefix[0] != key:
            before, after = self._split_template(len(images))
            has_bos = self._tokenizer.bos_token and before.startswith(self._tokenizer.bos_token)  # as Gemma's does
            options = {"add_special_tokens": False} if has_bos else {}
            pictures = [open_picture(image) for image in images]
            inputs = self._processor(text=before, images=pictures, return_tensors="pt", **options)
            inputs = inputs.to(self._model.device, self._model.dtype)
            cache = self._model(**inputs, use_cache=True).cache
            suffix = self._tokenizer.encode(after, add_special_tokens=False)
            self._last_prefix = key, _Prefix(inputs["input_ids"], cache, suffix)
        return self._last_prefix[1]

    @torch.inference_mode()
    def _generate(self, prefix: _Prefix, prompts: list[list[int]], max_tokens: int) -> Any:
        """Generate from each prompt after the prefix. Shorter ones are padded between the picture and the question."""
        longest = max(map(len, prompts))
        pad = self._tokenizer.pad_token_id or 0
        prefix_tokens = prefix.tokens[0].tolist()
        tokens = [prefix_tokens + [pad] * (longest - len(prompt)) + prompt for prompt in prompts]
        mask = [[1] * len(prefix_tokens) + [0] * (longest - len(prompt)) + [1] * len(prompt) for prompt in prompts]
        cache = copy.deepcopy(prefix.cache)
        # This copies row 0 for each prompt. Every kind of layer can be reordered, but not every kind can be repeated.
        cache.reorder_cache(prefix.tokens.new_zeros(len(prompts)))
        return self._model.generate(
            input_ids=prefix.tokens.new_tensor(tokens),
            attention_mask=prefix.tokens.new_tensor(mask),
            cache=cache,
            max_new_tokens=max_tokens,
            do_sample=False,
            pad_token_id=pad,
            output_logits=True,
            return_dict_in_generate=True,
        )


def _allows_padding(cache: Any) -> bool:
    """Return whether masked tokens in the middle of a prompt change nothing, which holds only for full attention.

    They would pass through the recurrent state of linear attention, and would take up places in a sliding window.
    """
    from transformers.cache_utils import DynamicLayer

    return all(type(layer) is DynamicLayer for layer in cache.layers)


def _batches(prompts: dict[str, list[int]], may_pad: bool) -> Iterator[list[str]]:
    """Yield batches of questions of similar token length. Unless `may_pad`, all in a batch have the same length."""
    by_length = sorted(prompts, key=lambda question: len(prompts[question]))
    for _, group in groupby(by_length, key=lambda question: may_pad or len(prompts[question])):
        questions = list(group)
        yield from (questions[start : start + _BATCH_SIZE] for start in range(0, len(questions), _BATCH_SIZE))
