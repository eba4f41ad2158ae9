"""A question gets the picture that its author meant, and that picture's scene."""

import json
import shutil

import pytest

from neuro_sym_vqa import Dataset, Pipeline, generate_scenes, open_picture, read_scenes, write_scenes
from neuro_sym_vqa.scene.geometry import boxes_of

SAMPLE = Dataset.sample()
FIRST, SECOND = list(SAMPLE.images.values())[:2]


def copy_to(source, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(source, path)


def write_questions_about(folder, *images):
    """Write a CSV file with one question about each picture, and return its path."""
    folder.mkdir(exist_ok=True)
    (folder / "q.csv").write_text("\n".join(["image,question", *(f"{i},How many things are there?" for i in images)]))
    return folder / "q.csv"


def picture_paths(data):
    return [data.image_of(question) for question in data.questions]


def test_the_picture_beside_the_file_comes_before_the_data_sets(tmp_path):
    picture = copy_to(SECOND, tmp_path / FIRST.name)
    data = Dataset(SAMPLE.root, questions=write_questions_about(tmp_path, FIRST.name, SECOND.name))
    assert picture_paths(data) == [picture, SECOND]


def test_paths_from_the_data_set_tell_two_pictures_of_one_name_apart(sample, tmp_path):
    other, picture = copy_to(SECOND, sample / "images/extra" / FIRST.name), sample / "images/val" / FIRST.name
    file = write_questions_about(
        tmp_path / "elsewhere", f"images/extra/{FIRST.name}", f"val/{FIRST.name}", f"gone/{FIRST.name}"
    )
    data = Dataset(sample, "val", questions=file)
    assert picture_paths(data) == [other, picture, file.parent / "gone" / FIRST.name]
    answers = [answer for _, answer in Pipeline("gt", data=data).predict()]
    assert [answer.value for answer in answers] == [None, str(len(SAMPLE.scenes[FIRST.name].objects)), None]
    assert "another picture has this name" in answers[0].reason


@pytest.mark.parametrize("clutter", [["a/images", "b/scenes"], ["site/images/icons"], ["images/a", "images/b"]])
def test_other_folders_beside_a_loose_file_do_not_matter(nsvqa, tmp_path, clutter):
    for folder in clutter:
        (tmp_path / folder).mkdir(parents=True)
    copy_to(FIRST, tmp_path / "one.png")
    answer = json.loads(
        nsvqa("predict", "--questions", write_questions_about(tmp_path, "one.png"), "--detector", "mmdet").out
    )
    assert answer["answer"] == str(len(SAMPLE.scenes[FIRST.name].objects))


def write_without_sizes(path, scenes, *keys):
    """Write scenes without their `image_size`, and without the given keys of their objects."""
    write_scenes(path, scenes)
    records = json.loads(path.read_text())["scenes"]
    for record in records:
        del record["image_size"]
        record["objects"] = [{k: v for k, v in thing.items() if k not in keys} for thing in record["objects"]]
    path.write_text(json.dumps({"scenes": records}))


def test_the_camera_tells_each_scenes_size(tmp_path):
    sizes = [(320, 240), (480, 320), (640, 480), (512, 512), (1920, 1080)]
    scenes = [s for n, size in enumerate(sizes) for s in generate_scenes(4, split=f"s{n}", image_size=size)]
    write_without_sizes(tmp_path / "s.json", scenes)
    for read, true in zip(read_scenes(tmp_path / "s.json"), scenes, strict=True):
        assert read.image_size == pytest.approx(true.image_size, abs=2 * (true.image_size[0] > 480))
        assert boxes_of(read)[0] == pytest.approx(boxes_of(true)[0], abs=2)


@pytest.mark.parametrize(
    ("rendered", "stored", "dropped"),
    [
        ((320, 240), (320, 240), ["3d_coords"]),
        ((960, 640), (960, 640), ["3d_coords"]),
        ((480, 320), (960, 640), ["3d_coords"]),
        ((480, 320), (320, 240), []),
    ],
)
def test_the_picture_tells_the_size_unless_it_is_a_resized_copy(tmp_path, rendered, stored, dropped):
    (scene,) = generate_scenes(1, split="val", min_objects=6, image_size=rendered)
    write_without_sizes(tmp_path / "scenes/CLEVR_val_scenes.json", [scene], *dropped)
    (tmp_path / "images/val").mkdir(parents=True)
    open_picture(FIRST).resize(stored).save(tmp_path / "images/val" / scene.image)
    assert Dataset(tmp_path).scenes[scene.image].image_size == rendered


def test_official_scenes_keep_their_size(clevr):
    assert {scene.image_size for scene in Dataset(clevr, "train").scenes.values()} == {(480, 320)}
