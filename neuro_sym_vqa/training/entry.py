"""`train`, the entry point for training any reasoner or detector."""

from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from uuid import uuid4

from neuro_sym_vqa.backends.devices import keep_freed_memory, process_group, rank
from neuro_sym_vqa.backends.loaded_detector import LoadedDetector
from neuro_sym_vqa.backends.plugins import DetectedScenes, LoadOptions, TrainingJob
from neuro_sym_vqa.backends.registry import Registry, split_spec
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.fingerprints import pack_fingerprints, picture_fingerprints, unpack_fingerprints
from neuro_sym_vqa.datasets.picture_names import ByImage
from neuro_sym_vqa.defaults import TRUE_SCENES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.generation.automatic_splits import (
    MIN_TRAINING_PICTURES,
    check_can_generate,
    single_class_message,
    training_subset,
)
from neuro_sym_vqa.models.checkpoints import LAST, read_training_fingerprints
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.storage.files import digest
from neuro_sym_vqa.training.run_lock import lock_run_folder


def train(
    out: Path | str,
    *,
    reasoner: str | None = None,
    detector: str | None = None,
    data: Sequence[Dataset] = (),
    config: Path | str | None = None,
    overrides: Sequence[str] = (),
    resume: bool = False,
    max_minutes: float | None = None,
    limit: int | None = None,
    seed: int = 0,
    vocabulary: Vocabulary | None = None,
    device: str = "auto",
    registry: Registry | None = None,
) -> None:
    """Train a reasoner or a detector, as `nsvqa train` does.

    Name one of `reasoner` and `detector` to train it. Name both to train the reasoner on that detector's scenes. Then
    use the result as `NAME=OUT`, such as "rn=runs/mine".

    Args:
        out: The run's folder, for the checkpoints and the log. It must be empty or absent, unless `resume` is set.
        reasoner: The reasoner to train, as `NAME`, or as `NAME=PATH` to start from those weights.
        detector: The detector, in the same form.
        data: The data sets to learn from. A reasoner generates questions for one that has none, and generates its
            scenes too if there is no data set.
        config: A config file, or the name of a shipped config. It need hold only what differs from the default.
        overrides: Changes to the config, such as "training.steps=100".
        resume: Whether to continue the run in `out` from its last checkpoint.
        max_minutes: If set, the schedule is fitted to this time and not to a number of steps.
        limit: If set, the most examples to take from each data set: questions for a reasoner, pictures for a detector.
        seed: The seed for the initial weights and the batches. A resumed run keeps its own.
        vocabulary: The vocabulary to train with. The default is the data's, or else CLEVR's.
        device: "auto", "cpu", "cuda" or "mps".
        registry: The plugins to choose from. The default is the installed ones.

    Raises:
        NsvqaError: The plugin cannot be trained, the config or the data is unusable, `out` is in use, or the loss
            becomes NaN.
    """
    spec = reasoner or detector
    if not spec:
        raise NsvqaError("Say what to train: --reasoner rn, or --detector mmdet.")
    if max_minutes is not None and not max_minutes > 0:
        raise NsvqaError("--max-minutes must be more than 0.")
    registry = registry or Registry()
    name, start_from = split_spec(spec)
    plugin = registry.reasoner(name) if reasoner else registry.detector(name)
    if plugin.train is None:
        raise NsvqaError(f"{name} has nothing to train. `nsvqa plugins` shows which plugins do.")
    vocabulary = _merge_vocabularies(vocabulary or (data[0].vocabulary if data else CLEVR), data)

    weights = Path(out, LAST) if resume else start_from
    seen_pictures = read_training_fingerprints(weights) if weights else None
    # A run that has no fingerprints began on every picture that has a question, and must resume on the same.
    keeps_all_pictures = resume and seen_pictures is None
    data = [dataset if keeps_all_pictures and dataset.has_questions else training_subset(dataset) for dataset in data]
    _check_questions_can_be_generated(data, vocabulary, is_required=bool(reasoner))

    detected = None
    if reasoner and detector is not None and detector != TRUE_SCENES:
        detected = _detected_scenes(detector, LoadOptions(vocabulary=vocabulary, device=device, registry=registry))
    if not resume:
        seen_pictures = _fingerprint_pictures(data, seen_pictures, limit, for_reasoner=bool(reasoner))
    job = TrainingJob(
        out=Path(out),
        datasets=tuple(data),
        vocabulary=vocabulary,
        config=str(config) if config else None,
        overrides=tuple(overrides),
        start_from=start_from,
        detected=detected,
        resume=resume,
        max_minutes=max_minutes,
        limit=limit,
        seed=seed,
        device=device,
        learnt_from=seen_pictures,
        generate=next((record.generate for record in registry.formats.values() if record.generate), None),
    )
    keep_freed_memory()
    with lock_run_folder(job.out, resume, leads=rank() == 0), process_group(device):
        plugin.train(job)


def _check_questions_can_be_generated(data: Sequence[Dataset], vocabulary: Vocabulary, is_required: bool) -> None:
    """Check that each data set without questions can be given some. If not, raise if `is_required`, or else warn."""
    for dataset in data:
        if dataset.has_questions:
            continue
        if is_required:
            check_can_generate(dataset, list(dataset.scenes.values()), vocabulary, MIN_TRAINING_PICTURES)
        elif reason := single_class_message(dataset, vocabulary):
            log.warning("%s Only the detector can be trained without.", reason)


def _fingerprint_pictures(data: Sequence[Dataset], earlier: str | None, limit: int | None, for_reasoner: bool) -> str:
    """Return the packed fingerprints of a run's pictures, together with the `earlier` ones of its starting weights."""
    seen = unpack_fingerprints(earlier or "")
    for dataset in data:
        if dataset.has_questions and (for_reasoner or not dataset.scene_files):
            questions = dataset.questions_to_answer[: limit if for_reasoner else None]
        else:
            questions = [Question("", name) for name in dataset.scenes if for_reasoner or name in dataset.images]
        pictures = progress(dict.fromkeys(map(dataset.image_of, questions)), "Noting pictures", unit=" pictures")
        seen.update(*picture_fingerprints(dataset, pictures))
    return pack_fingerprints(seen)


def _merge_vocabularies(vocabulary: Vocabulary, data: Sequence[Dataset]) -> Vocabulary:
    """Return the vocabulary with the words of every data set. One that is closed must have all the classes."""
    merged = reduce(Vocabulary.joined, (dataset.vocabulary for dataset in data), vocabulary)
    vocabulary.check_admits(merged)
    if any(dataset.vocabulary.is_closed and dataset.vocabulary.classes != merged.classes for dataset in data):
        raise NsvqaError("The data sets have different vocabularies. Name one with --vocabulary.")
    return merged


def _detected_scenes(spec: str, options: LoadOptions) -> DetectedScenes:
    """Return the detector `spec` as a source of training scenes."""
    detector = LoadedDetector(spec, options)

    def detect(data: Dataset) -> Mapping[str, SceneGraph]:
        images = list(dict.fromkeys(map(data.image_of, data.questions)))
        detector.fill_cache_in_parallel(images)
        return ByImage((data.name_of(image), scene) for image, scene in detector.scenes_by_image(images).items())

    # A detector without a fingerprint is identified by its file, or else by a random key that matches no cache entry.
    source = detector.options.source
    fallback_key = digest(source) if source and source.is_file() else uuid4().hex
    return DetectedScenes(detector.key or fallback_key, detect)
