"""The SQLite file of a served model's replies. They cost money, so they are kept as user data and never deleted."""

import json
import os
import sqlite3
import threading
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_data_path

from neuro_sym_vqa import NsvqaError
from nsvqa_openai.completion import Reply
from nsvqa_openai.logprobs import short_answer

_MIGRATIONS = (
    ["CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, server, model, prompt, picture, reply)"],
    [
        "ALTER TABLE replies ADD COLUMN listing TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE replies ADD COLUMN generation INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX replies_by_model ON replies (server, model, listing, generation)",
    ],
)
"""The statements that lead from each version of the file to the next."""

VERSION = len(_MIGRATIONS)

_LOCK_TIMEOUT = 60  # seconds


class Origin(NamedTuple):
    """Which of the models that have had one URL and name gave a reply."""

    listing: str
    """What the server said of the model, in its listing or else in a completion.

    It is empty if it said nothing, and in version 1.
    """
    generation: int = 0
    """How often `reuse=never` had started that model's replies afresh."""


class Store:
    """The stored replies of one model name at one URL."""

    def __init__(self, server: str, model: str) -> None:
        self.file = Path(os.environ.get("NSVQA_REPLIES") or user_data_path("nsvqa") / "replies.sqlite").expanduser()
        self._server = server
        self._model = model
        self._lock = threading.Lock()
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                self.file, timeout=_LOCK_TIMEOUT, isolation_level=None, check_same_thread=False
            )
            if self._version() < VERSION:
                self._migrate()
        except (OSError, sqlite3.Error) as error:
            raise self._storage_error(error) from None

    def _version(self) -> int:
        """Return the file's format version, or raise `NsvqaError` if it is newer than this code."""
        version: int = self._execute("PRAGMA user_version")[0][0]
        if version > VERSION:
            raise NsvqaError(f"{self.file} is of a newer format. Upgrade nsvqa.")
        return version

    def _migrate(self) -> None:
        """Upgrade the file in one transaction. Its version is read again, since another process may have come first."""
        with self._connection:
            self._execute("BEGIN IMMEDIATE")
            for statements in _MIGRATIONS[self._version() :]:
                for statement in statements:
                    self._execute(statement)
            self._execute(f"PRAGMA user_version = {VERSION}")

    def _storage_error(self, error: Exception) -> NsvqaError:
        return NsvqaError(f"Cannot keep replies in {self.file}: {error}. Set NSVQA_REPLIES to another file.")

    def _execute(self, query: str, *values: object) -> list[Any]:
        """Run one SQL statement under the lock, and return its rows."""
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise self._storage_error(error) from None

    def origins(self) -> list[Origin]:
        """Return the latest generation of each model that has replies, ending with the model that replied last."""
        query = """SELECT listing, max(generation) FROM replies WHERE server = ? AND model = ?
                   GROUP BY listing ORDER BY max(rowid)"""
        return [Origin(*row) for row in self._execute(query, self._server, self._model)]

    def get(self, key: str) -> Reply | None:
        """Return the reply that is stored under `key`, or None."""
        rows = self._execute("SELECT reply FROM replies WHERE key = ?", key)
        return _decode(rows[0][0]) if rows else None

    def put(self, key: str, origin: Origin, prompt: str, pictures: str, reply: Reply) -> None:
        """Store a reply under `key`. `pictures` is the digests of the request's pictures."""
        fields = {name: value for name, value in reply._asdict().items() if name != "description"}
        row = (key, self._server, self._model, prompt, pictures, json.dumps(fields), *origin)
        self._execute("REPLACE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row)


def _decode(stored: str) -> Reply:
    """Return the reply in a stored JSON text, of any version."""
    fields = json.loads(stored)
    if first_tokens := fields.pop("firsts", None):
        fields["probabilities"] = _from_first_tokens(fields["text"], first_tokens)
    return Reply(**fields)


def _from_first_tokens(text: str, first_tokens: dict[str, float]) -> dict[str, float] | None:
    """Return the answers' probabilities in a reply of version 1, which has those of the first token that was generated.

    That may have been a token of thinking, so they are trusted only if the likeliest one is how the answer starts.
    """
    answer = short_answer(text)
    likeliest = max(first_tokens, key=first_tokens.__getitem__)
    if not (short_answer(likeliest) and answer.startswith(short_answer(likeliest))):
        return None
    probabilities: dict[str, float] = {}
    for token, probability in first_tokens.items():
        token_answer = answer if token == likeliest else short_answer(token)
        probabilities[token_answer] = probabilities.get(token_answer, 0) + probability
    return probabilities
