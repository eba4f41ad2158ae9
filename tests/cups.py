"""A trivial detector for the tests of an index, which logs each picture that it reads, and helpers that go with it."""

from pathlib import Path

import pyarrow.parquet as pq
from PIL import Image

import neuro_sym_vqa as vqa

PLUGIN = '''
"""A picture has as many cups as its first pixel is red, in tens."""
import os, time
from dataclasses import replace
import neuro_sym_vqa as vqa

class Cups:
    vocabulary = vqa.Vocabulary(names=("cup", "dog"))

    def __init__(self, options):
        self.log("loaded")

    def log(self, what):
        with open(os.environ["NSVQA_CUPS"], "a") as file:
            print(os.getpid(), what, file=file)

    def detect(self, images):
        return [self.scene(image, vqa.open_picture(image).getpixel((0, 0))[0] // 10) for image in images]

    def scene(self, image, count):
        self.log("read")
        time.sleep(float(os.environ.get("NSVQA_PAUSE", 0)))
        cups = [vqa.SceneObject(name="cup", box=(9 * i, 9, 8, 8)) for i in range(count)]
        scene = vqa.SceneGraph.from_objects(image.name, cups, (64, 48))
        return replace(scene, familiarity=0.25, warning="too many cups") if count > 20 else scene

@vqa.hookimpl
def nsvqa_register_detectors(register):
    register(vqa.DetectorPlugin("cups", "Counts", Cups))
'''
HOW_MANY = "How many cups are there?"


def draw(file, cups, mark=0):
    """Write a picture in which the detector finds this many cups. `mark` makes its content differ from others."""
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (64, 48), (10 * cups, mark, 0)).save(file, "PNG")


def cup_counts(folder):
    """Return the number of cups in each of a folder's pictures, by relative path, according to its index."""
    frame = vqa.Collection(folder).ask(HOW_MANY)
    return {
        str(Path(image).relative_to(folder)): int(n) for image, n in zip(frame["image"], frame["answer"], strict=True)
    }


def assert_fully_indexed(photos):
    """Assert that the index of the fixture `photos` has each picture once, with the right answer."""
    ids = pq.read_table(vqa.Collection(photos).index / "scenes")["id"].to_pylist()
    assert len(ids) == len({*ids}) == 64
    assert cup_counts(photos) == {f"{number % 2}/{number}.png": number % 4 for number in range(64)}
