"""`Project`: the folder that stores labelling work, as an SQLite database and a copy of each picture that has any.

Pictures are identified by a hash of their content. A write is on the disk by the time its transaction ends.
The SQL uses nothing newer than SQLite 3.24, since Python comes with whichever version the system has.
"""

import hashlib
import json
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from neuro_sym_vqa.datasets.scenes import scene_from_json, scene_to_json
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling.corrections import Draft
from neuro_sym_vqa.labelling.statements import Key
from neuro_sym_vqa.labelling.storage_errors import database_error, file_error
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_fields
from neuro_sym_vqa.storage.atomic_files import atomic_file
from neuro_sym_vqa.storage.files import digest

DATABASE_FILE = "project.sqlite"
VERSION = 2

# The states of a picture.
NEW = "new"
DRAFT = "draft"
FINISHED = "done"

_APPLICATION_ID = int.from_bytes(b"nsvq")
_VERSION_1_TABLES = """
CREATE TABLE pictures (id TEXT PRIMARY KEY, name TEXT, file TEXT, size INTEGER, state TEXT, revision INTEGER);
CREATE TABLE statements (picture TEXT, key TEXT, value TEXT, revision INTEGER, tab TEXT, UNIQUE (picture, key));
CREATE TABLE changes (id INTEGER PRIMARY KEY, picture TEXT, author TEXT, gesture TEXT, before TEXT, after TEXT,
    undone INTEGER);
CREATE INDEX changes_of ON changes (picture);
CREATE TABLE numbers (picture TEXT, draft TEXT, first INTEGER, count INTEGER, PRIMARY KEY (picture, draft));
CREATE TABLE requests (token TEXT PRIMARY KEY, content TEXT);
CREATE TABLE vocabularies (id TEXT PRIMARY KEY, content TEXT);
CREATE TABLE hashes (path BLOB PRIMARY KEY, stamp TEXT, picture TEXT)
"""
_ADDED_IN_VERSION_2 = """
CREATE TABLE drafts (picture TEXT, detector TEXT, key TEXT, vocabulary TEXT, scene BLOB, UNIQUE (picture, detector))
"""
_TABLES_BY_PICTURE = ("statements", "changes", "numbers", "drafts")


class PictureRecord(NamedTuple):
    """A row of the table `pictures`."""

    id: str
    name: str
    file: str
    """The name of the project's copy, in originals/."""
    size: int
    """The size of that file in bytes."""
    state: str
    revision: int
    """It rises with each change to the picture's statements."""


def id_of_content(content: bytes) -> str:
    """Return the id of a picture, which is the start of the SHA-256 of its file's content."""
    return hashlib.sha256(content).hexdigest()[:24]


class Project:
    """An open project, which threads may use at the same time. A parameter `picture` of type `str` is a picture's id.

    With `create`, a missing project is made and one of an earlier version is upgraded. Without it, the project must
    exist and is meant only to be read. Raises `NsvqaError` if it cannot be opened.

    Attributes:
        folder: The project's folder.
        vocabulary: A function that returns a stored vocabulary, given the key under which it was stored.
    """

    def __init__(self, folder: Path, create: bool = True) -> None:
        self.folder = folder.expanduser().absolute()
        self._lock = threading.RLock()
        if not (create or (self.folder / DATABASE_FILE).is_file()):
            raise NsvqaError(f"There is no project in {folder}. `nsvqa serve` names its folder when it starts.")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._sql = sqlite3.connect(
                self.folder / DATABASE_FILE, timeout=30, isolation_level=None, check_same_thread=False
            )
            self._sql.execute("PRAGMA synchronous = FULL")
            if self._version() < VERSION and create:
                self._upgrade()
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise NsvqaError(f"Cannot open {self.folder / DATABASE_FILE}: {cause}. Name another --project.") from None
        self.vocabulary = lru_cache(16)(self._read_vocabulary)
        self._parse_scene = lru_cache(8)(scene_from_json)

    def _version(self) -> int:
        """Return the database's version, which is 0 if it is empty. Another program's, or a newer one, is refused."""
        if not self.rows("SELECT 1 FROM sqlite_master"):
            return 0
        if self.rows("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise NsvqaError(f"{self.folder / DATABASE_FILE} is another program's. Name another --project.")
        version = int(self.rows("PRAGMA user_version")[0][0])
        if version > VERSION:
            raise NsvqaError(f"The project in {self.folder} is of a newer format. Upgrade nsvqa.")
        return version

    def _upgrade(self) -> None:
        """Create the tables that the database lacks."""
        with self.transaction():  # The version is read again, since another server may have come first.
            migrations = [_VERSION_1_TABLES, _ADDED_IN_VERSION_2][self._version() :]
            pragmas = f"PRAGMA application_id = {_APPLICATION_ID}", f"PRAGMA user_version = {VERSION}"
            for statement in ";".join([*migrations, *pragmas]).split(";"):
                self.rows(statement)

    def close(self) -> None:
        """Close the database."""
        with self._lock:
            self._sql.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        """Run one SQL statement with these parameters, and return its rows. Raises `NsvqaError` if it fails."""
        with self._lock:
            try:
                return self._sql.execute(query, values).fetchall()
            except sqlite3.Error as error:
                raise database_error(error, self.folder) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Run the block in a transaction, so that all of it is stored or none. A nested block joins the outer one."""
        with self._lock:
            if self._sql.in_transaction:
                yield
                return
            try:
                self.rows("BEGIN IMMEDIATE")
                yield
                self.rows("COMMIT")
            finally:
                self._sql.rollback()

    def pictures(self) -> list[PictureRecord]:
        """Return all the pictures, in the order in which they were added."""
        return [PictureRecord(*row) for row in self.rows("SELECT * FROM pictures ORDER BY rowid")]

    def picture(self, picture: str) -> PictureRecord | None:
        """Return the picture with this id, or None."""
        return next((PictureRecord(*row) for row in self.rows("SELECT * FROM pictures WHERE id = ?", picture)), None)

    def file_of(self, picture: PictureRecord) -> Path:
        """Return the path of the project's copy of a picture."""
        return self.folder / "originals" / Path(picture.file).name

    def keep(self, content: bytes, name: str, suffix: str) -> str:
        """Add a picture to the project with a copy of its file, unless it is there already, and return its id."""
        picture_id = id_of_content(content)
        record = PictureRecord(picture_id, name, picture_id + suffix.lower(), len(content), NEW, revision=0)
        with self.transaction():
            file = self.file_of(self.picture(picture_id) or record)
            if not file.is_file():
                self._write_copy(file, content)
            self.rows("INSERT OR IGNORE INTO pictures VALUES (?, ?, ?, ?, ?, ?)", *record)
        return picture_id

    def _write_copy(self, file: Path, content: bytes) -> None:
        """Write a file atomically and durably. Raises `NotStored` if the disk refuses."""
        try:
            with atomic_file(file) as scratch, scratch.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
        except NsvqaError as error:
            if isinstance(error.__context__, OSError):
                raise file_error(error.__context__, self.folder) from None
            raise

    def remove(self, picture: PictureRecord) -> None:
        """Delete the project's copy of a picture, and all the work on it."""
        with self.transaction():
            self.rows("DELETE FROM pictures WHERE id = ?", picture.id)
            for table in _TABLES_BY_PICTURE:
                self.rows(f"DELETE FROM {table} WHERE picture = ?", picture.id)
        try:
            self.file_of(picture).unlink(missing_ok=True)
        except OSError as error:
            raise NsvqaError(f"Cannot delete {self.file_of(picture)}: {error.strerror}. Delete it by hand.") from None

    def store_draft(self, picture: str, detector: str, draft: Draft) -> None:
        """Store the scene that a person has begun to correct, unless the picture has one by this detector."""
        if detector not in self.draft_detectors(picture):
            row = picture, detector, draft.key, self.store_vocabulary(draft.vocabulary), scene_to_json(draft.scene)
            self.rows("INSERT INTO drafts VALUES (?, ?, ?, ?, ?)", *row)

    def draft_detectors(self, picture: str) -> list[str]:
        """Return the detectors whose drafts of the picture are stored."""
        return [detector for (detector,) in self.rows("SELECT detector FROM drafts WHERE picture = ?", picture)]

    def draft(self, picture: str, detector: str) -> Draft:
        """Return a stored draft, with its objects numbered from 0."""
        query = "SELECT key, vocabulary, scene FROM drafts WHERE picture = ? AND detector = ?"
        [(key, vocabulary, content)] = self.rows(query, picture, detector)
        scene = self._parse_scene(content)
        return Draft(scene, self.vocabulary(vocabulary), range(len(scene.objects)), key)

    def statements(self, picture: str) -> dict[Key, Any]:
        """Return the picture's statements that are not retracted, in the order in which they were first made."""
        query = "SELECT key, value FROM statements WHERE picture = ? AND value != 'null' ORDER BY rowid"
        return {tuple(json.loads(key)): json.loads(value) for key, value in self.rows(query, picture)}

    def object_numbers(self, picture: str, draft_key: str, count: int) -> range:
        """Return the numbers of a draft's `count` objects, which are reserved at the first call.

        They are the same each time, and no other object of the picture ever has them. For objects that are added by
        hand, `draft_key` is the request's token.
        """
        query = "SELECT first FROM numbers WHERE picture = ? AND draft = ?"
        if not self.rows(query, picture, draft_key):
            with self.transaction():
                [(first,)] = self.rows("SELECT coalesce(max(first + count), 0) FROM numbers WHERE picture = ?", picture)
                self.rows("INSERT OR IGNORE INTO numbers VALUES (?, ?, ?, ?)", picture, draft_key, first, count)
        [(first,)] = self.rows(query, picture, draft_key)
        return range(first, first + count)

    def has_seen_request(self, token: str) -> bool:
        """Return whether the request with this token has been acted on."""
        return bool(self.rows("SELECT 1 FROM requests WHERE token = ?", token))

    def record_request(self, token: str, content: str = "") -> bool:
        """Record a request's token, and return whether it is new. That lets a request that is sent twice act once."""
        with self.transaction():
            is_new = not self.has_seen_request(token)
            self.rows("INSERT OR IGNORE INTO requests VALUES (?, ?)", token, content)
        return is_new

    def store_vocabulary(self, vocabulary: Vocabulary) -> str:
        """Store a vocabulary, and return its key."""
        content = msgspec.json.encode(vocabulary).decode()
        self.rows("INSERT OR IGNORE INTO vocabularies VALUES (?, ?)", digest(content), content)
        return digest(content)

    def _read_vocabulary(self, key: str) -> Vocabulary:
        [(content,)] = self.rows("SELECT content FROM vocabularies WHERE id = ?", key)
        return vocabulary_from_fields(json.loads(content))
