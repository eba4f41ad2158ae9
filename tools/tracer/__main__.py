"""Make the detector's training pictures: python tools/tracer OUT COUNT"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Annotated

import kernels
import shots
import typer
from close_ups import close_up
from joblib import Parallel, cpu_count, delayed
from PIL import Image

from neuro_sym_vqa import CLEVR, SceneGraph
from neuro_sym_vqa.runtime.progress import progress
from nsvqa_clevr.generator.scenes import COGENT_PALETTES, sample_arrangements
from nsvqa_clevr.generator.splits import add_scenes
from nsvqa_clevr.layout import Layout
from nsvqa_clevr.solids import project_box
from nsvqa_clevr.visibility import all_visible

# By our count, the worst-hidden object in 1,000 official scenes shows 133 pixels, and 1 in 200 shows under 240.
LEAST_VISIBLE = 110
BARELY_VISIBLE = 400
HARD_FRACTION = 0.7


def whole_picture(rng: Random, palettes: Mapping[str, tuple[str, ...]]) -> shots.View:
    """Most scenes are crowded and have an object that is nearly hidden, since that is where detectors fail."""
    hard = rng.random() < HARD_FRACTION
    number = rng.randint(7, 10) if hard else rng.randint(1, 10)
    camera, objects = next(
        (camera, objects)
        for camera, objects in sample_arrangements(rng, number, crowded=hard, palettes=palettes)
        if not (hard and all_visible(camera, objects, BARELY_VISIBLE)) and all_visible(camera, objects, LEAST_VISIBLE)
    )
    scene = SceneGraph.from_objects("", [replace(thing, box=project_box(camera, thing)) for thing in objects])
    return shots.View(scene, scene)


def sample(index: int, seed: int, cogent: str | None, close_ups: bool) -> shots.View:
    choose = close_up if close_ups else whole_picture
    view = choose(Random(f"traced {seed} {index}"), COGENT_PALETTES[cogent] if cogent else {})
    return view._replace(labels=replace(view.labels, image=f"CLEVR_train_{index:06d}.bmp", image_index=index))


def main(
    out: Path,
    count: int,
    seed: int = 0,
    samples: Annotated[int, typer.Option(min=1, help="For each pixel.")] = 16,
    cogent: Annotated[str | None, typer.Option(help="A or B.")] = None,
    close_ups: Annotated[bool, typer.Option("--close-ups", help="One object a picture.")] = False,
    gpu: Annotated[bool, typer.Option("--gpu", help="Through CuPy. This path compiles, but has never run.")] = False,
) -> None:
    """Write COUNT scenes and their pictures as the train split of OUT. They are BMP, 0.46 MB each, to load quickly."""
    trace, layout = kernels.on_gpu() if gpu else kernels.on_cpu(), Layout(out, "train")
    views = Parallel(-1 if gpu else 1)(delayed(sample)(index, seed, cogent, close_ups) for index in range(count))
    add_scenes(layout, [view.labels for view in views], CLEVR, overwrite=False)
    layout.images.mkdir(parents=True)

    def shoot(view: shots.View) -> None:
        rng = Random(f"{seed} {view.labels.image}")
        pixels = trace(shots.pack(view, rng), view.labels.image_size, samples, rng.getrandbits(30))
        Image.fromarray(pixels).save(layout.images / view.labels.image)

    with ThreadPoolExecutor(cpu_count()) as threads:
        list(progress(threads.map(shoot, views), "Tracing", count, " pictures"))


typer.run(main)
