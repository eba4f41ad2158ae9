"""Train only the patch classifier of a finished detector: --detector mmdet=RUN --config patch_classifier

The detector's own `model` and `image_scale` come from RUN, and its weights stay as they are.
"""

_base_ = "faster_rcnn_small.py"

# These are the patch classifier's settings, under the key that checkpoints store them by.
# It is trained with the Muon optimiser, so `optim_wrapper` is not used.
closer_look = dict(
    _delete_=True,
    widths=(16, 32, 64, 128),  # the channels of its stem and of its three stages
    learning_rate=4e-3,
    weight_decay=0.1,
    bfloat16=False,  # faster where the processor has it, and far slower where it does not
)
batch_size = 128
steps = 8000
held_out_images = 1000
