"""`nsvqa serve`"""

import socket
import sys
import threading
import webbrowser
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from neuro_sym_vqa.backends.registry import Registry, split_spec
from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.terminal import note
from neuro_sym_vqa.errors import NsvqaError

_LOOPBACK = "127.0.0.1"


def serve(
    data: o.Data = None,
    split: o.Split = None,
    project: o.Project = None,
    detector: o.DetectorByPicture = None,
    reasoner: Annotated[
        list[str] | None, Option(metavar="A [vs B ...]", help="Those to offer. Default: the built-in ones.")
    ] = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen. There is no login.")] = _LOOPBACK,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = 8000,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    vocabulary: o.VocabularyFile = None,
    device: o.Device = "auto",
) -> None:
    """Open the workbench: see the reasoning, correct the scene, and label a folder of pictures."""
    if not all(map(find_spec, ("fastapi", "uvicorn"))):
        raise NsvqaError('The workbench needs a web server. In nsvqa\'s folder, run: pip install ".[web]"')
    import uvicorn

    from neuro_sym_vqa.labelling.project import Project
    from neuro_sym_vqa.web.app import make_app
    from neuro_sym_vqa.web.workbench import Bench

    registry = Registry()
    for spec in reasoner or ():
        registry.reasoner(split_spec(spec)[0])
    if detector:
        registry.detector(split_spec(detector)[0])
    options = {"vocabulary": o.vocabulary_in(vocabulary), "device": device, "registry": registry}
    pictures = o.open_data(data, split, None, vocabulary)
    # Others who can reach the server must not see what was uploaded in private.
    kept = Project(project or o.default_project(shared=host not in (_LOOPBACK, "localhost", "::1")))
    app = make_app(Bench(pictures, kept, detector, reasoner or (), **options), host)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise NsvqaError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Pass another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    note(f"Your work is kept in {kept.folder}.")
    note(f"The workbench is at {url} (Ctrl-C ends it)." + " Anyone who can reach it can use it." * (host != _LOOPBACK))
    if browser and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
