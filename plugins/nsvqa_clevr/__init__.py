"""CLEVR's world: its file format, its camera and solids, and its scene generator and renderer.

Read `camera.py` first for the geometry, or `folder.py` for the format.

The format:
    folder, layout: the format plugin, and where each file of a split lies.
    scenes, picture_size: reading scene files, and working out what they leave out.
    published: other people's accuracy on CLEVR.

Geometry:
    camera, camera_yaw: the pinhole camera, and estimating its yaw from detected objects.
    solids, visibility: from a solid to its box and back, and how many of its pixels can be seen.
    viewpoint: the interface through which the core uses this geometry.

Making data:
    generator, renderer: sampling scenes, and rendering them with Blender.
    commands: `nsvqa generate scenes`, `nsvqa generate images` and `nsvqa install-blender`.
"""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from neuro_sym_vqa import CommandPlugin, FormatPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    """Register the format `clevr`."""
    open_clevr = lazy("nsvqa_clevr.folder:open_clevr")
    generate = lazy("nsvqa_clevr.generator.training_data:generate_training_data")
    register(FormatPlugin("clevr", "CLEVR's layout, or a folder with a scenes.json", open_clevr, generate))


@hookimpl
def nsvqa_register_commands(register: Callable[[CommandPlugin], None]) -> None:
    """Register `install-blender`, `generate scenes` and `generate images`."""
    install = partial(resolve_name, "nsvqa_clevr.commands:install_blender")
    checks = {"Blender": lazy("nsvqa_clevr.renderer.blender:describe_blender")}
    register(CommandPlugin("install-blender", install, checks, "Set up Blender, for `generate images`."))
    for name in ("scenes", "images"):
        register(CommandPlugin(f"generate {name}", partial(resolve_name, f"nsvqa_clevr.commands:{name}")))
