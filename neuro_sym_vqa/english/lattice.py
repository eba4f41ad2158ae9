"""Every way to take the words of a question about named objects, from the likeliest on."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count

from neuro_sym_vqa.english.content_words import ContentWords, Sense
from neuro_sym_vqa.english.lexicon import BREAK, Token
from neuro_sym_vqa.english.named_words import OF_RULES, STRONG

Edge = tuple[int, int, Sense]
"""A phrase's start and end, and one way to read it."""
NO_SENSE = Sense((), 10)

_Senses = list[tuple[int, Sense]]  # of the phrases that begin at one word, each after its end
# What a scene states counts for more than what its geometry suggests.
_RIVALLED = dict.fromkeys(("near", "hidden", "hides", "reflected", "reflects", "atop", "empty"), 3.0)
_THINGS = ("thing", "things", "object", "objects", "item", "items")
_ASKING = {"what", "which", "where", "who", "how"}
_DETERMINERS = ("the", "a", "an")
_BEFORE_NO_ARTICLE = (*_DETERMINERS, "any", "no", "many", "every", "each", "this")


def _dearer(sense: Sense, more: float) -> Sense:
    return Sense(sense.tokens, sense.cost + more, sense.unknown, sense.refusal) if more else sense


def _of(symbol: str, senses: _Senses) -> _Senses:
    return [(end, sense) for end, sense in senses if sense.tokens and sense.tokens[0].symbol == symbol]


class Lattice:
    """By word, `own` has the grammar's phrases that begin there, and `labels` the nouns, values and relations."""

    def __init__(self, content: ContentWords, words: Sequence[str], own: list[_Senses], labels: list[_Senses]) -> None:
        self._content, self._words = content, words
        self._senses = [*map(self._weighed, range(len(words)), own, labels), []]
        self._nouns = [_of("noun", senses) for senses in self._senses]
        self._adjectives = [_of("adjective", senses) for senses in self._senses]

    def _weighed(self, at: int, own: _Senses, labels: _Senses) -> _Senses:
        """Where a phrase is both the grammar's and a label, one of the two costs more."""
        found = own + labels
        if own and labels:
            phrases = {end: " ".join(self._words[at:end]) for end, _ in own}
            strong = {end for end, said in phrases.items() if said in STRONG and not self._content.is_own(said)}
            weak = {end for end, sense in labels if sense.cost < 1 and end not in strong}
            found = [(end, _dearer(s, _RIVALLED.get(s.tokens[0].symbol, 0.5) * (end in weak))) for end, s in own]
            found += [(end, _dearer(sense, 2 * (end in strong))) for end, sense in labels]
        if self._words[at] in ("a", "an") and self._content.is_own(self._words[at]):
            found = self._beside_an_article(at, found)
        single = [sense.tokens[-1].symbol for end, sense in found if end == at + 1]
        if OF_RULES.issuperset(single):
            guesses = self._content.guesses(self._words[at])
            found += [(at + 1, sense) for sense in guesses or [NO_SENSE] * (not single)]
        return found

    def _beside_an_article(self, at: int, senses: _Senses) -> _Senses:
        """The label "A" is the last resort, except where no article can stand: "an A box", "no A", "A boxes"."""
        following = _of("noun", self._content.phrases(self._words, at + 1))
        is_label = (at and self._words[at - 1] in _BEFORE_NO_ARTICLE) or (
            following and all(sense.tokens[0].value[1] for _, sense in following)
        )
        if is_label:
            return [(end, sense) for end, sense in senses if sense.tokens[0].symbol != "a"]
        return [(end, _dearer(s, 6 * (end == at + 1 and s.tokens[0].symbol != "a"))) for end, s in senses]

    def _edges(self, at: int) -> list[Edge]:
        found = self._senses[at]
        if self._nouns[at] or self._adjectives[at]:
            found = [*self._placed(at), *self._in_runs(at), *self._compounds(at)]
        if len(found) > 1:  # of two that are the same, the cheaper
            found = [*{(end, s.tokens): (end, s) for end, s in sorted(found, key=lambda f: -f[1].cost)}.values()]
        return [(at, end, sense) for end, sense in found]

    def _placed(self, at: int) -> _Senses:
        """Of a word that is a noun and an adjective, as "orange" is, the place in a noun phrase says which."""
        senses = self._senses[at]
        if not (both := dict(self._nouns[at]).keys() & dict(self._adjectives[at]).keys()):
            return senses
        start = at
        while earlier := [i for i in range(start) if start in dict(self._adjectives[i])]:
            start = earlier[0]
        if at >= len(self._words) - 2 and self._is_subject_and_predicate():
            wrong = dict.fromkeys(both, "noun" if at == len(self._words) - 1 else "adjective")  # Is the orange orange?
        elif start and self._words[start - 1] in _DETERMINERS:
            wrong = {end: "noun" if self._goes_on(end) else "adjective" for end in both}
        elif (both == {len(self._words)} and self._is_predicate(at)) or self._is_before_a_thing(both):
            wrong = dict.fromkeys(both, "noun")
        else:
            return senses
        return [(end, _dearer(s, 1.5 * (end in both and s.tokens[0].symbol == wrong[end]))) for end, s in senses]

    def _is_subject_and_predicate(self) -> bool:
        """Return whether the text ends as "is the cup red" does, with no question word before it."""
        return self._words[-4:-2] in (["is", "the"], ["are", "the"]) and _ASKING.isdisjoint(self._words)

    def _is_before_a_thing(self, ends: set[int]) -> bool:
        """As in "orange objects" and "orange round objects"."""
        further = {later for end in ends for later, _ in self._adjectives[end]}
        is_next = any(word in _THINGS for end in ends for word in self._words[end : end + 1])
        return is_next or (bool(further) and self._is_before_a_thing(further))

    def _is_predicate(self, at: int) -> bool:
        """As in "Is the napkin not paper?"."""
        is_asked = self._words[0] in ("is", "are", "does", "do") and self._words[1:2] == ["the"]
        return is_asked and self._words[at - 1] in ("not", "look")

    def _goes_on(self, at: int) -> bool:
        """Whether a noun phrase has more words from here on."""
        said = [*self._words[at : at + 2], "", ""]
        if said[0] in ("and", "or"):
            return bool(self._adjectives[at + 1])
        has_more = said[0] == "one" or self._nouns[at] or self._adjectives[at]
        is_verb = said[:2] in (["can", "you"], ["match", "the"])
        return bool(has_more) and said[0] not in ("left", "right", "on", "in") and not is_verb

    def _in_runs(self, at: int) -> Iterator[tuple[int, Sense]]:
        """An adjective may end its phrase. "Black and white" is one description, but "red and blue cups" may be two."""
        for end, sense in self._adjectives[at]:
            if self._adjectives[end]:
                yield end, _dearer(sense._replace(tokens=(*sense.tokens, Token(BREAK))), 1.5)
            if self._words[end : end + 1] == ["and"] and (more := self._adjectives[end + 1]):
                yield from [] if self._nouns[more[-1][0]] else [(end + 1, _dearer(sense, 0.7))]

    def _compounds(self, at: int) -> Iterator[tuple[int, Sense]]:
        """Two nouns that no list has as one: "sofa lamp"."""
        for middle, first in self._nouns[at] if self._content.free_text else ():
            for end, last in self._nouns[middle]:
                (kind, *_), (name, *rest) = first.tokens[0].value, last.tokens[0].value
                if kind and name:
                    whole = Token("noun", (f"{kind} {name}", *rest))
                    yield end, Sense((whole,), first.cost + last.cost + 3, first.unknown or last.unknown)

    def paths(self) -> Iterator[tuple[tuple[Edge, ...], float]]:
        """With their costs. Each phrase costs 1 besides its own."""
        edges = [*map(self._edges, range(len(self._words)))]
        rest = [0.0] * (len(edges) + 1)
        for at in reversed(range(len(edges))):
            rest[at] = min([1 + sense.cost + rest[end] for _, end, sense in edges[at]])
        order = count()
        heap: list[tuple[float, int, int, tuple[Edge, ...]]] = [(round(rest[0], 6), 0, 0, ())]
        while heap:
            cost, _, at, path = heappop(heap)
            while at < len(edges) and len(edges[at]) == 1:  # Most words can be taken in only one way.
                path += (edge := edges[at][0],)
                at = edge[1]
            if at == len(edges):
                yield path, cost
                continue
            for edge in edges[at]:
                further = round(cost - rest[at] + 1 + edge[2].cost + rest[edge[1]], 6)
                heappush(heap, (further, -next(order), edge[1], (*path, edge)))
