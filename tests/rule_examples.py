"""Helpers that check the grammar's examples, which are the lines "#: question = answer" above each rule."""

import linecache
from itertools import islice, takewhile
from pathlib import Path

from neuro_sym_vqa import NsvqaError
from neuro_sym_vqa.english.grammar.utterances import GRAMMAR

EXAMPLE_PREFIX = "#: "
SITE_PREFIX = "site: "
"""How an example begins if it is about the scene in building_site.py."""


def examples_of(rule):
    """Return the question and the answer of each example directly above the rule."""
    file, line_number = rule.location
    lines_above = (line.strip() for line in reversed(linecache.getlines(file)[: line_number - 1]))
    examples = takewhile(lambda line: line.startswith(EXAMPLE_PREFIX), lines_above)
    return [example.removeprefix(EXAMPLE_PREFIX).split(" = ") for example in examples]


def rules_in(derivation):
    """Yield every rule that a derivation uses."""
    yield derivation.rule
    for part in derivation.parts:
        if not isinstance(part, int):
            yield from rules_in(part)


def has_living_room_example(rule):
    """Return whether the rule's examples are about the scene in living_room.py."""
    file, _ = rule.location
    return Path(file).name == "named_objects.py"


def has_site_example(rule):
    """Return whether the rule's examples are about the scene in building_site.py."""
    return any(question.startswith(SITE_PREFIX) for question, _ in examples_of(rule))


def derivations(lexer, question):
    """Yield the cheapest few derivations for the likeliest senses of the words. The cheapest may have no meaning."""
    words, _ = lexer.split(question)
    for path in islice(lexer.paths(words), 30):
        symbols = [token.symbol for token in lexer.tokenize_path(words, *path).tokens]
        cheapest = GRAMMAR.parse("text", symbols, margin=3).derivation
        if cheapest:
            yield cheapest
            yield from (variant for _, variant in islice(cheapest.variants(), 24))


def is_derived_with(rule, lexer, question):
    """Return whether one of the question's cheapest derivations uses the rule."""
    try:
        return any(used is rule for derivation in derivations(lexer, question) for used in rules_in(derivation))
    except NsvqaError:
        return False


def example_failures(rules, lexer, ask):
    """Yield a message for each example that `ask` answers wrongly, and each rule that none of its examples uses."""
    for rule in rules:
        file, line_number = rule.location
        location = f"{Path(file).name}:{line_number}"
        examples = [(question.removeprefix(SITE_PREFIX), expected) for question, expected in examples_of(rule)]
        for question, expected in examples:
            answer = ask(question)
            if answer.value != expected:
                yield f"{location}: {question} gives {answer.value or answer.reason}, not {expected}"
        if not any(is_derived_with(rule, lexer, question) for question, _ in examples):
            yield f"{location}: no example uses this rule: {examples}"
