"""A Parquet reader that works in small batches. Pictures may be gigabytes, so bytes are read only on request."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from neuro_sym_vqa.errors import NsvqaError

_BUFFER_BYTES = 1 << 20  # Without a buffer, pyarrow reads a whole row group's column at once.
_TEXT_BATCH_SIZE = 1024  # rows in a batch without binary columns
_BINARY_BATCH_SIZE = 8  # rows in a batch that may hold pictures


class ParquetTable:
    """One Parquet file, which is open only while it is being read.

    `columns` lists its top-level columns, and `row_groups` is its number of row groups.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._open() as file:
            self.columns: list[str] = file.schema_arrow.names
            self.row_groups: int = file.num_row_groups
            leaves = [file.schema.column(number) for number in range(len(file.schema))]
        # A leaf is a column, or a field nested in one, with a dotted path such as "image.bytes".
        binary = {
            leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY" and leaf.logical_type.type == "NONE"
        }
        self._non_binary_leaves = [leaf.path for leaf in leaves if leaf.path not in binary]
        self.binary_columns = [name for name in self.columns if any(_is_under(leaf, name) for leaf in binary)]
        """The columns that have bytes in them, at any depth."""

    @contextmanager
    def _open(self) -> Iterator[Any]:
        """Yield pyarrow's `ParquetFile`, and turn any error in reading it into an `NsvqaError`."""
        from pyarrow import ArrowException
        from pyarrow.parquet import ParquetFile

        try:
            with (
                self.path.open("rb") as content,
                ParquetFile(content, buffer_size=_BUFFER_BYTES, pre_buffer=False) as file,
            ):
                yield file
        except (ArrowException, OSError, UnicodeDecodeError) as error:
            if cause := getattr(error, "strerror", None):
                raise NsvqaError(f"Cannot read {self.path}: {cause}. Check the path.") from None
            raise NsvqaError(
                f"{self.path} is cut off, or is not a Parquet file. Fetch it again; after git clone, with git lfs pull."
            ) from None

    def rows(self, columns: Collection[str] | None = None, group: int | None = None) -> Iterator[dict[str, Any]]:
        """Yield the rows of the file or of one row group, without binary fields. By default they have every column."""
        wanted = columns or self.columns
        leaves = [leaf for leaf in self._non_binary_leaves if any(_is_under(leaf, name) for name in wanted)]
        return self._read(leaves, group, _TEXT_BATCH_SIZE)

    def rows_with_bytes(self, columns: Sequence[str], group: int) -> Iterator[dict[str, Any]]:
        """Yield the rows of one row group with the given columns, including their binary fields."""
        return self._read(columns, group, _BINARY_BATCH_SIZE)

    def _read(self, columns: Sequence[str], group: int | None, batch_size: int) -> Iterator[dict[str, Any]]:
        with self._open() as file:
            groups = range(self.row_groups) if group is None else [group]
            for index in groups:
                for batch in file.iter_batches(batch_size, [index], columns, use_threads=False):
                    yield from batch.to_pylist()


def _is_under(leaf: str, column: str) -> bool:
    """Return whether a leaf's dotted path is the column itself or a field nested in it."""
    return leaf == column or leaf.startswith(f"{column}.")
