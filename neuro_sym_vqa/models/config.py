"""The typed YAML config of a neural reasoner, and how its layers are merged.

`configs/rn.yaml` explains each key.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

import msgspec

from neuro_sym_vqa.errors import NsvqaError, located, unknown_name_error
from neuro_sym_vqa.models.overrides import apply_overrides
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.storage.files import find_config, is_version, read_yaml, shipped_config

T = TypeVar("T")

Positive = Annotated[int, msgspec.Meta(gt=0)]
"""The type of a `Section` field that is an integer greater than 0."""
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
"""The type of a `Section` field that is a fraction or a probability, from 0 to 1."""
Rate = Annotated[float, msgspec.Meta(ge=0)]
"""The type of a `Section` field that is a number of at least 0, such as a learning rate."""


class Section(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """The base class for a typed section of a config.

    Declare each key as a field, and call `read` to validate a mapping against them. An unknown key is an error.

    Example:
        ```python
        class Settings(Section):
            width: Positive
            dropout: Share = 0.0


        Settings.read({"width": 64})
        ```
    """

    @classmethod
    def read(cls, content: Mapping[str, Any]) -> Self:
        """Validate a mapping and convert it to this class.

        Args:
            content: The section as YAML gives it, such as a network's `settings`.

        Returns:
            An instance of this class.

        Raises:
            NsvqaError: A key is unknown or missing, or a value has the wrong type or range.
        """
        return convert(content, cls)


class DataConfig(Section, repr_omit_defaults=True):
    """The section `data`: how the training set is made.

    Its `repr` is hashed into a run's data key. Defaults are left out of it, so adding a field that has a default does
    not stop existing runs from resuming.
    """

    scenes: Positive
    per_scene: Positive
    templates: tuple[str, ...]
    idle_relations: Share
    seed: int
    merge_synonyms: bool
    held_out_scenes: Positive
    shards: Positive = 1
    reask: str | None = None
    reask_per_scene: Positive = 10


class TrainingConfig(Section):
    """The section `training`: the optimiser and the schedule."""

    steps: Positive
    max_minutes: Annotated[float, msgspec.Meta(gt=0)] | None
    batch_size: Positive
    optimizer: Literal["muon", "adam"]
    learning_rate: Rate
    weight_decay: Rate
    clip_norm: Rate
    warm_up: Share
    decay: Share
    curriculum: Share
    word_vectors: str | None
    validations: Positive
    compile: bool
    small_scenes: Share = 0.0


class Config(Section):
    """A whole config. The network itself validates the section `model`."""

    version: Literal[1]
    reasoner: str
    model: dict[str, Any]
    data: DataConfig
    training: TrainingConfig
    limit: Positive | None = None
    """The value of `--limit`. It is kept here so that a run's config records everything that shaped its data."""


def convert(content: Mapping[str, Any], shape: type[T]) -> T:
    """Return `content` as the type `shape`. Raises `NsvqaError` if it does not fit."""
    try:
        return msgspec.convert(content, shape, strict=False)
    except msgspec.ValidationError as error:
        raise NsvqaError(f"Bad config value: {error}. configs/rn.yaml explains the keys.") from None


def load_config(
    reasoner: str,
    default: Mapping[str, Any],
    named: str | None,
    overrides: Iterable[str],
    model: Mapping[str, Any] | None = None,
) -> Config:
    """Merge the layers of a config. Each layer need hold only what differs from those before it.

    Args:
        reasoner: The name of the reasoner that the config must be for.
        default: The reasoner's own config. It is laid over the sections `data` and `training` of `rn.yaml`.
        named: The user's config, as a file or as the name of a shipped config.
        overrides: The user's changes, each as KEY=VALUE. They are applied last.
        model: The section `model` of the weights to start from. Only `overrides` can change it.
    """
    content: dict[str, Any] = {**read_yaml(shipped_config("rn.yaml")), "model": {}, "limit": None}
    content = _overlay(content, {**default, "model": {}})
    content["model"] = dict(default.get("model") or {})  # each reasoner has keys of its own here
    if named:
        path = find_config(named, ".yaml")
        changes = read_yaml(path)
        with located(path):
            if not is_version(changes.pop("version", 1), 1):
                raise NsvqaError("This config is of a newer format. Upgrade nsvqa.")
            if changes.get("reasoner", reasoner) != reasoner:
                raise NsvqaError(f"This config is for {changes['reasoner']!r}, not {reasoner!r}.")
            content = _overlay(content, changes)
            convert(content, Config)  # validated here, so that an error names the file
        if model:
            ignored = [key for key, value in (changes.get("model") or {}).items() if model.get(key, value) != value]
            if ignored:
                log.info("The weights keep their own model.%s, not that of %s. --set changes it.", ignored[0], path)
    content["model"] |= model or {}
    return convert(apply_overrides(content, overrides), Config)


def _overlay(base: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return `base` with `changes` merged in, section by section. A key that `base` lacks is an error."""
    merged = dict(base)
    for key, value in changes.items():
        if key not in base:
            raise unknown_name_error("config key", key, base)
        if isinstance(base[key], dict) and isinstance(value, dict | None):
            value = _overlay(base[key], value or {})
        merged[key] = value
    return merged
