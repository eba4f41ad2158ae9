"""A log-linear model of the answer to a question about a photograph.

Each candidate answer has features from three sources: samples of the scene, priors, and a vision-language model's
replies if there are any. A softmax over their weighted sums gives its probability. `tools/photographs/guesses.py` fits
the weights, which priors.json holds under the names that the features have here.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.answering.premise_guesses import noun_of_step
from neuro_sym_vqa.answering.priors import GAP, Priors, facts_of, kinds_of_question, load_priors
from neuro_sym_vqa.programs.answer import canonical_answer
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.words import canonical_value, noun_of, nouns_for, role_of

Replies = Mapping[str, float]
"""A model's probability of each of its likeliest replies to a question."""

NONE_OF_THEM = "none of them"
"""The name of the weight that is the logit of the true answer's being unlisted."""

_Columns = dict[str, np.ndarray]

_CALIBRATION_FACTOR = 0.98  # The softmax is overconfident by this much on the questions that it was fitted to.
_CANDIDATES_PER_SOURCE = 15
_LEADING_WORDS = re.compile(r"^((on|in|at|under|behind|by|near) )?((the|an?) )?")
_SPATIAL_WORD = re.compile(r"\b([hv]?position|left|right|above|below)\b")
_NOUN_ONLY_STEPS = {"scene", "filter_name", "exist", "count", "union", "and", "or", "not"}
_POSITION_CHOICES = {"hposition": ("left", "right"), "vposition": ("top", "bottom")}


class Evidence(NamedTuple):
    """Everything that bears on the answer to one question."""

    program: Program
    scene: SceneGraph
    answer: str | None
    """The program's value on the scene as it is shown."""
    sample_fractions: Mapping[str, float]
    """For each answer, the fraction of the scene's relaxed samples that give it."""
    premise_probability: float
    """The probability of the least likely object that the question takes for granted."""
    replies: Replies | None = None


class Features(NamedTuple):
    """A question's candidate answers and their features."""

    answers: Sequence[str]
    kinds: tuple[str, str]
    """The question's broad and narrow kind. Each has its own weights, and the two are added."""
    columns: Mapping[str, np.ndarray]
    """Each feature by name, with the shape (answers,)."""


def answer_probabilities(evidence: Evidence) -> dict[str, float]:
    """Return each candidate answer's probability. They sum to less than 1, since the true one may be unlisted."""
    prior = load_priors()
    answers, kinds, columns = features_of(evidence, prior)
    weights = Counter[str]()
    for kind in kinds:
        weights.update(prior.weights.get(kind, {}))
    logits = sum((weights[name] * column for name, column in columns.items()), np.zeros(len(answers)))
    odds = np.exp(np.append(logits, weights[NONE_OF_THEM]) - logits.max(initial=weights[NONE_OF_THEM]))
    return dict(zip(answers, (_CALIBRATION_FACTOR * odds / odds.sum()).tolist(), strict=False))


def features_of(evidence: Evidence, prior: Priors) -> Features:
    """Return a question's candidate answers and their features. Only the counts of `prior` are used."""
    answer_type = _answer_type(evidence.program)
    kinds = kinds_of_question(evidence.program, evidence.scene)
    replies = _normalise_replies(evidence.replies or {}, answer_type)
    answers = _candidate_answers(evidence, answer_type, replies, [prior.answers.get(kind, {}) for kind in kinds])
    meaning = evidence.program.vocabulary.meaning_of

    def sum_over_synonyms(scores: Mapping[str, float]) -> np.ndarray:
        totals = Counter[str]()
        for word, score in scores.items():
            totals.update({meaning(word): score})
        return np.array([totals[meaning(answer)] for answer in answers], float)

    fractions = sum_over_synonyms(evidence.sample_fractions)
    reply_totals = sum_over_synonyms(replies)
    columns = {
        "scene": np.log(fractions + 0.02),
        "scene's share": fractions,
        "sure scene's share": fractions * evidence.premise_probability,
        "scene's answer": sum_over_synonyms({evidence.answer: 1} if evidence.answer else {}),
    }
    if evidence.replies:
        reply_fractions = reply_totals / (reply_totals.sum() + 0.01)
        columns["model"] = np.log(reply_fractions + 0.003)
        columns["model's share"] = reply_fractions
        columns["model's word"] = np.log([replies.get(answer, 0) + 0.003 for answer in answers])
    if answer_type == "truth":
        columns |= _truth_features(answers, evidence)
    else:
        columns |= _prior_features(answers, kinds, prior)
        if answer_type == "number":
            columns |= _number_features(answers, fractions, reply_totals, evidence)
        elif answer_type == NAME:
            columns |= _name_features([*map(noun_of, answers)], evidence, prior)
        else:
            columns |= _value_features(answers, evidence.program, prior)
    broad_kind = f"{answer_type}, with a model" if evidence.replies else answer_type
    return Features(answers, (broad_kind, f"{broad_kind}, {_topic(evidence.program)}"), columns)


def _answer_type(program: Program) -> str:
    """Return "choice", "truth", "number", "name" or "value"."""
    last = program.steps[-1]
    if last.operation == "choose" or last.arguments in (("hposition",), ("vposition",)):
        return "choice"
    word_type = NAME if last.arguments == (NAME,) else "value"
    return {"TRUTH": "truth", "NUMBER": "number"}.get(last.output.name, word_type)


def _topic(program: Program) -> str:
    """Return what the answer mainly depends on, which names the question's narrow kind."""
    steps = program.steps
    if any(step.operation.endswith("_scene") for step in steps):
        return "whole picture"
    if _SPATIAL_WORD.search(" ".join(word for step in steps for word in step.arguments)):
        return "by boxes"
    if {step.function for step in steps} <= _NOUN_ONLY_STEPS:
        return "nouns"
    return "color" if steps[-1].arguments == ("color",) else "other"


def _normalise_replies(replies: Replies, answer_type: str) -> Counter[str]:
    """Merge the replies that give the same answer, such as "two" and "2", or "on the table" and "table"."""
    merged = Counter[str]()
    for reply, probability in replies.items():
        if answer_type == "number":
            reply = canonical_answer(reply)
        elif answer_type != "truth":
            reply = _LEADING_WORDS.sub("", reply)
        merged.update({reply: probability})
    return merged


def _candidate_answers(
    evidence: Evidence, answer_type: str, replies: Replies, prior_counts: Sequence[Mapping[str, int]]
) -> list[str]:
    """Return the answers that the question offers, or else the scene's own and the best of each source."""
    if answer_type == "truth":
        return ["yes", "no"]
    if answer_type == "choice":
        arguments = evidence.program.steps[-1].arguments
        return [*dict.fromkeys(_POSITION_CHOICES.get(arguments[0], arguments))]
    scene_answer = [evidence.answer] if evidence.answer else []
    suggested = []
    for scores in (evidence.sample_fractions, replies, *prior_counts):
        suggested += nlargest(_CANDIDATES_PER_SOURCE, scores, key=scores.__getitem__)
    if answer_type == "number":
        return [*dict.fromkeys([*scene_answer, *filter(str.isdecimal, suggested), *map(str, range(11))])]
    if answer_type == NAME:
        suggested += [evidence.scene.objects[i].name for i in evidence.scene.evident()]
    distinct = dict.fromkeys([*scene_answer, *suggested])
    return [answer for answer in distinct if answer.replace(" ", "").isalpha() and answer not in ("yes", "no")]


def _truth_features(answers: Sequence[str], evidence: Evidence) -> _Columns:
    """Return the bias toward "yes", alone and together with the scene's evidence."""
    is_yes = np.array([answer == "yes" for answer in answers], float)
    return {
        "yes": is_yes,
        "sure yes": is_yes * evidence.premise_probability,
        "scene's yes": is_yes * (evidence.answer == "yes"),
    }


def _prior_features(answers: Sequence[str], kinds: Sequence[str], prior: Priors) -> _Columns:
    """Return each answer's log count for the question's first three kinds, for its last, and for all questions."""

    def log_counts(kind: str) -> np.ndarray:
        counts = prior.answers.get(kind, {})
        return np.log1p([counts.get(answer, 0) for answer in answers])

    # A question with fewer than three kinds repeats its last.
    columns = {f"usual {level}": log_counts(kinds[min(level, len(kinds) - 1)]) for level in range(3)}
    return columns | {"usual here": log_counts(kinds[-1]), "usual": log_counts("")}


def _number_features(
    answers: Sequence[str], sample_fractions: np.ndarray, reply_totals: np.ndarray, evidence: Evidence
) -> _Columns:
    """Return whether each count is zero, and how far it is from the mean count of the samples and of the replies."""
    numbers = np.array([*map(float, answers)])
    is_zero = (numbers == 0).astype(float)
    columns = {"zero": is_zero, "scene's zero": is_zero * (evidence.answer == "0")}
    for source, weights in (("scene", sample_fractions), ("model", reply_totals)):
        mean = weights @ numbers / weights.sum() if weights.any() else numbers
        columns[f"far from the {source}"] = abs(np.sqrt(abs(numbers)) - np.sqrt(abs(mean)))
    return columns


def _value_features(answers: Sequence[str], program: Program, prior: Priors) -> _Columns:
    """Return the log count of each value's going with the question's first noun, as "yellow" does with "banana"."""
    nouns = (step.arguments[1] for step in program.steps if step.function == "filter_name")
    counts = prior.fillers((noun_of(next(nouns, "")), GAP))
    return {"usual fact": np.log1p([counts[canonical_value(answer)] for answer in answers])}


def _name_features(nouns: Sequence[str], evidence: Evidence, prior: Priors) -> _Columns:
    """Return the features of nouns as answers: whether each is in the scene, and how well it fits the question."""
    program = evidence.program
    presence = Counter[str]()  # For each noun, its highest probability on any object.
    for thing in evidence.scene.objects:
        name_probabilities = (thing.probabilities or {}).get(NAME) or {thing.name: 1}
        for name, probability in name_probabilities.items():
            presence |= Counter(dict.fromkeys(nouns_for(name), probability * (thing.score or 1)))
    wanted_kind = noun_of_step(program, len(program.steps) - 1)
    mentioned = {noun_of(step.arguments[1]) for step in program.steps if step.function == "filter_name"}
    facts = [*facts_of(program, program.steps[-1], unknown=True)]
    # The same relations, with any noun at their other end.
    relation_facts = [
        (GAP if subject == GAP else "", relation, GAP if target == GAP else "")
        for subject, relation, target in (fact for fact in facts if len(fact) == 3)
    ]
    columns = {
        "present": np.log([presence[noun] + 0.01 for noun in nouns]),
        "asked": [noun in mentioned for noun in nouns],
        "of the kind": [wanted_kind in nouns_for(noun) for noun in nouns],
        "stuff": [role_of(noun) == "stuff" for noun in nouns],
        "part": [role_of(noun) == "part" for noun in nouns],
        "usual fact": np.log1p([sum(prior.fillers(fact)[noun] for fact in facts) for noun in nouns]),
        "usual relation": np.log1p([sum(prior.fillers(fact)[noun] for fact in relation_facts) for noun in nouns]),
    }
    return {name: np.array(column, float) for name, column in columns.items()}
