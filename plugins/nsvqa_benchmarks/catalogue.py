"""The benchmarks that are known in the tables of VLMEvalKit and lmms-eval: how each is recognised and scored."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from neuro_sym_vqa import Question
from neuro_sym_vqa.toolkit.datasets import Metric
from nsvqa_benchmarks import metrics, pope, vqa
from nsvqa_benchmarks.benchmark import Answered


class Task(NamedTuple):
    """A benchmark as a harness ships it. Column names are in the spelling of `Columns.name`."""

    name: str
    """A pattern for its name, in lower-case letters and digits only."""
    metric: Metric = Metric()
    score: Callable[[Question, str], float] | None = None
    """None stands for the default of `Folder`: the right option, or an exact match."""
    measures: Callable[[Answered], Mapping[str, float]] | None = None
    """Computes the benchmark's own figures besides accuracy."""
    columns: tuple[str, ...] = ()
    """A Parquet file that has all these columns is of this benchmark, whatever its name."""
    picture_id: str | None = None
    """The column that is the same in rows that have the same picture."""
    kinds: tuple[str, ...] = ("category",)
    """The columns by which its scores are broken down."""
    premises_hold: bool = True
    """Its questions ask only about objects that are in the picture."""
    numbers_options: bool = False
    """A true answer in digits is the index of an option, counted from 0."""


_VQA_ACCURACY = Metric("VQA accuracy", verbatim=True)
_ANLS = Metric("ANLS", verbatim=True)
_BY_OPTION = Metric(
    caveat="Only an option's letter or its text counts. The official scorer also looks for one in a longer reply, "
    "as the lenient score does."
)

UNKNOWN = Task(
    "",
    Metric(
        caveat="nsvqa does not know this benchmark's official metric, so this is its own, for any file of questions."
    ),
)
POPE = Task(
    "pope",
    pope.METRIC,
    score=pope.score,
    measures=pope.measures,
    columns=("image_source", "category", "question_id"),
    picture_id="image_source",
    premises_hold=False,
)
VQA_V2 = Task(
    "vqav?2",
    vqa.METRIC,
    vqa.score,
    columns=("multiple_choice_answer", "answers", "image_id"),
    picture_id="image_id",
    kinds=("answer_type",),
)
CHARTQA = Task("chartqa", Metric("relaxed accuracy", verbatim=True), metrics.relaxed_accuracy, kinds=("type", "split"))
MMBENCH = Task("mmbench|ccbench", _BY_OPTION, columns=("l2_category", "hint", "source", "a", "b"))
MMMU = Task(
    "mmmu",
    Metric(caveat=f"{_BY_OPTION.caveat} An open answer must match exactly, where that scorer finds it in a sentence."),
    columns=("image_1", "subfield", "topic_difficulty"),
    kinds=("question_type", "topic_difficulty", "split"),
)
MME = Task(
    "mme",
    Metric(caveat="MME's official figures are the perception and cognition scores, and not this accuracy."),
    metrics.mme_accuracy,
    metrics.mme_scores,
    picture_id="question_id",
)
_TASKS = (
    POPE,
    VQA_V2,
    CHARTQA,
    MMBENCH,
    MMMU,
    MME,
    Task("gqa", columns=("imageid", "fullanswer"), kinds=("structural", "semantic")),
    Task("textvqa", _VQA_ACCURACY, metrics.textvqa_accuracy, columns=("ocr_tokens", "set_name"), picture_id="image_id"),
    Task("vizwiz(vqa)?", _VQA_ACCURACY, metrics.textvqa_accuracy, premises_hold=False),
    Task(
        "okvqa",
        _VQA_ACCURACY._replace(caveat="As in lmms-eval, answers are not stemmed. OK-VQA's official ones are."),
        metrics.textvqa_accuracy,
        kinds=("question_type",),
    ),
    Task("docvqa", _ANLS, metrics.anls, columns=("questionid", "docid", "answers"), picture_id="docid"),
    Task("info(graphics?)?vqa", _ANLS, metrics.anls, columns=("questionid", "image_url", "answers")),
    Task(
        "ocrbench",
        Metric(caveat="OCRBench's official score is the number of right answers.", verbatim=True),
        metrics.ocrbench_accuracy,
        kinds=("category", "question_type"),
    ),
    Task("seed(bench)?(img)?", _BY_OPTION, columns=("choice_a", "data_id"), kinds=("category", "data_type")),
    Task("ai2d", _BY_OPTION, numbers_options=True),
    Task(
        "scienceqa(img|full)?",
        _BY_OPTION,
        columns=("choices", "lecture", "solution"),
        kinds=("category", "subject"),
        numbers_options=True,
    ),
    Task("mmstar|realworldqa", _BY_OPTION),
)
_VARIANTS = r"(val|validation|dev|test|train|balanced|instructions|lite|local|en|cn|v11|2014)*"


def recognise(names: Iterable[str], row: Mapping[str, Any]) -> Task:
    """Return the benchmark that a file holds, by one of its rows, or else by the names of the file and its folders."""
    for task in _TASKS:
        if task.columns and row.keys() >= set(task.columns):
            return task
    if row.get("type") in ("human_test", "augmented_test"):
        return CHARTQA
    if re.fullmatch(rf"{re.escape(str(row.get('category')))}/[^/]+\.(png|jpg)", str(row.get("question_id"))):
        return MME
    if row.keys() == {"question", "options", "answer", "image"}:
        names = [*names, "ai2d"]
    # The whole name must match, since MME-RealWorld and OCRBench v2, for example, have metrics of their own.
    spellings = (re.sub("[^a-z0-9]", "", name.lower()) for name in names)
    named = (task for name in spellings for task in _TASKS if re.fullmatch(f"({task.name}){_VARIANTS}", name))
    return next(named, UNKNOWN)
