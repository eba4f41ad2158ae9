"""Training a detector through mmengine's Runner."""

import logging
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from mmengine import Config, MMLogger
from mmengine.model import MMDistributedDataParallel
from mmengine.runner import Runner
from torch.utils.data import DataLoader

from neuro_sym_vqa import NsvqaError, TrainingJob, Vocabulary
from neuro_sym_vqa.nn import Run
from neuro_sym_vqa.toolkit.files import find_config, log, shipped_config
from neuro_sym_vqa.toolkit.models import Checkpoint, apply_overrides, choose_device, pretrained_file, rank, world_size
from neuro_sym_vqa.toolkit.scenes import vocabulary_from_dict
from nsvqa_mmdet.detector import MMDetDetector
from nsvqa_mmdet.examples import Example
from nsvqa_mmdet.familiarity import GROUP
from nsvqa_mmdet.familiarity_fit import fit_familiarity
from nsvqa_mmdet.fitted_config import attributes_in, fit_to_boxes
from nsvqa_mmdet.inputs import resizing
from nsvqa_mmdet.loader import stored_config
from nsvqa_mmdet.model_builder import build_model, dicts_in, read_config, read_foreign_checkpoint
from nsvqa_mmdet.objectives import Objective, answer_objective, detector_objective, patch_objective
from nsvqa_mmdet.sampler import batches
from nsvqa_mmdet.schedule import Schedule
from nsvqa_mmdet.splits import pictures_key, split_pictures

DEFAULT_CONFIG = "faster_rcnn_small.py"
_AUGMENTATION = ("zoom", "relight", "degraded")  # which were fitted to the pictures that the weights learnt from
_STEM = "conv1.weight"
_WORKERS = {"cuda": 4}
_UNUSED_HOOKS = ("timer", "logger", "param_scheduler", "checkpoint", "runtime_info", "sampler_seed")


def train(job: TrainingJob) -> None:
    start = Checkpoint.last(job.out, "mmdet") if job.resume else None
    start = start or (Checkpoint(job.start_from, "mmdet") if job.start_from else None)
    earlier = start.header if start and job.resume else {}
    job = replace(job, seed=earlier.get("seed", job.seed), limit=job.limit or earlier.get("limit"))
    config, device = _config(job, start), choose_device(job.device)
    if start and not job.resume:
        _check_outputs(start, job.vocabulary)
    joint = bool(config.get("answers_through"))
    examples, held_out = split_pictures(job, config.held_out_images, joint)
    if job.vocabulary.names and not start:
        config = _config(job, start, examples)
    key = pictures_key(job, examples + held_out, joint)
    Run.check_data(job, earlier, key)
    if not MMLogger.check_instance_created("nsvqa"):  # or mmengine prints every weight's initialisation
        MMLogger.get_instance("nsvqa", log_level="ERROR")
    torch.manual_seed(job.seed)
    model = build_model(config.model, job.vocabulary, config.get("closer_look"), config.get("attributes") or ())
    model.init_weights()
    model._is_init = True
    if start and not job.resume:
        _load_start(model, start)
    elif not job.resume:
        _load_pretrained(model, config)
    model.to(device, memory_format=torch.channels_last)
    if joint:
        objective = answer_objective(model, config, job, examples, held_out)
    else:
        plan = patch_objective if model.closer_look else detector_objective
        objective = plan(model, config, job.vocabulary, examples, held_out)
    header = {"config": config.to_dict(), "vocabulary": job.vocabulary.to_dict(), "seed": job.seed}
    header |= {"limit": job.limit, "data": key}
    run = Run(job, "mmdet", header, model, objective.optim_wrapper.optimizer)
    if run.state.done == 1:
        log.info("The run in %s is already finished.", job.out)
    else:
        log.info("Training on %d pictures; %d more are set aside to validate.", len(examples), len(held_out))
        _fit(run, objective, config, device)
    if rank() == 0 and not (best := Checkpoint(job.out, "mmdet")).extras(GROUP):
        if (model.closer_look or joint) and start and (known := start.extras(GROUP)):
            best.add_extras(GROUP, known)  # the backbone is as it was
        elif not joint:
            best.load_into(model)
            fit_familiarity(
                MMDetDetector(model, job.vocabulary, resizing(config.image_scale)), examples, run.state.step, best
            )


def _fit(run: Run, objective: Objective, config: Config, device: torch.device) -> None:
    seed = run.header["seed"]
    learner = objective.learner.to(device)
    with tempfile.TemporaryDirectory() as scratch:
        runner = _PlacedRunner(
            model=MMDistributedDataParallel(module=learner) if world_size() > 1 else learner,
            work_dir=scratch,
            train_dataloader=DataLoader(
                objective.dataset,
                batch_sampler=batches(len(objective.dataset), config.batch_size, seed, run.state.step),
                collate_fn=objective.collate,
                num_workers=_WORKERS.get(device.type, 0) if objective.reads_files else 0,
            ),
            train_cfg={"by_epoch": False, "max_iters": sys.maxsize},
            optim_wrapper=objective.optim_wrapper,
            default_hooks=dict.fromkeys(_UNUSED_HOOKS),
            custom_hooks=[Schedule(run, objective.score, config)],
            default_scope="mmdet",
            randomness={"seed": seed},
            log_level="ERROR",
        )
        for handler in list(runner.logger.handlers):  # the run has a log of its own, and `scratch` will go
            if isinstance(handler, logging.FileHandler):
                runner.logger.removeHandler(handler)
                handler.close()
        runner.train()


class _PlacedRunner(Runner):
    """A Runner for a model that is already initialised and on its device."""

    def wrap_model(self, model_wrapper_cfg: Any, model: Any) -> Any:
        return model

    def _init_model_weights(self) -> None:
        pass

    def _log_env(self, env_cfg: Any) -> None:
        """mmengine's report imports parts of torch that current releases no longer have."""


def _config(job: TrainingJob, start: Checkpoint | None, examples: Sequence[Example] = ()) -> Config:
    """A resumed run's own, or else the named config over the default's training settings.

    Weights to start from bring their model, unless the config is of another one. The default is fitted to `examples`.
    """
    if start and job.resume and not job.config:
        settings = stored_config(start)
    else:
        settings = read_config(shipped_config(DEFAULT_CONFIG)).to_dict()
        if job.config:
            named = read_config(find_config(job.config, ".py")).to_dict()
            settings = {key: named.get(key, value) for key, value in {**settings, "backbone_from": None}.items()}
            if not examples and (unused := sorted(named.keys() - settings.keys())):
                log.warning("Training does not use these keys of %s: %s.", job.config, ", ".join(unused))
        adds = settings["closer_look"] or settings["answers_through"]
        if start and (adds or not job.config):
            stored = stored_config(start)
            settings |= {key: stored.get(key) for key in ("model", "image_scale", "attributes")}
            settings |= {key: stored[key] for key in _AUGMENTATION if key in stored and not job.config}
        elif adds:
            raise NsvqaError(f"{job.config} goes on from a trained detector. Name one: --detector mmdet=RUN.")
    if examples and not job.config:
        fit_to_boxes(settings, examples)
    settings = apply_overrides(settings, job.overrides)
    if examples and settings["attributes"] is None:
        has_heads = any(part.get("type") == "SceneBBoxHead" for part in dicts_in(settings["model"]))
        settings["attributes"] = attributes_in(examples, job.vocabulary) if has_heads else []
    return Config({**settings, "max_minutes": job.max_minutes or settings["max_minutes"]})


def _check_outputs(start: Checkpoint, vocabulary: Vocabulary) -> None:
    """Refuse weights whose last layers have another number of classes, or of an attribute's values, than the data."""
    trained = vocabulary_from_dict(start.header["vocabulary"])
    sizes = {"classes": (len(trained.classes), len(vocabulary.classes))}
    for name in start.header["config"].get("attributes") or ():
        wanted = vocabulary.values(name) if name in vocabulary.attributes else ()
        sizes[f"values of {name}"] = len(trained.values(name)), len(wanted)
    for what, (old, new) in sizes.items():
        if old != new:
            raise NsvqaError(
                f"{start.path} tells {old} {what} apart, and the data has {new}. "
                "Train a new detector: pass --detector mmdet, without =PATH."
            )


def _load_start(model: Any, start: Checkpoint) -> None:
    """Start from a checkpoint of ours. Either it or `model` may lack a patch classifier."""
    stored = start.header["config"].get("closer_look")
    if stored and not model.closer_look:
        log.info(
            "The patch classifier in %s is left out. Train one for the new run with --config closer_look.", start.path
        )
    start.load_into(model, without=() if stored and model.closer_look else ("closer_look.",))


def _load_pretrained(model: Any, config: Config) -> None:
    """Start from a whole detector (`load_from`), or else a backbone, wherever the shapes agree."""
    if config.load_from:
        source, target = Path(config.load_from).expanduser(), model
    elif config.backbone_from:
        source, target = pretrained_file(config.backbone_from, "backbone_from"), model.backbone
    else:
        log.info("The config names no pretrained weights, so training starts from random ones.")
        return
    weights, own = read_foreign_checkpoint(source)[0], target.state_dict()
    if target is not model:  # the backbone may lie inside a larger model, as in DETR
        prefix = min((name.removesuffix(_STEM) for name in weights if name.endswith(_STEM)), key=len, default="")
        weights = {name.removeprefix(prefix): tensor for name, tensor in weights.items()}
    fitting = {name: tensor for name, tensor in weights.items() if name in own and own[name].shape == tensor.shape}
    if not fitting:
        raise NsvqaError(f"No weight in {source} fits this model. Name a checkpoint of the same architecture.")
    target.load_state_dict(fitting, strict=False)
    log.info("Took %d of %d tensors from %s.", len(fitting), len(own), config.load_from or config.backbone_from)
