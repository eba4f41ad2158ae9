"""An exported YOLO's boxes come back in the picture's own pixels."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from PIL import Image

import neuro_sym_vqa as vqa

NAMES = {"names": "{0: 'person', 1: 'Hard-Hat'}", "imgsz": "[64, 64]", "task": "detect"}


def write_constant_model(path, output, sides=(64, 64), **metadata):
    """Write a model whose output is the same for any picture, and return its path."""
    constants = {"fixed": np.float32([output]), "zero": np.float32(0)}
    nodes = [
        helper.make_node("ReduceMax", ["images"], ["brightest"], keepdims=0),
        helper.make_node("Mul", ["brightest", "zero"], ["nothing"]),
        helper.make_node("Add", ["fixed", "nothing"], ["output0"]),
    ]
    inputs = [helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, *sides])]
    outputs = [helper.make_tensor_value_info("output0", TensorProto.FLOAT, None)]
    graph = helper.make_graph(
        nodes,
        "yolo",
        inputs,
        outputs,
        [numpy_helper.from_array(np.array(value), name) for name, value in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(model, metadata)
    onnx.save(model, path)
    return path


def detect(model):
    """Return the name, box and score of each object that the model finds in a blank picture."""
    scene = vqa.Pipeline(f"yolo={model}").detect(Image.new("RGB", (256, 128)))
    return [(thing.name, *thing.box, round(thing.score, 2)) for thing in scene.objects]


def padded(rows):
    """Return the rows with 20 empty ones after them, so that there are more boxes than columns."""
    return np.vstack([rows, np.zeros((20, len(rows[0])))])


RAW = [[20, 32, 8, 16, 0.9, 0], [20, 33, 8, 16, 0.8, 0], [20, 32, 8, 16, 0.1, 0.7]]
EXPECTED = [("person", 64, 32, 32, 64, 0.9), ("hard hat", 64, 32, 32, 64, 0.7)]


@pytest.mark.parametrize(
    ("output", "metadata"),
    [
        (padded(RAW).T, {}),
        (padded([[*row, 5, 5, 5] for row in RAW]).T, {"task": "pose"}),
        (padded([[*row[:4], 1, *row[4:]] for row in RAW]), {}),
        (padded([[16, 24, 24, 40, 0.9, 0], [16, 24, 24, 40, 0.7, 1]]), {"end2end": "True"}),
    ],
)
def test_each_layout_of_the_output(tmp_path, output, metadata):
    assert detect(write_constant_model(tmp_path / "m.onnx", output, **NAMES | metadata)) == EXPECTED


def test_a_model_of_any_size_gets_no_more_margin_than_its_stride_needs(tmp_path):
    model = write_constant_model(tmp_path / "m.onnx", padded(RAW[:1]).T, ("height", "width"), **NAMES)
    assert detect(model) == [("person", 64, 96, 32, 32, 0.9)]


def test_what_cannot_be_run_is_refused_with_the_fix(tmp_path):
    (tmp_path / "cut.onnx").write_bytes(b"\x08\x08nonsense")
    refused = {
        tmp_path / "best.pt": "yolo export model=.*best.pt format=onnx",
        tmp_path / "cut.onnx": "Export it again",
        write_constant_model(tmp_path / "bare.onnx", RAW): "lacks Ultralytics' names",
        write_constant_model(tmp_path / "c.onnx", RAW, **NAMES | {"task": "classify"}): "kind classify",
    }
    for model, why in refused.items():
        with pytest.raises(vqa.NsvqaError, match=why):
            detect(model)
