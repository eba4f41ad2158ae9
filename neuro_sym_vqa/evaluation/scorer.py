"""`Scorer`: puts the questions to one side at a time, marks its answers and explains its errors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neuro_sym_vqa.backends.loaded_reasoner import LoadedReasoner
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.defaults import TRUE_SCENES
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.causes import find_causes, is_lucky
from neuro_sym_vqa.evaluation.circular_eval import CircularScores, deciding_copies, group_copies
from neuro_sym_vqa.evaluation.detection import DetectionScores
from neuro_sym_vqa.evaluation.groups import QuestionGroups
from neuro_sym_vqa.evaluation.object_matches import Matching
from neuro_sym_vqa.evaluation.results import NO_DETECTOR, Cause, Result
from neuro_sym_vqa.evaluation.skills import find_dropped_step
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.runtime.progress import progress
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE
from neuro_sym_vqa.scene.vocabulary import Vocabulary


@dataclass(frozen=True)
class MatchedScenes:
    """One detector's scenes by picture, each matched to the true scene if there is one, and its detection scores."""

    detector: str
    scenes: Mapping[Path, SceneGraph]
    matchings: Mapping[Path, Matching]
    scores: DetectionScores | None


class Scorer:
    """Scores any number of sides on the same cases.

    Args:
        data: The data set that the cases come from.
        cases: The questions. CircularEval copies are among them, and count once in a result.
        left_out: How many other questions were left out, by reason.
    """

    def __init__(self, data: Dataset, cases: Sequence[Case], left_out: Mapping[str, int]) -> None:
        self._data = data
        self._cases = cases
        self._left_out = left_out
        self._copy_groups = group_copies([case.question for case in cases])
        copies_by_question = [[cases[i] for i in copies] for copies in self._copy_groups]
        self._groups = QuestionGroups(copies_by_question, data.folder.kinds_of)
        self._truths = {i: case.truth for i, case in enumerate(cases) if case.truth}
        self._cached_answers_on_truth: dict[LoadedReasoner, dict[int, Answer]] = {}

    def match(self, detector: str, scenes: Mapping[Path, SceneGraph]) -> MatchedScenes:
        """Match a detector's scenes to the true ones. Every reasoner that is paired with it reuses the result."""
        truths = {case.image: case.truth for case in self._cases if case.truth}
        if detector in (TRUE_SCENES, NO_DETECTOR) or not truths:
            return MatchedScenes(detector, scenes, {}, None)
        matchings = {}
        scores = DetectionScores()
        for image, truth in progress(truths.items(), "Matching objects", unit=" pictures"):
            matchings[image] = Matching(truth, scenes[image])
            scores.add(matchings[image])
        return MatchedScenes(detector, scenes, matchings, scores)

    def score(
        self, matched: MatchedScenes, reasoner: str, reasoning: LoadedReasoner, provenance: Mapping[str, str]
    ) -> Result:
        """Return the result of a reasoner on a detector's scenes. `reasoner` is the name that the user gave it."""
        data = self._data
        all_on_truth = self._answers_on_truth(reasoning)
        if matched.detector == TRUE_SCENES and len(all_on_truth) == len(self._cases):
            all_answers = [*all_on_truth.values()]
        else:
            scenes = {i: matched.scenes[case.image] for i, case in enumerate(self._cases)}
            all_answers = [*self._answer(reasoning, scenes).values()]
        mark_pairs = [
            case.marks(answer, data.vocabulary) for case, answer in zip(self._cases, all_answers, strict=True)
        ]
        all_marks, all_lenient_marks = np.array(mark_pairs).T

        # From here on, each question is represented by its worst CircularEval copy.
        kept = deciding_copies(self._copy_groups, all_answers, all_marks, all_lenient_marks)
        cases = [self._cases[i] for i in kept]
        answers = [all_answers[i] for i in kept]
        marks, lenient_marks = all_marks[kept], all_lenient_marks[kept]
        on_truth = {row: all_on_truth[i] for row, i in enumerate(kept) if i in all_on_truth}

        causes, faults = find_causes(cases, answers, marks, lenient_marks, on_truth, matched.matchings, reasoning)
        # A photograph's true labels leave objects out, so the steps' objects cannot be compared.
        is_photo = any(matching.has_free_names for matching in matched.matchings.values())
        lucky = []
        if matched.matchings and not is_photo:
            right = (i for i in on_truth if marks[i] == 1)
            lucky = [i for i in right if is_lucky(answers[i], on_truth[i], matched.matchings[cases[i].image])]
        answered = [(case.question, answer.value) for case, answer in zip(cases, answers, strict=True)]
        remark = getattr(reasoning.reasoner, "remark", None)
        return Result(
            detector=matched.detector,
            reasoner=reasoner,
            data=data,
            cases=cases,
            scenes=[matched.scenes[case.image] for case in cases],
            answers=answers,
            marks=marks,
            lenient_marks=lenient_marks,
            groups=self._groups,
            left_out=dict(self._left_out),
            provenance=provenance,
            causes=causes,
            faults=faults,
            dropped=_find_dropped_steps(cases, answers, causes),
            lucky=lucky,
            luck_measured=bool(self._truths) and any(answer.trace for answer in answers) and not is_photo,
            detection=matched.scores,
            measures=data.folder.measures(data.split, answered),
            circular=CircularScores.of(self._copy_groups, all_marks) if len(kept) < len(all_answers) else None,
            remark=remark if isinstance(remark, str) else None,
        )

    def _answers_on_truth(self, reasoning: LoadedReasoner) -> dict[int, Answer]:
        """Return a reasoner's answers on the true scenes, which are computed once for all of its sides."""
        if reasoning.is_external:
            return {}
        if reasoning not in self._cached_answers_on_truth:
            # The reasoner's vocabulary may be incomplete only because of a detector. The true scenes need not be.
            vocabulary = self._data.vocabulary if ANY_ATTRIBUTE in reasoning.options.vocabulary.incomplete else None
            self._cached_answers_on_truth[reasoning] = self._answer(reasoning, self._truths, vocabulary)
        return self._cached_answers_on_truth[reasoning]

    def _answer(
        self, reasoning: LoadedReasoner, scenes: Mapping[int, SceneGraph], vocabulary: Vocabulary | None = None
    ) -> dict[int, Answer]:
        """Return the answers on these scenes. Both are keyed by the index of the case."""
        cases = [self._cases[i] for i in scenes]
        questions = [case.question for case in cases]
        images = [case.image for case in cases]
        answers = reasoning.answers([*scenes.values()], questions, images, vocabulary=vocabulary)
        return dict(zip(scenes, answers, strict=True))


def _find_dropped_steps(
    cases: Sequence[Case], answers: Sequence[Answer], causes: Mapping[int, Cause]
) -> dict[int, Step]:
    """Return the step that each wrong answer seems to ignore, for a reasoner that shows no steps of its own."""
    dropped = {}
    for i, cause in causes.items():
        case, answer = cases[i], answers[i]
        if cause.kind not in ("reasoning", "unknown") or answer.trace:
            continue
        if not (case.program and case.truth and answer.value):
            continue
        is_program_right = case.is_right(execute(case.program, case.truth).value)
        if is_program_right and (step := find_dropped_step(case.program, case.truth, answer.value)):
            dropped[i] = step
    return dropped
