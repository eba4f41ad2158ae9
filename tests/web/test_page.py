"""The workbench in a browser, against the real command."""

import hashlib
import re
import sqlite3
from collections import Counter
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from matplotlib import cbook
from PIL import Image
from playwright.sync_api import expect

from neuro_sym_vqa import Dataset, SceneGraph, SceneObject, evaluate, open_picture, write_scenes
from serving import serve_in_subprocess
from web.pages import answers, ask, export, serve_in_thread, slow_reply, unreachable, wait_until_idle

pytestmark = pytest.mark.slow  # they drive a browser through whole pages

DATA = Dataset.sample()
NAME, TRUE = next(iter(DATA.scenes.items()))
SHAPES = Counter(thing.shape for thing in TRUE.objects)
COUNT = len(TRUE.objects)
WITH_FILE = """([kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "<b>mine</b>.png"));
  const options = { bubbles: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(kind === "drop" ? new DragEvent(kind, options) : new ClipboardEvent(kind, options));
}"""
AS_THE_BROWSER_KEPT_IT = """([state, picture, bytes]) => {
  localStorage.setItem("nsvqa-workbench", JSON.stringify(state));
  return earlierFiles((store) => store.put(new File([new Uint8Array(bytes)], "mine.png"), picture));
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve_in_subprocess(project := tmp_path_factory.mktemp("project")) as (_, address):
        yield project, address


@pytest.fixture
def address(server):
    """The project is emptied, since a new server would load its detector anew."""
    with closing(sqlite3.connect(server[0] / "project.sqlite", 30)) as project, project:
        for table in ("pictures", "statements", "changes", "numbers", "requests", "drafts"):
            project.execute(f"DELETE FROM {table}")
    return server[1]


@pytest.fixture
def empty(page, address):
    page.goto(address)
    return page


@pytest.fixture
def bench(empty):
    empty.get_by_alt_text(NAME).click()
    return wait_until_idle(empty)


def number_of(page, shape):
    return page.locator("#picture .object", has_text=shape).first.get_attribute("data-number")


def test_first_use_loading_and_empty_states_say_what_is_happening(empty):
    expect(empty.locator("#welcome")).to_contain_text("Pick a picture")
    with slow_reply(empty, "project/view"):
        empty.get_by_alt_text(NAME).click()
        expect(empty.locator("#status")).to_contain_text("Finding the objects")
    expect(empty.locator("#answers")).to_contain_text("No questions yet")


def test_a_picture_shows_boxes_a_graph_and_probabilities(bench):
    assert [bench.locator(part).count() for part in ("#picture .object", "#graph .object", ".thing")] == [COUNT] * 3
    assert bench.locator("#graph line").count() == COUNT - 1
    expect(bench.locator(".thing .fields .muted").first).to_have_text(re.compile(r"^\d+%"))
    expect(bench.locator("#warning")).to_be_hidden()


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_dropped_or_pasted_picture_shows_its_warning(empty, tmp_path, kind):
    open_picture(DATA.images[NAME]).convert("L").save(tmp_path / "gray.jpg")
    wait_until_idle(empty).evaluate(WITH_FILE, [kind, list((tmp_path / "gray.jpg").read_bytes())])
    expect(empty.locator("#warning")).to_contain_text("unlike those that the detector learnt from")
    expect(empty.locator("#about")).to_contain_text("<b>mine</b>.png")


def test_an_upload_can_be_removed_and_the_datas_pictures_cannot(bench, server):
    assert not bench.is_visible("#remove")
    upload = {"name": "mine.png", "mimeType": "image/png", "buffer": DATA.images[NAME].read_bytes() + b"mine"}
    bench.set_input_files("#file", upload)
    expect(bench.locator("#progress")).to_have_text("0 done, 17 left")
    copy = server[0] / "originals" / f"{hashlib.sha256(upload['buffer']).hexdigest()[:24]}.png"
    bench.once("dialog", lambda dialog: dialog.accept())
    assert copy.exists() and wait_until_idle(bench).is_visible("#remove")
    bench.click("#remove")
    assert wait_until_idle(bench).inner_text("#progress") == "0 done, 16 left" and not copy.exists()


def test_errors_say_what_happened_and_lose_nothing(bench):
    ask(bench, "How many things are there?")
    bench.set_input_files("#file", {"name": "a.png", "mimeType": "image/png", "buffer": b"text"})
    expect(bench.locator("#error")).to_contain_text("not a picture")
    with unreachable(bench):
        bench.click("#delete-0")
        expect(bench.locator("#error")).to_contain_text("The server does not answer")
        assert bench.locator(".thing").count() == COUNT
    assert answers(bench) == [str(COUNT - 1)]
    expect(bench.locator("#error")).to_be_hidden()


def test_an_answer_has_its_confidence_and_steps_which_light_their_objects(bench):
    for text in bench.locator("#suggestions button").all_text_contents():
        bench.get_by_role("button", name=text).click()
    assert len(answers(bench)) >= 4 and "No answer" not in answers(bench)
    assert ask(bench, "How many cubes are there?") == str(SHAPES["cube"])
    expect(bench.locator(".reply").first).to_contain_text("% sure")
    bench.locator(".steps li", has_text="keep the cubes").first.hover()
    assert ["cube" in name for name in bench.locator("#picture .lit").all_text_contents()] == [True] * SHAPES["cube"]


def test_reasoners_answer_side_by_side_and_networks_show_what_counted(bench):
    ask(bench, "How many cubes are there?")
    for name in ("rn", "rrn"):
        bench.check(f"#use-{name}")
        wait_until_idle(bench)
    assert answers(bench) == [str(SHAPES["cube"])] * 3
    for part in bench.locator(".influence").all():
        assert ["cube" in name for name in part.locator("li").all_text_contents()] == [True] * SHAPES["cube"]
    assert bench.locator(".influence").count() == 2


def test_every_answer_follows_each_correction_and_undo_and_a_reload_loses_none(bench):
    ask(bench, "How many cubes are there?")
    ask(bench, "How many things are there?")
    cubes = SHAPES["cube"]
    bench.select_option(f"#shape-{number_of(bench, 'sphere')}", "cube")
    assert answers(bench) == [str(COUNT), str(cubes + 1)]
    expect(bench.locator(".changed")).to_contain_text(f"was {cubes}")
    bench.click("#add")
    bench.press("#new select >> nth=0", "Enter")
    assert answers(bench) == [str(COUNT + 1), str(cubes + 2)]
    bench.click(f"#delete-{number_of(bench, 'cube')}")
    assert answers(bench) == [str(COUNT), str(cubes + 1)]
    bench.reload()
    expect(bench.locator(".answer")).to_have_text([str(COUNT), str(cubes + 1)])
    for _ in range(3):
        bench.click("#undo")
    assert answers(bench) == [str(COUNT), str(cubes)]
    bench.click("#redo")
    assert answers(bench) == [str(COUNT), str(cubes + 1)]


def test_dragging_a_box_moves_its_object(bench):
    assert ask(bench, "How many things are left of the gray sphere?") != "0"
    box, frame = (
        bench.locator(f"#box-{number_of(bench, 'sphere')} rect").bounding_box(),
        bench.locator("#picture image").bounding_box(),
    )
    bench.mouse.move(box["x"] + box["width"] / 2, box["y"] + 3)
    bench.mouse.down()
    bench.mouse.move(frame["x"], box["y"] + 3, steps=3)
    bench.mouse.up()
    assert answers(bench) == ["0"]


def box_of(page, number):
    return [float(page.get_attribute(f"#box-{number} rect", side)) for side in ("x", "y", "width", "height")]


def drag(page, start, end):
    """Drag the mouse between two points, which are given in the picture's own coordinates."""
    frame = page.locator("#picture image").bounding_box()
    start, end = (
        (frame["x"] + x * frame["width"] / 480, frame["y"] + y * frame["width"] / 480) for x, y in (start, end)
    )
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def test_a_box_is_drawn_and_resized_with_the_pointer(bench):
    drag(bench, (20, 20), (60, 50))
    assert wait_until_idle(bench).locator(".thing").count() == COUNT
    bench.get_by_role("button", name="Add it").click()
    assert box_of(wait_until_idle(bench), COUNT) == pytest.approx([20, 20, 40, 30], abs=1)
    drag(bench, (60, 50), (90, 70))
    assert box_of(wait_until_idle(bench), COUNT) == pytest.approx([20, 20, 70, 50], abs=1)


def test_quick_arrows_all_count_and_are_one_step_of_undo(bench):
    before = box_of(bench, 0)
    with slow_reply(bench):
        bench.focus("#box-0")
        for _ in range(5):
            bench.keyboard.press("ArrowDown")
    bench.reload()
    assert box_of(bench, 0)[1] == pytest.approx(before[1] + 50, abs=0.1)
    bench.click("#undo")
    assert box_of(wait_until_idle(bench), 0) == before


def test_a_double_click_acts_once(bench):
    bench.dblclick("#delete-0", delay=150)
    bench.locator("#suggestions button").first.dblclick(delay=150)
    assert (len(answers(bench)), bench.locator(".thing").count()) == (1, COUNT - 1)


def test_two_tabs_see_each_others_corrections_and_a_conflict(bench, address):
    other = bench.context.new_page()
    other.goto(bench.url)
    with unreachable(wait_until_idle(other), "/revisions"):
        bench.select_option("#color-0", "cyan")
        wait_until_idle(bench).click("#delete-1")
        wait_until_idle(bench)
        other.select_option("#color-0", "purple")
        other.click("#delete-2")
    for page in (other, bench):
        expect(page.locator(".thing")).to_have_count(COUNT - 2)
        expect(page.locator(".conflict")).to_contain_text(re.compile("cyan.*purple"))
    bench.get_by_role("button", name="Use the second").click()
    expect(bench.locator("#color-0")).to_have_value("purple")


def test_a_redraw_leaves_what_is_being_typed(bench):
    ask(bench, "How many things are there?")
    other = bench.context.new_page()
    other.goto(bench.url)
    bench.locator(".truth input").press_sequentially("el")
    other.click("#delete-0")
    expect(bench.locator(".answer")).to_have_text(str(COUNT - 1))
    expect(other.locator(".truth input")).to_have_value("")
    bench.keyboard.type("even\n")
    expect(other.locator(".truth input")).to_have_value("11")


def test_the_detector_can_be_chosen_and_corrections_stay(bench):
    bench.select_option(f"#shape-{(number := number_of(bench, 'sphere'))}", "cube")
    wait_until_idle(bench).select_option("#detector", "gt")
    assert ask(bench, "How many cubes are there?") == str(SHAPES["cube"] + 1)
    assert bench.input_value(f"#shape-{number}") == "cube" and "%" not in bench.inner_text("#objects")


def test_only_what_a_person_said_is_exported(bench, tmp_path):
    bench.click("#delete-0")
    ask(bench, "How many things are there?")
    bench.click(".agree")
    ask(bench, "And cubes?")
    bench.fill(".truth input >> nth=0", "9")
    ask(bench, "Is there a sphere?")
    expect(bench.locator("#save")).to_be_disabled()
    bench.get_by_role("button", name="Keep 9").click()
    bench.click("#done")
    expect(bench.locator("#progress")).to_have_text("1 done, 15 left")
    expect(bench.locator("#about")).to_contain_text([*DATA.images][1])
    asked = [(question.text, question.answer) for question in export(bench, tmp_path).questions]
    assert asked == [("How many things are there?", str(COUNT - 1)), ("How many cubes are there?", "9")]


def test_work_that_the_browser_kept_is_taken_in_once(empty):
    upload = DATA.images[second := [*DATA.images][1]].read_bytes() + b" "
    work = {"edits": [{"action": "delete", "number": 0}], "questions": [], "answers": [], "reasoners": ["rules"]}
    added = {"action": "add", "values": dict(TRUE.objects[0].label), "box": [9, 99, 20, 20]}
    works = {
        NAME: work
        | {
            "name": NAME,
            "questions": [{"typed": "And things?", "taken": "How many things are there?"}],
            "answers": ["3"],
        }
        | {
            "edits": [*work["edits"], added, added, {"action": "set", "number": COUNT + 1, "values": {"color": "cyan"}}]
        },
        hashlib.sha256(upload).hexdigest()[:24]: work | {"name": "mine.png"},
        "gone.png": work | {"name": "gone.png"},
    }
    for _ in range(2):
        wait_until_idle(empty).evaluate(
            AS_THE_BROWSER_KEPT_IT, [{"picture": NAME, "works": works}, [*works][1], [*upload]]
        )
        empty.reload()
        assert answers(empty) == [str(COUNT + 1)] and empty.input_value(".truth input") == ""
    assert empty.input_value(f"#color-{COUNT + 1}") == "cyan"
    expect(empty.locator("#error")).to_contain_text("gone.png")
    assert empty.evaluate("Object.keys(JSON.parse(localStorage['nsvqa-workbench']).works)") == ["gone.png"]
    empty.click("#picker summary")
    empty.get_by_alt_text("mine.png").click()
    expect(empty.locator(".thing")).to_have_count(len(DATA.scenes[second].objects) - 1)


def test_a_folder_of_named_boxes_is_worked_through_by_keyboard(page, tmp_path):
    (folder := tmp_path / "pets").mkdir()
    things = [SceneObject(name=name, box=(100 * n, 50, 80, 80)) for n, name in enumerate(["cat", "mat", "dog"])]
    write_scenes(folder / "scenes.json", [SceneGraph.from_objects(f"{n:02}.png", things) for n in range(30)])
    for n in range(30):
        Image.new("RGB", (480, 320), (n, 99, 0)).save(folder / f"{n:02}.png")
    with serve_in_thread(folder, tmp_path / "project", detector=None) as address:
        page.goto(address)
        wait_until_idle(page).click("#later")
        page.get_by_alt_text("28.png").click()
        wait_until_idle(page).keyboard.type("jrsitting on")
        page.keyboard.press("Tab")
        for keys in ("1\n", "jjeFox\n", "qIs the cat on the mat?\n"):
            wait_until_idle(page).keyboard.type(keys)
        assert answers(page) == ["yes"]
        page.fill(".link input", "under")
        page.keyboard.press("Enter")
        assert answers(page) == ["no"]
        page.click(".link .remove")
        assert wait_until_idle(page).locator(".link").count() == 0
        for key in ("Control+z", "Control+z", "y", "d"):
            wait_until_idle(page).keyboard.press(key)
        expect(page.locator("#about")).to_contain_text("29.png")
        wait_until_idle(page).keyboard.press("p")
        expect(page.locator("#badge")).to_have_text("done")
    # Another folder has another picture of that name.
    Image.new("RGB", (480, 320), "blue").save(folder / "28.png")
    with serve_in_thread(folder, tmp_path / "project", urlsplit(address).port, detector=None):
        page.reload()
        expect(page.locator("#name-2")).to_have_value("dog")
        data = export(page, tmp_path / "out")
    assert data.vocabulary.names[-1] == "fox" and evaluate(data).overall == (1, 1)


def test_a_photograph_is_asked_about_corrected_and_exported(empty, tmp_path):
    wait_until_idle(empty).set_input_files("#file", cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
    expect(empty.locator("#detector")).to_have_value("photo", timeout=600_000)  # the models may have to download
    assert ask(empty, "Is there a giraffe?") == "no"
    empty.fill(".thing [id^=name-] >> nth=0", "giraffe")
    empty.keyboard.press("Enter")
    expect(empty.locator(".answer")).to_have_text("yes")
    empty.focus("#box-0")
    for key in ("ArrowRight", "y", "d"):
        wait_until_idle(empty).keyboard.press(key)
    data = export(empty, tmp_path)
    assert data.questions[0].answer == "yes" and evaluate(data).overall == (1, 1)


def test_follow_ups(bench):
    ask(bench, "How many cubes are there?")
    assert ask(bench, "And cylinders?") == str(SHAPES["cylinder"])
    ask(bench, "What color is the sphere?")
    assert ask(bench, "What is it made of?") == next(o.material for o in TRUE.objects if o.shape == "sphere")
    expect(bench.locator(".taken").first).to_have_text("Taken as: What is the sphere made of?")


def test_it_works_by_keyboard(empty):
    def tab_to(selector):
        for _ in range(150):
            empty.keyboard.press("Tab")
            if empty.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    wait_until_idle(empty)
    tab_to("#pictures button")
    empty.keyboard.press("Enter")
    wait_until_idle(empty)
    tab_to("#picture .object")
    empty.keyboard.press("Delete")
    wait_until_idle(empty)
    tab_to("#question")
    empty.keyboard.type("How many things are there?\n")
    assert answers(empty) == [str(COUNT - 1)]
    tab_to(".steps .points")
    assert empty.locator("#picture .lit").count() == COUNT - 1
    empty.keyboard.press("Control+z")
    assert answers(empty) == [str(COUNT)]


def test_on_a_phone_in_the_dark_with_no_network_text_stays_text(bench, address):
    requests = []
    bench.on("request", lambda request: requests.append(request.url))
    bench.set_viewport_size({"width": 360, "height": 740})
    bench.emulate_media(color_scheme="dark")
    bench.reload()
    assert ask(bench, markup := "<img src=x onerror=alert(1)> " + "x" * 80) == "No answer"
    assert bench.locator(".asked h3").text_content() == markup
    assert bench.evaluate("document.documentElement.scrollWidth") <= 360
    bench.locator("#suggestions button").last.click()
    expect(wait_until_idle(bench).locator(".answer").first).to_be_in_viewport(ratio=1)
    assert bench.locator(".answer").first.evaluate(
        "(answer) => answer.getBoundingClientRect().top >= byId('seen').getBoundingClientRect().bottom"
    )
    assert max(map(int, re.findall(r"\d+", bench.evaluate("getComputedStyle(document.body).backgroundColor")))) < 60
    assert {url.startswith(address) for url in requests} == {True}
