"""Learn what is usual, and how to weigh a fact: python tools/photographs/facts.py GQA LOGIC_FORMS SETS WORK

GQA has val's graphs and test-dev's questions, and SETS is as `sets.py` describes. It writes the photo plugin's
priors.json, and the photographs' bins of calibration.json.
"""

import json
import sys
import zlib
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path

import counting
import fitting
import labelling
import sets
from work import Work

import neuro_sym_vqa as vqa
from neuro_sym_vqa.answering import bins, calibration
from neuro_sym_vqa.answering.guessing import with_a_guess
from neuro_sym_vqa.answering.premises import grounded
from neuro_sym_vqa.programs import probabilistic
from neuro_sym_vqa.scene.probabilities import Probabilities
from neuro_sym_vqa.scene.words import plural
from nsvqa_photo import priors
from nsvqa_photo.describing import described
from nsvqa_photo.knowledge import knowledge
from nsvqa_photo.settings import WORDS
from nsvqa_photo.values import is_a_room
from nsvqa_photo.weighing import Weighing

FOLDS = 5

root, forms, people, work = *map(Path, sys.argv[1:4]), Work(sys.argv[4])
val, testdev, registry = vqa.Dataset(root, "val"), vqa.Dataset(root, "testdev"), vqa.Registry()
vocabulary = vqa.Pipeline("photo").vocabulary
parser = vqa.Parser(vocabulary)


def fold(image):
    return zlib.crc32(b"fold" + Path(image).name.encode()) % FOLDS


def parsed(questions):
    return [(q, program) for q in questions if (program := parser.try_parse(q.text))]


@cache
def seen_in(image):
    sight = work.sight(image, knowledge())
    scene = described(image, sight.size, sight.regions, sight.embeddings, knowledge(), WORDS)
    return Probabilities(scene, vocabulary, registry.detector("photo").recognise)


def each_way(image, run):
    return {False: run(None), True: work.with_opinions(image, run)}


def examples_in(image):
    """What is usual is counted without this picture, as it will be without a user's."""

    def run(opinions):
        facts, values = [], []
        for question, program in asked[image]:
            source = labelling.Recording(seen_in(image), opinions, question.text, without[fold(image)])
            probabilistic.run(program, source)
            facts += labelling.facts_in(program, source.weighed, question.answer)
            values += labelling.values_in(program, source.weighed, question.answer, image in of_gqa)
        return facts, values

    return each_way(image, run).values()


def weights_from(images):
    facts, values = ([e for image in images for own in examples[image] for e in own[part]] for part in (0, 1))
    return fitting.for_facts(facts) | fitting.for_values(values)


def answered(program, run):
    answer = grounded(run(program), run)
    return answer if answer.value or answer.guess else with_a_guess(answer, program, run)


def count_into(records, image, weights):
    usual = replace(without[fold(image)], weights=weights)

    def run(opinions):
        sources = (Weighing(seen_in(image), opinions, question.text, usual) for question, _ in asked[image])
        runs = [partial(probabilistic.run, source=source) for source in sources]
        return [answered(program, own) for own, (_, program) in zip(runs, asked[image], strict=True)]

    for with_a_model, answers in each_way(image, run).items():
        for (question, program), answer in zip(asked[image], answers, strict=True):
            if said := answer.value or answer.guess:
                right = sets.mark(question, said, exact=image in of_gqa)
                records[bins.bin_on_probabilities(program, answer, with_a_model)].update(
                    answers=1, right=right, by_chance=bins.chance_of(program), claimed=answer.confidence
                )


gqa = [replace(q, image=str(testdev.image_of(q))) for q in testdev.questions]
of_gqa, own = {q.image for q in gqa}, sets.questions(people, aside=False)
counts = [
    replace(q, text=f"How many {plural(q.labels['noun'])} are there?", answer=str(q.labels["count"]))
    for q in own["COCO"]
    if q.labels["count"] and not q.labels["crowd"]
]
asked = defaultdict(list)
for question, program in parsed([*gqa, *counts, *(q for questions in own.values() for q in questions)]):
    asked[question.image].append((question, program))

every = sets.questions(people, aside=False, limited=False)
told = parsed([*val.questions, *gqa, *every["DAQUAR"], *every["VQA v2"]])
rooms = {q.image for q in every["DAQUAR"]} | {image for image in of_gqa if is_a_room(seen_in(image))}
start, graphs = work.kept("forms", lambda: counting.from_forms(forms, parser)), list(val.scenes.values())
without = [counting.counted(start, graphs, [e for e in told if fold(e[0].image) != k], rooms) for k in range(FOLDS)]
without = [replace(usual, weights=priors.priors().weights) for usual in without]
examples = {image: examples_in(image) for image in asked}

learnt = replace(counting.counted(start, graphs, told, rooms), weights=weights_from(asked))
tables = (
    f"{json.dumps(name)}: {{\n" + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in table.items()) + "\n}"
    for name, table in asdict(learnt).items()
)
priors.FILE.write_text("{\n" + ",\n".join(tables) + "\n}\n")
print(f"{len(asked)} pictures, {sum(map(len, asked.values())):,} questions, {len(learnt.facts):,} facts")

records = defaultdict(Counter)
for k in range(FOLDS):  # each fold is answered with weights that were fitted without it
    weights = weights_from([image for image in asked if fold(image) != k])
    for image in (image for image in asked if fold(image) == k):
        count_into(records, image, weights)
calibration.store(records)
