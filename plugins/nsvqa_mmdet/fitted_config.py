"""Fitting the default config to a user's own boxes: its attributes, sizes, depth, anchors and augmentation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from neuro_sym_vqa import Vocabulary
from neuro_sym_vqa.toolkit.files import log
from neuro_sym_vqa.toolkit.scenes import NAME, boxes_of, overlaps
from nsvqa_mmdet.examples import Example

_MAX_CLASSES = 5000  # names times the values of each attribute
_SMALL_BOX, _LARGE_BOX = 24, 200  # pixels, which the tenth and the ninetieth percentile should lie between
_SIDE_RANGE = 192, 800
_ANCHORS = 3
_RECEPTIVE_FIELD = 211  # pixels, at the ResNet's third stage; a longer box needs the fourth stage
_DEFAULT_NMS_IOU, _LAYERED_NMS_IOU = 0.5, 0.7  # above which NMS drops a box
_NESTED_FRACTION = 0.8  # a box is nested in another if more than this much of it lies inside
_RARE_FRACTION = 0.02  # a kind of overlap is rare if fewer than this fraction of the boxes have it
_MAX_ZOOM = 0.45
_MAX_RELIGHT = 0.25
_DEGRADED_FRACTION = 0.1


def choose_attributes(examples: Sequence[Example], vocabulary: Vocabulary) -> list[str]:
    """Return the attributes that get a head, the most often labelled first.

    An attribute is left out, with a warning, if its combinations with the others would make too many classes.
    """
    if vocabulary.mixed_attributes:
        return []
    label_counts = Counter(name for _, scene in examples for thing in scene.objects for name in thing.facts)
    chosen = []
    class_count = len(vocabulary.names)
    for name, _ in label_counts.most_common():
        if name == NAME:
            continue
        count_with_it = class_count * (len(vocabulary.values(name)) + 1)
        if count_with_it > _MAX_CLASSES:
            log.warning("The detector leaves out the attribute %r, which has too many values.", name)
        else:
            chosen.append(name)
            class_count = count_with_it
    return chosen


def fit_to_boxes(settings: dict[str, Any], examples: Sequence[Example]) -> None:
    """Change the default config's `settings` to suit these examples."""
    # (boxes, 2): width and height, as fractions of each picture's longer side until the input size is known
    sizes = np.array(
        [np.divide(box[2:], max(scene.image_size)) for _, scene in examples for box in boxes_of(scene) if box.area]
    )
    small, large = np.percentile(np.sqrt(sizes.prod(axis=1)), (10, 90))
    picture_side = np.median([max(scene.image_size) for _, scene in examples])
    side = int(np.clip(min(_SMALL_BOX / small, _LARGE_BOX / large, 2 * picture_side), *_SIDE_RANGE) // 16 * 16)
    crop_side = max(256, int(2 * large * side))
    settings["image_scale"] = (side, side)
    settings["crop_size"] = (crop_side, crop_side)
    model = settings["model"]
    if np.percentile(side * sizes.max(axis=1), 90) > _RECEPTIVE_FIELD:
        _add_last_stage(model)
    smallest, largest = _fit_anchors(model["rpn_head"]["anchor_generator"], side * sizes)
    _fit_proposals(model, max(len(scene.objects) for _, scene in examples))
    _fit_suppression(model["test_cfg"]["rcnn"], examples)
    zoom = _safe_zoom(examples)
    # Pictures whose objects keep their size are likely to be from one camera, whose light may tell classes apart too.
    settings |= {"zoom": zoom, "relight": round(_MAX_RELIGHT * zoom / _MAX_ZOOM, 2), "degraded": _DEGRADED_FRACTION}
    log.info("From the boxes: pictures are read at %d pixels, with anchors of %.0f to %.0f.", side, smallest, largest)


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
    ratios = np.percentile(sizes[:, 1] / sizes[:, 0], (10, 50, 90))
    ratios = ratios if ratios[2] > 1.5 * ratios[0] else ratios[1:2]
    generator |= {"scales": scales.round(2).tolist(), "ratios": ratios.round(2).tolist()}
    return scales[0] * strides[0], scales[-1] * strides[1]


def _fit_proposals(model: dict[str, Any], max_objects: int) -> None:
    """Raise the numbers of proposals and detections, so that the most crowded picture has room."""
    for proposals in (model["train_cfg"]["rpn_proposal"], model["test_cfg"]["rpn"]):
        proposals["max_per_img"] = max(proposals["max_per_img"], min(6 * max_objects, 1000))
        proposals["nms_pre"] = max(proposals["nms_pre"], 3 * proposals["max_per_img"])
    model["test_cfg"]["rcnn"]["max_per_img"] = max(model["test_cfg"]["rcnn"]["max_per_img"], 2 * max_objects)


def _fit_suppression(settings: dict[str, Any], examples: Sequence[Example]) -> None:
    """Suppress the kinds of overlap that true boxes rarely have. A vest covers its wearer, but not another vest."""
    layered = nested = total = 0
    for scene in (scene for _, scene in examples if scene.objects):
        boxes = boxes_of(scene)
        names = np.array([thing.name for thing in scene.objects])
        areas = np.array([box.area for box in boxes])
        iou = overlaps(boxes, boxes)
        is_same_class = names[:, None] == names
        intersections = iou * (areas[:, None] + areas) / (1 + iou)
        is_nested = (intersections > _NESTED_FRACTION * areas[:, None]) & ~np.eye(len(boxes), dtype=bool)
        layered += int(((iou > _DEFAULT_NMS_IOU) & ~is_same_class).any(axis=1).sum())
        nested += int((is_nested & is_same_class).any(axis=1).sum())
        total += len(boxes)
    if layered > _RARE_FRACTION * total:
        settings["same_class_iou"] = _DEFAULT_NMS_IOU
        settings["nms"]["iou_threshold"] = _LAYERED_NMS_IOU
    if nested < _RARE_FRACTION * total:
        settings["same_class_nested"] = _NESTED_FRACTION


def _safe_zoom(examples: Sequence[Example]) -> float:
    """Return how far pictures may be scaled, as a power of 2.

    It stays well within the sizes that like objects have anyway, since size may be what tells two classes apart.
    """
    sizes = defaultdict(list)
    for _, scene in examples:
        for thing, box in zip(scene.objects, boxes_of(scene), strict=True):
            if box.area:
                sizes[thing.name, thing.facts].append(np.log2(np.sqrt(box.area) / max(scene.image_size)))
    deviations = np.concatenate([np.subtract(class_sizes, np.mean(class_sizes)) for class_sizes in sizes.values()])
    return round(min(_MAX_ZOOM, float(deviations.std()) / 2), 2)
