"""Rewriting a program for worlds in which not every object is labelled, such as GQA and photographs.

The grammar builds terms as if labels were complete. Here each description becomes a chain of constraints, with the most
reliable first: the name, then attribute values, then position and relations. And "the cup" presupposes only that there
is a cup, not that there is exactly one.
"""

from typing import NamedTuple

from neuro_sym_vqa.english.semantics.terms import SCENE, Term, first_input, operation_of, term, term_to_steps
from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.logic.relations import WHERE, canonical_relation, is_direction
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import is_place


class _Constraint(NamedTuple):
    """One link in a description's chain. It takes the objects so far, and then `other_inputs`.

    Besides real operations there are three of this module's own. "within" and "also" intersect with a set, at the start
    of the chain and at its end. "unless" removes the objects that meet all the constraints in `negated`.
    """

    operation: str
    arguments: tuple[str, ...] = ()
    other_inputs: tuple[Term, ...] = ()
    negated: tuple["_Constraint", ...] = ()

    @property
    def is_attribute_value(self) -> bool:
        """Whether it filters by a value such as "red", rather than by name or position."""
        return self.operation == "filter" and self.arguments[0] not in (NAME, POSITION)

    @property
    def is_positional(self) -> bool:
        """Whether it names a part of the picture, or says left or right of something."""
        if self.arguments[:1] == (POSITION,):
            return True
        return self.operation == "relate" and canonical_relation(self.arguments[0]) in ("left", "right")

    @property
    def priority(self) -> int:
        """Its place in the chain, with the lowest first."""
        if self.operation == "filter":
            return {NAME: 1, POSITION: 3}.get(self.arguments[0], 2)
        return {"within": 0, "exclude": 2}.get(self.operation, 3)


class PartialLabelRewriter:
    """Rewrites one term for partial labels.

    An operation with a method `_rewrite_<operation>` is rewritten by that, which takes `exhaustive`, then the term's
    arguments and then its inputs. Any other term is treated as a description. With `exhaustive`, a relation selects
    every object of which it may hold. Otherwise the objects of which the labels state it are preferred.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        # Each entry keeps the original term beside its result, so that its id is not reused.
        self._cache: dict[tuple[int, bool], tuple[Term, Term]] = {}
        self._singular_terms: list[Term] = []

    def program(self, root: Term) -> Program:
        """Return the rewritten program, which records the steps that the question words as one object."""
        steps = term_to_steps(self._visit(root))
        terms: list[Term] = []
        if self._singular_terms:
            for operation, arguments, inputs in steps:
                terms.append((operation, arguments, tuple([terms[i] for i in inputs])))
        singular_steps = tuple(index for index, node in enumerate(terms) if node in self._singular_terms)
        return Program(tuple(steps), self._vocabulary, singular_steps)

    def _visit(self, node: Term, exhaustive: bool = False) -> Term:
        key = id(node), exhaustive
        if key not in self._cache:
            operation, arguments, inputs = node
            method = getattr(self, f"_rewrite_{operation}", None)
            if method:
                result = method(exhaustive, *arguments, *inputs)
            else:
                result = _apply_constraints(SCENE, self._constraints(node, exhaustive))
            self._cache[key] = node, result
        _, result = self._cache[key]
        return result

    def _constraints(self, node: Term, exhaustive: bool) -> list[_Constraint]:
        """Take a description apart into its constraints."""
        operation, arguments, inputs = node
        if node is SCENE:
            return []
        if operation == "intersect":
            first, second = inputs
            return self._constraints(first, exhaustive) + self._constraints(second, exhaustive)
        if operation == "filter":
            return [*self._constraints(inputs[0], exhaustive), _Constraint("filter", arguments)]
        if operation in ("relate", "relate_all"):
            (relation,) = arguments
            anchors = self._anchors(inputs[0], is_definite=operation == "relate_all", relation=relation)
            if exhaustive:
                return [_Constraint("also", other_inputs=(term("relate", relation, anchors),))]
            return [_Constraint("relate", arguments, (anchors,))]
        if operation == "same" and " " not in arguments[0]:  # It compares just one attribute.
            earlier = self._constraints(inputs[0], exhaustive) if len(inputs) > 1 else []
            return [*earlier, _Constraint("same", arguments, (self._anchors(inputs[-1]),))]
        if operation == "difference":
            kept, removed = inputs
            return [*self._constraints(kept, exhaustive), self._negation(kept, removed)]
        if hasattr(self, f"_rewrite_{operation}"):
            objects = self._visit(node, exhaustive)
        else:
            objects = operation, arguments, tuple(self._visit(part, exhaustive=True) for part in inputs)
        return [_Constraint("within", other_inputs=(objects,))]

    def _negation(self, kept: Term, removed: Term) -> _Constraint:
        """Return the constraint that takes `removed` out of `kept`."""
        negated = self._extra_constraints(removed, kept, exhaustive=True)
        if len(negated) == 1 and negated[0].is_attribute_value:
            _, value = negated[0].arguments
            return _Constraint("exclude", (value,))
        return _Constraint("unless", negated=tuple(negated))

    def _extra_constraints(self, node: Term, base: Term, exhaustive: bool) -> list[_Constraint]:
        """Return the constraints of one description that another lacks."""
        return [part for part in self._constraints(node, exhaustive) if part not in self._constraints(base, exhaustive)]

    def _presuppose(self, operation: str, node: Term, may_be_singular: bool = True) -> Term:
        """Return a description under "some" or "unique", and record it if it was worded as one object."""
        presupposed = term(operation, self._visit(without_unique(node)))
        if may_be_singular and operation_of(node) == "unique":
            self._singular_terms.append(presupposed)
        return presupposed

    def _anchors(self, node: Term, is_definite: bool = False, relation: str = "") -> Term:
        """Return a relation's anchors. "On the table" is on any table, but "left of the table" needs just one."""
        if not (is_definite or operation_of(node) == "unique"):
            return self._visit(node)
        return self._presuppose("unique", node, may_be_singular=not relation or is_direction(relation))

    def _subject(self, node: Term) -> Term:
        """Return the objects that a question is about, presupposing that there are some."""
        return self._presuppose("some", node)

    def _have_same_value(self, attribute: str, first: Term, second: Term) -> Term:
        return term("exist", term("same", attribute, self._subject(first), self._subject(second)))

    def _is_only_a_place(self, noun: str) -> bool:
        """Return whether a noun such as "kitchen" can name the picture's setting, and no labelled object."""
        return is_place(noun) and self._vocabulary.leaves_out("place") and not self._vocabulary.names_of(noun)

    def _rewrite_unique(self, exhaustive: bool, objects: Term) -> Term:
        return self._subject(term("unique", objects))

    def _rewrite_exactly(self, exhaustive: bool, number: str, objects: Term) -> Term:
        """Drop the count from "both animals", the two that the speaker sees, whichever others are labelled."""
        rewritten = self._visit(objects, exhaustive)
        return rewritten if number == "2" else term("exactly", number, rewritten)

    def _rewrite_union(self, exhaustive: bool, first: Term, second: Term) -> Term:
        return term("union", self._visit(first, exhaustive), self._visit(second, exhaustive))

    def _rewrite_exist(self, exhaustive: bool, objects: Term) -> Term:
        """Where no object can be called a kitchen, make "Is there a kitchen?" ask for the picture's setting."""
        rewritten = self._visit(objects)
        match rewritten:
            case "filter", ("name", noun), (source,) if source is SCENE and self._is_only_a_place(noun):
                return term("verify_scene", noun)
        return term("exist", rewritten)

    def _rewrite_query(self, exhaustive: bool, attribute: str, objects: Term) -> Term:
        return term("query", attribute, self._visit(without_unique(objects)))

    def _rewrite_where(self, exhaustive: bool, located: Term) -> Term:
        """Answer "Where is the cat?" with the name of an object that locates it, such as the sofa."""
        return term("query", NAME, term("relate", REVERSED + WHERE, SCENE, self._anchors(located)))

    def _rewrite_verify(self, exhaustive: bool, _value: str, fitting: Term, objects: Term) -> Term:
        """Separate what "Are the cups red?" presupposes (cups) from what it asks (red)."""
        asked = self._extra_constraints(fitting, objects, exhaustive=False)
        subject = self._subject(objects)
        if [part.operation for part in asked] == ["same"]:
            (sameness,) = asked
            return term("exist", term("same", *sameness.arguments, subject, term("some", *sameness.other_inputs)))
        fitting = _apply_constraints(subject, asked)
        values = [part.arguments[1] for part in asked if part.is_attribute_value]
        if values or any(part.is_positional for part in asked):
            return term("verify", " and ".join(values), fitting, subject)
        return term("exist", fitting)

    def _rewrite_equal(self, exhaustive: bool, attribute: str, first: Term, second: Term) -> Term:
        if operation_of(first) == operation_of(second) == "query":
            return self._have_same_value(attribute, first_input(first), first_input(second))
        return term("equal", attribute, self._visit(first), self._visit(second))

    def _rewrite_equal_integer(self, exhaustive: bool, first: Term, second: Term) -> Term:
        """Rewrite "all the same colour" (one distinct value) and "all different colours" (as many as objects)."""
        operation, arguments, inputs = first
        if operation != "distinct" or second not in (term("number", 1), term("count", *inputs)):
            return term("equal_integer", self._visit(first), self._visit(second))
        (attribute,) = arguments
        (objects,) = inputs
        objects_operation, _, sides = objects
        if objects_operation == "union":
            are_same = self._have_same_value(attribute, *sides)
        else:
            are_same = term("uniform", attribute, self._visit(objects))
        return are_same if operation_of(second) == "number" else term("not", are_same)

    def _rewrite_in_common(self, exhaustive: bool, attributes: str, objects: Term) -> Term:
        """Make "What do the cup and the bowl have in common?" ask for an attribute's name, as GQA does."""
        operation, _, sides = objects
        if operation != "union":
            return term("in_common", attributes, self._visit(objects, exhaustive=True))
        return term("common", *(self._visit(without_unique(side)) for side in sides))


def _apply_constraints(objects: Term, constraints: list[_Constraint]) -> Term:
    """Return the objects that meet all the constraints, applied once each in order of priority."""
    if len(constraints) > 1:
        constraints = sorted(dict.fromkeys(constraints), key=lambda constraint: constraint.priority)
    for operation, arguments, other_inputs, negated in constraints:
        if operation in ("within", "also"):
            objects = other_inputs[0] if objects is SCENE else term("intersect", objects, *other_inputs)
        elif operation == "unless":
            objects = term("difference", objects, _apply_constraints(objects, list(negated)))
        else:
            objects = operation, arguments, (objects, *other_inputs)
    return objects


def without_unique(node: Term) -> Term:
    """Return a description without its presupposition that exactly one object fits."""
    while operation_of(node) == "unique":
        node = first_input(node)
    return node
