"""Detector `mmdet`: Faster R-CNN from MMDetection, or any MMDetection model that a user names.

Read `detector.py` first: it turns a model's boxes into scene graphs.

Loading:
    entry, install: the registered functions, and importing MMDetection without mmcv's compiled operators.
    sources, loader, user_models, model_builder: from `mmdet=PATH` to a detector.

Inference:
    inputs, pixels, margins: preparing a picture, and cropping any margin from it.
    heads, class_table: the box head with a softmax for each attribute, and the classes that it tells apart.
    patch_classifier: a second network for objects that the box head is unsure of.
    familiarity: out-of-distribution detection.
    studio_check: whether a picture is of CLEVR's studio, and so suits the bundled weights.

Training:
    runner, schedule, training_config, fitted_config: the run, its learning rate and its config.
    objectives: what a run trains, with the losses in batched_loss, patches and answer_loss.
    splits, sampler, examples: the training data, which degradations and color_augmentation vary.
    familiarity_fit: the last step of a run.
"""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    """Register the detector `mmdet`."""
    summary = "Faster R-CNN from MMDetection"
    register(
        DetectorPlugin(
            "mmdet",
            summary,
            load=lazy("nsvqa_mmdet.entry:load"),
            train=lazy("nsvqa_mmdet.entry:train"),
            fingerprint=lazy("nsvqa_mmdet.sources:fingerprint"),
            check=lazy("nsvqa_mmdet.install:describe_install"),
            knows=lazy("nsvqa_mmdet.studio_check:is_studio"),
        )
    )
