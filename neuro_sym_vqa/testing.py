"""Contract tests for plugin authors. Call one from a test of your own."""

from dataclasses import replace

from neuro_sym_vqa.backends.loaded_detector import LoadedDetector
from neuro_sym_vqa.backends.loaded_reasoner import LoadedReasoner
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.scenes import scene_from_json, scene_to_json
from neuro_sym_vqa.programs.answer import canonical_answer, normalise_answer
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph

__all__ = ["check_detector", "check_reasoner"]


def _require(holds: bool, rule: str) -> None:
    if not holds:
        raise AssertionError(rule)


def check_detector(spec: str, registry: Registry | None = None) -> None:
    """Check that a detector keeps the `Detector` contract, on three pictures of the bundled sample.

    Each picture must get one scene, in order and named after its file. A scene must not depend on its batch and must be
    storable. Scores must be from 0 to 1, and objects without names must use CLEVR's attribute values.

    Args:
        spec: The detector, as `NAME` or `NAME=PATH`.
        registry: The plugins to choose from. The default is the installed ones.

    Raises:
        AssertionError: The detector breaks a rule, which the message states.
    """
    data = Dataset.sample()
    detector = LoadedDetector(spec, LoadOptions(dataset=data, device="cpu", registry=registry)).detector
    images = list(data.images.values())[:3]
    _require(not detector.detect([]), "No pictures must give no scenes.")
    scenes = detector.detect(images)
    _require(len(scenes) == len(images), "There must be one scene for each picture.")
    for image, scene in zip(images, scenes, strict=True):
        (alone,) = detector.detect([image])
        if scene is None or alone is None:
            raise AssertionError("Every picture of the sample must give a scene.")
        _require(scene.image == image.name, "A scene's `image` must be its picture's file name, in order.")
        names = [obj.name for obj in scene.objects]
        _require(names == [obj.name for obj in alone.objects], "A scene must not depend on its batch.")
        _require(all(map(data.vocabulary.admits, scene.objects)), "Attribute values must come from the vocabulary.")
        _require(all(0 <= (obj.score or 0) <= 1 for obj in scene.objects), "Scores must be from 0 to 1.")
        stored = scene_from_json(scene_to_json(scene))
        _require(stored.relations == scene.relations, "A scene must hold plain tuples, so that it can be stored.")


def check_reasoner(spec: str, registry: Registry | None = None) -> None:
    """Check that a reasoner keeps the `Reasoner` contract.

    It is run on questions of the bundled sample, on scenes of 0, 1 and 30 objects, and on nonsense and empty text. Each
    question must get one answer, which must be repeatable, independent of its batch and in CLEVR's spelling. A
    confidence must be from 0 to 1.

    Args:
        spec: The reasoner, as `NAME` or `NAME=PATH`.
        registry: The plugins to choose from. The default is the installed ones.

    Raises:
        AssertionError: The reasoner breaks a rule, which the message states.
    """
    data = Dataset.sample()
    reasoner = LoadedReasoner(spec, LoadOptions(dataset=data, device="cpu", registry=registry)).reasoner
    pairs = _reasoner_inputs(data)
    _require(not reasoner.answer([], []), "No questions must give no answers.")
    answers = reasoner.answer([scene for scene, _ in pairs], [question for _, question in pairs])
    _require(len(answers) == len(pairs), "There must be one answer for each question.")
    for (scene, question), answer in zip(pairs, answers, strict=True):
        value = normalise_answer(answer, data.vocabulary).value
        _require(value is None or value == canonical_answer(value), "Answers must be in CLEVR's spelling.")
        _require(0 <= (answer.confidence or 0) <= 1, "A confidence must be from 0 to 1, and never NaN.")
        (alone,) = reasoner.answer([replace(scene)], [question])
        _require(alone.value == answer.value, "An answer must not depend on its batch, or on chance.")


def _reasoner_inputs(data: Dataset) -> list[tuple[SceneGraph, Question]]:
    """Return every 16th question of the sample with its scene, followed by the edge cases."""
    pairs = []
    for question in data.questions[::16]:
        image = data.image_of(question)
        pairs.append((data.scenes[image.name], Question(question.text, str(image))))
    first_image = str(data.image_of(data.questions[0]))
    objects = [obj for scene in data.scenes.values() for obj in scene.objects]
    texts = ("How many cubes are there?", "What color is the ball?", "Is the zorp blicket?", "")
    for count in (0, 1, 30):
        scene = SceneGraph.from_objects("odd.png", objects[:count])
        pairs += [(scene, Question(text, first_image)) for text in texts]
    return pairs
