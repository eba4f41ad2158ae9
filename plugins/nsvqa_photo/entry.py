"""The functions that the plugin registers. Each imports its models only when it is called."""

from collections.abc import Sequence
from typing import Any

from neuro_sym_vqa import Detector, LoadOptions, SceneGraph
from nsvqa_photo.settings import read_settings


def load(options: LoadOptions) -> Detector:
    """Load the detector with the settings that `photo=FILE` names, or with the default ones."""
    settings = read_settings(options.source)
    from nsvqa_photo.detector import PhotoDetector

    return PhotoDetector(settings, options)


def recognise(scene: SceneGraph, kind: str, words: Sequence[str], device: str = "auto") -> Any:
    """Return how well each of `words` fits, by the scene's embeddings.

    `kind` is "name" or "value" for an array (objects, words), or "picture" for (1, words).
    """
    from nsvqa_photo.text_embeddings import matcher_for

    matcher = matcher_for(scene, device)
    return {"name": matcher.match_names, "value": matcher.match_values, "picture": matcher.match_picture}[kind](words)
