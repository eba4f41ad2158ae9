"""Loading and running the object detectors of `transformers`."""

from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import torch
from PIL import Image
from torch.nn.utils import fuse_conv_bn_weights

from neuro_sym_vqa.toolkit.models import SAFELY, choose_device, has_bfloat16, load_pretrained

_EPSILON = 1e-5  # that of every frozen batch norm in `transformers`


class Detection(NamedTuple):
    """One box that a model predicted."""

    corners: tuple[float, ...]
    """Left, top, right and bottom, in fractions of the picture."""
    score: float
    label: str


class PretrainedModel:
    """A base for wrappers of a model: its name, its device, and the fastest precision that the device has."""

    def __init__(self, name: str, device: str) -> None:
        self.name = name
        self.device = choose_device(device)
        self.dtype = torch.bfloat16 if has_bfloat16(self.device) else torch.float32

    def autocast(self) -> torch.autocast:
        """Return a context that runs in bfloat16, if the device has it."""
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype is torch.bfloat16)


def fold_batch_norms(model: Any) -> Any:
    """Fold each frozen batch norm into the convolution before it, in place, and return the model.

    As separate layers, they take a third of DETR's time.
    """
    for parent in list(model.modules()):
        for (_, layer), (name, norm) in pairwise(list(parent.named_children())):
            if type(layer) is torch.nn.Conv2d and type(norm).__name__.endswith("FrozenBatchNorm2d"):
                layer.weight, layer.bias = fuse_conv_bn_weights(
                    layer.weight, layer.bias, norm.running_mean, norm.running_var, _EPSILON, norm.weight, norm.bias
                )
                setattr(parent, name, torch.nn.Identity())
    return model


def read_classes(name: str) -> list[str] | None:
    """Return the classes that a model's configuration lists, or None for a zero-shot model."""

    def load(folder: str) -> list[str] | None:
        from transformers import MODEL_FOR_ZERO_SHOT_OBJECT_DETECTION_MAPPING, AutoConfig

        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        return None if type(config) in MODEL_FOR_ZERO_SHOT_OBJECT_DETECTION_MAPPING else [*config.id2label.values()]

    return load_pretrained(name, load)


class ObjectDetector(PretrainedModel):
    """An object detector with classes of its own, such as DETR."""

    def __init__(self, name: str, device: str, size: Mapping[str, int] | None = None) -> None:
        """`size` replaces the model's own shortest and longest edge, if it goes by those."""
        super().__init__(name, device)
        self._size = size

    @cached_property
    def _model_and_processor(self) -> tuple[Any, Any]:
        """The model and its image processor, loaded at their first use."""

        def load(folder: str) -> tuple[Any, Any]:
            from transformers import AutoImageProcessor, AutoModelForObjectDetection

            model: Any = AutoModelForObjectDetection.from_pretrained(folder, dtype=torch.float32, **SAFELY)
            processor = AutoImageProcessor.from_pretrained(folder, trust_remote_code=False)
            if self._size and processor.size.get("shortest_edge"):
                processor.size = dict(self._size)
            return fold_batch_norms(model).to(self.device, memory_format=torch.channels_last), processor

        return load_pretrained(self.name, load)

    @torch.inference_mode()
    def predict(self, picture: Image.Image) -> list[Detection]:
        """Return all the model's boxes for a picture, however low their scores."""
        model, processor = self._model_and_processor
        with self.autocast():
            output = model(**processor(images=picture, return_tensors="pt").to(self.device))
        output.logits, output.pred_boxes = output.logits.float(), output.pred_boxes.float()
        (result,) = processor.post_process_object_detection(output, threshold=0, target_sizes=[(1, 1)])
        rows = zip(
            result["boxes"].clamp(0, 1).tolist(), result["scores"].tolist(), result["labels"].tolist(), strict=True
        )
        return [Detection(tuple(box), score, model.config.id2label[label]) for box, score, label in rows]
