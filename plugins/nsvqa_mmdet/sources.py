"""Finding the files that `mmdet=PATH` names. Nothing here imports MMDetection, so cached detections stay quick."""

from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import neuro_sym_vqa
import nsvqa_clevr
from neuro_sym_vqa import LoadOptions, NsvqaError
from neuro_sym_vqa.toolkit.files import digest, read_text
from neuro_sym_vqa.toolkit.models import Checkpoint

BUNDLED = Path(__file__).with_name("weights.safetensors")


class Source(NamedTuple):
    """The files that a detector is loaded from."""

    weights: Path
    config: Path | None = None
    """An MMDetection config that the user named. Our own checkpoints hold theirs as data."""


def find_source(path: Path | None) -> Source:
    """Return the files that `path` names, or the bundled weights if it is None.

    It may be a run, a checkpoint of ours, CONFIG.py,CHECKPOINT, or a config with its checkpoint beside it.
    """
    if path is None:
        return Source(BUNDLED)
    stem, comma, weights_name = str(path).partition(".py,")
    if not comma and path.suffix != ".py":
        if path.suffix in (".pth", ".pt") or (path.is_dir() and any(path.glob("*.pth"))):
            raise NsvqaError(f"{path} needs its MMDetection config. Write mmdet=CONFIG.py,CHECKPOINT.pth.")
        return Source(Checkpoint(path, "mmdet").path)
    config = Path(f"{stem}.py") if comma else path
    if not config.is_file():
        raise NsvqaError(f"There is no config {config}. Check the path.")
    weights = Path(weights_name).expanduser() if comma else _checkpoint_beside(config)
    return Source(Checkpoint(weights, "mmdet").path if weights.is_dir() else weights, config)


def _checkpoint_beside(config: Path) -> Path:
    """Return the last checkpoint that mmengine wrote beside a config, or else the only one there."""
    pointer = config.with_name("last_checkpoint")  # mmengine's Runner writes this
    if pointer.is_file():
        return config.with_name(Path(read_text(pointer).strip()).name)
    checkpoints = [*config.parent.glob("*.pth"), *config.parent.glob("*.safetensors")]
    if len(checkpoints) != 1:
        raise NsvqaError(f"There are {len(checkpoints)} checkpoints beside {config}. Write mmdet={config},CHECKPOINT.")
    return checkpoints[0]


def fingerprint(options: LoadOptions) -> str:
    """Return the key under which this detector's scenes are cached."""
    source = find_source(options.source)
    if source.config:
        return uuid4().hex  # a config is code and can read other files, so no later run may trust this one
    # A scene also depends on how boxes become positions, and on whose operators ran.
    core = Path(neuro_sym_vqa.__file__).parent
    folders = Path(__file__).parent, core / "scene", Path(nsvqa_clevr.__file__).parent
    code = [path for folder in folders for path in sorted(folder.glob("*.py"))]
    mmcv = find_spec("mmcv")
    compiled = [path.name for path in Path(mmcv.origin).parent.glob("_ext*")] if mmcv and mmcv.origin else None
    return digest(source.weights, *map(version, ("neuro-sym-vqa", "torch", "torchvision")), compiled, *code)
