"""Labelling a COCO folder in a browser loses no work, and exports no label that nobody gave."""

import shutil
from urllib.parse import urlsplit

import httpx2 as httpx
import pytest
from playwright.sync_api import expect

from neuro_sym_vqa import Dataset, evaluate
from serving import Tab
from web.diner import CATEGORIES, category_ids, coco_of, write_diner
from web.pages import answers, ask, export, names, open_in_page, serve_in_thread, slow_reply, wait_until_idle

A = ["dining table", "cup", "cup", "cup", "person"]
CUPS = "How many cups are there?"


@pytest.fixture
def folder(tmp_path):
    return write_diner(tmp_path / "diner")


@pytest.fixture
def address(folder, tmp_path):
    with serve_in_thread(folder, tmp_path / "project") as address:
        yield address


@pytest.fixture
def bench(address, page):
    return open_in_page(page, address, "a.png")


def press(page, *keys):
    """Press each key once the page is idle, and return the idle page."""
    for key in keys:
        wait_until_idle(page).keyboard.press(key)
    return wait_until_idle(page)


def true_answers(page):
    return wait_until_idle(page).locator(".truth input").evaluate_all("(fields) => fields.map(({ value }) => value)")


def open_picture_name(page):
    return wait_until_idle(page).inner_text("#about").partition(":")[0]


def change_in_another_tab(page, address, action, **change):
    """Make a change as another tab would, and wait until the page has seen it."""
    with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        revision = Tab(client, "a.png").do(action, **change).view["revision"]
    page.wait_for_function("(revision) => view.revision >= revision", arg=revision)


@pytest.mark.slow
def test_a_new_name_in_one_picture_leaves_the_answers_of_another(bench, tmp_path):
    assert ask(bench, "Is there a table?") == "yes"
    press(bench, "Escape", "y", "d").keyboard.type("jetable\n")
    assert (open_picture_name(bench), ask(bench, "How many tables are there?")) == ("b.png", "2")
    data = export(press(bench, "Escape", "y", "d"), tmp_path / "out")
    assert evaluate(data).overall == (2, 2)


def test_the_export_has_a_key_and_keeps_the_category_ids(bench):
    bench.keyboard.type("jefox\n")
    with press(bench, "d").expect_download(timeout=10_000) as download:
        bench.keyboard.press("s")
    shutil.unpack_archive(download.value.path(), out := download.value.path().with_name("out"), "zip")
    assert category_ids(data := Dataset(out)) == CATEGORIES | {"fox": 76}
    assert [box["category_id"] for box in coco_of(data)["annotations"]] == [76, 47, 47, 47, 1]


def test_done_stops_at_an_answer_that_the_scene_now_contradicts(bench, tmp_path):
    assert ask(bench, CUPS) == "3"
    press(bench, "Escape", "y").click("#delete-1")
    wait_until_idle(bench).click("#done")
    assert open_picture_name(bench) == "a.png" and bench.inner_text("#badge") == "draft"
    assert "has the answer 3, but the scene gives 2" in bench.inner_text("#error")
    bench.click(".contradicted .agree")
    assert [q.answer for q in export(press(bench, "d"), tmp_path / "out").questions] == ["2"]


def test_a_crowd_is_shown_and_can_be_removed(address, page, tmp_path):
    open_in_page(page, address, "c.png")
    assert page.locator("#picture .crowd").text_content(timeout=5000) == "crowd of people"
    assert ask(page, "How many people are there?") == "No answer"
    assert answers(press(page, "Escape", "k", "x")) == ["2"] and page.locator(".crowd").count() == 0
    assert [box["iscrowd"] for box in coco_of(export(press(page, "d"), tmp_path / "out"))["annotations"]] == [0, 0]


def test_an_undefined_attribute_is_shown_and_can_be_stated(address, page):
    assert ask(open_in_page(page, address, "d.png"), "Is there a black dog?") == "No answer"
    assert page.inner_text("#field-color-0") == "undefined"
    page.fill("#color-0", "black")
    assert answers(press(page, "Enter")) == ["yes"] and page.inner_text("#field-color-0") == ""


def test_an_answer_that_is_typed_ahead_goes_to_the_new_question(bench):
    ask(bench, CUPS)
    press(bench, "Escape", "y", "q")
    with slow_reply(bench):
        bench.keyboard.type("How many people are there?\n")
        bench.keyboard.press("Escape")
        bench.keyboard.type("t1\n")
    assert true_answers(bench) == ["1", "3"]


def test_keys_after_done_act_on_the_next_picture(bench):
    with slow_reply(bench):
        bench.keyboard.type("djx")
    assert (open_picture_name(bench), names(bench)) == ("b.png", ["cup", "dining table"])
    assert names(press(bench, "p")) == A


def test_keys_after_a_done_that_stops_are_dropped(bench):
    ask(bench, CUPS)
    press(bench, "Escape", "y", "j", "j", "x")
    with slow_reply(bench):
        bench.keyboard.type("djx")
    assert (open_picture_name(bench), len(names(bench))) == ("a.png", len(A) - 1) and "jx" in bench.inner_text(
        "#notice"
    )


def test_a_begun_picture_keeps_its_scene_under_other_data(page, folder, tmp_path):
    with serve_in_thread(folder, tmp_path / "project") as address:
        open_in_page(page, address, "a.png").click("#delete-1")
        wait_until_idle(page)
    (other := write_diner(tmp_path / "other")).joinpath("images/a.png").unlink()
    with serve_in_thread(other, tmp_path / "project", urlsplit(address).port):
        page.goto(address)
        page.get_by_alt_text("a.png").click()
        assert names(page) == ["dining table", "cup", "cup", "person"] and page.input_value("#detector") == "gt"


def test_undo_takes_back_only_ones_own_change_or_typing(bench, address, browser):
    bench.click("#delete-0")
    with browser.new_context() as fresh:
        for other in (fresh.new_page(), bench.context.new_page()):
            assert names(press(open_in_page(other, address, "a.png"), "Control+z")) == A[1:]
    bench.click("#question")
    bench.keyboard.type("Is")
    assert names(press(bench, *["Control+z"] * 3)) == A[1:] and bench.input_value("#question") == ""
    assert names(press(bench, "Escape", "Control+z")) == A


def test_typing_a_name_while_another_tab_deletes_the_object_is_a_conflict(bench, address):
    bench.keyboard.type("jebo")
    change_in_another_tab(bench, address, "delete", number=0)
    bench.keyboard.type("xed\n")
    assert wait_until_idle(bench).locator(".conflict").count() == 1 and "boxed" in bench.inner_text(".conflict")
    bench.get_by_role("button", name="Use the second").click()
    assert names(bench) == ["boxed", *A[1:]]


def test_typing_an_answer_while_another_tab_removes_the_question_is_a_conflict(bench, address):
    ask(bench, CUPS)
    press(bench, "Escape").keyboard.type("tth")
    change_in_another_tab(bench, address, "forget", id=bench.evaluate("view.questions[0].id"))
    bench.keyboard.type("ree\n")
    assert wait_until_idle(bench).locator(".conflict").count() == 1 and "has the answer 3" in bench.inner_text(
        ".conflict"
    )
    bench.get_by_role("button", name="Use the second").click()
    assert true_answers(bench) == ["3"]


def test_quick_clicks_on_undo_and_next_all_count(bench):
    def click_four_times(button):
        box = bench.locator(button).bounding_box()
        bench.mouse.move(box["x"] + 9, box["y"] + 9)
        for count in range(1, 5):  # A browser counts clicks that follow each other quickly in one place.
            bench.mouse.down(click_count=count)
            bench.mouse.up(click_count=count)

    assert len(names(press(bench, "j", *"xxxx"))) == 1
    click_four_times("#undo")
    assert names(bench) == A
    click_four_times("#next")
    assert open_picture_name(bench) == "north/f.png"


def test_the_list_follows_the_folder(page, folder, tmp_path):
    later = (folder / "images/d.png").rename(tmp_path / "d.png")
    with serve_in_thread(folder, tmp_path / "project") as address:
        press(open_in_page(page, address, "a.png"), "j", "j", "x").click("#picker summary")
        (folder / "images/a.png").rename(tmp_path / "a.png")
        later.rename(folder / "images/d.png")
        expect(page.get_by_alt_text("d.png")).to_have_count(1, timeout=10_000)
        page.fill("#shows", "a dining table")
        found = press(page, "Enter").locator("#pictures button").all()
        assert sorted(button.get_attribute("title") for button in found) == ["a.png", "b.png"]


def test_back_returns_to_the_picture_before_and_then_to_the_list(address, page):
    page.goto(address)
    page.get_by_alt_text("a.png").click()
    assert open_picture_name(press(page, "n")) == "b.png"
    page.go_back()
    expect(page.locator("#about")).to_contain_text("a.png", timeout=10_000)
    page.go_back()
    expect(page.locator("#welcome")).to_be_visible()


def test_on_a_phone_the_tools_are_one_row_that_a_finger_can_hit(bench):
    bench.set_viewport_size({"width": 360, "height": 740})
    boxes = [bench.locator(f"#{tool}").bounding_box() for tool in ("previous", "next", "done", "undo", "add")]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44 and len({box["y"] for box in boxes}) == 1
