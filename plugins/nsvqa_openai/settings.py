"""The options of `openai=URL,model=NAME`, and their validation."""

import re
from typing import Annotated, Literal, get_args
from urllib.parse import urlsplit

import msgspec

from neuro_sym_vqa import LoadOptions, NsvqaError
from neuro_sym_vqa.toolkit.files import unknown_name_error

_Count = Annotated[int, msgspec.Meta(gt=0)]
_Reuse = Literal["checked", "unchecked", "never"]
_USAGE = "Write openai=http://localhost:8000/v1,model=NAME."
_PROGRAM_TOKENS = 2048  # A program takes about 50, but a model may think first.
_OPENAI_HOST = re.compile(r"([a-z0-9-]+\.)?api\.openai\.com")  # a prefix names a region, as in eu.api.openai.com


class Settings(msgspec.Struct, frozen=True):
    """The server, the model and how to ask it. Each field but `url` is an option of the same name."""

    url: str
    model: str
    prompt: str | None = None
    """A template that contains {question}, or else a text that is put after the question."""
    max_tokens: _Count = 64
    temperature: Annotated[float, msgspec.Meta(ge=0)] | Literal["default"] = 0
    size: Annotated[int, msgspec.Meta(ge=16)] = 1024
    """The most pixels that a picture may have on its longer side."""
    jobs: Annotated[int, msgspec.Meta(gt=0, le=512)] = 8
    """How many requests are sent at once."""
    timeout: Annotated[float, msgspec.Meta(gt=0)] = 120
    """The seconds to wait for one reply."""
    retries: Annotated[int, msgspec.Meta(ge=0)] = 4
    key: str | None = None
    """The environment variable that holds the server's API key."""
    reuse: _Reuse = "checked"
    """Which stored replies are used: those of the model that the server lists, unchecked ones too, or none."""

    @property
    def host(self) -> str:
        """The host name in the URL."""
        return urlsplit(self.url).hostname or ""

    @property
    def is_openai(self) -> bool:
        """Whether the server is OpenAI's own, reached over HTTPS."""
        return urlsplit(self.url).scheme == "https" and bool(_OPENAI_HOST.fullmatch(self.host))

    @property
    def key_variable(self) -> str | None:
        """The variable whose value is sent as the key. Only OpenAI gets one that the user did not name."""
        return self.key or ("OPENAI_API_KEY" if self.is_openai else None)


KEYS = Settings.__struct_fields__[1:]
PARSER_KEYS = tuple(key for key in KEYS if key not in ("prompt", "size"))


def read_settings(options: LoadOptions, role: Literal["reasoner", "parser"] = "reasoner") -> Settings:
    """Return the validated options, or raise `NsvqaError`.

    An error repeats neither the URL nor `key`, since the user may have written an API key there.
    """
    url = options.value.rstrip("/").removesuffix("/chat/completions")
    given = dict[str, object](options.settings)
    try:
        parts = urlsplit(url)
        is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_url = False
    if not (is_url and given.get("model")):
        raise NsvqaError(f"The {role} openai needs a server and a model. {_USAGE}")
    if "api-version=" in parts.query:
        raise NsvqaError("For Azure, write openai=https://RESOURCE.openai.azure.com/openai/v1,model=DEPLOYMENT.")
    if "@" in parts.netloc or parts.query or not re.fullmatch(r"[A-Z_][A-Z0-9_]*", str(given.get("key", "K"))):
        raise NsvqaError(
            "A key on the command line would be in the report. Put it in an environment variable, and add key=VARIABLE."
        )
    if given.get("reuse", "checked") not in get_args(_Reuse):
        raise unknown_name_error("value of reuse", str(given["reuse"]), get_args(_Reuse))
    if role == "parser":
        given.setdefault("max_tokens", _PROGRAM_TOKENS)
    try:
        if given.get("temperature", "default") != "default":
            given["temperature"] = msgspec.convert(given["temperature"], float, strict=False)
        return msgspec.convert({"url": url, **given}, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise NsvqaError(f"Bad option of openai: {error}.") from None
