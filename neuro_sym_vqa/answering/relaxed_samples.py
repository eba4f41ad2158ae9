"""Samples of a photograph's scene in which a question's premises hold and unknown facts are filled in.

If the question is "What color is the banana?" and no banana was detected, each sample names one object a banana. The
program's answers on these samples are evidence for a guess, and never give an answer's `value`.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from neuro_sym_vqa.logic.facts import DERIVED_ATTRIBUTES
from neuro_sym_vqa.logic.labels import UNKNOWN, Label
from neuro_sym_vqa.logic.relations import HAVE, WHERE, canonical_relation, implied_relation
from neuro_sym_vqa.logic.samples import Samples
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.table import cached_column
from neuro_sym_vqa.logic.values import Array, Type, high, low
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME
from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED
from neuro_sym_vqa.scene.words import canonical_value, word_lists

NAMES, VALUES, PICTURE = "name", "value", "picture"
"""The kinds of word that a recogniser scores: objects' names, objects' values, and values of the whole picture."""
WordScorer = Callable[[str, Sequence[str]], Array]
"""Takes a kind and some words. Returns their probabilities as (objects, words), or as (1, words) for the picture."""

_SAMPLES = 128
_EPSILON = 1e-9
_UNDETECTED_RELATION = 0.15  # Its probability between boxes that touch, if the question takes it for granted.
_CLOSENESS_DECAY = 8  # How fast closeness falls with the gap between two boxes, as a fraction of the picture's size.
_PREMISES = ("some", "unique", "exactly")


class RelaxedSamples(Samples):
    """Samples in each of which one object is given each noun that the question takes for granted.

    An object that fits the noun better gets it in more of the samples.
    """

    def __init__(self, table: SceneTable, program: Program, score_words: WordScorer) -> None:
        super().__init__(table, np.zeros(1, np.intp), _SAMPLES)
        self._scene = table.scene
        self._score_words = score_words
        self._object_count = len(table.scene.objects)
        self._assumes_everything = program.steps[-1].output not in (Type.TRUTH, Type.NUMBER)
        """Whether the question asks for a word, and so takes for granted all that it describes."""
        self._names: Array = super().attribute(NAME).copy()
        self._assigned: dict[str, Array] = {}
        """For each noun, a mask of the rows that were given it."""
        self.premise_probability = 1.0
        """The probability of the least likely noun that is taken for granted."""
        nouns, self._singular_nouns = _nouns_to_assign(program, self._assumes_everything)
        if self._object_count:
            for noun, is_assumed in nouns.items():
                self._assign_noun(noun, is_assumed)

    def _assign_noun(self, noun: str, is_assumed: bool) -> None:
        """Give a noun to one object in each sample, or only in some samples unless it is taken for granted."""
        names = self.vocabulary.names_of(noun) or (noun,)
        scores = self._table.scores()[: self._object_count, None]
        fits = self._score_words(NAMES, names) * scores + _EPSILON  # (objects, names)
        best_fit = float(fits.sum(axis=1).max())
        if is_assumed:
            self.premise_probability = min(self.premise_probability, best_fit)
        elif low(self._table.fact(NAME, noun))[self._table.objects.values].any():
            return
        # The likelier and the larger object is the one that is meant. No object gets two of the nouns.
        weights = fits.sum(axis=1) ** 2 * high(self._table.measure("area"))[: self._object_count].clip(1) ** 0.25
        is_free = ~self._by_sample(self._has_assigned_noun())
        objects = _sample_categorical(weights * (is_free + _EPSILON), self._draw_for_scenes(f"object of {noun}"))
        name_indices = _sample_categorical(fits[objects], self._draw_for_scenes(f"name of {noun}"))
        # A noun that is only asked about is given more often than is likely, so that few samples can show a faint fit.
        samples = np.flatnonzero(self._draw_for_scenes(f"any {noun}") < (1 if is_assumed else best_fit**0.5))
        rows = samples * len(self._table.scene_of) + objects[samples]
        self._names[rows] = self.labels.column((names[i],) for i in name_indices[samples].tolist())
        self._assigned[noun] = np.isin(np.arange(len(self._source_rows)), rows)

    def _has_assigned_noun(self) -> Array:
        """Return a mask of the rows that were given any noun."""
        return np.logical_or.reduce([np.zeros(len(self._source_rows), bool), *self._assigned.values()])

    def _by_sample(self, values: Array) -> Array:
        """Reshape a column to (samples, objects), without the rows of crowds."""
        return values[:-1].reshape(_SAMPLES, -1)[:, : self._object_count]

    def _value_probabilities(self, values: Sequence[str]) -> Array:
        """Return the recogniser's probabilities as (rows, values). They are 0 in a row that is not a single object."""
        probabilities = np.zeros((len(self._table.scene_of) + 1, len(values)))
        probabilities[: self._object_count] = self._score_words(VALUES, values)
        return probabilities[self._source_rows]

    def _boost(self, probabilities: Array) -> Array:
        """Raise the probabilities of facts if the question takes them for granted."""
        return probabilities**0.5 if self._assumes_everything else probabilities

    def is_shown(self) -> Array:
        """Draw whether each object is there. One that was given a noun always is."""
        return low(super().is_shown()) | self._has_assigned_noun()

    @cached_column
    def attribute(self, name: str) -> Array:
        """Draw each object's label. One that is unknown is drawn from the recogniser's probabilities."""
        if name == NAME:
            return self._names
        codes = super().attribute(name)
        values = _everyday_values(name) if name not in DERIVED_ATTRIBUTES and UNKNOWN in codes else ()
        if not values:
            return codes
        drawn = _sample_categorical(self._value_probabilities(values) + _EPSILON, self._draw(name))
        return np.where(codes == UNKNOWN, self.labels.column((value,) for value in values)[drawn], codes)

    @cached_column
    def fact(self, attribute: str, word: str) -> Array:
        """Return whether each object has a name or value. An unknown name is false, and an unknown value is drawn."""
        holds = super().fact(attribute, word)
        if attribute == NAME:
            if word not in self._assigned:
                return low(holds)
            return self._assigned[word] if word in self._singular_nouns else low(holds) | self._assigned[word]
        if holds.ndim == 1:
            return holds
        probabilities = self._value_probabilities(word.split(" and ")).mean(axis=1)
        return low(holds) | (high(holds) & (self._boost(probabilities) > self._draw(word)))

    def picture_attribute(self, name: str) -> Array:
        """Draw the picture's label. If it is unknown, use the scene's probabilities or else the recogniser's."""
        codes = super().picture_attribute(name)
        if name == ANY_ATTRIBUTE or UNKNOWN not in codes or not self._scene.embedding:
            return codes
        stored = (self._scene.probabilities or {}).get(name)
        labels: list[Label]
        if stored is not None and not (self._assumes_everything and _everyday_values(name)):
            # What the stored values leave over is the probability that none of them holds.
            labels = [*((value,) for value in stored), ()]
            weights = np.array([[*stored.values(), max(0, 1 - sum(stored.values()))]])
        elif values := _everyday_values(name):
            labels = [(value,) for value in values]
            weights = self._score_words(PICTURE, values)
        else:
            return codes
        return self.labels.column(labels)[_sample_categorical(weights + _EPSILON, self._draw_for_scenes(name))]

    def states(self, relation: str) -> Array:
        """Return true for every sample, since `link_probabilities` estimates any relation."""
        return np.ones(self.size, bool)

    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        """Estimate a relation for each pair. One that the scene lacks goes by the plain one, or else by closeness."""
        pair = self._source_rows[subjects], self._source_rows[targets]
        closeness = self._closeness[pair]
        canonical = canonical_relation(relation)
        if canonical in OPPOSITE:
            # `stated` is tried before `related`, so this makes the nearer object in that direction come first.
            return np.nan_to_num(self._table.link_probabilities(canonical, True, *pair)) * (1 if loosely else closeness)
        implied = relation if relation in (WHERE, *self._scene.relations) else implied_relation(relation)
        plain = implied.removeprefix(REVERSED)
        if not self._table.states(plain).all():
            return closeness**2
        if implied == REVERSED + "of":
            plain = HAVE
        elif implied.startswith(REVERSED):
            pair = pair[::-1]
        detected = np.nan_to_num(self._table.link_probabilities(plain, True, *pair))
        undetected = _UNDETECTED_RELATION * closeness * (loosely and self._assumes_everything)
        return np.maximum(self._boost(detected), undetected)

    @cached_property
    def _closeness(self) -> Array:
        """(rows, rows) of the source table: 1 where two boxes touch, and decaying with their gap. The diagonal is 0."""
        boxes = self._table.boxes().T / np.tile(self._table.picture_sizes()[:, 0], 2)
        starts, ends = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
        gaps = np.maximum(starts[:, None] - ends, starts - ends[:, None]).clip(min=0)
        return np.asarray(np.exp(-_CLOSENESS_DECAY * np.linalg.norm(gaps, axis=-1)) * (1 - np.eye(len(boxes))))


def _sample_categorical(weights: Array, draws: Array) -> Array:
    """Return the option that each uniform draw picks. `weights` is (draws, options) or (1, options), of any scale."""
    totals = weights.cumsum(axis=1)
    return np.asarray((totals < draws[:, None] * totals[:, -1:]).sum(axis=1))


def _nouns_to_assign(program: Program, assumes_everything: bool) -> tuple[dict[str, bool], set[str]]:
    """Return the nouns that pick out objects, each with whether it is taken for granted, and those that mean just one.

    A noun that only tests an object that is already picked out, as "mug" in "Is the cup a mug?", is left out.
    """
    steps = program.steps
    is_assumed: dict[str, bool] = {}
    singular_nouns: set[str] = set()
    uses = Counter(step.arguments[1] for step in steps if step.function == "filter_name")

    def lineage(index: int | None) -> list[int]:
        """Return the step and those that it narrows, back to the whole scene."""
        return [] if index is None else [index, *lineage(steps[index].source)]

    def has_premise(indices: list[int]) -> bool:
        return any(steps[i].operation in _PREMISES for i in indices)

    for index, step in enumerate(steps):
        if step.function != "filter_name" or has_premise(lineage(index)):
            continue
        noun = step.arguments[1]
        descendants = [i for i in range(len(steps)) if index in lineage(i)]
        is_assumed[noun] = is_assumed.get(noun) or assumes_everything or has_premise(descendants)
        if uses[noun] == 1 and any(i in program.referents or steps[i].operation == "query" for i in descendants):
            singular_nouns.add(noun)
    return is_assumed, singular_nouns


@cache
def _everyday_values(attribute: str) -> list[str]:
    """Return the values that the built-in word list has for an attribute. Poses and activities count as each other."""
    wanted = {"activity", "pose"} if attribute in ("activity", "pose") else {attribute}
    values = (value for value, attributes in word_lists().attributes.items() if not wanted.isdisjoint(attributes))
    return list(dict.fromkeys(map(canonical_value, values)))
