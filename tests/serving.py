"""The workbench's server, and a person at one tab of it."""

import re
import subprocess
from contextlib import contextmanager
from uuid import uuid4

from fastapi.testclient import TestClient

from neuro_sym_vqa.labelling.project import Project
from neuro_sym_vqa.web.app import make_app
from neuro_sym_vqa.web.workbench import Bench
from scenery import COMMAND


def serving(data, folder, detector="gt", **options):
    return TestClient(make_app(Bench(data, Project(folder), detector, **options)), base_url="http://localhost")


@contextmanager
def running(project, *arguments, port=0, **options):
    command = [*COMMAND, "serve", "--port", port, "--no-browser", "--project", project, *arguments]
    with subprocess.Popen([*map(str, command)], stderr=subprocess.PIPE, text=True, **options) as server:
        try:
            yield server, next(m[0] for line in server.stderr if (m := re.search(r"http://127\.0\.0\.1:\d+/", line)))
        finally:
            server.kill()


class Tab:
    def __init__(self, client, picture, **place):
        self.client, self.tab = client, uuid4().hex
        self.place = {"picture": picture, "author": self.tab, "reasoners": ["rules"], **place}
        self.look()

    def look(self):
        self.view = self.client.post("/api/project/view", json=self.place).raise_for_status().json()
        return self

    def send(self, action, request=None, **change):
        own = {"revision": self.view["revision"], "tab": self.tab, "token": uuid4().hex, **(request or {})}
        return self.client.post(
            "/api/project/changes", json=self.place | own | {"change": {"action": action, **change}}
        )

    def do(self, action, request=None, **change):
        response = self.send(action, request, **change)
        assert response.status_code == 200, response.text
        self.view = response.json()
        return self

    def ask(self, text):
        return self.do("ask", text=text, id=(self.view["questions"] or [{}])[-1].get("id")).answers[-1]

    def agree(self):
        for asked, answer in zip(self.view["questions"], self.answers, strict=True):
            self.do("answer", id=asked["id"], text=asked["question"], answer=answer or "")
        return self

    @property
    def answers(self):
        return [asked["replies"][0]["answer"] for asked in self.view["questions"]]

    @property
    def objects(self):
        return {thing["number"]: thing for thing in self.view["scene"]["objects"] if not thing["faint"]}

    def value(self, number, attribute):
        return self.objects[number]["attributes"][attribute]["value"]

    def called(self, name):
        return next(number for number in self.objects if self.value(number, "name") == name)
