"""What people mean when their description fits several objects."""

from dataclasses import replace

from neuro_sym_vqa import Answer, Program, SceneGraph, Step, execute


def loosely(answer: Answer, scene: SceneGraph) -> Answer | None:
    """An answer in place of one that failed because "the ..." fitted several objects, if there is one."""
    if answer.trace is None:
        return None
    program, results = answer.trace
    failed = len(results)
    step = program.steps[failed]
    candidates = results[step.inputs[0]] if step.operation == "unique" else None
    if not isinstance(candidates, tuple) or not candidates:
        return None
    each = [
        execute(_narrowed(program, failed, [Step("extreme", ("left", str(place), "1"), step.inputs)]), scene)
        for place in range(1, len(candidates) + 1)
    ]
    if each[0].value and len({other.value for other in each}) == 1:
        return replace(each[0], confidence=1.0, note=f"{answer.reason}, and each gives this answer")
    source = program.steps[step.inputs[0]]
    while source.operation == "filter":
        source = program.steps[source.inputs[0]]
    if source.operation != "relate":
        return None
    # "The cube behind the ball" is, in everyday speech, the one just behind it.
    nearest = [Step("only", (), source.inputs), Step("nearest", ("1",), (step.inputs[0], failed))]
    guess = execute(_narrowed(program, failed, nearest), scene)
    agreeing = sum(other.value == guess.value for other in each) / len(each)
    return replace(guess, confidence=agreeing, note=f"{answer.reason}; took the nearest") if guess.value else None


def _narrowed(program: Program, at: int, extra: list[Step]) -> Program:
    """`program` with `extra` put before the `unique` at `at`, which now reads the last of them."""
    shift = len(extra)
    rest = [s._replace(inputs=tuple(i + shift * (i >= at) for i in s.inputs)) for s in program.steps[at + 1 :]]
    return Program((*program.steps[:at], *extra, Step("unique", (), (at + shift - 1,)), *rest))
