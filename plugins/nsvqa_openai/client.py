"""The HTTP client, set up so that a server is sent only what is meant for it."""

import os
import socket
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import openai

from neuro_sym_vqa import NsvqaError
from nsvqa_openai.settings import Settings

_NO_KEY = "none"  # the client insists on some key
_NEEDED_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}


def read_key(settings: Settings) -> str:
    """Return the API key for this server, or an empty string if it gets none."""
    key = os.environ.get(settings.key_variable, "").strip() if settings.key_variable else ""
    if not (key.isascii() and key.isprintable()):
        raise NsvqaError(f"{settings.key_variable} has a character that no key has. Set it again.")
    return key


def is_local(host: str) -> bool:
    """Return whether `host` is the local machine. That includes 0.0.0.0, which servers print as their address."""
    with suppress(OSError, ValueError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # spells out short forms, such as 127.1
    try:
        address = ip_address(host)
    except ValueError:
        return host.removesuffix(".").rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def make_client(settings: Settings, key: str) -> openai.OpenAI:
    """Return a client that follows no redirect, and uses no proxy for a local server.

    The library adds headers from OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS. They belong to the user's
    account with OpenAI, so any other server gets only the headers that a request needs, and its own key.
    """

    def drop_account_headers(request: Any) -> None:
        for name in set(request.headers) - _NEEDED_HEADERS:
            del request.headers[name]
        request.headers["Authorization"] = f"Bearer {key or _NO_KEY}"

    http_client = openai.DefaultHttpxClient(
        follow_redirects=False,
        trust_env=not is_local(settings.host),
        event_hooks={"request": [] if settings.is_openai else [drop_account_headers]},
    )
    return openai.OpenAI(
        base_url=settings.url,
        api_key=key or _NO_KEY,
        timeout=settings.timeout,
        max_retries=settings.retries,
        http_client=http_client,
    )
