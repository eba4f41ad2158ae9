"""A Faster R-CNN's loss for a whole batch at once.

MMDetection assigns and samples picture by picture. Here boxes are padded to one length and nothing is
sampled, so a nearly hidden object is in every step's loss. The model and its inference stay MMDetection's.
MMDetection's own loss stays too: it is the paper's, and the only one that fits any model.
"""

from collections.abc import Sequence
from typing import Any

import torch
from mmdet.structures.bbox import bbox_overlaps
from mmengine.model import BaseModel
from torch import Tensor
from torch.nn import functional

from neuro_sym_vqa import NsvqaError
from nsvqa_mmdet.examples import PADDING

_SHAKE = (0.0, 0.06, 0.15)  # each true box is also a proposal, moved by about these shares of its size
_REFINE_FROM_IOU = 0.4  # a near miss learns to move onto its object, so that NMS then drops it


def _rows(table: Tensor, index: Tensor) -> Tensor:
    """`table` (B, N, 4) at `index` (B, K)."""
    return table.gather(1, index[..., None].expand(-1, -1, 4))


def _box_loss(coder: Any, deltas: Tensor, sources: Tensor, targets: Tensor, counted: Tensor) -> Tensor:
    """The mean L1 distance over the `counted` rows. The others may hold boxes without an area."""
    wanted = coder.encode(sources, targets).where(counted[..., None], 0)
    return ((deltas - wanted).abs().sum(dim=-1) * counted).sum() / counted.sum().clamp(min=1)


class BatchedLoss(BaseModel):
    def __init__(self, detector: Any) -> None:
        super().__init__()
        head = getattr(getattr(detector, "roi_head", None), "bbox_head", None)
        if type(detector).__name__ != "FasterRCNN" or not getattr(head, "reg_class_agnostic", False):
            raise NsvqaError("batched_loss needs a FasterRCNN with a SceneBBoxHead. Pass --set batched_loss=false.")
        self.detector = detector

    def forward(self, pixels: Tensor, boxes: Tensor, labels: Tensor, mode: str = "loss") -> dict[str, Tensor]:
        features = self.detector.extract_feat(self._normalised(pixels))
        scores, deltas = self.detector.rpn_head(features)
        anchors = self.detector.rpn_head.prior_generator.grid_priors(
            [f.shape[2:] for f in features], device=boxes.device
        )
        anchors = torch.cat(anchors).expand(len(boxes), -1, -1)
        scores, deltas = (
            torch.cat([level.permute(0, 2, 3, 1).reshape(len(boxes), -1, width) for level in levels], dim=1)
            for levels, width in ((scores, 1), (deltas, 4))
        )
        proposals = self._proposals(anchors, scores.detach()[..., 0], deltas.detach(), boxes, pixels.shape[1:3])
        return {
            **self._proposal_losses(anchors, scores[..., 0], deltas, boxes),
            **self._head_losses(features, proposals, boxes, labels),
        }

    def _normalised(self, pixels: Tensor) -> Tensor:
        own = self.detector.data_preprocessor
        pixels = (pixels.flip(-1) if own._channel_conversion else pixels).permute(0, 3, 1, 2).float()
        below, beside = (-side % own.pad_size_divisor for side in pixels.shape[2:])
        return functional.pad((pixels - own.mean) / own.std, (0, beside, 0, below))

    def _proposal_losses(self, anchors: Tensor, scores: Tensor, deltas: Tensor, boxes: Tensor) -> dict[str, Tensor]:
        rule, iou = self.detector.train_cfg.rpn.assigner, bbox_overlaps(boxes, anchors)
        # Every object gets its best anchor, even one that overlaps another object more.
        favoured = (iou == iou.amax(dim=2, keepdim=True)) & (iou > 0)
        best, nearest = (iou + favoured).max(dim=1)
        positive = best >= rule.pos_iou_thr
        counted = positive | (best < rule.neg_iou_thr)
        errors = functional.binary_cross_entropy_with_logits(scores, positive.float(), counted.float(), reduction="sum")
        coder = self.detector.rpn_head.bbox_coder
        return {
            "loss_rpn_cls": errors / positive.sum().clamp(min=len(boxes)),
            "loss_rpn_bbox": _box_loss(coder, deltas, anchors, _rows(boxes, nearest), positive),
        }

    def _proposals(self, anchors: Tensor, scores: Tensor, deltas: Tensor, boxes: Tensor, shape: torch.Size) -> Tensor:
        config, coder = self.detector.train_cfg, self.detector.rpn_head.bbox_coder
        top = scores.topk(min(config.rpn_proposal.nms_pre, scores.shape[1])).indices
        found = coder.decode(_rows(anchors, top).flatten(0, 1), _rows(deltas, top).flatten(0, 1), tuple(shape))
        found = found.view(len(boxes), -1, 4)
        # In place of NMS, a box that overlaps any better one goes to the end of the queue.
        repeated = bbox_overlaps(found, found).triu(1).amax(dim=1) > config.rpn_proposal.nms.iou_threshold
        kept = repeated.int().argsort(dim=1, stable=True)[:, : config.rcnn.sampler.num]
        sizes = (boxes[..., 2:] - boxes[..., :2]).repeat(1, 1, 2)
        shaken = [boxes + share * sizes * torch.randn_like(boxes).clamp(-2, 2) for share in _SHAKE]
        return torch.cat([_rows(found, kept), *shaken], dim=1)

    def _head_losses(
        self, features: Sequence[Tensor], proposals: Tensor, boxes: Tensor, labels: Tensor
    ) -> dict[str, Tensor]:
        head, size = self.detector.roi_head, len(boxes)
        pictures = torch.arange(size, device=boxes.device).view(-1, 1, 1).expand(-1, proposals.shape[1], 1)
        found = head._bbox_forward(features, torch.cat([pictures, proposals], dim=-1).flatten(0, 1))
        best, nearest = bbox_overlaps(boxes, proposals).max(dim=1)
        positive = best >= self.detector.train_cfg.rcnn.assigner.pos_iou_thr
        classes = labels.gather(1, nearest).where(positive, head.bbox_head.num_classes)
        classes = classes.where((proposals[..., 2:] > proposals[..., :2]).all(dim=-1), PADDING)
        deltas, targets = found["bbox_pred"].view(size, -1, 4), _rows(boxes, nearest)
        coder = head.bbox_head.bbox_coder
        return {
            "loss_cls": 2 * functional.cross_entropy(found["cls_score"], classes.flatten(), ignore_index=PADDING),
            "loss_bbox": 0.5 * _box_loss(coder, deltas, proposals, targets, best >= _REFINE_FROM_IOU),
        }
