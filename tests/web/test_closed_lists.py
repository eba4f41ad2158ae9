"""With `closed: true`, the workbench offers the listed names, values and relations, and takes no others."""

import pytest
from playwright.sync_api import expect

from neuro_sym_vqa import Dataset
from serving import Tab, in_process_client
from web.diner import CATEGORIES, download_export, write_diner
from web.pages import names, open_in_page, serve_in_thread, wait_until_idle


@pytest.fixture
def folder(tmp_path):
    folder = write_diner(tmp_path / "diner")
    lists = f"name: {[*CATEGORIES]}\ncolor: [black, white]\nrelations: [on]\nclosed: true"
    (folder / "vocabulary.yaml").write_text(lists)
    return folder


def test_only_what_is_listed_can_be_stated(folder, tmp_path):
    with in_process_client(Dataset(folder), tmp_path / "project", "gt") as client:
        tab = Tab(client, "b.png")
        tab.do("set", number=1, values={"name": "Dog", "color": "black and white"})
        tab.do("relate", number=1, relation="on", other=2)
        assert tab.ask("Is there a white dog on the table?") == "yes"
        assert tab.do("set", number=1, values={"color": ""}).objects[1]["attributes"]["color"]["value"] == ""
        for refused in (
            tab.send("set", number=1, values={"name": "cat"}),
            tab.send("set", number=1, values={"color": "pink"}),
            tab.send("relate", number=1, relation="chasing", other=0),
        ):
            assert refused.is_client_error and "Unknown" in refused.text
        tab.do("done")
        assert download_export(client, tmp_path / "export").vocabulary.closed


@pytest.mark.slow
def test_the_page_has_drop_downs(page, folder, tmp_path):
    with serve_in_thread(folder, tmp_path / "project") as address:
        open_in_page(page, address, "b.png")
        expect(page.locator("#color-1")).to_have_value("")
        page.select_option("#name-1", "dog")
        wait_until_idle(page).click("#add")
        page.select_option("#new select", "cup")
        page.get_by_role("button", name="Add it").click()
        assert names(page) == ["person", "dog", "dining table", "cup"]
        expect(page.locator("#relating")).to_be_visible()
        assert page.locator("#relation-names option").evaluate_all("(all) => all.map(({ value }) => value)") == ["on"]
