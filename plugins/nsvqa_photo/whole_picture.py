"""Zero-shot classification of the whole picture: its place, whether it is indoors, its weather and its activity."""

from collections.abc import Mapping

import numpy as np
from scipy.special import softmax


def _split_list(words: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in words.split(","))


_ROOMS = _split_list(
    "kitchen, bathroom, bedroom, living room, dining room, office, classroom, hallway, garage, hotel room"
)
_INDOORS = (
    *_ROOMS,
    *_split_list("restaurant, cafe, shop, bakery, library, museum, church, gym, warehouse, supermarket"),
)
_OUTDOORS = _split_list(
    """street, road, sidewalk, city, parking lot, train station, airport, harbor, construction site, park, garden, yard,
    field, farm, forest, zoo, mountain, desert, beach, ocean, lake, river, stadium, tennis court, skate park"""
)
PLACES = _INDOORS + _OUTDOORS
_WEATHER = {"sunny": ("clear", "cloudless"), "cloudy": ("overcast",), "rainy": ("cloudy", "overcast"), "foggy": ()}
"""Each kind of weather, with the other words that then hold."""
_ACTIVITIES = _split_list(
    """skiing, snowboarding, surfing, skateboarding, swimming, cycling, horse riding, playing tennis, playing baseball,
    playing soccer, playing frisbee, playing a video game, flying a kite, eating, cooking, reading, shopping, working"""
)
_NO_VALUE = ""
"""The value of a prompt that only competes with the others, such as "a photo taken at night." for the weather."""

PROMPTS: Mapping[str, list[tuple[str, str]]] = {
    "place": [(place, f"a photo of a {place}.") for place in PLACES],
    "location": [
        *(("indoors", f"{text}.") for text in ("a photo taken indoors", "a photo taken inside a room")),
        *(("outdoors", f"{text}.") for text in ("a photo taken outdoors", "a photo taken outside in the open air")),
    ],
    "weather": [*((word, f"a photo of a {word} day.") for word in _WEATHER), (_NO_VALUE, "a photo taken at night.")],
    "activity": [
        *((activity, f"a photo of people {activity}.") for activity in _ACTIVITIES),
        *(
            (_NO_VALUE, f"a photo of {what}.")
            for what in _split_list("people, a person, an animal, a vehicle, food, a room")
        ),
        *((_NO_VALUE, f"a photo of a {place}.") for place in PLACES),
    ],
}
"""For each attribute, texts with the value that each stands for."""
TEXTS = list(dict.fromkeys(text for prompts in PROMPTS.values() for _, text in prompts))
VALUES = {value for prompts in PROMPTS.values() for value, _ in prompts if value}

_LOGIT_SCALE = 100  # about SigLIP's own scale of similarities
_MIN_PROBABILITY = 0.01


def classify_picture(embedding: np.ndarray, texts: np.ndarray) -> dict[str, dict[str, float]]:
    """Return each attribute's values with their probabilities, the likeliest first. `texts` embeds `TEXTS`."""
    logits = dict(zip(TEXTS, _LOGIT_SCALE * texts @ embedding, strict=True))
    probabilities: dict[str, dict[str, float]] = {}
    for attribute, prompts in PROMPTS.items():
        probabilities[attribute] = dict.fromkeys((value for value, _ in prompts), 0.0)
        for (value, _), probability in zip(prompts, softmax([logits[text] for _, text in prompts]), strict=True):
            probabilities[attribute][value] += float(probability)
    # The likeliest places tell the location too, and the two must agree.
    places = probabilities["place"]
    indoors_by_place = sum(places[place] for place in _INDOORS)
    indoors = (2 * indoors_by_place + probabilities["location"]["indoors"]) / 3
    probabilities["location"] = {"indoors": indoors, "outdoors": 1 - indoors}
    for place in _INDOORS:
        places[place] *= indoors / max(indoors_by_place, 1e-9)
    for place in _OUTDOORS:
        places[place] *= (1 - indoors) / max(1 - indoors_by_place, 1e-9)
    probabilities["room"] = {room: places[room] for room in _ROOMS}
    weather = probabilities["weather"]
    probabilities["weather"] = {word: probability * (1 - indoors) for word, probability in weather.items()}
    return {attribute: _rank_values(values) for attribute, values in probabilities.items()}


def _rank_values(probabilities: Mapping[str, float]) -> dict[str, float]:
    """Return the values that are probable enough to store, rounded, the likeliest first."""
    ranked = sorted(probabilities, key=probabilities.__getitem__)[::-1]
    return {
        value: round(probabilities[value], 3)
        for value in ranked
        if value != _NO_VALUE and probabilities[value] >= _MIN_PROBABILITY
    }


def probable_values(probabilities: Mapping[str, Mapping[str, float]]) -> dict[str, tuple[str, ...]]:
    """Return each attribute's value that has a probability of a half or more, with the words that it implies."""
    return {
        attribute: (value, *_WEATHER.get(value, ()))
        for attribute, values in probabilities.items()
        for value, probability in values.items()
        if probability >= 0.5
    }
