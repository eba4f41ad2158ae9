"""The pictures of a project that are marked done: their true scenes, and the vocabulary that they share."""

from contextlib import suppress

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling.corrections import CorrectedScene, apply_corrections, true_scene_as_draft
from neuro_sym_vqa.labelling.project import FINISHED, Project
from neuro_sym_vqa.labelling.statements import SCENE, Statements
from neuro_sym_vqa.labelling.vocabularies import PictureWords, shared_vocabulary, world_of
from neuro_sym_vqa.scene.vocabulary import Vocabulary


def true_scene(project: Project, statements: Statements) -> CorrectedScene:
    """Return the scene that was marked done, with the corrections that were made since."""
    vocabulary = project.vocabulary(statements[SCENE]["vocabulary"])
    return apply_corrections(true_scene_as_draft(statements, vocabulary), statements)


class ProjectVocabulary:
    """The vocabulary of a project's finished pictures. Each one's words are cached until the picture changes."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_revision: dict[tuple[str, int], PictureWords] = {}  # by a picture's id and revision
        self._distinct: list[PictureWords] = []

    def including(self, picture_words: PictureWords) -> Vocabulary:
        """Return the vocabulary that the export would have, if a picture with these words were done too."""
        self.update()
        others = (words for words in self._distinct if world_of(words.source) == world_of(picture_words.source))
        with suppress(NsvqaError):  # Two data sets may give one word two meanings, which the export then reports.
            return shared_vocabulary([*others, picture_words])
        return shared_vocabulary([picture_words])

    def update(self) -> None:
        """Read the pictures that have changed, and forget those that are no longer done."""
        done = self._project.rows("SELECT id, revision FROM pictures WHERE state = ? ORDER BY rowid", FINISHED)
        if done != list(self._by_revision):
            self._by_revision = {key: self._by_revision.get(key) or self._words_of(key[0]) for key in done}
            self._distinct = list(dict.fromkeys(self._by_revision.values()))

    def _words_of(self, picture: str) -> PictureWords:
        return true_scene(self._project, self._project.statements(picture)).words
