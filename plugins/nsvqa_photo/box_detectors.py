"""The detectors of `transformers` that propose boxes: those with classes of their own, and zero-shot ones."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import normalize

from neuro_sym_vqa.toolkit.files import digest, progress, recall, remember
from neuro_sym_vqa.toolkit.models import SAFELY, load_pretrained, weights_of
from nsvqa_photo.regions import BOX, ZERO_SHOT, Region, distinct
from nsvqa_transformers.models import ObjectDetector, Pretrained

_SIZE = {"shortest_edge": 480, "longest_edge": 800}  # DETR's own 800 takes three times as long
_PROPOSALS, _KEPT = 150, 40  # of a zero-shot model's boxes, before and after those that overlap are dropped
_TEXTS = 128
_PROMPTED = 60  # nouns, for a model that reads them again with each picture


class HuggingFaceDetector(ObjectDetector):
    def __init__(self, name: str, device: str) -> None:
        super().__init__(name, device, _SIZE)

    def find(self, picture: Image.Image) -> list[Region]:
        return [Region(corners, BOX, score, label) for corners, score, label in self.boxes_in(picture)]


class ZeroShotModel(Pretrained):
    """A detector that is told what to look for, such as OWL-ViT."""

    def __init__(
        self, name: str, device: str, nouns: Sequence[str], uses: np.ndarray, texts: np.ndarray | None
    ) -> None:
        """`uses` says how common each noun is, and `texts` are their embeddings, if those are known."""
        super().__init__(name, device)
        self._nouns, self._uses, self._known_texts = nouns, uses, texts

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        def load(folder: str) -> tuple[Any, Any]:
            from transformers import AutoModelForZeroShotObjectDetection, AutoProcessor

            model: Any = AutoModelForZeroShotObjectDetection.from_pretrained(folder, dtype=torch.float32, **SAFELY)
            return model.to(self.device), AutoProcessor.from_pretrained(folder, trust_remote_code=False)

        return load_pretrained(self.name, load)

    @cached_property
    def texts(self) -> np.ndarray:
        """(nouns, width), for a model of OWL's family."""
        if self._known_texts is not None:
            return self._known_texts
        key = digest(*weights_of(self.name, self.device.type), self._nouns)
        if (stored := recall("encoded", key)) is None:
            starts = progress(range(0, len(self._nouns), _TEXTS), "Reading words", unit=" batches")
            stored = np.concatenate([self._embedded(self._nouns[at : at + _TEXTS]) for at in starts]).tobytes()
            remember("encoded", key, stored)
        return np.frombuffer(stored, np.float32).reshape(len(self._nouns), -1)

    @torch.inference_mode()
    def _embedded(self, nouns: Sequence[str]) -> np.ndarray:
        model, processor = self._parts
        towers = getattr(model, model.config.model_type)
        prompts = [f"a photo of a {noun}" for noun in nouns]
        tokens = processor.tokenizer(prompts, padding=True, truncation=True, return_tensors="pt").to(self.device)
        return normalize(towers.text_projection(towers.text_model(**tokens).pooler_output), dim=-1).cpu().numpy()

    def find(self, picture: Image.Image) -> list[Region]:
        """Return its best distinct boxes."""
        is_owl = hasattr(self._parts[0], "class_predictor")
        return self.best(*self._for_every_noun(picture)) if is_owl else self._for_common_nouns(picture)

    def best(self, corners: np.ndarray, logits: np.ndarray) -> list[Region]:
        """Return the best distinct of these boxes, from (boxes, 4) and (boxes, nouns)."""
        regions = [
            Region(tuple(corners[i].tolist()), ZERO_SHOT, 1 / (1 + np.exp(-float(logits[i].max()))), logits=logits[i])
            for i in np.argsort(-logits.max(axis=1))[:_PROPOSALS]
        ]
        return distinct([], regions, _KEPT)

    @torch.inference_mode()
    def _for_every_noun(self, picture: Image.Image) -> tuple[np.ndarray, np.ndarray]:
        """OWL embeds each box apart from the text, so a thousand nouns cost no more than one."""
        model, processor = self._parts
        pixels = processor.image_processor(images=picture, return_tensors="pt")["pixel_values"].to(self.device)
        with self.autocast():
            grid = model.image_embedder(pixel_values=pixels)[0].float()
        features, texts = grid.flatten(1, 2), torch.tensor(self.texts, device=self.device)[None]
        centres, sides = np.hsplit(model.box_predictor(features, grid)[0].cpu().numpy(), 2)
        corners = np.hstack([centres - sides / 2, centres + sides / 2])
        if getattr(processor.image_processor, "do_pad", False):  # OWLv2 sees the picture in the corner of a square
            corners *= max(picture.size) / np.array(picture.size * 2)
        return corners.clip(0, 1), model.class_predictor(features, texts)[0][0].cpu().numpy()

    @torch.inference_mode()
    def _for_common_nouns(self, picture: Image.Image) -> list[Region]:
        model, processor = self._parts
        nouns = [self._nouns[i] for i in np.argsort(-self._uses, kind="stable")[:_PROMPTED]]
        output = model(**processor(images=picture, text=[nouns], return_tensors="pt").to(self.device))
        (found,) = processor.post_process_grounded_object_detection(
            output, threshold=0.05, target_sizes=[(1, 1)], text_labels=[nouns]
        )
        rows = zip(found["boxes"].clamp(0, 1).tolist(), found["scores"].tolist(), found["text_labels"], strict=True)
        return [Region(tuple(box), BOX, score, label) for box, score, label in rows if label in nouns]
