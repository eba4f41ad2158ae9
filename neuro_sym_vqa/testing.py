"""Contract tests for plugin authors. Call one from a test of your own; it raises `AssertionError`."""

from dataclasses import replace

from neuro_sym_vqa.backends.loaded_detector import Detection
from neuro_sym_vqa.backends.loaded_reasoner import Reasoning
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.scenes import scene_from_json, scene_to_json
from neuro_sym_vqa.programs.answer import normalised, spell
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph

__all__ = ["check_detector", "check_reasoner"]


def _require(holds: bool, rule: str) -> None:
    if not holds:
        raise AssertionError(rule)


def check_detector(spec: str, registry: Registry | None = None) -> None:
    """Run the detector NAME[=PATH] on pictures of the sample."""
    data = Dataset.sample()
    detector = Detection(spec, LoadOptions(dataset=data, device="cpu", registry=registry)).detector
    images = list(data.images.values())[:3]
    _require(not detector.detect([]), "No pictures must give no scenes.")
    scenes = detector.detect(images)
    _require(len(scenes) == len(images), "There must be one scene for each picture.")
    for image, scene in zip(images, scenes, strict=True):
        (alone,) = detector.detect([image])
        if scene is None or alone is None:
            raise AssertionError("Every picture of the sample must give a scene.")
        _require(scene.image == image.name, "A scene's `image` must be its picture's file name, in order.")
        names = [thing.name for thing in scene.objects]
        _require(names == [thing.name for thing in alone.objects], "A scene must not depend on its batch.")
        known = all(thing.is_named or data.vocabulary.has_class(thing) for thing in scene.objects)
        _require(known, "Attribute values must come from the vocabulary.")
        _require(all(0 <= (thing.score or 0) <= 1 for thing in scene.objects), "Scores must be from 0 to 1.")
        stored = scene_from_json(scene_to_json(scene))
        _require(stored.relations == scene.relations, "A scene must hold plain tuples, so that it can be stored.")


def check_reasoner(spec: str, registry: Registry | None = None) -> None:
    """Run the reasoner NAME[=PATH] on the sample, on scenes of 0, 1 and 30 objects, and on odd text."""
    data = Dataset.sample()
    reasoner = Reasoning(spec, LoadOptions(dataset=data, device="cpu", registry=registry)).reasoner
    pairs = [
        (data.scenes[data.image_of(q).name], Question(q.text, str(data.image_of(q)))) for q in data.questions[::16]
    ]
    things = [thing for scene in data.scenes.values() for thing in scene.objects]
    for count in (0, 1, 30):
        scene = SceneGraph.from_objects("odd.png", things[:count])
        texts = ("How many cubes are there?", "What color is the ball?", "Is the zorp blicket?", "")
        pairs += [(scene, Question(text, pairs[0][1].image)) for text in texts]
    _require(not reasoner.answer([], []), "No questions must give no answers.")
    answers = reasoner.answer([scene for scene, _ in pairs], [question for _, question in pairs])
    _require(len(answers) == len(pairs), "There must be one answer for each question.")
    for (scene, question), answer in zip(pairs, answers, strict=True):
        _require(
            (value := normalised(answer, data.vocabulary).value) is None or value == spell(value),
            "Answers must be in CLEVR's spelling.",
        )
        _require(0 <= (answer.confidence or 0) <= 1, "A confidence must be from 0 to 1, and never NaN.")
        (alone,) = reasoner.answer([replace(scene)], [question])
        _require(alone.value == answer.value, "An answer must not depend on its batch, or on chance.")
