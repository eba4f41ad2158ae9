"""Parsing the attributes that labelling tools add to a box: words, checkboxes, and those left undefined."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from neuro_sym_vqa.toolkit.english import as_words, checkbox_value, spellings

Attributes = dict[str, tuple[str, ...] | bool | None]
"""By attribute: its values as they are written, the state of its checkbox, or None if it was left undefined."""

_BOOKKEEPING_FIELD = re.compile(r"(.*_)?(id|name|label|category|supercategory|creator|source|caption|tags)|")
_CVAT_FIELDS = ("", "name", "is_crowd", "keyframe", "outside", "rotation")  # These do not describe the object.
_WORD_LIKE = re.compile(r"[^\W\d_][\w +#-]{0,39}")
_UNDEFINED = ("", "__undefined__")
_CHECKBOX_STATES = {"true": True, "yes": True, "false": False, "no": False}
_CVAT_DEFAULT_CHECKBOX = "occluded"  # CVAT writes it whether or not anyone labelled it.


def read_attributes(extra_fields: Mapping[str, Any], nested: Mapping[str, Any]) -> Attributes:
    """Return an annotation's attributes. Numbers, and the tools' own bookkeeping, are left out.

    FiftyOne writes attributes as `extra_fields` of the annotation, and CVAT writes them `nested` under "attributes".
    """
    attributes: Attributes = {}
    for key, entry in extra_fields.items():
        name = _attribute_name(key)
        if not _BOOKKEEPING_FIELD.fullmatch(name):
            texts = [text for text in _as_list(entry) if not isinstance(text, str) or _WORD_LIKE.fullmatch(text)]
            attributes |= _parse_attribute(name, texts)
    for key, entry in nested.items():
        attributes |= _parse_attribute(_attribute_name(key), _as_list(entry))
    return attributes


@lru_cache(maxsize=1 << 10)
def _attribute_name(key: str) -> str:
    """Return the standard name of an attribute: "shirt_color" for "Shirt Colour"."""
    return as_words(key).replace("colour", "color").replace(" ", "_")


def _as_list(entry: Any) -> list[Any]:
    return entry if isinstance(entry, list) else [entry]


def _parse_attribute(name: str, entries: Sequence[Any]) -> Attributes:
    """Return a dict with this one attribute, or an empty one if it has no usable value."""
    if name in _CVAT_FIELDS or not entries:
        return {}
    if len(entries) == 1 and (state := _CHECKBOX_STATES.get(str(entries[0]).strip().lower())) is not None:
        return {name: state}
    if all(entry is None or entry in _UNDEFINED for entry in entries):
        return {name: None}
    texts = tuple(text for text in entries if isinstance(text, str) and text not in _UNDEFINED and as_words(text))
    return {name: texts} if texts else {}


class AttributeValues:
    """The attribute values of all the boxes in a file. `by_attribute` lists them, as scenes spell them."""

    def __init__(self, boxes: Sequence[Attributes]) -> None:
        texts_by_name: dict[str, set[str]] = defaultdict(set)
        checkboxes: dict[str, bool] = defaultdict(bool)  # whether any box has it ticked
        for attributes in boxes:
            for name, entry in attributes.items():
                if isinstance(entry, bool):
                    checkboxes[name] |= entry
                elif entry:
                    texts_by_name[name].update(entry)
        if not checkboxes.get(_CVAT_DEFAULT_CHECKBOX, True):
            del checkboxes[_CVAT_DEFAULT_CHECKBOX]
        self._spellings = {name: spellings(texts) for name, texts in texts_by_name.items()}
        self.by_attribute = {name: [*by_text.values()] for name, by_text in self._spellings.items()}
        for name in checkboxes:
            self.by_attribute.setdefault(name, []).extend(checkbox_value(name, state) for state in (True, False))

    def to_facts(self, attributes: Attributes) -> tuple[dict[str, list[str]], list[str]]:
        """Return one box's values by attribute, and the attributes that it leaves undefined."""
        facts = {}
        unknown = []
        for name, entry in attributes.items():
            if name not in self.by_attribute:
                continue
            if entry is None:
                unknown.append(name)
            elif isinstance(entry, bool):
                facts[name] = [checkbox_value(name, entry)]
            else:
                facts[name] = [self._spellings[name][text] for text in entry]
        return facts, unknown
