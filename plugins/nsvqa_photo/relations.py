"""Relations between two objects, from how their boxes lie and what they are."""

import numpy as np
from scipy.special import expit

from nsvqa_photo.knowledge import Knowledge
from nsvqa_photo.regions import inside_fractions

RELATIONS = ("on", "in", "of", "wearing", "holding")

KINDS = ("person", "animal", "furniture", "vehicle", "container", "food", "worn", "stuff", "part", "fixed")
"""The columns of the table `kinds`. A tree or a fence is fixed."""

_TOUCHING = 0.02  # the widest gap between two related boxes, as a fraction of the picture
_SUREST, _DOUBTED = 0.97, 0.45  # 1 is for what a person states


def pair_features(boxes: np.ndarray, names: np.ndarray, known: Knowledge) -> tuple[np.ndarray, np.ndarray]:
    """Return (subjects, objects, relations, features), and which of those relations are possible at all.

    Boxes are in fractions of the picture, and `names` is (objects, nouns).
    """
    corner, sides = boxes[:, :2], boxes[:, 2:].clip(min=0.005)
    far, centre, area = corner + sides, corner + sides / 2, sides.prod(axis=1)
    shared = np.minimum(far[:, None], far[None]) - np.maximum(corner[:, None], corner[None])
    gap, inside = np.linalg.norm(shared.clip(max=0), axis=-1), inside_fractions(np.hstack([corner, sides]))
    offset = np.tanh(2 * (centre[:, None] - centre[None]) / (sides[:, None] + sides[None]))
    larger = np.tanh(np.log(area[:, None] / area[None]) / 3)
    lower = np.tanh(8 * (far[:, None, 1] - far[None, :, 1]))
    layout = [np.ones_like(gap), inside, inside.T, abs(offset[..., 0]), offset[..., 1], lower, larger, abs(larger)]
    kinds, count = names @ known.tables["kinds"], len(boxes)
    shape = count, count, len(RELATIONS)
    of_pairs = [np.stack(layout, axis=-1), np.repeat(kinds[:, None], count, 1), np.repeat(kinds[None], count, 0)]
    usual = (names @ known.tables["as subject"])[:, None], (names @ known.tables["as object"])[None]
    features = [np.repeat(np.concatenate(of_pairs, axis=-1)[:, :, None], len(RELATIONS), 2)]
    features += [np.broadcast_to(own, shape)[..., None] for own in (*usual, _seen_together(names, known))]

    person, animal, furniture, vehicle, _, _, worn, stuff, part, fixed = (kinds > 0.5).T
    is_smaller = area[:, None] < area[None]
    is_alive, is_large = person | animal, vehicle | stuff | furniture | fixed
    can_bear = np.where(is_alive[:, None], ~person[None], is_smaller & ~is_large[:, None])
    is_supported = can_bear & ~(worn | part)[None] & (worn[:, None] | ~person[None])
    possible = {
        "on": np.where(stuff[None], ~(stuff | worn | part)[:, None], is_supported),
        "in": is_smaller & (inside > 0.5) & ~(is_alive | worn | part)[None] & ~stuff[:, None],
        "of": is_smaller & (inside > 0.6) & part[:, None] & ~(worn | stuff)[None],
        "wearing": is_alive[:, None] & worn[None] & (inside.T > 0.5),
        "holding": person[:, None] & ~(person | is_large | part)[None] & (gap == 0),
    }
    are_near = (gap <= _TOUCHING) & ~np.eye(count, dtype=bool)
    return np.concatenate(features, axis=-1), np.stack([possible[name] & are_near for name in RELATIONS], axis=-1)


def _seen_together(names: np.ndarray, known: Knowledge) -> np.ndarray:
    """Return (subjects, objects, relations): the logarithm of how often GQA's questions relate such things so."""
    relation, subject, target, count = known.tables["triples"].T
    names = names.copy()
    names[:, known.noun_places["person"]] = names @ known.tables["kinds"][:, KINDS.index("person")]
    subjects, targets = names[:, subject.astype(int)] * count, names[:, target.astype(int)]
    return np.log1p(np.stack([(subjects * (relation == k)) @ targets.T for k in range(len(RELATIONS))], axis=-1))


def link_probabilities(boxes: np.ndarray, names: np.ndarray, are_shown: np.ndarray, known: Knowledge) -> np.ndarray:
    """Return (subjects, objects, relations). A thing is on one shown thing at most, and has one owner."""
    features, possible = pair_features(boxes, names, known)
    weights, labelled = known.tables["relations"][:, :-1], known.tables["relations"][:, -1]
    links = (possible * expit((features * weights).sum(axis=-1)) / labelled).clip(max=_SUREST).astype(float)
    on, within, of, wearing, holding = links.transpose(2, 0, 1)  # views, which are changed in place
    for partners in (on, within, of, wearing.T, holding.T):
        # A thing's likeliest shown partner keeps its probability. The others share what is left, and do not count.
        is_best = are_shown & (np.arange(len(boxes)) == (partners * are_shown).argmax(axis=1)[:, None])
        left = 1 - (partners * is_best).sum(axis=1, keepdims=True)
        partners *= np.where(is_best, 1, left.clip(max=np.where(are_shown, _DOUBTED, 1)))
    # Who stands on the ground is not in the sky behind them.
    is_stuff, has_support = names @ known.tables["kinds"][:, KINDS.index("stuff")] > 0.5, (on * are_shown >= 0.5).any(1)
    within.clip(max=np.where(np.outer(has_support, is_stuff), _DOUBTED, 1), out=within)
    # Of two relations that exclude each other, only the likelier counts.
    for one, other in ((on, on.T.copy()), (within, on.copy()), (on, within), (holding, wearing), (holding, on)):
        one[(one <= other) & (one >= 0.5)] = _DOUBTED
    return links
