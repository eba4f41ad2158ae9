"""Detector `transformers`: any object detector of that library that has classes of its own, such as DETR."""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    summary = "An object detector of the library transformers, by its name or folder"
    load, fingerprint = lazy("nsvqa_transformers.entry:load"), lazy("nsvqa_transformers.entry:fingerprint")
    register(DetectorPlugin("transformers", summary, load, fingerprint=fingerprint))
