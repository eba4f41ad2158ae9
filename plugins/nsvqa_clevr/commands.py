"""The commands `nsvqa generate scenes`, `nsvqa generate images` and `nsvqa install-blender`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from neuro_sym_vqa import Dataset, NsvqaError
from neuro_sym_vqa.toolkit.commands import note, options
from neuro_sym_vqa.toolkit.datasets import find_vocabulary
from neuro_sym_vqa.toolkit.files import progress
from neuro_sym_vqa.toolkit.scenes import CLEVR_IMAGE_SIZE
from nsvqa_clevr.generator.scenes import generate_scenes
from nsvqa_clevr.generator.splits import add_images, add_scenes
from nsvqa_clevr.layout import Layout
from nsvqa_clevr.renderer import blender
from nsvqa_clevr.renderer.images import SAMPLES

Source = Annotated[Path, Option(metavar="ROOT", help="The data set whose scenes to use.")]
Out = Annotated[Path | None, Option(metavar="ROOT", help="Where to write. Default: --data.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what is already there.")]


def scenes(
    count: Annotated[int, Option(min=1, metavar="N", help="How many scenes.")] = 100,
    split: Annotated[str, Option(metavar="NAME", help="The split to make.")] = "train",
    out: Out = None,
    data: Annotated[Path | None, Option(metavar="ROOT", help="The data set to add the split to.")] = None,
    min_objects: Annotated[int, Option(metavar="N", help="The fewest objects in a scene.")] = 3,
    max_objects: Annotated[int, Option(metavar="N", help="The most objects in a scene, up to 12.")] = 10,
    cogent: Annotated[str | None, Option(metavar="A|B", help="Tie colours to shapes as CoGenT does.")] = None,
    crowded: Annotated[bool, Option("--crowded", help="Make objects hide each other.")] = False,
    image_size: Annotated[
        tuple[int, int], Option(metavar="W H", help="The pictures' size in pixels.")
    ] = CLEVR_IMAGE_SIZE,
    vocabulary: options.VocabularyFile = None,
    seed: options.Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Sample scenes by CLEVR's placement rules."""
    if not (root := out or data):
        raise NsvqaError("Say where to write the scenes: --out ROOT.")
    layout = Layout(root, split)
    scene_vocabulary = options.vocabulary_in(vocabulary) or find_vocabulary(data or root)
    sampled = generate_scenes(
        count,
        split=split,
        seed=seed,
        min_objects=min_objects,
        max_objects=max_objects,
        cogent=cogent,
        crowded=crowded,
        image_size=image_size,
        vocabulary=scene_vocabulary,
    )
    add_scenes(layout, progress(sampled, "Sampling", count, " scenes"), scene_vocabulary, overwrite)
    note(f"Wrote {count:,} scenes to {layout.scenes}.")


def images(
    data: Source,
    split: options.Split = None,
    out: Out = None,
    samples: Annotated[
        int, Option(min=1, max=4096, metavar="N", help="Samples for each pixel; more give less noise.")
    ] = SAMPLES,
    threads: Annotated[int, Option(min=0, max=1024, metavar="N", help="Blender's threads; 0 uses every core.")] = 0,
    vocabulary: options.VocabularyFile = None,
    limit: options.Limit = None,
    seed: options.Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Render a split's scenes with Blender. Pictures that are there are kept, so it resumes."""
    dataset = _open_with_scenes(data, split, vocabulary)
    layout = Layout(out or dataset.root, dataset.split)
    chosen = list(dataset.scenes.values())[:limit]
    renders = add_images(layout, chosen, seed=seed, samples=samples, threads=threads, overwrite=overwrite)
    for render in renders:
        if not render.kept:
            note(f"Rejected {render.image}: an object shows only {min(render.visible_pixels)} pixels.")
    note(f"Rendered {sum(render.kept for render in renders):,} pictures into {layout.images}.")
    if len(renders) < len(chosen):
        note(f"{len(chosen) - len(renders):,} were already done and were not replaced; --overwrite does that.")


def _open_with_scenes(root: Path, split: str | None, vocabulary: Path | None) -> Dataset:
    """Open a data set, and refuse it if the split has no scenes."""
    dataset = options.open_data(root, split, None, vocabulary)
    if not dataset.scenes:
        raise NsvqaError(f"{dataset.root} has no {dataset.split} scenes. Run `nsvqa generate scenes` first.")
    return dataset


def install_blender() -> None:
    """Set up Blender for `generate images`, in an environment of its own (about 1 GB)."""
    note("Installing Blender's Python module if it is not there yet.")
    note(f"Blender is ready: {blender.install_blender()}")
