"""The probability of a fact, from the detector's, from what is usual and perhaps from a model's opinion.

Each has a few features, whose weighted sum is its log-odds. `tools/photographs` fits the weights.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from neuro_sym_vqa.toolkit.english import as_words
from neuro_sym_vqa.toolkit.programs import EVEN, Claim, Opinions, Probabilities, Source, spell
from nsvqa_photo import classes, prompts, values
from nsvqa_photo.priors import Priors, facts_of, priors

NONE_OF_THEM = "none of them"

_COUNTING = {"count", "distinct", "exclude", "difference", "all"}
_MOST = 20  # objects that one condition selects
_RIVALLED = 0.2  # of the probability of an object's likeliest name, which a noun needs for it
_UNAIDED = 0.1  # what the usual number of a noun may add to the probability of one more, without a model
_FLOOR = 2e-3
_SURELY = 12  # the power of a score that tells 0.99 from 0.9


class Features(NamedTuple):
    kinds: tuple[str, ...]
    """Ever narrower. Each has weights, and they add up."""
    columns: Mapping[str, np.ndarray]
    """With a row for each object or value."""


def _odds(probability: np.ndarray | float) -> np.ndarray:
    return np.asarray(logit(np.clip(probability, _FLOOR, 1 - _FLOOR)))


class Weighing(Source):
    def __init__(
        self, seen: Probabilities, opinions: Opinions | None = None, text: str = "", usual: Priors | None = None
    ) -> None:
        super().__init__(seen, opinions, text)
        self.usual = usual or priors()

    def score(self, claim: Claim, features: Features, rows: Sequence[object]) -> np.ndarray:
        tables = [self.usual.weights.get(kind, {}) for kind in features.kinds]
        weighted = (sum(t.get(name, 0) for t in tables) * column for name, column in features.columns.items())
        return np.asarray(sum(weighted, np.zeros(len(rows))))

    def _opinion(self, question: str | None) -> Mapping[str, float] | None:
        return None if self.opinions is None or question is None else self.opinions[question]

    def _by_class(self, noun: str, facts: np.ndarray, objects: np.ndarray) -> dict[str, np.ndarray]:
        own, wider = (scores[objects] for scores in classes.boxed_as(self.seen, noun))
        boxed, is_a_class = (np.full(len(objects), test(noun)) for test in (classes.is_boxed, classes.is_a_class))
        columns = {"class": own, "sure class": own**_SURELY, "wider class": wider, "fits wider class": wider * facts}
        columns |= {"boxed": boxed, "boxed odds": boxed * _odds(np.maximum(own, wider))}
        return columns | {"a class": is_a_class, "boxed fact": boxed * _odds(facts), "class fact": own * _odds(facts)}

    def holding(self, claim: Claim, facts: np.ndarray) -> np.ndarray:
        """The best fit has the probability that there is one, the next that there are two, and so on."""
        among, is_noun = claim.among, claim.program.steps[claim.step.source or 0].operation == "scene"
        is_noun = is_noun and claim.step.function == "filter_name"
        fits = facts if is_noun else among.weights * facts
        boxed = classes.boxed_as(self.seen, claim.step.arguments[1])[0] ** 4 if is_noun else 0 * facts
        outside = (among.probabilities < EVEN) & (not is_noun)
        order = among.order[:1] if among.given else np.lexsort((-fits - boxed, outside))
        doubted = order[(facts[order] > 0) & (facts[order] < 1)]
        if not len(doubted):
            return facts
        ceiling = 1.0
        if is_noun:  # a fork is not one more plate, however many there usually are
            may_be = self.seen.called(claim.step.arguments[1]) >= _RIVALLED * self.seen.names.max(axis=1)
            may_be |= boxed >= EVEN
            ceiling = 1 if may_be[doubted].any() or self.opinions is not None else EVEN - _FLOOR
            doubted = doubted[may_be[doubted]] if may_be[doubted].any() else doubted[:1]
        doubted = doubted[:_MOST]
        known = int(((facts == 1) & (is_noun or among.probabilities >= EVEN)).sum())
        first = self._first(claim, facts, fits, doubted[0], is_noun)
        found = expit(self.score(claim, first, [1])) if not known else np.ones(0)
        if len(rest := doubted[len(found) :]):
            ranks = np.arange(len(rest)) + max(2, known + 1)
            further = self._further(claim, facts[rest], fits[rest], rest, ranks, is_noun)
            most = np.maximum(facts, boxed)[rest] + _UNAIDED if is_noun and self.opinions is None else 1
            found = np.minimum.accumulate([*found, *expit(self.score(claim, further, ranks.tolist())).clip(max=most)])
        revised = np.where(facts == 1, 1.0, 0.0)
        revised[doubted] = found.clip(max=ceiling)
        return revised

    def _first(self, claim: Claim, facts: np.ndarray, fits: np.ndarray, best: int, is_noun: bool) -> Features:
        among, step = claim.among, claim.step
        said = next(facts_of(claim.program, step), ("",))
        own = float(among.focus @ facts) if among.given else facts[best]
        columns = {"yes": 1, "fact": _odds(own), "share": own, "usual": self.usual.lift(said)}
        columns |= {"common": self.usual.commonness(said) / 5, "fit": _odds(fits[best]), "all": _odds(fits.sum() / 3)}
        if is_noun:
            by_class = self._by_class(step.arguments[1], facts[[best]], np.array([best]))
            columns |= {name: column[0] for name, column in by_class.items()} | {"sure": _odds(self.seen.scores[best])}
        kind = "noun" if is_noun else {"filter": "value", "exclude": "value"}.get(step.operation, step.operation)
        if (opinion := self._opinion(prompts.whether(claim))) is not None:
            yes, no = (opinion.get(reply, 0) + _FLOOR for reply in ("yes", "no"))
            columns |= {"model": math.log(yes / no), "model's share": yes / (yes + no)}
        wide = "fact" if opinion is None else "fact, with a model"
        kinds = wide, f"{wide}, {kind}", f"{wide}, {kind}, {'of one' if among.given else 'of any'}"
        return Features(kinds, {name: np.array([column], float) for name, column in columns.items()})

    def _further(
        self, claim: Claim, facts: np.ndarray, fits: np.ndarray, objects: np.ndarray, ranks: np.ndarray, is_noun: bool
    ) -> Features:
        columns = {"yes": np.ones(len(ranks)), "fact": _odds(facts), "fit": _odds(fits), "rank": np.log(ranks)}
        columns |= {"share": fits, "sure": _odds(self.seen.scores[objects])}
        if is_noun:  # an object that is likelier something else is seldom one more of these
            own, best = self.seen.called(claim.step.arguments[1])[objects], self.seen.names[objects].max(axis=1)
            columns |= {"likeliest": (own >= best).astype(float), "rival": np.log(best.clip(own) / own)}
            columns |= self._by_class(claim.step.arguments[1], facts, objects)
        counts = prompts.whether(claim) and any(step.operation in _COUNTING for step in claim.program.steps)
        if (opinion := self._opinion(prompts.how_many(claim) if counts else None)) is not None:
            numbers = [(int(n), p) for reply, p in opinion.items() if (n := spell(reply)).isdecimal()]
            at_least = np.array([sum(p for n, p in numbers if n >= rank) for rank in ranks], float)
            at_least /= sum(p for _, p in numbers) or 1
            columns |= {"model": _odds(at_least), "model's share": at_least}
        wide = "another" if opinion is None else "another, with a model"
        return Features((wide, f"{wide}, {'noun' if is_noun else 'condition'}"), columns)

    def values(self, claim: Claim, attribute: str, shares: Mapping[str, float]) -> Mapping[str, float]:
        """They leave room for the right one to be none of them."""
        opinion = self._opinion(prompts.what(claim, attribute))
        answers, kinds, columns = values.candidates(claim, attribute, shares, opinion, self.seen, self.usual)
        if not answers:
            return {}
        verb = next((word for word in as_words(self.text).split() if word in ("is", "are")), "")
        columns["plural asked"] = columns.get("plural", np.zeros(len(answers))) * ((verb == "are") - (verb == "is"))
        wide = kinds[0] if opinion is None else f"{kinds[0]}, with a model"
        chances = softmax(self.score(claim, Features((wide, f"{wide}, {kinds[1]}"), columns), answers))
        missed = math.exp(self.usual.weights.get(wide, {}).get(NONE_OF_THEM, 0))
        return dict(zip(answers, (chances / (1 + missed)).tolist(), strict=True))
