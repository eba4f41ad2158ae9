"""Extracting the answer from a language model's free-text reply: its final answer, count, yes or no, or option.

The reply's chain of thought, markup and repetitions are removed first. The functions that take `text` expect what
`extract_final_answer` returns.
"""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from neuro_sym_vqa.programs.answer import NUMBERS
from neuro_sym_vqa.programs.choices import comparable_text
from neuro_sym_vqa.programs.question import normalise_text
from neuro_sym_vqa.scene.words import as_words, noun_of
from neuro_sym_vqa.scene.words import word_lists as known_words

_THOUGHT = r"(?:think|thinking|thought|reasoning)"
# Everything up to the end of the thinking, or from the start of thinking that does not end.
_THINKING = re.compile(
    rf"^.*(?:</{_THOUGHT}>|\[/{_THOUGHT}\]|\u25c1/think\u25b7|<\|channel\|>final(?:<\|message\|>)?)"
    rf"|(?:[<\[\u25c1]{_THOUGHT}[>\]\u25b7]|<\|channel\|>analysis).*$",
    re.IGNORECASE | re.DOTALL,
)
# The last answer that is marked up as one, as in <answer>...</answer> or \boxed{...}.
_BOXED = re.compile(
    r".*(?:<answer>(.*?)(?:</answer>|$)|<\|begin_of_box\|>(.*?)<\|end_of_box\|>|\\boxed\{(?:\\text\{)?([^{}]*))"
)
_CONTROL_TOKEN = re.compile(r"<\|[^<>]*\|>|</?[a-z_]+>|\[/?inst\]")
# Everything up to the last "final answer:", "the answer is" or the like.
_UP_TO_FINAL_ANSWER = re.compile(
    r"^.*\b(?:(?:final|correct) (?:answer|option|choice)(?: is)?|answer is|answer(?=\W*:))"
    r"(?! (?:is )?not\b)[\s*:]*(?=\W*\w)"
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")
_QUOTED = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
_JSON_ANSWER = re.compile(
    rf"""[{{,]\s*["'](final[_ ]?|short[_ ]?)?answer["']\s*:\s*({_QUOTED}|\[[^\[\]{{}}]*\]|[\w.+-]+)"""
)
_JSON_WORDS = {"true": "yes", "false": "no", "null": ""}
_INFORMAL = {"nope": "no", "nah": "no", "yep": "yes", "yeah": "yes", "yup": "yes"}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_UNDER_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join([*NUMBERS][1:10])}))?|{'|'.join(NUMBERS)})\b"
_UNDER_1000 = rf"(?:(?:{_UNDER_100}|a)[- ]hundred\b(?:(?: and)?[- ]{_UNDER_100})?|{_UNDER_100})"
_SPELT_NUMBER = re.compile(rf"\b(?:(?:{_UNDER_1000}|a) thousand\b(?:(?: and)? {_UNDER_1000})?|{_UNDER_1000})")
_GROUPED_DIGITS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)")
# The working before a total, up to "so there are" or "=", or up to the number in "five cups in total".
_UP_TO_TOTAL = re.compile(
    r"^.*(?:(?:\btotal(?: number| count)?(?: of [a-z ]+?)?(?: is| of| comes to|:)|\b(?:that|which) makes|\bmaking|="
    r"|\b(?:so|therefore|thus|in total|altogether|in all),?(?: there (?:are|is))?)[\s*]*(?=\w)"
    rf"|\b(?=(?:\d+|{'|'.join(NUMBERS)})(?: [a-z]+){{0,2}} (?:in total|altogether|in all)\W*$))"
)
_HEDGE = re.compile(
    r"\b(maybe|perhaps|possibly|might|may be|could be|unsure|unclear|uncertain|not (sure|certain|clear|possible)"
    r"|either\b.*\bor|no (idea|clue|telling)|no (way|means) (of|to|for)|(no|not enough|insufficient) information"
    r"|(do not|don't) know"
    r"|(cannot|can't|can not|could not|couldn't|(unable|not able|hard|difficult|impossible) to|(no one|nobody) can) "
    r"(tell|say|know|count|determine|identify|be sure|answer|confirm|be determined))\b"
)
_NEGATION = re.compile(
    r"\b(no|not|none|never|neither|cannot|without|\w+n't"
    r"|absent|missing|lack(s|ing)?|fails? to|instead of|rather than)\b"
)
# A yes or a no that is not asserted: "I would not say yes", "no or maybe".
_DENIED_OR_OFFERED = re.compile(r"(\bnot|n't|\bis no|\bor)( a| say)? [\"']?(yes|no)\W*$|^\W*(yes|no),? or\b")
_AFTERTHOUGHT = re.compile(r" (?:with|without|that|which|who|and|instead of|rather than) ")
_HAS_VERB = re.compile(r"\b(is|are|has|have|see|shows?|contains?)\b")
# "There is", "it isn't".
_SHORT_ANSWER = re.compile(r"(there|it|they|he|she) (is|are|does|do)( not|n't| none)?( one| any)?")
_PICTURE_WORDS = ("image", "picture", "photo", "photograph", "scene")
_FUNCTION_WORDS = """is are was were do does did can you i see seen be there a an the any in this that of it visible
shown present have has contain contains show shows depict include feature appear seem to here"""
_DENIAL_WORDS = "no not t don doesn isn aren cannot"
_MAX_LOOP_WORDS = 20  # The longest phrase that is recognised when a model repeats it endlessly.


def strip_thinking(reply: str) -> str:
    """Return the reply without its thinking, such as a `<think>` block. Thinking that never ends leaves nothing."""
    return _THINKING.sub("", reply).strip()


def extract_final_answer(reply: str) -> str:
    """Return the part of a reply that is its final answer, in lower case.

    For example, "<think>Red?</think> Final answer: Blue" gives "blue". Thinking that never ends gives "".
    """
    text = normalise_text(_strip_repeats(strip_thinking(reply)))
    if boxed := _BOXED.match(text):
        text = boxed[1] or boxed[2] or boxed[3] or ""
    text = _CONTROL_TOKEN.sub(" ", _json_answer(text)).strip()
    text = _UP_TO_FINAL_ANSWER.sub("", text)
    return " ".join(_deduplicate(_SENTENCE_BREAK.split(text)))


def _deduplicate(pieces: Sequence[str]) -> list[str]:
    """Return the pieces without repeats, including a last repeat that the token limit has cut short."""
    *earlier, last = pieces
    is_cut_repeat = any(piece.startswith(last) for piece in earlier)
    return [*dict.fromkeys(earlier if is_cut_repeat else pieces)]


def _strip_repeats(reply: str) -> str:
    """Return the reply on one line, without the lines or the phrase that a model repeats until it is stopped."""
    lines = [line for line in map(str.strip, reply.splitlines()) if line]
    if len(lines) > len({*lines}):
        lines = _deduplicate(lines)
    words = " ".join(lines).split()
    for period in range(1, min(_MAX_LOOP_WORDS, (len(words) - 1) // 2) + 1):
        is_periodic = words[period:-1] == words[: -period - 1]
        if is_periodic and words[-period - 1].startswith(words[-1].rstrip(".")):  # The last word may be cut short.
            return " ".join(words[:period])
    if len(lines) > 1 and lines[0].lower() in ("yes", "no", *_INFORMAL):  # Such a line is a sentence.
        lines[0] += "."
    elif all(re.fullmatch(r"[-*\s]*[^\W\d]+( [^\W\d]+)?", line) for line in lines):  # Such lines are a list.
        return ", ".join(lines)
    return " ".join(lines)


def _json_answer(text: str) -> str:
    """Return the field `answer` of a reply in JSON, or else the text. Fields that disagree give "".

    A `final_answer` or `short_answer` takes precedence. The reply is searched and not parsed, since it may be cut
    off, be in Python's syntax, or have prose around it.
    """
    fields = _JSON_ANSWER.findall(text)
    if not fields:
        return text
    values = {value for prefix, value in fields if prefix} or {value for _, value in fields}
    value = values.pop() if len(values) == 1 else ""
    unquoted = re.sub(r"""\\n|["\\\[\]]|(?<!\w)'|'(?!\w)""", " ", value)
    return _JSON_WORDS.get(value, unquoted)


def numbers_to_digits(text: str) -> str:
    """Return the text with "1,200" as "1200", and any number of several words or over twenty in digits."""

    def to_digits(match: re.Match[str]) -> str:
        if match[0] in NUMBERS:  # "One" may be a pronoun, so the caller decides.
            return match[0]
        thousands = rest = 0
        for word in re.split("[- ]", match[0]):
            if word == "thousand":
                thousands = 1000 * (rest or 1)
                rest = 0
            elif word == "hundred":
                rest = 100 * (rest or 1)
            else:
                rest += _TENS.get(word) or NUMBERS.get(word, 0)
        return str(thousands + rest)

    ungrouped = _GROUPED_DIGITS.sub(lambda match: match[0].replace(",", ""), text)
    return _SPELT_NUMBER.sub(to_digits, ungrouped)


def extract_total(text: str) -> str:
    """Return the text from its total on, if it works towards one: "2 + 3 = 5" gives "5". Large numbers get digits."""
    text = numbers_to_digits(text)
    total = _UP_TO_TOTAL.sub("", text)
    starts_with_count = re.match(rf"(\d|no\b|({'|'.join(NUMBERS)})\b)", total)
    return total if starts_with_count else text


def is_hedged(text: str) -> bool:
    """Return whether the first sentence expresses doubt, as "maybe" and "I cannot tell" do."""
    return bool(_HEDGE.search(_SENTENCE_BREAK.split(text)[0]))


def parse_yes_no(text: str, question: str) -> str | None:
    """Return "yes" or "no", or None if the text gives both or neither.

    It may give one as a word, or as a first sentence that affirms or denies all that the question asks.
    """
    text = re.sub(rf"\b({'|'.join(_INFORMAL)})\b,?", lambda match: f"{_INFORMAL[match[1]]},", text)
    if _DENIED_OR_OFFERED.search(text):
        return None
    # "No" counts only where it stands alone, and not in "no lamp".
    verdicts = set(re.findall(r"\byes\b|\bno(?=\s*(?:[,;/.!?*]|$|or\b|and\b))", text))
    opening = re.match(r"\W*(yes\b|no(?=\s*(?:\W\s|[,;/.!?*]|$|there\b|it\b)))", text)
    if opening:
        verdicts.add(opening[1])
    if len(verdicts) > 1 or (not opening and is_hedged(text)):
        return None
    if verdicts:
        return verdicts.pop()
    return _implied_yes_no(_SENTENCE_BREAK.split(text)[0].strip(" .!*\"'"), question)


def _implied_yes_no(sentence: str, question: str) -> str | None:
    """Return the "yes" or "no" that a sentence implies, as "There is no lamp" does for "Is there a lamp?"."""
    asked_about = _content_words(question)
    is_existential = bool(re.match(r"(is|are) there (?!.*\b(or|more|fewer|less)\b)", normalise_text(question)))

    def answers_question(clause: str) -> bool:
        mentioned = _content_words(clause)
        if _SHORT_ANSWER.fullmatch(clause) or (asked_about and asked_about <= mentioned):
            return True
        if not (is_existential and _NEGATION.search(clause)):
            return False
        # A wider denial answers it too: where there is no oven at all, there is none in the kitchen.
        denied = mentioned - _content_words(_DENIAL_WORDS)
        return bool(denied) and denied <= asked_about

    clauses = [*filter(answers_question, re.split(r",|;| but | although | though ", sentence))]
    if (
        len(clauses) != 1
        or " or " in clauses[0]
        or sentence.endswith("?")
        or _NEGATION.search(normalise_text(question))
    ):
        return None
    statement = clauses[0]
    # In "there is an oven with no door", what follows the statement denies something else.
    for match in _AFTERTHOUGHT.finditer(statement):
        start = statement[: match.start()]
        if _HAS_VERB.search(start) and asked_about <= _content_words(start):
            statement = start
            break
    return "no" if _NEGATION.search(statement) else "yes"


def _content_words(text: str) -> set[str]:
    """Return the words that say what the text is about, each as `noun_of` gives it."""
    words = {*as_words(text).split()} - {*_FUNCTION_WORDS.split()}
    return {noun_of(word) for word in words if not _means_the_picture(word)}


def _means_the_picture(word: str) -> bool:
    """Return whether a word is "image" or the like. An unknown word may be one edit off, as POPE's "imange" is."""
    max_edits = 0 if noun_of(word) in known_words().nouns else 1
    return any(OSA.distance(word, picture_word) <= max_edits for picture_word in _PICTURE_WORDS)


def parse_option(text: str, choices: Sequence[str]) -> int | None:
    """Return the index of the one option that the text names, by its letter or else by its words.

    Return None if the text names several or none, or is hedged.
    """
    options = _options_by_letter(text, len(choices)) or _options_by_words(text, choices)
    return options.pop() if len(options) == 1 and not is_hedged(text) else None


def _options_by_letter(text: str, option_count: int) -> set[int]:
    """Return the options whose letter stands alone in the text, and not after "not"."""
    letters = ascii_lowercase[:option_count]
    options = set()
    for match in re.finditer(rf"(?<![\w'-])(?<!not )(?<!not \()([{letters}])(?![\w'-])(?!\.\w)", text):
        # "A" and "I" are words too, so they need a context that only a letter has.
        if (
            match[1] not in "ai"
            or re.match(r"\s*([^\w\s]|$|or\b|and\b|is\b)", text[match.end() :])
            or text[: match.start()].endswith(("option ", "choice "))
        ):
            options.add(letters.index(match[1]))
    return options


def _options_by_words(text: str, choices: Sequence[str]) -> set[int]:
    """Return the options whose words are in the text, unless they are denied or are part of a longer option there."""
    without_denials = re.sub(r"(\bnot|n't|\bis no|\bare no) (an? |the )?\w+", "", text)
    padded_text = f" {as_words(without_denials)} "
    phrases = [f" {comparable_text(choice)} " for choice in choices]
    mentioned = [phrase for phrase in phrases if phrase in padded_text]
    return {
        i
        for i, phrase in enumerate(phrases)
        if choices[i] and phrase in mentioned and not any(phrase != other and phrase in other for other in mentioned)
    }
