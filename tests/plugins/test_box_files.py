"""YOLO and VOC folders, and stored predictions, give the boxes that their tools meant."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from sites import CLASSES, SIZE, drawn, predicted, worker, write, yolo_site

LINE, BOX = "1 0.25 0.5 0.1 0.4\n", ("person", 40, 30, 20, 40)


def boxes_in(scene):
    return [(thing.name, *thing.box) for thing in scene.objects]


def picture(path, **options):
    """Save a blank picture, and return its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    drawn([]).save(path, **options)
    return path


@pytest.mark.parametrize(
    ("config", "text", "image", "label"),
    [
        (
            "data.yaml",
            "names: [a, person]\ntrain: ../train/images\nval: ../valid/images",
            "valid/images",
            "valid/labels",
        ),
        ("x.yml", "path: /no/such\nval: images/val\nnames: {0: a, 1: Person}", "images/val", "labels/val"),
        ("data.yaml", "path: set\nval: [images/b]\nnames: {'1': person, '0': no}", "set/images/b", "set/labels/b"),
        ("data.yaml", "val: C:\\Users\\me\\set\\images\\val\nnames: [a, person]", "images/val", "labels/val"),
        ("data.yaml", "val: list.txt\nnames: [a, person]", "images/listed", "labels/listed"),
        ("data.yaml", "names: [a, person]\nnc: 2", "images", "labels"),
        ("classes.txt", "\ufeffa\r\nperson\r\n\r\n", ".", "."),
        ("obj.names", "a\nperson", "obj_train_data", "obj_train_data"),
    ],
)
def test_yolo_layouts(tmp_path, config, text, image, label):
    write(tmp_path / config, text)
    write(tmp_path / "list.txt", "./images/listed/a.b.png\n/old/machine/images/listed/empty.png\n")
    picture(tmp_path / image / "a.b.png")
    picture(tmp_path / image / "empty.png")
    write(tmp_path / label / "a.b.txt", LINE)
    data = vqa.Dataset(tmp_path)
    assert {name: boxes_in(scene) for name, scene in data.scenes.items()} == {"a.b.png": [BOX], "empty.png": []}
    assert len(data.folder.splits) == 1 and data.images["a.b.png"].is_file()


def one_label(tmp_path, line, config=""):
    """Return the boxes that a YOLO data set with this one line of labels gives."""
    write(tmp_path / "data.yaml", f"names: [a, person]\n{config}")
    picture(tmp_path / "images/a.png")
    write(tmp_path / "labels/a.txt", line)
    return boxes_in(vqa.Dataset(tmp_path).scenes["a.png"])


@pytest.mark.parametrize(
    ("line", "config"),
    [
        ("1.0\t0.25  0.5 0.1 0.4 \r\n\r\n", ""),
        ("1 0.2 0.3 0.3 0.5 0.25 0.7", ""),
        ("1 0.25 0.3 0.3 0.5 0.25 0.7 0.2 0.5", ""),
        ("1 0.25 0.5 0.1 0.4 0.9 0.9 2 0.1 0.1 1", "kpt_shape: [2, 3]"),
    ],
)
def test_a_polygon_an_oriented_box_and_a_pose_give_their_box(tmp_path, line, config):
    assert one_label(tmp_path, line, config) == [BOX]


@pytest.mark.parametrize(
    ("line", "config", "why"),
    [
        ("2 0.25 0.5 0.1 0.4", "", "line 1: There is no class 2"),
        ("1 50 50 20 40", "", "fractions"),
        ("1 0,25 0,5 0,1 0,4", "", "must be numbers"),
        ("1 nan 0.5 0.1 0.4", "", "fractions"),
        ("1 0.5 0.5", "", "too few"),
        ("1 0.25 0.5 0.1 0.4 0.9 0.9 1", "", "kpt_shape"),
        ("1 0.25 0.5 0.1 0.4 0.9 0.9 2 0.1 0.1 1", "", "kpt_shape"),
        (LINE, "nc: 3", "Make them agree"),
    ],
)
def test_a_bad_label_is_named(tmp_path, line, config, why):
    with pytest.raises(vqa.NsvqaError, match=why):
        one_label(tmp_path, line, config)


@pytest.mark.parametrize("name", ["A.txt", "a.TXT", "a.png.txt"])
def test_a_label_file_is_found_in_another_spelling(tmp_path, name):
    write(tmp_path / "classes.txt", "a\nperson")
    picture(tmp_path / "images/a.png")
    write(tmp_path / "labels" / name, LINE)
    data = vqa.Dataset(tmp_path)
    assert boxes_in(data.scenes["a.png"]) == [BOX] == [row[:5] for row in detected(data, tmp_path / "labels")[0]]


def test_voc_files_that_supervision_writes_give_its_boxes(tmp_path):
    import supervision

    detections = supervision.Detections(
        xyxy=np.array([[40, 30, 60, 70], [0, 0, *SIZE]], float), class_id=np.array([1, 0])
    )
    image = str(picture(tmp_path / "made/a.png"))
    stored = supervision.DetectionDataset(["a", "person"], [image], {image: detections})
    stored.as_pascal_voc(str(tmp_path / "voc/JPEGImages"), str(tmp_path / "voc/Annotations"))
    assert boxes_in(vqa.Dataset(tmp_path / "voc").scenes["a.png"]) == [BOX, ("a", 0, 0, *SIZE)]


@pytest.mark.parametrize("lost", ["images/b.png", "JPEGImages/b.png", "Annotations/b.xml"])
def test_a_check_does_not_pass_without_a_listed_picture(tmp_path, nsvqa, lost):
    root = tmp_path / "site"
    for name in "ab":
        if lost.startswith("images"):
            write(root / "data.yaml", "val: val.txt\nnames: [a, person]")
            write(root / "val.txt", "./images/a.png\n./images/b.png")
            picture(root / f"images/{name}.png")
            write(root / f"labels/{name}.txt", LINE)
        else:
            corners = "<xmin>1</xmin><ymin>1</ymin><xmax>9</xmax><ymax>9</ymax>"
            person = f"<annotation><object><name>person</name><bndbox>{corners}</bndbox></object></annotation>"
            write(root / "ImageSets/Main/val.txt", "a\nb\n")
            picture(root / f"JPEGImages/{name}.png")
            write(root / f"Annotations/{name}.xml", person)
    nsvqa("check", root, "a person")
    (root / lost).unlink()
    lines = nsvqa("check", root, "a person", "--json", status=1).out.splitlines()
    assert {Path(row["image"]).stem: row["holds"] for row in map(json.loads, lines)} == {"a": True, "b": None}


def test_another_split_is_not_checked_in_place_of_one_that_is_lost(tmp_path, nsvqa):
    write(tmp_path / "site/Annotations/a.xml", "<annotation></annotation>")
    picture(tmp_path / "site/JPEGImages/a.png")
    write(tmp_path / "site/ImageSets/Main/train.txt", "a")
    write(tmp_path / "site/ImageSets/Main/val.txt", "gone")
    assert vqa.Dataset(tmp_path / "site").split == "val"
    nsvqa("check", tmp_path / "site", "count(objects()) == 0", status=1)


def test_a_split_without_labels_has_no_true_scenes(tmp_path):
    yolo_site(tmp_path, valid={"a": worker(10)}, test={"b": []})
    assert (len(vqa.Dataset(tmp_path, "valid").scenes), len(vqa.Dataset(tmp_path, "test").scenes)) == (1, 0)


def voc(name="person", size=SIZE, more=""):
    """Return the XML of one object at `BOX`, with a part that must be ignored and an out-of-date file name."""
    part = "<part><name>hand</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>2</xmax><ymax>2</ymax></bndbox></part>"
    box = "<bndbox><xmin>41</xmin><ymin>31.0</ymin><xmax>60</xmax><ymax>70</ymax></bndbox>"
    sides = f"<size><width>{size[0]}</width><height>{size[1]}</height></size>"
    thing = f"<object>{part}<name>{name}</name>{box}{more}</object>"
    return f"<annotation><filename>old.jpg</filename>{sides}{thing}</annotation>"


@pytest.mark.parametrize(("images", "labels"), [("JPEGImages", "Annotations"), (".", "."), ("valid", "valid")])
def test_voc_layouts(tmp_path, images, labels):
    picture(tmp_path / images / "a.jpg")
    picture(tmp_path / images / "unlabelled.jpg")
    write(tmp_path / labels / "a.xml", voc(size=(0, 0)))
    assert {name: boxes_in(scene) for name, scene in vqa.Dataset(tmp_path).scenes.items()} == {"a.jpg": [BOX]}


def test_vocs_splits_share_their_classes(tmp_path):
    for stem, name, split in (("a", "person", "train"), ("b", "Dog", "val")):
        picture(tmp_path / f"JPEGImages/{stem}.jpg")
        write(tmp_path / f"Annotations/{stem}.xml", voc(name))
        write(tmp_path / f"ImageSets/Main/{split}.txt", f"{stem}\n")
    data = vqa.Dataset(tmp_path)
    assert ([*data.scenes], data.vocabulary.names) == (["b.jpg"], ("dog", "person"))


def test_boxes_are_on_the_upright_picture(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # The orientation tag: a quarter turn.
    picture(tmp_path / "voc/a.jpg", exif=exif)
    write(tmp_path / "voc/a.xml", voc())
    picture(tmp_path / "yolo/a.jpg", exif=exif)
    write(tmp_path / "yolo/a.txt", LINE)
    write(tmp_path / "yolo/classes.txt", "a\nperson")
    boxes = [boxes_in(vqa.Dataset(tmp_path / name).scenes["a.jpg"]) for name in ("voc", "yolo")]
    assert boxes == [[("person", 30, 40, 40, 20)], [("person", 20, 60, 10, 80)]]


@pytest.fixture
def site(tmp_path):
    return vqa.Dataset(yolo_site(tmp_path / "site", valid={"007": worker(10), "b": worker(10)}))


def detected(site, spec):
    """Return each picture's boxes, with their scores, from the detector `predictions=SPEC`."""
    scenes = vqa.Pipeline(f"predictions={spec}", data=site).detect_all([*site.images.values()])
    return [
        scene and [(*box, thing.score) for box, thing in zip(boxes_in(scene), scene.objects, strict=True)]
        for scene in scenes
    ]


@pytest.mark.parametrize(
    "line", ["1 0.25 0.5 0.1 0.4 0.8", "1 0.25 0.5 0.1 0.4 0.8 12", "1 0.2 0.3 0.3 0.5 0.25 0.7 0.8"]
)
def test_yolo_writes_no_file_for_an_empty_picture(site, tmp_path, line):
    write(tmp_path / "run/labels/007.txt", line)
    assert detected(site, tmp_path / "run") == [[(*BOX, 0.8)], []]


def test_boxes_of_a_resized_copy_are_scaled(site, tmp_path):
    write(tmp_path / "run/007.xml", voc(size=(400, 200)))
    images = [{"id": 1, "file_name": "007.png", "width": 400, "height": 200}]
    boxes, classes = [{"image_id": 1, "category_id": 1, "bbox": BOX[1:]}], [{"id": 1, "name": "person"}]
    write(tmp_path / "r.json", json.dumps({"images": images, "annotations": boxes, "categories": classes}))
    assert [detected(site, tmp_path / name) for name in ("run", "r.json")] == [
        [[("person", 20, 15, 10, 20, None)], None]
    ] * 2


def test_a_picture_without_its_xml_was_not_seen(site, tmp_path):
    write(tmp_path / "run/007.xml", voc(more="<confidence>0.8</confidence>"))
    assert detected(site, tmp_path / "run") == [[(*BOX, 0.8)], None]


@pytest.mark.parametrize(
    ("fields", "setting"),
    [
        ({"category_id": 2, "file_name": "007.png"}, ""),
        ({"category_id": 1}, ",first=0"),
        ({"category_id": 2}, ",first=1"),
    ],
)
def test_coco_results_for_a_yolo_data_set(site, tmp_path, fields, setting):
    write(tmp_path / "r.json", json.dumps([{"image_id": 7, "bbox": BOX[1:], "score": 0.8, **fields}]))
    assert detected(site, f"{tmp_path}/r.json{setting}") == [[(*BOX, 0.8)], []]


def test_coco_results_go_by_a_coco_data_sets_ids(tmp_path):
    images = [{"id": number, "file_name": f"{3 - number}.png", "width": 200, "height": 100} for number in (1, 2)]
    write(
        tmp_path / "set/annotations.json", json.dumps({"images": images, "categories": [{"id": 9, "name": "person"}]})
    )
    picture(tmp_path / "set/2.png")
    picture(tmp_path / "set/1.png")
    write(tmp_path / "r.json", json.dumps([{"image_id": 1, "category_id": 9, "bbox": BOX[1:], "score": 0.8}]))
    assert detected(vqa.Dataset(tmp_path / "set"), tmp_path / "r.json") == [[(*BOX, 0.8)], []]


@pytest.mark.parametrize(
    ("file", "text", "why"),
    [
        ("run/007.txt", "5 0.5 0.5 0.1 0.1 0.9", "no class 5"),
        ("run/007.txt", "1 0.5 0.5 0.1 0.1 87", "confidence must be from 0 to 1"),
        ("run/007.xml", voc("zebra"), "No class of"),
        ("r.json", '[{"image_id": 7, "category_id": 1, "bbox": [0, 0, 1, 1]}]', "from 0 or from 1"),
        ("r.json", '[{"image_id": 7, "category_id": 44, "bbox": [0, 0, 1, 1], "file_name": "007.png"}]', "category 44"),
    ],
)
def test_a_mismatch_is_refused(site, tmp_path, file, text, why):
    write(tmp_path / file, text)
    with pytest.raises(vqa.NsvqaError, match=why):
        detected(site, tmp_path / file.partition("/")[0])


def test_a_threshold_for_each_class_holds_in_a_search_and_in_a_stored_scene(site, tmp_path):
    spec = f"predictions={predicted(tmp_path / 'run', {'b': worker(10)}, 0.3)},threshold=0.9/Helmet:0.2"
    scene = vqa.Pipeline(spec, data=site).detect(site.images["b.png"])
    vqa.write_scenes(tmp_path / "s.json", [scene])
    for version in (scene, *vqa.read_scenes(tmp_path / "s.json")):
        assert [version.objects[i].name for i in version.evident()] == ["helmet"]
    album = vqa.Collection(site.root, spec)
    assert [len(album.find(f"a {name}")) for name in CLASSES] == [1, 0, 0]


def test_a_detector_without_a_path_takes_a_threshold_in_a_search(site):
    faint = vqa.scene_from_boxes([[0, 0, 9, 9]], ["person"], [0.3], size=SIZE)
    detector = SimpleNamespace(detect=lambda files: [faint] * len(files), vocabulary=vqa.Vocabulary(names=("person",)))
    registry = vqa.Registry()
    registry.detectors["camera"] = vqa.DetectorPlugin("camera", "", lambda options: detector)
    albums = (vqa.Collection(site.root, spec, registry=registry) for spec in ("camera", "camera,threshold=0.2"))
    assert [len(album.find("a person")) for album in albums] == [0, 2]
