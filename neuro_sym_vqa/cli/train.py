"""`nsvqa train`: pass the command's options to `neuro_sym_vqa.training`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.cli import options
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.training import entry


def train(
    reasoner: Annotated[
        str | None,
        Option(metavar="NAME[=PATH]", help="The reasoner to train. With PATH, training starts from those weights."),
    ] = None,
    detector: Annotated[
        str | None,
        Option(
            metavar="NAME[=PATH]", help="The detector to train or, with --reasoner, the one whose scenes to train on."
        ),
    ] = None,
    data: Annotated[
        list[Path] | None,
        Option(
            metavar="ROOT",
            help="A data set to train on. May be repeated. Without it, a reasoner trains on generated data.",
        ),
    ] = None,
    split: Annotated[str, Option(metavar="NAME", help="The split to train on.")] = "train",
    questions: options.Questions = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
    out: Annotated[
        Path | None, Option(metavar="RUN", help="The folder for the run's checkpoints and log. Default: runs/NAME.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Continue the run in --out from its last checkpoint.")] = False,
    max_minutes: Annotated[
        float | None, Option(metavar="M", help="Fit the training schedule into this many minutes.")
    ] = None,
    vocabulary: options.VocabularyFile = None,
    limit: options.Limit = None,
    seed: options.Seed = 0,
    device: options.Device = "auto",
) -> None:
    """Train a reasoner or a detector."""
    if questions and len(data or ()) != 1:
        raise NsvqaError("--questions needs exactly one --data, which holds their scenes.")
    name = split_spec(reasoner or detector or "")[0]
    known_vocabulary = options.vocabulary_in(vocabulary)
    out = out or Path("runs") / name
    try:
        entry.train(
            out,
            reasoner=reasoner,
            detector=detector,
            data=[Dataset(root, split, questions=questions, vocabulary=known_vocabulary) for root in data or ()],
            config=config,
            overrides=overrides or (),
            resume=resume,
            max_minutes=max_minutes,
            limit=limit,
            seed=seed,
            vocabulary=known_vocabulary,
            device=device,
        )
    except KeyboardInterrupt:
        if out.exists():
            log.info("Interrupted. Run the same command with --resume to go on from the last checkpoint.")
        raise
    log.info("Done. Use it with --%s %s=%s", "reasoner" if reasoner else "detector", name, out)
