"""Reading text, JSON and YAML files with errors that name the file and the fix; also cache keys and config look-up."""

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
    """Return `path.is_file()`, but False instead of an error for a name that the system refuses as too long."""
    return os.path.isfile(path)  # noqa: PTH113


def escape_file_name(name: str) -> str:
    """Return a file name that can be encoded as UTF-8. Undecodable bytes are escaped as in a URL: "caf%E9.png"."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", name)


def read_bytes(path: Path) -> bytes:
    """Return a file's content without any UTF-8 byte-order mark. Raise `NsvqaError` if it cannot be read."""
    try:
        return path.read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise NsvqaError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_text(path: Path) -> str:
    """Read a UTF-8 text file.

    Args:
        path: The file.

    Returns:
        Its text, without any byte-order mark.

    Raises:
        NsvqaError: If the file cannot be read, or is in another encoding.
    """
    return decode_text(path, read_bytes(path))


def decode_text(path: Path, content: bytes) -> str:
    """Decode a file's content as UTF-8, or raise an `NsvqaError` that names `path` and says how to convert it."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:  # UTF-16 text can be valid UTF-8, but is full of NULs.
        raise NsvqaError(
            f"{path} is not UTF-8 text, or has a NUL in it. Save it again as UTF-8: in Excel as 'CSV UTF-8', "
            "in an editor under 'Save as', 'Encoding'."
        )
    return text


def read_json(path: Path, shape: Any = Any) -> Any:
    """Read a JSON file and check it against a type.

    Args:
        path: The file.
        shape: The type to decode into, which may be any that msgspec supports. Numbers may be written as text.

    Returns:
        The decoded value.

    Raises:
        NsvqaError: If the file cannot be read, is not JSON, or does not fit `shape`.
    """
    return as_json(path, read_bytes(path), shape)


def as_json(path: Path, content: bytes, shape: Any) -> Any:
    """Decode JSON that has already been read from a file, and check it against a type.

    Args:
        path: The file that the content came from, for error messages.
        content: The JSON, as UTF-8.
        shape: The type to decode into, which may be any that msgspec supports. Numbers may be written as text.

    Returns:
        The decoded value.

    Raises:
        NsvqaError: If the content is not JSON, or does not fit `shape`.
    """
    try:
        return msgspec.json.decode(content, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise NsvqaError(f"{path}: {error}. Mend that record, or check that this is the right file.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        decode_text(path, content)  # This raises a more helpful error if the encoding is the cause.
        raise NsvqaError(
            f"{path} is not complete UTF-8 JSON ({error}). If it was cut off, fetch it again; "
            "if it was edited, mend it."
        ) from None


class _UniqueKeyLoader(yaml.SafeLoader):
    """A YAML loader that refuses a repeated key, as YAML requires. PyYAML's own lets the last one win."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """Build a mapping, or raise `YAMLError` with both line numbers of a repeated key."""
        lines: dict[str, int] = {}
        for key, _ in node.value:
            name = str(key.value)
            line = key.start_mark.line + 1
            if name in lines:
                raise yaml.YAMLError(f"the key {name!r} is on line {lines[name]} and again on line {line}. Keep one.")
            lines[name] = line
        return super().construct_mapping(node, deep)


class _NoBooleansLoader(_UniqueKeyLoader):
    """A YAML loader that reads on, off, yes, no, true and false as strings."""


_NoBooleansLoader.add_constructor("tag:yaml.org,2002:bool", lambda loader, node: node.value)


def parse_yaml(text: str, booleans: bool = True) -> Any:
    """Parse YAML safely, refusing repeated keys. Without `booleans`, words such as "no" and "on" stay strings."""
    return yaml.load(text, _UniqueKeyLoader if booleans else _NoBooleansLoader)


def is_version(stated: object, version: int) -> bool:
    """Return whether the version that a file states equals `version`. It may be written as 1, 1.0 or "1"."""
    return str(stated).strip().removesuffix(".0") == str(version)


def read_yaml(path: Path, booleans: bool = True) -> dict[str, Any]:
    """Read a YAML (or JSON) file of `key: value` pairs.

    Args:
        path: The file.
        booleans: Whether words such as "no" and "on" become booleans. If False, they stay strings.

    Returns:
        The file's top-level mapping.

    Raises:
        NsvqaError: If the file cannot be read, is not YAML, repeats a key, or does not hold a mapping.
    """
    try:
        content = parse_yaml(read_text(path), booleans)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise NsvqaError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise NsvqaError(f"{path} is empty, or does not hold 'key: value' lines. Mend or remove it.")
    return content


def digest(*parts: object) -> str:
    """Hash some values into a cache key.

    Args:
        *parts: The values. A `Path` stands for the content of its file, and anything else for its `repr`.

    Returns:
        The first 32 hexadecimal digits of a SHA-256 hash.
    """
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as file:
                hasher.update(hashlib.file_digest(file, "sha256").digest())
        else:
            hasher.update(hashlib.sha256(repr(part).encode()).digest())
    return hasher.hexdigest()[:32]


def shipped_config(name: str) -> Path:
    """Return the path of a config file that comes with the package.

    Args:
        name: The file's name in the `configs` folder, with its suffix.

    Returns:
        Its path, whether or not the file exists.
    """
    # The wheel has the configs inside the package; a checkout has them beside it.
    in_wheel = _PACKAGE / "configs"
    folder = in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "configs"
    return folder / name


def find_config(name: str, suffix: str) -> Path:
    """Find the config file that a user named.

    Args:
        name: The path of a file, or the name of a shipped config with or without its suffix.
        suffix: The suffix of the shipped configs to choose from, such as ".yaml".

    Returns:
        The file `name` if it exists, and otherwise the shipped config.

    Raises:
        NsvqaError: If there is neither. The message lists the shipped configs.
    """
    if Path(name).is_file():
        return Path(name)
    shipped = {path.stem: path for path in sorted(shipped_config("").glob(f"*{suffix}"))}
    stem = name.removeprefix("configs/").removesuffix(suffix)
    if stem not in shipped:
        raise NsvqaError(f"There is no config file {name}. Shipped configs: {', '.join(shipped)}.")
    return shipped[stem]
