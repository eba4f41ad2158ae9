"""Scene files of CLEVR and its relatives, in which the camera supplies whatever a scene leaves out."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from neuro_sym_vqa import CLEVR, NsvqaError, SceneGraph, Vocabulary
from neuro_sym_vqa.toolkit.datasets import (
    ObjectRecord,
    SceneRecord,
    pixel_coords_of,
    read_scene_files,
    read_scene_vocabulary,
)
from neuro_sym_vqa.toolkit.scenes import CLEVR_MARGIN, DIRECTIONS, RELATIONS, Point, on_ground, relate
from nsvqa_clevr.camera import Camera
from nsvqa_clevr.picture_size import ObjectCoordinates, PictureSizeEstimator, Size
from nsvqa_clevr.solids import half_extent

SizeOf = Callable[[str], Size | None]
"""A function that returns the size of the picture of a name, or None if that is not at hand."""


def read_scenes(
    path: Path | str, vocabulary: Vocabulary | None = None, size_of: SizeOf | None = None
) -> list[SceneGraph]:
    """Read the scenes in a JSON file, or in a folder that has a JSON file for each.

    The format is CLEVR's. What a scene of CLEVR's objects leaves out, such as positions or spatial relations, is worked
    out with CLEVR's camera.

    Args:
        path: The file or the folder.
        vocabulary: The words that the scenes may use. A size, colour, material or shape that it lacks is refused,
            unless the object has a name. By default it is CLEVR's, with any further words that the scenes have.
        size_of: A function that returns a picture's width and height from its name, or None. It helps with a scene
            that does not store its picture's size.

    Returns:
        The scenes.

    Raises:
        NsvqaError: If a file cannot be read, or a scene is malformed.
    """
    path = Path(path)
    files = sorted(path.glob("[!.]*.[jJ][sS][oO][nN]")) if path.is_dir() else [path]
    return read_scene_files(
        files, vocabulary or read_scene_vocabulary(files, CLEVR, closed=False), SceneCompleter(size_of)
    )


class SceneCompleter:
    """Fills in a scene record's picture size, positions, pixels and spatial relations, where it lacks them."""

    def __init__(self, size_of: SizeOf | None) -> None:
        self._sizes = PictureSizeEstimator(size_of)

    def __call__(self, record: SceneRecord) -> None:
        objects = record.objects or []
        for thing in objects:
            _convert_variants(thing, record)
        if record.image_size is None:
            coordinates = [
                ObjectCoordinates(pixel, thing.position) for thing in objects if (pixel := pixel_coords_of(thing))
            ]
            record.image_size = self._sizes.estimate(record.image_filename or "", coordinates)
        is_exact = all(thing.position and thing.score is None for thing in objects)
        positions = [_complete_coordinates(thing, record.image_size) for thing in objects]
        if not set(record.relationships or ()) >= set(RELATIONS):
            computed = relate(positions, CLEVR_MARGIN if is_exact else 0.0, {**DIRECTIONS, **(record.directions or {})})
            record.relationships = {**computed, **(record.relationships or {})}


def _convert_variants(thing: ObjectRecord, record: SceneRecord) -> None:
    """Convert the coordinates of CLEVR's relatives to CLEVR's own.

    Super-CLEVR writes the picture's size after an object's pixels, and NS-VQA has a `position` of its own.
    """
    try:
        if thing.pixel_coords and isinstance(thing.pixel_coords[0], tuple):
            thing.pixel_coords, size = msgspec.convert(
                thing.pixel_coords, tuple[tuple[float, ...], tuple[int, int]], strict=False
            )
            record.image_size = record.image_size or (size if min(size) > 0 else None)
        if thing.nsvqa_position and not (thing.position or thing.pixel_coords or thing.bbox):
            thing.position = on_ground(*msgspec.convert(thing.nsvqa_position, Point, strict=False))
    except msgspec.ValidationError as error:
        raise NsvqaError(f"An object's coordinates are malformed: {error}. Mend them.") from None


def _complete_coordinates(thing: ObjectRecord, size: Size) -> Point:
    """Give the object both a position and its pixels, and return the position."""
    if thing.position and thing.pixel_coords:
        return thing.position
    pixel = pixel_coords_of(thing)
    if thing.position is None:
        if pixel is None:
            raise NsvqaError("An object has no position. Give it 'pixel_coords', '3d_coords' or 'bbox'.")
        thing.position = Camera(image_size=size).cast(pixel[:2], half_extent(thing.size or ""))
    thing.pixel_coords = pixel or tuple(Camera(image_size=size).project(thing.position).tolist())
    return thing.position
