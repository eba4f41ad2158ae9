"""Counts of names, facts and answers in questions and scene graphs, and the priors that follow from them.

A fact is a tuple of words, such as ("banana", "yellow") or ("cup", "on", "table").
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from neuro_sym_vqa import Parser, Program, Question, SceneGraph
from neuro_sym_vqa.answering.priors import Priors, facts_of
from neuro_sym_vqa.scene.words import as_words, canonical_value, noun_of
from nsvqa_photo.knowledge import Knowledge

Fact = tuple[str, ...]
ParsedQuestion = tuple[Question, Sequence[str], Program]
"""A question, the kinds of question that it is of, and its program."""

_SIDEWAYS = ("left", "right")


def facts_in(program: Program, answer: str | None = None) -> set[Fact]:
    """Return the facts that a program mentions, and those that its answer states.

    A decoy in a question is a plausible one, so it counts too.
    """
    last = program.steps[-1]
    conditions = (
        step for step in program.steps if step.function in ("filter_attribute", "relate") and step.source is not None
    )
    facts = {next(facts_of(program, step)) for step in conditions}
    if answer and last.operation == "query":
        if last.arguments == ("name",):
            for fact in facts_of(program, last, unknown=True):
                facts.add(tuple(noun_of(answer) if part == "?" else part for part in fact))
        else:
            facts.update((fact[0], canonical_value(answer)) for fact in facts_of(program, last) if len(fact) == 1)
    return facts


def count_logic_forms(file: Path, parser: Parser) -> tuple[Counter[str], Counter[Fact]]:
    """Return the counts of names and of facts in a TSV file of questions, with the columns "question" and "form"."""
    names: Counter[str] = Counter()
    facts: Counter[Fact] = Counter()
    with file.open(newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            names.update(map(as_words, re.findall(r"object\(([^,]+),", row["form"])))
            if program := parser.try_parse(row["question"]):
                facts.update(facts_in(program))
    return names, facts


def add_graph_counts(
    names: Counter[str], facts: Counter[Fact], scenes: Iterable[SceneGraph]
) -> tuple[Counter[str], Counter[Fact]]:
    """Return the counts plus those of the scenes' names and attributes. What one photograph shows counts once."""
    pictured_names = set()
    pictured_facts = set()
    for scene in scenes:
        for thing in scene.objects:
            pictured_names.add((scene.image, thing.name))
            for value in thing.values("attribute"):
                pictured_facts.add((scene.image, (noun_of(thing.name), canonical_value(value))))
    return names + Counter(name for _, name in pictured_names), facts + Counter(fact for _, fact in pictured_facts)


def log_lifts(knowledge: Knowledge, names: Counter[str], facts: Counter[Fact]) -> np.ndarray:
    """Return (nouns, values): the logarithm of how much likelier each value is of the noun than of nouns at large."""
    noun_counts = knowledge.name_matrix([names])[0]
    observed = np.array([[facts[noun, value] for value in knowledge.values] for noun in knowledge.nouns], float)
    expected = np.outer(noun_counts, observed.sum(axis=0)) / noun_counts.sum()
    return np.log((observed + 0.5) / (expected + 0.5))


def build_priors(facts: Counter[Fact], questions: Iterable[ParsedQuestion]) -> Priors:
    """Return priors from `facts` and from the questions' facts and answers. Each counts once for a photograph."""
    pictured_facts: set[tuple[str | None, Fact]] = set()
    answers_by_kind = defaultdict(set)
    for question, kinds, program in questions:
        pictured_facts.update((question.image, fact) for fact in facts_in(program, question.answer))
        if question.answer not in ("yes", "no"):
            for kind in ("", *kinds):
                answers_by_kind[kind].add((question.image, question.answer))
    facts = facts + Counter(fact for _, fact in pictured_facts)
    fact_counts = {
        "/".join(fact): count for fact, count in sorted(facts.items()) if all(fact) and fact[1] not in _SIDEWAYS
    }
    answer_counts = {}
    for kind, pictured_answers in sorted(answers_by_kind.items()):
        answers = sorted(str(answer) for _, answer in pictured_answers)
        answer_counts[kind] = dict(Counter(answers).most_common())
    return Priors(fact_counts, answer_counts)
