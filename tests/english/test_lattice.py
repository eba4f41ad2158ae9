"""One lattice serves every vocabulary. How many paths it has depends only on how ambiguous the words are."""

from neuro_sym_vqa import CLEVR, Vocabulary
from neuro_sym_vqa.english.lexer import Lexer


def readings(vocabulary, text):
    """Return the cost and the symbols of each path through the text."""
    lexer = Lexer(vocabulary)
    words, _ = lexer.split(text)
    return [
        (cost, [token.symbol for _, _, sense in path for token in sense.tokens]) for path, cost in lexer.paths(words)
    ]


def test_unambiguous_words_have_one_path_of_the_longest_phrases():
    assert readings(CLEVR, "How many things are to the left of it?") == [
        (5, ["how", "many", "noun", "be", "REL", "it"])
    ]


def test_ambiguous_words_have_several_paths_cheapest_first():
    paths = readings(Vocabulary(names=("cup", "orange"), color=("orange",)), "Is the orange cup there?")
    assert [cost for cost, _ in paths] == sorted(cost for cost, _ in paths)
    assert paths[0][1] == ["be", "the", "adjective", "noun", "there"]
    assert ["be", "the", "noun", "noun", "there"] in [symbols for _, symbols in paths]
