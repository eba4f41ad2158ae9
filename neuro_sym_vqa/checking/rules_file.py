"""What a user's rules say, before they are parsed: a rules file, or texts."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from neuro_sym_vqa.checking.zones import Zone, read_zone
from neuro_sym_vqa.errors import NsvqaError, located, unknown_name
from neuro_sym_vqa.scene.definition import Definition
from neuro_sym_vqa.storage.files import is_version, read_yaml

VERSION = 1

_KEYS = ("version", "rules", "definitions", "zones")
_OF_A_RULE = ("name", "rule", "seconds")


class WrittenRule(NamedTuple):
    name: str
    text: str
    seconds: float = 0
    """On video, how long it must fail in a row for that to count."""


class RuleBook(NamedTuple):
    rules: tuple[WrittenRule, ...] = ()
    definitions: tuple[Definition, ...] = ()
    zones: tuple[Zone, ...] = ()

    def with_texts(self, texts: Iterable[str] | Mapping[str, str]) -> "RuleBook":
        """Return it with further rules. One that is given no name goes by its text."""
        named = texts.items() if isinstance(texts, Mapping) else ((text, text) for text in dict.fromkeys(texts))
        return self._replace(rules=(*self.rules, *(WrittenRule(*entry) for entry in named)))


def read_rule_book(path: Path) -> RuleBook:
    content = read_yaml(path, booleans=False)
    with located(path):
        if not is_version(content.get("version") or VERSION, VERSION):
            raise NsvqaError("These rules are of a newer format. Upgrade nsvqa.")
        if strange := [key for key in content if key not in _KEYS]:
            raise unknown_name("key", strange[0], _KEYS)
        definitions = (Definition.read(str(head), body) for head, body in _section(content, "definitions").items())
        zones = (read_zone(str(name), entry) for name, entry in _section(content, "zones").items())
        entries = content.get("rules")
        named = (
            ((None, entry) for entry in entries) if isinstance(entries, list) else _section(content, "rules").items()
        )
        return RuleBook(tuple(_rule(*entry) for entry in named), tuple(definitions), tuple(zones))


def _section(content: Mapping[str, Any], key: str) -> dict[Any, Any]:
    if not isinstance(section := content.get(key) or {}, dict):
        raise NsvqaError(f"`{key}` must have a line `NAME: ...` for each.")
    return section


def _rule(name: object, entry: object) -> WrittenRule:
    """`entry` is a text, or has the keys of `_OF_A_RULE`. In a list, `- NAME: TEXT` will do too."""
    if name is None and isinstance(entry, dict) and len(entry) == 1 and not entry.keys() & _OF_A_RULE:
        return _rule(*entry.popitem())
    fields = entry if isinstance(entry, dict) else {"rule": entry}
    if strange := [key for key in fields if key not in _OF_A_RULE]:
        raise unknown_name("key of a rule", strange[0], _OF_A_RULE)
    text, seconds, name = fields.get("rule"), fields.get("seconds") or 0, fields.get("name", name)
    if not (isinstance(text, str) and text.strip()):
        raise NsvqaError(f"The rule {name or entry!r} has no text. Write `NAME: TEXT`; put a program in single quotes.")
    try:
        seconds = msgspec.convert(seconds, Annotated[float, msgspec.Meta(ge=0, lt=1e9)], strict=False)
    except msgspec.ValidationError:
        raise NsvqaError(f"The `seconds` of {name or text!r} must be a number, such as 3.") from None
    return WrittenRule(str(text if name is None else name).strip(), text.strip(), seconds)
