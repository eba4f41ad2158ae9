"""`nsvqa generate questions`. The other `generate` commands are in the plugin `nsvqa_clevr`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.terminal import note
from neuro_sym_vqa.datasets.questions import write_questions
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.generation.automatic_splits import check_can_generate
from neuro_sym_vqa.generation.builtin_templates import load_templates
from neuro_sym_vqa.generation.dataset_copy import copy_dataset
from neuro_sym_vqa.generation.questions import generate_questions
from neuro_sym_vqa.runtime.progress import progress


def questions(
    data: Annotated[Path, Option(metavar="ROOT", help="The data set whose scenes to ask about.")],
    split: options.Split = None,
    out: Annotated[
        Path | None,
        Option(metavar="ROOT", help="Write a new data set to this folder. Default: add the questions to --data."),
    ] = None,
    templates: Annotated[
        list[str] | None,
        Option(
            metavar="DIR",
            help="A folder of question templates in CLEVR's format, or `builtin` (the default). May be repeated.",
        ),
    ] = None,
    per_scene: Annotated[int, Option(min=1, metavar="N", help="How many questions to write for each scene.")] = 10,
    probes: Annotated[
        bool,
        Option(
            "--probes", help="Test consistency: add each question's negation, mirror image, parts and a false premise."
        ),
    ] = False,
    idle_relations: Annotated[
        float,
        Option(
            min=0,
            max=1,
            metavar="FRACTION",
            help="The fraction of relations, from 0 to 1, that may be redundant in their question.",
        ),
    ] = 0.0,
    vocabulary: options.VocabularyFile = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Use only the first N scenes.")] = None,
    seed: options.Seed = 0,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace existing output files.")] = False,
) -> None:
    """Generate questions about a data set's scenes, with their programs and answers."""
    dataset = options.open_data(data, split, None, vocabulary)
    if not (scenes := [*dataset.scenes.values()][:limit]):
        raise NsvqaError(f"{dataset.root} has no {dataset.split} scenes. Label some, or run `nsvqa generate scenes`.")
    check_can_generate(dataset, scenes, dataset.vocabulary, 1)
    loaded_templates = load_templates(templates or ["builtin"], dataset.vocabulary)
    for split_name, split_scenes, file in copy_dataset(dataset, scenes, out, overwrite):
        generated = generate_questions(
            progress(split_scenes, "Asking", unit=" scenes"),
            per_scene=per_scene,
            idle_relations=idle_relations,
            templates=loaded_templates,
            seed=seed,
            vocabulary=dataset.vocabulary,
            probes=probes,
        )
        count = write_questions(file, generated, split_name)
        note(f"Wrote {count:,} questions to {file}.")
        if count < per_scene * len(split_scenes):
            note(f"That is fewer than {per_scene} a scene: these templates give no more for some scenes.")
