"""Every rule must answer its examples, and its action must accept whatever its pattern can match."""

import random
from collections import defaultdict

import pytest

from building_site import SITE
from neuro_sym_vqa import CLEVR, NotUnderstood, Pipeline, execute
from neuro_sym_vqa.english.grammar.utterances import GRAMMAR
from neuro_sym_vqa.english.lexer import Lexer
from neuro_sym_vqa.english.lexicon import entries
from neuro_sym_vqa.english.named_words import named_entries
from neuro_sym_vqa.english.semantics.compiler import meaning_of
from neuro_sym_vqa.english.tokens import Filter, Noun
from rule_examples import faults, is_of_named_objects, is_of_the_site
from scenery import SCENE, THINGS, scene_of, thing

RED, GOLD, CUBE = Filter("color", "red"), Filter("color", "yellow", metallic=True), Filter("shape", "cube")
VALUES = defaultdict(list, A=[(RED,), (GOLD,), (Filter("size", "large", negated=True),)])
VALUES["N"] = [Noun(filters, plural) for filters in ((), (CUBE,), (RED, CUBE), (GOLD,)) for plural in (False, True)]
VALUES.update(ASIDE=["left"], MORE=["old"], SETTING=["room"], DECIMAL=[2.5])
for _, tokens, *_ in (*entries(CLEVR), *named_entries(CLEVR.covering([SITE]))):
    for symbol, value in tokens:
        VALUES[symbol].append(value)


def endings(branch, symbols=()):
    if branch.ending:
        yield symbols, branch.ending.action
    for symbol, rest in (branch.words | branch.rules).items():
        yield from endings(rest, (*symbols, symbol))


RULES = {name: list(endings(root)) for name, root in GRAMMAR._roots.items()}
SIMPLEST = {name: sorted(found, key=lambda rule: "".join(rule[0]).count("<"))[:3] for name, found in RULES.items()}


def meaning(rule, rng, depth):
    symbols, action = rule
    parts = [
        meaning(rng.choice((RULES if depth else SIMPLEST)[symbol]), rng, max(depth - 1, 0))
        if symbol in RULES
        else rng.choice(VALUES[symbol])
        for symbol in symbols
        if symbol in RULES or symbol.isupper()
    ]
    return action(*parts)


def test_every_rule_has_an_example_that_it_answers():
    scene, lexer, pipeline = scene_of(*THINGS, thing("small blue rubber sphere", 2.4, 1.6)), Lexer(CLEVR), Pipeline()
    rules = [rule for rule in GRAMMAR.rules if not (is_of_named_objects(rule) or is_of_the_site(rule))]
    assert not [*faults(rules, lexer, lambda text: pipeline.ask(scene, text))]


@pytest.mark.slow
def test_so_has_every_rule_about_boxes():
    vocabulary = CLEVR.covering([SITE])
    rules, pipeline = filter(is_of_the_site, GRAMMAR.rules), Pipeline("gt", "rules", vocabulary=vocabulary)
    assert not [*faults(rules, Lexer(vocabulary), lambda text: pipeline.ask(SITE, text))]


@pytest.mark.slow
def test_any_derivation_gives_a_program_or_is_refused():
    rng = random.Random(0)
    for name in ("<text>", "<question>"):
        for rule in RULES[name] * (50 if name == "<text>" else 4):
            try:
                found = meaning(rule, rng, rng.randrange(4))
                program = (meaning_of(*found) if name == "<text>" else meaning_of(found)).programs[-1]
            except NotUnderstood:
                continue
            for scene in (SCENE, scene_of()):
                answer = execute(program, scene)
                assert (answer.value is None) != (answer.reason is None)
