"""`nsvqa export dataset` and `nsvqa export coco`: write labelled pictures and scenes for other tools."""

from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

from typer import Argument, Option

from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, inputs_of
from neuro_sym_vqa.cli.terminal import note
from neuro_sym_vqa.datasets.coco import export_coco
from neuro_sym_vqa.defaults import PLUGIN_EXPORTS
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.graph import summarize_warnings
from neuro_sym_vqa.scene.vocabulary import CLEVR
from neuro_sym_vqa.storage.atomic_files import atomic_folder, check_can_write


def dataset(
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write, which must be new or empty.")],
    project: options.Project = None,
) -> None:
    """Write the workbench's finished pictures as a data set.

    Only the pictures that are marked done are written. A copy in COCO's format is put beside the data set.
    """
    from neuro_sym_vqa.labelling.export import group_by_world, labelled_pictures, write_dataset
    from neuro_sym_vqa.labelling.project import DRAFT, Project

    with (
        closing(Project(project or options.default_project(), create=False)) as workbench_project,
        atomic_folder(out) as scratch,
    ):
        worlds = group_by_world([*labelled_pictures(workbench_project)])
        drafts = sum(picture.state == DRAFT for picture in workbench_project.pictures())
        subfolders = {name: name if len(worlds) > 1 else "" for name in worlds}
        left_out = {name: write_dataset(scratch / subfolders[name], pictures) for name, pictures in worlds.items()}
    for name, pictures in worlds.items():
        questions = sum(len(labelled.questions) for labelled in pictures) - len(left_out[name])
        note(f"Wrote {len(pictures):,} pictures and {questions:,} questions to {out / subfolders[name]}.")
        for sentence in left_out[name]:
            note(f"Left out an answer. {sentence} Correct it or keep it in the workbench.")
    if drafts:
        note(f"Left out {drafts:,} that have corrections or questions, and are not marked done.")


def coco(
    file: Annotated[Path | None, Argument(help="The scene file to convert. Default: the scenes of --data.")] = None,
    out: Annotated[Path, Option(metavar="FILE", help="The COCO file to write.")] = Path("coco.json"),
    data: options.Data = None,
    split: options.Split = None,
    vocabulary: options.VocabularyFile = None,
    limit: options.Limit = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the output file if it exists.")] = False,
) -> None:
    """Write each object's box and class in COCO's format."""
    check_can_write(out, overwrite)
    dataset = None if file else options.open_data(data, split, None, vocabulary)
    check_format(out, ".json")
    check_outputs([out], [file, vocabulary, *inputs_of(dataset)], overwrite)
    known_vocabulary = dataset.vocabulary if dataset else options.vocabulary_in(vocabulary)
    read_scenes = resolve_name(PLUGIN_EXPORTS["read_scenes"]).read_scenes
    scenes = (list(dataset.scenes.values()) if dataset else read_scenes(file, known_vocabulary))[:limit]
    if not scenes:
        raise NsvqaError("There are no scenes to export. Check the file, or --data and --split.")
    for line in summarize_warnings(scenes):
        note(line)
    export_coco(out, scenes, known_vocabulary or CLEVR)
    note(f"Wrote {sum(len(scene.objects) for scene in scenes):,} boxes on {len(scenes):,} images to {out}.")
