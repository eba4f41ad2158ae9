"""Train a detector's attribute heads from questions and answers alone.

nsvqa train --detector mmdet=RUN --config joint --data ROOT
"""

_base_ = "faster_rcnn_small.py"

answers_through = "rrn"  # NAME or NAME=PATH of a network, which passes the gradient back and does not change
batch_size = 4
steps = 300
validations = 6

# Adam would also move the heads that are right, by as much as those that are wrong.
optim_wrapper = dict(optimizer=dict(_delete_=True, type="SGD", lr=3e-3, momentum=0.9))
