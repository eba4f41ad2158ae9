"""What is usual in photographs: which things have which values and relations, and what questions are answered by.

`tools/photographs` counts priors.json from GQA (Hudson and Manning, 2019), DAQUAR (Malinowski and Fritz, 2014) and
VQA v2 (Goyal et al., 2017).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from neuro_sym_vqa.answering.premise_guesses import noun_at, question_kinds
from neuro_sym_vqa.logic.relations import implied_by
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.words import noun_of, nouns_for, value_of
from neuro_sym_vqa.storage.files import read_json

FILE = Path(__file__).with_name("priors.json")
UNKNOWN = "?"
"""Stands in a fact for what is asked for."""

Fact = tuple[str, ...]
"""A noun alone, a noun and a value, or a subject, a relation and an object."""


def facts_of(program: Program, step: Step, unknown: bool = False) -> Iterator[Fact]:
    """Yield what the step, and those that lead to it, say of its objects. With `unknown`, their name is asked for."""
    own = step.function == "filter_name" and noun_of(step.arguments[1])
    noun = UNKNOWN if unknown else own or noun_at(program, step.source) if step.source is not None else ""
    while step.source is not None:
        if step.function in ("filter_attribute", "exclude"):
            yield noun, value_of(step.arguments[-1])
        elif step.operation == "relate":
            relation, ends = step.arguments[0].removeprefix("reversed "), (noun, noun_at(program, step.inputs[1]))
            subject, target = ends if relation == step.arguments[0] else ends[::-1]
            yield subject, implied_by(relation), target
        elif step.function == "filter_name" and not unknown:
            yield (noun_of(step.arguments[1]),)
        step = program.steps[step.source]


def kinds_of_question(program: Program, scene: SceneGraph) -> list[str]:
    """Return ever wider kinds that a question is of. An empty room has other things in it than most pictures have."""
    last = program.steps[-1]
    kinds = question_kinds(program, last) or [last.operation]
    is_a_room = scene.properties.get("location") == ("indoors",) and not any(
        "person" in nouns_for(scene.objects[i].name) for i in scene.evident()
    )
    return [*kinds, *[f"name in {'a room' if is_a_room else 'another place'}"] * (last.arguments == (NAME,))]


@dataclass(frozen=True)
class Priors:
    facts: dict[str, int] = field(default_factory=dict)
    """Each with its parts joined by slashes."""
    answers: dict[str, dict[str, int]] = field(default_factory=dict)
    """By kind of question, the commonest first. "" has them all."""
    weights: dict[str, dict[str, float]] = field(default_factory=dict)
    """Of the features of a guess, by kind of answer."""

    @cached_property
    def _fillers(self) -> Mapping[Fact, Counter[str]]:
        fillers: dict[Fact, Counter[str]] = defaultdict(Counter)
        for written, count in self.facts.items():
            parts = written.split("/")
            fillers[UNKNOWN, *parts[1:]][parts[0]] += count
            fillers[*parts[:-1], UNKNOWN][parts[-1]] += count
            if len(parts) == 3:
                fillers[UNKNOWN, parts[1], ""][parts[0]] += count
                fillers["", parts[1], UNKNOWN][parts[2]] += count
        return dict(fillers)

    def fillers(self, fact: Fact) -> Counter[str]:
        """Return how often each word fills the fact's gap. "" stands for any noun."""
        return self._fillers.get(fact, Counter())


@cache
def priors() -> Priors:
    known: Priors = read_json(FILE, Priors)
    return known
