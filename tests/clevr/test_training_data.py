"""The training set that is generated for a network that is given no data."""

import json
from random import Random

import numpy as np
import pytest

from neuro_sym_vqa import CLEVR, NsvqaError, Parser, Question, generate_questions, generate_scenes
from neuro_sym_vqa.models.config import load_config
from neuro_sym_vqa.models.encoded_inputs import UNKNOWN, Codebook
from neuro_sym_vqa.storage.files import read_yaml, shipped_config
from nsvqa_clevr.generator.relabelled_questions import relabel_questions
from nsvqa_clevr.generator.training_data import generate_training_data
from scenery import SCENE, TINY


def generated(*overrides):
    """Return the codebook, the training set and the validation set of a tiny config."""
    codebook = Codebook(CLEVR, True)
    config = load_config("rn", read_yaml(shipped_config("rn.yaml")), None, [*TINY, *overrides])
    return codebook, *generate_training_data(config.data, codebook, None)


def decode_rows(codebook, data):
    """Return each question's words, its answer, and the shapes in its scene."""
    texts = np.split(data.words, data.lengths.cumsum()[:-1])
    shapes = np.split(data.attributes[:, 3], data.object_counts.cumsum()[:-1])
    return [
        (
            " ".join(codebook.words[word] for word in text),
            codebook.answers[answer],
            [codebook.values[shape - 1][1] for shape in shapes[scene]],
        )
        for text, answer, scene in zip(texts, data.answers, data.scenes, strict=True)
    ]


def write_reask_file(file, *texts):
    """Write a file of questions, and return the override that names it."""
    file.write_text(json.dumps({"questions": [{"question": text, "image_index": 0} for text in texts]}))
    return f"data.reask={file}"


def test_one_shard_is_what_the_generator_gives():
    codebook, scenes = Codebook(CLEVR, True), list(generate_scenes(30))
    questions = list(generate_questions(scenes, idle_relations=0.3))
    expected = codebook.encode(
        [(scene, [question for question in questions if question.image == scene.image]) for scene in scenes], learn=True
    )
    assert decode_rows(*generated()[:2]) == decode_rows(codebook, expected)


def test_shards_hold_different_scenes_and_keep_questions_with_their_own(tmp_path):
    codebook, train, held_out = generated(
        "data.shards=4", write_reask_file(tmp_path / "q.json", "How many boxes can you see?")
    )
    places = np.concatenate([train.positions, held_out.positions])
    assert set(np.unique(places, axis=0, return_counts=True)[1]) == {2}  # for the templates, and for the file
    asked = [row for row in decode_rows(codebook, train) if row[0] == "how many cube can you see"]
    assert len(asked) > 15
    assert [answer for _, answer, _ in asked] == [str(shapes.count("cube")) for _, _, shapes in asked]
    assert UNKNOWN in train.words
    assert UNKNOWN not in held_out.words[-3 * 6 :]


def test_only_questions_that_fit_the_scene_are_asked_again():
    texts = ["What color is the ball?", "What color is the cube?", "How many cubes are there?"]
    asked = relabel_questions(SCENE, [Question(text, program=Parser().parse(text)) for text in texts], 5, Random(0))
    assert {question.text: question.answer for question in asked} == {texts[0]: "blue", texts[2]: "3"}


def test_a_file_with_nothing_to_ask_again(tmp_path):
    with pytest.raises(NsvqaError, match="understand no question"):
        generated(write_reask_file(tmp_path / "q.json", "What is the capital of France?"))
    with pytest.raises(NsvqaError, match="absent"):
        generated(f"data.reask={tmp_path / 'absent.json'}")


def test_everyday_words_are_read_as_the_vocabularys_unless_they_were_learnt():
    assert Codebook(CLEVR, True).tokens("Gold boxes") == ["yellow", "cube"]
    assert Codebook(CLEVR, True, ["<padding>", "<unknown>", "gold"]).tokens("Gold boxes") == ["gold", "cube"]
    assert Codebook(CLEVR, False).tokens("Gold boxes") == ["gold", "boxes"]
