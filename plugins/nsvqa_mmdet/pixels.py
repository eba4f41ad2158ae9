"""Small operations on a picture: resizing it, turning it into a tensor, and counting its colours."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor


def resized(picture: Image.Image, scale: Sequence[int]) -> Image.Image:
    """Return `picture` as large as fits `scale`, a longest and a shortest side, as MMDetection's Resize does."""
    factor = min(max(scale) / max(picture.size), min(scale) / min(picture.size))
    size = max(1, round(picture.width * factor)), max(1, round(picture.height * factor))
    return picture.resize(size, Image.Resampling.LANCZOS)


def bgr_pixels(picture: Image.Image) -> Tensor:
    """Return the pixels as (height, width, BGR), which is MMDetection's order of channels."""
    return torch.from_numpy(np.asarray(picture)[:, :, ::-1].copy())


def palette_size(picture: Image.Image) -> int | None:
    """Return the picture's number of colours, or None if it has more than a palette's 256."""
    colors = picture.getcolors(256)
    return len(colors) if colors else None
