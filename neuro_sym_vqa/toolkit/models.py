"""Public: devices, checkpoints, training data and others' models."""

from neuro_sym_vqa.backends.devices import agreed, choose_device, has_bfloat16, rank, world_size
from neuro_sym_vqa.learning.checkpoints import LAST, Checkpoint
from neuro_sym_vqa.learning.config import DataConfig
from neuro_sym_vqa.learning.encoding import UNKNOWN, Codebook, Encoded, joined
from neuro_sym_vqa.learning.overrides import apply_overrides
from neuro_sym_vqa.learning.pretrained import (
    SAFELY,
    has_photo_extra,
    load_pretrained,
    pretrained_file,
    revision_of,
    weights_of,
)
