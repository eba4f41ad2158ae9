"""The command line of `nsvqa reproduce`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from neuro_sym_vqa import Dataset
from neuro_sym_vqa.toolkit.commands import note, options, show_table
from neuro_sym_vqa.toolkit.models import choose_device
from nsvqa_paper import runner
from nsvqa_paper.experiments import PARTS

_DEFAULT_GPU_JOBS = 8  # runs in parallel, since one run uses only a small part of a GPU


def reproduce(
    data: Annotated[Path | None, Option(metavar="ROOT", help="The data set to score on. Default: the sample.")] = None,
    split: options.Split = None,
    train_data: Annotated[
        Path | None, Option(metavar="ROOT", help="The data set to train on. Default: generated questions.")
    ] = None,
    pictures: Annotated[
        list[Path] | None,
        Option(metavar="ROOT", help="Pictures to train the pixel baselines and the detector on. May be repeated."),
    ] = None,
    part: Annotated[
        list[str] | None, Option(metavar="NAME", help=f"Run only this part: {', '.join(PARTS)}. May be repeated.")
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for runs, tables and charts.")] = Path("runs/paper"),
    budget: Annotated[
        Literal["cpu", "gpu"] | None, Option(help="The preset of widths, steps and seeds. Default: the device's.")
    ] = None,
    max_minutes: Annotated[float | None, Option(metavar="M", help="Time for each run, in place of steps.")] = None,
    seeds: Annotated[int | None, Option(min=1, metavar="N", help="Runs for each row. Default: the budget's.")] = None,
    jobs: Annotated[
        int | None,
        Option(min=1, metavar="N", help=f"Runs side by side. Default: {_DEFAULT_GPU_JOBS} on a GPU, else 1."),
    ] = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
    device: options.Device = "auto",
) -> None:
    """Rerun the paper's experiments, its baselines and its future work. It picks up where it left off."""
    on_gpu = choose_device(device).type == "cuda"
    run_budget = runner.Budget(
        minutes=max_minutes,
        config=config,
        overrides=overrides or [],
        data=_training_splits([train_data] if train_data else []),
        machine=budget or ("gpu" if on_gpu else "cpu"),
        pictures=_training_splits(pictures or []),
    )
    test_data = options.open_data(data, split, None, None)
    jobs = jobs or (_DEFAULT_GPU_JOBS if on_gpu else 1)
    for table in runner.reproduce(out, test_data, run_budget, part or [], seeds, jobs, device):
        show_table(table)
    note(f"The tables and charts are in {out}.")


def _training_splits(roots: list[Path]) -> list[str]:
    """Return each data set's training split in the form that `Budget` stores: "ROOT SPLIT"."""
    datasets = [Dataset(root, "train") for root in roots]
    return [f"{data.root.resolve()} {data.split}" for data in datasets]
