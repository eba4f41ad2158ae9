"""Statements: what people have said about one picture, as a mapping from keys to JSON values.

A key is a tuple that starts with the statement's kind. The value None retracts a statement. For example, this says
that object 3 was deleted and that object 5 is red:

    {("there", 3): False, ("value", 5, "color"): ["red"]}

An object's *number* identifies it for good, unlike its index in a scene. Boxes are scaled to a picture of width
`FRAME_WIDTH`, so that they hold for a copy of any size. Projects store the keys and values, which must not change.
"""

from collections.abc import Iterator, Mapping
from typing import Any

Key = tuple[Any, ...]
Statements = Mapping[Key, Any]

ANCHOR = "anchor"
"""(ANCHOR, number): the object as it was when first edited, by which it is found again in another detector's draft."""
EXISTS = "there"
"""(EXISTS, number): True if the object was added or restored, and False if it was deleted."""
BOX = "box"
"""(BOX, number): the object's x, y, width and height."""
VALUE = "value"
"""(VALUE, number, attribute or "name"): a list of values, which may be empty."""
LINK = "link"
"""(LINK, subject's number, relation, object's number): whether the relation holds."""
QUESTION = "question"
"""(QUESTION, id): the question's `text`, and the id of the question that it comes `after`."""
FORGOTTEN = "forgotten"
"""(FORGOTTEN, question's id): True if the question was removed."""
ANSWER = "answer"
"""(ANSWER, question's id): the fields of a `TrueAnswer`."""
REMOVED = "removed"
"""(REMOVED, id): the text of a `SceneLabel`, such as a crowd, that was removed."""
CONFLICT = "conflict"
"""(CONFLICT, id): the `statements` that were held back because someone else's came first, and `theirs` in words."""

# A picture has at most one of each of these, so they are whole keys.
DETECTOR = ("detector",)
"""The detector whose draft is being corrected. The project stores that draft."""
SCENE = ("scene",)
"""The true `scene`, its objects' `numbers` and the key of its draft's `vocabulary`. It replaces the draft."""
DONE = ("done",)
"""True if the picture is marked done."""


def of_kind(statements: Statements, kind: str) -> Iterator[tuple[Any, ...]]:
    """Yield each statement of a kind as the rest of its key followed by its value, such as (number, box)."""
    return ((*key[1:], value) for key, value in statements.items() if key[0] == kind and value is not None)


def objects_of(key: Key) -> tuple[int, ...]:
    """Return the numbers of the objects that a statement corrects."""
    if key[0] == LINK:
        return key[1], key[3]
    return (key[1],) if key[0] in (EXISTS, BOX, VALUE) else ()


def describe_statements(statements: Statements) -> str:
    """Return statements in plain English, such as "object 3 is deleted; the color of object 5 is red"."""
    clauses = (_describe(key, value) for key, value in statements.items())
    return "; ".join(dict.fromkeys(clause for clause in clauses if clause))


def _describe(key: Key, value: Any) -> str | None:
    """Return one statement as a clause, or None for one that is not worth showing."""
    if key == DONE:
        return "the picture is done" if value else "the picture is a draft"
    if value is None:
        return None
    match key:
        case ("there", number):
            return f"object {number} is {'there' if value else 'deleted'}"
        case ("box", number):
            return f"object {number} is at {', '.join(f'{side:.0f}' for side in value)}"
        case ("value", number, attribute):
            return f"the {attribute} of object {number} is {' and '.join(value) or 'removed'}"
        case ("link", subject, relation, target):
            return f"{subject} is {'' if value else 'not '}{relation} {target}"
        case ("removed", _):
            return f"the {value} is removed"
        case ("answer", _):
            return f'"{value["question"]}" has the answer {value["answer"]}'
    return "a question is removed" if key[0] == FORGOTTEN else None
