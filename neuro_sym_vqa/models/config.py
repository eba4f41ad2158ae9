"""The YAML config of a neural reasoner."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

import msgspec

from neuro_sym_vqa.errors import NsvqaError, located, unknown_name
from neuro_sym_vqa.models.overrides import apply_overrides
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.storage.files import find_config, is_version, read_yaml, shipped_config

T = TypeVar("T")

Positive = Annotated[int, msgspec.Meta(gt=0)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Rate = Annotated[float, msgspec.Meta(ge=0)]


class Section(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """A part of a config, whose keys are its typed fields."""

    @classmethod
    def read(cls, content: Mapping[str, Any]) -> Self:
        return convert(content, cls)


class DataConfig(Section, repr_omit_defaults=True):
    """Its `repr` is part of a run's data key, which a key with a default therefore leaves as it was."""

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
    version: Literal[1]
    reasoner: str
    model: dict[str, Any]
    data: DataConfig
    training: TrainingConfig
    limit: Positive | None = None
    """`--limit`, so that a run's config says all that made its data."""


def convert(content: Mapping[str, Any], shape: type[T]) -> T:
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
    """`named` and `overrides` laid over the reasoner's `default`, so that each need hold only what differs.

    `model` is that of the weights to start from. Only `overrides` can change it.
    """
    # rn.yaml holds the data and training settings that every reasoner starts from.
    content: dict[str, Any] = {**read_yaml(shipped_config("rn.yaml")), "model": {}, "limit": None}
    content = _overlay(content, {**default, "model": {}}) | {"model": dict(default.get("model") or {})}
    if named:
        path = find_config(named, ".yaml")
        changes = read_yaml(path)
        with located(path):
            if not is_version(changes.pop("version", 1), 1):
                raise NsvqaError("This config is of a newer format. Upgrade nsvqa.")
            if changes.get("reasoner", reasoner) != reasoner:
                raise NsvqaError(f"This config is for {changes['reasoner']!r}, not {reasoner!r}.")
            content = _overlay(content, changes)
            convert(content, Config)
        if model and (unused := [k for k, v in (changes.get("model") or {}).items() if model.get(k, v) != v]):
            log.info("The weights keep their own model.%s, not that of %s. --set changes it.", unused[0], path)
    content["model"] |= model or {}
    return convert(apply_overrides(content, overrides), Config)


def _overlay(base: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if key not in base:
            raise unknown_name("config key", key, base)
        if isinstance(base[key], dict) and isinstance(value, dict | None):
            value = _overlay(base[key], value or {})
        merged[key] = value
    return merged
