"""Formats of public benchmarks. Each reads its official download, and scores as its official scorer does."""

from collections.abc import Callable
from typing import Any

from neuro_sym_vqa import FormatPlugin, hookimpl, lazy


def _in(name: str) -> Callable[..., Any]:
    return lazy(f"{__name__}.{name}")


@hookimpl
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    register(
        FormatPlugin("vqa", "VQA v2, and HowMany-QA inside it", _in("vqa:open_vqa"), submission=_in("vqa:submission"))
    )
    register(FormatPlugin("tallyqa", "TallyQA's counts, simple and complex", _in("tallyqa:open_tally")))
    register(
        FormatPlugin(
            "daquar",
            "DAQUAR's questions about rooms",
            _in("daquar_cocoqa:open_daquar"),
            submission=_in("daquar_cocoqa:submission"),
        )
    )
    register(FormatPlugin("cocoqa", "Toronto COCO-QA", _in("daquar_cocoqa:open_coco_qa")))
    register(
        FormatPlugin(
            "pope", "POPE's questions on what is there", _in("pope:open_pope"), submission=_in("pope:submission")
        )
    )
    register(FormatPlugin("vsr", "Visual Spatial Reasoning", _in("vsr:open_vsr")))
    summary = "VLMEvalKit's TSV files, with their pictures inside"
    register(FormatPlugin("vlmevalkit", summary, _in("vlmevalkit:open_tables"), open_file=_in("vlmevalkit:open_table")))
    summary = "The Parquet files that lmms-eval downloads, with their pictures inside"
    register(FormatPlugin("lmms-eval", summary, _in("parquet:open_shards"), open_file=_in("parquet:open_shard")))
    register(FormatPlugin("genome", "Visual Genome's graphs and questions", _in("genome:open_genome")))
