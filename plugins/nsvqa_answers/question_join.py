"""`QuestionJoin`: finding the question that each reply in a file answers.

Three strategies are tried in turn. The file may have a reply for every question, in order. It may run through the parts
of a benchmark (`parts`). Otherwise replies are joined by id or position, and those that remain by their text. A number
is trusted only if the reply's prompt, picture and true answer do not contradict it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import PureWindowsPath

from neuro_sym_vqa import NsvqaError, Question, Vocabulary
from neuro_sym_vqa.toolkit.datasets import parse_string_list
from neuro_sym_vqa.toolkit.english import as_words
from neuro_sym_vqa.toolkit.programs import stored_answer, true_choice
from nsvqa_answers.evidence import (
    candidate_passages,
    common_folder_count,
    is_same_picture,
    original_wording,
    picture_of,
    prompt_matches,
)
from nsvqa_answers.files import Reply
from nsvqa_answers.parts import align_parts, check_part_is_identifiable, is_of_another_part

Rows = tuple[int, ...]
"""Indices into the list of questions."""

_MAX_CONTRADICTED = 0.1  # If a greater fraction of a file's numbers is contradicted, they number some other list.
_ID_SAMPLE_SIZE = 50  # This many replies decide what a file's ids stand for.
_TRUTH_SAMPLE_SIZE = 500  # This many decide whether its true answers are written as the data set's are.


def _rows_by_key(keys: Iterable[str | None]) -> dict[str | None, Rows]:
    """Return the rows that have each key, given a key or None for each row."""
    rows_by_key = defaultdict(list)
    for row, key in enumerate(keys):
        if key is not None:
            rows_by_key[key].append(row)
    return {key: tuple(rows) for key, rows in rows_by_key.items()}


def _coverage(joined: list[Rows]) -> tuple[int, int]:
    """Return how many replies have a question, and how many different questions those are, to rank two joins."""
    return sum(map(bool, joined)), len({*joined} - {()})


class QuestionJoin:
    """The join of a file's replies to a data set's questions.

    Attributes:
        rows: For each reply, the index of the question that it answers. There are several if one question is repeated
            in the data set, and none if no question was found.
        interchangeable: How many replies could have gone to another question with the same text and true answer.

    Raises:
        NsvqaError: If the replies have only numbers, and those could be off by one or belong to another part.
    """

    def __init__(self, replies: Sequence[Reply], questions: Sequence[Question], vocabulary: Vocabulary) -> None:
        self._replies = replies
        self._questions = questions
        self._vocabulary = vocabulary
        self._id_index = _rows_by_key(question.id for question in questions)
        self._unpadded_id_index = _rows_by_key(question.id and question.id.lstrip("0") for question in questions)
        self._position_index = _rows_by_key(str(question.index) for question in questions)
        self._compares_truths = self._truths_are_comparable()
        if self._ids_name_pictures():
            self._replies = [reply._replace(id=None, image=reply.image or reply.id) for reply in replies]
        self.interchangeable = 0
        self._check_numbering_base()
        check_part_is_identifiable(self._replies, questions)
        self.rows = self._join_in_order() or self._join_by_part() or self._join_by_number_and_text()

    def explain_failure(self) -> str:
        """Return why no reply has a question, as a clause for an error message.

        It cites the first reply that contradicts its number. That need not be the file's first, which may fit by luck.
        """
        conflicts = []
        for reply in self._replies:
            if rows := self._rows_by_number(reply):
                question = self._questions[rows[0]]
                if contradiction := self._contradiction(reply, question):
                    conflicts.append((reply, question, contradiction))
        if conflicts:
            other_texts = sum(
                bool(reply.prompt and not prompt_matches(reply.prompt, question)) for reply, question, _ in conflicts
            )
            prefix = f"the texts differ for {other_texts:,} of them; " if other_texts else ""
            reply, question, contradiction = conflicts[0]
            return f"{prefix}{reply.location} has the number of the question {question.text!r}, but {contradiction}"
        reply = self._replies[0]
        if reply.id and (self._id_index or not reply.prompt):
            example = self._questions[0].id or self._questions[0].index
            return f"{reply.location} has the id {reply.id!r}, and the questions' are like {str(example)!r}"
        if len(self._rows_by_text(reply)) > 1:
            picture = "its picture's folder" if reply.image else "an 'image'"
            return f"the text of {reply.location} fits several questions, so it needs a 'question_id' or {picture}"
        return f"no question has the text or the number of {reply.location}"

    # Finding a reply's candidate questions

    @cached_property
    def _text_index(self) -> dict[str | None, Rows]:
        original_wordings = (text and as_words(text) for text in map(original_wording, self._questions))
        return _rows_by_key(original_wordings) | _rows_by_key(as_words(question.text) for question in self._questions)

    def _rows_by_text(self, reply: Reply) -> Rows:
        passages = candidate_passages(reply.prompt or "")
        return next((self._text_index[passage] for passage in passages if passage in self._text_index), ())

    def _rows_by_id(self, reply: Reply) -> Rows:
        """Return the questions with the reply's id. Its position stands in if that can be verified, or may be an id."""
        can_use_position = reply.prompt or reply.image or reply.position_may_be_id
        number = reply.id or (reply.position if can_use_position else None)
        unpadded = number and number.lstrip("0")  # A spreadsheet drops leading zeros.
        return self._id_index.get(number) or self._unpadded_id_index.get(unpadded, ())

    def _rows_by_position(self, reply: Reply) -> Rows:
        """Return the question at the reply's position. If the questions have no ids, its id may be a position."""
        position = reply.position if self._id_index else (reply.position or reply.id)
        return self._position_index.get(position, ())

    def _rows_by_number(self, reply: Reply) -> Rows:
        return self._rows_by_id(reply) or self._rows_by_position(reply)

    def _has_comparable_id(self, reply: Reply) -> bool:
        """Return whether both the reply and the questions have ids."""
        return bool(reply.id and self._id_index)

    # Verifying a candidate

    def _contradiction(self, reply: Reply, question: Question) -> str | None:
        """Return why a reply cannot be to a question, as a clause without its subject, or None if it can."""
        if is_of_another_part(reply, question):
            return f"is of the part {reply.category}"
        if reply.prompt and not prompt_matches(reply.prompt, question):
            return f"asks {reply.prompt[:200]!r}"
        if reply.image and (picture := picture_of(question)) and not self._picture_matches(reply.image, picture):
            return f"is about {reply.image}, not {picture}"
        if self._compares_truths and not self._has_comparable_id(reply) and not self._truth_matches(reply, question):
            return f"has the true answer {reply.truth!r}"
        return None

    def _consistent_rows(self, reply: Reply, rows: Rows) -> Rows:
        """Return those of the rows whose question the reply does not contradict."""
        return tuple(row for row in rows if not self._contradiction(reply, self._questions[row]))

    def _truth_matches(self, reply: Reply, question: Question) -> bool:
        """Return whether the question's true answer is among the reply's, or either has none."""
        if not (reply.truth and question.answer):
            return True
        truths = (
            true_choice(truth.lower(), question.choices) for truth in parse_string_list(reply.truth) or [reply.truth]
        )
        expected = stored_answer(question.answer, self._vocabulary)
        return any(stored_answer(truth, self._vocabulary) == expected for truth in truths)

    @cached_property
    def _paths_by_file_name(self) -> dict[str, set[str]]:
        """The paths of those of the questions' pictures that have folders, by their file name."""
        paths = defaultdict(set)
        for path in filter(None, map(picture_of, self._questions)):
            name = PureWindowsPath(path).name  # A Windows path accepts both kinds of slash.
            if name != path:
                paths[name].add(path)
        return paths

    def _picture_matches(self, reply_picture: str, question_picture: str) -> bool:
        """Return whether a reply's picture is the question's. Among pictures with one file name, the folders decide."""
        if not is_same_picture(reply_picture, question_picture):
            return False
        if not self._paths_by_file_name:
            return True
        namesakes = self._paths_by_file_name.get(PureWindowsPath(question_picture).name, ())
        common_folders = common_folder_count(reply_picture, question_picture)
        return all(common_folder_count(reply_picture, path) <= common_folders for path in namesakes)

    def _are_duplicates(self, rows: Rows) -> bool:
        """Return whether the rows are all one question, with the same pictures, text and options."""
        questions = (self._questions[row] for row in rows)
        contents = {(question.images, question.image_index, question.text, question.choices) for question in questions}
        return len(contents) == 1

    # Working out the file's conventions

    def _ids_name_pictures(self) -> bool:
        """Return whether the ids are those of the questions' pictures, as in LLaVA's answers to TextVQA."""
        sample = [reply for reply in self._replies[:_ID_SAMPLE_SIZE] if reply.id and reply.prompt]
        fit_as_pictures = 0
        for reply in sample:
            pictures = filter(None, (picture_of(self._questions[row]) for row in self._rows_by_text(reply)))
            fit_as_pictures += any(is_same_picture(reply.id or "", picture) for picture in pictures)
        fit_as_numbers = sum(bool(self._consistent_rows(reply, self._rows_by_number(reply))) for reply in sample)
        return fit_as_pictures > max(fit_as_numbers, len(sample) / 2)

    def _truths_are_comparable(self) -> bool:
        """Return whether most of the file's true answers equal the data set's. Some files give an option's number."""
        agreements = []
        for reply in self._replies[:_TRUTH_SAMPLE_SIZE]:
            if reply.truth and (rows := self._rows_by_text(reply)):
                agreements.append(any(self._truth_matches(reply, self._questions[row]) for row in rows))
        return 2 * sum(agreements) > len(agreements)

    def _check_numbering_base(self) -> None:
        """Raise an error if the replies count from 1 and the questions from 0, and nothing else could reveal that."""

        def has_other_evidence(reply: Reply) -> bool:
            has_definite_position = reply.position and not reply.position_may_be_id
            return bool(reply.prompt or reply.image or self._rows_by_id(reply) or has_definite_position)

        numbers = {reply.position or reply.id for reply in self._replies}
        is_off_by_one = "0" in self._position_index and "1" in numbers and "0" not in numbers
        if is_off_by_one and not self._id_index and not any(map(has_other_evidence, self._replies)):
            raise NsvqaError(
                "Its numbers start at 1, and the questions have no ids and are counted from 0. "
                "Give the questions a 'question_id', or the replies their 'question' and 'image'."
            )

    # The strategies. Each returns the rows for every reply. The first two return [] if they do not apply.

    def _join_in_order(self) -> list[Rows]:
        """Join a file with a reply for each question in turn. That tells apart questions with one number or text."""

        def fits(reply: Reply, question: Question) -> bool:
            if self._has_comparable_id(reply):
                has_its_number = reply.id == question.id
            else:
                question_id = question.id if reply.position_may_be_id else None
                has_its_number = (reply.position or reply.id) in (None, str(question.index), question_id)
            return has_its_number and not self._contradiction(reply, question)

        if len(self._replies) == len(self._questions) and all(map(fits, self._replies, self._questions)):
            return [(row,) for row in range(len(self._replies))]
        return []

    def _join_by_part(self) -> list[Rows]:
        """Join a log that runs through several parts of a benchmark, in each of which the ids start again."""
        row_by_reply = align_parts(self._replies, self._questions, self._rows_by_text, self._contradiction)
        if not row_by_reply:
            return []
        return [(row_by_reply[i],) if i in row_by_reply else () for i in range(len(self._replies))]

    def _join_by_number_and_text(self) -> list[Rows]:
        """Join by id or by position, whichever covers more, and then join the remaining replies by their text."""
        by_id = self._join_by_number(self._rows_by_id)
        by_position = self._join_by_number(self._rows_by_position)
        joined = max(by_id, by_position, key=_coverage)
        taken = {row for rows in joined for row in rows}
        replies_by_candidates: dict[Rows, list[int]] = defaultdict(list)
        for i, reply in enumerate(self._replies):
            has_id = self._has_comparable_id(reply)
            if has_id and not self._rows_by_id(reply):
                joined[i] = ()
            # An id that is not the question's is another question's, whatever its text, unless the picture fits too.
            if not joined[i] and (reply.image or not has_id):
                rows = self._consistent_rows(reply, self._rows_by_text(reply))
                replies_by_candidates[tuple(row for row in rows if row not in taken)].append(i)
        for candidates, indices in replies_by_candidates.items():
            assignment = self._assign_ambiguous(candidates, [self._replies[i] for i in indices])
            for i, rows in zip(indices, assignment, strict=False):
                joined[i] = rows
        return joined

    def _join_by_number(self, find_rows: Callable[[Reply], Rows]) -> list[Rows]:
        """Join by one kind of number. If too many replies contradict their number, none is joined."""
        candidates = [*map(find_rows, self._replies)]
        consistent = [*map(self._consistent_rows, self._replies, candidates)]
        checked = sum(map(bool, candidates))
        confirmed = sum(map(bool, consistent))
        # One slip is allowed in a short file too.
        allowed_slips = max(_MAX_CONTRADICTED * checked, 1 if confirmed > 1 else 0)
        is_trusted = checked - confirmed <= allowed_slips
        return [rows if is_trusted and self._are_duplicates(rows) else () for rows in consistent]

    def _assign_ambiguous(self, rows: Rows, replies: list[Reply]) -> list[Rows]:
        """Pair replies with questions that nothing tells apart, but only where no score depends on the pairing."""
        if not rows:
            return []
        are_unnumbered = not any(reply.id or reply.position for reply in replies)
        have_one_answer = len({reply.answer for reply in replies}) == 1
        if self._are_duplicates(rows) and (have_one_answer or are_unnumbered or replies[0].image):
            return [rows] * len(replies)
        if have_one_answer and len(replies) >= len(rows):
            return [(row,) for row in rows]
        have_one_truth = len({self._questions[row].answer for row in rows}) == 1
        if have_one_truth and len(replies) <= len(rows):
            self.interchangeable += len(replies)
            return [(row,) for row in rows]
        return []
