"""`Indexer`, which chooses the pictures that need a scene, runs the detector on them, and stores the results."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from neuro_sym_vqa.backends.devices import choose_device
from neuro_sym_vqa.collection import ray_pool
from neuro_sym_vqa.collection.files import Exclusions, is_left_out
from neuro_sym_vqa.collection.picture_reader import BatchResult, DetectionJob, read_batch, read_on_local_pool
from neuro_sym_vqa.collection.picture_table import Listing, Row, decode_path, is_inside, is_on_disk
from neuro_sym_vqa.collection.store import PICTURES_SCHEMA, Store, write_pictures
from neuro_sym_vqa.collection.tables import build_tables
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.files import digest

_PICTURES_PER_BATCH = 8
_STORED_SCENES_PER_BATCH = 1000
_BATCHES_PER_MERGE = 125
_MIN_PICTURES_PER_WORKER = 24  # Fewer are not worth loading a model for.
_BYTES_PER_WORKER = 3e9
_MAX_LOGGED_FAULTS = 10


class UpdateSummary(NamedTuple):
    """What an update of an index did.

    Attributes:
        pictures: The number of pictures that have a scene.
        read: The number of pictures that this update read. Copies of one picture count once.
        gone: The number of indexed pictures that are missing. Their scenes are kept, unless this update pruned them.
        faults: By path, why a picture has no scene.
    """

    pictures: int
    read: int
    gone: int
    faults: dict[str, str]


def evaluator_key(vocabulary: Vocabulary) -> str:
    """Return a key of the evaluator's code and the vocabulary. Fact tables with another key must be built again."""
    return digest(_source_code_digest(), vocabulary)[:12]


@cache
def _source_code_digest() -> str:
    """Return a digest of the source files that decide which facts follow from a scene."""
    package = Path(__file__).parents[1]
    files = (file for folder in ("logic", "scene") for file in sorted((package / folder).iterdir()))
    sources = (file for file in files if file.suffix in (".py", ".json", ".txt"))
    return digest(package / "collection/tables.py", *sources)


def _default_worker_count(picture_count: int, device: str) -> int:
    """Return as many workers as the pictures, the cores and the memory allow, or 1 if the detector runs on a GPU."""
    import psutil
    from joblib import cpu_count

    memory_limit = int(psutil.virtual_memory().available / _BYTES_PER_WORKER)
    limit = min(picture_count // _MIN_PICTURES_PER_WORKER, cpu_count(), memory_limit)
    return limit if limit > 1 and choose_device(device).type == "cpu" else 1


class Indexer:
    """Adds scenes to one index during one update. Only `prune` deletes a scene that no newer one replaces.

    `by_name` says that the detector takes stored scenes by a picture's name, and reads no pixels. `listing` is the
    table of pictures, in which `read` records the faults.
    """

    def __init__(self, store: Store, folder: Path, listing: Listing, job: DetectionJob, *, by_name: bool) -> None:
        self.listing = listing
        self._store = store
        self._folder = folder
        self._job = job
        self._by_name = by_name

    def refresh_tables(self) -> None:
        """Build the fact tables that are missing, as they are after a change of the evaluator or the vocabulary."""
        outdated = [part for part in self._store.parts() if not part.has_tables]
        with progress(None, "Indexing stored scenes anew", sum(len(part.keys) for part in outdated), " scenes") as bar:
            for part in outdated:
                scenes = map(part.scene, range(len(part.keys)))
                part.write_tables(build_tables(scenes, part.keys, self._job.vocabulary))
                bar.update(len(part.keys))

    def pictures_to_read(self, files: Mapping[str, str], *, outdated: bool, everything: bool) -> dict[str, Path]:
        """Return the files to run the detector on, by picture id. By default these are the ones without a scene.

        `outdated` adds those that failed before, and those whose scene is by another revision of the detector.
        `everything` adds all that have not failed. `files` must be in the order of the listing.
        """
        keys = self._store.keys()
        present = self.listing.present
        current_keys = keys.filter(pc.equal(keys["revision"], self._job.revision))
        has_scene = pc.is_in(present["id"], keys["id"].combine_chunks())
        if len(current_keys) == len(keys):
            is_current = has_scene
        else:
            is_current = pc.is_in(present["id"], current_keys["id"].combine_chunks())
        if not outdated and (count := len(present["id"].filter(pc.and_not(has_scene, is_current)).unique())):
            detector = self._job.detector
            log.info("%s scenes are by an earlier %s. `nsvqa index --again` reads them anew.", f"{count:,}", detector)

        needs_scene = pc.or_(pc.invert(is_current if outdated else has_scene), everything)
        has_failed = present["fault"].is_valid()
        is_wanted = pc.and_(present["id"].is_valid(), pc.if_else(has_failed, outdated, needs_scene))
        all_files = [*files.values()]
        wanted_files = (Path(all_files[row]) for row in pc.indices_nonzero(is_wanted).to_pylist())
        return dict(zip(present["id"].filter(is_wanted).to_pylist(), wanted_files, strict=True))

    def read(self, pictures: Mapping[str, Path], pipeline: Pipeline, workers: int | None, ray: str | None) -> int:
        """Run the detector on these pictures, store each batch as it is ready, and return how many got a scene."""
        if not pictures:
            return 0
        faults: dict[str, str] = {}
        results = self._detect(pictures, pipeline, workers, ray)
        with progress(None, f"Reading with {self._job.detector}", len(pictures), " pictures") as bar:
            for number, result in enumerate(results, 1):
                if len(result.scenes):
                    self._store.add(result.scenes, result.tables)
                faults |= result.faults
                bar.update(len(result.scenes) + len(result.faults))
                if number % _BATCHES_PER_MERGE == 0:
                    self._store.compact()
        self._record_faults(pictures, faults)
        return len(pictures) - len(faults)

    def _detect(
        self, pictures: Mapping[str, Path], pipeline: Pipeline, workers: int | None, ray: str | None
    ) -> Iterator[BatchResult]:
        """Return the results batch by batch, from a Ray cluster, a local pool or this process."""
        items = [*pictures.items()]
        size = _STORED_SCENES_PER_BATCH if self._by_name else _PICTURES_PER_BATCH
        batches = (items[start : start + size] for start in range(0, len(items), size))
        if not self._by_name:
            if ray:
                return ray_pool.read_on_ray(self._job, batches, ray)
            workers = workers or _default_worker_count(len(pictures), self._job.device)
            if workers > 1:
                return read_on_local_pool(self._job, batches, workers)
        return map(partial(read_batch, self._job, pipeline), batches)

    def _record_faults(self, attempted: Mapping[str, Path], faults: Mapping[str, str]) -> None:
        """Set or clear the fault of each picture that was attempted, and write the table of pictures."""
        present = self.listing.present
        attempt_indices = pc.index_in(present["id"], pa.array(attempted, pa.string()))
        new_faults = pa.array(map(faults.get, attempted), pa.string()).take(attempt_indices)
        column = pc.if_else(attempt_indices.is_valid(), new_faults, present["fault"])
        self.listing = self.listing._replace(present=present.drop_columns("fault").append_column("fault", column))
        write_pictures(self._store.folder, *self.listing)

    def prune(self, exclusions: Exclusions) -> None:
        """Delete the scenes of pictures that are missing, changed or excluded. Another folder's or split's stay."""

        def is_kept(row: Row) -> bool:
            is_wanted = is_on_disk(row, self._folder) and not is_left_out(decode_path(row["path"]), exclusions)
            return is_wanted or not is_inside(row)

        absent = pa.Table.from_pylist([*filter(is_kept, self.listing.absent.to_pylist())], PICTURES_SCHEMA)
        count_before = len(self._store.keys())
        write_pictures(self._store.folder, self.listing.present, absent)
        self._store.compact(only=pa.concat_tables([self.listing.present, absent])["id"])
        log.info("Pruned %s scenes.", f"{count_before - len(self._store.keys()):,}")


def summarise_update(listing: Listing, read_count: int, folder: Path, index: Path) -> UpdateSummary:
    """Return what an update did, and log the pictures that could not be read."""
    failed = listing.present.filter(listing.present["fault"].is_valid())
    faults = {decode_path(row["path"]): row["fault"] for row in failed.to_pylist()}
    for path, fault in [*faults.items()][:_MAX_LOGGED_FAULTS]:
        log.warning("Left out %s. %s", path, fault)
    if len(faults) > _MAX_LOGGED_FAULTS:
        log.warning("And %s more, which %s lists.", f"{len(faults) - _MAX_LOGGED_FAULTS:,}", index / "pictures.parquet")
    absent = (row for row in listing.absent.to_pylist() if is_inside(row) and not row["fault"])
    missing_count = sum(not is_on_disk(row, folder) for row in absent)
    return UpdateSummary(len(listing.present) - len(faults), read_count, missing_count, faults)
