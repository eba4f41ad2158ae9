"""Turning errors of the disk and of SQLite into messages that name the cause, and say whether a retry can help."""

import errno
import sqlite3
from pathlib import Path

from neuro_sym_vqa.errors import NsvqaError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_FREE_SPACE = "Free some space on the disk of {folder}."
_MAKE_WRITABLE = "Check that {folder} is there, and that you may write to it."
_REMEDIES = {
    sqlite3.SQLITE_FULL: _FREE_SPACE,
    sqlite3.SQLITE_IOERR: "Check that the disk of {folder} is attached, and has space within your quota.",
    sqlite3.SQLITE_BUSY: "Close the other program that has the project in {folder} open.",
    sqlite3.SQLITE_READONLY: _MAKE_WRITABLE,
    sqlite3.SQLITE_CANTOPEN: _MAKE_WRITABLE,
    sqlite3.SQLITE_PERM: _MAKE_WRITABLE,
}


class NotStored(NsvqaError):
    """The disk refused, or the project is locked. The same request may work later."""


def file_error(error: OSError, folder: Path | str) -> NotStored:
    """Return the error to show for a file that could not be written in `folder`."""
    remedy = _FREE_SPACE if error.errno in _NO_ROOM else _MAKE_WRITABLE
    return NotStored(f"That is not stored: {error.strerror}. {remedy.format(folder=folder)}")


def database_error(error: sqlite3.Error, folder: Path) -> NsvqaError:
    """Return the error to show for a failed SQL statement. It is `NotStored` only if a retry may succeed."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the upper bits only refine the primary code
    if code in _REMEDIES:
        remedy = _REMEDIES[code].format(folder=folder)
        return NotStored(f"That is not stored: {error}. {remedy} All that was stored before is safe.")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return NsvqaError(f"The project in {folder} is damaged: {error}. Restore it, or name another --project.")
    return NsvqaError(f"SQLite {sqlite3.sqlite_version} refused a statement on the project in {folder}: {error}.")
