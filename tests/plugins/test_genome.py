"""Visual Genome's graphs, from the files of its later releases."""

import json

import neuro_sym_vqa as vqa


def object_record(number, name, x, **rest):
    return {"object_id": number, "names": [name], "x": x, "y": 9, "w": 40, "h": 40, **rest}


def test_graphs_are_read_from_objects_attributes_and_relationships(tmp_path):
    cat, mat = object_record(1, "cat", 10, merged_object_ids=[7]), object_record(2, "mat", 60)
    end = {key: value for key, value in object_record(7, "kitten", 12).items() if key != "names"} | {"name": "kitten"}
    links = [
        {"predicate": "ON", "subject": end, "object": mat | {"object_id": 55}},
        {"predicate": "wearing", "subject": cat, "object": object_record(9, "collar", 15)},
    ]
    files = {
        "image_data": [{"image_id": 5, "width": 200, "height": 100}],
        "objects": [{"image_id": 5, "objects": [cat, mat]}],
        "attributes": [{"image_id": 5, "attributes": [object_record(7, "cat", 12, attributes=["Black"]), mat]}],
        "relationships": [{"image_id": 5, "relationships": links}],
    }
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    data = vqa.Dataset(tmp_path)
    assert [own.name for own in data.scenes["5.jpg"].objects] == ["cat", "mat", "collar"]
    asked = "What is on the mat?", "What color is the cat?", "What is the cat wearing?"
    assert [vqa.Pipeline("gt", data=data).ask("5.jpg", text).value for text in asked] == ["cat", "black", "collar"]
