"""More scenes from a few, by moving and relabelling their boxes, so that a network cannot learn them by heart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph, spatial_relations
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE

_USUAL, _MOST, _LARGE = 10, 24, 0.1  # objects, and the share of scenes that may have the most
_MOVED, _RENAMED = 0.5, 0.3


def varied(scenes: Sequence[SceneGraph], count: int, rng: Random) -> Iterator[SceneGraph]:
    """They have no pictures. Objects that stand on a ground keep their places, and take each other's attributes."""
    scenes = [scene for scene in scenes if scene.objects]
    kinds = [*{(o.name, tuple(o.facts)): o for scene in scenes for o in scene.objects}.values()]
    pool = defaultdict(list)
    for attribute, values in dict.fromkeys(fact for scene in scenes for o in scene.objects for fact in o.facts.items()):
        pool[attribute].append(values)
    for number in range(count if scenes else 0):
        scene, most = rng.choice(scenes), _MOST if rng.random() < _LARGE else _USUAL
        if len(scene.objects) > most:
            scene = scene.keeping(rng.sample(range(len(scene.objects)), rng.randint(most // 2, most)))
        renamed = {name: rng.choice(kinds) for name in dict.fromkeys(thing.name for thing in scene.objects)}
        objects, (width, height), mirrored = [], scene.image_size, rng.random() < 0.5
        for thing, box in zip(scene.objects, boxes_of(scene), strict=True):
            like = rng.choice(kinds) if rng.random() < _RENAMED else renamed[thing.name]
            facts = {attribute: rng.choice(pool[attribute]) for attribute in like.facts}
            if thing.position:
                objects.append(replace(thing, name=like.name, facts=facts))
                continue
            x, y = width - box.x - box.width if mirrored else box.x, box.y
            if rng.random() < _MOVED:
                x, y = rng.uniform(0, width - box.width), rng.uniform(0, height - box.height)
            objects.append(SceneObject(name=like.name, facts=facts, box=Box(x, y, box.width, box.height)))
        stated = {
            name: rows
            for name, rows in scene.relations.items()
            if name.removeprefix("to the ").removesuffix(" of") not in OPPOSITE
        }
        relations = {**stated, **spatial_relations(objects)}
        yield SceneGraph(
            image=f"varied {number}", objects=tuple(objects), relations=relations, image_size=scene.image_size
        )
