"""`nsvqa doctor`: check that each part of the installation works."""

import platform
from collections.abc import Callable
from importlib.metadata import version

import typer

from neuro_sym_vqa.backends.devices import choose_device
from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.terminal import say, show_json
from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.storage.cache import cache_folder


def _check_torch() -> str:
    """Return torch's version and the device that it will use."""
    import torch

    device = choose_device()
    others = {"mps": "Apple's GPU (MPS)", "cpu": "no usable GPU, so the CPU is used"}
    return f"{torch.__version__}; {others.get(device.type) or f'CUDA: {torch.cuda.get_device_name(device)}'}"


def _check_spacy() -> str:
    """Parse a question, which loads spaCy, and return spaCy's version."""
    Parser().parse("What's the cube's color?")
    return version("spacy")


def doctor(json: options.Json = False) -> None:
    """Check that the libraries and plugins are installed and work. The exit status is 1 if a part is broken."""
    registry = Registry()
    checks: dict[str, Callable[[], str]] = {
        "nsvqa": lambda: f"{version('neuro-sym-vqa')} on Python {platform.python_version()}",
        "torch": _check_torch,
        "spaCy": _check_spacy,
        **{f"detector {name}": plugin.check for name, plugin in registry.detectors.items() if plugin.check},
        **{title: check for plugin in registry.commands.values() for title, check in plugin.checks.items()},
        "commands": lambda: ", ".join(name for name, plugin in registry.commands.items() if plugin.load()),
        "cache": lambda: str(cache_folder()),
    }
    results = {}
    for name, check in checks.items():
        try:
            results[name] = True, check()
        except Exception as error:  # a broken install can raise anything
            results[name] = False, str(error)
    results |= {f"plugin {name}": (False, error) for name, error in registry.broken.items()}
    if json:
        show_json({name: {"ok": ok, "detail": detail} for name, (ok, detail) in results.items()})
    else:
        for name, (ok, detail) in results.items():
            say(f"{'ok' if ok else 'BROKEN':7}{name}: {detail}")
    if not all(ok for ok, _ in results.values()):
        raise typer.Exit(1)
