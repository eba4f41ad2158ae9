"""Running an exported YOLO as Ultralytics does: letterbox the picture, run the model, and suppress doubled boxes."""

import ast
import os
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from PIL import Image

from neuro_sym_vqa import NsvqaError, SceneGraph, Vocabulary, open_picture, scene_from_boxes
from neuro_sym_vqa.toolkit.english import class_names
from neuro_sym_vqa.toolkit.files import located
from neuro_sym_vqa.toolkit.scenes import MIN_KEPT_SCORE, picture_name

_TASKS = ("detect", "segment", "pose")
# These are Ultralytics' defaults.
_PADDING_LEVEL = 114
_NMS_IOU = 0.7
_MAX_BOXES = 300


class YoloDetector:
    """A detector around an ONNX file, whose metadata gives its class names and its input size."""

    def __init__(self, file: Path, device: str) -> None:
        self._session = _open_session(file, device)
        metadata = self._session.get_modelmeta().custom_metadata_map
        if metadata.get("task", "detect") not in _TASKS or "RTDETR" in metadata.get("head", ""):
            kind = metadata.get("head") or metadata["task"]
            raise NsvqaError(f"{file} is a model of the kind {kind}. Use a YOLO for {', '.join(_TASKS)}.")
        self._input = self._session.get_inputs()[0]
        try:
            labels = {int(number): str(name) for number, name in ast.literal_eval(metadata["names"]).items()}
            self._batch, self._channels, *sides = self._input.shape
            self._has_dynamic_size = not all(isinstance(side, int) for side in sides)
            self._height, self._width = ast.literal_eval(metadata["imgsz"]) if self._has_dynamic_size else sides
            self._stride = int(metadata.get("stride", 32))
            with_nms = ast.literal_eval(metadata.get("args", "{}")).get("nms")
            self._is_end_to_end = metadata.get("end2end") == "True" or bool(with_nms)
        except (KeyError, ValueError, SyntaxError, AttributeError, TypeError):
            raise NsvqaError(
                f"{file} lacks Ultralytics' names and sizes. Export it with: yolo export model=best.pt format=onnx"
            ) from None
        with located(file):
            plain_names = class_names(labels.values())
        self._names = [plain_names[labels[number]] for number in sorted(labels)]
        self.vocabulary = Vocabulary.of_classes(self._names)

    def detect(self, images: Sequence[Path]) -> list[SceneGraph]:
        """Return a scene for each picture file."""
        return [*map(self._detect_one, images)]

    def _detect_one(self, image: Path) -> SceneGraph:
        picture = open_picture(image)
        pixels, scales, margin = self._letterbox(picture)
        batch = pixels[None].repeat(self._batch if isinstance(self._batch, int) else 1, axis=0)
        outputs = self._session.run(None, {self._input.name: batch})
        corners, scores, classes = self._decode(outputs[0][0].astype(float))
        # `margin`, `scales` and `size` are (x, y) tuples, so times 2 repeats them for a box's two corners.
        corners = ((corners - margin * 2) / (scales * 2)).clip(0, picture.size * 2)
        corners[:, 2:] = np.maximum(corners[:, 2:], corners[:, :2])  # A poor model may turn a box inside out.
        names = [self._names[number] for number in classes]
        return scene_from_boxes(corners, names, scores, size=picture.size, image=picture_name(image))

    def _letterbox(self, picture: Image.Image) -> tuple[np.ndarray, tuple[float, float], tuple[int, int]]:
        """Return (channels, height, width) with the picture in the middle, its two scales and its two margins."""
        scale = min(self._width / picture.width, self._height / picture.height)
        size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
        pad_x, pad_y = self._width - size[0], self._height - size[1]
        if self._has_dynamic_size:
            pad_x, pad_y = pad_x % self._stride, pad_y % self._stride
        # Pillow would smooth a picture as it shrinks it, which the model did not see in training.
        scaled = cv2.resize(np.asarray(picture.convert("L") if self._channels == 1 else picture), size)
        margins = (pad_y // 2, pad_y - pad_y // 2), (pad_x // 2, pad_x - pad_x // 2), (0, 0)
        padded = np.pad(np.atleast_3d(scaled), margins, constant_values=_PADDING_LEVEL)
        dtype = np.float16 if "float16" in self._input.type else np.float32
        scales = size[0] / picture.width, size[1] / picture.height
        return (padded.transpose(2, 0, 1) / 255).astype(dtype), scales, (pad_x // 2, pad_y // 2)

    def _decode(self, output: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return (boxes, 4) of corners in the letterboxed picture, with each one's score and class."""
        class_count = len(self._names)
        # With one class, YOLOv5's raw rows have six columns too.
        has_final_rows = output.shape[1] == 6 and class_count != 1
        if self._is_end_to_end or has_final_rows:  # Each row is corners, a score and a class.
            rows = output[output[:, 4] >= MIN_KEPT_SCORE]
            return rows[:, :4], rows[:, 4], rows[:, 5].astype(int)
        if output.shape[0] > output.shape[1]:  # YOLOv5 has a row for each box, with the score of its being any object.
            rows = output
            class_scores = output[:, 5 : 5 + class_count] * output[:, 4:5]
        else:
            rows = output.T
            class_scores = rows[:, 4 : 4 + class_count]
        scores, classes = class_scores.max(axis=1), class_scores.argmax(axis=1)
        boxes = np.hstack([rows[:, :2] - rows[:, 2:4] / 2, rows[:, 2:4]])
        kept = cv2.dnn.NMSBoxesBatched(boxes.tolist(), scores.tolist(), classes.tolist(), MIN_KEPT_SCORE, _NMS_IOU)
        best = np.array(kept, int).ravel()[:_MAX_BOXES]
        return np.hstack([boxes[best, :2], boxes[best, :2] + boxes[best, 2:]]), scores[best], classes[best]


def _open_session(file: Path, device: str) -> onnxruntime.InferenceSession:
    """Load the model, on CUDA if the device is not "cpu" and ONNX Runtime has it."""
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
    settings.log_severity_level = 4  # only fatal errors
    wanted = ["CPUExecutionProvider"] if device == "cpu" else ["CUDAExecutionProvider", "CPUExecutionProvider"]
    try:
        providers = [provider for provider in wanted if provider in onnxruntime.get_available_providers()]
        return onnxruntime.InferenceSession(file.read_bytes(), settings, providers)
    except Exception as error:  # ONNX Runtime's errors have no common base
        cause = str(error).rpartition(" : ")[2].strip()
        raise NsvqaError(f"Cannot load {file} as an ONNX model: {cause[:200]} Export it again.") from None
