"""From a picture to what an MMDetection model takes: our own resizing, or a config's test pipeline."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from mmdet.structures import DetDataSample
from mmengine import DefaultScope
from mmengine.dataset import Compose
from PIL import Image
from torch import Tensor

from neuro_sym_vqa import NsvqaError
from nsvqa_mmdet.pixels import bgr_pixels, resized


class Input(NamedTuple):
    """One picture, ready for a model."""

    picture: Image.Image
    """The picture in whose pixels the model will give its boxes."""
    pixels: Tensor
    """The model's input, of shape (BGR, height, width)."""
    sample: DetDataSample


Preparation = Callable[[Image.Image], Input]


def to_mmdet_input(pixels: Tensor) -> tuple[Tensor, DetDataSample]:
    """Return (height, width, BGR) pixels with their channels first, and the metadata that MMDetection needs."""
    shape = tuple(pixels.shape[:2])
    sample = DetDataSample(metainfo={"img_shape": shape, "ori_shape": shape, "scale_factor": (1.0, 1.0)})
    return pixels.permute(2, 0, 1), sample


def resizing(scale: Sequence[int]) -> Preparation:
    """Return a preparation that resizes a picture to fit `scale`, which is a longest and a shortest side."""

    def prepare(picture: Image.Image) -> Input:
        scaled = resized(picture, scale)
        return Input(scaled, *to_mmdet_input(bgr_pixels(scaled)))

    return prepare


def pipeline_preparation(pipeline: Sequence[dict[str, Any]]) -> Preparation:
    """Return a preparation that runs a config's test pipeline.

    It works as MMDetection's `inference_detector` does, but on a picture that is already open and upright.
    """
    first, *rest = pipeline
    try:
        with DefaultScope.overwrite_default_scope("mmdet"):
            transform = Compose([{**first, "type": "mmdet.LoadImageFromNDArray"}, *rest])
    except (TypeError, KeyError, AssertionError, ValueError) as error:
        raise NsvqaError(f"MMDetection cannot build the test pipeline: {error}. Mend the config.") from None

    def prepare(picture: Image.Image) -> Input:
        packed = transform({"img": np.asarray(picture)[:, :, ::-1].copy(), "img_id": 0})
        return Input(picture, packed["inputs"], packed["data_samples"])

    return prepare
