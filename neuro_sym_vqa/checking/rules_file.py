"""Reading a YAML rules file into a `RuleBook`: the rules' texts, still unparsed, with their definitions and zones."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from neuro_sym_vqa.checking.zones import Zone, read_zone
from neuro_sym_vqa.errors import NsvqaError, located, unknown_name_error
from neuro_sym_vqa.scene.definition import Definition
from neuro_sym_vqa.storage.files import is_version, read_yaml

VERSION = 1

_FILE_KEYS = ("version", "rules", "definitions", "zones")
_RULE_KEYS = ("name", "rule", "seconds")


class WrittenRule(NamedTuple):
    """A rule as the user wrote it."""

    name: str
    text: str
    seconds: float = 0
    """On video, how long it must fail without a break for that to count."""


class RuleBook(NamedTuple):
    """Unparsed rules, with the definitions of words and the zones that they may use."""

    rules: tuple[WrittenRule, ...] = ()
    definitions: tuple[Definition, ...] = ()
    zones: tuple[Zone, ...] = ()

    def with_texts(self, texts: Iterable[str] | Mapping[str, str]) -> "RuleBook":
        """Return a copy with further rules, given as texts or as a mapping from names to texts.

        A rule that is given no name is named by its text.
        """
        texts_by_name = texts if isinstance(texts, Mapping) else {text: text for text in texts}
        new_rules = (WrittenRule(name, text) for name, text in texts_by_name.items())
        return self._replace(rules=(*self.rules, *new_rules))


def read_rule_book(path: Path) -> RuleBook:
    """Read a rules file. Any mistake in it raises an `NsvqaError` that names the file."""
    content = read_yaml(path, booleans=False)
    with located(path):
        if not is_version(content.get("version") or VERSION, VERSION):
            raise NsvqaError("These rules are of a newer format. Upgrade nsvqa.")
        for key in content:
            if key not in _FILE_KEYS:
                raise unknown_name_error("key", key, _FILE_KEYS)
        definitions = _section(content, "definitions")
        zones = _section(content, "zones")
        if isinstance(content.get("rules"), list):
            named_entries = [(None, entry) for entry in content["rules"]]
        else:
            named_entries = [*_section(content, "rules").items()]
        return RuleBook(
            tuple(_read_rule(name, entry) for name, entry in named_entries),
            tuple(Definition.read(str(head), body) for head, body in definitions.items()),
            tuple(read_zone(str(name), corners) for name, corners in zones.items()),
        )


def _section(content: Mapping[str, Any], key: str) -> dict[Any, Any]:
    """Return the mapping under a top-level key, which may be absent or empty."""
    section = content.get(key) or {}
    if not isinstance(section, dict):
        raise NsvqaError(f"`{key}` must have a line `NAME: ...` for each.")
    return section


def _read_rule(name: object, entry: object) -> WrittenRule:
    """Read an entry that is a text, or a mapping with `_RULE_KEYS`.

    An entry in a list has None for its `name`, and may also have the form `- NAME: TEXT`.
    """
    if name is None and isinstance(entry, dict) and len(entry) == 1 and not entry.keys() & _RULE_KEYS:
        return _read_rule(*entry.popitem())
    fields = entry if isinstance(entry, dict) else {"rule": entry}
    for key in fields:
        if key not in _RULE_KEYS:
            raise unknown_name_error("key of a rule", key, _RULE_KEYS)
    name = fields.get("name", name)
    text = fields.get("rule")
    if not (isinstance(text, str) and text.strip()):
        raise NsvqaError(f"The rule {name or entry!r} has no text. Write `NAME: TEXT`; put a program in single quotes.")
    try:
        seconds = msgspec.convert(
            fields.get("seconds") or 0, Annotated[float, msgspec.Meta(ge=0, lt=1e9)], strict=False
        )
    except msgspec.ValidationError:
        raise NsvqaError(f"The `seconds` of {name or text!r} must be a number, such as 3.") from None
    return WrittenRule(str(text if name is None else name).strip(), text.strip(), seconds)
