"""Training a reasoner or a detector."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from uuid import uuid4

from neuro_sym_vqa.backends.devices import keep_freed_memory, process_group, rank
from neuro_sym_vqa.backends.loaded_detector import Detection
from neuro_sym_vqa.backends.plugins import DetectedScenes, LoadOptions, TrainingJob
from neuro_sym_vqa.backends.registry import Registry, split_spec
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.fingerprints import fingerprints, packed, unpacked
from neuro_sym_vqa.datasets.picture_names import ByImage
from neuro_sym_vqa.defaults import TRUE_SCENES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.generation.automatic_splits import FEWEST_PICTURES, check_askable, too_plain, training_part
from neuro_sym_vqa.models.checkpoints import LAST, claimed, learnt_from
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.storage.files import digest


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
    """Train `reasoner` into the folder `out`, on `detector`'s scenes if both are named; or train `detector`.

    NAME=PATH starts from those weights. A reasoner generates the questions, or all the data, that it is not given.
    """
    if not (spec := reasoner or detector):
        raise NsvqaError("Say what to train: --reasoner rn, or --detector mmdet.")
    if max_minutes is not None and not max_minutes > 0:
        raise NsvqaError("--max-minutes must be more than 0.")
    registry = registry or Registry()
    name, start_from = split_spec(spec)
    plugin = registry.reasoner(name) if reasoner else registry.detector(name)
    if plugin.train is None:
        raise NsvqaError(f"{name} has nothing to train. `nsvqa plugins` shows which plugins do.")
    vocabulary = _shared(vocabulary or (data[0].vocabulary if data else CLEVR), data)
    weights = Path(out, LAST) if resume else start_from
    earlier = learnt_from(weights) if weights else None
    is_unrecorded = resume and earlier is None  # such a run began on every picture that has a question
    data = [own if is_unrecorded and own.has_questions else training_part(own) for own in data]
    for own in (own for own in data if not own.has_questions):
        if reasoner:
            check_askable(own, [*own.scenes.values()], vocabulary, FEWEST_PICTURES)
        elif why := too_plain(own, vocabulary):
            log.warning("%s Only the detector can be trained without.", why)
    options = LoadOptions(vocabulary=vocabulary, device=device, registry=registry)
    job = TrainingJob(
        out=Path(out),
        datasets=tuple(data),
        vocabulary=vocabulary,
        config=str(config) if config else None,
        overrides=tuple(overrides),
        start_from=start_from,
        detected=_detected(detector, options) if reasoner and detector not in (None, TRUE_SCENES) else None,
        resume=resume,
        max_minutes=max_minutes,
        limit=limit,
        seed=seed,
        device=device,
        learnt_from=earlier if resume else _record(data, earlier, limit, by_questions=bool(reasoner)),
        generate=next((own.generate for own in registry.formats.values() if own.generate), None),
    )
    keep_freed_memory()
    with claimed(job.out, resume, leads=rank() == 0), process_group(device):
        plugin.train(job)


def _record(data: Sequence[Dataset], earlier: str | None, limit: int | None, by_questions: bool) -> str:
    """Return the fingerprints of the pictures that a run is given, with those that its weights have seen before."""
    found = unpacked(earlier or "")
    for own in data:
        if own.has_questions and (by_questions or not own.scene_files):
            questions = own.questions_to_answer[: limit if by_questions else None]
        else:
            questions = [Question("", name) for name in own.scenes if by_questions or name in own.images]
        pictures = progress(dict.fromkeys(map(own.image_of, questions)), "Noting pictures", unit=" pictures")
        found.update(*fingerprints(own, pictures))
    return packed(found)


def _shared(vocabulary: Vocabulary, data: Sequence[Dataset]) -> Vocabulary:
    """Data sets of named objects pool their words."""
    for own in (part.vocabulary for part in data):
        if own.names:
            vocabulary = vocabulary.joined(own)
        elif own != vocabulary:
            raise NsvqaError("The data sets have different vocabularies. Name one with --vocabulary.")
    return vocabulary


def _detected(spec: str | None, options: LoadOptions) -> DetectedScenes:
    detection = Detection(spec or "", options)

    def detect(data: Dataset) -> Mapping[str, SceneGraph]:
        images = list(dict.fromkeys(map(data.image_of, data.questions)))
        detection.share_out(images)
        return ByImage((data.name_of(image), scene) for image, scene in detection.found(images).items())

    source = detection.options.source
    stored = digest(source) if source and source.is_file() else uuid4().hex
    return DetectedScenes(detection.key or stored, detect)
