"""`nsvqa generate questions`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.terminal import note
from neuro_sym_vqa.datasets.questions import write_questions
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.generation.automatic_splits import check_askable
from neuro_sym_vqa.generation.builtin_templates import named_templates
from neuro_sym_vqa.generation.dataset_copy import copied
from neuro_sym_vqa.generation.questions import generate_questions
from neuro_sym_vqa.runtime.progress import progress


def questions(
    data: Annotated[Path, Option(metavar="ROOT", help="The data set whose scenes to use.")],
    split: o.Split = None,
    out: Annotated[
        Path | None, Option(metavar="ROOT", help="Write a whole data set here. Default: the questions, in --data.")
    ] = None,
    templates: Annotated[
        list[str] | None, Option(metavar="DIR", help="Templates in CLEVR's format, or `builtin`. May be repeated.")
    ] = None,
    per_scene: Annotated[int, Option(min=1, metavar="N", help="Questions for each scene.")] = 10,
    probes: Annotated[
        bool, Option("--probes", help="Add each one's negation, mirror image and parts, and a false premise.")
    ] = False,
    idle_relations: Annotated[
        float, Option(min=0, max=1, metavar="SHARE", help="Let this share of relations do no work.")
    ] = 0.0,
    vocabulary: o.VocabularyFile = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Use only the first N scenes.")] = None,
    seed: o.Seed = 0,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace what is already there.")] = False,
) -> None:
    """Write questions with programs and answers."""
    dataset = o.open_data(data, split, None, vocabulary)
    if not (scenes := [*dataset.scenes.values()][:limit]):
        raise NsvqaError(f"{dataset.root} has no {dataset.split} scenes. Label some, or run `nsvqa generate scenes`.")
    check_askable(dataset, scenes, dataset.vocabulary, 1)
    chosen = named_templates(templates or ["builtin"], dataset.vocabulary)
    for name, own, file in copied(dataset, scenes, out, overwrite):
        made = generate_questions(
            progress(own, "Asking", unit=" scenes"),
            per_scene=per_scene,
            idle_relations=idle_relations,
            templates=chosen,
            seed=seed,
            vocabulary=dataset.vocabulary,
            probes=probes,
        )
        count = write_questions(file, made, name)
        note(f"Wrote {count:,} questions to {file}.")
        if count < per_scene * len(own):
            note(f"That is fewer than {per_scene} a scene: some scenes settle no more with these templates.")
