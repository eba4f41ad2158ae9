"""Generated questions beside a data set's own: types, answers and lengths.

python benchmarks/question_mix.py ROOT TEMPLATES
"""

import statistics
import sys
from collections import Counter

import neuro_sym_vqa as vqa
from neuro_sym_vqa.programs.question import QUESTION_TYPES, question_type, split_words


def profile(questions):
    parser = vqa.Parser()
    kinds = [question_type(q.program or parser.parse(q.text)) for q in questions]
    rows = {f"{kind}, % of questions": 100 * kinds.count(kind) / len(kinds) for kind in QUESTION_TYPES}
    shown = {"count": ["0", "1", "2", "3", "4"], "query_attribute": ["small", "metal", "cube", "red"]}
    for kind in QUESTION_TYPES:
        answers = Counter(q.answer for q, own in zip(questions, kinds, strict=True) if own == kind)
        rows |= {f"{kind}, % {a}": 100 * answers[a] / answers.total() for a in shown.get(kind, ["yes"])}
    lengths = [len(split_words(q.text)) for q in questions]
    deciles = statistics.quantiles(lengths, n=10)
    rows |= {"words, mean": statistics.mean(lengths), "words, 10th percentile": deciles[0]}
    return rows | {"words, median": deciles[4], "words, 90th percentile": deciles[8]}


own = vqa.Dataset(sys.argv[1], "val").questions
made = list(vqa.generate_questions(vqa.generate_scenes(1000), templates=vqa.read_templates(sys.argv[2])))
print(f"| | Official ({len(own):,}) | Generated ({len(made):,}) |\n|---|--:|--:|")
for (name, a), b in zip(profile(own).items(), profile(made).values(), strict=True):
    print(f"| {name.replace('_', ' ')} | {a:.1f} | {b:.1f} |")
