"""`SceneCertainty`: the check that a scene's boxes and labels leave no doubt about a question's answer.

Each set of objects has two bounds: the objects that are certainly in it, and those that are possibly in it.
A question is asked only if the difference cannot change its answer.

Sets are bit masks, in which bit `i` is object `i`. A scene's crowds follow its objects, and are never certain.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from neuro_sym_vqa.generation.templates import Template
from neuro_sym_vqa.generation.world import ObjectWords, World
from neuro_sym_vqa.programs.executor import run_step, table_of
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.relations import OPPOSITE, RELATIONS, REVERSED, VERTICAL_DIRECTIONS
from neuro_sym_vqa.scene.words import is_countable, role_of

# For a direction to be certain, two boxes' centres must be this fraction of the picture's side apart.
_MARGIN = 0.05
# A box is tiny if its area is below both of these fractions.
_TINY_FRACTION_OF_PICTURE = 0.004
_TINY_FRACTION_OF_LARGEST_BOX = 0.05
# A box at the picture's edge can be a sliver if it is thinner than this fraction of the picture's side.
_SLIVER_FRACTION = 0.1
# Two boxes of one class are a pile if more than this fraction of the smaller is inside the other.
_PILE_OVERLAP = 0.4
_MAX_COUNT = 12  # Nobody would count more.
# For these verbs, partial labels that list one thing that a subject is holding or riding are taken to list them all.
_EXHAUSTIVE_VERBS = "holding riding sitting standing lying eating carrying hanging parked"
_EXHAUSTIVE_RELATIONS = tuple(REVERSED + verb for verb in _EXHAUSTIVE_VERBS.split())


def mask_of(flags: Iterable[object]) -> int:
    """Return the bit mask in which bit `i` is set if `flags[i]` is true."""
    return sum([1 << i for i, flag in enumerate(flags) if flag])


class SceneCertainty:
    """What is certain and what is possible in one scene. `objects` has the words of each of the scene's objects.

    Attributes:
        askable: The mask of the objects that a question may be about: those with a reliable name and a visible box.
        spatial_relations: The directions that may be asked about.
        stated_relations: The labelled relations, such as "holding", that may be asked about.
        is_exact: Whether 3D positions and complete labels leave nothing in doubt, so that no question needs a check.
    """

    def __init__(self, scene: SceneGraph, world: World, objects: Sequence[ObjectWords]) -> None:
        vocabulary = world.vocabulary
        self._scene = scene
        self._world = world
        no_words = ("",) * len(world.columns)
        self._words = [*objects, *(no_words for _ in scene.crowds)]
        self._all = (1 << len(self._words)) - 1
        self._crowds = self._all - ((1 << len(objects)) - 1)
        self._has_positions = all(thing.position for thing in scene.objects)
        self._related_cache: dict[tuple[str, int], tuple[int, int]] = {}
        self._value_cache: dict[tuple[int, str], int] = {}

        reliably_named = mask_of(words[-1] and words[-1] not in world.unreliable_names for words in objects)
        self.askable = reliably_named & ~self._hard_to_see()
        has_vertical = {*VERTICAL_DIRECTIONS} <= world.relations and not vocabulary.partial_relations
        left_and_right = RELATIONS[:2]
        box_relations = left_and_right + VERTICAL_DIRECTIONS if has_vertical else left_and_right
        self.spatial_relations = RELATIONS if self._has_positions else box_relations
        self.stated_relations = [
            name
            for name in world.stated_relations(tuple(scene.relations))
            if name in world.relations and any(scene.relations[name])
        ]
        self.is_exact = (
            self._has_positions
            and self.askable == self._all
            and 0 < len(objects) <= _MAX_COUNT
            and all(map(all, objects))
            and not (vocabulary.relations or vocabulary.definitions or vocabulary.incomplete)
            and not (scene.relation_probabilities or any(thing.probabilities for thing in scene.objects))
            and scene.is_labelled
            and not vocabulary.partial_objects
            and world.are_distinct(frozenset([words[-1] for words in objects]))
        )

    @cached_property
    def _nouns(self) -> list[str]:
        return [thing.noun for thing in self._scene.objects + self._scene.crowds]

    @cached_property
    def _boxes(self) -> list[Box]:
        """The objects' boxes. It is empty if they have 3D positions, since those decide everything."""
        return [] if self._has_positions else boxes_of(self._scene)

    @cached_property
    def _extents(self) -> list[tuple[tuple[float, float], ...]]:
        """Each box's (centre, half its side) along x and along y. Stuff such as the sky has none: it is on no side."""
        has_stuff = self._world.vocabulary.everyday_scenes
        extents: list[tuple[tuple[float, float], ...]] = []
        for (x, y, width, height), noun in zip(self._boxes, self._nouns, strict=False):
            if has_stuff and role_of(noun) == "stuff":
                extents.append(())
            else:
                extents.append(((x + width / 2, width / 2), (y + height / 2, height / 2)))
        return extents

    def _hard_to_see(self) -> int:
        """Return the mask of the objects whose boxes are tiny, or are slivers at the picture's edge."""
        width, height = self._scene.image_size
        largest_area = max([box.area for box in self._boxes], default=0)
        min_area = min(_TINY_FRACTION_OF_PICTURE * width * height, _TINY_FRACTION_OF_LARGEST_BOX * largest_area)
        return mask_of(box.area < min_area or self._is_sliver(box) for box in self._boxes)

    def _is_sliver(self, box: Box) -> bool:
        """Return whether a box is thin and lies along an edge of the picture, which probably cuts its object off."""
        x, y, width, height = box
        image_width, image_height = self._scene.image_size
        is_narrow = width < _SLIVER_FRACTION * image_width and width < height / 2
        is_flat = height < _SLIVER_FRACTION * image_height and height < width / 2
        touches_side = not 1 < x < image_width - width - 1
        touches_top_or_bottom = not 1 < y < image_height - height - 1
        return (is_narrow and touches_side) or (is_flat and touches_top_or_bottom)

    @cached_property
    def _piled(self) -> int:
        """The mask of the objects that overlap much with another of their class. People count a pile differently."""
        piled = 0
        earlier_by_noun = defaultdict[str, list[int]](list)
        for i, (box, noun) in enumerate(zip(self._boxes, self._nouns, strict=False)):
            for j in earlier_by_noun[noun]:
                other = self._boxes[j]
                if box.intersection(other).area > _PILE_OVERLAP * min(box.area, other.area):
                    piled |= 1 << i | 1 << j
            earlier_by_noun[noun].append(i)
        return piled

    def related(self, relation: str, anchor: int) -> tuple[int, int]:
        """Return the masks of the objects that are certainly, and that are possibly, in a relation to `anchor`."""
        if (relation, anchor) not in self._related_cache:
            find = self._spatially_related if relation in OPPOSITE else self._related_by_labels
            certain, possible = find(relation, anchor)
            self._related_cache[relation, anchor] = certain & self.askable, (possible | self._crowds) & ~(1 << anchor)
        return self._related_cache[relation, anchor]

    def _spatially_related(self, relation: str, anchor: int) -> tuple[int, int]:
        """Return the certain and possible masks for a direction. Without 3D positions, the boxes must confirm it."""
        rows = self._scene.related(relation) if self._has_positions else self._scene.relations.get(relation)
        stored = sum([1 << i for i in rows[anchor]]) if rows else None
        if self._has_positions:
            return stored or 0, stored or 0
        certain, possible = self._related_by_boxes(relation, anchor)
        return (certain, possible) if stored is None else (certain & stored, possible | stored)

    def _related_by_boxes(self, relation: str, anchor: int) -> tuple[int, int]:
        """Return the certain and possible masks for a direction, from the boxes alone."""
        certain, possible = 0, self._all
        anchor_extent = self._extents[anchor]
        if not anchor_extent:
            return certain, possible
        is_vertical = relation in VERTICAL_DIRECTIONS
        axis = int(is_vertical)
        sign = 1 if relation in ("left", "above") else -1
        margin = _MARGIN * self._scene.image_size[axis]
        anchor_centre, anchor_half = anchor_extent[axis]
        anchor_x, anchor_half_width = anchor_extent[0]
        for i, extent in enumerate(self._extents):
            if not extent:
                continue
            centre, half = extent[axis]
            offset = sign * (anchor_centre - centre)  # positive in the relation's direction
            if offset > margin and offset > anchor_half and offset > half:
                # Each centre is outside the other box. To be above or below, the boxes must also overlap along x.
                x, half_width = extent[0]
                if not is_vertical or abs(x - anchor_x) < half_width + anchor_half_width:
                    certain |= 1 << i
            elif -offset > margin and (-offset > anchor_half or -offset > half):
                possible &= ~(1 << i)
        return certain, possible

    def _related_by_labels(self, relation: str, anchor: int) -> tuple[int, int]:
        """Return the certain and possible masks for a labelled relation.

        Partial labels list all that a man is holding, but not everyone who is holding something.
        """
        rows = self._scene.relations.get(relation.removeprefix(REVERSED)) or ()
        if relation.startswith(REVERSED):
            certain = mask_of(anchor in row for row in rows)
        else:
            certain = sum([1 << i for i in rows[anchor]]) if rows else 0
        if self._world.vocabulary.partial_relations and not (certain and relation.startswith(_EXHAUSTIVE_RELATIONS)):
            return certain, self._all
        # The evaluator may find more objects than the labels list under this very name.
        table = table_of(self._scene, self._world.vocabulary)
        evaluated = run_step(Step("relate", (relation,), (0,)), [(anchor,)], table)
        return certain, certain | sum(1 << i for i in evaluated)

    def possibly_having(self, column: int, value: str) -> int:
        """Return the mask of the objects that might have a value in a column. One that has no value might have any."""
        if (column, value) not in self._value_cache:
            if column == len(self._world.columns) - 1:
                fits = [self._world.could_be_called(value, noun) for noun in self._nouns]
            else:
                fits = [words[column] in ("", value) for words in self._words]
            self._value_cache[column, value] = mask_of(fits)
        return self._value_cache[column, value]

    def is_identifiable(self, index: int) -> bool:
        """Return whether an object's own words, without a relation, single it out for certain."""
        if not self.askable >> index & 1:
            return False
        candidates = self._all
        for column, value in enumerate(self._words[index]):
            if value and candidates:
                candidates &= self.possibly_having(column, value)
        return candidates == 1 << index

    def is_answer_certain(self, template: Template, values: dict[str, str], results: Sequence[Any]) -> bool:
        """Return whether the possible objects would give a filled template the same results as the certain ones did.

        `values` are its parameters' values, and `results` has each slot's result over the certain objects.
        """
        possible: list[int] = []
        for (operation, inputs, arguments, _), result in zip(template.slots, results, strict=True):
            mask = possible[inputs[0]] if inputs else self._all
            if operation == "describe":
                for column, parameter in enumerate(arguments):
                    if value := values.get(parameter):
                        mask &= self.possibly_having(column, value)
            elif operation == "relate":
                _, mask = self.related(values[arguments[0]], results[inputs[0]])
            elif operation == "same":
                column = self._world.columns.index(arguments[0])
                anchor = results[inputs[0]]
                mask = self.possibly_having(column, self._words[anchor][column]) & ~(1 << anchor)
            elif operation == "union":
                mask |= possible[inputs[1]]
            elif operation == "intersect":
                mask &= possible[inputs[1]]
            elif not self._is_result_certain(operation, mask, result):
                return False
            possible.append(mask)
        return True

    def _is_result_certain(self, operation: str, possible: int, result: Any) -> bool:
        """Return whether an operation's result is certain, given the mask of the objects possibly in its input."""
        if operation == "unique":
            return bool(possible == 1 << result)
        may_lack_objects = self._world.vocabulary.partial_objects
        if operation == "count":
            if may_lack_objects or possible.bit_count() != result or result > _MAX_COUNT or possible & self._piled:
                return False
            return all(is_countable(noun) for i, noun in enumerate(self._nouns) if possible >> i & 1)
        if operation == "exist":
            return bool(result) or not (possible or may_lack_objects)
        return True
