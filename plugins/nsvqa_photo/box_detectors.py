"""The detectors of `transformers` that propose boxes: those with classes of their own, and zero-shot ones."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import normalize

from neuro_sym_vqa.toolkit.files import digest, progress, recall, remember
from neuro_sym_vqa.toolkit.models import SAFELY, load_pretrained, model_fingerprint
from nsvqa_photo.regions import BOX, ZERO_SHOT, Region, add_distinct
from nsvqa_transformers.models import ObjectDetector, PretrainedModel

_INPUT_SIZE = {"shortest_edge": 480, "longest_edge": 800}  # DETR's own 800 takes three times as long
_PROPOSALS = 150  # a zero-shot model's boxes, before those that overlap are dropped
_KEPT = 40  # and after
_TEXT_BATCH = 128
_MAX_PROMPTED_NOUNS = 60  # for a model that reads them again with each picture


class HuggingFaceDetector(ObjectDetector):
    """A detector with classes of its own, such as DETR, run at a reduced input size."""

    def __init__(self, name: str, device: str) -> None:
        super().__init__(name, device, _INPUT_SIZE)

    def find(self, picture: Image.Image) -> list[Region]:
        """Return a region for each of the model's boxes, however low its score."""
        return [Region(corners, BOX, score, label) for corners, score, label in self.predict(picture)]


class ZeroShotModel(PretrainedModel):
    """A detector that is told what to look for, such as OWL-ViT."""

    def __init__(
        self, name: str, device: str, nouns: Sequence[str], noun_counts: np.ndarray, texts: np.ndarray | None
    ) -> None:
        """`noun_counts` says how common each noun is, and `texts` are their embeddings, if those are known."""
        super().__init__(name, device)
        self._nouns = nouns
        self._noun_counts = noun_counts
        self._known_texts = texts

    @cached_property
    def _model_and_processor(self) -> tuple[Any, Any]:
        def load(folder: str) -> tuple[Any, Any]:
            from transformers import AutoModelForZeroShotObjectDetection, AutoProcessor

            model: Any = AutoModelForZeroShotObjectDetection.from_pretrained(folder, dtype=torch.float32, **SAFELY)
            return model.to(self.device), AutoProcessor.from_pretrained(folder, trust_remote_code=False)

        return load_pretrained(self.name, load)

    @cached_property
    def texts(self) -> np.ndarray:
        """The nouns' embeddings, of shape (nouns, width), for a model of OWL's family."""
        if self._known_texts is not None:
            return self._known_texts
        key = digest(*model_fingerprint(self.name, self.device.type), self._nouns)
        if (stored := recall("encoded", key)) is None:
            starts = progress(range(0, len(self._nouns), _TEXT_BATCH), "Reading words", unit=" batches")
            batches = [self._embed_nouns(self._nouns[start : start + _TEXT_BATCH]) for start in starts]
            stored = np.concatenate(batches).tobytes()
            remember("encoded", key, stored)
        return np.frombuffer(stored, np.float32).reshape(len(self._nouns), -1)

    @torch.inference_mode()
    def _embed_nouns(self, nouns: Sequence[str]) -> np.ndarray:
        """Return (nouns, width) unit vectors from the model's text tower."""
        model, processor = self._model_and_processor
        towers = getattr(model, model.config.model_type)
        prompts = [f"a photo of a {noun}" for noun in nouns]
        tokens = processor.tokenizer(prompts, padding=True, truncation=True, return_tensors="pt").to(self.device)
        return normalize(towers.text_projection(towers.text_model(**tokens).pooler_output), dim=-1).cpu().numpy()

    def find(self, picture: Image.Image) -> list[Region]:
        """Return the model's best regions in a picture."""
        model, _ = self._model_and_processor
        is_owl = hasattr(model, "class_predictor")
        return self._best_regions(*self._predict_all_nouns(picture)) if is_owl else self._predict_common_nouns(picture)

    def _best_regions(self, corners: np.ndarray, logits: np.ndarray) -> list[Region]:
        """Return the best distinct boxes, from their corners (boxes, 4) and their logits (boxes, nouns)."""
        regions = []
        for index in np.argsort(-logits.max(axis=1))[:_PROPOSALS]:
            score = 1 / (1 + np.exp(-float(logits[index].max())))
            regions.append(Region(tuple(corners[index].tolist()), ZERO_SHOT, score, logits=logits[index]))
        return add_distinct([], regions, _KEPT)

    @torch.inference_mode()
    def _predict_all_nouns(self, picture: Image.Image) -> tuple[np.ndarray, np.ndarray]:
        """Return an OWL model's corners (boxes, 4) and logits (boxes, nouns).

        OWL embeds each box apart from the text, so a thousand nouns cost no more than one.
        """
        model, processor = self._model_and_processor
        pixels = processor.image_processor(images=picture, return_tensors="pt")["pixel_values"].to(self.device)
        with self.autocast():
            grid = model.image_embedder(pixel_values=pixels)[0].float()
        features = grid.flatten(1, 2)
        texts = torch.tensor(self.texts, device=self.device)[None]
        centres, sides = np.hsplit(model.box_predictor(features, grid)[0].cpu().numpy(), 2)
        corners = np.hstack([centres - sides / 2, centres + sides / 2])
        if getattr(processor.image_processor, "do_pad", False):  # OWLv2 sees the picture in the corner of a square
            corners *= max(picture.size) / np.array(picture.size * 2)
        return corners.clip(0, 1), model.class_predictor(features, texts)[0][0].cpu().numpy()

    @torch.inference_mode()
    def _predict_common_nouns(self, picture: Image.Image) -> list[Region]:
        """Return the boxes of a model that is not of OWL's family, prompted with the most common nouns."""
        model, processor = self._model_and_processor
        nouns = [self._nouns[i] for i in np.argsort(-self._noun_counts, kind="stable")[:_MAX_PROMPTED_NOUNS]]
        output = model(**processor(images=picture, text=[nouns], return_tensors="pt").to(self.device))
        (result,) = processor.post_process_grounded_object_detection(
            output, threshold=0.05, target_sizes=[(1, 1)], text_labels=[nouns]
        )
        rows = zip(result["boxes"].clamp(0, 1).tolist(), result["scores"].tolist(), result["text_labels"], strict=True)
        return [Region(tuple(box), BOX, score, label) for box, score, label in rows if label in nouns]
