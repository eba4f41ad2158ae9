"""Zones: polygons that a rule can name as if they were objects, as in "no person is in the pit".

Each zone is added to the vocabulary as a name, and to the scene as an object. An object is in a zone if the bottom
centre of its box is inside the polygon.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.definitions import function_name
from neuro_sym_vqa.logic.reader import parse_expression
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.definition import Definition
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words

ZONE_NOUN = "zone"

_ZONE_RELATION = "zoned"  # An object has this relation to each zone that it stands in.
_CONTAINMENT_WORDS = ("in", "on", "has")
_MAX_CORNERS = 1000
_EDGE_INSET = 0.01  # In pixels, so that an object on the picture's lower edge is in a zone that ends there.
_Coordinate = Annotated[float, msgspec.Meta(gt=-1e9, lt=1e9)]


class Zone(NamedTuple):
    """A named polygon."""

    name: str
    corners: tuple[tuple[float, float], ...]
    """Each is (x, y), in pixels, or in fractions of the picture if no coordinate is more than 1."""

    def in_pixels(self, size: tuple[int, int]) -> np.ndarray:
        """Return the corners in the pixels of a picture of this size, with the shape (corners, 2)."""
        corners = np.array(self.corners)
        return corners * size if corners.max() <= 1 else corners


def read_zone(name: str, entry: object) -> Zone:
    """Return the zone for an entry of a rules file. Raise an `NsvqaError` unless it lists a polygon's corners."""
    try:
        corners = msgspec.convert(entry, tuple[tuple[_Coordinate, _Coordinate], ...], strict=False)
    except msgspec.ValidationError:
        corners = ()
    if not (3 <= len(corners) <= _MAX_CORNERS and as_words(name)):
        raise NsvqaError(f"The zone {name!r} needs 3 to {_MAX_CORNERS:,} corners, as [[0, 0.5], [1, 0.5], [1, 1]].")
    if np.linalg.matrix_rank(np.subtract(corners, corners[0])) < 2:
        raise NsvqaError(f"The corners of the zone {name!r} lie on one line. Mend them.")
    if 1 < np.max(corners) < 2:
        raise NsvqaError(
            f"The zone {name!r} seems to be in fractions of the picture, but has a coordinate above 1. "
            "Give fractions from 0 to 1, or pixels."
        )
    return Zone(as_words(name), corners)


def add_zone_names(vocabulary: Vocabulary, zones: Sequence[Zone]) -> Vocabulary:
    """Return the vocabulary with each zone's name, and with "zone" for any of them."""
    if not zones:
        return vocabulary
    if not vocabulary.names:
        raise NsvqaError("Zones need a detector of named objects. Remove them, or name another --detector.")
    zone_names = tuple(zone.name for zone in zones)
    for index, zone_name in enumerate(zone_names):
        is_taken = zone_name in vocabulary.senses[NAME] or zone_name in zone_names[:index]
        if is_taken or any(vocabulary.covers(name, zone_name) for name in vocabulary.names if name != ZONE_NOUN):
            raise NsvqaError(f"The zone {zone_name!r} would be taken for an object. Call it '{zone_name} zone'.")
    extended = vocabulary.extended([{NAME: zone_names}])
    if ZONE_NOUN in extended.names:
        return extended
    return replace(extended, kinds=(*extended.kinds, (ZONE_NOUN, zone_names)))


def add_zone_relations(vocabulary: Vocabulary, zones: Sequence[Zone]) -> Vocabulary:
    """Return a vocabulary in which "in", "on" and "has" use a zone's polygon. For other objects they are unchanged."""
    definitions = {
        function_name(definition.word, len(definition.variables)): definition for definition in vocabulary.definitions
    }
    for word in _CONTAINMENT_WORDS:
        function = function_name(word, 2)
        original = definitions.get(function) or Definition(word, ("a", "b"), f"{function}(a, b)")
        thing, container = original.variables[::-1] if word == "has" else original.variables
        in_polygon = f'stated({thing}, "{_ZONE_RELATION}", {container})'
        body = f"{in_polygon} if {_zone_test(container, zones)} else ({original.body.strip()})"
        definitions[function] = original._replace(body=body)
    return replace(vocabulary, definitions=tuple(definitions.values()))


def _zone_test(variable: str, zones: Sequence[Zone]) -> str:
    """Return the program text that tests whether the object in this variable is a zone."""
    return f"{variable}.name in {[zone.name for zone in zones]}"


def exclude_zones_from_objects(program: ast.expr, zones: Sequence[Zone]) -> ast.expr:
    """Rewrite a program in place so that `objects()` leaves out the zones, and "every object is in a zone" can hold.

    The zones stay in a loop over containers, such as the one that finds what is empty.
    """
    real_objects = parse_expression(f"[thing for thing in objects() if not {_zone_test('thing', zones)}]")
    container_iterables = {
        loop.iter
        for node in ast.walk(program)
        for loop in getattr(node, "generators", ())
        if ast.unparse(loop.target) in _container_variables(node)
    }

    class Rewriter(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> ast.AST:
            if node not in container_iterables and ast.unparse(node) == "objects()":
                return real_objects
            return self.generic_visit(node)

    rewritten: ast.expr = Rewriter().visit(program)
    return rewritten


def _container_variables(node: ast.AST) -> Iterator[str]:
    """Yield the variables that something is said to be in or on, or that are said to have something."""
    containment_functions = {function_name(word, 2) for word in _CONTAINMENT_WORDS}
    for call in ast.walk(node):
        match call:
            case ast.Call(func=ast.Name(id="related"), args=[subject, ast.Constant(value=str(word)), target]):
                function = function_name(word, 2)
                if function in containment_functions:
                    yield ast.unparse(subject if function == function_name("has", 2) else target)


def add_zones_to_scene(scene: SceneGraph, zones: Sequence[Zone]) -> SceneGraph:
    """Return the scene with the zones after its objects, and with a relation from each object to the zones it is in.

    Raises:
        NsvqaError: If a zone lies outside the picture.
    """
    width, height = scene.image_size
    polygons = [zone.in_pixels(scene.image_size) for zone in zones]
    zone_objects = []
    for zone, polygon in zip(zones, polygons, strict=True):
        extent = Box.from_corners(*polygon.min(axis=0), *polygon.max(axis=0))
        if not extent.intersection(Box(0, 0, width, height)).area:
            raise NsvqaError(
                f"The zone {zone.name!r} lies outside {scene.image}, which is {width} by {height} pixels. "
                "Give its corners in fractions of the picture."
            )
        zone_objects.append(SceneObject(name=zone.name, box=extent))

    boxes = np.reshape(boxes_of(scene), (-1, 4))  # (objects, 4), as x, y, width and height
    bottom_centres = np.minimum(boxes[:, :2] + boxes[:, 2:] * (0.5, 1), np.subtract(scene.image_size, _EDGE_INSET))
    members = tuple(tuple(np.flatnonzero(_contains(polygon, bottom_centres)).tolist()) for polygon in polygons)

    # Each relation needs an empty row for each zone. Directions such as "left" are dropped unless they have
    # probabilities, so that they are measured again from the boxes, the zones' included.
    empty_zone_rows = ((),) * len(zones)
    probabilities = scene.relation_probabilities or {}
    relations = {
        name: rows + empty_zone_rows
        for name, rows in scene.relations.items()
        if name in probabilities or name not in OPPOSITE
    }
    relations[_ZONE_RELATION] = ((),) * len(scene.objects) + members
    return replace(
        scene,
        objects=(*scene.objects, *zone_objects),
        relations=relations,
        relation_probabilities={name: rows + empty_zone_rows for name, rows in probabilities.items()} or None,
    )


def _contains(polygon: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Return whether each point is inside: whether a ray from it to the right crosses an odd number of edges.

    `polygon` has the shape (corners, 2), `points` has (points, 2), and the result has (points,).
    """
    x, y = points.T[:, :, None]  # (points, 1) each
    start_x, start_y = polygon.T  # (edges,) each
    end_x, end_y = np.roll(polygon, 1, axis=0).T
    spans_ray = (start_y > y) != (end_y > y)  # (points, edges)
    cross_product = (x - start_x) * (end_y - start_y) - (y - start_y) * (end_x - start_x)
    is_to_the_right = cross_product * np.sign(end_y - start_y) < 0
    return np.asarray((spans_ray & is_to_the_right).sum(axis=1) % 2 == 1)
