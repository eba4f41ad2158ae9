"""Detector `yolo`: an Ultralytics model that was exported to ONNX."""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    load, fingerprint = lazy("nsvqa_onnx.entry:load"), lazy("nsvqa_onnx.entry:fingerprint")
    register(DetectorPlugin("yolo", "An Ultralytics model, exported to ONNX", load, fingerprint=fingerprint))
