"""`StoredAnswers`: the reasoner that returns each question's answer from a file."""

from collections import Counter
from collections.abc import Hashable, Sequence

from neuro_sym_vqa import Answer, LoadOptions, NsvqaError, Question, SceneGraph
from neuro_sym_vqa.toolkit.files import located
from nsvqa_answers.files import Reply, read_replies
from nsvqa_answers.question_join import QuestionJoin

_MISSING = Answer(None, "the file has no answer to it", missing=True)
_EMPTY = Answer(None, "its answer in the file is empty", missing=True)


def _question_key(question: Question) -> Hashable:
    return question.id, question.index, question.image, question.text


def _to_answer(reply: Reply) -> Answer:
    """Return a reply as an answer. An empty reply is missing, unless the model gave a reason for not answering."""
    if reply.answer:
        return Answer(reply.answer, confidence=reply.confidence)
    return Answer(None, reply.reason) if reply.reason else _EMPTY


class StoredAnswers:
    """A reasoner that reads the file `options.source`, and joins its replies to the questions of `options.dataset`.

    Attributes:
        remark: A note for the user on how many replies are missing, repeated or to no known question.

    Raises:
        NsvqaError: If the file cannot be read, or none of its replies is to one of the questions.
    """

    def __init__(self, options: LoadOptions) -> None:
        file, data = options.source, options.dataset
        if file is None or data is None:
            raise NsvqaError("The reasoner answers scores a file on a data set. Pass answers=FILE and --data.")
        questions = data.questions_to_answer
        column = options.settings.get("column")
        replies = read_replies(file, column)
        if not column and file.samefile(data.questions_file) and not any(reply.truth for reply in replies):
            raise NsvqaError(f"{file} is the file of questions, and its answers are the true ones. Name the model's.")
        with located(file):
            join = QuestionJoin(replies, questions, data.vocabulary)

        self._answers: dict[Hashable, Answer] = {}
        counts = Counter[str]()
        for answer, rows in zip(map(_to_answer, replies), join.rows, strict=True):
            keys = [_question_key(questions[row]) for row in rows]
            earlier = next((self._answers[key] for key in keys if key in self._answers), None)
            counts["unknown"] += not keys
            counts["empty"] += answer.missing
            if earlier:
                counts["repeated"] += 1
                counts["changed"] += earlier.value != answer.value
            self._answers.update(dict.fromkeys(keys, answer))
        if not self._answers:
            raise NsvqaError(
                f"None of the {len(replies):,} answers in {file} is to a question of {data.questions_file}: "
                f"{join.explain_failure()}. Check the file, --data and --split."
            )
        counts["missing"] = sum(_question_key(question) not in self._answers for question in questions)
        counts["interchangeable"] = join.interchangeable
        self.remark = _describe_join(len(replies), len(questions), counts)

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        """Return each question's stored answer, or one that is flagged as missing. The scenes are not used."""
        return [self._answers.get(_question_key(question), _MISSING) for question in questions]


def _describe_join(reply_count: int, question_count: int, counts: Counter[str]) -> str:
    """Return the remark that tells the user how well the file covers the questions."""
    empty = f" ({counts['empty']:,} empty)" if counts["empty"] else ""
    changed = f" ({counts['changed']:,} with another answer; the last counts)" if counts["changed"] else ""
    remark = (
        f"The file has {reply_count:,} answers{empty} for {question_count:,} questions: "
        f"{counts['missing']:,} missing, {counts['repeated']:,} repeated{changed}, {counts['unknown']:,} unknown."
    )
    if counts["interchangeable"]:
        remark += (
            f" {counts['interchangeable']:,} may stand with another picture that has the same question and true answer."
        )
    return remark
