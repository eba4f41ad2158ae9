"""The two question-only baselines, which see neither the scene nor the picture."""

from typing import Any

from torch import Tensor, nn

from neuro_sym_vqa.nn import Batch, Codebook, LastStateReader, Network, Positive, Section, Share, decoder


class Prior(Network):
    """The most frequent answer for each type of question, where the type is the program's last function.

    It has one row of logits for each function. Training fits their softmax to the answers' frequencies.
    """

    def __init__(self, settings: dict[str, Any], codebook: Codebook) -> None:
        super().__init__(settings, codebook)
        self.logits = nn.Embedding(len(codebook.functions), len(codebook.answers))
        nn.init.zeros_(self.logits.weight)

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits, with shape (B, answers)."""
        logits: Tensor = self.logits(batch.functions)
        return logits


class _QuestionOnlySettings(Section):
    """The section `model` of `configs/lstm.yaml`."""

    word_width: Positive
    question_width: Positive
    decoder_widths: tuple[Positive, ...]
    dropout: Share


class QuestionOnly(Network):
    """An LSTM over the question, followed by a classifier."""

    def __init__(self, settings: dict[str, Any], codebook: Codebook) -> None:
        super().__init__(settings, codebook)
        config = _QuestionOnlySettings.read(settings)
        self.reader = LastStateReader(len(codebook.words), config.word_width, config.question_width)
        self.decoder = decoder(config.question_width, config.decoder_widths, len(codebook.answers), config.dropout)

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits, with shape (B, answers)."""
        logits: Tensor = self.decoder(self.reader(batch))
        return logits
