"""Changing single values of a config from the command line."""

import copy
from collections.abc import Iterable
from typing import Any

import yaml

from neuro_sym_vqa.errors import NsvqaError, unknown_name
from neuro_sym_vqa.storage.files import parse_yaml


def apply_overrides(config: dict[str, Any], overrides: Iterable[str]) -> dict[str, Any]:
    """A copy of `config` with each `section.key=value` applied. The key must be there already."""
    config = copy.deepcopy(config)
    for override in overrides:
        path, equals, text = override.partition("=")
        if not equals:
            raise NsvqaError(f"--set takes KEY=VALUE, not {override!r}.")
        section: Any = config
        for key in path.strip().split("."):
            if not isinstance(section, dict) or key not in section:
                raise unknown_name("config key", key, section if isinstance(section, dict) else ())
            parent, section = section, section[key]
        try:
            # YAML reads 1e-4 as text.
            parent[key] = float(text) if isinstance(section, float) else parse_yaml(text)
        except (yaml.YAMLError, ValueError):
            raise NsvqaError(f"--set {override}: {text!r} is not a valid value.") from None
    return config
