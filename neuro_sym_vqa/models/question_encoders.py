"""LSTM encoders that turn a batch's questions into vectors."""

import torch
from torch import Tensor, nn

from neuro_sym_vqa.models.batches import Batch
from neuro_sym_vqa.models.encoded_inputs import PADDING, UNKNOWN, Codebook


def _word_embedding(words: int, width: int) -> nn.Embedding:
    """Return an embedding table in which both padding and the unknown word start as zeros."""
    table = nn.Embedding(words, width, padding_idx=PADDING)
    with torch.no_grad():
        table.weight[UNKNOWN] = 0  # only word dropout (`Codebook.hide_words`) trains it, and not every run has that
    return table


def _run_lstm(lstm: nn.LSTM, vectors: Tensor) -> Tensor:
    """Return the LSTM's output at every word, with shape (B, L, width)."""
    # Under autocast cuDNN may use half precision, in which a large batch's small gradients vanish.
    with torch.autocast("cuda", enabled=False):
        states: Tensor = lstm(vectors)[0]
    return states


def _gather(states: Tensor, indices: Tensor) -> Tensor:
    """Return `states` (B, L, width) at `indices` (B, K), with shape (B, K, width)."""
    return states.gather(1, indices[..., None].expand(-1, -1, states.shape[-1]))


class LastStateReader(nn.Module):
    """A question encoder that returns an LSTM's output at the last word, as in "Object-based reasoning in VQA".

    Args:
        words: The number of words, `len(codebook.words)`.
        word_width: The width of a word embedding.
        width: The width of the LSTM's state.
    """

    def __init__(self, words: int, word_width: int, width: int) -> None:
        super().__init__()
        self.words = _word_embedding(words, word_width)
        self.lstm = nn.LSTM(word_width, width, batch_first=True)

    def forward(self, batch: Batch) -> Tensor:
        """Return a vector for each question, with shape (B, width).

        Args:
            batch: The batch whose words to encode.
        """
        last_states = []
        for start, end, longest in batch.spans:
            states = _run_lstm(self.lstm, self.words(batch.words[start:end, :longest]))
            last_states.append(_gather(states, batch.lengths[start:end, None] - 1)[:, 0])
        return torch.cat(last_states)


class PhraseReader(nn.Module):
    """A question encoder with a bidirectional LSTM, and slots that each learn to collect the words of one phrase.

    The vocabulary says which word names which attribute value. The network learns only which words belong together, as
    "small", "red" and "cube" do in "the small red cube".

    Args:
        codebook: The network's codebook.
        word_width: The width of a word embedding.
        width: The width of both directions' states together.
        slots: The number of phrases.

    Attributes:
        width: The width of the summary, which is the argument rounded down to an even number.
    """

    def __init__(self, codebook: Codebook, word_width: int, width: int, slots: int) -> None:
        super().__init__()
        self.words = _word_embedding(len(codebook.words), word_width)
        self.ahead = nn.LSTM(word_width, width // 2, batch_first=True)
        self.back = nn.LSTM(word_width, width // 2, batch_first=True)
        self.width = width // 2 * 2
        self.gates = nn.Linear(self.width, slots)
        # (words, values), with a 1 where the word names the value
        word_values = [[codebook.value_of(word) == value for _, value in codebook.values] for word in codebook.words]
        self._word_values = nn.Buffer(torch.tensor(word_values).float(), persistent=False)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Encode the questions.

        Args:
            batch: The batch whose words to encode.

        Returns:
            A summary of each question, (B, width), and a soft count of how often each slot's phrase names each
            attribute value, (B, slots, values).
        """
        summaries, phrases = [], []
        for start, end, longest in batch.spans:
            words = batch.words[start:end, :longest]
            lengths = batch.lengths[start:end, None]
            vectors = self.words(words)
            indices = torch.arange(longest, device=words.device)
            reverse = torch.where(indices < lengths, lengths - 1 - indices, indices)  # padding stays at the end
            forwards = _run_lstm(self.ahead, vectors)
            backwards = _run_lstm(self.back, _gather(vectors, reverse))
            last_states = [_gather(forwards, lengths - 1), _gather(backwards, lengths - 1)]
            summaries.append(torch.cat(last_states, dim=-1)[:, 0])
            states = torch.cat([forwards, _gather(backwards, reverse)], dim=-1)
            gates = self.gates(states).mul(3).sub(1).sigmoid()  # (B, L, slots)
            phrases.append(gates.mT @ self._word_values[words])
        return torch.cat(summaries), torch.cat(phrases)

    @staticmethod
    def fits(objects: Tensor, phrases: Tensor) -> Tensor:
        """Score how well each object matches each phrase.

        Args:
            objects: (B, N, width) from `ObjectFeatures`.
            phrases: (B, slots, values) from `forward`.

        Returns:
            (B, N, slots): 1 where the object has every value that the phrase names, and near 0 where it lacks one.
        """
        mismatches = (1 - objects[..., : phrases.shape[-1]]) @ phrases.mT
        return (-3 * mismatches).exp()
