"""The pictures that can be opened: the data's, by name, and the project's, by id."""

import io
import os
import threading
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import NamedTuple

from PIL import Image

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling.project import DRAFT, FINISHED, NEW, Project, id_of
from neuro_sym_vqa.labelling.storage_errors import NotStored, file_error
from neuro_sym_vqa.scene.pictures import UnreadablePicture, open_picture
from neuro_sym_vqa.storage.files import storable
from neuro_sym_vqa.web.data_folder import DataFolder, stamp_of
from neuro_sym_vqa.web.guards import UPLOAD_LIMIT
from neuro_sym_vqa.web.schema import Entry, Listing

PAGE = 24
STATES = {"all": (NEW, DRAFT, FINISHED), "left": (NEW, DRAFT), NEW: (NEW,), DRAFT: (DRAFT,), FINISHED: (FINISHED,)}


class UnknownPicture(NsvqaError):
    pass


class Found(NamedTuple):
    id: str
    name: str
    file: Path
    is_the_datas: bool


class ReadAs(NamedTuple):
    read_as: str = ""
    program: str = ""
    note: str = ""


class Matches(NamedTuple):
    """What a search for a description found."""

    indexed: dict[str, float]
    """By name, the probabilities of the data's pictures of which it holds."""
    corrected: dict[str, bool]
    """By id, whether it holds of the project's pictures, which overrules the index."""
    reading: ReadAs


class Gallery:
    """A file is read for its id only once it is opened, or if it has the size of one of the project's pictures."""

    def __init__(self, folder: DataFolder, project: Project) -> None:
        self.project, self.files, self._folder, self._lock = project, folder.files, folder, threading.Lock()
        self._hashes = {os.fsdecode(row[0]): row[1:] for row in project.rows("SELECT * FROM hashes")}
        self._ids: dict[str, str] = {}
        """By name, the id that a file had when it was last read. The file may since have gone."""
        self._identify_all(folder.files, {picture.size for picture in project.pictures()})

    def refresh(self) -> None:
        """Follow the pictures that were added to the data's folder, or moved away from it."""
        with self._lock:
            if self._folder.refresh():
                self._identify_all(self._folder.files, {picture.size for picture in self.project.pictures()})
                self.files = self._folder.files

    def _identify_all(self, files: Mapping[str, Path], sizes: Collection[int]) -> None:
        with suppress(NotStored), self.project.writing():
            for name, file in files.items() if sizes else ():
                if stamp_of(file).size in sizes:
                    self._identify(name, file)

    def _identify(self, name: str, file: Path) -> str | None:
        path, stamp = str(file), stamp_of(file).text
        if self._hashes.get(path, (None,))[0] != stamp:
            try:
                self._hashes[path] = stamp, id_of(file.read_bytes())
            except OSError:
                return None
            with suppress(NotStored), self.project.writing():
                self.project.rows("REPLACE INTO hashes VALUES (?, ?, ?)", os.fsencode(path), *self._hashes[path])
        self._ids[name] = self._hashes[path][1]
        return self._ids[name]

    def find(self, picture: str) -> Found:
        """Only by looking the name up, so that no name leads anywhere else."""
        files = self.files
        if picture in files and (own := self._identify(picture, files[picture])):
            return Found(own, picture, files[picture], True)
        picture = self._ids.get(picture, picture)
        for name in [name for name, own in {**self._ids}.items() if own == picture and name in files]:
            if self._identify(name, files[name]) == picture:
                return Found(picture, name, files[name], True)
        if kept := self.project.picture(storable(picture).encode(errors="replace").decode()):
            return Found(kept.id, kept.name, self.project.file_of(kept), False)
        # It may have been opened before the server was last started.
        paths = {path for path, (_, own) in {**self._hashes}.items() if own == picture}
        for name, file in files.items() if paths else ():
            if str(file) in paths and self._identify(name, file) == picture:
                return Found(picture, name, file, True)
        raise UnknownPicture("The server has no such picture. Open or upload it again.")

    def file_of(self, picture: str) -> Path:
        return self.files.get(picture) or self.find(picture).file

    def keep(self, found: Found) -> None:
        """Its corrections then outlast the file."""
        if not self.project.picture(found.id):
            if id_of(content := found.file.read_bytes()) != found.id:
                raise UnknownPicture("The picture's file has just changed. Open it again.")
            self.project.keep(content, found.name, found.file.suffix)

    def upload(self, content: bytes, name: str) -> str:
        with TemporaryDirectory(prefix="nsvqa-") as scratch:
            try:
                (file := Path(scratch, "picture")).write_bytes(content)
                open_picture(file)
            except OSError as error:
                raise file_error(error, gettempdir()) from None
            except UnreadablePicture as error:
                said = str(error).replace(str(file), "the file").replace(" Replace or remove it.", "")
                raise NsvqaError(said) from None
        kind = (Image.open(io.BytesIO(content)).format or "png").lower()
        self._identify_all(self.files, {len(content)})  # If the data has the same picture, it is listed once.
        return self.project.keep(content, name, ".jpg" if kind in ("jpeg", "mpo") else f".{kind}")

    def listing(
        self, search: str, state: str, offset: int | None, around: str | None, shown: Matches | None
    ) -> Listing:
        """Without an `offset`, the page that has the picture `around`."""
        kept, files = {picture.id: picture for picture in self.project.pictures()}, self.files
        ids = {name: own for name, own in {**self._ids}.items() if name in files}
        around = around if around in files else self._ids.get(around or "", around)
        own = [(name, name, kept[ids[name]].state if ids.get(name) in kept else NEW) for name in files]
        in_data = set(ids.values())
        entries = [(p.id, p.name, p.state) for p in kept.values() if p.id not in in_data][::-1] + own
        if shown:  # by the index alone, so that a picture keeps its place while it is corrected
            entries.sort(key=lambda entry: -shown.indexed.get(entry[0], 0))
        fit = [
            i
            for i, (picture, name, its) in enumerate(entries)
            if its in STATES[state]
            and search.lower() in name.lower()
            and (not shown or shown.corrected.get(ids.get(picture, picture), picture in shown.indexed))
        ]
        here = next((i for i, entry in enumerate(entries) if around and around in (entry[0], ids.get(entry[0]))), -1)
        before, after = [i for i in fit if i < here], [i for i in fit if i > here]
        offset = min(len(before) if offset is None else offset, max(0, len(fit) - 1)) // PAGE * PAGE
        page = (entries[i] for i in fit[offset : offset + PAGE])
        return Listing(
            folder=storable(str(self.project.folder)),
            counts=dict.fromkeys(STATES["all"], 0) | Counter(its for _, _, its in entries),
            total=len(fit),
            offset=offset,
            pictures=[Entry(picture=picture, name=name, state=its) for picture, name, its in page],
            previous=entries[before[-1]][0] if before else None,
            next=entries[after[0]][0] if after else None,
            upload_limit=UPLOAD_LIMIT,
            **(shown.reading if shown else ReadAs())._asdict(),
        )
