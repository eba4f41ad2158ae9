"""`nsvqa export`"""

from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

from typer import Argument, Option

from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, inputs_of
from neuro_sym_vqa.cli.terminal import note
from neuro_sym_vqa.datasets.coco import export_coco
from neuro_sym_vqa.defaults import PROVIDED
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.graph import warnings_on
from neuro_sym_vqa.scene.vocabulary import CLEVR
from neuro_sym_vqa.storage.atomic_files import check_vacant, new_folder


def dataset(
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")], project: o.Project = None
) -> None:
    """Write the pictures that are marked done in the workbench as a data set, with COCO's format beside it."""
    from neuro_sym_vqa.labelling.export import by_world, finished, write_dataset
    from neuro_sym_vqa.labelling.project import DRAFT, Project

    with closing(Project(project or o.default_project(), create=False)) as kept, new_folder(out) as scratch:
        worlds, drafts = by_world([*finished(kept)]), sum(picture.state == DRAFT for picture in kept.pictures())
        places = {name: name if len(worlds) > 1 else "" for name in worlds}
        left_out = {name: write_dataset(scratch / places[name], members) for name, members in worlds.items()}
    for name, members in worlds.items():
        questions = sum(len(member.questions) for member in members) - len(left_out[name])
        note(f"Wrote {len(members):,} pictures and {questions:,} questions to {out / places[name]}.")
        for sentence in left_out[name]:
            note(f"Left out an answer. {sentence} Correct it or keep it in the workbench.")
    if drafts:
        note(f"Left out {drafts:,} that have corrections or questions, and are not marked done.")


def coco(
    file: Annotated[Path | None, Argument(help="A scene file. Default: the scenes of --data.")] = None,
    out: Annotated[Path, Option(metavar="FILE", help="The COCO file to write.")] = Path("coco.json"),
    data: o.Data = None,
    split: o.Split = None,
    vocabulary: o.VocabularyFile = None,
    limit: o.Limit = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the file if it is there.")] = False,
) -> None:
    """Write each object's box and class in COCO's format."""
    check_vacant(out, overwrite)
    dataset = None if file else o.open_data(data, split, None, vocabulary)
    check_format(out, ".json")
    check_outputs([out], [file, vocabulary, *inputs_of(dataset)], overwrite)
    words = dataset.vocabulary if dataset else o.vocabulary_in(vocabulary)
    read_scenes = resolve_name(PROVIDED["read_scenes"]).read_scenes
    scenes = (list(dataset.scenes.values()) if dataset else read_scenes(file, words))[:limit]
    if not scenes:
        raise NsvqaError("There are no scenes to export. Check the file, or --data and --split.")
    for line in warnings_on(scenes):
        note(line)
    export_coco(out, scenes, words or CLEVR)
    note(f"Wrote {sum(len(scene.objects) for scene in scenes):,} boxes on {len(scenes):,} images to {out}.")
