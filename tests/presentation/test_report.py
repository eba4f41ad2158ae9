"""The report, read in a browser as a person would."""

import csv
import io
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from neuro_sym_vqa import Dataset, Question, SceneGraph, compare, write_questions, write_report, write_scenes
from neuro_sym_vqa.presentation import gallery
from neuro_sym_vqa.presentation.main_tables import main_tables
from neuro_sym_vqa.presentation.spreadsheet import to_csv
from neuro_sym_vqa.presentation.tables import to_markdown
from neuro_sym_vqa.scene.geometry import boxes_of

pytestmark = pytest.mark.slow  # they drive a browser through whole pages

MARKUP = '</script><img src=x onerror="document.title=1"> [bold]$x^$|\x1b[2J'


def damaged(scene, how):
    """Return the scene with one of four kinds of fault, in reverse order so that no object keeps its true index."""
    things = [replace(thing, box=box) for thing, box in zip(scene.objects, boxes_of(scene), strict=True)]
    other = "red" if things[0].color != "red" else "blue"
    things = [
        things[1:],
        [replace(things[0], color=other), *things[1:]],
        [*things, replace(things[0], box=things[0].box._replace(x=things[0].box.x + 2))],
        [replace(things[2], material={"metal": "rubber", "rubber": "metal"}[things[2].material]), *things[3:]],
    ][how % 4]
    return SceneGraph.from_objects(scene.image, things[::-1])


@pytest.fixture(scope="module")
def written_report(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("report"), Dataset.sample()
    scenes = list(data.scenes.values())
    counting = Question("How many things are there?", scenes[3].image, answer=str(len(scenes[3].objects)))
    write_questions(
        folder / "q.json", [Question(MARKUP, scenes[0].image, answer="yes"), counting, *data.questions[:200]]
    )
    write_scenes(folder / "s.json", [damaged(scene, how) for how, scene in enumerate(scenes)])
    full_comparison = compare(
        Dataset(data.root, questions=folder / "q.json"), ["gt", f"gt={folder / 's.json'}"], ["rules", "rn"]
    )
    runs = [full_comparison.runs[0], *(replace(run, detector=f"={MARKUP}") for run in full_comparison.runs[2:])]
    write_report(comparison := replace(full_comparison, runs=runs), folder / "report.html")
    return comparison, (folder / "report.html").as_uri()


@pytest.fixture
def comparison(written_report):
    return written_report[0]


@pytest.fixture
def report(page, written_report):
    page.goto(written_report[1])
    return page


def matching_count(page):
    return int(page.locator("#shown").text_content().split()[0])


def first_card_with(page, cause):
    page.select_option("[name=side]", "1")
    page.select_option("[name=cause]", cause)
    return page.locator(".card").first


def cell(page, row, side):
    return page.locator("#causes tr", has_text=row).locator("td").nth(1 + side)


def test_it_opens_with_what_was_compared_on_what_and_who_won(report):
    summary = report.locator("#verdict").text_content()
    assert summary.startswith("On 202 questions about 10 pictures of the sample that comes with nsvqa (split val)")
    assert "gt + rules wins: 99.5% against" in summary
    expect(report.locator(".sides .panel").first).to_contain_text("rules: Parses the question into a program")


def test_each_count_of_the_causes_table_is_that_of_the_gallery(report, comparison):
    counts = report.locator("#causes td", has_text=re.compile(r"^[1-9]\d*$"))
    assert report.locator("#causes a").count() == counts.count() > sum(len(r.cause_counts) for r in comparison.runs) > 8
    for link in report.locator("#causes a").all():
        link.click()
        expect(report.locator("#shown")).to_have_text(re.compile(f"^{link.text_content()} of"))


def test_a_count_can_be_clicked_twice(report):
    link = report.locator("#causes a").first
    for _ in range(2):
        report.evaluate("scrollTo(0, 0)")
        expect(report.locator("#failures")).not_to_be_in_viewport()
        link.click()
        expect(report.locator("#failures")).to_be_in_viewport()


@pytest.mark.parametrize("width", [1280, 360])
def test_the_picture_stays_in_view_beside_its_last_step(report, width):
    report.set_viewport_size({"width": width, "height": 640})
    card = first_card_with(report, "perception: wrong color")
    for summary in card.locator("summary").all():
        summary.click()
    card.locator(".steps .points").last.hover()
    expect(card.locator(".scene")).to_be_in_viewport(ratio=0.95)


def test_a_misread_object_is_marked_with_what_was_read_and_what_is_true(report):
    card = first_card_with(report, "perception: wrong color")
    number, true, detected_color, true_color = re.fullmatch(
        r"(\d+): the (.*) was seen as (\w+), not (\w+)", card.locator(".faults li").first.text_content()
    ).groups()
    titles = card.locator(".marked title").all_text_contents()
    assert [title.partition(" (")[0] for title in titles] == [
        f"{number} {true}",
        f"{number} {true.replace(true_color, detected_color)}",
    ]


def test_a_false_object_on_a_real_one_is_called_a_second_box(report):
    card = first_card_with(report, "perception: false object")
    number, name = re.match(
        r"(\d+): a second box on the (.*) was taken", card.locator(".faults li").first.text_content()
    ).groups()
    assert card.locator(".true title", has_text=name).count() > 0
    assert (card.locator(f".true [data-number='{number}']").count(), card.locator(".detected .marked").count()) == (
        0,
        1,
    )


def test_several_faults_are_only_those_that_the_answer_depends_on(report):
    report.fill("[name=search]", "How many things are there?")
    faults = first_card_with(report, "perception: several faults").locator(".side").nth(1).locator(".faults li")
    assert [text.endswith("was missed") for text in faults.all_text_contents()] == [True, True]  # not the material


def test_an_object_has_one_number_in_the_picture_and_in_the_steps(report):
    card = first_card_with(report, "perception: wrong color")
    side = card.locator(".side").nth(1)
    side.locator("summary").click()
    step = side.locator(".steps .points", has_text=re.compile(r"[a-z]\d+ (small|large)")).first
    step.hover()
    named = step.locator("span").text_content().split(", ")
    assert sorted(t.partition(" (")[0] for t in card.locator(".detected .lit title").all_text_contents()) == sorted(
        named
    )
    for description in named:
        true, detected = (
            card.locator(f".{k} [data-number='{description.split()[0]}'] rect") for k in ("true", "detected")
        )
        assert true.get_attribute("x") == detected.get_attribute("x")


def test_luck_is_not_measured_for_a_network(report, comparison):
    assert cell(report, "right only by luck", 1).text_content() == str(len(comparison.runs[1].lucky)) != "0"
    assert cell(report, "right only by luck", 2).text_content() == "Not measured"


def test_controls_and_gallery_agree_after_back(report):
    first_card_with(report, "perception: missed object")
    before = matching_count(report)
    report.goto("about:blank")
    report.go_back()
    expect(report.locator("[name=cause]")).to_have_value("perception: missed object")
    while report.locator("#more").is_visible():
        report.click("#more")
    assert matching_count(report) == before == report.locator(".card", has_text="missed object").count()


def test_search_and_links_to_sections(report, comparison):
    report.fill("[name=search]", "val_000003")
    wrong = {i for run in comparison.runs for i in (*run.causes, *run.lucky) if "000003" in run.cases[i].image.name}
    assert matching_count(report) == len(wrong) > 0
    for link in report.locator("nav a").all():
        link.click()
        expect(report.locator(link.get_attribute("href"))).to_be_in_viewport()


def test_on_a_phone_nothing_is_clipped_and_in_the_dark_it_is_dark(report):
    report.set_viewport_size({"width": 360, "height": 740})
    report.emulate_media(color_scheme="dark")
    report.locator("#skills + details summary").click()
    right_edges = "[...document.querySelectorAll('td, .card, select')].map(e => e.getBoundingClientRect().right)"
    assert max(report.evaluate(right_edges)) <= report.evaluate("document.documentElement.scrollWidth") <= 360
    text_color, background_color = (
        report.evaluate(f"getComputedStyle(document.body).{name}") for name in ("color", "backgroundColor")
    )
    assert (
        min(map(int, re.findall(r"\d+", text_color))) > 200 > 60 > max(map(int, re.findall(r"\d+", background_color)))
    )


def test_it_is_offline_and_text_stays_text(page, written_report):
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    page.goto(written_report[1])
    page.select_option("[name=cause]", "language: not understood")
    assert page.locator(".card h3").text_content() == MARKUP
    page.uncheck("[name=detected]")
    assert page.locator("g.detected:visible").count() == 0 < page.locator("g.true:visible").count()
    assert (page.title(), set(requests) - {"data"}) == ("nsvqa comparison", {"file"})


def test_a_full_gallery_says_what_it_left_out(comparison, page, tmp_path, monkeypatch):
    monkeypatch.setattr(gallery, "_MAX_CARD_BYTES", 20_000)
    write_report(comparison, tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    failures = {i for run in comparison.runs for i in (*run.causes, *run.lucky)}
    expect(page.locator("#left-out")).to_contain_text(f"holds {matching_count(page)} of the {len(failures)} questions")
    cell(page, "all errors", 1).locator("a").click()
    expect(page.locator("#shown")).to_contain_text(f"of these {len(comparison.runs[1].causes)} cases are in this file")


def test_exports_keep_text_as_text(comparison):
    rows = list(csv.DictReader(io.StringIO(to_csv(comparison))))
    assert {row["detector"] for row in rows} == {"gt", f"'={MARKUP}"}
    assert (rows[0]["group"], rows[0]["questions"], rows[0]["correct"]) == ("overall", "202", "201")
    assert r"\<img src=x" in to_markdown(main_tables(comparison))
    assert "<img src=x" not in comparison._repr_html_()
