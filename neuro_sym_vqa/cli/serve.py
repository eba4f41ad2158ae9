"""`nsvqa serve`: start the web server of the workbench, which is in `neuro_sym_vqa.web`."""

import socket
import sys
import threading
import webbrowser
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from neuro_sym_vqa.backends.registry import Registry, split_spec
from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.terminal import note
from neuro_sym_vqa.errors import NsvqaError

_LOOPBACK = "127.0.0.1"


def serve(
    data: options.Data = None,
    split: options.Split = None,
    project: options.Project = None,
    detector: options.DetectorByPicture = None,
    reasoner: Annotated[
        list[str] | None,
        Option(metavar="A [vs B ...]", help="The reasoners that the page offers. Default: the built-in ones."),
    ] = None,
    host: Annotated[
        str,
        Option(
            metavar="ADDRESS",
            help="The address to listen on. There is no login, so anyone who can reach it can use it.",
        ),
    ] = _LOOPBACK,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="The port to listen on; 0 picks a free one.")
    ] = 8000,
    browser: Annotated[bool, Option(help="Open the workbench in a web browser.")] = True,
    vocabulary: options.VocabularyFile = None,
    device: options.Device = "auto",
) -> None:
    """Open the workbench, a web page on which to see the reasoning, correct scenes and label pictures."""
    if not all(map(find_spec, ("fastapi", "uvicorn"))):
        raise NsvqaError('The workbench needs a web server. In nsvqa\'s folder, run: pip install ".[web]"')
    import uvicorn

    from neuro_sym_vqa.labelling.project import Project
    from neuro_sym_vqa.web.app import make_app
    from neuro_sym_vqa.web.workbench import Workbench

    registry = Registry()
    for spec in reasoner or ():
        registry.reasoner(split_spec(spec)[0])
    if detector:
        registry.detector(split_spec(detector)[0])
    settings = {"vocabulary": options.vocabulary_in(vocabulary), "device": device, "registry": registry}
    dataset = options.open_data(data, split, None, vocabulary)
    # Others who can reach the server must not see what was uploaded in private.
    workbench_project = Project(project or options.default_project(shared=host not in (_LOOPBACK, "localhost", "::1")))
    app = make_app(Workbench(dataset, workbench_project, detector, reasoner or (), **settings), host)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise NsvqaError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Pass another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url_host = f"[{host}]" if ":" in host else host
    url = f"http://{url_host}:{listener.getsockname()[1]}/"
    note(f"Your work is kept in {workbench_project.folder}.")
    warning = "" if host == _LOOPBACK else " Anyone who can reach it can use it."
    note(f"The workbench is at {url} (Ctrl-C ends it).{warning}")
    if browser and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
