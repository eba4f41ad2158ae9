"""Visual Genome (Krishna et al., 2017): its graphs as true scenes with partial labels, and its questions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from neuro_sym_vqa import Box, Question, SceneGraph, SceneObject, Vocabulary
from neuro_sym_vqa.toolkit.datasets import UNSPLIT, normalize_vqa_answer, stream_json
from neuro_sym_vqa.toolkit.english import as_words, without_signs
from neuro_sym_vqa.toolkit.files import log
from neuro_sym_vqa.toolkit.scenes import is_too_crowded
from nsvqa_benchmarks.benchmark import Benchmark


class _Object(msgspec.Struct, gc=False):
    """An object, as any of Visual Genome's files has it."""

    object_id: int
    x: float
    y: float
    w: float
    h: float
    names: list[str] = []
    name: str = ""
    attributes: list[str] | None = None
    merged_object_ids: list[int] = []
    """In objects.json, the ids under which the other files may still know it."""

    @property
    def label(self) -> str:
        """The first of its names that is not empty once it is cleaned."""
        return next(filter(None, map(_clean_label, (*self.names, self.name))), "")


class _Relationship(msgspec.Struct, gc=False):
    """A relationship. scene_graphs.json has the ids of its two ends, and relationships.json the objects themselves."""

    predicate: str
    subject_id: int | None = None
    object_id: int | None = None
    subject: _Object | None = None
    object: _Object | None = None


class _Entry(msgspec.Struct):
    """One picture's record in any of the files, each of which fills only some fields."""

    image_id: int | None = None
    id: int | None = None
    width: int = 0
    height: int = 0
    objects: list[_Object] = []
    attributes: list[_Object] = []
    relationships: list[_Relationship] = []
    qas: list[dict[str, Any]] = []

    @property
    def picture(self) -> str:
        """The picture's file name."""
        return f"{self.id if self.image_id is None else self.image_id}.jpg"


class Genome(Benchmark):
    """Visual Genome, whose graphs and questions form a single split."""

    picture_folders = ("VG_100K", "VG_100K_2", "images/VG_100K", "images/VG_100K_2", "images2/VG_100K_2", "images")

    def _entries(self, name: str) -> Iterator[_Entry]:
        """Stream the records of the file `name`.json. A missing file has none."""
        file = self.root / f"{name}.json"
        return (
            (entry for _, entry in stream_json(file, _Entry, "pictures", listed=True)) if file.is_file() else iter(())
        )

    def scene_files(self, split: str) -> list[Path]:
        """Return scene_graphs.json, or else the files of objects and relationships, and then attributes.json."""
        graphs = _graph_files(self.root)
        return graphs and [*graphs, *filter(Path.is_file, [self.root / "attributes.json"])]

    @cached_property
    def _scenes(self) -> list[SceneGraph]:
        """The scene of each picture that has a size and is not too crowded, merged from the files."""
        sizes = {entry.picture: (entry.width, entry.height) for entry in self._entries("image_data")}
        files = [file.stem for file in _graph_files(self.root)]
        attributes = {entry.picture: entry.attributes for entry in self._entries("attributes")}
        relationships = {entry.picture: entry.relationships for name in files[1:] for entry in self._entries(name)}
        scenes = []
        without_size = 0
        for entry in self._entries(files[0]) if files else ():
            graph = _Graph(entry.objects)
            graph.add_relationships(relationships.pop(entry.picture, entry.relationships))
            graph.add_attributes(attributes.pop(entry.picture, []))
            if min(sizes.get(entry.picture, (0,))) <= 0:
                without_size += 1
            elif not is_too_crowded(entry.picture, len(graph.objects)):
                scenes.append(graph.scene(entry.picture, sizes[entry.picture]))
        if without_size:
            log.warning("Left out %s graphs whose picture has no size in image_data.json.", f"{without_size:,}")
        return scenes

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        """Return the vocabulary, extended by every word in the graphs."""
        return super().vocabulary(split, base, closed).covering(self._scenes)

    def scenes(self, split: str, vocabulary: Vocabulary, size_of: Callable[[str], Any]) -> Iterable[SceneGraph]:
        """Return the true scenes."""
        return self._scenes

    def read(self, file: Path) -> Iterator[Question]:
        """Yield the questions, with their answers normalised as VQA's are."""
        asked = ((entry.picture, qa) for entry in self._entries(file.stem) for qa in entry.qas if qa.get("question"))
        for index, (picture, qa) in enumerate(asked):
            answer = normalize_vqa_answer(str(qa.get("answer") or "")) or None
            question_id = str(qa.get("qa_id", index))
            yield Question(str(qa["question"]), picture, index, answer, id=question_id, premises_hold=True)

    def score(self, question: Question, answer: str) -> float:
        """Return 1 if the answer equals the true one after VQA's normalisation."""
        return normalize_vqa_answer(answer) == normalize_vqa_answer(question.answer or "")


@lru_cache(maxsize=1 << 16)
def _clean_label(label: str) -> str:
    """Return a label as plain words. People typed the labels, so punctuation is a slip, and some are empty."""
    return as_words(without_signs(label))


class _Graph:
    """One picture's objects, to which the other files add relationships and attributes."""

    def __init__(self, objects: Iterable[_Object]) -> None:
        self.objects: list[_Object] = []
        self._indices: dict[object, int] = {}
        self._links: list[tuple[int, str, int]] = []
        for record in objects:
            self._add(record)

    def _add(self, record: _Object) -> int | None:
        """Add an object and return its index, or None if it has no name."""
        if not record.label:
            return None
        for key in (*record.merged_object_ids, _label_and_box(record)):
            self._indices.setdefault(key, len(self.objects))
        self._indices[record.object_id] = len(self.objects)
        self.objects.append(record)
        return self._indices[record.object_id]

    def _find(self, record: _Object) -> int | None:
        """Return the index of the object with this id, or else with this label and box."""
        return self._indices.get(record.object_id, self._indices.get(_label_and_box(record)))

    def _endpoint(self, object_id: int | None, record: _Object | None) -> int | None:
        """Return the index of a relationship's subject or object, adding it if only the relationship has it."""
        if record is None:
            return self._indices.get(object_id)
        index = self._find(record)
        return self._add(record) if index is None else index

    def add_relationships(self, relationships: Iterable[_Relationship]) -> None:
        """Add the relationships that have a name and two different, known ends."""
        for link in relationships:
            subject = self._endpoint(link.subject_id, link.subject)
            target = self._endpoint(link.object_id, link.object)
            name = _clean_label(link.predicate)
            if name and subject is not None and target is not None and subject != target:
                self._links.append((subject, name, target))

    def add_attributes(self, records: Iterable[_Object]) -> None:
        """Add these records' attributes to the objects that they refer to."""
        for record in records:
            if record.attributes and (index := self._find(record)) is not None:
                self.objects[index].attributes = [*(self.objects[index].attributes or ()), *record.attributes]

    def scene(self, picture: str, size: tuple[int, int]) -> SceneGraph:
        """Return the scene graph. `size` is the picture's width and height."""
        objects = []
        for record in self.objects:
            values = dict.fromkeys(filter(None, map(_clean_label, record.attributes or ())))
            box = Box(record.x, record.y, record.w, record.h)
            objects.append(SceneObject(name=record.label, box=box, properties={"attribute": values}))
        subjects_by_relation: dict[str, list[dict[int, None]]] = defaultdict(lambda: [{} for _ in objects])
        for subject, name, target in self._links:
            subjects_by_relation[name][target][subject] = None
        relations = {name: tuple(map(tuple, rows)) for name, rows in subjects_by_relation.items()}
        return SceneGraph(image=picture, objects=tuple(objects), relations=relations, image_size=size)


def _label_and_box(record: _Object) -> tuple[object, ...]:
    """Return the label and box, by which two records with different ids are known to be one object."""
    return record.label, record.x, record.y, record.w, record.h


def _graph_files(root: Path) -> list[Path]:
    """Return scene_graphs.json, or else objects.json and any relationships.json, or else nothing."""
    if (whole := root / "scene_graphs.json").is_file():
        return [whole]
    parts = [root / "objects.json", root / "relationships.json"]
    return [*filter(Path.is_file, parts)] if parts[0].is_file() else []


def open_genome(root: Path) -> Genome | None:
    """Open the folder as Visual Genome, or return None."""
    questions = root / "question_answers.json"
    if not ((root / "image_data.json").is_file() and (questions.is_file() or _graph_files(root))):
        return None
    folder = Genome(root, {UNSPLIT: questions} if questions.is_file() else {})
    folder.splits = [UNSPLIT]
    return folder
