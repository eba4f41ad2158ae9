"""Importing MMDetection as pip installs it, without mmcv's compiled operators."""

import gc
import importlib
import pkgutil
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.metadata import version
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from neuro_sym_vqa import NsvqaError

_EXTENSION = "mmcv._ext"


class _TorchvisionOps(ModuleType):
    """Takes the place of mmcv's extension. NMS is torchvision's; any other operator fails when called."""

    def nms(self, boxes: Any, scores: Any, iou_threshold: float, offset: int) -> Any:
        """Run NMS with the signature of mmcv's operator."""
        from torchvision.ops import nms

        return nms(boxes + boxes.new_tensor([0, 0, offset, offset]), scores, iou_threshold)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)

        def missing(*args: Any, **kwargs: Any) -> None:
            raise NsvqaError(f"This model needs mmcv's compiled operator {name!r}. Install full mmcv 2.1.")

        return missing


class _PackageBlocker:
    """An import finder that makes a package seem absent to this thread, unless it has been imported already."""

    def __init__(self, package: str) -> None:
        self._package, self._thread = package, threading.get_ident()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """Refuse the blocked package, and leave any other to the next finder."""
        if name == self._package and threading.get_ident() == self._thread:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


@contextmanager
def _importing_quickly() -> Iterator[None]:
    """Spare MMDetection's import two costs that together take about a quarter of its time.

    It imports `transformers` if it can, for an optimizer (see `read_config`) and for detectors that need a text prompt,
    which nsvqa never gives. And the garbage collector would search the growing heap of modules again and again.
    """
    blocker = _PackageBlocker("transformers")
    was_collecting = gc.isenabled()
    sys.meta_path.insert(0, blocker)
    gc.disable()
    try:
        yield
    finally:
        sys.meta_path.remove(blocker)
        if was_collecting:
            if not gc.get_freeze_count():  # This moves the new objects to the oldest generation without a search.
                gc.freeze()
                gc.unfreeze()
            gc.enable()


def _find_loader(name: str) -> object:
    spec = find_spec(name)
    return spec and spec.loader


@cache
def import_mmdet() -> None:
    """Import MMDetection and register our box head. Call this before importing any module that uses it.

    Raises:
        NsvqaError: If it cannot be imported. The message says what to install.
    """
    # mmengine and mmcv ask for their compiled operators with this function, which Python 3.14 removed.
    vars(pkgutil).setdefault("find_loader", _find_loader)
    try:
        with warnings.catch_warnings(action="ignore"), _importing_quickly():
            import torch  # noqa: F401  (a compiled extension needs its symbols)

            importlib.import_module("mmcv")
            try:
                importlib.import_module(_EXTENSION)
            except ImportError:
                ops = sys.modules[_EXTENSION] = _TorchvisionOps(_EXTENSION)
                ops.__spec__ = ModuleSpec(_EXTENSION, None)
            importlib.import_module("nsvqa_mmdet.heads")
    except (ImportError, AssertionError, RuntimeError) as error:
        fix = (
            "On Debian or Ubuntu, run: apt install libgl1 libglib2.0-0"
            if ".so" in str(error)
            else "Run: pip install mmdet==3.3.0 mmengine==0.10.7 mmcv-lite==2.1.0"
        )
        raise NsvqaError(f"MMDetection cannot be imported: {' '.join(str(error).split())}\n{fix}") from None


def has_compiled_ops() -> bool:
    """Return whether mmcv's compiled operators are in use. `import_mmdet` must have run."""
    return not isinstance(sys.modules[_EXTENSION], _TorchvisionOps)


def describe_install() -> str:
    """Return a line with the installed versions, and with whose operators run."""
    import_mmdet()
    versions = f"mmdet {version('mmdet')}, mmengine {version('mmengine')}, mmcv {sys.modules['mmcv'].__version__}"
    return f"{versions}; NMS and RoIAlign from {'compiled mmcv' if has_compiled_ops() else 'torchvision'}"
