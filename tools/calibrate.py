"""Measure the accuracy of each calibration bin: python tools/calibrate.py ROOT QUESTIONS...

ROOT is CLEVR, whose train split has the scenes, or GQA, whose val split does. Each of QUESTIONS is a question file that
no reasoner was trained on. The records of the bins that occur are written to neuro_sym_vqa/answering/calibration.json,
which is then printed.
"""

import sys
from collections import Counter, defaultdict

import neuro_sym_vqa as vqa
from neuro_sym_vqa.answering.calibration import CALIBRATION_FILE, store_calibration
from neuro_sym_vqa.answering.calibration_bins import calibration_bin_of
from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.models import answer_verifier


def load_questions(root, files):
    """Return the vocabulary, and the scenes and questions of every question whose picture has a scene."""
    split = "train" if "train" in vqa.Dataset(root).folder.splits else "val"
    datasets = [vqa.Dataset(root, split, questions=file) for file in files]
    scenes, questions = [], []
    for data in datasets:
        for question in data.questions:
            if scene := data.scenes.get(data.image_of(question).name):
                scenes.append(scene)
                questions.append(question)
    return datasets[0].vocabulary, scenes, questions


def count_rule_answers(records, rules, scenes, questions):
    """Add the hybrid reasoner's answers and guesses to their bins, except those that its network gave."""
    hybrid = vqa.Registry().reasoners["hybrid"].load(vqa.LoadOptions(vocabulary=rules.vocabulary))
    for scene, question, answer in zip(scenes, questions, hybrid.answer(scenes, questions), strict=True):
        value = answer.value or answer.guess
        if value and answer.via != "rrn":
            text = question.text
            bin_name = (
                calibration_bin_of(text, rules.read(text), scene, answer) if answer.via == "rules" else answer.via
            )
            records[bin_name].update(answers=1, right=int(value == question.answer))


def count_network_guesses(records, rules, scenes, questions):
    """Add each network's guesses to their bins, for the questions that the rules give no answer to."""
    rule_answers = list(rules.answers(scenes, [question.text for question in questions]))
    for name in ("rn", "rrn"):
        network = vqa.Registry().reasoners[name].load(vqa.LoadOptions())
        replies = network.answers_with_predictions(scenes, questions)
        for question, by_rules, (answer, guess) in zip(questions, rule_answers, replies, strict=True):
            if (
                guess
                and not by_rules.value
                and (answer.value or answer.reason == answer_verifier.NO_BETTER_THAN_RANDOM)
            ):
                record = {
                    "answers": 1,
                    "right": int(guess.value == question.answer),
                    "by_chance": guess.uniform_probability,
                    "claimed": guess.probability,
                }
                records[answer_verifier.calibration_bin(by_rules)].update(record)


def main(root, *files):
    """Count the records, store them, and print the file."""
    vocabulary, scenes, questions = load_questions(root, files)
    rules = Interpreter(vocabulary)
    records = defaultdict(Counter)
    count_rule_answers(records, rules, scenes, questions)
    if not vocabulary.free_text:  # The networks know only CLEVR's words.
        count_network_guesses(records, rules, scenes, questions)
    store_calibration(records)
    print(CALIBRATION_FILE.read_text(), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
