"""What a network that reads pictures sees of them. That does not change as it learns, so it is computed once."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from neuro_sym_vqa.runtime.progress import progress
from neuro_sym_vqa.scene.pictures import open_picture

_AT_ONCE = 8


@torch.no_grad()
def seen_by(network: Any, images: Sequence[Path]) -> NDArray[Any]:
    """(images, ...), from the network's `see`."""
    pictures = map(open_picture, progress(images, "Reading pictures", unit=" pictures"))
    parts = iter(lambda: list(islice(pictures, _AT_ONCE)), [])
    return np.concatenate([network.see(part).cpu().numpy() for part in parts])
