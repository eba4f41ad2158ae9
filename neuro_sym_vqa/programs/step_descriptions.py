"""Putting a program's steps back into English."""

import re

from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.logic.reader import read
from neuro_sym_vqa.logic.relations import WHERE
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.logic.verbalizer import in_english
from neuro_sym_vqa.programs.operations import OPERATIONS
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.words import plural

_RELATIONS = {"left": "left of", "right": "right of", "front": "in front of"}
_ORDER, _OTHER = {"size": 0, "color": 1, "material": 3, "shape": 4, NAME: 5}, 2
_MOST = {"left": "leftmost", "right": "rightmost", "front": "nearest", "behind": "farthest", "middle": "most central"}
_MOST |= {"large": "largest", "small": "smallest"}
_EVERYTHING = "the things"
_MAX_DEPTH = 8  # steps can be shared, so a full phrase could be exponentially long


# As `Operation.phrase`, for a step that is read on its own.
_ACTIONS = {
    "scene": "take all things",
    "filter": "keep the {1} ones{2:of}",
    "exclude": "keep those{1:of} that are not {0}",
    "region": "keep those{1:of} toward the {0}",
    "unique": "check that {0} are just one",
    "some": "check that there is one{0:of}",
    "relate": "keep those{1:of} {0} {2:named}",
    "relate_all": "take what is {0} all of {1}",
    "same": "keep those{1:of} with the {0} of {2:named}",
    "union": "take {0:named} with {1:named}",
    "intersect": "keep {0:named} that are among {1}",
    "difference": "take {0:named} without {1}",
    "otherwise": "take {0:named}, or failing that {1:named}",
    "nearest": "keep those{1:of} nearest to {2:named}",
    "exactly": "check that {1} are just {0}",
    "such_that": "keep those{2:of} {0}",
    "count": "count {0}",
    "exist": "ask if there are any of {0}",
    "all": "ask if all of {0:named} are among {1}",
    "verify": "ask if that holds of {2:named}",
    "query": "read the {0} of {1}",
    "number": "take the number {0}",
    "choose": "say {0} or {1}, whichever holds",
    "not": "say the opposite",
}
_FROM_SCENE = {"relate": "take what is {0} {1}", "same": "take what has the {0} of {1}"}


class _Field(str):
    """An argument, or an input that is called "those" where it is the step before."""

    named = ""

    def __format__(self, form: str) -> str:
        if form == "of":
            return f" of {self}" if self == self.named != _EVERYTHING else ""
        return self.named if form == "named" else plural(self) if form == "plural" else str(self)


class _Phrase(str):
    """A description of objects, which can be put in the plural."""

    nouns: tuple[str, ...] = ()

    def __format__(self, form: str) -> str:
        head = re.search(rf"\b({'|'.join(map(re.escape, ['thing', *self.nouns]))})\b", self) if form else None
        return self[: head.start()] + plural(head[0]) + self[head.end() :] if head else str(self)


def _phrase(program: Program, index: int, depth: int = 0) -> _Phrase:
    phrase = _Phrase(describe(program, index, depth))
    phrase.nouns = tuple(own.arguments[1] for own in program.steps if own.function in ("filter_name", "filter_shape"))
    return phrase


def _worded(relation: str) -> str:
    said = relation.removeprefix(REVERSED)
    return _RELATIONS.get(said, said)


def _named(program: Program, index: int) -> str:
    """ "The cups on the table", or "the cup" if the question takes it to be one."""
    step, phrase = program.steps[index], _phrase(program, index)
    if step.output is not Type.OBJECTS or phrase.startswith("the "):
        return phrase
    return f"the {phrase}" if step.operation == "some" else f"the {phrase:plural}"


def say(program: Program, index: int) -> str:
    """What step `index` does, such as "keep the cups"."""
    name, arguments, inputs = step = program.steps[index]
    if program.is_written:
        return in_english(read(arguments[0]))
    fields = [_Field(_worded(word) if name.startswith("relate") else word) for word in arguments]
    for i in inputs:
        named = _named(program, i)
        is_last = i == index - 1 and program.steps[i].output is Type.OBJECTS
        fields.append(field := _Field("those" if is_last and named != _EVERYTHING else named))
        field.named = named
    if name == "filter" and arguments[0] in ("shape", NAME):
        return "keep the {1:plural}{2:of}".format(*fields)
    if name == "filter" and arguments[0] == POSITION:
        return "keep those{2:of} at the {1}".format(*fields)
    if name == "unique" and program.vocabulary.partial_objects:
        name = "some"
    if name == "extreme":
        way, place, number = arguments
        most = f"{number} {_MOST.get(way, f'most {way}')}".removeprefix("1 ")
        return f"keep the {most}{fields[3]:of}" + (f", from place {place}" if place != "1" else "")
    if name == "relate" and arguments[0].startswith(REVERSED):
        those = "what" if step.source is None else f"those{fields[1]:of} that"
        said = f"where {fields[-1]:named} is" if fields[0] == WHERE else f"{those} {fields[-1]:named} is {fields[0]}"
        return f"{'take' if step.source is None else 'keep'} {said}"
    if step.source is None and name in _FROM_SCENE:
        return _FROM_SCENE[name].format(*fields)
    if name in _ACTIONS:
        return _ACTIONS[name].format(*fields)
    verb = {Type.OBJECTS: "keep each", Type.TRUTH: "ask if"}.get(OPERATIONS[name].output, "take")
    return f"{verb} {OPERATIONS[name].phrase.format(*arguments, *(_phrase(program, i) for i in inputs))}"


def describe(program: Program, index: int, depth: int = 0) -> str:
    """The result of step `index` as a phrase, such as "the red cube left of the sphere"."""
    if depth > _MAX_DEPTH:
        return "..."
    if program.is_written:
        return say(program, index)
    step, values = program.steps[index], []
    while step.operation == "filter" and step.arguments[0] != POSITION:
        values.append((_ORDER.get(step.arguments[0], _OTHER), step.arguments[1]))
        step = program.steps[step.inputs[0]]
    worded = _phrase if ":plural" in OPERATIONS[step.operation].phrase else describe
    inputs: list[str] = [worded(program, i, depth + 1) for i in step.inputs]
    if step.inputs and step.source is None:
        inputs.insert(0, "thing")
    form = "{2} at the {1}" if step.operation == "filter" else OPERATIONS[step.operation].phrase
    if step[:2] == ("nearest", ("0",)):
        form = "{1} near {2}"
    if step.operation == "relate" and step.arguments[0].startswith(REVERSED):
        form = "{1} that {2} is {0}"
    is_no_relation = step.operation in ("filter", "region", "extreme")  # Their "left" is a side, and not "left of".
    phrase = form.format(*(step.arguments if is_no_relation else map(_worded, step.arguments)), *inputs)
    if values and max(values)[0] >= _ORDER["shape"]:
        phrase = phrase.removeprefix("thing").strip()
    return " ".join([*(value for _, value in sorted(values)), phrase]).strip()
