"""The workbench's project and data, and what a person sees of one picture."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import lru_cache
from typing import Any, NamedTuple

from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.defaults import RULES
from neuro_sym_vqa.labelling import statements as s
from neuro_sym_vqa.labelling.corrections import Corrected, Draft, corrected
from neuro_sym_vqa.labelling.finished_pictures import ProjectVocabulary, true_scene
from neuro_sym_vqa.labelling.history import History, Writer, from_pairs
from neuro_sym_vqa.labelling.project import NEW, Project
from neuro_sym_vqa.labelling.true_answers import AnswerCheck, TrueAnswer, true_answers
from neuro_sym_vqa.labelling.vocabularies import PictureWords
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.web.data_folder import DataFolder
from neuro_sym_vqa.web.drafts import Drafts
from neuro_sym_vqa.web.gallery import Found, Gallery
from neuro_sym_vqa.web.reasoners import Reasoners
from neuro_sym_vqa.web.scene_view import scene_view
from neuro_sym_vqa.web.schema import Answered, Conflict, OpenQuestion, Place, Reply, View

_VOCABULARIES = 8


class OpenPicture(NamedTuple):
    found: Found
    revision: int
    said: s.Statements
    work: Corrected
    detector: str | None
    """None once the picture has been marked done, since its true scene then takes the draft's place."""


class Bench:
    """It serves one request at a time. `reasoners` are offered in place of the built-in ones."""

    def __init__(
        self, data: Dataset, project: Project, detector: str | None, reasoners: Sequence[str] = (), **options: Any
    ) -> None:
        self.options, self.project, self.vocabulary = options, project, ProjectVocabulary(project)
        self.folder = DataFolder(data, options.get("vocabulary"), options.get("registry"))
        self.gallery = Gallery(self.folder, project)
        self.drafts = Drafts(self.folder, detector, **options)
        self.reasoners = Reasoners(reasoners, data=data, **options)
        self._check = lru_cache(_VOCABULARIES)(AnswerCheck)

    def close(self) -> None:
        self.drafts.close()
        self.project.close()

    def read_ahead(self, place: Place) -> "Future[tuple[str, Draft]] | None":
        """Return the future of the picture's draft, unless the project has its scene."""
        found = self.gallery.find(place.picture)
        said = self.project.statements(found.id)
        if s.SCENE in said or (detector := self._detector_for(found, said, place)) in self.project.detectors(found.id):
            return None
        return self.drafts.of(found, detector)

    def _detectors(self, found: Found) -> list[str]:
        return [*self.project.detectors(found.id), *self.drafts.offered(found)]

    def _detector_for(self, found: Found, said: s.Statements, place: Place) -> str | None:
        """A picture that is begun keeps its draft, whatever data and detector the server now has."""
        if place.detector in self._detectors(found):
            return place.detector
        return said.get(s.DETECTOR, place.default_detector)

    def _open_alone(self, place: Place) -> OpenPicture:
        """Return the picture with its own vocabulary, which lacks the words of the others."""
        found = self.gallery.find(place.picture)
        kept, said = self.project.picture(found.id), self.project.statements(found.id)
        revision = kept.revision if kept else 0
        if s.SCENE in said:
            return OpenPicture(found, revision, said, true_scene(self.project, said), None)
        detector = self._detector_for(found, said, place)
        if detector and detector in self.project.detectors(found.id):
            draft = self.project.draft(found.id, detector)
        else:
            detector, draft = self.drafts.of(found, detector).result()
        draft = draft._replace(numbers=self.project.numbers(found.id, draft.key, len(draft.numbers)))
        return OpenPicture(found, revision, said, corrected(draft, said), detector)

    def corrected(self, place: Place) -> Corrected:
        """Return the picture's scene with its corrections."""
        return self._open_alone(place).work

    def open(self, place: Place) -> OpenPicture:
        """Return the picture with its corrections, and with the vocabulary that the export would have."""
        opened = self._open_alone(place)
        return opened._replace(work=opened.work._replace(vocabulary=self.vocabulary.including(opened.work.words)))

    def answer_questions(self, opened: OpenPicture, place: Place) -> dict[str, Answered]:
        """Return each question's replies by its id.

        A follow-up is read anew each time, until someone has vouched for an answer to it.
        """
        said, work, offered = opened.said, opened.work, self.reasoners.offered(opened.work)
        names = [name for name in offered if name in place.reasoners] or offered[:1]
        outcomes: dict[str | None, Answered] = {}
        questions = {}
        for number, asked in s.of_kind(said, s.QUESTION):
            truth, before = said.get((s.ANSWER, number)), None if (s.ANSWER, number) in said else asked["after"]
            if (s.FORGOTTEN, number) in said and number not in (own["after"] for _, own in s.of_kind(said, s.QUESTION)):
                continue
            last = outcomes.get(before)
            given = said.get((s.ANSWER, before), {}).get("answer") or (last.replies[0].answer if last else None)
            text = truth["question"] if truth else asked["text"]
            outcomes[number] = self.reasoners.answer(
                work, opened.found.file, names, text, last.question if last else None, given
            )
            if (s.FORGOTTEN, number) not in said:
                questions[number] = outcomes[number]
        return questions

    def check_for(self, draft: Draft, scene: SceneGraph) -> AnswerCheck:
        """Return the check of answers on a true scene that was made from `draft`."""
        return self._check(self.vocabulary.including(PictureWords.of(draft.vocabulary, scene)))

    def contradictions(self, opened: OpenPicture) -> dict[str, tuple[TrueAnswer, Answer]]:
        """Return, by question, each true answer that the scene would contradict if it were done, with its own."""
        if not (answers := dict(true_answers(opened.said))):
            return {}
        scene, _ = opened.work.as_true()
        check = self.check_for(opened.work.draft, scene)
        return {key: (given, found) for key, given in answers.items() if (found := check.contradiction(given, scene))}

    def _questions(self, opened: OpenPicture, answered: dict[str, Answered]) -> list[OpenQuestion]:
        contradictions = {
            key: Reply(reasoner=RULES, answer=found.value, reason=found.reason)
            for key, (_, found) in self.contradictions(opened).items()
        }
        return [
            OpenQuestion(
                id=key,
                typed=opened.said[s.QUESTION, key]["text"],
                truth=opened.said.get((s.ANSWER, key), {}).get("answer"),
                contradiction=contradictions.get(key),
                **dict(replies),
            )
            for key, replies in answered.items()
        ]

    def view(self, place: Place) -> View:
        opened = self.open(place)
        answered, found = self.answer_questions(opened, place), opened.found
        kept, history = self.project.picture(found.id), History(self.project, found.id, Writer(place.author, "", 0))
        undo, redo = (
            change and (s.in_words(change.after) or "a choice") for change in map(history.next, (False, True))
        )
        return View(
            picture=found.id,
            name=found.name,
            state=kept.state if kept else NEW,
            revision=opened.revision,
            removable=not found.is_the_datas,
            draft=opened.work.draft.key,
            detectors=[*dict.fromkeys([opened.detector, *self._detectors(found)])] if opened.detector else [],
            scene=scene_view(opened.work, opened.said, self.reasoners.offered(opened.work)),
            questions=self._questions(opened, answered),
            conflicts=[
                Conflict(id=number, stands=own["theirs"], waits=s.in_words(from_pairs(own["statements"])))
                for number, own in s.of_kind(opened.said, s.CONFLICT)
            ],
            undo=undo,
            redo=redo,
        )
