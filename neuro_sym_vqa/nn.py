"""Public: the parts of a network for `neural_plugin`, and of any other training run. Importing it imports torch."""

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
