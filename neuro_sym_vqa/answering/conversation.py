"""Follow-up questions. Each is rewritten to stand alone, so that any reasoner can answer it and a file can hold it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from neuro_sym_vqa.english.lexicon import meanings
from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.step_descriptions import describe
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import attributes_of, noun_of, nouns_for, plural, singular, words

_OPENING = re.compile(r"\s*(?:(?:and|so|ok|now),? )?(?:(?:what|how) about |(?<=and )|(?<=and, ))", re.IGNORECASE)
_WHOLE = re.compile(r"(how|what|which|who|where|is|are|do|does)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_PRONOUNS = ("it", "its", "they", "them", "their", "those", "these")
_ANY = ("thing", "things", "object", "objects", "item", "items")
_ONES = ("one", "ones")
_SMALL = ("a", "an", "the", "any", "for", "of", "to", "on", "in", "its", "their", "it", "them")
_DIRECTIONS = {"left": "left of", "right": "right of", "front": "in front of", "behind": "behind"}
_DIRECTION = re.compile(r"\b((to |on )(the )?)?(left|right)( side)? of\b|\bin front of\b|\bbehind\b", re.IGNORECASE)
_ASKED = ("color", "colour", "size", "shape", "material")
_NOUN, _VALUE = "noun", "value"


class _Word(NamedTuple):
    text: str
    start: int
    end: int
    role: str
    attribute: str = ""


class Conversation:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._parse = vocabulary, Parser(vocabulary).try_parse
        self._meanings = {} if vocabulary.free_text else meanings(vocabulary)

    def standalone(self, text: str, scene: SceneGraph, last: str | None, answer: str | None = None) -> str:
        """`last` is the question before, as it stood alone, and `answer` was given to it."""
        if is_program(text):
            return text
        last = None if last and is_program(last) else last
        opening = _OPENING.match(text)
        rest = text[opening.end() :] if opening else text
        if opening and not _WHOLE.match(rest):
            if last is None:
                raise NsvqaError("That follows on from a question, and there was none. Ask a whole one.")
            return self._changed(last, rest, scene, answer)
        rest = rest[:1].upper() + rest[1:] if opening else rest
        return self._resolved(rest, scene, last, answer) if last else rest

    def _words(self, text: str) -> list[_Word]:
        return [_Word(w[0].lower(), *w.span(), *self._role(w[0].lower())) for w in _WORD.finditer(text)]

    def _role(self, word: str) -> tuple[str, str]:
        if word in _ANY:
            return _NOUN, ""
        if word in (*_SMALL, *_DIRECTIONS, *_ASKED, *_ONES, "side", "picture", "photo", "image", "kind", "type"):
            return "", ""
        if self._vocabulary.free_text:
            as_noun, as_value = words().nouns.get(noun_of(word), 0), words().values.get(word, 0)
            return (
                (_NOUN, "")
                if as_noun > as_value
                else (_VALUE, attributes_of(word)[0])
                if attributes_of(word)
                else ("", "")
            )
        attribute = (self._meanings.get(word) or self._meanings.get(singular(word, self._meanings)) or ("",))[0]
        return (_NOUN, "") if attribute == self._vocabulary.noun else (_VALUE, attribute) if attribute else ("", "")

    def _changed(self, last: str, fragment: str, scene: SceneGraph, answer: str | None) -> str:
        """The last question, with what the fragment names in the place of its like."""
        new, unclear = (
            self._words(fragment),
            NsvqaError(f'It is unclear what that changes in "{last}". Ask it in full.'),
        )
        others = [word.text for word in new if not word.role and word.text not in (*_SMALL, *_ONES)]
        if not any(word.role for word in new):
            if len(others) == 1 and others[0] in _ASKED:
                return self._resolved(f"What is its {others[0]}?", scene, last, answer)
            if len(others) == 1 and others[0] in _DIRECTIONS and _DIRECTION.search(last):
                return _DIRECTION.sub(_DIRECTIONS[others[0]], last, count=1)
            raise unclear
        old = _first_phrase(self._words(last))
        if not old or (others and not any(word.role == _NOUN for word in new)):
            raise unclear
        if any(word.role == _NOUN for word in new):
            first = next(at for at, word in enumerate(new) if word.text not in _SMALL)
            head = _first_phrase(new)[-1]
            one = singular(head.text, self._meanings or words().nouns)
            noun = plural(one) if singular(old[-1].text, self._meanings or words().nouns) != old[-1].text else one
            phrase = fragment[new[first].start : head.start] + noun + fragment[head.end : new[-1].end]
        else:
            values = [word for word in new if word.role]
            kept = [word for word in old if word.attribute not in {value.attribute for value in values}]
            phrase = " ".join(
                word.text for word in sorted(values + kept, key=lambda w: (w.role == _NOUN, w.attribute != "size"))
            )
        before = re.sub(r"\ban? $", "an " if phrase[0] in "aeiou" else "a ", last[: old[0].start])
        return before + phrase + last[old[-1].end :]

    def _resolved(self, text: str, scene: SceneGraph, last: str, answer: str | None) -> str:
        """A pronoun with no noun before it stands for what the last question was about."""
        said = self._words(text)
        at = next((at for at, word in enumerate(said) if word.text in _PRONOUNS), None)
        if at is None:
            return text
        own, program = self._parse(text), self._parse(last)
        if program is None or (own and _is_on_the_scene(own)):
            return text
        word, after = said[at], said[at + 1 : at + 2]
        nouns = sum(earlier.role == _NOUN for earlier in said[:at])
        # In "What is left of it?" a noun comes first, and is not what "it" stands for.
        if (nouns and (own or nouns > 1)) or (word.text in ("those", "these") and after and after[0].role):
            return text
        for thing in self._subjects(program, scene, answer):
            if word.text in ("they", "them", "their", "those", "these"):
                head = _first_phrase(self._words(thing))[-1:]
                thing = thing[: head[0].start] + plural(head[0].text) + thing[head[0].end :] if head else thing
            if word.text in ("its", "their") and after:
                whole = f"{text[: word.start]}the {after[0].text} of the {thing}{text[after[0].end :]}"
            else:
                whole = f"{text[: word.start]}the {thing}{text[word.end :]}"
            if self._parse(whole):
                return whole
        return text

    def _subjects(self, program: Program, scene: SceneGraph, answer: str | None) -> Iterator[str]:
        """Ways to name what a question was about, the best first."""
        steps, place = program.steps, len(program.steps) - 1
        if answer and steps[-1].arguments == (NAME,):
            yield answer
        chain = [place := steps[place].inputs[0] for _ in steps if steps[place].inputs]
        sets = [i for i in chain if steps[i].output is Type.OBJECTS]
        if not sets:
            return
        place = next((i for i in sets if steps[i].operation == "some"), sets[0])
        yield describe(program, place).removeprefix("the ")
        trace = execute(program, scene).trace
        found: Any = trace.results[place] if trace and place < len(trace.results) else ()
        if len(found) == 1:
            yield scene.objects[found[0]].name


def _is_on_the_scene(program: Program) -> bool:
    """As in "Is it cloudy?"."""
    said = [step.arguments[0] for step in program.steps if step.operation in ("query_scene", "verify_scene")]
    return any(
        {"weather", "location", "place", "room"} & {word, *attributes_of(word), *nouns_for(word)} for word in said
    )


def _first_phrase(said: Sequence[_Word]) -> list[_Word]:
    """The first noun, with the values before it."""
    end = next((at for at, word in enumerate(said) if word.role == _NOUN), None)
    if end is None:
        return []
    start = end
    while start and said[start - 1].role:
        start -= 1
    while end + 1 < len(said) and said[end + 1].role == _NOUN:
        end += 1
    return list(said[start : end + 1])
