"""Rendering scenes in CLEVR's studio."""

import json
import subprocess
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from PIL import Image, ImageColor

from neuro_sym_vqa import CLEVR, NsvqaError, SceneGraph
from neuro_sym_vqa.toolkit.scenes import CLEVR_IMAGE_SIZE, save_picture
from nsvqa_clevr.camera import LENS_MM, SENSOR_MM, Camera
from nsvqa_clevr.renderer.blender import worker_command
from nsvqa_clevr.visibility import MIN_VISIBLE_PIXELS

SAMPLES = 4  # for each pixel, by default

LIGHTS = ((6.45, -2.91, 4.26), (-4.67, -4.01, 3.01), (-1.17, 2.65, 5.82))  # the key, fill and back lights
COLORS = {
    "gray": (87, 87, 87),
    "red": (173, 35, 35),
    "blue": (42, 75, 215),
    "green": (29, 105, 20),
    "brown": (129, 74, 25),
    "purple": (129, 38, 192),
    "cyan": (41, 208, 208),
    "yellow": (255, 238, 51),
}


@dataclass(frozen=True)
class Render:
    """The result of rendering one scene."""

    image: str
    """The picture's name."""
    visible_pixels: tuple[int, ...]
    """How many pixels of each object can be seen."""
    kept: bool
    """False if an object was hidden, in which case no picture was written."""


def render_images(
    scenes: Sequence[SceneGraph], folder: Path | str, *, seed: int = 0, samples: int = SAMPLES, threads: int = 0
) -> Iterator[Render]:
    """Render scenes with Blender, each into `folder` under its own image name.

    This is a generator: nothing is rendered until it is iterated over. A scene gets no picture if one of its objects
    shows fewer than 200 pixels at 480 x 320, or as many in proportion at another size.

    Args:
        scenes: Scenes of CLEVR's shapes and materials, in CLEVR's colours or those that CSS names.
        folder: Where to write the pictures.
        seed: The seed of the lights' positions and of the renderer's noise.
        samples: The number of samples for each pixel. More give less noise.
        threads: The number of Blender's threads. 0 uses every core.

    Yields:
        For each scene, a `Render` with its `image` name, each object's `visible_pixels`, and whether it was `kept`.

    Raises:
        NsvqaError: If Blender is missing or stops early, or if a scene has an object that cannot be rendered.
    """
    with tempfile.TemporaryDirectory(prefix="nsvqa-") as scratch:
        jobs = Path(scratch) / "jobs.jsonl"
        with jobs.open("w", encoding="utf-8") as file:
            settings = {"samples": samples, "threads": threads, "lens": LENS_MM, "sensor": SENSOR_MM}
            print(json.dumps(settings), file=file)
            for number, scene in enumerate(scenes):
                print(json.dumps(_describe_job(scene, Path(scratch) / f"{number}.png", seed)), file=file)
        for number, visible in enumerate(_run_worker(jobs, len(scenes))):
            scene = scenes[number]
            picture = Path(scratch) / f"{number}.png"
            min_pixels = MIN_VISIBLE_PIXELS * (max(scene.image_size) / CLEVR_IMAGE_SIZE[0]) ** 2
            kept = all(pixels >= min_pixels for pixels in visible)
            if kept:
                # Saved anew, without the date and timings that Blender adds, so that a seed gives one file.
                with Image.open(picture) as rendered:
                    mode = "RGBA" if scene.image.lower().endswith(".png") else "RGB"
                    save_picture(rendered.convert(mode), Path(folder) / scene.image)
            picture.unlink()
            yield Render(scene.image, tuple(visible), kept)


def _run_worker(jobs: Path, count: int) -> Iterator[list[int]]:
    """Run Blender on `count` jobs, and yield each one's visible pixels as it finishes."""
    last_lines: deque[str] = deque(maxlen=2)
    command = worker_command(jobs)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as worker:
        try:
            for line in worker.stdout or ():
                if line.startswith("VISIBLE "):
                    count -= 1
                    yield json.loads(line.removeprefix("VISIBLE "))
                elif line.strip():
                    last_lines.append(line.strip())
        finally:
            worker.kill()
    if count:
        raise NsvqaError(f"Blender stopped early: {' '.join(last_lines)}\nIt must be 4.5; see `nsvqa doctor`.")


def _describe_job(scene: SceneGraph, path: Path, seed: int) -> dict[str, object]:
    """Return the JSON from which the worker renders `scene` to `path`."""
    rng = Random(f"{seed} {scene.image}")
    for thing in scene.objects:
        known = thing.color in COLORS or thing.color in ImageColor.colormap
        if not known or thing.shape not in CLEVR.shape or thing.material not in CLEVR.material:
            raise NsvqaError(
                f"{scene.image}: cannot render a {thing.name}. "
                "The studio has CLEVR's shapes and materials, and the colours that CSS names."
            )
    return {
        "path": str(path),
        "size": scene.image_size,
        "seed": rng.randrange(2**20),
        "camera": Camera.fit(scene).position,
        "lights": [[axis + rng.uniform(-1, 1) for axis in light] for light in LIGHTS],
        "objects": [
            {
                "shape": thing.shape,
                "material": thing.material,
                "color": [part / 255 for part in COLORS.get(thing.color) or ImageColor.getrgb(thing.color)],
                "position": thing.point,
                "rotation": thing.rotation or 0.0,
            }
            for thing in scene.objects
        ],
    }
