"""The scene graph: all that passes from a detector to a reasoner."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_OBJECTS
from neuro_sym_vqa.runtime.notebook_display import Displayed
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.objects import NO_PROPERTIES, Properties, SceneObject, frozen
from neuro_sym_vqa.scene.relations import ALL_DIRECTIONS, OPPOSITE, REVERSED, Relations, relate, relate_boxes

CLEVR_IMAGE_SIZE = (480, 320)

EVEN = 0.5
"""A fact counts from this probability on."""


def check_object_count(count: int) -> None:
    if count > MAX_OBJECTS:
        raise NsvqaError(f"The scene has {count:,} objects; the limit is {MAX_OBJECTS:,}.")


def is_too_crowded(image: str, count: int) -> bool:
    """For a reader of many scenes, which leaves this one out. The user is told so."""
    if count > MAX_OBJECTS:
        log.warning("Left out %s, which has %s objects; the limit is %s.", image, f"{count:,}", f"{MAX_OBJECTS:,}")
    return count > MAX_OBJECTS


def spatial_relations(objects: Sequence[SceneObject], names: Sequence[str] = ALL_DIRECTIONS) -> Relations:
    """Return the directions between the objects. Those that are not among `names` may be left out."""
    positions = [thing.position for thing in objects if thing.position]
    if len(positions) == len(objects):
        return relate(positions)
    return relate_boxes([thing.box or Box(*thing.pixel, 0, 0) for thing in objects], depths_of(objects), names)


def depths_of(objects: Sequence[SceneObject]) -> list[float] | None:
    """Return each object's depth, if all have one."""
    depths = [thing.depth for thing in objects if thing.depth is not None]
    return depths if len(depths) == len(objects) else None


@dataclass(frozen=True, slots=True, kw_only=True)
class SceneGraph(Displayed):
    """The objects in one picture and the relations between them. It may be empty."""

    image: str
    """The picture's file name. It has folders before it only where a data set has several pictures of that name."""
    objects: tuple[SceneObject, ...]
    relations: Relations
    image_size: tuple[int, int] = CLEVR_IMAGE_SIZE
    """Width and height of the picture that pixels and boxes refer to."""
    image_index: int | None = None
    detector: str | None = None
    """The name of the detector that made this scene."""
    view: Box | None = None
    """The part of the picture that the camera took, if there is a margin or a screenshot's window around it."""
    familiarity: float = 1.0
    """From 0 to 1: how far the detector's word holds for a picture like this. Answers' confidence is scaled by it."""
    warning: str | None = None
    """What a user must know before trusting the scene."""
    relation_probabilities: Mapping[str, tuple[tuple[float, ...], ...]] | None = None
    """For any of the relations, a probability in the place of each index. The others are certain."""
    properties: Properties = NO_PROPERTIES
    """The scene's own attributes: {"weather": "cloudy"}."""
    embedded_by: str | None = None
    """The model that made the embeddings. They serve guesses and searches, and never change an answer."""
    crowds: tuple[SceneObject, ...] = ()
    """Each is a box that holds several things of one name, which are not among `objects`."""
    threshold: float = EVEN
    """The score from which an object counts. One with a lower score only makes answers less sure."""
    thresholds: Mapping[str, float] | None = None
    """By name, for the objects that have another."""
    probabilities: Mapping[str, Mapping[str, float]] | None = None
    """Of the scene's own attributes, by attribute and then by value. One that has none is certain."""
    embedding: tuple[float, ...] | None = None
    """Of the whole picture."""

    def __post_init__(self) -> None:
        count = len(self.objects)
        check_object_count(count)
        if self.properties is not NO_PROPERTIES:
            object.__setattr__(self, "properties", frozen(self.properties))
        for name, shares in (self.relation_probabilities or {}).items():
            if list(map(len, shares)) != list(map(len, self.relations.get(name, [(), *shares]))):
                raise NsvqaError(f"The probabilities of {name!r} must be laid out as that relation's lists are.")
        for name, rows in self.relations.items():
            if len(rows) != count or any(not 0 <= j < count for row in rows for j in row):
                raise NsvqaError(
                    f"The relation {name!r} does not fit the scene's {count} objects. "
                    "Mend the relationships, or remove them to have them computed."
                )

    @property
    def is_labelled(self) -> bool:
        """Whether it is someone's labels, and not a detector's work, which has scores."""
        return all(thing.score in (None, 1) for thing in self.objects)

    def related(self, relation: str) -> tuple[tuple[int, ...], ...]:
        """As `relations[relation]`. A spatial one that is not stored is worked out, and any other holds of nothing."""
        if relation in self.relations:
            return self.relations[relation]
        if relation.startswith(REVERSED):
            rows = self.related(relation.removeprefix(REVERSED))
            return tuple(tuple(j for j, row in enumerate(rows) if i in row) for i in range(len(rows)))
        worked_out = spatial_relations(self.objects, [relation]) if relation in OPPOSITE else {}
        return worked_out.get(relation) or ((),) * len(self.objects)

    def evident(self) -> list[int]:
        """Return the objects that count, which are those that are shown."""
        return [i for i, own in enumerate(self.objects) if own.score is None or own.score >= self.threshold_of(own)]

    def threshold_of(self, thing: SceneObject) -> float:
        return self.thresholds.get(thing.name, self.threshold) if self.thresholds else self.threshold

    def without_faint_objects(self) -> "SceneGraph":
        """Return the scene of the objects that count. Their scores stay."""
        return self if len(shown := self.evident()) == len(self.objects) else self.keeping(shown)

    def evident_links(self) -> list[tuple[int, str, int]]:
        """Return the relations that count, as (subject, name, object), without the directions that boxes give."""
        shown, doubted, found = {*self.evident()}, self.relation_probabilities or {}, dict[tuple[int, str, int], None]()
        for subject, name, target, probability in self.links(
            *(n for n in self.relations if n in doubted or n not in OPPOSITE)
        ):
            if (
                probability >= EVEN
                and {subject, target} <= shown
                and (target, OPPOSITE.get(name), subject) not in found
            ):
                found[subject, name, target] = None
        return [*found]

    def as_shown(self) -> "SceneGraph":
        """Return a true scene of just the objects and facts that count. Every answer on it is the same."""
        scene = self.keeping(self.evident())
        relations = dict(scene.relations) | {
            name: tuple(
                tuple(subject for subject, probability in zip(*row, strict=True) if probability >= EVEN)
                for row in zip(scene.relations[name], probabilities, strict=True)
            )
            for name, probabilities in (scene.relation_probabilities or {}).items()
        }
        objects = tuple(replace(thing, score=None, probabilities=None, embedding=None) for thing in scene.objects)
        kept = {name: getattr(scene, name) for name in ("image", "image_size", "view", "properties", "crowds")}
        return SceneGraph(objects=objects, relations=relations, **kept)

    def links(self, *names: str) -> Iterator[tuple[int, str, int, float]]:
        """Yield each pair of these stored relations: its subject, its name, its object and its probability."""
        for name in names:
            probabilities = (self.relation_probabilities or {}).get(name)
            for target, subjects in enumerate(self.relations[name]):
                for place, subject in enumerate(subjects):
                    yield subject, name, target, probabilities[target][place] if probabilities else 1.0

    def keeping(self, kept: Sequence[int]) -> "SceneGraph":
        """With only these objects, in this order."""
        places = {old: new for new, old in enumerate(kept)}

        def cut(rows: Sequence[Sequence[int]], entries: Sequence[Sequence[Any]]) -> tuple[tuple[Any, ...], ...]:
            return tuple(tuple(e for j, e in zip(rows[i], entries[i], strict=True) if j in places) for i in kept)

        relations = {
            name: cut(rows, [[places.get(j) for j in row] for row in rows]) for name, rows in self.relations.items()
        }
        shares = {name: cut(self.relations[name], rows) for name, rows in (self.relation_probabilities or {}).items()}
        objects = tuple(self.objects[i] for i in kept)
        return replace(self, objects=objects, relations=relations, relation_probabilities=shares or None)

    def cropped(self) -> "SceneGraph":
        """The scene in the pixels of its `view`."""
        if self.view is None:
            return self
        x, y, width, height = self.view
        objects, crowds = (tuple(thing.shifted(-x, -y) for thing in part) for part in (self.objects, self.crowds))
        return replace(self, objects=objects, crowds=crowds, image_size=(round(width), round(height)), view=None)

    @classmethod
    def from_objects(
        cls,
        image: str,
        objects: Iterable[SceneObject],
        image_size: tuple[int, int] = CLEVR_IMAGE_SIZE,
        links: Iterable[tuple[int, str, int] | tuple[int, str, int, float]] = (),
    ) -> "SceneGraph":
        """A scene whose spatial relations follow from its objects' positions or boxes.

        Each of `links` states another, perhaps with its probability: (0, "holding", 3) has object 0 holding object 3.
        """
        found = tuple(objects)
        check_object_count(len(found))
        stated: dict[str, list[dict[int, float]]] = {}
        for subject, name, target, *probability in links:
            if not 0 <= target < len(found):
                raise NsvqaError(f"The relation {name!r} names object {target}, and there are {len(found)}.")
            stated.setdefault(name, [{} for _ in found])[target][subject] = probability[0] if probability else 1.0
        relations = {**spatial_relations(found), **{name: tuple(map(tuple, rows)) for name, rows in stated.items()}}
        shares = {name: tuple(tuple(row.values()) for row in rows) for name, rows in stated.items()}
        doubted = {name: rows for name, rows in shares.items() if any(p != 1 for row in rows for p in row)}
        return cls(
            image=image,
            objects=found,
            relations=relations,
            image_size=image_size,
            relation_probabilities=doubted or None,
        )


def warnings_on(scenes: Collection[SceneGraph]) -> list[str]:
    """A line for each of the commonest warnings that these scenes carry."""
    counts = Counter(scene.warning for scene in scenes if scene.warning)
    return [f"Warning on {count:,} of {len(scenes):,} pictures: {text}." for text, count in counts.most_common(3)]
