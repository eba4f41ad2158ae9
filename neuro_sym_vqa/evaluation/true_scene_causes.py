"""Why an answer is wrong even on the true scene: the data, the reading of the question, or the reasoning."""

from neuro_sym_vqa.english.tokens import NOT_UNDERSTOOD
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.results import Cause
from neuro_sym_vqa.logic.facts import candidates
from neuro_sym_vqa.programs.answer import Answer, Trace
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.words import noun_of, nouns_for, value_of


def _stated_program(case: Case) -> Program | None:
    """Return the program that the question file itself gives, beside the text or as the text."""
    return case.program if case.program and case.program.is_written else case.question.program


def cause_on_the_truth(case: Case, answer: Answer) -> Cause:
    truth, stored = case.truth, _stated_program(case)
    # Partial labels are wrong far more often than the parser is, so there its program stands in for a stored one.
    program = case.program if case.program and case.program.vocabulary.partial_objects else stored
    by_program = execute(program, truth) if program and truth else None
    if by_program and not by_program.trace:  # the answer depends on a fact that is unknown
        return Cause("data", "graph lacks the answer", by_program.reason or "")
    if truth and by_program and by_program.trace and not case.is_right(by_program.value):
        if by_program.trace.program.vocabulary.partial_objects:
            return _of_partial_labels(case, truth, by_program, by_program.trace)
        return Cause("data", "stored answer is wrong", f"its program gives: {by_program.value or by_program.reason}")
    if answer.value is None and (answer.reason or "").startswith(NOT_UNDERSTOOD):
        return Cause("language", "not understood", answer.reason or "")
    if truth is None:
        return Cause("unknown", "no true scene", "perception cannot be told from reasoning without the true scene")
    if stored and by_program and answer.trace and execute(answer.trace.program, truth).value != by_program.value:
        return Cause("language", "misread", "the stored program gives the right answer, and the reasoner's does not")
    return Cause("reasoning", "wrong on the true scene", f"there it says: {answer.value or answer.reason}")


def _of_partial_labels(case: Case, truth: SceneGraph, by_program: Answer, trace: Trace) -> Cause:
    (program, results), given, wanted = trace[:2], by_program.value, case.question.answer or ""
    last, stored = program.steps[-1], _stated_program(case)
    if given and (
        value_of(given) == value_of(wanted)
        or noun_of(wanted) in nouns_for(given)
        or noun_of(given) in nouns_for(wanted)
    ):
        return Cause("language", "another word", f'the graph has "{given}" for "{wanted}"')
    labels = {label for thing in truth.objects for held in thing.described().values() for label in held}
    labels.update(*truth.properties.values())
    if last.operation in ("query", "query_scene") and last.arguments[0] != "hposition" and wanted not in labels:
        return Cause("data", "graph lacks the answer", f'nothing in it is "{wanted}"')
    selected = results[last.inputs[0]] if last.operation == "query" and given else None
    if isinstance(selected, tuple) and wanted in (rivals := candidates(truth, last.arguments[0], selected)):
        return Cause("data", "graph has several answers", ", ".join(rivals))
    for step, found in zip(program.steps, results, strict=False):
        if step.function == "filter_name" and not found and wanted != "no":
            return Cause("language", "word fits no object", f'nothing is known to be a "{step.arguments[1]}"')
    doubt = "" if stored else ", unless the question was misread"
    if given is None:
        return Cause("data", "graph lacks the answer", f"{by_program.reason}{doubt}")
    return Cause("data", "graph contradicts the answer", f"it gives {given}{doubt}")
