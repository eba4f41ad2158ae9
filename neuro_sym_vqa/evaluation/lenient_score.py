"""The lenient score: a reply is right if it gives the true answer, in any words, and gives no other.

For the true answer "couch", "The cat is on a brown sofa" is right. "Sofa or bed" and "It is not a couch" are wrong.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile

from neuro_sym_vqa.evaluation.replies import (
    extract_final_answer,
    extract_total,
    is_hedged,
    numbers_to_digits,
    parse_option,
    parse_yes_no,
)
from neuro_sym_vqa.programs.answer import NUMBERS, canonical_answer
from neuro_sym_vqa.programs.choices import chosen_option
from neuro_sym_vqa.programs.question import normalise_text
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import attributes_of, canonical_value, noun_of, nouns_for, word_lists

_MAX_NAME_WORDS = 3
_MAX_REPLY_TOKENS = 300  # A longer reply is a chain of thought, in which anything may be named.
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+(?:'t)?|[,;/.!?]")
_CONJUNCTIONS = {",", ";", "/", "or", "and", "nor", "maybe", "either", "perhaps", "possibly"}
_FILLERS = _CONJUNCTIONS | {".", "!", "?", "a", "an", "the"}
_DIRECTIONS = ("left", "right", "top", "bottom", "front", "behind")
# Nouns that a sentence uses without offering them as its answer.
_GENERIC_NOUNS = {
    "picture", "image", "photo", "photograph", "scene", "answer", "side", "object", "thing", "item", "one", "can",
}  # fmt: skip
_ARTICLES = ("a", "an", "the")
_COUNT_QUESTION_WORDS = {*_FILLERS, "how", "many", "is", "are", "there", "of", ""}
_AFTER_A_NOUN = {"that", "of", "to", "for", "in", "on", "about", "than", "with", "but"}
_ANY_OBJECT = {"such", "one", "object", "thing", "item"}

# These are matched against the words before or after an answer, as `_join_without_articles` writes them.
# `_IN_SCOPE` is a word that does not end the scope of a negation.
_IN_SCOPE = r"(?!(?:is|are|was|were|has|have|but|and|just|only|so|because)\b)[\w']+ "
_DENIED_BEFORE = re.compile(
    rf"(?:(?:\b(?:not|never|cannot)|n't) (?:(?:think|believe) \w+ (?:\w+ )?(?:is|are|s) )?(?:{_IN_SCOPE}){{0,3}}"
    rf"|\b(?:no(?! doubt)|without|neither|nor|than|instead of|except|anything but) (?:{_IN_SCOPE})?)$"
)
_DENIED_AFTER = re.compile(
    r"(?:(?:is|are) not|isn't|aren't) (?:visible|present|shown|there|here|correct|right|answer|in (?:image|picture))\b"
    r"|(?:is|are) (?:absent|wrong|incorrect)\b"
)
_BOUND_BEFORE = re.compile(r"\b(?:at least|at most|up to|over|under|above|below) $")
_OR_BEFORE = re.compile(r"(?:\bor|/) (?:\w+ )?$")
_OR_AFTER = re.compile(r"(?:[,.] )?(?:or|/) ")

# These split a reply such as "it is a cat, a dog and a cow" into items, and tell an item from a remark ("i think").
_LEAD_IN = re.compile(r"^(?:it|this|that|they|there) (?:is|are|s) ")
_ITEM_BREAK = re.compile(r"[,;]|\band\b")
_REMARK = re.compile(r"\b(?:i|it|is|are|not|no|yes|sure|well|ok|okay|of|in|on|at|with|here|there|too|sorry|\w+ly)\b")

_Canonicalizer = Callable[[str], str | None]
"""Returns a phrase's canonical form if it is an answer of the wanted kind, such as "gray" for "grey", or else None."""


def is_leniently_right(
    reply: str | None, truth: str, question: str, vocabulary: Vocabulary, choices: Sequence[str] = ()
) -> bool:
    """Return whether a free-text reply gives the true answer, and no rival answer of the same kind.

    `question` is the question's text, and `choices` are its options if it is multiple-choice.
    """
    if reply is None or reply == truth:
        return reply == truth
    reply = extract_final_answer(reply)
    true_option = chosen_option(truth, choices) if choices else None
    if true_option is not None:
        return true_option in (chosen_option(reply, choices), parse_option(reply, choices))

    truth = _count_in_digits(truth, question)
    normalised_reply = canonical_answer(extract_total(reply) if truth.isdecimal() else reply, vocabulary)
    tokens = _TOKEN.findall(normalised_reply)
    if normalised_reply == truth or len(tokens) > _MAX_REPLY_TOKENS:
        return normalised_reply == truth
    if truth in ("yes", "no"):
        return parse_yes_no(reply, question) == truth
    if is_hedged(reply):
        return False

    canonicalize = _canonicalizer_for(truth, vocabulary)
    canonical_truth = canonicalize(truth)
    if truth.isdecimal():
        tokens = _replace_no_with_zero(tokens, question, vocabulary)
    elif _is_a_list(tokens, canonicalize, canonical_truth):
        return False
    answers, other_tokens = _find_answers(tokens, canonicalize)
    if len(answers) > 1 and (set(other_tokens) <= _FILLERS or "or" in other_tokens):
        return False
    # A sentence repeats the question's own words. Those count as answers only if it gives no others.
    in_question, _ = _find_answers(_TOKEN.findall(normalise_text(question)), canonicalize)
    return ((answers - in_question) or answers) == {canonical_truth}


def _count_in_digits(truth: str, question: str) -> str:
    """Return the true answer in digits if it is a count, and else unchanged."""
    if truth in NUMBERS and re.search(r"\bhow many\b", question, re.IGNORECASE):
        truth = str(NUMBERS[truth])
    digits = numbers_to_digits(truth)
    return digits if digits.isdecimal() else truth


def _find_answers(tokens: Sequence[str], canonicalize: _Canonicalizer) -> tuple[set[str], list[str]]:
    """Return the answers that a text gives and does not deny, and its other tokens."""
    answers: set[str] = set()
    other_tokens = []
    start = 0
    while start < len(tokens):
        length, answer = _longest_answer_at(tokens, start, canonicalize)
        preceding = tokens[max(0, start - 2) : start]
        is_pronoun = tokens[start] == "one" and not {"the", "that", "this"}.isdisjoint(preceding)  # "the red one"
        if not answer or is_pronoun:
            other_tokens.append(tokens[start])
        else:
            before = _join_without_articles(tokens[max(0, start - 12) : start])
            after = _join_without_articles(tokens[start + length : start + length + 6])
            is_bound = answer[0].isdecimal() and _BOUND_BEFORE.search(before)
            if not (is_bound or _DENIED_BEFORE.search(before) or _DENIED_AFTER.match(after)):
                answers.add(answer)
                # In "cat or zorb", the alternative is an answer too, although it is not a known word.
                answers.update(canonicalize(word) or word for word in _alternatives(before, after))
        start += length
    return answers, other_tokens


def _longest_answer_at(tokens: Sequence[str], start: int, canonicalize: _Canonicalizer) -> tuple[int, str | None]:
    """Return the length and the canonical form of the longest answer that begins here, or (1, None)."""
    for length in range(min(_MAX_NAME_WORDS, len(tokens) - start), 0, -1):
        if answer := canonicalize(" ".join(tokens[start : start + length])):
            return length, answer
    return 1, None


def _alternatives(before: str, after: str) -> list[str]:
    """Return the words that "or" or a slash joins to an answer, given the text on each side of it."""
    alternatives = []
    if match := _OR_BEFORE.search(before):
        alternatives += before[: match.start()].split()[-1:]
    if match := _OR_AFTER.match(after):
        alternatives += after[match.end() :].split()[:1]
    return alternatives


def _join_without_articles(tokens: Sequence[str]) -> str:
    """Return the tokens other than articles, each followed by a space."""
    return "".join(f"{token} " for token in tokens if token not in _ARTICLES)


def _replace_no_with_zero(tokens: Sequence[str], question: str, vocabulary: Vocabulary) -> list[str]:
    """Return the tokens with "0" for each "no" that counts what is asked about: "no cups", but not "no doubt"."""

    def noun(word: str) -> str:
        return noun_of(canonical_answer(word, vocabulary))

    asked_about = {*map(noun, _TOKEN.findall(normalise_text(question)))} - _COUNT_QUESTION_WORDS
    countable = asked_about | _ANY_OBJECT

    def means_zero(following: Sequence[str]) -> bool:
        noun_phrase = takewhile(lambda word: word.isalpha() and word not in _AFTER_A_NOUN, following)
        return not following or any(word in _ANY_OBJECT or noun(word) in countable for word in noun_phrase)

    replaced = ("0" if token == "no" and means_zero(tokens[i + 1 : i + 4]) else token for i, token in enumerate(tokens))
    return " ".join(replaced).replace("0 one", "0").split()  # "No one" holds no count of 1.


def _is_a_list(tokens: Sequence[str], canonicalize: _Canonicalizer, canonical_truth: str | None) -> bool:
    """Return whether a reply only lists things, of which one is the true answer and another is not."""
    text = _LEAD_IN.sub("", _join_without_articles(tokens))
    stripped = (item.strip(" .") for item in _ITEM_BREAK.split(text))
    items = [item for item in stripped if item]
    if any(len(item.split()) > _MAX_NAME_WORDS for item in items):
        return False
    others = [item for item in items if canonicalize(item) != canonical_truth]
    return len(others) < len(items) and any(not _REMARK.search(item) for item in others)


def _canonicalizer_for(truth: str, vocabulary: Vocabulary) -> _Canonicalizer:
    """Return the canonicalizer for answers of the true answer's kind: numbers, directions, or an attribute's values."""
    if truth.isdecimal():
        return _canonical_number
    if truth in _DIRECTIONS:
        return lambda phrase: phrase if phrase in _DIRECTIONS else None
    if vocabulary.free_text or normalise_text(truth) not in vocabulary.meanings:
        return _open_vocabulary_canonicalizer(truth)
    attribute = vocabulary.meanings[normalise_text(truth)][0]
    senses = vocabulary.senses.get(attribute, {})

    def known_value(phrase: str) -> str | None:
        return senses.get(phrase) or senses.get(phrase.removesuffix("s")) or (truth if phrase == truth else None)

    return known_value


def _canonical_number(phrase: str) -> str | None:
    digits = "0" if phrase == "none" else canonical_answer(phrase)
    return digits if digits[:1].isdecimal() and " " not in phrase else None


@lru_cache(maxsize=1 << 12)
def _open_vocabulary_canonicalizer(truth: str) -> _Canonicalizer:
    """Return a canonicalizer from the general word lists: for nouns or for values, as the truth more often is."""
    lexicon = word_lists()
    true_attributes = set(attributes_of(truth))
    true_noun = noun_of(truth)

    def known_value(phrase: str) -> str | None:
        if true_attributes:
            is_rival = not true_attributes.isdisjoint(attributes_of(phrase))
        else:
            is_rival = canonical_value(phrase) in lexicon.values
        return canonical_value(phrase) if _is_alphanumeric(phrase) and (is_rival or phrase == truth) else None

    def canonical_noun(phrase: str) -> str | None:
        noun = noun_of(phrase) if _is_alphanumeric(phrase) else ""
        if noun in nouns_for(true_noun) and true_noun in nouns_for(noun):  # They are synonyms.
            return true_noun
        # "The animal is a cat" gives one answer, so a wider or generic noun is not a rival.
        is_too_general = noun in nouns_for(true_noun) or noun in _GENERIC_NOUNS or noun in lexicon.values
        return noun if lexicon.nouns.get(noun) and not is_too_general else None

    is_noun = true_noun in lexicon.nouns and lexicon.nouns[true_noun] >= lexicon.values.get(truth, 0)
    return canonical_noun if is_noun else known_value


def _is_alphanumeric(phrase: str) -> bool:
    return phrase.replace(" ", "").isalnum()
