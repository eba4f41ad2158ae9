"""Image features for a network that reads pictures. They do not change in training, so they are computed once."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from neuro_sym_vqa.runtime.progress import progress
from neuro_sym_vqa.scene.pictures import open_picture

_BATCH_SIZE = 8


@torch.no_grad()
def extract_image_features(network: Any, images: Sequence[Path]) -> NDArray[Any]:
    """Return the output of the network's method `see` for each picture, with shape (images, ...)."""
    pictures = map(open_picture, progress(images, "Reading pictures", unit=" pictures"))
    features = []
    while batch := list(islice(pictures, _BATCH_SIZE)):
        features.append(network.see(batch).cpu().numpy())
    return np.concatenate(features)
