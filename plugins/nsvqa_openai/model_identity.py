"""Telling models apart by what a server says of them, in `/models` or else in a completion.

One URL and name can stand for several models in turn: llama.cpp ignores the name, vLLM serves any weights under
`--served-model-name`, and Ollama lets a name be made again.
"""

import json
import re
import time
from typing import Any

UNLISTED = ""
"""The description of a model of which the server says nothing."""

# These change while the model stays the same. vLLM's `permission` has a new id on every call, llama.cpp's `status`
# says whether the model is loaded, and a hosted catalogue revises its prices and its wording.
_IRRELEVANT_FIELDS = {"object", "permission", "status", "pricing", "top_provider", "description", "display_name"}
_CLOCK_TOLERANCE = 60  # seconds
_SNAPSHOT = re.compile(r".*\b20\d\d-?\d\d-?\d\d")  # a name that ends in a date, such as gpt-4o-2024-08-06


def describe_listing(listing: Any, model: str) -> str:
    """Return the stable fields of the model's entry in the response of `/models`, as JSON, or else `UNLISTED`."""
    entries = listing.get("data") if isinstance(listing, dict) else listing
    entries = [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
    named = [entry for entry in entries if _has_name(entry, model)]
    # A server with one model may answer to any name. Azure lists many, but not its deployments.
    candidates = named or (entries if len(entries) == 1 else [])
    if not candidates:
        return UNLISTED
    entry = candidates[0]
    ignored = _IRRELEVANT_FIELDS if _created_dates_the_model(entry) else {*_IRRELEVANT_FIELDS, "created"}
    return json.dumps({field: value for field, value in entry.items() if field not in ignored}, sort_keys=True)


def describe_completion(completion: dict[str, Any], model: str) -> str:
    """Return what a completion says of its model, as JSON, or `UNLISTED` if it only repeats the requested name.

    A dated snapshot is identified by its name alone, since OpenAI's fingerprint differs between its machines.
    """
    name = str(completion.get("model") or model)
    fingerprint = completion.get("system_fingerprint") or None
    if _SNAPSHOT.fullmatch(name):
        fingerprint = None
    elif name == model and not fingerprint:
        return UNLISTED
    return json.dumps({"id": name, "object": "chat.completion", "system_fingerprint": fingerprint}, sort_keys=True)


def name_fixes_weights(description: str, model: str) -> bool:
    """Return whether the name always means the same weights, as in a hosted catalogue, going by the description."""
    entry = json.loads(description)
    if entry.get("object") == "chat.completion":
        return bool(_SNAPSHOT.fullmatch(entry["id"]))
    is_renamed = entry.get("root") not in (None, model)
    return _has_name(entry, model) and not (is_renamed or _is_llama_cpp(entry) or _is_ollama(entry))


def listed_name(description: str) -> str:
    """Return the path of the weights if the server gives it, as vLLM does, and otherwise the model's id."""
    entry = json.loads(description or "{}")
    return str(entry.get("root") or entry.get("id") or "")


def _has_name(entry: dict[str, Any], model: str) -> bool:
    """Return whether the entry is of `model`. Ollama adds ":latest" to a name, and Gemini the prefix "models/"."""
    aliases = entry.get("aliases")
    names = [entry.get("id"), *(aliases if isinstance(aliases, list) else [])]
    return any(
        str(name).lower() in (model.lower(), f"{model.lower()}:latest", f"models/{model.lower()}") for name in names
    )


def _is_ollama(entry: dict[str, Any]) -> bool:
    """Return whether the entry is Ollama's, whose names have a tag and whose owner is the name's namespace."""
    name = str(entry.get("id"))
    return ":" in name and entry.get("owned_by") == (name.split("/")[-2] if "/" in name else "library")


def _is_llama_cpp(entry: dict[str, Any]) -> bool:
    return "meta" in entry or entry.get("owned_by") == "llamacpp"


def _created_dates_the_model(entry: dict[str, Any]) -> bool:
    """Return whether `created` is when the model was made, and not the time of the call or of the server's start."""
    if _is_ollama(entry):
        return True  # There, only `created` changes when a name is given to other weights.
    if _is_llama_cpp(entry) or "root" in entry or entry.get("owned_by") == "vllm":
        return False  # These servers give the time of the call, and describe the weights in other fields.
    created = entry.get("created")
    return not isinstance(created, int | float) or abs(created - time.time()) > _CLOCK_TOLERANCE
