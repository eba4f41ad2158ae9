"""Scene augmentation: more scenes from a few, by moving and relabelling boxes, so a network cannot memorise them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph, spatial_relations
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE

_MAX_OBJECTS = 10
_MAX_OBJECTS_IN_LARGE_SCENE = 24
_LARGE_SCENE_PROBABILITY = 0.1
_MOVE_PROBABILITY = 0.5
_RELABEL_PROBABILITY = 0.3  # that an object gets a random class, instead of the one that replaces its own throughout


def augment_scenes(scenes: Sequence[SceneGraph], count: int, rng: Random) -> Iterator[SceneGraph]:
    """Yield `count` random variations of the scenes, which have no pictures. Yield none if all the scenes are empty.

    Classes and attribute values are redrawn from those in `scenes`, and boxes are mirrored and moved. Objects with
    3D positions stay where they are.
    """
    scenes = [scene for scene in scenes if scene.objects]
    if not scenes:
        return
    objects = [thing for scene in scenes for thing in scene.objects]
    # There is one exemplar for each combination of a name and the attributes that it has values of.
    exemplars = list({(thing.name, tuple(thing.facts)): thing for thing in objects}.values())
    value_pool = defaultdict(list)
    for attribute, values in dict.fromkeys(fact for thing in objects for fact in thing.facts.items()):
        value_pool[attribute].append(values)
    for number in range(count):
        scene = _subsample(rng.choice(scenes), rng)
        new_objects = _vary_objects(scene, exemplars, value_pool, rng)
        non_spatial = {
            name: rows
            for name, rows in scene.relations.items()
            if name.removeprefix("to the ").removesuffix(" of") not in OPPOSITE
        }
        relations = {**non_spatial, **spatial_relations(new_objects)}
        yield SceneGraph(
            image=f"varied {number}", objects=tuple(new_objects), relations=relations, image_size=scene.image_size
        )


def _subsample(scene: SceneGraph, rng: Random) -> SceneGraph:
    """Return the scene with a random subset of its objects, if it has too many."""
    limit = _MAX_OBJECTS_IN_LARGE_SCENE if rng.random() < _LARGE_SCENE_PROBABILITY else _MAX_OBJECTS
    if len(scene.objects) <= limit:
        return scene
    size = rng.randint(limit // 2, limit)
    return scene.keeping(rng.sample(range(len(scene.objects)), size))


def _vary_objects(
    scene: SceneGraph,
    exemplars: Sequence[SceneObject],
    value_pool: Mapping[str, Sequence[tuple[str, ...]]],
    rng: Random,
) -> list[SceneObject]:
    """Return the scene's objects, in order, with new classes, attribute values and boxes."""
    replacements = {name: rng.choice(exemplars) for name in dict.fromkeys(thing.name for thing in scene.objects)}
    is_mirrored = rng.random() < 0.5
    width, height = scene.image_size
    objects = []
    for thing, box in zip(scene.objects, boxes_of(scene), strict=True):
        exemplar = rng.choice(exemplars) if rng.random() < _RELABEL_PROBABILITY else replacements[thing.name]
        facts = {attribute: rng.choice(value_pool[attribute]) for attribute in exemplar.facts}
        if thing.position:
            objects.append(replace(thing, name=exemplar.name, facts=facts))
            continue
        if rng.random() < _MOVE_PROBABILITY:
            x = rng.uniform(0, width - box.width)
            y = rng.uniform(0, height - box.height)
        else:
            x = width - box.x - box.width if is_mirrored else box.x
            y = box.y
        objects.append(SceneObject(name=exemplar.name, facts=facts, box=Box(x, y, box.width, box.height)))
    return objects
