"""What a person does on the workbench's page, and a server that starts quickly enough for each test to have one."""

import socket
import threading
import zipfile
from contextlib import contextmanager

import uvicorn
from playwright.sync_api import expect

from neuro_sym_vqa import Dataset
from neuro_sym_vqa.labelling.project import Project
from neuro_sym_vqa.web.app import make_app
from neuro_sym_vqa.web.workbench import Workbench
from web.diner import REGISTRY

expect.set_options(timeout=60_000)


@contextmanager
def serve_in_thread(data, project, port=0, detector="gt"):
    """Serve a folder from a thread of this process, and yield the address."""
    app = make_app(Workbench(Dataset(data, registry=REGISTRY), Project(project), detector, registry=REGISTRY))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


def wait_until_idle(page):
    """Wait until the page has no action pending, and return it."""
    page.wait_for_function("() => !document.body.classList.contains('busy')", timeout=60_000)
    return page


def open_in_page(page, address, picture):
    """Open the picture with this name, and return the page once it is idle."""
    page.goto(f"{address}#{picture}")
    page.wait_for_function("(name) => view?.name === name", arg=picture)
    return wait_until_idle(page)


def ask(page, text):
    """Type a question, and return its answer."""
    page.fill("#question", text)
    page.press("#question", "Enter")
    return answers(page)[0]


def answers(page):
    """Return the answers on the page, the latest first."""
    return wait_until_idle(page).locator(".answer").all_text_contents()


def names(page):
    """Return the names in the list of objects."""
    return (
        wait_until_idle(page).locator(".thing [id^=name-]").evaluate_all("(fields) => fields.map(({ value }) => value)")
    )


# These two replace the page's `fetch`. Playwright's `route` takes effect a moment after it returns, and so lets a
# request through now and then.
HOLD_ONE_REQUEST = """(path) => {
  const realFetch = window.fetch;
  window.sendHeldRequest = null;
  window.fetch = (url, options) => {
    if (!url.includes(path)) return realFetch(url, options);
    window.fetch = realFetch;
    return new Promise((resolve) => (window.sendHeldRequest = () => resolve(realFetch(url, options))));
  };
}"""
FAIL_REQUESTS = """(path) => {
  const realFetch = window.fetch;
  window.reconnect = () => void (window.fetch = realFetch);
  window.fetch = (url, options) => (url.includes(path) ? Promise.reject(new TypeError()) : realFetch(url, options));
}"""


@contextmanager
def slow_reply(page, path="/changes"):
    """Hold back the page's next request to `path` until the block ends."""
    page.evaluate(HOLD_ONE_REQUEST, path)
    yield
    page.wait_for_function("() => Boolean(window.sendHeldRequest)", timeout=60_000)
    page.evaluate("() => sendHeldRequest()")
    wait_until_idle(page)


@contextmanager
def unreachable(page, path="api/"):
    """Make the page's requests to `path` fail until the block ends."""
    page.evaluate(FAIL_REQUESTS, path)
    yield
    page.evaluate("() => reconnect()")


def export(page, folder):
    """Click Export, unzip the download into `folder`, and return it as a data set."""
    with page.expect_download() as download:
        page.click("#save")
    zipfile.ZipFile(download.value.path()).extractall(folder)
    return Dataset(folder)
