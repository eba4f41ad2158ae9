"""Training a detector through mmengine's Runner."""

import logging
import sys
import tempfile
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
from neuro_sym_vqa.toolkit.files import log
from neuro_sym_vqa.toolkit.models import Checkpoint, choose_device, pretrained_file, rank, world_size
from neuro_sym_vqa.toolkit.scenes import vocabulary_from_dict
from nsvqa_mmdet.detector import MMDetDetector
from nsvqa_mmdet.familiarity import CHECKPOINT_GROUP
from nsvqa_mmdet.familiarity_fit import fit_familiarity
from nsvqa_mmdet.inputs import resizing
from nsvqa_mmdet.model_builder import build_model, read_foreign_checkpoint
from nsvqa_mmdet.objectives import Objective, answer_objective, detector_objective, patch_objective
from nsvqa_mmdet.patch_classifier import PATCH_CLASSIFIER_KEY, get_patch_classifier
from nsvqa_mmdet.sampler import batches
from nsvqa_mmdet.schedule import Schedule
from nsvqa_mmdet.splits import pictures_key, split_pictures
from nsvqa_mmdet.training_config import resolve_config

_STEM = "conv1.weight"  # a ResNet's first tensor
_WORKERS = {"cuda": 4}
_UNUSED_HOOKS = ("timer", "logger", "param_scheduler", "checkpoint", "runtime_info", "sampler_seed")


def train(job: TrainingJob) -> None:
    """Train a detector, its patch classifier or its attribute heads, as the job's config says, into `job.out`."""
    start = _starting_checkpoint(job)
    earlier = start.header if start and job.resume else {}
    job = replace(job, seed=earlier.get("seed", job.seed), limit=job.limit or earlier.get("limit"))
    config = resolve_config(job, start)
    device = choose_device(job.device)
    if start and not job.resume:
        _check_outputs(start, job.vocabulary)
    is_joint = bool(config.get("answers_through"))
    examples, held_out = split_pictures(job, config.held_out_images, is_joint)
    if job.vocabulary.names and not start:
        config = resolve_config(job, start, examples)
    data_key = pictures_key(job, examples + held_out, is_joint)
    Run.check_data(job, earlier, data_key)

    model = _initialise_model(job, config, start)
    model.to(device, memory_format=torch.channels_last)
    trains_patch_classifier = get_patch_classifier(model) is not None
    if is_joint:
        objective = answer_objective(model, config, job, examples, held_out)
    elif trains_patch_classifier:
        objective = patch_objective(model, config, job.vocabulary, examples, held_out)
    else:
        objective = detector_objective(model, config, job.vocabulary, examples, held_out)

    header = {"config": config.to_dict(), "vocabulary": job.vocabulary.to_dict(), "seed": job.seed}
    header |= {"limit": job.limit, "data": data_key}
    run = Run(job, "mmdet", header, model, objective.optim_wrapper.optimizer)
    if run.state.done == 1:
        log.info("The run in %s is already finished.", job.out)
    else:
        log.info("Training on %d pictures; %d more are set aside to validate.", len(examples), len(held_out))
        _fit(run, objective, config, device)

    if rank() > 0:
        return
    best = Checkpoint(job.out, "mmdet")
    if best.extras(CHECKPOINT_GROUP):
        return
    if (trains_patch_classifier or is_joint) and start and (familiarity := start.extras(CHECKPOINT_GROUP)):
        best.add_extras(CHECKPOINT_GROUP, familiarity)  # it still holds, since the backbone did not change
    elif not is_joint:
        best.load_into(model)
        detector = MMDetDetector(model, job.vocabulary, resizing(config.image_scale))
        fit_familiarity(detector, examples, run.state.step, best)


def _starting_checkpoint(job: TrainingJob) -> Checkpoint | None:
    """Return a resumed run's last checkpoint, or the one that the job starts from, or None."""
    if job.resume:
        return Checkpoint.last(job.out, "mmdet")
    return Checkpoint(job.start_from, "mmdet") if job.start_from else None


def _initialise_model(job: TrainingJob, config: Config, start: Checkpoint | None) -> Any:
    """Build the model with its first weights. A resumed run's weights are left for `Run` to load."""
    if not MMLogger.check_instance_created("nsvqa"):  # or mmengine prints every weight's initialisation
        MMLogger.get_instance("nsvqa", log_level="ERROR")
    torch.manual_seed(job.seed)
    model = build_model(config.model, job.vocabulary, config.get(PATCH_CLASSIFIER_KEY), config.get("attributes") or ())
    model.init_weights()
    model._is_init = True
    if start and not job.resume:
        _load_start(model, start)
    elif not job.resume:
        _load_pretrained(model, config)
    return model


def _fit(run: Run, objective: Objective, config: Config, device: torch.device) -> None:
    """Run the training loop until `Schedule` stops it."""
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
        """Leave the model as it is."""
        return model

    def _init_model_weights(self) -> None:
        pass

    def _log_env(self, env_cfg: Any) -> None:
        """Skip mmengine's report, which imports parts of torch that current releases lack."""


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
    is_stored = bool(start.header["config"].get(PATCH_CLASSIFIER_KEY))
    is_wanted = get_patch_classifier(model) is not None
    if is_stored and not is_wanted:
        log.info(
            "The patch classifier in %s is left out. Train one for the new run with --config patch_classifier.",
            start.path,
        )
    start.load_into(model, without=() if is_stored and is_wanted else (f"{PATCH_CLASSIFIER_KEY}.",))


def _load_pretrained(model: Any, config: Config) -> None:
    """Start from a whole detector (`load_from`), or else a backbone, wherever the shapes agree."""
    if config.load_from:
        source, target = Path(config.load_from).expanduser(), model
    elif config.backbone_from:
        source, target = pretrained_file(config.backbone_from, "backbone_from"), model.backbone
    else:
        log.info("The config names no pretrained weights, so training starts from random ones.")
        return
    weights, _ = read_foreign_checkpoint(source)
    expected = target.state_dict()
    if target is not model:  # the backbone may lie inside a larger model, as in DETR
        prefix = min((name.removesuffix(_STEM) for name in weights if name.endswith(_STEM)), key=len, default="")
        weights = {name.removeprefix(prefix): tensor for name, tensor in weights.items()}
    matching = {
        name: tensor for name, tensor in weights.items() if name in expected and expected[name].shape == tensor.shape
    }
    if not matching:
        raise NsvqaError(f"No weight in {source} fits this model. Name a checkpoint of the same architecture.")
    target.load_state_dict(matching, strict=False)
    log.info("Took %d of %d tensors from %s.", len(matching), len(expected), config.load_from or config.backbone_from)
