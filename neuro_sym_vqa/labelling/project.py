"""A project: a folder with an SQLite file of statements, and a copy of each picture that has any.

Pictures are known by their content. What a method has returned from is on the disk.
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
from neuro_sym_vqa.storage.atomic_files import replacing
from neuro_sym_vqa.storage.files import digest

FILE, VERSION = "project.sqlite", 2
NEW, DRAFT, FINISHED = "new", "draft", "done"

_APPLICATION = int.from_bytes(b"nsvq")
_TABLES = """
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


class Picture(NamedTuple):
    id: str
    name: str
    file: str
    size: int
    state: str
    revision: int


def id_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


class Project:
    def __init__(self, folder: Path, create: bool = True) -> None:
        """Without `create` the project is only to be read, so one of an earlier version is not upgraded."""
        self.folder, self._lock = folder.expanduser().absolute(), threading.RLock()
        if not (create or (self.folder / FILE).is_file()):
            raise NsvqaError(f"There is no project in {folder}. `nsvqa serve` names its folder when it starts.")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._sql = sqlite3.connect(self.folder / FILE, timeout=30, isolation_level=None, check_same_thread=False)
            self._sql.execute("PRAGMA synchronous = FULL")
            if self._version() < VERSION and create:
                self._upgrade()
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise NsvqaError(f"Cannot open {self.folder / FILE}: {cause}. Name another --project.") from None
        self.vocabulary, self._parse_scene = lru_cache(16)(self._vocabulary), lru_cache(8)(scene_from_json)

    def _version(self) -> int:
        """Return the file's version, which is 0 if it is empty. A file that this release cannot use is refused."""
        if not self.rows("SELECT 1 FROM sqlite_master"):
            return 0
        if self.rows("PRAGMA application_id") != [(_APPLICATION,)]:
            raise NsvqaError(f"{self.folder / FILE} is another program's. Name another --project.")
        if (version := int(self.rows("PRAGMA user_version")[0][0])) > VERSION:
            raise NsvqaError(f"The project in {self.folder} is of a newer format. Upgrade nsvqa.")
        return version

    def _upgrade(self) -> None:
        with self.writing():  # The version is read again, since another server may have come first.
            steps = [_TABLES, _ADDED_IN_VERSION_2][self._version() :]
            marks = f"PRAGMA application_id = {_APPLICATION}", f"PRAGMA user_version = {VERSION}"
            for statement in ";".join([*steps, *marks]).split(";"):
                self.rows(statement)

    def close(self) -> None:
        with self._lock:
            self._sql.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            try:
                return self._sql.execute(query, values).fetchall()
            except sqlite3.Error as error:
                raise database_error(error, self.folder) from None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block is stored, or none of it."""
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

    def pictures(self) -> list[Picture]:
        return [Picture(*row) for row in self.rows("SELECT * FROM pictures ORDER BY rowid")]

    def picture(self, picture: str) -> Picture | None:
        return next((Picture(*row) for row in self.rows("SELECT * FROM pictures WHERE id = ?", picture)), None)

    def file_of(self, picture: Picture) -> Path:
        return self.folder / "originals" / Path(picture.file).name

    def keep(self, content: bytes, name: str, suffix: str) -> str:
        kept = Picture(picture := id_of(content), name, picture + suffix.lower(), len(content), NEW, 0)
        with self.writing():
            if not (file := self.file_of(self.picture(picture) or kept)).is_file():
                try:
                    with replacing(file) as scratch, scratch.open("wb") as stream:
                        stream.write(content)
                        stream.flush()
                        os.fsync(stream.fileno())
                except NsvqaError as error:
                    cause = error.__context__
                    raise file_error(cause, self.folder) if isinstance(cause, OSError) else error from None
            self.rows("INSERT OR IGNORE INTO pictures VALUES (?, ?, ?, ?, ?, ?)", *kept)
        return picture

    def remove(self, picture: Picture) -> None:
        """Delete the project's copy of a picture, and all that was said of it."""
        with self.writing():
            self.rows("DELETE FROM pictures WHERE id = ?", picture.id)
            for table in _TABLES_BY_PICTURE:
                self.rows(f"DELETE FROM {table} WHERE picture = ?", picture.id)
        try:
            self.file_of(picture).unlink(missing_ok=True)
        except OSError as error:
            raise NsvqaError(f"Cannot delete {self.file_of(picture)}: {error.strerror}. Delete it by hand.") from None

    def keep_draft(self, picture: str, detector: str, draft: Draft) -> None:
        """Store the scene that a person has begun to correct, unless the picture has one by this detector."""
        if detector not in self.detectors(picture):
            row = picture, detector, draft.key, self.keep_vocabulary(draft.vocabulary), scene_to_json(draft.scene)
            self.rows("INSERT INTO drafts VALUES (?, ?, ?, ?, ?)", *row)

    def detectors(self, picture: str) -> list[str]:
        """Return the detectors whose drafts of the picture are stored."""
        return [detector for (detector,) in self.rows("SELECT detector FROM drafts WHERE picture = ?", picture)]

    def draft(self, picture: str, detector: str) -> Draft:
        """Return a stored draft, with its objects numbered from 0."""
        query = "SELECT key, vocabulary, scene FROM drafts WHERE picture = ? AND detector = ?"
        [(key, vocabulary, content)] = self.rows(query, picture, detector)
        scene = self._parse_scene(content)
        return Draft(scene, self.vocabulary(vocabulary), range(len(scene.objects)), key)

    def statements(self, picture: str) -> dict[Key, Any]:
        """In the order in which they were first made."""
        query = "SELECT key, value FROM statements WHERE picture = ? AND value != 'null' ORDER BY rowid"
        return {tuple(json.loads(key)): json.loads(value) for key, value in self.rows(query, picture)}

    def numbers(self, picture: str, draft: str, count: int) -> range:
        """For a draft's objects. They are the same each time, and no other object of the picture ever has them."""
        query = "SELECT first FROM numbers WHERE picture = ? AND draft = ?"
        if not self.rows(query, picture, draft):
            with self.writing():
                [(first,)] = self.rows("SELECT coalesce(max(first + count), 0) FROM numbers WHERE picture = ?", picture)
                self.rows("INSERT OR IGNORE INTO numbers VALUES (?, ?, ?, ?)", picture, draft, first, count)
        [(first,)] = self.rows(query, picture, draft)
        return range(first, first + count)

    def has_seen(self, token: str) -> bool:
        """Return whether the request with this token has been acted on."""
        return bool(self.rows("SELECT 1 FROM requests WHERE token = ?", token))

    def is_first(self, token: str, content: str = "") -> bool:
        """Notes a request, so that one that is sent twice acts once."""
        with self.writing():
            is_new = not self.has_seen(token)
            self.rows("INSERT OR IGNORE INTO requests VALUES (?, ?)", token, content)
        return is_new

    def keep_vocabulary(self, vocabulary: Vocabulary) -> str:
        content = msgspec.json.encode(vocabulary).decode()
        self.rows("INSERT OR IGNORE INTO vocabularies VALUES (?, ?)", digest(content), content)
        return digest(content)

    def _vocabulary(self, key: str) -> Vocabulary:
        [(content,)] = self.rows("SELECT content FROM vocabularies WHERE id = ?", key)
        return vocabulary_from_fields(json.loads(content))
