"""Applying `--set KEY=VALUE` to a config."""

import copy
from collections.abc import Iterable
from typing import Any

import yaml

from neuro_sym_vqa.errors import NsvqaError, unknown_name_error
from neuro_sym_vqa.storage.files import parse_yaml


def apply_overrides(config: dict[str, Any], overrides: Iterable[str]) -> dict[str, Any]:
    """Return a copy of a config with single values replaced.

    Args:
        config: Nested dictionaries. They are not changed.
        overrides: Changes such as "training.steps=100". Each key must exist already, and each value is read as YAML.

    Returns:
        The changed copy.

    Raises:
        NsvqaError: An override has no "=", an unknown key or an invalid value.
    """
    config = copy.deepcopy(config)
    for override in overrides:
        path, equals, text = override.partition("=")
        if not equals:
            raise NsvqaError(f"--set takes KEY=VALUE, not {override!r}.")
        node: Any = config
        for key in path.strip().split("."):
            if not isinstance(node, dict) or key not in node:
                raise unknown_name_error("config key", key, node if isinstance(node, dict) else ())
            parent, node = node, node[key]
        try:
            # YAML would read 1e-4 as a string, so the new value of a float is not left to it.
            parent[key] = float(text) if isinstance(node, float) else parse_yaml(text)
        except (yaml.YAMLError, ValueError):
            raise NsvqaError(f"--set {override}: {text!r} is not a valid value.") from None
    return config
