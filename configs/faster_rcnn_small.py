"""The bundled detector: Faster R-CNN on a ResNet-18 without its last stage, sized for a laptop.

For named objects, the sizes, the depth and the augmentation are fitted to the boxes, unless this file is named.
"""

image_scale = (480, 480)  # pictures are resized to fit this longest and shortest side
crop_size = (384, 224)  # training sees windows of this size; None for whole pictures
attributes = None  # the attributes of named objects that get a head each; None for all that the data has
batch_size = 2
batched_loss = False  # one loss for the whole batch, without sampling; it ignores the `loss_` entries below
bfloat16 = False  # train in it where the device has it; not with `batched_loss`
zoom = 0.0  # each picture is also scaled by up to 2 ** zoom, either way
relight = 0.0  # its brightness, contrast and saturation also change by up to this fraction
degraded = 0.78  # fraction of pictures that get blur, noise, few colours or strong JPEG artefacts
recolour = 0.0  # fraction of pictures whose objects are repainted, so that colour and shape are no cues to each other
steps = 8000
max_minutes = None  # if set, the schedule is fitted to this time and `steps` is not used
validations = 8
held_out_images = 100  # at most, from each data set
backbone_from = "timm/resnet18.a1_in1k"  # a Hugging Face model, or a file
load_from = None  # a whole detector's checkpoint, in place of `backbone_from`
closer_look = None  # the patch classifier's settings; see patch_classifier.py
answers_through = None  # the reasoner through which answers train the attribute heads; see joint.py

optim_wrapper = dict(
    type="OptimWrapper",
    optimizer=dict(type="AdamW", lr=6e-4, weight_decay=0.05, fused=True),
    clip_grad=dict(max_norm=10),
)


def _sampling(positive_iou, negative_iou, number, low_quality):
    """Return the settings that assign boxes to true objects by IoU, and sample `number` of them for the loss."""
    return dict(
        assigner=dict(
            type="MaxIoUAssigner",
            pos_iou_thr=positive_iou,
            neg_iou_thr=negative_iou,
            min_pos_iou=negative_iou,
            match_low_quality=low_quality,
        ),
        sampler=dict(type="RandomSampler", num=number, pos_fraction=0.5, add_gt_as_proposals=not low_quality),
        pos_weight=-1,
    )


def _proposals(number):
    """Return the settings that keep `number` region proposals of each picture."""
    return dict(nms_pre=400, max_per_img=number, nms=dict(type="nms", iou_threshold=0.65), min_bbox_size=2)


model = dict(
    type="FasterRCNN",
    data_preprocessor=dict(
        type="DetDataPreprocessor",
        mean=[123.675, 116.28, 103.53],
        std=[58.395, 57.12, 57.375],
        bgr_to_rgb=True,
        pad_size_divisor=16,
    ),
    backbone=dict(
        type="ResNet",
        depth=18,
        num_stages=3,
        strides=(1, 2, 2),
        dilations=(1, 1, 1),
        out_indices=(1, 2),
        frozen_stages=1,
        norm_eval=False,
    ),
    neck=dict(type="FPN", in_channels=[128, 256], out_channels=64, num_outs=2),
    rpn_head=dict(
        type="RPNHead",
        in_channels=64,
        feat_channels=64,
        anchor_generator=dict(type="AnchorGenerator", scales=[3.75, 5.3, 7.5], ratios=[1.0], strides=[8, 16]),
        bbox_coder=dict(type="DeltaXYWHBBoxCoder"),
        loss_cls=dict(type="CrossEntropyLoss", use_sigmoid=True, loss_weight=2.0),
        loss_bbox=dict(type="L1Loss", loss_weight=2.0),
    ),
    roi_head=dict(
        type="StandardRoIHead",
        bbox_roi_extractor=dict(
            type="SingleRoIExtractor",
            roi_layer=dict(type="RoIAlign", output_size=7, sampling_ratio=1),
            out_channels=64,
            featmap_strides=[8, 16],
            finest_scale=40,
        ),
        bbox_head=dict(
            type="SceneBBoxHead",
            per_attribute=True,
            in_channels=64,
            fc_out_channels=256,
            roi_feat_size=7,
            bbox_coder=dict(type="DeltaXYWHBBoxCoder", target_stds=[0.1, 0.1, 0.2, 0.2]),
            loss_cls=dict(type="CrossEntropyLoss"),
            loss_bbox=dict(type="L1Loss", loss_weight=0.5),
        ),
    ),
    train_cfg=dict(
        rpn=dict(**_sampling(0.6, 0.35, 256, low_quality=True), allowed_border=-1),
        rpn_proposal=_proposals(120),
        rcnn=_sampling(0.55, 0.55, 64, low_quality=False),
    ),
    test_cfg=dict(
        rpn=_proposals(100),
        rcnn=dict(score_thr=0.3, nms=dict(type="nms", iou_threshold=0.5), max_per_img=100),
    ),
)
