"""Detector `transformers`: any object detector of that library that has classes of its own, such as DETR.

Read `detector.py` first: it turns a model's boxes into scenes. `models.py` loads and runs the model, and `nsvqa_photo`
uses it too. `entry.py` has the registered functions.
"""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    """Register the detector `transformers`."""
    summary = "An object detector of the library transformers, by its name or folder"
    load = lazy("nsvqa_transformers.entry:load")
    fingerprint = lazy("nsvqa_transformers.entry:fingerprint")
    register(DetectorPlugin("transformers", summary, load, fingerprint=fingerprint))
