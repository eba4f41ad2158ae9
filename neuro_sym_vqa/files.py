"""Reading structured files with clear errors, and writing files whole or not at all."""

import codecs
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import platformdirs
import yaml

from neuro_sym_vqa.errors import NsvqaError

_PACKAGE = Path(__file__).parent


def is_file(path: Path) -> bool:
    """Like `Path.is_file`, but False for a name that the system refuses, such as an over-long one."""
    return os.path.isfile(path)  # noqa: PTH113


def read_bytes(path: Path) -> bytes:
    """A file's content, less any UTF-8 byte-order mark."""
    try:
        return path.read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise NsvqaError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode()
    except UnicodeDecodeError:
        raise NsvqaError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def read_json(path: Path, shape: Any = Any) -> Any:
    """Decode a JSON file as the msgspec type `shape`. Numbers may be written as text."""
    try:
        return msgspec.json.decode(read_bytes(path), type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise NsvqaError(f"{path}: {error}. Mend that record, or check that this is the right file.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise NsvqaError(
            f"{path} is not complete UTF-8 JSON ({error}). If it was cut off, fetch it again; "
            "if it was edited, mend it and save it as UTF-8."
        ) from None


def read_yaml(path: Path) -> dict[str, Any]:
    """A YAML (or JSON) file of `key: value` pairs."""
    try:
        content = yaml.safe_load(read_text(path))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise NsvqaError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise NsvqaError(f"{path} is empty, or does not hold 'key: value' lines. Mend or remove it.")
    return content


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` on success. On failure `path` is left as it was."""
    if path.is_dir():
        raise NsvqaError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():  # a pipe or a device such as /dev/stdout
        yield path
        return
    path = path.resolve()
    scratch = path.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise NsvqaError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: object) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(msgspec.json.encode(value))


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


def cache_folder() -> Path:
    """Where results that can be computed again are kept: `$NSVQA_CACHE`, or the user's cache."""
    folder = Path(os.environ.get("NSVQA_CACHE") or platformdirs.user_cache_dir("nsvqa"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NsvqaError(f"Cannot use {folder} as a cache: {error.strerror}. Set NSVQA_CACHE.") from None
    return folder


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
