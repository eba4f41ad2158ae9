"""Finding the installed plugins through their entry points, and collecting what their hooks register.

This module knows a registered plugin only by its `name`. That lets `datasets` find the installed formats without
importing `backends`, whose `Registry` is the typed view of the same result.
"""

from collections.abc import Iterable
from importlib.metadata import EntryPoint, entry_points
from typing import Any, NamedTuple

import pluggy

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime import hooks

KINDS = ("formats", "detectors", "parsers", "reasoners")
"""The kinds of plugin, apart from commands."""
_ALL_KINDS = (*KINDS, "commands")
_DISTRIBUTION = "neuro-sym-vqa"


class DiscoveredPlugins(NamedTuple):
    """What the plugins registered, and which of them failed to load."""

    by_kind: dict[str, dict[str, Any]]
    """For each kind, such as "formats" or "detectors", the registered plugins by name."""
    broken: dict[str, str]
    """The error of each entry point that failed to load."""


def discover_plugins(extra: Iterable[object] = ()) -> DiscoveredPlugins:
    """Load the installed plugins, and then the `extra` modules or objects that implement the hooks.

    An installed plugin that fails is listed in `broken` and registers nothing, so the others keep working.
    An error in one of `extra` is raised.
    """
    discovered = DiscoveredPlugins({kind: {} for kind in _ALL_KINDS}, {})
    for entry_point in sorted(entry_points(group=hooks.PROJECT), key=_builtins_first):
        try:
            _call_hooks(entry_point.load(), discovered.by_kind)
        except (Exception, SystemExit) as error:
            discovered.broken[f"{entry_point.name} ({entry_point.value})"] = f"{type(error).__name__}: {error}"
    for module in extra:
        _call_hooks(module, discovered.by_kind)
    return discovered


def _builtins_first(entry_point: EntryPoint) -> tuple[bool, str]:
    """Return a sort key that loads the built-in plugins first, so that no other package can take their names."""
    is_third_party = not entry_point.dist or entry_point.dist.name != _DISTRIBUTION
    return is_third_party, entry_point.name


def _call_hooks(module: object, by_kind: dict[str, dict[str, Any]]) -> None:
    """Add all that a module registers to `by_kind`, or raise an error and add nothing."""
    # Each module has a manager of its own, so that a hook that fails is traced to its owner.
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    manager.register(module)
    manager.check_pending()
    offered: dict[str, list[Any]] = {kind: [] for kind in _ALL_KINDS}
    for kind, plugins in offered.items():
        getattr(manager.hook, f"nsvqa_register_{kind}")(register=plugins.append)
    for kind, plugins in offered.items():
        for plugin in plugins:
            if plugin.name in by_kind[kind]:
                raise NsvqaError(f"The name {plugin.name!r} belongs to another plugin. Rename or uninstall one.")
    for kind, plugins in offered.items():
        by_kind[kind].update((plugin.name, plugin) for plugin in plugins)
