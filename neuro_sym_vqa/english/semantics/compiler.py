"""From the grammar's terms to a program.

The grammar speaks as if labels were complete. Where objects are partial, a description is put in the order in which
its conditions are surest, and what a question is about is only taken to be there, not to be just one.
"""

from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import NamedTuple

from neuro_sym_vqa.english.lexicon import real_name
from neuro_sym_vqa.english.semantics.terms import SCENE, Term, steps_of, term, term_of
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.logic.relations import WHERE, gist, is_direction
from neuro_sym_vqa.programs.operations import OPERATIONS
from neuro_sym_vqa.programs.program import Program, Step, make_step
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.relations import IN_FULL, REVERSED
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.scene.words import is_place

_IN_FULL = IN_FULL | {REVERSED + short: REVERSED + full for short, full in IN_FULL.items()}


class Meaning(NamedTuple):
    programs: tuple[Program, ...]
    """One, or more if the words can be taken in several ways. The first is the likeliest."""
    is_unlikely: bool


def meaning_of(root: Term, topic: Term | None = None, vocabulary: Vocabulary = CLEVR) -> Meaning:
    """Return what the grammar's term means in a world. Raises `NotUnderstood` if it means nothing there."""
    if root[0] == "which":  # Partial labels are asked for a colour, as GQA does.
        query = root[2][0]
        root = query if vocabulary.partial_objects else term("listed", _unwrapped(query[2][0]))
    marks: list[Term] = []
    first = _program(root, topic, vocabulary, marks, 0)
    if not marks:
        return Meaning((first,), False)
    for names in (own for _, own, _ in marks if own and not vocabulary.free_text):
        if not any(all(vocabulary.covers(name, label) for name in names) for label in vocabulary.names):
            raise NotUnderstood(f'it does not say how "{names[0]}" and "{names[1]}" are related')
    ways = max(len(inputs) if name == "alternatives" else 1 for name, _, inputs in marks)
    others = (_program(root, topic, vocabulary, None, choice) for choice in range(1, ways))
    return Meaning((first, *others), any(name == "unlikely" for name, _, _ in marks))


def _program(root: Term, topic: Term | None, vocabulary: Vocabulary, marks: list[Term] | None, choice: int) -> Program:
    try:
        steps = tuple(map(_wording(vocabulary), steps_of(root, topic, marks, choice)))
        if vocabulary.partial_objects:
            return _Partial(vocabulary).program(term_of(steps))
        return Program(steps, vocabulary)
    except NotUnderstood:
        raise
    except RecursionError:
        raise NotUnderstood("its phrases are nested too deeply") from None
    except NsvqaError as error:
        lacking = str(error).startswith("Unknown attribute")
        why = f"the scenes state no {str(error).split(chr(39))[1]}" if lacking else "the parts do not fit together"
        raise NotUnderstood("too long" if "steps, not" in str(error) else why) from None


@lru_cache(maxsize=16)
def _wording(vocabulary: Vocabulary) -> Callable[[Step], Step]:
    return lru_cache(maxsize=1 << 14)(partial(_as_labelled, vocabulary))


def _as_labelled(vocabulary: Vocabulary, step: Step) -> Step:
    """Return the step with its attributes and its relation called as the labels call them."""
    operation, arguments, inputs = step
    real = [
        " ".join(real_name(name, vocabulary) for name in argument.split()) if kind.startswith("attribute") else argument
        for kind, argument in zip(OPERATIONS[operation].parameters, arguments, strict=True)
    ]
    if operation == "filter" and vocabulary.mixed_attributes and real[0] not in (vocabulary.noun, POSITION):
        real[0] = ANY
    if operation in ("relate", "relate_all") and vocabulary.partial_relations:
        real[0] = _IN_FULL.get(real[0], real[0])
    return make_step(operation, tuple(real), inputs)


class _Part(NamedTuple):
    """One condition of a description. It takes the objects so far, and then `others`."""

    operation: str
    arguments: tuple[str, ...] = ()
    others: tuple[Term, ...] = ()
    denied: tuple["_Part", ...] = ()

    @property
    def is_value(self) -> bool:
        return self.operation == "filter" and self.arguments[0] not in (NAME, POSITION)

    @property
    def rank(self) -> int:
        if self.operation == "filter":
            return {NAME: 1, POSITION: 3}.get(self.arguments[0], 2)
        return {"within": 0, "exclude": 2}.get(self.operation, 3)


class _Partial:
    """With `every`, a relation selects all that it may hold of. Otherwise those of which it is stated come first."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._done: dict[tuple[int, bool], tuple[Term, Term]] = {}
        self._singular: list[Term] = []

    def program(self, root: Term) -> Program:
        steps, terms = steps_of(self.of(root)), list[Term]()
        for operation, arguments, inputs in steps if self._singular else ():
            terms.append((operation, arguments, tuple([terms[i] for i in inputs])))
        return Program(tuple(steps), self._vocabulary, tuple(i for i, own in enumerate(terms) if own in self._singular))

    def _premise(self, operation: str, node: Term, must_be_one: bool = True) -> Term:
        found = term(operation, self.of(_unwrapped(node)))
        self._singular += [found] * (must_be_one and node[0] == "unique")
        return found

    def of(self, node: Term, every: bool = False) -> Term:
        if (id(node), every) not in self._done:
            own = getattr(self, f"_{node[0]}", None)
            self._done[id(node), every] = node, (own and own(every, *node[1], *node[2])) or self._described(node, every)
        return self._done[id(node), every][1]

    def _described(self, node: Term, every: bool) -> Term:
        return self._narrowed(SCENE, self._parts(node, every))

    def _narrowed(self, among: Term, parts: list[_Part]) -> Term:
        def narrow(left: Term, part: _Part) -> Term:
            if part.operation in ("within", "also"):
                return part.others[0] if left is SCENE else term("intersect", left, *part.others)
            if part.operation == "unless":
                return term("difference", left, self._narrowed(left, [*part.denied]))
            return part.operation, part.arguments, (left, *part.others)

        return reduce(narrow, sorted(dict.fromkeys(parts), key=lambda part: part.rank) if parts[1:] else parts, among)

    def _parts(self, node: Term, every: bool) -> list[_Part]:
        operation, arguments, inputs = node
        if node is SCENE:
            return []
        if operation == "intersect":
            return self._parts(inputs[0], every) + self._parts(inputs[1], every)
        if operation == "filter":
            return [*self._parts(inputs[0], every), _Part("filter", arguments)]
        if operation in ("relate", "relate_all"):
            anchors, said = self._anchors(inputs[0], operation == "relate_all", arguments[0]), arguments[0]
            return [
                _Part("also", (), (term("relate", said, anchors),)) if every else _Part("relate", (said,), (anchors,))
            ]
        if operation == "same" and " " not in arguments[0]:
            among = self._parts(inputs[0], every) if len(inputs) > 1 else []
            return [*among, _Part("same", arguments, (self._anchors(inputs[-1]),))]
        if operation == "difference":
            kept = self._parts(inputs[0], every)
            denied = [part for part in self._parts(inputs[1], True) if part not in self._parts(inputs[0], True)]
            if len(denied) == 1 and denied[0].is_value:
                return [*kept, _Part("exclude", denied[0].arguments[1:])]
            return [*kept, _Part("unless", denied=tuple(denied))]
        own = self.of(node, every) if hasattr(self, f"_{operation}") else None
        return [_Part("within", (), (own or (operation, arguments, tuple(self.of(i, True) for i in inputs)),))]

    def _anchors(self, node: Term, is_definite: bool = False, relation: str = "") -> Term:
        """What others are picked out by. "On the table" is on any of them, but "left of the table" needs one."""
        if not (is_definite or node[0] == "unique"):
            return self.of(node)
        return self._premise("unique", node, must_be_one=not relation or is_direction(relation))

    def _subject(self, node: Term) -> Term:
        """What a question is about, which it takes to be there."""
        return self._premise("some", node)

    def _unique(self, every: bool, among: Term) -> Term:
        return self._subject(term("unique", among))

    def _exactly(self, every: bool, number: str, among: Term) -> Term:
        """ "Both animals" are the two that the speaker sees, whichever others are labelled."""
        return self.of(among, every) if number == "2" else term("exactly", number, self.of(among, every))

    def _union(self, every: bool, *sides: Term) -> Term:
        return term("union", *(self.of(side, every) for side in sides))

    def _exist(self, every: bool, among: Term) -> Term:
        """Where no object can be called a kitchen, "Is there a kitchen?" asks for the picture's place."""
        match found := self.of(among):
            case "filter", ("name", noun), (source,) if source is SCENE and self._is_only_a_place(noun):
                return term("verify_scene", noun)
        return term("exist", found)

    def _is_only_a_place(self, noun: str) -> bool:
        return is_place(noun) and self._vocabulary.leaves_out("place") and not self._vocabulary.names_of(noun)

    def _query(self, every: bool, attribute: str, among: Term) -> Term:
        return term("query", attribute, self.of(_unwrapped(among)))

    def _where(self, every: bool, one: Term) -> Term:
        return term("query", NAME, term("relate", REVERSED + WHERE, SCENE, self._anchors(one)))

    def _verify(self, every: bool, _: str, fitting: Term, among: Term) -> Term:
        said = [part for part in self._parts(fitting, False) if part not in self._parts(among, False)]
        if [part.operation for part in said] == ["same"]:
            return term("exist", term("same", *said[0].arguments, self._subject(among), term("some", *said[0].others)))
        fitting = self._narrowed(subject := self._subject(among), said)
        values = [part.arguments[1] for part in said if part.is_value]
        by_place = any(
            p.arguments[:1] == (POSITION,) or (p.operation == "relate" and gist(p.arguments[0]) in ("left", "right"))
            for p in said
        )
        return term("verify", " and ".join(values), fitting, subject) if values or by_place else term("exist", fitting)

    def _alike(self, attribute: str, first: Term, second: Term) -> Term:
        return term("exist", term("same", attribute, self._subject(first), self._subject(second)))

    def _equal(self, every: bool, attribute: str, first: Term, second: Term) -> Term:
        if first[0] == second[0] == "query":
            return self._alike(attribute, first[2][0], second[2][0])
        return term("equal", attribute, self.of(first), self.of(second))

    def _equal_integer(self, every: bool, first: Term, second: Term) -> Term:
        """That there is one colour among them, or as many colours as things."""
        if first[0] != "distinct" or (second != term("number", 1) and second != term("count", *first[2])):
            return term("equal_integer", self.of(first), self.of(second))
        (attribute,), (among,) = first[1:]
        same = self._alike(attribute, *among[2]) if among[0] == "union" else term("uniform", attribute, self.of(among))
        return same if second[0] == "number" else term("not", same)

    def _in_common(self, every: bool, attributes: str, among: Term) -> Term:
        if among[0] != "union":
            return term("in_common", attributes, self.of(among, True))
        return term("common", *(self.of(_unwrapped(side)) for side in among[2]))


def _unwrapped(node: Term) -> Term:
    while node[0] == "unique":
        node = node[2][0]
    return node
