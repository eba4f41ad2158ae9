"""Short display names for the detectors and reasoners in a comparison. Its outputs also give each one in full."""

import re
from collections.abc import Iterable

from neuro_sym_vqa.runtime.progress import escape_unprintable

# A served model and a file of answers need no plugin's name in front of their own.
_SELF_EXPLANATORY_SOURCE = re.compile(r"^https?://|\.(jsonl?|[ct]sv|xlsx)$", re.IGNORECASE)


def short_names(specs: Iterable[str]) -> dict[str, str]:
    """Return, for each NAME or NAME=PATH, the shortest name that tells it from the others.

    For example, "answers=/x/a/out.csv" and "answers=/x/b/out.csv" become "a/out.csv" and "b/out.csv".
    """
    candidates_by_spec = {spec: _candidate_names(spec) for spec in specs}
    names = {}
    for spec, candidates in candidates_by_spec.items():
        taken = {name for other, rivals in candidates_by_spec.items() if other != spec for name in rivals}
        names[spec] = escape_unprintable(next((name for name in candidates if name not in taken), spec))
    return names


def _candidate_names(spec: str) -> list[str]:
    """Return ever longer names: the model's or the file's own, then with its settings, then with its folders."""
    plugin, _, argument = spec.partition("=")
    if not argument:
        return [spec]
    source, *settings = re.split(r",\s*(?=\w+=)", argument)
    model_setting = next((setting for setting in settings if setting.startswith("model=")), None)
    other_settings = "".join(f",{setting}" for setting in settings if setting != model_setting)
    path = model_setting.removeprefix("model=") if model_setting else source
    parts = re.split(r"[/\\]", path.rstrip("/\\"))
    prefix = "" if _SELF_EXPLANATORY_SOURCE.search(source) else f"{plugin}="
    names = []
    for length in range(1, len(parts) + 1):
        name = prefix + "/".join(parts[-length:])
        names += [name, name + other_settings]
    return [*names, spec]
