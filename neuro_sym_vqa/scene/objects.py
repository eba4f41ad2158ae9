"""One object of a scene: its name, attributes, box and score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from immutabledict import immutabledict

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.box import Box

NAME = "name"
"""Where an attribute is expected, this stands for the object's name."""
ANY_ATTRIBUTE = "attribute"
"""Where an attribute is expected, this stands for whichever attribute has the value."""
ATTRIBUTES = ("size", "color", "material", "shape")
"""CLEVR's attributes, in the order of a noun phrase: "small red metal cube". They are facts like any other."""

Point = tuple[float, float, float]
Properties = Mapping[str, tuple[str, ...]]
"""The values of each attribute."""
NO_PROPERTIES: Properties = immutabledict()


class _DerivedName(str):
    """A name made of an object's four CLEVR attributes. Its type tells `replace` to derive it again."""


def freeze_properties(properties: Mapping[str, str | Iterable[str]]) -> Properties:
    """Return a hashable copy without the attributes that have no values. A single value may be given as a string."""
    as_tuples = {name: (given,) if isinstance(given, str) else tuple(given) for name, given in properties.items()}
    return immutabledict((name, values) for name, values in as_tuples.items() if values) or NO_PROPERTIES


@lru_cache(maxsize=1 << 12)
def _merge_facts(given: Properties, shorthands: tuple[tuple[str, str], ...]) -> tuple[Properties, str]:
    """Return the facts with the shorthands applied, and the name that they spell, or "" if they spell none.

    The cache lets objects that are alike use the same instances.
    """
    facts = freeze_properties({**given, **{name: value or () for name, value in shorthands}})
    values = [facts[name][0] for name in ATTRIBUTES if name in facts]
    return facts, _DerivedName(" ".join(values)) if len(values) == len(ATTRIBUTES) else ""


def _shorthand(attribute: str) -> Any:
    """Return a property for the attribute's first value, which is "" if there is none."""
    return property(lambda self: self.facts.get(attribute, ("",))[0])


@dataclass(frozen=True, slots=True, init=False)
class SceneObject:
    """The facts about one object, where it is and, if it was detected, how sure the detector was.

    The constructor takes the attributes below as keywords. It needs a `box` or a `pixel`. It also needs either a
    `name`, or a size, a colour, a material and a shape, which then spell one. Otherwise it raises `NsvqaError`.

    `color="red"` states a fact, and reads back as `thing.color`; so do `size`, `material` and `shape`.
    `properties={"pose": "sitting"}` states any facts, and replaces all of `facts` but those four.

    Attributes:
        name: What it is called, such as "coffee table" or "small red metal cube".
        facts: Its attributes, each with any number of values, such as {"color": ("black", "white")}.
        box: Its bounding box, if that is known.
        pixel: Its centre in the picture, from the top-left corner. By default, this is the box's centre.
        position: Its centre in world units. The ground is at z = 0.
        depth: The distance of its centre along the camera's axis.
        rotation: Its angle about the vertical. CLEVR draws it from 0 to 360 and applies it as radians.
        score: The detector's probability that the object is there, or None for a label.
        probabilities: Those of its facts, by attribute or "name" and then by value. A fact that has none is certain.
        embedding: An image model's vector for the object.
        unknown: The attributes that a labeller left undefined. A question whose answer depends on one gets no answer.
    """

    name: str
    facts: Properties
    box: Box | None
    pixel: tuple[float, float]
    position: Point | None
    depth: float | None
    rotation: float | None
    score: float | None
    probabilities: Mapping[str, Mapping[str, float]] | None
    embedding: tuple[float, ...] | None
    unknown: tuple[str, ...]

    size, color, material, shape = map(_shorthand, ATTRIBUTES)

    def __init__(
        self,
        *,
        name: str = "",
        facts: Properties = NO_PROPERTIES,
        properties: Mapping[str, str | Iterable[str]] | None = None,
        box: Sequence[float] | None = None,
        pixel: tuple[float, float] | None = None,
        position: Point | None = None,
        depth: float | None = None,
        rotation: float | None = None,
        score: float | None = None,
        probabilities: Mapping[str, Mapping[str, float]] | None = None,
        embedding: Iterable[float] | None = None,
        unknown: Iterable[str] = (),
        **shorthands: str,
    ) -> None:
        if unexpected := shorthands.keys() - ATTRIBUTES:
            raise TypeError(f"SceneObject has no field {min(unexpected)!r}. Put it in `properties`.")
        if properties is not None:
            clevr_facts = {attribute: facts[attribute] for attribute in ATTRIBUTES if attribute in facts}
            facts = freeze_properties({**clevr_facts, **properties})
        elif type(facts) is not immutabledict:
            facts = freeze_properties(facts)
        facts, derived_name = _merge_facts(facts, tuple(shorthands.items()))
        if not name or type(name) is _DerivedName:
            name = derived_name
        if not name:
            raise NsvqaError("An object needs a name, or else a size, a color, a material and a shape.")
        box = None if box is None else Box(*box)
        if pixel is None:
            if box is None:
                raise NsvqaError(f"The {name} has no place. Give it a box.")
            pixel = box.centre
        embedding = None if embedding is None else tuple(map(float, embedding))
        unknown = tuple(attribute for attribute in unknown if attribute not in facts) if unknown else ()
        values = name, facts, box, pixel, position, depth, rotation, score, probabilities, embedding, unknown
        for field, value in zip(self.__slots__, values, strict=True):
            object.__setattr__(self, field, value)

    @property
    def properties(self) -> Properties:
        """Another name for `facts`."""
        return self.facts

    @property
    def attributes(self) -> tuple[str, str, str, str]:
        """Its size, colour, material and shape. One that it lacks is ""."""
        return self.size, self.color, self.material, self.shape

    @property
    def is_named(self) -> bool:
        """Whether it has a name of its own, and not one that is spelt from CLEVR's four attributes."""
        return type(self.name) is not _DerivedName

    @property
    def label(self) -> Mapping[str, str]:
        """Its class for a detector, by attribute: its name, or else CLEVR's four attributes."""
        return {NAME: self.name} if self.is_named else dict(zip(ATTRIBUTES, self.attributes, strict=True))

    @property
    def noun(self) -> str:
        """What it is: the last part of its `label`, such as "coffee table" or "cube"."""
        return [*self.label.values()][-1]

    @property
    def point(self) -> Point:
        """Its `position`, for code that cannot do without one. This raises `NsvqaError` if there is none."""
        if self.position is None:
            raise NsvqaError(f"The {self.name} has a box but no position, and this needs one.")
        return self.position

    def values(self, attribute: str) -> tuple[str, ...]:
        """Return all its values of an attribute.

        Args:
            attribute: An attribute such as "color", or "name".

        Returns:
            The values, of which there may be none. A name that is spelt from attributes does not count.
        """
        if attribute == NAME:
            return (self.name,) if self.is_named else ()
        return self.facts.get(attribute, ())

    def described(self) -> dict[str, tuple[str, ...]]:
        """Return the `values` of each attribute that has any, with the name first."""
        return {name: values for name in (NAME, *ATTRIBUTES, *self.facts) if (values := self.values(name))}

    def having(self, attribute: str, value: str) -> "SceneObject":
        """Return a copy that has only one value of an attribute.

        Args:
            attribute: An attribute such as "color", or "name".
            value: The new value.

        Returns:
            The changed object.
        """
        if attribute == NAME:
            return replace(self, name=value)
        return replace(self, facts={**self.facts, attribute: (value,)})

    def shifted(self, right: float, down: float) -> "SceneObject":
        """Return a copy that is moved within the picture.

        Args:
            right: How many pixels to move it to the right.
            down: How many pixels to move it down.

        Returns:
            The object with its box and pixel moved. Its position in the world is unchanged.
        """
        box = self.box and self.box._replace(x=self.box.x + right, y=self.box.y + down)
        return replace(self, pixel=(self.pixel[0] + right, self.pixel[1] + down), box=box)
