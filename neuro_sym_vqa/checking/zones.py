"""Zones: polygons that a rule can name as if they were objects."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.definitions import function_name
from neuro_sym_vqa.logic.reader import read
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.definition import Definition
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words

KIND = "zone"

_ZONED = "zoned"  # the relation of an object to each zone that it stands in
_BY_POLYGON = ("in", "on", "has")
_MOST_CORNERS = 1000
_INSET = 0.01  # pixels, so that an object which stands on the picture's lower edge is in a zone that ends there
_Coordinate = Annotated[float, msgspec.Meta(gt=-1e9, lt=1e9)]


class Zone(NamedTuple):
    name: str
    corners: tuple[tuple[float, float], ...]
    """In pixels, or in fractions of the picture if none is more than 1."""

    def on(self, size: tuple[int, int]) -> np.ndarray:
        """Return (corners, 2), in the pixels of a picture of this size."""
        corners = np.array(self.corners)
        return corners * size if corners.max() <= 1 else corners


def read_zone(name: str, entry: object) -> Zone:
    try:
        corners = msgspec.convert(entry, tuple[tuple[_Coordinate, _Coordinate], ...], strict=False)
    except msgspec.ValidationError:
        corners = ()
    if not (3 <= len(corners) <= _MOST_CORNERS and as_words(name)):
        raise NsvqaError(f"The zone {name!r} needs 3 to {_MOST_CORNERS:,} corners, as [[0, 0.5], [1, 0.5], [1, 1]].")
    if np.linalg.matrix_rank(np.subtract(corners, corners[0])) < 2:
        raise NsvqaError(f"The corners of the zone {name!r} lie on one line. Mend them.")
    if 1 < np.max(corners) < 2:
        raise NsvqaError(f"The zone {name!r} seems to be in fractions of the picture, and passes 1. Mend it.")
    return Zone(as_words(name), corners)


def naming_zones(vocabulary: Vocabulary, zones: Sequence[Zone]) -> Vocabulary:
    """Return the vocabulary with each zone's name, and with "zone" for any of them."""
    if not zones:
        return vocabulary
    if not vocabulary.names:
        raise NsvqaError("Zones need a detector of named objects. Remove them, or name another --detector.")
    for place, zone in enumerate(zones):
        is_taken = zone.name in (*vocabulary.senses[NAME], *(other.name for other in zones[:place]))
        if is_taken or any(vocabulary.covers(name, zone.name) for name in vocabulary.names if name != KIND):
            raise NsvqaError(f"The zone {zone.name!r} would be taken for an object. Call it '{zone.name} zone'.")
    names = tuple(zone.name for zone in zones)
    grown = vocabulary.extended([{NAME: names}])
    return grown if KIND in grown.names else replace(grown, kinds=(*grown.kinds, (KIND, names)))


def measuring_zones(vocabulary: Vocabulary, zones: Sequence[Zone]) -> Vocabulary:
    """Return a vocabulary in which "in", "on" and "has" go by a zone's polygon. Of other objects they are as before."""
    own = {function_name(one.word, len(one.variables)): one for one in vocabulary.definitions}
    for word in _BY_POLYGON:
        function = function_name(word, 2)
        earlier = own.get(function) or Definition(word, ("a", "b"), f"{function}(a, b)")
        thing, zone = earlier.variables[::-1] if word == "has" else earlier.variables
        by_polygon = f'stated({thing}, "{_ZONED}", {zone}) if {_is_a_zone(zone, zones)}'
        own[function] = earlier._replace(body=f"{by_polygon} else ({earlier.body.strip()})")
    return replace(vocabulary, definitions=tuple(own.values()))


def _is_a_zone(variable: str, zones: Sequence[Zone]) -> str:
    """Return the program that tells whether the object in this variable is one."""
    return f"{variable}.name in {[zone.name for zone in zones]}"


def without_zones_as_things(program: ast.expr, zones: Sequence[Zone]) -> ast.expr:
    """Return the program with the zones taken out of `objects()`, so that "every object is in a zone" can hold.

    They stay where it goes over what things may be in, as it does to find what is empty.
    """
    others = read(f"[thing for thing in objects() if not {_is_a_zone('thing', zones)}]")
    places = {
        loop.iter
        for node in ast.walk(program)
        for loop in getattr(node, "generators", ())
        if ast.unparse(loop.target) in _containers_in(node)
    }

    class Rewriter(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> ast.AST:
            return others if node not in places and ast.unparse(node) == "objects()" else self.generic_visit(node)

    rewritten: ast.expr = Rewriter().visit(program)
    return rewritten


def _containers_in(node: ast.AST) -> Iterator[str]:
    """Yield the variables that something is said to be in or on, or that are said to have something."""
    for call in ast.walk(node):
        match call:
            case ast.Call(func=ast.Name(id="related"), args=[first, ast.Constant(value=str(word)), second]):
                if (function := function_name(word, 2)) in (function_name(own, 2) for own in _BY_POLYGON):
                    yield ast.unparse(first if function == function_name("has", 2) else second)


def with_zones(scene: SceneGraph, zones: Sequence[Zone]) -> SceneGraph:
    """Return the scene with the zones after its objects. An object is in one if its box's bottom centre is."""
    boxes = np.reshape(boxes_of(scene), (-1, 4))
    feet = np.minimum(boxes[:, :2] + boxes[:, 2:] * (0.5, 1), np.subtract(scene.image_size, _INSET))
    polygons, no_links = [zone.on(scene.image_size) for zone in zones], ((),) * len(zones)
    extents = [Box.from_corners(*polygon.min(axis=0), *polygon.max(axis=0)) for polygon in polygons]
    for zone, extent in zip(zones, extents, strict=True):
        if not extent.intersection(Box(0, 0, *scene.image_size)).area:
            raise NsvqaError(
                f"The zone {zone.name!r} lies outside {scene.image}, which is {scene.image_size[0]} by "
                f"{scene.image_size[1]} pixels. Give its corners in fractions of the picture."
            )
    members = tuple(tuple(np.flatnonzero(_contains(polygon, feet)).tolist()) for polygon in polygons)
    doubted = scene.relation_probabilities or {}
    stated = {
        name: rows + no_links for name, rows in scene.relations.items() if name in doubted or name not in OPPOSITE
    }
    return replace(
        scene,
        objects=(
            *scene.objects,
            *(SceneObject(name=own.name, box=box) for own, box in zip(zones, extents, strict=True)),
        ),
        relations=stated | {_ZONED: ((),) * len(scene.objects) + members},
        relation_probabilities={name: rows + no_links for name, rows in doubted.items()} or None,
    )


def _contains(polygon: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Return whether a ray from each point to the right crosses the polygon's edges an odd number of times."""
    (x, y), (start_x, start_y), (end_x, end_y) = points.T[:, :, None], polygon.T, np.roll(polygon, 1, axis=0).T
    spans = (start_y > y) != (end_y > y)
    is_ahead = ((x - start_x) * (end_y - start_y) - (y - start_y) * (end_x - start_x)) * np.sign(end_y - start_y) < 0
    return np.asarray((spans & is_ahead).sum(axis=1) % 2 == 1)
