"""Reading a vocabulary: from a user's vocabulary.yaml, from what `Vocabulary.to_dict` stored, or from its fields."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from neuro_sym_vqa.errors import NsvqaError, located, unknown_name_error
from neuro_sym_vqa.scene.definition import Definition
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, ATTRIBUTES, NAME
from neuro_sym_vqa.scene.vocabulary import BRITISH_SPELLINGS, CLEVR, LABEL_FLAGS, Category, Vocabulary
from neuro_sym_vqa.scene.words import as_words
from neuro_sym_vqa.storage.files import is_version, read_yaml

_SECTIONS = ("attribute", "kind", "relation")  # These keys, like the attributes, may be singular or plural.
_OTHER_KEYS = ("closed", "complete", "definitions", "incomplete", "measured", "open", *LABEL_FLAGS)

_Synonyms = dict[str, list[str]]  # The values of one attribute, each with its synonyms.


def read_vocabulary(path: Path | str) -> Vocabulary:
    """Read a vocabulary.yaml.

    Args:
        path: The file.

    Returns:
        Its vocabulary. If the file lists no names, each attribute that it leaves out has CLEVR's values.

    Raises:
        NsvqaError: If the file cannot be read, is of a newer format, or has an entry that makes no sense.
    """
    content = read_yaml(Path(path), booleans=False)  # To YAML "on" is true, but here it is a relation.
    with located(path):
        if not is_version(content.pop("version", None) or 1, 1):
            raise NsvqaError("This vocabulary is of a newer format. Upgrade nsvqa.")
        return vocabulary_from_dict(content)


def vocabulary_from_dict(content: Mapping[str, Any]) -> Vocabulary:
    """Return the vocabulary that a file's content describes, or raise `NsvqaError`.

    An attribute maps to a list of values, or to {value: synonyms}. Without names, one that is left out is CLEVR's.
    """
    content = dict(content)
    defaults = {**dict.fromkeys(LABEL_FLAGS, content.pop("open", False)), "closed": False}
    flags: dict[str, Any] = {
        name: str(content.pop(name, default)).lower() in ("true", "yes") for name, default in defaults.items()
    }
    categories = _read_categories(content.pop("categories", ()))
    programs = content.pop("definitions", None) or {}
    if not isinstance(programs, dict):
        raise NsvqaError("definitions must give each word's program, such as {x is tiny: x.area < 32 * 32}.")
    incomplete = tuple(
        {"names": NAME, "attributes": ANY_ATTRIBUTE}.get(word, word) for word in _pop_words("incomplete", content)
    )
    measured = _pop_words("measured", content)
    complete = _pop_words("complete", content)

    sections = _with_singular_keys(content)
    relations = tuple(_read_values("relations", sections.pop("relation", [])))
    kinds = {kind: tuple(members) for kind, members in _read_values("kinds", sections.pop("kind", {})).items()}
    table = _read_attributes(sections, kinds)
    synonyms = tuple((word, value) for values in table.values() for value, words in values.items() for word in words)
    size, color, material, shape, names = (tuple(table.pop(name, ())) for name in (*ATTRIBUTES, NAME))
    vocabulary = Vocabulary(
        size=size,
        color=color,
        material=material,
        shape=shape,
        synonyms=synonyms,
        names=names,
        others=tuple((str(name), tuple(values)) for name, values in table.items()),
        kinds=tuple(kinds.items()),
        relations=relations,
        categories=categories,
        incomplete=incomplete,
        measured=measured,
        complete=complete,
        **flags,
    )
    return replace(vocabulary, definitions=tuple(Definition.read(str(head), body) for head, body in programs.items()))


def vocabulary_from_fields(fields: Mapping[str, Any]) -> Vocabulary:
    """Return the vocabulary that an index or a project stored. In old ones, `open` stands for all `LABEL_FLAGS`."""
    return msgspec.convert(
        {**dict.fromkeys(LABEL_FLAGS, fields.get("open", False)), **fields}, Vocabulary, strict=False
    )


def _with_singular_keys(content: Mapping[str, Any]) -> dict[str, Any]:
    """Return the content with keys such as "Colours" as "color". Raise `NsvqaError` for an unknown or repeated key."""
    sections: dict[str, Any] = {}
    for key, entry in content.items():
        name = str(key).lower().removesuffix("s")
        name = BRITISH_SPELLINGS.get(name, name)
        if name not in (*ATTRIBUTES, NAME, *_SECTIONS):
            known_keys = (*ATTRIBUTES, NAME, *(f"{section}s" for section in _SECTIONS), *_OTHER_KEYS)
            raise unknown_name_error("attribute", key, known_keys)
        if name in sections:
            raise NsvqaError(f"{name} is given twice. Keep one list.")
        sections[name] = entry
    return sections


def _read_attributes(sections: dict[str, Any], kinds: Mapping[str, tuple[str, ...]]) -> dict[str, _Synonyms]:
    """Return the values of each attribute, "name" included. A kind's member counts as listed."""
    other_attributes = sections.pop("attribute", {})
    if not isinstance(other_attributes, dict):
        raise NsvqaError("attributes must give each one's values, such as {pattern: [plain, striped]}.")
    noun = NAME if NAME in sections else "shape"
    table = {} if NAME in sections else CLEVR.to_dict()
    table |= {name: _read_values(name, entry, table.get(name)) for name, entry in (sections | other_attributes).items()}
    listed = {as_words(word) for value, words in table[noun].items() for word in (value, *words)} | set(kinds)
    table[noun] |= {member: [] for members in kinds.values() for member in members if as_words(member) not in listed}
    return table


def _pop_words(key: str, content: dict[str, Any]) -> tuple[str, ...]:
    """Take a list of words out of a file's content. One word needs no brackets."""
    entry = content.pop(key, None) or []
    return tuple(_read_values(key, [entry] if isinstance(entry, str) else entry))


def _read_categories(entries: object) -> tuple[Category, ...]:
    try:
        return msgspec.convert(entries, tuple[Category, ...])
    except msgspec.ValidationError:
        raise NsvqaError(
            "Each of `categories` must be [id, name, supercategory, label]. For groups of names, write `kinds`."
        ) from None


def _read_values(key: str, entry: object, defaults: Mapping[str, list[str]] | None = None) -> _Synonyms:
    """Return each value of an entry with its synonyms, in lower case. In a plain list, a value keeps its `defaults`."""
    if isinstance(entry, list):
        entry = {str(value): (defaults or {}).get(str(value).lower()) for value in entry}
    if not isinstance(entry, dict):
        raise NsvqaError(f"{key} must be a list of values, such as [red, orange].")
    values = {}
    for value, synonyms in entry.items():
        if not isinstance(synonyms, list):
            synonyms = [synonyms] if synonyms else []
        values[str(value).lower()] = [str(word).lower() for word in synonyms]
    return values
