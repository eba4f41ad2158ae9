"""Probes: follow-up questions that test whether a model's answers are consistent.

For "Are there more cubes than balls?" they include its parts ("How many cubes are there?") and its mirror image
("Are there fewer balls than cubes?"). Other questions get their negation, a check of their premise, or a version with
a false premise. `programs.probe_kinds` names the kinds.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from neuro_sym_vqa.generation.surface_realizer import SurfaceRealizer
from neuro_sym_vqa.generation.template_filler import TemplateFiller
from neuro_sym_vqa.generation.templates import Slot, Template
from neuro_sym_vqa.programs import probe_kinds
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED
from neuro_sym_vqa.scene.words import as_words, is_countable

# For each comparison of two counts, the text and the operation that ask the same with the sides swapped.
_MIRRORED_COMPARISONS = {
    "greater_than": ("Are there fewer {second} than {first}?", "less_than"),
    "less_than": ("Are there more {second} than {first}?", "greater_than"),
    "equal_integer": ("Are there as many {second} as {first}?", "equal_integer"),
}
_FALSE_PREMISE_ATTEMPTS = 24
_PREVIOUS = -1
"""As an input of a step that a probe appends, the step before it."""
_NEGATE = Step("not", (), (_PREVIOUS,))
_EXISTS = Step("exist", (), (_PREVIOUS,))


class Probe(NamedTuple):
    """A follow-up question. Its answer comes from running its program."""

    kind: str
    text: str
    program: Program


class ProbeGenerator:
    """Writes the probes for one template, given its parameters' values."""

    def __init__(
        self, template: Template, values: dict[str, str], filler: TemplateFiller, realizer: SurfaceRealizer
    ) -> None:
        self._template = template
        self._values = values
        self._filler = filler
        self._realizer = realizer
        self._slots = template.slots
        self._steps, self._step_of_slot = template.steps(values)

    def probes(self, answer: str) -> Iterator[Probe]:
        """Yield the probes of the question, whose true answer is `answer`."""
        for group in (self._logical_probes(answer), self._premise_probe(), self._false_premise_probe()):
            with suppress(KeyError):  # The group's other probes need a description that has no simple phrase.
                yield from group

    def _phrase(self, index: int, plural: bool = False) -> str:
        """Return the slot's noun phrase, with placeholders. Raise KeyError if it has no simple one."""
        slot = self._slots[index]
        if slot.operation in ("unique", "count"):
            return self._phrase(slot.inputs[0], plural)
        if slot.operation != "describe":
            raise KeyError(slot.operation)
        *adjectives, noun = slot.arguments
        phrase = " ".join([*filter(None, adjectives), noun or "thing"]) + ("s" if plural else "")
        source = self._input_of(slot)
        if source.operation == "scene":
            return phrase
        if source.operation == "relate" and not self._values[source.arguments[0]].startswith(REVERSED):
            return f"{phrase} {source.arguments[0]} the {self._phrase(source.inputs[0])}"
        if source.operation == "same":
            attribute = as_words(source.arguments[0])
            return f"other {phrase} of the same {attribute} as the {self._phrase(source.inputs[0])}"
        raise KeyError(source.operation)

    def _input_of(self, slot: Slot) -> Slot:
        return self._slots[slot.inputs[0]]

    def _has_no_relation(self, index: int) -> bool:
        """Return whether the `unique` or `count` slot at `index` is of a description that filters the whole scene."""
        description = self._input_of(self._slots[index])
        return self._input_of(description).operation == "scene"

    def _probe(self, kind: str, text: str, *extra_steps: Step) -> Probe:
        """Return a probe whose program is the question's, followed by `extra_steps`, less the steps left unused."""
        steps = [*self._steps]
        for step in extra_steps:
            inputs = tuple(len(steps) - 1 if i == _PREVIOUS else i for i in step.inputs)
            steps.append(step._replace(inputs=inputs))
        text = self._realizer.realize_text(text, self._template, self._values)
        return Probe(kind, text, self._template.program_from_steps(_without_unused(steps)))

    def _logical_probes(self, answer: str) -> Iterator[Probe]:
        """Yield the probes that follow from the question's last operation: its negation, mirror image or parts."""
        slot = self._slots[-1]
        operation, inputs, arguments, _ = slot
        input_steps = tuple(self._step_of_slot[i] for i in inputs)
        if operation == "exist":
            yield self._probe(probe_kinds.NEGATION, f"Are there no {self._phrase(inputs[0], plural=True)}?", _NEGATE)
        elif operation == "count":
            text = f"Are there any {self._phrase(inputs[0], plural=True)}?"
            yield self._probe(probe_kinds.ANY, text, Step("exist", (), input_steps))
        elif operation == "query":
            if arguments[0] != self._template.vocabulary.noun and self._has_no_relation(inputs[0]):
                has_value = Step("filter", (arguments[0], answer), input_steps)
                yield self._probe(probe_kinds.VALUE, f"Is the {self._phrase(inputs[0])} {answer}?", has_value, _EXISTS)
        elif operation == "verify":
            yield self._probe(probe_kinds.NEGATION, f"Is the {self._phrase(inputs[0])} not {arguments[1]}?", _NEGATE)
        elif operation == "verify_relation":
            yield from self._relation_probes(slot, input_steps)
        elif operation in _MIRRORED_COMPARISONS:
            yield from self._count_comparison_probes(slot, input_steps)
        elif operation == "equal":
            yield from self._attribute_comparison_probes(slot, input_steps)

    def _relation_probes(self, slot: Slot, input_steps: tuple[int, ...]) -> Iterator[Probe]:
        """Yield the negation of "Is the cube left of the ball?", and its mirror image if the relation has one."""
        first, second = map(self._phrase, slot.inputs)
        parameter = slot.arguments[0]
        yield self._probe(probe_kinds.NEGATION, f"Is the {first} not {parameter} the {second}?", _NEGATE)
        if opposite := OPPOSITE.get(self._values[parameter]):
            text = f"Is the {second} {self._realizer.synonyms(opposite)[0]} the {first}?"
            relate = Step("relate", (opposite,), (input_steps[0],))
            intersect = Step("intersect", (), (input_steps[1], _PREVIOUS))
            yield self._probe(probe_kinds.MIRROR, text, relate, intersect, _EXISTS)

    def _count_comparison_probes(self, slot: Slot, input_steps: tuple[int, ...]) -> Iterator[Probe]:
        """Yield a question for each of two compared counts, and the mirror image if neither has a relation."""
        first, second = (self._phrase(i, plural=True) for i in slot.inputs)
        for kind, phrase, step in zip(probe_kinds.SIDES, (first, second), input_steps, strict=True):
            yield self._probe(kind, f"How many {phrase} are there?", self._steps[step])
        if all(map(self._has_no_relation, slot.inputs)):
            text, operation = _MIRRORED_COMPARISONS[slot.operation]
            mirrored = Step(operation, (), input_steps[::-1])
            yield self._probe(probe_kinds.MIRROR, text.format(first=first, second=second), mirrored)

    def _attribute_comparison_probes(self, slot: Slot, input_steps: tuple[int, ...]) -> Iterator[Probe]:
        """Yield a question for each of two compared values, then the negation and the mirror image."""
        first, second = (self._phrase(self._slots[i].inputs[0]) for i in slot.inputs)
        attribute = as_words(slot.arguments[0])
        for kind, phrase, step in zip(probe_kinds.SIDES, (first, second), input_steps, strict=True):
            yield self._probe(kind, f"What {attribute} is the {phrase}?", self._steps[step])
        negated_text = f"Does the {first} have a different {attribute} from the {second}?"
        yield self._probe(probe_kinds.NEGATION, negated_text, _NEGATE)
        mirrored_text = f"Does the {second} have the same {attribute} as the {first}?"
        yield self._probe(probe_kinds.MIRROR, mirrored_text, Step("equal", slot.arguments, input_steps[::-1]))

    def _premise_probe(self) -> Iterator[Probe]:
        """Yield "Is there a ...?" for the first object that the question presupposes, if its noun is countable."""
        index = next((slot.inputs[0] for slot in self._slots if slot.operation == "unique"), None)
        if index is None:
            return
        noun = self._values.get(self._slots[index].arguments[-1]) or "thing"
        if is_countable(noun):
            exists = Step("exist", (), (self._step_of_slot[index],))
            yield self._probe(probe_kinds.PREMISE, f"Is there a {self._phrase(index)}?", exists)

    def _false_premise_probe(self) -> Iterator[Probe]:
        """Yield the question again, with one of its objects swapped for one that is certainly absent.

        It is worded as the true question is, so only the picture tells them apart. There is none with partial labels,
        since no absence is then certain.
        """
        template = self._template
        referents = [self._input_of(slot) for slot in self._slots if slot.operation == "unique"]
        descriptions = [slot for slot in referents if slot.operation == "describe"]
        if template.vocabulary.partial_objects or not descriptions:
            return
        for _ in range(_FALSE_PREMISE_ATTEMPTS):
            description = self._filler.rng.choice(descriptions)
            if absent := self._sample_absent_values(description.arguments):
                values = self._values | absent
                text = self._realizer.realize(template, values)
                yield Probe(probe_kinds.FALSE_PREMISE, text, template.program(values))
                return

    def _sample_absent_values(self, parameters: Sequence[str]) -> dict[str, str] | None:
        """Draw other values for the parameters that a description uses. Return None if any object might fit them."""
        filler = self._filler
        drawn = filler.world.sample_plausible_object(filler.objects, filler.rng)
        values = {}
        possible = -1  # the mask of the objects that might fit, with every bit set at first
        for column, parameter in enumerate(parameters):
            if self._values.get(parameter):
                value = self._template.fixed.get(parameter) or drawn[column]
                if not value:
                    return None
                values[parameter] = value
                possible &= filler.certainty.possibly_having(column, value)
        return values if not possible and is_countable(drawn[-1]) else None


def _without_unused(steps: Sequence[Step]) -> list[Step]:
    """Return the last step and those that it depends on, with their inputs renumbered."""
    used = {len(steps) - 1}
    for index in reversed(range(len(steps))):
        if index in used:
            used.update(steps[index].inputs)
    new_index = {old: new for new, old in enumerate(sorted(used))}
    return [steps[old]._replace(inputs=tuple(new_index[i] for i in steps[old].inputs)) for old in new_index]
