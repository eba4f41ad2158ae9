"""The scene graph, which is all that passes from a detector to a reasoner."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_OBJECTS
from neuro_sym_vqa.runtime.notebook_display import NotebookDisplay
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.objects import NO_PROPERTIES, Properties, SceneObject, freeze_properties
from neuro_sym_vqa.scene.relations import ALL_DIRECTIONS, OPPOSITE, REVERSED, Relations, relate, relate_boxes

CLEVR_IMAGE_SIZE = (480, 320)

DEFAULT_THRESHOLD = 0.5
"""The probability from which a fact counts as true, and the default score from which an object counts."""


def check_object_count(count: int) -> None:
    """Raise `NsvqaError` if a scene cannot have this many objects."""
    if count > MAX_OBJECTS:
        raise NsvqaError(f"The scene has {count:,} objects; the limit is {MAX_OBJECTS:,}.")


def is_too_crowded(image: str, count: int) -> bool:
    """Check a scene for a reader of many, which should leave it out if it has too many objects.

    Args:
        image: The picture's name, for the warning.
        count: Its number of objects.

    Returns:
        Whether `count` exceeds `MAX_OBJECTS`. If so, a warning that the picture is left out has been logged.
    """
    if count > MAX_OBJECTS:
        log.warning("Left out %s, which has %s objects; the limit is %s.", image, f"{count:,}", f"{MAX_OBJECTS:,}")
    return count > MAX_OBJECTS


def spatial_relations(objects: Sequence[SceneObject], names: Sequence[str] = ALL_DIRECTIONS) -> Relations:
    """Return the directions between the objects: on the ground if all have positions, or else by their boxes.

    Directions that are not among `names` may be left out.
    """
    positions = [thing.position for thing in objects if thing.position]
    if len(positions) == len(objects):
        return relate(positions)
    return relate_boxes([thing.box or Box(*thing.pixel, 0, 0) for thing in objects], object_depths(objects), names)


def object_depths(objects: Sequence[SceneObject]) -> list[float] | None:
    """Return each object's depth, or None unless all have one."""
    depths = [thing.depth for thing in objects if thing.depth is not None]
    return depths if len(depths) == len(objects) else None


@dataclass(frozen=True, slots=True, kw_only=True)
class SceneGraph(NotebookDisplay):
    """The objects in one picture and the relations between them. It may be empty.

    A detected scene also holds objects whose scores are below the threshold. They do not count in an answer, but
    lower its confidence. `from_objects` is the easiest way to build a scene by hand.

    Attributes:
        image: The picture's file name. It includes folders only where a data set has several pictures of that name.
        objects: The objects. Relations refer to them by their index here.
        relations: For each relation and each object i, the objects that stand in that relation to it.
            `relations["left"][i]` lists those that are left of object i.
        image_size: The width and height of the picture that pixels and boxes refer to.
        image_index: The picture's number in its data set, if it has one.
        detector: The name of the detector that made this scene.
        view: The part of the picture that the camera took, if a margin or a screenshot's window surrounds it.
        familiarity: How far the detector can be trusted on a picture like this, from 0 to 1. It scales confidence.
        warning: What a user must know before trusting the scene.
        relation_probabilities: For any of the relations, a probability in the place of each index. Others are certain.
        properties: The attributes of the whole scene, such as {"weather": ("cloudy",)}.
        embedded_by: The model that made the embeddings. They serve guesses and searches, and never change an answer.
        crowds: Boxes that each hold several things of one name, which are not among `objects`.
        threshold: The score from which an object counts.
        thresholds: The thresholds of the names that have one of their own.
        probabilities: Those of `properties`, by attribute and then by value. A property that has none is certain.
        embedding: An image model's vector for the whole picture.
        free_names: Whether the detector names objects in its own words, and not from a list of classes. The scene is
            then read as a photograph's, and a narrower name counts as a hit. None means yes if `embedded_by` is set.
    """

    image: str
    objects: tuple[SceneObject, ...]
    relations: Relations
    image_size: tuple[int, int] = CLEVR_IMAGE_SIZE
    image_index: int | None = None
    detector: str | None = None
    view: Box | None = None
    familiarity: float = 1.0
    warning: str | None = None
    relation_probabilities: Mapping[str, tuple[tuple[float, ...], ...]] | None = None
    properties: Properties = NO_PROPERTIES
    embedded_by: str | None = None
    crowds: tuple[SceneObject, ...] = ()
    threshold: float = DEFAULT_THRESHOLD
    thresholds: Mapping[str, float] | None = None
    probabilities: Mapping[str, Mapping[str, float]] | None = None
    embedding: tuple[float, ...] | None = None
    free_names: bool | None = None

    def __post_init__(self) -> None:
        count = len(self.objects)
        check_object_count(count)
        if self.properties is not NO_PROPERTIES:
            object.__setattr__(self, "properties", freeze_properties(self.properties))
        for name, probabilities in (self.relation_probabilities or {}).items():
            if name not in self.relations or [*map(len, probabilities)] != [*map(len, self.relations[name])]:
                raise NsvqaError(f"The probabilities of {name!r} must be laid out as that relation's lists are.")
        for name, rows in self.relations.items():
            if len(rows) != count or any(not 0 <= j < count for row in rows for j in row):
                raise NsvqaError(
                    f"The relation {name!r} does not fit the scene's {count} objects. "
                    "Mend the relationships, or remove them to have them computed."
                )

    @property
    def has_free_names(self) -> bool:
        """`free_names`, or its default if that is None."""
        return bool(self.embedded_by if self.free_names is None else self.free_names)

    @property
    def is_labelled(self) -> bool:
        """Whether the scene is someone's labels, and not a detector's output with scores below 1."""
        return all(thing.score in (None, 1) for thing in self.objects)

    def related(self, relation: str) -> tuple[tuple[int, ...], ...]:
        """Return, for each object, the objects that stand in a relation to it.

        Args:
            relation: A relation's name. With "reversed " before it, the two objects are swapped.

        Returns:
            Rows laid out as in `relations`. A direction that is not stored is computed, and any other relation
            that is not stored holds of nothing.
        """
        if relation in self.relations:
            return self.relations[relation]
        if relation.startswith(REVERSED):
            rows = self.related(relation.removeprefix(REVERSED))
            return tuple(tuple(j for j, row in enumerate(rows) if i in row) for i in range(len(rows)))
        computed = spatial_relations(self.objects, [relation]) if relation in OPPOSITE else {}
        return computed.get(relation) or ((),) * len(self.objects)

    def evident(self) -> list[int]:
        """Return the indices of the objects that count: those with no score, or one that reaches the threshold."""
        return [
            index
            for index, thing in enumerate(self.objects)
            if thing.score is None or thing.score >= self.threshold_of(thing)
        ]

    def threshold_of(self, thing: SceneObject) -> float:
        """Return the score from which an object counts.

        Args:
            thing: An object of this scene.

        Returns:
            The threshold for its name, or else the scene's.
        """
        return self.thresholds.get(thing.name, self.threshold) if self.thresholds else self.threshold

    def without_faint_objects(self) -> "SceneGraph":
        """Return the scene with only the objects that count. They keep their scores."""
        shown = self.evident()
        return self if len(shown) == len(self.objects) else self.keeping(shown)

    def evident_links(self) -> list[tuple[int, str, int]]:
        """Return the relations that count, as (subject, name, object), with the objects as indices.

        Directions are left out unless they have probabilities. Of a direction and its opposite, only one is given.
        """
        shown = {*self.evident()}
        uncertain = self.relation_probabilities or {}
        names = [name for name in self.relations if name in uncertain or name not in OPPOSITE]
        links: dict[tuple[int, str, int], None] = {}  # It serves as an ordered set.
        for subject, name, target, probability in self.links(*names):
            is_repeat = (target, OPPOSITE.get(name), subject) in links
            if probability >= DEFAULT_THRESHOLD and {subject, target} <= shown and not is_repeat:
                links[subject, name, target] = None
        return [*links]

    def as_shown(self) -> "SceneGraph":
        """Return a scene of only the objects and facts that count, all as certain. Every answer on it is the same."""
        scene = self.keeping(self.evident())
        relations = dict(scene.relations)
        for name, probability_rows in (scene.relation_probabilities or {}).items():
            relations[name] = tuple(
                tuple(
                    subject
                    for subject, probability in zip(row, probabilities, strict=True)
                    if probability >= DEFAULT_THRESHOLD
                )
                for row, probabilities in zip(scene.relations[name], probability_rows, strict=True)
            )
        objects = tuple(replace(thing, score=None, probabilities=None, embedding=None) for thing in scene.objects)
        kept = {name: getattr(scene, name) for name in ("image", "image_size", "view", "properties", "crowds")}
        return SceneGraph(objects=objects, relations=relations, **kept)

    def links(self, *names: str) -> Iterator[tuple[int, str, int, float]]:
        """Yield each pair of objects that stands in one of some stored relations.

        Args:
            *names: Keys of `relations`.

        Yields:
            The subject's index, the relation's name, the object's index and the probability.
        """
        for name in names:
            probabilities = (self.relation_probabilities or {}).get(name)
            for target, subjects in enumerate(self.relations[name]):
                for column, subject in enumerate(subjects):
                    yield subject, name, target, probabilities[target][column] if probabilities else 1.0

    def keeping(self, kept: Sequence[int]) -> "SceneGraph":
        """Return the scene with only some of its objects.

        Args:
            kept: The indices of the objects to keep, in their new order.

        Returns:
            A scene in which those objects are renumbered, and keep the relations between them.
        """
        new_index = {old: new for new, old in enumerate(kept)}

        def select(rows: Sequence[Sequence[int]], entries: Sequence[Sequence[Any]]) -> tuple[tuple[Any, ...], ...]:
            """Return the `entries`, which are laid out as a relation's `rows` are, of the pairs that are kept."""
            return tuple(
                tuple(entry for j, entry in zip(rows[i], entries[i], strict=True) if j in new_index) for i in kept
            )

        relations = {
            name: select(rows, [[new_index.get(j) for j in row] for row in rows])
            for name, rows in self.relations.items()
        }
        probabilities = {
            name: select(self.relations[name], rows) for name, rows in (self.relation_probabilities or {}).items()
        }
        objects = tuple(self.objects[i] for i in kept)
        return replace(self, objects=objects, relations=relations, relation_probabilities=probabilities or None)

    def cropped(self) -> "SceneGraph":
        """Return the scene as it is in the picture cropped to `view`, or unchanged if it has no view."""
        if self.view is None:
            return self
        x, y, width, height = self.view
        objects = tuple(thing.shifted(-x, -y) for thing in self.objects)
        crowds = tuple(crowd.shifted(-x, -y) for crowd in self.crowds)
        return replace(self, objects=objects, crowds=crowds, image_size=(round(width), round(height)), view=None)

    @classmethod
    def from_objects(
        cls,
        image: str,
        objects: Iterable[SceneObject],
        image_size: tuple[int, int] = CLEVR_IMAGE_SIZE,
        links: Iterable[tuple[int, str, int] | tuple[int, str, int, float]] = (),
    ) -> "SceneGraph":
        """Return a scene whose spatial relations follow from its objects' positions or boxes.

        Args:
            image: The picture's file name.
            objects: The objects.
            image_size: The picture's width and height.
            links: Further relations, as (subject, name, object) or with a probability after those.
                (0, "holding", 3) says that object 0 holds object 3.

        Returns:
            The scene.

        Raises:
            NsvqaError: If there are too many objects, or a link refers to one that does not exist.
        """
        objects = tuple(objects)
        check_object_count(len(objects))
        stated: dict[str, list[dict[int, float]]] = {}  # The probabilities by relation, then object, then subject.
        for subject, name, target, *probability in links:
            if not 0 <= target < len(objects):
                raise NsvqaError(f"The relation {name!r} names object {target}, and there are {len(objects)}.")
            stated.setdefault(name, [{} for _ in objects])[target][subject] = probability[0] if probability else 1.0
        relations = dict(spatial_relations(objects))
        probabilities = {}
        for name, rows in stated.items():
            relations[name] = tuple(map(tuple, rows))
            if any(value != 1 for row in rows for value in row.values()):
                probabilities[name] = tuple(tuple(row.values()) for row in rows)
        return cls(
            image=image,
            objects=objects,
            relations=relations,
            image_size=image_size,
            relation_probabilities=probabilities or None,
        )


def summarize_warnings(scenes: Collection[SceneGraph]) -> list[str]:
    """Return a line for each of the three commonest warnings that these scenes carry."""
    counts = Counter(scene.warning for scene in scenes if scene.warning)
    return [f"Warning on {count:,} of {len(scenes):,} pictures: {text}." for text, count in counts.most_common(3)]
