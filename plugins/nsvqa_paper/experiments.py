"""The experiments that `nsvqa reproduce` runs: what each trains, for how long, and what the paper reports."""

import re
from collections.abc import Mapping
from typing import NamedTuple


class Row(NamedTuple):
    """One row of a table: a plugin to train, with its own changes to the config."""

    name: str
    plugin: str
    overrides: tuple[str, ...] = ()
    published: float | None = None
    """The published accuracy in percent, if there is one."""

    @property
    def folder(self) -> str:
        """The name as a folder name: "CNN + LSTM" gives "cnn-lstm"."""
        return re.sub("[^a-z0-9]+", "-", self.name.lower()).strip("-")


class Recipe(NamedTuple):
    """The training budget that all rows of a part have. None leaves a value to the config or the plugin.

    A budget in steps, unlike one in minutes, stays fair when rows run in parallel.
    """

    config: str | None = None
    steps: int | None = None
    minutes: float | None = None
    overrides: tuple[str, ...] = ()
    seeds: int = 1


class Part(NamedTuple):
    """One experiment, which gives one table and one chart."""

    title: str
    rows: tuple[Row, ...]
    recipes: Mapping[str, Recipe]
    """The recipe for "cpu" and that for "gpu"."""
    on_pictures: bool = False
    """Whether it trains on `--pictures` and is scored from pictures, and not on true scenes."""


def _position_row(name: str, published: float | None, positions: str, *model: str) -> Row:
    """Return a row of Table 1: `rn` with this encoding of positions, and any further `model` settings."""
    overrides = tuple(f"model.{setting}" for setting in (f"positions={positions}", *model))
    return Row(name, "rn", overrides, published)


_NARROW = ("model.pair_widths=[96,96,96,96]", "model.question_width=96")
_GROUND = "model.positions=ground"
_MERGED = "data.merge_synonyms=true"
_SLOTS = "model.slots=8"
_POINTERS = "model.pointers=4"

PARTS = {
    "table": Part(
        "Table 1, and aggregation",
        (
            _position_row("one-hot", 89.8, "one_hot"),
            _position_row("buckets of 15", 93.9, "buckets", "bucket=15"),
            _position_row("buckets of 20", 94.5, "buckets", "bucket=20"),
            _position_row("buckets of 30", 93.6, "buckets", "bucket=30"),
            _position_row("enumeration", 93.3, "enumeration"),
            _position_row("ground plane", None, "ground"),
            _position_row("buckets of 20, mean", 92.9, "buckets", "bucket=20", "aggregation=mean"),
            _position_row("buckets of 20, concatenation", None, "buckets", "bucket=20", "aggregation=concatenation"),
        ),
        {"cpu": Recipe("rn_paper_cpu", 20_000, overrides=_NARROW), "gpu": Recipe("rn_paper_gpu", 30_000, seeds=3)},
    ),
    "network": Part(
        "The paper's network, as far as it goes",
        (Row("rn_paper", "rn_paper", published=94.5),),
        {"cpu": Recipe("rn_paper_cpu"), "gpu": Recipe("rn_paper_gpu")},
    ),
    "additions": Part(
        "From the paper's network to our default",
        (
            Row("the paper's network", "rn"),
            Row("+ positions on the ground", "rn", (_GROUND,)),
            Row("+ synonyms merged", "rn", (_GROUND, _MERGED)),
            Row("+ phrase slots, pair order and matches", "rn", (_GROUND, _MERGED, _SLOTS)),
            Row("+ pointers", "rn", (_GROUND, _MERGED, _SLOTS, _POINTERS)),
        ),
        {"cpu": Recipe("rn_paper_cpu", 2000, overrides=_NARROW), "gpu": Recipe("rn_paper_gpu", 5000, seeds=3)},
    ),
    "future": Part(
        "The paper's future work",
        (
            Row("recurrent", "rrn"),
            Row("+ halting when sure", "rrn", ("model.halt_at=0.99",)),
            Row("+ adaptive computation time", "rrn", ("model.ponder_cost=0.01",)),
            Row("+ external memory", "rrn", ("model.memory_slots=8",)),
        ),
        {"cpu": Recipe(None, 2000), "gpu": Recipe("rrn_gpu", 5000, seeds=3)},
    ),
    "pixels": Part(
        "Pixels against objects, on the same pictures and in the same time",
        (
            Row("question only", "lstm", published=46.8),
            Row("CNN + LSTM", "cnn_lstm", published=52.3),
            Row("CNN + LSTM + attention", "cnn_lstm_sa", published=76.6),
            Row("Relation Network on pixels", "rn_pixels", published=95.5),
            Row("the paper's network on objects", "rn_paper", published=94.6),
            Row("our default on objects", "rn"),
        ),
        {"cpu": Recipe(minutes=3), "gpu": Recipe(minutes=30)},
        on_pictures=True,
    ),
    "detector": Part(
        "The paper's detector",
        (Row("Faster R-CNN, 96 classes", "mmdet", published=94.6),),
        {
            "cpu": Recipe("faster_rcnn_r50"),
            "gpu": Recipe("faster_rcnn_r50", 20_000, overrides=("batch_size=8", "crop_size=null")),
        },
        on_pictures=True,
    ),
}
