"""Word-sense disambiguation: what each sense of an ambiguous word costs, given the words around it.

"Orange" is an adjective in "the orange cup" and a noun in "the orange on the table". These heuristics mostly add
costs, and leave it to the parser to try the senses from the cheapest on.
"""

import re
from collections.abc import Iterator, Sequence

from neuro_sym_vqa.english.content_words import participles
from neuro_sym_vqa.english.dialect import Dialect
from neuro_sym_vqa.english.lattice import UNKNOWN_WORD, Matches, Sense
from neuro_sym_vqa.english.lexicon import BREAK, SKIP, Token
from neuro_sym_vqa.english.named_words import GRAMMAR_FIRST_PHRASES, RULE_SYMBOLS
from neuro_sym_vqa.english.place_words import PHOTO_WORDS
from neuro_sym_vqa.logic.relations import HAVING

_GEOMETRIC_SYMBOLS = frozenset(("near", "hidden", "hides", "reflected", "reflects", "atop", "empty"))
_GENERIC_NOUNS = ("thing", "things", "object", "objects", "item", "items")
_QUESTION_WORDS = {"what", "which", "where", "who", "how"}
_ARTICLES = ("the", "a", "an")
_NEVER_BEFORE_AN_ARTICLE = (*_ARTICLES, "any", "no", "many", "every", "each", "this")
_ALWAYS_THE_PICTURE = {("the", noun) for noun in ("picture", "image", "photo", "photograph")}
_BEFORE_A_CLASS = re.compile(r"the|an?|any|many|more|fewer|less|of|than|each|every|all|no|one|two|three|four|five|\d+")
# Before a number, each of these prepositions may instead qualify the number. Each has a wording that is clear.
_NUMBER_QUALIFIERS = {
    **dict.fromkeys(("over", "above"), "more than"),
    **dict.fromkeys(("under", "below"), "fewer than"),
    "around": "exactly",
}
_DEGREE_WORDS = ("well", "way", "little", "bit")
_NEEDS_AN_OBJECT = frozenset((*HAVING, "has", "having", "containing", "touching", "overlapping"))


def _needs_an_object(word: str) -> bool:
    """Return whether the word is a relation that cannot go without its object, as "holds" is and "rides" is not."""
    return not _NEEDS_AN_OBJECT.isdisjoint((word, *participles(word)))


def _penalized(sense: Sense, penalty: float) -> Sense:
    """Return the sense with a higher cost."""
    return Sense(sense.tokens, sense.cost + penalty, sense.unknown, sense.refusal)


def _symbol(sense: Sense) -> str:
    """Return the symbol of the sense's first token."""
    return sense.tokens[0].symbol


def _with_symbol(symbol: str, matches: Matches) -> Matches:
    """Return the matches whose first token has this symbol."""
    return [(end, sense) for end, sense in matches if sense.tokens and sense.tokens[0].symbol == symbol]


class Disambiguator:
    """The senses of one question's words, with costs that take account of their context.

    Args:
        dialect: What the words can mean.
        words: The question's words.
        lexicon_matches: For each word, the lexicon's phrases that begin there.
    """

    def __init__(self, dialect: Dialect, words: Sequence[str], lexicon_matches: Sequence[Matches]) -> None:
        self._dialect = dialect
        self._content = dialect.content_words
        self._words = words
        self._lexicon_matches = lexicon_matches
        # Each list has an empty entry for the end of the question, so that any phrase's end is a valid index.
        self._matches = [*map(self._all_matches, range(len(words)), lexicon_matches), []]
        self._nouns = [_with_symbol("noun", matches) for matches in self._matches]
        self._adjectives = [_with_symbol("adjective", matches) for matches in self._matches]

    def matches_at(self, start: int) -> Matches:
        """Return each sense of each phrase that begins at this word. There is at least one."""
        matches = self._matches[start]
        if self._nouns[start] or self._adjectives[start]:
            matches = [*self._by_part_of_speech(start), *self._adjective_runs(start), *self._compound_nouns(start)]
        if len(matches) == 1:
            return matches
        # Of two matches with the same end and tokens, the cheaper comes later and replaces the other.
        dearest_first = sorted(matches, key=lambda match: -match[1].cost)
        return list({(end, sense.tokens): (end, sense) for end, sense in dearest_first}.values())

    def _all_matches(self, start: int, grammatical: Matches) -> Matches:
        """Join the lexicon's phrases to the content words that begin here, and guess at a word that has no sense."""
        word = self._words[start]
        content = self._content.phrases(self._words, start)
        if self._dialect.class_words:
            grammatical = self._without_swallowed_classes(start, grammatical)
        if self._dialect.label_words or self._dialect.negated_classes:
            content = [(end, sense) for end, sense in content if not self._is_no_label(start, end)]

        if grammatical and content:
            matches = self._weigh_homonyms(start, grammatical, content)
        else:
            matches = grammatical + content
        if word in ("a", "an") and self._content.is_label(word):
            matches = self._article_or_label(start, matches)
        if not _NUMBER_QUALIFIERS.keys().isdisjoint(self._words[start : start + 2]):
            matches = [*self._place_or_number(matches)]

        one_word_symbols = [sense.tokens[-1].symbol for end, sense in matches if end == start + 1]
        if RULE_SYMBOLS.issuperset(one_word_symbols):
            guesses = self._content.guesses(word)
            if not (guesses or one_word_symbols):
                guesses = [UNKNOWN_WORD]
            matches += [(start + 1, sense) for sense in guesses]
        return matches

    def _without_swallowed_classes(self, start: int, grammatical: Matches) -> Matches:
        """Drop or penalise the lexicon's phrases that end in a class, as "in the area" does beside a class `area`."""
        kept = []
        for end, sense in grammatical:
            article, noun = self._words[end - 2 : end] if end - start > 1 else ("", "")
            ends_in_a_class = article in _ARTICLES and noun in self._dialect.class_words
            if not ends_in_a_class or (article, noun) in _ALWAYS_THE_PICTURE:
                kept.append((end, sense))
            elif _symbol(sense) != SKIP:  # "On the top" may mean either, so it costs what its words do apart.
                kept.append((end, sense._replace(cost=sense.cost + end - start - 1)))
        return kept

    def _is_no_label(self, start: int, end: int) -> bool:
        """Return whether these words are the picture itself, or "no" before a class, though they could be a noun."""
        word, label_words = self._words[start], self._dialect.label_words
        if end == start + 1 and word in PHOTO_WORDS and label_words:
            return label_words.isdisjoint((word, word.removesuffix("s")))
        if tuple(self._words[start:end]) not in self._dialect.negated_classes:
            return False
        return not (start and _BEFORE_A_CLASS.fullmatch(self._words[start - 1]))

    def _weigh_homonyms(self, start: int, grammatical: Matches, content: Matches) -> Matches:
        """Return both lists joined. Where a phrase is in both, one of its two readings costs more."""
        phrases = {end: " ".join(self._words[start:end]) for end, _ in grammatical}
        grammar_wins = {
            end for end, text in phrases.items() if text in GRAMMAR_FIRST_PHRASES and not self._content.is_label(text)
        }
        content_wins = {end for end, sense in content if sense.cost < 1 and end not in grammar_wins}
        matches = []
        for end, sense in grammatical:
            # What a scene states counts for much more than what its geometry suggests.
            penalty = 3.0 if _symbol(sense) in _GEOMETRIC_SYMBOLS else 0.5
            matches.append((end, _penalized(sense, penalty) if end in content_wins else sense))
        return matches + [(end, _penalized(sense, 2) if end in grammar_wins else sense) for end, sense in content]

    def _article_or_label(self, start: int, matches: Matches) -> Matches:
        """Make the label "A" the last resort, except where no article can stand: "an A box", "no A", "A boxes"."""
        next_nouns = _with_symbol("noun", self._content.phrases(self._words, start + 1))
        is_before_a_plural = next_nouns and all(sense.tokens[0].value.plural for _, sense in next_nouns)
        if is_before_a_plural or (start and self._words[start - 1] in _NEVER_BEFORE_AN_ARTICLE):
            return [(end, sense) for end, sense in matches if _symbol(sense) != "a"]
        return [
            (end, _penalized(sense, 6) if end == start + 1 and _symbol(sense) != "a" else sense)
            for end, sense in matches
        ]

    def _place_or_number(self, matches: Matches) -> Iterator[tuple[int, Sense]]:
        """Yield the matches, but drop or refuse those that take "over" for a place in "holds over 3 cups"."""
        for end, sense in matches:
            if _symbol(sense) in ("REL", "near", "be") and self._may_qualify_a_number(end - 1):
                if self._must_bound_the_number(end - 1):
                    continue
                if self._is_place_in_doubt(end - 1):
                    previous, word = self._words[end - 2 : end]
                    why = f'"{previous} {word}" before a number is unclear. Say "{_NUMBER_QUALIFIERS[word]}"'
                    sense = sense._replace(refusal=why)
            yield end, sense

    def _must_bound_the_number(self, position: int) -> bool:
        """Return whether this word begins a verb's object. In "What is he holding over 2 cups?", that is "what"."""
        may_ask_for_the_object = self._words[0] == "what" and self._words[1] in ("is", "are", "does", "do")
        is_a_bound = self._words[position] != "around"
        return is_a_bound and _needs_an_object(self._words[position - 1]) and not may_ask_for_the_object

    def _is_place_in_doubt(self, position: int) -> bool:
        """Return whether this word stands as in "riding under 3", "has a hat and over 3" or "well over 3"."""
        previous = self._words[position - 1]
        if previous in ("and", "or", "but", ","):
            return any(map(_needs_an_object, self._words[:position]))
        return previous in _DEGREE_WORDS or _needs_an_object(previous) or self._content.is_transitive(previous)

    def _may_qualify_a_number(self, position: int) -> bool:
        """Return whether this word is like "over", comes before a number, and ends no relation of the vocabulary's."""
        if self._words[position] not in _NUMBER_QUALIFIERS or not 0 < position < len(self._words) - 1:
            return False
        is_before_a_number = any(_symbol(sense) in ("NUM", "one") for _, sense in self._lexicon_matches[position + 1])
        return is_before_a_number and not self._content.is_stated(" ".join(self._words[position - 1 : position + 1]))

    def _by_part_of_speech(self, start: int) -> Matches:
        """Return the matches at a word. Of a phrase that is a noun and an adjective, the unlikelier costs more."""
        ends = dict(self._nouns[start]).keys() & dict(self._adjectives[start]).keys()
        if not ends:
            return self._matches[start]
        unlikely = self._unlikely_symbols(start, ends)
        return [
            (end, _penalized(sense, 1.5) if end in unlikely and _symbol(sense) == unlikely[end] else sense)
            for end, sense in self._matches[start]
        ]

    def _unlikely_symbols(self, start: int, ends: set[int]) -> dict[int, str]:
        """Return, by a phrase's end, which of "noun" and "adjective" its place in the question speaks against."""
        length = len(self._words)
        if start >= length - 2 and self._ends_in_subject_and_predicate():  # "Is the orange orange?"
            return dict.fromkeys(ends, "noun" if start == length - 1 else "adjective")
        phrase_start = self._first_adjective_before(start)
        if phrase_start and self._words[phrase_start - 1] in _ARTICLES:
            return {end: "noun" if self._noun_phrase_continues(end) else "adjective" for end in ends}
        if (ends == {length} and self._is_predicate(start)) or self._is_before_a_generic_noun(ends):
            return dict.fromkeys(ends, "noun")
        return {}

    def _first_adjective_before(self, position: int) -> int:
        """Return where the run of adjectives that ends at this position begins."""
        while starts := [start for start in range(position) if position in dict(self._adjectives[start])]:
            position = starts[0]
        return position

    def _ends_in_subject_and_predicate(self) -> bool:
        """Return whether the text ends as "is the cup red" does, with no question word before it."""
        return self._words[-4:-2] in (["is", "the"], ["are", "the"]) and _QUESTION_WORDS.isdisjoint(self._words)

    def _is_before_a_generic_noun(self, ends: set[int]) -> bool:
        """Return whether "thing" or its like comes next, perhaps after adjectives, as in "orange round objects"."""
        if any(word in _GENERIC_NOUNS for end in ends for word in self._words[end : end + 1]):
            return True
        later_ends = {later for end in ends for later, _ in self._adjectives[end]}
        return bool(later_ends) and self._is_before_a_generic_noun(later_ends)

    def _is_predicate(self, start: int) -> bool:
        """Return whether the word stands as "paper" does in "Is the napkin not paper?"."""
        is_yes_no_question = self._words[0] in ("is", "are", "does", "do") and self._words[1:2] == ["the"]
        return is_yes_no_question and self._words[start - 1] in ("not", "look")

    def _noun_phrase_continues(self, position: int) -> bool:
        """Return whether a noun phrase has more words from this position on."""
        first, second, *_ = [*self._words[position : position + 2], "", ""]
        if first in ("and", "or"):
            return bool(self._adjectives[position + 1])
        if first in ("left", "right", "on", "in") or (first, second) in (("can", "you"), ("match", "the")):
            return False
        return bool(first == "one" or self._nouns[position] or self._adjectives[position])

    def _adjective_runs(self, start: int) -> Iterator[tuple[int, Sense]]:
        """Yield further senses of an adjective that another follows.

        The first may end its phrase, as in "the shirt that is white striped". It may also absorb an "and", since
        "black and white" is one description, but not before a noun, since "red and blue cups" may be two.
        """
        for end, sense in self._adjectives[start]:
            if self._adjectives[end]:
                yield end, _penalized(sense._replace(tokens=(*sense.tokens, Token(BREAK))), 1.5)
            if self._words[end : end + 1] == ["and"] and self._adjectives[end + 1]:
                second_end, _ = self._adjectives[end + 1][-1]
                if not self._nouns[second_end]:
                    yield end + 1, _penalized(sense, 0.7)

    def _compound_nouns(self, start: int) -> Iterator[tuple[int, Sense]]:
        """Yield two nouns in a row as one noun, such as "sofa lamp", if labels are free text."""
        if not self._content.free_text:
            return
        for middle, first in self._nouns[start]:
            for end, second in self._nouns[middle]:
                modifier, head = first.tokens[0].value, second.tokens[0].value
                if modifier.name and head.name:
                    compound = Token("noun", head._replace(name=f"{modifier.name} {head.name}"))
                    yield end, Sense((compound,), first.cost + second.cost + 3, first.unknown or second.unknown)
