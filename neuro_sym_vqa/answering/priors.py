"""Priors for photographs: how often things have each value and relation, and how often each answer is given.

`tools/photographs` counts priors.json from GQA (Hudson and Manning, 2019), DAQUAR (Malinowski and Fritz, 2014) and
VQA v2 (Goyal et al., 2017).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from neuro_sym_vqa.answering.premise_guesses import noun_of_step, question_kinds
from neuro_sym_vqa.logic.relations import implied_relation
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.words import canonical_value, noun_of, nouns_for
from neuro_sym_vqa.storage.files import read_json

PRIORS_FILE = Path(__file__).with_name("priors.json")
GAP = "?"
"""Stands in a fact for the word that is asked for."""

Fact = tuple[str, ...]
"""A noun alone, a noun and a value, or a subject, a relation and an object."""


def facts_of(program: Program, step: Step, unknown: bool = False) -> Iterator[Fact]:
    """Yield what a step, and the steps that it narrows, say of its objects, such as ("cup", "on", "table").

    With `unknown`, the question asks for the objects' name, so `GAP` takes the place of their noun.
    """
    if step.source is None:
        return
    if unknown:
        noun = GAP
    else:
        step_noun = noun_of(step.arguments[1]) if step.function == "filter_name" else ""
        noun = step_noun or noun_of_step(program, step.source)
    while step.source is not None:
        if step.function in ("filter_attribute", "exclude"):
            yield noun, canonical_value(step.arguments[-1])
        elif step.operation == "relate":
            relation = implied_relation(step.arguments[0].removeprefix(REVERSED))
            anchor = noun_of_step(program, step.inputs[1])
            yield (anchor, relation, noun) if step.arguments[0].startswith(REVERSED) else (noun, relation, anchor)
        elif step.function == "filter_name" and not unknown:
            yield (noun_of(step.arguments[1]),)
        step = program.steps[step.source]


def kinds_of_question(program: Program, scene: SceneGraph) -> list[str]:
    """Return a question's keys in `Priors.answers`, from the narrowest to the broadest. There is at least one.

    A question for a name also goes by the place, since a room without people has other things in it than most pictures.
    """
    last = program.steps[-1]
    kinds = question_kinds(program, last) or [last.operation]
    if last.arguments != (NAME,):
        return kinds
    is_indoors = scene.properties.get("location") == ("indoors",)
    is_empty_room = is_indoors and not any("person" in nouns_for(scene.objects[i].name) for i in scene.evident())
    return [*kinds, "name in a room" if is_empty_room else "name in another place"]


@dataclass(frozen=True)
class Priors:
    """The contents of priors.json."""

    facts: dict[str, int] = field(default_factory=dict)
    """The count of each `Fact`, whose parts are joined by slashes."""
    answers: dict[str, dict[str, int]] = field(default_factory=dict)
    """By kind of question, the count of each answer, the commonest first. The kind "" has all questions."""
    weights: dict[str, dict[str, float]] = field(default_factory=dict)
    """By kind of question, the guess model's weight for each feature."""

    @cached_property
    def _fillers(self) -> Mapping[Fact, Counter[str]]:
        """For each fact with a gap at one end, the counts of the words that fill it."""
        fillers: dict[Fact, Counter[str]] = defaultdict(Counter)
        for key, count in self.facts.items():
            parts = key.split("/")
            fillers[GAP, *parts[1:]][parts[0]] += count
            fillers[*parts[:-1], GAP][parts[-1]] += count
            if len(parts) == 3:
                subject, relation, target = parts
                fillers[GAP, relation, ""][subject] += count
                fillers["", relation, GAP][target] += count
        return dict(fillers)

    def fillers(self, fact: Fact) -> Counter[str]:
        """Return how often each word fills the fact's `GAP`. In a relation, "" stands for any noun."""
        return self._fillers.get(fact, Counter())


@cache
def load_priors() -> Priors:
    """Return the priors that ship with the package. They are read once."""
    loaded: Priors = read_json(PRIORS_FILE, Priors)
    return loaded
