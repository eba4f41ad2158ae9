"""Running a program on every scene of an index, to answer a question or to rank the pictures.

`BatchQuery` decides most scenes from the fact tables. The others are loaded, and evaluated one at a time.

A picture's index is its row in `IndexedScenes.paths`. A scene's number counts through the index's parts. They differ,
since copies of a picture have one scene, and an index keeps the scenes of pictures that are absent.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.answering.references import referent_steps, unclear_reference, with_step_inserted
from neuro_sym_vqa.collection.batch import Batch, group_into_batches
from neuro_sym_vqa.collection.batch_query import BatchQuery, Ranking
from neuro_sym_vqa.collection.part import Part
from neuro_sym_vqa.collection.store import last_indices
from neuro_sym_vqa.english.parser import Reading
from neuro_sym_vqa.programs.answer import Answer, as_a_guess
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.translation import compile_whole_program
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.graph import SceneGraph

_FAILED_WARNING = (
    '%s pictures lack what the query takes for granted, and are left out. "The pen" needs just one; "a pen" does not.'
)
_UNKNOWN_WARNING = "The answer is unknown for %s pictures, which are left out. For one, %s."

T = TypeVar("T")


class IndexedScenes:
    """A snapshot of an index: its scenes, and which picture has which.

    Attributes:
        count: The number of stored scenes, including those of absent pictures.
        paths: The path of each picture that has a scene, relative to the folder and encoded by `encode_path`.
        scene_numbers: The number of each of those pictures' scenes.
    """

    def __init__(self, parts: Sequence[Part], pictures: pa.Table) -> None:
        self._parts = parts
        self._first_scenes = np.cumsum([0, *(len(part.keys) for part in parts)])
        self.count = int(self._first_scenes[-1])
        scene_ids = pa.chunked_array([chunk for part in parts for chunk in part.keys["id"].chunks], pa.string())
        latest_scenes = last_indices(pictures["id"], scene_ids)
        # A picture with a fault may still have an older scene, which does not count.
        has_scene = pc.and_(latest_scenes.is_valid(), pictures["fault"].is_null())
        self.paths = pictures["path"].filter(has_scene).combine_chunks()
        self.scene_numbers: np.ndarray = latest_scenes.filter(has_scene).to_numpy()

    @cached_property
    def batches(self) -> list[Batch]:
        """The index's parts, grouped into the batches that a query works on."""
        return [*group_into_batches(self._parts)]

    @cached_property
    def warned_pictures(self) -> np.ndarray:
        """The indices of the pictures that the detector warned about."""
        is_warned = np.concatenate([np.zeros(0, bool), *(batch.scene_flags("is_warned") for batch in self.batches)])
        return np.flatnonzero(is_warned[self.scene_numbers])

    def warning(self, picture: int) -> str | None:
        """Return the detector's warning about the picture with this index."""
        return self.scene(int(self.scene_numbers[picture])).warning

    def embeddings(self) -> Iterator[tuple[float, ...] | None]:
        """Yield the embedding of the whole picture for each scene, or None where it has none."""
        return (embedding for part in self._parts for embedding in part.embeddings())

    def scene(self, number: int) -> SceneGraph:
        """Load the scene with this number."""
        part = int(np.searchsorted(self._first_scenes, number, "right")) - 1
        return self._parts[part].scene(number - int(self._first_scenes[part]))


class Matches(NamedTuple):
    """The pictures that a search found, the most probable first. Each array has an entry for each of them."""

    pictures: np.ndarray
    """Their indices."""
    probabilities: np.ndarray
    holds: np.ndarray


class Verdict(NamedTuple):
    """The answer for one scene, without its trace. `Collection.ask` takes its column names from these fields."""

    answer: str | None
    probability: float
    """The probability of the answer, or of the guess, according to the scene's own probabilities."""
    reason: str | None = None
    guess: str | None = None
    warning: str | None = None
    familiarity: float = 1
    """How far the detector can be trusted on a picture that it warns about. It scales displayed probabilities."""
    is_unknown: bool = False
    """Whether the answer is missing because a fact is unknown, and not because a premise fails."""

    @classmethod
    def of(cls, answer: Answer, scene: SceneGraph | None = None) -> "Verdict":
        """Return the verdict for an answer, with the detector's warning if `scene` has one."""
        value = answer.value or answer.guess
        confidence = 1 if answer.confidence is None else answer.confidence
        return cls(
            answer=answer.value,
            probability=confidence if value else 0,
            reason=answer.reason,
            guess=answer.guess,
            warning=scene.warning if scene and scene.warning else None,
            familiarity=scene.familiarity if scene and scene.warning else 1.0,
            is_unknown=not (value or answer.trace),
        )

    @property
    def holds(self) -> bool:
        """Whether the answer or the guess is yes."""
        return "yes" in (self.answer, self.guess)

    @property
    def yes_probability(self) -> float:
        """The probability of yes, scaled by `familiarity`. It is 0 if the answer or guess is neither yes nor no."""
        probabilities = {"yes": self.probability, "no": 1 - self.probability}
        return self.familiarity * probabilities.get(self.answer or self.guess or "", 0)


_FAILED_PREMISE = Verdict(None, 0, "what the question takes for granted was not found")


def answer_on_scene(rules: Interpreter, reading: Reading, scene: SceneGraph) -> Answer:
    """Return the answer for a single scene. Where two readings of the text differ, there is no answer and no guess."""
    scene = reading.program.vocabulary.respelt(scene.cropped())
    answer, ambiguity = rules.run_reading(reading, scene)
    if ambiguity:
        return Answer(None, ambiguity)
    if not (answer.value or answer.trace or reading.program.is_written):  # It depends on a fact that is unknown.
        return rules.answer_from_evidence(reading, scene) or answer
    reason = unclear_reference(answer, rules.table(scene))
    return as_a_guess(answer, reason) if reason else answer


class QueryRunner:
    """Runs one parsed question or query on the scenes of an index."""

    def __init__(self, scenes: IndexedScenes, reading: Reading, interpreter: Interpreter) -> None:
        self._scenes = scenes
        self._reading = reading
        self._interpreter = interpreter
        self._loaded_verdict = cache(self._load_and_answer)  # Copies of a picture have one scene.

    def answer_scene(self, scene: SceneGraph) -> Answer:
        """Return the full answer for one scene, with its trace."""
        return answer_on_scene(self._interpreter, self._reading, scene)

    def answer_all(self) -> list[Verdict]:
        """Return the verdict for each picture."""
        program = self._reading.program
        verdicts = self._verdicts_from_tables(program)  # None stands for a scene that must be loaded.
        for rival in self._reading.rivals:
            pairs = zip(verdicts, self._verdicts_from_tables(rival), strict=True)
            verdicts = [verdict if verdict == other else None for verdict, other in pairs]
        for step in referent_steps(program):  # Where "the cup" fits several objects, the scene is loaded to try each.
            needing_one = with_step_inserted(program, step, "exactly", "1")
            has_one = np.concatenate(self._map_batches(needing_one, lambda batch: batch.known))
            verdicts = [
                verdict if verdict is _FAILED_PREMISE or is_unique else None
                for verdict, is_unique in zip(verdicts, has_one, strict=True)
            ]
        numbers = progress(self._scenes.scene_numbers.tolist(), "Asking", unit=" pictures")
        return [verdicts[number] or self._loaded_verdict(number) for number in numbers]

    def rank(self, top: int | None) -> Matches:
        """Return the `top` most probable pictures, or else all those for which the yes/no query holds."""
        ranking = self._ranking_from_tables(self._reading.program, top)
        for rival in self._reading.rivals:  # A picture on which the readings differ is loaded, and then left out.
            other = self._ranking_from_tables(rival, top)
            is_decided = ranking.is_decided & other.is_decided & (ranking.holds == other.holds)
            ranking = ranking._replace(is_decided=is_decided)
        unknown_reasons, guess_reasons = self._decide_remaining(ranking, top)
        best = _best_pictures(ranking, top)

        if ranking.failed.any():
            log.warning(_FAILED_WARNING, f"{ranking.failed.sum():,}")
        if unknown_reasons:
            log.warning(_UNKNOWN_WARNING, f"{len(unknown_reasons):,}", unknown_reasons[0])
        guessed = best[np.isin(best, [*guess_reasons])].tolist()
        if guessed:
            log.warning("%s of these results are guesses. For one, %s.", f"{len(guessed):,}", guess_reasons[guessed[0]])
        return Matches(best, ranking.probabilities[best], ranking.holds[best])

    def _decide_remaining(self, ranking: Ranking, top: int | None) -> tuple[list[str | None], dict[int, str | None]]:
        """Load and evaluate the undecided pictures, the most promising first, and update `ranking` in place.

        With `top`, this stops when no further picture can be among the best. Return the reason for each unknown
        answer, and by picture the reason for each guess.
        """
        is_decided, holds, probabilities, failed = ranking
        # A min-heap of the `top` highest probabilities so far.
        leaders = sorted(probabilities[_best_pictures(ranking, top)].tolist()) if top else []
        undecided = np.flatnonzero(~is_decided)
        undecided = undecided[np.argsort(-probabilities[undecided], kind="stable")]
        unknown_reasons: list[str | None] = []
        guess_reasons: dict[int, str | None] = {}
        for picture in progress(undecided.tolist(), "Asking", unit=" pictures"):
            if len(leaders) == top and leaders[0] >= probabilities[picture]:
                break  # The probability of an undecided picture is an upper bound.
            verdict = self._loaded_verdict(int(self._scenes.scene_numbers[picture]))
            if verdict.is_unknown:
                unknown_reasons.append(verdict.reason)
            if verdict.guess:
                guess_reasons[picture] = verdict.reason
            is_decided[picture] = True
            holds[picture] = verdict.holds
            probabilities[picture] = min(verdict.yes_probability, probabilities[picture])
            failed[picture] = not (verdict.answer or verdict.guess or verdict.is_unknown)
            if len(leaders) == top:
                heapq.heappushpop(leaders, probabilities[picture])
            elif top:
                heapq.heappush(leaders, probabilities[picture])
        return unknown_reasons, guess_reasons

    def _load_and_answer(self, scene_number: int) -> Verdict:
        scene = self._scenes.scene(scene_number)
        return Verdict.of(self.answer_scene(scene), scene)

    def _map_batches(self, program: Program, function: Callable[[BatchQuery], T]) -> list[T]:
        """Evaluate a program on each batch, and return what `function` takes from each evaluation.

        Threads suffice to use every core, since NumPy and Arrow release the GIL.
        """
        query = compile_whole_program(str(program), program.vocabulary, program.is_written)
        threads = ThreadPoolExecutor(pa.cpu_count())
        try:
            return [*threads.map(lambda batch: function(BatchQuery(batch, program, query)), self._scenes.batches)]
        finally:
            threads.shutdown(cancel_futures=True)

    def _verdicts_from_tables(self, program: Program) -> list[Verdict | None]:
        """Return each scene's verdict, or None where the fact tables do not decide it."""
        make_verdict = cache(Verdict)  # In a large index, most scenes have one of a few verdicts.

        def batch_verdicts(batch: BatchQuery) -> list[Verdict | None]:
            answers, probabilities = batch.answers()
            verdicts = map(make_verdict, answers, probabilities.tolist())
            rows = zip(batch.failed.tolist(), batch.known.tolist(), verdicts, strict=True)
            return [_FAILED_PREMISE if failed else (verdict if known else None) for failed, known, verdict in rows]

        return [verdict for verdicts in self._map_batches(program, batch_verdicts) for verdict in verdicts]

    def _ranking_from_tables(self, program: Program, top: int | None) -> Ranking:
        """Return the rankings of all batches as one, with an entry for each picture in place of each scene."""
        rankings = self._map_batches(program, lambda batch: batch.ranking(top, self._scenes.count))
        by_scene = (np.concatenate(arrays) for arrays in zip(*rankings, strict=True))
        return Ranking(*(array[self._scenes.scene_numbers] for array in by_scene))


def _best_pictures(ranking: Ranking, top: int | None) -> np.ndarray:
    """Return the indices of the `top` most probable decided pictures, or else of all for which the query holds."""
    pictures = np.flatnonzero(ranking.is_decided & (ranking.holds | bool(top)))
    return pictures[np.argsort(-ranking.probabilities[pictures], kind="stable")][:top]
