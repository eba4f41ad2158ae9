"""The lenient score: a reply is right if it gives the true answer, in any words, and gives no other."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile

from neuro_sym_vqa.evaluation.replies import committed, concluded_count, in_digits, is_hedged, option_in, yes_or_no
from neuro_sym_vqa.programs.answer import NUMBERS, spell
from neuro_sym_vqa.programs.choices import chosen
from neuro_sym_vqa.programs.question import tidy
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import attributes_of, noun_of, nouns_for, value_of, words

_LONGEST = 3  # words of a name
_MOST = 300  # words of a reply. A longer one is a line of thought, in which anything may be named.
_PIECES = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+(?:'t)?|[,;/.!?]")
_JOINS = {",", ";", "/", "or", "and", "nor", "maybe", "either", "perhaps", "possibly"}
_FILLERS = _JOINS | {".", "!", "?", "a", "an", "the"}
_PLACES = ("left", "right", "top", "bottom", "front", "behind")
_FRAME = {"picture", "image", "photo", "photograph", "scene", "answer", "side", "object", "thing", "item", "one", "can"}
_ARTICLES = ("a", "an", "the")
_AFTER_A_NOUN = {"that", "of", "to", "for", "in", "on", "about", "than", "with", "but"}
_ANYTHING = {"such", "one", "object", "thing", "item"}

# These are matched against the words before or after an answer, which have spaces between them and no articles.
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
_OR_BEFORE, _OR_AFTER = re.compile(r"(?:\bor|/) (?:\w+ )?$"), re.compile(r"(?:[,.] )?(?:or|/) ")

_LEAD_IN = re.compile(r"^(?:it|this|that|they|there) (?:is|are|s) ")
_ITEM_BREAK = re.compile(r"[,;]|\band\b")
_REMARK = re.compile(r"\b(?:i|it|is|are|not|no|yes|sure|well|ok|okay|of|in|on|at|with|here|there|too|sorry|\w+ly)\b")

_Sense = Callable[[str], str | None]
"""The answer that a phrase gives, if it is of the kind that is wanted."""


def is_leniently_right(
    reply: str | None, truth: str, question: str, vocabulary: Vocabulary, choices: Sequence[str] = ()
) -> bool:
    if reply is None or reply == truth:
        return reply == truth
    reply = committed(reply)
    if choices and (place := chosen(truth, choices)) is not None:
        return place in (chosen(reply, choices), option_in(reply, choices))
    if truth in NUMBERS and re.search(r"\bhow many\b", question, re.IGNORECASE):
        truth = str(NUMBERS[truth])
    truth = in_digits(truth) if in_digits(truth).isdecimal() else truth
    sense, whole = (
        _sense_like(truth, vocabulary),
        spell(concluded_count(reply) if truth.isdecimal() else reply, vocabulary),
    )
    wanted, said = sense(truth), _PIECES.findall(whole)
    if whole == truth or len(said) > _MOST:
        return whole == truth
    if truth in ("yes", "no"):
        return yes_or_no(reply, question) == truth
    if is_hedged(reply):
        return False
    if truth.isdecimal():
        said = _with_zeros(said, question, vocabulary)
    elif _is_a_list(said, sense, wanted):
        return False
    given, rest = _mentions(said, sense)
    if len(given) > 1 and (set(rest) <= _FILLERS or "or" in rest):
        return False
    # A sentence repeats the question's own words, and those are no answers unless it has no others.
    return ((given - _mentions(_PIECES.findall(tidy(question)), sense)[0]) or given) == {wanted}


def _mentions(said: Sequence[str], sense: _Sense) -> tuple[set[str], list[str]]:
    """Return the answers that it gives and does not deny, and its other words.

    An answer that is one of two alternatives comes with the other, even if that is no word that we know.
    """
    given, rest, at = set(), [], 0
    while at < len(said):
        phrases = ((n, sense(" ".join(said[at : at + n]))) for n in range(min(_LONGEST, len(said) - at), 0, -1))
        length, meant = next(((n, found) for n, found in phrases if found), (1, None))
        pronoun = said[at] == "one" and not {"the", "that", "this"}.isdisjoint(said[max(0, at - 3) : at][-2:])
        if not meant or pronoun:
            rest.append(said[at])
        else:
            before, after = (_spaced(own) for own in (said[max(0, at - 12) : at], said[at + length : at + length + 6]))
            is_a_bound = meant[0].isdecimal() and _BOUND_BEFORE.search(before)
            if not (is_a_bound or _DENIED_BEFORE.search(before) or _DENIED_AFTER.match(after)):
                given.add(meant)
                if match := _OR_BEFORE.search(before):
                    given.update(sense(word) or word for word in before[: match.start()].split()[-1:])
                if match := _OR_AFTER.match(after):
                    given.update(sense(word) or word for word in after[match.end() :].split()[:1])
        at += length
    return given, rest


def _spaced(said: Sequence[str]) -> str:
    return "".join(f"{word} " for word in said if word not in _ARTICLES)


def _with_zeros(said: Sequence[str], question: str, vocabulary: Vocabulary) -> list[str]:
    """Return the words with "0" for each "no" that counts what the question asks about, as "no doubt" does not."""

    def meaning(word: str) -> str:
        return noun_of(spell(word, vocabulary))

    asked = {*map(meaning, _PIECES.findall(tidy(question)))} - {
        *_FILLERS,
        "how",
        "many",
        "is",
        "are",
        "there",
        "of",
        "",
    }

    def is_zero(following: Sequence[str]) -> bool:
        counted = [*takewhile(lambda word: word.isalpha() and word not in _AFTER_A_NOUN, following)]
        return not following or any(word in _ANYTHING or meaning(word) in asked | _ANYTHING for word in counted)

    text = " ".join("0" if word == "no" and is_zero(said[at + 1 : at + 4]) else word for at, word in enumerate(said))
    return text.replace("0 one", "0").split()


def _is_a_list(said: Sequence[str], sense: _Sense, wanted: str | None) -> bool:
    """Return whether a reply only lists things, of which one is the wanted answer and another is not."""
    items = [*filter(None, (item.strip(" .") for item in _ITEM_BREAK.split(_LEAD_IN.sub("", _spaced(said)))))]
    if any(len(item.split()) > _LONGEST for item in items):
        return False
    others = [item for item in items if sense(item) != wanted]
    return len(others) < len(items) and any(not _REMARK.search(item) for item in others)


def _sense_like(truth: str, vocabulary: Vocabulary) -> _Sense:
    if truth.isdecimal():
        return _number
    if truth in _PLACES:
        return lambda phrase: phrase if phrase in _PLACES else None
    if vocabulary.free_text or tidy(truth) not in vocabulary.meanings:
        return _by_meaning(truth)
    attribute = vocabulary.meanings[tidy(truth)][0]
    senses = vocabulary.senses.get(attribute, {})
    return lambda phrase: (
        senses.get(phrase) or senses.get(phrase.removesuffix("s")) or (truth if phrase == truth else None)
    )


def _number(phrase: str) -> str | None:
    said = "0" if phrase == "none" else spell(phrase)
    return said if said[:1].isdecimal() and " " not in phrase else None


@lru_cache(maxsize=1 << 12)
def _by_meaning(truth: str) -> _Sense:
    known, attributes, noun = words(), set(attributes_of(truth)), noun_of(truth)

    def value(phrase: str) -> str | None:
        rival = not attributes.isdisjoint(attributes_of(phrase)) if attributes else value_of(phrase) in known.values
        return value_of(phrase) if _is_words(phrase) and (rival or phrase == truth) else None

    def name(phrase: str) -> str | None:
        own = noun_of(phrase) if _is_words(phrase) else ""
        if own in nouns_for(noun) and noun in nouns_for(own):
            return noun
        wider = own in nouns_for(noun) or own in _FRAME or own in known.values
        return own if known.nouns.get(own) and not wider else None

    return name if noun in known.nouns and known.nouns[noun] >= known.values.get(truth, 0) else value


def _is_words(phrase: str) -> bool:
    return phrase.replace(" ", "").isalnum()
