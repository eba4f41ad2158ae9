"""Making a detector from a user's MMDetection config and checkpoint."""

import re
from pathlib import Path
from typing import Any

from mmengine.model import revert_sync_batchnorm

from neuro_sym_vqa import NsvqaError, Vocabulary
from neuro_sym_vqa.toolkit.english import class_names
from neuro_sym_vqa.toolkit.files import located, log
from nsvqa_mmdet.detector import MMDetDetector, ScoreSettings
from nsvqa_mmdet.inputs import pipeline_preparation, resizing
from nsvqa_mmdet.model_builder import build_model, dicts_in, read_config, read_foreign_checkpoint
from nsvqa_mmdet.patch_classifier import PATCH_CLASSIFIER_KEY

_SIGMOID_THRESHOLD = 0.3  # what MMDetection itself shows


def load_user_detector(config_file: Path, weights_file: Path, vocabulary: Vocabulary) -> MMDetDetector:
    """Return the detector of a user's config and checkpoint. Raise NsvqaError if they do not fit each other."""
    config = read_config(config_file).to_dict()
    weights, meta = read_foreign_checkpoint(weights_file)
    with located(config_file):
        model = revert_sync_batchnorm(build_model(config["model"], vocabulary, config.get(PATCH_CLASSIFIER_KEY)))
        has_attribute_heads = any(part.get("type") == "SceneBBoxHead" for part in dicts_in(config["model"]))
        classes: list[tuple[str, ...]] = []
        if not has_attribute_heads:
            vocabulary, classes = _interpret_classes(_read_class_names(config, meta), vocabulary)
        pipeline = _first_value(config.get("test_dataloader"), "pipeline") or config.get("test_pipeline")
        prepare = pipeline_preparation(pipeline) if pipeline else resizing(config.get("image_scale") or (480, 480))
        scores = _score_settings(model, config)
    try:
        missing = model.load_state_dict(weights, strict=False).missing_keys
    except RuntimeError as error:
        missing = str(error).splitlines()[1:]
    if missing:
        raise NsvqaError(f"{weights_file} does not fit {config_file} ({missing[0].strip()[:160]}).")
    return MMDetDetector(model, vocabulary, prepare, scores, classes)


def _first_value(config: Any, key: str) -> Any:
    """Return the first non-empty value of `key` anywhere in a nested config, or None."""
    return next((part[key] for part in dicts_in(config) if part.get(key)), None)


def _read_class_names(config: dict[str, Any], meta: dict[str, Any]) -> list[str]:
    """Return the class names of the config, or else of the checkpoint.

    The config's come first, since a checkpoint that was tuned from COCO often still has COCO's.
    """
    listed = _first_value([config.get("test_dataloader"), config.get("metainfo"), config], "classes")
    stored = _first_value(meta, "classes") or _first_value(meta, "CLASSES")
    listed, stored = ([names] if isinstance(names, str) else list(names or ()) for names in (listed, stored))
    names = listed or stored
    outputs = _first_value(config["model"], "num_classes")
    if not names:
        raise NsvqaError("It names no classes. Add `metainfo = dict(classes=[...])` to it.")
    if outputs and outputs != len(names):
        raise NsvqaError(
            f"The model has {outputs} classes, but {'the config' if listed else 'the checkpoint'} names {len(names)}. "
            "Give `metainfo = dict(classes=[...])` one name for each, in order."
        )
    if listed != stored and sorted(listed) == sorted(stored):
        log.warning("The checkpoint has the config's classes in another order. The config's order is used.")
    return names


def _score_settings(model: Any, config: dict[str, Any]) -> ScoreSettings:
    """Return how to read the scores of the head that names the classes. A proposal network's play no part."""
    owner = getattr(model, "roi_head", None) or getattr(model, "bbox_head", model)
    heads = [part for part in owner.modules() if hasattr(part, "loss_cls")]
    sigmoid = not heads or getattr(heads[-1].loss_cls, "use_sigmoid", False)
    default = ScoreSettings(False, _SIGMOID_THRESHOLD) if sigmoid else ScoreSettings()
    threshold = config.get("score_threshold", default.threshold)
    if not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
        raise NsvqaError(f"score_threshold must be from 0 to 1, not {threshold!r}.")
    return default._replace(threshold=threshold)


def _interpret_classes(names: list[str], vocabulary: Vocabulary) -> tuple[Vocabulary, list[tuple[str, ...]]]:
    """Return the detector's vocabulary, and each class as its value of each head.

    The classes are CLEVR's if the names spell them in any order, as "small_red_metal_cube" does. Otherwise they are
    the names of objects.
    """
    spaced = [re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)) for name in names]
    plain_names = class_names(spaced)
    phrases = [plain_names[name] for name in spaced]
    meanings = [
        dict(vocabulary.meanings[word] for word in phrase.split() if word in vocabulary.meanings) for phrase in phrases
    ]
    required = set(vocabulary.class_attributes)
    incomplete = [name for name, values in zip(names, meanings, strict=True) if not set(values) >= required]
    if vocabulary.names or 2 * len(incomplete) > len(names):
        return Vocabulary(names=tuple(dict.fromkeys(phrases))), [(phrase,) for phrase in phrases]
    if incomplete:
        raise NsvqaError(
            f"The class {incomplete[0]!r} must spell a size, colour, material and shape, as the others do."
        )
    return vocabulary, [tuple(values[name] for name in vocabulary.class_attributes) for values in meanings]
