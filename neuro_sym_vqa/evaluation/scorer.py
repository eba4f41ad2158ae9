"""Marking one side's answers, and explaining its errors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neuro_sym_vqa.backends.loaded_reasoner import Reasoning
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.defaults import TRUE_SCENES
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.causes import find_causes, is_lucky
from neuro_sym_vqa.evaluation.circular_eval import Circular, deciding_copies, group_copies
from neuro_sym_vqa.evaluation.detection import DetectionScores
from neuro_sym_vqa.evaluation.groups import Groups
from neuro_sym_vqa.evaluation.object_matches import Matching
from neuro_sym_vqa.evaluation.results import NO_DETECTOR, Cause, Result
from neuro_sym_vqa.evaluation.skills import dropped_step
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.runtime.progress import progress
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY
from neuro_sym_vqa.scene.vocabulary import Vocabulary


@dataclass(frozen=True)
class Detected:
    """One detector's scenes by picture, each matched to the true scene if there is one."""

    detector: str
    scenes: Mapping[Path, SceneGraph]
    matchings: Mapping[Path, Matching]
    scores: DetectionScores | None


class Scorer:
    """Puts the same cases to each side. Circular copies are among them, and are counted once in a result."""

    def __init__(self, data: Dataset, cases: Sequence[Case], left_out: Mapping[str, int]) -> None:
        self._data, self._cases, self._left_out = data, cases, left_out
        self._copies = group_copies([case.question for case in cases])
        self._groups = Groups([[cases[i] for i in own] for own in self._copies], data.folder.kinds_of)
        self._truths = {i: case.truth for i, case in enumerate(cases) if case.truth}
        self._on_truth: dict[Reasoning, dict[int, Answer]] = {}

    def match(self, detector: str, scenes: Mapping[Path, SceneGraph]) -> Detected:
        truths = {case.image: case.truth for case in self._cases if case.truth}
        if detector in (TRUE_SCENES, NO_DETECTOR) or not truths:
            return Detected(detector, scenes, {}, None)
        matchings, scores = {}, DetectionScores()
        for image, truth in progress(truths.items(), "Matching objects", unit=" pictures"):
            matchings[image] = Matching(truth, scenes[image])
            scores.add(matchings[image])
        return Detected(detector, scenes, matchings, scores)

    def score(self, detected: Detected, reasoner: str, reasoning: Reasoning, about: Mapping[str, str]) -> Result:
        data, on_truth = self._data, self._answers_on_truth(reasoning)
        if detected.detector == TRUE_SCENES and len(on_truth) == len(self._cases):
            replies = [*on_truth.values()]
        else:
            seen = {i: detected.scenes[case.image] for i, case in enumerate(self._cases)}
            replies = [*self._answer(reasoning, seen).values()]
        marked = zip(self._cases, replies, strict=True)
        every_mark, every_lenient_mark = np.array([case.marks(reply, data.vocabulary) for case, reply in marked]).T

        kept = deciding_copies(self._copies, replies, every_mark, every_lenient_mark)
        cases, answers = [self._cases[i] for i in kept], [replies[i] for i in kept]
        marks, lenient_marks = every_mark[kept], every_lenient_mark[kept]
        known = {place: on_truth[i] for place, i in enumerate(kept) if i in on_truth}

        causes, faults = find_causes(cases, answers, marks, lenient_marks, known, detected.matchings, reasoning)
        # A photograph's true labels leave objects out, so the steps' objects cannot be compared.
        is_photo = any(matching.has_free_names for matching in detected.matchings.values())
        lucky = [
            i
            for i in (known if detected.matchings and not is_photo else ())
            if marks[i] == 1 and is_lucky(answers[i], known[i], detected.matchings[cases[i].image])
        ]
        answered = [(case.question, answer.value) for case, answer in zip(cases, answers, strict=True)]
        remark = getattr(reasoning.reasoner, "remark", None)
        return Result(
            detector=detected.detector,
            reasoner=reasoner,
            data=data,
            cases=cases,
            scenes=[detected.scenes[case.image] for case in cases],
            answers=answers,
            marks=marks,
            lenient_marks=lenient_marks,
            groups=self._groups,
            left_out=dict(self._left_out),
            about=about,
            causes=causes,
            faults=faults,
            dropped=_dropped_steps(cases, answers, causes),
            lucky=lucky,
            luck_measured=bool(self._truths) and any(answer.trace for answer in answers) and not is_photo,
            detection=detected.scores,
            measures=data.folder.measures(data.split, answered),
            circular=Circular.of(self._copies, every_mark) if len(kept) < len(replies) else None,
            remark=remark if isinstance(remark, str) else None,
        )

    def _answers_on_truth(self, reasoning: Reasoning) -> dict[int, Answer]:
        """Return a reasoner's answers on the true scenes, which all of its sides share."""
        if reasoning not in self._on_truth:
            # What another side's detector leaves unknown, the true scenes need not.
            own = self._data.vocabulary if ANY in reasoning.options.vocabulary.incomplete else None
            self._on_truth[reasoning] = {} if reasoning.is_outside else self._answer(reasoning, self._truths, own)
        return self._on_truth[reasoning]

    def _answer(
        self, reasoning: Reasoning, scenes: Mapping[int, SceneGraph], vocabulary: Vocabulary | None = None
    ) -> dict[int, Answer]:
        """Return the answers on these scenes. Both go by the places of their cases."""
        cases = [self._cases[i] for i in scenes]
        answers = reasoning.answers(
            [*scenes.values()], [c.question for c in cases], [c.image for c in cases], vocabulary=vocabulary
        )
        return dict(zip(scenes, answers, strict=True))


def _dropped_steps(cases: Sequence[Case], answers: Sequence[Answer], causes: Mapping[int, Cause]) -> dict[int, Step]:
    """Return the step that each wrong answer seems to ignore, for a reasoner that shows no steps of its own."""
    wrong = (i for i, cause in causes.items() if cause.kind in ("reasoning", "unknown") and not answers[i].trace)
    asked = ((i, cases[i].program, cases[i].truth, answers[i].value) for i in wrong)
    return {
        i: step
        for i, program, truth, value in asked
        if program and truth and value and cases[i].is_right(execute(program, truth).value)
        if (step := dropped_step(program, truth, value))
    }
