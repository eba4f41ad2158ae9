"""The reasoner `vlm`: a local vision-language model, which answers from the picture itself. Read `model` first.

It is named as `vlm=MODEL,prompt=TEXT,max_tokens=N`, where MODEL is a folder or a name on the Hugging Face hub.

- `model`: the reasoner, and the loading of its model.
- `chat`: batched inference for chat models such as SmolVLM.
- `blip`: batched inference for BLIP-VQA.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from neuro_sym_vqa import LoadOptions, NsvqaError, ReasonerPlugin, hookimpl

if TYPE_CHECKING:
    from neuro_sym_vqa import Reasoner

DEFAULT_MODEL = "HuggingFaceTB/SmolVLM-500M-Instruct"

_DEFAULT_MAX_TOKENS = 8  # of a reply


def _load(options: LoadOptions) -> "Reasoner":
    from nsvqa_vlm.model import VisionLanguageModel

    max_tokens = options.settings.get("max_tokens", str(_DEFAULT_MAX_TOKENS))
    if not max_tokens.isdecimal() or int(max_tokens) == 0:
        raise NsvqaError(f"max_tokens must be a whole number from 1, not {max_tokens!r}.")
    name = options.source.as_posix() if options.source else DEFAULT_MODEL
    return VisionLanguageModel(name, options.device, options.settings.get("prompt"), int(max_tokens))


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    """Register `vlm`."""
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
