"""Which objects a question asks about, for the breakdowns by object and by the object's presence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from neuro_sym_vqa.english.content_words import COCO_SYNONYMS
from neuro_sym_vqa.evaluation import written_programs
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.refusals import short_phrases
from neuro_sym_vqa.evaluation.skills import skill_of_step
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.operations import OPERATIONS
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.words import as_words, noun_of

PRESENT, ABSENT = "present", "absent"

_PRONOUNS = ("he", "she", "it", "they")
_IS_THERE = re.compile(r"\s*(is|are) there (an?|any) (?!.*\b(more|fewer|less|equal|same|or)\b)", re.IGNORECASE)


def presence_label(case: Case) -> str | None:
    """Return `PRESENT` or `ABSENT` for a question that only asks whether an object is there, and else None."""
    if case.program and case.program.is_written:
        asks_for_presence = written_programs.asks_for_presence(case.program)
    elif case.program:
        *steps, last_step = case.program.steps
        only_filters = all(step.operation in ("scene", "filter") for step in steps)
        asks_for_presence = last_step.operation == "exist" and only_filters
    else:
        asks_for_presence = bool(_IS_THERE.match(case.question.text))
    return {"yes": PRESENT, "no": ABSENT}.get(case.question.answer or "") if asks_for_presence else None


def objects_asked_about(cases: Sequence[Case]) -> list[set[str]]:
    """Return the names of the objects that each question counts, searches for or describes.

    An object is named in the questions' own words if they all use the same, as with "tv" or "potted plant".
    """
    programs = {case.question.text: case.program for case in cases}
    subjects_by_text = {
        text: dict(_subjects(program, len(program.steps) - 1, text)) if program else {}
        for text, program in programs.items()
    }
    subjects_by_case = [{} if case.has_false_premise else subjects_by_text[case.question.text] for case in cases]
    wordings_by_noun = defaultdict(set)
    for subjects in subjects_by_case:
        for noun, wording in subjects.items():
            wordings_by_noun[noun].add(wording)
    names = {noun: wordings.pop() if len(wordings) == 1 else noun for noun, wordings in wordings_by_noun.items()}
    return [{names[noun] for noun in subjects} for subjects in subjects_by_case]


def _subjects(program: Program, step_index: int, text: str, modifier: str = "") -> Iterator[tuple[str, str]]:
    """Yield the noun that each branch of the program selects last, with the question's words for it."""
    step = program.steps[step_index]
    if program.is_written:
        yield from ((noun, noun) for noun in written_programs.nouns_of(program))
    elif step.function == f"filter_{program.vocabulary.noun}":
        noun = step.arguments[1]
        if noun not in _PRONOUNS:
            yield noun, _wording_in_text(noun, modifier, text)
    elif step.operation == "union" or Type.OBJECTS not in OPERATIONS[step.operation].inputs:
        for branch in step.inputs:
            yield from _subjects(program, branch, text)
    elif step.source is not None:
        # An adjective of no known attribute may be part of the name, as "potted" is.
        adjective = step.arguments[1] if skill_of_step(step) == "filter_other" else ""
        yield from _subjects(program, step.source, text, adjective)


def _wording_in_text(noun: str, modifier: str, text: str) -> str:
    """Return the longest phrase of the text that means the noun, with the modifier if that stands right before it."""
    words = as_words(text)

    def means_the_noun(phrase: str) -> bool:
        return noun_of(COCO_SYNONYMS.get(phrase, phrase)) == noun_of(noun)

    phrase = max(filter(means_the_noun, short_phrases(words)), key=len, default=noun)
    return f"{modifier} {phrase}" if modifier and f"{modifier} {phrase}" in words else phrase
