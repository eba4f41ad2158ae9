"""`OPERATIONS`, the table of everything that a step can do. English and CLEVR's stored programs are both read as these.

To add an operation, give it an entry here, and a grammar rule that builds it.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs import step_definitions as definitions
from neuro_sym_vqa.programs.terms import Term

WRITTEN = "expression"
"""The one step of a program that was written in the query language. Its arguments are its text and its type."""
CORNERS = ("front left", "front right", "behind left", "behind right")


class Operation(NamedTuple):
    """An operation's signature, its meaning in the query language, and its wording in English."""

    parameters: tuple[str, ...]
    """The kind of each fixed argument, such as "attribute" or "number"."""
    inputs: tuple[Type, ...]
    output: Type
    meaning: str | Callable[..., Term]
    """Its text in the query language, or a function that makes it. Numbered fields are the arguments, then inputs."""
    phrase: str = ""
    """Its result in English, with the same fields and the formats of `NounPhrase`.

    For an operation that selects objects, this is only the words after their noun, such as "hidden by {2:a}". It is
    empty if `step_descriptions` has code for the operation.
    """
    from_scene: bool = False
    """Whether the first input may be left out. The objects are then taken from the whole scene."""


_SET, _NUMBER, _TRUTH, _VALUE = Type.OBJECTS, Type.NUMBER, Type.TRUTH, Type.TEXT

# Common inputs
_ONE_SET = (_SET,)
_TWO_SETS = (_SET, _SET)
_NUMBERS = (_NUMBER, _NUMBER)
_TRUTHS = (_TRUTH, _TRUTH)

# Common parameters
_ATTRIBUTE = ("attribute",)
_ATTRIBUTES = ("attributes",)
_CODE = ("wording", "code")

_CONDITIONAL = "{1} if {0} else {2}"
_CONDITIONAL_PHRASE = "{1}, where {0}"

OPERATIONS: Mapping[str, Operation] = {
    # CLEVR's own operations
    "scene": Operation((), (), _SET, "objects()"),
    "filter": Operation(("attribute", "value"), _ONE_SET, _SET, definitions.filter_by),
    "unique": Operation((), _ONE_SET, _SET, definitions.unique),
    "relate": Operation(("relation",), _TWO_SETS, _SET, definitions.relate, from_scene=True),
    "same": Operation(_ATTRIBUTE, _TWO_SETS, _SET, definitions.same, "with the same {0} as {2:a}", from_scene=True),
    "union": Operation((), _TWO_SETS, _SET, "{{x for x in {0} + {1}}}"),
    "intersect": Operation((), _TWO_SETS, _SET, definitions.intersect),
    "count": Operation((), _ONE_SET, _NUMBER, "count({0:each})", "the number of {0:plural}"),
    "exist": Operation((), _ONE_SET, _TRUTH, "any({0:each})"),
    "query": Operation(_ATTRIBUTE, _ONE_SET, _VALUE, definitions.query, "the {0} of {1:the}"),
    "equal": Operation(_ATTRIBUTE, (_VALUE, _VALUE), _TRUTH, definitions.equal, "{1} is the same as {2}"),
    "equal_integer": Operation((), _NUMBERS, _TRUTH, "{0} == {1}", "{0} is {1}"),
    "less_than": Operation((), _NUMBERS, _TRUTH, "{0} < {1}", "{0} is less than {1}"),
    "greater_than": Operation((), _NUMBERS, _TRUTH, "{0} > {1}", "{0} is more than {1}"),
    # The rest are not CLEVR's, and are for the questions that people write.
    "some": Operation((), _ONE_SET, _SET, "some({0:each})"),
    "exclude": Operation(("value",), _ONE_SET, _SET, definitions.exclude, "that is not {0}"),
    "verify": Operation(("value",), _TWO_SETS, _TRUTH, definitions.verify),
    "choose": Operation(("value", "value"), _TRUTHS, _VALUE, "choose({0}, {1}, {2}, {3})", "{0} or {1}"),
    "uniform": Operation(_ATTRIBUTE, _ONE_SET, _TRUTH, "uniform({1}, {0})", "{1:every} has the same {0}"),
    "common": Operation((), _TWO_SETS, _VALUE, "common_attribute({0}, {1})", "what {0:the} and {1:the} have in common"),
    "query_scene": Operation(("value",), (), _VALUE, definitions.query_scene, "the {0} of the scene"),
    "verify_scene": Operation(("value",), (), _TRUTH, definitions.verify_scene, "the scene is {0}"),
    "difference": Operation((), _TWO_SETS, _SET, definitions.difference),
    "sole": Operation((), _ONE_SET, _SET, "sole({0})"),
    "otherwise": Operation((), _TWO_SETS, _SET, "otherwise({0}, {1})"),
    "relate_all": Operation(("relation",), _ONE_SET, _SET, definitions.relate_all),
    "extreme": Operation(("direction", "number", "number"), _ONE_SET, _SET, definitions.extreme),
    "extreme_size": Operation(("way",), _ONE_SET, _SET, definitions.extreme_size),
    "size_beyond": Operation(("way",), _ONE_SET, _SET, definitions.size_beyond, "{0} than {1:every}"),
    "region": Operation(("side",), _ONE_SET, _SET, definitions.region, "toward the {0}"),
    "nearer": Operation((), _TWO_SETS, _SET, "beyond({0}, {1}, 1)", "nearer to {0:the} than {1:every} is"),
    "farther": Operation((), _TWO_SETS, _SET, "beyond({0}, {1}, -1)", "farther from {0:the} than {1:every} is"),
    "rather_near": Operation((), _TWO_SETS, _SET, "rather_near({0}, {1})", "nearer to {0:a} than to {1:every}"),
    "in_line": Operation((), _ONE_SET, _TRUTH, "in_line({0})", "{0:the} are in a line"),
    # For these six, the number is how many objects to pick, and 0 picks all that fit.
    "nearest": Operation(("number",), _TWO_SETS, _SET, definitions.nearest, "nearest to {2:a}"),
    "farthest": Operation(("number",), _TWO_SETS, _SET, definitions.farthest, "farthest from {2:the}"),
    "between": Operation(("number",), _TWO_SETS, _SET, definitions.between, "between {2:the}"),
    "hidden_by": Operation(("number",), _TWO_SETS, _SET, definitions.hidden_by, "hidden by {2:a}"),
    "hiding": Operation(("number",), _TWO_SETS, _SET, definitions.hiding, "hiding {2:a}"),
    "directly": Operation(("relation", "number"), _TWO_SETS, _SET, definitions.directly, "directly {0} {3:a}"),
    # Values across a set of objects
    "distinct": Operation(
        _ATTRIBUTE, _ONE_SET, _NUMBER, "count(values({1}, {0}))", "the number of different {0:plural} among {1:the}"
    ),
    "grouped": Operation(("attributes", "number", "number"), _ONE_SET, _SET, "grouped({3}, {0}, {1}, {2})"),
    "varied": Operation(
        ("attribute", "attribute", "number", "number"), _ONE_SET, _SET, "varied({4}, {0}, {1}, {2}, {3})"
    ),
    "commonest": Operation(_ATTRIBUTE, _ONE_SET, _SET, "commonest({1}, {0})", "with the most common {0}"),
    "rarest": Operation(_ATTRIBUTE, _ONE_SET, _SET, "rarest({1}, {0})", "with the rarest {0}"),
    "kin": Operation(
        _ATTRIBUTE, _TWO_SETS, _SET, "[x for x in {1} if x[{0}] in values({2}, {0})]", "with the {0} of {2:a}"
    ),
    "odd_one": Operation(_ATTRIBUTES, _ONE_SET, _SET, "odd_one({1}, {0})", "unlike the rest"),
    "pairs": Operation(
        _ATTRIBUTES, _ONE_SET, _NUMBER, "pairs({1}, {0})", "the number of pairs of {1:plural} with the same {0}"
    ),
    "in_common": Operation(_ATTRIBUTES, _ONE_SET, _VALUE, "in_common({1}, {0})", "what {1:the} have in common"),
    "likenesses": Operation(
        _ATTRIBUTES,
        _ONE_SET,
        _NUMBER,
        "count(shared({1}, {0}))",
        "the number of attributes that {1:the} have in common",
    ),
    "differences": Operation(
        _ATTRIBUTES, _ONE_SET, _VALUE, "differences({1}, {0})", "the attributes in which {1:the} differ"
    ),
    "every_value": Operation(
        _ATTRIBUTE, _ONE_SET, _VALUE, "listed(sorted(some(values({1}, {0}))))", "the {0:plural} of {1:the}"
    ),
    "listed": Operation(
        (), _ONE_SET, _VALUE, "listed(x.name for x in sorted({0}, key=lambda x: (x.x, x.y)))", "the list of {0:the}"
    ),
    "where": Operation((), _ONE_SET, _VALUE, "place({0}[0])", "the position of {0:the}"),
    "bulk": Operation((), _ONE_SET, _NUMBER, "sum(round(1000 * x.volume) for x in {0})", "the total volume of {0:the}"),
    "absent": Operation(
        ("attribute", "values"), _ONE_SET, _VALUE, definitions.absent, "the {0} that none of {2:the} has"
    ),
    "all": Operation((), _TWO_SETS, _TRUTH, definitions.all_among),
    "exactly": Operation(("number",), _ONE_SET, _SET, "exactly({1}, {0})"),
    # These hold a piece of the query language, about an object `x` and another `y`, after its wording in English.
    "such_that": Operation(_CODE, _ONE_SET, _SET, definitions.such_that, "{0}"),
    "paired": Operation((*_CODE, "number", "number"), _TWO_SETS, _SET, definitions.paired),
    "paired_with_all": Operation(_CODE, _TWO_SETS, _SET, definitions.paired_with_all),
    "paired_most": Operation((*_CODE, "extreme"), _TWO_SETS, _SET, definitions.paired_most),
    "count_each": Operation(_CODE, _TWO_SETS, Type.NUMBERS, definitions.count_each),
    "ratio_each": Operation(
        (),
        _TWO_SETS,
        Type.NUMBERS,
        "[count({1:each}) / count({0:each}) for y in {0}]",
        "the number of {1:plural} divided by the number of {0:plural}",
    ),
    "ranked": Operation((*_CODE, "number", "number"), _ONE_SET, _SET, definitions.ranked),
    "measure": Operation(_CODE, _ONE_SET, _NUMBER, definitions.measure, "the {0} of {2:the}"),
    "distance": Operation(
        (), _TWO_SETS, _NUMBER, "distance(the({0}), the({1}))", "the distance from {0:the} to {1:the}"
    ),
    # Constants, arithmetic and logic
    "value": Operation(("attribute", "value"), (), _VALUE, "{1}", "{1}"),
    "number": Operation(("number",), (), _NUMBER, "{0}", "{0}"),
    "add": Operation((), _NUMBERS, _NUMBER, "{0} + {1}", "{0} plus {1}"),
    "subtract": Operation((), _NUMBERS, _NUMBER, "{0} - {1}", "{0} minus {1}"),
    "multiply": Operation((), _NUMBERS, _NUMBER, "{0} * {1}", "{0} times {1}"),
    "minimum": Operation((), _NUMBERS, _NUMBER, "min({0}, {1})", "the lesser of {0} and {1}"),
    "even": Operation((), (_NUMBER,), _TRUTH, "{0} % 2 == 0", "{0} is even"),
    "absolute": Operation((), (_NUMBER,), _NUMBER, "abs({0})", "the absolute value of {0}"),
    "not": Operation((), (_TRUTH,), _TRUTH, "not {0}"),
    "and": Operation((), _TRUTHS, _TRUTH, definitions.conjunction, "{0} and {1}"),
    "or": Operation((), _TRUTHS, _TRUTH, definitions.disjunction, "{0} or {1}"),
    # These give their second input if the first holds, and else their third.
    "if_truth": Operation((), (_TRUTH, *_TRUTHS), _TRUTH, _CONDITIONAL, _CONDITIONAL_PHRASE),
    "if_numbers": Operation((), (_TRUTH, Type.NUMBERS, Type.NUMBERS), Type.NUMBERS, _CONDITIONAL, _CONDITIONAL_PHRASE),
    WRITTEN: Operation(("text", "type"), (), _VALUE, lambda vocabulary, text, kind: Term(text), "{0}"),
}

CLEVR_OPERATIONS = frozenset(list(OPERATIONS)[: list(OPERATIONS).index("some")])
"""The operations that CLEVR's own programs use, which come first in the table."""

VAGUE_OPERATIONS = {
    *("extreme", "region", "where", "in_line", "between", "directly"),
    *("nearer", "farther", "rather_near", "nearest", "farthest"),
    *("hidden_by", "hiding", "bulk"),
}
"""The operations that measure exactly what people judge by eye, so that a person may give another answer."""
