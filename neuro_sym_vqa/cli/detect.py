"""`nsvqa detect`: run a detector on pictures, and print, draw or write their scenes."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from neuro_sym_vqa.backends.devices import rank
from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, inputs_of, record_output
from neuro_sym_vqa.cli.terminal import note, say, show_json
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.picture_names import distinct_names, index_from_clevr_name, split_from_clevr_name
from neuro_sym_vqa.datasets.scenes import write_scenes
from neuro_sym_vqa.defaults import DETECTOR
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.presentation.drawings import draw_scene
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import find_pictures, open_picture, save_picture
from neuro_sym_vqa.scene.vocabulary import CLEVR
from neuro_sym_vqa.storage.files import read_json


def detect(
    paths: Annotated[
        list[Path] | None, Argument(help="Pictures, or folders of them. Default: the pictures of --data.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the scenes to this JSON file, in CLEVR's format.")
    ] = None,
    draw: Annotated[
        Path | None,
        Option(metavar="DIR", help="Draw the objects on each picture, and save the drawings in this folder."),
    ] = None,
    detector: options.DetectorByPicture = None,
    data: options.Data = None,
    split: options.Split = None,
    vocabulary: options.VocabularyFile = None,
    limit: options.Limit = None,
    device: options.Device = "auto",
    json: options.Json = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Find the objects in pictures."""
    dataset = options.open_data(data, split, None, vocabulary) if data or not paths else None
    images = find_pictures(paths) if paths else list(dataset.images.values() if dataset else ())
    images = images[:limit]
    _check_pictures(images, draw, dataset)
    check_format(out, ".json")
    names = _picture_names(images, None if paths else dataset)
    drawings = {image: draw / _drawing_name(names[image]) for image in images} if draw else {}
    if rank() == 0:
        check_outputs(
            [out, *drawings.values()], [vocabulary, *images, *inputs_of(dataset, detector or DETECTOR)], overwrite
        )
    if not detector and dataset and dataset.scene_files and CLEVR.shares_a_class(dataset.vocabulary):
        detector = DETECTOR  # The true scenes show that the pictures are of CLEVR's objects.
    pipeline = Pipeline(detector, data=dataset, vocabulary=options.vocabulary_in(vocabulary), device=device)
    detected = pipeline.detect_all(images, lambda error: note(f"Left out: {error}"))
    if rank() > 0:
        return
    scene_count = 0

    def scenes() -> Iterator[SceneGraph]:
        """Yield each picture's scene, and draw it if that was asked for. Pictures without one are skipped."""
        nonlocal scene_count
        for index, image in enumerate(images):
            if scene := next(detected):
                scene_count += 1
                if scene.warning:
                    note(f"Warning: {names[image]}: {scene.warning}.")
                if draw:
                    save_picture(draw_scene(open_picture(image), scene), drawings[image])
                    record_output(drawings[image])
                yield replace(scene, image=names[image], image_index=index_from_clevr_name(image.name, index))
        if not scene_count:
            raise NsvqaError(f"None of the {len(images)} pictures gave a scene, so nothing was written.")

    if out or json:
        with tempfile.TemporaryDirectory() as scratch:
            file = out or Path(scratch) / "scenes.json"
            to_write = scenes() if detector else _with_one_vocabulary(list(scenes()))
            write_scenes(file, to_write, dataset.split if dataset and not paths else _split_of(images))
            if out:
                record_output(out)
            if json:
                show_json(read_json(file))
    else:
        for scene in scenes():
            listing = ", ".join(scene.objects[i].name for i in scene.evident())
            say(f"{scene.image}: {listing or 'no objects'}")
    if out:
        note(f"Wrote {scene_count:,} {'scene' if scene_count == 1 else 'scenes'} to {out}.")
    if scene_count < len(images):
        note(f"{len(images) - scene_count} of {len(images)} pictures gave no scene. The rest are done.")


def _with_one_vocabulary(scenes: list[SceneGraph]) -> list[SceneGraph]:
    """Return the scenes with one vocabulary, as a file needs: among photographs, a render's objects go by shape."""
    if len({scene.detector for scene in scenes}) == 1:
        return scenes
    return [
        replace(scene, objects=tuple(replace(thing, name=thing.noun) for thing in scene.objects)) for scene in scenes
    ]


def _picture_names(images: list[Path], dataset: Dataset | None) -> dict[Path, str]:
    """Return each picture's name: the data set's if one is given, and otherwise a distinct one made from its path."""
    if dataset:
        return {image: name for name, image in dataset.images.items()}
    absolute_paths = [os.path.abspath(image) for image in images]  # noqa: PTH100
    return dict(zip(images, distinct_names(absolute_paths), strict=True))


def _drawing_name(name: str) -> str:
    return name if name.lower().endswith(".png") else f"{name}.png"


def _split_of(images: list[Path]) -> str | None:
    """Return the split in the pictures' CLEVR names, if they agree. CLEVR's question generator needs one."""
    splits = {split_from_clevr_name(image.name) for image in images}
    return splits.pop() if len(splits) == 1 else None


def _check_pictures(images: list[Path], draw: Path | None, dataset: Dataset | None) -> None:
    """Raise `NsvqaError` if there are no pictures, or if the drawings would replace them."""
    if not images:
        raise NsvqaError("The data set has no pictures in this split. Check --data and --split.")
    folders = {image.parent for image in (*images, *(dataset.images.values() if dataset else ()))}
    if draw and draw.resolve() in {folder.resolve() for folder in folders}:
        raise NsvqaError(f"--draw {draw} would replace the pictures themselves. Name another folder.")
