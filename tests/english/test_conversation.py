"""A follow-up such as "And cylinders?" is rewritten as a question that stands alone."""

import io

import pytest

from neuro_sym_vqa import CLEVR, Dataset, NsvqaError, Vocabulary
from neuro_sym_vqa.answering.conversation import Conversation
from scenery import ROOM, SCENE

OPEN = Vocabulary(names=("cup",)).with_partial_labels()


@pytest.mark.parametrize(
    ("last", "text", "whole"),
    [
        ("How many cubes are there?", "And cylinders?", "How many cylinders are there?"),
        ("Is there a cube?", "what about red balls", "Is there a red ball?"),
        ("How many small red cubes are there?", "And green ones?", "How many small green cubes are there?"),
        ("What size is the green cube?", "And the sphere?", "What size is the sphere?"),
        ("How many things are left of the sphere?", "And behind it?", "How many things are behind the sphere?"),
        ("What color is the cylinder?", "What is it made of?", "What is the cylinder made of?"),
        ("What color is the cylinder?", "And its size?", "What is the size of the cylinder?"),
        ("Is there a blue thing?", "And is it small?", "Is the blue thing small?"),
        ("What size is the cube left of the sphere?", "Is it red?", "Is the cube left of the sphere red?"),
        ("What color is the cylinder?", "How many cubes are left of it?", "How many cubes are left of the cylinder?"),
        ("How many red things are there?", "What shape are they?", "What shape are the red things?"),
        ("What color is the cylinder?", "There is a sphere; what color is it?", "There is a sphere; what color is it?"),
        (None, "How many cubes and spheres are there?", "How many cubes and spheres are there?"),
    ],
)
def test_follow_ups_on_clevr(last, text, whole):
    assert Conversation(CLEVR).standalone(text, SCENE, last) == whole


@pytest.mark.parametrize(
    ("last", "answer", "text", "whole"),
    [
        ("What is the woman holding?", "mug", "What color is it?", "What color is the mug?"),
        ("What color is the wooden table?", "brown", "Is it round?", "Is the wood table round?"),
        ("How many cats are there?", "1", "And dogs?", "How many dogs are there?"),
        ("What color is the sofa?", "black", "Is it cloudy?", "Is it cloudy?"),
    ],
)
def test_follow_ups_on_a_photograph(last, answer, text, whole):
    assert Conversation(OPEN).standalone(text, ROOM, last, answer) == whole


@pytest.mark.parametrize(("last", "text"), [(None, "And cylinders?"), ("Is there a cube?", "And tomorrow?")])
def test_a_follow_up_to_nothing_is_not_guessed_at(last, text):
    with pytest.raises(NsvqaError, match="Ask"):
        Conversation(CLEVR).standalone(text, SCENE, last)


def test_the_prompt_takes_follow_ups(nsvqa, monkeypatch):
    data = Dataset.sample()
    scene = next(iter(data.scenes.values()))
    monkeypatch.setattr("sys.stdin", io.StringIO("How many cubes are there?\nAnd cylinders?\n"))
    outcome = nsvqa("ask", data.images[scene.image], "--detector", "gt", "--data", data.root)
    assert outcome.out.split() == [str(sum(o.shape == shape for o in scene.objects)) for shape in ("cube", "cylinder")]
