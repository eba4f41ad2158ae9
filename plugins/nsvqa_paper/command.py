"""`nsvqa reproduce`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from neuro_sym_vqa import Dataset
from neuro_sym_vqa.toolkit.commands import note, show_table
from neuro_sym_vqa.toolkit.commands import options as o
from neuro_sym_vqa.toolkit.models import choose_device
from nsvqa_paper import runner
from nsvqa_paper.experiments import PARTS

_ON_A_GPU = 8  # runs side by side, since one uses a small part of a card


def reproduce(
    data: Annotated[Path | None, Option(metavar="ROOT", help="The data set to score on. Default: the sample.")] = None,
    split: o.Split = None,
    train_data: Annotated[
        Path | None, Option(metavar="ROOT", help="Train on its train split. Default: generated questions.")
    ] = None,
    pictures: Annotated[
        list[Path] | None, Option(metavar="ROOT", help="Train pixels and the detector on it. May be repeated.")
    ] = None,
    part: Annotated[list[str] | None, Option(metavar="NAME", help=f"Only {', '.join(PARTS)}. May be repeated.")] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Holds the runs, the tables and charts.")] = Path("runs/paper"),
    budget: Annotated[
        Literal["cpu", "gpu"] | None, Option(help="The widths, steps and seeds. Default: the device's.")
    ] = None,
    max_minutes: Annotated[float | None, Option(metavar="M", help="Time for each run, in place of steps.")] = None,
    seeds: Annotated[int | None, Option(min=1, metavar="N", help="Runs for each row. Default: the budget's.")] = None,
    jobs: Annotated[
        int | None, Option(min=1, metavar="N", help=f"Runs side by side. Default: {_ON_A_GPU} on a GPU, else 1.")
    ] = None,
    config: o.Config = None,
    overrides: o.Overrides = None,
    device: o.Device = "auto",
) -> None:
    """Rerun the paper's experiments, its baselines and its future work. It picks up where it left off."""
    on_gpu = choose_device(device).type == "cuda"
    options = runner.Budget(
        minutes=max_minutes,
        config=config,
        overrides=overrides or [],
        data=_named([train_data] if train_data else []),
        machine=budget or ("gpu" if on_gpu else "cpu"),
        pictures=_named(pictures or []),
    )
    measure_on, jobs = o.open_data(data, split, None, None), jobs or (_ON_A_GPU if on_gpu else 1)
    for table in runner.reproduce(out, measure_on, options, part or [], seeds, jobs, device):
        show_table(table)
    note(f"The tables and charts are in {out}.")


def _named(roots: list[Path]) -> list[str]:
    return [f"{data.root.resolve()} {data.split}" for data in (Dataset(root, "train") for root in roots)]
