"""The reasoner that looks each question's answer up in the file."""

from collections import Counter
from collections.abc import Hashable, Sequence

from neuro_sym_vqa import Answer, LoadOptions, NsvqaError, Question, SceneGraph
from neuro_sym_vqa.toolkit.files import located
from nsvqa_answers.files import Reply, read_replies
from nsvqa_answers.question_join import Join

_MISSING = Answer(None, "the file has no answer to it", missing=True)
_EMPTY = Answer(None, "its answer in the file is empty", missing=True)


def _identity(question: Question) -> Hashable:
    return question.id, question.index, question.image, question.text


def _answer(reply: Reply) -> Answer:
    if reply.answer:
        return Answer(reply.answer, confidence=reply.confidence)
    return Answer(None, reply.reason) if reply.reason else _EMPTY


class StoredAnswers:
    def __init__(self, options: LoadOptions) -> None:
        file, data = options.source, options.dataset
        if file is None or data is None:
            raise NsvqaError("The reasoner answers scores a file on a data set. Pass answers=FILE and --data.")
        questions, column = data.questions_to_answer, options.settings.get("column")
        replies = read_replies(file, column)
        if not column and file.samefile(data.questions_file) and not any(reply.truth for reply in replies):
            raise NsvqaError(f"{file} is the file of questions, and its answers are the true ones. Name the model's.")
        with located(file):
            join, counts = Join(replies, questions, data.vocabulary), Counter[str]()
        self._answers: dict[Hashable, Answer] = {}
        for answer, rows in zip(map(_answer, replies), join.rows, strict=True):
            keys = [_identity(questions[row]) for row in rows]
            earlier = next((self._answers[key] for key in keys if key in self._answers), None)
            changed = bool(earlier and earlier.value != answer.value)
            counts.update(unknown=not keys, repeated=bool(earlier), changed=changed, empty=answer.missing)
            self._answers.update(dict.fromkeys(keys, answer))
        if not self._answers:
            raise NsvqaError(
                f"None of the {len(replies):,} answers in {file} is to a question of {data.questions_file}: "
                f"{join.why_none()}. Check the file, --data and --split."
            )
        counts.update(missing=sum(_identity(q) not in self._answers for q in questions), swapped=join.interchangeable)
        self.remark = _remark(len(replies), len(questions), counts)

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        return [self._answers.get(_identity(question), _MISSING) for question in questions]


def _remark(replies: int, questions: int, counts: Counter[str]) -> str:
    def some(name: str, words: str) -> str:
        return words.format(f"{counts[name]:,}") if counts[name] else ""

    return (
        f"The file has {replies:,} answers{some('empty', ' ({} empty)')} for {questions:,} questions: "
        f"{counts['missing']:,} missing, {counts['repeated']:,} repeated"
        f"{some('changed', ' ({} with another answer; the last counts)')}, {counts['unknown']:,} unknown."
        f"{some('swapped', ' {} may stand with another picture that has the same question and true answer.')}"
    )
