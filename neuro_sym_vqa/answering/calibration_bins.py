"""The choice of an answer's calibration bin, by the first thing that could make it differ from what the asker meant.

The bins' names are the keys of calibration.json.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from neuro_sym_vqa.english.parser import Reading
from neuro_sym_vqa.logic.facts import count_values
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.operations import CLEVR_OPERATIONS, VAGUE_OPERATIONS
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.words import noun_of

COLOR_NAME_BIN = "colour name"
RARE_WORDING_COST = 2
"""The cost of a parse from which its wording counts as unusual."""

# What people may call CLEVR's objects of a colour and a material.
_EVERYDAY_COLORS = {("cyan", "rubber"): "blue", ("cyan", "metal"): "blue", ("brown", "metal"): "yellow"}
_SHORT_QUESTION = 10  # words. Nine in ten of CLEVR's questions are longer, and few of people's are.
# GQA never counts, and its graphs leave things out, so a count is taken to be no surer than a choice among several.
_BIN_BY_LAST_STEP = {"query_scene": "setting", "choose": "choice", "common": "choice", "count": "several fit"}
_MAX_OTHER_VALUES = 5


def calibration_bin_of(text: str, reading: Reading, scene: SceneGraph, answer: Answer) -> str:
    """Return the name of the calibration bin of an answer that the rules gave to an English question."""
    program = reading.program
    if program.vocabulary.denies_the_unstated:
        return f"partial labels, {_partial_labels_bin(reading, scene, answer)}"
    if reading.lost:
        return "ignored word"
    operations = {step.operation for step in program.steps}
    is_vague = bool(operations & VAGUE_OPERATIONS or (answer.trace and answer.trace.measured))
    if program.vocabulary.names:
        return "own labels, by eye" if is_vague else "own labels"

    is_like_clevr = not reading.corrections and operations <= CLEVR_OPERATIONS and _reads_single_objects(program)
    is_short = len(text.split()) <= _SHORT_QUESTION
    if (is_short or not is_like_clevr) and _depends_on_color_names(program, scene, answer.value):
        return COLOR_NAME_BIN
    if not is_like_clevr and not is_short and reading.cost >= RARE_WORDING_COST:
        return "long and unusual"
    if is_vague:
        return "by eye"
    return "CLEVR's wording" if is_like_clevr else "everyday wording"


def _partial_labels_bin(reading: Reading, scene: SceneGraph, answer: Answer) -> str:
    """Return the second part of the bin's name, for scene graphs such as GQA's."""
    if reading.unknown:
        return "unknown word"
    last_operation = reading.program.steps[-1].operation
    if last_operation == "query":
        return "several fit" if other_values_note(answer, scene) else "one fits"
    return _BIN_BY_LAST_STEP.get(last_operation, "yes or no")


def _reads_single_objects(program: Program) -> bool:
    """Return whether every object that it queries or relates to is unique, as in CLEVR's own questions."""
    steps = program.steps
    inputs_read = [step.inputs for step in steps if step.operation in ("query", "relate", "same")]
    return all(len(inputs) == 1 and steps[inputs[0]].operation == "unique" for inputs in inputs_read)


def _may_depend_on_color_names(step: Step) -> bool:
    """Return whether a step could give another result if some colours went by their everyday names."""
    if step.operation not in CLEVR_OPERATIONS:
        return True
    if step.operation == "filter":
        return step.arguments[1] in _EVERYDAY_COLORS.values()
    return "color" in step.arguments


def _depends_on_color_names(program: Program, scene: SceneGraph, value: str | None) -> bool:
    """Return whether the program gives another answer when the objects' colours have their everyday names."""
    if not any(map(_may_depend_on_color_names, program.steps)):
        return False
    mentioned = {argument for step in program.steps for argument in step.arguments}  # Whoever says "cyan" means it.
    new_colors = [
        None if thing.color in mentioned else _EVERYDAY_COLORS.get((thing.color, thing.material))
        for thing in scene.objects
    ]
    if not set(new_colors) & set(program.vocabulary.color):
        return False
    recolored = (
        thing.having("color", color) if color else thing for thing, color in zip(scene.objects, new_colors, strict=True)
    )
    return execute(program, replace(scene, objects=tuple(recolored))).value not in (None, value)


def other_values_note(answer: Answer, scene: SceneGraph) -> str | None:
    """Return a note such as "also: blue" if, with partial labels, the objects queried also have other values."""
    trace = answer.trace
    if not (trace and trace.program.vocabulary.partial_objects):
        return None
    last = trace.program.steps[-1]
    if last.operation != "query":
        return None
    results: Sequence[Any] = trace.results
    values = count_values(scene, last.arguments[0], results[last.inputs[0]])
    others = [value for value in values if noun_of(value) != noun_of(answer.value or "")]
    return f"also: {', '.join(others[:_MAX_OTHER_VALUES])}" if others else None
