"""`nsvqa train`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.training import entry


def train(
    reasoner: Annotated[
        str | None, Option(metavar="NAME[=PATH]", help="The reasoner; PATH starts from weights.")
    ] = None,
    detector: Annotated[
        str | None,
        Option(metavar="NAME[=PATH]", help="The detector; with --reasoner, whose scenes to train on."),
    ] = None,
    data: Annotated[
        list[Path] | None,
        Option(metavar="ROOT", help="May be repeated. Without it, a reasoner generates its own."),
    ] = None,
    split: Annotated[str, Option(metavar="NAME", help="The split to learn from.")] = "train",
    questions: o.Questions = None,
    config: o.Config = None,
    overrides: o.Overrides = None,
    out: Annotated[Path | None, Option(metavar="RUN", help="The run's folder. Default: runs/NAME.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run in --out.")] = False,
    max_minutes: Annotated[float | None, Option(metavar="M", help="Fit the schedule to this time.")] = None,
    vocabulary: o.VocabularyFile = None,
    limit: o.Limit = None,
    seed: o.Seed = 0,
    device: o.Device = "auto",
) -> None:
    """Train a reasoner or a detector."""
    if questions and len(data or ()) != 1:
        raise NsvqaError("--questions needs exactly one --data, which holds their scenes.")
    name, words = split_spec(reasoner or detector or "")[0], o.vocabulary_in(vocabulary)
    out = out or Path("runs") / name
    try:
        entry.train(
            out,
            reasoner=reasoner,
            detector=detector,
            data=[Dataset(root, split, questions=questions, vocabulary=words) for root in data or ()],
            config=config,
            overrides=overrides or (),
            resume=resume,
            max_minutes=max_minutes,
            limit=limit,
            seed=seed,
            vocabulary=words,
            device=device,
        )
    except KeyboardInterrupt:
        if out.exists():
            log.info("Interrupted. Run the same command with --resume to go on from the last checkpoint.")
        raise
    log.info("Done. Use it with --%s %s=%s", "reasoner" if reasoner else "detector", name, out)
