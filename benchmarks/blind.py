"""How far generated questions can be answered without the scene.

python benchmarks/blind.py OUT [ROOT SPLIT OTHER_ROOT OTHER_SPLIT]

`lstm` sees no scene. It learns from questions about one split, and is scored on those about the other, family by
family, beside the family's commonest answer. Without data, the scenes are generated, of CLEVR's objects.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import neuro_sym_vqa as vqa

FEWEST = 50  # questions of a family

out, given = Path(sys.argv[1]), sys.argv[2:]
if given:
    learnt, scored = vqa.Dataset(*given[:2]), vqa.Dataset(*given[2:])
    scenes, vocabulary, each = scored.scenes, learnt.vocabulary.joined(scored.vocabulary), 40
    asked = [*vqa.generate_questions(learnt.scenes.values(), per_scene=100, vocabulary=vocabulary, seed=1)]
    options = {"data": [learnt.asking(asked, "generated")], "overrides": ["training.steps=500"]}
else:
    scenes, vocabulary, each = {scene.image: scene for scene in vqa.generate_scenes(6000, seed=2)}, vqa.CLEVR, 10
    options = {"overrides": ["data.scenes=14000", "data.per_scene=50", "training.steps=2000"]}
if not out.exists():
    vqa.train(out, reasoner="lstm", vocabulary=vocabulary, **options)

questions = [*vqa.generate_questions(scenes.values(), per_scene=each, vocabulary=vocabulary)]
blind = vqa.Registry().reasoner("lstm").load(vqa.LoadOptions(source=out, vocabulary=vocabulary))
right, answers = Counter(), defaultdict(Counter)
for question, answer in zip(questions, blind.answer([scenes[q.image] for q in questions], questions), strict=True):
    right[question.family] += answer.value == question.answer
    answers[question.family][question.answer] += 1
for family, own in sorted(answers.items()):
    if (total := own.total()) >= FEWEST:
        lead = (right[family] - max(own.values())) / total
        print(f"family {family}: {right[family] / total:.1%} of {total}, {100 * lead:+.1f} on its commonest answer")
