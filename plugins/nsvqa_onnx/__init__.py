"""Detector `yolo`: an Ultralytics model that was exported to ONNX.

Read `detector.py` first: it prepares a picture, runs the model and decodes its output. `entry.py` finds the model file.
"""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    """Register the detector `yolo`."""
    load = lazy("nsvqa_onnx.entry:load")
    fingerprint = lazy("nsvqa_onnx.entry:fingerprint")
    register(DetectorPlugin("yolo", "An Ultralytics model, exported to ONNX", load, fingerprint=fingerprint))
