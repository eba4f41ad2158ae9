"""What a run can train: the Faster R-CNN, its patch classifier, or its attribute heads from answers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, NamedTuple

import torch
from mmengine.model import BaseModel
from mmengine.optim import OptimWrapper, build_optim_wrapper
from mmengine.structures import InstanceData
from torch import Tensor, nn
from torch.utils.data import default_collate

from neuro_sym_vqa import TrainingJob, Vocabulary
from neuro_sym_vqa.nn import Muon
from neuro_sym_vqa.toolkit.models import has_bfloat16
from neuro_sym_vqa.toolkit.scenes import Matching
from nsvqa_mmdet.answer_loss import AnswerLoss, DetectedExamples, PictureQuestions, load_reasoner
from nsvqa_mmdet.batched_loss import BatchedLoss
from nsvqa_mmdet.color_augmentation import check_recoloring
from nsvqa_mmdet.detector import MMDetDetector
from nsvqa_mmdet.examples import PADDING, Example, Examples, stack_examples
from nsvqa_mmdet.inputs import resizing, to_mmdet_input
from nsvqa_mmdet.patch_classifier import PATCH_CLASSIFIER_KEY, get_patch_classifier
from nsvqa_mmdet.patches import Patches, PatchLoss, patch_scores


class Objective(NamedTuple):
    """All that the training loop needs to train one part of a detector."""

    learner: nn.Module
    """The module that turns a batch into losses."""
    optim_wrapper: OptimWrapper
    dataset: Examples | Patches | DetectedExamples
    collate: Callable[..., Any]
    score: Callable[[], dict[str, float]]
    """Returns the validation figures by name, of which "quality" chooses the best checkpoint."""
    reads_files: bool = True
    """False if the examples are in memory and need no worker. A spawned one could not import MMDetection for them."""


class StockLoss(BaseModel):
    """MMDetection's own loss, which any of its models has, on a batch from `stack_examples`."""

    def __init__(self, detector: Any, bfloat16: bool = False) -> None:
        super().__init__()
        self.detector = detector
        self.bfloat16 = bfloat16

    def forward(self, pixels: Tensor, boxes: Tensor, labels: Tensor, mode: str = "loss") -> dict[str, Tensor]:
        """Return the losses by name, for pixels (B, H, W, BGR), boxes (B, G, 4) and labels (B, G)."""
        inputs, samples = map(list, zip(*map(to_mmdet_input, pixels), strict=True))
        for sample, corners, classes in zip(samples, boxes, labels, strict=True):
            sample.gt_instances = InstanceData(bboxes=corners, labels=classes)[classes != PADDING]
        batch = self.detector.data_preprocessor({"inputs": inputs, "data_samples": samples}, True)
        with _in_bfloat16(self.detector, pixels.device) if self.bfloat16 else nullcontext():
            losses: dict[str, Tensor] = self.detector(**batch, mode=mode)
        return losses


@contextmanager
def _in_bfloat16(detector: Any, device: torch.device) -> Iterator[None]:
    """Autocast to bfloat16 where the device has it.

    Boxes take the type of the neck's output, so that is turned back into float32.
    """
    float32_hook = detector.neck.register_forward_hook(lambda _, __, maps: tuple(level.float() for level in maps))
    with float32_hook, torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
        yield


def detector_objective(
    model: Any, config: Any, vocabulary: Vocabulary, examples: Sequence[Example], held_out: Sequence[Example]
) -> Objective:
    """Return the objective that trains the whole detector on boxes and labels."""
    check_recoloring(config.get("recolour", 0), vocabulary)
    return Objective(
        BatchedLoss(model) if config.get("batched_loss") else StockLoss(model, config.get("bfloat16", False)),
        build_optim_wrapper(model, config.optim_wrapper),
        Examples(examples, model.class_table, config),
        stack_examples,
        partial(_detection_scores, MMDetDetector(model, vocabulary, resizing(config.image_scale)), held_out),
    )


def patch_objective(
    model: Any, config: Any, vocabulary: Vocabulary, examples: Sequence[Example], held_out: Sequence[Example]
) -> Objective:
    """Return the objective that trains only the patch classifier."""
    network = get_patch_classifier(model)
    settings = config[PATCH_CLASSIFIER_KEY]
    return Objective(
        PatchLoss(network, settings.bfloat16),
        OptimWrapper(Muon.of(network, settings.learning_rate, settings.weight_decay)),
        Patches(examples, vocabulary),
        default_collate,
        partial(patch_scores, network, Patches(held_out, vocabulary)),
    )


def answer_objective(
    model: Any,
    config: Any,
    job: TrainingJob,
    examples: Sequence[PictureQuestions],
    held_out: Sequence[PictureQuestions],
) -> Objective:
    """Return the objective that trains only the attribute heads, from questions and their answers."""
    reasoner = load_reasoner(config.answers_through, job, model)
    detector = MMDetDetector(model, job.vocabulary, resizing(config.image_scale))
    detected = DetectedExamples(detector, examples)
    learner = AnswerLoss(model.roi_head.bbox_head.fc_cls, reasoner, detected.mean_features())
    return Objective(
        learner,
        build_optim_wrapper(learner, config.optim_wrapper),
        detected,
        list,
        partial(learner.validate, DetectedExamples(detector, held_out)),
        reads_files=False,
    )


def _detection_scores(detector: MMDetDetector, held_out: Sequence[Example]) -> dict[str, float]:
    """Return the detector's precision, recall and quality on the held-out pictures."""
    scenes = detector.detect([path for path, _ in held_out])
    hit_ious = [iou for (_, truth), scene in zip(held_out, scenes, strict=True) for iou in Matching(truth, scene).hits]
    true_count = max(1, sum(len(truth.objects) for _, truth in held_out))
    detected_count = max(1, sum(len(scene.evident()) for scene in scenes))
    return {
        "precision": len(hit_ious) / detected_count,
        "recall": len(hit_ious) / true_count,
        # F1 with each hit weighted by its IoU; F1 alone ties on so few pictures.
        "quality": 2 * sum(hit_ious) / (true_count + detected_count),
    }
