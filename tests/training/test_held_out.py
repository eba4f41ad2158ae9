"""A model is never silently scored on what it learnt from, and generated data keeps each scene with its picture."""

import json
import shutil
from pathlib import Path

import pytest

import neuro_sym_vqa as vqa
from neuro_sym_vqa.datasets.fingerprints import picture_fingerprints
from neuro_sym_vqa.generation.automatic_splits import is_held_out
from neuro_sym_vqa.models.checkpoints import FINGERPRINTS_KEY, read_header, read_tensors, save_checkpoint
from scenery import TINY
from shelves import draw_shelves

BUNDLED_DETECTOR = Path(__file__).parents[2] / "plugins/nsvqa_mmdet/weights.safetensors"


def train_rn(run, root, split=None, reasoner="rn"):
    """Train a tiny network on the folder, and return the reasoner as NAME=PATH."""
    vqa.train(run, reasoner=reasoner, data=[vqa.Dataset(root, split)], overrides=[*TINY, "data.scenes=1"])
    return f"rn={run}"


def scored_pictures(root, *reasoners):
    """Return, for each reasoner, the names of the pictures that `compare` scored it on."""
    runs = vqa.compare(vqa.Dataset(root), reasoners=reasoners).runs
    return [{case.image.name for case in run.cases} for run in runs]


def write_a_question_per_picture(root):
    rows = (f"{path.name},How many things are there?,3\n" for path in sorted((root / "images").iterdir()))
    (root / "questions.csv").write_text("image,question,answer\n" + "".join(rows))


@pytest.mark.parametrize("author", ["generator", "user"])
def test_a_folder_with_questions_keeps_its_held_out_pictures(tmp_path, nsvqa, author):
    root = draw_shelves(tmp_path / "shelf", 20)
    if author == "generator":
        nsvqa("generate", "questions", "--data", root)
    else:
        write_a_question_per_picture(root)
    aside = {path.name for path in (root / "images").iterdir() if is_held_out(path.name)}
    rn = train_rn(tmp_path / "run", root)
    assert 0 < len(aside) < 10 and scored_pictures(root, rn, "rules") == [aside, aside]
    assert len(scored_pictures(root, "rules")[0]) == 20
    left_out = json.loads(nsvqa("evaluate", "--data", root, "--reasoner", rn, "--json").out)["left_out"]
    assert [*left_out] == [f"{rn} learnt from the picture"]


def test_a_picture_is_known_under_another_name_and_by_later_weights(tmp_path):
    first, second = (draw_shelves(tmp_path / name, 3, seed) for seed, name in enumerate(("first", "second")))
    write_a_question_per_picture(first)
    write_a_question_per_picture(second)
    train_rn(tmp_path / "before", first)
    rn = train_rn(tmp_path / "after", second, reasoner=f"rn={tmp_path / 'before'}")
    test = draw_shelves(tmp_path / "test", 4, seed=2)
    shutil.copy(first / "images/0-1.png", test / "images/2-0.png")
    shutil.copy(second / "images/1-1.png", test / "images/2-1.png")
    write_a_question_per_picture(test)
    assert scored_pictures(test, rn) == [{"2-2.png", "2-3.png"}]


def test_a_score_on_nothing_but_training_pictures_says_so(tmp_path, nsvqa):
    write_a_question_per_picture(root := draw_shelves(tmp_path / "shelf", 3))
    shutil.rmtree(root / "images")  # the scenes are enough to know them by
    rn = train_rn(tmp_path / "run", root)
    for arguments in ((), ("--json",)):
        assert "learnt from all of these 3" in " ".join(
            nsvqa("evaluate", "--data", root, "--reasoner", rn, *arguments).out.split()
        )


def test_weights_without_a_record_are_doubted_on_an_undivided_folder(tmp_path, nsvqa):
    write_a_question_per_picture(root := draw_shelves(tmp_path / "shelf", 3))
    train_rn(run := tmp_path / "run", root)
    header = {key: value for key, value in read_header(run, "rn").items() if key != FINGERPRINTS_KEY}
    save_checkpoint(run / "best.safetensors", "rn", read_tensors(run), header)
    assert "does not record" in nsvqa("evaluate", "--data", root, "--reasoner", f"rn={run}", "--json").out


def test_overwrite_replaces_the_pictures_with_the_scenes(tmp_path, nsvqa):
    old, new = (draw_shelves(tmp_path / name, 3, seed) for seed, name in enumerate(("old", "new")))
    (new / "annotations.json").write_text((new / "annotations.json").read_text().replace('"1-', '"0-'))
    for picture in [*(new / "images").iterdir()]:
        picture.rename(picture.with_name(picture.name.replace("1-", "0-")))
    before = (old / "images/0-0.png").read_bytes()
    nsvqa("generate", "questions", "--data", old, "--out", "out")
    nsvqa("generate", "questions", "--data", new, "--out", "out", "--overwrite")
    assert vqa.Dataset("out").images["0-0.png"].read_bytes() == (new / "images/0-0.png").read_bytes() != before
    assert (old / "images/0-0.png").read_bytes() == before
    (old / "images/0-1.png").unlink()
    refusal = nsvqa("generate", "questions", "--data", old, "--out", "out", "--overwrite", status=1).err
    assert "0-1.png would be taken for a new scene's picture" in refusal
    assert vqa.Dataset("out").scenes["0-1.png"].objects == vqa.Dataset(new).scenes["0-1.png"].objects


@pytest.mark.parametrize(
    "names",
    [
        ("vest", "no-vest", "person", "NO_Hard Hat"),
        ("mask", "without_mask", "non-smoker", "not ripe"),
        ("A+", "A-", "c#", "cd4+"),
        ("A", "B+", "O+", "AB-"),
        ("glass", "glasses", "cup", "plate"),
        ("person", "people", "car", "dog"),
    ],
    ids=str,
)
def test_rules_reads_back_what_is_generated_about_any_class(tmp_path, nsvqa, names):
    root = draw_shelves(tmp_path / "shelf", 9)
    content = json.loads((root / "annotations.json").read_text())
    content["categories"] = [{"id": number, "name": name} for number, name in enumerate(names)]
    Path(root, "annotations.json").write_text(json.dumps(content))
    assert_read_back(root, nsvqa)


def test_rules_reads_back_what_is_generated_where_attributes_have_the_same_values(tmp_path, nsvqa):
    root = draw_shelves(tmp_path / "shelf", 9)
    content = json.loads((root / "annotations.json").read_text())
    for number, box in enumerate(content["annotations"]):
        box["attributes"]["lid_color"] = ("blue", "black", "white")[number % 3]
    Path(root, "annotations.json").write_text(json.dumps(content))
    assert_read_back(root, nsvqa)


def assert_read_back(root, nsvqa):
    """Generate questions for the folder, and check that the rules give each stored answer."""
    nsvqa("generate", "questions", "--data", root, "--per-scene", 25)
    result = vqa.evaluate(vqa.Dataset(root))
    misread = [
        case.question.text
        for case, answer in zip(result.cases, result.answers, strict=True)
        if answer.value != case.question.answer
    ]
    assert result.questions > 80 and misread == []


def fingerprints_of_copy(root, copy, name, boxes=lambda box: [box]):
    """Return the fingerprints of a copy whose pictures are renamed by `name` and whose boxes are mapped by `boxes`.

    The copy has no picture files, so it stands for one whose files were all saved anew.
    """
    content = json.loads((root / "annotations.json").read_text())
    content["images"] = [image | {"file_name": name(image["file_name"])} for image in content["images"]]
    content["annotations"] = [new for box in content["annotations"] for new in boxes(box)]
    copy.mkdir()
    (copy / "annotations.json").write_text(json.dumps(content))
    data = vqa.Dataset(copy)
    return [*picture_fingerprints(data, map(Path, data.scenes))]


def test_a_renamed_and_resaved_picture_is_known_by_its_boxes(tmp_path):
    root = draw_shelves(tmp_path / "shelf", 4)
    before, after = (
        fingerprints_of_copy(root, tmp_path / "a", str),
        fingerprints_of_copy(root, tmp_path / "b", "x{}".format),
    )
    assert [[bool(old & new) for new in after] for old in before] == [[i == j for j in range(4)] for i in range(4)]


@pytest.mark.parametrize(
    "boxes",
    [
        lambda box: [box] if box["id"] == 0 else [],
        lambda box: [box | {"bbox": [x, 5, 9, 9]} for x in (0, 20, 40)],
        lambda box: [box | {"bbox": [x, 5, 9, 9]} for x in (0, 20, 40 + 10 * box["image_id"])],
    ],
    ids=["one box", "a fixed camera", "one box that moves"],
)
def test_boxes_that_other_pictures_may_have_need_the_name_too(tmp_path, boxes):
    root = draw_shelves(tmp_path / "shelf", 4)
    names = {"same": str, "other": "x{}".format, "roboflow": lambda name: f"{name[:-4]}_png.rf.{'a1' * 16}.jpg"}
    same, other, roboflow = (fingerprints_of_copy(root, tmp_path / key, name, boxes)[0] for key, name in names.items())
    assert same & roboflow and not same & other


def test_a_vocabulary_that_a_person_wrote_is_not_replaced_unasked(tmp_path, nsvqa):
    root = draw_shelves(tmp_path / "shelf", 3)
    text = "# Ours\nname: {box: [carton]}\n"
    file = tmp_path / "out/vocabulary.yaml"
    file.parent.mkdir()
    file.write_text(text)
    assert "vocabulary.yaml is already" in nsvqa("generate", "questions", "--data", root, "--out", "out", status=1).err
    assert file.read_text() == text and [*file.parent.iterdir()] == [file]
    nsvqa("generate", "questions", "--data", root, "--out", "out", "--overwrite")
    assert "carton" in file.read_text() and "bottle" in file.read_text()


def test_weights_of_other_classes_are_refused_before_any_question_is_made(tmp_path, monkeypatch):
    rn = train_rn(tmp_path / "run", draw_shelves(tmp_path / "shelf", 12))
    other = draw_shelves(tmp_path / "other", 12, names=("box", "plate"))
    monkeypatch.setattr("neuro_sym_vqa.training.data.encode_datasets", lambda *_: pytest.fail("Questions were made"))
    with pytest.raises(vqa.NsvqaError, match="another vocabulary, with the name 'bottle'"):
        train_rn(tmp_path / "again", other, reasoner=rn)
    with pytest.raises(vqa.NsvqaError, match="tells 96 classes apart, and the data has 2"):
        vqa.train(tmp_path / "detector", detector=f"mmdet={BUNDLED_DETECTOR}", data=[vqa.Dataset(other)])
