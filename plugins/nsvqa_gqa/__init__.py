"""The data format `gqa`: the GQA benchmark's files (Hudson and Manning, 2019). Start with `folder`.

- `folder`: finding the files of each split.
- `graphs`, `questions`: the readers for scene graphs and for questions.
- `programs`: translating GQA's programs into nsvqa's.
- `scores`: GQA's question types and its metrics besides accuracy.
- `submission`: the prediction file for GQA's official scorer.
"""

from collections.abc import Callable

from neuro_sym_vqa import FormatPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    """Register the format `gqa`."""
    open_gqa = lazy("nsvqa_gqa.folder:open_gqa")
    submission = lazy("nsvqa_gqa.submission:format_submission")
    summary = "GQA's questions and scene graphs, as its archives unpack"
    register(FormatPlugin("gqa", summary, open_gqa, submission=submission))
