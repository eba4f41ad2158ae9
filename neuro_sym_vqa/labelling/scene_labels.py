"""A scene's labels that are not single objects: its crowds, and attributes of the whole picture, such as the weather.

They are exported with the scene, so a person must be able to see and remove them.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from neuro_sym_vqa.presentation.views import FRAME_WIDTH
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.inflection import plural
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.storage.files import digest


class SceneLabel(NamedTuple):
    """A crowd or an attribute of the whole picture, as a person is shown it."""

    text: str
    box: Box | None
    """A crowd's box, for a picture of width `FRAME_WIDTH`."""

    @property
    def id(self) -> str:
        """An id that depends on the label alone, and so is the same in every draft that has the label."""
        return f"label-{digest(self.text, self.box and [*map(round, self.box)])[:12]}"


def scene_labels(scene: SceneGraph) -> dict[str, SceneLabel]:
    """Return the scene's labels by their ids."""
    crowds = (_crowd_label(crowd, scene) for crowd in scene.crowds)
    attributes = (_attribute_label(name, scene) for name in scene.properties)
    return {label.id: label for label in (*crowds, *attributes)}


def without_labels(scene: SceneGraph, removed: Collection[str]) -> SceneGraph:
    """Return the scene without the labels that have these ids."""
    if not removed:
        return scene
    crowds = tuple(crowd for crowd in scene.crowds if _crowd_label(crowd, scene).id not in removed)
    properties = {
        name: values for name, values in scene.properties.items() if _attribute_label(name, scene).id not in removed
    }
    probabilities = {name: by_value for name, by_value in (scene.probabilities or {}).items() if name in properties}
    return replace(scene, crowds=crowds, properties=properties, probabilities=probabilities or None)


def _crowd_label(crowd: SceneObject, scene: SceneGraph) -> SceneLabel:
    box = crowd.box and Box(*(side * FRAME_WIDTH / scene.image_size[0] for side in crowd.box))
    return SceneLabel(f"crowd of {plural(crowd.name)}", box)


def _attribute_label(name: str, scene: SceneGraph) -> SceneLabel:
    return SceneLabel(f"{name}: {' and '.join(scene.properties[name])}", None)
