"""Normalising the class names and values of a labelling tool or a detector: "Hard_Hat" becomes "hard hat"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.signs import has_signs, without_signs
from neuro_sym_vqa.scene.words import as_words

_SEPARATORS = re.compile(r"[\s_\x00-\x1f\x7f]+|(?<=[^\W_])-(?=[^\W_])")
_MAX_CODE_LENGTH = 2  # The most letters and digits that a code such as "AB-" has.


def _with_all_signs(label: str) -> str:
    """Return the label in lower case, with single spaces between its words, and with all its signs."""
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFKC", label).lower()).strip()


def _without_stray_signs(label: str) -> str:
    """Return the label without signs that are likely to be stray, such as the hyphen that ends a Roboflow class."""
    plain = _with_all_signs(without_signs(unicodedata.normalize("NFKC", label), keep="+#"))
    return plain if has_signs(plain) else as_words(plain)


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """Return how scenes spell each of these classes, or each of these values of one attribute.

    Labels that differ only in case, spaces, `_` or a joining hyphen are one. A sign is kept in a short label,
    and in all if any has a "+" or two differ in a sign. Otherwise it is taken to be stray.
    """
    groups = defaultdict(set)  # Each holds the labels that are the same but for signs, case and separators.
    for label in labels:
        groups[as_words(without_signs(unicodedata.normalize("NFKC", label)))].add(label)
    all_labels = [label for group in groups.values() for label in group]
    differ_in_a_sign = any(len(set(map(as_words, group))) > 1 for group in groups.values())
    signs_matter = differ_in_a_sign or any(has_signs(_without_stray_signs(label)) for label in all_labels)
    names = {}
    for label in all_labels:
        keeps_signs = has_signs(label) and (signs_matter or _is_code(label))
        names[label] = (_with_all_signs(label) if keeps_signs else _without_stray_signs(label)) or "unnamed"
    return names


def _is_code(label: str) -> bool:
    """Return whether it is a code, such as "K" or "AB-", in which case and signs are likely to be meant."""
    return 0 < sum(map(str.isalnum, label)) <= _MAX_CODE_LENGTH


def class_names(labels: Iterable[str]) -> dict[str, str]:
    """Return `spellings`, or raise `NsvqaError` if two classes differ in a way that a question cannot show."""
    names = spellings(labels)
    first_labels: dict[str, str] = {}  # by the words that a question would use
    for label, name in sorted(names.items()):
        other = first_labels.setdefault(as_words(name), label)
        if _unspelt_marks(other) != _unspelt_marks(label):
            raise NsvqaError(f"The classes {other!r} and {label!r} would be one word in a question. Rename one.")
        if _is_code(label) and [*filter(str.isalpha, other)] != [*filter(str.isalpha, label)]:
            raise NsvqaError(
                f"The classes {other!r} and {label!r} differ only in case, which a question ignores. "
                "Rename one, or spell them alike if they are one class."
            )
    return names


def _unspelt_marks(label: str) -> list[str]:
    """Return the marks that may carry meaning and are not spelt as signs."""
    return re.findall(r"[*%$=^~!?@|]|['\"](?!\w)|(?<=\d)\.(?=\d)", label)


def checkbox_value(attribute: str, is_ticked: bool) -> str:
    """Return "parked" or "not parked" for the checkbox `parked` or `is_parked`."""
    word = attribute.replace("_", " ").removeprefix("is ")
    return word if is_ticked else f"not {word}"
