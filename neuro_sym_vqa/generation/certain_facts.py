"""What a scene settles. An object is surely in a set, or possibly: a question is asked only where those agree.

Sets are bit masks. A scene's crowds come after its objects, and are only ever possible.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from neuro_sym_vqa.generation.templates import Template
from neuro_sym_vqa.generation.world import Words, World
from neuro_sym_vqa.programs.executor import run_step, table_of
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.relations import IN_PICTURE, OPPOSITE, RELATIONS, REVERSED
from neuro_sym_vqa.scene.words import is_countable, role_of

_MARGIN = 0.05  # of the picture's side
_TINY, _BESIDE_THE_LARGEST = 0.004, 0.05  # shares of an area
_SLIVER = 0.1  # of the picture's side, for a box that its edge cuts
_HIDDEN = 0.4  # of a box, within another of its name
_MOST = 12  # that anyone would count
_VERBS = "holding riding sitting standing lying eating carrying hanging parked"
_ONE_AT_A_TIME = tuple(REVERSED + verb for verb in _VERBS.split())


class Settling:
    def __init__(self, scene: SceneGraph, world: World, objects: Sequence[Words]) -> None:
        self._scene, self._world, vocabulary = scene, world, world.vocabulary
        self._words = [*objects, *(("",) * len(world.columns) for _ in scene.crowds)]
        self._all, self._crowds = (1 << len(self._words)) - 1, (1 << len(self._words)) - (1 << len(objects))
        self._on_the_ground = all(thing.position for thing in scene.objects)
        usable = [words[-1] and words[-1] not in world.unsure for words in objects]
        self.clear = sum([1 << i for i, is_usable in enumerate(usable) if is_usable]) & ~self._hard_to_see()
        """The objects that a question may be about."""
        upright = IN_PICTURE if {*IN_PICTURE} <= world.relations and not vocabulary.partial_relations else ()
        self.spatial = RELATIONS if self._on_the_ground else RELATIONS[:2] + upright
        stated = world.stated(tuple(scene.relations))
        self.stated = [name for name in stated if name in world.relations and any(scene.relations[name])]
        self.is_exact = (
            self._on_the_ground
            and self.clear == self._all
            and 0 < len(objects) <= _MOST
            and all(map(all, objects))
            and not (vocabulary.relations or vocabulary.definitions or vocabulary.incomplete)
            and not (scene.relation_probabilities or any(own.probabilities for own in scene.objects))
            and scene.is_labelled
            and not vocabulary.partial_objects
            and world.are_distinct(frozenset([words[-1] for words in objects]))
        )
        """Positions and complete labels leave nothing in doubt, so every question is settled without a check."""
        self._rows: dict[tuple[str, int], tuple[int, int]] = {}
        self._having: dict[tuple[int, str], int] = {}

    @cached_property
    def _names(self) -> list[str]:
        return [thing.noun for thing in self._scene.objects + self._scene.crowds]

    @cached_property
    def _boxes(self) -> list[Box]:
        """Objects that have positions are told apart by those, and no box is consulted."""
        return [] if self._on_the_ground else boxes_of(self._scene)

    @cached_property
    def _spans(self) -> list[tuple[tuple[float, float], ...]]:
        """Each box's centre and half its side, across and down. The sky is on no side of anything."""
        has_stuff = self._world.vocabulary.everyday_scenes
        return [
            () if has_stuff and role_of(name) == "stuff" else ((x + w / 2, w / 2), (y + h / 2, h / 2))
            for (x, y, w, h), name in zip(self._boxes, self._names, strict=False)
        ]

    def _hard_to_see(self) -> int:
        """Return the objects whose boxes are tiny, or are slivers at the picture's edge."""
        (width, height), largest = self._scene.image_size, max([box.area for box in self._boxes], default=0)
        least = min(_TINY * width * height, _BESIDE_THE_LARGEST * largest)
        return sum([1 << i for i, box in enumerate(self._boxes) if box.area < least or self._is_cut_off(box)])

    def _is_cut_off(self, box: Box) -> bool:
        (x, y, width, height), (across, down) = box, self._scene.image_size
        return (width < _SLIVER * across and width < height / 2 and not 1 < x < across - width - 1) or (
            height < _SLIVER * down and height < width / 2 and not 1 < y < down - height - 1
        )

    @cached_property
    def _piled(self) -> int:
        """The objects that hide one of their name, or that one hides. People count a pile differently."""
        piled, places = 0, defaultdict[str, list[int]](list)
        for i, (box, name) in enumerate(zip(self._boxes, self._names, strict=False)):
            for j in places[name]:
                if box.intersection(other := self._boxes[j]).area > _HIDDEN * min(box.area, other.area):
                    piled |= 1 << i | 1 << j
            places[name].append(i)
        return piled

    def related(self, relation: str, anchor: int) -> tuple[int, int]:
        """What surely, and what possibly, is in the relation with the anchor."""
        if (relation, anchor) not in self._rows:
            sure, possible = (self._by_boxes if relation in OPPOSITE else self._as_stated)(relation, anchor)
            self._rows[relation, anchor] = sure & self.clear, (possible | self._crowds) & ~(1 << anchor)
        return self._rows[relation, anchor]

    def _by_boxes(self, relation: str, anchor: int) -> tuple[int, int]:
        rows = self._scene.related(relation) if self._on_the_ground else self._scene.relations.get(relation)
        stored = sum([1 << i for i in rows[anchor]]) if rows else None
        if self._on_the_ground:
            return stored or 0, stored or 0
        axis, sign = int(relation in IN_PICTURE), 1 if relation in ("left", "above") else -1
        margin, sure, possible = _MARGIN * self._scene.image_size[axis], 0, self._all
        if own := self._spans[anchor]:
            (centre, half), (across, reach) = own[axis], own[0]
            for i, span in enumerate(self._spans):
                ahead = sign * (centre - span[axis][0]) if span else 0
                # Each centre is clear of the other box, and what is above another is also over it.
                if ahead > margin and ahead > half and ahead > span[axis][1]:
                    sure |= (not axis or abs(span[0][0] - across) < span[0][1] + reach) << i
                elif -ahead > margin and (-ahead > half or -ahead > span[axis][1]):
                    possible &= ~(1 << i)
        return (sure, possible) if stored is None else (sure & stored, possible | stored)

    def _as_stated(self, relation: str, anchor: int) -> tuple[int, int]:
        """Partial labels name all that a man is holding, but not all who are holding something."""
        rows = self._scene.relations.get(relation.removeprefix(REVERSED)) or ()
        if relation.startswith(REVERSED):
            sure = sum([1 << i for i, row in enumerate(rows) if anchor in row])
        else:
            sure = sum([1 << i for i in rows[anchor]]) if rows else 0
        if self._world.vocabulary.partial_relations and not (sure and relation.startswith(_ONE_AT_A_TIME)):
            return sure, self._all
        table = table_of(self._scene, self._world.vocabulary)
        return sure, sure | sum(1 << i for i in run_step(Step("relate", (relation,), (0,)), [(anchor,)], table))

    def possibly(self, k: int, value: str) -> int:
        """What has no value of an attribute may have any."""
        if (k, value) not in self._having:
            if k == len(self._world.columns) - 1:
                fits = [self._world.may_be(value, name) for name in self._names]
            else:
                fits = [words[k] in ("", value) for words in self._words]
            self._having[k, value] = sum([1 << i for i, fit in enumerate(fits) if fit])
        return self._having[k, value]

    def is_alone(self, i: int) -> bool:
        """Whether any description, without a relation, could single the object out."""
        fitting = self._all if self.clear >> i & 1 else 0
        for k, value in enumerate(self._words[i]):
            fitting &= self.possibly(k, value) if value and fitting else fitting
        return fitting == 1 << i

    def settles(self, template: Template, values: dict[str, str], results: Sequence[Any]) -> bool:
        """`results` are the slots' own, from what is sure."""
        possible: list[int] = []
        for (operation, inputs, names, _), result in zip(template.slots, results, strict=True):
            mask = possible[inputs[0]] if inputs else self._all
            if operation == "describe":
                for k, name in enumerate(names):
                    mask &= self.possibly(k, values[name]) if values.get(name) else mask
            elif operation == "relate":
                mask = self.related(values[names[0]], results[inputs[0]])[1]
            elif operation == "same":
                k, anchor = self._world.columns.index(names[0]), results[inputs[0]]
                mask = self.possibly(k, self._words[anchor][k]) & ~(1 << anchor)
            elif operation in ("union", "intersect"):
                mask = mask | possible[inputs[1]] if operation == "union" else mask & possible[inputs[1]]
            elif not self._is_settled(operation, mask, result):
                return False
            possible.append(mask)
        return True

    def _is_settled(self, operation: str, possible: int, result: Any) -> bool:
        if operation == "unique":
            return bool(possible == 1 << result)
        is_partial = self._world.vocabulary.partial_objects
        if operation == "count":
            if is_partial or not possible.bit_count() == result <= _MOST or possible & self._piled:
                return False
            return all(is_countable(name) for i, name in enumerate(self._names) if possible >> i & 1)
        return operation != "exist" or result or not (possible or is_partial)
