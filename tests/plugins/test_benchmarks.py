"""Each benchmark's own files, with scores that were worked out by hand from its scorer's rules."""

import base64
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from neuro_sym_vqa.datasets.vqa_accuracy import normalize_vqa_answer
from nsvqa_benchmarks.wups import similarity
from scenery import need


def write_file(path, content):
    """Write text as it is, and anything else as JSON, or as JSON Lines where the file's name calls for that."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = path.suffix == ".jsonl" or "pope" in path.name
    path.write_text(
        content if isinstance(content, str) else "\n".join(map(json.dumps, content)) if lines else json.dumps(content)
    )


def evaluate_replies(nsvqa, replies, *data, ids=None):
    """Return the JSON result of `nsvqa evaluate` on these replies, which go by `ids` or else by position."""
    named = ({"question_id": ids[n]} if ids else {"question_index": n} for n in range(len(replies)))
    write_file("replies.jsonl", [name | {"prediction": reply} for name, reply in zip(named, replies, strict=True)])
    return json.loads(nsvqa("evaluate", *data, "--reasoner", "answers=replies.jsonl", "--json").out)


VOTES = [
    ("What is he wearing?", ["t-shirt"] * 9 + ["top"], "other"),
    ("How many geese are there?", ["2"] * 7 + ["three"] * 3, "number"),
    ("How many cars are there?", ["0"] * 8 + ["1"] * 2, "number"),
    ("Is it on?", ["yes"] * 9 + ["dont know"], "yes/no"),
]


@pytest.fixture
def vqa_v2(nsvqa):
    asked = [{"question_id": 70 + n, "image_id": 7, "question": text} for n, (text, _, _) in enumerate(VOTES)]
    notes = [
        {
            "question_id": 70 + n,
            "answers": [{"answer": a} for a in given],
            "answer_type": kind,
            "multiple_choice_answer": given[0],
        }
        for n, (_, given, kind) in enumerate(VOTES)
    ]
    write_file("VQA/Questions/v2_OpenEnded_mscoco_val2014_questions.json", {"questions": asked})
    write_file("VQA/Annotations/v2_mscoco_val2014_annotations.json", {"annotations": notes})
    write_file("VQA/HowMany-QA/question_ids.json", {"train": {"vqa": []}, "dev": [], "test": [71, 72]})
    return "--data", "VQA"


def test_vqa_v2_and_how_many(nsvqa, vqa_v2):
    result = evaluate_replies(nsvqa, ["A T shirt.", "Three", "1", "Don't know"], *vqa_v2, ids=range(70, 74))
    assert result["accuracy"] == pytest.approx((1 + 0.9 + 0.6 + 0.3) / 4)
    assert result["by_answer_type"]["number"]["accuracy"] == pytest.approx(0.75)
    nsvqa("predict", *vqa_v2, "--reasoner", "answers=replies.jsonl", "--format", "vqa", "--out", "s.json")
    assert json.loads(Path("s.json").read_text())[1] == {"question_id": 71, "answer": "three"}
    counted = evaluate_replies(nsvqa, ["5", "none"], *vqa_v2, "--split", "howmany-test", ids=[71, 72])
    assert (counted["accuracy"], counted["measures"]["RMSE"]) == (0.5, pytest.approx(4.5**0.5))


def test_vqa_normalises_nothing_where_all_agree(nsvqa):
    asked = [{"question_id": n, "image_id": 7, "question": "How many?"} for n in range(3)]
    notes = [{"question_id": n, "answers": [{"answer": "2"}] * 10} for n in range(3)]
    notes[2]["answers"][0] = {"answer": "3"}
    write_file("VQA/v2_OpenEnded_mscoco_val2014_questions.json", {"questions": asked})
    write_file("VQA/v2_mscoco_val2014_annotations.json", {"annotations": notes})
    result = evaluate_replies(nsvqa, ["2", "two", "two"], "--data", "VQA", ids=range(3))
    assert (result["correct"], result["lenient"]["correct"]) == (2, 3)


def test_a_submission_for_test_dev_lists_all_of_test2015(nsvqa):
    asked = [{"question_id": n, "image_id": 7, "question": "What is it?"} for n in range(3)]
    write_file("VQA/v2_OpenEnded_mscoco_test-dev2015_questions.json", {"questions": asked[1:2]})
    write_file("a.jsonl", [{"question_id": 1, "text": "cup"}])
    command = "predict", "--data", "VQA", "--split", "test-dev", "--reasoner", "answers=a.jsonl", "--format", "vqa"
    assert "v2_OpenEnded_mscoco_test2015_questions.json" in nsvqa(*command, status=1).err
    write_file("VQA/v2_OpenEnded_mscoco_test2015_questions.json", {"questions": asked})
    assert {own["question_id"]: own["answer"] for own in json.loads(nsvqa(*command).out)} == {0: "", 1: "cup", 2: ""}


@pytest.mark.parametrize(
    ("written", "level"),
    [
        ("1,000 cats!", "1000 cats"),
        ("red/white", "red white"),
        ("red, white", "red white"),
        ("2.5.", "2.5"),
        ("Its the 9:30", "its 9:30"),
    ],
)
def test_vqas_normalisation(written, level):
    assert normalize_vqa_answer(written) == level


def test_scoring_answers_loads_no_network(nsvqa, vqa_v2):
    evaluate_replies(nsvqa, ["a"] * 4, *vqa_v2, ids=range(70, 74))
    script = "import sys; sys.modules['torch'] = None; import neuro_sym_vqa as v; "
    script += "print(v.evaluate(v.Dataset('VQA'), reasoner='answers=replies.jsonl').questions)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "4"


def test_tallyqa(nsvqa):
    own = {"image": "VG_100K/2.jpg", "data_source": "amt", "question": "How many dogs are asleep?"}
    write_file("T/test.json", [own | {"question_id": n, "answer": n, "issimple": n < 3} for n in (1, 2, 3)])
    result = evaluate_replies(nsvqa, ["one", "4", "3"], "--data", "T", ids=[1, 2, 3])
    assert [result["by_count_type"][kind]["accuracy"] for kind in ("simple", "complex")] == [0.5, 1]
    assert result["measures"] == pytest.approx({"RMSE": (4 / 3) ** 0.5, "RMSE, simple": 2**0.5, "RMSE, complex": 0})


def test_daquar_and_coco_qa(nsvqa):
    need(similarity(), "WordNet")
    asked = "what is on the desk in the image3 ?", "book, tape_dispenser", "how many beds are in the image4 ?", "2"
    write_file("D/qa.894.raw.test.txt", "\n".join([*asked, "what is in the image4 on the rug ?", "dog"]))
    assert [(q.text, q.image) for q in vqa.Dataset("D").questions[2:]] == [("what is on the rug?", "image4.png")]
    result, near = evaluate_replies(nsvqa, ["Tape dispenser,book", "two", "cat"], "--data", "D"), 6 / 7
    assert result["correct"] == 2
    assert result["measures"] == pytest.approx({"WUPS at 0.9": (2 + near / 10) / 3, "WUPS at 0.0": (2 + near) / 3})
    columns = {"questions": "how many cows are there\nwhat is lying on the bed", "answers": "two\ncouch"}
    for name, lines in (columns | {"img_ids": "9\n9", "types": "1\n0"}).items():
        write_file(f"C/test/{name}.txt", lines)
    result = evaluate_replies(nsvqa, ["2", "sofa"], "--data", "C")
    assert (result["by_answer_type"]["number"]["correct"], result["correct"], result["measures"]["WUPS at 0.9"]) == (
        1,
        1,
        1,
    )


def test_pope(nsvqa):
    labels = ["yes", "yes", "yes", "no", "no"]
    write_file(
        "P/coco_pope_popular.json",
        [
            {"question_id": n + 1, "image": "a.jpg", "text": f"Is there a cup{n}?", "label": own}
            for n, own in enumerate(labels)
        ],
    )
    replies = ["Yes. It is not full.", "A cup stands there", "There is not", "No, none", "Yes"]
    result = evaluate_replies(nsvqa, replies, "--questions", "P/coco_pope_popular.json", ids=range(1, 6))
    assert {"accuracy": result["accuracy"], **result["measures"]} == pytest.approx(
        {"accuracy": 0.6, "precision": 2 / 3, "recall": 2 / 3, "F1": 2 / 3, "yes": 0.6}
    )


def test_pope_reads_a_reply_as_it_was_written_as_its_scorer_does(nsvqa):
    is_no = {"No.": 1, "no": 1, "not here": 1, "Well, No": 1, "NO": 0, "no\nthanks": 0, "Not here": 0, "It is NOT": 0}
    asked = [{"question_id": n, "image": "a.jpg", "text": f"Is there a cup{n}?", "label": "no"} for n in range(8)]
    write_file("P/coco_pope_popular.json", asked)
    result = evaluate_replies(nsvqa, [*is_no], "--questions", "P/coco_pope_popular.json", ids=range(8))
    assert [error["answer"] for error in result["errors"]] == [reply for reply, no in is_no.items() if not no]


def test_replies_to_pope_that_differ_only_in_capitals_are_no_disagreement(nsvqa):
    write_file(
        "P/coco_pope_random.json", [{"question_id": 1, "image": "a.jpg", "text": "Is there a cup?", "label": "no"}]
    )
    for name, reply in (("a", "Yes."), ("b", "yes")):
        write_file(f"{name}.jsonl", [{"question_id": 1, "text": reply}])
    assert vqa.compare(vqa.Dataset("P"), reasoners=["answers=a.jsonl", "answers=b.jsonl"]).differing == []


@pytest.mark.parametrize(("split", "figures"), [("random", (2610, 96.6, 76.7)), ("popular", (2577, 94.0, 76.7))])
def test_llavas_published_pope_scores(gqa_root, split, figures):
    if not (root := gqa_root.parent / "sets/pope").is_dir():
        pytest.skip("there are no POPE files")
    result = vqa.evaluate(vqa.Dataset(root, split), reasoner=f"answers={root}/llava-7b-coco-{split}-greedy.jsonl")
    assert (result.overall.correct, *(round(100 * result.measures[m], 1) for m in ("precision", "recall"))) == figures


def test_vsr(nsvqa):
    said = {"The cat is under the bench.": ("under", 1), "The bowl contains the apple.": ("contains", 0)}
    write_file(
        "V/splits/random/test.jsonl",
        [{"image": "1.jpg", "caption": c, "relation": r, "label": n} for c, (r, n) in said.items()],
    )
    assert [q.text for q in vqa.Dataset("V").questions] == [
        "Is the cat under the bench?",
        "Does the bowl contain the apple?",
    ]
    write_file("a.jsonl", [{"prompt": f"True or false: {caption}", "text": "True"} for caption in reversed(said)])
    result = json.loads(nsvqa("evaluate", "--data", "V", "--reasoner", "answers=a.jsonl", "--json").out)
    assert {name: own["correct"] for name, own in result["by_relation_type"].items()} == {"under": 1, "contains": 0}


def test_multiple_choice_by_letter_or_by_text(nsvqa):
    forms = [
        {"question": "What is it?\n(A) a ball\n(B) a block\nAnswer with a letter.", "answer": "A"},
        {"question": "What is it? Options: A. a ball B. a block", "answer": "a ball"},
        {"question": "What is it?", "choices": ["a ball", "a block"], "answer": "A"},
        {"question": "What is it?", "choices": ["a ball", "a block"], "answer": "A ball"},
    ]
    write_file("q.jsonl", [form | {"image": f"{n}.jpg"} for n, form in enumerate(forms)])
    for reply, right in {"A": 4, "(a)": 4, "Ball.": 4, "A. a ball": 4, "B": 0, "A. a block": 0, "a block": 0}.items():
        assert evaluate_replies(nsvqa, [reply] * 4, "--questions", "q.jsonl")["correct"] == right, reply


@pytest.mark.parametrize("quote", ["", '"'])
def test_vlmevalkits_table_has_its_pictures_inside(nsvqa, quote):
    Image.effect_noise((64, 64), 50).save(content := io.BytesIO(), "JPEG")
    rows = [("index", "question", "A", "B", "answer", "category", "image")]
    rows += [
        ("4", "Which?", "-5", "5", "B", "maths", base64.b64encode(content.getvalue()).decode()),
        ("9", "And?", "x", "y", "A", "logic", "4"),
    ]
    write_file(
        "M/Bench_DEV.tsv", "\n".join("\t".join(quote + cell + quote for cell in row) for row in [*rows, [""] * 7])
    )
    data = vqa.Dataset("M")
    assert [vqa.open_picture(data.image_of(question)).size for question in data.questions] == [(64, 64)] * 2
    write_file("a.csv", "index,question,A,B,answer,prediction\n9,And?,x,y,A,A\n4,Which?,-5,5,B,-5\n")
    result = json.loads(nsvqa("evaluate", "--data", "M", "--reasoner", "answers=a.csv", "--json").out)
    assert {name: own["correct"] for name, own in result["by_category_type"].items()} == {"logic": 1, "maths": 0}


def test_visual_genome(nsvqa):
    things = [
        {"object_id": n, "names": [name], "x": 9 * n, "y": 9, "w": 50, "h": 50}
        for n, name in enumerate(["Cat ", "mat", ""])
    ]
    links = [{"predicate": "SITTING ON", "subject_id": 0, "object_id": other} for other in (1, 99)]
    write_file("G/image_data.json", [{"image_id": 5, "width": 200, "height": 100}])
    write_file("G/scene_graphs.json", [{"image_id": 5, "objects": things, "relationships": links}])
    write_file("G/attributes.json", [{"image_id": 5, "attributes": [things[0] | {"attributes": ["Black "]}]}])
    asked = {"What is on the mat?": "A cat.", "What color is the cat?": "Black."}
    write_file(
        "G/question_answers.json",
        [{"id": 5, "qas": [{"qa_id": n, "question": q, "answer": a} for n, (q, a) in enumerate(asked.items())]}],
    )
    assert vqa.evaluate(vqa.Dataset("G")).overall == (2, 2)


def test_a_files_own_word_is_right_though_clevr_has_another_for_it(nsvqa):
    write_file("q.csv", "image,question,answer\na.jpg,What is he kicking?,ball\n")
    assert evaluate_replies(nsvqa, ["Ball"], "--questions", "q.csv")["correct"] == 1
