"""A vocabulary as a model is told it. Of a large one, it is told the part that a question is likeliest to need."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from neuro_sym_vqa import Vocabulary
from neuro_sym_vqa.toolkit.english import as_words, plural
from neuro_sym_vqa.toolkit.scenes import ATTRIBUTES, NAME

_NOUN_BUDGET, _SECTION_BUDGET, _VALUE_BUDGET = 4000, 2000, 3000  # characters; all attributes share the last
_MAX_ATTRIBUTES = 20  # whose values are listed
_MAX_MEMBERS, _MAX_SYNONYMS = 8, 4
_MAX_DEFINITION = 300  # characters of a definition's body. A longer one is only named.


class _Entry(NamedTuple):
    text: str
    phrases: tuple[str, ...]
    """What a question may call it."""


class _Section:
    """One list of the glossary, which is cut to `budget` characters."""

    def __init__(self, title: str, entries: Iterable[_Entry], budget: int, separator: str = ", ") -> None:
        self._title, self._budget, self._separator = title, budget, separator
        self._entries = [entry for entry in entries if len(entry.text) <= budget]
        self._fits = sum(len(entry.text) + len(separator) for entry in self._entries) <= budget
        self._by_word: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for place, entry in enumerate([] if self._fits else self._entries):
            for phrase in map(as_words, entry.phrases):
                for word in set(phrase.split()):
                    for form in {word, plural(word)}:
                        self._by_word[form].append((place, phrase))
        # Chinese, Japanese and Thai have no spaces, so such a word is looked for inside the question's words.
        self._non_ascii = [word for word in self._by_word if not word.isascii()]

    def text_for(self, question: str) -> str:
        """Return the section's lines, or an empty string if it has no entries."""
        if not self._entries:
            return ""
        places = range(len(self._entries))
        shown, room = list[str](), self._budget
        for place in places if self._fits else dict.fromkeys(chain(self._mentioned(question), places)):
            room -= len(self._entries[place].text) + len(self._separator)
            if room < 0:
                shown.append(f"and {len(places) - len(shown):,} more")
                break
            shown.append(self._entries[place].text)
        return f"{self._title}:{self._separator.removeprefix(',')}{self._separator.join(shown)}"

    def _mentioned(self, question: str) -> list[int]:
        """Return the places of the entries that share a word with the question, those that it names in full first."""
        said = as_words(question)
        shares: dict[tuple[int, str], float] = defaultdict(float)
        for word in sorted({*said.split(), *(word for word in self._non_ascii if word in said)}):
            for place, phrase in self._by_word.get(word, ()):
                shares[place, phrase] += 1 / len(phrase.split())
        return [place for place, _ in sorted(shares, key=lambda key: (-round(shares[key], 6), key))]


class Glossary:
    def __init__(self, vocabulary: Vocabulary) -> None:
        attributes = [name for name in vocabulary.attributes if name != NAME]
        if vocabulary.free_text:
            # Any word goes by its meaning there. A list would also tell the server what the photograph has.
            self._preamble = "Names, values and relations may be any plain English words. Write a name in the singular."
            attributes = [*dict.fromkeys([*ATTRIBUTES, *attributes])]
            self._sections = [_Section("Attributes", map(_word, attributes), _SECTION_BUDGET)]
        else:
            self._preamble = "Use these words, spelt as they are here, whatever the language of the question."
            self._sections = _label_sections(vocabulary, [name for name in attributes if name != vocabulary.noun])
        self._sections.append(_Section("Defined words", _definitions(vocabulary), _SECTION_BUDGET, "\n"))

    def text_for(self, question: str) -> str:
        """Return the glossary for one question. It is the same for all of them unless a list is too long."""
        return "\n".join(filter(None, [self._preamble, *(section.text_for(question) for section in self._sections)]))


def _label_sections(vocabulary: Vocabulary, attributes: Sequence[str]) -> list[_Section]:
    synonyms = defaultdict(list)
    for word, value in vocabulary.synonyms:
        synonyms[value].append(word)

    def values(attribute: str) -> list[_Entry]:
        return [_word(value, synonyms[value]) for value in vocabulary.values(attribute)]

    listed, others = attributes[:_MAX_ATTRIBUTES], attributes[_MAX_ATTRIBUTES:]
    return [
        _Section(f"Names, for objects(...) and {_access(vocabulary.noun)}", values(vocabulary.noun), _NOUN_BUDGET),
        _Section("Kinds, for objects(...)", (_kind(*kind) for kind in vocabulary.kinds), _SECTION_BUDGET),
        *(_Section(f"Values of {_access(name)}", values(name), _VALUE_BUDGET // len(listed)) for name in listed),
        _Section("Further attributes", map(_word, others), _SECTION_BUDGET),
        _Section("Further relations", map(_word, vocabulary.relations), _SECTION_BUDGET),
    ]


def _definitions(vocabulary: Vocabulary) -> Iterable[_Entry]:
    """Yield each defined word as a program uses it, with what it means."""
    for word, (first, *second), body in vocabulary.definitions:
        use = f"related({first}, {_quoted(word)}, {second[0]})" if second else f"{first} in objects({_quoted(word)})"
        meaning = " ".join(body.split())
        yield _Entry(f"`{use}` means `{meaning}`" if len(meaning) <= _MAX_DEFINITION else f"`{use}`", (word,))


def _word(word: str, synonyms: Sequence[str] = ()) -> _Entry:
    also = f" (also called {', '.join(synonyms[:_MAX_SYNONYMS])})" if synonyms else ""
    return _Entry(_quoted(word) + also, (word, *synonyms))


def _kind(kind: str, members: Sequence[str]) -> _Entry:
    some = ", ".join([*members[:_MAX_MEMBERS], *(["..."] if members[_MAX_MEMBERS:] else [])])
    return _Entry(f"{_quoted(kind)} ({some})", (kind,))


def _access(attribute: str) -> str:
    """Return how a program reads the attribute. `x.height` is always the box's, so a label needs brackets."""
    return f"x.{attribute}" if attribute in (*ATTRIBUTES, NAME) else f"x[{_quoted(attribute)}]"


def _quoted(word: str) -> str:
    return json.dumps(word, ensure_ascii=False)
