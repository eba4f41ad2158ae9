"""Turning a batch's words into vectors."""

import torch
from torch import Tensor, nn

from neuro_sym_vqa.models.batches import Batch
from neuro_sym_vqa.models.encoded_inputs import PADDING, UNKNOWN, Codebook


def word_table(words: int, width: int) -> nn.Embedding:
    table = nn.Embedding(words, width, padding_idx=PADDING)
    with torch.no_grad():
        table.weight[UNKNOWN] = 0  # only questions asked again (data.reask) train it
    return table


def _states(lstm: nn.LSTM, vectors: Tensor) -> Tensor:
    # Under autocast cuDNN may take half precision, in which a large batch's small gradients vanish.
    with torch.autocast("cuda", enabled=False):
        states: Tensor = lstm(vectors)[0]
    return states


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
            states = _states(self.lstm, self.words(batch.words[start:end, :longest]))
            last.append(_at(states, batch.lengths[start:end, None] - 1)[:, 0])
        return torch.cat(last)


class PhraseReader(nn.Module):
    """An LSTM in each direction, and `slots` heads that each learn to gather one phrase's words.

    It gives a summary (B, width), and how often each slot names each attribute value (B, slots, values).
    Which word names which value comes from the vocabulary; which words belong together is learnt.
    """

    def __init__(self, codebook: Codebook, word_width: int, width: int, slots: int) -> None:
        super().__init__()
        self.words = word_table(len(codebook.words), word_width)
        self.ahead, self.back = (nn.LSTM(word_width, width // 2, batch_first=True) for _ in range(2))
        self.width = width // 2 * 2
        self.gates = nn.Linear(self.width, slots)
        named = [[codebook.value_of(word) == value for _, value in codebook.values] for word in codebook.words]
        self.named = nn.Buffer(torch.tensor(named).float(), persistent=False)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        summaries, phrases = [], []
        for start, end, longest in batch.spans:
            words, lengths = batch.words[start:end, :longest], batch.lengths[start:end, None]
            vectors, places = self.words(words), torch.arange(longest, device=words.device)
            mirror = torch.where(places < lengths, lengths - 1 - places, places)  # padding stays at the end
            ahead, back = _states(self.ahead, vectors), _states(self.back, _at(vectors, mirror))
            summaries.append(torch.cat([_at(ahead, lengths - 1), _at(back, lengths - 1)], dim=-1)[:, 0])
            gates = self.gates(torch.cat([ahead, _at(back, mirror)], dim=-1)).mul(3).sub(1).sigmoid()
            phrases.append(gates.mT @ self.named[words])
        return torch.cat(summaries), torch.cat(phrases)

    @staticmethod
    def fits(objects: Tensor, phrases: Tensor) -> Tensor:
        """(B, N, slots): 1 where an object has every value that a phrase names, and near 0 where it lacks one."""
        lacking = (1 - objects[..., : phrases.shape[-1]]) @ phrases.mT
        return (-3 * lacking).exp()
