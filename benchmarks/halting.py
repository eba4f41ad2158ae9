"""What adaptive halting saves and costs: accuracy, rounds run and time for each run of `rrn`.

python benchmarks/halting.py ROOT RUN [RUN ...]
"""

import sys
from pathlib import Path

from timing import seconds

import neuro_sym_vqa as vqa

data = vqa.Dataset(sys.argv[1], "val")
questions = [question for question in data.questions if data.image_of(question).name in data.scenes]
scenes = [data.scenes[data.image_of(question).name] for question in questions]
for run in sys.argv[2:]:
    reasoner = vqa.Registry().reasoner("rrn").load(vqa.LoadOptions(source=Path(run), device="cpu"))
    answers = reasoner.answer(scenes, questions)
    accuracy = sum(a.value == q.answer for a, q in zip(answers, questions, strict=True)) / len(questions)
    rounds = reasoner.network.rounds_run / len(questions)
    rate = len(questions) / min(seconds(lambda r=reasoner: r.answer(scenes, questions)) for _ in range(3))
    print(f"{run}: {accuracy:.1%} of {len(questions):,}, {rounds:.2f} rounds a question, {rate:,.0f} a second")
