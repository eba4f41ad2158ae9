"""A malformed scene file or question file gives an `NsvqaError` that names it, and never a traceback."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_sym_vqa import CLEVR, Dataset, NsvqaError, SceneGraph, execute, read_questions, read_scenes, write_scenes

SAMPLE = Dataset.sample()
SCENE = json.loads(SAMPLE.scene_files[0].read_text())["scenes"][0]
QUESTION = json.loads(SAMPLE.questions_file.read_text())["questions"][0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps({"scenes": [SCENE]})[:200], "not complete UTF-8 JSON"),
        ({"questions": []}, "no 'objects' list"),
        ({"info": {"nsvqa_format": 3}, "scenes": []}, "Upgrade nsvqa"),
        ({**SCENE, "objects": [{**SCENE["objects"][0], "color": "pink"}]}, "000000.png: Unknown color 'pink'"),
        ({**SCENE, "objects": SCENE["objects"][1:]}, "does not fit the scene's"),
        ({**SCENE, "objects": SCENE["objects"] * 250}, "the limit is 1,000"),
        ({**SCENE, "objects": [{"color": "red"}]}, "An object has no 'size'"),
        ([SCENE, {**SCENE, "image_index": 9}], "Two different scenes"),
    ],
)
def test_a_bad_scene_file(tmp_path, content, message):
    (tmp_path / "s.json").write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(NsvqaError, match=rf"s\.json.*{message}"):
        read_scenes(tmp_path / "s.json", CLEVR)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.json", json.dumps([QUESTION, {**QUESTION, "program": QUESTION["program"][::-1]}]), "question 1: Step 0"),
        ("q.json", json.dumps([{"question": "Is there a cube?"}]), "which picture"),
        ("q.json", "[]", "holds no questions"),
        ("q.jsonl", json.dumps(QUESTION) + "\n{", "line 2"),
        ("q.csv", "a.png,Is there a cube?", "no header row"),
        ("q.csv", "image,question\na.png,Of the cubes, how many are red?", "line 2: There are more cells"),
        ("q.csv", 'image,question\na.png,"Is there a cube?\nb.png,Is there a ball?', "unexpected end of data"),
        ("q.csv", "image,question\né.png,Is there a cube?".encode("utf-16"), "Save it again as UTF-8"),
    ],
)
def test_a_bad_question_file(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(NsvqaError, match=f"{name}.*{message}"):
        read_questions(tmp_path / name)


def test_a_failed_write_keeps_the_previous_file(tmp_path):
    def interrupted():
        yield from SAMPLE.scenes.values()
        raise KeyboardInterrupt

    (tmp_path / "s.json").write_text("before")
    with pytest.raises(KeyboardInterrupt):
        write_scenes(tmp_path / "s.json", interrupted())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(["nan", "red"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=5), inner, max_size=2),
    max_leaves=5,
)


@st.composite
def damaged(draw, record):
    """Draw the JSON of a list of `record`, with one of its values, at any depth, replaced by anything."""
    container = copied = copy.deepcopy(record)
    while True:
        key = draw(st.sampled_from(list(container) if isinstance(container, dict) else range(len(container))))
        if not (isinstance(container[key], dict | list) and container[key] and draw(st.integers(0, 4))):
            container[key] = draw(JSON)
            return json.dumps([copied]).encode()
        container = container[key]


@given(damaged(SCENE) | st.binary())
def test_any_scene_file_gives_scenes_or_our_error(tmp_path, content):
    (tmp_path / "s.json").write_bytes(content)
    try:
        scenes = read_scenes(tmp_path / "s.json")
    except NsvqaError as error:
        assert "s.json" in str(error)
    else:
        assert all(isinstance(s, SceneGraph) and execute(SAMPLE.questions[0].program, s).trace for s in scenes)


@given(
    st.tuples(st.sampled_from([".json", ".jsonl"]), damaged(QUESTION) | st.binary())
    | st.tuples(st.just(".csv"), st.text('ab,;"\n\r\0 1').map(lambda text: f"image_index,question\n{text}".encode()))
)
def test_any_question_file_gives_questions_or_our_error(tmp_path, file):
    path = tmp_path / f"q{file[0]}"
    path.write_bytes(file[1][1:-1] if file[0] == ".jsonl" else file[1])
    try:
        questions = read_questions(path)
    except NsvqaError as error:
        assert path.name in str(error)
    else:
        assert all(isinstance(q.text, str) and SAMPLE.image_of(q) for q in questions)
