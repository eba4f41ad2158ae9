"""The box head: it scores classes attribute by attribute, and reports each object once."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from mmdet.models.roi_heads import Shared2FCBBoxHead
from mmdet.registry import MODELS
from mmengine.structures import InstanceData
from torch import Tensor, nn
from torchvision.ops import batched_nms, box_area, box_iou, nms

_SAME_OBJECT_IOU = 0.7
_NESTED_WEIGHT = 0.2  # of the score of a box that is likely a part, or a loose copy, of a better one


class AttributeScores(nn.Module):
    """A classification layer that gives the log-probability of every class and, last, of the background.

    A class's probability is that of there being an object, times one softmax for each attribute. So a combination that
    was never seen in training can still be named. `sizes` has each attribute's number of values.
    """

    def __init__(self, features: int, sizes: Sequence[int]) -> None:
        super().__init__()
        self.sizes = list(sizes)
        self.linear = nn.Linear(features, 1 + sum(sizes))

    def forward(self, features: Tensor) -> Tensor:
        """Return (boxes, classes + 1) log-probabilities for (boxes, width) features."""
        objectness, *attributes = self.linear(features).split([1, *self.sizes], dim=1)
        joint = nn.functional.logsigmoid(objectness)
        for logits in attributes:
            joint = (joint[:, :, None] + logits.log_softmax(dim=1)[:, None, :]).flatten(1)
        return torch.cat([joint, nn.functional.logsigmoid(-objectness)], dim=1)


@MODELS.register_module()
class SceneBBoxHead(Shared2FCBBoxHead):
    """MMDetection's two-layer box head, with one box for all classes and with NMS across classes.

    With `per_attribute` off, the classes get one flat softmax, as in the paper.
    """

    def __init__(self, attribute_sizes: Sequence[int], per_attribute: bool = True, **kwargs: Any) -> None:
        super().__init__(num_classes=math.prod(attribute_sizes), reg_class_agnostic=True, **kwargs)
        if per_attribute:
            self.fc_cls = AttributeScores(self.cls_last_dim, attribute_sizes)

    def _predict_by_feat_single(self, *, rcnn_test_cfg: Any, **inputs: Any) -> InstanceData:
        """Suppress across classes: per-class NMS reports one object under two labels, which ruins counts."""
        raw = super()._predict_by_feat_single(rcnn_test_cfg=None, **inputs)
        class_scores = raw.scores[:, :-1]
        is_likely = class_scores.sum(dim=1) > rcnn_test_cfg.score_thr
        boxes = raw.bboxes[is_likely].view(-1, 4)
        class_scores = class_scores[is_likely]
        scores = class_scores.sum(dim=1)
        kept = batched_nms(boxes, scores, class_scores.argmax(dim=1), rcnn_test_cfg.get("same_class_iou", 1.0))
        kept = kept[nms(boxes[kept], scores[kept], rcnn_test_cfg.nms.iou_threshold)][: rcnn_test_cfg.max_per_img]
        # Proposals on the same object vote on its box and class.
        votes = (box_iou(boxes[kept], boxes) > _SAME_OBJECT_IOU) * scores
        votes = votes / votes.sum(dim=1, keepdim=True).clamp(min=1e-9)
        probabilities = votes @ (class_scores / scores[:, None])
        boxes = votes @ boxes
        scores = scores[kept]
        labels = probabilities.argmax(dim=1)
        if fraction := rcnn_test_cfg.get("same_class_nested"):
            scores = scores.where(~find_nested_boxes(boxes, labels, fraction), scores * _NESTED_WEIGHT)
        return InstanceData(bboxes=boxes, scores=scores, labels=labels, probabilities=probabilities)


def find_nested_boxes(boxes: Tensor, labels: Tensor, fraction: float) -> Tensor:
    """Mark each box that overlaps an earlier box of its class by more than `fraction` of the smaller one's area.

    `boxes` are (N, 4) corners, the best first. A box that is marked marks no other: a loose box around two people
    must not take the second one with it.
    """
    starts = torch.maximum(boxes[:, None, :2], boxes[:, :2])
    ends = torch.minimum(boxes[:, None, 2:], boxes[:, 2:])
    intersections = (ends - starts).clamp(min=0).prod(dim=-1)
    areas = box_area(boxes)
    overlap_enough = intersections > fraction * torch.minimum(areas[:, None], areas)
    are_nested = (overlap_enough & (labels[:, None] == labels)).triu(1)
    is_marked = torch.zeros_like(labels, dtype=torch.bool)
    for better in are_nested.any(dim=1).nonzero()[:, 0].tolist():
        if not is_marked[better]:
            is_marked |= are_nested[better]
    return is_marked
