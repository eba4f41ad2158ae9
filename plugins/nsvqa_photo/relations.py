"""The probabilities of relations between two objects, from how their boxes lie and what they are.

Rules say which relations are possible for a pair, and a logistic regression for each relation scores those.
"""

import numpy as np
from scipy.special import expit

from nsvqa_photo.knowledge import Knowledge
from nsvqa_photo.regions import inside_fractions

RELATIONS = ("on", "in", "of", "wearing", "holding")

KINDS = ("person", "animal", "furniture", "vehicle", "container", "food", "worn", "stuff", "part", "fixed")
"""The columns of the table `kinds`. A tree or a fence is fixed."""

_MAX_GAP = 0.02  # the widest gap between two related boxes, as a fraction of the picture
_MAX_PROBABILITY = 0.97  # 1 is for what a person states
_DOUBTED = 0.45  # just below the half from which a relation counts


def pair_features(boxes: np.ndarray, names: np.ndarray, knowledge: Knowledge) -> tuple[np.ndarray, np.ndarray]:
    """Return the features (subjects, objects, relations, features), and a mask of the relations that are possible.

    `boxes` is (objects, 4) in fractions of the picture, and `names` has the probabilities (objects, nouns).
    """
    corner = boxes[:, :2]
    sides = boxes[:, 2:].clip(min=0.005)
    far_corner = corner + sides
    centre = corner + sides / 2
    area = sides.prod(axis=1)
    overlap = np.minimum(far_corner[:, None], far_corner[None]) - np.maximum(corner[:, None], corner[None])
    gap = np.linalg.norm(overlap.clip(max=0), axis=-1)
    inside = inside_fractions(np.hstack([corner, sides]))
    offset = np.tanh(2 * (centre[:, None] - centre[None]) / (sides[:, None] + sides[None]))
    larger = np.tanh(np.log(area[:, None] / area[None]) / 3)
    lower = np.tanh(8 * (far_corner[:, None, 1] - far_corner[None, :, 1]))
    layout = [np.ones_like(gap), inside, inside.T, abs(offset[..., 0]), offset[..., 1], lower, larger, abs(larger)]

    count = len(boxes)
    kinds = names @ knowledge.tables["kinds"]
    per_pair = [np.stack(layout, axis=-1), np.repeat(kinds[:, None], count, 1), np.repeat(kinds[None], count, 0)]
    priors = (
        (names @ knowledge.tables["as subject"])[:, None],
        (names @ knowledge.tables["as object"])[None],
        _log_cooccurrences(names, knowledge),
    )
    features = [np.repeat(np.concatenate(per_pair, axis=-1)[:, :, None], len(RELATIONS), 2)]
    features += [np.broadcast_to(prior, (count, count, len(RELATIONS)))[..., None] for prior in priors]
    return np.concatenate(features, axis=-1), _possible_relations(kinds, area, inside, gap)


def _possible_relations(kinds: np.ndarray, area: np.ndarray, inside: np.ndarray, gap: np.ndarray) -> np.ndarray:
    """Return (subjects, objects, relations): whether the pair's kinds and boxes allow each relation.

    `kinds` is (objects, KINDS) and `area` is (objects,). `inside` and `gap` are (subjects, objects).
    """
    person, animal, furniture, vehicle, _, _, worn, stuff, part, fixed = (kinds > 0.5).T
    is_smaller = area[:, None] < area[None]
    is_alive = person | animal
    is_large = vehicle | stuff | furniture | fixed
    can_bear = np.where(is_alive[:, None], ~person[None], is_smaller & ~is_large[:, None])
    is_supported = can_bear & ~(worn | part)[None] & (worn[:, None] | ~person[None])
    possible = {
        "on": np.where(stuff[None], ~(stuff | worn | part)[:, None], is_supported),
        "in": is_smaller & (inside > 0.5) & ~(is_alive | worn | part)[None] & ~stuff[:, None],
        "of": is_smaller & (inside > 0.6) & part[:, None] & ~(worn | stuff)[None],
        "wearing": is_alive[:, None] & worn[None] & (inside.T > 0.5),
        "holding": person[:, None] & ~(person | is_large | part)[None] & (gap == 0),
    }
    are_near = (gap <= _MAX_GAP) & ~np.eye(len(area), dtype=bool)
    return np.stack([possible[name] & are_near for name in RELATIONS], axis=-1)


def _log_cooccurrences(names: np.ndarray, knowledge: Knowledge) -> np.ndarray:
    """Return (subjects, objects, relations): the logarithm of how often GQA's questions relate such things so."""
    relation, subject, target, count = knowledge.tables["triples"].T
    names = names.copy()
    # The triples count every kind of person as "person".
    names[:, knowledge.noun_indices["person"]] = names @ knowledge.tables["kinds"][:, KINDS.index("person")]
    subjects = names[:, subject.astype(int)] * count
    targets = names[:, target.astype(int)]
    return np.log1p(np.stack([(subjects * (relation == k)) @ targets.T for k in range(len(RELATIONS))], axis=-1))


def relation_probabilities(
    boxes: np.ndarray, names: np.ndarray, are_shown: np.ndarray, knowledge: Knowledge
) -> np.ndarray:
    """Return the probabilities (subjects, objects, relations).

    `are_shown` marks the objects that are probably there. A thing is on or in at most one of those, and has at most
    one owner, wearer or holder among them.
    """
    features, possible = pair_features(boxes, names, knowledge)
    weights = knowledge.tables["relations"][:, :-1]
    labelled_fractions = knowledge.tables["relations"][:, -1]  # of each relation's true pairs, in the true graphs
    probabilities = possible * expit((features * weights).sum(axis=-1)) / labelled_fractions
    probabilities = probabilities.clip(max=_MAX_PROBABILITY).astype(float)
    on, within, of, wearing, holding = probabilities.transpose(2, 0, 1)  # views, which are changed in place
    for partners in (on, within, of, wearing.T, holding.T):
        # A thing's likeliest shown partner keeps its probability. The others are scaled by what is left, and stay
        # below a half if they are shown.
        is_best = are_shown & (np.arange(len(boxes)) == (partners * are_shown).argmax(axis=1)[:, None])
        remainder = 1 - (partners * is_best).sum(axis=1, keepdims=True)
        partners *= np.where(is_best, 1, remainder.clip(max=np.where(are_shown, _DOUBTED, 1)))
    # Someone who stands on the ground is not in the sky behind them.
    is_stuff = names @ knowledge.tables["kinds"][:, KINDS.index("stuff")] > 0.5
    has_support = (on * are_shown >= 0.5).any(axis=1)
    within.clip(max=np.where(np.outer(has_support, is_stuff), _DOUBTED, 1), out=within)
    # Of two relations that exclude each other, only the likelier counts.
    for relation, rival in ((on, on.T.copy()), (within, on.copy()), (on, within), (holding, wearing), (holding, on)):
        relation[(relation <= rival) & (relation >= 0.5)] = _DOUBTED
    return probabilities
