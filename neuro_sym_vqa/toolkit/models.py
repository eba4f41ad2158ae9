"""Public helpers for models: devices, `torchrun`, checkpoints, encoded training data and pretrained weights."""

from neuro_sym_vqa.backends.devices import broadcast, choose_device, has_bfloat16, rank, world_size
from neuro_sym_vqa.models.checkpoints import LAST, Checkpoint
from neuro_sym_vqa.models.config import DataConfig
from neuro_sym_vqa.models.encoded_inputs import UNKNOWN, Codebook, EncodedData, concatenate_encoded
from neuro_sym_vqa.models.overrides import apply_overrides
from neuro_sym_vqa.models.pretrained import (
    SAFELY,
    has_photo_extra,
    load_pretrained,
    model_fingerprint,
    pretrained_file,
    revision_of,
)
