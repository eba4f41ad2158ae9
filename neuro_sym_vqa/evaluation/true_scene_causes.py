"""Why an answer is wrong even on the true scene: the data, the reading of the question, or the reasoning."""

from neuro_sym_vqa.english.tokens import NOT_UNDERSTOOD
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.results import Cause
from neuro_sym_vqa.logic.facts import count_values
from neuro_sym_vqa.programs.answer import Answer, Trace
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.words import canonical_value, noun_of, nouns_for


def _stored_program(case: Case) -> Program | None:
    """Return the program that the question file itself gives, beside the text or as the text."""
    return case.program if case.program and case.program.is_written else case.question.program


def cause_on_true_scene(case: Case, answer: Answer) -> Cause:
    """Return the cause of an error that perception does not explain.

    `answer` is the reasoner's on the true scene, if there is one. The data is blamed if the question's own program
    fails there too, the language if the question was not understood or was misread, and else the reasoning.
    """
    truth = case.truth
    stored = _stored_program(case)
    # Partial labels are wrong far more often than the parser is, so there its program stands in for a stored one.
    program = case.program if case.program and case.program.vocabulary.partial_objects else stored
    by_program = execute(program, truth) if program and truth else None
    if by_program and not by_program.trace:  # The answer depends on a fact that is unknown.
        return Cause("data", "graph lacks the answer", by_program.reason or "")
    if truth and by_program and by_program.trace and not case.is_right(by_program.value):
        if by_program.trace.program.vocabulary.partial_objects:
            return _cause_in_partial_labels(case, truth, by_program, by_program.trace)
        return Cause("data", "stored answer is wrong", f"its program gives: {by_program.value or by_program.reason}")
    if answer.value is None and (answer.reason or "").startswith(NOT_UNDERSTOOD):
        return Cause("language", "not understood", answer.reason or "")
    if truth is None:
        return Cause("unknown", "no true scene", "perception cannot be told from reasoning without the true scene")
    if stored and by_program and answer.trace and execute(answer.trace.program, truth).value != by_program.value:
        return Cause("language", "misread", "the stored program gives the right answer, and the reasoner's does not")
    return Cause("reasoning", "wrong on the true scene", f"there it says: {answer.value or answer.reason}")


def _cause_in_partial_labels(case: Case, truth: SceneGraph, by_program: Answer, trace: Trace) -> Cause:
    """Return why the question's program misses the expected answer on a partly labelled scene graph, such as GQA's."""
    steps, results = trace.program.steps, trace.results
    actual, expected = by_program.value, case.question.answer or ""
    last_step = steps[-1]
    if actual and (
        canonical_value(actual) == canonical_value(expected)
        or noun_of(expected) in nouns_for(actual)
        or noun_of(actual) in nouns_for(expected)
    ):
        return Cause("language", "another word", f'the graph has "{actual}" for "{expected}"')
    asks_for_label = last_step.operation in ("query", "query_scene") and last_step.arguments[0] != "hposition"
    if asks_for_label and expected not in _all_labels(truth):
        return Cause("data", "graph lacks the answer", f'nothing in it is "{expected}"')
    queried_objects = results[last_step.inputs[0]] if last_step.operation == "query" and actual else None
    if isinstance(queried_objects, tuple):
        values = count_values(truth, last_step.arguments[0], queried_objects)
        if expected in values:
            return Cause("data", "graph has several answers", ", ".join(values))
    for step, result in zip(steps, results, strict=False):
        if step.function == "filter_name" and not result and expected != "no":
            return Cause("language", "word fits no object", f'nothing is known to be a "{step.arguments[1]}"')
    proviso = "" if _stored_program(case) else ", unless the question was misread"
    if actual is None:
        return Cause("data", "graph lacks the answer", f"{by_program.reason}{proviso}")
    return Cause("data", "graph contradicts the answer", f"it gives {actual}{proviso}")


def _all_labels(scene: SceneGraph) -> set[str]:
    """Return every value that describes one of the scene's objects, or the scene as a whole."""
    labels: set[str] = set()
    for thing in scene.objects:
        labels.update(*thing.described().values())
    labels.update(*scene.properties.values())
    return labels
