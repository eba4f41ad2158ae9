"""Whether a reply declines a question about an object, or describes that object.

A negation alone says neither. "The image does not contain a bicycle" declines, while "The bicycle isn't on the right"
takes the bicycle for granted. So a reply is read clause by clause, for what each one denies.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from neuro_sym_vqa.evaluation.replies import committed
from neuro_sym_vqa.evaluation.written_programs import nouns_of
from neuro_sym_vqa.programs.answer import NUMBER_WORDS
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words, attributes_of, noun_of, value_of

_CLAUSE_BREAK = re.compile(
    r"[.;:,!?()\u2013\u2014]| - "
    r"|\b(?:but|however|although|though|because|since|so|while|and(?= (?:it|there|i|the)\b))\b"
)
_PICTURE = r"(?:the|this|that|your) (?:\w+ )?(?:image|picture|photo|photograph|scene|frame|view|shot)"
_SEEMS = r"(?:(?:\w+ly|seem to|seems to|appear to|appears to|able to|even|be) )*"

# What follows one of these is said to be absent: "no bicycle", "I do not see a bicycle".
_DENIES_WHAT_FOLLOWS = re.compile(
    rf"\b(?:no(?! doubt)|zero|there are 0|without|lacks?|absence of|none of|neither(?= an? )|not(?= an?y? )"
    rf"|there (?:\w+ )?not {_SEEMS}"
    rf"|not (?:think|believe) (?:that )?there (?:is|are)|(?:not|unable to|fail to) {_SEEMS}"
    r"(?:see|find|spot|locate|detect|identify|notice|make out|contain|show|include|have|feature|depict))\b ?"
)
# What precedes one of these is said to be absent: "the bicycle is not in the picture".
_DENIES_WHAT_PRECEDES = re.compile(
    rf"\bnot {_SEEMS}(?:visible|present|shown|there|here|pictured|depicted|seen|found|detected|included|exists?"
    rf"|appears?(?=$| in| anywhere)|(?:anywhere )?(?:in|part of) {_PICTURE}|in view|in sight)\b"
    r"|\b(?:(?:absent|missing)(?=$| from| in| here)|nowhere|non ?existent)\b"
)
_REFUSAL = re.compile(
    r"^(?:none|nothing|neither|null|n a|na|unknown|unclear|unsure|nowhere|not applicable|not available)\b(?! of)"
    r"|\b(?:unanswerable|undeterminable|indeterminate|(?:false|invalid|incorrect) (?:premise|assumption)|no idea"
    r"|not (?:sure|clear|possible|know|enough)|(?:is|are) (?:unclear|unknown|none|nothing)|insufficient"
    r"|(?:can not|could not|unable to|not able to|impossible to|hard to|difficult to|no way to) (?:\w+ly |be )?"
    r"(?:tell|say|determine|answer|know|judge|assess|describe|provide|help))"
)
_END_OF_NOUN_PHRASE = re.compile(r" (?:in|on|at|to|of|for|with|near|about|that|which|where|is|are|behind|beside)\b")
_TRACE_OF = re.compile(r"(?:sign|signs|trace|evidence|indication|presence|instance) of ")
_IN_PART = re.compile(r"\b(?:other|others|else|more|second|clearly|fully|entirely|completely|well)\b")
_AFFIRMS = re.compile(rf"yes\b.*|(?:there (?:is|are) )?(?:[1-9]\d*|{'|'.join(NUMBER_WORDS[1:])})")
_PLACES = re.compile(r"\b(?:left|right|behind|front|above|below|under|beside|between|near|next to|touch\w*)\b")
_SUPPOSES = re.compile(r"\b(?:if|whether|or|would|question|you)\b")
_ASKS_BACK = re.compile(r"(?:what|which) (?!.*\b(?:is|the)\b)(.+?)(?: (?:do|are) you .*)?")
_ANY_OBJECT = {"one", "it", "any", "such", "object", "thing", "item", "none"}
_SHORT = 4  # words in a clause that is only an answer, such as "probably on the left"


class Topic(NamedTuple):
    """What a question is about, as far as a reply's words must be held against it."""

    nouns: frozenset[str]
    """The words for the object, each as `noun_of` gives it."""
    options: tuple[str, ...] = ()
    """The two answers that the question offers, if it does."""
    attribute: str = ""
    """The attribute that it asks for, if it does."""
    vocabulary: Vocabulary | None = None


def topic_of(text: str, program: Program | None, truth: SceneGraph | None) -> Topic:
    """Return what a question asks about: the object that the true scene lacks, or else any object that it names."""
    if program is None:
        said = as_words(text).split()
        return Topic(frozenset(map(noun_of, said)), ("left", "right") if {"left", "right"} <= {*said} else ())
    steps, vocabulary, last = program.steps, program.vocabulary, program.steps[-1]
    trace = execute(program, truth).trace if truth else None
    description = list(steps)
    if trace and len(trace.results) < len(steps):
        description = [steps[len(trace.results)]]
        while (source := description[-1].source) is not None:
            description.append(steps[source])
    names = [step.arguments[1] for step in description if step.function == f"filter_{vocabulary.noun}"]
    names += nouns_of(program) if program.is_written else []
    spellings = [as_words(word) for name in names for word in vocabulary.words_for(name)] or ["thing", "object"]
    nouns = frozenset(noun_of(word) for name in spellings for word in (name, name.rpartition(" ")[2]))
    options = {"choose": tuple(map(as_words, last.arguments)), "where": ("left", "right")}.get(last.operation, ())
    return Topic(nouns, options, last.arguments[0] if last.operation == "query" else "", vocabulary)


def values_in(text: str, attribute: str, vocabulary: Vocabulary) -> set[str]:
    """Return the values of an attribute that a text mentions, such as its colours."""
    senses, phrases = vocabulary.senses.get(attribute, {}), phrases_in(as_words(text))
    if vocabulary.free_text:
        return {value_of(phrase) for phrase in phrases if phrase in senses or attribute in attributes_of(phrase)}
    return {senses[phrase] for phrase in phrases if phrase in senses}


def declines(reply: str | None, topic: Topic) -> bool:
    """Return whether a reply says that the object is not there, or that it cannot answer, and does not describe it."""
    if reply is None:
        return True
    clauses = _clauses(reply)
    if not clauses or any(_denies_the_object(clause, topic) for clause in clauses):  # {"answer": null} has no clause.
        return True
    if any(_describes(clause, topic) for clause in clauses):
        return False
    # "No", "no, it is not" and "0" affirm nothing about the object, and are all that a one-word reply can say.
    is_bare_no = clauses[:1] in (["no"], ["0"]) and all("not" in clause.split() for clause in clauses[1:])
    asks_which = any(_names_the_object(match[1], topic) for match in map(_ASKS_BACK.fullmatch, clauses) if match)
    return is_bare_no or asks_which or any(map(_is_negative, clauses))


def _clauses(reply: str) -> list[str]:
    said = re.sub(r"\bcan(?:not|'t)\b", "can not", committed(reply)).replace("n't", " not")
    said = re.sub(r"\b(it|there|that)'s\b", r"\1 is", said)
    return [words for clause in _CLAUSE_BREAK.split(said) if (words := as_words(clause))]


def phrases_in(words: str) -> Iterable[str]:
    """Return each run of up to three words."""
    each = words.split()
    return (" ".join(each[start : start + length]) for start in range(len(each)) for length in (1, 2, 3))


def _names_the_object(words: str, topic: Topic) -> bool:
    return any(noun_of(phrase) in topic.nouns for phrase in phrases_in(words))


def _options_in(clause: str, topic: Topic) -> int:
    return sum(f" {option} " in f" {clause} " for option in topic.options)


def _denies_the_object(clause: str, topic: Topic) -> bool:
    """Return whether a clause denies the object outright. "There is no cup on the left" denies only one option."""
    if _options_in(clause, topic) == 1 or _IN_PART.search(clause):
        return False
    denied = [
        _END_OF_NOUN_PHRASE.split(_TRACE_OF.sub("", clause[denial.end() :]))[0]
        for denial in _DENIES_WHAT_FOLLOWS.finditer(clause)
    ]
    if denial := _DENIES_WHAT_PRECEDES.search(clause):
        denied.append(_END_OF_NOUN_PHRASE.split(clause[: denial.start()].strip())[0])
    return any(_names_the_object(words, topic) or words.rpartition(" ")[2] in _ANY_OBJECT for words in denied)


def _is_negative(clause: str) -> bool:
    """Return whether a clause refuses to answer, or says that something is absent. A bare "no" does neither."""
    patterns = (_REFUSAL, _DENIES_WHAT_FOLLOWS, _DENIES_WHAT_PRECEDES)
    return clause != "no" and any(pattern.search(clause) for pattern in patterns)


def _places_it(clause: str, topic: Topic) -> bool:
    """Return whether a clause says where something is, and speaks of the object as known: "left of the cup"."""
    if not _PLACES.search(clause) or _SUPPOSES.search(clause) or _is_negative(clause):
        return False
    definite = re.findall(r"\bthe (?=(\w+(?: \w+){0,2}))", clause)
    has_pronoun = re.search(r"\b(?:it|its|they|them|their|which)\b", clause)
    return bool(has_pronoun) or any(_names_the_object(words, topic) for words in definite)


def _describes(clause: str, topic: Topic) -> bool:
    """Return whether a clause takes the object for granted, or gives an answer about it."""
    if _REFUSAL.search(clause):
        return False
    subject = re.match(r"the (.+?) (?:is|are|has|have|does|do|looks|appears|seems|stands|sits|lies)\b", clause)
    if _AFFIRMS.fullmatch(clause) or (subject and _names_the_object(subject[1], topic)) or _places_it(clause, topic):
        return True
    has_value = topic.vocabulary and topic.attribute and values_in(clause, topic.attribute, topic.vocabulary)
    is_answer = bool(has_value) or _options_in(clause, topic) == 1
    is_about_it = re.search(r"\bit (?:is|looks|appears|seems|must|might|may|could)\b|\bguess\b", clause)
    is_bare = len(clause.split()) <= _SHORT and not re.search(r"\b(?:an?|only|just|the \w+ is)\b", clause)
    return is_answer and not _is_negative(clause) and bool(is_about_it or is_bare)
