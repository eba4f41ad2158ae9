"""Count the priors of answers and facts, fit the weights of the guess model, and write answering/priors.json.

    python tools/photographs/guesses.py GQA LOGIC_FORMS SETS WORK

GQA has val's graphs and test-dev's questions, and SETS is as `sets.py` describes. LOGIC_FORMS and WORK are as for
embeddings.py. That and scenes.py must run first.
"""

import json
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import counts
import numpy as np
import sets
import torch
from feature_cache import FeatureCache
from solvers import Weights, as_tensor, cross_entropy, minimise
from torch.nn.utils.rnn import pad_sequence

import neuro_sym_vqa as vqa
from neuro_sym_vqa.answering import guess_model, priors
from neuro_sym_vqa.backends.interpreter_loader import interpreter
from nsvqa_photo.knowledge import load_knowledge

FOLDS = 5
WIDE_RIDGE = 0.3  # for a wide kind's weights
NARROW_RIDGE = 3.0  # for what a narrow kind adds to them

QuestionsByImage = Mapping[str, Sequence[tuple[str, vqa.Question]]]
"""Each picture's questions, each with the name of its data set."""
Example = tuple[guess_model.Features, list[bool]]
"""The features of a question's candidate answers, and whether each is correct."""


def gather_evidence(
    by_image: QuestionsByImage, detector: Any, cache: FeatureCache
) -> list[tuple[str, vqa.Question, guess_model.Evidence]]:
    """Return each English question with its data set's name, and with the evidence from its detected scene."""
    rules: Any = interpreter(vqa.LoadOptions(vocabulary=detector.vocabulary))
    entries = []
    for image, questions in by_image.items():
        scene = replace(detector.build_scene(Path(image), cache.image_features(image)), detector="photo")
        for set_name, question in questions:
            if rules.is_english(question.text):
                _, evidence = rules.evidence(rules.read(question.text), scene)
                entries.append((set_name, question, evidence))
    return entries


def parse_further_questions(
    gqa: Path, sets_root: Path, used_images: Collection[str], parser: vqa.Parser
) -> list[counts.ParsedQuestion]:
    """Return the questions about other pictures than `used_images`, for the priors to learn from too.

    The priors need no scene, apart from whether it is of an empty room, which all of DAQUAR's are taken to be.
    """
    by_set = sets.load_questions(sets_root, aside=False, limited=False)
    groups: list[tuple[Sequence[vqa.Question], dict[str, Any]]] = [
        ([*vqa.Dataset(gqa, "val").questions, *by_set["VQA v2"]], {}),
        (by_set["DAQUAR"], {"location": "indoors"}),
    ]
    parsed: list[counts.ParsedQuestion] = []
    for questions, properties in groups:
        scene = vqa.SceneGraph(image="", objects=(), relations={}, properties=properties)
        for question in questions:
            if question.image not in used_images and (program := parser.try_parse(question.text)):
                parsed.append((question, priors.kinds_of_question(program, scene), program))
    return parsed


def fold_of(image: str) -> int:
    """Return the cross-validation fold of a picture, by its file name."""
    return zlib.crc32(b"fold" + Path(image).name.encode()) % FOLDS


def fit_guess_weights(examples: Sequence[Example]) -> dict[str, dict[str, float]]:
    """Return the weights of one wide kind of question and of its narrow ones, by kind and then by feature.

    Each example gets a last choice, "none of them", which has a feature of its own.
    """
    column_names = [*dict.fromkeys(name for features, _ in examples for name in features.columns)]
    names = [*column_names, guess_model.NONE_OF_THEM]
    kinds = sorted({kind for features, _ in examples for kind in features.kinds})

    def choice_matrix(features: guess_model.Features) -> torch.Tensor:
        count = len(features.answers)
        columns = [np.append(features.columns.get(name, np.zeros(count)), 0) for name in column_names]
        return as_tensor([*columns, [0] * count + [1]]).T

    # (examples, choices, features), and (examples, choices) in which -1 marks padding.
    inputs = pad_sequence([choice_matrix(features) for features, _ in examples], True)
    labels = pad_sequence([as_tensor([*is_correct, not any(is_correct)]) for _, is_correct in examples], True, -1)
    is_of_kind = as_tensor([[kind in features.kinds for kind in kinds] for features, _ in examples])
    ridges = as_tensor([NARROW_RIDGE if index else WIDE_RIDGE for index in range(len(kinds))])[:, None]

    def loss(weights: Weights) -> torch.Tensor:
        example_weights = is_of_kind @ weights["by_kind"]
        logits = (inputs @ example_weights[..., None])[..., 0].masked_fill(labels < 0, -1e4)
        return cross_entropy(logits, labels > 0) + (ridges * weights["by_kind"].square()).sum()

    rows = minimise(loss, by_kind=(len(kinds), len(names)))["by_kind"].tolist()
    return {
        kind: {name: round(weight, 3) for name, weight in zip(names, row, strict=True)}
        for kind, row in zip(kinds, rows, strict=True)
    }


def write_priors(fitted: priors.Priors) -> None:
    """Write the priors as JSON, with a line for each entry of each table."""
    blocks = []
    for name, table in asdict(fitted).items():
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
        blocks.append(f"{json.dumps(name)}: {{\n{lines}\n}}")
    priors.PRIORS_FILE.write_text("{\n" + ",\n".join(blocks) + "\n}\n")


def main(gqa: Path, logic_forms: Path, sets_root: Path, work: Path) -> None:
    """Count the priors, fit the weights, and write both."""
    cache = FeatureCache(work, load_knowledge())
    detector: Any = vqa.Registry().detector("photo").load(vqa.LoadOptions())
    parser = vqa.Parser(detector.vocabulary)
    by_image = defaultdict(list)
    for set_name, questions in sets.load_questions(sets_root, aside=False, gqa=gqa).items():
        for question in questions:
            by_image[str(question.image)].append((set_name, question))
    entries = gather_evidence(by_image, detector, cache)

    parsed: list[counts.ParsedQuestion] = [
        (question, priors.kinds_of_question(evidence.program, evidence.scene), evidence.program)
        for set_name, question, evidence in entries
        if not set_name.startswith("COCO")
    ]
    parsed += parse_further_questions(gqa, sets_root, by_image, parser)
    _, facts = cache.get_or_compute("forms", lambda: counts.count_logic_forms(logic_forms, parser))
    # A question's priors are counted without its own picture, as they will be without a user's.
    priors_without_fold = [
        counts.build_priors(facts, [entry for entry in parsed if fold_of(str(entry[0].image)) != fold])
        for fold in range(FOLDS)
    ]

    examples_by_kind: dict[str, list[Example]] = defaultdict(list)
    for set_name, question, evidence in entries:
        image = str(question.image)
        texts = [other.text for _, other in by_image[image]]
        replies = cache.vlm_replies(image, texts)[question.text]
        # One set of weights serves with a model's replies and without them.
        for variant in (evidence, evidence._replace(replies=replies)):
            features = guess_model.features_of(variant, priors_without_fold[fold_of(image)])
            is_exact = set_name == "GQA"
            is_correct = [sets.score_answer(question, answer, exact=is_exact) > 0.5 for answer in features.answers]
            examples_by_kind[features.kinds[0]].append((features, is_correct))

    fitted = counts.build_priors(facts, parsed)
    for kind in sorted(examples_by_kind):
        fitted.weights.update(fit_guess_weights(examples_by_kind[kind]))
    write_priors(fitted)
    set_sizes = Counter(set_name for set_name, _, _ in entries)
    print(f"{len(by_image)} pictures, with these questions: {dict(set_sizes)}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
