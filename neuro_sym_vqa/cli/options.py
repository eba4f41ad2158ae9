"""Typer annotations for the options that several commands take, and functions that open what they name."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from typer import Option

from neuro_sym_vqa.backends.devices import choose_device
from neuro_sym_vqa.datasets.dataset import SAMPLE_ROOT, Dataset
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.vocabulary_file import read_vocabulary


def _checked_device(name: str) -> str:
    """Return the name, or raise `NsvqaError` for an unusable device. "auto" and "cpu" need no import of torch."""
    if name not in ("auto", "cpu"):
        choose_device(name)
    return name


Data = Annotated[
    Path | None,
    Option(metavar="ROOT", help="A data set's folder, or its Parquet or TSV file. Default: the bundled sample."),
]
Split = Annotated[
    str | None, Option(metavar="NAME", help="The data set's split, such as train. Default: val, or its only split.")
]
Questions = Annotated[
    Path | None,
    Option(metavar="FILE", help="Questions to use instead of the split's, as JSON, JSON Lines, CSV, .xlsx or Parquet."),
]
VocabularyFile = Annotated[
    Path | None,
    Option(
        "--vocabulary",
        metavar="FILE",
        help="A YAML file of the classes, attributes and relations. "
        "Default: the data set's vocabulary.yaml, or else the words in its scenes.",
    ),
]
DETECTOR_DEFAULT_HELP = "Default: gt, which gives the true scenes, or photo for photographs that have none."
DetectorByData = Annotated[
    str | None, Option(metavar="NAME[=PATH]", help=f"What finds the objects. {DETECTOR_DEFAULT_HELP}")
]
DetectorByPicture = Annotated[
    str | None,
    Option(
        metavar="NAME[=PATH]",
        help="What finds the objects; see `nsvqa plugins`. Default: mmdet, or photo for a photograph.",
    ),
]
ReasonerName = Annotated[
    str,
    Option(
        metavar="NAME[=PATH]", help="What answers the questions; see `nsvqa plugins`. PATH is a run or a checkpoint."
    ),
]
ParserName = Annotated[
    str,
    Option(
        metavar="NAME[=PATH]",
        help="What turns English into programs for rules and hybrid: grammar, or openai=URL,model=NAME.",
    ),
]
Limit = Annotated[int | None, Option(min=1, metavar="N", help="Use only the first N questions or pictures.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, metavar="N", help="The seed for all random numbers.")]
Device = Annotated[
    str, Option(metavar="auto|cpu|cuda|mps", callback=_checked_device, help="The device on which neural networks run.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace an existing file even if it is not an earlier output of nsvqa.")
]
Config = Annotated[str | None, Option(metavar="FILE", help="A config file, or the name of a bundled config.")]
Overrides = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Override a config value, as in training.steps=100. May be repeated."),
]
Index = Annotated[
    Path | None,
    Option(metavar="DIR", help="Where the folder's detected scenes are stored. Default: in the user's data folder."),
]
Exclude = Annotated[
    list[str] | None,
    Option(metavar="PATTERN", help="Skip the files and subfolders that match this pattern. May be repeated."),
]
RulesFile = Annotated[
    Path | None, Option("--rules", metavar="FILE", help="A YAML file of named rules, definitions and zones.")
]
Rate = Annotated[float | None, Option(metavar="N", help="For a video: how many frames to read per second. Default: 2.")]
Export = Annotated[
    Path | None,
    Option(
        metavar="DIR", help="Copy the pictures that match (find) or fail (check), with their boxes, to a new data set."
    ),
]
Project = Annotated[
    Path | None,
    Option(
        metavar="FOLDER", help="Where the workbench keeps your work. Default: `workbench` in the user's data folder."
    ),
]


def default_project(shared: bool = False) -> Path:
    """Return the workbench's default folder. A server that others can reach (`shared`) has a separate one."""
    return user_data_path("nsvqa") / ("shared-workbench" if shared else "workbench")


def vocabulary_in(file: Path | None) -> Vocabulary | None:
    """Return the vocabulary in the file that `--vocabulary` names, or None without one."""
    return read_vocabulary(file) if file else None


def open_data(root: Path | None, split: str | None, questions: Path | None, vocabulary: Path | None) -> Dataset:
    """Open the data set that `--data`, `--split`, `--questions` and `--vocabulary` name.

    With only a question file, pictures are sought beside it. With neither a root nor that, the bundled sample is used.
    """
    if root is None and questions is None:
        log.info("No --data given, so this uses the sample that comes with nsvqa.")
    elif root is None and questions is not None:
        root = questions.resolve().parent
        root = root.parent if root.name == "questions" else root
    return Dataset(root or SAMPLE_ROOT, split, questions=questions, vocabulary=vocabulary_in(vocabulary))
