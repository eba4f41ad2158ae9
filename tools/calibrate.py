"""Count how often the answers of each calibration bin are right: python tools/calibrate.py ROOT QUESTIONS...

ROOT has the scenes of CLEVR's train split, which no reasoner may have learnt these questions on; or it is GQA, and its
val split serves. The counts of the bins that occur go to neuro_sym_vqa/answering/calibration.json.
"""

import sys
from collections import Counter, defaultdict

import neuro_sym_vqa as vqa
from neuro_sym_vqa.answering.calibration import FILE, store
from neuro_sym_vqa.answering.calibration_bins import bin_of
from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.models import answer_verifier

split = "train" if "train" in vqa.Dataset(sys.argv[1]).folder.splits else "val"
sets = [vqa.Dataset(sys.argv[1], split, questions=file) for file in sys.argv[2:]]
vocabulary = sets[0].vocabulary
pairs = [(scene, q) for data in sets for q in data.questions if (scene := data.scenes.get(data.image_of(q).name))]
scenes, questions = zip(*pairs, strict=True)
rules, reasoners = Interpreter(vocabulary), vqa.Registry().reasoners
by_rules = list(rules.answers(scenes, [question.text for question in questions]))
records = defaultdict(Counter)

by_hybrid = reasoners["hybrid"].load(vqa.LoadOptions(vocabulary=vocabulary)).answer(scenes, questions)
for (scene, question), answer in zip(pairs, by_hybrid, strict=True):
    if (answer.value or answer.guess) and answer.via != "rrn":
        text = question.text
        name = bin_of(text, rules.read(text), scene, answer) if answer.via == "rules" else answer.via
        records[name].update(answers=1, right=int((answer.value or answer.guess) == question.answer))

for network in () if vocabulary.free_text else ("rn", "rrn"):
    replies = reasoners[network].load(vqa.LoadOptions()).answers_with_guesses(scenes, questions)
    for question, check, (answer, guess) in zip(questions, by_rules, replies, strict=True):
        if guess and not check.value and (answer.value or answer.reason == answer_verifier.AT_CHANCE):
            right = int(guess.value == question.answer)
            records[answer_verifier.bin_of_guess(check)].update(
                answers=1, right=right, by_chance=guess.chance, claimed=guess.probability
            )

store(records)
print(FILE.read_text(), end="")
