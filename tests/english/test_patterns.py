"""The pattern notation, and the trie that expands it lazily."""

import pytest

from neuro_sym_vqa.english.patterns import PhraseTree, expand

PATTERNS = ["[way] (to|on) [the [far]] left", "on the left|left [of]", "[a] [a] b", "on"]


def phrases_of(tree):
    """Yield each phrase of the tree with its entries."""
    (phrase, entries), branches = tree.content
    if entries:
        yield phrase, entries
    for branch in branches.values():
        yield from phrases_of(branch)


@pytest.mark.parametrize(
    ("pattern", "phrases"),
    [("(a|b) [c]", ["a c", "a", "b c", "b"]), ("a|b c", ["a", "b c"]), ("[a] [a] b", ["a a b", "a b", "b"])],
)
def test_a_pattern_stands_for_each_phrase_once(pattern, phrases):
    assert [" ".join(phrase) for phrase in expand(pattern)] == phrases


def test_the_tree_has_each_phrase_with_its_patterns_in_order():
    tree = PhraseTree.of([(pattern, pattern) for pattern in PATTERNS], lambda phrase, entries: (phrase, entries))
    every = {phrase for pattern in PATTERNS for phrase in expand(pattern)}
    expected = {phrase: [pattern for pattern in PATTERNS if phrase in expand(pattern)] for phrase in every}
    assert dict(phrases_of(tree)) == expected
