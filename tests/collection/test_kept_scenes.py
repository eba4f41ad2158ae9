"""A search never deletes a scene, an index is never stale, and it leaves out the files that a user would expect."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from cups import HOW_MANY, assert_fully_indexed, cup_counts, draw
from neuro_sym_vqa.collection import picture_table
from shelves import draw_shelves


def stored_scene_count(index):
    return len(pq.read_table(Path(index) / "scenes"))


@pytest.fixture
def index(photos, log, nsvqa):
    nsvqa("index", photos, "--detector", "cups", "--workers", 1)
    return vqa.Collection(photos).index


def test_missing_pictures_drop_out_and_keep_their_scenes_until_they_are_pruned(photos, index, log, nsvqa):
    (photos / "1").rename("unmounted")
    (photos / "1").mkdir()
    found = nsvqa("find", photos, "a cup")
    assert {Path(line).parent.name for line in found.out.splitlines()} == {"0"}
    assert "32 indexed pictures are missing" in found.err and stored_scene_count(index) == 64
    (photos / "1").rmdir()
    Path("unmounted").rename(photos / "1")
    assert_fully_indexed(photos)
    assert len(log()) == 64
    shutil.rmtree(photos / "1")
    assert "Pruned 32" in nsvqa("index", photos, "--prune").err and stored_scene_count(index) == 32
    assert "missing" not in nsvqa("find", photos, "a cup").err


def test_a_search_of_a_subfolder_costs_the_index_nothing(photos, log, nsvqa, monkeypatch):
    nsvqa("index", photos, "--detector", "cups", "--index", "own", "--workers", 1)
    monkeypatch.setattr(picture_table, "id_of_file", lambda file: pytest.fail(f"{file} was opened again"))
    for part, cups in (("0", 16), ("1", 32)):
        found = nsvqa("find", photos / part, "a cup", "--index", "own")
        assert len(found.out.splitlines()) == cups and "missing" not in found.err
    nsvqa("index", photos / "0", "--index", "own", "--prune")
    assert len(nsvqa("find", photos, "a cup", "--index", "own").out.splitlines()) == 48
    assert (len(log()), stored_scene_count("own")) == (64, 64)


@pytest.mark.parametrize("detector", ["gt", "cups"])
def test_splits_share_an_index(sample, log, nsvqa, detector):
    shutil.copytree(sample / "images/val", sample / "images/train")
    draw(sample / "images/train/CLEVR_val_000000.png", 1)
    scenes = json.loads((sample / "scenes/CLEVR_val_scenes.json").read_text())
    (sample / "scenes/CLEVR_train_scenes.json").write_text(json.dumps({"scenes": scenes["scenes"][:2]}))
    for picture in sorted((sample / "images/train").iterdir())[2:]:
        picture.unlink()
    for split, pictures in (("val", 16), ("train", 2)):
        assert vqa.Collection(sample, detector, index="own", split=split).update(workers=1).pictures == pictures
    assert vqa.Collection(sample, index="own", split="val").update()[:3] == (16, 0, 0)


@pytest.mark.parametrize("old_name_is_used_again", [False, True])
def test_a_renamed_folder_is_not_read_again(photos, index, log, old_name_is_used_again):
    renamed = photos.rename(photos.with_name("2025"))
    if old_name_is_used_again:
        draw(photos / "new.png", 9)
        assert cup_counts(photos) == {"new.png": 9}
    assert len(cup_counts(renamed)) == 64 and len(log()) == 64 + old_name_is_used_again
    shutil.rmtree(photos, ignore_errors=True)
    renamed.rename(photos)
    assert vqa.Collection(photos).update().read == 0


def test_another_folder_does_not_take_an_index_over(tmp_path, index, log):
    draw(tmp_path / "other/0/0.png", 7)
    assert (
        stored_scene_count(
            vqa.Collection(tmp_path / "other", "cups").update() and vqa.Collection(tmp_path / "other").index
        )
        == 1
    )


def test_again_reads_everything_where_nothing_shows_that_the_detector_is_the_same(photos, index, nsvqa):
    assert "64 read now" in nsvqa("index", photos, "--again", "--workers", 1).err
    assert_fully_indexed(photos)


def test_the_index_follows_the_vocabulary_and_the_annotations(tmp_path):
    root = draw_shelves(tmp_path / "shelf", 6)
    annotations = json.loads((root / "annotations.json").read_text())
    boxes, glasses = (sum(box["category_id"] == n for box in annotations["annotations"]) for n in (0, 3))
    collection = vqa.Collection(root, "gt", index=tmp_path / "index")

    def total(question, asked=None):
        return sum(map(int, (asked or vqa.Collection(root, index=collection.index)).ask(question)["answer"]))

    assert total("How many glasses are there?", collection) == glasses
    (root / "vocabulary.yaml").write_text("name: {tumbler: [glass]}")
    assert total("How many tumblers are there?") == glasses
    for box in annotations["annotations"]:
        box["category_id"] = 3 if box["category_id"] == 0 else box["category_id"]
    (root / "annotations.json").write_text(json.dumps(annotations))
    collection.update()
    assert total("How many tumblers are there?", collection) == total("How many glasses are there?") == boxes + glasses


def test_a_scene_that_has_left_its_file_leaves_the_results(tmp_path):
    scenes = []
    for name in ("a.png", "b.png"):
        draw(tmp_path / "photos" / name, 1)
        scenes.append(vqa.SceneGraph.from_objects(name, [vqa.SceneObject(name="cup", box=(1, 1, 9, 9))]))
    for kept in (2, 1):
        vqa.write_scenes(tmp_path / "scenes.json", scenes[:kept])
        assert len(vqa.Collection(tmp_path / "photos", f"gt={tmp_path / 'scenes.json'}").find("a cup")) == kept


def test_a_strange_picture_keeps_its_warning_and_its_doubt(photos, index, nsvqa):
    draw(photos / "0/odd.png", 25)
    alone = json.loads(nsvqa("ask", photos / "0/odd.png", HOW_MANY, "--detector", "cups", "--json").out)
    among = nsvqa("ask", photos, HOW_MANY, "--json")
    rows = {Path(row["image"]).name: row for row in map(json.loads, among.out.splitlines())}
    assert [rows["odd.png"][key] for key in ("answer", "probability", "warning")] == ["25", 0.25, alone["warning"]]
    assert (rows["0.png"]["probability"], rows["0.png"]["warning"]) == (1, None)
    last = json.loads(nsvqa("find", photos, "a cup", "--json").out.splitlines()[-1])
    assert (Path(last["image"]).name, last["probability"], last["warning"]) == ("odd.png", 0.25, "too many cups")
    for output in (among, nsvqa("find", photos, "a dog"), nsvqa("index", photos)):
        assert "odd.png: too many cups" in output.err


def test_recycle_bins_and_snapshots_are_left_out(tmp_path, log):
    bins = "#recycle", "$RECYCLE.BIN", "$Recycle.Bin", "RECYCLER", "@Recycle", "#snapshot", "~snapshot", ".Trash-1000"
    for mark, place in enumerate((*bins, "recycled", "recycler")):
        draw(tmp_path / f"disk/{mark}/{place}/a.png", 1, mark)
    found = vqa.Collection(tmp_path / "disk", "cups").find("a cup")["image"]
    assert sorted(Path(image).parent.name for image in found) == ["recycled", "recycler"]


@pytest.mark.parametrize("pattern", ["1", "1/", "photos/1", "./photos/1/", "1/*", "*[13579].PNG"])
def test_exclude_holds_for_one_search(photos, index, nsvqa, pattern):
    found = nsvqa("find", "photos", "a cup", "--exclude", pattern)
    assert len(found.out.splitlines()) == 16 and "missing" not in found.err
    assert_fully_indexed(photos)


def test_an_index_remembers_what_it_excludes(photos, log, nsvqa):
    nsvqa("index", photos, "--detector", "cups", "--exclude", "1", "--workers", 1)
    assert "excludes 1" in nsvqa("find", photos, "a cup").err and len(log()) == 32
    assert "Nothing in" in nsvqa("ask", photos, HOW_MANY, "--exclude", "rwa").err
    nsvqa("index", photos, "--exclude", "", "--workers", 1)
    assert_fully_indexed(photos)
    assert "Pruned 32" in nsvqa("index", photos, "--exclude", "0", "--prune").err


def test_a_search_without_a_match_replaces_the_last_sheet(photos, index, nsvqa):
    nsvqa("find", photos, "a cup", "--draw", "sheet.png")
    full = Image.open("sheet.png").size
    assert "It holds of 0 of 64 pictures" in nsvqa("find", photos, "a dog", "--draw", "sheet.png").err
    assert Image.open("sheet.png").width < full[0]


@pytest.mark.parametrize("unmounted", ["1", "."])
def test_pruning_one_folder_leaves_another_that_shares_the_index_alone(photos, log, nsvqa, unmounted):
    draw(Path("other/new.png"), 9)
    nsvqa("index", photos, "--detector", "cups", "--index", "own", "--workers", 1)
    (photos / unmounted).rename("away")
    output = nsvqa("index", "other", "--index", "own", "--prune").err
    assert "Pruned 0" in output and " 0 missing" in output and stored_scene_count("own") == 65
    Path("away").rename(photos / unmounted)
    assert vqa.Collection(photos, index="own").update()[:3] == (64, 0, 0)
