"""Make the detector's training pictures: python tools/tracer OUT COUNT"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Annotated

import kernels
import shots
import typer
from joblib import Parallel, cpu_count, delayed
from PIL import Image

from neuro_sym_vqa import CLEVR, SceneGraph
from neuro_sym_vqa.clevr.layout import Layout
from neuro_sym_vqa.progress import progress
from neuro_sym_vqa.scene.solids import project_box
from neuro_sym_vqa.scene.visibility import all_visible
from neuro_sym_vqa.synthesis.scenes import COGENT, arrangements
from neuro_sym_vqa.synthesis.splits import add_scenes

# By our count, the worst-hidden object in 1,000 official scenes shows 133 pixels, and 1 in 200 shows under 240.
LEAST_VISIBLE = 110
BARELY_VISIBLE = 400
HARD_SHARE = 0.7


def sample(index: int, seed: int, cogent: str | None) -> SceneGraph:
    """Most scenes are crowded and have an object that is nearly hidden, since that is where detectors fail."""
    rng = Random(f"traced {seed} {index}")
    hard = rng.random() < HARD_SHARE
    number = rng.randint(7, 10) if hard else rng.randint(1, 10)
    camera, objects = next(
        (camera, objects)
        for camera, objects in arrangements(rng, number, crowded=hard, palettes=COGENT[cogent] if cogent else {})
        if not (hard and all_visible(camera, objects, BARELY_VISIBLE)) and all_visible(camera, objects, LEAST_VISIBLE)
    )
    boxed = [replace(thing, box=project_box(camera, thing)) for thing in objects]
    return replace(SceneGraph.from_objects(f"CLEVR_train_{index:06d}.bmp", boxed), image_index=index)


def main(
    out: Path,
    count: int,
    seed: int = 0,
    samples: Annotated[int, typer.Option(min=1, help="For each pixel.")] = 16,
    cogent: Annotated[str | None, typer.Option(help="A or B.")] = None,
    gpu: Annotated[bool, typer.Option("--gpu", help="Through CuPy. This path compiles, but has never run.")] = False,
) -> None:
    """Write COUNT scenes and their pictures as the train split of OUT. They are BMP, 0.46 MB each, to load quickly."""
    trace, layout = kernels.on_gpu() if gpu else kernels.on_cpu(), Layout(out, "train")
    scenes = Parallel(-1 if gpu else 1)(delayed(sample)(index, seed, cogent) for index in range(count))
    add_scenes(layout, scenes, CLEVR, overwrite=False)
    layout.images.mkdir(parents=True)

    def shoot(scene: SceneGraph) -> None:
        rng = Random(f"{seed} {scene.image}")
        pixels = trace(shots.pack(scene, rng), scene.image_size, samples, rng.getrandbits(30))
        Image.fromarray(pixels).save(layout.images / scene.image)

    with ThreadPoolExecutor(cpu_count()) as threads:
        list(progress(threads.map(shoot, scenes), "Tracing", count, " pictures"))


typer.run(main)
