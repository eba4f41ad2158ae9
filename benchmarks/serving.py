"""The speed of scoring a file of answers, and of asking a served model: python benchmarks/serving.py

A file of made-up answers as large as VQA v2's val is scored, and a mock that takes 0.2 s a reply is asked.
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.words import word_lists

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from mock_server import completion, mock_server

QUESTIONS, PAUSE = 214_000, 0.2
FORMS = ("What color is the {} near the {}?", "Is there a {} on the {}?", "How many {}s are behind the {}?")


def make_up(root):
    """Most of its texts differ, as VQA's do."""
    rng, nouns, asked, notes, given = random.Random(0), [*word_lists().nouns][:1000], [], [], []
    for number in range(QUESTIONS):
        text, likely = rng.choice(FORMS).format(*rng.sample(nouns, 2)), rng.sample(nouns, 3)
        votes = [{"answer": rng.choice(likely), "answer_confidence": "yes", "answer_id": n} for n in range(10)]
        asked.append({"question_id": number, "image_id": number // 5, "question": text})
        notes.append({"question_id": number, "answers": votes, "multiple_choice_answer": likely[0]})
        given.append({"question_id": number, "answer": rng.choice([*likely, "no", "2"])})
    (root / "v2_OpenEnded_mscoco_val2014_questions.json").write_text(json.dumps({"questions": asked}))
    (root / "v2_mscoco_val2014_annotations.json").write_text(json.dumps({"annotations": notes}))
    (root / "answers.json").write_text(json.dumps(given))


def slowly(prompt, request):
    time.sleep(PAUSE)
    return completion("yes")


if sys.argv[1:]:  # in a process of its own, so that its memory is not counted
    make_up(Path(sys.argv[1]))
    sys.exit()
with TemporaryDirectory() as scratch, mock_server(slowly) as (url, _):
    subprocess.run([sys.executable, __file__, scratch], check=True)
    start, arguments = (
        time.perf_counter(),
        ["evaluate", "--data", scratch, f"--reasoner=answers={scratch}/answers.json"],
    )
    process = subprocess.Popen([sys.executable, "-m", "neuro_sym_vqa", *arguments], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    print(f"{QUESTIONS:,} answers: {time.perf_counter() - start:.0f} s, {used.ru_maxrss / 1e6:.2f} GB", flush=True)
    os.environ["NSVQA_REPLIES"] = f"{scratch}/replies.sqlite"
    for jobs, count in ((2, 2), (1, 320), (16, 320)):  # the first loads the client
        start, spec = time.perf_counter(), f"openai={url},model=m{jobs},jobs={jobs}"
        vqa.evaluate(vqa.Dataset.sample(), "gt", spec, limit=count)
        print(f"{count} questions, {jobs} at once: {time.perf_counter() - start:.1f} s", flush=True)
