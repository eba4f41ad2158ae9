"""Short fingerprints of pictures and scenes, by which a checkpoint remembers what it learnt from."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.picture_names import base_name, picture_key
from neuro_sym_vqa.scene.graph import SceneGraph

_DIGITS = 12  # hexadecimal. Among a million pictures on each side, two agree by chance in one run of 300.
_SAMPLED = 1 << 14  # bytes from the middle of a compressed file, which differ if any of its pixels do nearby
_UNCOMPRESSED = (".bmp", ".tif", ".tiff")
_ROBOFLOW_SUFFIX = re.compile(r"(_(jpe?g|png|bmp|webp|tiff?))*(\.rf\.\w{16,})$")  # 1.jpg becomes 1_jpg.rf.HASH.jpg
_RARE = 2  # scenes of a data set that have one box

Layout = tuple[tuple[int, ...], ...]
"""A scene's boxes in whole pixels, sorted."""


def fingerprints(data: Dataset, pictures: Iterable[Path]) -> Iterator[set[str]]:
    """Yield each picture's: one of its file, which outlasts a new name, and those of its scene, which outlast both."""
    scenes = data.scenes if data.scene_files else {}
    telling = _telling_layouts(scenes.values())
    for picture in pictures:
        found = set(_of_file(picture))
        if scenes and (scene := scenes.get(data.name_of(picture))) and scene.objects:
            found.add(_of_name_and_centres(scene))
            if (layout := _layout(scene)) in telling:
                found.add(_short(repr(layout).encode()))
        yield found


def _of_file(picture: Path) -> Iterator[str]:
    with suppress(OSError), picture.open("rb") as file:
        size = file.seek(0, 2)
        is_sampled = size > 4 * _SAMPLED and picture.suffix.lower() not in _UNCOMPRESSED
        file.seek(size // 2 if is_sampled else 0)
        yield _short(b"%d %b" % (size, file.read(_SAMPLED if is_sampled else -1)))


def _of_name_and_centres(scene: SceneGraph) -> str:
    """A name alone is not enough, since 0001.jpg is in many data sets."""
    centres = sorted((round(thing.pixel[0]), round(thing.pixel[1])) for thing in scene.objects)
    return _short(repr((_ROBOFLOW_SUFFIX.sub("", picture_key(base_name(scene.image))), centres)).encode())


def _layout(scene: SceneGraph) -> Layout:
    return tuple(sorted({tuple(map(round, thing.box)) for thing in scene.objects if thing.box}))


def _telling_layouts(scenes: Iterable[SceneGraph]) -> set[Layout]:
    """Return those that identify a picture: no other scene has the layout, and several of its boxes are rare.

    A fixed camera or a board gives many pictures the same boxes, and one box may be the same by chance.
    """
    layouts = Counter(map(_layout, scenes))
    uses = Counter(box for layout in layouts.elements() for box in layout)
    once = (layout for layout, count in layouts.items() if count == 1)
    return {layout for layout in once if sum(uses[box] <= _RARE for box in layout) > 1}


def _short(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGITS]


def packed(found: Iterable[str]) -> str:
    """Return fingerprints as one text, for a checkpoint's header."""
    return "".join(sorted(set(found)))


def unpacked(text: str) -> set[str]:
    return {text[start : start + _DIGITS] for start in range(0, len(text), _DIGITS)}
