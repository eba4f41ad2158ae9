"""Looking things up by a picture's file name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from neuro_sym_vqa.scene.pictures import PICTURE_SUFFIXES
from neuro_sym_vqa.storage.files import storable

T = TypeVar("T")

_SUFFIX = re.compile(f"({'|'.join(map(re.escape, PICTURE_SUFFIXES))})$")
_SPLIT_IN_NAME = re.compile(r"CLEVR_(.+)_(?:scenes|questions|\d+)\.\w+", re.IGNORECASE)


def base_name(image: str) -> str:
    """The file name in a path written on any system."""
    return image.strip().replace("\\", "/").rpartition("/")[2]


def _parts(path: str) -> list[str]:
    """The folders and the file name in a path written on any system, without a drive or a step to a parent."""
    return [part for part in re.split(r"[\\/]", path.strip()) if part.strip(".") and not part.endswith(":")]


def distinct_names(paths: Sequence[str]) -> list[str]:
    """Return each path's file name, with as many of its folders as tell it from the other paths of that name."""
    namesakes = defaultdict(set)
    for path in paths:
        namesakes[base_name(path)].add(path)
    nested: dict[str, str] = {}
    for group in (group for group in namesakes.values() if len(group) > 1):
        places = {path: tuple(_parts(path)) for path in group}
        distinct, depth = set(places.values()), 1
        while len({parts[-depth:] for parts in distinct}) < len(distinct):
            depth += 1
        nested |= {path: "/".join(parts[-depth:]) for path, parts in places.items()}
    return [nested.get(path) or base_name(path) for path in paths]


def official_name(split: str, index: int) -> str:
    return f"CLEVR_{split}_{index:06d}.png"


def split_in_name(name: str) -> str | None:
    """The split that an official file name spells, as "val" in CLEVR_val_000000.png."""
    match = _SPLIT_IN_NAME.fullmatch(name)
    return match[1] if match else None


def index_in_name(name: str, otherwise: int) -> int:
    """The number in an official name. Other CLEVR tools pair scenes with questions by it."""
    match = re.fullmatch(r"CLEVR_.+_([0-9]{1,9})\.\w+", name)
    return int(match[1]) if match else otherwise


def picture_key(name: str) -> str:
    """The same for a picture's name in any case or format."""
    return _SUFFIX.sub("", unicodedata.normalize("NFC", storable(name)).lower())


class ByImage(Mapping[str, T]):
    """Values by a picture's name. Where it is unambiguous, a name also matches in another case or format.

    A name is a file name, or has folders before it, as `distinct_names` gives them.
    """

    def __init__(self, items: Iterable[tuple[str, T]]) -> None:
        self._exact = dict(items)
        self._near: dict[str, str | None] = {}
        for name in self._exact:
            self._near[picture_key(name)] = None if picture_key(name) in self._near else name
        self._depth = max((name.count("/") + 1 for name in self._exact), default=1)

    def name_for(self, path: Path | str) -> str:
        """Return the longest end of `path` that is one of the names, or else its file name."""
        parts = _parts(str(path.absolute()) if isinstance(path, Path) else path) if self._depth > 1 else []
        ends = ("/".join(parts[-depth:]) for depth in range(self._depth, 1, -1))
        return next((end for end in ends if end in self), path.name if isinstance(path, Path) else base_name(path))

    def __getitem__(self, name: str) -> T:
        return self._exact[name if name in self._exact else self._near.get(picture_key(name)) or name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._exact)

    def __len__(self) -> int:
        return len(self._exact)
