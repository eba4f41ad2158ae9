"""What the models made of each picture, kept in a folder so that a second run takes minutes."""

import json
import pickle
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

import neuro_sym_vqa as vqa
from nsvqa_hybrid.vlm_evidence import DEFAULT
from nsvqa_photo.box_detectors import HuggingFaceDetector, ZeroShotModel
from nsvqa_photo.region_extractor import extract_regions
from nsvqa_photo.settings import CLASS_BOXES, WORDS, ZERO_SHOT_BOXES
from nsvqa_photo.siglip_encoder import SiglipEncoder

space = SiglipEncoder(WORDS, "auto")


def save(tables, words, file):
    """Write tables, with the lists of words that their rows stand for, as the photo plugin reads them."""
    halves = {name: np.ascontiguousarray(table, np.float16) for name, table in tables.items()}
    save_file(halves, file, {"words": json.dumps(words, separators=(",", ":"))})


@cache
def _model():
    return vqa.Registry().reasoner("vlm").load(vqa.LoadOptions(source=DEFAULT))


class Work:
    """It only ever loads what these scripts wrote."""

    def __init__(self, folder, known):
        self.folder, self._known = Path(folder), known
        self.folder.mkdir(exist_ok=True)
        self.boxes = HuggingFaceDetector(CLASS_BOXES, "auto")
        self.zero_shot = ZeroShotModel(ZERO_SHOT_BOXES, "auto", known.nouns, None, known.tables.get("zero_shot_texts"))

    def kept(self, name, make):
        if not (file := self.folder / f"{name}.pickle").exists():
            file.write_bytes(pickle.dumps(make()))
        return pickle.loads(file.read_bytes())

    def sight(self, image):
        def make():
            picture = vqa.open_picture(image)
            return extract_regions(picture, self.boxes.find(picture) + self.zero_shot.find(picture), space, self._known)

        return self.kept(Path(image).name, make)

    def replies(self, image, texts):
        """Return the model's replies to each question."""
        found = self.kept(name := f"{Path(image).name}.replies", dict)
        if wanted := [text for text in dict.fromkeys(texts) if text not in found]:
            found |= _model().opinions(Path(image), wanted)
            (self.folder / f"{name}.pickle").write_bytes(pickle.dumps(found))
        return found
