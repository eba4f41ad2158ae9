"""What the page shows of a scene: its objects, its graph, and questions to try."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any

from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.labelling.anchors import framed
from neuro_sym_vqa.labelling.corrections import Corrected
from neuro_sym_vqa.labelling.scene_labels import scene_labels
from neuro_sym_vqa.labelling.statements import LINK, SCENE, VALUE, Statements, of_kind
from neuro_sym_vqa.presentation.views import frame_of, in_full
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import nouns_for, plural
from neuro_sym_vqa.web.schema import Attribute, Label, Relation, Scene, Thing

_CHANCES, _SUGGESTIONS = 4, 5
_LEAST = 0.01
_SPATIAL = {"left": "left of", "behind": "behind"}


def scene_view(work: Corrected, said: Statements, reasoners: list[str]) -> Scene:
    scene, vocabulary, numbers = work[:3]
    shown = {*scene.evident()}

    def attribute(thing: SceneObject, number: int, name: str) -> Attribute:
        chances = sorted((thing.probabilities or {}).get(name, {}).items(), key=lambda entry: -entry[1])[:_CHANCES]
        return Attribute(
            value=" and ".join(thing.values(name)),
            chances={value: chance for value, chance in chances if chance >= _LEAST},
            certain=SCENE in said or (VALUE, number, name) in said,
            unknown=name in thing.unknown,
        )

    things = [
        Thing(
            number=number,
            name=in_full(thing),
            box=_as_frame(box),
            faint=i not in shown,
            score=thing.score,
            attributes={name: attribute(thing, number, name) for name in (*vocabulary.attributes, *thing.facts)},
        )
        for i, (number, thing, box) in enumerate(zip(numbers, scene.objects, framed(scene), strict=True))
    ]
    stated = [(a, name, b) for a, name, b, holds in of_kind(said, LINK) if holds and {a, b} <= {*numbers}]
    links = [(numbers[a], name, numbers[b]) for a, name, b in scene.evident_links()]
    relations = dict.fromkeys(
        [*(link for link in links if (link[2], OPPOSITE.get(link[1]), link[0]) not in stated), *stated]
    )
    return Scene(
        frame=frame_of(scene.image_size),
        detector=scene.detector or "",
        warning=scene.warning,
        objects=things,
        labels=[
            Label(id=key, text=label.text, box=label.box and _as_frame(label.box))
            for key, label in scene_labels(scene).items()
        ],
        links=[*links, *((numbers[a], name, numbers[b]) for a, name, b in _neighbours(scene))],
        relations=[
            Relation(number=a, relation=name, other=b, certain=SCENE in said or (a, name, b) in stated)
            for a, name, b in relations
        ],
        values={name: list(vocabulary.values(name)) for name in vocabulary.attributes},
        closed=not vocabulary.names,
        suggestions=list(islice(_suggestions(work), _SUGGESTIONS)),
        reasoners=reasoners,
    )


def _as_frame(box: Box) -> Box:
    return Box(*(round(max(side, 0), 2) for side in box))


def _neighbours(scene: SceneGraph) -> Iterator[tuple[int, str, int]]:
    for relation, said in _SPATIAL.items():
        rows, shown = scene.related(relation), {*scene.evident()}
        order = sorted(shown, key=lambda i: len(shown.intersection(rows[i])))
        yield from ((a, said, b) for a, b in pairwise(order) if a in rows[b])


@lru_cache(maxsize=4)
def _parser(vocabulary: Vocabulary) -> Any:
    return lru_cache(maxsize=1 << 10)(Parser(vocabulary).try_parse)


def _suggestions(work: Corrected) -> Iterator[str]:
    """Of each form, the first that has an answer on the scene."""
    scene, vocabulary = work[:2]
    for form in _forms([scene.objects[i] for i in scene.evident()]):
        programs = ((text, _parser(vocabulary)(text)) for text in form)
        if found := next((t for t, p in programs if p and execute(p, scene).value), None):
            yield found


def _forms(things: Sequence[SceneObject]) -> list[Iterator[str]]:
    """Return questions in several forms. An object is called by parts of its class: "red cube", or "coffee table"."""
    short = [" ".join(filter(None, (thing.label.get("color"), thing.noun))) for thing in things]
    colorless = (" ".join(value for name, value in thing.label.items() if name != "color") for thing in things)
    pairs = [(a, b) for a in short for b in short if a != b][:30]
    return [
        (f"What color is the {name}?" for name in colorless if "person" not in nouns_for(name)),
        (f"How many {plural(thing.noun)} are there?" for thing in things),
        (f"Is the {a} to the left of the {b}?" for a, b in pairs),
        (f"What is near the {name}?" for name in short),
        (f"What shape is the thing behind the {name}?" for name in short if any(thing.shape for thing in things)),
    ]
