"""The reasoner and the parser `openai`: a model behind a server with OpenAI's chat API, such as vLLM or Ollama.

Read `model.py` first.

- `settings.py`: the options of `openai=URL,model=NAME`.
- `model.py`: the reasoner, which sends requests in parallel and reuses stored replies.
- `parser.py`: the parser, with `prompts.py`, `glossary.py` and `program_extractor.py`.
- `server.py`, `client.py` and `refusals.py`: HTTP requests, API keys and error responses.
- `completion.py` and `logprobs.py`: reading a reply and its answers' probabilities.
- `store.py`, `reuse.py` and `model_identity.py`: the stored replies, and which model gave them.
"""

from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from neuro_sym_vqa import LoadOptions, NsvqaError, ParserPlugin, ReasonerPlugin, Registry, hookimpl
from nsvqa_openai.settings import KEYS, PARSER_KEYS, Settings, read_settings

if TYPE_CHECKING:
    from nsvqa_openai.model import ServedModel
    from nsvqa_openai.parser import ServedParser

# A run has one registry, but a parser for each reasoner and vocabulary. With a model each, `reuse=never` would
# start afresh for every one of them, and they would read a question differently.
_PARSING_MODELS: "WeakKeyDictionary[Registry, dict[Settings, ServedModel]]" = WeakKeyDictionary()


def _served_model(settings: Settings) -> "ServedModel":
    """Return a `ServedModel`, or raise `NsvqaError` if the `openai` library is not installed."""
    if not find_spec("openai"):
        raise NsvqaError('A served model needs its client. In nsvqa\'s folder, run: pip install ".[openai]"')
    from nsvqa_openai.model import ServedModel

    return ServedModel(settings)


def _load_reasoner(options: LoadOptions) -> "ServedModel":
    return _served_model(read_settings(options))


def _load_parser(options: LoadOptions) -> "ServedParser":
    settings = read_settings(options, "parser")
    models = _PARSING_MODELS.setdefault(options.plugins, {})
    if settings not in models:
        models[settings] = _served_model(settings)
    from nsvqa_openai.parser import ServedParser

    return ServedParser(models[settings], options.vocabulary)


@hookimpl
def nsvqa_register_parsers(register: Callable[[ParserPlugin], None]) -> None:
    """Register the parser `openai`."""
    summary = "A model behind an OpenAI-compatible server writes the program"
    register(ParserPlugin("openai", summary, _load_parser, settings=PARSER_KEYS))


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    """Register the reasoner `openai`."""
    register(
        ReasonerPlugin(
            "openai",
            "A model behind an OpenAI-compatible server",
            _load_reasoner,
            needs="picture",
            settings=KEYS,
            several_pictures=True,
        )
    )
