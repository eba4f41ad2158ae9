"""Word alignment: which phrase of a question stands for a word that its program has and its text lacks."""

from collections import Counter

from neuro_sym_vqa.english.content_words import FUNCTION_WORDS
from neuro_sym_vqa.english.named_words import GRAMMAR_FIRST_PHRASES, PREPOSITIONS
from neuro_sym_vqa.english.place_words import PHOTO_WORDS

_LONGEST = 3
_FILLERS = {"s", "think", "see", "appear", "his", "her", "these"}  # or "see dog" would stand for "dog"


def stand_ins(questions, singular):
    """Map each (phrase, "nouns" or "values", word) to how often they align, and that fraction of the phrase's uses."""
    grammatical = {
        word for said in (*FUNCTION_WORDS, *PREPOSITIONS, *GRAMMAR_FIRST_PHRASES, *PHOTO_WORDS) for word in said.split()
    }
    grammatical |= _FILLERS
    pairs, uses = Counter(), Counter()
    for asked in questions:
        said = asked.text.split()
        spans = {
            (start, end): singular(" ".join(said[start:end]))
            for start in range(len(said))
            for end in range(start + 1, min(start + _LONGEST, len(said)) + 1)
        }
        uses.update(set(spans.values()))
        wanted = {("nouns", singular(word)) for word in asked.nouns} | {("values", word) for word in asked.values}
        words = {word for _, word in wanted} | asked.relations
        found = [span for span, phrase in spans.items() if phrase in words]
        taken = {at for start, end in found for at in range(start, end)}
        free = [at not in taken and word not in grammatical for at, word in enumerate(said)] + [False]
        runs = [(a, b) for a, b in spans if all(free[a:b]) and not free[a - 1] and not free[b]]
        missing = [(kind, word) for kind, word in wanted if word not in spans.values()]
        if len(missing) == 1:
            pairs.update((spans[run], *missing[0]) for run in runs)
        elif not missing:  # "tennis racket" for a racket
            longer = ((a, end, spans[start, end]) for a, b in runs for start, end in found if start == b == a + 1)
            pairs.update(
                (spans[a, end], "nouns", w) for a, end, w in longer if (a, end) in spans and ("nouns", w) in wanted
            )
    return {pair: (count, count / uses[pair[0]]) for pair, count in pairs.items()}
