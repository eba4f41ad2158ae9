"""A small COCO folder with what real ones have: gaps in the ids, a crowd, signs in names and undefined attributes."""

import io
import json
import zipfile

from PIL import Image

from neuro_sym_vqa import Dataset, Registry

REGISTRY = Registry()
CATEGORIES = {"person": 1, "dog": 18, "cup": 47, "dining table": 67, "wbc+": 70, "wbc-": 75}
CROWD, UNDEFINED = {"iscrowd": 1}, {"attributes": {"color": "__undefined__"}}
PICTURES = {
    "a.png": ["dining table", "cup", "cup", "cup", "person"],
    "b.png": ["person", "cup", "dining table"],
    "c.png": ["person", "person", ("person", CROWD)],
    "d.png": [("dog", UNDEFINED), ("cup", {"attributes": {"color": "black"}})],
    "north/f.png": ["wbc+", "wbc-", "wbc-"],
    "south/f.png": ["wbc+", "wbc+"],
}


def draw(file, shade):
    """Write a plain picture. `shade` makes its content differ from others."""
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (480, 320), (shade, 99, 0)).save(file)


def write_diner(folder, categories=CATEGORIES):
    """Write the COCO folder, and return it."""
    images, annotations = [], []
    for number, (name, things) in enumerate(PICTURES.items()):
        draw(folder / "images" / name, number)
        images.append({"id": number, "file_name": name, "width": 480, "height": 320})
        for index, thing in enumerate(things):
            label, extra_fields = (thing, {}) if isinstance(thing, str) else thing
            fields = {
                "category_id": categories[label],
                "bbox": [10 + 90 * index, 40 + 30 * index, 70, 60],
                **extra_fields,
            }
            annotations.append({"id": len(annotations), "image_id": number, **fields})
    coco_categories = [{"id": number, "name": name} for name, number in categories.items()]
    (folder / "annotations").mkdir()
    content = {"images": images, "annotations": annotations, "categories": coco_categories}
    (folder / "annotations/instances_default.json").write_text(json.dumps(content))
    return folder


def download_export(client, folder):
    """Unzip the project's export into `folder`, and return it as a data set."""
    zipfile.ZipFile(io.BytesIO(client.get("/api/project/dataset").raise_for_status().content)).extractall(folder)
    return Dataset(folder)


def coco_of(data):
    """Return the COCO file of an exported data set."""
    return json.loads((data.root / "coco/instances.json").read_text())


def category_ids(data):
    """Return the ids of an export's COCO categories, by name."""
    return {category["name"]: category["id"] for category in coco_of(data)["categories"]}
