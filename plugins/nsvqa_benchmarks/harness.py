"""The base class for the tables of VLMEvalKit and lmms-eval, which hold any benchmark with its pictures inside."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from neuro_sym_vqa import NsvqaError, Program, Question
from neuro_sym_vqa.toolkit.datasets import Metric
from nsvqa_benchmarks.benchmark import Answered, Benchmark
from nsvqa_benchmarks.catalogue import MMBENCH, POPE, UNKNOWN, Task
from nsvqa_benchmarks.rows import Row, as_question, with_copies_linked

_MAX_NAME_LENGTH = 60  # characters of a picture's file name

Extractor = Callable[[], None]
"""Saves a picture that lies inside a table, and perhaps its neighbours too."""


class PackedPictures:
    """The pictures inside a data set's tables. Each is written to a temporary folder when it is first needed."""

    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._extractors: dict[str, Extractor | None] = {}

    @cached_property
    def _folder(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="nsvqa-")

    def add(self, key: Hashable, wanted_name: str, extractor: Extractor | None) -> str:
        """Register the picture that `key` identifies, and return a unique file name like `wanted_name`.

        A key that is known keeps its name. A picture without an extractor stays absent.
        """
        if key not in self._names:
            stem = re.sub(r"[^\w-]", "_", re.sub(r"\.(jpg|png)$", "", wanted_name))[-_MAX_NAME_LENGTH:]
            name = f"{stem}.jpg"
            while name in self._extractors:
                stem += f"_{len(self._names)}"
                name = f"{stem}.jpg"
            self._names[key] = name
            self._extractors[name] = extractor
        return self._names[key]

    def path(self, name: str) -> Path | None:
        """Return where the picture of this name will be written, or None if it is not registered."""
        return Path(self._folder.name, name) if name in self._extractors else None

    def unpack(self, path: Path) -> None:
        """Write the picture at a path that `path` gave, unless it exists. Any other path is left alone."""
        if (extractor := self._extractors.get(path.name)) and path == self.path(path.name) and not path.exists():
            extractor()

    def save(self, key: Hashable, content: bytes) -> None:
        """Write a picture's bytes, unless its file exists. Extractors call this."""
        path = Path(self._folder.name, self._names[key])
        if path.exists():
            return
        try:
            path.write_bytes(content)
        except OSError as error:
            path.unlink(missing_ok=True)
            raise NsvqaError(
                f"Cannot unpack pictures into {path.parent}: {error.strerror}. Set TMPDIR to a folder with more room."
            ) from None


class Harness(Benchmark):
    """A benchmark in an evaluation harness's tables. A subclass implements `task` and `rows`."""

    def __init__(self, root: Path, files: Mapping[str, Path]) -> None:
        super().__init__(root, files)
        self.packed = PackedPictures()
        self._questions: dict[Path, list[Question]] = {}

    def task(self, file: Path) -> Task:
        """Return the benchmark that a split's file holds."""
        raise NotImplementedError

    def rows(self, file: Path) -> Iterator[Row]:
        """Yield a split's rows, and register their pictures with `packed`."""
        raise NotImplementedError

    def read(self, file: Path) -> list[Question]:
        """Return the questions in a split's file. They are read only once."""
        if file not in self._questions:
            task = self.task(file)
            questions = [as_question(row, index, task) for index, row in enumerate(self.rows(file))]
            self._questions[file] = with_copies_linked(questions, task)
        return self._questions[file]

    def score(self, question: Question, answer: str) -> float:
        """Score an answer by its benchmark's metric, or else as `Folder` does."""
        task: Task = (question.labels or {}).get("task", UNKNOWN)
        return (task.score or super().score)(question, answer)

    def _read_split(self, split: str) -> list[Question] | None:
        """Return the split's own questions, or None if the user's questions took their place."""
        return self._questions.get(self.questions_file(split))

    def metric(self, split: str) -> Metric:
        """Return the split's metric, with every reason why its score may not be the official one."""
        if not (questions := self._read_split(split)):
            return Metric()
        task = self.task(self.files[split])
        caveats = [task.metric.caveat, *self.caveats(split)]
        if task is MMBENCH and not any(question.copy_of for question in questions):
            caveats.append("The file has no circular copies, so this is not MMBench's official CircularEval.")
        if task is POPE and any("," in (question.labels or {})["part"] for question in questions):
            caveats.append("A question that several parts share counts once here. Cite the figures of each part.")
        return task.metric._replace(caveat=" ".join(filter(None, caveats)) or None)

    def caveats(self, split: str) -> list[str]:
        """Return further reasons why a score on this split is not the official one."""
        return []

    def measures(self, split: str, answered: Answered) -> Mapping[str, float]:
        """Return the benchmark's own figures besides accuracy, if it has any."""
        measure = self.task(self.files[split]).measures if self._read_split(split) else None
        return measure(answered) if measure else {}

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        """Return the question's categories in its benchmark."""
        return (question.labels or {}).get("kinds", {})

    def packed_path(self, name: str) -> Path | None:
        """Return where `unpack` will write the picture of this name, or None if no table holds it."""
        return self.packed.path(name)

    def unpack(self, picture: Path) -> None:
        """Write a packed picture to its path, unless that is done."""
        self.packed.unpack(picture)

    def images(self, split: str) -> Iterable[Path]:
        """Return the split's pictures, which unpacks all of them."""
        questions = self.read(self.files[split]) if split in self.files else []
        names = dict.fromkeys(name for question in questions for name in question.images)
        paths = [path for name in names if (path := self.packed.path(name))]
        for path in paths:
            self.unpack(path)
        return [*filter(Path.exists, paths)] or super().images(split)
