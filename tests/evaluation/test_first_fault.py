"""On a photograph, the report blames the object that the answer went wrong by."""

from dataclasses import replace

import pytest

import neuro_sym_vqa as vqa
from neuro_sym_vqa.evaluation.first_fault import find_first_fault
from neuro_sym_vqa.evaluation.object_matches import Matching

VOCABULARY = vqa.Vocabulary(names=("cup",), color=("red",)).with_partial_labels()


def scene_of(*things, links=(), **rest):
    """Each thing is a name, a column and perhaps a colour. A name with "?" is too faint to count."""
    objects = [
        vqa.SceneObject(
            name=name.strip("?"),
            box=(60 * column, 0, 50, 50),
            properties={"color": color},
            score=0.2 if "?" in name else None,
        )
        for name, column, *color in things
    ]
    return replace(vqa.SceneGraph.from_objects("a.jpg", objects, links=links), **rest)


DOGS = scene_of(("dog", 0, "red"), ("dog", 1, "blue"), ("bed", 2), ("cat", 3, "black"), links=[(0, "on", 2)])


@pytest.mark.parametrize(
    ("text", "things", "fault"),
    [
        ("How many dogs are there?", [("dog", 0)], ("missed object", (1,), "true")),
        ("How many dogs are there?", [("dog", 0), ("dog?", 1)], ("missed object", (1,), "true")),
        ("How many dogs are there?", [("dog", 0), ("cow", 1)], ("wrong name", (1,), "true")),
        ("How many dogs are there?", [("dog", 0), ("dog", 1), ("dog", 5)], ("false object", (2,), "detected")),
        ("How many dogs are there?", [("dog", 0), ("dog", 3), ("dog", 1)], ("wrong name", (1,), "detected")),
        (
            "How many dogs are there?",
            [("dog", 1), ("collar", 0), ("dog", 0), ("dog", 0)],
            ("false object", (3,), "detected"),
        ),
        ("Is there a red dog?", [("dog", 0, "blue"), ("dog", 1, "blue")], ("wrong attribute", (0,), "true")),
        ("Is there a dog on a bed?", [("dog", 0), ("dog", 1)], ("missed object", (2,), "true")),
        ("Is there a dog on a bed?", [("dog", 0), ("bed", 2)], ("wrong relation", (0,), "true")),
        ("Is there a cow or a horse?", [("dog", 0), ("horse", 3)], ("wrong name", (1,), "detected")),
        ("What color is the cat?", [("dog", 0), ("cat", 3, "red")], ("wrong attribute", (1,), "detected")),
        ("What color is the cat?", [("dog", 0)], ("missed object", (3,), "true")),
        (
            'any(objects("dog")) and any(objects("cat"))',
            [("dog", 0)],
            ("missed object", (3,), "true"),
        ),
        ('count(objects("dog"))', [("dog", 0)], ("missed object", (1,), "true")),
    ],
)
def test_the_object_at_fault(text, things, fault):
    detected, ask = (
        scene_of(*things, embedded_by="a model"),
        vqa.Pipeline(None, "rules", vocabulary=VOCABULARY.extended([], ["on"])).ask,
    )
    detected = replace(detected, relations={"on": ((),) * len(things)})
    actual = find_first_fault(Matching(DOGS, detected), ask(DOGS, text).trace, ask(detected, text).trace)
    assert (actual.name, actual.objects, actual.scene) == fault


def test_each_wrong_answer_gets_its_cause(tmp_path):
    asked = {
        "What color is the cat?": "black",
        "Is there a blue dog?": "yes",
        "Is there a bed?": "yes",
        "Wibble?": "no",
    }
    (tmp_path / "vocabulary.yaml").write_text("open: true\nnames: [cup]")
    vqa.write_scenes(tmp_path / "scenes.json", [DOGS])
    vqa.write_scenes(tmp_path / "seen.json", [scene_of(("dog", 1, "red"), ("couch", 2, "red"), embedded_by="a model")])
    vqa.write_questions(tmp_path / "questions.json", [vqa.Question(q, "a.jpg", answer=a) for q, a in asked.items()])
    (run,) = vqa.compare(vqa.Dataset(tmp_path), [f"gt={tmp_path / 'seen.json'}"], ["rules"]).runs
    assert [run.causes[i].name for i in range(4)] == [
        "missed object",
        "wrong attribute",
        "wrong name",
        "not understood",
    ]
    assert run.to_dict()["detection"]["detected_objects"] == 2
