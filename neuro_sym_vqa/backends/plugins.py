"""What a plugin registers, and what it is given when it is loaded or trained.

Every command imports this module before it does anything, so it imports the rest of the core only for type checkers.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

from neuro_sym_vqa import defaults
from neuro_sym_vqa.errors import unknown_name

if TYPE_CHECKING:
    from PIL.Image import Image

    from neuro_sym_vqa.answering.photo_guesses import Recognise
    from neuro_sym_vqa.backends.protocols import Detector, QuestionParser, Reasoner
    from neuro_sym_vqa.backends.registry import Registry
    from neuro_sym_vqa.datasets.dataset import Dataset
    from neuro_sym_vqa.datasets.folder import Folder
    from neuro_sym_vqa.programs.question import Question
    from neuro_sym_vqa.scene.graph import SceneGraph
    from neuro_sym_vqa.scene.vocabulary import Vocabulary

_SETTING = re.compile(r"(.*),\s*(\w+)=(.*)", re.DOTALL)


def lazy(name: str) -> Callable[..., Any]:
    """Return a stand-in for the function or class "module:name", which imports it when it is first called."""
    return partial(_call, name)


def resolved(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return what a `lazy` stand-in stands for, so that it can be inspected. Any other function stays itself."""
    return resolve_name(function.args[0]) if isinstance(function, partial) and function.func is _call else function


def _call(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    return resolve_name(name)(*arguments, **keywords)


def _clevr() -> Vocabulary:
    from neuro_sym_vqa.scene.vocabulary import CLEVR

    return CLEVR


@dataclass(frozen=True, kw_only=True)
class LoadOptions:
    source: Path | None = None
    """The PATH of NAME=PATH. None asks for the bundled weights."""
    dataset: Dataset | None = None
    vocabulary: Vocabulary = field(default_factory=_clevr)
    device: str = "auto"
    parser: str = defaults.PARSER
    """NAME, NAME=PATH or NAME=PATH,key=value, for a reasoner that runs programs."""
    on_parser_loaded: Callable[[QuestionParser], None] | None = None
    """Tells the caller that the reasoner uses a parser, which can then be given all of the questions ahead."""
    registry: Registry | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    """The rest of NAME=PATH,key=value."""
    value: str = ""
    """PATH as it was written, for a plugin that takes a URL."""

    def given(self, source: Path | str | None, keys: Sequence[str] = ()) -> LoadOptions:
        """For a plugin that has these `keys`, from all that follows NAME=. A path may itself have commas in it."""
        text, settings = str(source or ""), {}
        while keys and (match := _SETTING.fullmatch(text)) and not os.path.exists(text):  # noqa: PTH110
            if match[2] not in keys:
                raise unknown_name("option", match[2], keys)
            text, settings[match[2]] = match[1], match[3]
        return replace(self, source=Path(text).expanduser() if text else None, settings=settings, value=text)

    @property
    def plugins(self) -> Registry:
        """The caller's registry, for a plugin that builds on others."""
        from neuro_sym_vqa.backends.registry import Registry

        return self.registry or Registry()

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", self.source and Path(self.source))  # it may come as text


@dataclass(frozen=True)
class DetectedScenes:
    """A detector's scenes, to train on in place of the true ones."""

    key: str
    """Changes when the detector does."""
    detect: Callable[[Dataset], Mapping[str, SceneGraph]]


@dataclass(frozen=True, kw_only=True)
class TrainingJob:
    out: Path
    """The run's folder."""
    datasets: tuple[Dataset, ...] = ()
    vocabulary: Vocabulary = field(default_factory=_clevr)
    config: str | None = None
    """A file, or the name of a shipped config."""
    overrides: tuple[str, ...] = ()
    """Changes to the config, each as KEY=VALUE."""
    start_from: Path | None = None
    """Weights to begin with."""
    detected: DetectedScenes | None = None
    resume: bool = False
    max_minutes: float | None = None
    limit: int | None = None
    seed: int = 0
    device: str = "auto"
    generate: Callable[..., Any] | None = None
    """Makes a network's training set where there are no `datasets`. `train` supplies a format's."""
    learnt_from: str | None = None
    """Fingerprints of the pictures in `datasets` and of those behind `start_from`, which `Run` stores."""


@dataclass(frozen=True)
class FormatPlugin:
    name: str
    summary: str
    open: Callable[[Path], Folder | None]
    """None for a folder that is not in this format. It is tried on every folder, so it must be quick."""
    generate: Callable[..., Any] | None = None
    """Makes a network's training set where there is no data, from a `DataConfig`, a `Codebook` and a limit."""
    submission: Callable[[Sequence[tuple[Question, str | None]]], str] | None = None
    """The text of the file that the benchmark's own scorer takes, for `predict --format`."""
    open_file: Callable[[Path], Folder | None] | None = None
    """As `open`, for one file that has its pictures inside and is given as `--data` or as `--questions`."""


@dataclass(frozen=True)
class CommandPlugin:
    name: str
    """It may be under `generate` or `export`, as "generate scenes" is."""
    load: Callable[[], Any]
    """Gives a function for typer, or a `typer.Typer` that has commands of its own."""
    checks: Mapping[str, Callable[[], str]] = field(default_factory=dict)
    """For `nsvqa doctor`, by title."""
    summary: str = ""
    """For `nsvqa --help`, which otherwise loads the command for its docstring."""


@dataclass(frozen=True)
class ParserPlugin:
    name: str
    summary: str
    load: Callable[[LoadOptions], QuestionParser]
    settings: tuple[str, ...] = ()
    """The keys that it takes, as NAME=PATH,key=value."""


@dataclass(frozen=True)
class DetectorPlugin:
    name: str
    summary: str
    load: Callable[[LoadOptions], Detector]
    train: Callable[[TrainingJob], None] | None = None
    fingerprint: Callable[[LoadOptions], str] | None = None
    """Gives text that changes whenever the detections would. With it, detections are cached."""
    reads_pictures: bool = True
    """False if the detector needs only a picture's name."""
    check: Callable[[], str] | None = None
    """For `nsvqa doctor`: describes the install, or raises `NsvqaError`."""
    recognise: Recognise | None = None
    """For a detector whose scenes have `embedded_by`: matches any word to them, for guesses. It may take `device`."""
    knows: Callable[[Image], bool] | None = None
    """Whether a picture is of the kind that it was trained on, however that was altered."""
    settings: tuple[str, ...] = ()
    """The keys that it takes, as NAME=PATH,key=value, besides the `threshold` and `calibration` that all take."""


@dataclass(frozen=True)
class ReasonerPlugin:
    name: str
    summary: str
    load: Callable[[LoadOptions], Reasoner]
    train: Callable[[TrainingJob], None] | None = None
    needs: Literal["scene", "picture", "nothing"] = "scene"
    """One that needs no scene runs without a detector, and gets empty scenes. A picture's path is `Question.image`."""
    uses_image: bool = False
    """Besides the scene, it gets the picture's path as `Question.image`, or None where there is no picture."""
    settings: tuple[str, ...] = ()
    """The keys that it takes, as NAME=PATH,key=value."""
    several_pictures: bool = False
    """It looks at all of `Question.images`. Otherwise a question about several pictures is declined for it."""
