"""What users' copies of a picture go through without losing what it shows."""

import io
from random import Random

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

DEGRADED = 0.78
"""The share of pictures that are degraded, unless a config says otherwise."""


def _softened(picture: Image.Image, rng: Random) -> Image.Image:
    if rng.random() < 0.3:
        return picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 2)))
    share = rng.uniform(0.35, 0.9)
    width, height = (max(1, round(side * share)) for side in picture.size)
    return picture.resize((width, height)).resize(picture.size, Image.Resampling.LANCZOS)


def _noisy(picture: Image.Image, rng: Random) -> Image.Image:
    shape = picture.height, picture.width, rng.choice((1, 3, 3))
    noise = np.random.default_rng(rng.getrandbits(64)).standard_normal(shape, np.float32) * rng.uniform(2, 25)
    return Image.fromarray((np.asarray(picture) + noise).round().clip(0, 255).astype(np.uint8))


def _with_palette(picture: Image.Image, rng: Random) -> Image.Image:
    method = Image.Quantize.MEDIANCUT if rng.random() < 0.88 else Image.Quantize.FASTOCTREE  # the first shifts colours
    reduced = picture.quantize(round(2 ** rng.triangular(5.3, 7.5, 6)), method)
    return (picture.quantize(palette=reduced) if rng.random() < 0.1 else reduced).convert("RGB")  # dithered


def _compressed(picture: Image.Image, rng: Random) -> Image.Image:
    quality = rng.randint(7, 16) if rng.random() < 0.65 else rng.randint(17, 95)  # the harm is at the low end
    picture.save(buffer := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(buffer).convert("RGB")


def relit(picture: Image.Image, rng: Random, most: float) -> Image.Image:
    """Return the picture with its brightness, contrast and saturation each changed by up to the share `most`."""
    for change in (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color):
        picture = change(picture).enhance(1 + rng.uniform(-most, most))
    return picture


def degrade(picture: Image.Image, rng: Random, probability: float = DEGRADED) -> Image.Image:
    picture = ImageEnhance.Brightness(picture).enhance(rng.uniform(0.9, 1.1))
    if rng.random() >= 1 - probability:
        if rng.random() < 0.1:
            picture = _softened(picture, rng)
        if rng.random() < 0.08:
            picture = _noisy(picture, rng)
        picture = rng.choices((_with_palette, _compressed, lambda same, _: same), (5, 4, 1))[0](picture, rng)
    return picture
