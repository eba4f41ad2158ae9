"""Locating, downloading and loading pretrained models from the Hugging Face hub or a local folder."""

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
"""Keyword arguments for `from_pretrained` that keep it from running any code, pickle or kernel of a model."""
REVISIONS = {
    "facebook/detr-resnet-50": "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "google/owlvit-base-patch32": "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
    "google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "HuggingFaceTB/SmolVLM-500M-Instruct": "753c1752602b5e739af7a7fa6947a635051897a3",
    "Salesforce/blip-vqa-base": "787b3d35d57e49572baabd22884b3d5a05acf072",
    "timm/resnet18.a1_in1k": "491b427b45c94c7fb0e78b5474cc919aff584bbf",
}
"""The pinned commit of each default model. All calibration and measurement was done with these."""

_FILE_PATTERNS: dict[str, Any] = {
    "allow_patterns": ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"],
    "ignore_patterns": ["*/*"],
}


def has_photo_extra() -> bool:
    """Return whether `transformers` and `timm` are installed, as they are by the optional extra `photo`."""
    return all(map(find_spec, ("transformers", "timm")))


def load_pretrained(name: str, load: Callable[[str], T]) -> T:
    """Load a `transformers` model, downloading it first unless it is local or already cached.

    Args:
        name: A folder, or a model's name on the Hugging Face hub.
        load: Takes the path of the model's folder and loads it. It should pass `SAFELY` to `from_pretrained`.

    Returns:
        What `load` returns.

    Raises:
        NsvqaError: `transformers` is not installed, the download fails, or `load` raises.
    """
    _require_transformers(name)
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    local = Path(name).expanduser()
    folder = local if local.is_dir() else _cached_snapshot(name) or _download(name)
    try:
        return load(str(folder))
    except Exception as error:  # transformers raises many kinds of error
        if folder != local and _complete_download(name, folder):
            return load_pretrained(name, load)
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        fix = "Free some memory" if "memory" in cause.lower() else "Name a model of the right kind, in safetensors"
        raise NsvqaError(f"Cannot load {name}: {cause}\n{fix}.") from None


def revision_of(name: str) -> object:
    """Return a value that changes whenever a model does, for use in a fingerprint.

    For a model on the hub it is the commit, which may take a download to find. For a folder it lists each file's name,
    size and modification time.

    Args:
        name: A folder, or a model's name on the Hugging Face hub.

    Raises:
        NsvqaError: The model must be downloaded, and cannot be.
    """
    if (folder := Path(name).expanduser()).is_dir():
        return [(file.name, file.stat().st_size, file.stat().st_mtime) for file in sorted(folder.glob("*.*"))]
    if name not in REVISIONS:
        _require_transformers(name)
    return REVISIONS.get(name) or (_cached_snapshot(name) or _download(name)).name


def model_fingerprint(model: str, device: str) -> list[object]:
    """Return the parts of a cache key for a model's output: its name, its revision and the device's precision."""
    return [model, revision_of(model), has_bfloat16(choose_device(device))]


def _require_transformers(name: str) -> None:
    if not has_photo_extra():
        raise NsvqaError(f"{name} needs the library transformers. {INSTALL_PHOTO}")


def _cached_snapshot(name: str) -> Path | None:
    """Return the model's folder in the hub's local cache, or None if it is not there."""
    from huggingface_hub import snapshot_download

    with suppress(OSError, ValueError):  # it is absent, or the name is not a valid one on the hub
        return Path(snapshot_download(name, revision=REVISIONS.get(name), local_files_only=True, **_FILE_PATTERNS))
    return None


def _complete_download(name: str, folder: Path) -> bool:
    """Download any files that `folder` lacks, and return whether there were some."""
    before = set(folder.iterdir())
    with suppress(NsvqaError):
        return set(_download(name).iterdir()) != before
    return False


def _download(name: str) -> Path:
    """Download a model from the hub, after logging its size, and return its folder."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import enable_progress_bars

    try:
        files = snapshot_download(name, revision=REVISIONS.get(name), dry_run=True, **_FILE_PATTERNS)
        if size := sum(file.file_size or 0 for file in files if file.will_download):
            log.warning("Downloading %s from Hugging Face, once: %s MB.", name, f"{size / 1e6:,.0f}")
            enable_progress_bars()
        return Path(snapshot_download(name, revision=REVISIONS.get(name), **_FILE_PATTERNS))
    except Exception as error:
        raise NsvqaError(
            f"{name} is not a folder, and cannot be downloaded from Hugging Face ({type(error).__name__}). "
            "Check the name and the connection, or name a folder that holds the model."
        ) from None


def pretrained_file(name: str, key: str) -> Path:
    """Return the path of a safetensors file of pretrained weights, downloading it if need be.

    Args:
        name: A file, or the name of a model on the Hugging Face hub that has a `model.safetensors`.
        key: The config key that gave the name. The error message tells the user to set it.

    Returns:
        The local file.

    Raises:
        NsvqaError: The download fails.
    """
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
