"""Bringing an index up to date with its pictures."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from neuro_sym_vqa.backends.devices import choose_device
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.collection import picture_reader, ray_pool
from neuro_sym_vqa.collection.files import Exclusions, is_left_out
from neuro_sym_vqa.collection.picture_table import Listing, Row, is_inside, is_on_disk, unwritten
from neuro_sym_vqa.collection.store import PICTURES, Store, in_batches, write_pictures
from neuro_sym_vqa.collection.tables import tables_of
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.files import digest

_BATCH, _STORED_BATCH = 8, 1000  # pictures that are read at once, and stored scenes
_BATCHES_A_MERGE = 125
_A_WORKER, _ITS_MEMORY = 24, 3e9  # pictures that are worth loading a model for, and bytes
_NAMED = 10


class Update(NamedTuple):
    pictures: int
    read: int
    gone: int
    """Pictures that were indexed and are missing now. Their scenes are kept, unless this update pruned them."""
    faults: dict[str, str]
    """By path, why a picture has no scene."""


def evaluator_of(vocabulary: Vocabulary) -> str:
    """Return a key that changes whenever the facts of a stored scene would."""
    return digest(_code(), vocabulary)[:12]


@cache
def _code() -> str:
    core = Path(__file__).parents[1]
    files = (file for folder in ("logic", "scene") for file in sorted((core / folder).iterdir()))
    return digest(core / "collection/tables.py", *(file for file in files if file.suffix in (".py", ".json", ".txt")))


def _workers(pictures: int, device: str) -> int:
    import psutil
    from joblib import cpu_count

    most = min(pictures // _A_WORKER, cpu_count(), int(psutil.virtual_memory().available / _ITS_MEMORY))
    return most if most > 1 and choose_device(device).type == "cpu" else 1


class Indexer:
    """One update of one index. Only `prune` ever deletes a scene that no newer one replaces."""

    def __init__(
        self, store: Store, folder: Path, listing: Listing, job: picture_reader.Job, options: LoadOptions
    ) -> None:
        self._store, self._folder, self.listing, self._job = store, folder, listing, job
        plugin = options.plugins.detector(split_spec(job.detector)[0])
        self._by_name = not plugin.reads_pictures

    def refresh_tables(self) -> None:
        """Make the stored scenes' tables again, if the evaluator or the vocabulary has changed."""
        outdated = [part for part in self._store.parts() if not part.has_tables]
        with progress(None, "Indexing stored scenes anew", sum(len(part.keys) for part in outdated), " scenes") as bar:
            for part in outdated:
                part.write_tables(tables_of(map(part.scene, range(len(part.keys))), part.keys, self._job.vocabulary))
                bar.update(len(part.keys))

    def unread(self, files: Mapping[str, str], *, outdated: bool, every: bool) -> dict[str, Path]:
        """Return the pictures to read, by id: the new ones, those whose scene is `outdated`, or `every` one."""
        keys, present = self._store.keys(), self.listing.present
        current = keys.filter(pc.equal(keys["revision"], self._job.revision))
        is_known = pc.is_in(present["id"], keys["id"].combine_chunks())
        is_current = is_known if len(current) == len(keys) else pc.is_in(present["id"], current["id"].combine_chunks())
        if not outdated and (older := len(present["id"].filter(pc.and_not(is_known, is_current)).unique())):
            detector = self._job.detector
            log.info("%s scenes are by an earlier %s. `nsvqa index --again` reads them anew.", f"{older:,}", detector)
        is_due = pc.or_(pc.invert(is_current if outdated else is_known), every)
        is_wanted = pc.and_(present["id"].is_valid(), pc.if_else(present["fault"].is_valid(), outdated, is_due))
        places = [*files.values()]
        wanted = (Path(places[at]) for at in pc.indices_nonzero(is_wanted).to_pylist())
        return dict(zip(present["id"].filter(is_wanted).to_pylist(), wanted, strict=True))

    def read(self, wanted: Mapping[str, Path], pipeline: Pipeline, workers: int | None, ray: str | None) -> int:
        """Detect these pictures, store each batch as it is ready, and return how many got a scene."""
        if not wanted:
            return 0
        faults: dict[str, str] = {}
        job, batches = self._job, in_batches([*wanted.items()], _STORED_BATCH if self._by_name else _BATCH)
        workers = 1 if self._by_name or ray else workers or _workers(len(wanted), job.device)
        found: Iterator[picture_reader.Read]
        if ray and not self._by_name:
            found = ray_pool.on_ray(job, batches, ray)
        elif workers > 1:
            found = picture_reader.on_a_pool(job, batches, workers)
        else:
            found = map(partial(picture_reader.read, job, pipeline), batches)
        with progress(None, f"Reading with {job.detector}", len(wanted), " pictures") as bar:
            for number, (scenes, tables, failed) in enumerate(found, 1):
                if len(scenes):
                    self._store.add(scenes, tables)
                faults |= failed
                bar.update(len(scenes) + len(failed))
                if number % _BATCHES_A_MERGE == 0:
                    self._store.compact()
        present, ids = self.listing.present, pa.array(wanted, pa.string())
        places = pc.index_in(present["id"], ids)
        column = pa.array(map(faults.get, wanted), pa.string()).take(places)
        column = pc.if_else(places.is_valid(), column, present["fault"])
        self.listing = self.listing._replace(present=present.drop_columns("fault").append_column("fault", column))
        write_pictures(self._store.folder, *self.listing)
        return len(wanted) - len(faults)

    def prune(self, exclusions: Exclusions) -> None:
        """Delete the scenes of pictures that are missing, changed or excluded. Another folder's or split's stay."""

        def is_kept(row: Row) -> bool:
            is_wanted = is_on_disk(row, self._folder) and not is_left_out(unwritten(row["path"]), exclusions)
            return is_wanted or not is_inside(row)

        absent = pa.Table.from_pylist([*filter(is_kept, self.listing.absent.to_pylist())], PICTURES)
        before = len(self._store.keys())
        write_pictures(self._store.folder, self.listing.present, absent)
        self._store.compact(only=pa.concat_tables([self.listing.present, absent])["id"])
        log.info("Pruned %s scenes.", f"{before - len(self._store.keys()):,}")


def summary(listing: Listing, read: int, folder: Path, index: Path) -> Update:
    """Return what an update did, and name the pictures that could not be read."""
    present, absent = listing.present, listing.absent.to_pylist()
    faults = {unwritten(row["path"]): row["fault"] for row in present.filter(present["fault"].is_valid()).to_pylist()}
    for path, fault in [*faults.items()][:_NAMED]:
        log.warning("Left out %s. %s", path, fault)
    if len(faults) > _NAMED:
        log.warning("And %s more, which %s lists.", f"{len(faults) - _NAMED:,}", index / "pictures.parquet")
    gone = sum(not (row["fault"] or is_on_disk(row, folder)) for row in absent if is_inside(row))
    return Update(len(present) - len(faults), read, gone, faults)
