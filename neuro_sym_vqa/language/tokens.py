"""From English text to the grammar's tokens, by way of spaCy's tokenizer."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from PIL import ImageColor

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.language.lexicon import THIS, Token, entries
from neuro_sym_vqa.language.patterns import expand
from neuro_sym_vqa.language.question import tidy
from neuro_sym_vqa.scene.vocabulary import Vocabulary

NOT_UNDERSTOOD = "not understood"
"""How the reason begins when a reasoner cannot read a question."""

_PUNCTUATION = re.compile("[/`>]$|[-?!.,;:\"()\u2013\u2014\u201c\u201d\u2018\u00bf]|'(?![a-z])|(?<![a-z])'")
_NEVER_TWICE = ("the", "a", "in", "to", "or", "of", "and")
_SHORT_SLIPS = {"teh": "the", "hte": "the", "th": "the", "te": "the", "aer": "are", "wha": "what", "adn": "and"}
"""Words this short are too near to others to be corrected by rule."""
_REMOVE = Token("remove")
_DECIMAL = re.compile(r"\d[.,]\d|(?<!\w)-\d")


class NotUnderstood(NsvqaError):
    """The grammar has no reading of the question."""

    def __init__(self, why: str) -> None:
        super().__init__(f"{NOT_UNDERSTOOD}: {why}")


class Filter(NamedTuple):
    attribute: str
    value: str
    negated: bool = False


class Noun(NamedTuple):
    """A run of adjectives and its noun."""

    filters: tuple[Filter, ...]
    plural: bool
    pointed: bool = False
    """It follows "this"."""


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
        self._tree: dict[str, Any] = {}  # word by word; "" holds a finished phrase's tokens
        self.words: set[str] = set()
        for pattern, tokens in entries(vocabulary):
            for phrase in expand(pattern):
                branch = self._tree
                for word in phrase:
                    branch = branch.setdefault(word, {})
                branch[""] = tokens
                self.words.update(phrase)
        self._correct = lru_cache(maxsize=4096)(self._nearest_word)

    def read(self, text: str) -> tuple[list[Token], dict[str, str]]:
        """The tokens, and any misspelt words with what they were read as."""
        text = tidy(text).encode(errors="replace").decode()
        if _DECIMAL.search(text):
            raise NotUnderstood("only whole numbers are known")
        written = [word for chunk in _PUNCTUATION.sub(" ", text).split() for word in _words_in(chunk)]
        words = [word if word in self.words else self._correct(word) for word in written]
        tokens: list[Token] = []
        unknown: list[str] = []
        at = 0
        while at < len(words):
            branch, end, found = self._tree, at + 1, None
            for last in range(at, len(words)):
                if words[last] not in branch:
                    break
                branch = branch[words[last]]
                if "" in branch:
                    end, found = last + 1, branch[""]
            if found is not None:
                tokens += found
            elif words[at].isascii() and words[at].isdecimal() and len(words[at]) < 6:
                tokens.append(Token("NUM", int(words[at])))
            else:
                unknown.append(written[at])
            at = end
        if unknown:
            raise NotUnderstood(f"unknown words: {', '.join(dict.fromkeys(unknown))}")
        return _group_nouns(_left_over(tokens) if _REMOVE in tokens else tokens), {
            old: new for old, new in zip(written, words, strict=True) if old != new
        }

    def _nearest_word(self, word: str) -> str:
        """The one known word that `word` is a slip of the finger from, or else `word`."""
        if word in _SHORT_SLIPS:
            return _SHORT_SLIPS[word]
        if len(word) < 4 or word in ImageColor.colormap:  # "black" is a colour, not "block" or "back"
            return word
        near = {known for known in self.words if len(known) > 3 and _is_slip(word, known)}
        return near.pop() if len(near) == 1 else word


def _is_slip(typed: str, meant: str) -> bool:
    """Two letters swapped, or one added or dropped after the start. In a long word, also one wrong."""
    i = next((i for i, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    swapped = typed[i : i + 2] == meant[i : i + 2][::-1] and typed[i + 2 :] == meant[i + 2 :]
    resized = typed[i + 1 :] == meant[i:] or typed[i:] == meant[i + 1 :]
    return (
        swapped
        or (i > 1 and resized and len(typed) > 4)
        or (i > 0 and len(meant) > 6 and typed[i + 1 :] == meant[i + 1 :])
    )


def _left_over(tokens: list[Token]) -> list[Token]:
    """Where things are taken away, "are left" is not a direction."""
    left = (Token("be"), Token("EST", "left"))
    return [Token("there") if pair == left else pair[1] for pair in pairwise([Token(""), *tokens])]


def _noun_is_to_come(tokens: list[Token], at: int) -> bool:
    """Whether the shape at `at` describes a later noun, as in "round shiny object"."""
    shape, many = tokens[at].value
    later = next((token for token in tokens[at + 1 :] if token.symbol != "adjective"), Token(""))
    general = later.symbol in ("shape", "shapes", "one") or (later.symbol == "noun" and later.value[0] in (None, shape))
    return bool(shape) and not many and general


def _group_nouns(tokens: list[Token]) -> list[Token]:
    """Join each run of adjectives and its noun into one N, or into one A if it has no noun."""
    grouped: list[Token] = []
    filters: list[Filter] = []
    negated = False
    for at, token in enumerate(tokens):
        symbol, value = token
        if symbol == "non" and at + 1 < len(tokens) and tokens[at + 1].symbol in ("adjective", "noun"):
            negated = True
            continue
        if filters and symbol == "ATTR" and [later.symbol for later in tokens[at + 1 : at + 2]] == ["noun"]:
            continue  # "red colour objects"
        if filters and symbol in ("shape", "shapes", "one"):  # "the red shape", "the red one"
            grouped.append(Token("N", Noun(tuple(filters), symbol == "shapes")))
            filters = []
        elif symbol == "adjective":
            filters.append(Filter(value[0], value[1], negated))
        elif symbol == "noun":
            filters += [Filter("shape", value[0], negated)] if value[0] else []
            if not (value[0] and _noun_is_to_come(tokens, at)):
                grouped.append(Token("N", Noun(tuple(filters), value[1], grouped[-1:] == [THIS])))
                filters = []
        elif filters:
            grouped += [Token("A", tuple(filters)), token]
            filters = []
        elif symbol not in _NEVER_TWICE or grouped[-1:] != [token]:  # "the the" is a slip
            grouped.append(token)
        negated = False
    return [*grouped, Token("A", tuple(filters))] if filters else grouped
