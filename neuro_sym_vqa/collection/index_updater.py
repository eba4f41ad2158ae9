"""The steps that bring a collection's index up to date.

An update lists the folder's files, locks the index, and compares the files with its table of pictures. It then has an
`Indexer` detect the pictures that lack a scene, and returns the scenes that queries run on.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from filelock import FileLock, Timeout

from neuro_sym_vqa.backends.loaded_detector import LoadedDetector
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.backends.registry import Registry, split_spec
from neuro_sym_vqa.collection.file_stamps import FileWatch
from neuro_sym_vqa.collection.files import Exclusions, picture_files_under, relative_patterns
from neuro_sym_vqa.collection.indexer import Indexer, UpdateSummary, evaluator_key, summarise_update
from neuro_sym_vqa.collection.picture_reader import DetectionJob
from neuro_sym_vqa.collection.picture_table import Listing, list_pictures, rebase_paths
from neuro_sym_vqa.collection.query_runner import IndexedScenes
from neuro_sym_vqa.collection.store import VERSION, Header, Store, read_header, read_pictures, write_pictures
from neuro_sym_vqa.collection.tables import TABLES
from neuro_sym_vqa.datasets.dataset import VOCABULARY_FILE, Dataset, open_if_labelled
from neuro_sym_vqa.defaults import TRUE_SCENES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.pipeline import Pipeline, build_load_options
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.files import digest, escape_file_name

_MAX_WATCHED_PICTURES = 10_000  # Checking each of more files would take longer than a query does.
_MISSING = "%s indexed pictures are missing, and are left out. Their scenes are kept until `nsvqa index --prune`."
_NOT_ON_DISK = (
    "%s pictures are not on disk. Their true scenes are searched all the same, so those paths lead to no file."
)


class IndexState(NamedTuple):
    """An index as an update left it."""

    scenes: IndexedScenes
    options: LoadOptions
    """The options for loading plugins, with the index's vocabulary."""
    watch: FileWatch
    """The files and folders whose change calls for another update."""
    summary: UpdateSummary


class _Plan(NamedTuple):
    """What an update works out before it locks the index."""

    files: Mapping[str, str]
    """The files to index, by their paths relative to the folder."""
    remembered_patterns: list[str]
    """The patterns to exclude that go into the index's header."""
    detection: LoadedDetector
    options: LoadOptions
    true_data: Dataset | None
    """The data set, if its true scenes are what is indexed."""
    scene_files_digest: str | None
    """A digest of the files from which the detector takes stored scenes, if it does."""
    rereads_outdated: bool
    """Whether pictures are read again if they failed, or if their scene is by another revision of the detector."""
    watch: FileWatch


class IndexUpdater:
    """Updates the index of one folder by one detector. The arguments are those of `Collection`, without defaults."""

    def __init__(
        self,
        folder: Path,
        index: Path,
        detector: str,
        *,
        split: str | None,
        exclude: Sequence[str],
        device: str,
        registry: Registry,
    ) -> None:
        self._folder = folder
        self._index = index
        self._detector = detector
        self._split = split
        self._exclude = exclude
        self._device = device
        self._registry = registry
        name, source = split_spec(detector)
        self._plugin = registry.detector(name)
        self._uses_true_scenes = not (self._plugin.reads_pictures or source)
        # Stored predictions are of one split of a data set, and their classes may be numbers that only it can name.
        self._uses_predictions = not self._plugin.reads_pictures and self._plugin.name != TRUE_SCENES

    def update(
        self, *, workers: int | None, ray: str | None, again: bool, prune: bool, exclude: Sequence[str] | None
    ) -> IndexState:
        """Bring the index up to date. `Collection.update` describes the arguments."""
        plan = self._make_plan(ray=ray, again=again, exclude=exclude)
        with self._locked():
            header = read_header(self._index)
            listing = self._update_listing(plan.files, header)
            return self._index_pictures(plan, header, listing, workers=workers, ray=ray, again=again, prune=prune)

    def update_for_search(self) -> IndexState:
        """Bring the index up to date, but leave the detector alone if every picture already has its scene.

        Even asking a detector for its revision may take seconds, which a search of unchanged pictures is spared.
        """
        plan = self._make_plan()
        with self._locked():
            header = read_header(self._index)
            listing = self._update_listing(plan.files, header)
            if header and not plan.rereads_outdated and (scenes := self._scenes_if_complete(header, listing)):
                self._open_store(plan, header.vocabulary)  # Writing the header makes this the folder's latest index.
                return self._finish(plan, header.vocabulary, scenes, self._summarise(plan, listing))
            return self._index_pictures(plan, header, listing)

    def open_dataset(self) -> Dataset | None:
        """Read the data set from disk, if the scenes or the choice of pictures come from it."""
        if self._uses_true_scenes or self._split:
            return Dataset(self._folder, self._split, registry=self._registry)
        return open_if_labelled(self._folder, registry=self._registry) if self._uses_predictions else None

    def list_files(
        self, data: Dataset | None, exclusions: Exclusions, watch: FileWatch | None = None
    ) -> Mapping[str, str]:
        """Return the pictures of `data`, or else of the whole folder, by their paths relative to the folder.

        A picture with a true scene is listed even if its file is absent. The folders are added to `watch`.
        """
        if data is None:
            return picture_files_under(self._folder, exclusions, watch)
        if watch:
            watch.add({data.root, data.root / VOCABULARY_FILE, *(file.parent for file in data.images.values())})
        files = {}
        for name in data.scenes if self._uses_true_scenes else data.images:
            file = data.image_of(Question("", name))
            path = Path(os.path.relpath(file, self._folder)).as_posix()
            if not exclusions.excludes(path):
                files[path] = str(file)
        return files

    def _make_plan(self, *, ray: str | None = None, again: bool = False, exclude: Sequence[str] | None = None) -> _Plan:
        header = read_header(self._index)
        if exclude is not None:
            remembered_patterns = relative_patterns(exclude, self._folder)
        else:
            remembered_patterns = header.exclude if header else []

        data = self.open_dataset()
        true_data = data if self._uses_true_scenes else None
        device = "cpu" if ray else self._device  # The cluster may have GPUs that this machine lacks.
        options = build_load_options(data if self._uses_predictions else true_data, None, device, self._registry)
        detection = LoadedDetector(self._detector, options)
        source = detection.options.source

        watch = FileWatch()
        # The digest is taken before the scenes are read, so that an edit in between counts as a change next time.
        scene_files_digest = None if self._plugin.reads_pictures else _digest_scene_files(true_data, source, watch)
        files = self._select_files(data, remembered_patterns, watch, patterns_are_new=exclude is not None)
        if self._plugin.reads_pictures and len(files) <= _MAX_WATCHED_PICTURES:
            watch.add(files.values())
        detection.expect(map(Path, files.values()))

        # Stored scenes are cheap to read, and a user who names their own weights or thresholds means the current ones.
        has_stored_scenes = true_data or scene_files_digest
        rereads_outdated = (
            again or has_stored_scenes or ((source or detection.rescoring) and not detection.is_unversioned)
        )
        return _Plan(
            files, remembered_patterns, detection, options, true_data, scene_files_digest, bool(rereads_outdated), watch
        )

    def _select_files(
        self, data: Dataset | None, remembered_patterns: list[str], watch: FileWatch, *, patterns_are_new: bool
    ) -> Mapping[str, str]:
        """Return the files that are not excluded, and tell the user about patterns that may surprise them."""
        exclusions = Exclusions([*remembered_patterns, *self._exclude])
        files = self.list_files(data, exclusions, watch)
        for pattern in exclusions.patterns:
            if pattern not in exclusions.used and (patterns_are_new or pattern in self._exclude):
                log.warning("Nothing in %s fits --exclude %s.", self._folder, pattern)
        used_patterns = [pattern for pattern in remembered_patterns if pattern in exclusions.used]
        if used_patterns and not patterns_are_new:
            log.info("The index excludes %s. `nsvqa index --exclude ''` ends that.", ", ".join(used_patterns))
        if not files:  # The disk may only be unmounted, so the index is left as it is.
            missing = "true scenes" if self._uses_true_scenes else "pictures"
            suspects = "the path and --exclude" if exclusions.used else "the path"
            raise NsvqaError(f"There are no {missing} in {self._folder}. Check {suspects}.")
        return files

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the index's lock, after waiting for any other process that has it."""
        self._index.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._index / ".lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.info("Another run is writing to %s. This one waits for it.", self._index)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _update_listing(self, files: Mapping[str, str], header: Header | None) -> Listing:
        """Bring the index's table of pictures up to date, and return it."""
        folder = self._folder.resolve()
        by_name = not self._plugin.reads_pictures
        stored = Listing(*read_pictures(self._index))
        rows = pa.concat_tables([stored.absent, stored.present])
        if header and not by_name:
            rows = rebase_paths(rows, Path(header.folder), folder)
        listing = list_pictures(rows, files, folder, by_name)
        if listing != stored:
            write_pictures(self._index, *listing)
        return listing

    def _scenes_if_complete(self, header: Header, listing: Listing) -> IndexedScenes | None:
        """Return the index's scenes, if its fact tables are up to date and no picture remains to be read."""
        parts = Store(self._index, evaluator_key(header.vocabulary)).parts()
        if not (parts and all(part.has_tables for part in parts)):
            return None
        scenes = IndexedScenes(parts, listing.present)
        readable_count = listing.present["fault"].null_count
        return scenes if len(scenes.paths) == readable_count else None

    def _index_pictures(
        self,
        plan: _Plan,
        header: Header | None,
        listing: Listing,
        *,
        workers: int | None = None,
        ray: str | None = None,
        again: bool = False,
        prune: bool = False,
    ) -> IndexState:
        """Detect and store the scenes that the index lacks, and then merge its small parts."""
        vocabulary = _choose_vocabulary(plan, header)
        store = self._open_store(plan, vocabulary)
        job = DetectionJob(self._detector, _scene_revision(plan, vocabulary), vocabulary, self._device)
        indexer = Indexer(store, self._folder.resolve(), listing, job, by_name=not self._plugin.reads_pictures)
        indexer.refresh_tables()
        # Nothing shows whether a detector without a revision has changed, so there `again` means every picture.
        everything = again and plan.detection.is_unversioned
        pictures = indexer.pictures_to_read(plan.files, outdated=plan.rereads_outdated, everything=everything)
        pipeline = Pipeline(self._detector, data=plan.options.dataset, device=self._device, registry=self._registry)
        read_count = indexer.read(pictures, pipeline, workers, ray)
        store.compact()
        if prune:
            indexer.prune(Exclusions(plan.remembered_patterns))
        summary = self._summarise(plan, indexer.listing, read_count=read_count, is_pruned=prune)
        return self._finish(plan, vocabulary, IndexedScenes(store.parts(), indexer.listing.present), summary)

    def _open_store(self, plan: _Plan, vocabulary: Vocabulary) -> Store:
        """Write the index's header, and return its store."""
        store = Store(self._index, evaluator_key(vocabulary))
        folder = escape_file_name(str(self._folder.resolve()))
        store.write_header(Header(VERSION, folder, self._detector, vocabulary, plan.remembered_patterns))
        return store

    def _summarise(
        self, plan: _Plan, listing: Listing, *, read_count: int = 0, is_pruned: bool = False
    ) -> UpdateSummary:
        """Return what the update did, and warn about unreadable and missing pictures."""
        summary = summarise_update(listing, read_count, self._folder.resolve(), self._index)
        if plan.true_data:
            pictureless_count = sum(name not in plan.true_data.images for name in plan.true_data.scenes)
            if pictureless_count:
                log.warning(_NOT_ON_DISK, f"{pictureless_count:,}")
            return summary._replace(gone=0)  # Every true scene is searched, so none is left out.
        if summary.gone and not is_pruned:
            log.warning(_MISSING, f"{summary.gone:,}")
        return summary

    def _finish(self, plan: _Plan, vocabulary: Vocabulary, scenes: IndexedScenes, summary: UpdateSummary) -> IndexState:
        """Return the index's state. Its own folders are watched from here on, since another process may change them."""
        plan.watch.add(self._index / name for name in ("scenes", *TABLES))
        return IndexState(scenes, replace(plan.options, vocabulary=vocabulary), plan.watch, summary)


def _choose_vocabulary(plan: _Plan, header: Header | None) -> Vocabulary:
    """Return the vocabulary for an index to which scenes may be added."""
    vocabulary = header.vocabulary if header and not plan.rereads_outdated else plan.detection.vocabulary
    if vocabulary.free_text:  # New pictures are read by the current detector, which may have further words.
        return plan.detection.vocabulary.joined(vocabulary)
    return vocabulary


def _scene_revision(plan: _Plan, vocabulary: Vocabulary) -> str:
    """Return the revision to store with new scenes. A scene with any other revision is outdated."""
    rescoring = plan.detection.rescoring
    if not plan.scene_files_digest:
        return plan.detection.revision
    if rescoring:
        return digest(plan.scene_files_digest, vocabulary, rescoring)
    return digest(plan.scene_files_digest, vocabulary)


def _digest_scene_files(data: Dataset | None, source: Path | None, watch: FileWatch) -> str | None:
    """Return a digest of the files that hold stored scenes, and add them to `watch`.

    They are the data set's, or else the file or folder `source`. Return None if there are none.
    """
    if data:
        files = [*data.scene_files]
        watch.add({file.parent for file in files})
    elif source and source.is_dir():
        files = [file for file in sorted(source.rglob("*")) if file.is_file()]
        watch.add({file.parent for file in files})
    else:
        files = [source] if source and source.is_file() else []
    watch.add(files)
    return digest(*files, *(file.name for file in files)) if files else None
