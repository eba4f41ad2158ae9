"""List the grammar's rules whose costs change nothing: python tools/idle_costs.py QUESTION_FILE...

It prints the file and line of each rule whose cost is idle. A cost is idle if it can be set to zero, along with those
printed before it, and every question keeps its derivation and stays on the same side of the limits on a reading's cost.
The questions are those in the files, and the rules' own examples.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

from neuro_sym_vqa import CLEVR, NotUnderstood, read_questions
from neuro_sym_vqa.answering.calibration_bins import RARE_WORDING_COST
from neuro_sym_vqa.english.grammar.utterances import GRAMMAR
from neuro_sym_vqa.english.lexer import Lexer
from neuro_sym_vqa.english.parser import MAX_CORRECTED_COST


class RuleProbe:
    """Stands in for a rule. Its cost can be changed, and it records the sentences whose parses read that cost."""

    current_sentence = ()
    """The symbols that are being parsed."""

    def __init__(self, rule):
        self.trial_cost = rule.cost
        self.sentences = set()

    @property
    def cost(self):
        """The cost, as the chart parser reads it."""
        self.sentences.add(RuleProbe.current_sentence)
        return self.trial_cost


def install_probes():
    """Replace every rule in the grammar by a probe. Return the probes by file and line, since a loop adds several."""
    probes = defaultdict(dict)

    def install(branch):
        if rule := branch.ending:
            branch.ending = probes[rule.location].setdefault(id(rule), RuleProbe(rule))
        for rest in (branch.words | branch.rules).values():
            install(rest)

    for root in GRAMMAR._roots.values():
        install(root)
    return {location: list(by_rule.values()) for location, by_rule in probes.items()}


def parse_outcome(symbols):
    """Return all that costs decide about a sentence: its derivation, and whether it passes each of the two limits."""
    RuleProbe.current_sentence = symbols
    derivation, cost, _ = GRAMMAR.parse("text", symbols)
    return derivation, cost >= RARE_WORDING_COST, cost > MAX_CORRECTED_COST


def symbols_of(lexer, text):
    """Return the symbols of a text, or none if the lexer refuses it."""
    try:
        words, _ = lexer.split(text)
        return tuple(token.symbol for token in lexer.read(words).tokens)
    except NotUnderstood:
        return ()


def try_zero_cost(probes, baseline):
    """Set the probes' costs to zero, and return whether no outcome changed. If one did, restore the costs."""
    costs = [probe.trial_cost for probe in probes]
    for probe in probes:
        probe.trial_cost = 0
    affected = (symbols for probe in probes for symbols in sorted(probe.sentences, key=len))
    if all(parse_outcome(symbols) == baseline[symbols] for symbols in affected):
        return True
    for probe, cost in zip(probes, costs, strict=True):
        probe.trial_cost = cost
    return False


def main(question_files):
    """Print the location of each rule whose cost is idle."""
    lexer = Lexer(CLEVR)
    probes_by_location = install_probes()
    texts = [question.text for file in question_files for question in read_questions(file)]
    for grammar_file in {file for file, _ in probes_by_location}:
        texts += re.findall("#: (.*) = ", Path(grammar_file).read_text())
    sentences = {symbols_of(lexer, text) for text in texts}
    baseline = {symbols: parse_outcome(symbols) for symbols in sentences}
    print(f"{len(texts):,} questions, with {len(baseline):,} distinct sequences of symbols")
    for (file, line), probes in sorted(probes_by_location.items()):
        with_cost = [probe for probe in probes if probe.trial_cost]
        if with_cost and try_zero_cost(with_cost, baseline):
            print(f"{file}:{line}")


if __name__ == "__main__":
    main(sys.argv[1:])
