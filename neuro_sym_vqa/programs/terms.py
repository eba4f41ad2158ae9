"""`Term`, a piece of query-language text, from which the meanings of steps are put together."""

from keyword import iskeyword
from typing import NamedTuple

from neuro_sym_vqa.logic.printer import string_literal
from neuro_sym_vqa.logic.table import BOX_MEASURES, OTHER_MEASURES

EVERYTHING = "objects()"
NO_UPPER_LIMIT = 99_999
"""The upper limit that a step gives for a count that has none."""


class Term(NamedTuple):
    """The text of an expression.

    A term that filters objects also keeps its `source` and `conditions`, so that a further condition joins the same
    comprehension and does not nest another.
    """

    text: str
    is_object: bool = False
    """Whether it is one object, and not a list."""
    source: str = ""
    conditions: tuple[str, ...] = ()

    def __format__(self, form: str) -> str:
        """Return the text in brackets, or as a list of one if it is an object.

        With the format "each", a filter is a bare generator, to be the only argument of a call.
        """
        if form == "each" and self.source:
            return self.text[1:-1]
        return f"[{self.text}]" if self.is_object else f"({self.text})"

    def where(self, condition: str) -> "Term":
        """Return the objects `x` of this list that meet a condition."""
        source = self.source or f"{self}"
        conditions = (*self.conditions, f"({condition})")
        return Term(f"[x for x in {source} if {' and '.join(conditions)}]", False, source, conditions)

    def membership_test(self, among: "Term") -> str:
        """Return the condition that an object `x` of `among` is in this list.

        If this list filters the same source, or all objects, the condition is just its further conditions.
        """
        has_same_source = self.source in (f"({EVERYTHING})", among.source or f"{among}")
        further = [condition for condition in self.conditions if condition not in among.conditions]
        return " and ".join(further) if has_same_source and further else f"x in {self}"

    def any_satisfies(self, condition: str) -> str:
        """Return the test that one of these objects meets a condition, in which it is written as `{y}`."""
        if self.is_object:
            return condition.replace("{y}", self.text)
        return f"any({condition.replace('{y}', 'y')} for y in {self})"


def attribute_access(thing: str, attribute: str) -> str:
    """Return `x.color`, or `x["fill level"]` if the attribute is not an identifier or has the name of a measure."""
    is_identifier = attribute.isascii() and attribute.isidentifier() and not iskeyword(attribute)
    if is_identifier and attribute not in (*BOX_MEASURES, *OTHER_MEASURES):
        return f"{thing}.{attribute}"
    return f"{thing}[{string_literal(attribute)}]"


def list_literal(words: list[str]) -> str:
    """Return words as a list of strings. The language has no empty literal, so no words give `[""]`."""
    return f"[{', '.join(map(string_literal, words or ['']))}]"
