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

# Each true box is also a proposal once for each of these, moved by about that fraction of its size.
_JITTER = (0.0, 0.06, 0.15)
_REFINE_FROM_IOU = 0.4  # a near miss learns to move onto its object, so that NMS then drops it


def _gather_boxes(boxes: Tensor, index: Tensor) -> Tensor:
    """Return the rows of `boxes` (B, N, 4) at `index` (B, K), as (B, K, 4)."""
    return boxes.gather(1, index[..., None].expand(-1, -1, 4))


def _box_loss(coder: Any, deltas: Tensor, sources: Tensor, targets: Tensor, mask: Tensor) -> Tensor:
    """Return the mean L1 loss of the box deltas over the rows in `mask`. Other rows may hold boxes without an area."""
    target_deltas = coder.encode(sources, targets).where(mask[..., None], 0)
    return ((deltas - target_deltas).abs().sum(dim=-1) * mask).sum() / mask.sum().clamp(min=1)


def _flatten_levels(levels: Sequence[Tensor], width: int) -> Tensor:
    """Join the pyramid's (B, anchors per cell * width, H, W) outputs into (B, anchors, width)."""
    return torch.cat([level.permute(0, 2, 3, 1).reshape(len(level), -1, width) for level in levels], dim=1)


class BatchedLoss(BaseModel):
    """The four losses of `detector`, which must be a FasterRCNN with class-agnostic box regression."""

    def __init__(self, detector: Any) -> None:
        super().__init__()
        head = getattr(getattr(detector, "roi_head", None), "bbox_head", None)
        if type(detector).__name__ != "FasterRCNN" or not getattr(head, "reg_class_agnostic", False):
            raise NsvqaError("batched_loss needs a FasterRCNN with a SceneBBoxHead. Pass --set batched_loss=false.")
        self.detector = detector

    def forward(self, pixels: Tensor, boxes: Tensor, labels: Tensor, mode: str = "loss") -> dict[str, Tensor]:
        """Return the losses by name, for pixels (B, H, W, BGR), boxes (B, G, 4) and labels (B, G)."""
        features = self.detector.extract_feat(self._normalise(pixels))
        score_maps, delta_maps = self.detector.rpn_head(features)
        map_sizes = [level.shape[2:] for level in features]
        anchors = self.detector.rpn_head.prior_generator.grid_priors(map_sizes, device=boxes.device)
        anchors = torch.cat(anchors).expand(len(boxes), -1, -1)
        scores = _flatten_levels(score_maps, 1)
        deltas = _flatten_levels(delta_maps, 4)
        proposals = self._proposals(anchors, scores.detach()[..., 0], deltas.detach(), boxes, pixels.shape[1:3])
        return {
            **self._proposal_losses(anchors, scores[..., 0], deltas, boxes),
            **self._head_losses(features, proposals, boxes, labels),
        }

    def _normalise(self, pixels: Tensor) -> Tensor:
        """Do what the detector's preprocessor does, to the whole batch at once. The result is (B, 3, H, W)."""
        preprocessor = self.detector.data_preprocessor
        pixels = (pixels.flip(-1) if preprocessor._channel_conversion else pixels).permute(0, 3, 1, 2).float()
        pad_bottom, pad_right = (-side % preprocessor.pad_size_divisor for side in pixels.shape[2:])
        return functional.pad((pixels - preprocessor.mean) / preprocessor.std, (0, pad_right, 0, pad_bottom))

    def _proposal_losses(self, anchors: Tensor, scores: Tensor, deltas: Tensor, boxes: Tensor) -> dict[str, Tensor]:
        """Return the region proposal network's objectness and box losses, over all anchors."""
        assigner = self.detector.train_cfg.rpn.assigner
        iou = bbox_overlaps(boxes, anchors)  # (B, G, anchors)
        # Every object gets its best anchor, even one that overlaps another object more.
        is_best_anchor = (iou == iou.amax(dim=2, keepdim=True)) & (iou > 0)
        best_iou, nearest = (iou + is_best_anchor).max(dim=1)
        positive = best_iou >= assigner.pos_iou_thr
        counted = positive | (best_iou < assigner.neg_iou_thr)
        errors = functional.binary_cross_entropy_with_logits(scores, positive.float(), counted.float(), reduction="sum")
        coder = self.detector.rpn_head.bbox_coder
        return {
            "loss_rpn_cls": errors / positive.sum().clamp(min=len(boxes)),
            "loss_rpn_bbox": _box_loss(coder, deltas, anchors, _gather_boxes(boxes, nearest), positive),
        }

    def _proposals(self, anchors: Tensor, scores: Tensor, deltas: Tensor, boxes: Tensor, shape: torch.Size) -> Tensor:
        """Return (B, proposals, 4): the best decoded anchors, and then jittered copies of the true boxes."""
        config = self.detector.train_cfg
        coder = self.detector.rpn_head.bbox_coder
        top = scores.topk(min(config.rpn_proposal.nms_pre, scores.shape[1])).indices
        decoded = coder.decode(
            _gather_boxes(anchors, top).flatten(0, 1), _gather_boxes(deltas, top).flatten(0, 1), tuple(shape)
        )
        decoded = decoded.view(len(boxes), -1, 4)
        # In place of NMS, a box that overlaps any better one goes to the end of the queue.
        is_duplicate = bbox_overlaps(decoded, decoded).triu(1).amax(dim=1) > config.rpn_proposal.nms.iou_threshold
        kept = is_duplicate.int().argsort(dim=1, stable=True)[:, : config.rcnn.sampler.num]
        sizes = (boxes[..., 2:] - boxes[..., :2]).repeat(1, 1, 2)
        jittered = [boxes + fraction * sizes * torch.randn_like(boxes).clamp(-2, 2) for fraction in _JITTER]
        return torch.cat([_gather_boxes(decoded, kept), *jittered], dim=1)

    def _head_losses(
        self, features: Sequence[Tensor], proposals: Tensor, boxes: Tensor, labels: Tensor
    ) -> dict[str, Tensor]:
        """Return the box head's classification and box losses, over all proposals."""
        head = self.detector.roi_head
        batch_size = len(boxes)
        picture_indices = torch.arange(batch_size, device=boxes.device).view(-1, 1, 1).expand(-1, proposals.shape[1], 1)
        outputs = head._bbox_forward(features, torch.cat([picture_indices, proposals], dim=-1).flatten(0, 1))
        best_iou, nearest = bbox_overlaps(boxes, proposals).max(dim=1)
        positive = best_iou >= self.detector.train_cfg.rcnn.assigner.pos_iou_thr
        classes = labels.gather(1, nearest).where(positive, head.bbox_head.num_classes)
        classes = classes.where((proposals[..., 2:] > proposals[..., :2]).all(dim=-1), PADDING)
        deltas = outputs["bbox_pred"].view(batch_size, -1, 4)
        targets = _gather_boxes(boxes, nearest)
        coder = head.bbox_head.bbox_coder
        return {
            "loss_cls": 2 * functional.cross_entropy(outputs["cls_score"], classes.flatten(), ignore_index=PADDING),
            "loss_bbox": 0.5 * _box_loss(coder, deltas, proposals, targets, best_iou >= _REFINE_FROM_IOU),
        }
