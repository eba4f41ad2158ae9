"""The scene graph: all that passes from a detector to a reasoner."""

from collections.abc import Iterable
from dataclasses import dataclass

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_OBJECTS
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.relations import RELATIONS, Relations, relate

CLEVR_IMAGE_SIZE = (480, 320)


def check_object_count(count: int) -> None:
    if count > MAX_OBJECTS:
        raise NsvqaError(f"The scene has {count:,} objects; the limit is {MAX_OBJECTS}.")


@dataclass(frozen=True, slots=True, kw_only=True)
class SceneGraph:
    """The objects in one picture and the relations between them. It may be empty."""

    image: str
    """The picture's file name, without its folder."""
    objects: tuple[SceneObject, ...]
    relations: Relations
    image_size: tuple[int, int] = CLEVR_IMAGE_SIZE
    """Width and height of the picture that pixels and boxes refer to."""
    image_index: int | None = None
    detector: str | None = None
    """The name of the detector that made this scene."""

    def __post_init__(self) -> None:
        count = len(self.objects)
        check_object_count(count)
        for name in RELATIONS:
            rows = self.relations.get(name)
            if rows is None or len(rows) != count or any(not 0 <= j < count for row in rows for j in row):
                raise NsvqaError(
                    f"The relation {name!r} does not fit the scene's {count} objects. "
                    "Mend the relationships, or remove them to have them computed."
                )

    @classmethod
    def from_objects(
        cls, image: str, objects: Iterable[SceneObject], image_size: tuple[int, int] = CLEVR_IMAGE_SIZE
    ) -> "SceneGraph":
        """A scene whose relations follow from its objects' positions."""
        found = tuple(objects)
        check_object_count(len(found))
        relations = relate([thing.position for thing in found])
        return cls(image=image, objects=found, relations=relations, image_size=image_size)
