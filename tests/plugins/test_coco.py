"""A user's own boxes, from the folder that a labelling tool wrote to an answer."""

import json
from random import Random

import pytest
from PIL import Image, ImageDraw

from neuro_sym_vqa import Dataset, NsvqaError, Pipeline, evaluate, train
from scenery import sets

CLASSES = {"Helmet": "yellow", "truck": "blue", "traffic_cone": "red"}
QUESTION = "How many helmets are left of the truck?"


def write_site(root, annotations, pictures, count=3, seed=0):
    """Write a COCO data set, each of whose pictures has a truck and three other things in a row.

    Return the answer to `QUESTION` for each picture's path.
    """
    rng, images, boxes, answers = Random(seed), [], [], {}
    (root / pictures).mkdir(parents=True, exist_ok=True)
    for number in range(count):
        picture, row = Image.new("RGB", (192, 96), "gray"), ["truck", *rng.choices(["Helmet", "traffic_cone"], k=3)]
        rng.shuffle(row)
        for place, name in enumerate(row):
            x, y, side = 48 * place + rng.randint(2, 8), rng.randint(4, 52), rng.randint(30, 38)
            ImageDraw.Draw(picture).ellipse((x, y, x + side, y + side), CLASSES[name])
            boxes.append({"image_id": number, "category_id": 3 * list(CLASSES).index(name), "bbox": [x, y, side, side]})
        picture.save(root / pictures / f"{number}.png")
        images.append({"id": number, "file_name": f"{number}.png", "width": 192, "height": 96})
        answers[root / pictures / f"{number}.png"] = str(row[: row.index("truck")].count("Helmet"))
    kinds = {"truck": "vehicle", "Helmet": "safety gear", "traffic_cone": "safety gear"}
    categories = [{"id": 3 * i, "name": name, "supercategory": kinds[name]} for i, name in enumerate(CLASSES)]
    (root / annotations).parent.mkdir(parents=True, exist_ok=True)
    (root / annotations).write_text(json.dumps({"images": images, "annotations": boxes, "categories": categories}))
    return answers


def write_question_file(file, answers):
    file.write_text("\n".join(["image,question,answer", *(f"{p.name},{QUESTION},{a}" for p, a in answers.items())]))


@pytest.mark.parametrize(
    ("annotations", "pictures"),
    [
        ("annotations/instances_val2017.json", "val2017"),
        ("annotations/instances_val.json", "images/val"),
        ("annotations/instances_default.json", "images"),
        ("valid/_annotations.coco.json", "valid"),
        ("result.json", "images"),
        ("labels.json", "data"),
    ],
)
def test_each_tools_layout_is_recognised(tmp_path, annotations, pictures):
    answers = write_site(tmp_path / "site", annotations, pictures)
    data = Dataset(tmp_path, "val")
    assert (list(data.images.values()), data.vocabulary.names) == (list(answers), ("helmet", "traffic cone", "truck"))
    ask = Pipeline("gt", data=data).ask
    assert {picture: ask(picture, QUESTION).value for picture in answers} == answers
    assert ask(next(iter(answers)), "How many things are safety gear?").value == "3"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"category_id": 3', '"category_id": 4', "there is no category 4"),
        ('"1.png"', '"0.png"', "lists the picture 0.png twice"),
        ('"bbox": [', '"box": [', "missing required field `bbox`"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, old, new, message):
    write_site(tmp_path, "result.json", "images")
    (tmp_path / "result.json").write_text((tmp_path / "result.json").read_text().replace(old, new))
    with pytest.raises(NsvqaError, match=message):
        _ = Dataset(tmp_path).scenes


@pytest.mark.parametrize(
    ("sides", "message"),
    [(("mmdet", "rules"), "mmdet finds objects such as 'small gray rubber cube'"), (("gt", "rn"), "rn was")],
)
def test_a_pair_that_cannot_work_is_refused(tmp_path, sides, message):
    write_question_file(tmp_path / "questions.csv", write_site(tmp_path, "result.json", "images"))
    with pytest.raises(NsvqaError, match=message):
        evaluate(Dataset(tmp_path), *sides)


@pytest.mark.slow
def test_from_training_to_a_right_answer(nsvqa, tmp_path):
    write_site(tmp_path / "site", "train/_annotations.coco.json", "train", count=40)
    answers = write_site(tmp_path / "site", "valid/_annotations.coco.json", "valid", count=6, seed=1)
    quick = sets("backbone_from=null", "model.backbone.frozen_stages=-1", "image_scale=[192,192]", "batched_loss=true")
    nsvqa("train", "--detector", "mmdet", "--data", "site", *quick, *sets("steps=150", "validations=1"))
    picture, expected = max(answers.items(), key=lambda entry: entry[1])
    assert nsvqa("ask", picture, QUESTION, "--detector", "mmdet=runs/mmdet", "--draw", "a.png").out == f"{expected}\n"
    write_question_file(tmp_path / "site/questions_val.csv", answers)
    sides = ["--detector", "gt", "vs", "mmdet=runs/mmdet", "--reasoner", "rules", "--report", "r.html"]
    true, detected = json.loads(nsvqa("compare", "--data", "site", *sides, "--json").out)["runs"]
    assert (true["accuracy"], detected["correct"] >= 5, detected["detection"]["recall"] > 0.9) == (1, True, True)
    Image.new("RGB", (192, 96), "gray").save(tmp_path / "empty.png")
    assert nsvqa("ask", "empty.png", "Are there any helmets?", "--detector", "mmdet=runs/mmdet").out == "no\n"


@pytest.mark.slow
def test_a_network_trains_on_it(tmp_path):
    write_question_file(tmp_path / "questions.csv", write_site(tmp_path, "result.json", "images", count=400))
    overrides = ["training.steps=150", "training.batch_size=32", "training.validations=1"]
    train(tmp_path / "run", reasoner="rn", data=[Dataset(tmp_path, "train")], overrides=overrides)
    assert evaluate(Dataset(tmp_path), reasoner=f"rn={tmp_path / 'run'}").accuracy > 0.9
