"""The manual is true: its commands print what it shows, its examples run, and its generated pages are current."""

import re
import shlex
import subprocess
import sys
import tomllib

import pytest
import yaml
from typer.main import get_command

import neuro_sym_vqa
from manual import MANUAL, agrees, assert_page_is_true, code_blocks, transcript
from neuro_sym_vqa import nn, testing
from neuro_sym_vqa.cli import make_app
from scenery import CHECKOUT, TINY, sets

PAGES = [*sorted(CHECKOUT.glob("*.md")), *sorted(MANUAL.rglob("*.md"))]
# test_package.py follows these two, since they install a plugin.
PLUGIN_GUIDES = {"write-a-plugin", "add-your-network"}


def shortened(command):
    """Cut a guide's minutes of training down to a few steps."""
    overrides = ["steps=4", "validations=1"] if "--detector mmdet" in command else TINY
    return re.sub(r"--max-minutes \d+", shlex.join(sets(*overrides)), command)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if transcript(page) and page.stem not in PLUGIN_GUIDES], ids=lambda page: page.stem
)
@pytest.mark.slow
def test_the_commands_print_what_the_page_shows(page, tmp_path):
    assert_page_is_true(page, tmp_path, shortened)


def test_every_guide_shows_output():
    guides = sorted((MANUAL / "how-to").glob("*.md"))
    assert guides and [page.name for page in guides if not any(shown for _, shown, _ in transcript(page))] == []


def test_other_output_than_a_page_shows_is_noticed():
    assert agrees("Score\n...\n3 of 4\n", "Score\nsome rows\n3  of 4\n", numbers_vary=False)
    assert agrees("One.\n...\nTwo.\n", "One.\nTwo.\n", numbers_vary=False)
    assert not agrees("3 of 4\n", "3 of 4\nand more\n", numbers_vary=False)
    assert not agrees("3 of 4\n", "2 of 4\n", numbers_vary=False)
    assert agrees("3 of 4\n", "2 of 4\n", numbers_vary=True)
    assert not agrees("3 of 4\n", "none of 4\n", numbers_vary=True)


@pytest.mark.parametrize(
    "name",
    ["tutorial", "how-to/check-rules", "how-to/search-a-folder", "reference/data-formats", "reference/query-language"],
)
def test_the_python_examples_run(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(code_blocks(MANUAL / f"{name}.md", "python"))
    exec(code, {})
    assert capsys.readouterr().out.split() == re.findall(r"# (\w+)$", code, re.MULTILINE) != []


def test_the_generated_pages_are_current(tmp_path):
    subprocess.run([sys.executable, CHECKOUT / "tools/manual", tmp_path], check=True)
    for name in ("commands.md", "python.md"):
        assert (tmp_path / name).read_text() == (MANUAL / "reference" / name).read_text(), "Run: python tools/manual"


def test_the_python_reference_has_the_whole_public_api():
    page = (MANUAL / "reference/python.md").read_text()
    public = [name for module in (neuro_sym_vqa, nn, testing) for name in module.__all__]
    assert [name for name in public if not re.search(rf"^(###|-) `(testing\.)?{name}`", page, re.MULTILINE)] == []


def test_the_architecture_page_names_every_part_of_the_core():
    page, core = (MANUAL / "explanation/architecture.md").read_text(), CHECKOUT / "neuro_sym_vqa"
    parts = [path.name for path in core.glob("[!_]*.py")] + [path.parent.name for path in core.glob("*/__init__.py")]
    assert [part for part in parts if f"`{part}`" not in page] == []


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_source_files_that_pages_name_exist():
    folders = "neuro_sym_vqa", "plugins", "configs", "tools", "benchmarks", "examples", "tests"
    files = [path.as_posix() for folder in folders for path in (CHECKOUT / folder).rglob("*.py")]
    named = {name for page in PAGES for name in re.findall(r"(?<![\w/*=.])([a-z][a-z_/]*\.py)\b", page.read_text())}
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []


def test_the_version_is_the_same_everywhere():
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    assert re.search(r"^## (\S+)", (CHECKOUT / "CHANGELOG.md").read_text(), re.MULTILINE)[1] == version
    assert yaml.safe_load((CHECKOUT / "CITATION.cff").read_text())["version"] == version


@pytest.mark.slow
def test_every_command_in_the_docs_parses():
    faults, count = [], 0
    for page in PAGES:
        text = page.read_text().replace("\\\n", " ")
        code = "\n".join(map("".join, re.findall(r"```\w*\n(.*?)```|^(    .*?)$", text, re.DOTALL | re.MULTILINE)))
        for line in re.findall(r"^[ $]*nsvqa (.*)", code, re.MULTILINE) + re.findall(r"`nsvqa ([^`]* --[^`]*)`", text):
            command, words, count = get_command(make_app()), shlex.split(line, comments=True), count + 1
            while hasattr(command, "commands") and words and words[0] in command.commands:
                command = command.commands[words.pop(0)]
            known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
            unknown = {word.partition("=")[0] for word in words if word.startswith("--")} - known - {"--help"}
            if unknown or (hasattr(command, "commands") and words and not words[0].startswith("--")):
                faults.append((page.name, line))
    assert (faults, count > 50) == ([], True)
