"""The config of a training run: the default, a named config, a checkpoint's own and the overrides, merged."""

from collections.abc import Sequence
from typing import Any

from mmengine import Config

from neuro_sym_vqa import NsvqaError, TrainingJob
from neuro_sym_vqa.toolkit.files import find_config, log, shipped_config
from neuro_sym_vqa.toolkit.models import Checkpoint, apply_overrides
from nsvqa_mmdet.examples import Example
from nsvqa_mmdet.fitted_config import choose_attributes, fit_to_boxes
from nsvqa_mmdet.loader import stored_config
from nsvqa_mmdet.model_builder import dicts_in, read_config
from nsvqa_mmdet.patch_classifier import PATCH_CLASSIFIER_KEY

DEFAULT_CONFIG = "faster_rcnn_small.py"
# These keys were fitted to the pictures that a checkpoint learnt from, so further training keeps them.
_AUGMENTATION_KEYS = ("zoom", "relight", "degraded")


def resolve_config(job: TrainingJob, start: Checkpoint | None, examples: Sequence[Example] = ()) -> Config:
    """Return a resumed run's own config, or else the named config over the default's training settings.

    A checkpoint `start` brings its model, unless the named config is of another one. If there are `examples`, the
    default config is fitted to them, and they decide which attributes get a head.
    """
    if start and job.resume and not job.config:
        settings = stored_config(start)
    else:
        settings = _read_settings(job, warn_of_unused=not examples)
        needs_trained_detector = settings[PATCH_CLASSIFIER_KEY] or settings["answers_through"]
        if start and (needs_trained_detector or not job.config):
            stored = stored_config(start)
            settings |= {key: stored.get(key) for key in ("model", "image_scale", "attributes")}
            if not job.config:
                settings |= {key: stored[key] for key in _AUGMENTATION_KEYS if key in stored}
        elif needs_trained_detector:
            raise NsvqaError(f"{job.config} goes on from a trained detector. Name one: --detector mmdet=RUN.")
    if examples and not job.config:
        fit_to_boxes(settings, examples)
    settings = apply_overrides(settings, job.overrides)
    if examples and settings["attributes"] is None:
        has_heads = any(part.get("type") == "SceneBBoxHead" for part in dicts_in(settings["model"]))
        settings["attributes"] = choose_attributes(examples, job.vocabulary) if has_heads else []
    return Config({**settings, "max_minutes": job.max_minutes or settings["max_minutes"]})


def _read_settings(job: TrainingJob, warn_of_unused: bool) -> dict[str, Any]:
    """Return the default config's keys, each with the named config's value if it has one."""
    defaults: dict[str, Any] = read_config(shipped_config(DEFAULT_CONFIG)).to_dict()
    if not job.config:
        return defaults
    named = read_config(find_config(job.config, ".py")).to_dict()
    defaults["backbone_from"] = None  # the default's weights may not fit another config's backbone
    if warn_of_unused and (unused := sorted(named.keys() - defaults.keys())):
        log.warning("Training does not use these keys of %s: %s.", job.config, ", ".join(unused))
    return {key: named.get(key, value) for key, value in defaults.items()}
