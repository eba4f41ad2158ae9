"""A folder of pictures, with its index."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock, Timeout

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.backends.loaded_detector import Detection
from neuro_sym_vqa.backends.loaded_reasoner import interpreter
from neuro_sym_vqa.backends.registry import Registry, split_spec
from neuro_sym_vqa.collection import embedding_search
from neuro_sym_vqa.collection.export import export_pictures
from neuro_sym_vqa.collection.file_stamps import Watch
from neuro_sym_vqa.collection.files import Exclusions, files_under, pictures_under, relative_pattern, sample_of
from neuro_sym_vqa.collection.indexer import Indexer, Update, evaluator_of, summary
from neuro_sym_vqa.collection.locations import home_of, index_in, inherit_indexes, latest_index
from neuro_sym_vqa.collection.picture_reader import Job
from neuro_sym_vqa.collection.picture_table import Listing, list_pictures, rebased, unwritten
from neuro_sym_vqa.collection.query_runner import Asking, Scenes
from neuro_sym_vqa.collection.query_text import in_words, query_reading, question_reading
from neuro_sym_vqa.collection.store import VERSION, Header, Store, read_header, read_pictures, write_pictures
from neuro_sym_vqa.collection.tables import TABLES
from neuro_sym_vqa.datasets.dataset import VOCABULARY_FILE, Dataset, labelled_data_in
from neuro_sym_vqa.defaults import PARSER, TRUE_SCENES
from neuro_sym_vqa.english.parser import Reading
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.evaluation.written_programs import selections
from neuro_sym_vqa.pipeline import Pipeline, load_options
from neuro_sym_vqa.programs.answer import Trace
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.storage.files import digest, storable

if TYPE_CHECKING:
    from pandas import DataFrame

_NAMED = 5  # pictures with a warning
_WATCHED = 10_000  # pictures. Looking at each of more would take longer than a query does.
_GONE = "%s indexed pictures are missing, and are left out. Their scenes are kept until `nsvqa index --prune`."
_UNSEEN = "%s pictures are not on disk. Their true scenes are searched all the same, so those paths lead to no file."


class Collection:
    """The pictures in `folder` and its subfolders. With the detector "gt", `folder` is a data set.

    Without a `detector`, it is that of the folder's latest index, or else the one that suits the pictures.
    With `split`, only the pictures of that split of a data set are searched. Those that fit a pattern in `exclude`
    are left out, as are those that the index itself excludes.
    """

    def __init__(
        self,
        folder: Path | str,
        detector: str | None = None,
        *,
        index: Path | str | None = None,
        split: str | None = None,
        exclude: Sequence[str] = (),
        parser: str = PARSER,
        device: str = "auto",
        registry: Registry | None = None,
    ) -> None:
        self.folder, self._split, self._device, self._registry = Path(folder), split, device, registry or Registry()
        self._parser = parser
        if not self.folder.is_dir():
            raise NsvqaError(f"There is no folder {folder}. Check the path.")
        self._exclude, home = self._patterns(exclude), home_of(self.folder, split)
        if not index:
            inherit_indexes(home, self._sample)
        latest = Path(index) if index else latest_index(home)
        earlier = read_header(latest) if latest else None
        if index and earlier and not detector and "=" in earlier.detector:  # its file may be code, and someone else's
            raise NsvqaError(
                f"The index in {index} is by {earlier.detector}. If you trust that, pass it as --detector."
            )
        self.detector = _absolute(detector) if detector else earlier.detector if earlier else self._suited()
        self.index = Path(index) if index else index_in(home, self.detector)
        if index and earlier and earlier.detector != self.detector:
            raise NsvqaError(
                f"The index in {index} is by {earlier.detector}. Drop --detector, or name another --index."
            )
        if index and not earlier and self.index.exists() and any(p.name[0] != "." for p in self.index.iterdir()):
            raise NsvqaError(f"{index} is neither an index nor an empty folder. Name another --index.")
        self._plugin = self._registry.detector(split_spec(self.detector)[0])
        self._has_true_scenes = not (self._plugin.reads_pictures or split_spec(self.detector)[1])
        # Those are of one split of a data set, and their classes may be numbers that only it can name.
        self._has_predictions = not self._plugin.reads_pictures and self._plugin.name != TRUE_SCENES
        self._scenes: Scenes | None = None
        self._watch = Watch()

    def _patterns(self, exclude: Sequence[str]) -> list[str]:
        return [
            relative_pattern(one, self.folder) for one in ([exclude] if isinstance(exclude, str) else exclude) if one
        ]

    def _sample(self) -> list[Path]:
        return sample_of([*pictures_under(self.folder, Exclusions(self._exclude)).values()])

    def _suited(self) -> str:
        if not (sample := self._sample()):
            raise NsvqaError(f"There are no pictures in {self.folder} that can be read. Check the path.")
        return Pipeline(None, device=self._device, registry=self._registry).suited_to_most(sample).detector or ""

    def _open_data(self) -> Dataset | None:
        """Read the data set as it is now, if the scenes or the choice of pictures come from it."""
        if self._has_true_scenes or self._split:
            return Dataset(self.folder, self._split, registry=self._registry)
        return labelled_data_in(self.folder, registry=self._registry) if self._has_predictions else None

    def files(self) -> Mapping[str, Path]:
        """Return all the pictures, excluded ones too, by their paths from the folder."""
        return {path: Path(file) for path, file in self._files(self._open_data(), Exclusions()).items()}

    def _files(self, data: Dataset | None, exclusions: Exclusions, watch: Watch | None = None) -> Mapping[str, str]:
        """A data set's true scene is indexed even if its picture is absent."""
        if data is None:
            return files_under(self.folder, exclusions, watch)
        if watch:
            watch.add({data.root, data.root / VOCABULARY_FILE, *(own.parent for own in data.images.values())})
        places = (data.image_of(Question("", name)) for name in (data.scenes if self._has_true_scenes else data.images))
        paths = ((Path(os.path.relpath(place, self.folder)).as_posix(), place) for place in places)
        return {path: str(place) for path, place in paths if not exclusions.cover(path)}

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self.index.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.index / ".lock")
        try:
            lock.acquire(0)
        except Timeout:
            log.info("Another run is writing to %s. This one waits for it.", self.index)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def update(
        self,
        *,
        workers: int | None = None,
        ray: str | None = None,
        again: bool = False,
        prune: bool = False,
        exclude: Sequence[str] | None = None,
    ) -> Update:
        """Read the pictures that are new or changed.

        `ray` is a cluster's address. `again` also reads what another revision of the detector read, or failed to.
        `prune` deletes the scenes of missing and excluded pictures, which are otherwise kept. `exclude` replaces the
        patterns that the index remembers for every later search.
        """
        return self._update(workers, ray, again, prune, exclude, is_for_a_search=False)

    def _update(
        self,
        workers: int | None = None,
        ray: str | None = None,
        again: bool = False,
        prune: bool = False,
        exclude: Sequence[str] | None = None,
        is_for_a_search: bool = True,
    ) -> Update:
        earlier, folder = read_header(self.index), self.folder.resolve()
        remembered = self._patterns(exclude) if exclude is not None else earlier.exclude if earlier else []
        self._scenes, self._watch = None, Watch()
        data = self._open_data()
        truth = data if self._has_true_scenes else None
        device = "cpu" if ray else self._device  # The cluster may have GPUs that this machine lacks.
        options = load_options(data if self._has_predictions else truth, None, device, self._registry)
        detection = Detection(self.detector, options)
        source = detection.options.source
        # Their content is noted before they are read, so that an edit in between counts as a change next time.
        content = None if self._plugin.reads_pictures else _content_of(truth, source, self._watch)
        files = self._chosen_files(data, remembered, are_new=exclude is not None)
        self._watch.add(files.values() if len(files) <= _WATCHED and self._plugin.reads_pictures else ())
        detection.expect(map(Path, files.values()))
        # Stored scenes are cheap to read, and a user's own weights are meant as they are now.
        follows = again or bool(truth or content or ((source or detection.rescoring) and not detection.is_fickle))
        with self._alone():
            earlier = read_header(self.index)
            listing = self._listed(files, earlier)
            # Even to ask a detector for its revision may take seconds, which a search of unchanged pictures is spared.
            scenes = self._if_complete(earlier, listing) if is_for_a_search and earlier and not follows else None
            vocabulary = detection.vocabulary if follows or not earlier else earlier.vocabulary
            if vocabulary.free_text and not scenes:  # New pictures are read by the detector as it is now.
                vocabulary = detection.vocabulary.joined(vocabulary)
            self._options, store = replace(options, vocabulary=vocabulary), Store(self.index, evaluator_of(vocabulary))
            store.write_header(Header(VERSION, storable(str(folder)), self.detector, vocabulary, remembered))
            read = 0
            if not scenes:
                stored = (content, vocabulary, detection.rescoring) if detection.rescoring else (content, vocabulary)
                job = Job(self.detector, digest(*stored) if content else detection.revision, vocabulary, self._device)
                indexer = Indexer(store, folder, listing, job, self._options)
                indexer.refresh_tables()
                # Nothing shows whether a detector without a revision has changed, so `again` means every picture.
                wanted = indexer.unread(files, outdated=follows, every=again and detection.is_fickle)
                pipeline = Pipeline(self.detector, data=options.dataset, device=self._device, registry=self._registry)
                read, listing = indexer.read(wanted, pipeline, workers, ray), indexer.listing
                store.compact()
                if prune:
                    indexer.prune(Exclusions(remembered))
            done = summary(listing, read, folder, self.index)
            if truth:  # its scenes are all searched, so none was left out
                done = done._replace(gone=0)
                if unseen := sum(name not in truth.images for name in truth.scenes):
                    log.warning(_UNSEEN, f"{unseen:,}")
            elif done.gone and not prune:
                log.warning(_GONE, f"{done.gone:,}")
            self._scenes = scenes or Scenes(store.parts(), listing.present)
            self._watch.add(self.index / name for name in ("scenes", *TABLES))
        self._pass_on_warnings()
        return done

    def _if_complete(self, header: Header, listing: Listing) -> Scenes | None:
        """Return the index's scenes, if its tables are up to date and no picture remains to be read."""
        parts = Store(self.index, evaluator_of(header.vocabulary)).parts()
        if not (parts and all(part.has_tables for part in parts)):
            return None
        scenes = Scenes(parts, listing.present)
        return scenes if len(scenes.paths) == listing.present["fault"].null_count else None

    def _chosen_files(self, data: Dataset | None, remembered: list[str], are_new: bool) -> Mapping[str, str]:
        exclusions = Exclusions([*remembered, *self._exclude])
        files = self._files(data, exclusions, self._watch)
        for pattern in exclusions.patterns:
            if pattern not in exclusions.used and (are_new or pattern in self._exclude):
                log.warning("Nothing in %s fits --exclude %s.", self.folder, pattern)
        if not are_new and (used := [pattern for pattern in remembered if pattern in exclusions.used]):
            log.info("The index excludes %s. `nsvqa index --exclude ''` ends that.", ", ".join(used))
        if not files:  # as a disk that is not mounted has none, the index is left as it is
            what = "true scenes" if self._has_true_scenes else "pictures"
            raise NsvqaError(
                f"There are no {what} in {self.folder}. Check the path{' and --exclude' * bool(exclusions.used)}."
            )
        return files

    def _listed(self, files: Mapping[str, str], earlier: Header | None) -> Listing:
        """Bring the index's table of pictures up to date."""
        folder, by_name = self.folder.resolve(), not self._plugin.reads_pictures
        stored = Listing(*read_pictures(self.index))
        rows = pa.concat_tables([stored.absent, stored.present])
        if earlier and not by_name:
            rows = rebased(rows, Path(earlier.folder), folder)
        listing = list_pictures(rows, files, folder, by_name)
        if listing != stored:
            write_pictures(self.index, *listing)
        return listing

    def _pass_on_warnings(self) -> None:
        """Name the pictures that are strange to the detector, since a search may miss them without a sign."""
        assert self._scenes
        warned = self._scenes.warned.tolist()
        for place, image in zip(warned[:_NAMED], self._images(warned[:_NAMED]) if warned else (), strict=True):
            log.warning("Warning: %s: %s.", image, self._scenes.warning(place))
        if len(warned) > _NAMED:
            log.warning("And %s more such pictures. Results name each one's warning.", f"{len(warned) - _NAMED:,}")

    @property
    def scenes(self) -> Scenes:
        """The index is brought up to date when it is first needed."""
        if self._scenes is None:
            self._update()
        assert self._scenes
        if not len(self._scenes.of_pictures):
            raise NsvqaError(f"No picture in {self.folder} could be read.")
        return self._scenes

    def _catch_up(self) -> None:
        """Have the index updated if pictures were added or removed, or labels changed, since the last query."""
        if self._watch.has_changed:
            self._scenes = None

    @property
    def _rules(self) -> Interpreter:
        assert self.scenes  # the update settles the vocabulary
        return interpreter(replace(self._options, parser=self._parser))

    def _asking(self, read: Callable[[Interpreter, str], Reading], text: str) -> tuple[Asking, Reading]:
        reading = read(rules := self._rules, text)
        return Asking(self.scenes, reading, rules), reading

    def _images(self, places: Any) -> np.ndarray:
        start = "" if self.folder == Path() else os.path.join(self.folder, "")  # noqa: PTH118
        paths = self.scenes.paths.take(places)
        if storable(start) != start or pc.any(pc.match_substring(paths, "%")).as_py():
            return np.array([start + unwritten(path) for path in paths.to_pylist()], object)
        joined: np.ndarray = pc.binary_join_element_wise(start, paths, "").to_numpy(zero_copy_only=False)
        return joined

    def find(self, query: str, top: int | None = None) -> "DataFrame":
        """The pictures of which `query` holds, or else the `top` likeliest, the likeliest first.

        Its columns are `image`, `probability`, `holds` and the detector's `warning`, if it has one.
        `attrs["read_as"]` and `attrs["program"]` say how the query was read, and `attrs["note"]` which words were
        mended, ignored or unknown. Words that no object can have are matched to the whole picture, with no program.
        """
        from pandas import DataFrame, Series

        if top is not None and top < 1:
            raise NsvqaError("top must be at least 1.")
        self._catch_up()
        if why := embedding_search.why_by_likeness(rules := self._rules, self.scenes, query):
            found, note = (
                embedding_search.likeliest(rules, self.scenes, query, top),
                f"{why}, so this goes by the whole picture",
            )
            about = {"read_as": f'the picture looks like "{query.strip()}"', "program": None, "note": note}
        else:
            reading = query_reading(rules, query)
            found = Asking(self.scenes, reading, rules).likeliest(top)
            about = {"read_as": in_words(reading.program), "program": str(reading.program), "note": reading.note}
        warnings = np.full(len(found.places), None, object)
        for row in np.flatnonzero(np.isin(found.places, self.scenes.warned)):
            warnings[row] = self.scenes.warning(found.places[row])
        frame = DataFrame(
            {
                "image": Series(self._images(found.places), dtype=object),
                "probability": Series(found.probabilities, dtype=float),
                "holds": Series(found.holds, dtype=bool),
                "warning": Series(warnings, dtype=object),
            }
        )
        frame.attrs |= about
        return frame

    def ask(self, question: str) -> "DataFrame":
        """Return a row for each picture: `image`, `answer`, `probability`, and any `reason`, `guess` and `warning`."""
        from pandas import DataFrame, Series

        self._catch_up()
        asking, reading = self._asking(question_reading, Question(question).text)
        program, frame = reading.program, DataFrame(asking.answers(), dtype=object).astype({"probability": float})
        del frame["is_unknown"]
        frame["probability"] *= frame.pop("familiarity").astype(float)
        frame.insert(0, "image", Series(self._images(np.arange(len(frame))), dtype=object))
        frame.attrs |= {"read_as": in_words(program), "program": str(program), "note": reading.note}
        return frame

    def export(self, images: Sequence[str], folder: Path | str) -> None:
        """Write those of `find`'s pictures as a new data set, with their true boxes or else the detected ones."""
        numbers = self._scene_numbers()
        chosen = ((Path(image), self.scenes.scene(numbers[image])) for image in images)
        data = self._open_data() or labelled_data_in(self.folder, registry=self._registry)
        export_pictures(Path(folder), chosen, self._options.vocabulary, data)

    def _scene_numbers(self) -> dict[str, int]:
        scenes = self.scenes
        return dict(zip(self._images(np.arange(len(scenes.paths))), scenes.of_pictures.tolist(), strict=True))

    def matches(self, query: str, images: list[str]) -> Iterator[tuple[SceneGraph, list[int], list[int]]]:
        """Yield the scene of each of those pictures, the objects that the query selected, and its counterexamples."""
        scenes, numbers = self.scenes, self._scene_numbers()
        if embedding_search.why_by_likeness(self._rules, scenes, query):
            yield from ((scenes.scene(numbers[image]), [], []) for image in images)
            return
        asking, reading = self._asking(query_reading, query)
        program = reading.program
        ends = [step.inputs[-1] for step in program.steps if step.operation in ("exist", "count", "verify", "relate")]
        for scene in (scenes.scene(numbers[image]) for image in images):
            trace = asking.on(scene).trace or Trace(program, ())
            selected = [trace.results[end] for end in ends if end < len(trace.results)]
            selected += [trace.objects] if program.is_written and trace.objects else selections(trace)
            objects = sorted({i for result in selected if isinstance(result, tuple) for i in result})
            yield scene, objects, [*trace.counterexamples]


def _content_of(data: Dataset | None, source: Path | None, watch: Watch) -> str | None:
    """Return a digest of the files that hold stored scenes: a data set's, or else the file or folder `source`."""
    named = sorted(source.rglob("*")) if source and source.is_dir() else [source] if source else []
    files = data.scene_files if data else [*filter(Path.is_file, named)]
    watch.add({*files, *(file.parent for file in (files if data or (source and source.is_dir()) else ()))})
    return digest(*files, *(file.name for file in files)) if files else None


def _absolute(detector: str) -> str:
    """So that an index finds its detector from any folder."""
    name, source = split_spec(detector)
    if not source or "," not in str(source) or source.exists():
        return f"{name}={source.resolve()}" if source and source.exists() else detector

    def resolved(part: str) -> str:
        key, equals, value = part.rpartition("=")
        return (
            f"{key}{equals}{Path(value).resolve()}" if value and key != "threshold" and Path(value).exists() else part
        )

    return name + "=" * (not str(source).startswith(",")) + ",".join(map(resolved, str(source).split(",")))
