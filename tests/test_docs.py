import importlib
import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

import neuro_sym_vqa
from neuro_sym_vqa import nn, testing, toolkit
from neuro_sym_vqa.cli import make_app
from scenery import CHECKOUT, TINY, sets

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (CHECKOUT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/first-answer.md"])
@pytest.mark.slow
def test_the_commands_run(nsvqa, tmp_path, page):
    (tmp_path / "neuro_sym_vqa").symlink_to(CHECKOUT / "neuro_sym_vqa")
    lines = [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("nsvqa ")]
    assert lines
    for line in lines:
        words = shlex.split(line, comments=True)[1:]
        outcome = nsvqa(*words, *(sets(*TINY) if words[0] == "train" else ()))
        if promised := re.search(r"# prints (\w+)", line):
            assert outcome.out.split()[-1] == promised[1]


@pytest.mark.parametrize(
    "page", ["docs/api.md", "docs/checking.md", "docs/worlds.md", "docs/collections.md", "docs/language.md"]
)
def test_the_python_examples_run(tmp_path, monkeypatch, capsys, page):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(blocks(page, "python"))
    exec(code, {})
    assert capsys.readouterr().out.split() == re.findall(r"# (\w+)$", code, re.MULTILINE)


def test_the_api_page_names_the_whole_public_api():
    page = (CHECKOUT / "docs/api.md").read_text()
    public = [name for module in (neuro_sym_vqa, nn, testing) for name in module.__all__]
    assert [name for name in public if not re.search(rf"`{name}\b", page)] == []


def test_the_toolkit_has_the_names_that_the_api_page_shows():
    rows = re.findall(r"^\| `toolkit\.(\w+)` \|(.*)", (CHECKOUT / "docs/api.md").read_text(), re.MULTILINE)
    assert len(rows) == len([*Path(toolkit.__file__).parent.glob("[!_]*.py")])
    for subject, names in rows:
        module = importlib.import_module(f"{toolkit.__name__}.{subject}")
        assert [name for name in re.findall(r"`(\w+)`", names) if not hasattr(module, name)] == []


def test_the_command_reference_is_current():
    assert runpy.run_path(CHECKOUT / "docs/write_commands.py")["page"]() == (CHECKOUT / "docs/commands.md").read_text()


def test_the_architecture_page_names_every_part_of_the_core():
    page, core = (CHECKOUT / "docs/architecture.md").read_text(), CHECKOUT / "neuro_sym_vqa"
    parts = [path.name for path in core.glob("[!_]*.py")] + [path.parent.name for path in core.glob("*/__init__.py")]
    assert [part for part in parts if f"`{part}`" not in page] == []


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.slow
def test_every_command_in_the_docs_parses():
    faults, count = [], 0
    for page in [*PAGES, CHECKOUT / "CHANGELOG.md"]:
        text = page.read_text().replace("\\\n", " ")
        code = "\n".join(map("".join, re.findall(r"```\w*\n(.*?)```|^(    .*?)$", text, re.DOTALL | re.MULTILINE)))
        for line in re.findall(r"^ *nsvqa (.*)", code, re.MULTILINE) + re.findall(r"`nsvqa ([^`]* --[^`]*)`", text):
            command, words, count = get_command(make_app()), shlex.split(line, comments=True), count + 1
            while hasattr(command, "commands") and words and words[0] in command.commands:
                command = command.commands[words.pop(0)]
            known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
            unknown = {word.partition("=")[0] for word in words if word.startswith("--")} - known - {"--help"}
            if unknown or (hasattr(command, "commands") and words and not words[0].startswith("--")):
                faults.append((page.name, line))
    assert (faults, count > 50) == ([], True)
