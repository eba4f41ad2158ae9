"""Reading a vocabulary: a user's vocabulary.yaml, what `Vocabulary.to_dict` stored, or its fields as JSON."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from neuro_sym_vqa.errors import NsvqaError, located, unknown_name
from neuro_sym_vqa.scene.definition import Definition
from neuro_sym_vqa.scene.objects import ANY, ATTRIBUTES, NAME
from neuro_sym_vqa.scene.vocabulary import BRITISH, CLEVR, OPEN, Category, Vocabulary
from neuro_sym_vqa.scene.words import as_words
from neuro_sym_vqa.storage.files import is_version, read_yaml

_SECTIONS = ("attribute", "kind", "relation")
_FURTHER = ("complete", "definitions", "incomplete", "measured", "open", *OPEN)


def vocabulary_from_dict(content: Mapping[str, Any]) -> Vocabulary:
    """An attribute maps to a list of values, or to {value: synonyms}. Without names, one left out is CLEVR's."""
    given: dict[str, Any] = {}
    content = dict(content)
    is_open = content.pop("open", False)
    flags: dict[str, Any] = {name: str(content.pop(name, is_open)).lower() in ("true", "yes") for name in OPEN}
    categories = _categories(content.pop("categories", ()))
    if not isinstance(defined := content.pop("definitions", None) or {}, dict):
        raise NsvqaError("definitions must give each word's program, such as {x is tiny: x.area < 32 * 32}.")
    gaps = tuple({"names": NAME, "attributes": ANY}.get(word, word) for word in _words_under("incomplete", content))
    measured, complete = _words_under("measured", content), _words_under("complete", content)
    for key, entry in content.items():
        name = str(key).lower().removesuffix("s")
        name = BRITISH.get(name, name)
        if name not in (*ATTRIBUTES, NAME, *_SECTIONS):
            raise unknown_name("attribute", key, (*ATTRIBUTES, NAME, *(f"{word}s" for word in _SECTIONS), *_FURTHER))
        if name in given:
            raise NsvqaError(f"{name} is given twice. Keep one list.")
        given[name] = entry
    relations = tuple(_entries("relations", given.pop("relation", [])))
    kinds = {kind: tuple(members) for kind, members in _entries("kinds", given.pop("kind", {})).items()}
    if not isinstance(further := given.pop("attribute", {}), dict):
        raise NsvqaError("attributes must give each one's values, such as {pattern: [plain, striped]}.")
    table, noun = ({}, NAME) if NAME in given else (CLEVR.to_dict(), "shape")
    table |= {name: _entries(name, entry, table.get(name)) for name, entry in (given | further).items()}
    said = {as_words(word) for value, words in table[noun].items() for word in (value, *words)} | set(kinds)
    table[noun] |= {member: [] for members in kinds.values() for member in members if as_words(member) not in said}
    synonyms = tuple((word, value) for entry in table.values() for value in entry for word in entry[value])
    size, color, material, shape, names = (tuple(table.pop(name, ())) for name in (*ATTRIBUTES, NAME))
    others = tuple((str(name), tuple(values)) for name, values in table.items())
    four = size, color, material, shape
    words = Vocabulary(*four, synonyms, names, others, tuple(kinds.items()), relations, categories=categories, **flags)
    definitions = tuple(Definition.read(str(head), body) for head, body in defined.items())
    return replace(words, incomplete=gaps, measured=measured, definitions=definitions, complete=complete)


def vocabulary_from_fields(fields: Mapping[str, Any]) -> Vocabulary:
    """Return the vocabulary of an index or a project. Earlier releases stored `open` for all the fields in `OPEN`."""
    return msgspec.convert({**dict.fromkeys(OPEN, fields.get("open", False)), **fields}, Vocabulary, strict=False)


def _words_under(key: str, content: dict[str, Any]) -> tuple[str, ...]:
    """Take a list of words out of a file's content. One word needs no brackets."""
    entry = content.pop(key, None) or []
    return tuple(_entries(key, [entry] if isinstance(entry, str) else entry))


def _categories(entries: object) -> tuple[Category, ...]:
    try:
        return msgspec.convert(entries, tuple[Category, ...])
    except msgspec.ValidationError:
        raise NsvqaError(
            "Each of `categories` must be [id, name, supercategory, label]. For groups of names, write `kinds`."
        ) from None


def _entries(key: str, entry: object, usual: Mapping[str, list[str]] | None = None) -> dict[str, list[str]]:
    """Each value with its words. A value in a plain list keeps its `usual` ones."""
    if isinstance(entry, list):
        entry = {str(value): (usual or {}).get(str(value).lower()) for value in entry}
    if not isinstance(entry, dict):
        raise NsvqaError(f"{key} must be a list of values, such as [red, orange].")
    return {
        str(value).lower(): [
            str(word).lower() for word in (words if isinstance(words, list) else filter(None, [words]))
        ]
        for value, words in entry.items()
    }


def read_vocabulary(path: Path | str) -> Vocabulary:
    content = read_yaml(Path(path), booleans=False)  # "on" is a relation
    with located(path):
        if not is_version(content.pop("version", None) or 1, 1):
            raise NsvqaError("This vocabulary is of a newer format. Upgrade nsvqa.")
        return vocabulary_from_dict(content)
