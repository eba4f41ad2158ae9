"""Reading structured files with clear errors."""

import codecs
import hashlib
import os
import re
from pathlib import Path
from typing import Any

import msgspec
import yaml

from neuro_sym_vqa.errors import NsvqaError

_PACKAGE = Path(__file__).parents[1]


def is_file(path: Path) -> bool:
    """Like `Path.is_file`, but False for a name that the system refuses, such as an over-long one."""
    return os.path.isfile(path)  # noqa: PTH113


def storable(name: str) -> str:
    """A file name as UTF-8 can hold it. Bytes that were in another encoding are written as in a URL."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", name)


def read_bytes(path: Path) -> bytes:
    """A file's content, less any UTF-8 byte-order mark."""
    try:
        return path.read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise NsvqaError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_text(path: Path) -> str:
    return as_text(path, read_bytes(path))


def as_text(path: Path, content: bytes) -> str:
    try:
        text = content.decode()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:  # as in UTF-16
        raise NsvqaError(
            f"{path} is not UTF-8 text, or has a NUL in it. Save it again as UTF-8: in Excel as 'CSV UTF-8', "
            "in an editor under 'Save as', 'Encoding'."
        )
    return text


def read_json(path: Path, shape: Any = Any) -> Any:
    return as_json(path, read_bytes(path), shape)


def as_json(path: Path, content: bytes, shape: Any) -> Any:
    """Decode a file's content as the msgspec type `shape`. Numbers may be written as text."""
    try:
        return msgspec.json.decode(content, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise NsvqaError(f"{path}: {error}. Mend that record, or check that this is the right file.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        as_text(path, content)  # names the cause, if that is the encoding
        raise NsvqaError(
            f"{path} is not complete UTF-8 JSON ({error}). If it was cut off, fetch it again; "
            "if it was edited, mend it."
        ) from None


class _Loader(yaml.SafeLoader):
    """PyYAML lets the last of two equal keys win, against YAML's own rule."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        lines: dict[str, int] = {}
        for key, _ in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in lines:
                raise yaml.YAMLError(f"the key {name!r} is on line {lines[name]} and again on line {line}. Keep one.")
            lines[name] = line
        return super().construct_mapping(node, deep)


class _WordLoader(_Loader):
    """Takes on, off, yes and no for words."""


_WordLoader.add_constructor("tag:yaml.org,2002:bool", lambda loader, node: node.value)


def parse_yaml(text: str, booleans: bool = True) -> Any:
    return yaml.load(text, _Loader if booleans else _WordLoader)


def is_version(written: object, version: int) -> bool:
    """Whether a format's version is `version`, as a number or as text."""
    return str(written).strip().removesuffix(".0") == str(version)


def read_yaml(path: Path, booleans: bool = True) -> dict[str, Any]:
    """A YAML (or JSON) file of `key: value` pairs."""
    try:
        content = parse_yaml(read_text(path), booleans)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise NsvqaError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise NsvqaError(f"{path} is empty, or does not hold 'key: value' lines. Mend or remove it.")
    return content


def digest(*parts: object) -> str:
    """A cache key. A path stands for the content of its file, anything else for its `repr`."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        else:
            total.update(hashlib.sha256(repr(part).encode()).digest())
    return total.hexdigest()[:32]


def shipped_config(name: str) -> Path:
    # The wheel has the configs inside the package; a checkout has them beside it.
    inside = _PACKAGE / "configs"
    return (inside if inside.is_dir() else _PACKAGE.parent / "configs") / name


def find_config(name: str, suffix: str) -> Path:
    """The file `name`, or else the shipped config of that name."""
    if Path(name).is_file():
        return Path(name)
    shipped = {path.stem: path for path in sorted(shipped_config("").glob(f"*{suffix}"))}
    stem = name.removeprefix("configs/").removesuffix(suffix)
    if stem not in shipped:
        raise NsvqaError(f"There is no config file {name}. Shipped configs: {', '.join(shipped)}.")
    return shipped[stem]
