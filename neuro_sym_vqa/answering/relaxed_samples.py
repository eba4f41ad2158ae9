"""Random readings of an uncertain scene in which a question's premises hold and nothing is unknown.

The one evaluator runs on them, and its answers are evidence for a guess. They never give `answer`.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from neuro_sym_vqa.logic.facts import DERIVED
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.relations import WHERE, gist, implied_by
from neuro_sym_vqa.logic.samples import Samples
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.table import column
from neuro_sym_vqa.logic.values import Array, Type, high, low
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED
from neuro_sym_vqa.scene.words import value_of, words

NAMES, VALUES, PICTURE = "name", "value", "picture"
Recognition = Callable[[str, Sequence[str]], Array]
"""Takes one of those three and some words. Returns (objects, words) of probabilities, or (1, words) for a picture."""

_SAMPLES = 128
_TINY = 1e-9
_UNSEEN_LINK = 0.15  # between boxes that touch, where the question takes for granted that there is one
_CLOSENESS = 8  # how fast nearness falls with the gap between two boxes, as a fraction of the picture's size
_PREMISES = ("some", "unique", "exactly")


class RelaxedSamples(Samples):
    """In each sample, one object is given each noun that the question takes for granted. Better fits get it oftener."""

    def __init__(self, table: SceneTable, program: Program, recognition: Recognition) -> None:
        super().__init__(table, np.zeros(1, np.intp), _SAMPLES)
        self._original, self._recognition, self._count = table, recognition, len(table.scene.objects)
        self._takes_all_for_granted = program.steps[-1].output not in (Type.TRUTH, Type.NUMBER)
        self._names: Array = super().attribute(NAME).copy()
        self._picked: dict[str, Array] = {}
        self.premise_probability = 1.0
        """That of the least likely noun that is taken for granted."""
        granted, self._single = _granted_nouns(program, self._takes_all_for_granted)
        for noun, is_granted in granted.items() if self._count else ():
            self._pick(noun, is_granted)

    def _pick(self, noun: str, is_granted: bool) -> None:
        members = self.vocabulary.names_of(noun) or (noun,)
        fits = self._recognition(NAMES, members) * self._table.scores()[: self._count, None] + _TINY
        best = float(fits.sum(axis=1).max())
        if is_granted:
            self.premise_probability = min(self.premise_probability, best)
        elif low(self._table.fact(NAME, noun))[self._table.objects.values].any():
            return
        # The likelier and the larger object is the one that is meant. No object gets two of the nouns.
        weights = fits.sum(axis=1) ** 2 * high(self._table.measure("area"))[: self._count].clip(1) ** 0.25
        is_free = ~self._by_sample(self._any_picked())
        objects = _drawn(weights * (is_free + _TINY), self._draw_for_scenes(f"object of {noun}"))
        names = _drawn(fits[objects], self._draw_for_scenes(f"name of {noun}"))
        # A noun that is only asked about is given more often than is likely, so that few samples can show a faint fit.
        samples = np.flatnonzero(self._draw_for_scenes(f"any {noun}") < (1 if is_granted else best**0.5))
        rows = samples * len(self._table.scene_of) + objects[samples]
        self._names[rows] = self.labels.column((members[place],) for place in names[samples].tolist())
        self._picked[noun] = np.isin(np.arange(len(self._rows)), rows)

    def _any_picked(self) -> Array:
        return np.logical_or.reduce([np.zeros(len(self._rows), bool), *self._picked.values()])

    def _by_sample(self, values: Array) -> Array:
        """Return a column as (samples, objects)."""
        return values[:-1].reshape(_SAMPLES, -1)[:, : self._count]

    def _recognised(self, kind: str, words: Sequence[str]) -> Array:
        """Return (rows, words). A row that is no single object fits none."""
        found = np.zeros((len(self._table.scene_of) + 1, len(words)))
        found[: self._count] = self._recognition(kind, words)
        return found[self._rows]

    def _relaxed(self, probabilities: Array) -> Array:
        return probabilities**0.5 if self._takes_all_for_granted else probabilities

    def is_shown(self) -> Array:
        return low(super().is_shown()) | self._any_picked()

    @column
    def attribute(self, name: str) -> Array:
        if name == NAME:
            return self._names
        codes = super().attribute(name)
        values = _values_of(name) if name not in DERIVED and UNKNOWN in codes else ()
        if not values:
            return codes
        drawn = _drawn(self._recognised(VALUES, values) + _TINY, self._draw(name))
        return np.where(codes == UNKNOWN, self.labels.column((value,) for value in values)[drawn], codes)

    @column
    def fact(self, attribute: str, word: str) -> Array:
        holds = super().fact(attribute, word)
        if attribute == NAME:
            picked = self._picked.get(word, False)
            return picked if word in self._single and word in self._picked else low(holds) | picked  # type: ignore[return-value]
        if holds.ndim == 1:
            return holds
        probabilities = self._recognised(VALUES, word.split(" and ")).mean(axis=1)
        return low(holds) | (high(holds) & (self._relaxed(probabilities) > self._draw(word)))

    def picture_attribute(self, name: str) -> Array:
        codes = super().picture_attribute(name)
        if name == ANY or UNKNOWN not in codes or not self._original.scene.embedding:
            return codes
        listed = (self._original.scene.probabilities or {}).get(name)
        if listed is not None and not (self._takes_all_for_granted and _values_of(name)):
            # What the listed values leave over is the probability that none of them holds.
            labels: list[tuple[str, ...]] = [*((value,) for value in listed), ()]
            weights = np.array([[*listed.values(), max(0, 1 - sum(listed.values()))]])
        elif values := _values_of(name):
            labels, weights = [(value,) for value in values], self._recognition(PICTURE, values)
        else:
            return codes
        return self.labels.column(labels)[_drawn(weights + _TINY, self._draw_for_scenes(name))]

    def states(self, relation: str) -> Array:
        return np.ones(self.size, bool)

    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        """A relation that the scene cannot tell is taken for the plain one that comes with it, or else for nearness."""
        pair = self._rows[subjects], self._rows[targets]
        closeness, way = self._closeness[pair], gist(relation)
        if way in OPPOSITE:  # `stated` is tried before `related`, so the nearer object in that direction comes first.
            return np.nan_to_num(self._table.link_probabilities(way, True, *pair)) * (1 if loosely else closeness)
        plain = relation if relation in (WHERE, *self._original.scene.relations) else implied_by(relation)
        if not self._table.states(plain.removeprefix(REVERSED)).all():
            return closeness**2
        pair = pair[::-1] if plain.startswith(REVERSED) and plain.removeprefix(REVERSED) != "of" else pair
        plain = "have" if plain == REVERSED + "of" else plain.removeprefix(REVERSED)
        found = np.nan_to_num(self._table.link_probabilities(plain, True, *pair))
        return np.maximum(self._relaxed(found), _UNSEEN_LINK * closeness * (loosely and self._takes_all_for_granted))

    @cached_property
    def _closeness(self) -> Array:
        """(rows, rows) of the original, from 1 where two boxes touch."""
        boxes = self._table.boxes().T / np.tile(self._table.picture_sizes()[:, 0], 2)
        starts, ends = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
        gaps = np.maximum(starts[:, None] - ends, starts - ends[:, None]).clip(min=0)
        return np.asarray(np.exp(-_CLOSENESS * np.linalg.norm(gaps, axis=-1)) * (1 - np.eye(len(boxes))))


def _drawn(weights: Array, draws: Array) -> Array:
    """Return the column of `weights` that each draw picks in its row."""
    totals = weights.cumsum(axis=1)
    return np.asarray((totals < draws[:, None] * totals[:, -1:]).sum(axis=1))


def _granted_nouns(program: Program, all_are: bool) -> tuple[dict[str, bool], set[str]]:
    """Return the nouns that pick out objects, with whether each is taken for granted; and those that mean just one."""
    steps, granted, single = program.steps, dict[str, bool](), set[str]()
    uses = Counter(step.arguments[1] for step in steps if step.function == "filter_name")

    def behind(place: int | None) -> list[int]:
        """Return the step and those that it narrows, back to the whole scene."""
        return [] if place is None else [place, *behind(steps[place].source)]

    for place, step in enumerate(steps):
        if step.function != "filter_name" or any(steps[i].operation in _PREMISES for i in behind(place)):
            continue
        noun, readers = step.arguments[1], [i for i in range(len(steps)) if place in behind(i)]
        granted[noun] = granted.get(noun) or all_are or any(steps[i].operation in _PREMISES for i in readers)
        if uses[noun] == 1 and any(i in program.referents or steps[i].operation == "query" for i in readers):
            single.add(noun)
    return granted, single


@cache
def _values_of(attribute: str) -> list[str]:
    """Return the everyday values of an attribute."""
    alike = {"activity": ("pose",), "pose": ("activity",)}.get(attribute, ())
    found = (value for value, own in words().attributes.items() if not {attribute, *alike}.isdisjoint(own))
    return list(dict.fromkeys(map(value_of, found)))
