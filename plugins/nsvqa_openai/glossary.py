"""The part of the parser's prompt that lists a vocabulary's words.

A large vocabulary is cut to a budget of characters, and the words that the question mentions are kept first.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from neuro_sym_vqa import Vocabulary
from neuro_sym_vqa.toolkit.english import as_words, plural
from neuro_sym_vqa.toolkit.scenes import ATTRIBUTES, NAME

# Budgets are in characters.
_NOUN_BUDGET = 4000
_SECTION_BUDGET = 2000
_VALUE_BUDGET = 3000  # for the values of all attributes together
_MAX_ATTRIBUTES = 20  # whose values are listed
_MAX_MEMBERS = 8
_MAX_SYNONYMS = 4
_MAX_DEFINITION = 300  # characters of a definition's body. A longer one is only named.


class _Entry(NamedTuple):
    """One item of a list in the glossary."""

    text: str
    phrases: tuple[str, ...]
    """The phrases by which a question may refer to the entry."""


class _Section:
    """One list of the glossary, which is cut to `budget` characters."""

    def __init__(self, title: str, entries: Iterable[_Entry], budget: int, separator: str = ", ") -> None:
        self._title = title
        self._budget = budget
        self._separator = separator
        self._entries = [entry for entry in entries if len(entry.text) <= budget]
        self._fits = sum(len(entry.text) + len(separator) for entry in self._entries) <= budget
        self._by_word: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for index, entry in enumerate([] if self._fits else self._entries):
            for phrase in map(as_words, entry.phrases):
                for word in set(phrase.split()):
                    for form in {word, plural(word)}:
                        self._by_word[form].append((index, phrase))
        # Chinese, Japanese and Thai have no spaces, so such a word is looked for inside the question's words.
        self._non_ascii = [word for word in self._by_word if not word.isascii()]

    def text_for(self, question: str) -> str:
        """Return the section's lines, or an empty string if it has no entries."""
        if not self._entries:
            return ""
        indices = range(len(self._entries))
        by_priority = indices if self._fits else dict.fromkeys(chain(self._mentioned_entries(question), indices))
        shown: list[str] = []
        remaining = self._budget
        for index in by_priority:
            remaining -= len(self._entries[index].text) + len(self._separator)
            if remaining < 0:
                shown.append(f"and {len(indices) - len(shown):,} more")
                break
            shown.append(self._entries[index].text)
        return f"{self._title}:{self._separator.removeprefix(',')}{self._separator.join(shown)}"

    def _mentioned_entries(self, question: str) -> list[int]:
        """Return the indices of the entries that have a word of the question, with complete matches first."""
        question_words = as_words(question)
        matched_fractions: dict[tuple[int, str], float] = defaultdict(float)
        for word in sorted({*question_words.split(), *(word for word in self._non_ascii if word in question_words)}):
            for index, phrase in self._by_word.get(word, ()):
                matched_fractions[index, phrase] += 1 / len(phrase.split())
        return [
            index for index, _ in sorted(matched_fractions, key=lambda key: (-round(matched_fractions[key], 6), key))
        ]


class Glossary:
    """A vocabulary's names, kinds, values, relations and defined words, as text for a prompt."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        attributes = [name for name in vocabulary.attributes if name != NAME]
        if vocabulary.free_text:
            # A photograph's words are matched by meaning, and a list would tell the server what it shows.
            self._preamble = "Names, values and relations may be any plain English words. Write a name in the singular."
            attributes = [*dict.fromkeys([*ATTRIBUTES, *attributes])]
            self._sections = [_Section("Attributes", map(_word_entry, attributes), _SECTION_BUDGET)]
        else:
            self._preamble = "Use these words, spelt as they are here, whatever the language of the question."
            self._sections = _label_sections(vocabulary, [name for name in attributes if name != vocabulary.noun])
        self._sections.append(_Section("Defined words", _definition_entries(vocabulary), _SECTION_BUDGET, "\n"))

    def text_for(self, question: str) -> str:
        """Return the glossary for one question. It is the same for all of them unless a list is too long."""
        return "\n".join(filter(None, [self._preamble, *(section.text_for(question) for section in self._sections)]))


def _label_sections(vocabulary: Vocabulary, attributes: Sequence[str]) -> list[_Section]:
    """Return the sections for a vocabulary with fixed labels: names, kinds, attribute values and relations."""
    synonyms = defaultdict(list)
    for word, value in vocabulary.synonyms:
        synonyms[value].append(word)

    def values(attribute: str) -> list[_Entry]:
        return [_word_entry(value, synonyms[value]) for value in vocabulary.values(attribute)]

    listed, others = attributes[:_MAX_ATTRIBUTES], attributes[_MAX_ATTRIBUTES:]
    return [
        _Section(
            f"Names, for objects(...) and {_attribute_expression(vocabulary.noun)}",
            values(vocabulary.noun),
            _NOUN_BUDGET,
        ),
        _Section("Kinds, for objects(...)", (_kind_entry(*kind) for kind in vocabulary.kinds), _SECTION_BUDGET),
        *(
            _Section(f"Values of {_attribute_expression(name)}", values(name), _VALUE_BUDGET // len(listed))
            for name in listed
        ),
        _Section("Further attributes", map(_word_entry, others), _SECTION_BUDGET),
        _Section("Further relations", map(_word_entry, vocabulary.relations), _SECTION_BUDGET),
    ]


def _definition_entries(vocabulary: Vocabulary) -> Iterable[_Entry]:
    """Yield each defined word as a program uses it, with what it means."""
    for word, (first, *second), body in vocabulary.definitions:
        use = f"related({first}, {_quoted(word)}, {second[0]})" if second else f"{first} in objects({_quoted(word)})"
        meaning = " ".join(body.split())
        yield _Entry(f"`{use}` means `{meaning}`" if len(meaning) <= _MAX_DEFINITION else f"`{use}`", (word,))


def _word_entry(word: str, synonyms: Sequence[str] = ()) -> _Entry:
    """Return the entry for a word, with a few of its synonyms."""
    also = f" (also called {', '.join(synonyms[:_MAX_SYNONYMS])})" if synonyms else ""
    return _Entry(_quoted(word) + also, (word, *synonyms))


def _kind_entry(kind: str, members: Sequence[str]) -> _Entry:
    """Return the entry for a kind, such as "animal", with a few of its members."""
    examples = ", ".join([*members[:_MAX_MEMBERS], *(["..."] if members[_MAX_MEMBERS:] else [])])
    return _Entry(f"{_quoted(kind)} ({examples})", (kind,))


def _attribute_expression(attribute: str) -> str:
    """Return how a program reads the attribute. `x.height` is always the box's, so a label needs brackets."""
    return f"x.{attribute}" if attribute in (*ATTRIBUTES, NAME) else f"x[{_quoted(attribute)}]"


def _quoted(word: str) -> str:
    return json.dumps(word, ensure_ascii=False)
