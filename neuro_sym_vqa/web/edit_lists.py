"""Work that comes whole, as a list of edits: in a request that leaves the project alone, or from the browser."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from neuro_sym_vqa.defaults import PHOTO_DETECTOR, PHOTO_REGIONS
from neuro_sym_vqa.errors import NsvqaError, located
from neuro_sym_vqa.labelling.corrections import Corrected, Draft, corrected
from neuro_sym_vqa.labelling.edits import statements_of
from neuro_sym_vqa.labelling.export import Labelled
from neuro_sym_vqa.labelling.history import History, Writer
from neuro_sym_vqa.labelling.statements import QUESTION, Key, Statements
from neuro_sym_vqa.labelling.true_answers import AnswerCheck
from neuro_sym_vqa.labelling.vocabularies import PictureWords, shared_vocabulary
from neuro_sym_vqa.scene.pictures import Picture, open_picture
from neuro_sym_vqa.storage.files import digest
from neuro_sym_vqa.web.gallery import Found
from neuro_sym_vqa.web.scene_view import scene_view
from neuro_sym_vqa.web.schema import Answered, Earlier, Edit, Questions, Saved, Scene, Work
from neuro_sym_vqa.web.workbench import Bench

_EARLIER_SIDE = 1600  # to which uploads were scaled when the browser kept the work


def _each(draft: Draft, edits: Sequence[Edit], fresh: Iterator[int]) -> Iterator[Statements]:
    said: dict[Key, Any] = {}
    for edit in edits:
        said |= (made := statements_of(edit, corrected(draft, said), said, fresh.__next__))
        yield made


def _applied(bench: Bench, work: Work) -> tuple[Found, Statements, Corrected]:
    draft = bench.drafts.of(found := bench.gallery.find(work.picture)).result()[1]
    said = {key: value for made in _each(draft, work.edits, count(len(draft.numbers))) for key, value in made.items()}
    return found, said, corrected(draft, said)


def scene_of(bench: Bench, request: Work) -> Scene:
    _, said, work = _applied(bench, request)
    return scene_view(work, said, bench.reasoners.offered(work))


def answers_to(bench: Bench, request: Questions) -> list[Answered]:
    found, _, work = _applied(bench, request)
    offered = bench.reasoners.offered(work)
    if unknown := [name for name in request.reasoners if name not in offered]:
        raise NsvqaError(f"{unknown[0]!r} is not offered here. Choose from {', '.join(offered)}.")
    names, answer = request.reasoners or offered[:1], bench.reasoners.answer
    return [answer(work, found.file, names, q.text, q.after, q.answered) for q in request.questions]


def labelled(bench: Bench, request: Saved) -> Labelled:
    """The request states its answers together with its scene, so none is out of date and all of them stand."""
    found, _, work = _applied(bench, request)
    scene, _ = work.as_true()
    words = PictureWords.of(work.draft.vocabulary, scene)
    check = AnswerCheck(shared_vocabulary([words]))
    questions = [check.true_answer(q.text, q.answer, scene, overrules=True) for q in request.questions]
    return Labelled(found.file, request.name, scene, words, questions)


def take_in(bench: Bench, earlier: Earlier, author: str) -> None:
    """Its edits name objects by their places in the scene of that time. Its answers were only a reasoner's."""
    found, project, content = bench.gallery.find(earlier.picture), bench.project, earlier.model_dump_json()
    draft, token = _earlier_draft(bench, found) if earlier.edits else None, digest(found.id, content)
    with project.writing(), located(earlier.name):
        if not project.is_first(token, content):
            return
        bench.gallery.keep(found)
        history = History(project, found.id, Writer(author, token, 0))
        if draft:
            numbers = project.numbers(found.id, draft.key, len(draft.numbers))
            added = project.numbers(found.id, token, sum(edit.action == "add" for edit in earlier.edits))
            now = dict(enumerate([*numbers, *added]))
            edits = [e.model_copy(update={"number": now.get(e.number or 0, e.number)}) for e in earlier.edits]
            for place, made in enumerate(_each(draft._replace(numbers=numbers), edits, iter(added))):
                history.change(made, f"{token}-{place}")
        for place, asked in enumerate(earlier.questions):
            history.change({(QUESTION, f"{token}-{place}"): {"text": asked.taken, "after": None}}, token)


def _earlier_draft(bench: Bench, found: Found) -> Draft:
    """A photograph's regions were not merged."""
    picture: Picture = found.file
    if not found.is_the_datas:
        (picture := open_picture(found.file)).thumbnail((_EARLIER_SIDE,) * 2)
    detector, draft = bench.drafts.anew(found, None, picture)
    return bench.drafts.anew(found, PHOTO_REGIONS, picture)[1] if detector == PHOTO_DETECTOR else draft
