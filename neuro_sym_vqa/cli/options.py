"""The options that commands share."""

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
    if name not in ("auto", "cpu"):
        choose_device(name)
    return name


Data = Annotated[
    Path | None, Option(metavar="ROOT", help="A data set's folder, or its Parquet or TSV file. Default: the sample.")
]
Split = Annotated[str | None, Option(metavar="NAME", help="Default: val, or the only one there is.")]
Questions = Annotated[
    Path | None,
    Option(metavar="FILE", help="JSON, JSON Lines, CSV, .xlsx or Parquet, in place of the split's own questions."),
]
VocabularyFile = Annotated[
    Path | None,
    Option("--vocabulary", metavar="FILE", help="Default: the data set's vocabulary.yaml, or read off its scenes."),
]
BY_DATA = "Default: gt; for photographs without true scenes, photo."
DetectorByData = Annotated[str | None, Option(metavar="NAME[=PATH]", help=f"The detector. {BY_DATA}")]
DetectorByPicture = Annotated[
    str | None, Option(metavar="NAME[=PATH]", help="The detector. Default: mmdet, or photo for a photograph.")
]
ReasonerName = Annotated[str, Option(metavar="NAME[=PATH]", help="The reasoner, and its checkpoint.")]
ParserName = Annotated[
    str,
    Option(metavar="NAME[=PATH]", help="What reads questions for rules and hybrid: grammar, or openai=URL,model=NAME."),
]
Limit = Annotated[int | None, Option(min=1, metavar="N", help="Use only the first N questions or pictures.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, metavar="N", help="Seeds everything that is random.")]
Device = Annotated[str, Option(metavar="auto|cpu|cuda|mps", callback=_checked_device, help="Where networks run.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a file that is not an earlier output of nsvqa.")]
Config = Annotated[str | None, Option(metavar="FILE", help="A config file, or the name of a shipped one.")]
Overrides = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one config value.")]
Index = Annotated[Path | None, Option(metavar="DIR", help="The index. Default: one in the user's data folder.")]
Exclude = Annotated[
    list[str] | None, Option(metavar="PATTERN", help="Leave out these files or folders of a folder. May be repeated.")
]
RulesFile = Annotated[
    Path | None, Option("--rules", metavar="FILE", help="Named rules, definitions and zones, in YAML.")
]
Rate = Annotated[float | None, Option(metavar="N", help="For a video: the frames to read of each second. Default: 2.")]
Export = Annotated[
    Path | None, Option(metavar="DIR", help="Write the selected pictures, with their boxes, as a new data set.")
]
Project = Annotated[
    Path | None, Option(metavar="FOLDER", help="The workbench's work. Default: `workbench` in the user's data folder.")
]


def default_project(shared: bool = False) -> Path:
    return user_data_path("nsvqa") / ("shared-workbench" if shared else "workbench")


def vocabulary_in(file: Path | None) -> Vocabulary | None:
    return read_vocabulary(file) if file else None


def open_data(root: Path | None, split: str | None, questions: Path | None, vocabulary: Path | None) -> Dataset:
    """The data set that the options name. Questions alone find their pictures beside their own file."""
    if root is None and questions is None:
        log.info("No --data given, so this uses the sample that comes with nsvqa.")
    elif root is None and questions is not None:
        root = questions.resolve().parent
        root = root.parent if root.name == "questions" else root
    return Dataset(root or SAMPLE_ROOT, split, questions=questions, vocabulary=vocabulary_in(vocabulary))
