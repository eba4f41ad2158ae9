"""CLEVR's vocabulary, and the files that change it."""

from dataclasses import replace

import pytest

from neuro_sym_vqa import CLEVR, NsvqaError, Vocabulary, read_vocabulary
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict


def test_clevr_has_96_classes_and_survives_storage():
    assert len(CLEVR.classes) == 96
    assert vocabulary_from_dict(CLEVR.to_dict()) == CLEVR


def test_a_file_changes_only_what_it_names(tmp_path):
    (tmp_path / "v.yaml").write_text("\ufeffColours: [Pink, gray]\nshape: {cone: [spike], cube: }\n", "utf-8")
    vocabulary = read_vocabulary(tmp_path / "v.yaml")
    assert (vocabulary.color, vocabulary.shape, vocabulary.size) == (("pink", "gray"), ("cone", "cube"), CLEVR.size)
    assert vocabulary.value("shape", "Spike") == "cone"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("colr: [red]", "Did you mean 'color'"),
        ("color: [red, cube]", "two meanings"),
        ("color: ['?']", "no letters"),
        ("color: red", "must be a list"),
        ("", "is empty"),
        ("color: []", "no values"),
        ("color: [red", "not valid YAML"),
        ("color: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    (tmp_path / "v.yaml").write_text(text)
    with pytest.raises(NsvqaError, match=message):
        read_vocabulary(tmp_path / "v.yaml")


def test_vocabularies_share_a_class_if_each_part_of_it_is_in_both():
    cups = Vocabulary(names=("cup", "cube"), color=("red",))
    assert CLEVR.shares_a_class(replace(CLEVR, color=("orange", "red")))
    assert not CLEVR.shares_a_class(replace(CLEVR, shape=("cone",)))
    assert not CLEVR.shares_a_class(cups) and cups.shares_a_class(Vocabulary(names=("cup",)))
