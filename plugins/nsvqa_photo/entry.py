"""What the plugin registers. Each imports its models only when it is called."""

from collections.abc import Sequence
from typing import Any

from neuro_sym_vqa import Detector, LoadOptions, SceneGraph
from nsvqa_photo.settings import read_settings


def load(options: LoadOptions) -> Detector:
    settings = read_settings(options.source)
    from nsvqa_photo.detector import PhotoDetector

    return PhotoDetector(settings, options)


def recognise(scene: SceneGraph, kind: str, words: Sequence[str], device: str = "auto") -> Any:
    from nsvqa_photo.lexicon import recognition

    found = recognition(scene, device)
    return {"name": found.names, "value": found.values, "picture": found.picture}[kind](words)
