"""Finding pictures by what they show: the data's in its index, and the project's as they were corrected."""

import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from neuro_sym_vqa.backends.loaded_reasoner import interpreter
from neuro_sym_vqa.collection.collection import Collection
from neuro_sym_vqa.collection.query_runner import Verdict, answer_alone
from neuro_sym_vqa.collection.query_text import in_words, query_reading
from neuro_sym_vqa.defaults import TRUE_SCENES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.pipeline import load_options
from neuro_sym_vqa.web.gallery import Matches, ReadAs
from neuro_sym_vqa.web.schema import Place
from neuro_sym_vqa.web.workbench import Bench

_QUERIES, _WORLDS, _VERDICTS = 8, 8, 50_000


class Search:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._lock = bench, threading.Lock()
        self._options: dict[str, Any] = {"device": "auto", "registry": None} | {
            key: value for key, value in bench.options.items() if key in ("device", "registry")
        }
        self._indexed, self._verdict = lru_cache(_QUERIES)(self._in_the_index), lru_cache(_VERDICTS)(self._corrected)
        self._collection = lru_cache(1)(self._open_collection)
        self._rules = lru_cache(_WORLDS)(lambda words: interpreter(load_options(None, words, **self._options)))

    def _open_collection(self, folder_revision: int) -> Collection:
        data, gallery = self._bench.folder.data, self._bench.gallery
        detector = self._bench.drafts.usual(gallery.find(next(iter(gallery.files))))
        if detector == TRUE_SCENES:
            return Collection(data.root.absolute(), detector, split=data.split, **self._options)
        return Collection(
            os.path.commonpath({file.parent for file in gallery.files.values()}), detector, **self._options
        )

    def _in_the_index(self, query: str, folder_revision: int) -> Matches:
        if not (names := {file: name for name, file in self._bench.gallery.files.items()}):
            return Matches({}, {}, ReadAs())
        found = self._collection(folder_revision).find(query)
        named = zip(map(names.get, map(Path, found["image"])), found["probability"], strict=True)
        reading = ReadAs(*(found.attrs[name] or "" for name in ReadAs._fields))
        return Matches({name: chance for name, chance in named if name}, {}, reading)

    def in_the_index(self, query: str) -> Matches:
        """The first search reads the pictures that the index lacks."""
        with self._lock:
            return self._indexed(query, self._bench.folder.revision)

    def forget_corrections(self) -> None:
        """A picture that is removed and uploaded again counts its revisions from the start."""
        self._verdict.cache_clear()

    def _corrected(self, query: str, picture: str, revision: int) -> tuple[bool, ReadAs]:
        work = self._bench.corrected(Place(picture=picture))
        try:
            rules = self._rules(work.vocabulary)
            program = (reading := query_reading(rules, query)).program
        except NsvqaError:  # an upload may be of another world
            return False, ReadAs()
        holds = Verdict.of(answer_alone(rules, reading, work.scene)).holds
        return holds, ReadAs(in_words(program), str(program), reading.note or "")

    def with_corrections(self, query: str, indexed: Matches) -> Matches:
        own = {kept.id: self._verdict(query, kept.id, kept.revision) for kept in self._bench.project.pictures()}
        reading = next(filter(any, [indexed.reading, *(words for _, words in own.values())]), ReadAs())
        return Matches(indexed.indexed, {picture: holds for picture, (holds, _) in own.items()}, reading)
