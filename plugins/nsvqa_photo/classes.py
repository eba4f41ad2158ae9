"""What the box model took each object for. Of its own classes it is a better judge than the embeddings are."""

from functools import lru_cache

import numpy as np

from neuro_sym_vqa.toolkit.english import noun_of, nouns_for
from neuro_sym_vqa.toolkit.programs import Probabilities
from neuro_sym_vqa.toolkit.scenes import CLASS, NAME

_UNBOXED = 0.85  # the highest score of any region but a box
_POSSIBLE = 0.05
# What DETR has a class for, by the nouns that we have for them.
_BOXED = """person bicycle car motorcycle airplane bus train truck boat bench bird cat dog horse sheep cow elephant
bear zebra giraffe backpack umbrella handbag tie suitcase frisbee ski snowboard kite skateboard surfboard bottle cup
fork knife spoon bowl banana apple sandwich orange broccoli carrot pizza donut cake chair couch bed toilet television
laptop keyboard microwave oven toaster sink refrigerator book clock vase scissors toothbrush traffic_light
fire_hydrant stop_sign hot_dog parking_meter baseball_bat tennis_racket wine_glass cell_phone teddy_bear
remote_control dining_table"""
_CLASSES = {noun_of(name) for name in _BOXED.split()}


def is_a_class(noun: str) -> bool:
    return noun_of(noun) in _CLASSES


def is_boxed(noun: str) -> bool:
    """Whether it is a class, or a kind of one."""
    return not _CLASSES.isdisjoint(nouns_for(noun))


@lru_cache(maxsize=1)
def _listed(seen: Probabilities) -> list[tuple[int, str, float]]:
    """In a scene that lists no classes, the names of its sure objects stand in."""
    doubts = [thing.probabilities or {} for thing in seen.scene.objects]
    if any(CLASS in own for own in doubts):
        return [(i, *entry) for i, own in enumerate(doubts) for entry in own.get(CLASS, {}).items()]
    sure = ((i, own) for i, own in enumerate(doubts) if seen.scores[i] > _UNBOXED)
    return [(i, name, seen.scores[i]) for i, own in sure for name, p in own.get(NAME, {}).items() if p > _POSSIBLE]


@lru_cache(maxsize=1)  # one step asks for it three times
def boxed_as(seen: Probabilities, noun: str) -> tuple[np.ndarray, np.ndarray]:
    """Each object's score for a class that the noun covers, and for one that is only wider: a person, for "man"."""
    own, wider = np.zeros((2, len(seen.scores)))
    for i, label, score in _listed(seen):
        if seen.vocabulary.covers(noun, label):
            own[i] = max(own[i], score)
        elif seen.vocabulary.covers(label, noun):
            wider[i] = max(wider[i], score)
    return own, wider
