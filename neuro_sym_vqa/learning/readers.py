"""Turning a batch's words into vectors."""

import torch
from torch import Tensor, nn

from neuro_sym_vqa.learning.batching import Batch
from neuro_sym_vqa.learning.encoding import PADDING, UNKNOWN


def word_table(words: int, width: int) -> nn.Embedding:
    table = nn.Embedding(words, width, padding_idx=PADDING)
    with torch.no_grad():
        table.weight[UNKNOWN] = 0  # training never sees it
    return table


def _at(states: Tensor, places: Tensor) -> Tensor:
    """`states` (B, L, width) at `places` (B, K)."""
    return states.gather(1, places[..., None].expand(-1, -1, states.shape[-1]))


class LastStateReader(nn.Module):
    """The paper's: an LSTM's output at the last word, (B, width)."""

    def __init__(self, words: int, word_width: int, width: int) -> None:
        super().__init__()
        self.words = word_table(words, word_width)
        self.lstm = nn.LSTM(word_width, width, batch_first=True)

    def forward(self, batch: Batch) -> Tensor:
        last = []
        for start, end, longest in batch.spans:
            states, _ = self.lstm(self.words(batch.words[start:end, :longest]))
            last.append(_at(states, batch.lengths[start:end, None] - 1)[:, 0])
        return torch.cat(last)


class AttentionReader(nn.Module):
    """An LSTM in each direction, and `slots` heads that each attend to some of the words.

    It gives a summary (B, width) and the words that each head chose (B, slots, word_width). Heads
    return the word vectors themselves, so what is learnt of "red" in one place holds in all.
    """

    def __init__(self, words: int, word_width: int, width: int, slots: int) -> None:
        super().__init__()
        self.words = word_table(words, word_width)
        self.ahead, self.back = (nn.LSTM(word_width, width // 2, batch_first=True) for _ in range(2))
        self.attention = nn.Linear(width // 2 * 2, slots)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        summaries, chosen = [], []
        for start, end, longest in batch.spans:
            vectors, lengths = self.words(batch.words[start:end, :longest]), batch.lengths[start:end, None]
            places = torch.arange(longest, device=vectors.device)
            real = places < lengths
            mirror = torch.where(real, lengths - 1 - places, places)  # reverses the words, not the padding
            ahead, back = self.ahead(vectors)[0], self.back(_at(vectors, mirror))[0]
            summaries.append(torch.cat([_at(ahead, lengths - 1), _at(back, lengths - 1)], dim=-1)[:, 0])
            scores = self.attention(torch.cat([ahead, _at(back, mirror)], dim=-1)).transpose(1, 2)
            chosen.append((3 * scores).masked_fill(~real[:, None], -torch.inf).softmax(dim=-1) @ vectors)
        return torch.cat(summaries), torch.cat(chosen)
