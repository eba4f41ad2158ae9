"""Requests that carry all the work on a picture as a list of edits.

The stateless routes take such requests, and leave the project alone. So does the import of work that an earlier
release kept in the browser, which stores it in the project.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from neuro_sym_vqa.defaults import PHOTO_DETECTOR, PHOTO_REGIONS
from neuro_sym_vqa.errors import NsvqaError, located
from neuro_sym_vqa.labelling.corrections import CorrectedScene, Draft, apply_corrections
from neuro_sym_vqa.labelling.edits import statements_for_edit
from neuro_sym_vqa.labelling.export import LabelledPicture
from neuro_sym_vqa.labelling.history import History, Writer
from neuro_sym_vqa.labelling.statements import QUESTION, Key, Statements
from neuro_sym_vqa.labelling.true_answers import AnswerCheck
from neuro_sym_vqa.labelling.vocabularies import PictureWords, shared_vocabulary
from neuro_sym_vqa.scene.pictures import Picture, open_picture
from neuro_sym_vqa.storage.files import digest
from neuro_sym_vqa.web.gallery import GalleryPicture
from neuro_sym_vqa.web.scene_view import scene_view
from neuro_sym_vqa.web.schema import Answered, Earlier, Edit, Questions, Saved, Scene, Work
from neuro_sym_vqa.web.workbench import Workbench

_LEGACY_UPLOAD_SIDE = 1600  # pixels. Work that a browser kept refers to uploads that were scaled to fit this.


def scene_after_edits(bench: Workbench, request: Work) -> Scene:
    """Return the picture's scene with the request's edits applied."""
    _, statements, current = _apply_edits(bench, request)
    return scene_view(current, statements, bench.reasoners.offered(current))


def answers_after_edits(bench: Workbench, request: Questions) -> list[Answered]:
    """Return the replies to the request's questions, on the scene with its edits applied."""
    picture, _, current = _apply_edits(bench, request)
    offered = bench.reasoners.offered(current)
    if unknown := [name for name in request.reasoners if name not in offered]:
        raise NsvqaError(f"{unknown[0]!r} is not offered here. Choose from {', '.join(offered)}.")
    reasoners = request.reasoners or offered[:1]
    return [
        bench.reasoners.answer(current, picture.file, reasoners, question.text, question.after, question.answered)
        for question in request.questions
    ]


def labelled_after_edits(bench: Workbench, request: Saved) -> LabelledPicture:
    """Return the picture for export, with its edits applied.

    The request states its answers together with its scene, so none is out of date, and each overrules the scene's.
    """
    picture, _, current = _apply_edits(bench, request)
    scene, _ = current.as_true()
    words = PictureWords.of(current.draft.vocabulary, scene)
    check = AnswerCheck(shared_vocabulary([words]))
    answers = [check.true_answer(given.text, given.answer, scene, overrules=True) for given in request.questions]
    return LabelledPicture(picture.file, request.name, scene, words, answers)


def import_browser_work(bench: Workbench, work: Earlier, author: str) -> None:
    """Store in the project one picture's work that a browser kept. The same work is imported only once.

    Its answers are dropped, since they were only a reasoner's.
    """
    project = bench.project
    picture = bench.gallery.find(work.picture)
    content = work.model_dump_json()
    draft = _legacy_draft(bench, picture) if work.edits else None
    token = digest(picture.id, content)
    with project.transaction(), located(work.name):
        if not project.record_request(token, content):
            return
        bench.gallery.copy_to_project(picture)
        history = History(project, picture.id, Writer(author, tab=token, revision=0))
        if draft:
            # The edits name objects by their indices in that draft, with the added objects after them.
            numbers = project.object_numbers(picture.id, draft.key, len(draft.numbers))
            added_numbers = project.object_numbers(picture.id, token, sum(edit.action == "add" for edit in work.edits))
            by_index = dict(enumerate([*numbers, *added_numbers]))
            edits = [
                edit.model_copy(update={"number": by_index.get(edit.number or 0, edit.number)}) for edit in work.edits
            ]
            steps = _statements_by_edit(draft._replace(numbers=numbers), edits, iter(added_numbers))
            for index, new in enumerate(steps):
                history.change(new, f"{token}-{index}")
        for index, question in enumerate(work.questions):
            history.change({(QUESTION, f"{token}-{index}"): {"text": question.taken, "after": None}}, token)


def _statements_by_edit(draft: Draft, edits: Sequence[Edit], new_numbers: Iterator[int]) -> Iterator[Statements]:
    """Yield the statements that each edit makes, given the edits before it."""
    statements: dict[Key, Any] = {}
    for edit in edits:
        new = statements_for_edit(edit, apply_corrections(draft, statements), statements, new_numbers.__next__)
        statements |= new
        yield new


def _apply_edits(bench: Workbench, request: Work) -> tuple[GalleryPicture, Statements, CorrectedScene]:
    """Return the request's picture, the statements of all its edits, and the default draft with those applied."""
    picture = bench.gallery.find(request.picture)
    _, draft = bench.drafts.submit(picture).result()
    statements: dict[Key, Any] = {}
    for new in _statements_by_edit(draft, request.edits, count(len(draft.numbers))):
        statements |= new
    return picture, statements, apply_corrections(draft, statements)


def _legacy_draft(bench: Workbench, picture: GalleryPicture) -> Draft:
    """Return the draft that a browser's work refers to: an upload is scaled down, and regions are not merged."""
    image: Picture = picture.file
    if not picture.is_in_dataset:
        image = open_picture(picture.file)
        image.thumbnail((_LEGACY_UPLOAD_SIDE, _LEGACY_UPLOAD_SIDE))
    detector, draft = bench.drafts.detect_uncached(picture, None, image)
    if detector == PHOTO_DETECTOR:
        _, draft = bench.drafts.detect_uncached(picture, PHOTO_REGIONS, image)
    return draft
