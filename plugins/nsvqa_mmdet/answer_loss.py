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

Asked = tuple[Path, list[Question]]

_QUESTIONS = 16  # of one picture in a step
_SOFTENING = 8  # of the logits in the backward pass, since a head that is sure and wrong would have no gradient


class Sighting(NamedTuple):
    scene: SceneGraph
    features: Tensor  # (objects, width): what the attribute heads read
    questions: list[Question]


def load_reasoner(spec: str, job: TrainingJob, model: Any) -> Any:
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


class Sightings(Dataset[Sighting]):
    """Boxes and features do not change while the heads learn, so each picture goes through the detector once."""

    def __init__(self, detector: MMDetDetector, asked: Sequence[Asked]) -> None:
        shown = progress(asked, "Detecting", unit=" pictures")
        self.all = [Sighting(*_look(detector, path), questions) for path, questions in shown]

    def mean(self) -> Tensor:
        return torch.cat([sighting.features for sighting in self.all]).mean(dim=0).nan_to_num()

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, draw: Draw) -> Sighting:
        whole = self.all[draw.example]
        count = min(_QUESTIONS, len(whole.questions))
        return whole._replace(questions=Random(draw.seed).sample(whole.questions, count))


@torch.no_grad()
def _look(detector: MMDetDetector, path: Path) -> tuple[SceneGraph, Tensor]:
    model, picture, found = detector.model, open_picture(path), []
    with model.neck.register_forward_hook(lambda _, __, maps: found.append(maps)):
        ((scene, _),) = detector.see([picture])
    scale = detector.prepare(picture)[0].width / picture.width
    boxes = scale * torch.tensor([(0, *thing.box.corners) for thing in scene.objects if thing.box]).view(-1, 5)
    features = model.roi_head.bbox_roi_extractor(found[0], boxes.to(found[0][0])).flatten(1)
    for layer in model.roi_head.bbox_head.shared_fcs:
        features = layer(features).relu()
    return scene, features.cpu()


class AnswerLoss(BaseModel):
    """The reasoner reads each head's likeliest value, as it does in use. The gradient passes straight through.

    All objects' features are much alike, so a plain step would shift every logit and tell no two apart. Steps are
    therefore taken as if the features were centred on their `mean`.
    """

    def __init__(self, heads: AttributeScores, reasoner: Any, mean: Tensor) -> None:
        super().__init__()
        self.heads, self.reasoner, self.mean = heads, reasoner, nn.Buffer(mean)

    def train_step(self, data: Any, optim_wrapper: Any) -> dict[str, Tensor]:
        loss, linear = self(data), self.heads.linear
        before = linear.weight.data @ self.mean
        optim_wrapper.update_params(loss)
        linear.bias.data -= linear.weight.data @ self.mean - before
        return {"loss": loss}

    def forward(self, sightings: Sequence[Sighting]) -> Tensor:
        losses = [self.reasoner.loss(s.scene, s.questions, self._marks(s.features)) for s in sightings]
        return torch.stack(losses).mean()

    def _marks(self, features: Tensor) -> Tensor:
        marks = []
        for logits in self._logits(features):
            soft = (logits / _SOFTENING).softmax(dim=1)
            marks.append(
                torch.zeros_like(soft).scatter_(1, logits.argmax(dim=1, keepdim=True), 1) + soft - soft.detach()
            )
        return torch.cat(marks, dim=1)

    def _logits(self, features: Tensor) -> list[Tensor]:
        linear = self.heads.linear
        logits = linear(features.to(self.mean) - self.mean) + linear.weight.detach() @ self.mean
        return list(logits[:, 1:].split(self.heads.sizes, dim=1))

    @torch.no_grad()
    def scores(self, sightings: Sightings) -> dict[str, float]:
        vocabulary, right = self.reasoner.vocabulary, []
        for scene, features, questions in sightings.all:
            read = zip(*(logits.argmax(dim=1).tolist() for logits in self._logits(features)), strict=True)
            objects = tuple(
                replace(
                    thing, **{a: vocabulary.values(a)[k] for a, k in zip(vocabulary.class_attributes, ks, strict=True)}
                )
                for thing, ks in zip(scene.objects, read, strict=True)
            )
            answers = self.reasoner.answer([replace(scene, objects=objects)] * len(questions), questions)
            right += [answer.value == question.answer for answer, question in zip(answers, questions, strict=True)]
        return {"quality": sum(right) / len(right)}
