"""Data set formats for public benchmarks. Each reads the official download, and scores as the official scorer does.

Read `benchmark.py`, their base class, first, and then `tallyqa.py`, which is a short example.

- `vqa.py`, `tallyqa.py`, `daquar_cocoqa.py`, `pope.py`, `vsr.py` and `genome.py`: each benchmark's own files.
- `vlmevalkit.py` and `parquet.py`: the tables of the evaluation harnesses VLMEvalKit and lmms-eval.
- `harness.py`, `rows.py` and `catalogue.py`: what those two have in common, and the benchmarks known in them.
- `shards.py`: finding the Parquet files of a data set from the Hugging Face hub.
- `metrics.py` and `wups.py`: official metrics.
"""

from collections.abc import Callable
from typing import Any

from neuro_sym_vqa import FormatPlugin, hookimpl, lazy


def _lazy_function(name: str) -> Callable[..., Any]:
    """Return the function "module:name" of this package, without importing its module until it is called."""
    return lazy(f"{__name__}.{name}")


@hookimpl
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    """Register every format of this package."""
    register(
        FormatPlugin(
            "vqa",
            "VQA v2, and HowMany-QA inside it",
            _lazy_function("vqa:open_vqa"),
            submission=_lazy_function("vqa:submission"),
        )
    )
    register(FormatPlugin("tallyqa", "TallyQA's counts, simple and complex", _lazy_function("tallyqa:open_tally")))
    register(
        FormatPlugin(
            "daquar",
            "DAQUAR's questions about rooms",
            _lazy_function("daquar_cocoqa:open_daquar"),
            submission=_lazy_function("daquar_cocoqa:submission"),
        )
    )
    register(FormatPlugin("cocoqa", "Toronto COCO-QA", _lazy_function("daquar_cocoqa:open_coco_qa")))
    register(
        FormatPlugin(
            "pope",
            "POPE's questions on what is there",
            _lazy_function("pope:open_pope"),
            submission=_lazy_function("pope:submission"),
        )
    )
    register(FormatPlugin("vsr", "Visual Spatial Reasoning", _lazy_function("vsr:open_vsr")))
    summary = "VLMEvalKit's TSV files, with their pictures inside"
    register(
        FormatPlugin(
            "vlmevalkit",
            summary,
            _lazy_function("vlmevalkit:open_tables"),
            open_file=_lazy_function("vlmevalkit:open_table"),
        )
    )
    summary = "The Parquet files that lmms-eval downloads, with their pictures inside"
    register(
        FormatPlugin(
            "lmms-eval", summary, _lazy_function("parquet:open_shards"), open_file=_lazy_function("parquet:open_shard")
        )
    )
    register(FormatPlugin("genome", "Visual Genome's graphs and questions", _lazy_function("genome:open_genome")))
