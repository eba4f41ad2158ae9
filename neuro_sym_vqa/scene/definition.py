"""A word that a vocabulary defines by a program, such as `x is tiny: x.area < 32 * 32`."""

import re
from typing import NamedTuple

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.words import as_words

_HEAD = re.compile(r"\s*(\w+)\s+(is\s+(?:an?\s+)?)?(.+?)\s*")


class Definition(NamedTuple):
    """A user's word for a relation of two objects, or for a property of one, with its meaning in the query language."""

    word: str
    variables: tuple[str, ...]
    """The names by which `body` refers to the one or two objects."""
    body: str
    """A program in the query language."""

    @classmethod
    def read(cls, head: str, body: object) -> "Definition":
        """Parse an entry whose `head` is like "a wearing b" or "x is tiny". Raise `NsvqaError` if it is malformed."""
        parts = _HEAD.fullmatch(head)
        if not isinstance(body, str) or not parts:
            raise NsvqaError(f'Write the definition of "{head}" as `a wearing b: PROGRAM` or `x is tiny: PROGRAM`.')
        subject, copula, predicate = parts.groups()
        word, _, last = predicate.rpartition(" ")
        # The last word of "a is near b" is a variable and that of "x is very small" is not. The body tells which.
        is_variable = not copula or re.search(rf"(?<![\w\"'.]){re.escape(last)}(?![\w\"'(])", body)
        if word and is_variable:
            return cls(as_words(word), (subject, last), body)
        return cls(as_words(predicate), (subject,), body)

    @property
    def head(self) -> str:
        """The key under which a file has this definition, such as "a wearing b"."""
        first, *second = self.variables
        return f"{first} {self.word} {second[0]}" if second else f"{first} is {self.word}"
