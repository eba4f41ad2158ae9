"""Each of the vocabulary's facts about the labels can be set alone, and changes only what it speaks of."""

from dataclasses import replace
from itertools import combinations

import msgspec
import pytest

import neuro_sym_vqa as vqa
from boxes import ask, scene, thing
from neuro_sym_vqa.collection.store import HEADER, read_header
from neuro_sym_vqa.labelling.project import Project
from neuro_sym_vqa.scene.vocabulary import LABEL_FLAGS
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict

THINGS = (
    thing("cup", 20, 50, 60, 60, color="red"),
    thing("cup", 120, 50, 60, 60, color="red"),
    thing("table", 300, 300, 200, 100, color="brown", properties={"finish": "dark blue"}),
    thing("lamp", 520, 20, 60, 120, color="white", properties={"finish": "green"}),
    thing("book", 300, 100, 60, 60, color="green"),
)
ROOM = replace(scene(*THINGS), relations={"on": ((), (), (4,), (), ())}, properties={"room": "kitchen"})
# A question, with its answer where the fact is not set and where it is.
CASES = {
    "free_text": ("Is there a zorblat?", None, "no"),
    "mixed_attributes": ("How many green things are there?", None, "2"),
    "partial_objects": ("Is the lamp right of the cup?", None, "yes"),
    "partial_relations": ("Is the lamp above the table?", "yes", "no"),
    "everyday_scenes": ("Which room is this?", None, "kitchen"),
}
ALWAYS = {"Is the table dark blue?": "yes", "What is on the table?": "book", "How many red cups are there?": "2"}
SETS = [facts for size in range(len(LABEL_FLAGS) + 1) for facts in combinations(LABEL_FLAGS, size)]


@pytest.mark.parametrize("facts", [facts for facts in SETS if len(facts) in (0, 1, len(LABEL_FLAGS))], ids="+".join)
def test_an_answer_turns_on_its_own_fact_alone(facts):
    wanted = {text: answers[name in facts] for name, (text, *answers) in CASES.items()} | ALWAYS
    entries = {name: name in facts for name in LABEL_FLAGS}
    assert {text: ask(ROOM, text, **entries).value for text in wanted} == wanted


@pytest.mark.parametrize("fact", LABEL_FLAGS)
def test_generated_questions_are_read_back_with_their_answers(fact):
    vocabulary = vocabulary_from_dict({"name": ["cup"], fact: True}).covering([ROOM])
    questions = list(vqa.generate_questions([ROOM] * 3, vocabulary=vocabulary))
    pipeline = vqa.Pipeline(vocabulary=vocabulary)
    assert questions
    answers = [pipeline.ask(ROOM, question.text).value for question in questions]
    assert answers == [question.answer for question in questions]


def test_every_set_of_facts_is_stored_and_has_a_data_key_of_its_own():
    every = [vqa.Vocabulary(names=("cup",), **dict.fromkeys(facts, True)) for facts in SETS]
    assert [vocabulary_from_dict(vocabulary.to_dict()) for vocabulary in every] == every
    assert len({*map(repr, every)}) == len(SETS)


def test_open_stands_for_all_of_them():
    stored = {"name": {"cup": []}, "open": True, "measured": ["on"]}
    vocabulary = vocabulary_from_dict(stored)
    assert vocabulary == vqa.Vocabulary(names=("cup",), measured=("on",)).with_partial_labels()
    assert vocabulary.to_dict() == stored
    assert repr(vocabulary).endswith("synonyms=(), names=('cup',), open=True, measured=('on',))")
    assert vocabulary_from_dict(stored | {"free_text": False}) == replace(vocabulary, free_text=False)


def test_an_index_that_says_open_has_all_of_them(tmp_path):
    header = {"version": 1, "folder": "photos", "detector": "photo", "vocabulary": {"names": ["cup"], "open": True}}
    (tmp_path / HEADER).write_bytes(msgspec.json.encode(header))
    assert read_header(tmp_path).vocabulary == vqa.Vocabulary(names=("cup",)).with_partial_labels()


def test_a_project_that_says_open_has_all_of_them(tmp_path):
    project, partial = Project(tmp_path), vqa.Vocabulary(names=("cup",), partial_objects=True)
    project.rows("INSERT INTO vocabularies VALUES ('earlier', ?)", '{"names": ["cup"], "open": true}')
    assert project.vocabulary("earlier") == partial.with_partial_labels()
    assert project.vocabulary(project.store_vocabulary(partial)) == partial
    project.close()


def test_a_value_serves_another_attribute_only_where_they_are_mixed():
    scene = vqa.SceneGraph.from_objects("a.png", [vqa.SceneObject(name="cup", material="red", box=(0, 0, 9, 9))])
    words = vqa.Vocabulary(names=("cup",), color=("red", "blue"), material=("red",))
    text = 'any(x.color == "red" for x in objects())'
    programs = (vqa.Program.read(text, replace(words, mixed_attributes=mixed)) for mixed in (False, True))
    assert [vqa.execute(program, scene).value for program in programs] == ["no", "yes"]
