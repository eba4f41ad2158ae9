"""How often the parser gives GQA's stored program: python benchmarks/gqa_parser.py ROOT SPLIT [--show]

Programs are the same if they differ only in the order of conditions and of alternatives, or in synonyms and plurals.
Stored programs leave out some of what their questions say ("the black fence" is "fence"), and know some things that the
questions do not ("the pink thing" is a device). A reading that differs only so is counted as equivalent.
"""

import sys
from collections import Counter
from itertools import permutations

import neuro_sym_vqa as vqa
from neuro_sym_vqa.answering.premise_guesses import condition_of
from neuro_sym_vqa.logic.relations import canonical_relation
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.words import canonical_value, noun_of, nouns_for

_NARROWING = ("filter_name", "filter_attribute", "exclude", "filter_position", "relate", "same")
_TURNED = {"in front of": "behind", "above": "below"}


def form(program, at=-1):
    """A set is ("set", its conditions). Anything else is its operation, arguments and inputs."""
    step = program.steps[at]
    if step.operation in ("scene", "some", "unique"):
        return form(program, step.inputs[0]) if step.inputs else ("set", frozenset())
    if step.operation == "verify":
        return "exist", (), (form(program, step.inputs[0]),)
    inputs, name = [form(program, i) for i in step.inputs], condition_of(step) or step.operation
    spell = noun_of if name == "filter_name" else canonical_value
    words = tuple("activity" if word == "pose" else spell(word) for word in step.arguments[name.startswith("filter") :])
    if name == "relate":
        said, turned = step.arguments[0].removeprefix(REVERSED), step.arguments[0].startswith(REVERSED)
        words = _TURNED.get(said, canonical_value(said)), turned != (said in _TURNED)
    if name == "same" and program.steps[step.inputs[-1]].operation == "some":
        return "alike", words, tuple(inputs)
    if name == "filter_attribute" and inputs[0][0] == "set":
        return "set", inputs[0][1] | {(name, (part,), ()) for part in words[0].split(" and ")}
    if name in _NARROWING and inputs[0][0] == "set":
        return "set", inputs[0][1] | {(name, words, tuple(inputs[1:]))}
    if step.operation == "and" and all(_presupposes(program, i) for i in step.inputs):
        (a, b) = (program.steps[program.steps[i].inputs[0]] for i in step.inputs)
        if form(program, a.inputs[0]) == form(program, b.inputs[0]):  # two things said of one
            return "exist", (), (("set", inputs[0][2][0][1] | inputs[1][2][0][1]),)
    return step.operation, () if step.operation == "choose" else words, tuple(inputs)


def _presupposes(program, at):
    step = program.steps[at]
    return step.operation == "some" or any(_presupposes(program, i) for i in step.inputs[:1])


def agrees(ours, stored, loosely):
    if ours[0] != stored[0]:
        return False
    if ours[0] == "set":
        if not loosely and len(ours[1]) != len(stored[1]):
            return False
        unnamed = loosely and not any(condition[0] == "filter_name" for condition in ours[1])
        return all(
            (unnamed and b[0] == "filter_name") or any(agrees(a, b, loosely) for a in ours[1]) for b in stored[1]
        )
    same = ours[1] == stored[1]
    if loosely and ours[0] == "filter_name":
        same = ours[1][0] in nouns_for(stored[1][0]) or stored[1][0] in nouns_for(ours[1][0])
    if loosely and ours[0] == "relate" and ours[1][1] == stored[1][1]:
        same = ours[1][0] == "where" or canonical_relation(ours[1][0]) == canonical_relation(stored[1][0])
    orders = permutations(ours[2]) if len(ours[2]) == len(stored[2]) else ()
    return same and any(all(agrees(a, b, loosely) for a, b in zip(order, stored[2], strict=True)) for order in orders)


data, tally = vqa.Dataset(sys.argv[1], sys.argv[2]), Counter()
parser = vqa.Parser(data.vocabulary)
for question in (question for question in data.questions if question.program):
    verdict, stored = "not understood", form(question.program)
    if program := parser.try_parse(question.text):
        ours = form(program)
        verdict = "same" if agrees(ours, stored, False) else "equivalent" if agrees(ours, stored, True) else "different"
    tally[verdict] += 1
    if "--show" in sys.argv and verdict not in ("same", "equivalent"):
        shown = (
            " ".join(f"{s.operation}:{','.join(s.arguments)}" for s in p.steps if s.arguments)
            for p in (program, question.program)
            if p
        )
        print(question.text, *shown, verdict, sep=" | ")
print(
    ", ".join(f"{verdict} {count / tally.total():.1%}" for verdict, count in tally.most_common()),
    f"of {tally.total():,}",
)
