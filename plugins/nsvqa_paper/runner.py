"""Training and scoring the rows of each experiment. Finished runs are reused, and interrupted ones are resumed."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from neuro_sym_vqa import Dataset, NsvqaError, Vocabulary, evaluate, train
from neuro_sym_vqa.toolkit.commands import Result, Table
from neuro_sym_vqa.toolkit.files import log, read_json, run_in_parallel, unknown_name_error, write_json
from neuro_sym_vqa.toolkit.models import LAST
from nsvqa_paper.experiments import PARTS, Recipe, Row
from nsvqa_paper.tables import write_results

_BUDGET_FILE = "budget.json"
_VERSION_1_MINUTES = 20  # what a budget of version 1 has where the user named no time
_RELATION_NETWORK_PARTS = ("table", "network", "additions")


class Budget(msgspec.Struct, kw_only=True):
    """The options that an output folder was started with. They are stored there, so that all its runs are comparable.

    Each data set in `data` and `pictures` is written as "ROOT SPLIT". A folder of version 1 holds only Table 1.
    """

    minutes: float | None = None
    config: str | None = None
    overrides: list[str] = []
    data: list[str] = []
    machine: str = "cpu"
    pictures: list[str] = []
    version: int = 2


class _Run(NamedTuple):
    """One training run: a row with one seed."""

    folder: Path
    row: Row
    recipe: Recipe
    data: list[str]
    seed: int


def reproduce(
    out: Path, test_data: Dataset, budget: Budget, parts: Sequence[str], seeds: int | None, jobs: int, device: str
) -> Iterator[Table]:
    """Train and score the parts, and yield each one's table as it is ready.

    Args:
        out: The folder for the runs, tables and charts.
        test_data: The data set to score on.
        budget: The user's training options.
        parts: Keys of `PARTS`. If it is empty, every part that there is data for is run.
        seeds: The number of runs for each row, or None for the recipe's.
        jobs: The number of runs to train in parallel.
        device: The name of the device to run on.
    """
    evaluate(test_data, reasoner="rn", limit=1, device=device)  # fail now, not after the first row has trained
    names = _select_parts(parts, budget)
    budget = _check_and_store_budget(budget, out / _BUDGET_FILE)
    if budget.version == 1 and set(parts) - {"table"}:
        raise NsvqaError(f"{out} holds Table 1 alone, on the default network. Name another --out for the other parts.")
    for name in names if budget.version > 1 else ["table"]:
        part = PARTS[name]
        recipe = _recipe_for(name, budget)
        folder = out if name == "table" else out / name
        data = budget.pictures if part.on_pictures else budget.data
        runs = [
            _Run(folder / f"{row.folder}-seed{seed}", row, recipe, data, seed)
            for seed in range(seeds or recipe.seeds)
            for row in part.rows
        ]
        # Rows that are given equal time must not compete for it.
        workers = 1 if recipe.minutes and not budget.minutes else jobs
        run_in_parallel([partial(_train, run, test_data.vocabulary, device) for run in runs], workers)
        results: dict[Row, list[Result]] = {row: [] for row in part.rows}
        for run in runs:
            results[run.row].append(_score(run, part.on_pictures, test_data, device))
        yield write_results(out, name, results, {run.row: run.folder for run in runs})


def _select_parts(parts: Sequence[str], budget: Budget) -> list[str]:
    """Return the names of the parts to run. Raises `NsvqaError` if one is unknown or lacks its pictures."""
    for name in parts:
        if name not in PARTS:
            raise unknown_name_error("part", name, PARTS)
        if PARTS[name].on_pictures and not budget.pictures:
            raise NsvqaError(f"The part {name!r} trains on pictures. Pass --pictures ROOT.")
    if not (parts or budget.pictures):
        log.info("No --pictures given, so the baselines on pixels and the detector are left out.")
    return list(parts) or [name for name, part in PARTS.items() if budget.pictures or not part.on_pictures]


def _check_and_store_budget(budget: Budget, file: Path) -> Budget:
    """Return the budget to run with, after checking that it matches the one in `file`, and store it there.

    The one change that is allowed is adding pictures to a folder that had none. A file of version 1 is left as it is.
    """
    stored: Budget = read_json(file, Budget) if file.exists() else budget
    if stored.version == 1:
        budget = msgspec.structs.replace(budget, minutes=budget.minutes or _VERSION_1_MINUTES, machine="cpu", version=1)
    if msgspec.structs.replace(stored, pictures=stored.pictures or budget.pictures) != budget:
        raise NsvqaError(f"{file.parent} was started with other options (see {file.name}). Use them, or another --out.")
    if budget.version > 1:
        write_json(file, msgspec.to_builtins(budget))
    return budget


def _recipe_for(name: str, budget: Budget) -> Recipe:
    """Return a part's recipe with the user's options applied.

    The user's config and `model.` overrides are for the Relation Network, so they apply only to its parts. Other
    overrides apply to every reasoner, but not to the detector.
    """
    recipe = PARTS[name].recipes[budget.machine]
    is_relation_network = name in _RELATION_NETWORK_PARTS
    if budget.version == 1 or (is_relation_network and budget.config):
        recipe = Recipe(budget.config, seeds=recipe.seeds)
    steps_key = "steps" if name == "detector" else "training.steps"
    overrides = [f"{steps_key}={recipe.steps}"] if recipe.steps else []
    overrides += recipe.overrides
    if is_relation_network:
        overrides += budget.overrides
    elif name != "detector":
        overrides += [override for override in budget.overrides if not override.startswith("model.")]
    return recipe._replace(minutes=budget.minutes or recipe.minutes, overrides=tuple(overrides))


def _train(run: _Run, vocabulary: Vocabulary, device: str) -> None:
    """Train one run, or resume it if it has a checkpoint."""
    log.info("Row %r, seed %d", run.row.name, run.seed)
    is_detector = run.row.plugin == "mmdet"
    train(
        run.folder,
        reasoner=None if is_detector else run.row.plugin,
        detector=run.row.plugin if is_detector else None,
        data=[Dataset(*root_and_split.rsplit(" ", 1)) for root_and_split in run.data],
        config=run.recipe.config,
        overrides=[*run.recipe.overrides, *run.row.overrides],
        resume=(run.folder / LAST).exists(),
        max_minutes=run.recipe.minutes,
        seed=run.seed,
        vocabulary=vocabulary,
        device=device,
    )


def _score(run: _Run, on_pictures: bool, data: Dataset, device: str) -> Result:
    """Evaluate a finished run.

    A detector is paired with the bundled `rn_paper`. A reasoner is paired with the bundled detector if `on_pictures`,
    and otherwise gets the true scenes.
    """
    trained = f"{run.row.plugin}={run.folder}"
    if run.row.plugin == "mmdet":
        return evaluate(data, trained, "rn_paper", device=device)
    return evaluate(data, "mmdet" if on_pictures else "gt", trained, device=device)
