"""The box head: it scores classes attribute by attribute, and reports each object once."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from mmdet.models.roi_heads import Shared2FCBBoxHead
from mmdet.registry import MODELS
from mmengine.structures import InstanceData
from torch import Tensor, nn
from torchvision.ops import box_iou, nms

_SAME_OBJECT_IOU = 0.7


class AttributeScores(nn.Module):
    """Log-probabilities of every class and, last, the background.

    A class's probability is that of there being an object, times one softmax for each attribute.
    So a combination that was never seen in training can still be named.
    """

    def __init__(self, features: int, sizes: Sequence[int]) -> None:
        super().__init__()
        self.sizes = list(sizes)
        self.linear = nn.Linear(features, 1 + sum(sizes))

    def forward(self, features: Tensor) -> Tensor:
        objectness, *attributes = self.linear(features).split([1, *self.sizes], dim=1)
        joint = nn.functional.logsigmoid(objectness)
        for logits in attributes:
            joint = (joint[:, :, None] + logits.log_softmax(dim=1)[:, None, :]).flatten(1)
        return torch.cat([joint, nn.functional.logsigmoid(-objectness)], dim=1)


@MODELS.register_module()
class SceneBBoxHead(Shared2FCBBoxHead):
    """With `per_attribute` off, the classes get one flat softmax, as in the paper."""

    def __init__(self, attribute_sizes: Sequence[int], per_attribute: bool = True, **kwargs: Any) -> None:
        super().__init__(num_classes=math.prod(attribute_sizes), reg_class_agnostic=True, **kwargs)
        if per_attribute:
            self.fc_cls = AttributeScores(self.cls_last_dim, attribute_sizes)

    def _predict_by_feat_single(self, *, rcnn_test_cfg: Any, **inputs: Any) -> InstanceData:
        """Suppress across classes: per-class NMS reports one object under two labels, which ruins counts."""
        raw = super()._predict_by_feat_single(rcnn_test_cfg=None, **inputs)
        classes = raw.scores[:, :-1]
        likely = classes.sum(dim=1) > rcnn_test_cfg.score_thr
        boxes, classes = raw.bboxes[likely].view(-1, 4), classes[likely]
        scores = classes.sum(dim=1)
        kept = nms(boxes, scores, rcnn_test_cfg.nms.iou_threshold)[: rcnn_test_cfg.max_per_img]
        # Proposals on the same object vote on its box and class.
        votes = (box_iou(boxes[kept], boxes) > _SAME_OBJECT_IOU) * scores
        votes = votes / votes.sum(dim=1, keepdim=True).clamp(min=1e-9)
        probabilities = votes @ (classes / scores[:, None])
        labels = probabilities.argmax(dim=1)
        return InstanceData(bboxes=votes @ boxes, scores=scores[kept], labels=labels, probabilities=probabilities)
