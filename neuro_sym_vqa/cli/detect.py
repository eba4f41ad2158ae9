"""`nsvqa detect`"""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from neuro_sym_vqa.backends.devices import rank
from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, inputs_of, record_output
from neuro_sym_vqa.cli.terminal import note, say, show_json
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.picture_names import distinct_names, index_in_name, split_in_name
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
    paths: Annotated[list[Path] | None, Argument(help="Pictures or folders. Default: those of --data.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the scenes in CLEVR's format.")] = None,
    draw: Annotated[Path | None, Option(metavar="DIR", help="Write annotated pictures here.")] = None,
    detector: o.DetectorByPicture = None,
    data: o.Data = None,
    split: o.Split = None,
    vocabulary: o.VocabularyFile = None,
    limit: o.Limit = None,
    device: o.Device = "auto",
    json: o.Json = False,
    overwrite: o.Overwrite = False,
) -> None:
    """Find the objects in pictures."""
    dataset = o.open_data(data, split, None, vocabulary) if data or not paths else None
    images = (find_pictures(paths) if paths else list(dataset.images.values() if dataset else ()))[:limit]
    _check(images, draw, dataset)
    check_format(out, ".json")
    if paths:
        names = dict(zip(images, distinct_names([os.path.abspath(image) for image in images]), strict=True))  # noqa: PTH100
    else:
        names = {image: name for name, image in dataset.images.items()} if dataset else {}
    drawings = {image: draw / _drawing_name(names[image]) for image in images} if draw else {}
    if rank() == 0:
        check_outputs(
            [out, *drawings.values()], [vocabulary, *images, *inputs_of(dataset, detector or DETECTOR)], overwrite
        )
    if not detector and dataset and dataset.scene_files and CLEVR.shares_a_class(dataset.vocabulary):
        detector = DETECTOR  # its true scenes say what its pictures are
    pipeline = Pipeline(detector, data=dataset, vocabulary=o.vocabulary_in(vocabulary), device=device)
    found = pipeline.detect_all(images, lambda error: note(f"Left out: {error}"))
    if rank() > 0:
        return
    done = 0

    def scenes() -> Iterator[SceneGraph]:
        nonlocal done
        for index, image in enumerate(images):
            if scene := next(found):
                done += 1
                if scene.warning:
                    note(f"Warning: {names[image]}: {scene.warning}.")
                if draw:
                    save_picture(draw_scene(open_picture(image), scene), drawings[image])
                    record_output(drawings[image])
                yield replace(scene, image=names[image], image_index=index_in_name(image.name, index))
        if not done:
            raise NsvqaError(f"None of the {len(images)} pictures gave a scene, so nothing was written.")

    if out or json:
        with tempfile.TemporaryDirectory() as scratch:
            file = out or Path(scratch) / "scenes.json"
            written = scenes() if detector else _of_one_kind(list(scenes()))
            write_scenes(file, written, dataset.split if dataset and not paths else _split_of(images))
            if out:
                record_output(out)
            if json:
                show_json(read_json(file))
    else:
        for scene in scenes():
            say(f"{scene.image}: {', '.join(scene.objects[i].name for i in scene.evident()) or 'no objects'}")
    if out:
        note(f"Wrote {done:,} scenes to {out}.")
    if done < len(images):
        note(f"{len(images) - done} of {len(images)} pictures gave no scene. The rest are done.")


def _of_one_kind(scenes: list[SceneGraph]) -> list[SceneGraph]:
    """A file has one vocabulary, so among photographs a render's objects are named by their shape."""
    if len({scene.detector for scene in scenes}) == 1:
        return scenes
    return [replace(s, objects=tuple(replace(o, name=o.noun) for o in s.objects)) for s in scenes]


def _drawing_name(name: str) -> str:
    return name if name.lower().endswith(".png") else f"{name}.png"


def _split_of(images: list[Path]) -> str | None:
    """The split that the pictures' official names spell. The official question generator needs one."""
    splits = {split_in_name(image.name) for image in images}
    return splits.pop() if len(splits) == 1 else None


def _check(images: list[Path], draw: Path | None, dataset: Dataset | None) -> None:
    if not images:
        raise NsvqaError("The data set has no pictures in this split. Check --data and --split.")
    folders = {image.parent for image in (*images, *(dataset.images.values() if dataset else ()))}
    if draw and draw.resolve() in {folder.resolve() for folder in folders}:
        raise NsvqaError(f"--draw {draw} would replace the pictures themselves. Name another folder.")
