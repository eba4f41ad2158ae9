"""From English text to the grammar's tokens, by way of spaCy's tokenizer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from neuro_sym_vqa.english.content_words import ContentWords, Sense
from neuro_sym_vqa.english.lattice import NO_SENSE, Edge, Lattice
from neuro_sym_vqa.english.lexicon import SKIP, Token, entries
from neuro_sym_vqa.english.named_words import OF_A_TABLETOP, SETTLED_BY_BOXES, named_entries
from neuro_sym_vqa.english.patterns import PhraseTree, expand, words_in
from neuro_sym_vqa.english.place_words import PHOTOS, PICTURES
from neuro_sym_vqa.english.spell_checker import respelt
from neuro_sym_vqa.english.stop_words import ROUGHLY, Skipped
from neuro_sym_vqa.english.tokens import NotUnderstood, as_alternatives, grouped
from neuro_sym_vqa.programs.question import tidy
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import plurals

_MARKS = '-?!.,;:"()\u2013\u2014\u201c\u201d\u2018\u00bf'
# Those marks, a last "/", "`" or ">", and an apostrophe that is not within a word. A class at the start scans fastest.
_PUNCTUATION = re.compile(f"[{_MARKS}/`>'](?:(?<=[{_MARKS}])|(?<=[/`>])$|(?<=')(?![a-z])|(?<=')(?<![a-z]'))")
_PLAIN_WORD = re.compile(r"(\w+?)('s|n't)?")
_LISTED = re.compile(r"(?<=blue),(?= ?green)|(?<=green),(?= ?blue)")  # without the comma, it is one colour
_ASIDE = re.compile(r"[,;](?= ?one is )")  # without the comma, "red, one" is a red one
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_RANGE = re.compile(r"\b(\d+) ?[-\u2013] ?(\d+)\b")
_WITH_A_UNIT = re.compile(r"(?<=\d)(px\b|%)")
_DECIMAL = re.compile(r"\b(\d{1,6})\.(\d{1,6})(?= ?(percent|times)\b)")
_ODD_NUMBER = re.compile(r"\d[.,]\d|(?<!\w)-\d")
_NUMBER = re.compile(r"[0-9]{1,7}(_[0-9]{1,6})?")
_NO_DUTY = re.compile(r"\bneed(n't| not)\b|^(no|nobody|none|nothing|neither)\b[^,]*\b(has|have|needs?|required) to\b")
_DIGIT = re.compile(r"\d")
_ONE_OF_TWO = re.compile(r"\beither (?!of |one of |side |.*\bor\b)")
_SIGNED_CODE = re.compile(r"(?<![\w'])(\w\w?)-(?![\w-])")  # "O-", where no label has a sign
_SIGNS = ("plus", "minus", "sharp")
_REQUEST = re.compile(r"(?:^|(?<=[.!?,] ))(?:please )?(?:can|could|would|will) (?:you|we|i) (?:please )?(?=count )")
_LEADING = re.compile(r"^(is|are|does|do)n't (?=(?:the|there|this|that) )")  # "Isn't it red?" asks whether it is
_GOT = re.compile(r"\b(?:has|have) (the [\w ]{1,60}) got\b")
_EXACT_SYMBOLS = ("noun", "REL", "ATTR", "MORE")
_THE_PICTURE = {("the", noun) for noun in ("picture", "image", "photo", "photograph")}  # even beside such a class
_NEGATIONS = ("no", "not", "non", "without")
_BEFORE_A_NAME = re.compile(r"the|an?|any|many|more|fewer|less|of|than|each|every|all|no|one|two|three|four|five|\d+")


class Lexed(NamedTuple):
    tokens: list[Token]
    unknown: list[str]
    """The words that are in none of the tokens."""
    liberties: dict[str, str]
    """Words that were taken for something near them, with what."""
    cost: float = 0
    guessed: tuple[str, ...] = ()
    """Words that no label and no list has."""
    refusal: str = ""
    """Why the question is declined, if this is the likeliest way to take its words."""
    skipped: tuple[str, ...] = ()
    """Phrases that became no token, though they could change the answer where they stand."""


class _Entry(NamedTuple):
    sense: Sense
    is_for_named_objects: bool


@cache
def _tokenizer() -> Any:
    from spacy.lang.en import English

    return English().tokenizer


@lru_cache(maxsize=1 << 14)
def _words_in(chunk: str) -> tuple[str, ...]:
    """ "Isn't" is two words. spaCy splits what lies between spaces without regard to its neighbours."""
    return tuple(token.text for token in _tokenizer()(chunk))


class Lexer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._with_signs_spelt = vocabulary.with_signs_spelt
        self._content = ContentWords(vocabulary) if vocabulary.names else None
        own = {word for phrase in (*vocabulary.meanings, *vocabulary.relations) for word in phrase.split()}
        self._pictures = PHOTOS if self._content else PICTURES - own
        usual = [(pattern, _Entry(Sense(tokens), False)) for pattern, tokens in entries(vocabulary)]
        further = named_entries(vocabulary) if self._content else ()
        named = [(pattern, _Entry(Sense(tokens, cost), True)) for pattern, tokens, cost in further]
        self._tree = PhraseTree.of(usual + named, self._senses)
        common = {*self._pictures}.union(*(self._usable_words(pattern) for pattern, _ in usual))
        self.words = common.union(*(words_in(pattern) for pattern, _ in named))
        # Beside "helmet", the class "no helmet" is also two plain words. Joined as in "no-helmet", it is the class.
        names = {word for word, (attribute, _) in vocabulary.meanings.items() if attribute == vocabulary.noun}
        self._classes = set() if vocabulary.free_text else names
        halves = (name.partition(" ") for name in names)
        self._negated = {
            (first, *form.split())
            for first, _, rest in halves
            if first in _NEGATIONS and rest in names
            for form in (rest, *plurals(rest))
        }
        forms = "|".join(f"{first}[-_]{'[-_ ]'.join(map(re.escape, rest))}" for first, *rest in self._negated)
        self._joined = re.compile(rf"\b({forms})\b") if forms else None
        self._rough = {word: meant for word, meant in ROUGHLY.items() if word not in own}
        self._rough = {w: m for w, m in self._rough.items() if not (self._content and w in (*SETTLED_BY_BOXES, "tall"))}
        self._free_text, self._spellings = vocabulary.free_text, common if vocabulary.free_text else self.words | own
        self.label_words = own if self._content and not vocabulary.free_text else set()
        """The words of a labeller's own names and values, which no small slip may be mended into or out of."""
        self._plain_words = {word for word in self.words if word.isalpha() or word == ","}
        self._correct = lru_cache(maxsize=4096)(self._respelt)

    def _is_usable(self, words: Iterable[str]) -> bool:
        return not self._content or SETTLED_BY_BOXES.isdisjoint(words)

    def _usable_words(self, pattern: str) -> list[str]:
        if self._is_usable(words := words_in(pattern)):
            return words
        return [word for phrase in expand(pattern) if self._is_usable(phrase) for word in phrase]

    def _senses(self, phrase: tuple[str, ...], found: list[_Entry]) -> tuple[Sense, ...]:
        """Return a phrase's senses: that of its last ordinary entry, and then those for named objects."""
        senses: tuple[Sense, ...] = ()
        for sense, is_for_named_objects in found:
            symbol = sense.tokens[0].symbol
            if is_for_named_objects:
                # "At the top" is no longer the back of CLEVR's ground, nor "far from" the farthest.
                senses = (sense,) if symbol in ("SIDE", "far-from") else (*senses, sense)
            elif self._is_usable(phrase):
                last_resort = Sense((Token(SKIP, Skipped()),) if symbol == SKIP else sense.tokens, 5)
                senses = (last_resort if self._content and not OF_A_TABLETOP.isdisjoint(phrase) else sense,)
        return senses

    def split(self, text: str) -> tuple[list[str], dict[str, str]]:
        """The words, and any misspelt ones with what they were read as."""
        text = self._with_signs_spelt(tidy(text).encode(errors="replace").decode())
        text = _SIGNED_CODE.sub(r"\1 minus ", text) if self.label_words else text
        text = _REQUEST.sub("", text) if " count " in text else text
        text = _LEADING.sub(r"\1 ", text).replace("cannot", "can not")
        text = _GOT.sub(r"does \1 have", text) if " got" in text else text
        if self._joined:
            text = self._joined.sub(lambda name: re.sub("[- ]", "_", name[0]), text)
        if ("need" in text or text.startswith("n")) and _NO_DUTY.search(text):
            raise NotUnderstood("it allows something and forbids nothing, so no picture can break it")
        text = _ONE_OF_TWO.sub("any ", text) if "either " in text else text
        text = _ASIDE.sub(" and ", text) if " one is " in text else text
        text = self._with_plain_numbers(text) if _DIGIT.search(text) else text
        if "," in text and "," in self.words:  # Commas tell a list from a compound noun.
            chunks = " , ".join(filter(str.strip, (_PUNCTUATION.sub(" ", part) for part in text.split(",")))).split()
        else:
            chunks = _PUNCTUATION.sub(" ", _LISTED.sub(" or ", text) if "," in text else text).split()
        if self._plain_words.issuperset(chunks):
            return chunks, {}
        written = [word for chunk in chunks for word in self._words_of(chunk)]
        if self.words.issuperset(written):
            return written, {}
        slips = [word for word in written if word not in self.words and not self._is_code(word, written)]
        meant = {word: new for word in slips if (new := self._correct(word)) != word}
        return [part for word in written for part in meant.get(word, word).split()], meant

    def _with_plain_numbers(self, text: str) -> str:
        """Return "1,200px" as "1200 px", "3-5" as "3 to 5" and "2.5%" as "2_5 percent"."""
        text = _WITH_A_UNIT.sub(r" \1", _THOUSANDS.sub("", text)).replace("%", " percent ").replace("  ", " ")
        text = _RANGE.sub(lambda m: m[0] if self.label_words >= {m[1], m[2]} else f"{m[1]} to {m[2]}", text)
        if _ODD_NUMBER.search(text := _DECIMAL.sub(r"\1_\2", text)):
            raise NotUnderstood("only whole numbers are known, except in a percentage or a factor")
        return text

    def _is_code(self, word: str, written: Sequence[str]) -> bool:
        """Whether it has a digit or a sign. "cd19" is no slip for "cd91", but another label."""
        is_signed = any(first == word and second in _SIGNS for first, second in pairwise(written))
        return bool(self.label_words) and (is_signed or any(map(str.isdigit, word)))

    def _words_of(self, chunk: str) -> tuple[str, ...]:
        """spaCy takes seconds to load, so a question of plain words goes without it."""
        if chunk in self._plain_words:
            return (chunk,)
        plain = _PLAIN_WORD.fullmatch(chunk) if self._content else None
        return tuple(filter(None, plain.groups())) if plain else _words_in(chunk)

    def _respelt(self, word: str) -> str:
        """Where any word may be a label, only a long one is taken for a slip, and only of the grammar's own."""
        if self._content and (self._content.senses(word) or (self._free_text and len(word) < 6)):
            return word
        return respelt(word, self._spellings, lambda meant: repr(self._phrases([meant], 0) or meant))

    def read(self, words: Sequence[str]) -> Lexed:
        return self.lexed(words, *next(self.paths(words)))

    def paths(self, words: Sequence[str]) -> Iterator[tuple[Sequence[Edge], float]]:
        """Return the ways to take the words, each with its cost, from the likeliest on.

        Without named objects there is one, of the longest phrases.
        """
        keys = words if self._pictures.isdisjoint(words) else ["picture" if w in self._pictures else w for w in words]
        if not self._content:
            return iter([(self._longest_phrases(keys), 0)])
        places = range(len(words))
        own, labels = [self._phrases(keys, at) for at in places], [self._content.phrases(words, at) for at in places]
        if self._classes:
            own = [self._beside_classes(words, at, own[at]) for at in places]
        if self.label_words or self._negated:
            labels = [[one for one in labels[at] if not self._is_no_label(words, at, one[0])] for at in places]
        return Lattice(self._content, words, own, labels).paths()

    def _longest_phrases(self, keys: Sequence[str]) -> list[Edge]:
        """Return the path that takes the last of `_phrases` at each place. CLEVR's questions spend much time here."""
        path, at, firsts = list[Edge](), 0, self._tree.content[1]
        while at < len(keys):
            branches, edge, end = firsts, None, at
            while end < len(keys) and (branch := branches.get(keys[end])):
                (senses, branches), end = branch.content, end + 1
                if senses:
                    edge = at, end, senses[-1]
            path.append(edge := edge or (at, *next(iter(self._phrases(keys, at)), (at + 1, NO_SENSE))))
            at = edge[1]
        return path

    def _phrases(self, keys: Sequence[str], at: int) -> list[tuple[int, Sense]]:
        """The grammar's own that begin here, the longest last."""
        found, branches, end = [], self._tree.content[1], at
        while end < len(keys) and (branch := branches.get(keys[end])):
            (senses, branches), end = branch.content, end + 1
            for sense in senses:
                found.append((end, sense))
        if not found and (number := _NUMBER.fullmatch(keys[at])):
            token = Token("DECIMAL", float(keys[at].replace("_", "."))) if number[1] else Token("NUM", int(keys[at]))
            return [(at + 1, Sense((token,)))]
        return found

    def _beside_classes(self, words: Sequence[str], at: int, own: list[tuple[int, Sense]]) -> list[tuple[int, Sense]]:
        """Return the grammar's phrases, so that none swallows a class, as "in the area" would a class `area`."""
        kept = []
        for end, sense in own:
            article, noun = words[end - 2 : end] if end - at > 1 else ("", "")
            if article not in ("the", "a", "an") or noun not in self._classes or (article, noun) in _THE_PICTURE:
                kept.append((end, sense))
            elif sense.tokens[0].symbol != SKIP:  # "On the top" may mean either, so it costs what its words do apart.
                kept.append((end, sense._replace(cost=sense.cost + end - at - 1)))
        return kept

    def _is_no_label(self, words: Sequence[str], start: int, end: int) -> bool:
        """Return whether these words are the picture itself, or "no" before a class, though they could be a noun."""
        if end == start + 1 and words[start] in PHOTOS and self.label_words:
            return self.label_words.isdisjoint((words[start], words[start].removesuffix("s")))
        return tuple(words[start:end]) in self._negated and not (start and _BEFORE_A_NAME.fullmatch(words[start - 1]))

    def lexed(self, words: Sequence[str], path: Sequence[Edge], cost: float) -> Lexed:
        """Return the tokens of one of the `paths`. They cost no less than it does."""
        tokens: list[Token] = []
        unknown: list[str] = []
        skipped: list[tuple[int, str, Skipped]] = []
        guessed: tuple[str, ...] = ()
        refusal = ""
        for at, end, (own, _, guess, why) in path:
            if not own:
                unknown.append(words[at])
            elif own[0].symbol == SKIP:
                skipped.append((len(tokens), " ".join(words[at:end]), own[0].value))
            else:
                tokens += own
            if guess or why:
                guessed, refusal = (*guessed, guess) if guess else guessed, refusal or why
        liberties = {} if self._rough.keys().isdisjoint(words) else self._roughly(words, path)
        lost: tuple[str, ...] = ()
        for place, phrase, rule in skipped:
            if phrase == ",":
                tokens[place - 1 : place + 1] = as_alternatives(tokens, place)
            previous, following = (tokens[i].symbol if 0 <= i < len(tokens) else "" for i in (place - 1, place))
            liberties = {word: meant for word, meant in liberties.items() if word not in phrase.split()}
            if not rule.is_harmless(previous, following):
                lost, cost = (*lost, phrase), cost + 2
        if self.label_words:  # A word that is near another takes its place only with CLEVR's objects.
            lost += tuple(word for word in liberties if word != "several")
        tokens, previous = grouped(tokens), ""
        for symbol, value in tokens:
            if symbol == "N":  # A list without "and" is rarer than a compound, and no thing is named twice.
                cost += 2 * (previous == "N") + 2 * (len(value.filters) > len({*value.filters}))
            previous = symbol
        return Lexed(tokens, unknown, liberties, cost, guessed, refusal, lost)

    def _roughly(self, words: Sequence[str], path: Sequence[Edge]) -> dict[str, str]:
        as_labels = (*_EXACT_SYMBOLS, *(["adjective"] if self._free_text else [])) if self._content else ()
        taken = (words[at:end] for at, end, sense in path if not (sense.tokens and sense.tokens[0].symbol in as_labels))
        return {word: self._rough[word] for phrase in taken for word in phrase if word in self._rough}
