"""Learn what everyday words mean: python tools/words GQA FORMS.tsv WORDNET

GQA is a folder of question files and graphs, none of which may be measured on afterwards. FORMS.tsv has the columns
`question` and `form`, as the GQA-opencog project made them. WORDNET is the folder with data.noun.
The result goes to neuro_sym_vqa/scene/words.json.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from alignment import stand_ins
from evidence import Evidence
from kinds import add_kinds
from msgspec import to_builtins
from nouns import add_nouns, sort_stand_ins
from senses import Senses
from wordnet import WordNet

from neuro_sym_vqa import Dataset
from neuro_sym_vqa.answering.premise_guesses import question_kinds
from neuro_sym_vqa.english.content_words import participles
from neuro_sym_vqa.scene import words as bundled


def save(words):
    """An entry a line, so that a change can be read."""
    tables = (
        f'"{name}": {{\n' + ",\n".join(f"{json.dumps(k)}:{json.dumps(v)}" for k, v in sorted(table.items())) + "\n}"
        for name, table in to_builtins(words).items()
    )
    bundled.FILE.write_text("{\n" + ",\n".join(tables) + "\n}\n")
    for function in vars(bundled).values():
        if hasattr(function, "cache_clear"):
            function.cache_clear()


def from_questions(evidence, singular):
    """Return the words that GQA uses, and for each noun the kinds that its questions say it is of."""
    words, kinds = bundled.WordLists(values=dict(evidence.values), relations=dict(evidence.relations)), Counter()
    for noun, count in evidence.nouns.items():
        words.nouns[singular(noun)] = words.nouns.get(singular(noun), 0) + count
    for value, counts in evidence.attributes.items():
        words.attributes[value] = [name for name, n in counts.most_common() if n >= 0.1 * counts.total()]
    said = " ".join(asked.text for asked in evidence.questions)
    general = Counter(map(singular, re.findall(r"(?:kind|type) of (?:\w+ of )?(\w+(?: \w+)??) (?:is|are) ", said)))
    general = {noun for noun, count in general.items() if count > 1 and noun in words.nouns} | {
        "person",
        "place",
        "room",
    }
    for (noun, kind), count in evidence.kinds.items():
        kinds[singular(noun), singular(kind)] += count
    pairs = stand_ins(evidence.questions, singular)
    for (phrase, table, word), (count, fraction) in sorted(pairs.items(), key=lambda pair: pair[1]):
        # Stored programs also leave out adjectives and shorten verbs, and those are no part of a noun.
        first = phrase.partition(" ")[0]
        described = set(words.attributes.get(first, ())) - {"sport"} or is_verb(first, words)
        plausible = (
            not word.endswith("ing")
            if table == "values"
            else not (described and (phrase.endswith(word) or first in words.relations))
        )
        if (
            fraction >= 0.5
            and count > max(1, getattr(words, table).get(phrase, 0))
            and plausible
            and phrase not in general
        ):
            getattr(words, f"other_{table}")[phrase] = word
    for others in (words.other_nouns, words.other_values):
        others.update({phrase: others.get(word, word) for phrase, word in others.items()})
    told = defaultdict(list)
    for noun, kind in kinds:
        if kind in general and noun != kind:
            told[words.other_nouns.get(noun, noun)].append(kind)
    return words, dict(told)


def is_verb(word, words):
    return word.endswith("ing") or any(form in words.relations for form in participles(word))


def add_values(words, wordnet):
    for word in words.values.keys() & wordnet.senses.keys():  # "little" is "small"
        first = wordnet.senses[word][0]
        same = [other for other in wordnet.synsets[first].lemmas if wordnet.senses[other][0] == first]
        if (best := max(same, key=lambda other: words.values.get(other, 0))) != word and best in words.attributes:
            words.other_values.setdefault(word, words.other_values.get(best, best))
    for word in sorted(wordnet.in_use - words.values.keys() - words.other_values.keys() - words.nouns.keys()):
        first = wordnet.senses[word][0]
        near = ((key, other) for key in (first, *wordnet.synsets[first].above) for other in wordnet.synsets[key].lemmas)
        if meant := next((w for key, w in near if words.attributes.get(w) and wordnet.senses[w][0] == key), None):
            words.other_values[word] = words.other_values.get(meant, meant)


def count_answers(root, files):
    answers = defaultdict(Counter)
    for file in files:
        for question in Dataset(root, "val", questions=file).questions:
            for kind in (
                question_kinds(question.program, question.program.steps[-1])
                if question.program and question.answer
                else ()
            ):
                answers[kind][question.answer] += 1
    return {kind: counts.most_common(1)[0][0] for kind, counts in answers.items() if counts.total() > 1}


root, forms, wordnet = map(Path, sys.argv[1:])
files, evidence = sorted(root.glob("*questions*.json")), Evidence()
evidence.read_logic_forms(forms)
for file in files:
    evidence.read_questions(file)
for file in root.glob("*_sceneGraphs.json"):
    evidence.read_graphs(file)
save(bundled.WordLists())
nouns = WordNet(wordnet, "noun")
words, told = from_questions(evidence, cache(lambda noun: bundled.singular(noun, evidence.nouns, nouns.senses)))
senses = Senses(nouns, told)
sort_stand_ins(words, senses)
add_nouns(words, senses)
save(words)  # the kinds are stored under the spellings that these nouns give
add_kinds(words, told, senses)
add_values(words, WordNet(wordnet, "adj"))
for value in [value for value, attributes in words.attributes.items() if not attributes]:
    del words.attributes[value]
save(words)
words.prior_answers.update(count_answers(root, files))
save(words)
print(", ".join(f"{len(table):,} {name}" for name, table in to_builtins(words).items()))
