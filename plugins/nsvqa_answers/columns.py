"""The column names that other tools use in their files of answers, and finding the column that holds the replies."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from neuro_sym_vqa import NsvqaError

ID_COLUMNS = ("custom_id", "question_id", "questionid", "qid", "id")
POSITION_COLUMNS = ("question_index", "doc_id", "index")
PICTURE_COLUMNS = ("image", "image_filename", "image_path", "filename", "file_name", "image_id", "imageid")
PROMPT_COLUMNS = ("question", "prompt", "input")
TRUTH_COLUMNS = ("target", "ground_truth", "gt_answer", "gt", "truth", "true_answer", "reference", "expected")
REPLY_COLUMNS = (
    *("prediction", "predicted", "predicted_answer", "pred", "pred_answer", "model_answer", "model_output"),
    *("response", "reply", "output", "generated_text", "completion", "filtered_resps", "resps"),
)
AMBIGUOUS_COLUMNS = ("text", "answer")
"""These are taken for the reply only if nothing else could be. They as often hold the question and the true answer."""

_NON_REPLY_COLUMNS = {
    *(*ID_COLUMNS, *POSITION_COLUMNS, *PICTURE_COLUMNS, *PROMPT_COLUMNS, *TRUTH_COLUMNS),
    *("confidence", "reason", "via", "note", "guess"),  # nsvqa's
    *("answer_id", "model_id", "metadata"),  # LLaVA's
    *("column_1", "unnamed:_0"),  # the row numbers of pandas
    *("model_name", "split", "category", "type", "question_type", "answer_type", "image_index", "error"),
    *(*"abcdefgh", "hint", "l2_category", "source", "comment"),  # VLMEvalKit's
}
_MEASUREMENT_COLUMN = re.compile(r"(.*_)?(time|seconds|ms|latency|score|tokens)")
_ADVICE = "Name the column of the model's replies: answers=FILE,column=NAME."


def find_reply_column(records: Sequence[Mapping[str, Any]], requested: str | None) -> str:
    """Return the column that holds the model's replies, which is `requested` if the user named one.

    One column is chosen for the whole file, so that an empty reply never falls back on the true answer beside it.

    Raises:
        NsvqaError: If there is no such column, or it is not certain which one it is.
    """
    columns = [*dict.fromkeys(column for record in records for column in record)]
    if requested:
        if requested not in columns:
            raise NsvqaError(f"There is no column {requested!r}. It has {_list_columns(columns, 'and')}.")
        return requested
    if "custom_id" in columns and "result" in columns:  # This is one of Anthropic's batches.
        return "result"
    candidates = [column for column in REPLY_COLUMNS if column in columns]
    if "resps" in candidates and "filtered_resps" in candidates:  # lmms-eval writes both, and scores the second.
        candidates.remove("resps")
    if not candidates:
        candidates = [
            column
            for column in columns
            if column not in _NON_REPLY_COLUMNS and not _MEASUREMENT_COLUMN.fullmatch(column)
        ]
        # LLaVA's reply is in "text", also where someone has added the true answer or other columns.
        has_llava_columns = {"prompt", "text", "answer_id", "model_id"} <= {*columns}
        if has_llava_columns or (set(candidates) == set(AMBIGUOUS_COLUMNS) and "prompt" in columns):
            return "text"
    if not candidates:
        raise NsvqaError(f"Nothing in it is a reply: it has only {_list_columns(columns, 'and')}.")
    if len(candidates) > 1 or candidates[0] not in REPLY_COLUMNS + AMBIGUOUS_COLUMNS:
        raise NsvqaError(f"The reply could be in {_list_columns(candidates, 'or')}. {_ADVICE}")
    return candidates[0]


def _list_columns(columns: Sequence[str], conjunction: str) -> str:
    """Return the first eight names as a phrase, such as "'a', 'b' or 'c'"."""
    names = [repr(column) for column in columns[:8]]
    if len(columns) > 8:
        names.append("others")
    *leading, last = names or ["nothing"]
    return f"{', '.join(leading)} {conjunction} {last}" if leading else last
