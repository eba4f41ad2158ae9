"""The metrics of the benchmarks that evaluation harnesses ship, each as its official scorer defines it."""

from collections import defaultdict
from contextlib import suppress
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from neuro_sym_vqa import Question
from neuro_sym_vqa.toolkit.datasets import soft_accuracy
from nsvqa_benchmarks.benchmark import Answered

_ANLS_THRESHOLD = 0.5
_RELAXED_TOLERANCE = 0.05
_HANDWRITTEN_FORMULAS = "Handwritten Mathematical Expression Recognition"
_MME_COGNITION = ("commonsense_reasoning", "numerical_calculation", "text_translation", "code_reasoning")


def _true_answers(question: Question) -> tuple[str, ...]:
    """Return all of a question's true answers."""
    return question.references or (question.answer or "",)


def _normalize(text: str) -> str:
    """Return the text in lower case, with single spaces."""
    return " ".join(text.lower().split())


def textvqa_accuracy(question: Question, reply: str) -> float:
    """Return VQA's accuracy as TextVQA computes it, which normalises the texts even where all people agree."""

    def tokenised(text: str) -> str:
        return text.lower().replace(",", "").replace("?", "").replace("'s", " 's")

    return soft_accuracy(tokenised(reply), [*map(tokenised, _true_answers(question))])


def anls(question: Question, reply: str) -> float:
    """Return the normalised Levenshtein similarity to the nearest true answer, or 0 under 0.5 (Biten et al., 2019)."""
    similarity = max(
        1 - Levenshtein.distance(_normalize(truth), _normalize(reply)) / max(len(truth), len(reply), 1)
        for truth in _true_answers(question)
    )
    return similarity if similarity >= _ANLS_THRESHOLD else 0


def relaxed_accuracy(question: Question, reply: str) -> float:
    """Return 1 for a number within 5% of the true one, or for the true text in any case (Masry et al., 2022)."""

    def parse_number(text: str) -> float | None:
        with suppress(ValueError):
            return float(text.rstrip("%")) / 100 if text.endswith("%") else float(text)
        return None

    def matches(truth: str) -> bool:
        true_number, given_number = parse_number(truth), parse_number(reply.strip())
        if true_number and given_number is not None:  # The official scorer compares a true 0 as text.
            return abs(given_number - true_number) / abs(true_number) <= _RELAXED_TOLERANCE
        return reply.strip().lower() == truth.lower()

    return any(map(matches, _true_answers(question)))


def ocrbench_accuracy(question: Question, reply: str) -> float:
    """Return 1 if a true answer stands anywhere in the reply. In a formula, case counts and spaces do not."""
    is_formula = _HANDWRITTEN_FORMULAS in (question.labels or {}).get("kinds", {}).values()

    def comparable(text: str) -> str:
        text = text.strip().replace("\n", " ")
        return text.replace(" ", "") if is_formula else text.lower()

    return any(comparable(truth) in comparable(reply) for truth in _true_answers(question))


def mme_accuracy(question: Question, reply: str) -> float:
    """Return 1 if the reply's first four characters hold the true yes or no."""
    opening = reply.lower()[:4]
    return question.answer == next((word for word in ("yes", "no") if word in opening), None)


def mme_scores(answered: Answered) -> dict[str, float]:
    """Return MME's two scores (Fu et al., 2023).

    A category has up to 200 points: the percentage of right answers, plus that of pictures with both answers right.
    """
    by_category = defaultdict[str, dict[str | None, list[float]]](lambda: defaultdict(list))
    for question, reply in answered:
        labels = question.labels or {}
        category = labels["kinds"].get("category", "")
        picture = labels["picture"] or question.image
        by_category[category][picture].append(mme_accuracy(question, reply or ""))
    scores = {"perception score": 0.0, "cognition score": 0.0}
    for category, by_picture in by_category.items():
        accuracy = fmean(score for picture_scores in by_picture.values() for score in picture_scores)
        both_right = fmean(sum(picture_scores) == len(picture_scores) > 1 for picture_scores in by_picture.values())
        scores["cognition score" if category in _MME_COGNITION else "perception score"] += 100 * (accuracy + both_right)
    return scores
