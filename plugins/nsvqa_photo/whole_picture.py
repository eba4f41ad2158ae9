"""Facts of the whole picture, from its embedding. Each value is weighed against its rivals."""

from collections.abc import Mapping

import numpy as np
from scipy.special import softmax


def _listed(words: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in words.split(","))


_ROOMS = _listed("kitchen, bathroom, bedroom, living room, dining room, office, classroom, hallway, garage, hotel room")
_INDOORS = (*_ROOMS, *_listed("restaurant, cafe, shop, bakery, library, museum, church, gym, warehouse, supermarket"))
_OUTDOORS = _listed(
    """street, road, sidewalk, city, parking lot, train station, airport, harbor, construction site, park, garden, yard,
    field, farm, forest, zoo, mountain, desert, beach, ocean, lake, river, stadium, tennis court, skate park"""
)
PLACES = _INDOORS + _OUTDOORS
_WEATHER = {"sunny": ("clear", "cloudless"), "cloudy": ("overcast",), "rainy": ("cloudy", "overcast"), "foggy": ()}
"""Each with the other words that then hold."""
_ACTIVITIES = _listed(
    """skiing, snowboarding, surfing, skateboarding, swimming, cycling, horse riding, playing tennis, playing baseball,
    playing soccer, playing frisbee, playing a video game, flying a kite, eating, cooking, reading, shopping, working"""
)
_OTHER = ""
"""Stands for the rivals that are no value."""

PROMPTS: Mapping[str, list[tuple[str, str]]] = {
    "place": [(place, f"a photo of a {place}.") for place in PLACES],
    "location": [
        *(("indoors", f"{text}.") for text in ("a photo taken indoors", "a photo taken inside a room")),
        *(("outdoors", f"{text}.") for text in ("a photo taken outdoors", "a photo taken outside in the open air")),
    ],
    "weather": [*((word, f"a photo of a {word} day.") for word in _WEATHER), (_OTHER, "a photo taken at night.")],
    "activity": [
        *((activity, f"a photo of people {activity}.") for activity in _ACTIVITIES),
        *((_OTHER, f"a photo of {what}.") for what in _listed("people, a person, an animal, a vehicle, food, a room")),
        *((_OTHER, f"a photo of a {place}.") for place in PLACES),
    ],
}
"""For each attribute, texts with the value that each stands for."""
TEXTS = list(dict.fromkeys(text for prompts in PROMPTS.values() for _, text in prompts))
VALUES = {value for prompts in PROMPTS.values() for value, _ in prompts if value}

_SHARPNESS = 100  # about SigLIP's own scale of similarities
_LEAST = 0.01


def probabilities_of(embedding: np.ndarray, texts: np.ndarray) -> dict[str, dict[str, float]]:
    """Return each attribute's values with their probabilities, the likeliest first. `texts` embeds `TEXTS`."""
    logits, found = dict(zip(TEXTS, _SHARPNESS * texts @ embedding, strict=True)), dict[str, dict[str, float]]()
    for attribute, prompts in PROMPTS.items():
        found[attribute] = dict.fromkeys((value for value, _ in prompts), 0.0)
        for (value, _), probability in zip(prompts, softmax([logits[text] for _, text in prompts]), strict=True):
            found[attribute][value] += float(probability)
    # The likeliest places tell the location too, and the two must agree.
    by_place, by_itself = sum(found["place"][place] for place in _INDOORS), found["location"]["indoors"]
    indoors = (2 * by_place + by_itself) / 3
    found["location"] = {"indoors": indoors, "outdoors": 1 - indoors}
    for place in PLACES:
        own, total = (indoors, by_place) if place in _INDOORS else (1 - indoors, 1 - by_place)
        found["place"][place] *= own / max(total, 1e-9)
    found["room"] = {room: found["place"][room] for room in _ROOMS}
    found["weather"] = {word: probability * (1 - indoors) for word, probability in found["weather"].items()}
    return {
        attribute: {
            value: round(own[value], 3)
            for value in sorted(own, key=own.__getitem__)[::-1]
            if value and own[value] >= _LEAST
        }
        for attribute, own in found.items()
    }


def stated(probabilities: Mapping[str, Mapping[str, float]]) -> dict[str, tuple[str, ...]]:
    """Return the values that count, which are those with a probability of a half or more."""
    likely = ((name, value) for name, own in probabilities.items() for value in own if own[value] >= 0.5)
    return {name: (value, *_WEATHER.get(value, ())) for name, value in likely}
