"""Detector `photo`: scene graphs of photographs, from pretrained models."""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    summary = "Anything in a photograph, by DETR, OWL-ViT and SigLIP 2"
    load, recognise = lazy("nsvqa_photo.entry:load"), lazy("nsvqa_photo.entry:recognise")
    fingerprint = lazy("nsvqa_photo.settings:fingerprint")
    register(DetectorPlugin("photo", summary, load, fingerprint=fingerprint, recognise=recognise))
