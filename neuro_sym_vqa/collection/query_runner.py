"""A program's answer on every scene of an index: by columns where they settle it, and else scene by scene."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.answering.references import referents, unclear_reference, with_input_through
from neuro_sym_vqa.collection.batch import Batch, batches_of
from neuro_sym_vqa.collection.batch_query import Screening
from neuro_sym_vqa.collection.part import Part
from neuro_sym_vqa.collection.store import latest_places
from neuro_sym_vqa.english.parser import Reading
from neuro_sym_vqa.programs.answer import Answer, as_a_guess
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.translation import whole_query
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.graph import SceneGraph

NOT_THERE = "what the question takes for granted was not found"

_FAILED = (
    '%s pictures lack what the query takes for granted, and are left out. "The pen" needs just one; "a pen" does not.'
)

T = TypeVar("T")


class Scenes:
    """The index as it was when this was made. Scenes are numbered through its parts."""

    def __init__(self, parts: Sequence[Part], pictures: pa.Table) -> None:
        self._parts = parts
        self._starts = np.cumsum([0, *(len(part.keys) for part in parts)])
        self.count = int(self._starts[-1])
        ids = pa.chunked_array([chunk for part in parts for chunk in part.keys["id"].chunks], pa.string())
        latest = latest_places(pictures["id"], ids)
        has_scene = pc.and_(latest.is_valid(), pictures["fault"].is_null())  # with a fault, an older one may be left
        self.paths = pictures["path"].filter(has_scene).combine_chunks()
        self.of_pictures: np.ndarray = latest.filter(has_scene).to_numpy()
        """Each picture's scene, which copies of it share."""

    @cached_property
    def batches(self) -> list[Batch]:
        return [*batches_of(self._parts)]

    @cached_property
    def warned(self) -> np.ndarray:
        """The places of the pictures that the detector warned of."""
        marks = np.concatenate([np.zeros(0, bool), *(batch.marked("is_warned") for batch in self.batches)])
        return np.flatnonzero(marks[self.of_pictures])

    def warning(self, place: int) -> str | None:
        return self.scene(int(self.of_pictures[place])).warning

    def embeddings(self) -> Iterator[tuple[float, ...] | None]:
        """Yield that of each scene's whole picture."""
        return (embedding for part in self._parts for embedding in part.embeddings())

    def scene(self, number: int) -> SceneGraph:
        part = int(np.searchsorted(self._starts, number, "right")) - 1
        return self._parts[part].scene(number - int(self._starts[part]))


class Matches(NamedTuple):
    """What a search found, the likeliest first. Each array has an entry for each picture."""

    places: np.ndarray
    probabilities: np.ndarray
    holds: np.ndarray


class Verdict(NamedTuple):
    answer: str | None
    probability: float
    """Of the answer, or of the guess, by the scene's own probabilities."""
    reason: str | None = None
    guess: str | None = None
    warning: str | None = None
    familiarity: float = 1
    """How far the detector's word holds for a picture that it warns of. It scales every probability that is shown."""
    is_unknown: bool = False
    """It has no answer for want of a fact, and not because a premise fails."""

    @classmethod
    def of(cls, answer: Answer, scene: SceneGraph | None = None) -> "Verdict":
        said = answer.value or answer.guess
        chance = 0 if not said else 1 if answer.confidence is None else answer.confidence
        warning, familiarity = (scene.warning, scene.familiarity) if scene and scene.warning else (None, 1.0)
        return cls(answer.value, chance, answer.reason, answer.guess, warning, familiarity, not (said or answer.trace))

    @property
    def holds(self) -> bool:
        return "yes" in (self.answer, self.guess)

    @property
    def of_yes(self) -> float:
        chances = {"yes": self.probability, "no": 1 - self.probability}
        return self.familiarity * chances.get(self.answer or self.guess or "", 0)


_LACKING = Verdict(None, 0, NOT_THERE)


def answer_alone(rules: Interpreter, reading: Reading, scene: SceneGraph) -> Answer:
    """Return one scene's answer. It has none, and no guess, where two readings of the text differ."""
    scene = reading.program.vocabulary.respelt(scene.cropped())
    answer, ambiguity = rules.run_reading(reading, scene)
    if ambiguity:
        return Answer(None, ambiguity)
    if not (answer.value or answer.trace or reading.program.is_written):  # It turns on a fact that is unknown.
        return rules.estimated(reading, scene) or answer
    return as_a_guess(answer, reason) if (reason := unclear_reference(answer, rules.table(scene))) else answer


class Asking:
    def __init__(self, scenes: Scenes, reading: Reading, interpreter: Interpreter) -> None:
        self._scenes, self._reading, self._interpreter = scenes, reading, interpreter
        self.alone = cache(self._alone)

    def _alone(self, number: int) -> Verdict:
        scene = self._scenes.scene(number)
        return Verdict.of(self.on(scene), scene)

    def on(self, scene: SceneGraph) -> Answer:
        return answer_alone(self._interpreter, self._reading, scene)

    def _screened(self, program: Program, result: Callable[[Screening], T]) -> list[T]:
        """Return a result for each batch. Each core takes one at a time, since NumPy and Arrow release the GIL."""
        query = whole_query(str(program), program.vocabulary, program.is_written)
        threads = ThreadPoolExecutor(pa.cpu_count())
        try:
            return [*threads.map(lambda batch: result(Screening(batch, program, query)), self._scenes.batches)]
        finally:
            threads.shutdown(cancel_futures=True)

    def answers(self) -> list[Verdict]:
        """For each picture."""
        settled = self._settled(program := self._reading.program)
        for rival in self._reading.rivals:
            settled = [own if own == other else None for own, other in zip(settled, self._settled(rival), strict=True)]
        for at in referents(program):  # Where "the cup" fits several, the scene is opened to try each.
            just_one = with_input_through(program, at, "exactly", "1")
            is_one = np.concatenate(self._screened(just_one, lambda screening: screening.known))
            settled = [own if own is _LACKING or alone else None for own, alone in zip(settled, is_one, strict=True)]
        numbers = progress(self._scenes.of_pictures.tolist(), "Asking", unit=" pictures")
        return [settled[number] or self.alone(number) for number in numbers]

    def _settled(self, program: Program) -> list[Verdict | None]:
        """Return each scene's verdict, where the stored facts settle it."""
        verdict = cache(Verdict)  # Most scenes of a large index share theirs.

        def verdicts(screening: Screening) -> list[Verdict | None]:
            answers, probabilities = screening.answers()
            found = map(verdict, answers, probabilities.tolist())
            each = zip(screening.failed.tolist(), screening.known.tolist(), found, strict=True)
            return [_LACKING if failed else own if known else None for failed, known, own in each]

        return [own for batch in self._screened(program, verdicts) for own in batch]

    def _ranking(self, program: Program, top: int | None) -> list[np.ndarray]:
        rankings = self._screened(program, lambda own: (*own.ranking(top, self._scenes.count), own.failed))
        return [np.concatenate(own)[self._scenes.of_pictures] for own in zip(*rankings, strict=True)]

    def likeliest(self, top: int | None) -> Matches:
        """Return the `top` likeliest pictures, or else all those of which the query holds."""
        numbers, (settled, holds, chances, failed) = self._scenes.of_pictures, self._ranking(self._reading.program, top)
        for rival in self._reading.rivals:  # A picture on which the readings differ is opened, and then left out.
            is_settled, also_holds, *_ = self._ranking(rival, top)
            settled &= is_settled & (holds == also_holds)

        def best() -> np.ndarray:
            places = np.flatnonzero(settled & (holds | bool(top)))
            return places[np.argsort(-chances[places], kind="stable")][:top]

        leading = sorted(chances[best()].tolist()) if top else []  # a heap of the `top` highest probabilities so far
        doubted, untold, guessed = np.flatnonzero(~settled), list[str | None](), dict[int, str | None]()
        for place in progress(
            doubted[np.argsort(-chances[doubted], kind="stable")].tolist(), "Asking", unit=" pictures"
        ):
            if len(leading) == top and leading[0] >= chances[place]:
                break  # none of the rest can be likelier
            verdict = self.alone(int(numbers[place]))
            untold += [verdict.reason] * verdict.is_unknown
            if verdict.guess:
                guessed[place] = verdict.reason
            failed[place] = not (verdict.answer or verdict.guess or verdict.is_unknown)
            settled[place], holds[place], chances[place] = True, verdict.holds, min(verdict.of_yes, chances[place])
            if top:
                (heapq.heappushpop if len(leading) == top else heapq.heappush)(leading, chances[place])
        found = best()
        if failed.any():
            log.warning(_FAILED, f"{failed.sum():,}")
        if untold:
            log.warning(
                "That cannot be told of %s pictures, which are left out. For one, %s.", f"{len(untold):,}", untold[0]
            )
        if reasons := [guessed[place] for place in found[np.isin(found, [*guessed])].tolist()]:
            log.warning("%s of these results are guesses. For one, %s.", f"{len(reasons):,}", reasons[0])
        return Matches(found, chances[found], holds[found])
