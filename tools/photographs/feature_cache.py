"""The pretrained models' outputs for each picture, kept in a folder so that a second run takes minutes."""

import json
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors.numpy import save_file

import neuro_sym_vqa as vqa
from nsvqa_hybrid.vlm_evidence import DEFAULT_MODEL
from nsvqa_photo.box_detectors import HuggingFaceDetector, ZeroShotModel
from nsvqa_photo.knowledge import Knowledge
from nsvqa_photo.region_extractor import extract_regions
from nsvqa_photo.regions import ImageFeatures
from nsvqa_photo.settings import CLASS_DETECTOR, EMBEDDING_MODEL, ZERO_SHOT_DETECTOR
from nsvqa_photo.siglip_encoder import SiglipEncoder

T = TypeVar("T")

encoder = SiglipEncoder(EMBEDDING_MODEL, "auto")


def save_tables(tables: Mapping[str, np.ndarray], words: Sequence[Sequence[str]], file: Path) -> None:
    """Write tables, with the lists of words that their rows stand for, as the photo plugin reads them."""
    half_precision = {name: np.ascontiguousarray(table, np.float16) for name, table in tables.items()}
    save_file(half_precision, file, {"words": json.dumps(words, separators=(",", ":"))})


@cache
def _load_vlm() -> Any:
    source: Any = DEFAULT_MODEL  # a model's name, and not a path
    return vqa.Registry().reasoner("vlm").load(vqa.LoadOptions(source=source))


class FeatureCache:
    """A folder of pickles, with the models that fill it. It only ever loads what these scripts wrote."""

    def __init__(self, folder: Path | str, knowledge: Knowledge) -> None:
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)
        self._knowledge = knowledge
        self.class_detector = HuggingFaceDetector(CLASS_DETECTOR, "auto")
        noun_counts: Any = None  # a model of OWL's family does not use them
        texts = knowledge.tables.get("zero_shot_texts")
        self.zero_shot = ZeroShotModel(ZERO_SHOT_DETECTOR, "auto", knowledge.nouns, noun_counts, texts)

    def get_or_compute(self, name: str, compute: Callable[[], T]) -> T:
        """Return what is stored under `name`, after computing and storing it if nothing is."""
        file = self.folder / f"{name}.pickle"
        if not file.exists():
            file.write_bytes(pickle.dumps(compute()))
        return pickle.loads(file.read_bytes())

    def image_features(self, image: Path | str) -> ImageFeatures:
        """Return a picture's regions with their features. Pictures are told apart by their file names."""

        def compute() -> ImageFeatures:
            picture = vqa.open_picture(image)
            boxes = self.class_detector.find(picture) + self.zero_shot.find(picture)
            return extract_regions(picture, boxes, encoder, self._knowledge)

        return self.get_or_compute(Path(image).name, compute)

    def vlm_replies(self, image: Path | str, texts: Iterable[str]) -> dict[str, Counter[str]]:
        """Return, for each question about a picture, the vision-language model's replies with their probabilities."""
        name = f"{Path(image).name}.replies"
        replies: dict[str, Counter[str]] = self.get_or_compute(name, dict)
        if missing := [text for text in dict.fromkeys(texts) if text not in replies]:
            replies |= _load_vlm().reply_probabilities(Path(image), missing)
            (self.folder / f"{name}.pickle").write_bytes(pickle.dumps(replies))
        return replies
