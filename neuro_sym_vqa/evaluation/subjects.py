"""Which object a question asks about, and whether it is one that asks for that object's presence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from neuro_sym_vqa.english.content_words import COCO_SYNONYMS
from neuro_sym_vqa.evaluation import written_programs
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.refusals import phrases_in
from neuro_sym_vqa.evaluation.skills import skill
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.operations import OPERATIONS
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.words import as_words, noun_of

PRESENT, ABSENT = "present", "absent"

_PRONOUNS = ("he", "she", "it", "they")
_IS_THERE = re.compile(r"\s*(is|are) there (an?|any) (?!.*\b(more|fewer|less|equal|same|or)\b)", re.IGNORECASE)


def presence(case: Case) -> str | None:
    """Return whether the object is present or absent, for a question that only asks whether it is there."""
    if case.program and case.program.is_written:
        asks = written_programs.asks_for_presence(case.program)
    elif case.program:
        *steps, last = case.program.steps
        asks = last.operation == "exist" and all(step.operation in ("scene", "filter") for step in steps)
    else:
        asks = bool(_IS_THERE.match(case.question.text))
    return {"yes": PRESENT, "no": ABSENT}.get(case.question.answer or "") if asks else None


def objects_asked_about(cases: Sequence[Case]) -> list[set[str]]:
    """Return the names of the objects that each question counts, looks for or describes.

    An object goes by the questions' own words where they all agree, as with "tv" or "potted plant".
    """
    programs = {case.question.text: case.program for case in cases}
    subjects = {text: dict(_subjects(own, len(own.steps) - 1, text)) if own else {} for text, own in programs.items()}
    asked = [{} if case.has_false_premise else subjects[case.question.text] for case in cases]
    wordings = defaultdict(set)
    for own in asked:
        for noun, wording in own.items():
            wordings[noun].add(wording)
    names = {noun: own.pop() if len(own) == 1 else noun for noun, own in wordings.items()}
    return [{names[noun] for noun in own} for own in asked]


def _subjects(program: Program, place: int, text: str, modifier: str = "") -> Iterator[tuple[str, str]]:
    """Yield the noun that each branch of the program selects last, with the question's words for it."""
    step = program.steps[place]
    if program.is_written:
        yield from ((noun, noun) for noun in written_programs.nouns_of(program))
    elif step.function == f"filter_{program.vocabulary.noun}":
        if (noun := step.arguments[1]) not in _PRONOUNS:
            yield noun, _as_written(noun, modifier, text)
    elif step.operation == "union" or Type.OBJECTS not in OPERATIONS[step.operation].inputs:
        for branch in step.inputs:
            yield from _subjects(program, branch, text)
    elif step.source is not None:
        yield from _subjects(program, step.source, text, step.arguments[1] if skill(step) == "filter_other" else "")


def _as_written(noun: str, modifier: str, text: str) -> str:
    """Return the longest phrase of the text that means the noun, with the modifier if that stands right before it."""
    said = as_words(text)

    def means_it(phrase: str) -> bool:
        return noun_of(COCO_SYNONYMS.get(phrase, phrase)) == noun_of(noun)

    phrase = max(filter(means_it, phrases_in(said)), key=len, default=noun)
    return f"{modifier} {phrase}" if modifier and f"{modifier} {phrase}" in said else phrase
