"""Fast inference with BLIP-VQA for many questions about one picture.

`transformers` projects the picture's 577 patches to keys and values again for each question, which takes most of its
time. So the layers of the text encoder and decoder are run from here, on keys and values that are computed once.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from neuro_sym_vqa import NsvqaError, open_picture
from neuro_sym_vqa.toolkit.files import digest

_BATCH_SIZE = 32
_TOP_REPLIES = 20  # the most probable first tokens, each of which is returned as a reply
_COMPLETED_REPLIES = 3  # the most of those that are decoded to their end
_MIN_COMPLETED_PROBABILITY = 0.05  # a less probable first token is not decoded further
_MAX_QUESTION_TOKENS = 48

_CrossCache = list[tuple[Tensor, Tensor]]
"""For each layer, the keys and values of its cross-attention, each (B or 1, heads, tokens, head width)."""


def _split_heads(attention: Any, states: Tensor) -> Tensor:
    """Reshape (B, tokens, width) to (B, heads, tokens, head width)."""
    return states.unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)


def _keys_and_values(attention: Any, states: Tensor) -> tuple[Tensor, Tensor]:
    return _split_heads(attention, attention.key(states)), _split_heads(attention, attention.value(states))


def _cross_cache(tower: Any, states: Tensor) -> _CrossCache:
    """Project the states that a text tower attends to, once for each of its layers."""
    return [_keys_and_values(layer.crossattention.self, states) for layer in tower.encoder.layer]


def _attend(block: Any, states: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> Tensor:
    """Run one attention block, with its output layer, on keys and values that are already projected."""
    # If the whole batch attends to the same keys, its tokens can go through as one long sequence.
    inputs = states.flatten(0, 1)[None] if len(keys) == 1 and mask is None else states
    queries = _split_heads(block.self, block.self.query(inputs))
    attended = scaled_dot_product_attention(queries, keys, values, mask)
    output: Tensor = block.output(attended.transpose(1, 2).reshape_as(states), states)
    return output


def _run_tower(tower: Any, tokens: Tensor, self_mask: Tensor, cache: _CrossCache, cross_mask: Tensor | None) -> Tensor:
    """Return the last hidden states, (B, tokens, width), of the text encoder or decoder."""
    states: Tensor = tower.embeddings(input_ids=tokens)
    for layer, (keys, values) in zip(tower.encoder.layer, cache, strict=True):
        states = _attend(layer.attention, states, *_keys_and_values(layer.attention.self, states), self_mask)
        states = _attend(layer.crossattention, states, keys, values, cross_mask)
        states = layer.output(layer.intermediate(states), states)
    return states


class BlipModel:
    """A `BlipForQuestionAnswering` with its processor. It keeps the encoding of the last picture."""

    prompt = "{question}"
    """The default prompt template."""

    def __init__(self, model: Any, processor: Any) -> None:
        self._model = model
        self._processor = processor
        self._tokenizer = processor.tokenizer
        self._last_picture: tuple[str, _CrossCache] | None = None  # its hash and its encoding

    @torch.inference_mode()
    def replies(self, images: Sequence[Path], questions: Sequence[str], max_tokens: int) -> list[dict[str, float]]:
        """Return, for each question, its most probable replies with the probability of each one's first token.

        Raises `NsvqaError` unless `images` has exactly one picture.
        """
        if len(images) != 1:
            raise NsvqaError("the question is about several pictures, and BLIP looks at only one")
        picture = self._encode_picture(images[0])
        by_length = sorted(questions, key=len)
        replies: dict[str, dict[str, float]] = {}
        for start in range(0, len(by_length), _BATCH_SIZE):
            batch = by_length[start : start + _BATCH_SIZE]
            replies.update(zip(batch, self._batch_replies(batch, picture, max_tokens), strict=True))
        return [replies[question] for question in questions]

    def _encode_picture(self, image: Path) -> _CrossCache:
        """Return the text encoder's keys and values for the picture's patches."""
        key = digest(image) if image.is_file() else ""
        if self._last_picture is None or self._last_picture[0] != key:
            pixels = self._processor(images=open_picture(image), return_tensors="pt")["pixel_values"]
            patches = self._model.vision_model(pixels.to(self._model.device, self._model.dtype))[0]
            self._last_picture = key, _cross_cache(self._model.text_encoder, patches)
        return self._last_picture[1]

    def _batch_replies(self, questions: list[str], picture: _CrossCache, max_tokens: int) -> list[dict[str, float]]:
        """Return `replies` for one batch. The likeliest first tokens are completed by greedy decoding."""
        limits = {"truncation": True, "max_length": _MAX_QUESTION_TOKENS, "split_special_tokens": True}
        inputs = self._tokenizer(questions, padding=True, return_tensors="pt", **limits).to(self._model.device)
        mask = inputs["attention_mask"].bool()[:, None, None]
        encoded = _run_tower(self._model.text_encoder, inputs["input_ids"], mask, picture, None)
        cache = _cross_cache(self._model.text_decoder.bert, encoded)

        start = inputs["input_ids"].new_full((len(questions), 1), self._model.decoder_start_token_id)
        probabilities, first_tokens = self._next_token_probabilities(start, cache, mask).topk(_TOP_REPLIES)
        texts = [[self._tokenizer.decode(token) for token in row] for row in first_tokens.tolist()]

        # Each unfinished reply is identified by its question's row and by the rank of its first token.
        completed = _COMPLETED_REPLIES if max_tokens > 1 else 0
        rows, ranks = torch.nonzero(probabilities[:, :completed] > _MIN_COMPLETED_PROBABILITY, as_tuple=True)
        tokens = torch.cat([start[rows], first_tokens[rows, ranks, None]], dim=1)
        while len(rows) and tokens.shape[1] <= max_tokens:
            row_cache = [(keys[rows], values[rows]) for keys, values in cache]
            next_tokens = self._next_token_probabilities(tokens, row_cache, mask[rows]).argmax(dim=1)
            continues = next_tokens != self._tokenizer.sep_token_id
            rows, ranks = rows[continues], ranks[continues]
            tokens = torch.cat([tokens, next_tokens[:, None]], dim=1)[continues]
            for row, rank, reply in zip(rows.tolist(), ranks.tolist(), tokens[:, 1:].tolist(), strict=True):
                texts[row][rank] = self._tokenizer.decode(reply)
        return [
            dict(zip(row_texts, row_probabilities, strict=True))
            for row_texts, row_probabilities in zip(texts, probabilities.tolist(), strict=True)
        ]

    def _next_token_probabilities(self, tokens: Tensor, cache: _CrossCache, mask: Tensor) -> Tensor:
        """Return the decoder's distribution, (B, vocabulary), over the token that follows `tokens` (B, length)."""
        decoder = self._model.text_decoder
        length = tokens.shape[1]
        causal_mask = tokens.new_ones(length, length, dtype=torch.bool).tril()
        states = _run_tower(decoder.bert, tokens, causal_mask, cache, mask)
        probabilities: Tensor = decoder.cls(states[:, -1]).float().softmax(-1)
        return probabilities
