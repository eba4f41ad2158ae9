"""Applying a person's change to the project: an edit of the scene, a question, an answer, or marking it done."""

from neuro_sym_vqa.datasets.scenes import scene_to_json
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling.edits import NoSuchObject, statements_for_edit
from neuro_sym_vqa.labelling.history import History, Outdated, Writer, from_pairs
from neuro_sym_vqa.labelling.statements import (
    ANSWER,
    CONFLICT,
    DETECTOR,
    DONE,
    FORGOTTEN,
    QUESTION,
    SCENE,
    Statements,
    of_kind,
)
from neuro_sym_vqa.labelling.true_answers import describe_contradiction
from neuro_sym_vqa.programs.answer import canonical_answer
from neuro_sym_vqa.web.schema import Changing, Edit, Step, View
from neuro_sym_vqa.web.workbench import OpenPicture, Workbench

_MAX_QUESTIONS = 200  # on one picture


def apply_change(bench: Workbench, request: Changing) -> View:
    """Make one change, and return the picture's new view. The change is on the disk when this returns.

    A request whose token has been seen before changes nothing.
    """
    project = bench.project
    opened = bench.open(request)
    history = History(project, opened.picture.id, Writer(request.author, request.tab, request.revision))
    notice = None
    if request.change.action in ("undo", "redo"):
        with project.transaction():
            if project.record_request(request.token):
                notice = history.undo() if request.change.action == "undo" else history.redo()
    elif not project.has_seen_request(request.token):
        new = _new_statements(bench, opened, request, history)  # This may run a model, so it precedes the lock.
        with project.transaction():
            if project.record_request(request.token):
                bench.gallery.copy_to_project(opened.picture)
                if opened.detector:
                    project.store_draft(opened.picture.id, opened.detector, opened.current.draft)
                    new = {**new, DETECTOR: opened.detector}
                history.change(new, request.token, request.gesture)
    return bench.view(request).model_copy(update={"notice": notice})


def remove_picture(bench: Workbench, name_or_id: str, revision: int) -> None:
    """Delete a picture that only the project has. Raises `Outdated` if someone has worked on it since `revision`."""
    picture = bench.gallery.find(name_or_id)
    record = None if picture.is_in_dataset else bench.project.picture(picture.id)
    if not record:
        raise NsvqaError(f"{picture.name} is one of the data set's files, which the workbench never deletes.")
    if record.revision != revision:
        raise Outdated("The picture has just changed. Look it over before you remove it.")
    bench.project.remove(record)
    bench.vocabulary.update()


def _new_statements(bench: Workbench, opened: OpenPicture, request: Changing, history: History) -> Statements:
    """Return the statements that the request's change makes. Raises `NsvqaError` if it is not valid."""
    change = request.change
    if isinstance(change, Edit):
        return _statements_to_edit(bench, opened, change, request.token)
    if change.action in ("answer", "forget") and (QUESTION, change.id) not in opened.statements:
        raise NsvqaError("There is no such question.")
    if change.action in ("ask", "answer") and not change.text:
        raise NsvqaError("The question's text is missing.")
    match change.action:
        case "ask":
            return _statements_to_ask(opened, change, request.token)
        case "answer":
            return _statements_to_answer(bench, opened, request, change, history)
        case "forget":
            return {(FORGOTTEN, change.id): True}
        case "take":
            held_back = opened.statements.get((CONFLICT, change.id), {}).get("statements", ())
            return from_pairs(held_back) | {(CONFLICT, change.id): None}
        case "dismiss":
            return {(CONFLICT, change.id): None}
        case "done":
            if history.unseen_keys() or change.draft not in (None, opened.current.draft.key):
                raise Outdated("The picture has just changed. Look it over, and mark it done again.")
            return _statements_to_finish(bench, opened)
        case "reopen":
            return {DONE: None}
    return {}  # "redraft" only stores the request's detector, as every change does.


def _statements_to_edit(bench: Workbench, opened: OpenPicture, edit: Edit, token: str) -> Statements:
    def new_number() -> int:
        return bench.project.object_numbers(opened.picture.id, token, 1)[0]

    try:
        return statements_for_edit(edit, opened.current, opened.statements, new_number)
    except NoSuchObject as error:
        raise Outdated(f"{error} The picture has changed since you looked.") from None


def _statements_to_ask(opened: OpenPicture, step: Step, token: str) -> Statements:
    """Return the statement of a new question, whose id is the request's token."""
    asked_count = len([*of_kind(opened.statements, QUESTION)])
    removed_count = len([*of_kind(opened.statements, FORGOTTEN)])
    if asked_count - removed_count >= _MAX_QUESTIONS:
        raise NsvqaError(f"A picture can have {_MAX_QUESTIONS} questions. Remove some.")
    return {(QUESTION, token): {"text": step.text, "after": step.id}}


def _statements_to_answer(
    bench: Workbench, opened: OpenPicture, request: Changing, step: Step, history: History
) -> Statements:
    """Return the statements that give a question its true answer, or that retract it if the answer is empty.

    An answer also restores the question, so it is a conflict if someone else has just removed that.
    """
    if not canonical_answer(step.answer, opened.current.vocabulary):
        return {(ANSWER, step.id): None}
    if step.overrules and history.unseen_keys():
        raise Outdated("The picture has just changed. Look it over, and keep your answer again.")
    answers = bench.answer_questions(opened, request)
    shown = answers[step.id].replies[0].answer if step.id in answers else None
    scene, _ = opened.current.as_true()
    check = bench.answer_check_for(opened.current.draft, scene)
    truth = check.true_answer(step.text or "", step.answer, scene, shown=shown, overrules=step.overrules)
    return {(ANSWER, step.id): truth._asdict(), (FORGOTTEN, step.id): None}


def _statements_to_finish(bench: Workbench, opened: OpenPicture) -> Statements:
    """Return the statements that make the shown scene true. A conflict or a contradicted answer prevents that."""
    if any(of_kind(opened.statements, CONFLICT)):
        raise NsvqaError("Settle the conflict first.")
    if contradictions := bench.contradictions(opened):
        sentences = (describe_contradiction(*pair) for pair in contradictions.values())
        raise NsvqaError(f"{' '.join(sentences)} Correct the scene or the answer, or choose to keep the answer.")
    scene, numbers = opened.current.as_true()
    vocabulary_key = bench.project.store_vocabulary(opened.current.draft.vocabulary)
    return {
        SCENE: {"scene": scene_to_json(scene).decode(), "numbers": numbers, "vocabulary": vocabulary_key},
        DONE: True,
    }
