"""What made a result, so that any copy of it can be traced and made again."""

import shlex
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from neuro_sym_vqa.backends.loaded_detector import Detection, NoDetection
from neuro_sym_vqa.backends.loaded_reasoner import Reasoning
from neuro_sym_vqa.datasets.dataset import SAMPLE_ROOT, Dataset
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import COMMAND
from neuro_sym_vqa.storage.files import digest

_SHORT = 12  # digits of a fingerprint


def about(data: Dataset, detection: Detection, reasoning: Reasoning, limit: int | None) -> dict[str, str]:
    """`limit` is the number of questions that were read, if the data set has more."""
    sample, detects = data.root == SAMPLE_ROOT, not isinstance(detection, NoDetection)
    own = getattr(reasoning.reasoner, "weights", None)
    weights = [f"{reasoning.plugin.name}: {own if isinstance(own, str) else _files(reasoning.options.source)}"]
    if prompt_for := getattr(reasoning.reasoner, "prompt_for", None):
        weights[0] += f", asked {_prompts(prompt_for, [q for q in data.questions if not q.copy_of][:limit])}"
    if detects and (detection.key or detection.options.source):
        named = f"{detection.options.source or 'default'} ({detection.key[:_SHORT]})" if detection.key else None
        weights.insert(0, f"{detection.plugin.name}: {named or _files(detection.options.source)}")
    stages = {detection.plugin.name: detection.plugin.summary, reasoning.plugin.name: reasoning.plugin.summary}
    return {
        "data": "the sample that comes with nsvqa" if sample else str(data.root),
        "split": data.split,
        "questions": data.origin,
        **({"limit": f"the first {limit:,} questions"} if limit else {}),
        "command": shlex.join(COMMAND or ["python", *sys.argv]),
        "version": f"nsvqa {version('neuro-sym-vqa')}",
        "weights": "; ".join(weights),
        "summary": " ".join(f"{name}: {summary.rstrip('.')}." for name, summary in stages.items() if summary),
    }


def _prompts(prompt_for: Callable[[Question], str], questions: Sequence[Question]) -> str:
    """Return the prompts that a model gets for these questions. One with options has a prompt of its own."""
    kinds = sorted({("{option}", "...") if question.choices else () for question in questions})
    return " or ".join(dict.fromkeys(repr(prompt_for(Question("{question}", choices=own))) for own in kinds))


def _files(source: Path | None) -> str:
    """With a fingerprint of the content, since a run's folder keeps its name while it trains."""
    if source is None:
        return "as released"
    files = sorted(source.glob("*.safetensors")) if source.is_dir() else [source] if source.is_file() else []
    return f"{source} ({digest(*files)[:_SHORT]})" if files else str(source)
