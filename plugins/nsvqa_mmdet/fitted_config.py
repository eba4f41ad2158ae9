"""Fitting the default config to a user's own boxes: its attributes, sizes, depth, anchors and augmentation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from neuro_sym_vqa import Vocabulary
from neuro_sym_vqa.toolkit.files import log
from neuro_sym_vqa.toolkit.scenes import NAME, boxes_of, overlaps
from nsvqa_mmdet.examples import Example

_MOST_CLASSES = 5000  # names times the values of each attribute
_SMALL_BOX, _LARGE_BOX = 24, 200  # pixels, which the tenth and the ninetieth percentile should lie between
_SIDES = 192, 800
_ANCHORS = 3
_FIELD = 211  # pixels that one feature of the ResNet's third stage sees; a longer box needs the fourth stage
_USUAL_IOU, _LAYERED_IOU = 0.5, 0.7  # above which NMS drops a box
_NESTED = 0.8  # the share of the smaller box that lies in the larger
_RARE = 0.02  # of all the boxes
_MOST_ZOOM, _RELIGHT, _DEGRADED = 0.45, 0.25, 0.1


def attributes_in(examples: Sequence[Example], vocabulary: Vocabulary) -> list[str]:
    """The most often labelled first, as far as their combinations with the names can be scored."""
    labelled = Counter(name for _, scene in examples for thing in scene.objects for name in thing.facts)
    chosen, classes = list[str](), len(vocabulary.names)
    for name in (name for name, _ in labelled.most_common() if name != NAME and not vocabulary.mixed_attributes):
        if (more := classes * (len(vocabulary.values(name)) + 1)) > _MOST_CLASSES:
            log.warning("The detector leaves out the attribute %r, which has too many values.", name)
        else:
            chosen, classes = [*chosen, name], more
    return chosen


def fit_to_boxes(settings: dict[str, Any], examples: Sequence[Example]) -> None:
    """Change the default config's `settings` to suit these examples."""
    # (boxes, 2): width and height, as shares of each picture's longer side until the input size is known
    sizes = np.array([np.divide(b[2:], max(s.image_size)) for _, s in examples for b in boxes_of(s) if b.area])
    small, large = np.percentile(np.sqrt(sizes.prod(axis=1)), (10, 90))
    stored = np.median([max(scene.image_size) for _, scene in examples])
    side = int(np.clip(min(_SMALL_BOX / small, _LARGE_BOX / large, 2 * stored), *_SIDES) // 16 * 16)
    settings["image_scale"], settings["crop_size"] = (side, side), (max(256, int(2 * large * side)),) * 2
    model = settings["model"]
    if np.percentile(side * sizes.max(axis=1), 90) > _FIELD:
        _add_last_stage(model)
    least, most = _fit_anchors(model["rpn_head"]["anchor_generator"], side * sizes)
    _fit_proposals(model, max(len(scene.objects) for _, scene in examples))
    _fit_suppression(model["test_cfg"]["rcnn"], examples)
    zoom = _safe_zoom(examples)
    # Pictures whose objects keep their size are likely to be from one camera, whose light may tell classes apart too.
    settings |= {"zoom": zoom, "relight": round(_RELIGHT * zoom / _MOST_ZOOM, 2), "degraded": _DEGRADED}
    log.info("From the boxes: pictures are read at %d pixels, with anchors of %.0f to %.0f.", side, least, most)


def _add_last_stage(model: dict[str, Any]) -> None:
    """Give the backbone its fourth stage, and the feature pyramid a level with a stride of 32 on it."""
    model["backbone"] |= {"num_stages": 4, "strides": (1, 2, 2, 2), "dilations": (1,) * 4, "out_indices": (1, 2, 3)}
    model["data_preprocessor"]["pad_size_divisor"] = 32
    model["neck"] |= {"in_channels": [128, 256, 512], "num_outs": 3}
    model["rpn_head"]["anchor_generator"]["strides"] = [8, 16, 32]
    model["roi_head"]["bbox_roi_extractor"] |= {"featmap_strides": [8, 16, 32], "finest_scale": 56}


def _fit_anchors(generator: dict[str, Any], sizes: np.ndarray) -> tuple[float, float]:
    """Spread the anchors over the boxes' `sizes` in pixels, and return the side of the least and of the greatest."""
    strides = generator["strides"][0], generator["strides"][-1]
    low, high = np.percentile(np.sqrt(sizes.prod(axis=1)), (5, 95)) / strides
    scales = np.geomspace(low, max(high, 1.5 * low), _ANCHORS)
    shapes = np.percentile(sizes[:, 1] / sizes[:, 0], (10, 50, 90))
    shapes = shapes if shapes[2] > 1.5 * shapes[0] else shapes[1:2]
    generator |= {"scales": scales.round(2).tolist(), "ratios": shapes.round(2).tolist()}
    return scales[0] * strides[0], scales[-1] * strides[1]


def _fit_proposals(model: dict[str, Any], most_objects: int) -> None:
    for proposals in (model["train_cfg"]["rpn_proposal"], model["test_cfg"]["rpn"]):
        proposals["max_per_img"] = max(proposals["max_per_img"], min(6 * most_objects, 1000))
        proposals["nms_pre"] = max(proposals["nms_pre"], 3 * proposals["max_per_img"])
    model["test_cfg"]["rcnn"]["max_per_img"] = max(model["test_cfg"]["rcnn"]["max_per_img"], 2 * most_objects)


def _fit_suppression(settings: dict[str, Any], examples: Sequence[Example]) -> None:
    """Suppress the kinds of overlap that true boxes rarely have. A vest covers its wearer, but not another vest."""
    layered = nested = total = 0
    for scene in (scene for _, scene in examples if scene.objects):
        boxes, names = boxes_of(scene), np.array([thing.name for thing in scene.objects])
        iou, areas, is_alike = overlaps(boxes, boxes), np.array([box.area for box in boxes]), names[:, None] == names
        shared = iou * (areas[:, None] + areas) / (1 + iou)
        lies_in = (shared > _NESTED * areas[:, None]) & ~np.eye(len(boxes), dtype=bool)
        layered += int(((iou > _USUAL_IOU) & ~is_alike).any(axis=1).sum())
        nested += int((lies_in & is_alike).any(axis=1).sum())
        total += len(boxes)
    if layered > _RARE * total:
        settings["same_class_iou"], settings["nms"]["iou_threshold"] = _USUAL_IOU, _LAYERED_IOU
    if nested < _RARE * total:
        settings["same_class_nested"] = _NESTED


def _safe_zoom(examples: Sequence[Example]) -> float:
    """Return how far pictures may be scaled, as a power of 2.

    It stays well within the sizes that like objects have anyway, since size may be what tells two classes apart.
    """
    sizes = defaultdict(list)
    for _, scene in examples:
        for thing, box in zip(scene.objects, boxes_of(scene), strict=True):
            if box.area:
                sizes[thing.name, thing.facts].append(np.log2(np.sqrt(box.area) / max(scene.image_size)))
    deviations = np.concatenate([np.subtract(own, np.mean(own)) for own in sizes.values()])
    return round(min(_MOST_ZOOM, float(deviations.std()) / 2), 2)
