"""A result's provenance: the data, command, version and weights that made it, so that it can be reproduced."""

import shlex
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from neuro_sym_vqa.backends.loaded_detector import LoadedDetector, NullDetector
from neuro_sym_vqa.backends.loaded_reasoner import LoadedReasoner
from neuro_sym_vqa.datasets.dataset import SAMPLE_ROOT, Dataset
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import COMMAND_LINE
from neuro_sym_vqa.storage.files import digest

_FINGERPRINT_DIGITS = 12


def describe_provenance(
    data: Dataset, detection: LoadedDetector, reasoning: LoadedReasoner, limit: int | None
) -> dict[str, str]:
    """Return one side's provenance, as texts for the user.

    `limit` is the number of questions that were read, or None if that is all of them.
    """
    weights = [_reasoner_weights(reasoning, data, limit)]
    if not isinstance(detection, NullDetector) and (detection.key or detection.options.source):
        weights.insert(0, _detector_weights(detection))
    summaries = {detection.plugin.name: detection.plugin.summary, reasoning.plugin.name: reasoning.plugin.summary}
    return {
        "data": "the sample that comes with nsvqa" if data.root == SAMPLE_ROOT else str(data.root),
        "split": data.split,
        "questions": data.origin,
        **({"limit": f"the first {limit:,} questions"} if limit else {}),
        "command": shlex.join(COMMAND_LINE or ["python", *sys.argv]),
        "version": f"nsvqa {version('neuro-sym-vqa')}",
        "weights": "; ".join(weights),
        "summary": " ".join(f"{name}: {summary.rstrip('.')}." for name, summary in summaries.items() if summary),
    }


def _detector_weights(detection: LoadedDetector) -> str:
    """Return the detector's name and the source of its weights, with their fingerprint."""
    source = detection.options.source
    if detection.key:
        return f"{detection.plugin.name}: {source or 'default'} ({detection.key[:_FINGERPRINT_DIGITS]})"
    return f"{detection.plugin.name}: {_describe_files(source)}"


def _reasoner_weights(reasoning: LoadedReasoner, data: Dataset, limit: int | None) -> str:
    """Return the reasoner's name and the source of its weights, with its prompts if it uses any."""
    weights = getattr(reasoning.reasoner, "weights", None)
    if not isinstance(weights, str):
        weights = _describe_files(reasoning.options.source)
    if prompt_for := getattr(reasoning.reasoner, "prompt_for", None):
        originals = [question for question in data.questions if not question.copy_of]
        weights += f", asked {_describe_prompts(prompt_for, originals[:limit])}"
    return f"{reasoning.plugin.name}: {weights}"


def _describe_prompts(prompt_for: Callable[[Question], str], questions: Sequence[Question]) -> str:
    """Return the prompt templates that a model gets for these questions. Multiple choice has one of its own."""
    placeholder_choices = sorted({("{option}", "...") if question.choices else () for question in questions})
    prompts = (repr(prompt_for(Question("{question}", choices=choices))) for choices in placeholder_choices)
    return " or ".join(dict.fromkeys(prompts))


def _describe_files(source: Path | None) -> str:
    """Return a path with a fingerprint of its content, since a run's folder keeps its name while it trains."""
    if source is None:
        return "as released"
    files = [source] if source.is_file() else []
    if source.is_dir():
        files = sorted(source.glob("*.safetensors"))
    return f"{source} ({digest(*files)[:_FINGERPRINT_DIGITS]})" if files else str(source)
