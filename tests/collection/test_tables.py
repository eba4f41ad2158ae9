"""An index's tables are plain columns, stay whole through merging, and give the probabilities of a scene alone."""

import json
import re
import shutil
from pathlib import Path
from random import Random

import duckdb
import pytest

import neuro_sym_vqa as vqa
from cups import HOW_MANY
from neuro_sym_vqa.collection.tables import decode_label, encode_label
from neuro_sym_vqa.logic.reader import is_program
from random_programs import COLORS, NAMES, SIZE, Programs
from scenery import CHECKOUT


def uncertain_scene(rng, image):
    def thing():
        (name, other), (color, rival) = rng.sample(NAMES, 2), rng.sample(COLORS, 2)
        box = rng.randrange(60), rng.randrange(40), rng.randrange(5, 40), rng.randrange(5, 40)
        probabilities = {"name": {name: 0.8, other: 0.2}, "color": {color: 0.7, rival: 0.3}}
        probabilities = {key: by_value for key, by_value in probabilities.items() if rng.random() < 0.3}
        return vqa.SceneObject(
            name=name, color=color, box=box, score=rng.choice([0.3, 0.8, 1, 1]), probabilities=probabilities
        )

    return vqa.SceneGraph.from_objects(image, [thing() for _ in range(rng.randint(0, 4))], SIZE)


@pytest.fixture
def small_parts(monkeypatch):
    """Scenes are read two at a time, and merged into several parts and batches."""
    monkeypatch.setattr("neuro_sym_vqa.collection.indexer._STORED_SCENES_PER_BATCH", 2)
    monkeypatch.setattr("neuro_sym_vqa.collection.part._FULL_PART_SCENES", 5)
    monkeypatch.setattr("neuro_sym_vqa.collection.batch._MAX_ROWS_PER_BATCH", 40)


def collection_of(tmp_path, scenes):
    """Write the scenes as a data set, and return its collection."""
    vqa.write_scenes(tmp_path / "data/scenes/CLEVR_val_scenes.json", scenes, "val")
    (tmp_path / "data/vocabulary.yaml").write_text(json.dumps({"names": NAMES, "color": COLORS}))
    return vqa.Collection(tmp_path / "data", "gt", index=tmp_path / "index")


def test_random_programs_get_the_answers_and_probabilities_of_each_scene_alone(tmp_path, small_parts):
    rng = Random(0)
    collection = collection_of(tmp_path, [uncertain_scene(rng, f"{number:02}.png") for number in range(16)])
    data = vqa.Dataset(tmp_path / "data")
    writer = Programs(rng)
    uncertain_count = 0
    rules = vqa.Pipeline("gt", "rules", data=data)
    assert len(collection.scenes.batches) > 1
    branching = 'any(objects("{}")) if count(objects("{}")) > 3 else count(objects()) > 9'.format(*NAMES)
    for text in (branching, *filter(is_program, (writer.program() for _ in range(60)))):
        for row in collection.ask(text).itertuples():
            alone = rules.ask(data.scenes[Path(row.image).name], text)
            assert row.answer == alone.value, (text, row)
            if alone.value:
                assert row.probability == pytest.approx(alone.confidence, abs=0.01), (text, row)
                uncertain_count += row.probability < 1
    assert uncertain_count > 100


def test_a_sample_may_need_objects_that_the_scene_as_shown_does_not(tmp_path):
    first, second = (
        vqa.SceneObject(name=name, box=(0, 0, 9, 9), score=score) for name, score in zip(NAMES, (0.25, 1), strict=False)
    )
    collection = collection_of(tmp_path, [vqa.SceneGraph.from_objects("a.png", [first, second], SIZE)])
    found = collection.find(f'any(objects("{first.name}")) and any(objects("{second.name}"))', top=1)
    assert found["probability"].tolist() == [0.25]


def test_the_manuals_sql_finds_what_find_does(tmp_path, small_parts, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, names = Random(1), ["person", "person", "dog", "cup"]
    things = (
        [vqa.SceneObject(name=rng.choice(names), box=(0, 0, 9, 9), score=rng.choice([0.2, 0.9, 0.9])) for _ in range(4)]
        for _ in range(30)
    )
    scenes = [vqa.SceneGraph.from_objects(f"{number}.png", objects, SIZE) for number, objects in enumerate(things)]
    vqa.write_scenes(tmp_path / "data/scenes/CLEVR_val_scenes.json", scenes, "val")
    found = vqa.Collection(tmp_path / "data", "gt", index="index").find("exactly two people and no dog")["image"]
    sql = re.search(r"```sql\n(.*?)```", (CHECKOUT / "docs/reference/collections.md").read_text(), re.DOTALL)[1]
    assert {Path(path).name for (path,) in duckdb.sql(sql).fetchall()} == {Path(path).name for path in found} != set()


@pytest.mark.parametrize("label", [(), ("red",), ("black", "white"), ("[a]",), ("",), ('"', "é")])
def test_a_label_reads_back(label):
    assert decode_label(encode_label(label)) == label


def test_the_facts_of_an_earlier_release_make_way_for_tables_and_no_picture_is_read(tmp_path, log):
    root = Path(shutil.copytree(CHECKOUT / "tests/formats/v1/collection", tmp_path / "stored"))
    (scenes,) = (root / "index/scenes").iterdir()
    (root / "index/facts").mkdir()
    shutil.copy(scenes, root / f"index/facts/{scenes.stem}-0123456789ab.parquet")
    before = scenes.read_bytes()
    assert vqa.Collection(root / "photos", index=root / "index").ask(HOW_MANY)["answer"].tolist() == ["2"]
    assert duckdb.sql(f"SELECT name FROM '{root}/index/objects/*.parquet'").fetchall() == [("cup",), ("cup",)]
    assert (log(), scenes.read_bytes(), (root / "index/facts").exists()) == ([], before, False)


@pytest.mark.parametrize("pattern", ["scenes/*", "objects/*", "summaries/*", "pictures.parquet"])
def test_a_file_that_is_cut_off_is_named_and_can_be_deleted(photos, log, nsvqa, pattern):
    whole = nsvqa("find", photos, "two cups", "--detector", "cups", "--index", "own").out
    (file,) = Path("own").glob(pattern)
    file.write_bytes(file.read_bytes()[:100])
    assert f"{file} is damaged" in nsvqa("find", photos, "two cups", "--index", "own", status=1).err
    file.unlink()
    assert nsvqa("find", photos, "two cups", "--index", "own").out == whole


def test_numbers_that_read_alike_are_one_answer(tmp_path):
    cups = [vqa.SceneObject(name="cup", box=(0, 0, width, 9), score=0.6) for width in (10, 10.00002)]
    collection = collection_of(tmp_path, [vqa.SceneGraph.from_objects("a.png", cups, SIZE)])
    assert collection.ask('max(x.width for x in objects("cup"))')["probability"].tolist() == [1]


def test_a_collection_that_is_kept_notices_changes(photos, log, tmp_path):
    collection = vqa.Collection(photos, "cups", index=tmp_path / "own")
    before = {*collection.find("two cups")["image"]}
    scenes = collection.scenes
    assert {*collection.find("two cups")["image"]} == before and collection.scenes is scenes
    moved = Path(min(before)).rename(photos / "1/moved.png")
    assert {*collection.find("two cups")["image"]} == before - {min(before)} | {str(moved)}
    shutil.rmtree(tmp_path / "own/objects")
    assert len(collection.find("two cups")) == len(before)


def test_a_collection_that_is_kept_notices_an_overwritten_picture(photos, log, tmp_path):
    collection = vqa.Collection(photos, "cups", index=tmp_path / "own")
    before = {*collection.find("two cups")["image"]}
    (photos / "0/0.png").write_bytes(Path(min(before)).read_bytes())
    assert {*collection.find("two cups")["image"]} - before == {str(photos / "0/0.png")}


def test_a_collection_that_is_kept_notices_new_labels(tmp_path):
    scene = vqa.SceneGraph.from_objects("a.png", [vqa.SceneObject(name="cup", box=(0, 0, 9, 9))], SIZE)
    collection = collection_of(tmp_path, [scene])
    assert len(collection.find("a cup")) == 1
    collection_of(tmp_path, [scene.keeping([])])
    assert len(collection.find("a cup")) == 0
