"""Questions a second for `rules` on one core: tokens, parsing and execution, with cold caches.

python benchmarks/rules_speed.py [QUESTIONS.json]
"""

import itertools
import sys

from timing import seconds

import neuro_sym_vqa as vqa

scenes = list(vqa.generate_scenes(1000))
questions = vqa.read_questions(sys.argv[1]) if len(sys.argv) > 1 else list(vqa.generate_questions(scenes))
paired = list(itertools.islice(itertools.cycle(scenes), len(questions)))
if len(sys.argv) == 1:
    paired = [scenes[question.image_index] for question in questions]
rules = vqa.Registry().reasoner("rules").load(vqa.LoadOptions())
rules.answer(scenes[:1], [vqa.Question("Is there a cube?")])  # imports spaCy
taken = seconds(lambda: rules.answer(paired, questions))
print(f"{len(questions):,} questions: {len(questions) / taken:,.0f} a second")
