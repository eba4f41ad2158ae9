"""Questions generated from named boxes: their answers are certain, their words give nothing away, and probes work."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from random import Random

import pytest

import neuro_sym_vqa as vqa
from neuro_sym_vqa.generation import style
from neuro_sym_vqa.generation.automatic_splits import dataset_for_scoring, training_subset
from neuro_sym_vqa.generation.builtin_templates import builtin_templates
from neuro_sym_vqa.scene.inflection import article, plural
from scenery import TINY, sets
from shelves import draw_shelves

AWKWARD_NAMES = (
    "knife",
    "sheep",
    "scissors",
    "bottle of water",
    "x ray",
    "unicorn",
    "apples",
    "fireman",
    "tomato",
    "orange",
)


def thing(name, x, y=100, side=40, **facts):
    return vqa.SceneObject(name=name, box=(x, y, side, side), **facts)


def random_scenes(seed, count=40, names=AWKWARD_NAMES):
    """Yield scenes of up to eight random boxes, each with a name and two attributes."""
    rng = Random(seed)
    for number in range(count):
        things = []
        for _ in range(rng.randint(1, 8)):
            facts = {"color": rng.choice(["red", "orange", "light blue"]), "fill_level": rng.choice(["full", "empty"])}
            things.append(thing(rng.choice(names), rng.uniform(0, 440), rng.uniform(0, 280), properties=facts))
        relation = rng.choice(["on", "holding"])
        links = [(0, relation, len(things) - 1)] if len(things) > 1 else []
        yield vqa.SceneGraph.from_objects(f"{number}.png", things, links=links)


def generated(scenes, has_partial_labels=False, **options):
    """Return a vocabulary that covers the scenes, and the questions generated with it."""
    vocabulary = vqa.CLEVR.covering(scenes)
    vocabulary = vocabulary.with_partial_labels() if has_partial_labels else vocabulary
    return vocabulary, [*vqa.generate_questions(scenes, vocabulary=vocabulary, **options)]


def assert_read_back(scenes, vocabulary, questions, min_accuracy=1.0):
    """Assert that the rule-based reasoner gets the generated answers from the questions' text."""
    by_name = {scene.image: scene for scene in scenes}
    rules = vqa.Registry().reasoner("rules").load(vqa.LoadOptions(vocabulary=vocabulary))
    answers = rules.answer([by_name[q.image] for q in questions], questions)
    wrong = [
        (q.text, q.answer, a.value) for q, a in zip(questions, answers, strict=True) if (a.value or "none") != q.answer
    ]
    assert len(questions) > 100 and len(wrong) <= (1 - min_accuracy) * len(questions), wrong[:9]


@pytest.mark.parametrize("has_partial_labels", [False, True])
def test_the_rules_give_the_generated_answer_from_the_english(has_partial_labels):
    scenes = [*random_scenes(0, 80)]
    vocabulary, questions = generated(scenes, has_partial_labels, probes=True)
    # With any word allowed, "the orange orange" is read as one phrase, and its answer may be only a guess.
    assert_read_back(
        scenes, vocabulary, [q for q in questions if not (has_partial_labels and q.text.endswith("orange orange?"))]
    )
    last = {question.program.steps[-1].operation for question in questions}
    assert last >= {"query", "choose", "equal"} and ("count" in last) != has_partial_labels


def test_clevrs_scenes_can_be_asked_about_in_the_everyday_style(monkeypatch):
    monkeypatch.setattr(style, "LIKE_CLEVR", style.EVERYDAY)
    scenes = [*vqa.generate_scenes(30)]
    vocabulary, questions = generated(scenes)
    assert_read_back(scenes, vocabulary, questions)
    assert "choose" in {question.program.steps[-1].operation for question in questions}


def test_named_boxes_can_be_asked_about_in_clevrs_style(monkeypatch):
    monkeypatch.setattr(style, "EVERYDAY", style.LIKE_CLEVR._replace(templates=style.EVERYDAY.templates))
    scenes = {scene.image: scene for scene in random_scenes(3, 30)}
    _, questions = generated([*scenes.values()])
    assert len(questions) > 100 and all(vqa.execute(q.program, scenes[q.image]).value == q.answer for q in questions)


def test_clevrs_objects_may_have_a_further_attribute():
    def patterned(scene):
        objects = (
            original.having("pattern", ("plain", "striped")[i % 2]) for i, original in enumerate(scene.objects[:-1])
        )
        return replace(scene, objects=(*objects, scene.objects[-1]))

    scenes = [*map(patterned, vqa.generate_scenes(30))]
    assert_read_back(scenes, *generated(scenes))


@pytest.mark.parametrize("is_listed", [False, True])
def test_clevrs_objects_may_have_only_boxes_and_a_stated_relation(is_listed):
    def boxed(scene):
        objects = [vqa.SceneObject(facts=original.facts, box=(*original.pixel, 30, 30)) for original in scene.objects]
        return vqa.SceneGraph.from_objects(scene.image, objects, links=[(0, "holding", 1)])

    scenes = [*map(boxed, vqa.generate_scenes(30))]
    vocabulary = vqa.CLEVR.covering(scenes) if is_listed else vqa.CLEVR
    assert_read_back(scenes, vocabulary, [*vqa.generate_questions(scenes, vocabulary=vocabulary)])


@pytest.mark.parametrize("world", ["names", "names and attributes", "CLEVR"])
def test_a_false_premise_is_worded_like_the_true_questions(world):
    scenes = [*(vqa.generate_scenes(40) if world == "CLEVR" else random_scenes(2, 60))]
    if world == "names":
        scenes = [vqa.SceneGraph.from_objects(s.image, [thing(o.name, *o.box[:2]) for o in s.objects]) for s in scenes]
    _, questions = generated(scenes, probes=True)
    by_name = {scene.image: scene for scene in scenes}
    by_id = {question.id: question for question in questions}
    false = [question for question in questions if question.probe and question.probe.kind == "false premise"]
    for question in false:
        assert vqa.execute(question.program, by_name[question.image]).reason.startswith("nothing matches")
        shapes = ([step.function for step in asked.program.steps] for asked in (question, by_id[question.probe.of]))
        assert next(shapes) == next(shapes)

    def opening(question):
        return tuple(question.text.split()[:2])

    false_openings, true_openings = Counter(map(opening, false)), Counter(opening(q) for q in questions if not q.probe)
    assert len(false) > 50 and len(false_openings) > 5
    for start, count in false_openings.items():  # No opening is commoner among them by three standard deviations.
        assert count - true_openings[start] < 3 * (count + true_openings[start]) ** 0.5


def test_on_gqas_graphs(gqa_root):
    data = vqa.Dataset(gqa_root, "val")
    scenes = [*data.scenes.values()]
    assert_read_back(scenes, data.vocabulary, [*vqa.generate_questions(scenes, vocabulary=data.vocabulary)], 0.995)


@pytest.mark.parametrize("has_partial_labels", [False, True])
def test_no_answer_turns_on_a_few_pixels_or_on_a_missing_value(has_partial_labels):
    """The boxes are shaken, and every colour that was left out is filled in."""
    rng, whole = Random(0), [*random_scenes(1, 60)]
    bare = [
        replace(s, objects=tuple(replace(o, color="") if rng.random() < 0.3 else o for o in s.objects)) for s in whole
    ]
    moved = {
        s.image: vqa.SceneGraph.from_objects(
            s.image, [o.shifted(rng.uniform(-7, 7), rng.uniform(-7, 7)) for o in s.objects]
        )
        for s in whole
    }
    true = {s.image: replace(moved[s.image], relations={**s.relations, **moved[s.image].relations}) for s in whole}
    questions = generated(bare, has_partial_labels)[1]
    assert len(questions) > 50
    assert [q.text for q in questions if vqa.execute(q.program, true[q.image]).value != q.answer] == []


def test_a_crowd_is_not_counted_or_denied():
    scenes = [replace(s, crowds=(thing("sheep", 0, side=300),)) for s in random_scenes(2)]
    questions = generated(scenes, per_scene=30)[1]
    assert any("sheep" in q.text for q in questions)
    assert {q.answer for q in questions if "sheep" in q.text} <= {"yes"}


def test_a_pile_and_what_the_edge_cuts_off_are_not_counted():
    doubtful = [thing("plate", 100), thing("plate", 110), vqa.SceneObject(name="dog", box=(0, 150, 15, 120))]
    scenes = [replace(s, objects=(*s.objects, *doubtful), relations={}) for s in random_scenes(2)]
    counted = [q.text for q in generated(scenes, per_scene=30)[1] if q.program.steps[-1].operation == "count"]
    plain = [text for text in counted if not any(word in text for word in ("left", "right", "above", "below", "same"))]
    assert len(plain) > 20 and [text for text in plain if "plate" in text or "dog" in text] == []


def test_the_length_of_a_description_does_not_give_the_answer_away():
    answers = defaultdict(Counter)
    for question in vqa.generate_questions(vqa.generate_scenes(300), templates=builtin_templates()[1:2]):
        answers[len(question.program.steps)][question.answer] += 1
    yes_fractions = [counts["yes"] / counts.total() for counts in answers.values() if counts.total() > 40]
    assert len(yes_fractions) > 2 and all(0.4 <= fraction <= 0.6 for fraction in yes_fractions), answers


def test_no_word_gives_the_answer_away():
    """People are in nine scenes of ten, and zebras in few."""
    rng, names = Random(0), ["person"] * 12 + ["chair"] * 4 + ["cup", "dog", "zebra"]
    scenes = [
        vqa.SceneGraph.from_objects(str(n), [thing(rng.choice(names), 60 * k) for k in range(rng.randint(2, 4))])
        for n in range(400)
    ]
    answers = defaultdict(Counter)
    for question in generated(scenes, per_scene=5)[1]:
        if len(steps := question.program.steps) == 3 and steps[-1].operation == "exist":
            answers[steps[1].arguments[1]][question.answer] += 1
    assert len(answers) == 5 and all(0.4 <= counts["yes"] / counts.total() <= 0.6 for counts in answers.values()), (
        answers
    )


def test_plurals_and_articles():
    pairs = "knife:knives,shelf:shelves,sheep:sheep,fireman:firemen,human:humans,tomato:tomatoes,piano:pianos,bus:buses"
    pairs += ",bottle of water:bottles of water,computer mouse:computer mice,battery:batteries,scissors:scissors"
    assert all(plural(one) == many for one, many in (pair.split(":") for pair in pairs.split(",")))
    for phrase in [
        "an hour",
        "a unicorn",
        "an umbrella",
        "a usb stick",
        "an x ray",
        "an suv",
        "an orange",
        "a one way sign",
        "a horse",
    ]:
        assert article(phrase.partition(" ")[2]) == phrase.split()[0]


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    return draw_shelves(tmp_path_factory.mktemp("shelf"), 24)


def test_a_whole_data_set_with_probes_shows_who_contradicts_themselves(shelf, nsvqa, tmp_path):
    nsvqa("generate", "questions", "--data", shelf, "--out", "new", "--probes")
    train, val = (vqa.Dataset("new", split) for split in ("train", "val"))
    assert len(train.images) + len(val.images) == 24 and not train.images.keys() & val.images.keys()
    assert all(val.image_of(question).is_file() for question in val.questions)
    assert "already there" in nsvqa("generate", "questions", "--data", shelf, "--out", "new", status=1).err
    for name, reply in {
        "eager": lambda q: "Yes, it is.",
        "wise": lambda q: q.answer.replace("none", "There is none."),
    }.items():
        (tmp_path / f"{name}.jsonl").write_text(
            "\n".join(json.dumps({"question_id": q.id, "text": reply(q)}) for q in val.questions)
        )
    sides = "rules", "vs", "answers=wise.jsonl", "vs", "answers=eager.jsonl"
    rules, wise, eager = json.loads(nsvqa("compare", "--data", "new", "--reasoner", *sides, "--json").out)["runs"]
    assert rules["accuracy"] == wise["accuracy"] == 1
    for honest in (rules["consistency"], wise["consistency"]):
        assert honest["checked"] > 9 < honest["absent"] and honest["contradicted"] == honest["described"] == 0
    assert (
        eager["consistency"]["contradicted"] > 3 and eager["consistency"]["described"] == wise["consistency"]["absent"]
    )
    assert "describes what is absent" in nsvqa("evaluate", "--data", "new").out


def test_training_and_scoring_share_no_picture(shelf):
    data = vqa.Dataset(shelf)
    scored, trained = {q.image for q in dataset_for_scoring(data, 0).questions}, training_subset(data).images.keys()
    assert scored and not scored & trained and len(scored | trained) == 24
    assert (
        dataset_for_scoring(data, 0).questions
        == dataset_for_scoring(data, 0).questions
        != dataset_for_scoring(data, 1).questions
    )


@pytest.mark.parametrize(
    ("drawn", "message"),
    [({"count": 3}, "4 or more"), ({"count": 12, "names": ("box",), "colored": False}, "second class")],
)
def test_too_little_is_refused_before_any_training(nsvqa, tmp_path, drawn, message):
    assert message in nsvqa("train", "--reasoner", "rn", "--data", draw_shelves(tmp_path / "a", **drawn), status=1).err
    assert not (tmp_path / "runs").exists()


def test_a_detector_of_one_class_is_told_what_the_other_commands_need(nsvqa, tmp_path):
    folder = draw_shelves(tmp_path / "a", count=12, names=("box",), colored=False)
    small = sets("steps=1", "validations=1", "backbone_from=null")
    assert "second class" in nsvqa("train", "--detector", "mmdet", "--data", folder, *small).err


def test_no_boxes_are_refused(nsvqa, tmp_path):
    file = draw_shelves(tmp_path / "a", 12) / "annotations.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"annotations": []}))
    for trained in (("--reasoner", "rn"), ("--detector", "mmdet")):
        assert "boxes" in nsvqa("train", *trained, "--data", file.parent, status=1).err


@pytest.mark.slow
def test_the_three_commands_from_boxes_alone(shelf, nsvqa, tmp_path):
    small = sets("steps=2", "validations=1", "backbone_from=null")
    assert "anchors" in nsvqa("train", "--detector", "mmdet", "--data", shelf, "--out", "runs/detector", *small).err
    assert "generated" in nsvqa("train", "--reasoner", "rn", "--data", shelf, "--out", "runs/rn", *sets(*TINY)).err
    sides = "--detector", "gt", "vs", "mmdet=runs/detector", "--reasoner", "rn=runs/rn"
    assert "generated with seed 0" in nsvqa("compare", "--data", shelf, *sides, "--report", "report.html").out
    assert vqa.Pipeline("mmdet=runs/detector").vocabulary.color == ("blue", "green", "red", "yellow")
    assert (tmp_path / "report.html").stat().st_size > 10_000


@pytest.mark.slow
def test_the_rules_agree_where_one_class_is_a_kind_of_another():
    names = ("table", "dining table", "dog", "hot dog", "bike", "bicycle", "person", "boy", "screw", "missing screw")
    scenes = [*random_scenes(3, 80, names)]
    vocabulary, questions = generated(scenes, probes=True)
    assert_read_back(scenes, vocabulary, questions)
    assert any(" tables" in question.text for question in questions)
