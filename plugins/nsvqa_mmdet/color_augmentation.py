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
_HUES = {
    name: round(256 * rgb_to_hsv(*(part ** (1 / _GAMMA) for part in paint))[0])
    for name, paint in CLEVR_PAINTS.items()
    if name != _GRAY
}
_NEAREST = [min(_HUES, key=lambda name: abs((hue - _HUES[name] + 128) % 256 - 128)) for hue in range(256)]


def check_recolouring(share: object, vocabulary: Vocabulary) -> None:
    if not (isinstance(share, int | float) and 0 <= share <= 1):
        raise NsvqaError(f"recolour is a share of the pictures, from 0 to 1, not {share!r}.")
    if share and set(vocabulary.color) != set(CLEVR_PAINTS):
        raise NsvqaError("recolour needs CLEVR's eight colours, and this vocabulary has others. Pass --set recolour=0.")


def random_paints(rng: Random) -> dict[str, str]:
    """A new colour for each but gray, which has no hue to find it by."""
    return {name: rng.choice(list(CLEVR_PAINTS)) for name in _HUES}


def recoloured(picture: Image.Image, paints: Mapping[str, str]) -> Image.Image:
    """Each pixel moves from the nearest colour's hue to that of its new paint. Shading and the ground stay."""
    hue, saturation, brightness = picture.convert("HSV").split()
    turned = [(old + _HUES.get(paints[name], 0) - _HUES[name]) % 256 for old, name in enumerate(_NEAREST)]
    painted = Image.merge("HSV", [hue.point(turned), saturation, brightness]).convert("RGB")
    painted.paste(picture.convert("L"), mask=hue.point([255 * (paints[name] == _GRAY) for name in _NEAREST]))
    coloured = saturation.point(lambda value: min(255, 12 * max(0, value - _GROUND_SATURATION)))
    return Image.composite(painted, picture, coloured)
