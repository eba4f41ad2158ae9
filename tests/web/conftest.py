"""Fixtures that give the workbench's browser tests a page."""

import pytest

SIZE = {"width": 1280, "height": 900}


@pytest.fixture(scope="module")
def window(browser):
    """One browser page for all of a file's tests, since a new one costs more than most of them."""
    with browser.new_context(viewport=SIZE) as context:
        yield context.new_page()


@pytest.fixture
def page(window):
    """The shared page, which is reset after the test. An error in one of the page's scripts fails the test."""
    errors = []
    window.on("pageerror", note := lambda error: errors.append(error))
    yield window
    window.remove_listener("pageerror", note)
    for other in window.context.pages[1:]:
        other.close()
    origin = window.evaluate("location.origin")
    window.unroute_all(behavior="ignoreErrors")
    window.goto("about:blank")
    session = window.context.new_cdp_session(window)
    session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage,indexeddb"})
    session.detach()
    window.set_viewport_size(SIZE)
    window.emulate_media(color_scheme="light")
    assert errors == []
