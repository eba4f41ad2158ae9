"""Two ways to start the workbench's server in a test, and `Tab`, which uses its API as the page does."""

import re
import subprocess
from contextlib import contextmanager
from uuid import uuid4

from fastapi.testclient import TestClient

from neuro_sym_vqa.labelling.project import Project
from neuro_sym_vqa.web.app import make_app
from neuro_sym_vqa.web.workbench import Workbench
from scenery import COMMAND


def in_process_client(data, folder, detector="gt", **options):
    """Return a test client of a workbench on `data`, whose project is in `folder`."""
    return TestClient(make_app(Workbench(data, Project(folder), detector, **options)), base_url="http://localhost")


@contextmanager
def serve_in_subprocess(project, *arguments, port=0, **options):
    """Run `nsvqa serve`, and yield its process and its address."""
    command = [*COMMAND, "serve", "--port", port, "--no-browser", "--project", project, *arguments]
    with subprocess.Popen([*map(str, command)], stderr=subprocess.PIPE, text=True, **options) as server:
        try:
            matches = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stderr)
            yield server, next(filter(None, matches))[0]
        finally:
            server.kill()


class Tab:
    """One person's browser tab on one picture. `view` is the last view that it received."""

    def __init__(self, client, picture, **settings):
        self.client = client
        self.tab = uuid4().hex
        self.settings = {"picture": picture, "author": self.tab, "reasoners": ["rules"], **settings}
        self.reload()

    def reload(self):
        """Fetch the view again, and return the tab."""
        self.view = self.client.post("/api/project/view", json=self.settings).raise_for_status().json()
        return self

    def send(self, action, request=None, **change):
        """Post a change, and return the response. `request` overrides the request's own fields, such as `revision`."""
        fields = {"revision": self.view["revision"], "tab": self.tab, "token": uuid4().hex, **(request or {})}
        return self.client.post(
            "/api/project/changes", json=self.settings | fields | {"change": {"action": action, **change}}
        )

    def do(self, action, request=None, **change):
        """Post a change that must succeed, take its view, and return the tab."""
        response = self.send(action, request, **change)
        assert response.status_code == 200, response.text
        self.view = response.json()
        return self

    def ask(self, text):
        """Ask a question, which may follow up the last one, and return the first reasoner's answer."""
        return self.do("ask", text=text, id=(self.view["questions"] or [{}])[-1].get("id")).answers[-1]

    def confirm_answers(self):
        """Make each of the reasoner's answers the true one, and return the tab."""
        for asked, answer in zip(self.view["questions"], self.answers, strict=True):
            self.do("answer", id=asked["id"], text=asked["question"], answer=answer or "")
        return self

    @property
    def answers(self):
        """The first reasoner's answer to each question."""
        return [asked["replies"][0]["answer"] for asked in self.view["questions"]]

    @property
    def objects(self):
        """The objects that are shown, by number."""
        return {thing["number"]: thing for thing in self.view["scene"]["objects"] if not thing["faint"]}

    def value(self, number, attribute):
        """Return an object's value for an attribute."""
        return self.objects[number]["attributes"][attribute]["value"]

    def number_of(self, name):
        """Return the number of the first object with this name."""
        return next(number for number in self.objects if self.value(number, "name") == name)
