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
from neuro_sym_vqa.english.semantics.compiler import compile_term
from neuro_sym_vqa.english.tokens import Filter, Noun
from rule_examples import example_failures, has_living_room_example, has_site_example
from scenery import SCENE, THINGS, scene_of, thing

RED = Filter("color", "red")
GOLD = Filter("color", "yellow", metallic=True)
CUBE = Filter("shape", "cube")


def sample_values():
    """Return some values that each capital symbol can carry."""
    values = defaultdict(list, ASIDE=["left"], MORE=["old"], SETTING=["room"], DECIMAL=[2.5])
    values["A"] = [(RED,), (GOLD,), (Filter("size", "large", negated=True),)]
    values["N"] = [Noun(filters, plural) for filters in ((), (CUBE,), (RED, CUBE), (GOLD,)) for plural in (False, True)]
    for _, tokens, *_ in (*entries(CLEVR), *named_entries(CLEVR.covering([SITE]))):
        for symbol, value in tokens:
            values[symbol].append(value)
    return values


def productions_in(branch, symbols=()):
    """Yield the symbols and the action of each production in a branch of the grammar's trie."""
    if branch.ending:
        yield symbols, branch.ending.action
    for symbol, rest in (branch.words | branch.rules).items():
        yield from productions_in(rest, (*symbols, symbol))


def count_categories(production):
    """Return how many of a production's symbols are categories, such as <np>."""
    symbols, _ = production
    return sum(symbol.startswith("<") for symbol in symbols)


VALUES = sample_values()
PRODUCTIONS = {category: list(productions_in(root)) for category, root in GRAMMAR._roots.items()}
SIMPLEST = {category: sorted(productions, key=count_categories)[:3] for category, productions in PRODUCTIONS.items()}


def random_meaning(production, rng, depth):
    """Return the meaning of a random derivation. Below `depth` it uses only the simplest productions, so it ends."""
    symbols, action = production
    choices = PRODUCTIONS if depth else SIMPLEST
    parts = []
    for symbol in symbols:
        if symbol in PRODUCTIONS:
            parts.append(random_meaning(rng.choice(choices[symbol]), rng, max(depth - 1, 0)))
        elif symbol.isupper():
            parts.append(rng.choice(VALUES[symbol]))
    return action(*parts)


def test_every_rule_has_an_example_that_it_answers():
    scene = scene_of(*THINGS, thing("small blue rubber sphere", 2.4, 1.6))
    pipeline = Pipeline()
    rules = [rule for rule in GRAMMAR.rules if not (has_living_room_example(rule) or has_site_example(rule))]
    assert not [*example_failures(rules, Lexer(CLEVR), lambda text: pipeline.ask(scene, text))]


@pytest.mark.slow
def test_every_rule_about_boxes_has_an_example_that_it_answers():
    vocabulary = CLEVR.covering([SITE])
    pipeline = Pipeline("gt", "rules", vocabulary=vocabulary)
    rules = filter(has_site_example, GRAMMAR.rules)
    assert not [*example_failures(rules, Lexer(vocabulary), lambda text: pipeline.ask(SITE, text))]


@pytest.mark.slow
def test_any_derivation_gives_a_program_or_is_refused():
    rng = random.Random(0)
    for category, repeats in (("<text>", 50), ("<question>", 4)):
        for production in PRODUCTIONS[category] * repeats:
            try:
                meaning = random_meaning(production, rng, rng.randrange(4))
                question, topic = meaning if category == "<text>" else (meaning, None)
                program = compile_term(question, topic).programs[-1]
            except NotUnderstood:
                continue
            for scene in (SCENE, scene_of()):
                answer = execute(program, scene)
                assert (answer.value is None) != (answer.reason is None)
