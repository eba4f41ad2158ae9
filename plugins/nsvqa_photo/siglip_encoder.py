"""The pretrained model that puts parts of a picture and words into the same space."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import interpolate, normalize

from neuro_sym_vqa.toolkit.files import progress
from neuro_sym_vqa.toolkit.models import SAFELY, load_pretrained
from nsvqa_transformers.models import Pretrained

_PATCHES = 400
_CLOSE_UP = 96  # pixels
_MARGIN = 0.1
_TEXTS = 16


class SiglipEncoder(Pretrained):
    """A SigLIP model of a fixed resolution. Each tower is loaded when it is first needed."""

    @cached_property
    def _vision(self) -> Any:
        def load(folder: str) -> Any:
            from transformers import SiglipVisionModel

            return self._tower(SiglipVisionModel, folder)

        return load_pretrained(self.name, load)

    @cached_property
    def _text(self) -> tuple[Any, Any]:
        def load(folder: str) -> tuple[Any, Any]:
            from transformers import AutoTokenizer, SiglipTextModel

            return self._tower(SiglipTextModel, folder), AutoTokenizer.from_pretrained(folder, trust_remote_code=False)

        return load_pretrained(self.name, load)

    def _tower(self, kind: Any, folder: str) -> Any:
        model, report = kind.from_pretrained(folder, dtype=self.dtype, output_loading_info=True, **SAFELY)
        if report["missing_keys"]:  # they would be random
            raise ValueError("it is no SigLIP model of a fixed resolution.")
        return model.to(self.device)

    @torch.inference_mode()
    def words(self, texts: Sequence[str]) -> np.ndarray:
        (model, tokenizer), vectors = self._text, []
        for start in progress(range(0, len(texts), _TEXTS), "Reading words", unit=" batches"):
            batch = [*texts[start : start + _TEXTS]]
            tokens = tokenizer(batch, padding="max_length", max_length=64, truncation=True, return_tensors="pt")
            vectors.append(_units(model(**tokens.to(self.device)).pooler_output))
        return np.concatenate(vectors)

    @torch.inference_mode()
    def patches(self, picture: Image.Image) -> torch.Tensor:
        """(rows, columns, width), from one pass over the whole picture in its own proportions."""
        columns = min(max(round((_PATCHES * picture.width / picture.height) ** 0.5), 2), _PATCHES // 2)
        rows, side = round(_PATCHES / columns), self._vision.config.patch_size
        return self._encoded([picture], (columns * side, rows * side))[0].unflatten(0, (rows, columns))

    @torch.inference_mode()
    def pooled(self, patches: torch.Tensor, weights: np.ndarray) -> np.ndarray:
        """The model's own summary of each region. `weights` is (regions, patches)."""
        head, tokens = self._vision.head, patches.flatten(0, 1)[None]
        mask = torch.from_numpy(weights).clamp(min=1e-20).log().to(tokens)
        summary = head.attention(head.probe.expand(1, len(mask), -1), tokens, tokens, attn_mask=mask)[0]
        return _units((summary + head.mlp(head.layernorm(summary)))[0])

    @torch.inference_mode()
    def close_ups(self, picture: Image.Image, corners: np.ndarray) -> np.ndarray:
        sides = corners[:, 2:] - corners[:, :2]
        wider = (corners + np.hstack([-sides, sides]) * _MARGIN) * (picture.size * 2) + (-4, -4, 4, 4)
        crops = [picture.crop(tuple(box)) for box in wider.clip(0, picture.size * 2).round().tolist()]
        return _units(self._vision.head(self._encoded(crops, (_CLOSE_UP, _CLOSE_UP))))

    def _encoded(self, pictures: Sequence[Image.Image], size: tuple[int, int]) -> torch.Tensor:
        model = self._vision
        pixels = np.stack([np.asarray(picture.resize(size, Image.Resampling.BICUBIC)) for picture in pictures])
        scaled = torch.from_numpy(pixels).to(self.device).permute(0, 3, 1, 2) / 127.5 - 1
        tokens = model.embeddings.patch_embedding(scaled.to(self.dtype))
        table = model.embeddings.position_embedding.weight.float().T
        side = round(table.shape[1] ** 0.5)
        places = interpolate(table.reshape(1, -1, side, side), tokens.shape[2:], mode="bicubic", antialias=True)
        tokens = (tokens + places.to(tokens)).flatten(2).mT.contiguous()
        encoded: torch.Tensor = model.post_layernorm(model.encoder(inputs_embeds=tokens).last_hidden_state)
        return encoded


def _units(vectors: torch.Tensor) -> np.ndarray:
    return normalize(vectors.float(), dim=-1).cpu().numpy()
