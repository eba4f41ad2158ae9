"""The examples of a grammar: the lines "#: question = answer" above each rule."""

import linecache
from itertools import islice, takewhile
from pathlib import Path

from neuro_sym_vqa import NsvqaError
from neuro_sym_vqa.english.grammar.utterances import GRAMMAR

SITE = "site: "
"""How an example begins that is about the building site."""


def examples_of(rule):
    file, line = rule.written
    above = takewhile(
        lambda text: text.startswith("#: "), (text.strip() for text in linecache.getlines(file)[line - 2 :: -1])
    )
    return [text[3:].split(" = ") for text in above]


def rules_in(derivation):
    yield derivation.rule
    for part in derivation.parts:
        if not isinstance(part, int):
            yield from rules_in(part)


def is_of_named_objects(rule):
    """Its examples are about the living room, and the others' about CLEVR's objects."""
    return Path(rule.written[0]).name == "named_objects.py"


def is_of_the_site(rule):
    return any(text.startswith(SITE) for text, _ in examples_of(rule))


def derivations(lexer, text):
    """Yield the cheapest few, for the likeliest ways to take its words. The cheapest of all may have no meaning."""
    words, _ = lexer.split(text)
    for lexed in (lexer.lexed(words, *path) for path in islice(lexer.paths(words), 30)):
        if found := GRAMMAR.parse("text", [token.symbol for token in lexed.tokens], margin=3).derivation:
            yield from (found, *(other for _, other in islice(found.variants(), 24)))


def faults(rules, lexer, ask):
    """Each wrong answer, and each rule that no example of its own is read by."""
    for rule in rules:
        place, used = f"{Path(rule.written[0]).name}:{rule.written[1]}", False
        for text, wanted in examples_of(rule):
            answer = ask(text := text.removeprefix(SITE))
            if answer.value != wanted:
                yield f"{place}: {text} gives {answer.value or answer.reason}, not {wanted}"
            try:
                used |= any(other is rule for found in derivations(lexer, text) if found for other in rules_in(found))
            except NsvqaError:
                continue
        if not used:
            yield f"{place}: no example uses this rule: {examples_of(rule)}"
