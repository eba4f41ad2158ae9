"""Public building blocks for neural reasoners and for custom training loops. Importing this module imports torch.

- A network for `neural_plugin`: `Network`, `Batch`, `Codebook`, `ObjectFeatures`, `Positions`, the question encoders
  `LastStateReader` and `PhraseReader`, and the classifier head `decoder`.
- Typed settings: `Section`, with the field types `Positive`, `Rate` and `Share`.
- A training loop of your own: `Run` for checkpoints and resuming, its log file `LOG`, and the optimiser `Muon`.
"""

from neuro_sym_vqa.models.batches import Batch
from neuro_sym_vqa.models.config import Positive, Rate, Section, Share
from neuro_sym_vqa.models.encoded_inputs import Codebook
from neuro_sym_vqa.models.network import Network, decoder
from neuro_sym_vqa.models.object_features import ObjectFeatures, Positions
from neuro_sym_vqa.models.question_encoders import LastStateReader, PhraseReader
from neuro_sym_vqa.training.optimizers import Muon
from neuro_sym_vqa.training.runs import LOG, Run

__all__ = [
    "LOG",
    "Batch",
    "Codebook",
    "LastStateReader",
    "Muon",
    "Network",
    "ObjectFeatures",
    "PhraseReader",
    "Positions",
    "Positive",
    "Rate",
    "Run",
    "Section",
    "Share",
    "decoder",
]
