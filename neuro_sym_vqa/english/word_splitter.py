"""Normalising a question's text and splitting it into words, which is the first step of the lexer."""

import re
from functools import cache, lru_cache
from typing import Any

from neuro_sym_vqa.english.dialect import Dialect
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.programs.question import normalise_text
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_MARKS = '-?!.,;:"()\u2013\u2014\u201c\u201d\u2018\u00bf'
# This matches those marks, a final "/", "`" or ">", and an apostrophe that is not within a word.
# It begins with one character class because that scans fastest.
_PUNCTUATION = re.compile(f"[{_MARKS}/`>'](?:(?<=[{_MARKS}])|(?<=[/`>])$|(?<=')(?![a-z])|(?<=')(?<![a-z]'))")
_WORD_AND_CLITIC = re.compile(r"(\w+?)('s|n't)?")
_COMMA_BETWEEN_COLORS = re.compile(r"(?<=blue),(?= ?green)|(?<=green),(?= ?blue)")  # "Blue green" is one colour.
_COMMA_BEFORE_ONE = re.compile(r"[,;](?= ?one is )")  # Without its comma, "red, one" is a red one.

_DIGIT = re.compile(r"\d")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}\b)")
_RANGE = re.compile(r"\b(\d+) ?[-\u2013] ?(\d+)\b")
_ATTACHED_UNIT = re.compile(r"(?<=\d)(px\b|%)")
_DECIMAL = re.compile(r"\b(\d{1,6})\.(\d{1,6})(?= ?(percent|times)\b)")
_UNSUPPORTED_NUMBER = re.compile(r"\d[.,]\d|(?<!\w)-\d")

_CODE_WITH_MINUS = re.compile(r"(?<![\w'])(\w\w?)-(?![\w-])")  # This finds "O-" even if no label has a sign.
_POLITE_REQUEST = re.compile(
    r"(?:^|(?<=[.!?,] ))(?:please )?(?:can|could|would|will) (?:you|we|i) (?:please )?(?=count )"
)
_LEADING_QUESTION = re.compile(r"^(is|are|does|do)n't (?=(?:the|there|this|that) )")  # "Isn't it red?" asks if it is.
_HAVE_GOT = re.compile(r"\b(?:has|have) (the [\w ]{1,60}) got\b")
_EITHER_WITHOUT_OR = re.compile(r"\beither (?!of |one of |side |.*\bor\b)")
_PERMISSION = re.compile(
    r"\bneed(n't| not)\b|^(no|nobody|none|nothing|neither)\b[^,]*\b(has|have|needs?|required) to\b"
)


@cache
def _spacy_tokenizer() -> Any:
    from spacy.lang.en import English

    return English().tokenizer


@lru_cache(maxsize=1 << 14)
def _split_chunk(chunk: str) -> tuple[str, ...]:
    """Split text without spaces into words: "isn't" gives "is" and "n't".

    spaCy takes seconds to load, so it gets only the rare chunks that a regular expression does not cover.
    """
    if match := _WORD_AND_CLITIC.fullmatch(chunk):
        return tuple(filter(None, match.groups()))
    return tuple(token.text for token in _spacy_tokenizer()(chunk))


class WordSplitter:
    """Splits questions into lower-case words, with signs, numbers and some idioms rewritten as the lexicon has them.

    Args:
        vocabulary: Its labels decide which signs are spelt out.
        dialect: Its labels decide which hyphens are kept.
        known_words: The words of the lexicon. Commas are kept only if "," is one of them.
    """

    def __init__(self, vocabulary: Vocabulary, dialect: Dialect, known_words: set[str]) -> None:
        self._vocabulary = vocabulary
        self._label_words = dialect.label_words
        self._keeps_commas = "," in known_words
        self._whole_words = {word for word in known_words if word.isalpha() or word == ","}
        # Beside "helmet", the class "no helmet" is also two plain words. Joined as in "no-helmet", it is the class.
        forms = [f"{first}[-_]{'[-_ ]'.join(map(re.escape, rest))}" for first, *rest in dialect.negated_classes]
        self._hyphenated_class = re.compile(rf"\b({'|'.join(forms)})\b") if forms else None

    def split(self, text: str) -> list[str]:
        """Return the words. Raise `NotUnderstood` for a number or a kind of rule that no program can express."""
        chunks = self._without_punctuation(self._normalize(text)).split()
        if self._whole_words.issuperset(chunks):
            return chunks
        return [word for chunk in chunks for word in ((chunk,) if chunk in self._whole_words else _split_chunk(chunk))]

    def _normalize(self, text: str) -> str:
        """Rewrite the text in the lexicon's terms. A test for a substring spares most questions each regex."""
        text = normalise_text(text).encode(errors="replace").decode()
        text = self._vocabulary.with_signs_spelt(text)
        if self._label_words:
            text = _CODE_WITH_MINUS.sub(r"\1 minus ", text)
        if " count " in text:
            text = _POLITE_REQUEST.sub("", text)
        text = _LEADING_QUESTION.sub(r"\1 ", text).replace("cannot", "can not")
        if " got" in text:
            text = _HAVE_GOT.sub(r"does \1 have", text)
        if self._hyphenated_class:
            text = self._hyphenated_class.sub(lambda name: re.sub("[- ]", "_", name[0]), text)
        if ("need" in text or text.startswith("n")) and _PERMISSION.search(text):
            raise NotUnderstood("it allows something and forbids nothing, so no picture can break it")
        if "either " in text:
            text = _EITHER_WITHOUT_OR.sub("any ", text)
        if " one is " in text:
            text = _COMMA_BEFORE_ONE.sub(" and ", text)
        return self._normalize_numbers(text) if _DIGIT.search(text) else text

    def _normalize_numbers(self, text: str) -> str:
        """Rewrite "1,200px" as "1200 px", "3-5" as "3 to 5" and "2.5%" as "2_5 percent"."""

        def spell_range(match: re.Match[str]) -> str:
            is_a_label = self._label_words >= {match[1], match[2]}
            return match[0] if is_a_label else f"{match[1]} to {match[2]}"

        text = _THOUSANDS_COMMA.sub("", text)
        text = _ATTACHED_UNIT.sub(r" \1", text).replace("%", " percent ").replace("  ", " ")
        text = _RANGE.sub(spell_range, text)
        text = _DECIMAL.sub(r"\1_\2", text)
        if _UNSUPPORTED_NUMBER.search(text):
            raise NotUnderstood("only whole numbers are known, except in a percentage or a factor")
        return text

    def _without_punctuation(self, text: str) -> str:
        """Replace punctuation with spaces. A comma that is kept tells a list from a compound noun."""
        if "," not in text:
            return _PUNCTUATION.sub(" ", text)
        if not self._keeps_commas:
            return _PUNCTUATION.sub(" ", _COMMA_BETWEEN_COLORS.sub(" or ", text))
        clauses = (_PUNCTUATION.sub(" ", clause) for clause in text.split(","))
        return " , ".join(clause for clause in clauses if clause.strip())
