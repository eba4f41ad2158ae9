"""Joining a log that runs through several parts of a benchmark to the questions of each part.

POPE's three parts number their questions alike and have half of them in common, so neither an id nor a text says which
part a reply belongs to. lmms-eval and LLaVA answer the parts one after the other, so a part is a stretch of such a log.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from neuro_sym_vqa import NsvqaError, Question
from nsvqa_answers.files import Reply

_POPE_PARTS = ("adversarial", "popular", "random")
_MAX_OFFSETS_TRIED = 8
_MIN_AGREEMENT = 0.9  # This fraction of the replies in a stretch must fit their questions.


def part_of(question: Question) -> str | None:
    """Return the question's part of the benchmark, or several with commas between them, or None."""
    return question.labels.get("part") if question.labels else None


def is_of_another_part(reply: Reply, question: Question) -> bool:
    """Return whether the reply names its part, and the question is not in that part."""
    part = part_of(question)
    return part is not None and reply.category in _POPE_PARTS and reply.category not in part.split(",")


def check_part_is_identifiable(replies: Sequence[Reply], questions: Sequence[Question]) -> None:
    """Raise an error for a log of more than one part, if only its numbers could say which replies are this part's."""
    # Questions that are picked from a file of all the parts keep their positions in it, and then numbers are enough.
    is_numbered_from_zero = part_of(questions[-1]) is not None and questions[0].index == 0
    if not is_numbered_from_zero or any(reply.prompt or reply.category in _POPE_PARTS for reply in replies):
        return
    positions = {reply.position for reply in replies} - {None}
    if len(positions) > len(questions):
        raise NsvqaError(
            f"It has {len(positions):,} replies for {len(questions):,} questions, and does not say which part of POPE "
            "each is to. Give the replies their 'question' or 'category', or score all three parts together."
        )


def _sequence_numbers(replies: Sequence[Reply]) -> list[int]:
    """Return a distinct number for each reply: its recorded position, or else its id, or else its index in the file."""
    for texts in ([reply.position for reply in replies], [reply.id for reply in replies]):
        numbers = [int(text) for text in texts if text and text.isdecimal() and len(text) < 20]
        if len({*numbers}) == len(replies):
            return numbers
    return [*range(len(replies))]


def align_parts(
    replies: Sequence[Reply],
    questions: Sequence[Question],
    rows_by_text: Callable[[Reply], Sequence[int]],
    contradiction: Callable[[Reply, Question], str | None],
) -> dict[int, int]:
    """Return the index of each reply's question by the reply's index, or nothing unless every part has its stretch.

    Within a stretch, a reply's sequence number and its question's index differ by a constant offset. Each reply votes
    for the offsets that its text allows, and the leading offsets are tried.

    Args:
        replies: The log.
        questions: The questions of one or more parts.
        rows_by_text: Returns the indices of the questions that have a reply's text.
        contradiction: Returns why a reply cannot be to a question, or None if it can.
    """
    rows_by_part = defaultdict(list)
    for row, question in enumerate(questions):
        rows_by_part[part_of(question)].append(row)
    if None in rows_by_part or len(replies) <= min(map(len, rows_by_part.values())):
        return {}
    reply_by_number = {number: index for index, number in enumerate(_sequence_numbers(replies))}
    offset_votes = {part: Counter[int]() for part in rows_by_part}
    for number, index in reply_by_number.items():
        for row in rows_by_text(replies[index]):
            offset_votes[part_of(questions[row])][number - row] += 1

    def stretch_at(rows: list[int], offset: int) -> dict[int, int]:
        """Return the pairs that this offset gives a part, or nothing if too few of them fit."""
        pairs = [(reply_by_number[row + offset], row) for row in rows if row + offset in reply_by_number]
        consistent = {index: row for index, row in pairs if not contradiction(replies[index], questions[row])}
        return consistent if len(consistent) >= max(_MIN_AGREEMENT * len(pairs), len(rows) / 2) else {}

    alignment: dict[int, int] = {}
    for part, rows in rows_by_part.items():
        stretches = [stretch_at(rows, offset) for offset, _ in offset_votes[part].most_common(_MAX_OFFSETS_TRIED)]
        best, runner_up, *_ = sorted([*stretches, {}, {}], key=len, reverse=True)
        if len(best) == len(runner_up) or not alignment.keys().isdisjoint(best):
            return {}
        alignment |= best
    return alignment
