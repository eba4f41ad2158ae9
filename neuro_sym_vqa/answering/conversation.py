"""Follow-up questions. Each is rewritten to stand alone, so that any reasoner can answer it and a file can hold it.

After "How many cubes are there?", the fragment "And cylinders?" becomes "How many cylinders are there?". After "What
color is the cylinder?", the pronoun in "What is it made of?" becomes "the cylinder".
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from neuro_sym_vqa.english.lexicon import word_meanings
from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.step_descriptions import describe_result
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.inflection import plural, singular
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import attributes_of, noun_of, nouns_for, word_lists

_FOLLOW_UP_OPENING = re.compile(
    r"\s*(?:(?:and|so|ok|now),? )?(?:(?:what|how) about |(?<=and )|(?<=and, ))", re.IGNORECASE
)
_QUESTION_START = re.compile(r"(how|what|which|who|where|is|are|do|does)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_PLURAL_PRONOUNS = ("they", "them", "their", "those", "these")
_PRONOUNS = ("it", "its", *_PLURAL_PRONOUNS)
_GENERIC_NOUNS = ("thing", "things", "object", "objects", "item", "items")
_ONES = ("one", "ones")
_FUNCTION_WORDS = ("a", "an", "the", "any", "for", "of", "to", "on", "in", "its", "their", "it", "them")
_DIRECTIONS = {"left": "left of", "right": "right of", "front": "in front of", "behind": "behind"}
_DIRECTION = re.compile(r"\b((to |on )(the )?)?(left|right)( side)? of\b|\bin front of\b|\bbehind\b", re.IGNORECASE)
_ATTRIBUTE_NAMES = ("color", "colour", "size", "shape", "material")
_NON_DESCRIPTIVE = {
    *(*_FUNCTION_WORDS, *_DIRECTIONS, *_ATTRIBUTE_NAMES, *_ONES),
    *("side", "picture", "photo", "image", "kind", "type"),
}
_NOUN, _VALUE = "noun", "value"


class _Word(NamedTuple):
    """A word in lower case, with its span in the text."""

    text: str
    start: int
    end: int
    role: str
    """`_NOUN`, `_VALUE`, or "" for a word that describes no object."""
    attribute: str = ""
    """For a value, its attribute."""


class Conversation:
    """Rewrites follow-up questions in one vocabulary. It keeps no history: the caller passes the last question."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._parse = Parser(vocabulary).try_parse
        self._meanings = {} if vocabulary.free_text else word_meanings(vocabulary)

    def standalone(self, text: str, scene: SceneGraph, last: str | None, answer: str | None = None) -> str:
        """Return a question in a form that needs no context. One that needs none already comes back as it is.

        `last` is the previous question in its standalone form, and `answer` is the answer that it got. Raises
        `NsvqaError` for a fragment that follows no question, or that does not fit the last one.
        """
        if is_program(text):
            return text
        if last and is_program(last):
            last = None
        if opening := _FOLLOW_UP_OPENING.match(text):
            text = text[opening.end() :]
            if not _QUESTION_START.match(text):
                if last is None:
                    raise NsvqaError("That follows on from a question, and there was none. Ask a whole one.")
                return self._apply_fragment(last, text, scene, answer)
            text = text[:1].upper() + text[1:]
        return self._resolve_pronoun(text, scene, last, answer) if last else text

    def _tag_words(self, text: str) -> list[_Word]:
        """Split a text into words, each with its role."""
        return [_Word(match[0].lower(), *match.span(), *self._role(match[0].lower())) for match in _WORD.finditer(text)]

    def _role(self, word: str) -> tuple[str, str]:
        """Return a word's role, and its attribute if it is a value."""
        if word in _GENERIC_NOUNS:
            return _NOUN, ""
        if word in _NON_DESCRIPTIVE:
            return "", ""
        if self._vocabulary.free_text:
            is_noun = word_lists().nouns.get(noun_of(word), 0) > word_lists().values.get(word, 0)  # by its commoner use
            attribute = next(iter(attributes_of(word)), "")
        else:
            meaning = self._meanings.get(word) or self._meanings.get(singular(word, self._meanings))
            attribute = meaning[0] if meaning else ""
            is_noun = attribute == self._vocabulary.noun
        if is_noun:
            return _NOUN, ""
        return (_VALUE, attribute) if attribute else ("", "")

    # Fragments

    def _apply_fragment(self, last: str, fragment: str, scene: SceneGraph, answer: str | None) -> str:
        """Return the last question, with the fragment's noun, values, attribute or direction in place of its own."""
        unclear = NsvqaError(f'It is unclear what that changes in "{last}". Ask it in full.')
        new_words = self._tag_words(fragment)
        other_words = [word.text for word in new_words if not word.role and word.text not in (*_FUNCTION_WORDS, *_ONES)]
        if not any(word.role for word in new_words):
            only_word = other_words[0] if len(other_words) == 1 else ""
            if only_word in _ATTRIBUTE_NAMES:
                return self._resolve_pronoun(f"What is its {only_word}?", scene, last, answer)
            if only_word in _DIRECTIONS and _DIRECTION.search(last):
                return _DIRECTION.sub(_DIRECTIONS[only_word], last, count=1)
            raise unclear

        old_phrase = _first_noun_phrase(self._tag_words(last))
        has_noun = any(word.role == _NOUN for word in new_words)
        if not old_phrase or (other_words and not has_noun):
            raise unclear
        if has_noun:
            phrase = self._match_number(fragment, new_words, old_phrase[-1].text)
        else:
            phrase = _replace_values(old_phrase, [word for word in new_words if word.role])
        before = re.sub(r"\ban? $", "an " if phrase[0] in "aeiou" else "a ", last[: old_phrase[0].start])
        return before + phrase + last[old_phrase[-1].end :]

    def _match_number(self, fragment: str, fragment_words: Sequence[_Word], old_noun: str) -> str:
        """Return the fragment from its first content word, with its noun singular or plural as the old one is."""
        known_nouns = self._meanings or word_lists().nouns
        first = next(word for word in fragment_words if word.text not in _FUNCTION_WORDS)
        head = _first_noun_phrase(fragment_words)[-1]
        noun = singular(head.text, known_nouns)
        if singular(old_noun, known_nouns) != old_noun:
            noun = plural(noun)
        return fragment[first.start : head.start] + noun + fragment[head.end : fragment_words[-1].end]

    # Pronouns

    def _resolve_pronoun(self, text: str, scene: SceneGraph, last: str, answer: str | None) -> str:
        """Replace the first pronoun by what the last question was about, unless it refers to something in `text`."""
        tagged = self._tag_words(text)
        index = next((i for i, word in enumerate(tagged) if word.text in _PRONOUNS), None)
        if index is None:
            return text
        program, last_program = self._parse(text), self._parse(last)
        if last_program is None or (program and _is_about_the_setting(program)):
            return text
        pronoun = tagged[index]
        next_word = tagged[index + 1] if index + 1 < len(tagged) else None
        nouns_before = sum(word.role == _NOUN for word in tagged[:index])
        # In "How many cubes are left of it?" a noun comes first, and is not what "it" stands for.
        has_antecedent = nouns_before > 1 or (nouns_before and program)
        is_determiner = pronoun.text in ("those", "these") and next_word and next_word.role
        if has_antecedent or is_determiner:
            return text

        before = text[: pronoun.start]
        for subject in self._subjects(last_program, scene, answer):
            if pronoun.text in _PLURAL_PRONOUNS:
                subject = self._pluralise(subject)
            if pronoun.text in ("its", "their") and next_word:
                rewritten = f"{before}the {next_word.text} of the {subject}{text[next_word.end :]}"
            else:
                rewritten = f"{before}the {subject}{text[pronoun.end :]}"
            if self._parse(rewritten):
                return rewritten
        return text

    def _pluralise(self, description: str) -> str:
        """Return a description with its first noun in the plural."""
        phrase = _first_noun_phrase(self._tag_words(description))
        if not phrase:
            return description
        head = phrase[-1]
        return description[: head.start] + plural(head.text) + description[head.end :]

    def _subjects(self, program: Program, scene: SceneGraph, answer: str | None) -> Iterator[str]:
        """Yield ways to name what a question was about, the best first."""
        steps = program.steps
        if answer and steps[-1].arguments == (NAME,):
            yield answer
        object_steps = []  # those that lead to the answer through first inputs, the latest first
        index = len(steps) - 1
        while steps[index].inputs:
            index = steps[index].inputs[0]
            if steps[index].output is Type.OBJECTS:
                object_steps.append(index)
        if not object_steps:
            return
        subject = next((i for i in object_steps if steps[i].operation == "some"), object_steps[0])
        yield describe_result(program, subject).removeprefix("the ")
        trace = execute(program, scene).trace
        objects: Any = trace.results[subject] if trace and subject < len(trace.results) else ()
        if len(objects) == 1:
            yield scene.objects[objects[0]].name


def _is_about_the_setting(program: Program) -> bool:
    """Return whether a question asks about the weather or the place. In "Is it cloudy?", "it" refers to nothing."""
    asked = [step.arguments[0] for step in program.steps if step.operation in ("query_scene", "verify_scene")]
    return any(
        {"weather", "location", "place", "room"} & {word, *attributes_of(word), *nouns_for(word)} for word in asked
    )


def _replace_values(phrase: Sequence[_Word], values: list[_Word]) -> str:
    """Return a noun phrase with new values in place of those of the same attributes. A size comes first."""
    replaced = {value.attribute for value in values}
    kept = [word for word in phrase if word.attribute not in replaced]
    in_order = sorted(values + kept, key=lambda word: (word.role == _NOUN, word.attribute != "size"))
    return " ".join(word.text for word in in_order)


def _first_noun_phrase(tagged: Sequence[_Word]) -> list[_Word]:
    """Return the first run of nouns, with the values before it. It is empty if there is no noun."""
    end = next((i for i, word in enumerate(tagged) if word.role == _NOUN), None)
    if end is None:
        return []
    start = end
    while start and tagged[start - 1].role:
        start -= 1
    while end + 1 < len(tagged) and tagged[end + 1].role == _NOUN:
        end += 1
    return list(tagged[start : end + 1])
