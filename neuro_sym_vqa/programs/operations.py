"""The steps that English and CLEVR's stored programs are read as. Each is a definition in the query language."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs import step_definitions
from neuro_sym_vqa.programs.terms import Term

WRITTEN = "expression"
"""The one step of a program that was written in the query language. Its arguments are its text and its type."""
CORNERS = ("front left", "front right", "behind left", "behind right")


class Operation(NamedTuple):
    parameters: tuple[str, ...]
    """What the step's fixed arguments are, such as an attribute and a value."""
    inputs: tuple[Type, ...]
    output: Type
    meaning: str | Callable[..., Term]
    """Its text in the query language, or a function that makes it. Numbered fields are as in `phrase`."""
    phrase: str
    """The result in English. Numbered fields are the arguments, then the inputs' phrases."""
    from_scene: bool = False
    """The first input may be left out, and the objects are then taken from the whole scene."""


_SET, _NUMBER, _TRUTH, _VALUE = Type.OBJECTS, Type.NUMBER, Type.TRUTH, Type.TEXT
_ONE, _TWO, _NUMBERS, _TRUTHS = (_SET,), (_SET, _SET), (_NUMBER, _NUMBER), (_TRUTH, _TRUTH)
_ATTRIBUTE, _ATTRIBUTES, _CODE = ("attribute",), ("attributes",), ("wording", "code")

OPERATIONS: Mapping[str, Operation] = {
    "scene": Operation((), (), _SET, "objects()", "thing"),
    "filter": Operation(("attribute", "value"), _ONE, _SET, step_definitions.keep, "{1} {2}"),
    "unique": Operation((), _ONE, _SET, step_definitions.unique, "the {0}"),
    "relate": Operation(("relation",), _TWO, _SET, step_definitions.relate, "{1} {0} {2}", from_scene=True),
    "same": Operation(_ATTRIBUTE, _TWO, _SET, step_definitions.same, "{1} of the same {0} as {2}", from_scene=True),
    "union": Operation((), _TWO, _SET, "{{x for x in {0} + {1}}}", "{0} or {1}"),
    "intersect": Operation((), _TWO, _SET, step_definitions.intersect, "{0} that is also a {1}"),
    "count": Operation((), _ONE, _NUMBER, "count({0:each})", "the count of each {0}"),
    "exist": Operation((), _ONE, _TRUTH, "any({0:each})", "there is a {0}"),
    "query": Operation(_ATTRIBUTE, _ONE, _VALUE, step_definitions.query, "the {0} of {1}"),
    "equal": Operation(_ATTRIBUTE, (_VALUE, _VALUE), _TRUTH, step_definitions.equal, "{1} is {2}"),
    "equal_integer": Operation((), _NUMBERS, _TRUTH, "{0} == {1}", "{0} is {1}"),
    "less_than": Operation((), _NUMBERS, _TRUTH, "{0} < {1}", "{0} is under {1}"),
    "greater_than": Operation((), _NUMBERS, _TRUTH, "{0} > {1}", "{0} is over {1}"),
    # The rest are not CLEVR's. People's own questions need them.
    "some": Operation((), _ONE, _SET, "some({0:each})", "{0}"),
    "exclude": Operation(("value",), _ONE, _SET, step_definitions.exclude, "{1} that is not {0}"),
    "verify": Operation(("value",), _TWO, _TRUTH, step_definitions.verify, "every {1}"),
    "choose": Operation(("value", "value"), _TRUTHS, _VALUE, "choose({0}, {1}, {2}, {3})", "{0} or {1}"),
    "uniform": Operation(_ATTRIBUTE, _ONE, _TRUTH, "uniform({1}, {0})", "every {1} has one {0}"),
    "common": Operation((), _TWO, _VALUE, "common_attribute({0}, {1})", "what the {0} and the {1} have in common"),
    "query_scene": Operation(("value",), (), _VALUE, step_definitions.query_scene, "the {0} of the scene"),
    "verify_scene": Operation(("value",), (), _TRUTH, step_definitions.verify_scene, "the scene is {0}"),
    "difference": Operation((), _TWO, _SET, step_definitions.difference, "{0} that is no {1}"),
    "sole": Operation((), _ONE, _SET, "sole({0})", "only {0}"),
    "otherwise": Operation((), _TWO, _SET, "otherwise({0}, {1})", "{1}"),
    "relate_all": Operation(("relation",), _ONE, _SET, step_definitions.relate_all, "thing {0} every {1}"),
    "extreme": Operation(("direction", "number", "number"), _ONE, _SET, step_definitions.extreme, "most {0} {3}"),
    "extreme_size": Operation(("way",), _ONE, _SET, step_definitions.extreme_size, "most {0} {1}"),
    "size_beyond": Operation(("way",), _ONE, _SET, step_definitions.size_beyond, "thing more {0} than {1}"),
    "region": Operation(("side",), _ONE, _SET, step_definitions.region, "{1} toward the {0}"),
    "nearer": Operation((), _TWO, _SET, "beyond({0}, {1}, 1)", "thing nearer to {0} than {1}"),
    "farther": Operation((), _TWO, _SET, "beyond({0}, {1}, -1)", "thing farther from {0} than {1}"),
    "rather_near": Operation((), _TWO, _SET, "rather_near({0}, {1})", "thing nearer to {0} than to {1}"),
    "in_line": Operation((), _ONE, _TRUTH, "in_line({0})", "every {0} is in one line"),
    # For these, the number is how many to pick; 0 picks all that fit.
    "nearest": Operation(("number",), _TWO, _SET, step_definitions.nearest, "{1} nearest to {2}"),
    "farthest": Operation(("number",), _TWO, _SET, step_definitions.farthest, "{1} farthest from {2}"),
    "between": Operation(("number",), _TWO, _SET, step_definitions.between, "{1} between {2}"),
    "hidden_by": Operation(("number",), _TWO, _SET, step_definitions.hidden_by, "{1} hidden by {2}"),
    "hiding": Operation(("number",), _TWO, _SET, step_definitions.hiding, "{1} hiding {2}"),
    "directly": Operation(("relation", "number"), _TWO, _SET, step_definitions.directly, "{2} directly {0} {3}"),
    "distinct": Operation(_ATTRIBUTE, _ONE, _NUMBER, "count(values({1}, {0}))", "the count of each {1}'s {0}"),
    "grouped": Operation(
        ("attributes", "number", "number"),
        _ONE,
        _SET,
        "grouped({3}, {0}, {1}, {2})",
        "{3} whose {0} {1} to {2} of them have",
    ),
    "varied": Operation(
        ("attribute", "attribute", "number", "number"),
        _ONE,
        _SET,
        "varied({4}, {0}, {1}, {2}, {3})",
        "{4} whose {0} has {2} to {3} {1}s",
    ),
    "commonest": Operation(_ATTRIBUTE, _ONE, _SET, "commonest({1}, {0})", "{1} of the most common {0}"),
    "rarest": Operation(_ATTRIBUTE, _ONE, _SET, "rarest({1}, {0})", "{1} of the rarest {0}"),
    "kin": Operation(
        _ATTRIBUTE, _TWO, _SET, "[x for x in {1} if x[{0}] in values({2}, {0})]", "{1} with the {0} of a {2}"
    ),
    "odd_one": Operation(_ATTRIBUTES, _ONE, _SET, "odd_one({1}, {0})", "{1} unlike the rest"),
    "pairs": Operation(_ATTRIBUTES, _ONE, _NUMBER, "pairs({1}, {0})", "the count of {1} pairs of one {0}"),
    "in_common": Operation(_ATTRIBUTES, _ONE, _VALUE, "in_common({1}, {0})", "what every {1} has in common"),
    "likenesses": Operation(_ATTRIBUTES, _ONE, _NUMBER, "count(shared({1}, {0}))", "how much every {1} has in common"),
    "differences": Operation(_ATTRIBUTES, _ONE, _VALUE, "differences({1}, {0})", "what each {1} differs in"),
    "every_value": Operation(_ATTRIBUTE, _ONE, _VALUE, "listed(sorted(some(values({1}, {0}))))", "each {0} of a {1}"),
    "listed": Operation((), _ONE, _VALUE, "listed(x.name for x in sorted({0}, key=lambda x: (x.x, x.y)))", "each {0}"),
    "where": Operation((), _ONE, _VALUE, "place({0}[0])", "the place of {0}"),
    "bulk": Operation((), _ONE, _NUMBER, "sum(round(1000 * x.volume) for x in {0})", "the volume of each {0}"),
    "absent": Operation(("attribute", "values"), _ONE, _VALUE, step_definitions.absent, "the {0} of no {2}"),
    "all": Operation((), _TWO, _TRUTH, step_definitions.every, "every {0} is a {1}"),
    "exactly": Operation(("number",), _ONE, _SET, "exactly({1}, {0})", "the {0} {1:plural}"),
    # These hold a piece of the query language, about an object `x` and another `y`, after its wording in English.
    "such_that": Operation(_CODE, _ONE, _SET, step_definitions.such_that, "{2} {0}"),
    "paired": Operation((*_CODE, "number", "number"), _TWO, _SET, step_definitions.paired, "{4} {0} {5:plural}"),
    "paired_with_all": Operation(_CODE, _TWO, _SET, step_definitions.paired_with_all, "{2} {0} every {3}"),
    "paired_most": Operation((*_CODE, "extreme"), _TWO, _SET, step_definitions.paired_most, "{3} {0} {4:plural}"),
    "count_each": Operation(
        _CODE, _TWO, Type.NUMBERS, step_definitions.count_each, "the count of {3:plural} {0} each {2}"
    ),
    "ranked": Operation((*_CODE, "number", "number"), _ONE, _SET, step_definitions.ranked, "{0} {4}"),
    "measure": Operation(_CODE, _ONE, _NUMBER, step_definitions.measure, "the {0} of {2}"),
    "distance": Operation((), _TWO, _NUMBER, "distance(the({0}), the({1}))", "the distance from {0} to {1}"),
    "value": Operation(("attribute", "value"), (), _VALUE, "{1}", "{1}"),
    "number": Operation(("number",), (), _NUMBER, "{0}", "{0}"),
    "add": Operation((), _NUMBERS, _NUMBER, "{0} + {1}", "{0} plus {1}"),
    "subtract": Operation((), _NUMBERS, _NUMBER, "{0} - {1}", "{0} minus {1}"),
    "multiply": Operation((), _NUMBERS, _NUMBER, "{0} * {1}", "{0} times {1}"),
    "minimum": Operation((), _NUMBERS, _NUMBER, "min({0}, {1})", "the lesser of {0} and {1}"),
    "even": Operation((), (_NUMBER,), _TRUTH, "{0} % 2 == 0", "{0} is even"),
    "absolute": Operation((), (_NUMBER,), _NUMBER, "abs({0})", "{0}"),
    "not": Operation((), (_TRUTH,), _TRUTH, "not {0}", "not {0}"),
    "and": Operation((), _TRUTHS, _TRUTH, step_definitions.conjunction, "{0} and {1}"),
    "or": Operation((), _TRUTHS, _TRUTH, step_definitions.disjunction, "{0} or {1}"),
    WRITTEN: Operation(("text", "type"), (), _VALUE, lambda _, text, __: Term(text), "{0}"),
}

CLEVR_OPERATIONS = frozenset(list(OPERATIONS)[: list(OPERATIONS).index("some")])
BY_EYE = {"extreme", "region", "nearer", "farther", "rather_near", "in_line", "nearest", "farthest", "between"}
BY_EYE |= {"hidden_by", "hiding", "directly", "bulk", "where"}
"""Operations that measure what people only judge."""
