"""Encoded training data, its cache, and pretrained word vectors."""

import numpy as np
import pytest
import spacy

from neuro_sym_vqa import Dataset, NsvqaError, TrainingJob, train
from neuro_sym_vqa.models.checkpoints import read_header, read_tensors
from neuro_sym_vqa.models.config import load_config
from neuro_sym_vqa.models.word_vectors import read_word_vectors
from neuro_sym_vqa.storage.files import read_yaml, shipped_config
from neuro_sym_vqa.training.data import data_key, training_data
from scenery import TINY

CONFIG = load_config("rn", read_yaml(shipped_config("rn.yaml")), None, []).data


def encoded(data):
    job = TrainingJob(out=data.root, datasets=(data,))
    return training_data(job, CONFIG, data_key(job, CONFIG), None)


def test_the_cache_is_used_until_a_file_changes(sample):
    before = sorted(sample.rglob("*"))
    first = encoded(Dataset(sample))
    again = Dataset(sample)
    assert (encoded(again).train.words == first.train.words).all()
    assert "_file" not in vars(again)  # the file was not parsed
    assert sorted(sample.rglob("*")) == before
    file = again.questions_file
    file.write_text(file.read_text().replace('"answer":"yes"', '"answer":"no" '))
    assert 0 in first.train.answers
    assert 0 not in encoded(Dataset(sample)).train.answers


def test_whole_scenes_are_set_aside():
    data = encoded(Dataset.sample())
    assert (len(data.train.answers), len(data.held_out.answers)) == (300, 20)
    assert data.held_out.positions[0].tolist() not in data.train.positions.tolist()


@pytest.mark.parametrize("header", ["", "3 4\n"], ids=["GloVe", "word2vec"])
def test_words_start_from_a_text_file(tmp_path, header):
    (tmp_path / "v.txt").write_text(f"{header}zebra 9 9 9 9\nred 1 2 3 4\nred wine 5 5 5 5\n")
    overrides = [*TINY, f"training.word_vectors={tmp_path / 'v.txt'}", "training.learning_rate=0"]
    train(tmp_path / "run", reasoner="rn", overrides=overrides)
    row = read_header(tmp_path / "run", "rn")["words"].index("red")
    assert read_tensors(tmp_path / "run")["first.reader.words.weight"][row].tolist() == [1, 2, 3, 4]


def test_words_from_a_spacy_pipeline(tmp_path):
    pipeline = spacy.blank("en")
    pipeline.vocab.set_vector("red", np.full(3, 2, "float32"))
    pipeline.to_disk(tmp_path)
    vectors = read_word_vectors(f"spacy:{tmp_path}", ["red", "cube"])
    assert {word: vector.tolist() for word, vector in vectors.items()} == {"red": [2, 2, 2]}


def test_a_short_vector_is_refused(tmp_path):
    (tmp_path / "v.txt").write_text("the 1 2 3\nred 1 2\n")
    with pytest.raises(NsvqaError, match="line 2: expected a word and 3 numbers"):
        read_word_vectors(str(tmp_path / "v.txt"), ["red"])
