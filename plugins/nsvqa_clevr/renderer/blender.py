"""Finding Blender, or installing it, and running our worker in it."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from neuro_sym_vqa import NsvqaError

_WORKER = Path(__file__).with_name("blender_worker.py")
_REQUIREMENT = "bpy==4.5.*"
_PYTHON = "3.11"  # the only version that bpy 4.5 is built for
_NEEDS_LIBRARIES = (
    "On Debian or Ubuntu, run: apt install libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1"
)


def _managed_python() -> Path:
    """Return the path of the Python in the environment that `install_blender` makes."""
    folder = platformdirs.user_data_path("nsvqa") / "blender"
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def find_blender() -> str | None:
    """Return the program to render with, or None.

    It is the first of: `$NSVQA_BLENDER`, our own install, `blender` on the PATH, and this Python if it has bpy.
    """
    if named := os.environ.get("NSVQA_BLENDER"):
        return named
    if (_managed_python().parent.parent / "ready").exists() and _managed_python().exists():
        return str(_managed_python())
    return shutil.which("blender") or (sys.executable if importlib.util.find_spec("bpy") else None)


def worker_command(jobs: Path) -> list[str]:
    """Return the command that renders the file `jobs`. Raise NsvqaError if there is no Blender to run."""
    program = find_blender()
    if program is None:
        raise NsvqaError("Rendering needs Blender. Run `nsvqa install-blender`, or set NSVQA_BLENDER.")
    if shutil.which(program) is None:
        raise NsvqaError(f"NSVQA_BLENDER is {program}, which is not a program. Name blender, or a Python.")
    if _is_python(program):
        return [program, "-I", str(_WORKER), str(jobs)]
    quiet = ["--background", "--factory-startup", "--python-exit-code", "1"]
    return [program, *quiet, "--python", str(_WORKER), "--", str(jobs)]


def describe_blender() -> str:
    """Return Blender's version and path, for `nsvqa doctor`. Only rendering needs it, so none is no fault."""
    program = find_blender()
    if program is None:
        return "not installed; only `generate images` needs it (`nsvqa install-blender`)"
    probe = ["-c", "import bpy; print(bpy.app.version_string)"] if _is_python(program) else ["--version"]
    return f"{_run([program, *probe], _NEEDS_LIBRARIES).splitlines()[0]} at {program}"


def _is_python(program: str) -> bool:
    return Path(program).name.lower().startswith("python")


def install_blender() -> Path:
    """Install Blender's Python module unless it is there, and return the Python that has it.

    It gets an environment of its own, since it needs an older numpy.
    """
    python = _managed_python()
    folder = python.parent.parent
    if not ((folder / "ready").exists() and python.exists()):
        is_this_python = sys.version.startswith(f"{_PYTHON}.")
        base = getattr(sys, "_base_executable", sys.executable) if is_this_python else shutil.which(f"python{_PYTHON}")
        if base is None:
            raise NsvqaError(f"bpy needs Python {_PYTHON}. Install that, or put Blender 4.5 on the PATH.")
        _run([base, "-m", "venv", "--clear", str(folder)], "Check that the venv module is installed.")
        _run([str(python), "-m", "pip", "install", _REQUIREMENT], "Put Blender 4.5 on the PATH instead.")
    _run([str(python), "-c", "import bpy"], _NEEDS_LIBRARIES)
    (folder / "ready").touch()
    return python


def _run(command: list[str], advice: str) -> str:
    """Run a command and return its output. If it fails, raise NsvqaError with its last line and `advice`."""
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        cause = (result.stderr.strip() or result.stdout.strip()).rpartition("\n")[2]
        raise NsvqaError(f"Blender is not usable: {cause}\n{advice}")
    return result.stdout
