"""Making a detector from a checkpoint of ours, or from a user's config and checkpoint."""

from typing import Any

import torch
from mmcv.cnn import fuse_conv_bn

from neuro_sym_vqa import LoadOptions, NsvqaError
from neuro_sym_vqa.toolkit.models import Checkpoint, choose_device
from neuro_sym_vqa.toolkit.scenes import vocabulary_from_dict
from nsvqa_mmdet.detector import MMDetDetector
from nsvqa_mmdet.familiarity import GROUP, Familiarity
from nsvqa_mmdet.inputs import resizing
from nsvqa_mmdet.model_builder import build_model, dicts_in
from nsvqa_mmdet.sources import Source
from nsvqa_mmdet.user_models import foreign_detector

# mmengine imports whatever a `type` names, so a config stored in a checkpoint may name only these.
_SAFE_TYPES = {
    *("FasterRCNN", "DetDataPreprocessor", "ResNet", "FPN", "BN", "GN", "ReLU"),
    *("RPNHead", "AnchorGenerator", "DeltaXYWHBBoxCoder", "MaxIoUAssigner", "RandomSampler", "nms"),
    *("StandardRoIHead", "SingleRoIExtractor", "RoIAlign", "SceneBBoxHead"),
    *("CrossEntropyLoss", "L1Loss", "SmoothL1Loss", "GIoULoss", "OptimWrapper", "AdamW", "SGD"),
}


def load_detector(source: Source, options: LoadOptions) -> MMDetDetector:
    device = choose_device(options.device)
    if source.config:
        detector = foreign_detector(source.config, source.weights, options.vocabulary)
        detector.model.to(device)  # not channels-last: some heads, and mmcv's compiled operators, misread it
    else:
        detector = _own(source)
        detector.model.to(device, memory_format=torch.channels_last)
    return detector


def stored_config(stored: Checkpoint) -> dict[str, Any]:
    config: dict[str, Any] = stored.header["config"]
    checkpoint = stored.path
    for part in dicts_in(config):
        named = [part[key] for key in ("type", "constructor") if key in part]
        named += [part["_scope_"]] if part.get("_scope_", "mmdet") != "mmdet" else []
        if unsafe := [name for name in named if str(name) not in _SAFE_TYPES]:
            raise NsvqaError(
                f"{checkpoint} asks for {unsafe[0]!r}, and building that could run code. Name its config "
                f"as well: mmdet=CONFIG.py,{checkpoint}, or --config when resuming."
            )
    return config


def _own(source: Source) -> MMDetDetector:
    checkpoint = Checkpoint(source.weights, "mmdet")
    config, vocabulary = stored_config(checkpoint), vocabulary_from_dict(checkpoint.header["vocabulary"])
    model = build_model(config["model"], vocabulary, config.get("closer_look"), config.get("attributes") or ())
    checkpoint.load_into(model)
    # Each batch norm is folded into its convolution, which saves a pass over the feature map. The patch classifier
    # goes stage by stage, or the norm of its linear layer would be taken for that of its first convolution.
    for part in (model.backbone, *(model.closer_look.layers if model.closer_look else ())):
        fuse_conv_bn(part)
    detector = MMDetDetector(model, vocabulary, resizing(config["image_scale"]))
    if extras := checkpoint.extras(GROUP):
        detector.familiarity = Familiarity({name: tensor.numpy() for name, tensor in extras.items()})
    return detector
