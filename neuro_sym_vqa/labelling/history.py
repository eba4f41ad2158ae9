"""`History`: storing changes to a picture's statements, with undo, redo and conflict detection.

Each stored change raises the picture's revision. A request names the revision that its author last saw, so a change
never silently replaces a newer one of someone else's. It is stored as a conflict, for a person to resolve.
"""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling.project import DRAFT, FINISHED, NEW, Project
from neuro_sym_vqa.labelling.statements import (
    ANCHOR,
    ANSWER,
    CONFLICT,
    DETECTOR,
    DONE,
    EXISTS,
    FORGOTTEN,
    QUESTION,
    Key,
    Statements,
    describe_statements,
    objects_of,
)

_BOOKKEEPING_KINDS = (ANCHOR, DETECTOR[0])
"""These kinds of statement are not a person's work, so a picture that has no others still counts as new."""
_PERMANENT_KINDS = (*_BOOKKEEPING_KINDS, QUESTION)
"""These kinds of statement never conflict, and are not undone."""


class Outdated(NsvqaError):
    """The picture has changed since the person saw it."""


class Writer(NamedTuple):
    """Who makes a change, and what they had seen."""

    author: str
    """Each author has their own undo history."""
    tab: str
    """Changes from one browser tab never conflict with each other."""
    revision: int
    """The last revision that the tab had shown when the person acted."""


class Change(NamedTuple):
    """One step of undo: the values of some statements before and after it."""

    id: int
    gesture: str | None
    before: Statements
    after: Statements


def as_pairs(statements: Statements) -> list[Any]:
    """Return statements as a list of [key, value], since a JSON object cannot have tuples as keys."""
    return [[list(key), value] for key, value in statements.items()]


def from_pairs(pairs: Iterable[Any]) -> dict[Key, Any]:
    """Return the statements that `as_pairs` was given."""
    return {tuple(key): value for key, value in pairs}


def _conflicting_keys(new: Statements, unseen: Iterable[Key]) -> list[Key]:
    """Return the unseen statements that `new` would replace, or whose object or question it would remove."""
    deleted_objects = {key[1] for key, value in new.items() if key[0] == EXISTS and value is False}
    lost_answers = {(ANSWER, key[1]) for key, value in new.items() if key[0] == FORGOTTEN and value}
    return [key for key in unseen if key in new or key in lost_answers or deleted_objects.intersection(objects_of(key))]


class History:
    """One writer's access to one picture's statements. Call the methods that write inside a project's transaction."""

    def __init__(self, project: Project, picture: str, writer: Writer) -> None:
        self._project = project
        self._picture = picture
        self._writer = writer

    def unseen_keys(self) -> set[Key]:
        """Return the keys of the statements that other tabs have changed since the writer's revision."""
        query = "SELECT key FROM statements WHERE picture = ? AND revision > ? AND tab != ?"
        rows = self._project.rows(query, self._picture, self._writer.revision, self._writer.tab)
        return {tuple(json.loads(key)) for (key,) in rows}

    def change(self, new: Statements, token: str, gesture: str | None = None) -> None:
        """Store new statements as one step of undo, or hold them back as a conflict whose id is `token`.

        Consecutive changes with the same `gesture`, such as the key presses that move a box, are undone together.
        """
        stored = self._project.statements(self._picture)
        changed = {key: value for key, value in new.items() if stored.get(key) != value}
        permanent = {key: value for key, value in changed.items() if key[0] in _PERMANENT_KINDS}
        undoable = {key: value for key, value in changed.items() if key not in permanent}
        conflicting = _conflicting_keys(undoable, self.unseen_keys())
        if conflicting:
            theirs = describe_statements({key: stored.get(key) for key in conflicting}) or "it is as it was found"
            self._store(permanent | {(CONFLICT, token): {"theirs": theirs, "statements": as_pairs(undoable)}})
            return
        self._store(permanent | undoable)
        if undoable:
            self._push_undo_step({key: stored.get(key) for key in undoable}, undoable, gesture)

    def next_to_undo(self) -> Change | None:
        """Return the author's latest change that is not undone."""
        return self._first_change("NOT undone ORDER BY id DESC")

    def next_to_redo(self) -> Change | None:
        """Return the change that the author undid last."""
        return self._first_change("undone ORDER BY id ASC")

    def undo(self) -> str | None:
        """Undo the author's latest change. If someone else has changed it since, drop it and return a notice."""
        change = self.next_to_undo()
        return self._switch(change, change.before, is_undone=True) if change else None

    def redo(self) -> str | None:
        """Redo the change that was undone last. If someone else has changed it since, drop it and return a notice."""
        change = self.next_to_redo()
        return self._switch(change, change.after, is_undone=False) if change else None

    def _first_change(self, condition_and_order: str) -> Change | None:
        query = "SELECT id, gesture, before, after FROM changes WHERE picture = ? AND author = ?"
        rows = self._project.rows(f"{query} AND {condition_and_order} LIMIT 1", self._picture, self._writer.author)
        if not rows:
            return None
        [(change_id, gesture, before, after)] = rows
        return Change(change_id, gesture, from_pairs(json.loads(before)), from_pairs(json.loads(after)))

    def _push_undo_step(self, before: dict[Key, Any], after: dict[Key, Any], gesture: str | None) -> None:
        """Record a step of undo, merged with the last one if that has the same gesture. Nothing is left to redo."""
        author = self._writer.author
        last = self.next_to_undo()
        self._project.rows("DELETE FROM changes WHERE picture = ? AND author = ? AND undone", self._picture, author)
        if gesture and last and last.gesture == gesture:
            before = before | dict(last.before)
            after = dict(last.after) | after
            self._project.rows("DELETE FROM changes WHERE id = ?", last.id)
        row = self._picture, author, gesture, json.dumps(as_pairs(before)), json.dumps(as_pairs(after))
        self._project.rows("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, 0)", *row)

    def _switch(self, change: Change, target: Statements, *, is_undone: bool) -> str | None:
        """Set a change's statements to `target`, which is its `before` or its `after`, unless others changed them."""
        stored = self._project.statements(self._picture)
        expected = change.after if is_undone else change.before
        by_others = {key: stored.get(key) for key in expected if stored.get(key) not in (expected[key], target[key])}
        if by_others:
            self._project.rows("DELETE FROM changes WHERE id = ?", change.id)
            return f"That step is skipped, since someone else has changed it: {describe_statements(by_others)}."
        self._store(target)
        self._project.rows("UPDATE changes SET undone = ? WHERE id = ?", is_undone, change.id)
        return None

    def _store(self, statements: Statements) -> None:
        """Write statements under a new revision, and update the picture's state."""
        if not statements:
            return
        self._project.rows("UPDATE pictures SET revision = revision + 1 WHERE id = ?", self._picture)
        [(revision,)] = self._project.rows("SELECT revision FROM pictures WHERE id = ?", self._picture)
        upsert = (
            "INSERT INTO statements VALUES (?, ?, ?, ?, ?) ON CONFLICT (picture, key) "
            "DO UPDATE SET value = excluded.value, revision = excluded.revision, tab = excluded.tab"
        )
        for key, value in statements.items():
            self._project.rows(upsert, self._picture, json.dumps(key), json.dumps(value), revision, self._writer.tab)
        state = _picture_state(self._project.statements(self._picture))
        self._project.rows("UPDATE pictures SET state = ? WHERE id = ?", state, self._picture)


def _picture_state(statements: Statements) -> str:
    if DONE in statements:
        return FINISHED
    return DRAFT if any(key[0] not in _BOOKKEEPING_KINDS for key in statements) else NEW
