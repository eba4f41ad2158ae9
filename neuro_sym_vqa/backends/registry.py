"""Finding the installed plugins."""

from collections.abc import Iterable
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, NoReturn

import pluggy

from neuro_sym_vqa.backends import hooks
from neuro_sym_vqa.backends.plugins import CommandPlugin, DetectorPlugin, FormatPlugin, ParserPlugin, ReasonerPlugin
from neuro_sym_vqa.errors import NsvqaError, unknown_name

KINDS = ("formats", "detectors", "parsers", "reasoners")
"""Besides commands."""

_DISTRIBUTION = "neuro-sym-vqa"


def split_spec(spec: str) -> tuple[str, Path | None]:
    """The name and the path in NAME or NAME=PATH. That of NAME,key=value is all from the comma on."""
    name, equals, path = spec.partition("=")
    if equals and "," in name:
        return spec.partition(",")[0].strip(), Path(spec[spec.index(",") :])
    if equals and not path:
        raise NsvqaError(f"{spec!r} has no path after the '='. Add one, or drop the '='.")
    return name.strip(), Path(path).expanduser() if path else None


class Registry:
    """The installed plugins, and any `extra` modules or objects that implement the hooks.

    A plugin that fails is listed in `broken`, and the others keep working.
    """

    def __init__(self, extra: Iterable[object] = ()) -> None:
        self.formats: dict[str, FormatPlugin] = {}
        self.detectors: dict[str, DetectorPlugin] = {}
        self.parsers: dict[str, ParserPlugin] = {}
        self.reasoners: dict[str, ReasonerPlugin] = {}
        self.commands: dict[str, CommandPlugin] = {}
        self.broken: dict[str, str] = {}
        # Ours go first, so that another package cannot take a built-in's name.
        points = entry_points(group=hooks.PROJECT)
        for point in sorted(points, key=lambda p: (not p.dist or p.dist.name != _DISTRIBUTION, p.name)):
            try:
                self._add(point.load())
            except (Exception, SystemExit) as error:
                self.broken[f"{point.name} ({point.value})"] = f"{type(error).__name__}: {error}"
        for plugin in extra:
            self._add(plugin)

    def _add(self, plugin: object) -> None:
        # One manager a plugin, so that a hook that fails is traced to its owner.
        manager = pluggy.PluginManager(hooks.PROJECT)
        manager.add_hookspecs(hooks)
        manager.register(plugin)
        manager.check_pending()
        offered: dict[str, list[Any]] = {kind: [] for kind in (*KINDS, "commands")}
        for kind, plugins in offered.items():
            getattr(manager.hook, f"nsvqa_register_{kind}")(register=plugins.append)
        if taken := [p.name for kind, plugins in offered.items() for p in plugins if p.name in getattr(self, kind)]:
            raise NsvqaError(f"The name {taken[0]!r} belongs to another plugin. Rename or uninstall one.")
        for kind, plugins in offered.items():
            getattr(self, kind).update((p.name, p) for p in plugins)

    def parser(self, name: str) -> ParserPlugin:
        return self.parsers.get(name) or self._refuse("parser", name, self.parsers)

    def detector(self, name: str) -> DetectorPlugin:
        return self.detectors.get(name) or self._refuse("detector", name, self.detectors)

    def reasoner(self, name: str) -> ReasonerPlugin:
        return self.reasoners.get(name) or self._refuse("reasoner", name, self.reasoners)

    def _refuse(self, kind: str, name: str, known: Iterable[str]) -> NoReturn:
        failed = f"\nFailed to load: {', '.join(self.broken)}. See `nsvqa plugins`." if self.broken else ""
        raise NsvqaError(f"{unknown_name(kind, name, known)}{failed}")
