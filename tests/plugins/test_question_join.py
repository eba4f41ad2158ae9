"""Files of answers from other tools: each reply goes to its own question, or the file is refused with the cause."""

import json
import random

import pytest
from openpyxl import Workbook

from neuro_sym_vqa import Dataset, NsvqaError, evaluate, read_questions, write_questions

ASKED = [
    ("a.jpg", "Is there a kite?", "yes"),
    ("b.jpg", "Is there a kite?", "no"),
    ("c.jpg", "Is there a kite on the beach?", "no"),
    ("d.jpg", "There is a van; what color is it?", "white"),
    ("e.jpg", "What color is it?", "green"),
    ("f.jpg", "how many oars are there", "2"),
]
REPLIES = ["yes", "yes", "no", "gray", "green", "3"]
ROWS = [
    {"n": n, "image": image, "text": text, "truth": truth, "reply": reply}
    for n, ((image, text, truth), reply) in enumerate(zip(ASKED, REPLIES, strict=True))
]
SHUFFLED = [ROWS[n] for n in (1, 0, 5, 4, 3, 2)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def scored(tmp_path):
    def score(replies, name="a.jsonl", ids="question_id", option=""):
        questions = [
            {
                **({ids: row["n"] + 1} if ids else {}),
                "image": row["image"],
                "question": row["text"],
                "answer": row["truth"],
            }
            for row in ROWS
        ]
        (tmp_path / "q.jsonl").write_text(lines(questions))
        if name.endswith(".xlsx"):
            book = Workbook()
            for row in replies:
                book.active.append(row)
            book.save(tmp_path / name)
        else:
            (tmp_path / name).write_text(replies if isinstance(replies, str) else lines(replies))
        data = Dataset(tmp_path, questions=tmp_path / "q.jsonl")
        return evaluate(data, reasoner=f"answers={tmp_path / name}{option}")

    return score


def values(result):
    return [answer.value for answer in result.answers]


def batch(number, body):
    response = {"status_code": 200, "request_id": "r", "body": body}
    return {"id": f"batch_req_{number}", "custom_id": str(number), "response": response, "error": None}


def chat(text):
    return {"id": "c", "choices": [{"index": 0, "message": {"role": "assistant", "content": text}}], "usage": {}}


def responses(text):
    thought = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm"}]}
    reply = {"type": "message", "content": [{"type": "output_text", "text": text}]}
    return {"error": None, "output": [thought, reply], "text": {"format": {"type": "text"}}}


FORMS = {
    "ids alone": lambda row, position: {"question_id": row["n"] + 1, "text": row["reply"]},
    "ids as pandas writes them": lambda row, position: {
        "question_id": row["n"] + 1.0,
        "answer": row["reply"],
        "seconds": 0.25,
    },
    "an index that is the id": lambda row, position: {
        "index": row["n"] + 1,
        "answer": row["truth"],
        "prediction": row["reply"],
    },
    "an index that is the place": lambda row, position: {"index": row["n"], "prediction": row["reply"]},
    "VLMEvalKit": lambda row, position: {
        "index": row["n"],
        "question": row["text"],
        "answer": row["truth"],
        "prediction": row["reply"],
    },
    "ids of another list, and pictures": lambda row, position: {
        "question_id": position + 1,
        "image": f"val/{row['image']}",
        "question": row["text"],
        "generated_text": row["reply"],
    },
    "LLaVA's TextVQA, whose ids are the pictures'": lambda row, position: {
        "question_id": row["image"].removesuffix(".jpg"),
        "prompt": f"{row['text']}\nReference OCR token: a, b\nAnswer the question using a single word or phrase.",
        "text": row["reply"],
    },
    "lmms-eval with a suffix": lambda row, position: {
        "doc_id": position,
        "target": row["truth"],
        "filtered_resps": [row["reply"]],
        "input": f"{row['text']} Answer:",
    },
    "lmms-eval with a template": lambda row, position: {
        "doc_id": position,
        "target": row["truth"].title(),
        "filtered_resps": row["reply"],
        "input": f"Q: What color is it? A: red\nUSER: <image>Question: {row['text']} Answer in one word. ASSISTANT:",
    },
    "a batch of chats": lambda row, position: batch(row["n"] + 1, chat(row["reply"])),
    "a batch of responses": lambda row, position: batch(row["n"] + 1, responses(row["reply"])),
    "a batch of messages": lambda row, position: {
        "custom_id": str(row["n"] + 1),
        "result": {"type": "succeeded", "message": {"content": [{"type": "text", "text": row["reply"]}]}},
    },
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rows", [ROWS, SHUFFLED], ids=["in order", "shuffled"])
def test_each_reply_goes_to_its_own_question(scored, form, rows):
    result = scored([FORMS[form](row, position) for position, row in enumerate(rows)])
    assert values(result) == REPLIES
    assert result.remark.endswith("0 missing, 0 repeated, 0 unknown.")


@pytest.mark.parametrize("ids", ["question_id", "questionId", "id", "index"])
def test_a_question_files_id_is_kept_and_written(scored, nsvqa, tmp_path, ids):
    assert values(scored([{"id": row["n"] + 1, "answer": row["reply"]} for row in SHUFFLED], ids=ids)) == REPLIES
    out = nsvqa("predict", "--questions", "q.jsonl", "--reasoner", "answers=a.jsonl").out
    assert [json.loads(line)["question_id"] for line in out.splitlines()] == list("123456")
    write_questions("again.json", read_questions("q.jsonl"))
    assert [question.id for question in read_questions("again.json")] == list("123456")


def test_texts_alone_follow_the_questions_order(scored):
    assert values(scored([{"question": row["text"], "answer": row["reply"]} for row in ROWS])) == REPLIES


@pytest.mark.parametrize(
    ("form", "ids", "cause"),
    [
        (lambda row: {"question_id": row["n"] + 1, "answer": row["reply"]}, None, "start at 1"),
        (lambda row: {"question_id": row["n"] + 2, "prompt": row["text"], "text": "no"}, "id", "None of the 6"),
        (lambda row: {"id": row["n"] + 1, "image": "z.jpg", "answer": "no"}, "id", "is about z.jpg, not a.jpg"),
        (lambda row: {"id": row["n"] + 1, "prompt": "Is it day?", "text": "no"}, "id", "but asks 'Is it day?"),
        (
            lambda row: {"id": row["n"] + 1, "prompt": "Is it day?" if row["n"] % 2 else row["text"], "text": "no"},
            "id",
            "the texts differ for 3 of them; line 2 has the number of the question 'Is there a kite",
        ),
        (
            lambda row: batch(f"request-{row['n']}", chat("no")),
            "id",
            "the id 'request-0', and the questions' are like '1'",
        ),
        (lambda row: {"id": row["n"] + 1, "pred": {"a": 0.2, "b": 0.8}}, "id", "a record with the keys a, b"),
    ],
)
def test_a_join_that_the_replies_contradict_is_refused(scored, form, ids, cause):
    with pytest.raises(NsvqaError, match=cause):
        scored([*map(form, ROWS)], ids=ids)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.xlsx"])
def test_the_truth_is_never_taken_for_the_reply(scored, name):
    def file(column, replies):
        table = [
            ["Question ID", "answer", column],
            *([row["n"] + 1, row["truth"], s] for row, s in zip(ROWS, replies, strict=True)),
        ]
        if name == "a.jsonl":
            return [dict(zip(table[0], row, strict=True)) for row in table[1:]]
        return table if name == "a.xlsx" else "".join(",".join(map(str, row)) + "\n" for row in table)

    for replies in (REPLIES, [""] * 6, [0] * 6):
        with pytest.raises(NsvqaError, match=r"'answer' or 'tiny_vl_2b'.*column=NAME"):
            scored(file("Tiny-VL 2B", replies), name)
    assert values(scored(file("Tiny-VL 2B", REPLIES), name, option=",column=Tiny-VL 2B")) == REPLIES
    empty = scored(file("prediction", [""] * 6), name)
    assert (empty.accuracy, empty.missing) == (0, 6)


def test_a_column_without_a_name_could_be_the_reply(scored):
    with pytest.raises(NsvqaError, match="'answer' or 'column_3'"):
        scored([["id", "answer", None], [1, "yes", "no"]], "a.xlsx")
    assert values(scored(",id,answer\n0,1,no\n", "a.csv"))[0] == "no"


@pytest.mark.parametrize(("option", "cause"), [(",colum=x", "Did you mean 'column'"), (",column=x", "no column 'x'")])
def test_a_wrong_option_is_named(scored, option, cause):
    with pytest.raises(NsvqaError, match=cause):
        scored([{"id": 1, "answer": "no"}], option=option)


def test_a_path_may_resemble_an_option(scored):
    assert values(scored([{"id": 1, "answer": "no"}], "lr=1,seed=2.jsonl"))[0] == "no"


def test_the_questions_are_not_their_own_replies(scored, tmp_path):
    scored([{"id": 1, "answer": "no"}])
    with pytest.raises(NsvqaError, match="is the file of questions"):
        evaluate(Dataset(tmp_path, questions=tmp_path / "q.jsonl"), reasoner=f"answers={tmp_path / 'q.jsonl'}")


def test_pictures_with_one_file_name_are_told_apart_by_their_folders(tmp_path):
    asked = [{"image": f"{side}/1.jpg", "question": "Which gate is it?", "answer": side} for side in ("north", "south")]
    (tmp_path / "q.jsonl").write_text(lines(asked))
    replies = [{"image": f"D:/shots/{q['image']}", "question": q["question"], "pred": q["answer"]} for q in asked]
    (tmp_path / "a.jsonl").write_text(lines(replies[::-1]))
    result = evaluate(Dataset(tmp_path, questions=tmp_path / "q.jsonl"), reasoner=f"answers={tmp_path / 'a.jsonl'}")
    assert values(result) == ["north", "south"]


def test_a_workbooks_true_is_yes(tmp_path):
    entries = {"1": {"imageId": "1", "question": "Is it red?", "answer": "yes"}}
    (tmp_path / "val_balanced_questions.json").write_text(json.dumps(entries))
    book = Workbook()
    book.active.append(["id", "prediction"])
    book.active.append([1, True])
    book.save(tmp_path / "a.xlsx")
    assert evaluate(Dataset(tmp_path), reasoner=f"answers={tmp_path / 'a.xlsx'}").accuracy == 1


FAILED = {"status_code": 429, "request_id": "r", "body": {"error": {"message": "Slow down"}}}


@pytest.mark.parametrize(
    "failure",
    [
        {"response": float("nan")},
        {"response": "Failed to obtain answer via API."},
        {"response": None, "error": {"code": "batch_expired", "message": "Too late"}},
        {"response": FAILED},
        {"custom_id": "77", "response": "yes"},
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_a_lost_reply_makes_the_headline_say_so(scored, nsvqa, name, failure):
    replies = [{"custom_id": str(row["n"] + 1), "response": row["reply"]} for row in ROWS]
    replies[0] |= failure
    replies[3]["response"] = 'a "NaN" NaN'
    result = scored(replies if name == "a.jsonl" else json.dumps(replies), name)
    assert values(result) == [None, *REPLIES[1:3], 'a "nan" nan', *REPLIES[4:]]
    out = nsvqa("evaluate", "--questions", "q.jsonl", "--reasoner", f"answers={name}").out
    assert f"The score of {name} is incomplete: 1 of" in " ".join(out.split())


def test_replies_to_more_questions_than_are_asked_are_not_guessed_between(scored):
    log = [FORMS["lmms-eval with a suffix"](row, position) for position, row in enumerate(SHUFFLED)]
    result = scored([*log, {**log[1], "doc_id": 6, "filtered_resps": ["no"]}])
    assert (values(result), result.missing) == ([None, *REPLIES[1:]], 1)


def test_a_shuffled_log_of_real_answers_has_the_true_score(gqa_root, tmp_path):
    if not (file := gqa_root / "extra/llava-v1.5-13b.jsonl").exists():
        pytest.skip("LLaVA's answers are not there")
    data = Dataset(gqa_root, "testdev")
    true = evaluate(data, reasoner=f"answers={file}")
    pairs = [*zip(data.questions, true.answers, strict=True)]
    random.Random(0).shuffle(pairs)
    log = (
        {"doc_id": position, "target": q.answer, "filtered_resps": [a.value], "input": f"{q.text} Answer:"}
        for position, (q, a) in enumerate(pairs)
    )
    (tmp_path / "log.jsonl").write_text(lines(log))
    result = evaluate(data, reasoner=f"answers={tmp_path / 'log.jsonl'}")
    assert (result.overall, result.missing) == (true.overall, 0)


def test_a_listed_true_answer_is_taken_as_it_is_while_a_lone_one_may_mark_a_gap(tmp_path):
    truths = [{"answers": ["N/A"]}, {"answer": ["null", "none"]}, {"answer": "N/A"}]
    (tmp_path / "q.jsonl").write_text(lines({"image": "a.jpg", "question": "What?", **fields} for fields in truths))
    assert [question.answer for question in read_questions(tmp_path / "q.jsonl")] == ["n/a", "null", None]
