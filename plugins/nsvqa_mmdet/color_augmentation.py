"""Repainting a picture's objects in other CLEVR colours, so that colour and shape are no cues to each other."""

from collections.abc import Mapping
from colorsys import rgb_to_hsv
from random import Random

from PIL import Image

from neuro_sym_vqa import NsvqaError, Vocabulary
from nsvqa_clevr.renderer.images import COLORS as CLEVR_PAINTS

_GRAY = "gray"
_GROUND_SATURATION = 20  # of 255
_GAMMA = 2.2  # the paints are linear, and pictures are not
# Each colour's hue, from 0 to 255, and for each hue the colour that is nearest to it.
_HUES = {
    name: round(256 * rgb_to_hsv(*(part ** (1 / _GAMMA) for part in paint))[0])
    for name, paint in CLEVR_PAINTS.items()
    if name != _GRAY
}
_NEAREST_COLOR = [min(_HUES, key=lambda name: abs((hue - _HUES[name] + 128) % 256 - 128)) for hue in range(256)]


def check_recoloring(fraction: object, vocabulary: Vocabulary) -> None:
    """Raise NsvqaError unless the config's `recolour` is a valid fraction that suits the vocabulary."""
    if not (isinstance(fraction, int | float) and 0 <= fraction <= 1):
        raise NsvqaError(f"recolour is a fraction of the pictures, from 0 to 1, not {fraction!r}.")
    if fraction and set(vocabulary.color) != set(CLEVR_PAINTS):
        raise NsvqaError("recolour needs CLEVR's eight colours, and this vocabulary has others. Pass --set recolour=0.")


def random_paints(rng: Random) -> dict[str, str]:
    """Return a random new colour for each colour except gray, which has no hue to find it by."""
    return {name: rng.choice(list(CLEVR_PAINTS)) for name in _HUES}


def recolor(picture: Image.Image, paints: Mapping[str, str]) -> Image.Image:
    """Return the picture with each colour replaced by its entry in `paints`.

    Each pixel's hue shifts from the nearest colour's to that of its new paint. Shading and the ground do not change.
    """
    hue, saturation, brightness = picture.convert("HSV").split()
    new_hues = [(old + _HUES.get(paints[name], 0) - _HUES[name]) % 256 for old, name in enumerate(_NEAREST_COLOR)]
    painted = Image.merge("HSV", [hue.point(new_hues), saturation, brightness]).convert("RGB")
    gray_mask = hue.point([255 if paints[name] == _GRAY else 0 for name in _NEAREST_COLOR])
    painted.paste(picture.convert("L"), mask=gray_mask)
    object_mask = saturation.point(lambda value: min(255, 12 * max(0, value - _GROUND_SATURATION)))
    return Image.composite(painted, picture, object_mask)
