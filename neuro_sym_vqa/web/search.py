"""`Search`: finding pictures by what they show.

The data set's pictures are searched through a `Collection`. The project's are searched by their corrected scenes.
"""

import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.backends.interpreter_loader import interpreter
from neuro_sym_vqa.collection.collection import Collection
from neuro_sym_vqa.collection.query_runner import Verdict, answer_on_scene
from neuro_sym_vqa.collection.query_text import describe_program, parse_query
from neuro_sym_vqa.defaults import TRUE_SCENES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.pipeline import build_load_options
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.web.gallery import QueryDescription, SearchResults
from neuro_sym_vqa.web.schema import Place
from neuro_sym_vqa.web.workbench import Workbench

_CACHED_QUERIES = 8
_CACHED_VOCABULARIES = 8
_CACHED_VERDICTS = 50_000


class Search:
    """Searches a workbench's pictures, and caches the results until a picture or the data set changes.

    A method's `revision` or `folder_revision` serves only as part of its cache key.
    """

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._lock = threading.Lock()
        self._options: dict[str, Any] = {
            "device": bench.options.get("device", "auto"),
            "registry": bench.options.get("registry"),
        }
        self._index_results = lru_cache(_CACHED_QUERIES)(self._query_collection)
        self._verdict = lru_cache(_CACHED_VERDICTS)(self._query_corrected_scene)
        self._collection = lru_cache(1)(self._open_collection)
        self._interpreter = lru_cache(_CACHED_VOCABULARIES)(self._load_interpreter)

    def search_index(self, query: str) -> SearchResults:
        """Search the data set's pictures, without corrections. The first search detects those that are not indexed."""
        with self._lock:
            return self._index_results(query, self._bench.folder.revision)

    def with_corrections(self, query: str, results: SearchResults) -> SearchResults:
        """Return the results of `search_index`, along with whether the query holds for each corrected scene."""
        holds_by_id = {}
        description = results.description
        for record in self._bench.project.pictures():
            holds_by_id[record.id], picture_description = self._verdict(query, record.id, record.revision)
            if not any(description):  # The data set has no pictures, so its index has not parsed the query.
                description = picture_description
        return SearchResults(results.indexed, holds_by_id, description)

    def forget_corrections(self) -> None:
        """Clear the cached verdicts, since a picture that is removed and uploaded again restarts its revisions."""
        self._verdict.cache_clear()

    def _open_collection(self, folder_revision: int) -> Collection:
        data = self._bench.folder.data
        gallery = self._bench.gallery
        first_picture = gallery.find(next(iter(gallery.files)))
        detector = self._bench.drafts.default_detector(first_picture)
        if detector == TRUE_SCENES:
            return Collection(data.root.absolute(), detector, split=data.split, **self._options)
        folder = os.path.commonpath({file.parent for file in gallery.files.values()})
        return Collection(folder, detector, **self._options)

    def _load_interpreter(self, vocabulary: Vocabulary) -> Interpreter:
        return interpreter(build_load_options(None, vocabulary, **self._options))

    def _query_collection(self, query: str, folder_revision: int) -> SearchResults:
        names_by_file = {file: name for name, file in self._bench.gallery.files.items()}
        if not names_by_file:
            return SearchResults({}, {}, QueryDescription())
        frame = self._collection(folder_revision).find(query)
        names = (names_by_file.get(Path(image)) for image in frame["image"])
        probabilities = {
            name: probability for name, probability in zip(names, frame["probability"], strict=True) if name
        }
        description = QueryDescription(*(frame.attrs[field] or "" for field in QueryDescription._fields))
        return SearchResults(probabilities, {}, description)

    def _query_corrected_scene(self, query: str, picture_id: str, revision: int) -> tuple[bool, QueryDescription]:
        """Return whether the query holds for a picture's corrected scene, and how it was parsed."""
        current = self._bench.corrected_scene(Place(picture=picture_id))
        try:
            rules = self._interpreter(current.vocabulary)
            reading = parse_query(rules, query)
        except NsvqaError:  # An upload may have a vocabulary that lacks the query's words.
            return False, QueryDescription()
        holds = Verdict.of(answer_on_scene(rules, reading, current.scene)).holds
        return holds, QueryDescription(describe_program(reading.program), str(reading.program), reading.note or "")
