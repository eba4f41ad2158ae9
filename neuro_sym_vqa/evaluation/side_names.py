"""Short names for the detectors and reasoners in a comparison. Its outputs also give each one in full."""

import re
from collections.abc import Iterable

from neuro_sym_vqa.runtime.progress import plain

# A served model and a table of answers need no plugin's name in front of their own.
_SPEAKS_FOR_ITSELF = re.compile(r"^https?://|\.(jsonl?|[ct]sv|xlsx)$", re.IGNORECASE)


def short_names(specs: Iterable[str]) -> dict[str, str]:
    """Return, for each NAME or NAME=PATH, the shortest name that tells it from the others."""
    options = {spec: _names_for(spec) for spec in specs}
    names = {}
    for spec, own in options.items():
        taken = {name for other, theirs in options.items() if other != spec for name in theirs}
        names[spec] = plain(next((name for name in own if name not in taken), spec))
    return names


def _names_for(spec: str) -> list[str]:
    """Return ever longer names: the model's or the file's own, then with its settings, then with its folders."""
    plugin, _, given = spec.partition("=")
    if not given:
        return [spec]
    source, *settings = re.split(r",\s*(?=\w+=)", given)
    model = next((setting for setting in settings if setting.startswith("model=")), None)
    parts = re.split(r"[/\\]", (model.removeprefix("model=") if model else source).rstrip("/\\"))
    others = "".join(f",{setting}" for setting in settings if setting != model)
    prefix = "" if _SPEAKS_FOR_ITSELF.search(source) else f"{plugin}="
    endings = (prefix + "/".join(parts[-length:]) for length in range(1, len(parts) + 1))
    return [*(name for ending in endings for name in (ending, ending + others)), spec]
