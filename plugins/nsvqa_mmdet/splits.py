"""Splitting a run's pictures into those that it learns from and those that it holds out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from neuro_sym_vqa import Dataset, NsvqaError, Question, TrainingJob
from neuro_sym_vqa.nn import Run
from neuro_sym_vqa.toolkit.datasets import ByImage
from neuro_sym_vqa.toolkit.files import digest

Labelled = tuple[Path, Any]
"""A picture with its scene, or with its answered questions."""


def split_pictures(job: TrainingJob, max_held_out: int, by_answers: bool) -> tuple[list[Labelled], list[Labelled]]:
    """Return the pictures to learn from, and up to a tenth of each data set to validate on.

    With `by_answers`, each picture comes with its answered questions in place of its scene.
    """
    examples: list[Labelled] = []
    held_out: list[Labelled] = []
    for data in job.datasets:
        labels: Mapping[str, Any] = _answered_questions(data) if by_answers else data.scenes
        paired = [(path, labels[name]) for name, path in data.images.items() if name in labels][: job.limit]
        paired.sort(key=lambda pair: Run.held_out_order(pair[0].name if by_answers else pair[1].image))
        if len(paired) < 2:
            wanted = "answered questions" if by_answers else "scenes"
            raise NsvqaError(f"{data.root} needs at least two {data.split} pictures that have {wanted}.")
        held_out_count = max(1, min(max_held_out, len(paired) // 10))
        held_out += paired[:held_out_count]
        examples += paired[held_out_count:]
    if not examples:
        raise NsvqaError("A detector trains on pictures. Pass --data; `nsvqa generate` can make some.")
    if not (by_answers or any(scene.objects for _, scene in examples)):
        raise NsvqaError("The pictures to train on have no boxes. Label objects in ten pictures or more.")
    return examples, held_out


def pictures_key(job: TrainingJob, examples: Sequence[Labelled], by_answers: bool) -> str:
    """Return a digest of a run's data, by which a resumed run notices other data.

    Pictures count by name and file size, since reading 70,000 of them takes minutes and a copy has other dates.
    """
    pictures = [(path.name, path.stat().st_size) for path, _ in examples]
    files = (file for data in job.datasets for file in ([data.questions_file] if by_answers else data.scene_files))
    return digest(job.vocabulary, pictures, *files)


def _answered_questions(data: Dataset) -> Mapping[str, list[Question]]:
    """Return each picture's questions that have an answer and no fault."""
    groups: dict[str, list[Question]] = {}
    for question in data.questions_to_answer:
        if question.answer is not None and not question.fault:
            groups.setdefault(data.name_of(data.image_of(question)), []).append(question)
    return ByImage(groups.items())
