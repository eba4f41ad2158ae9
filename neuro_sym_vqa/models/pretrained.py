"""Finding other people's pretrained weights."""

from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from neuro_sym_vqa.backends.devices import choose_device, has_bfloat16
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import log

T = TypeVar("T")

INSTALL_PHOTO = 'In nsvqa\'s folder, run: pip install ".[photo]"'
SAFELY: dict[str, Any] = {"trust_remote_code": False, "use_safetensors": True, "use_kernels": False}
"""For `from_pretrained`: no code, pickle or kernel that comes with a model is run."""
REVISIONS = {
    "facebook/detr-resnet-50": "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "google/owlvit-base-patch32": "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
    "google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "HuggingFaceTB/SmolVLM-500M-Instruct": "753c1752602b5e739af7a7fa6947a635051897a3",
    "Salesforce/blip-vqa-base": "787b3d35d57e49572baabd22884b3d5a05acf072",
    "timm/resnet18.a1_in1k": "491b427b45c94c7fb0e78b5474cc919aff584bbf",
}
"""Of the default models, which everything was calibrated and measured with."""

_WANTED: dict[str, Any] = {
    "allow_patterns": ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"],
    "ignore_patterns": ["*/*"],
}


def has_photo_extra() -> bool:
    return all(map(find_spec, ("transformers", "timm")))


def load_pretrained(name: str, load: Callable[[str], T]) -> T:
    """`load` of a `transformers` model's folder: that of this name, or the hub's, which is downloaded only once."""
    _need_transformers(name)
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    own = Path(name).expanduser()
    folder = own if own.is_dir() else _cached(name) or _downloaded(name)
    try:
        return load(str(folder))
    except Exception as error:  # transformers raises many kinds
        if folder != own and _completed(name, folder):
            return load_pretrained(name, load)
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        fix = "Free some memory" if "memory" in cause.lower() else "Name a model of the right kind, in safetensors"
        raise NsvqaError(f"Cannot load {name}: {cause}\n{fix}.") from None


def revision_of(name: str) -> object:
    """What changes when a model does. In a folder, files go by their size and time."""
    if (folder := Path(name).expanduser()).is_dir():
        return [(file.name, file.stat().st_size, file.stat().st_mtime) for file in sorted(folder.glob("*.*"))]
    if name not in REVISIONS:
        _need_transformers(name)
    return REVISIONS.get(name) or (_cached(name) or _downloaded(name)).name


def weights_of(model: str, device: str) -> list[object]:
    """Return what changes when a model's results do."""
    return [model, revision_of(model), has_bfloat16(choose_device(device))]


def _need_transformers(name: str) -> None:
    if not has_photo_extra():
        raise NsvqaError(f"{name} needs the library transformers. {INSTALL_PHOTO}")


def _cached(name: str) -> Path | None:
    from huggingface_hub import snapshot_download

    with suppress(OSError, ValueError):  # it is absent, or the name is none of the hub's
        return Path(snapshot_download(name, revision=REVISIONS.get(name), local_files_only=True, **_WANTED))
    return None


def _completed(name: str, folder: Path) -> bool:
    """Whether a download had been cut off, and is now whole."""
    before = {*folder.iterdir()}
    with suppress(NsvqaError):
        return {*_downloaded(name).iterdir()} != before
    return False


def _downloaded(name: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import enable_progress_bars

    try:
        files = snapshot_download(name, revision=REVISIONS.get(name), dry_run=True, **_WANTED)
        if size := sum(file.file_size or 0 for file in files if file.will_download):
            log.warning("Downloading %s from Hugging Face, once: %s MB.", name, f"{size / 1e6:,.0f}")
            enable_progress_bars()
        return Path(snapshot_download(name, revision=REVISIONS.get(name), **_WANTED))
    except Exception as error:
        raise NsvqaError(
            f"{name} is no folder, and cannot be downloaded from Hugging Face ({type(error).__name__}). "
            "Check the name and the connection, or name a folder that holds the model."
        ) from None


def pretrained_file(name: str, key: str) -> Path:
    """The file `name`, or else the weights of that Hugging Face model. `key` is the setting that named it."""
    from huggingface_hub import hf_hub_download

    if (path := Path(name).expanduser()).exists():
        return path
    try:
        return Path(hf_hub_download(name, "model.safetensors", revision=REVISIONS.get(name)))
    except Exception as error:
        raise NsvqaError(
            f"Cannot download {name} from Hugging Face ({type(error).__name__}). "
            f"Pass --set {key}=FILE, or --set {key}=null to start from random weights."
        ) from None
