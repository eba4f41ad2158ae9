"""Bringing an index up to date with its pictures."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import psutil
import pyarrow.compute as pc
from joblib import cpu_count

from neuro_sym_vqa.backends.devices import choose_device
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.collection import cluster, reading
from neuro_sym_vqa.collection.files import Exclusions, is_left_out
from neuro_sym_vqa.collection.listing import Listing, Row, is_inside, is_on_disk, unwritten
from neuro_sym_vqa.collection.rows import facts_of
from neuro_sym_vqa.collection.store import PART, Store, in_batches
from neuro_sym_vqa.files import digest
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.progress import log, progress
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_BATCH = 8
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
    return digest(core / "collection/rows.py", *(file for file in files if file.suffix in (".py", ".json", ".txt")))


def _workers(pictures: int, device: str) -> int:
    most = min(pictures // _A_WORKER, cpu_count(), int(psutil.virtual_memory().available / _ITS_MEMORY))
    return most if most > 1 and choose_device(device).type == "cpu" else 1


class Indexer:
    """One update of one index. Only `prune` ever deletes a scene that no newer one replaces."""

    def __init__(self, store: Store, folder: Path, listing: Listing, job: reading.Job, options: LoadOptions) -> None:
        self._store, self._folder, self._listing, self._job = store, folder, listing, job
        plugin = options.plugins.detector(split_spec(job.detector)[0])
        self._by_name, self.evaluator = not plugin.reads_pictures, evaluator_of(job.vocabulary)
        self._ids = {row["id"] for row in listing.present}
        self._faults: dict[str, str] = {}
        self._read = 0

    def refresh_facts(self) -> None:
        """Work the stored scenes' facts out again, if the evaluator or the vocabulary has changed."""
        for part in (part for part in self._store.parts() if not part.facts_file(self.evaluator).is_file()):
            rows = progress(range(len(part.keys)), "Indexing stored scenes anew", unit=" scenes")
            self._store.write_facts(part, facts_of([*map(part.scene, rows)], self._job.vocabulary), self.evaluator)

    def unread(self, files: Mapping[str, Path], *, outdated: bool, every: bool) -> dict[str, Path]:
        """Return the pictures to read, by id: the new ones, those whose scene is `outdated`, or `every` one."""
        keys = self._store.keys()
        known = {*keys["id"].to_pylist()}
        current = {*keys.filter(pc.equal(keys["revision"], self._job.revision))["id"].to_pylist()}
        if not outdated and (older := len(self._ids & known - current)):
            detector = self._job.detector
            log.info("%s scenes are by an earlier %s. `nsvqa index --again` reads them anew.", f"{older:,}", detector)
        done = set() if every else current if outdated else known
        return {
            row["id"]: file
            for row, file in zip(self._listing.present, files.values(), strict=True)
            if row["id"] and (outdated if row["fault"] else row["id"] not in done)
        }

    def read(self, wanted: Mapping[str, Path], pipeline: Pipeline, workers: int | None, ray: str | None) -> None:
        """Detect these pictures, and store each batch as it is ready."""
        if not wanted:
            return
        job, batches = self._job, in_batches([*wanted.items()], PART if self._by_name else _BATCH)
        workers = 1 if self._by_name else workers or _workers(len(wanted), job.device)
        found: Iterator[reading.Read]
        if ray and not self._by_name:
            found = cluster.on_ray(job, batches, ray)
        elif workers > 1:
            found = reading.on_a_pool(job, batches, workers)
        else:
            found = map(partial(reading.read, job, pipeline), batches)
        with progress(None, f"Reading with {job.detector}", len(wanted), " pictures") as bar:
            for number, (scenes, facts, failed) in enumerate(found, 1):
                if len(scenes):
                    self._store.add(scenes, facts, self.evaluator)
                self._faults |= failed
                bar.update(len(scenes) + len(failed))
                if number % (PART // _BATCH) == 0:
                    self._store.compact(self.evaluator)
        self._read = len(wanted) - len(self._faults)
        for row in (row for row in self._listing.present if row["id"] in wanted):
            row["fault"] = self._faults.get(row["id"])
        self._store.write_pictures(*self._listing)

    def prune(self, exclusions: Exclusions) -> None:
        """Delete the scenes of pictures that are missing, changed or excluded. Another folder's or split's stay."""

        def is_kept(row: Row) -> bool:
            is_wanted = is_on_disk(row, self._folder) and not is_left_out(unwritten(row["path"]), exclusions)
            return is_wanted or not is_inside(row)

        absent, before = [*filter(is_kept, self._listing.absent)], len(self._store.keys())
        self._store.write_pictures(self._listing.present, absent)
        self._store.compact(self.evaluator, only=self._ids | {row["id"] for row in absent})
        log.info("Pruned %s scenes.", f"{before - len(self._store.keys()):,}")

    def summary(self) -> Update:
        """Return what was done, and name the pictures that could not be read."""
        present, absent = self._listing
        faults = {unwritten(row["path"]): row["fault"] for row in present if row["fault"]}
        for path, fault in [*faults.items()][:_NAMED]:
            log.warning("Left out %s. %s", path, fault)
        if len(faults) > _NAMED:
            table = self._store.folder / "pictures.parquet"
            log.warning("And %s more, which %s lists.", f"{len(faults) - _NAMED:,}", table)
        gone = sum(not (row["fault"] or is_on_disk(row, self._folder)) for row in absent if is_inside(row))
        return Update(len(present) - len(faults), self._read, gone, faults)
