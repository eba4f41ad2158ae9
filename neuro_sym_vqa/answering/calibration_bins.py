"""An answer's calibration bin: the first thing that could part it from the answer that the asker has in mind."""

from dataclasses import replace
from typing import Any

from neuro_sym_vqa.english.parser import Reading
from neuro_sym_vqa.logic.facts import candidates
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.operations import BY_EYE, CLEVR_OPERATIONS
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.words import noun_of

COLOUR_NAME = "colour name"
RARE = 2  # of a derivation's cost

_OTHER_NAMES = {("cyan", "rubber"): "blue", ("cyan", "metal"): "blue", ("brown", "metal"): "yellow"}
_SHORT = 10  # words. Nine in ten of CLEVR's questions are longer, and few of people's are.
# GQA never counts, and its graphs leave things out, so a count is taken to be no surer than a choice among several.
_BY_LAST_STEP = {"query_scene": "setting", "choose": "choice", "common": "choice", "count": "several fit"}


def bin_of(text: str, reading: Reading, scene: SceneGraph, answer: Answer) -> str:
    program = reading.program
    if program.vocabulary.denies_the_unstated:
        fits = "several fit" if other_values(answer, scene) else "one fits"
        by_step = (_BY_LAST_STEP | {"query": fits}).get(program.steps[-1].operation, "yes or no")
        return f"partial labels, {'unknown word' if reading.unknown else by_step}"
    if reading.lost:
        return "ignored word"
    operations = {step.operation for step in program.steps}
    is_by_eye = bool(operations & BY_EYE or (answer.trace and answer.trace.measured))
    if program.vocabulary.names:
        return "own labels, by eye" if is_by_eye else "own labels"
    everyday = bool(reading.corrections) or not (operations <= CLEVR_OPERATIONS and _is_of_single_objects(program))
    short = len(text.split()) <= _SHORT
    if (everyday or short) and _turns_on_a_name(program, scene, answer.value):
        return COLOUR_NAME
    if everyday and not short and reading.cost >= RARE:
        return "long and unusual"
    return "by eye" if is_by_eye else "everyday wording" if everyday else "CLEVR's wording"


def _is_of_single_objects(program: Program) -> bool:
    """Return whether every object that it reads or relates to is just one, as in CLEVR's own questions."""
    steps = program.steps
    read = [inputs for operation, _, inputs in steps if operation in ("query", "relate", "same")]
    return all(len(inputs) == 1 and steps[inputs[0]].operation == "unique" for inputs in read)


def _may_read_other_names(step: Step) -> bool:
    """Return whether one of CLEVR's steps could give another result if some colours went by their other names."""
    if step.operation == "filter":
        return step.arguments[1] in _OTHER_NAMES.values()
    return "color" in step.arguments


def _turns_on_a_name(program: Program, scene: SceneGraph, value: str | None) -> bool:
    said = {argument for step in program.steps for argument in step.arguments}  # who says "cyan" means it
    if all(step.operation in CLEVR_OPERATIONS and not _may_read_other_names(step) for step in program.steps):
        return False
    names = [o.color not in said and _OTHER_NAMES.get((o.color, o.material)) for o in scene.objects]
    if not set(names) & set(program.vocabulary.color):
        return False
    renamed = (o.having("color", name) if name else o for o, name in zip(scene.objects, names, strict=True))
    return execute(program, replace(scene, objects=tuple(renamed))).value not in (None, value)


def other_values(answer: Answer, scene: SceneGraph) -> str | None:
    """A note, where the things that a question describes do not all have the answer's value."""
    if not (answer.trace and answer.trace.program.vocabulary.partial_objects):
        return None
    if (last := answer.trace.program.steps[-1]).operation != "query":
        return None
    found = candidates(scene, last.arguments[0], list[Any](answer.trace.results)[last.inputs[0]])
    others = [value for value in found if noun_of(value) != noun_of(answer.value or "")]
    return f"also: {', '.join(others[:5])}" if others else None
