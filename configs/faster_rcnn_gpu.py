"""The default detector's architecture, with the training settings for a GPU and many pictures."""

_base_ = "faster_rcnn_small.py"

crop_size = (448, 288)
batch_size = 64
batched_loss = True
steps = 10000
validations = 4

optim_wrapper = dict(optimizer=dict(lr=1.5e-3))
model = dict(backbone=dict(frozen_stages=-1))
