"""Training and scoring the rows. Finished runs are reused, and interrupted ones resumed."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from neuro_sym_vqa import Dataset, NsvqaError, Vocabulary, evaluate, train
from neuro_sym_vqa.toolkit.commands import Result, Table
from neuro_sym_vqa.toolkit.files import log, read_json, side_by_side, unknown_name, write_json
from neuro_sym_vqa.toolkit.models import LAST
from nsvqa_paper.experiments import PARTS, Recipe, Row
from nsvqa_paper.tables import written

_RECORD = "budget.json"
_FIRST_MINUTES = 20  # what a version 1 record has where no time was named


class Budget(msgspec.Struct, kw_only=True):
    """What a folder's runs were started with. A data set is its root, a space, and its split."""

    minutes: float | None = None
    config: str | None = None
    overrides: list[str] = []
    data: list[str] = []
    machine: str = "cpu"
    pictures: list[str] = []
    version: int = 2


class _Run(NamedTuple):
    folder: Path
    row: Row
    recipe: Recipe
    data: list[str]
    seed: int


def reproduce(
    out: Path, measure_on: Dataset, budget: Budget, parts: Sequence[str], seeds: int | None, jobs: int, device: str
) -> Iterator[Table]:
    """Each part's table, as it is ready. With no `parts`, all that there is data for."""
    evaluate(measure_on, reasoner="rn", limit=1, device=device)  # fail now, not after the first row has trained
    names = _chosen(parts, budget)
    budget = _held_to(budget, out / _RECORD)
    if budget.version == 1 and set(parts) - {"table"}:
        raise NsvqaError(f"{out} holds Table 1 alone, on the default network. Name another --out for the other parts.")
    for name in names if budget.version > 1 else ["table"]:
        part, recipe = PARTS[name], _recipe(name, budget)
        folder, data = out if name == "table" else out / name, budget.pictures if part.on_pictures else budget.data
        runs = [
            _Run(folder / f"{row.folder}-seed{seed}", row, recipe, data, seed)
            for seed in range(seeds or recipe.seeds)
            for row in part.rows
        ]
        # Rows that are given equal time must not compete for it.
        at_once = 1 if recipe.minutes and not budget.minutes else jobs
        side_by_side([partial(_train, run, measure_on.vocabulary, device) for run in runs], at_once)
        results: dict[Row, list[Result]] = {row: [] for row in part.rows}
        for run in runs:
            results[run.row].append(_score(run, part.on_pictures, measure_on, device))
        yield written(out, name, results, {run.row: run.folder for run in runs})


def _chosen(parts: Sequence[str], budget: Budget) -> list[str]:
    for name in parts:
        if name not in PARTS:
            raise unknown_name("part", name, PARTS)
        if PARTS[name].on_pictures and not budget.pictures:
            raise NsvqaError(f"The part {name!r} trains on pictures. Pass --pictures ROOT.")
    if not (parts or budget.pictures):
        log.info("No --pictures given, so the baselines on pixels and the detector are left out.")
    return list(parts) or [name for name, part in PARTS.items() if budget.pictures or not part.on_pictures]


def _held_to(budget: Budget, file: Path) -> Budget:
    """The folder's own budget, which `budget` must be. Pictures may be added to a folder that had none."""
    earlier: Budget = read_json(file, Budget) if file.exists() else budget
    if earlier.version == 1:
        budget = msgspec.structs.replace(budget, minutes=budget.minutes or _FIRST_MINUTES, machine="cpu", version=1)
    if msgspec.structs.replace(earlier, pictures=earlier.pictures or budget.pictures) != budget:
        raise NsvqaError(f"{file.parent} was started with other options (see {file.name}). Use them, or another --out.")
    if budget.version > 1:
        write_json(file, msgspec.to_builtins(budget))
    return budget


def _recipe(name: str, budget: Budget) -> Recipe:
    """The user's config and model keys are those of a Relation Network, and the other keys those of any reasoner."""
    recipe = PARTS[name].recipes[budget.machine]
    relational = name in ("table", "network", "additions")
    if budget.version == 1 or (relational and budget.config):
        recipe = Recipe(budget.config, seeds=recipe.seeds)
    steps = [f"{'' if name == 'detector' else 'training.'}steps={recipe.steps}"] if recipe.steps else []
    own = [key for key in budget.overrides if relational or (name != "detector" and not key.startswith("model."))]
    return recipe._replace(minutes=budget.minutes or recipe.minutes, overrides=(*steps, *recipe.overrides, *own))


def _train(run: _Run, vocabulary: Vocabulary, device: str) -> None:
    log.info("Row %r, seed %d", run.row.name, run.seed)
    train(
        run.folder,
        reasoner=None if run.row.plugin == "mmdet" else run.row.plugin,
        detector="mmdet" if run.row.plugin == "mmdet" else None,
        data=[Dataset(*named.rsplit(" ", 1)) for named in run.data],
        config=run.recipe.config,
        overrides=[*run.recipe.overrides, *run.row.overrides],
        resume=(run.folder / LAST).exists(),
        max_minutes=run.recipe.minutes,
        seed=run.seed,
        vocabulary=vocabulary,
        device=device,
    )


def _score(run: _Run, on_pictures: bool, data: Dataset, device: str) -> Result:
    """On pictures, a trained detector has the bundled `rn_paper` beside it, and a reasoner the bundled detector."""
    trained = f"{run.row.plugin}={run.folder}"
    if run.row.plugin == "mmdet":
        return evaluate(data, trained, "rn_paper", device=device)
    return evaluate(data, "mmdet" if on_pictures else "gt", trained, device=device)
