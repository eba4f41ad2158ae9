"""What each of a person's changes does to the project."""

from neuro_sym_vqa.datasets.scenes import scene_to_json
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling import statements as s
from neuro_sym_vqa.labelling.edits import NoSuchObject, statements_of
from neuro_sym_vqa.labelling.history import History, Outdated, Writer, from_pairs
from neuro_sym_vqa.labelling.true_answers import describe_contradiction
from neuro_sym_vqa.programs.answer import spell
from neuro_sym_vqa.web.schema import Changing, Edit, Step, View
from neuro_sym_vqa.web.workbench import Bench, OpenPicture

_QUESTIONS = 200


def apply_change(bench: Bench, request: Changing) -> View:
    """Make one change, and return the picture's new view. The change is on the disk when this returns."""
    project, opened, notice = bench.project, bench.open(request), None
    history = History(project, opened.found.id, Writer(request.author, request.tab, request.revision))
    if request.change.action in ("undo", "redo"):
        with project.writing():
            if project.is_first(request.token):
                notice = history.turn(undone=request.change.action == "redo")
    elif not project.has_seen(request.token):
        made = _statements(bench, opened, request, history)  # This may run a model, so the project is not yet locked.
        with project.writing():
            if project.is_first(request.token):
                bench.gallery.keep(opened.found)
                if opened.detector:
                    project.keep_draft(opened.found.id, opened.detector, opened.work.draft)
                    made = {**made, s.DETECTOR: opened.detector}
                history.change(made, request.token, request.gesture)
    return bench.view(request).model_copy(update={"notice": notice})


def remove_picture(bench: Bench, picture: str, revision: int) -> None:
    """Delete a picture that only the project has, unless someone has worked on it since `revision`."""
    found = bench.gallery.find(picture)
    if found.is_the_datas or not (kept := bench.project.picture(found.id)):
        raise NsvqaError(f"{found.name} is a file of the data's, which the workbench never deletes.")
    if kept.revision != revision:
        raise Outdated("The picture has just changed. Look it over before you remove it.")
    bench.project.remove(kept)
    bench.vocabulary.update()


def _statements(bench: Bench, opened: OpenPicture, request: Changing, history: History) -> s.Statements:
    change = request.change
    if isinstance(change, Edit):
        return _edited(bench, opened, change, request.token)
    if change.action in ("answer", "forget") and (s.QUESTION, change.id) not in opened.said:
        raise NsvqaError("There is no such question.")
    if change.action in ("ask", "answer") and not change.text:
        raise NsvqaError("The question's text is missing.")
    match change.action:
        case "ask":
            return _asked(opened, change, request.token)
        case "answer":
            return _answered(bench, opened, request, change, history)
        case "forget":
            return {(s.FORGOTTEN, change.id): True}
        case "take":
            waiting = opened.said.get((s.CONFLICT, change.id), {}).get("statements", ())
            return from_pairs(waiting) | {(s.CONFLICT, change.id): None}
        case "dismiss":
            return {(s.CONFLICT, change.id): None}
        case "done":
            if history.unseen() or change.draft not in (None, opened.work.draft.key):
                raise Outdated("The picture has just changed. Look it over, and mark it done again.")
            return _finished(bench, opened)
        case "reopen":
            return {s.DONE: None}
    return {}  # "redraft" only stores the request's detector, as every change does.


def _edited(bench: Bench, opened: OpenPicture, edit: Edit, token: str) -> s.Statements:
    try:
        return statements_of(
            edit, opened.work, opened.said, lambda: bench.project.numbers(opened.found.id, token, 1)[0]
        )
    except NoSuchObject as error:
        raise Outdated(f"{error} The picture has changed since you looked.") from None


def _asked(opened: OpenPicture, step: Step, token: str) -> s.Statements:
    if len([*s.of_kind(opened.said, s.QUESTION)]) - len([*s.of_kind(opened.said, s.FORGOTTEN)]) >= _QUESTIONS:
        raise NsvqaError(f"A picture can have {_QUESTIONS} questions. Remove some.")
    return {(s.QUESTION, token): {"text": step.text, "after": step.id}}


def _answered(bench: Bench, opened: OpenPicture, request: Changing, step: Step, history: History) -> s.Statements:
    """To answer a question also keeps it, so it is a conflict if someone else has just removed it."""
    if not spell(step.answer, opened.work.vocabulary):
        return {(s.ANSWER, step.id): None}
    if step.overrules and history.unseen():
        raise Outdated("The picture has just changed. Look it over, and keep your answer again.")
    answered = bench.answer_questions(opened, request)
    shown = answered[step.id].replies[0].answer if step.id in answered else None
    check = bench.check_for(opened.work.draft, scene := opened.work.as_true()[0])
    given = check.true_answer(step.text or "", step.answer, scene, shown=shown, overrules=step.overrules)
    return {(s.ANSWER, step.id): given._asdict(), (s.FORGOTTEN, step.id): None}


def _finished(bench: Bench, opened: OpenPicture) -> s.Statements:
    if any(s.of_kind(opened.said, s.CONFLICT)):
        raise NsvqaError("Settle the conflict first.")
    if contradicted := bench.contradictions(opened):
        sentences = (describe_contradiction(*pair) for pair in contradicted.values())
        raise NsvqaError(f"{' '.join(sentences)} Correct the scene or the answer, or choose to keep the answer.")
    scene, numbers = opened.work.as_true()
    vocabulary = bench.project.keep_vocabulary(opened.work.draft.vocabulary)
    return {
        s.SCENE: {"scene": scene_to_json(scene).decode(), "numbers": numbers, "vocabulary": vocabulary},
        s.DONE: True,
    }
