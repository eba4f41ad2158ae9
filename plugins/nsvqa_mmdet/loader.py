"""Making a detector from a checkpoint of ours, or from a user's config and checkpoint."""

from typing import Any

import torch
from mmcv.cnn import fuse_conv_bn

from neuro_sym_vqa import LoadOptions, NsvqaError
from neuro_sym_vqa.toolkit.models import Checkpoint, choose_device
from neuro_sym_vqa.toolkit.scenes import vocabulary_from_dict
from nsvqa_mmdet.detector import MMDetDetector
from nsvqa_mmdet.familiarity import CHECKPOINT_GROUP, Familiarity
from nsvqa_mmdet.inputs import resizing
from nsvqa_mmdet.model_builder import build_model, dicts_in
from nsvqa_mmdet.patch_classifier import PATCH_CLASSIFIER_KEY, get_patch_classifier
from nsvqa_mmdet.sources import Source
from nsvqa_mmdet.user_models import load_user_detector

# mmengine imports whatever a `type` names, so a config stored in a checkpoint may name only these.
_SAFE_TYPES = {
    *("FasterRCNN", "DetDataPreprocessor", "ResNet", "FPN", "BN", "GN", "ReLU"),
    *("RPNHead", "AnchorGenerator", "DeltaXYWHBBoxCoder", "MaxIoUAssigner", "RandomSampler", "nms"),
    *("StandardRoIHead", "SingleRoIExtractor", "RoIAlign", "SceneBBoxHead"),
    *("CrossEntropyLoss", "L1Loss", "SmoothL1Loss", "GIoULoss", "OptimWrapper", "AdamW", "SGD"),
}


def load_detector(source: Source, options: LoadOptions) -> MMDetDetector:
    """Load the detector of `source` onto the device that `options` names."""
    device = choose_device(options.device)
    if source.config:
        detector = load_user_detector(source.config, source.weights, options.vocabulary)
        detector.model.to(device)  # not channels-last: some heads, and mmcv's compiled operators, misread it
    else:
        detector = _load_nsvqa_detector(source)
        detector.model.to(device, memory_format=torch.channels_last)
    return detector


def stored_config(checkpoint: Checkpoint) -> dict[str, Any]:
    """Return the config in a checkpoint's header. Raise NsvqaError if it names a type that is not known to be safe."""
    config: dict[str, Any] = checkpoint.header["config"]
    for part in dicts_in(config):
        names = [part[key] for key in ("type", "constructor") if key in part]
        if part.get("_scope_", "mmdet") != "mmdet":
            names.append(part["_scope_"])
        if unsafe := [name for name in names if str(name) not in _SAFE_TYPES]:
            raise NsvqaError(
                f"{checkpoint.path} asks for {unsafe[0]!r}, and building that could run code. Name its config "
                f"as well: mmdet=CONFIG.py,{checkpoint.path}, or --config when resuming."
            )
    return config


def _load_nsvqa_detector(source: Source) -> MMDetDetector:
    """Load a checkpoint that `nsvqa train` wrote, for inference."""
    checkpoint = Checkpoint(source.weights, "mmdet")
    config = stored_config(checkpoint)
    vocabulary = vocabulary_from_dict(checkpoint.header["vocabulary"])
    model = build_model(config["model"], vocabulary, config.get(PATCH_CLASSIFIER_KEY), config.get("attributes") or ())
    checkpoint.load_into(model)
    # Each batch norm is folded into its convolution, which saves a pass over the feature map. The patch classifier
    # goes stage by stage, or the norm of its linear layer would be taken for that of its first convolution.
    fuse_conv_bn(model.backbone)
    if patch_classifier := get_patch_classifier(model):
        for stage in patch_classifier.layers:
            fuse_conv_bn(stage)
    detector = MMDetDetector(model, vocabulary, resizing(config["image_scale"]))
    if extras := checkpoint.extras(CHECKPOINT_GROUP):
        detector.familiarity = Familiarity({name: tensor.numpy() for name, tensor in extras.items()})
    return detector
