"""The labels of a scene that are no single object: its crowds, and its own attributes, such as the weather.

They are exported with the scene, so a person must be able to see and remove them.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from neuro_sym_vqa.presentation.views import FRAME
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.words import plural
from neuro_sym_vqa.storage.files import digest


class SceneLabel(NamedTuple):
    text: str
    box: Box | None
    """A crowd's, at a width of `FRAME`."""

    @property
    def id(self) -> str:
        """It follows from the label alone, so it is the same in every draft that has the label."""
        return f"label-{digest(self.text, self.box and [*map(round, self.box)])[:12]}"


def scene_labels(scene: SceneGraph) -> dict[str, SceneLabel]:
    """Return the scene's labels by their ids."""
    crowds = (_of_crowd(crowd, scene) for crowd in scene.crowds)
    attributes = (_of_attribute(name, scene) for name in scene.properties)
    return {label.id: label for label in (*crowds, *attributes)}


def without_labels(scene: SceneGraph, removed: Collection[str]) -> SceneGraph:
    """Return the scene without the labels that have these ids."""
    if not removed:
        return scene
    crowds = tuple(crowd for crowd in scene.crowds if _of_crowd(crowd, scene).id not in removed)
    kept = {name: values for name, values in scene.properties.items() if _of_attribute(name, scene).id not in removed}
    doubted = {name: own for name, own in (scene.probabilities or {}).items() if name in kept}
    return replace(scene, crowds=crowds, properties=kept, probabilities=doubted or None)


def _of_crowd(crowd: SceneObject, scene: SceneGraph) -> SceneLabel:
    box = crowd.box and Box(*(side * FRAME / scene.image_size[0] for side in crowd.box))
    return SceneLabel(f"crowd of {plural(crowd.name)}", box)


def _of_attribute(name: str, scene: SceneGraph) -> SceneLabel:
    return SceneLabel(f"{name}: {' and '.join(scene.properties[name])}", None)
