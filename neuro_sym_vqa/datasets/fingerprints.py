"""Short hashes of pictures and scenes, by which a checkpoint records what it was trained on.

Evaluation compares them with the test pictures' hashes, to detect leakage from the training set.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.picture_names import base_name, picture_key
from neuro_sym_vqa.scene.graph import SceneGraph

# With a million pictures on each side, this many hexadecimal digits give a false match in one run of 300.
_DIGITS = 12
# Only this much of a large compressed file is hashed, from its middle. Those bytes change if any nearby pixel does.
_SAMPLE_BYTES = 1 << 14
_UNCOMPRESSED_SUFFIXES = (".bmp", ".tif", ".tiff")
_ROBOFLOW_SUFFIX = re.compile(r"(_(jpe?g|png|bmp|webp|tiff?))*(\.rf\.\w{16,})$")  # 1.jpg becomes 1_jpg.rf.HASH.jpg
_MAX_USES_OF_RARE_BOX = 2  # A box is rare if at most this many of the data set's scenes have it.

Layout = tuple[tuple[int, ...], ...]
"""A scene's boxes in whole pixels, sorted."""


def picture_fingerprints(data: Dataset, pictures: Iterable[Path]) -> Iterator[set[str]]:
    """Yield the set of fingerprints of each picture.

    One is of the file's bytes, and survives renaming. A labelled picture also has one of its name and its objects'
    centres, which survives re-encoding, and may have one of its boxes alone, which survives both.
    """
    scenes = data.scenes if data.scene_files else {}
    distinctive = _distinctive_layouts(scenes.values())
    for picture in pictures:
        hashes = set(_hash_file(picture))
        scene = scenes.get(data.name_of(picture)) if scenes else None
        if scene and scene.objects:
            hashes.add(_hash_name_and_centres(scene))
            if (layout := _layout(scene)) in distinctive:
                hashes.add(_short_hash(repr(layout).encode()))
        yield hashes


def _hash_file(picture: Path) -> Iterator[str]:
    """Yield the hash of a file's size and content, or nothing if it cannot be read."""
    with suppress(OSError), picture.open("rb") as file:
        size = file.seek(0, 2)
        is_sampled = size > 4 * _SAMPLE_BYTES and picture.suffix.lower() not in _UNCOMPRESSED_SUFFIXES
        file.seek(size // 2 if is_sampled else 0)
        yield _short_hash(b"%d %b" % (size, file.read(_SAMPLE_BYTES if is_sampled else -1)))


def _hash_name_and_centres(scene: SceneGraph) -> str:
    """Hash a scene's name with its objects' centres. The name is not enough: 0001.jpg is in many data sets."""
    centres = sorted((round(thing.pixel[0]), round(thing.pixel[1])) for thing in scene.objects)
    name = _ROBOFLOW_SUFFIX.sub("", picture_key(base_name(scene.image)))
    return _short_hash(repr((name, centres)).encode())


def _layout(scene: SceneGraph) -> Layout:
    return tuple(sorted({tuple(map(round, thing.box)) for thing in scene.objects if thing.box}))


def _distinctive_layouts(scenes: Iterable[SceneGraph]) -> set[Layout]:
    """Return the layouts that identify a picture: no other scene has the layout, and several of its boxes are rare.

    A fixed camera or a board gives many pictures the same boxes, and a single box may match by coincidence.
    """
    layouts = Counter(map(_layout, scenes))
    uses = Counter(box for layout in layouts.elements() for box in layout)
    unique = (layout for layout, count in layouts.items() if count == 1)
    return {layout for layout in unique if sum(uses[box] <= _MAX_USES_OF_RARE_BOX for box in layout) > 1}


def _short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGITS]


def pack_fingerprints(hashes: Iterable[str]) -> str:
    """Return the distinct fingerprints joined into one string, for a checkpoint's header."""
    return "".join(sorted(set(hashes)))


def unpack_fingerprints(text: str) -> set[str]:
    """Return the fingerprints in a string that `pack_fingerprints` made."""
    return {text[start : start + _DIGITS] for start in range(0, len(text), _DIGITS)}
