"""Detector `mmdet`: Faster R-CNN from MMDetection."""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    summary = "Faster R-CNN from MMDetection"
    register(
        DetectorPlugin(
            "mmdet",
            summary,
            load=lazy("nsvqa_mmdet.entry:load"),
            train=lazy("nsvqa_mmdet.entry:train"),
            fingerprint=lazy("nsvqa_mmdet.sources:fingerprint"),
            check=lazy("nsvqa_mmdet.install:describe_install"),
            knows=lazy("nsvqa_mmdet.studio:is_studio"),
        )
    )
