"""Turning a corrected scene into the API's `Scene`: its objects, its relations, and questions to suggest."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise

from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.labelling.anchors import boxes_in_frame
from neuro_sym_vqa.labelling.corrections import CorrectedScene
from neuro_sym_vqa.labelling.scene_labels import scene_labels
from neuro_sym_vqa.labelling.statements import LINK, SCENE, VALUE, Statements, of_kind
from neuro_sym_vqa.presentation.views import object_description, scaled_frame_size
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.inflection import plural
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import nouns_for
from neuro_sym_vqa.web.schema import Attribute, Label, Relation, Scene, Thing

_MAX_LISTED_VALUES = 4  # of an attribute, with their probabilities
_MIN_LISTED_PROBABILITY = 0.01
_MAX_SUGGESTIONS = 5
_MAX_SUGGESTED_PAIRS = 30
_DRAWN_DIRECTIONS = {"left": "left of", "behind": "behind"}  # each with its name on the page

_Link = tuple[int, str, int]  # a subject, a relation and an object


def scene_view(current: CorrectedScene, statements: Statements, reasoners: list[str]) -> Scene:
    """Return what the page shows of a scene. `statements` tell which of its facts a person has made certain."""
    scene = current.scene
    vocabulary = current.vocabulary
    numbers = current.numbers
    links = [(numbers[subject], name, numbers[target]) for subject, name, target in scene.evident_links()]
    directions = [(numbers[subject], name, numbers[target]) for subject, name, target in _neighbour_links(scene)]
    return Scene(
        frame=scaled_frame_size(scene.image_size),
        detector=scene.detector or "",
        warning=scene.warning,
        objects=_object_views(current, statements),
        labels=[
            Label(id=label_id, text=label.text, box=label.box and _round_box(label.box))
            for label_id, label in scene_labels(scene).items()
        ],
        links=[*links, *directions],
        relations=_relation_views(links, numbers, statements),
        values={name: list(vocabulary.values(name)) for name in vocabulary.attributes},
        closed=vocabulary.is_closed,
        required=list(vocabulary.class_attributes),
        relation_names=[name for name in vocabulary.relations if name not in OPPOSITE],
        suggestions=list(islice(_suggest_questions(scene, vocabulary), _MAX_SUGGESTIONS)),
        reasoners=reasoners,
    )


def _object_views(current: CorrectedScene, statements: Statements) -> list[Thing]:
    scene = current.scene
    shown = {*scene.evident()}
    objects = zip(current.numbers, scene.objects, boxes_in_frame(scene), strict=True)
    return [
        Thing(
            number=number,
            name=object_description(thing),
            box=_round_box(box),
            faint=index not in shown,
            score=thing.score,
            attributes={
                name: _attribute_view(thing, number, name, statements)
                for name in (*current.vocabulary.attributes, *thing.facts)
            },
        )
        for index, (number, thing, box) in enumerate(objects)
    ]


def _attribute_view(thing: SceneObject, number: int, name: str, statements: Statements) -> Attribute:
    probabilities = (thing.probabilities or {}).get(name, {})
    likeliest = sorted(probabilities.items(), key=lambda entry: -entry[1])[:_MAX_LISTED_VALUES]
    return Attribute(
        value=" and ".join(thing.values(name)),
        probabilities={
            value: probability for value, probability in likeliest if probability >= _MIN_LISTED_PROBABILITY
        },
        certain=SCENE in statements or (VALUE, number, name) in statements,
        unknown=name in thing.unknown,
    )


def _relation_views(links: Sequence[_Link], numbers: Sequence[int], statements: Statements) -> list[Relation]:
    """Return the relations that can be corrected: the scene's `links`, and those that a person stated."""
    stated = [
        (subject, name, target)
        for subject, name, target, holds in of_kind(statements, LINK)
        if holds and subject in numbers and target in numbers
    ]
    # Where a person has said that A is behind B, the list does not repeat that B is in front of A.
    unrepeated = [
        (subject, name, target)
        for subject, name, target in links
        if (target, OPPOSITE.get(name), subject) not in stated
    ]
    return [
        Relation(
            number=subject,
            relation=name,
            other=target,
            certain=SCENE in statements or (subject, name, target) in stated,
        )
        for subject, name, target in dict.fromkeys([*unrepeated, *stated])
    ]


def _round_box(box: Box) -> Box:
    """Return the box with two decimals, and with no negative coordinate, which the schema would refuse."""
    return Box(*(round(max(side, 0), 2) for side in box))


def _neighbour_links(scene: SceneGraph) -> Iterator[_Link]:
    """Yield directions only between objects that are next to each other in that direction, by their indices."""
    shown = {*scene.evident()}
    for relation, page_name in _DRAWN_DIRECTIONS.items():
        subjects_of = scene.related(relation)
        ordered = sorted(shown, key=lambda index: len(shown.intersection(subjects_of[index])))
        for first, second in pairwise(ordered):
            if first in subjects_of[second]:
                yield first, page_name, second


@lru_cache(maxsize=4)
def _cached_parser(vocabulary: Vocabulary) -> Callable[[str], Program | None]:
    return lru_cache(maxsize=1 << 10)(Parser(vocabulary).try_parse)


def _suggest_questions(scene: SceneGraph, vocabulary: Vocabulary) -> Iterator[str]:
    """Yield, for each form of question, the first candidate that has an answer on the scene."""
    for candidates in _candidate_questions([scene.objects[index] for index in scene.evident()]):
        for text in candidates:
            program = _cached_parser(vocabulary)(text)
            if program and execute(program, scene).value:
                yield text
                break


def _candidate_questions(things: Sequence[SceneObject]) -> list[Iterator[str]]:
    """Return the candidates for each form of question. An object is named by parts of its class, as in "red cube"."""
    names = [" ".join(filter(None, (thing.label.get("color"), thing.noun))) for thing in things]
    colorless = (" ".join(value for name, value in thing.label.items() if name != "color") for thing in things)
    pairs = [(first, second) for first in names for second in names if first != second][:_MAX_SUGGESTED_PAIRS]
    has_shapes = any(thing.shape for thing in things)
    return [
        (f"What color is the {name}?" for name in colorless if "person" not in nouns_for(name)),
        (f"How many {plural(thing.noun)} are there?" for thing in things),
        (f"Is the {first} to the left of the {second}?" for first, second in pairs),
        (f"What is near the {name}?" for name in names),
        (f"What shape is the thing behind the {name}?" for name in names if has_shapes),
    ]
