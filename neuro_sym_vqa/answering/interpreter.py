"""`Interpreter`, which answers by rules: it parses a question, runs its program, and estimates the confidence."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from neuro_sym_vqa.answering.ambiguity import compare_readings
from neuro_sym_vqa.answering.calibration import calibrate_probability
from neuro_sym_vqa.answering.calibration_bins import COLOR_NAME_BIN, calibration_bin_of, other_values_note
from neuro_sym_vqa.answering.guess_model import Evidence, Replies
from neuro_sym_vqa.answering.photo_guesses import Recogniser, apply_evidence, gather_evidence, rests_on_a_correction
from neuro_sym_vqa.answering.premise_guesses import with_a_guess
from neuro_sym_vqa.answering.premises import without_count_premises
from neuro_sym_vqa.answering.references import unclear_reference
from neuro_sym_vqa.answering.suggestions import WRITE_A_PROGRAM, suggest_wordings
from neuro_sym_vqa.english.parser import Parser, Reading
from neuro_sym_vqa.english.tokens import NOT_UNDERSTOOD, NotUnderstood
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.query import check_definitions
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.programs.answer import Answer, as_a_guess, with_note
from neuro_sym_vqa.programs.executor import execute_on_table, table_of
from neuro_sym_vqa.programs.probability import probability_of
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import DEFAULT_THRESHOLD, SceneGraph
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Interpreter:
    """Answers questions in one vocabulary, in English or in the query language.

    Args:
        vocabulary: The words that questions and scenes may use. A mistake in its definitions raises `NsvqaError`.
        parse: A parser to use in place of the grammar. It has no calibration record, so its answers state no
            confidence, except on a photograph.
        recognisers: By a detector's name, the function that scores further words against its scenes' embeddings.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        parse: Callable[[str], Program] | None = None,
        recognisers: Mapping[str | None, Recogniser] | None = None,
    ) -> None:
        self.vocabulary = vocabulary
        self.recognisers = recognisers or {}
        self._uses_grammar = parse is None
        check_definitions(vocabulary)
        self._grammar = Parser(vocabulary)

        def read(text: str) -> Reading:
            return Reading(parse(text), {}, 0) if parse and not is_program(text) else self._grammar.read(text)

        # It is cached because `compare` asks each question again, on the true scene and on repaired ones.
        self.read = lru_cache(maxsize=1 << 18)(read)
        """Return a question's `Reading`. Raises `NotUnderstood`."""

    def answers(
        self, scenes: Sequence[SceneGraph], texts: Iterable[str], replies: Mapping[str, Replies] | None = None
    ) -> Iterator[Answer]:
        """Return the answer to each text on the scene at the same index.

        `replies` are a model's, by question. They can be given only if all the scenes are of one picture.
        """
        pairs = list(zip(scenes, texts, strict=True))
        answers = {}
        # Building a scene's table takes time, so each scene's questions are answered together.
        for index in sorted(range(len(pairs)), key=lambda i: id(scenes[i])):
            scene, text = pairs[index]
            answers[index] = self._answer(scene, text, (replies or {}).get(text))
        return map(answers.__getitem__, range(len(pairs)))

    def table(self, scene: SceneGraph) -> SceneTable:
        """Return the scene's facts as the evaluator reads them."""
        return table_of(scene, self.vocabulary)

    def run(self, program: Program, scene: SceneGraph) -> Answer:
        """Return the program's answer on the scene. Its confidence is its sampled probability, not yet calibrated."""
        table = self.table(scene)
        answer = execute_on_table(program, table)
        if not answer.value:
            return answer
        return Answer(answer.value, None, probability_of(answer.value, program, table), answer.note, answer.trace)

    def run_reading(self, reading: Reading, scene: SceneGraph) -> tuple[Answer, str | None]:
        """Return the answer of the likeliest reading, and why it is only a guess if a rival gives another."""
        answer = self.run(reading.program, scene)
        if not reading.rivals:
            return answer, None
        return compare_readings([answer, *(self.run(rival, scene) for rival in reading.rivals)])

    def is_english(self, text: str) -> bool:
        """Return whether the text is an English question that can be parsed."""
        try:
            return not self.read(text).program.is_written
        except NsvqaError:
            return False

    def advice(self, text: str, error: NotUnderstood) -> str:
        """Return what to try in place of a question that was not understood."""
        return suggest_wordings(self._grammar, text, error.unknown) if self._uses_grammar else WRITE_A_PROGRAM

    def _reading_for(self, scene: SceneGraph, text: str) -> Reading:
        """Parse a question about this scene. Raises `NotUnderstood`."""
        try:
            return self.read(text)
        except NotUnderstood:
            if scene.objects or scene.detector or not self._uses_grammar:
                raise
        # An empty scene that was made by hand does not say which world it is of, so try one whose objects have names.
        return Parser(self.vocabulary.extended([{NAME: ["person"]}])).read(text)

    def _answer(self, scene: SceneGraph, text: str, replies: Replies | None) -> Answer:
        try:
            reading = self._reading_for(scene, text)
        except NotUnderstood as error:
            return Answer(None, str(error), note=None if is_program(text) else self.advice(text, error))
        if reading.program.is_written:  # It cannot have been misread, so it needs neither calibration nor guesses.
            return self.run(reading.program, scene)
        return self.answer_from_evidence(reading, scene, replies) or self._answer_from_scene(reading, scene, text)

    def _answer_from_scene(self, reading: Reading, scene: SceneGraph, text: str) -> Answer:
        """Answer an English question from the scene alone. Any doubt about what was asked makes the value a guess."""
        answer, reason = self.run_reading(reading, scene)
        if not answer.value and (program := without_count_premises(answer)):  # "The two cubes" may be three.
            reason = answer.reason
            answer = self.run(program, scene)
        unclear = None if reason else unclear_reference(answer, self.table(scene))
        answer = self._with_confidence(answer, reading, scene, text)
        if reason and reading.rivals and answer.confidence:  # Either reading may have been meant.
            answer = replace(answer, confidence=answer.confidence / 2)
        if unclear:
            reason = unclear
            answer = replace(answer, confidence=answer.confidence and min(answer.confidence, DEFAULT_THRESHOLD))
        return as_a_guess(answer, reason or reading.fault) if reason or reading.lost else answer

    def evidence(self, reading: Reading, scene: SceneGraph) -> tuple[Answer, Evidence] | None:
        """Return the scene's own answer, and the evidence for the guess model.

        Return None if the scene's detector has no recogniser, if the scene is certain, or if the answer rests on a
        person's correction.
        """
        if scene.detector not in self.recognisers:
            return None
        table = self.table(scene)
        if table.is_certain:
            return None
        answer = execute_on_table(reading.program, table)
        if rests_on_a_correction(answer, scene):
            return None
        if answer.value:
            reason = reading.fault if reading.lost else unclear_reference(answer, table)
            if reason:
                answer = replace(answer, value=None, reason=reason)
        program = without_count_premises(answer) or reading.program
        return answer, gather_evidence(answer, program, table, self.recognisers[scene.detector])

    def answer_from_evidence(
        self, reading: Reading, scene: SceneGraph, replies: Replies | None = None
    ) -> Answer | None:
        """Return the answer with the guess model's confidence or guess, or None where `evidence` gives none."""
        gathered = self.evidence(reading, scene)
        if not gathered:
            return None
        answer, evidence = gathered
        answer = apply_evidence(answer, evidence._replace(replies=replies))
        if answer.value:
            answer = with_note(answer, other_values_note(answer, scene))
        return with_note(answer, reading.note)

    def _with_confidence(self, answer: Answer, reading: Reading, scene: SceneGraph, text: str) -> Answer:
        """Calibrate an answer and add its notes. With partial labels, one whose premise failed also gets a guess."""
        if not answer.value and answer.trace and self.vocabulary.partial_objects:
            answer = with_a_guess(answer, reading.program, partial(execute_on_table, table=self.table(scene)))
            if answer.via:
                return with_note(replace(answer, confidence=calibrate_probability(answer.via)), reading.note)
        if not (answer.value and self._uses_grammar):
            return with_note(replace(answer, confidence=None), reading.note)
        bin_name = calibration_bin_of(text, reading, scene, answer)
        remark = "people may say blue for cyan, and gold for brown metal" if bin_name == COLOR_NAME_BIN else None
        note = "; ".join(filter(None, [remark, reading.note, answer.note or other_values_note(answer, scene)]))
        return Answer(
            answer.value, None, calibrate_probability(bin_name, answer.confidence or 0), note or None, answer.trace
        )


def has_no_program(answer: Answer, text: str) -> bool:
    """Return whether the rules could not parse an English question. Only such a question may go to a model."""
    return (answer.reason or "").startswith(NOT_UNDERSTOOD) and not is_program(text)
