"""Making a detector from a user's MMDetection config and checkpoint."""

import re
from pathlib import Path
from typing import Any

from mmengine.model import revert_sync_batchnorm

from neuro_sym_vqa import NsvqaError, Vocabulary
from neuro_sym_vqa.toolkit.english import class_names
from neuro_sym_vqa.toolkit.files import located, log
from nsvqa_mmdet.detector import MMDetDetector, Scores
from nsvqa_mmdet.inputs import resizing, through
from nsvqa_mmdet.model_builder import build_model, dicts_in, read_config, read_foreign_checkpoint

_SIGMOID_THRESHOLD = 0.3  # what MMDetection itself shows


def foreign_detector(config_file: Path, weights_file: Path, vocabulary: Vocabulary) -> MMDetDetector:
    config = read_config(config_file).to_dict()
    weights, meta = read_foreign_checkpoint(weights_file)
    with located(config_file):
        model = revert_sync_batchnorm(build_model(config["model"], vocabulary, config.get("closer_look")))
        ours = any(part.get("type") == "SceneBBoxHead" for part in dicts_in(config["model"]))
        vocabulary, classes = (vocabulary, []) if ours else _classes(_names(config, meta), vocabulary)
        pipeline = _first(config.get("test_dataloader"), "pipeline") or config.get("test_pipeline")
        prepare = through(pipeline) if pipeline else resizing(config.get("image_scale") or (480, 480))
        scores = _scores(model, config)
    try:
        missing = model.load_state_dict(weights, strict=False).missing_keys
    except RuntimeError as error:
        missing = str(error).splitlines()[1:]
    if missing:
        raise NsvqaError(f"{weights_file} does not fit {config_file} ({missing[0].strip()[:160]}).")
    return MMDetDetector(model, vocabulary, prepare, scores, classes)


def _first(config: Any, key: str) -> Any:
    return next((part[key] for part in dicts_in(config) if part.get(key)), None)


def _names(config: dict[str, Any], meta: dict[str, Any]) -> list[str]:
    """The config's, since a checkpoint that was tuned from COCO often still has COCO's."""
    own = _first([config.get("test_dataloader"), config.get("metainfo"), config], "classes")
    stored = _first(meta, "classes") or _first(meta, "CLASSES")
    own, stored = ([names] if isinstance(names, str) else list(names or ()) for names in (own, stored))
    names, outputs = own or stored, _first(config["model"], "num_classes")
    if not names:
        raise NsvqaError("It names no classes. Add `metainfo = dict(classes=[...])` to it.")
    if outputs and outputs != len(names):
        raise NsvqaError(
            f"The model has {outputs} classes, but {'the config' if own else 'the checkpoint'} names {len(names)}. "
            "Give `metainfo = dict(classes=[...])` one name for each, in order."
        )
    if own != stored and sorted(own) == sorted(stored):
        log.warning("The checkpoint has the config's classes in another order. The config's order is used.")
    return names


def _scores(model: Any, config: dict[str, Any]) -> Scores:
    """By the head that names the classes. A proposal network's sigmoid plays no part."""
    owner = getattr(model, "roi_head", None) or getattr(model, "bbox_head", model)
    heads = [part for part in owner.modules() if hasattr(part, "loss_cls")]
    sigmoid = not heads or getattr(heads[-1].loss_cls, "use_sigmoid", False)
    usual = Scores(False, _SIGMOID_THRESHOLD) if sigmoid else Scores()
    threshold = config.get("score_threshold", usual.threshold)
    if not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
        raise NsvqaError(f"score_threshold must be from 0 to 1, not {threshold!r}.")
    return usual._replace(threshold=threshold)


def _classes(names: list[str], vocabulary: Vocabulary) -> tuple[Vocabulary, list[tuple[str, ...]]]:
    """CLEVR's classes, if the names spell them as "small_red_metal_cube" does in any order. Else they are names."""
    spaced = [re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)) for name in names]
    said = [*map(class_names(spaced).__getitem__, spaced)]
    meant = [dict(vocabulary.meanings[word] for word in words.split() if word in vocabulary.meanings) for words in said]
    unspelt = [
        name for name, values in zip(names, meant, strict=True) if not set(values) >= set(vocabulary.class_attributes)
    ]
    if vocabulary.names or 2 * len(unspelt) > len(names):
        return Vocabulary(names=tuple(dict.fromkeys(said))), [(name,) for name in said]
    if unspelt:
        raise NsvqaError(f"The class {unspelt[0]!r} must spell a size, colour, material and shape, as the others do.")
    return vocabulary, [tuple(values[name] for name in vocabulary.class_attributes) for values in meant]
