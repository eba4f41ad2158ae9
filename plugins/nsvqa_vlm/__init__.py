"""Reasoner `vlm`: a vision-language model, which answers from the picture itself."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from neuro_sym_vqa import LoadOptions, NsvqaError, ReasonerPlugin, hookimpl

if TYPE_CHECKING:
    from neuro_sym_vqa import Reasoner

DEFAULT = "HuggingFaceTB/SmolVLM-500M-Instruct"

_LONGEST = 8  # tokens of a reply


def _load(options: LoadOptions) -> "Reasoner":
    from nsvqa_vlm.model import VisionLanguageModel

    if not (longest := options.settings.get("max_tokens", str(_LONGEST))).isdecimal() or not int(longest):
        raise NsvqaError(f"max_tokens must be a whole number from 1, not {longest!r}.")
    name = options.source.as_posix() if options.source else DEFAULT
    return VisionLanguageModel(name, options.device, options.settings.get("prompt"), int(longest))


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    register(
        ReasonerPlugin(
            "vlm",
            "A vision-language model; SmolVLM by default",
            _load,
            needs="picture",
            settings=("prompt", "max_tokens"),
            several_pictures=True,
        )
    )
