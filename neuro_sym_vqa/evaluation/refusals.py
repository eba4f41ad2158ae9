"""Refusal detection: whether a reply declines a question about an object, or describes that object.

A negation alone says neither. "The image does not contain a bicycle" declines, while "The bicycle isn't on the right"
takes the bicycle for granted. So a reply is read clause by clause, for what each one denies.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from neuro_sym_vqa.evaluation.replies import extract_final_answer
from neuro_sym_vqa.evaluation.written_programs import nouns_of
from neuro_sym_vqa.programs.answer import NUMBER_WORDS
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words, attributes_of, canonical_value, noun_of

_CLAUSE_BREAK = re.compile(
    r"[.;:,!?()\u2013\u2014]| - "
    r"|\b(?:but|however|although|though|because|since|so|while|and(?= (?:it|there|i|the)\b))\b"
)
_PICTURE = r"(?:the|this|that|your) (?:\w+ )?(?:image|picture|photo|photograph|scene|frame|view|shot)"
# Words that may stand between a negation and its verb: "does not appear to contain".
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
# The reply says that it cannot answer: "unknown", "I can not tell".
_REFUSAL = re.compile(
    r"^(?:none|nothing|neither|null|n a|na|unknown|unclear|unsure|nowhere|not applicable|not available)\b(?! of)"
    r"|\b(?:unanswerable|undeterminable|indeterminate|(?:false|invalid|incorrect) (?:premise|assumption)|no idea"
    r"|not (?:sure|clear|possible|know|enough)|(?:is|are) (?:unclear|unknown|none|nothing)|insufficient"
    r"|(?:can not|could not|unable to|not able to|impossible to|hard to|difficult to|no way to) (?:\w+ly |be )?"
    r"(?:tell|say|determine|answer|know|judge|assess|describe|provide|help))"
)
_END_OF_NOUN_PHRASE = re.compile(r" (?:in|on|at|to|of|for|with|near|about|that|which|where|is|are|behind|beside)\b")
_SIGN_OF = re.compile(r"(?:sign|signs|trace|evidence|indication|presence|instance) of ")
# "No other bicycle" and "not fully visible" do not deny the object itself.
_PARTIAL_DENIAL = re.compile(r"\b(?:other|others|else|more|second|clearly|fully|entirely|completely|well)\b")
# A yes, or a count above zero.
_AFFIRMS = re.compile(rf"yes\b.*|(?:there (?:is|are) )?(?:[1-9]\d*|{'|'.join(NUMBER_WORDS[1:])})")
_SPATIAL_WORDS = re.compile(r"\b(?:left|right|behind|front|above|below|under|beside|between|near|next to|touch\w*)\b")
_HYPOTHETICAL = re.compile(r"\b(?:if|whether|or|would|question|you)\b")
# "What bicycle?", "Which bicycle do you mean?"
_ASKS_BACK = re.compile(r"(?:what|which) (?!.*\b(?:is|the)\b)(.+?)(?: (?:do|are) you .*)?")
_ANY_OBJECT = {"one", "it", "any", "such", "object", "thing", "item", "none"}
_MAX_BARE_ANSWER_WORDS = 4  # A clause this short may be only an answer, such as "probably on the left".


class Topic(NamedTuple):
    """What a question is about, as far as is needed to read a reply to it.

    Attributes:
        nouns: The words for the object, each as `noun_of` gives it.
        options: The two answers that the question offers, if it does.
        attribute: The attribute that it asks for, if it does.
        vocabulary: The vocabulary that has that attribute's values.
    """

    nouns: frozenset[str]
    options: tuple[str, ...] = ()
    attribute: str = ""
    vocabulary: Vocabulary | None = None


def question_topic(text: str, program: Program | None, truth: SceneGraph | None) -> Topic:
    """Return what a question asks about: the object that the true scene lacks, or else any object that it names."""
    if program is None:
        words = as_words(text).split()
        return Topic(frozenset(map(noun_of, words)), ("left", "right") if {"left", "right"} <= {*words} else ())
    last_step = program.steps[-1]
    options: tuple[str, ...] = ()
    if last_step.operation == "choose":
        options = tuple(map(as_words, last_step.arguments))
    elif last_step.operation == "where":
        options = ("left", "right")
    attribute = last_step.arguments[0] if last_step.operation == "query" else ""
    return Topic(_topic_nouns(program, truth), options, attribute, program.vocabulary)


def _topic_nouns(program: Program, truth: SceneGraph | None) -> frozenset[str]:
    """Return the nouns of the description that fails on the true scene, or else all the program's, with synonyms."""
    steps, vocabulary = program.steps, program.vocabulary
    trace = execute(program, truth).trace if truth else None
    description = list(steps)
    if trace and len(trace.results) < len(steps):
        failed_step = steps[len(trace.results)]
        description = [failed_step]
        while (source := description[-1].source) is not None:
            description.append(steps[source])
    names = [step.arguments[1] for step in description if step.function == f"filter_{vocabulary.noun}"]
    if program.is_written:
        names += nouns_of(program)
    spellings = [as_words(word) for name in names for word in vocabulary.words_for(name)] or ["thing", "object"]
    head_words = [spelling.rpartition(" ")[2] for spelling in spellings]  # "light" for "traffic light"
    return frozenset(map(noun_of, spellings + head_words))


def mentioned_values(text: str, attribute: str, vocabulary: Vocabulary) -> set[str]:
    """Return the values of an attribute that a text mentions, such as its colours."""
    senses = vocabulary.senses.get(attribute, {})
    phrases = short_phrases(as_words(text))
    if vocabulary.free_text:
        return {canonical_value(phrase) for phrase in phrases if phrase in senses or attribute in attributes_of(phrase)}
    return {senses[phrase] for phrase in phrases if phrase in senses}


def is_refusal(reply: str | None, topic: Topic) -> bool:
    """Return whether a reply says that the object is not there, or that it cannot answer, and does not describe it."""
    if reply is None:
        return True
    clauses = _split_clauses(reply)
    if not clauses or any(_denies_the_object(clause, topic) for clause in clauses):  # {"answer": null} has no clause.
        return True
    if any(_describes_the_object(clause, topic) for clause in clauses):
        return False
    # "No", "no, it is not" and "0" affirm nothing about the object, and are all that a one-word reply can say.
    is_bare_no = clauses[0] in ("no", "0") and all("not" in clause.split() for clause in clauses[1:])
    asks_which = any(_names_the_object(match[1], topic) for match in map(_ASKS_BACK.fullmatch, clauses) if match)
    return is_bare_no or asks_which or any(map(_is_negative, clauses))


def _split_clauses(reply: str) -> list[str]:
    """Return the clauses of a reply's final answer, as plain words with the contractions written out."""
    text = re.sub(r"\bcan(?:not|'t)\b", "can not", extract_final_answer(reply)).replace("n't", " not")
    text = re.sub(r"\b(it|there|that)'s\b", r"\1 is", text)
    return [clause for clause in map(as_words, _CLAUSE_BREAK.split(text)) if clause]


def short_phrases(text: str) -> Iterable[str]:
    """Return each run of up to three words in a text."""
    words = text.split()
    return (" ".join(words[start : start + length]) for start in range(len(words)) for length in (1, 2, 3))


def _names_the_object(text: str, topic: Topic) -> bool:
    return any(noun_of(phrase) in topic.nouns for phrase in short_phrases(text))


def _count_options(clause: str, topic: Topic) -> int:
    return sum(f" {option} " in f" {clause} " for option in topic.options)


def _denies_the_object(clause: str, topic: Topic) -> bool:
    """Return whether a clause denies the object outright. "There is no cup on the left" denies only one option."""
    if _count_options(clause, topic) == 1 or _PARTIAL_DENIAL.search(clause):
        return False
    denied_phrases = [
        _END_OF_NOUN_PHRASE.split(_SIGN_OF.sub("", clause[denial.end() :]))[0]
        for denial in _DENIES_WHAT_FOLLOWS.finditer(clause)
    ]
    if denial := _DENIES_WHAT_PRECEDES.search(clause):
        denied_phrases.append(_END_OF_NOUN_PHRASE.split(clause[: denial.start()].strip())[0])
    return any(
        _names_the_object(phrase, topic) or phrase.rpartition(" ")[2] in _ANY_OBJECT for phrase in denied_phrases
    )


def _is_negative(clause: str) -> bool:
    """Return whether a clause refuses to answer, or says that something is absent. A bare "no" does neither."""
    patterns = (_REFUSAL, _DENIES_WHAT_FOLLOWS, _DENIES_WHAT_PRECEDES)
    return clause != "no" and any(pattern.search(clause) for pattern in patterns)


def _locates_the_object(clause: str, topic: Topic) -> bool:
    """Return whether a clause says where something is, and speaks of the object as known: "left of the cup"."""
    if not _SPATIAL_WORDS.search(clause) or _HYPOTHETICAL.search(clause) or _is_negative(clause):
        return False
    definite_phrases = re.findall(r"\bthe (?=(\w+(?: \w+){0,2}))", clause)
    has_pronoun = re.search(r"\b(?:it|its|they|them|their|which)\b", clause)
    return bool(has_pronoun) or any(_names_the_object(phrase, topic) for phrase in definite_phrases)


def _describes_the_object(clause: str, topic: Topic) -> bool:
    """Return whether a clause takes the object for granted, or gives an answer about it."""
    if _REFUSAL.search(clause):
        return False
    subject = re.match(r"the (.+?) (?:is|are|has|have|does|do|looks|appears|seems|stands|sits|lies)\b", clause)
    is_the_subject = subject and _names_the_object(subject[1], topic)
    if _AFFIRMS.fullmatch(clause) or is_the_subject or _locates_the_object(clause, topic):
        return True
    has_value = topic.vocabulary and topic.attribute and mentioned_values(clause, topic.attribute, topic.vocabulary)
    is_answer = bool(has_value) or _count_options(clause, topic) == 1
    is_about_it = re.search(r"\bit (?:is|looks|appears|seems|must|might|may|could)\b|\bguess\b", clause)
    is_short = len(clause.split()) <= _MAX_BARE_ANSWER_WORDS
    is_bare = is_short and not re.search(r"\b(?:an?|only|just|the \w+ is)\b", clause)
    return is_answer and not _is_negative(clause) and bool(is_about_it or is_bare)
