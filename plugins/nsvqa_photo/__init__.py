"""Detector `photo`: scene graphs of photographs, from pretrained models."""

from collections.abc import Callable, Sequence
from typing import Any

from neuro_sym_vqa import Detector, DetectorPlugin, LoadOptions, SceneGraph, hookimpl
from nsvqa_photo.settings import fingerprint, read_settings


def _load(options: LoadOptions) -> Detector:
    settings = read_settings(options.source)
    from nsvqa_photo.detector import PhotoDetector

    return PhotoDetector(settings, options)


def _recognise(scene: SceneGraph, kind: str, words: Sequence[str], device: str = "auto") -> Any:
    from nsvqa_photo.lexicon import recognition

    found = recognition(scene, device)
    return {"name": found.names, "value": found.values, "picture": found.picture}[kind](words)


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    summary = "Anything in a photograph, by DETR, OWL-ViT and SigLIP 2"
    register(DetectorPlugin("photo", summary, _load, fingerprint=fingerprint, recognise=_recognise))
