"""A closed vocabulary refuses what it does not list, and a scene says for itself whether its names are free."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from neuro_sym_vqa.evaluation.object_matches import Matching
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict
from neuro_sym_vqa.training.entry import _merge_vocabularies

OPEN = vqa.Vocabulary(names=("person", "helmet"), color=("white",))
CLOSED = replace(OPEN, closed=True)


def scene_with(name, **facts):
    return vqa.SceneGraph.from_objects("a.png", [vqa.SceneObject(name=name, box=(0, 0, 9, 9), **facts)])


def dataset_of(folder, scene, vocabulary=None):
    vqa.write_scenes(folder / "scenes.json", [scene])
    return vqa.Dataset(folder, vocabulary=vocabulary)


def test_closed_is_stored_only_where_it_is_set():
    assert vocabulary_from_dict(CLOSED.to_dict()) == CLOSED != OPEN
    assert OPEN.joined(CLOSED).closed and repr(CLOSED).endswith("closed=True)")
    assert "closed" not in f"{vqa.CLEVR}{vqa.CLEVR.to_dict()}{OPEN}{OPEN.to_dict()}"
    assert vqa.CLEVR.is_closed and not vqa.CLEVR.covering([scene_with("dog")]).is_closed


@pytest.mark.parametrize(("scene", "word"), [(scene_with("dog"), "dog"), (scene_with("helmet", color="red"), "red")])
def test_a_data_set_may_not_add_to_it(tmp_path, scene, word):
    assert word in dataset_of(tmp_path, scene, OPEN).vocabulary.meanings
    with pytest.raises(vqa.NsvqaError, match=word):
        len(dataset_of(tmp_path, scene, CLOSED).scenes)


def test_a_file_without_names_is_closed_on_the_data_sets(tmp_path):
    (tmp_path / "vocabulary.yaml").write_text("closed: true")
    vocabulary = dataset_of(tmp_path, scene_with("dog")).vocabulary
    assert (vocabulary.names, vocabulary.closed) == (("dog",), True)


def test_a_detector_may_not_add_to_it(tmp_path):
    def pipeline(vocabulary, name):
        detector = SimpleNamespace(
            detect=lambda _: [scene_with(name)], vocabulary=vqa.Vocabulary.of_classes(["person", "dog"])
        )
        registry = vqa.Registry()
        registry.detectors["mine"] = vqa.DetectorPlugin("mine", "", lambda _: detector)
        return vqa.Pipeline("mine", "rules", vocabulary=vocabulary, registry=registry)

    Image.new("RGB", (32, 32)).save(picture := tmp_path / "a.png")
    assert pipeline(OPEN, "dog").ask(picture, "Is there a dog?").value == "yes"
    assert pipeline(CLOSED, "person").ask(picture, "Is there a person?").value == "yes"
    assert pipeline(CLOSED, "person").vocabulary == CLOSED
    with pytest.raises(vqa.NsvqaError, match="found a dog, which the vocabulary lacks"):
        pipeline(CLOSED, "dog").detect(picture)


def test_rules_refuse_a_scene_with_another_class():
    assert vqa.Rules("there is no person", OPEN).check(scene_with("dog"))
    assert vqa.Rules("there is no person", CLOSED).check(scene_with("Helmet"))
    with pytest.raises(vqa.NsvqaError, match="dog"):
        vqa.Rules("there is no person", CLOSED).check(scene_with("dog"))


@pytest.mark.parametrize("vocabulary", [vqa.CLEVR, CLOSED])
def test_a_step_with_a_misspelt_relation_is_refused(vocabulary):
    steps = Step("scene", ()), Step("unique", (), (0,)), Step("relate", ("lft",), (1,)), Step("count", (), (2,))
    with pytest.raises(vqa.NsvqaError, match="Did you mean 'left'"):
        vqa.Program(steps, vocabulary)


def test_closed_data_sets_are_trained_on_together_only_if_their_classes_agree():
    def merged(*vocabularies):
        return _merge_vocabularies(vocabularies[0], [SimpleNamespace(vocabulary=each) for each in vocabularies])

    dogs = vqa.Vocabulary(names=("dog",))
    assert repr(merged(vqa.CLEVR, vqa.CLEVR)) == repr(vqa.CLEVR)
    assert merged(OPEN, dogs).names == ("person", "helmet", "dog")
    assert merged(CLOSED, CLOSED.extended([], ["on"])).relations == ("on",)
    for pair in ((dogs, CLOSED), (dogs, vqa.CLEVR), (vqa.CLEVR, replace(vqa.CLEVR, color=("pink",)))):
        with pytest.raises(vqa.NsvqaError, match="different vocabularies"):
            merged(*pair)


@pytest.mark.parametrize(
    ("embedded_by", "free_names", "is_free"),
    [(None, None, False), ("a model", None, True), ("a model", False, False), (None, True, True)],
)
def test_a_scene_says_whether_its_names_are_free(tmp_path, embedded_by, free_names, is_free):
    scene = replace(scene_with("man"), embedded_by=embedded_by, free_names=free_names)
    data = dataset_of(tmp_path, scene)
    assert data.scenes["a.png"].free_names is free_names
    assert data.vocabulary.free_text == OPEN.covering([scene]).free_text == is_free
    assert bool(Matching(scene_with("person"), scene).hits) == is_free
