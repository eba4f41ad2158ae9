"""Each answer's probability on a photograph, from the scene's evidence, from what is usual, and from any model.

It is one softmax over a weighted sum of a few features. `tools/photographs` fits the weights.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.answering.premise_guesses import noun_at
from neuro_sym_vqa.answering.priors import UNKNOWN, Priors, facts_of, kinds_of_question, priors
from neuro_sym_vqa.programs.answer import spell
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.words import noun_of, nouns_for, role_of, value_of

Replies = Mapping[str, float]
"""A model's probability of each of its likeliest replies to a question."""

NONE_OF_THEM = "none of them"

_BORNE_OUT = 0.98  # of the softmax's probabilities, on the questions that it was fitted to
_CANDIDATES = 15  # from each source
_PREPOSITION = re.compile(r"^((on|in|at|under|behind|by|near) )?((the|an?) )?")
_BY_BOXES = re.compile(r"\b([hv]?position|left|right|above|below)\b")
_OF_NOUNS = {"scene", "filter_name", "exist", "count", "union", "and", "or", "not"}


class Evidence(NamedTuple):
    """All that bears on the answer to one question."""

    program: Program
    scene: SceneGraph
    answer: str | None
    """The program's value on the scene as it is shown."""
    shares: Mapping[str, float]
    """How often each answer was given on other readings of the scene, in which the question's premises hold."""
    premise_probability: float
    """That the least likely thing which the question takes for granted is there."""
    replies: Replies | None = None


class Features(NamedTuple):
    answers: Sequence[str]
    kinds: tuple[str, str]
    """A wide and a narrow kind of question. Each has weights, and they add up."""
    columns: Mapping[str, np.ndarray]
    """Each has a number for each answer."""


def probabilities_of(evidence: Evidence, usual: Priors | None = None) -> dict[str, float]:
    """Return each answer's probability. They sum to less than 1, since the right one may be unlisted."""
    answers, kinds, columns = features_of(evidence, usual := usual or priors())
    weights = Counter[str]()
    for kind in kinds:
        weights.update(usual.weights.get(kind, {}))
    logits = sum((weights[name] * column for name, column in columns.items()), np.zeros(len(answers)))
    odds = np.exp(np.append(logits, weights[NONE_OF_THEM]) - logits.max(initial=weights[NONE_OF_THEM]))
    return dict(zip(answers, (_BORNE_OUT * odds / odds.sum()).tolist(), strict=False))


def _kind_of(evidence: Evidence) -> tuple[str, str]:
    steps = evidence.program.steps
    last = steps[-1]
    if last.operation == "choose" or last.arguments in (("hposition",), ("vposition",)):
        wide = "choice"
    else:
        wide = {"TRUTH": "truth", "NUMBER": "number"}.get(
            last.output.name, NAME if last.arguments == (NAME,) else "value"
        )
    if any(step.operation.endswith("_scene") for step in steps):
        return wide, "whole picture"
    if _BY_BOXES.search(" ".join(word for step in steps for word in step.arguments)):
        return wide, "by boxes"
    if {step.function for step in steps} <= _OF_NOUNS:
        return wide, "nouns"
    return wide, "color" if last.arguments == ("color",) else "other"


def features_of(evidence: Evidence, usual: Priors) -> Features:
    (wide, narrow), kinds = _kind_of(evidence), kinds_of_question(evidence.program, evidence.scene)
    meaning, replies = evidence.program.vocabulary.meaning_of, _tidied(evidence.replies or {}, wide)
    answers = _candidates(evidence, wide, replies, [usual.answers.get(kind, {}) for kind in kinds])

    def by_meaning(table: Mapping[str, float]) -> np.ndarray:
        totals = Counter[str]()
        for said, number in table.items():
            totals.update({meaning(said): number})
        return np.array([totals[meaning(answer)] for answer in answers], float)

    def counted(table: Mapping[str, float]) -> np.ndarray:
        return np.log1p([table.get(answer, 0) for answer in answers])

    shares, sure = by_meaning(evidence.shares), evidence.premise_probability
    columns = {"scene": np.log(shares + 0.02), "scene's share": shares, "sure scene's share": shares * sure}
    columns["scene's answer"] = by_meaning({evidence.answer: 1} if evidence.answer else {})
    if evidence.replies:
        by_model = by_meaning(replies) / (by_meaning(replies).sum() + 0.01)
        columns |= {"model": np.log(by_model + 0.003), "model's share": by_model}
        columns["model's word"] = np.log([replies.get(answer, 0) + 0.003 for answer in answers])
    if wide == "truth":
        yes = np.array([answer == "yes" for answer in answers], float)
        columns |= {"yes": yes, "sure yes": yes * sure, "scene's yes": yes * (evidence.answer == "yes")}
    else:
        levels = [*kinds[:3], *kinds[-1:] * 3][:3]
        columns |= {f"usual {level}": counted(usual.answers.get(kind, {})) for level, kind in enumerate(levels)}
        columns |= {
            "usual here": counted(usual.answers.get(kinds[-1], {})),
            "usual": counted(usual.answers.get("", {})),
        }
    if wide == "number":
        columns |= _of_numbers(answers, shares, by_meaning(replies), evidence)
    elif wide == NAME:
        columns |= _of_names([*map(noun_of, answers)], evidence, usual)
    elif wide != "truth":
        nouns = (step.arguments[1] for step in evidence.program.steps if step.function == "filter_name")
        with_it = usual.fillers((noun_of(next(nouns, "")), UNKNOWN))
        columns["usual fact"] = np.log1p([with_it[value_of(answer)] for answer in answers])
    wide += ", with a model" * bool(evidence.replies)
    return Features(answers, (wide, f"{wide}, {narrow}"), columns)


def _tidied(replies: Mapping[str, float], kind: str) -> Counter[str]:
    tidy = Counter[str]()
    for reply, probability in replies.items():
        said = spell(reply) if kind == "number" else reply if kind == "truth" else _PREPOSITION.sub("", reply)
        tidy.update({said: probability})
    return tidy


def _candidates(
    evidence: Evidence, kind: str, replies: Mapping[str, float], usual: Sequence[Mapping[str, int]]
) -> list[str]:
    last = evidence.program.steps[-1]
    if kind == "truth":
        return ["yes", "no"]
    if kind == "choice":
        return [
            *dict.fromkeys(
                {"hposition": ("left", "right"), "vposition": ("top", "bottom")}.get(last.arguments[0], last.arguments)
            )
        ]
    tables = (evidence.shares, replies, *usual)
    found = [
        evidence.answer or "",
        *(said for own in tables for said in nlargest(_CANDIDATES, own, key=own.__getitem__)),
    ]
    if kind == "number":
        return [*dict.fromkeys([*filter(None, found[:1]), *filter(str.isdecimal, found), *map(str, range(11))])]
    if kind == NAME:
        found += [evidence.scene.objects[i].name for i in evidence.scene.evident()]
    return [said for said in dict.fromkeys(found) if said.replace(" ", "").isalpha() and said not in ("yes", "no")]


def _of_numbers(
    answers: Sequence[str], shares: np.ndarray, by_model: np.ndarray, evidence: Evidence
) -> dict[str, np.ndarray]:
    """A count that is near a likely one is likelier than one that is far from it."""
    numbers = np.array([*map(float, answers)])
    columns = {"zero": (numbers == 0) * 1.0, "scene's zero": (numbers == 0) * (evidence.answer == "0") * 1.0}
    for name, weights in (("scene", shares), ("model", by_model)):
        mean = weights @ numbers / weights.sum() if weights.any() else numbers
        columns[f"far from the {name}"] = abs(np.sqrt(abs(numbers)) - np.sqrt(abs(mean)))
    return columns


def _of_names(nouns: Sequence[str], evidence: Evidence, usual: Priors) -> dict[str, np.ndarray]:
    program, present = evidence.program, Counter[str]()
    for thing in evidence.scene.objects:
        for name, probability in ((thing.probabilities or {}).get(NAME) or {thing.name: 1}).items():
            present |= Counter(dict.fromkeys(nouns_for(name), probability * (thing.score or 1)))
    wanted = noun_at(program, len(program.steps) - 1)
    asked = {noun_of(step.arguments[1]) for step in program.steps if step.function == "filter_name"}
    facts = [*facts_of(program, program.steps[-1], unknown=True)]
    loose = [
        tuple(part if i == 1 or part == UNKNOWN else "" for i, part in enumerate(fact)) for fact in facts if fact[2:]
    ]
    columns = {
        "present": np.log([present[noun] + 0.01 for noun in nouns]),
        "asked": [noun in asked for noun in nouns],
        "of the kind": [wanted in nouns_for(noun) for noun in nouns],
        "stuff": [role_of(noun) == "stuff" for noun in nouns],
        "part": [role_of(noun) == "part" for noun in nouns],
        "usual fact": np.log1p([sum(usual.fillers(fact)[noun] for fact in facts) for noun in nouns]),
        "usual relation": np.log1p([sum(usual.fillers(fact)[noun] for fact in loose) for noun in nouns]),
    }
    return {name: np.array(column, float) for name, column in columns.items()}
