"""The public helpers for plugin authors, in one module for each subject. Importing them does not import torch.

The modules only re-export names from the core. Those in the API reference are stable; the rest are there for the
built-in plugins, and may change.

- `files`: reading and writing files, the cache, logging and progress bars. Most plugins start here.
- `scenes`: boxes, relations and pictures, for detectors.
- `english`: word forms and meanings.
- `programs`: programs and the rule-based interpreter, for reasoners and parsers.
- `datasets`: reading scenes and questions, for formats.
- `models`: devices, checkpoints and pretrained models.
- `commands`: options and terminal output, for commands.

Every name but those of `commands` can also be imported from this package itself. A module is imported only when a name
is looked up in it.
"""

from importlib import import_module
from typing import Any

_SUBJECTS = ("files", "english", "scenes", "datasets", "programs", "models")


def __getattr__(name: str) -> Any:
    """Return a submodule, or a name from the first submodule that has it."""
    if name in (*_SUBJECTS, "commands"):
        return import_module(f"{__name__}.{name}")
    for subject in () if name.startswith("_") else _SUBJECTS:
        if hasattr(module := import_module(f"{__name__}.{subject}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
