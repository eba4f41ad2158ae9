"""A program's steps in English: `describe_action` words what a step does, and `describe_result` its result.

For the third step of "How many red cubes are there?", they give "of those, keep the cubes" and "red cube".
`result_phrases` builds the descriptions that both use.
"""

import re

from neuro_sym_vqa.logic.reader import parse_expression
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.logic.verbalizer import in_english
from neuro_sym_vqa.programs.noun_phrases import NounPhrase, with_plural_verb
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.result_phrases import RANKING_OPERATIONS, ResultPhrases, attribute_words

_PREMISES = ("unique", "some", "exactly")
_SET_ACTIONS = {
    "union": "take {0:the} together with {1}",
    "difference": "take {0:the}, leaving out {1}",
    "otherwise": "take {0:the}, or failing that {1}",
}


def describe_result(program: Program, index: int) -> str:
    """Return the result of a step as a phrase, such as "the red cube left of the sphere" or "there is a dog".

    Objects get an article only if the step says how many there are. Otherwise they are a bare singular: "red cube".
    """
    if program.is_written:
        return describe_action(program, index)
    step = program.steps[index]
    phrases = ResultPhrases(program)
    if step.output is not Type.OBJECTS:
        return phrases.value(index)
    objects = phrases.objects(index)
    is_counted = step.operation in ("unique", "exactly") or (objects.count or 0) > 1
    return f"{objects:the}" if is_counted else str(objects)


def describe_action(program: Program, index: int) -> str:
    """Return what a step does as an instruction, such as "keep the cups". "Those" and "it" mean the step before."""
    step = program.steps[index]
    if program.is_written:
        return in_english(parse_expression(step.arguments[0]))
    narrator = _Narrator(program, index)
    return narrator.selection() if step.output is Type.OBJECTS else narrator.computation()


class _Narrator:
    """Words the action of one step."""

    def __init__(self, program: Program, index: int) -> None:
        self._program = program
        self._index = index
        self._step: Step = program.steps[index]
        self._phrases = ResultPhrases(program)

    def _follows(self, source: int | None) -> bool:
        """Return whether `source` is the step just before this one, and is shown, so that a pronoun can refer to it."""
        return source == self._index - 1 and self._program.steps[self._index - 1].operation != "scene"

    def _mention(self, source: int) -> str:
        """Return "it" or "those" for the objects of the step before, and else their description."""
        objects = self._phrases.objects(source)
        if self._follows(source):
            return "it" if objects.is_single else "those"
        return f"{objects:the}"

    def selection(self) -> str:
        """Return the action of a step that gives objects."""
        operation, _, inputs = self._step
        if operation == "scene":
            return "take all things"
        if operation in _PREMISES:
            return self._premise()
        if operation in _SET_ACTIONS:
            if operation == "union" and inputs[0] == inputs[1]:  # It stands where a premise was dropped.
                return f"keep {self._mention(inputs[0])}, however many there are"
            first, second = map(self._phrases.objects, inputs)
            return _SET_ACTIONS[operation].format(
                first, f"{second:the}" if second.is_single else self._mention(inputs[1])
            )
        if operation == "intersect":
            kept = self._phrases.objects(inputs[0])
            among = "those" if self._follows(inputs[1]) else f"{self._phrases.objects(inputs[1]):the}"
            return f"keep {kept:the} {'if it is' if kept.is_single else 'that are'} among {among}"
        if operation == "sole":
            return f"keep {self._mention(inputs[0])} only if there is exactly one"
        return self._narrowing()

    def _premise(self) -> str:
        """Return the action of a step that checks how many objects there are."""
        operation, arguments, (source,) = self._step
        if operation == "some" or (operation == "unique" and self._program.vocabulary.partial_objects):
            quantity, is_plural = "at least one", False
        else:
            is_plural = operation == "exactly" and arguments[0] != "1"
            quantity = f"exactly {arguments[0]}" if is_plural else "exactly one"
        check = f"check that there {'are' if is_plural else 'is'} {quantity}"
        if self._follows(source):
            return check
        objects = self._phrases.objects(source)
        if objects.is_plural_only:
            return f"{check} of {objects:the}"
        return f"{check} {objects:plural}" if is_plural else f"{check} {objects}"

    def _narrowing(self) -> str:
        """Return the action of a step that keeps some of the objects of its first input, or of the whole scene."""
        step, phrases = self._step, self._phrases
        source = phrases.narrowed_input(step)
        before = NounPhrase() if source is None else phrases.objects(source)
        after = phrases.objects(self._index)
        if source is not None and before.is_single:
            return f"keep {self._mention(source)} if it {after.predicate_about(before)}"
        if not self._follows(source):
            return f"keep {after:the}"

        added = phrases.narrow(NounPhrase(), self._index)  # what this step alone says
        if step.operation in RANKING_OPERATIONS and added.superlative:
            return re.sub(r" things?\b", "", f"keep {added:the}", count=1)
        if added.adjectives:
            return f"keep the {added.adjectives[0][1]} ones"
        if not added.modifiers:
            return f"of those, keep {added:the}"
        if added.is_single:
            return f"keep the one {added.modifiers[0]}"
        kept = f"the {added.count}" if added.count else "those"
        return f"keep {kept} {with_plural_verb(added.modifiers[0])}"

    def computation(self) -> str:
        """Return the action of a step that gives a truth value, a number or a word."""
        operation, arguments, inputs = self._step
        if operation == "count":
            return f"count {self._mention(inputs[0])}"
        if operation == "exist" and self._follows(inputs[0]) and not self._phrases.objects(inputs[0]).is_single:
            return "ask if there are any of those"
        if operation == "query" and self._follows(inputs[0]):
            owner = "its" if self._phrases.objects(inputs[0]).is_single else "their"
            return f"read {owner} {attribute_words(arguments[0])}"
        if operation == "listed":
            return f"list {self._mention(inputs[0])}"
        if operation == "number":
            return f"take the number {arguments[0]}"
        if operation == "value":
            return f'take the word "{arguments[1]}"'
        if operation == "choose":
            return f'say "{arguments[0]}" or "{arguments[1]}", whichever holds'
        if operation == "not":
            return "say the opposite"
        if self._step.output is Type.TRUTH:
            return f"ask if {self._phrases.value(self._index)}"
        return f"{'read' if operation == 'query' else 'take'} {self._phrases.value(self._index)}"
