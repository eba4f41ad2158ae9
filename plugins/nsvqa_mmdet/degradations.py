"""Augmentation that imitates poor copies of a picture: blur, noise, a palette, JPEG artefacts and other lighting."""

import io
from random import Random

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

DEGRADED_FRACTION = 0.78
"""The fraction of pictures that are degraded, unless a config says otherwise."""


def _blur(picture: Image.Image, rng: Random) -> Image.Image:
    """Apply a Gaussian blur, or shrink the picture and enlarge it again."""
    if rng.random() < 0.3:
        return picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 2)))
    scale = rng.uniform(0.35, 0.9)
    width, height = (max(1, round(side * scale)) for side in picture.size)
    return picture.resize((width, height)).resize(picture.size, Image.Resampling.LANCZOS)


def _add_noise(picture: Image.Image, rng: Random) -> Image.Image:
    """Add Gaussian noise, which is the same in all three channels a third of the time."""
    shape = picture.height, picture.width, rng.choice((1, 3, 3))
    noise = np.random.default_rng(rng.getrandbits(64)).standard_normal(shape, np.float32) * rng.uniform(2, 25)
    return Image.fromarray((np.asarray(picture) + noise).round().clip(0, 255).astype(np.uint8))


def _quantise(picture: Image.Image, rng: Random) -> Image.Image:
    """Reduce the picture to a palette of about 40 to 180 colours, now and then with dithering."""
    # Median cut is chosen most often, since it is the one that shifts colours.
    method = Image.Quantize.MEDIANCUT if rng.random() < 0.88 else Image.Quantize.FASTOCTREE
    reduced = picture.quantize(round(2 ** rng.triangular(5.3, 7.5, 6)), method)
    if rng.random() < 0.1:
        reduced = picture.quantize(palette=reduced)  # Pillow dithers when it is given a palette.
    return reduced.convert("RGB")


def _compress(picture: Image.Image, rng: Random) -> Image.Image:
    """Pass the picture through JPEG."""
    quality = rng.randint(7, 16) if rng.random() < 0.65 else rng.randint(17, 95)  # the harm is at the low end
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=quality)
    return Image.open(buffer).convert("RGB")


def jitter_lighting(picture: Image.Image, rng: Random, strength: float) -> Image.Image:
    """Return the picture with its brightness, contrast and saturation each changed by up to the fraction `strength`."""
    for change in (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color):
        picture = change(picture).enhance(1 + rng.uniform(-strength, strength))
    return picture


def degrade(picture: Image.Image, rng: Random, probability: float = DEGRADED_FRACTION) -> Image.Image:
    """Return the picture with its brightness changed a little and, with `probability`, as a poor copy."""
    picture = ImageEnhance.Brightness(picture).enhance(rng.uniform(0.9, 1.1))
    if rng.random() >= 1 - probability:
        if rng.random() < 0.1:
            picture = _blur(picture, rng)
        if rng.random() < 0.08:
            picture = _add_noise(picture, rng)
        (encode,) = rng.choices((_quantise, _compress, None), weights=(5, 4, 1))
        if encode is not None:
            picture = encode(picture, rng)
    return picture
