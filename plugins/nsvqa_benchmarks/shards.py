"""Finding the Parquet files of a data set from the Hugging Face hub, and sorting them into splits."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

_SHARD = re.compile(r"(.+?)-\d{5}-of-(\d{5})(?:-\w+)?")
_DEFAULT_CONFIGS = ("data", "default")
_PATTERNS = ("*.parquet", "*/*.parquet", "*/*/[0-9][0-9][0-9][0-9].parquet")


def snapshot(root: Path) -> Path:
    """Return the folder with the files. In the hub's cache, that is the current one of several revisions."""
    revisions = [folder for folder in (root / "snapshots").glob("*") if folder.is_dir()]
    if not revisions:
        return root
    main = root / "refs/main"
    current = main.read_text(errors="replace").strip() if main.is_file() else None
    return max(revisions, key=lambda folder: (folder.name == current, folder.stat().st_mtime))


def split_name(file: Path) -> str:
    """Return the split in a name such as test-00000-of-00003.parquet, test/0000.parquet or test.parquet."""
    if shard := _SHARD.fullmatch(file.stem):
        return shard[1]
    return file.absolute().parent.name if file.stem.isdecimal() else file.stem


def is_shard(file: Path) -> bool:
    """Return whether the file is named like test-00000-of-00003.parquet."""
    return bool(_SHARD.fullmatch(file.stem))


def find_shards(root: Path) -> dict[tuple[str, str], list[Path]]:
    """Return the files in order, by their configuration and split. The default configuration is ""."""
    shards = defaultdict(list)
    for file in sorted(file for pattern in _PATTERNS for file in root.glob(pattern)):
        # In CONFIG/SPLIT/0000.parquet, the last folder names the split and is no part of the configuration.
        folders = file.relative_to(root).parts[: -2 if file.stem.isdecimal() else -1]
        if not any(part.startswith(".") for part in (*folders, file.name)):
            shards["/".join(folders), split_name(file)].append(file)
    return {
        ("" if config in _DEFAULT_CONFIGS and ("", split) not in shards else config, split): files
        for (config, split), files in shards.items()
    }


def expected_shards(files: Sequence[Path]) -> int:
    """Return how many files the split has according to these names, such as 3 for test-00000-of-00003.parquet."""
    counts = {file.parent: int(shard[2]) for file in files if (shard := _SHARD.fullmatch(file.stem))}
    return sum(counts.values()) or len(files)


def names_of(file: Path) -> list[str]:
    """Return what may be the benchmark's name: that of the file, of its folders, or of its repository in the cache."""
    folders = [folder.name for folder in file.absolute().parents]
    repositories = [name.rpartition("--")[2] for name in folders if name.startswith("datasets--")]
    return [split_name(file), *folders[: 3 if file.stem.isdecimal() else 2], *repositories]
