"""The models of `photo`: the default ones, or those in the YAML file of `photo=FILE`. `photo=regions` merges none."""

from pathlib import Path
from typing import Annotated

import msgspec

from neuro_sym_vqa import DetectorPlugin, LoadOptions, NsvqaError
from neuro_sym_vqa.toolkit.files import digest, read_yaml, split_spec
from neuro_sym_vqa.toolkit.models import weights_of

WORDS = "google/siglip2-base-patch16-224"
CLASS_BOXES, ZERO_SHOT_BOXES = BOXES = "facebook/detr-resnet-50", "google/owlvit-base-patch32"


class Settings(msgspec.Struct, frozen=True):
    boxes: tuple[str, ...] = BOXES
    """Each is a model's name or folder, or another detector as NAME=PATH."""
    words: str = WORDS
    threshold: float | None = None
    """The score from which a box of other models than the default ones counts."""
    merged: bool = True


class _File(msgspec.Struct, forbid_unknown_fields=True):
    boxes: str | Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] = BOXES
    words: str = WORDS
    threshold: Annotated[float, msgspec.Meta(gt=0, lt=1)] | None = None


def other_detector(model: str, options: LoadOptions) -> tuple[DetectorPlugin, LoadOptions] | None:
    """Return the plugin that NAME=PATH names, with its options; or None for a model of `transformers`."""
    if "=" not in model:
        return None
    name, source = split_spec(model)
    if name == "photo":
        raise NsvqaError("photo cannot take its boxes from itself. Name a model, or another detector.")
    return options.plugins.detector(name), LoadOptions(source=source, device=options.device, registry=options.registry)


def read_settings(file: Path | None) -> Settings:
    if file is None:
        return Settings()
    if file == Path("regions") and not file.is_file():
        return Settings((CLASS_BOXES,), merged=False)
    try:
        given = msgspec.convert((read_yaml(file) if file.is_file() else None) or None, _File, strict=False)
    except msgspec.ValidationError as error:
        raise NsvqaError(
            f"{file} must be a YAML file with any of `boxes: MODEL`, `words: MODEL` and `threshold: 0.3`: {error}."
        ) from None

    def found(name: str) -> str:
        """A folder is looked for beside the file first."""
        return str(beside) if (beside := (file.parent / Path(name).expanduser()).resolve()).is_dir() else name

    boxes = tuple(map(found, [given.boxes] if isinstance(given.boxes, str) else given.boxes))
    if given.threshold and boxes == BOXES:
        raise NsvqaError(
            f"{file}: `threshold` is for other `boxes`. The default ones are calibrated, and count from 0.5."
        )
    return Settings(boxes, found(given.words), given.threshold)


def fingerprint(options: LoadOptions) -> str:
    def of_boxes(model: str) -> object:
        if other := other_detector(model, options):
            return other[0].fingerprint(other[1]) if other[0].fingerprint else other[1].source
        return weights_of(model, options.device)

    settings, own = read_settings(options.source), sorted(Path(__file__).parent.glob("[a-z]*.*"))
    return digest(*own, weights_of(settings.words, options.device), repr(settings), [*map(of_boxes, settings.boxes)])
