"""The workbench's state, and the view of one picture: its corrected scene, its questions and their answers."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import lru_cache
from typing import Any, NamedTuple

from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.defaults import RULES
from neuro_sym_vqa.labelling.corrections import CorrectedScene, Draft, apply_corrections
from neuro_sym_vqa.labelling.finished_pictures import ProjectVocabulary, true_scene
from neuro_sym_vqa.labelling.history import Change, History, Writer, from_pairs
from neuro_sym_vqa.labelling.project import NEW, Project
from neuro_sym_vqa.labelling.statements import (
    ANSWER,
    CONFLICT,
    DETECTOR,
    FORGOTTEN,
    QUESTION,
    SCENE,
    Statements,
    describe_statements,
    of_kind,
)
from neuro_sym_vqa.labelling.true_answers import AnswerCheck, TrueAnswer, true_answers
from neuro_sym_vqa.labelling.vocabularies import PictureWords
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.web.data_folder import DataFolder
from neuro_sym_vqa.web.drafts import Drafts
from neuro_sym_vqa.web.gallery import Gallery, GalleryPicture
from neuro_sym_vqa.web.reasoners import Reasoners
from neuro_sym_vqa.web.scene_view import scene_view
from neuro_sym_vqa.web.schema import Answered, Conflict, OpenQuestion, Place, Reply, View

_CACHED_VOCABULARIES = 8


class OpenPicture(NamedTuple):
    """A picture with all the work on it, as of one revision."""

    picture: GalleryPicture
    revision: int
    statements: Statements
    current: CorrectedScene
    detector: str | None
    """The draft's detector. It is None once the picture has been marked done, since its true scene replaces that."""


class Workbench:
    """Everything that the routes work on: a data set, a project, and the detectors and reasoners.

    Its models are not thread-safe, so the methods that answer questions must be called by one thread at a time.
    `detector` is the default one, `reasoners` are offered in place of the built-in ones, and `options` go to each
    `Pipeline`.
    """

    def __init__(
        self, data: Dataset, project: Project, detector: str | None, reasoners: Sequence[str] = (), **options: Any
    ) -> None:
        self.options = options
        self.project = project
        self.vocabulary = ProjectVocabulary(project)
        self.folder = DataFolder(data, options.get("vocabulary"), options.get("registry"))
        self.gallery = Gallery(self.folder, project)
        self.drafts = Drafts(self.folder, detector, **options)
        self.reasoners = Reasoners(reasoners, data=data, **options)
        self._answer_check = lru_cache(_CACHED_VOCABULARIES)(AnswerCheck)

    def close(self) -> None:
        """Stop detecting, and close the project."""
        self.drafts.close()
        self.project.close()

    def prefetch_draft(self, request: Place) -> "Future[tuple[str, Draft]] | None":
        """Start detecting a picture, and return the future of its draft, or None if the project has its scene."""
        picture = self.gallery.find(request.picture)
        statements = self.project.statements(picture.id)
        if SCENE in statements:
            return None
        detector = self._choose_detector(picture, statements, request)
        if detector in self.project.draft_detectors(picture.id):
            return None
        return self.drafts.submit(picture, detector)

    def corrected_scene(self, request: Place) -> CorrectedScene:
        """Return a picture's scene with its corrections, and with only its own vocabulary."""
        return self._open_with_own_vocabulary(request).current

    def open(self, request: Place) -> OpenPicture:
        """Return a picture with its corrections, and with the vocabulary that the export would have."""
        opened = self._open_with_own_vocabulary(request)
        vocabulary = self.vocabulary.including(opened.current.words)
        return opened._replace(current=opened.current._replace(vocabulary=vocabulary))

    def view(self, request: Place) -> View:
        """Return all that the page shows of a picture."""
        opened = self.open(request)
        picture = opened.picture
        answers = self.answer_questions(opened, request)
        record = self.project.picture(picture.id)
        history = History(self.project, picture.id, Writer(request.author, tab="", revision=0))
        detectors = [opened.detector, *self._available_detectors(picture)] if opened.detector else []
        return View(
            picture=picture.id,
            name=picture.name,
            state=record.state if record else NEW,
            revision=opened.revision,
            removable=not picture.is_in_dataset,
            draft=opened.current.draft.key,
            detectors=[*dict.fromkeys(detectors)],
            scene=scene_view(opened.current, opened.statements, self.reasoners.offered(opened.current)),
            questions=self._open_questions(opened, answers),
            conflicts=_conflicts(opened.statements),
            undo=_describe_change(history.next_to_undo()),
            redo=_describe_change(history.next_to_redo()),
        )

    def answer_questions(self, opened: OpenPicture, request: Place) -> dict[str, Answered]:
        """Return the chosen reasoners' replies to each of the picture's questions, by the question's id.

        A follow-up is resolved again each time, until someone has given it a true answer.
        """
        statements = opened.statements
        offered = self.reasoners.offered(opened.current)
        reasoners = [name for name in offered if name in request.reasoners] or offered[:1]
        followed_up = {question["after"] for _, question in of_kind(statements, QUESTION)}
        all_answers: dict[str | None, Answered] = {}
        listed_answers = {}
        for question_id, question in of_kind(statements, QUESTION):
            is_removed = (FORGOTTEN, question_id) in statements
            if is_removed and question_id not in followed_up:  # A follow-up still needs a removed question's answer.
                continue
            truth = statements.get((ANSWER, question_id))
            text = truth["question"] if truth else question["text"]
            previous_id = None if truth else question["after"]
            previous = all_answers.get(previous_id)
            previous_text = previous.question if previous else None
            previous_truth = statements.get((ANSWER, previous_id), {}).get("answer")
            previous_answer = previous_truth or (previous.replies[0].answer if previous else None)
            all_answers[question_id] = self.reasoners.answer(
                opened.current, opened.picture.file, reasoners, text, previous_text, previous_answer
            )
            if not is_removed:
                listed_answers[question_id] = all_answers[question_id]
        return listed_answers

    def answer_check_for(self, draft: Draft, scene: SceneGraph) -> AnswerCheck:
        """Return the `AnswerCheck` for a true scene that was made from `draft`."""
        return self._answer_check(self.vocabulary.including(PictureWords.of(draft.vocabulary, scene)))

    def contradictions(self, opened: OpenPicture) -> dict[str, tuple[TrueAnswer, Answer]]:
        """Return, by question id, each true answer that the scene would contradict once done, with the scene's."""
        answers = dict(true_answers(opened.statements))
        if not answers:
            return {}
        scene, _ = opened.current.as_true()
        check = self.answer_check_for(opened.current.draft, scene)
        contradictions = {}
        for question_id, given in answers.items():
            if scene_answer := check.contradiction(given, scene):
                contradictions[question_id] = given, scene_answer
        return contradictions

    def _available_detectors(self, picture: GalleryPicture) -> list[str]:
        """Return the detectors whose draft of the picture is stored, and those that can make one."""
        return [*self.project.draft_detectors(picture.id), *self.drafts.offered_detectors(picture)]

    def _choose_detector(self, picture: GalleryPicture, statements: Statements, request: Place) -> str | None:
        """Return the requested detector, or else the one whose draft was last corrected, or else the default.

        So a picture that is begun keeps its draft, whatever data and detector the server is started with.
        """
        if request.detector in self._available_detectors(picture):
            return request.detector
        return statements.get(DETECTOR, request.default_detector)

    def _open_with_own_vocabulary(self, request: Place) -> OpenPicture:
        """Return a picture with its corrections. Its vocabulary lacks the words of the project's other pictures."""
        picture = self.gallery.find(request.picture)
        record = self.project.picture(picture.id)
        statements = self.project.statements(picture.id)
        revision = record.revision if record else 0
        if SCENE in statements:
            return OpenPicture(picture, revision, statements, true_scene(self.project, statements), detector=None)
        detector = self._choose_detector(picture, statements, request)
        if detector and detector in self.project.draft_detectors(picture.id):
            draft = self.project.draft(picture.id, detector)
        else:
            detector, draft = self.drafts.submit(picture, detector).result()
        draft = draft._replace(numbers=self.project.object_numbers(picture.id, draft.key, len(draft.numbers)))
        return OpenPicture(picture, revision, statements, apply_corrections(draft, statements), detector)

    def _open_questions(self, opened: OpenPicture, answers: dict[str, Answered]) -> list[OpenQuestion]:
        """Return the answered questions, each with its true answer and any contradiction of that."""
        contradictions = {
            question_id: Reply(reasoner=RULES, answer=scene_answer.value, reason=scene_answer.reason)
            for question_id, (_, scene_answer) in self.contradictions(opened).items()
        }
        return [
            OpenQuestion(
                id=question_id,
                typed=opened.statements[QUESTION, question_id]["text"],
                truth=opened.statements.get((ANSWER, question_id), {}).get("answer"),
                contradiction=contradictions.get(question_id),
                **dict(answered),
            )
            for question_id, answered in answers.items()
        ]


def _conflicts(statements: Statements) -> list[Conflict]:
    return [
        Conflict(id=conflict_id, stands=fields["theirs"], waits=describe_statements(from_pairs(fields["statements"])))
        for conflict_id, fields in of_kind(statements, CONFLICT)
    ]


def _describe_change(change: Change | None) -> str | None:
    if change is None:
        return None
    return describe_statements(change.after) or "a choice"
