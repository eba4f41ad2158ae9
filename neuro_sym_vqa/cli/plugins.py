"""`nsvqa plugins`: list what the installed plugins provide."""

from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.terminal import say, show_json, show_table
from neuro_sym_vqa.presentation.tables import Table
from neuro_sym_vqa.runtime.plugin_discovery import KINDS


def plugins(json: options.Json = False) -> None:
    """List the installed formats, detectors, parsers and reasoners."""
    registry = Registry()
    listed = {
        kind: [
            {"name": plugin.name, "trains": bool(getattr(plugin, "train", None)), "summary": plugin.summary}
            for plugin in getattr(registry, kind).values()
        ]
        for kind in KINDS
    }
    if json:
        show_json({**listed, "broken": registry.broken})
        return
    for kind, entries in listed.items():
        rows = [[str(entry["name"]), "yes" if entry["trains"] else "", str(entry["summary"])] for entry in entries]
        show_table(Table(kind.capitalize(), ["Name", "Trains", "Summary"], rows, (0, 1, 2)))
    for name, error in registry.broken.items():
        say(f"Failed to load: {name}: {error}")
