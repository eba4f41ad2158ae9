"""The registry, which looks up the installed plugins by kind and name."""

from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

from neuro_sym_vqa.backends.plugins import CommandPlugin, DetectorPlugin, FormatPlugin, ParserPlugin, ReasonerPlugin
from neuro_sym_vqa.errors import NsvqaError, unknown_name_error
from neuro_sym_vqa.runtime.plugin_discovery import discover_plugins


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
        discovered = discover_plugins(extra)
        self.formats: dict[str, FormatPlugin] = discovered.by_kind["formats"]
        self.detectors: dict[str, DetectorPlugin] = discovered.by_kind["detectors"]
        self.parsers: dict[str, ParserPlugin] = discovered.by_kind["parsers"]
        self.reasoners: dict[str, ReasonerPlugin] = discovered.by_kind["reasoners"]
        self.commands: dict[str, CommandPlugin] = discovered.by_kind["commands"]
        self.broken: dict[str, str] = discovered.broken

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
        raise NsvqaError(f"{unknown_name_error(kind, name, known)}{failed}")
