"""A small reader of WordNet 3.0's data files."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from neuro_sym_vqa.scene.words import as_words

# Its lexicographer files of things that can be seen: top nouns, animals, artifacts, the body, food, places, natural
# objects, people, plants and substances.
VISIBLE = {3, 5, 6, 8, 13, 15, 17, 18, 20, 27}
TOP, ANIMALS, ARTIFACTS, FOOD, PEOPLE, PLANTS = 3, 5, 6, 13, 18, 20


class Synset(NamedTuple):
    file: int
    lemmas: list[str]
    above: list[str]
    """Hypernyms, or an adjective's head."""
    capitalised: set[str]
    """The lemmas that are proper or Latin names."""


class WordNet:
    def __init__(self, folder, part):
        self.synsets, self.senses, self.in_use = {}, {}, set()
        for cells in _lines(folder / f"data.{part}"):
            end = 4 + 2 * int(cells[3], 16)
            pointers = [cells[i : i + 2] for i in range(end + 1, end + 1 + 4 * int(cells[end]), 4)]
            lemmas = [as_words(word.partition("(")[0]) for word in cells[4:end:2]]
            above = [to for kind, to in pointers if kind == "@" or (kind == "&" and cells[2] == "s")]
            capitalised = {*lemmas} - {as_words(word) for word in cells[4:end:2] if word.islower() or word.isupper()}
            self.synsets[cells[0]] = Synset(int(cells[1]), lemmas, above, capitalised)
        for cells in _lines(folder / f"index.{part}"):
            count, word = int(cells[2]), as_words(cells[0])
            self.senses.setdefault(word, cells[-count:])
            if int(cells[-count - 1]):  # its corpus has the word
                self.in_use.add(word)
        self.uses = Counter()
        """How often its corpus has a noun in a sense of each lexicographer file, by (noun, file)."""
        for line in (folder / "cntlist.rev").read_text().splitlines():
            word, _, sense = line.partition("%")
            self.uses[as_words(word), int(sense.split(":")[1])] += int(sense.split()[-1])
        self.lineage = cache(self._lineage)

    def visible(self, noun, most):
        """Its first senses as a thing. One as a person counts only if it is the first: a dog is no frump."""
        senses = [key for key in self.senses.get(noun, ()) if self.synsets[key].file in VISIBLE]
        return [key for i, key in enumerate(senses[:most]) if i == 0 or self.synsets[key].file != PEOPLE]

    def names(self, key):
        """Return every word for a sense, or for a kind above it."""
        return {lemma for above in self.lineage(key) for lemma in self.synsets[above].lemmas}

    def _lineage(self, key):
        return {key}.union(*map(self.lineage, self.synsets[key].above))


def _lines(file):
    return (line.partition("|")[0].split() for line in file.read_text().splitlines() if not line.startswith(" "))
