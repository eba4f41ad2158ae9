"""Sampling scenes by CLEVR's placement rules."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random

from neuro_sym_vqa import CLEVR, NsvqaError, SceneGraph, SceneObject, Vocabulary
from neuro_sym_vqa.toolkit.datasets import clevr_image_name
from neuro_sym_vqa.toolkit.files import unknown_name_error
from neuro_sym_vqa.toolkit.scenes import CLEVR_IMAGE_SIZE, DIRECTION_GAP, FRONT, RIGHT, Point
from nsvqa_clevr.camera import HOME, JITTER, Camera
from nsvqa_clevr.solids import half_extent
from nsvqa_clevr.visibility import MIN_VISIBLE_PIXELS, all_visible

MAX_SAMPLED_OBJECTS = 12  # the rules below hardly leave room for more

_MAX_COORDINATE = 3.0  # of an object's centre, on either axis of the ground
_SURFACE_GAP = 0.25  # the least distance between two objects' surfaces
# Our solids have sharp edges and the rendered ones round edges, so ask for a little more.
_MIN_PIXELS_WITH_MARGIN = 1.2 * MIN_VISIBLE_PIXELS
_FIRST_PALETTE = ("gray", "blue", "brown", "yellow")
_SECOND_PALETTE = ("red", "green", "purple", "cyan")
COGENT_PALETTES = {
    "A": {"cube": _FIRST_PALETTE, "cylinder": _SECOND_PALETTE},
    "B": {"cube": _SECOND_PALETTE, "cylinder": _FIRST_PALETTE},
}
"""For each CoGenT condition, the colours that a shape may have. A sphere may have any."""


def generate_scenes(
    count: int,
    *,
    split: str = "train",
    seed: int = 0,
    min_objects: int = 3,
    max_objects: int = 10,
    cogent: str | None = None,
    crowded: bool = False,
    image_size: tuple[int, int] = CLEVR_IMAGE_SIZE,
    vocabulary: Vocabulary = CLEVR,
) -> Iterator[SceneGraph]:
    """Sample scenes by CLEVR's placement rules, in which every object can be seen.

    Each scene depends only on the options and its own index, so a larger `count` begins with the same scenes.

    Args:
        count: The number of scenes.
        split: The split that the scenes' pictures are named for. Different splits get different scenes from one seed.
        seed: The random seed.
        min_objects: The fewest objects in a scene.
        max_objects: The most objects in a scene, up to 12.
        cogent: "A" or "B", to tie colours to shapes as that condition of CLEVR-CoGenT does.
        crowded: Whether to line objects up towards the camera, so that they partly hide each other.
        image_size: The pictures' width and height in pixels. The height is at least 16, and the width is from one to
            two times the height.
        vocabulary: The sizes, colours, materials and shapes to choose from.

    Returns:
        A lazy iterator over the scenes.

    Raises:
        NsvqaError: If an option is out of range, if the vocabulary has named objects, or if `cogent` is used with
            another vocabulary than CLEVR's.
    """
    if not 0 <= min_objects <= max_objects <= MAX_SAMPLED_OBJECTS:
        raise NsvqaError(f"Object counts must satisfy 0 <= least <= most <= {MAX_SAMPLED_OBJECTS}.")
    if vocabulary.names:
        raise NsvqaError("Only scenes of CLEVR's kind of object can be generated, and this vocabulary has names.")
    if cogent is not None and cogent.upper() not in COGENT_PALETTES:
        raise unknown_name_error("CoGenT condition", cogent, COGENT_PALETTES)
    if cogent is not None and vocabulary.classes != CLEVR.classes:
        raise NsvqaError("The CoGenT conditions are defined only for CLEVR's own vocabulary.")
    if not (min(image_size) >= 16 and 1 <= image_size[0] / image_size[1] <= 2):
        raise NsvqaError("Pictures must be at least 16 pixels high, and between 1 and 2 times as wide.")
    palettes = COGENT_PALETTES[cogent.upper()] if cogent else {}

    def sample(index: int) -> SceneGraph:
        rng = Random(f"{seed} {split} {index}")
        object_count = rng.randint(min_objects, max_objects)
        min_pixels = _MIN_PIXELS_WITH_MARGIN * (image_size[0] / 480) ** 2
        candidates = sample_arrangements(rng, object_count, crowded, palettes, image_size, vocabulary)
        objects = next(objects for camera, objects in candidates if all_visible(camera, objects, min_pixels))
        return replace(SceneGraph.from_objects(clevr_image_name(split, index), objects, image_size), image_index=index)

    return map(sample, range(count))


def sample_arrangements(
    rng: Random,
    object_count: int,
    crowded: bool,
    palettes: Mapping[str, tuple[str, ...]],
    image_size: tuple[int, int] = CLEVR_IMAGE_SIZE,
    vocabulary: Vocabulary = CLEVR,
) -> Iterator[tuple[Camera, list[SceneObject]]]:
    """Yield random cameras without end, each with `object_count` placed objects. Some objects may be hidden.

    `palettes` has the colours that a shape may have, for those shapes that may not have all.
    """
    while True:
        x, y, z = (axis + rng.uniform(-JITTER, JITTER) for axis in HOME)
        camera = Camera((x, y, z), image_size)
        if (objects := _arrange(rng, camera, object_count, crowded, palettes, vocabulary)) is not None:
            yield camera, objects


def _arrange(
    rng: Random,
    camera: Camera,
    object_count: int,
    crowded: bool,
    palettes: Mapping[str, tuple[str, ...]],
    vocabulary: Vocabulary,
) -> list[SceneObject] | None:
    """Return objects placed one after another, or None if one of them finds no room."""
    sizes = rng.choices(vocabulary.size, k=object_count)
    positions: list[Point] = []
    for size in sizes:
        position = _find_position(rng, half_extent(size), positions, crowded)
        if position is None:
            return None
        positions.append(position)
    objects = []
    projected = camera.project(positions).tolist() if positions else []
    for size, position, (x, y, depth) in zip(sizes, positions, projected, strict=True):
        shape = rng.choice(vocabulary.shape)
        objects.append(
            SceneObject(
                size=size,
                color=rng.choice(palettes.get(shape, vocabulary.color)),
                material=rng.choice(vocabulary.material),
                shape=shape,
                position=position,
                pixel=(round(x), round(y)),
                depth=depth,
                rotation=rng.uniform(0, 360),
            )
        )
    return objects


def _find_position(rng: Random, radius: float, taken: list[Point], crowded: bool) -> Point | None:
    """Return a random position that keeps CLEVR's distances from those `taken`, or None after 100 attempts.

    A position's height is also its object's radius. With `crowded`, the first attempts are just in front of another
    object or just behind it.
    """
    for attempt in range(100):
        if crowded and taken and attempt < 40:
            x, y, other_radius = rng.choice(taken)
            ahead = rng.choice((-1, 1)) * (radius + other_radius + rng.uniform(0.1, 1.0))
            aside = rng.choice((-1, 1)) * rng.uniform(DIRECTION_GAP, 0.85)
            x, y = x + ahead * FRONT[0] + aside * RIGHT[0], y + ahead * FRONT[1] + aside * RIGHT[1]
            if max(abs(x), abs(y)) > _MAX_COORDINATE:
                continue
        else:
            x = _MAX_COORDINATE * (2 * rng.random() - 1)
            y = _MAX_COORDINATE * (2 * rng.random() - 1)
        for other_x, other_y, other_radius in taken:
            dx, dy = x - other_x, y - other_y
            if (
                abs(dx * RIGHT[0] + dy * RIGHT[1]) < DIRECTION_GAP
                or abs(dx * FRONT[0] + dy * FRONT[1]) < DIRECTION_GAP
                or math.hypot(dx, dy) < radius + other_radius + _SURFACE_GAP
            ):
                break
        else:
            return x, y, radius
    return None
