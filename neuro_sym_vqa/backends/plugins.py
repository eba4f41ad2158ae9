"""The records that a plugin registers, and the arguments that it receives when it is loaded or trained.

Every command imports this module at start-up, so the rest of the core is imported only for type checkers.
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
from neuro_sym_vqa.errors import unknown_name_error

if TYPE_CHECKING:
    from PIL.Image import Image

    from neuro_sym_vqa.answering.photo_guesses import Recogniser
    from neuro_sym_vqa.backends.protocols import Detector, QuestionParser, Reasoner
    from neuro_sym_vqa.backends.registry import Registry
    from neuro_sym_vqa.datasets.dataset import Dataset
    from neuro_sym_vqa.datasets.folder import Folder
    from neuro_sym_vqa.programs.question import Question
    from neuro_sym_vqa.scene.graph import SceneGraph
    from neuro_sym_vqa.scene.vocabulary import Vocabulary

_LAST_SETTING = re.compile(r"(.*),\s*(\w+)=(.*)", re.DOTALL)


def lazy(name: str) -> Callable[..., Any]:
    """Return a callable that imports a function or class when it is first called, and then calls it.

    Hooks run on every command, so use this for `load`, `open` and the like to keep heavy imports out of them. It does
    not suit a command's `load`, which must return the command's function and not call it.

    Args:
        name: The function or class, as "package.module:name".

    Returns:
        A callable that passes all its arguments on.
    """
    return partial(_import_and_call, name)


def resolve_lazy(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the target of a `lazy` callable, so that it can be inspected. Any other function is returned as it is."""
    if isinstance(function, partial) and function.func is _import_and_call:
        return resolve_name(function.args[0])
    return function


def _import_and_call(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    return resolve_name(name)(*arguments, **keywords)


def _clevr_vocabulary() -> Vocabulary:
    from neuro_sym_vqa.scene.vocabulary import CLEVR

    return CLEVR


@dataclass(frozen=True, kw_only=True)
class LoadOptions:
    """The argument of a detector's, parser's or reasoner's `load`.

    A user names a plugin as `NAME`, `NAME=PATH` or `NAME=PATH,key=value`. `source`, `value` and `settings` hold the
    parts of that text.

    Attributes:
        source: The PATH of `NAME=PATH`, with `~` expanded. None asks for the plugin's default, such as its bundled
            weights.
        dataset: The data set in use, if there is one.
        vocabulary: The names, attribute values and relations that scenes and questions use. The default is CLEVR's.
            A reasoner is loaded again, with a larger vocabulary, if the scenes bring new words.
        device: "auto", "cpu", "cuda" or "mps". Pass it to `choose_device`.
        parser: The question parser for a reasoner that runs programs, as `NAME`, `NAME=PATH` or `NAME=PATH,key=value`.
        on_parser_loaded: Called with each parser that the reasoner loads, so that the caller can give that parser a
            whole batch of questions in advance. `interpreter` calls it, so a plugin rarely needs to.
        registry: The caller's registry, or None for the installed plugins. Read it through `plugins`.
        settings: The `key=value` pairs of `NAME=PATH,key=value`, as text. The plugin declares the allowed keys in its
            record's `settings`.
        value: PATH exactly as it was written, for a plugin that takes a URL or a model's name there.
    """

    source: Path | None = None
    dataset: Dataset | None = None
    vocabulary: Vocabulary = field(default_factory=_clevr_vocabulary)
    device: str = "auto"
    parser: str = defaults.PARSER
    on_parser_loaded: Callable[[QuestionParser], None] | None = None
    registry: Registry | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    value: str = ""

    def given(self, source: Path | str | None, keys: Sequence[str] = ()) -> LoadOptions:
        """Return a copy whose `source`, `value` and `settings` are parsed from the text after `NAME=`.

        Settings are split off from the end. That stops at a path that exists, so a path may contain commas.

        Args:
            source: The text after `NAME=`, such as "runs/mine,threshold=0.4".
            keys: The settings that the plugin takes. Without any, the whole text is the path.

        Returns:
            The new options.

        Raises:
            NsvqaError: A setting is not among `keys`.
        """
        text = str(source or "")
        settings = {}
        while keys and (match := _LAST_SETTING.fullmatch(text)) and not os.path.exists(text):  # noqa: PTH110
            text, key, value = match.groups()
            if key not in keys:
                raise unknown_name_error("option", key, keys)
            settings[key] = value
        return replace(self, source=Path(text).expanduser() if text else None, settings=settings, value=text)

    @property
    def plugins(self) -> Registry:
        """The caller's registry, or else that of the installed plugins. It is for a plugin that builds on others."""
        from neuro_sym_vqa.backends.registry import Registry

        return self.registry or Registry()

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", self.source and Path(self.source))  # a caller may pass a string


@dataclass(frozen=True)
class DetectedScenes:
    """A source of detected scenes, for training a reasoner on them in place of the ground truth.

    Attributes:
        key: A cache key that changes whenever the detector does.
        detect: Returns the detected scenes of a data set's pictures, by picture name.
    """

    key: str
    detect: Callable[[Dataset], Mapping[str, SceneGraph]]


@dataclass(frozen=True, kw_only=True)
class TrainingJob:
    """The argument of a plugin's `train`: everything that `nsvqa train` or `train` was asked to do.

    Attributes:
        out: The run's folder. `train` has created and locked it before it calls the plugin.
        datasets: The data to learn from. If it is empty, a reasoner generates its own.
        vocabulary: The names, attribute values and relations of all the data sets together.
        config: A config file, or the name of a shipped config. None means the plugin's default.
        overrides: Changes to the config, each as `KEY=VALUE`. `apply_overrides` applies them.
        start_from: The weights to start from, which are the PATH of `NAME=PATH`.
        detected: For a reasoner, a detector's scenes to train on in place of the ground truth. Its `detect(dataset)`
            returns the scenes by picture name, and its `key` changes whenever the detector does.
        resume: Whether to continue the run in `out` from its last checkpoint.
        max_minutes: If set, the schedule is fitted to this time and not to a number of steps.
        limit: If set, the most training examples to use.
        seed: The seed for initial weights and batches.
        device: "auto", "cpu", "cuda" or "mps".
        generate: Makes a network's training set when there are no `datasets`. `train` takes it from the first format
            that has one; see `FormatPlugin.generate`.
        learnt_from: Packed fingerprints of the pictures in `datasets`, and of those that `start_from` was trained on.
            `Run` stores them in each checkpoint, so that evaluation can leave those pictures out.
    """

    out: Path
    datasets: tuple[Dataset, ...] = ()
    vocabulary: Vocabulary = field(default_factory=_clevr_vocabulary)
    config: str | None = None
    overrides: tuple[str, ...] = ()
    start_from: Path | None = None
    detected: DetectedScenes | None = None
    resume: bool = False
    max_minutes: float | None = None
    limit: int | None = None
    seed: int = 0
    device: str = "auto"
    generate: Callable[..., Any] | None = None
    learnt_from: str | None = None


@dataclass(frozen=True)
class FormatPlugin:
    """A data set format. Register it in the hook `nsvqa_register_formats`.

    The `Folder` that it returns reads the scenes. A `Folder` may also read its own question files (`questions`), and
    add its benchmark's question types (`kinds_of`) and further scores (`measures`). Its `score(question, answer)`,
    from 0 to 1, is the benchmark's metric, and accuracy is the mean of that.

    Attributes:
        name: The format's name, which `predict --format` takes.
        summary: One line for `nsvqa plugins`.
        open: Takes a folder's path, and returns an instance of a `Folder` subclass, or None if the folder is in
            another format. It is tried on every folder, so it must be quick.
        generate: Makes a network's training set when the user gives no data. It takes a `DataConfig`, a `Codebook`
            and a limit, and returns the encoded training and validation sets.
        submission: Takes pairs of a question and its answer, and returns the text of the file that the benchmark's
            own scorer reads. `predict --format` writes that text.
        open_file: Like `open`, but for a single file that holds its pictures, such as a Parquet file. The user gives
            that file as `--data` or as `--questions`.
    """

    name: str
    summary: str
    open: Callable[[Path], Folder | None]
    generate: Callable[..., Any] | None = None
    submission: Callable[[Sequence[tuple[Question, str | None]]], str] | None = None
    open_file: Callable[[Path], Folder | None] | None = None


@dataclass(frozen=True)
class CommandPlugin:
    """A subcommand of `nsvqa`. Register it in the hook `nsvqa_register_commands`.

    Attributes:
        name: The command's name. A name such as "generate scenes" puts it under `generate` or `export`.
        load: Takes no arguments, and returns a function for typer, or a `typer.Typer` with commands of its own. It
            must return the function itself and not a `lazy` wrapper, since typer reads its signature.
        checks: Further lines for `nsvqa doctor`, by title. Each returns a description, or raises `NsvqaError`.
        summary: One line for `nsvqa --help`. Without it, the help must load the command to read its docstring.
    """

    name: str
    load: Callable[[], Any]
    checks: Mapping[str, Callable[[], str]] = field(default_factory=dict)
    summary: str = ""


@dataclass(frozen=True)
class ParserPlugin:
    """A question parser, which turns text into a `Program`. Register it in the hook `nsvqa_register_parsers`.

    Attributes:
        name: The name that `--parser` takes.
        summary: One line for `nsvqa plugins`.
        load: Takes `LoadOptions`, and returns an object whose `parse(text)` returns a `Program` or raises
            `NotUnderstood`. If the object has `prepare(texts)`, that gets each batch of questions in advance.
        settings: The keys that it takes as `NAME=PATH,key=value`. The values arrive in `LoadOptions.settings`.
    """

    name: str
    summary: str
    load: Callable[[LoadOptions], QuestionParser]
    settings: tuple[str, ...] = ()


@dataclass(frozen=True)
class DetectorPlugin:
    """A detector, which turns pictures into scene graphs. Register it in the hook `nsvqa_register_detectors`.

    Attributes:
        name: The name that `--detector` takes.
        summary: One line for `nsvqa plugins`.
        load: Takes `LoadOptions`, and returns a `Detector`.
        train: Takes a `TrainingJob`, and trains the detector. It makes `nsvqa train --detector NAME` work.
        fingerprint: Takes `LoadOptions`, and returns text that changes whenever the detections would, such as a hash
            of the weights. With it, detections are cached, and cached ones are used without loading the detector.
        reads_pictures: False if the detector needs only a picture's name, as one that reads stored results does. It
            then also serves questions whose picture file is absent.
        check: Returns a line for `nsvqa doctor` that describes the install, or raises `NsvqaError`.
        recognise: Open-vocabulary recognition, for guesses about scenes that have embeddings and `embedded_by`. It is
            called as `recognise(scene, kind, words)`. If `kind` is "name" or "value", it returns each object's
            probability of each word, with shape (objects, words). If the scene has an `embedding`, `kind` may also be
            "picture", for which it returns one row. It is passed `device` too if it has such a parameter.
        knows: Takes a PIL image, and returns whether it is of the kind that the detector was trained on, however it
            has been altered. It is used when the detector is chosen by the picture.
        settings: The keys that it takes as `NAME=PATH,key=value`. The values arrive in `LoadOptions.settings`. Every
            detector also takes `threshold` and `calibration`, which the core applies.
    """

    name: str
    summary: str
    load: Callable[[LoadOptions], Detector]
    train: Callable[[TrainingJob], None] | None = None
    fingerprint: Callable[[LoadOptions], str] | None = None
    reads_pictures: bool = True
    check: Callable[[], str] | None = None
    recognise: Recogniser | None = None
    knows: Callable[[Image], bool] | None = None
    settings: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReasonerPlugin:
    """A reasoner, which answers questions. Register it in the hook `nsvqa_register_reasoners`.

    For a network that trains, `neural_plugin` builds this record.

    Attributes:
        name: The name that `--reasoner` takes.
        summary: One line for `nsvqa plugins`.
        load: Takes `LoadOptions`, and returns a `Reasoner`. It is called again if the scenes bring new words.
        train: Takes a `TrainingJob`, and trains the reasoner. It makes `nsvqa train --reasoner NAME` work.
        needs: What it reads besides the question. With "scene", it gets the detector's scene graph. With "picture",
            it gets the picture's path as `Question.image`. With "nothing", it reads only the text. The last two run
            without a detector, and get empty scenes.
        uses_image: Whether a reasoner that needs the scene also gets the picture's path as `Question.image`. That is
            None where there is no picture.
        settings: The keys that it takes as `NAME=PATH,key=value`. The values arrive in `LoadOptions.settings`.
        several_pictures: Whether it reads all of `Question.images`. If not, questions that have `more_images` are
            declined on its behalf, unless it needs "nothing".
    """

    name: str
    summary: str
    load: Callable[[LoadOptions], Reasoner]
    train: Callable[[TrainingJob], None] | None = None
    needs: Literal["scene", "picture", "nothing"] = "scene"
    uses_image: bool = False
    settings: tuple[str, ...] = ()
    several_pictures: bool = False
