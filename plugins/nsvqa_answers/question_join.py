"""Which question each reply is to. A number names it, if the text and the picture bear that out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import PureWindowsPath

from neuro_sym_vqa import NsvqaError, Question, Vocabulary
from neuro_sym_vqa.toolkit.datasets import as_list
from neuro_sym_vqa.toolkit.english import as_words
from neuro_sym_vqa.toolkit.programs import stored_answer, true_choice
from nsvqa_answers.evidence import asks, first_wording, is_same_picture, passages, picture_of, shared_folders
from nsvqa_answers.files import Reply
from nsvqa_answers.parts import aligned_parts, check_part_is_told, is_of_another_part

Rows = tuple[int, ...]
"""Places in the list of questions."""

_CONTRADICTED = 0.1  # past this share of a file's numbers, they number some other list
_SAMPLE = 50  # replies that show what a file's ids stand for


def _index(keys: Iterable[str | None]) -> dict[str | None, Rows]:
    rows = defaultdict(list)
    for row, key in enumerate(keys):
        if key is not None:
            rows[key].append(row)
    return {key: tuple(found) for key, found in rows.items()}


def _coverage(joined: list[Rows]) -> tuple[int, int]:
    """Return how many replies have a question, and how many different ones. Ids that repeat tell fewer apart."""
    return sum(map(bool, joined)), len({*joined} - {()})


class Join:
    """`rows` has, for each reply, the question that it answers; or several, if they are one question repeated."""

    def __init__(self, replies: Sequence[Reply], questions: Sequence[Question], vocabulary: Vocabulary) -> None:
        self._replies, self._questions, self._vocabulary = replies, questions, vocabulary
        self._ids = _index(question.id for question in questions)
        self._bare_ids = _index(question.id and question.id.lstrip("0") for question in questions)
        self._places = _index(str(question.index) for question in questions)
        self._by_truth = self._truths_are_ours()
        if self._ids_name_pictures():
            self._replies = replies = [reply._replace(id=None, image=reply.image or reply.id) for reply in replies]
        self.interchangeable = 0
        """Replies that could have gone to another question of the same text and true answer."""
        self._check_first_number()
        check_part_is_told(replies, questions)
        self.rows = self._in_order() or self._by_part() or self._joined()

    @cached_property
    def _texts(self) -> dict[str | None, Rows]:
        written = (text and as_words(text) for text in map(first_wording, self._questions))
        return _index(written) | _index(as_words(question.text) for question in self._questions)

    def why_none(self) -> str:
        """Return why no reply has a question. The first may fit its own, in a file that is of other questions."""
        numbered = [(reply, self._questions[rows[0]]) for reply in self._replies if (rows := self._by_number(reply))]
        if faults := [(reply, q, fault) for reply, q in numbered if (fault := self._contradiction(reply, q))]:
            reply, question, fault = faults[0]
            others = sum(bool(own.prompt and not asks(own.prompt, q)) for own, q, _ in faults)
            texts = f"the texts differ for {others:,} of them; " if others else ""
            return f"{texts}{reply.where} has the number of the question {question.text!r}, but {fault}"
        reply = self._replies[0]
        if reply.id and (self._ids or not reply.prompt):
            example = self._questions[0].id or self._questions[0].index
            return f"{reply.where} has the id {reply.id!r}, and the questions' are like {str(example)!r}"
        if len(self._with_text(reply)) > 1:
            picture = "its picture's folder" if reply.image else "an 'image'"
            return f"the text of {reply.where} fits several questions, so it needs a 'question_id' or {picture}"
        return f"no question has the text or the number of {reply.where}"

    def _with_text(self, reply: Reply) -> Rows:
        return next((self._texts[text] for text in passages(reply.prompt or "") if text in self._texts), ())

    def _ids_name_pictures(self) -> bool:
        """Return whether the ids are those of the questions' pictures, as in LLaVA's answers to TextVQA."""
        sample = [reply for reply in self._replies[:_SAMPLE] if reply.id and reply.prompt]
        as_pictures = 0
        for reply in sample:
            pictures = filter(None, (picture_of(self._questions[row]) for row in self._with_text(reply)))
            as_pictures += any(is_same_picture(reply.id or "", picture) for picture in pictures)
        as_numbers = sum(bool(self._borne_out(reply, self._by_number(reply))) for reply in sample)
        return as_pictures > max(as_numbers, len(sample) / 2)

    def _has_truth(self, reply: Reply, question: Question) -> bool:
        if not (reply.truth and question.answer):
            return True
        written = (true_choice(truth.lower(), question.choices) for truth in as_list(reply.truth) or [reply.truth])
        return stored_answer(question.answer, self._vocabulary) in (stored_answer(t, self._vocabulary) for t in written)

    def _truths_are_ours(self) -> bool:
        """A file may write its true answers in a way of its own, such as by an option's number."""
        pairs = ((reply, self._with_text(reply)) for reply in self._replies[:500] if reply.truth)
        agreed = [any(self._has_truth(reply, self._questions[row]) for row in rows) for reply, rows in pairs if rows]
        return 2 * sum(agreed) > len(agreed)

    def _contradiction(self, reply: Reply, question: Question) -> str | None:
        if is_of_another_part(reply, question):
            return f"is of the part {reply.category}"
        if reply.prompt and not asks(reply.prompt, question):
            return f"asks {reply.prompt[:200]!r}"
        if reply.image and (picture := picture_of(question)) and not self._has_picture(reply.image, picture):
            return f"is about {reply.image}, not {picture}"
        if self._by_truth and not (reply.id and self._ids) and not self._has_truth(reply, question):
            return f"has the true answer {reply.truth!r}"
        return None

    @cached_property
    def _namesakes(self) -> dict[str, set[str]]:
        """The paths of the questions' pictures that have folders, by their file name."""
        paths = defaultdict(set)
        for path in filter(None, map(picture_of, self._questions)):
            if (name := PureWindowsPath(path).name) != path:
                paths[name].add(path)
        return paths

    def _has_picture(self, named: str, picture: str) -> bool:
        """Return whether a reply's picture is this one. Of pictures with one file name, the folders decide."""
        rivals = self._namesakes.get(PureWindowsPath(picture).name, ()) if self._namesakes else ()
        fit = shared_folders(named, picture)
        return is_same_picture(named, picture) and all(shared_folders(named, rival) <= fit for rival in rivals)

    def _borne_out(self, reply: Reply, rows: Rows) -> Rows:
        return tuple(row for row in rows if not self._contradiction(reply, self._questions[row]))

    def _by_id(self, reply: Reply) -> Rows:
        number = reply.id or (reply.place if reply.prompt or reply.image or reply.is_index else None)
        # A spreadsheet drops leading zeros.
        return self._ids.get(number) or self._bare_ids.get(number and number.lstrip("0"), ())

    def _by_place(self, reply: Reply) -> Rows:
        """Where the questions have no ids, a file's ids may be their places."""
        return self._places.get(reply.place if self._ids else reply.place or reply.id, ())

    def _by_number(self, reply: Reply) -> Rows:
        return self._by_id(reply) or self._by_place(reply)

    def _check_first_number(self) -> None:
        numbers = {reply.place or reply.id for reply in self._replies}
        bare = not any(r.prompt or r.image or self._by_id(r) or (r.place and not r.is_index) for r in self._replies)
        if bare and "0" in self._places and "1" in numbers and "0" not in numbers and not self._ids:
            raise NsvqaError(
                "Its numbers start at 1, and the questions have no ids and are counted from 0. "
                "Give the questions a 'question_id', or the replies their 'question' and 'image'."
            )

    def _in_order(self) -> list[Rows]:
        """A reply for each question in turn. That tells apart questions that share a number or a text."""

        def fits(reply: Reply, question: Question) -> bool:
            if reply.id and self._ids:
                numbered = reply.id == question.id
            else:
                own_id = question.id if reply.is_index else None
                numbered = (reply.place or reply.id) in (None, str(question.index), own_id)
            return numbered and not self._contradiction(reply, question)

        whole = len(self._replies) == len(self._questions)
        in_order = whole and all(map(fits, self._replies, self._questions))
        return [(row,) for row in range(len(self._replies))] if in_order else []

    def _by_part(self) -> list[Rows]:
        """Join a log that runs through several parts of a benchmark, in each of which the ids start again."""
        rows = aligned_parts(self._replies, self._questions, self._with_text, self._contradiction)
        return [(rows[number],) if number in rows else () for number in range(len(self._replies))] if rows else []

    def _numbered(self, find: Callable[[Reply], Rows]) -> list[Rows]:
        named = [*map(find, self._replies)]
        kept = [*map(self._borne_out, self._replies, named)]
        agreed, checked = sum(map(bool, kept)), sum(map(bool, named))
        holds = checked - agreed <= max(_CONTRADICTED * checked, agreed > 1)  # one slip is allowed in a short file too
        return [rows if holds and self._are_one(rows) else () for rows in kept]

    def _joined(self) -> list[Rows]:
        joined = max(map(self._numbered, (self._by_id, self._by_place)), key=_coverage)
        taken = {row for rows in joined for row in rows}
        groups: dict[Rows, list[int]] = defaultdict(list)
        for number, reply in enumerate(self._replies):
            if reply.id and self._ids and not self._by_id(reply):
                joined[number] = ()
            # An id that is not the question's is another question's, whatever its text.
            if not joined[number] and (reply.image or not (reply.id and self._ids)):
                rows = self._borne_out(reply, self._with_text(reply))
                groups[tuple(row for row in rows if row not in taken)].append(number)
        for rows, numbers in groups.items():
            for number, own in zip(numbers, self._shared_out(rows, [self._replies[n] for n in numbers]), strict=False):
                joined[number] = own
        return joined

    def _are_one(self, rows: Rows) -> bool:
        questions = map(self._questions.__getitem__, rows)
        return len({(q.images, q.image_index, q.text, q.choices) for q in questions}) == 1

    def _shared_out(self, rows: Rows, replies: list[Reply]) -> list[Rows]:
        """Questions and replies that nothing tells apart are joined only where no score depends on how."""
        if not rows:
            return []
        unnumbered = not any(reply.id or reply.place for reply in replies)
        alike = len({reply.answer for reply in replies}) == 1
        if self._are_one(rows) and (alike or unnumbered or replies[0].image):
            return [rows] * len(replies)
        if alike and len(replies) >= len(rows):
            return [(row,) for row in rows]
        if len(replies) <= len(rows) and len({self._questions[row].answer for row in rows}) == 1:
            self.interchangeable += len(replies)
            return [(row,) for row in rows]
        return []
