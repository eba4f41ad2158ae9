"""Answering by rules: parse, run, check the premises, and say how likely the answer is to be right."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from neuro_sym_vqa.answering.ambiguity import settled
from neuro_sym_vqa.answering.calibration import calibrated
from neuro_sym_vqa.answering.calibration_bins import COLOUR_NAME, bin_of, other_values
from neuro_sym_vqa.answering.guess_model import Evidence, Replies
from neuro_sym_vqa.answering.photo_guesses import Recognise, estimated, evidence_for, rests_on_a_correction
from neuro_sym_vqa.answering.premise_guesses import with_a_guess
from neuro_sym_vqa.answering.premises import without_its_count
from neuro_sym_vqa.answering.references import unclear_reference
from neuro_sym_vqa.answering.suggestions import WRITE_A_PROGRAM, advice
from neuro_sym_vqa.english.parser import Parser, Reading
from neuro_sym_vqa.english.tokens import NOT_UNDERSTOOD, NotUnderstood
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.query import check_definitions
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.programs.answer import Answer, as_a_guess, noted
from neuro_sym_vqa.programs.executor import answer_on, table_of
from neuro_sym_vqa.programs.probability import probability_of
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import EVEN, SceneGraph
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Interpreter:
    def __init__(
        self,
        vocabulary: Vocabulary,
        parse: Callable[[str], Program] | None = None,
        recognisers: Mapping[str | None, Recognise] | None = None,
    ) -> None:
        """`parse` takes the grammar's place. It has no record, so its answers on true scenes state no confidence.

        `recognisers` are by the name of their detector.
        """
        self.recognisers, self.vocabulary, self._calibrated = recognisers or {}, vocabulary, parse is None
        check_definitions(vocabulary)
        self._grammar = Parser(vocabulary)

        def read(text: str) -> Reading:
            return Reading(parse(text), {}, 0) if parse and not is_program(text) else self._grammar.read(text)

        # `compare` asks each question again on the true scene and on repaired ones.
        self.read = lru_cache(maxsize=1 << 18)(read)

    def answers(
        self, scenes: Sequence[SceneGraph], texts: Iterable[str], replies: Mapping[str, Replies] | None = None
    ) -> Iterator[Answer]:
        """`replies` are a model's, by question, about the one picture that all the scenes are of."""
        asked = list(zip(scenes, texts, strict=True))
        order = sorted(range(len(asked)), key=lambda i: id(scenes[i]))  # a scene takes time to lay out
        found = {i: self._answer(*asked[i], (replies or {}).get(asked[i][1])) for i in order}
        return map(found.__getitem__, range(len(asked)))

    def table(self, scene: SceneGraph) -> SceneTable:
        """Return the scene's facts as the evaluator reads them."""
        return table_of(scene, self.vocabulary)

    def run(self, program: Program, scene: SceneGraph) -> Answer:
        """Return the program's value on the scene. Its confidence is its own probability, not yet calibrated."""
        answer = answer_on(program, table := self.table(scene))
        if not answer.value:
            return answer
        return Answer(answer.value, None, probability_of(answer.value, program, table), answer.note, answer.trace)

    def run_reading(self, reading: Reading, scene: SceneGraph) -> tuple[Answer, str | None]:
        """Return the answer of the likeliest reading, and why it is only a guess if a rival gives another."""
        answer = self.run(reading.program, scene)
        if not reading.rivals:
            return answer, None
        return settled([answer, *(self.run(rival, scene) for rival in reading.rivals)])

    def is_english(self, text: str) -> bool:
        """Return whether the text is an English question that has a program."""
        try:
            return not self.read(text).program.is_written
        except NsvqaError:
            return False

    def advice(self, text: str, error: NotUnderstood) -> str:
        """Return what to try in the place of a question that was not understood."""
        return advice(self._grammar, text, error.unknown) if self._calibrated else WRITE_A_PROGRAM

    def _reading_for(self, scene: SceneGraph, text: str) -> Reading:
        try:
            return self.read(text)
        except NotUnderstood:
            if scene.objects or scene.detector or not self._calibrated:
                raise
        # A scene that someone made without any object does not say which world it is of.
        return Parser(self.vocabulary.extended([{NAME: ["person"]}])).read(text)

    def _answer(self, scene: SceneGraph, text: str, replies: Replies | None) -> Answer:
        try:
            reading = self._reading_for(scene, text)
        except NotUnderstood as error:
            return Answer(None, str(error), note=None if is_program(text) else self.advice(text, error))
        if reading.program.is_written:  # nothing can have been misread, and nothing else was meant
            return self.run(reading.program, scene)
        if answer := self.estimated(reading, scene, replies):
            return answer
        answer, reason = self.run_reading(reading, scene)
        if not answer.value and (program := without_its_count(answer)):  # "The two cubes" may be three.
            reason, answer = answer.reason, self.run(program, scene)
        unclear = None if reason else unclear_reference(answer, self.table(scene))
        answer = self._with_confidence(answer, reading, scene, text)
        if reason and reading.rivals and answer.confidence:  # It may be either.
            answer = replace(answer, confidence=answer.confidence / 2)
        if unclear:
            reason, answer = unclear, replace(answer, confidence=answer.confidence and min(answer.confidence, EVEN))
        return as_a_guess(answer, reason or reading.fault) if reason or reading.lost else answer

    def evidence(self, reading: Reading, scene: SceneGraph) -> tuple[Answer, Evidence] | None:
        """Return the scene's answer, and what bears on it. None if the detector adds nothing or a person spoke."""
        if scene.detector not in self.recognisers or (table := self.table(scene)).is_certain:
            return None
        if rests_on_a_correction(answer := answer_on(reading.program, table), scene):
            return None
        if reason := answer.value and (reading.fault if reading.lost else unclear_reference(answer, table)):
            answer = replace(answer, value=None, reason=reason)
        program = without_its_count(answer) or reading.program
        return answer, evidence_for(answer, program, table, self.recognisers[scene.detector])

    def estimated(self, reading: Reading, scene: SceneGraph, replies: Replies | None = None) -> Answer | None:
        """Return the answer with the guess and the confidence that its evidence gives, if there is such evidence."""
        if not (found := self.evidence(reading, scene)):
            return None
        answer = estimated(found[0], found[1]._replace(replies=replies))
        return noted(noted(answer, other_values(answer, scene) if answer.value else None), reading.note)

    def _with_confidence(self, answer: Answer, reading: Reading, scene: SceneGraph, text: str) -> Answer:
        if not answer.value and answer.trace and self.vocabulary.partial_objects:
            answer = with_a_guess(answer, reading.program, partial(answer_on, table=self.table(scene)))
            if answer.via:
                return noted(replace(answer, confidence=calibrated(answer.via)), reading.note)
        if not (answer.value and self._calibrated):
            return noted(replace(answer, confidence=None), reading.note)
        name, probability = bin_of(text, reading, scene, answer), answer.confidence or 0
        remark = "people may say blue for cyan, and gold for brown metal" if name == COLOUR_NAME else None
        note = "; ".join(filter(None, [remark, reading.note, answer.note or other_values(answer, scene)]))
        return Answer(answer.value, None, calibrated(name, probability), note or None, answer.trace)


def has_no_program(answer: Answer, text: str) -> bool:
    """Return whether the rules could not read an English question. Only such a question may go to a model."""
    return (answer.reason or "").startswith(NOT_UNDERSTOOD) and not is_program(text)
