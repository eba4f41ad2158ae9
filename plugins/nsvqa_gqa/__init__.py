"""Format `gqa`: photographs, scene graphs and questions, as Hudson and Manning (2019) publish them."""

from collections.abc import Callable

from neuro_sym_vqa import FormatPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    open_gqa, write = lazy("nsvqa_gqa.folder:open_gqa"), lazy("nsvqa_gqa.submission:submission")
    register(
        FormatPlugin("gqa", "GQA's questions and scene graphs, as its archives unpack", open_gqa, submission=write)
    )
