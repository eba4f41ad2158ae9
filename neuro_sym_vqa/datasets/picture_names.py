"""Pictures' file names: matching them despite case and suffix, telling equal ones apart, and CLEVR's naming scheme."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from neuro_sym_vqa.scene.pictures import PICTURE_SUFFIXES
from neuro_sym_vqa.storage.files import escape_file_name

T = TypeVar("T")

_SUFFIX = re.compile(f"({'|'.join(map(re.escape, PICTURE_SUFFIXES))})$")
_SPLIT_IN_NAME = re.compile(r"CLEVR_(.+)_(?:scenes|questions|\d+)\.\w+", re.IGNORECASE)


def base_name(image: str) -> str:
    """Return the file name in a path that was written on any operating system."""
    return image.strip().replace("\\", "/").rpartition("/")[2]


def _path_parts(path: str) -> list[str]:
    """Return the folders and file name of a path from any operating system, without a drive, "." or ".."."""
    return [part for part in re.split(r"[\\/]", path.strip()) if part.strip(".") and not part.endswith(":")]


def distinct_names(paths: Sequence[str]) -> list[str]:
    """Return each path's file name, with as many of its folders as tell it from the other paths of that name.

    For "x/north/1.jpg", "x/south/1.jpg" and "x/2.jpg", the names are "north/1.jpg", "south/1.jpg" and "2.jpg".
    """
    paths_by_name = defaultdict(set)
    for path in paths:
        paths_by_name[base_name(path)].add(path)
    nested: dict[str, str] = {}
    for group in paths_by_name.values():
        if len(group) == 1:
            continue
        parts_by_path = {path: tuple(_path_parts(path)) for path in group}
        distinct = set(parts_by_path.values())
        depth = 1
        while len({parts[-depth:] for parts in distinct}) < len(distinct):
            depth += 1
        nested |= {path: "/".join(parts[-depth:]) for path, parts in parts_by_path.items()}
    return [nested.get(path) or base_name(path) for path in paths]


def clevr_image_name(split: str, index: int) -> str:
    """Return the file name that CLEVR gives a picture, such as "CLEVR_val_000007.png"."""
    return f"CLEVR_{split}_{index:06d}.png"


def split_from_clevr_name(name: str) -> str | None:
    """Return the split in one of CLEVR's file names, such as "val" in CLEVR_val_000000.png, or else None."""
    match = _SPLIT_IN_NAME.fullmatch(name)
    return match[1] if match else None


def index_from_clevr_name(name: str, otherwise: int) -> int:
    """Return the number in a CLEVR picture's name, or `otherwise` for another name.

    Other CLEVR tools pair scenes with questions by that number.
    """
    match = re.fullmatch(r"CLEVR_.+_([0-9]{1,9})\.\w+", name)
    return int(match[1]) if match else otherwise


def picture_key(name: str) -> str:
    """Return a key that is the same for a picture's name in any letter case and with any picture suffix.

    Args:
        name: The picture's name, such as "Cat.JPG".

    Returns:
        The name in lower case and Unicode's NFC form, without its picture suffix: "cat".
    """
    return _SUFFIX.sub("", unicodedata.normalize("NFC", escape_file_name(name)).lower())


class ByImage(Mapping[str, T]):
    """A read-only mapping from pictures' names to values, which tolerates differences in case and suffix.

    An exact name always matches. Otherwise "cat.png" finds "Cat.JPG", if only one name has that `picture_key`.
    A name is a file name, with folders before it where pictures share one: "north/1.jpg".

    Args:
        items: Pairs of a name and its value.
    """

    def __init__(self, items: Iterable[tuple[str, T]]) -> None:
        self._values = dict(items)
        self._name_by_key: dict[str, str | None] = {}  # None where several names have the key
        for name in self._values:
            key = picture_key(name)
            self._name_by_key[key] = None if key in self._name_by_key else name
        self._max_depth = max((name.count("/") + 1 for name in self._values), default=1)

    def name_for(self, path: Path | str) -> str:
        """Return the name under which to look up a picture.

        Args:
            path: The picture's path.

        Returns:
            The longest end of the path that is a name in the mapping, or else its file name.
        """
        if self._max_depth > 1:
            parts = _path_parts(str(path.absolute()) if isinstance(path, Path) else path)
            for depth in range(self._max_depth, 1, -1):
                name = "/".join(parts[-depth:])
                if name in self:
                    return name
        return path.name if isinstance(path, Path) else base_name(path)

    def __getitem__(self, name: str) -> T:
        if name not in self._values:
            name = self._name_by_key.get(picture_key(name)) or name
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
