"""Counting what is usual, from questions and graphs."""

import csv
import re
from collections import Counter, defaultdict

import numpy as np

from neuro_sym_vqa.answering.priors import Priors, facts_of
from neuro_sym_vqa.scene.words import as_words, noun_of, value_of

_SIDEWAYS = ("left", "right")


def facts_in(program, answer=None):
    """A decoy in a question is a plausible one, so it counts too."""
    last = program.steps[-1]
    conditions = (
        step for step in program.steps if step.function in ("filter_attribute", "relate") and step.source is not None
    )
    facts = {next(facts_of(program, step)) for step in conditions}
    if answer and last.operation == "query":
        if last.arguments == ("name",):
            named = facts_of(program, last, unknown=True)
            facts.update(tuple(noun_of(answer) if part == "?" else part for part in fact) for fact in named)
        else:
            facts.update((fact[0], value_of(answer)) for fact in facts_of(program, last) if len(fact) == 1)
    return facts


def from_forms(file, parser):
    names, facts = Counter(), Counter()
    with file.open(newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            names.update(map(as_words, re.findall(r"object\(([^,]+),", row["form"])))
            if program := parser.try_parse(row["question"]):
                facts.update(facts_in(program))
    return names, facts


def with_graphs(names, facts, scenes):
    """Return those counts with the graphs' own. What one photograph shows counts once."""
    called, shown = set(), set()
    for scene in scenes:
        for thing in scene.objects:
            called.add((scene.image, thing.name))
            shown.update((scene.image, (noun_of(thing.name), value_of(v))) for v in thing.values("attribute"))
    return names + Counter(name for _, name in called), facts + Counter(fact for _, fact in shown)


def lifts(known, names, facts):
    """Return (nouns, values): the logarithm of how much likelier each value is of the noun than of nouns at large."""
    uses = known.as_rows([names])[0]
    together = np.array([[facts[noun, value] for value in known.values] for noun in known.nouns], float)
    return np.log((together + 0.5) / (np.outer(uses, together.sum(axis=0)) / uses.sum() + 0.5))


def counted(facts, asked):
    """Return priors from `facts`, and from questions with their kinds and programs. A photograph counts once."""
    shown, answers = set(), defaultdict(set)
    for question, kinds, program in asked:
        shown.update((question.image, fact) for fact in facts_in(program, question.answer))
        for kind in ("", *kinds) if question.answer not in ("yes", "no") else ():
            answers[kind].add((question.image, question.answer))
    facts = facts + Counter(fact for _, fact in shown)
    return Priors(
        {"/".join(fact): count for fact, count in sorted(facts.items()) if all(fact) and fact[1] not in _SIDEWAYS},
        {kind: dict(Counter(sorted(a for _, a in given)).most_common()) for kind, given in sorted(answers.items())},
    )
