"""Making a detector from a checkpoint of ours, or from a user's config and checkpoint."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from neuro_sym_vqa.backends.devices import choose_device
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.errors import NsvqaError, located
from neuro_sym_vqa.learning.checkpoints import load_weights, read_header
from neuro_sym_vqa.scene.vocabulary import ATTRIBUTES, Vocabulary
from nsvqa_mmdet.building import build_model, dicts_in, read_config, read_foreign_checkpoint
from nsvqa_mmdet.detector import MMDetDetector
from nsvqa_mmdet.sources import Source

# mmengine imports whatever a `type` names, so a config stored in a checkpoint may name only these.
_SAFE_TYPES = {
    *("FasterRCNN", "DetDataPreprocessor", "ResNet", "FPN", "BN", "GN", "ReLU"),
    *("RPNHead", "AnchorGenerator", "DeltaXYWHBBoxCoder", "MaxIoUAssigner", "RandomSampler", "nms"),
    *("StandardRoIHead", "SingleRoIExtractor", "RoIAlign", "SceneBBoxHead"),
    *("CrossEntropyLoss", "L1Loss", "SmoothL1Loss", "GIoULoss", "OptimWrapper", "AdamW", "SGD"),
}


def load_detector(source: Source, options: LoadOptions) -> MMDetDetector:
    device = choose_device(options.device)
    detector = _foreign(source.config, source.weights, options.vocabulary) if source.config else _own(source)
    detector.model.to(device, memory_format=torch.channels_last)
    return detector


def check_stored_config(config: dict[str, Any], checkpoint: Path) -> None:
    for part in dicts_in(config):
        named = [part[key] for key in ("type", "constructor", "_scope_") if key in part]
        if unsafe := [name for name in named if str(name) not in _SAFE_TYPES]:
            raise NsvqaError(
                f"{checkpoint} asks for {unsafe[0]!r}, and building that could run code. Name its config "
                f"as well: mmdet=CONFIG.py,{checkpoint}, or --config when resuming."
            )


def _own(source: Source) -> MMDetDetector:
    header = read_header(source.weights, "mmdet")
    config, vocabulary = header["config"], Vocabulary.from_dict(header["vocabulary"])
    check_stored_config(config, source.weights)
    model = build_model(config["model"], vocabulary, config.get("closer_look"))
    load_weights(model, source.weights)
    return MMDetDetector(model, vocabulary.classes, config["image_scale"])


def _foreign(config_file: Path, weights_file: Path, vocabulary: Vocabulary) -> MMDetDetector:
    config = read_config(config_file).to_dict()
    weights, meta = read_foreign_checkpoint(weights_file)
    names = meta.get("dataset_meta", {}).get("classes") or _first(config, "classes")
    ours = any(part.get("type") == "SceneBBoxHead" for part in dicts_in(config["model"]))
    if not (names or ours):
        raise NsvqaError(f"{config_file} names no classes. Add `metainfo = dict(classes=[...])` to it.")
    with located(config_file):
        classes: Sequence[tuple[str, ...]] = (
            vocabulary.classes if ours else [_spelt_class(name, vocabulary) for name in names]
        )
        model = build_model(config["model"], vocabulary, config.get("closer_look"))
    try:
        missing = model.load_state_dict(weights, strict=False).missing_keys
    except RuntimeError as error:
        missing = str(error).splitlines()[1:]
    if missing:
        raise NsvqaError(f"{weights_file} does not fit {config_file} ({missing[0].strip()[:160]}).")
    scale = config.get("image_scale") or _first([config.get("test_dataloader"), config.get("test_pipeline")], "scale")
    return MMDetDetector(model, classes, scale or (480, 480))


def _first(config: Any, key: str) -> Any:
    return next((part[key] for part in dicts_in(config) if part.get(key)), None)


def _spelt_class(name: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The attribute values in a class name such as "small_red_metal_cube", in any order."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())
    values = dict(vocabulary.meanings[word] for word in words if word in vocabulary.meanings)
    if len(values) != len(ATTRIBUTES):
        raise NsvqaError(f"The class {name!r} must spell a size, colour, material and shape.")
    return tuple(values[attribute] for attribute in ATTRIBUTES)
