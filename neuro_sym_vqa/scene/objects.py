"""One object of a scene."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from immutabledict import immutabledict

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.box import Box

NAME = "name"
"""Where an attribute is wanted, this stands for the object's name."""
ANY = "attribute"
"""And this for whichever attribute has the value."""
ATTRIBUTES = ("size", "color", "material", "shape")
"""CLEVR's, in the order of an English noun phrase: "small red metal cube". They are facts like any other."""

Point = tuple[float, float, float]
Properties = Mapping[str, tuple[str, ...]]
NO_PROPERTIES: Properties = immutabledict()


class _SpeltName(str):
    """The name of an object that has none of its own. Its type tells `replace` to spell it anew."""


def frozen(properties: Mapping[str, str | Iterable[str]]) -> Properties:
    """One value may be given as it is."""
    values = ((name, (given,) if isinstance(given, str) else tuple(given)) for name, given in properties.items())
    return immutabledict((name, given) for name, given in values if given) or NO_PROPERTIES


@lru_cache(maxsize=1 << 12)
def _facts(given: Properties, shorthands: tuple[tuple[str, str], ...]) -> tuple[Properties, str]:
    """With the name that they spell, if they do. Objects that are alike share them."""
    facts = frozen({**given, **{name: value or () for name, value in shorthands}})
    four = [facts[name][0] for name in ATTRIBUTES if name in facts]
    return facts, _SpeltName(" ".join(four)) if len(four) == len(ATTRIBUTES) else ""


def _shorthand(attribute: str) -> Any:
    return property(lambda self: self.facts.get(attribute, ("",))[0])


@dataclass(frozen=True, slots=True, init=False)
class SceneObject:
    """Facts about one object, where it is and, if it was detected, how sure the detector was.

    It needs a `box` or a `pixel`, and either a `name` or a size, a color, a material and a shape, which then spell one.
    `properties={"pose": "sitting"}` and `color="red"` are shorthands that state facts, and can be read back so.
    """

    name: str
    """Such as "coffee table" or "small red metal cube"."""
    facts: Properties
    """Its attributes, each with any number of values: {"color": ("black", "white"), "pose": ("sitting",)}."""
    box: Box | None
    pixel: tuple[float, float]
    """The centre in the picture, from its top-left corner. By default, the box's."""
    position: Point | None
    """The centre in world units. The ground is z = 0."""
    depth: float | None
    """The centre's distance along the camera's axis."""
    rotation: float | None
    """About the vertical. CLEVR draws it from 0 to 360 and applies it as radians."""
    score: float | None
    probabilities: Mapping[str, Mapping[str, float]] | None
    """By attribute or "name", then by value. A fact that has none is certain."""
    embedding: tuple[float, ...] | None
    unknown: tuple[str, ...]
    """The attributes that a labeller left undefined. A question whose answer depends on one gets no answer."""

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
        if strange := shorthands.keys() - ATTRIBUTES:
            raise TypeError(f"SceneObject has no field {min(strange)!r}. Put it in `properties`.")
        if properties is not None:
            facts = frozen({**{name: facts[name] for name in ATTRIBUTES if name in facts}, **properties})
        facts, spelt = _facts(facts if type(facts) is immutabledict else frozen(facts), tuple(shorthands.items()))
        if not (name := spelt if not name or type(name) is _SpeltName else name):
            raise NsvqaError("An object needs a name, or else a size, a color, a material and a shape.")
        box = None if box is None else Box(*box)
        if (pixel := (box and box.centre) if pixel is None else pixel) is None:
            raise NsvqaError(f"The {name} has no place. Give it a box.")
        embedding = None if embedding is None else tuple(map(float, embedding))
        unknown = tuple(attribute for attribute in unknown if attribute not in facts) if unknown else ()
        values = name, facts, box, pixel, position, depth, rotation, score, probabilities, embedding, unknown
        for field, value in zip(self.__slots__, values, strict=True):
            object.__setattr__(self, field, value)

    @property
    def properties(self) -> Properties:
        return self.facts

    @property
    def attributes(self) -> tuple[str, str, str, str]:
        """CLEVR's four, in `ATTRIBUTES` order. One that it lacks is ""."""
        return self.size, self.color, self.material, self.shape

    @property
    def is_named(self) -> bool:
        return type(self.name) is not _SpeltName

    @property
    def label(self) -> Mapping[str, str]:
        """What makes its class for a detector: its name, or else CLEVR's four attributes."""
        return {NAME: self.name} if self.is_named else dict(zip(ATTRIBUTES, self.attributes, strict=True))

    @property
    def noun(self) -> str:
        """What it is: the last part of its `label`, such as "coffee table" or "cube"."""
        return [*self.label.values()][-1]

    @property
    def point(self) -> Point:
        """`position`, for code that cannot do without it."""
        if self.position is None:
            raise NsvqaError(f"The {self.name} has a box but no position, and this needs one.")
        return self.position

    def values(self, attribute: str) -> tuple[str, ...]:
        """All that it has of an attribute, or its own name."""
        if attribute == NAME:
            return (self.name,) if self.is_named else ()
        return self.facts.get(attribute, ())

    def described(self) -> dict[str, tuple[str, ...]]:
        """`values` of everything that it has any of."""
        return {name: found for name in (NAME, *ATTRIBUTES, *self.facts) if (found := self.values(name))}

    def having(self, attribute: str, value: str) -> "SceneObject":
        """The same object with only this value of the attribute."""
        if attribute == NAME:
            return replace(self, name=value)
        return replace(self, facts={**self.facts, attribute: (value,)})

    def shifted(self, right: float, down: float) -> "SceneObject":
        """The same object in a picture whose content is moved by so many pixels."""
        box = self.box and self.box._replace(x=self.box.x + right, y=self.box.y + down)
        return replace(self, pixel=(self.pixel[0] + right, self.pixel[1] + down), box=box)
