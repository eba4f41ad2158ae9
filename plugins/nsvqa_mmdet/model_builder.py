"""Building MMDetection models from configs, and reading weights without running code."""

import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import mmdet
import torch
from mmcv.ops import RoIAlign
from mmdet.models.dense_heads import SSDHead
from mmdet.registry import MODELS
from mmengine import Config, ConfigDict, DefaultScope
from mmengine.config import config as config_module
from mmengine.optim.optimizer.builder import register_transformers_optimizers
from mmengine.registry import OPTIMIZERS
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from neuro_sym_vqa import NsvqaError, Vocabulary
from nsvqa_mmdet.class_table import ClassTable
from nsvqa_mmdet.install import has_compiled_ops
from nsvqa_mmdet.patch_classifier import PATCH_CLASSIFIER_KEY, PatchClassifier

_CONVERSION_SCRIPT = (
    "import sys, torch; c = torch.load(sys.argv[1], 'cpu', weights_only=False); m = c.get('meta', {}); "
    "n = m.get('dataset_meta', m); n = n.get('classes') or n.get('CLASSES') or (); "
    "torch.save(dict(state_dict=dict(c['state_dict']), meta=dict(CLASSES=[*map(str, n)])), sys.argv[2])"
)


def read_config(path: Path) -> Config:
    """Run a config file that the user named, and return it. Raise NsvqaError if it fails or has no model."""
    # mmengine finds `_base_ = "mmdet::..."` through pkg_resources, which setuptools no longer has.
    get_installed_path, is_installed = config_module.get_installed_path, config_module.is_installed
    config_module.get_installed_path = lambda name: mmdet.__path__[0] if name == "mmdet" else get_installed_path(name)
    config_module.is_installed = lambda name: name == "mmdet" or is_installed(name)
    try:
        config = Config.fromfile(path)
    except Exception as error:
        raise NsvqaError(f"Cannot load the config {path}: {type(error).__name__}: {error}") from None
    finally:
        config_module.get_installed_path, config_module.is_installed = get_installed_path, is_installed
    if "model" not in config:
        raise NsvqaError(f"{path} defines no `model`. Name an MMDetection config.")
    if "Adafactor" not in OPTIMIZERS and any(part.get("type") == "Adafactor" for part in dicts_in(config.to_dict())):
        register_transformers_optimizers()  # `import_mmdet` hid that library from mmengine
    return config


def dicts_in(config: Any) -> Iterator[dict[str, Any]]:
    """Yield every dict in a nested config, the outer ones first."""
    if isinstance(config, dict):
        yield config
    if isinstance(config, dict | list | tuple):
        for part in config.values() if isinstance(config, dict) else config:
            yield from dicts_in(part)


def build_model(
    config: dict[str, Any],
    vocabulary: Vocabulary,
    patch_settings: dict[str, Any] | None = None,
    attributes: Sequence[str] = (),
) -> Any:
    """Build the MMDetection model of a config's `model` section, with its heads sized for `vocabulary`.

    The model gets two more attributes: its `class_table`, and a patch classifier, which is None without
    `patch_settings`. `attributes` are those of named objects that get a head each.
    """
    config = ConfigDict(config)
    classes = ClassTable(vocabulary, attributes)
    for part in dicts_in(config):
        if part.get("type") == "SceneBBoxHead":
            part["attribute_sizes"] = [*map(len, classes.heads.values())]
    try:
        with DefaultScope.overwrite_default_scope("mmdet"):
            model = MODELS.build(config)
        model.class_table = classes
        patch_classifier = PatchClassifier(patch_settings["widths"], vocabulary) if patch_settings else None
        setattr(model, PATCH_CLASSIFIER_KEY, patch_classifier)
    except (TypeError, KeyError, AssertionError, ValueError, AttributeError) as error:
        raise NsvqaError(f"MMDetection cannot build this model: {error}. Mend the config.") from None
    for module in model.modules():
        # torchvision's gives the same numbers. mmcv's own reads a channels-last tensor as if it were not.
        if isinstance(module, RoIAlign) and (module.pool_mode == "avg" or not has_compiled_ops()):
            module.use_torchvision = True
        if isinstance(module, SSDHead):
            module.loss_cls = None  # MMDetection 3.3 looks for this when it predicts, and SSD's head has none
    return model


def read_foreign_checkpoint(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """Return the weights and the metadata of a .pth or .safetensors file that another tool wrote."""
    try:
        if path.suffix == ".safetensors":
            return {name: tensor for name, tensor in load_file(path).items() if "/" not in name}, {}
        content = torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError:
        raise NsvqaError(
            f"{path} holds Python objects, and loading them could run code. If you trust it, keep only its "
            f'weights and class names:\npython -c "{_CONVERSION_SCRIPT}" OLD.pth NEW.pth'
        ) from None
    except (OSError, RuntimeError, EOFError, KeyError, IndexError, SafetensorError):
        raise NsvqaError(f"{path} is missing, cut off, or not a checkpoint. Check the path.") from None
    weights = content.get("state_dict", content) if isinstance(content, dict) else None
    if not isinstance(weights, dict) or not all(isinstance(tensor, Tensor) for tensor in weights.values()):
        raise NsvqaError(f"{path} holds no model weights. Name an MMDetection checkpoint.")
    return {name.removeprefix("module."): tensor for name, tensor in weights.items()}, content.get("meta") or {}
