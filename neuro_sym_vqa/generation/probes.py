"""Questions whose answers must agree with a given one's: its negation, mirror image and parts; and a false premise."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from neuro_sym_vqa.generation.surface_realizer import Wording
from neuro_sym_vqa.generation.template_filler import Filler
from neuro_sym_vqa.generation.templates import Template
from neuro_sym_vqa.programs import probe_kinds
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED
from neuro_sym_vqa.scene.words import as_words, is_countable

_COMPARED = {
    "greater_than": ("Are there fewer {b} than {a}?", "less_than"),
    "less_than": ("Are there more {b} than {a}?", "greater_than"),
    "equal_integer": ("Are there as many {b} as {a}?", "equal_integer"),
}
_TRIES = 24  # to describe an object that the scene lacks


class Probe(NamedTuple):
    kind: str
    text: str
    program: Program


class Probing:
    """The probes of one filled template."""

    def __init__(self, template: Template, values: dict[str, str], filler: Filler, wording: Wording) -> None:
        self._template, self._values, self._filler, self._wording = template, values, filler, wording
        self._slots, (self._steps, self._places) = template.slots, template.steps(values)

    def _phrase(self, place: int, many: bool = False) -> str:
        """Raises KeyError for a set that has no plain phrase."""
        slot = self._slots[place]
        if slot.operation in ("unique", "count"):
            return self._phrase(slot.inputs[0], many)
        if slot.operation != "describe":
            raise KeyError(slot.operation)
        noun = " ".join([*filter(None, slot.names[:-1]), slot.names[-1] or "thing"]) + "s" * many
        source = self._slots[slot.inputs[0]]
        if source.operation == "scene":
            return noun
        if source.operation == "relate" and not self._values[source.names[0]].startswith(REVERSED):
            return f"{noun} {source.names[0]} the {self._phrase(source.inputs[0])}"
        if source.operation == "same":
            return f"other {noun} of the same {as_words(source.names[0])} as the {self._phrase(source.inputs[0])}"
        raise KeyError(source.operation)

    def _probe(self, kind: str, text: str, *more: Step) -> Probe:
        """Its program ends with `more`, in which -1 is the step before."""
        steps = [*self._steps]
        for step in more:
            steps.append(step._replace(inputs=tuple(len(steps) - 1 if i < 0 else i for i in step.inputs)))
        return Probe(kind, self._wording.fill(text, self._template, self._values), _pruned(steps, self._template))

    def probes(self, answer: str) -> Iterator[Probe]:
        for make in (self._of_its_form(answer), self._premise(), self._false_premise()):
            try:
                yield from make
            except KeyError:
                continue

    def _of_its_form(self, answer: str) -> Iterator[Probe]:
        operation, inputs, names, _ = self._slots[-1]
        at, negated = [self._places[i] for i in inputs], Step("not", (), (-1,))
        if operation == "exist":
            yield self._probe(probe_kinds.NEGATION, f"Are there no {self._phrase(inputs[0], True)}?", negated)
        elif operation == "count":
            yield self._probe(
                probe_kinds.ANY, f"Are there any {self._phrase(inputs[0], True)}?", Step("exist", (), (*at,))
            )
        elif operation == "query" and names[0] != self._template.vocabulary.noun:
            steps = Step("filter", (names[0], answer), (*at,)), Step("exist", (), (-1,))
            if self._slots[self._slots[self._slots[inputs[0]].inputs[0]].inputs[0]].operation == "scene":
                yield self._probe(probe_kinds.VALUE, f"Is the {self._phrase(inputs[0])} {answer}?", *steps)
        elif operation == "verify":
            yield self._probe(probe_kinds.NEGATION, f"Is the {self._phrase(inputs[0])} not {names[1]}?", negated)
        elif operation == "verify_relation":
            a, b = map(self._phrase, inputs)
            yield self._probe(probe_kinds.NEGATION, f"Is the {a} not {names[0]} the {b}?", negated)
            if other := OPPOSITE.get(self._values[names[0]]):
                steps3 = (
                    Step("relate", (other,), (at[0],)),
                    Step("intersect", (), (at[1], -1)),
                    Step("exist", (), (-1,)),
                )
                yield self._probe(
                    probe_kinds.MIRROR, f"Is the {b} {self._wording.words_for(other)[0]} the {a}?", *steps3
                )
        elif operation in _COMPARED:
            (text, mirrored), (a, b) = _COMPARED[operation], (self._phrase(i, True) for i in inputs)
            for kind, phrase, place in zip(probe_kinds.SIDES, (a, b), at, strict=True):
                yield self._probe(kind, f"How many {phrase} are there?", self._steps[place])
            if all(self._slots[self._slots[self._slots[i].inputs[0]].inputs[0]].operation == "scene" for i in inputs):
                yield self._probe(probe_kinds.MIRROR, text.format(a=a, b=b), Step(mirrored, (), (at[1], at[0])))
        elif operation == "equal":
            (a, b), attribute = (self._phrase(self._slots[i].inputs[0]) for i in inputs), as_words(names[0])
            for kind, phrase, place in zip(probe_kinds.SIDES, (a, b), at, strict=True):
                yield self._probe(kind, f"What {attribute} is the {phrase}?", self._steps[place])
            yield self._probe(probe_kinds.NEGATION, f"Does the {a} have a different {attribute} from the {b}?", negated)
            mirrored_step = Step("equal", names, (at[1], at[0]))
            yield self._probe(probe_kinds.MIRROR, f"Does the {b} have the same {attribute} as the {a}?", mirrored_step)

    def _premise(self) -> Iterator[Probe]:
        for slot in [slot for slot in self._slots if slot.operation == "unique"][:1]:
            if is_countable(self._values.get(self._slots[slot.inputs[0]].names[-1]) or "thing"):
                exists = Step("exist", (), (self._places[slot.inputs[0]],))
                yield self._probe(probe_kinds.PREMISE, f"Is there a {self._phrase(slot.inputs[0])}?", exists)

    def _false_premise(self) -> Iterator[Probe]:
        """Ask the question again, with one of its objects swapped for one that is surely absent.

        It is worded as the true question is, so only the picture tells them apart. Partial labels settle no absence.
        """
        template, rng = self._template, self._filler.rng
        if template.vocabulary.partial_objects:
            return
        described = [self._slots[slot.inputs[0]] for slot in self._slots if slot.operation == "unique"]
        described = [slot for slot in described if slot.operation == "describe"]
        for _ in range(_TRIES if described else 0):
            if absent := self._absent_values(rng.choice(described).names):
                values = self._values | absent
                yield Probe(probe_kinds.FALSE_PREMISE, self._wording.write(template, values), template.program(values))
                return

    def _absent_values(self, parameters: Sequence[str]) -> dict[str, str] | None:
        """Draw other values for the parameters that a description uses. Return None if anything here might fit them."""
        filler, fixed = self._filler, self._template.fixed
        drawn = filler.world.plausible(filler.objects, filler.rng)
        values, fitting = {}, -1  # a bit for each object
        for column, name in enumerate(parameters):
            if self._values.get(name):
                values[name] = value = fixed.get(name) or drawn[column]
                if not value:
                    return None
                fitting &= filler.settling.possibly(column, value)
        return values if not fitting and is_countable(drawn[-1]) else None


def _pruned(steps: Sequence[Step], template: Template) -> Program:
    needed = {len(steps) - 1}
    for place in reversed(range(len(steps))):
        needed.update(steps[place].inputs if place in needed else ())
    places = {old: new for new, old in enumerate(sorted(needed))}
    kept = (steps[old]._replace(inputs=tuple(places[i] for i in steps[old].inputs)) for old in places)
    return template.of_steps([*kept])
