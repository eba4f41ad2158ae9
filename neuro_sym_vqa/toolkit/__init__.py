"""Public: what plugins are made from, in a module for each subject. It needs no torch.

The package itself also has the names of these modules. One is imported only when a name is looked for in it.
"""

from importlib import import_module
from typing import Any

_SUBJECTS = ("files", "english", "scenes", "datasets", "programs", "models")


def __getattr__(name: str) -> Any:
    if name in (*_SUBJECTS, "commands"):
        return import_module(f"{__name__}.{name}")
    for subject in () if name.startswith("_") else _SUBJECTS:
        if hasattr(module := import_module(f"{__name__}.{subject}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
