"""List the grammar's costs that change nothing: python tools/idle_costs.py QUESTIONS...

A cost is idle if, without it and those listed before it, each of these questions and of the rules' own examples has the
same derivation, and stays on its side of the limits that the parser sets on a reading's cost.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

from neuro_sym_vqa import CLEVR, NotUnderstood, read_questions
from neuro_sym_vqa.answering.interpreter import RARE
from neuro_sym_vqa.english.grammar.utterances import GRAMMAR
from neuro_sym_vqa.english.lexer import Lexer
from neuro_sym_vqa.english.parser import MAX_MENDED_COST


class Watched:
    """Stands in for a rule, with a cost that can be changed, and notes the sentences whose parse looks at it."""

    def __init__(self, rule):
        self.written, self.worth, self.met_in = rule.written, rule.cost, set()

    @property
    def cost(self):
        self.met_in.add(sentence)
        return self.worth


def watch(branch):
    if branch.ending:
        branch.ending = by_line[branch.ending.written].setdefault(id(branch.ending), Watched(branch.ending))
    for rest in (branch.words | branch.rules).values():
        watch(rest)


def reading(symbols):
    global sentence
    derivation, cost, _ = GRAMMAR.parse("text", sentence := symbols)
    return derivation, cost >= RARE, cost > MAX_MENDED_COST


def symbols_of(text):
    try:
        return tuple(token.symbol for token in lexer.read(lexer.split(text)[0]).tokens)
    except NotUnderstood:
        return ()


lexer, by_line = Lexer(CLEVR), defaultdict(dict)
for root in GRAMMAR._roots.values():
    watch(root)
texts = [question.text for file in sys.argv[1:] for question in read_questions(file)]
texts += [text for file in {f for f, _ in by_line} for text in re.findall("#: (.*) = ", Path(file).read_text())]
before = {symbols: reading(symbols) for symbols in set(map(symbols_of, texts))}
print(f"{len(texts):,} questions, in {len(before):,} forms")
for (file, line), group in sorted(by_line.items()):
    if costs := {rule: rule.worth for rule in group.values() if rule.worth}:
        for rule in costs:
            rule.worth = 0
        if all(reading(symbols) == before[symbols] for rule in costs for symbols in sorted(rule.met_in, key=len)):
            print(f"{file}:{line}")
        else:
            for rule, cost in costs.items():
                rule.worth = cost
