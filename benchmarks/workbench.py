"""The workbench's speed and memory, over HTTP: python benchmarks/workbench.py [UPLOADS [PHOTOGRAPH]]

Times are by the clock, since they are what a person waits.
"""

import io
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from uuid import uuid4

import httpx2 as httpx
import psutil
from PIL import Image

import neuro_sym_vqa as vqa
from neuro_sym_vqa.labelling.history import History, Writer
from neuro_sym_vqa.labelling.project import Project
from neuro_sym_vqa.labelling.statements import EXISTS

PICTURES = 10_000
FORMS = (
    "Is there a {}?",
    "What color is the {}?",
    "How many {}s are there?",
    "What is near the {}?",
    "Is the {} on the left?",
)

photograph = Path(sys.argv[2]) if sys.argv[2:] else None
uploads, data = int(sys.argv[1]) if sys.argv[1:] else 1000, vqa.Dataset.sample()
pictures, scenes = [*map(vqa.open_picture, data.images.values())], [data.scenes[name] for name in data.images]


def new_picture(number):
    """One pixel makes it new to every cache."""
    picture = pictures[number % len(pictures)].copy()
    picture.putpixel((0, 0), (100, number // 256, number % 256))
    picture.save(content := io.BytesIO(), "PNG", compress_level=1)
    return content.getvalue()


def load(content):
    name = client.post("pictures", content=content).json()["picture"]
    client.post("scene", json={"picture": name}).raise_for_status()
    return name


def ask(name, text):
    return client.post("answers", json={"picture": name, "questions": [{"text": text}]}).json()[0]["replies"][0][
        "answer"
    ]


def timed(what, work, inputs):
    times = []
    for given in inputs:
        start = time.perf_counter()
        work(given)
        times.append(1000 * (time.perf_counter() - start))
    print(f"{what}: median {median(times):.0f} ms, 95% within {quantiles(times, n=20)[-1]:.0f} ms, of {len(times)}")


def own_answers(number):
    name, scene = load(new_picture(100 + number)), scenes[(100 + number) % len(scenes)]
    return all(ask(name, q.text) == q.answer for q in data.questions if q.image == scene.image)


@contextmanager
def serving(project, *arguments):
    command = [sys.executable, "-m", "neuro_sym_vqa", "serve", "--port", "0", "--no-browser", "--project", project]
    settings = {"stderr": subprocess.PIPE, "text": True, "env": os.environ | {"NSVQA_CACHE": f"{project}/cache"}}
    with subprocess.Popen([*command, *arguments], **settings) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+/", line)))
            yield server, httpx.Client(base_url=f"{address}api/", timeout=120, trust_env=False)
        finally:
            server.terminate()


def change(picture, **made):
    request = {"picture": picture, "reasoners": ["rules"], "revision": 0, "tab": "a", "token": uuid4().hex}
    return client.post("project/changes", json=request | {"change": made}).raise_for_status().json()


def corrections(what, picture, texts, colors=("red", "green", "blue")):
    for text in texts:
        number = change(picture, action="ask", text=text)["scene"]["objects"][0]["number"]
    moves = [{"action": "move", "box": [100 + n, 100, 60, 60]} for n in range(50)]
    values = [{"action": "set", "values": {"color": colors[n % 3]}} for n in range(50)]
    timed(
        f"A correction with ten questions open, {what}",
        lambda made: change(picture, number=number, **made),
        moves + values,
    )


def open_a_large_project(folder):
    """Every picture has ten corrections. At the first start, each file must be read to be known."""
    (folder / "pictures").mkdir()
    project = Project(folder / "project")
    with project.transaction():
        for number in range(PICTURES):
            Image.new("RGB", (64, 64), (number % 256, number // 256, 0)).save(file := folder / f"pictures/{number}.png")
            history = History(project, project.keep(file.read_bytes(), file.name, ".png"), Writer("a", "a", 0))
            history.change({(EXISTS, n): False for n in range(10)}, "token")
    for when in ("first", "again"):
        start = time.perf_counter()
        with serving(folder / "project", "--data", folder / "pictures") as (_, client):
            assert client.get("project").json()["counts"]["draft"] == PICTURES
            print(f"From the command to a list of {PICTURES:,} pictures, {when}: {time.perf_counter() - start:.2f} s")
            timed("A page of it", lambda n: client.get("project", params={"offset": n}), range(0, PICTURES, 500))


with tempfile.TemporaryDirectory() as scratch:
    open_a_large_project(Path(scratch))
with tempfile.TemporaryDirectory() as scratch, serving(scratch) as (server, client):
    first = load(new_picture(0))
    timed("A new picture", load, map(new_picture, range(1, 33)))
    timed("A question", lambda question: ask(first, question.text), data.questions)
    corrections("on CLEVR", first, [question.text for question in data.questions[:10]])
    right = sum(ThreadPoolExecutor(20).map(own_answers, range(20)))
    print(f"Clients at once with all their answers right: {right} of 20")
    for number in range(uploads + 1):
        load(new_picture(200 + number))
        if number % max(1, uploads // 4) == 0:
            held = psutil.Process(server.pid).memory_info().rss
            print(f"After {number:,} more uploads: {held / 1e9:.2f} GB", flush=True)
    if photograph:
        picture = client.post("pictures", content=photograph.read_bytes()).json()["picture"]
        corrections("on a photograph", picture, [form.format(noun) for form in FORMS for noun in ("person", "animal")])
