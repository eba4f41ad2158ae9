"""POPE's three parts share their ids and half of their questions, and harnesses answer them in one log."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import neuro_sym_vqa as vqa
from harness_files import picture, write_lines

ABSENT = {"adversarial": ["cup", "fork", "bus"], "popular": ["cup", "car", "car"], "random": ["kite", "cow", "vase"]}
ROWS = [
    {"question_id": str(2 * n + turn + 1), "image_source": f"COCO_{n}", "category": part}
    | {"question": f"Is there a {thing} in the image?", "answer": ("yes", "no")[turn]}
    for part, absent in ABSENT.items()
    for n, pair in enumerate(zip(["person", "person", "car"], absent, strict=True))
    for turn, thing in enumerate(pair)
]


def reply(position):
    """Each reply is right, and shows which row of the log it is."""
    return f"{ROWS[position]['answer']}. row {position}"


def prompt(row):
    return f"{row['question']}\nAnswer the question using a single word or phrase."


LOGS = {
    "lmms-eval with doc": lambda n, row: {
        "doc_id": n,
        "doc": {"id": str(n)} | {key: value for key, value in row.items() if "image" not in key},
        "target": row["answer"],
        "filtered_resps": [reply(n)],
    },
    "lmms-eval without doc": lambda n, row: {
        "doc_id": n,
        "target": row["answer"],
        "input": prompt(row),
        "filtered_resps": [reply(n)],
    },
    "LLaVA": lambda n, row: {
        "question_id": int(row["question_id"]) + 10_000_000 * (n // 6),
        "prompt": prompt(row).replace("image", "imange" if n % 6 == 3 else "image"),
        "text": reply(n),
        **{"answer_id": "a", "model_id": "m", "round_id": 0},
    },
}


@pytest.fixture(autouse=True)
def pope(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for part in ABSENT:
        part_rows = [row for row in ROWS if row["category"] == part]
        write_lines(
            f"official/coco_pope_{part}.json",
            [
                {"question_id": int(r["question_id"]), "image": f"{r['image_source']}.jpg"}
                | {"text": r["question"], "label": r["answer"]}
                for r in part_rows
            ],
        )
    (tmp_path / "hub/data").mkdir(parents=True)
    rows = [row | {"image": {"bytes": picture(8), "path": "a.jpg"}} for row in ROWS]
    pq.write_table(pa.Table.from_pylist(rows), "hub/data/test-00000-of-00001.parquet")


def joined(root, split):
    result = vqa.evaluate(vqa.Dataset(root, split), reasoner="answers=log.jsonl")
    return [answer.value for answer in result.answers]


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize(("root", "whole"), [("official", "all"), ("hub", "test")])
def test_each_part_gets_its_own_replies(log, root, whole):
    in_two_processes = [*range(0, 18, 2), *range(1, 18, 2)]
    write_lines("log.jsonl", [LOGS[log](n, ROWS[n]) for n in in_two_processes])
    for number, part in enumerate(ABSENT):
        assert joined(root, part) == [*map(reply, range(6 * number, 6 * number + 6))]
    assert joined(root, whole) == [*map(reply, range(18))]


def test_three_files_of_answers_run_together():
    write_lines(
        "log.jsonl", [LOGS["LLaVA"](n, row) | {"question_id": row["question_id"]} for n, row in enumerate(ROWS)]
    )
    assert joined("official", "popular") == [*map(reply, range(6, 12))]


def test_a_log_of_bare_numbers_is_not_taken_for_one_part():
    write_lines("log.jsonl", [{"doc_id": n, "filtered_resps": [reply(n)]} for n in range(18)])
    with pytest.raises(vqa.NsvqaError, match="does not say which part"):
        joined("official", "random")
    assert joined("official", "all") == [*map(reply, range(18))]
    assert joined("hub", "random") == [*map(reply, range(12, 18))]


def test_a_log_of_another_part_is_refused():
    write_lines("log.jsonl", [LOGS["lmms-eval with doc"](n, ROWS[n]) for n in range(6)])
    with pytest.raises(vqa.NsvqaError, match="is of the part adversarial"):
        joined("official", "popular")


@pytest.mark.parametrize(
    ("asked", "prompted", "is_joined"),
    [
        ("Is there an oven in the image?", "Is there an oven in the imange?", True),
        ("Is there a oven in the imange?", "Is there an oven in the image?\nAnswer briefly.", True),
        ("Is there a hair drier?", "Is there a hairdrier?", True),
        ("Is there a horse?", "Is there a house?", False),
        ("Is there a cat?", "Is there a car?", False),
        ("Is it in the box?", "Is it on the box?", False),
        ("Are there 1000 ants?", "Are there 1001 ants?", False),
    ],
)
def test_a_prompt_with_a_typo_still_confirms_its_id(asked, prompted, is_joined):
    texts = [("Is it day?",) * 2, ("Is it wet?",) * 2, (asked, prompted)]
    write_lines("q.jsonl", [{"id": n, "image": "a.jpg", "question": t[0], "answer": "no"} for n, t in enumerate(texts)])
    write_lines("log.jsonl", [{"question_id": n, "prompt": t[1], "text": "no"} for n, t in enumerate(texts)])
    result = vqa.evaluate(vqa.Dataset(".", questions="q.jsonl"), reasoner="answers=log.jsonl")
    assert result.correct == [True, True, is_joined]
