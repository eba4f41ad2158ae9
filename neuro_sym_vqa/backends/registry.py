"""Discovery of the installed plugins, and look-up by name."""

from collections.abc import Iterable
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, NoReturn

import pluggy

from neuro_sym_vqa.backends import hooks
from neuro_sym_vqa.backends.plugins import CommandPlugin, DetectorPlugin, FormatPlugin, ParserPlugin, ReasonerPlugin
from neuro_sym_vqa.errors import NsvqaError, unknown_name

KINDS = ("formats", "detectors", "parsers", "reasoners")
"""The kinds of plugin, apart from commands."""

_DISTRIBUTION = "neuro-sym-vqa"


def split_spec(spec: str) -> tuple[str, Path | None]:
    """Split a plugin's specification, `NAME` or `NAME=PATH`, into its name and its path.

    Settings stay in the path, and `LoadOptions.given` splits them off. So "photo,threshold=0.4" gives "photo" and the
    path ",threshold=0.4".

    Args:
        spec: The text that the user gave, such as "rn=runs/mine".

    Returns:
        The name, and the path with `~` expanded, or None if there is no path.

    Raises:
        NsvqaError: Nothing follows the "=".
    """
    name, equals, path = spec.partition("=")
    if equals and "," in name:
        return spec.partition(",")[0].strip(), Path(spec[spec.index(",") :])
    if equals and not path:
        raise NsvqaError(f"{spec!r} has no path after the '='. Add one, or drop the '='.")
    return name.strip(), Path(path).expanduser() if path else None


def _load_order(point: EntryPoint) -> tuple[bool, str]:
    """Return a sort key that puts the built-in plugins first, so that another package cannot take their names."""
    is_third_party = not point.dist or point.dist.name != _DISTRIBUTION
    return is_third_party, point.name


class Registry:
    """The available plugins, by kind and name.

    Installed plugins are found through the entry point group `nsvqa`. One that fails to load is listed in `broken`,
    and the others keep working. In a notebook or a test, skip the packaging: pass `registry=Registry([my_module])` to
    `Pipeline`, `evaluate` and the like.

    Args:
        extra: Further modules or objects that implement the hooks. Their errors are raised, not listed in `broken`.

    Attributes:
        formats: Each `FormatPlugin`, by name.
        detectors: Each `DetectorPlugin`, by name.
        parsers: Each `ParserPlugin`, by name.
        reasoners: Each `ReasonerPlugin`, by name.
        commands: Each `CommandPlugin`, by name.
        broken: The error of each entry point that failed to load. `nsvqa plugins` and `nsvqa doctor` show these.

    Raises:
        NsvqaError: One of `extra` registers a name that is already taken.
    """

    def __init__(self, extra: Iterable[object] = ()) -> None:
        self.formats: dict[str, FormatPlugin] = {}
        self.detectors: dict[str, DetectorPlugin] = {}
        self.parsers: dict[str, ParserPlugin] = {}
        self.reasoners: dict[str, ReasonerPlugin] = {}
        self.commands: dict[str, CommandPlugin] = {}
        self.broken: dict[str, str] = {}
        for point in sorted(entry_points(group=hooks.PROJECT), key=_load_order):
            try:
                self._add(point.load())
            except (Exception, SystemExit) as error:
                self.broken[f"{point.name} ({point.value})"] = f"{type(error).__name__}: {error}"
        for plugin in extra:
            self._add(plugin)

    def _add(self, plugin: object) -> None:
        """Run one plugin's hooks, and add all of its records, or none if a name is taken."""
        # Each plugin gets its own manager, so that a hook that fails can be traced to its owner.
        manager = pluggy.PluginManager(hooks.PROJECT)
        manager.add_hookspecs(hooks)
        manager.register(plugin)
        manager.check_pending()
        offered: dict[str, list[Any]] = {kind: [] for kind in (*KINDS, "commands")}
        for kind, records in offered.items():
            getattr(manager.hook, f"nsvqa_register_{kind}")(register=records.append)
        for kind, records in offered.items():
            for record in records:
                if record.name in getattr(self, kind):
                    raise NsvqaError(f"The name {record.name!r} belongs to another plugin. Rename or uninstall one.")
        for kind, records in offered.items():
            getattr(self, kind).update((record.name, record) for record in records)

    def parser(self, name: str) -> ParserPlugin:
        """Return the parser plugin with this name.

        Args:
            name: The plugin's name, without `=PATH`.

        Raises:
            NsvqaError: There is no such parser. The message lists those that there are.
        """
        return self.parsers.get(name) or self._raise_unknown("parser", name, self.parsers)

    def detector(self, name: str) -> DetectorPlugin:
        """Return the detector plugin with this name.

        Args:
            name: The plugin's name, without `=PATH`.

        Raises:
            NsvqaError: There is no such detector. The message lists those that there are.
        """
        return self.detectors.get(name) or self._raise_unknown("detector", name, self.detectors)

    def reasoner(self, name: str) -> ReasonerPlugin:
        """Return the reasoner plugin with this name.

        Args:
            name: The plugin's name, without `=PATH`.

        Raises:
            NsvqaError: There is no such reasoner. The message lists those that there are.
        """
        return self.reasoners.get(name) or self._raise_unknown("reasoner", name, self.reasoners)

    def _raise_unknown(self, kind: str, name: str, known: Iterable[str]) -> NoReturn:
        failed = f"\nFailed to load: {', '.join(self.broken)}. See `nsvqa plugins`." if self.broken else ""
        raise NsvqaError(f"{unknown_name(kind, name, known)}{failed}")
