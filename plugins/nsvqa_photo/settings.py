"""The settings of `photo`: the default models, or those that the YAML file of `photo=FILE` names.

`photo=regions` uses only the detector with classes, and lists every region as an object.
"""

from pathlib import Path
from typing import Annotated

import msgspec

import nsvqa_transformers
from neuro_sym_vqa import DetectorPlugin, LoadOptions, NsvqaError
from neuro_sym_vqa.toolkit.files import digest, read_yaml, split_spec
from neuro_sym_vqa.toolkit.models import model_fingerprint

EMBEDDING_MODEL = "google/siglip2-base-patch16-224"
CLASS_DETECTOR = "facebook/detr-resnet-50"
ZERO_SHOT_DETECTOR = "google/owlvit-base-patch32"
DEFAULT_DETECTORS = CLASS_DETECTOR, ZERO_SHOT_DETECTOR


class Settings(msgspec.Struct, frozen=True):
    """Which models the detector uses, and how it reads their boxes."""

    boxes: tuple[str, ...] = DEFAULT_DETECTORS
    """The box models. Each is a model's name or folder, or another detector as NAME=PATH."""
    words: str = EMBEDDING_MODEL
    """The SigLIP model that embeds regions and words."""
    threshold: float | None = None
    """The score from which a box of other models than the default ones counts."""
    merged: bool = True
    """Whether the regions of one object are merged. If not, each region is an object."""


class _SettingsFile(msgspec.Struct, forbid_unknown_fields=True):
    """What a user's YAML file may hold."""

    boxes: str | Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] = DEFAULT_DETECTORS
    words: str = EMBEDDING_MODEL
    threshold: Annotated[float, msgspec.Meta(gt=0, lt=1)] | None = None


def plugin_detector(model: str, options: LoadOptions) -> tuple[DetectorPlugin, LoadOptions] | None:
    """Return the plugin that NAME=PATH names, with its options; or None for a model of `transformers`."""
    if "=" not in model:
        return None
    name, source = split_spec(model)
    if name == "photo":
        raise NsvqaError("photo cannot take its boxes from itself. Name a model, or another detector.")
    return options.plugins.detector(name), LoadOptions(source=source, device=options.device, registry=options.registry)


def read_settings(file: Path | None) -> Settings:
    """Return the settings that `photo=FILE` names, or the default ones. Raise NsvqaError for an invalid file."""
    if file is None:
        return Settings()
    if file == Path("regions") and not file.is_file():
        return Settings((CLASS_DETECTOR,), merged=False)
    try:
        given = msgspec.convert((read_yaml(file) if file.is_file() else None) or None, _SettingsFile, strict=False)
    except msgspec.ValidationError as error:
        raise NsvqaError(
            f"{file} must be a YAML file with any of `boxes: MODEL`, `words: MODEL` and `threshold: 0.3`: {error}."
        ) from None

    def resolve(name: str) -> str:
        """Return the folder of that name beside the file, or else the name as it is."""
        beside = (file.parent / Path(name).expanduser()).resolve()
        return str(beside) if beside.is_dir() else name

    boxes = tuple(map(resolve, [given.boxes] if isinstance(given.boxes, str) else given.boxes))
    if given.threshold and boxes == DEFAULT_DETECTORS:
        raise NsvqaError(
            f"{file}: `threshold` is for other `boxes`. The default ones are calibrated, and count from 0.5."
        )
    return Settings(boxes, resolve(given.words), given.threshold)


def fingerprint(options: LoadOptions) -> str:
    """Return the key under which scenes are cached: it covers the detector's files, the settings and each model."""

    def box_model_key(model: str) -> object:
        if named := plugin_detector(model, options):
            plugin, plugin_options = named
            return plugin.fingerprint(plugin_options) if plugin.fingerprint else plugin_options.source
        return model_fingerprint(model, options.device)

    settings = read_settings(options.source)
    folders = Path(__file__).parent, Path(nsvqa_transformers.__file__).parent
    files = [path for folder in folders for path in sorted(folder.glob("[a-z]*.*"))]
    encoder_key = model_fingerprint(settings.words, options.device)
    return digest(*files, encoder_key, repr(settings), [*map(box_model_key, settings.boxes)])
