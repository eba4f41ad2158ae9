"""Joint training: the attribute heads learn from answers, whose gradient comes back through a reasoner."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from mmengine.model import BaseModel
from torch import Tensor, nn
from torch.utils.data import Dataset

from neuro_sym_vqa import LoadOptions, NsvqaError, Question, SceneGraph, TrainingJob, open_picture
from neuro_sym_vqa.toolkit.files import progress
from neuro_sym_vqa.toolkit.models import world_size
from nsvqa_mmdet.detector import MMDetDetector
from nsvqa_mmdet.heads import AttributeScores
from nsvqa_mmdet.sampler import Draw

PictureQuestions = tuple[Path, list[Question]]

_QUESTIONS_PER_PICTURE = 16  # at most, in each step
# The backward pass divides the logits by this, since a head that is sure and wrong would have no gradient.
_TEMPERATURE = 8


class DetectedExample(NamedTuple):
    """A picture's detected scene, its objects' box features, and the questions about it."""

    scene: SceneGraph
    features: Tensor  # (objects, width): what the attribute heads read
    questions: list[Question]


def load_reasoner(spec: str, job: TrainingJob, model: Any) -> Any:
    """Load the network that the gradient passes through. `spec` is NAME or NAME=PATH.

    Raises:
        NsvqaError: If the reasoner, the detector `model` or the number of processes does not suit joint training.
    """
    if world_size() > 1:
        raise NsvqaError("Training from answers takes a minute or two. Run it in one process.")
    name, _, source = spec.partition("=")
    options = LoadOptions(source=Path(source) if source else None, vocabulary=job.vocabulary, device=job.device)
    plugin = options.plugins.reasoner(name)
    reasoner: Any = plugin.load(options)
    if not hasattr(reasoner, "loss") or plugin.needs != "scene":
        raise NsvqaError(f"No gradient passes through {name}. Set answers_through to a network, such as rrn.")
    if not isinstance(model.roi_head.bbox_head.fc_cls, AttributeScores) or job.vocabulary.names:
        raise NsvqaError("Answers train attribute heads, and this detector has one head for whole classes.")
    if reasoner.vocabulary.classes != job.vocabulary.classes:
        raise NsvqaError(f"{name} was trained with another vocabulary than the detector's.")
    return reasoner


class DetectedExamples(Dataset[DetectedExample]):
    """The examples of joint training. Each draw takes a random sample of one picture's questions.

    Boxes and features do not change while the heads learn, so each picture goes through the detector once.
    """

    def __init__(self, detector: MMDetDetector, pictures: Sequence[PictureQuestions]) -> None:
        self.examples = [
            DetectedExample(*_detect_with_features(detector, path), questions)
            for path, questions in progress(pictures, "Detecting", unit=" pictures")
        ]

    def mean_features(self) -> Tensor:
        """Return the mean of all objects' features, of shape (width,). It is zero if there is no object."""
        return torch.cat([example.features for example in self.examples]).mean(dim=0).nan_to_num()

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, draw: Draw) -> DetectedExample:
        example = self.examples[draw.example]
        count = min(_QUESTIONS_PER_PICTURE, len(example.questions))
        return example._replace(questions=Random(draw.seed).sample(example.questions, count))


@torch.no_grad()
def _detect_with_features(detector: MMDetDetector, path: Path) -> tuple[SceneGraph, Tensor]:
    """Return a picture's scene, and the (objects, width) features that the attribute heads read for its boxes."""
    model = detector.model
    picture = open_picture(path)
    neck_outputs = []
    with model.neck.register_forward_hook(lambda _, __, maps: neck_outputs.append(maps)):
        ((scene, _),) = detector.detect_pictures([picture])
    feature_maps = neck_outputs[0]
    scale = detector.prepare(picture).picture.width / picture.width
    # Each region of interest is the picture's index in the batch, and then the box's corners.
    rois = scale * torch.tensor([(0, *thing.box.corners) for thing in scene.objects if thing.box]).view(-1, 5)
    features = model.roi_head.bbox_roi_extractor(feature_maps, rois.to(feature_maps[0])).flatten(1)
    for layer in model.roi_head.bbox_head.shared_fcs:
        features = layer(features).relu()
    return scene, features.cpu()


class AnswerLoss(BaseModel):
    """A reasoner's loss on its answers, as a function of the detector's attribute heads.

    The reasoner reads each head's most probable value, as it does at inference, through a straight-through estimator.

    All objects' features are much alike, so a plain step would shift every logit and tell no two apart. Steps are
    therefore taken as if the features were centred on their `mean`.
    """

    def __init__(self, heads: AttributeScores, reasoner: Any, mean: Tensor) -> None:
        super().__init__()
        self.heads = heads
        self.reasoner = reasoner
        self.mean = nn.Buffer(mean)

    def train_step(self, data: Any, optim_wrapper: Any) -> dict[str, Tensor]:
        """Take one optimiser step, then move the bias to undo what the weights' change does at the mean feature."""
        loss = self(data)
        linear = self.heads.linear
        before = linear.weight.data @ self.mean
        optim_wrapper.update_params(loss)
        linear.bias.data -= linear.weight.data @ self.mean - before
        return {"loss": loss}

    def forward(self, examples: Sequence[DetectedExample]) -> Tensor:
        """Return the reasoner's mean loss over the examples."""
        losses = [
            self.reasoner.loss(example.scene, example.questions, self._straight_through_one_hot(example.features))
            for example in examples
        ]
        return torch.stack(losses).mean()

    def _straight_through_one_hot(self, features: Tensor) -> Tensor:
        """Return (objects, values of all heads): one-hot for each head, with the gradient of a softened softmax."""
        encodings = []
        for logits in self._logits(features):
            soft = (logits / _TEMPERATURE).softmax(dim=1)
            hard = torch.zeros_like(soft).scatter_(1, logits.argmax(dim=1, keepdim=True), 1)
            encodings.append(hard + soft - soft.detach())
        return torch.cat(encodings, dim=1)

    def _logits(self, features: Tensor) -> list[Tensor]:
        """Return each head's (objects, values) logits. The gradient sees centred features."""
        linear = self.heads.linear
        logits = linear(features.to(self.mean) - self.mean) + linear.weight.detach() @ self.mean
        return list(logits[:, 1:].split(self.heads.sizes, dim=1))

    @torch.no_grad()
    def validate(self, held_out: DetectedExamples) -> dict[str, float]:
        """Return the reasoner's accuracy on the held-out questions, under the key "quality"."""
        is_correct = []
        for scene, features, questions in held_out.examples:
            answers = self.reasoner.answer([self._relabel(scene, features)] * len(questions), questions)
            is_correct += [answer.value == question.answer for answer, question in zip(answers, questions, strict=True)]
        return {"quality": sum(is_correct) / len(is_correct)}

    def _relabel(self, scene: SceneGraph, features: Tensor) -> SceneGraph:
        """Return `scene` with each object's attributes as the heads predict them at this point of training."""
        vocabulary = self.reasoner.vocabulary
        indices_by_head = [logits.argmax(dim=1).tolist() for logits in self._logits(features)]
        objects = []
        for thing, *indices in zip(scene.objects, *indices_by_head, strict=True):
            values = {
                attribute: vocabulary.values(attribute)[index]
                for attribute, index in zip(vocabulary.class_attributes, indices, strict=True)
            }
            objects.append(replace(thing, **values))
        return replace(scene, objects=tuple(objects))
