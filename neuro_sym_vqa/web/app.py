"""The routes."""

import asyncio
import json
import mimetypes
import shutil
import textwrap
import zlib
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Body, FastAPI, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.background import BackgroundTask

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling.export import Labelled, by_world, finished, write_dataset
from neuro_sym_vqa.labelling.history import Outdated
from neuro_sym_vqa.labelling.storage_errors import NotStored, file_error
from neuro_sym_vqa.presentation.report import STATIC
from neuro_sym_vqa.presentation.views import as_jpeg
from neuro_sym_vqa.scene.pictures import open_picture
from neuro_sym_vqa.web import edit_lists
from neuro_sym_vqa.web import schema as s
from neuro_sym_vqa.web.changes import apply_change, remove_picture
from neuro_sym_vqa.web.gallery import PAGE, UnknownPicture
from neuro_sym_vqa.web.guards import UPLOAD_LIMIT, guard
from neuro_sym_vqa.web.search import Search
from neuro_sym_vqa.web.workbench import Bench

T = TypeVar("T")

_PAGE = Path(__file__).with_name("static")
_KINDS = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
_STATUSES: dict[type, int] = {UnknownPicture: 404, Outdated: 409, NotStored: 507}
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_ZIP: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"application/zip": _BYTES}}}}


def _writable(part: object) -> str | int:
    return part if isinstance(part, int) else str(part).encode(errors="backslashreplace").decode()


def _zipped(members: Sequence[Labelled]) -> Response:
    """Return the data set as a zip. The header Left-Out counts the contradicted answers, and has the first few."""
    left_out = []
    with ExitStack() as stack:
        try:
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix="nsvqa-")))
            for name, own in by_world(members).items():
                left_out += write_dataset(scratch / "corrected" / name, own)
            file = shutil.make_archive(str(scratch / "corrected"), "zip", scratch / "corrected")
        except OSError as error:
            raise file_error(error, gettempdir()) from None
        first = [textwrap.shorten(sentence, 300) for sentence in left_out[:5]]
        headers = {"Left-Out": json.dumps({"count": len(left_out), "first": first})}
        return FileResponse(
            file, 200, headers, filename="corrected.zip", background=BackgroundTask(stack.pop_all().close)
        )


def make_app(bench: Bench, host: str = "127.0.0.1") -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        bench.close()

    for suffix, kind in _KINDS.items():  # Windows takes them from its registry, where programs change them
        mimetypes.add_type(kind, suffix)

    # The usual pages of documentation load their scripts from the network.
    app = FastAPI(
        title="nsvqa workbench", version=version("neuro-sym-vqa"), docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.middleware("http")(guard(host))
    worker, finder = ThreadPoolExecutor(1), Search(bench)

    async def in_turn(work: Callable[..., T], *arguments: Any) -> T:
        """The models are not safe to share between threads."""
        return await asyncio.wrap_future(worker.submit(work, *arguments))

    @app.exception_handler(NsvqaError)
    def explained(request: Request, error: NsvqaError) -> Response:
        return JSONResponse({"detail": _writable(error)}, _STATUSES.get(type(error), 400))

    @app.exception_handler(RequestValidationError)
    def refused(request: Request, error: RequestValidationError) -> Response:
        """Without the input, which JSON may not be able to hold."""
        faults = [
            {"type": fault["type"], "loc": [*map(_writable, fault["loc"])], "msg": _writable(fault["msg"])}
            for fault in error.errors()
        ]
        return JSONResponse({"detail": faults}, 422)

    @app.get("/api/setup")
    def setup(search: str = "") -> s.Setup:
        """The data's pictures whose names have `search` in them."""
        bench.gallery.refresh()
        names = [name for name in bench.gallery.files if search.lower() in name.lower()]
        return s.Setup(pictures=names[:PAGE], total=len(names), upload_limit=UPLOAD_LIMIT)

    @app.post("/api/pictures", openapi_extra={"requestBody": {"required": True, "content": {"image/*": _BYTES}}})
    async def upload(request: Request, name: Annotated[str, Query(max_length=300)] = "picture") -> s.Uploaded:
        """The body is the picture's file, which the project keeps."""
        return s.Uploaded(picture=await run_in_threadpool(bench.gallery.upload, await request.body(), name))

    @app.get(
        "/api/pictures/{picture:path}", response_class=Response, responses={200: {"content": {"image/jpeg": _BYTES}}}
    )
    def picture(picture: str, side: Annotated[int, Query(ge=16, le=1600)] = 1200) -> Response:
        """The picture, upright, and no larger than `side`."""
        content = as_jpeg(open_picture(bench.gallery.file_of(picture)), side, quality=92)
        lasting = {} if picture in bench.gallery.files else {"Cache-Control": "private, max-age=86400"}
        return Response(content.getvalue(), media_type="image/jpeg", headers=lasting)

    @app.post("/api/scene")
    async def scene(work: s.Work) -> s.Scene:
        """The picture's scene, after the edits."""
        return await in_turn(edit_lists.scene_of, bench, work)

    @app.post("/api/answers")
    async def answers(questions: s.Questions) -> list[s.Answered]:
        """Each reasoner's answer to each question, on the scene after the edits."""
        return await in_turn(edit_lists.answers_to, bench, questions)

    @app.post("/api/dataset", **_ZIP)
    async def dataset(saved: Annotated[list[s.Saved], Body(max_length=200)]) -> Response:
        """The pictures, corrected scenes and questions, as a data set."""
        return await in_turn(lambda: _zipped([edit_lists.labelled(bench, work) for work in saved]))

    @app.get("/api/project")
    async def listing(
        search: str = "",
        shows: str = "",
        state: Literal["all", "left", "new", "draft", "done"] = "all",
        offset: Annotated[int | None, Query(ge=0)] = None,
        around: str | None = None,
    ) -> s.Listing:
        """A page of the pictures whose names have `search`, and of which the description `shows` holds.

        Without `offset`, it is the page that has the picture `around`.
        """
        await run_in_threadpool(bench.gallery.refresh)
        matches = None
        if shows.strip():
            matches = await in_turn(finder.with_corrections, shows, await run_in_threadpool(finder.in_the_index, shows))
        return await run_in_threadpool(bench.gallery.listing, search, state, offset, around, matches)

    @app.get("/api/project/revisions")
    def revisions(picture: str = "") -> tuple[int, int]:
        """The picture's, by its id, and a number that changes with the project and with the data's folder."""
        bench.gallery.refresh()
        summary = bench.project.rows("SELECT count(*), max(rowid), total(revision) FROM pictures")
        kept = bench.project.picture(picture)
        return kept.revision if kept else 0, zlib.crc32(repr((summary, bench.folder.revision)).encode())

    @app.post("/api/project/ahead")
    def ahead(place: s.Place) -> s.Uploaded:
        """Begin to find a picture's objects."""
        bench.read_ahead(place)
        return s.Uploaded(picture=bench.gallery.find(place.picture).id)

    @app.post("/api/project/view")
    async def view(place: s.Place) -> s.View:
        """A picture's scene with all its corrections, and its questions."""
        if draft := await run_in_threadpool(bench.read_ahead, place):
            await asyncio.shield(asyncio.wrap_future(draft))
        return await in_turn(bench.view, place)

    @app.post("/api/project/changes")
    async def change(request: s.Changing) -> s.View:
        """Store one change. With 409 the picture is no longer as it was shown, and with 507 the disk refused."""
        return await in_turn(apply_change, bench, request)

    @app.delete("/api/project/pictures/{picture}", status_code=204)
    async def remove(picture: str, revision: int) -> None:
        """Delete a picture that is not the data's, with all work on it. With 409 it has changed since `revision`."""
        await in_turn(remove_picture, bench, picture, revision)
        finder.forget_corrections()

    @app.post("/api/project/earlier", status_code=204)
    async def earlier(work: s.Earlier, author: str = "anyone") -> None:
        """Take in one picture's work as a browser kept it. The same work is taken once."""
        await in_turn(edit_lists.take_in, bench, work, author)

    @app.get("/api/project/dataset", **_ZIP)
    def export() -> Response:
        """The pictures that are done, as a data set."""
        return _zipped([*finished(bench.project)])

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        return FileResponse(_PAGE / "index.html")

    app.mount("/shared", StaticFiles(directory=STATIC))
    app.mount("/static", StaticFiles(directory=_PAGE))
    return app
