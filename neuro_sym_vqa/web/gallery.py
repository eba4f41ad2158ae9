"""`Gallery`: finding, uploading and listing the pictures that can be opened.

A picture of the data set is known by its name, and also by the id of its content. One that only the project has, such
as an upload, is known by its id.
"""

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
from neuro_sym_vqa.labelling.project import DRAFT, FINISHED, NEW, Project, id_of_content
from neuro_sym_vqa.labelling.storage_errors import NotStored, file_error
from neuro_sym_vqa.scene.pictures import UnreadablePicture, open_picture
from neuro_sym_vqa.storage.files import escape_file_name
from neuro_sym_vqa.web.data_folder import DataFolder, stamp_of
from neuro_sym_vqa.web.guards import UPLOAD_LIMIT
from neuro_sym_vqa.web.schema import Entry, Listing

PAGE_SIZE = 24
_STATES_BY_FILTER = {
    "all": (NEW, DRAFT, FINISHED),
    "left": (NEW, DRAFT),
    NEW: (NEW,),
    DRAFT: (DRAFT,),
    FINISHED: (FINISHED,),
}


class UnknownPicture(NsvqaError):
    """Neither the data set nor the project has the picture."""


class GalleryPicture(NamedTuple):
    """A picture that can be opened."""

    id: str
    name: str
    file: Path
    is_in_dataset: bool
    """False if only the project has it."""


class QueryDescription(NamedTuple):
    """How a search query was parsed. The fields are those of `Collection.find`'s `attrs`."""

    read_as: str = ""
    program: str = ""
    note: str = ""


class SearchResults(NamedTuple):
    """The pictures that a search by content found."""

    indexed: dict[str, float]
    """By name, the probability for each of the data set's pictures for which the query holds."""
    corrected: dict[str, bool]
    """By id, whether the query holds for each of the project's pictures. This overrules the index."""
    description: QueryDescription


class _Row(NamedTuple):
    """One picture of the list. It has the fields of an `Entry`, which is slower to make."""

    picture: str
    name: str
    state: str


class Gallery:
    """The pictures of a data set and of a project. `files` has the data set's, by name.

    A file is hashed only once it is opened, or if it has the size of one of the project's pictures. Requests on other
    threads may add hashes at any time, so the methods iterate over copies of the dictionaries.
    """

    def __init__(self, folder: DataFolder, project: Project) -> None:
        self.project = project
        self.files = folder.files
        self._folder = folder
        self._lock = threading.Lock()
        self._hashes = {
            os.fsdecode(path): (stamp, picture_id) for path, stamp, picture_id in project.rows("SELECT * FROM hashes")
        }
        """By path, a file's stamp and id. The project stores them, so that a restart need not hash the files again."""
        self._ids: dict[str, str] = {}
        """By name, the id that a file had when it was last read. The file may since have gone."""
        self._identify_by_size(folder.files, {picture.size for picture in project.pictures()})

    def refresh(self) -> None:
        """Take account of pictures that were added to the data set's folder, or removed from it."""
        with self._lock:
            if self._folder.refresh():
                self._identify_by_size(self._folder.files, {picture.size for picture in self.project.pictures()})
                self.files = self._folder.files

    def find(self, name_or_id: str) -> GalleryPicture:
        """Return the picture with this name or id, preferring the data set's file. Raises `UnknownPicture`.

        The name is only ever used as a key, and never as a path, so it cannot lead to any other file.
        """
        files = self.files
        if name_or_id in files and (picture_id := self._identify(name_or_id, files[name_or_id])):
            return GalleryPicture(picture_id, name_or_id, files[name_or_id], is_in_dataset=True)

        picture_id = self._ids.get(name_or_id, name_or_id)
        for name, last_id in self._ids.copy().items():
            if last_id == picture_id and name in files and self._identify(name, files[name]) == picture_id:
                return GalleryPicture(picture_id, name, files[name], is_in_dataset=True)

        if record := self.project.picture(escape_file_name(picture_id).encode(errors="replace").decode()):
            return GalleryPicture(record.id, record.name, self.project.file_of(record), is_in_dataset=False)

        # It may have been opened before the server was last started.
        paths = {path for path, (_, last_id) in self._hashes.copy().items() if last_id == picture_id}
        if paths:
            for name, file in files.items():
                if str(file) in paths and self._identify(name, file) == picture_id:
                    return GalleryPicture(picture_id, name, file, is_in_dataset=True)
        raise UnknownPicture("The server has no such picture. Open or upload it again.")

    def file_of(self, name_or_id: str) -> Path:
        """Return a picture's file, without hashing it if it is given by name."""
        return self.files.get(name_or_id) or self.find(name_or_id).file

    def copy_to_project(self, picture: GalleryPicture) -> None:
        """Copy a picture into the project unless it is there, so that its corrections outlast the original file."""
        if self.project.picture(picture.id):
            return
        content = picture.file.read_bytes()
        if id_of_content(content) != picture.id:
            raise UnknownPicture("The picture's file has just changed. Open it again.")
        self.project.keep(content, picture.name, picture.file.suffix)

    def upload(self, content: bytes, name: str) -> str:
        """Add a picture's file to the project, and return its id. Raises `NsvqaError` if it is not a picture."""
        with TemporaryDirectory(prefix="nsvqa-") as scratch:
            file = Path(scratch, "picture")
            try:
                file.write_bytes(content)
                open_picture(file)
            except OSError as error:
                raise file_error(error, gettempdir()) from None
            except UnreadablePicture as error:
                message = str(error).replace(str(file), "the file").replace(" Replace or remove it.", "")
                raise NsvqaError(message) from None
        image_format = (Image.open(io.BytesIO(content)).format or "png").lower()
        self._identify_by_size(self.files, {len(content)})  # If the data set has the same picture, it is listed once.
        return self.project.keep(content, name, ".jpg" if image_format in ("jpeg", "mpo") else f".{image_format}")

    def listing(
        self, search: str, state: str, offset: int | None, around: str | None, results: SearchResults | None
    ) -> Listing:
        """Return a page of the pictures that have `search` in their names, are in `state`, and are among `results`.

        `around` is the open picture, from which the previous and the next are counted. Without an `offset`, the page
        is the one that has it.
        """
        files = self.files
        ids = {name: picture_id for name, picture_id in self._ids.copy().items() if name in files}
        rows = self._all_rows(files, ids)
        if results:  # The order is by the index alone, so that a picture does not move while it is being corrected.
            rows.sort(key=lambda row: -results.indexed.get(row.picture, 0))

        def is_match(row: _Row) -> bool:
            if row.state not in _STATES_BY_FILTER[state] or search.lower() not in row.name.lower():
                return False
            if not results:
                return True
            return results.corrected.get(ids.get(row.picture, row.picture), row.picture in results.indexed)

        matching = [index for index, row in enumerate(rows) if is_match(row)]
        if around not in files:  # If its file has left the data set, it is listed under its id.
            around = self._ids.get(around or "", around)
        open_indices = (i for i, row in enumerate(rows) if around and around in (row.picture, ids.get(row.picture)))
        open_index = next(open_indices, -1)
        before = [index for index in matching if index < open_index]
        after = [index for index in matching if index > open_index]

        position = min(len(before) if offset is None else offset, max(0, len(matching) - 1))
        page_start = position // PAGE_SIZE * PAGE_SIZE
        return Listing(
            folder=escape_file_name(str(self.project.folder)),
            counts=dict.fromkeys(_STATES_BY_FILTER["all"], 0) | Counter(row.state for row in rows),
            total=len(matching),
            offset=page_start,
            pictures=[Entry(**rows[index]._asdict()) for index in matching[page_start : page_start + PAGE_SIZE]],
            previous=rows[before[-1]].picture if before else None,
            next=rows[after[0]].picture if after else None,
            upload_limit=UPLOAD_LIMIT,
            **(results.description if results else QueryDescription())._asdict(),
        )

    def _all_rows(self, files: Mapping[str, Path], ids: Mapping[str, str]) -> list[_Row]:
        """Return the pictures that only the project has, the latest first, and then the data set's."""
        records = self.project.pictures()
        states = {record.id: record.state for record in records}
        dataset_ids = set(ids.values())
        rows = [
            _Row(record.id, record.name, record.state) for record in reversed(records) if record.id not in dataset_ids
        ]
        return rows + [_Row(name, name, states.get(ids.get(name, ""), NEW)) for name in files]

    def _identify_by_size(self, files: Mapping[str, Path], sizes: Collection[int]) -> None:
        """Find the id of each file that has one of these sizes in bytes."""
        if not sizes:
            return
        with suppress(NotStored), self.project.transaction():
            for name, file in files.items():
                if stamp_of(file).size in sizes:
                    self._identify(name, file)

    def _identify(self, name: str, file: Path) -> str | None:
        """Return the id of a data set's file, or None if it cannot be read. It is hashed only if it has changed."""
        path = str(file)
        stamp = stamp_of(file).text
        if path not in self._hashes or self._hashes[path][0] != stamp:
            try:
                self._hashes[path] = stamp, id_of_content(file.read_bytes())
            except OSError:
                return None
            with suppress(NotStored), self.project.transaction():
                self.project.rows("REPLACE INTO hashes VALUES (?, ?, ?)", os.fsencode(path), *self._hashes[path])
        self._ids[name] = self._hashes[path][1]
        return self._ids[name]
