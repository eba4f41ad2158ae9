"""The workbench's FastAPI application, with all its routes.

/openapi.json takes each route's operation id from its function's name, and its description from the docstring.
"""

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
from neuro_sym_vqa.labelling.export import LabelledPicture, group_by_world, labelled_pictures, write_dataset
from neuro_sym_vqa.labelling.history import Outdated
from neuro_sym_vqa.labelling.storage_errors import NotStored, file_error
from neuro_sym_vqa.presentation.report import STATIC
from neuro_sym_vqa.presentation.views import encode_jpeg
from neuro_sym_vqa.scene.pictures import open_picture
from neuro_sym_vqa.web import edit_lists, schema
from neuro_sym_vqa.web.changes import apply_change, remove_picture
from neuro_sym_vqa.web.gallery import PAGE_SIZE, UnknownPicture
from neuro_sym_vqa.web.guards import UPLOAD_LIMIT, guard_middleware
from neuro_sym_vqa.web.search import Search
from neuro_sym_vqa.web.workbench import Workbench

T = TypeVar("T")

_PAGE_FOLDER = Path(__file__).with_name("static")
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
_STATUS_BY_ERROR: dict[type, int] = {UnknownPicture: 404, Outdated: 409, NotStored: 507}
_BINARY_CONTENT = {"schema": {"type": "string", "format": "binary"}}
_ZIP_RESPONSE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"application/zip": _BINARY_CONTENT}}},
}


class _SerialRunner:
    """Runs functions one at a time on a thread of its own, since the models are not thread-safe."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1)

    async def __call__(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.wrap_future(self._executor.submit(function, *arguments))


def _json_safe(part: object) -> str | int:
    """Return an integer as it is, and anything else as text without lone surrogates, which UTF-8 cannot encode."""
    return part if isinstance(part, int) else str(part).encode(errors="backslashreplace").decode()


def _zip_response(pictures: Sequence[LabelledPicture]) -> Response:
    """Return the pictures as a zipped data set.

    The header Left-Out counts the answers that their scenes contradict, and describes the first few.
    """
    left_out = []
    with ExitStack() as stack:
        try:
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix="nsvqa-")))
            for name, group in group_by_world(pictures).items():
                left_out += write_dataset(scratch / "corrected" / name, group)
            file = shutil.make_archive(str(scratch / "corrected"), "zip", scratch / "corrected")
        except OSError as error:
            raise file_error(error, gettempdir()) from None
        examples = [textwrap.shorten(sentence, 300) for sentence in left_out[:5]]
        headers = {"Left-Out": json.dumps({"count": len(left_out), "first": examples})}
        clean_up = BackgroundTask(stack.pop_all().close)  # The scratch folder must last until the zip is sent.
        return FileResponse(file, 200, headers, filename="corrected.zip", background=clean_up)


def make_app(bench: Workbench, host: str = "127.0.0.1") -> FastAPI:
    """Return the application that serves a workbench, and closes it at shutdown. `host` is where it will listen."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        bench.close()

    for suffix, media_type in _MEDIA_TYPES.items():  # Windows takes these from its registry, which programs change.
        mimetypes.add_type(media_type, suffix)

    # FastAPI's documentation pages are turned off, since they load their scripts from the network.
    app = FastAPI(
        title="nsvqa workbench", version=version("neuro-sym-vqa"), docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.middleware("http")(guard_middleware(host))
    run_serially = _SerialRunner()
    _add_error_handlers(app)
    _add_picture_routes(app, bench)
    _add_stateless_routes(app, bench, run_serially)
    _add_project_routes(app, bench, run_serially)

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        return FileResponse(_PAGE_FOLDER / "index.html")

    app.mount("/shared", StaticFiles(directory=STATIC))
    app.mount("/static", StaticFiles(directory=_PAGE_FOLDER))
    return app


def _add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(NsvqaError)
    def handle_user_error(request: Request, error: NsvqaError) -> Response:
        return JSONResponse({"detail": _json_safe(error)}, _STATUS_BY_ERROR.get(type(error), 400))

    @app.exception_handler(RequestValidationError)
    def handle_invalid_request(request: Request, error: RequestValidationError) -> Response:
        """Report what is invalid without echoing the input, which JSON may not be able to hold."""
        faults = [
            {"type": fault["type"], "loc": [*map(_json_safe, fault["loc"])], "msg": _json_safe(fault["msg"])}
            for fault in error.errors()
        ]
        return JSONResponse({"detail": faults}, 422)


def _add_picture_routes(app: FastAPI, bench: Workbench) -> None:
    """Add the routes that list, upload and serve pictures."""

    @app.get("/api/setup")
    def setup(search: str = "") -> schema.Setup:
        """List the first of the data set's pictures whose names contain `search`."""
        bench.gallery.refresh()
        names = [name for name in bench.gallery.files if search.lower() in name.lower()]
        return schema.Setup(pictures=names[:PAGE_SIZE], total=len(names), upload_limit=UPLOAD_LIMIT)

    @app.post(
        "/api/pictures", openapi_extra={"requestBody": {"required": True, "content": {"image/*": _BINARY_CONTENT}}}
    )
    async def upload(request: Request, name: Annotated[str, Query(max_length=300)] = "picture") -> schema.Uploaded:
        """Add a picture to the project, and return its id. The request's body is the picture's file."""
        return schema.Uploaded(picture=await run_in_threadpool(bench.gallery.upload, await request.body(), name))

    @app.get(
        "/api/pictures/{picture:path}",
        response_class=Response,
        responses={200: {"content": {"image/jpeg": _BINARY_CONTENT}}},
    )
    def picture(picture: str, side: Annotated[int, Query(ge=16, le=1600)] = 1200) -> Response:
        """Return a picture as a JPEG, upright and at most `side` pixels wide and high."""
        content = encode_jpeg(open_picture(bench.gallery.file_of(picture)), side, quality=92)
        # A name in the data set may come to stand for another file, but an id always has the same content.
        cache_headers = {} if picture in bench.gallery.files else {"Cache-Control": "private, max-age=86400"}
        return Response(content.getvalue(), media_type="image/jpeg", headers=cache_headers)


def _add_stateless_routes(app: FastAPI, bench: Workbench, run_serially: _SerialRunner) -> None:
    """Add the routes whose requests carry all their edits, and leave the project alone."""

    @app.post("/api/scene")
    async def scene(work: schema.Work) -> schema.Scene:
        """Return the picture's scene, after the edits."""
        return await run_serially(edit_lists.scene_after_edits, bench, work)

    @app.post("/api/answers")
    async def answers(questions: schema.Questions) -> list[schema.Answered]:
        """Return each reasoner's answer to each question, on the scene after the edits."""
        return await run_serially(edit_lists.answers_after_edits, bench, questions)

    @app.post("/api/dataset", **_ZIP_RESPONSE)
    async def dataset(saved: Annotated[list[schema.Saved], Body(max_length=200)]) -> Response:
        """Return the pictures, their corrected scenes and their questions as a zipped data set."""
        return await run_serially(
            lambda: _zip_response([edit_lists.labelled_after_edits(bench, work) for work in saved])
        )


def _add_project_routes(app: FastAPI, bench: Workbench, run_serially: _SerialRunner) -> None:
    """Add the routes that the page uses, which read and change the project."""
    content_search = Search(bench)

    @app.get("/api/project")
    async def listing(
        search: str = "",
        shows: str = "",
        state: Literal["all", "left", "new", "draft", "done"] = "all",
        offset: Annotated[int | None, Query(ge=0)] = None,
        around: str | None = None,
    ) -> schema.Listing:
        """Return a page of the pictures whose names contain `search`, and for which the query `shows` holds.

        Without `offset`, it is the page that has the picture `around`.
        """
        await run_in_threadpool(bench.gallery.refresh)
        results = None
        if shows.strip():
            indexed = await run_in_threadpool(content_search.search_index, shows)
            results = await run_serially(content_search.with_corrections, shows, indexed)
        return await run_in_threadpool(bench.gallery.listing, search, state, offset, around, results)

    @app.get("/api/project/revisions")
    def revisions(picture: str = "") -> tuple[int, int]:
        """Return the revision of the picture with this id, and a number that changes with the project or the data."""
        bench.gallery.refresh()
        project_summary = bench.project.rows("SELECT count(*), max(rowid), total(revision) FROM pictures")
        record = bench.project.picture(picture)
        checksum = zlib.crc32(repr((project_summary, bench.folder.revision)).encode())
        return record.revision if record else 0, checksum

    @app.post("/api/project/ahead")
    def ahead(place: schema.Place) -> schema.Uploaded:
        """Start detecting a picture's objects in the background, and return its id."""
        bench.prefetch_draft(place)
        return schema.Uploaded(picture=bench.gallery.find(place.picture).id)

    @app.post("/api/project/view")
    async def view(place: schema.Place) -> schema.View:
        """Return a picture's scene with all its corrections, and its questions with their answers."""
        if draft := await run_in_threadpool(bench.prefetch_draft, place):
            await asyncio.shield(asyncio.wrap_future(draft))
        return await run_serially(bench.view, place)

    @app.post("/api/project/changes")
    async def change(request: schema.Changing) -> schema.View:
        """Store one change, and return the picture's new view.

        Status 409 means that the picture has changed since it was shown, and 507 that the disk refused.
        """
        return await run_serially(apply_change, bench, request)

    @app.delete("/api/project/pictures/{picture}", status_code=204)
    async def remove(picture: str, revision: int) -> None:
        """Delete a picture that is not the data set's, with all the work on it.

        Status 409 means that it has changed since `revision`.
        """
        await run_serially(remove_picture, bench, picture, revision)
        content_search.forget_corrections()

    @app.post("/api/project/earlier", status_code=204)
    async def earlier(work: schema.Earlier, author: str = "anyone") -> None:
        """Import one picture's work that an earlier release kept in the browser. The same work is imported once."""
        await run_serially(edit_lists.import_browser_work, bench, work, author)

    @app.get("/api/project/dataset", **_ZIP_RESPONSE)
    def export() -> Response:
        """Return the pictures that are marked done as a zipped data set."""
        return _zip_response([*labelled_pictures(bench.project)])
