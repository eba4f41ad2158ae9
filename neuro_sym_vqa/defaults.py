"""The only place where the core names a plugin."""

from importlib import import_module
from typing import Any

TRUE_SCENES, DETECTOR, PHOTO_DETECTOR = "gt", "mmdet", "photo"
PHOTO_REGIONS = "photo=regions"
PARSER = "grammar"
RULES, HYBRID, LOOKING = "rules", "hybrid", "vlm"
NETWORKS = ("rn", "rrn", "rn_paper")
"""These come with weights, for objects without names."""

PROVIDED = {
    "Collection": "neuro_sym_vqa.collection.collection",
    "Rules": "neuro_sym_vqa.checking.rules",
    "generate_scenes": "nsvqa_clevr.generator.scenes",
    "locate": "nsvqa_clevr.solids",
    "read_scenes": "nsvqa_clevr.scenes",
    "render_images": "nsvqa_clevr.renderer.images",
}
"""The names of the package that a plugin supplies, or that are slow to import, each with its module."""


def provided(name: str) -> Any:
    if name not in PROVIDED:
        raise AttributeError(f"module 'neuro_sym_vqa' has no attribute {name!r}")
    return getattr(import_module(PROVIDED[name]), name)
