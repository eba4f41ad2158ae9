"""Over random replies in every metric: no count is negative, the parts add up, and a link shows what it counts."""

import csv
import io
import json
import re
from random import Random

import pytest

import neuro_sym_vqa as vqa
from neuro_sym_vqa.presentation.main_tables import main_tables
from neuro_sym_vqa.presentation.score_tables import breakdown_tables
from neuro_sym_vqa.presentation.spreadsheet import to_csv
from neuro_sym_vqa.presentation.tables import format_percent, to_markdown
from scoring import circular_set, gqa_set, pope_set, question_set, scored, vqa_set, write_lines

COUNT = 48


def probes(root, rng):
    names = ("cup", "dog", "chair", "bicycle", "lamp")
    scenes = [
        vqa.SceneGraph.from_objects(
            f"{number}.png",
            [vqa.SceneObject(name=name, box=(150 * i, 99, 40, 40)) for i, name in enumerate(rng.sample(names, 3))],
        )
        for number in range(5)
    ]
    vqa.write_scenes(root / "scenes.json", scenes)
    vqa.write_questions(root / "questions.json", vqa.generate_questions(scenes, per_scene=6, probes=True))
    return vqa.Dataset(root)


def daquar(root, rng):
    lines = (
        f"what is on the desk in the image{i // 4} ?\n{rng.choice(['cup', 'cup, pen', '2'])}\n" for i in range(COUNT)
    )
    (root / "qa.894.raw.test.txt").write_text("".join(lines))
    return vqa.Dataset(root)


def tallyqa(root, rng):
    asked = {"question": "How many dogs?", "data_source": "amt"}
    records = [
        asked | {"question_id": i, "image": f"{i}.jpg", "answer": rng.randrange(4), "issimple": rng.random() < 0.5}
        for i in range(COUNT)
    ]
    (root / "test.json").write_text(json.dumps(records))
    return vqa.Dataset(root)


def vsr(root, rng):
    relations = enumerate(rng.choices(["on", "under"], k=COUNT))
    write_lines(
        root / "test.jsonl",
        (
            {"image": f"{i}.jpg", "caption": f"The cat is {r} the bed.", "label": i % 2, "relation": r}
            for i, r in relations
        ),
    )
    return vqa.Dataset(root)


SETS = {
    "exact match": lambda root, rng: question_set(
        root, [{"question": "What color is the cube?", "answer": rng.choice(["red", "blue"])} for _ in range(COUNT)]
    ),
    "votes": lambda root, rng: vqa_set(root, [rng.choices("12345", k=10) for _ in range(COUNT)]),
    "POPE": lambda root, rng: pope_set(
        root, [(("cup", "dog")[i % 2], rng.choice(["yes", "no"])) for i in range(COUNT)]
    ),
    "GQA": lambda root, rng: gqa_set(root, COUNT),
    "CircularEval": lambda root, rng: circular_set(root, COUNT),
    "DAQUAR": daquar,
    "TallyQA": tallyqa,
    "VSR": vsr,
    "probes": probes,
}
STRAY_REPLIES = (
    None,
    "",
    "yes",
    "No.",
    "2",
    "3",
    "B",
    "left",
    "There is no cup.",
    "The cup is on the left; it isn't red.",
)


def random_replies(data, rng):
    """Return a file in which a question may have no reply, or several, in any order. Some ids are no question's."""
    skill, replies = rng.random(), [("987654321", "yes")]
    for question in data.questions:
        for _ in range(rng.choices([0, 1, 2], [1, 8, 1])[0]):
            plausible = [
                question.answer,
                question.answer,
                f"I think it is {question.answer}.",
                *question.references[:2],
            ]
            replies.append(
                (question.id or str(question.index), rng.choice(plausible if rng.random() < skill else STRAY_REPLIES))
            )
    return rng.sample(replies, len(replies))


@pytest.fixture(scope="module", params=SETS)
def comparisons(request, tmp_path_factory):
    """One, two and three sides. On true scenes one of the three is `rules`, whose refusals are right."""
    results = []
    for sides in (1, 2, 3):
        rng = Random(f"{request.param} {sides}")
        data = SETS[request.param](tmp_path_factory.mktemp("set"), rng)
        files = [random_replies(data, rng) for _ in range(sides)]
        results.append(scored(data, *files[:2], *(["rules"] if data.scenes and sides == 3 else files[2:])))
    return results


@pytest.mark.slow
def test_the_parts_add_up_and_none_is_negative(comparisons):
    for comparison in comparisons:
        document = json.loads(json.dumps(comparison.to_dict(), allow_nan=False))
        for run in document["runs"]:
            counts, credit = run["outcomes"], sum(entry["credit"] for entry in run["partly_right"])
            assert min(counts.values()) >= 0 and sum(counts.values()) == run["questions"]
            assert run["correct"] == pytest.approx(counts["right"] + credit)
            assert len(run["partly_right"]) == counts["partly_right"]
            assert len(run["errors"]) == sum(run["causes"].values()) == counts["wrong"] + counts["unanswered"]
            assert run["missing"] <= run["unanswered"] == sum(error["answer"] is None for error in run["errors"])
            assert run["correct"] <= run["lenient"]["correct"] <= run["questions"]
            assert run["interval"][0] <= run["accuracy"] <= run["interval"][1]
            for table in (rows for name, rows in run.items() if re.fullmatch("by_.*type|by_probe", name) and rows):
                assert sum(row["questions"] for row in table.values()) == run["questions"]
                assert sum(row["correct"] for row in table.values()) == pytest.approx(run["correct"])
            if consistency := run.get("consistency"):
                assert len(run["contradictions"]) == consistency["contradicted"] <= consistency["checked"]
                refusals = run["by_probe"]["false premise"]
                assert consistency["absent"] - consistency["described"] == refusals["correct"]
        for difference in document["differences"]:
            first, second = (document["runs"][side]["accuracy"] for side in difference["runs"])
            low, high = difference["interval"]
            assert low < difference["accuracy"] == pytest.approx(second - first) and low < high


def test_the_json_the_csv_and_the_markdown_agree(comparisons):
    for comparison in comparisons:
        rows = [*csv.DictReader(io.StringIO(to_csv(comparison)))]
        markdown, runs = to_markdown(main_tables(comparison)), comparison.to_dict()["runs"]
        for outcome, label in {"right": "right", "wrong": "wrong", "unanswered": "no answer"}.items():
            assert f"| {label} | {' | '.join(str(run['outcomes'][outcome]) for run in runs)} |" in markdown
        overall = re.search(r"\| overall \|.*", markdown)[0]
        assert re.findall(r"[\d.]+%(?= \()", overall) == [format_percent(run["accuracy"]) for run in runs]
        for run in runs:
            run_rows = {(row["table"], row["group"]): row for row in rows if row["name"] == run["name"]}
            assert float(run_rows["by_type", "overall"]["accuracy"]) == pytest.approx(run["accuracy"], abs=1e-6)
            for table in ("outcomes", "causes", "consistency"):
                assert {
                    key: int(row["questions"]) for (row_table, key), row in run_rows.items() if row_table == table
                } == run.get(table, {})
            measures = {
                key: float(row["value"]) for (row_table, key), row in run_rows.items() if row_table == "measures"
            }
            assert measures == pytest.approx(run.get("measures", {}), abs=1e-6)


FOLLOW_EACH_LINK = """async () => {
  const followed = [];
  for (const link of document.querySelectorAll("td a")) {
    const changed = link.hash !== location.hash
      && new Promise((done) => addEventListener("hashchange", done, { once: true }));
    link.click();
    await changed;
    while (!document.getElementById("more").hidden) document.getElementById("more").click();
    followed.push([link.textContent, document.querySelectorAll(".card").length]);
  }
  return followed;
}"""


@pytest.mark.slow
def test_each_link_shows_as_many_cards_as_it_says(comparisons, page, tmp_path):
    comparison = comparisons[-1]
    vqa.write_report(comparison, tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    tables = main_tables(comparison) + breakdown_tables(comparison)
    cells = page.locator("td").all_text_contents()
    assert [re.sub(r" \d+ errors?$", "", cell) for cell in cells] == [c for t in tables for row in t.rows for c in row]
    followed = page.evaluate(FOLLOW_EACH_LINK)
    stated_counts = [int(re.fullmatch(r"(?:.*% \()?(\d+)(?: of \d+\)| errors?)?", text)[1]) for text, _ in followed]
    assert stated_counts == [cards for _, cards in followed] and len(stated_counts) > 10
