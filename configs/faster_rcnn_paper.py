"""The paper's detector: Faster R-CNN on ResNet-101, with one flat softmax over the 96 classes.

The paper starts from COCO weights. Name MMDetection's faster_rcnn_r101_fpn checkpoint with
`--set load_from=FILE`; every layer but the last two is taken from it.
"""

_base_ = "mmdet::_base_/models/faster-rcnn_r50_fpn.py"

image_scale = (480, 480)
crop_size = None
batch_size = 2
steps = 70000
load_from = None

optim_wrapper = dict(
    type="OptimWrapper",
    optimizer=dict(type="SGD", lr=0.0025, momentum=0.9, weight_decay=1e-4),
    clip_grad=dict(max_norm=35),
)

model = dict(
    backbone=dict(depth=101, init_cfg=None),
    roi_head=dict(
        bbox_head=dict(
            _delete_=True,
            type="SceneBBoxHead",
            per_attribute=False,
            in_channels=256,
            fc_out_channels=1024,
            roi_feat_size=7,
            bbox_coder=dict(type="DeltaXYWHBBoxCoder", target_stds=[0.1, 0.1, 0.2, 0.2]),
            loss_cls=dict(type="CrossEntropyLoss"),
            loss_bbox=dict(type="L1Loss"),
        )
    ),
)
