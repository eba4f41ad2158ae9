"""Following a page of the manual as a reader would, and comparing the output with what the page shows.

In a `console` block, a line that starts with "$ " is a command, and the lines after it are its output. There, "..."
stands for any text. A block with a `title` is a file that the reader is told to save.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from scenery import CHECKOUT

MANUAL = CHECKOUT / "docs"
PROGRESS_LINE = re.compile(r"^.* \[\d+:\d+.*\]\n", re.MULTILINE)  # On a slow machine, any command may log these.
END_OF_COMMAND = "@@ exit status"
# A block after this comment shows figures that depend on the processor, so its numbers are not compared.
NUMBERS_VARY = "<!-- The numbers vary from machine to machine. -->\n"


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def transcript(page):
    """Return each command of a page, with the output that is shown and whether its numbers vary."""
    steps = []
    for note, block in re.findall(rf"({NUMBERS_VARY})?```console\n(.*?)```", page.read_text(), re.DOTALL):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = step.partition("\n")
            steps.append((command, shown, bool(note)))
    return steps


def run_commands(commands, folder, programs=None):
    """Run commands in one shell, in a folder that looks like a clone. Return each one's output and exit status."""
    for name in ("examples", "neuro_sym_vqa"):
        if not (folder / name).exists():
            (folder / name).symlink_to(CHECKOUT / name)
    script = "".join(f'{command}\necho "{END_OF_COMMAND} $?"\n' for command in commands)
    path = f"{programs or Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"}
    with (folder / ".output").open("w+") as output:  # With a pipe, a server that was left running would block this.
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        subprocess.run(["bash", "-c", script], cwd=folder, env=environment, check=True, **streams)
        output.seek(0)
        printed = PROGRESS_LINE.sub("", output.read())
    return [(text, int(status)) for text, status in re.findall(rf"(.*?){END_OF_COMMAND} (\d+)\n", printed, re.DOTALL)]


def save_files(page, folder):
    for name, content in re.findall(r'```\w+ title="(.*?)"\n(.*?)```', page.read_text(), re.DOTALL):
        (folder / name).write_text(content)


def agrees(shown, printed, numbers_vary):
    """Return whether the printed text is what is shown, apart from its spacing and what "..." leaves out."""
    if numbers_vary:
        shown, printed = (re.sub(r"[-+]?\d+([.,]\d+)*|─+", "#", text) for text in (shown, printed))
    pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("..."))
    return bool(re.fullmatch(".*".join(pieces), " ".join(printed.split())))


def assert_page_is_true(page, folder, shorten=lambda command: command, programs=None):
    """Run a page's commands, each changed by `shorten`, and assert that they print what the page shows."""
    save_files(page, folder)
    steps = transcript(page)
    outcomes = run_commands([shorten(command) for command, _, _ in steps], folder, programs)
    for (command, shown, numbers_vary), (printed, status) in zip(steps, outcomes, strict=True):
        assert agrees(shown, printed, numbers_vary), f"$ {command}\n{printed}\nThe page shows:\n{shown}"
        # A failed rule and a question without an answer have the status 1.
        assert status == 0 or (status == 1 and re.search("^(Failures|No answer)", printed, re.MULTILINE)), printed
