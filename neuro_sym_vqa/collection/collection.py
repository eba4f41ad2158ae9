"""`Collection`: the public class for searching a folder of pictures, and for asking a question of each."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow.compute as pc

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.backends.interpreter_loader import interpreter
from neuro_sym_vqa.backends.registry import Registry, split_spec
from neuro_sym_vqa.collection import embedding_search
from neuro_sym_vqa.collection.export import export_pictures
from neuro_sym_vqa.collection.files import Exclusions, pictures_under, relative_patterns, sample_pictures
from neuro_sym_vqa.collection.index_updater import IndexState, IndexUpdater
from neuro_sym_vqa.collection.indexer import UpdateSummary
from neuro_sym_vqa.collection.locations import default_index, indexes_folder, inherit_indexes, latest_index
from neuro_sym_vqa.collection.picture_table import decode_path
from neuro_sym_vqa.collection.query_runner import IndexedScenes, Matches, QueryRunner
from neuro_sym_vqa.collection.query_text import describe_program, parse_query, parse_question
from neuro_sym_vqa.collection.store import Header, read_header
from neuro_sym_vqa.datasets.dataset import open_if_labelled
from neuro_sym_vqa.defaults import PARSER
from neuro_sym_vqa.english.parser import Reading
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.evaluation.written_programs import final_selections
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.programs.answer import Trace
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.storage.files import escape_file_name

if TYPE_CHECKING:
    from pandas import DataFrame

_MAX_LOGGED_WARNINGS = 5
_TESTING_OPERATIONS = ("exist", "count", "verify", "relate")  # Their last input is what `matches` reports.


class Collection:
    """A folder of pictures that can be searched, or asked a question of each picture.

    The detector reads each picture once, and its scene is stored in an index. `find` and `ask` first bring the index
    up to date, so `update` is needed only for its options. The pictures' folder is never written to.

    A collection that you keep notices new, changed and deleted pictures and labels. Beyond 10,000 pictures it checks
    only their folders, so call `update` if a picture was overwritten in place.

    Args:
        folder: The folder of pictures, whose subfolders are included. With the detector "gt", it is a data set.
        detector: The detector, as `NAME` or `NAME=PATH`. The default is that of `index`, or of the folder's latest
            index, or else the one that suits the pictures.
        index: The folder in which to keep the index. The default is in the user's data folder.
        split: Search only the pictures of this split of a data set.
        exclude: Patterns of files and folders to leave out, such as "raw" or "*_mask.png". They add to those that the
            index remembers, and are not remembered themselves.
        parser: The parser that turns queries and questions into programs.
        device: The device on which the detector runs, such as "auto", "cpu" or "cuda".
        registry: The plugins to choose from. The default has the installed ones.

    Attributes:
        folder: The folder of pictures.
        detector: The detector that is used, with any path in it made absolute.
        index: The index's folder.

    Raises:
        NsvqaError: If `folder` is absent, if no detector is given or indexed and no picture can be read to choose
            one, or if `index` is another detector's or holds other files. Also if the detector of `index` has a file
            and is not passed as `detector`, since that file may be someone else's code.

    Example:
        ```python
        pictures = Collection("photos")
        pictures.find("exactly two people and no dog", top=20)
        pictures.ask("How many chairs are there?")
        ```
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
        self.folder = Path(folder)
        self._parser = parser
        self._device = device
        self._registry = registry or Registry()
        if not self.folder.is_dir():
            raise NsvqaError(f"There is no folder {folder}. Check the path.")
        self._exclude = relative_patterns(exclude, self.folder)

        home = indexes_folder(self.folder, split)
        if index:
            header = read_header(Path(index))
            self.detector = self._choose_detector(detector, header)
            self.index = Path(index)
            _check_index(index, header, self.detector, is_detector_given=bool(detector))
        else:
            inherit_indexes(home, self._sample_pictures)
            latest = latest_index(home)
            self.detector = self._choose_detector(detector, read_header(latest) if latest else None)
            self.index = default_index(home, self.detector)

        self._updater = IndexUpdater(
            self.folder,
            self.index,
            self.detector,
            split=split,
            exclude=self._exclude,
            device=device,
            registry=self._registry,
        )
        self._state: IndexState | None = None  # None while the index needs an update

    def find(self, query: str, top: int | None = None) -> "DataFrame":
        """Return the pictures for which a query holds, the most probable first.

        A query about photographs with words that no object can have, such as "sunset", is matched to the embedding of
        the whole picture, and has no program.

        Args:
            query: A description such as "a cat on a sofa", a statement, a yes/no question or a program.
            top: Return this many of the most probable pictures, whether or not the query holds for them.

        Returns:
            A data frame with a row for each picture. Its columns are `image` (the path), `probability` (that the
                query holds), `holds`, and `warning` (the detector's, or None). `attrs["read_as"]` and
                `attrs["program"]` say how the query was parsed, and `attrs["note"]` which of its words were corrected,
                ignored or unknown.

        Raises:
            NsvqaError: If the query is not understood, if it asks for something other than yes, no or objects, if
                `top` is less than 1, or if no picture can be read.
        """
        if top is not None and top < 1:
            raise NsvqaError("top must be at least 1.")
        self._drop_stale_state()
        rules = self._interpreter()
        reason = embedding_search.reason_to_use_embeddings(rules, self.scenes, query)
        if reason:
            matches = embedding_search.rank_by_embedding(rules, self.scenes, query, top)
            attrs = {
                "read_as": f'the picture looks like "{query.strip()}"',
                "program": None,
                "note": f"{reason}, so this goes by the whole picture",
            }
        else:
            reading = parse_query(rules, query)
            matches = QueryRunner(self.scenes, reading, rules).rank(top)
            attrs = _describe_reading(reading)
        frame = self._matches_as_frame(matches)
        frame.attrs |= attrs
        return frame

    def ask(self, question: str) -> "DataFrame":
        """Answer one question about every picture.

        Args:
            question: A question in English, or a program.

        Returns:
            A data frame with a row for each picture. Its columns are `image` (the path), `answer` (None if there is
                none), `probability` (of the answer, or of the guess), `reason` (why there is no answer), `guess`, and
                `warning` (the detector's). Its `attrs` are as for `find`.

        Raises:
            NsvqaError: If the question is not understood, or no picture can be read.
        """
        from pandas import DataFrame, Series

        self._drop_stale_state()
        text = Question(question).text
        rules = self._interpreter()
        reading = parse_question(rules, text)
        verdicts = QueryRunner(self.scenes, reading, rules).answer_all()
        frame = DataFrame(verdicts, dtype=object).astype({"probability": float})
        del frame["is_unknown"]
        frame["probability"] *= frame.pop("familiarity").astype(float)
        frame.insert(0, "image", Series(self._image_paths(np.arange(len(frame))), dtype=object))
        frame.attrs |= _describe_reading(reading)
        return frame

    def update(
        self,
        *,
        workers: int | None = None,
        ray: str | None = None,
        again: bool = False,
        prune: bool = False,
        exclude: Sequence[str] | None = None,
    ) -> UpdateSummary:
        """Run the detector on the pictures that are new or changed, and store their scenes, as `nsvqa index` does.

        If another process is updating the same index, this waits for it.

        Args:
            workers: The number of local processes that detect. The default is what the cores and the memory allow.
            ray: The address of a Ray cluster to detect on, such as "auto" or "HEAD:6379".
            again: Also read the pictures that another revision of the detector read, and those that failed. If the
                detector states no revision, every picture is read.
            prune: Delete the scenes of missing and excluded pictures, which are otherwise kept.
            exclude: Patterns that the index is to remember for every later search, in place of its earlier ones.
                None keeps the earlier ones, and an empty list clears them.

        Returns:
            A named tuple of `pictures` (how many have a scene), `read` (how many this call read), `gone` (how many
                indexed ones are missing) and `faults` (by path, why a picture has no scene).

        Raises:
            NsvqaError: If the folder has no pictures, or the index is damaged or cannot be written.
        """
        self._state = None
        self._state = self._updater.update(workers=workers, ray=ray, again=again, prune=prune, exclude=exclude)
        self._log_detector_warnings(self._state.scenes)
        return self._state.summary

    def export(self, images: Sequence[str], folder: Path | str) -> None:
        """Write copies of some pictures as a new data set in COCO's format.

        They get their true boxes if all of them have labels, and else the detected ones. A picture that is not on
        disk is left out.

        Args:
            images: Paths from the `image` column of `find` or `ask`.
            folder: A new or empty folder to write to.

        Raises:
            NsvqaError: If `folder` already has files, or cannot be written.
            KeyError: If a path is not one of this collection's.
        """
        scene_numbers = self._scene_numbers_by_path()
        pictures = ((Path(image), self.scenes.scene(scene_numbers[image])) for image in images)
        data = self._updater.open_dataset() or open_if_labelled(self.folder, registry=self._registry)
        export_pictures(Path(folder), pictures, self._current_state().options.vocabulary, data)

    def matches(self, query: str, images: list[str]) -> Iterator[tuple[SceneGraph, list[int], list[int]]]:
        """Yield which objects a query matched in each of some pictures, as `nsvqa find --draw` marks them.

        Args:
            query: A query, as for `find`.
            images: Paths from the `image` column of `find`.

        Yields:
            The picture's scene, the indices of the objects that the query selected, and those of its counterexamples.
                Both lists are empty for a query that is matched to the whole picture.
        """
        scenes = self.scenes
        scene_numbers = self._scene_numbers_by_path()
        rules = self._interpreter()
        if embedding_search.reason_to_use_embeddings(rules, scenes, query):
            for image in images:
                yield scenes.scene(scene_numbers[image]), [], []
            return
        reading = parse_query(rules, query)
        runner = QueryRunner(scenes, reading, rules)
        for image in images:
            scene = scenes.scene(scene_numbers[image])
            trace = runner.answer_scene(scene).trace or Trace(reading.program, ())
            yield scene, _selected_objects(reading.program, trace), [*trace.counterexamples]

    def files(self) -> Mapping[str, Path]:
        """List the pictures' files, including the excluded ones, without reading or indexing them.

        Returns:
            Each file, by its path relative to the folder.
        """
        files = self._updater.list_files(self._updater.open_dataset(), Exclusions())
        return {path: Path(file) for path, file in files.items()}

    @property
    def scenes(self) -> IndexedScenes:
        """The indexed scenes. The first access brings the index up to date.

        Raises:
            NsvqaError: If no picture can be read.
        """
        return self._current_state().scenes

    def _current_state(self) -> IndexState:
        """Return the state of the index, after updating it if there is none."""
        if self._state is None:
            self._state = self._updater.update_for_search()
            self._log_detector_warnings(self._state.scenes)
        if not len(self._state.scenes.scene_numbers):
            raise NsvqaError(f"No picture in {self.folder} could be read.")
        return self._state

    def _drop_stale_state(self) -> None:
        """Have the index updated on its next use, if pictures or labels have changed since the last update."""
        if self._state and self._state.watch.has_changed:
            self._state = None

    def _choose_detector(self, requested: str | None, header: Header | None) -> str:
        """Return the requested detector, or else the existing index's, or else the one that suits the pictures."""
        if requested:
            return _with_absolute_paths(requested)
        if header:
            return header.detector
        sample = self._sample_pictures()
        if not sample:
            raise NsvqaError(f"There are no pictures in {self.folder} that can be read. Check the path.")
        return Pipeline(None, device=self._device, registry=self._registry).suited_to_most(sample).detector or ""

    def _sample_pictures(self) -> list[Path]:
        return sample_pictures([*pictures_under(self.folder, Exclusions(self._exclude)).values()])

    def _log_detector_warnings(self, scenes: IndexedScenes) -> None:
        """Name the pictures that the detector warns about, since a search may miss them without any other sign."""
        warned = scenes.warned_pictures.tolist()
        if not warned:
            return
        logged = warned[:_MAX_LOGGED_WARNINGS]
        for picture, image in zip(logged, self._image_paths(logged), strict=True):
            log.warning("Warning: %s: %s.", image, scenes.warning(picture))
        if len(warned) > len(logged):
            log.warning("And %s more such pictures. Results name each one's warning.", f"{len(warned) - len(logged):,}")

    def _interpreter(self) -> Interpreter:
        """Return the parser and executor for the index's vocabulary, which is known only after an update."""
        return interpreter(replace(self._current_state().options, parser=self._parser))

    def _image_paths(self, pictures: Any) -> np.ndarray:
        """Return the paths, starting with `self.folder`, of the pictures with these indices."""
        prefix = "" if self.folder == Path() else os.path.join(self.folder, "")  # noqa: PTH118
        paths = self.scenes.paths.take(pictures)
        # Arrow joins far faster, but it holds only valid UTF-8, and does not decode percent escapes.
        if escape_file_name(prefix) != prefix or pc.any(pc.match_substring(paths, "%")).as_py():
            return np.array([prefix + decode_path(path) for path in paths.to_pylist()], object)
        joined: np.ndarray = pc.binary_join_element_wise(prefix, paths, "").to_numpy(zero_copy_only=False)
        return joined

    def _scene_numbers_by_path(self) -> dict[str, int]:
        scenes = self.scenes
        paths = self._image_paths(np.arange(len(scenes.paths)))
        return dict(zip(paths, scenes.scene_numbers.tolist(), strict=True))

    def _matches_as_frame(self, matches: Matches) -> "DataFrame":
        from pandas import DataFrame, Series

        warnings = np.full(len(matches.pictures), None, object)
        for row in np.flatnonzero(np.isin(matches.pictures, self.scenes.warned_pictures)):
            warnings[row] = self.scenes.warning(matches.pictures[row])
        return DataFrame(
            {
                "image": Series(self._image_paths(matches.pictures), dtype=object),
                "probability": Series(matches.probabilities, dtype=float),
                "holds": Series(matches.holds, dtype=bool),
                "warning": Series(warnings, dtype=object),
            }
        )


def _check_index(index: Path | str, header: Header | None, detector: str, *, is_detector_given: bool) -> None:
    """Raise `NsvqaError` unless the index folder that the user named can be used with this detector."""
    if header is None:
        if Path(index).exists() and any(not entry.name.startswith(".") for entry in Path(index).iterdir()):
            raise NsvqaError(f"{index} is neither an index nor an empty folder. Name another --index.")
    elif not is_detector_given and "=" in header.detector:  # The detector's file may be code, and someone else's.
        raise NsvqaError(f"The index in {index} is by {header.detector}. If you trust that, pass it as --detector.")
    elif header.detector != detector:
        raise NsvqaError(f"The index in {index} is by {header.detector}. Drop --detector, or name another --index.")


def _describe_reading(reading: Reading) -> dict[str, str | None]:
    """Return the `attrs` of a result's data frame."""
    return {"read_as": describe_program(reading.program), "program": str(reading.program), "note": reading.note}


def _selected_objects(program: Program, trace: Trace) -> list[int]:
    """Return the indices of the objects that a program tested, counted or selected."""
    tested_steps = [step.inputs[-1] for step in program.steps if step.operation in _TESTING_OPERATIONS]
    results = [trace.results[step] for step in tested_steps if step < len(trace.results)]
    if program.is_written and trace.objects:
        results.append(trace.objects)
    else:
        results += final_selections(trace)
    return sorted({index for result in results if isinstance(result, tuple) for index in result})


def _with_absolute_paths(detector: str) -> str:
    """Return a detector's spec with its paths made absolute, so that an index finds them from any working folder."""
    name, source = split_spec(detector)
    if not source:
        return detector
    if source.exists():
        return f"{name}={source.resolve()}"
    if "," not in str(source):
        return detector

    def resolve(setting: str) -> str:
        key, equals, value = setting.rpartition("=")
        is_path = value and key != "threshold" and Path(value).exists()
        return f"{key}{equals}{Path(value).resolve()}" if is_path else setting

    separator = "" if str(source).startswith(",") else "="
    return name + separator + ",".join(map(resolve, str(source).split(",")))
