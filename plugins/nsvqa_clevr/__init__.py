"""CLEVR's world: its format, its camera and solids, and its generator and renderer."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from neuro_sym_vqa import CommandPlugin, FormatPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    open_clevr, generate = lazy("nsvqa_clevr.folder:open_clevr"), lazy("nsvqa_clevr.generator.training_data:generate")
    register(FormatPlugin("clevr", "CLEVR's layout, or a folder with a scenes.json", open_clevr, generate))


@hookimpl
def nsvqa_register_commands(register: Callable[[CommandPlugin], None]) -> None:
    install = partial(resolve_name, "nsvqa_clevr.commands:install_blender")
    checks = {"Blender": lazy("nsvqa_clevr.renderer.blender:describe_blender")}
    register(CommandPlugin("install-blender", install, checks, "Set up Blender, for `generate images`."))
    for name in ("scenes", "images"):
        register(CommandPlugin(f"generate {name}", partial(resolve_name, f"nsvqa_clevr.commands:{name}")))
