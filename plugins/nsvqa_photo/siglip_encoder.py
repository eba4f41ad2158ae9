"""SigLIP, which embeds regions of a picture and texts in the same space."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import interpolate, normalize

from neuro_sym_vqa.toolkit.files import progress
from neuro_sym_vqa.toolkit.models import SAFELY, load_pretrained
from nsvqa_transformers.models import PretrainedModel

_PATCHES = 400  # about how many a whole picture is cut into
_CLOSE_UP_SIDE = 96  # pixels
_MARGIN = 0.1  # around a close-up, as a fraction of the box's side
_TEXT_BATCH = 16


class SiglipEncoder(PretrainedModel):
    """A SigLIP model of a fixed resolution. Each tower is loaded when it is first needed."""

    @cached_property
    def _vision(self) -> Any:
        """The vision tower."""

        def load(folder: str) -> Any:
            from transformers import SiglipVisionModel

            return self._load_tower(SiglipVisionModel, folder)

        return load_pretrained(self.name, load)

    @cached_property
    def _text(self) -> tuple[Any, Any]:
        """The text tower and its tokenizer."""

        def load(folder: str) -> tuple[Any, Any]:
            from transformers import AutoTokenizer, SiglipTextModel

            return self._load_tower(SiglipTextModel, folder), AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False
            )

        return load_pretrained(self.name, load)

    def _load_tower(self, model_class: Any, folder: str) -> Any:
        model, report = model_class.from_pretrained(folder, dtype=self.dtype, output_loading_info=True, **SAFELY)
        if report["missing_keys"]:  # they would be random
            raise ValueError("it is no SigLIP model of a fixed resolution.")
        return model.to(self.device)

    @torch.inference_mode()
    def encode_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Return (texts, width) unit vectors."""
        model, tokenizer = self._text
        vectors = []
        for start in progress(range(0, len(texts), _TEXT_BATCH), "Reading words", unit=" batches"):
            batch = [*texts[start : start + _TEXT_BATCH]]
            tokens = tokenizer(batch, padding="max_length", max_length=64, truncation=True, return_tensors="pt")
            vectors.append(_normalise(model(**tokens.to(self.device)).pooler_output))
        return np.concatenate(vectors)

    @torch.inference_mode()
    def encode_patches(self, picture: Image.Image) -> torch.Tensor:
        """Return (rows, columns, width) tokens, from one pass over the whole picture in its own proportions."""
        columns = min(max(round((_PATCHES * picture.width / picture.height) ** 0.5), 2), _PATCHES // 2)
        rows = round(_PATCHES / columns)
        side = self._vision.config.patch_size
        return self._encode_pictures([picture], (columns * side, rows * side))[0].unflatten(0, (rows, columns))

    @torch.inference_mode()
    def pool_patches(self, patches: torch.Tensor, weights: np.ndarray) -> np.ndarray:
        """Return (regions, width) unit vectors, by the model's own attention pooling.

        `weights` (regions, patches) scales the attention that each region pays to each of `patches`.
        """
        head = self._vision.head
        tokens = patches.flatten(0, 1)[None]
        mask = torch.from_numpy(weights).clamp(min=1e-20).log().to(tokens)
        summary = head.attention(head.probe.expand(1, len(mask), -1), tokens, tokens, attn_mask=mask)[0]
        return _normalise((summary + head.mlp(head.layernorm(summary)))[0])

    @torch.inference_mode()
    def encode_close_ups(self, picture: Image.Image, corners: np.ndarray) -> np.ndarray:
        """Return (boxes, width) unit vectors of crops. `corners` is (boxes, 4), in fractions of the picture."""
        sides = corners[:, 2:] - corners[:, :2]
        wider = (corners + np.hstack([-sides, sides]) * _MARGIN) * (picture.size * 2) + (-4, -4, 4, 4)
        crops = [picture.crop(tuple(box)) for box in wider.clip(0, picture.size * 2).round().tolist()]
        return _normalise(self._vision.head(self._encode_pictures(crops, (_CLOSE_UP_SIDE, _CLOSE_UP_SIDE))))

    def _encode_pictures(self, pictures: Sequence[Image.Image], size: tuple[int, int]) -> torch.Tensor:
        """Return (pictures, patches, width) tokens at `size`, to which the position embeddings are resized."""
        model = self._vision
        pixels = np.stack([np.asarray(picture.resize(size, Image.Resampling.BICUBIC)) for picture in pictures])
        scaled = torch.from_numpy(pixels).to(self.device).permute(0, 3, 1, 2) / 127.5 - 1
        tokens = model.embeddings.patch_embedding(scaled.to(self.dtype))
        table = model.embeddings.position_embedding.weight.float().T
        side = round(table.shape[1] ** 0.5)
        position_embeddings = interpolate(
            table.reshape(1, -1, side, side), tokens.shape[2:], mode="bicubic", antialias=True
        )
        tokens = (tokens + position_embeddings.to(tokens)).flatten(2).mT.contiguous()
        encoded: torch.Tensor = model.post_layernorm(model.encoder(inputs_embeds=tokens).last_hidden_state)
        return encoded


def _normalise(vectors: torch.Tensor) -> np.ndarray:
    return normalize(vectors.float(), dim=-1).cpu().numpy()
