"""`nsvqa cache`: show the size of the disk cache, or empty it."""

from typing import Annotated, Literal

from typer import Argument, Option

from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.terminal import say, show_json
from neuro_sym_vqa.storage import cache as store


def cache(
    action: Annotated[
        Literal["show", "clear"], Argument(help="`show` prints the cache's folder and size, and `clear` empties it.")
    ] = "show",
    clear: Annotated[bool, Option("--clear", help="Empty the cache, as `nsvqa cache clear` does.")] = False,
    json: options.Json = False,
) -> None:
    """Show or clear the cache of detections and encoded training sets."""
    if clear or action == "clear":
        store.clear()
    entries_by_kind = {str(kind): store.entries(kind) for kind in store.KINDS}
    usage = {
        kind: {"entries": len(entries), "bytes": sum(entry.size for entry in entries)}
        for kind, entries in entries_by_kind.items()
    }
    if json:
        show_json({"folder": str(store.cache_folder()), "limit_bytes": store.limit_bytes(), **usage})
        return
    say(f"{store.cache_folder()}, limited to {store.limit_bytes() / 1e6:,.0f} MB")
    for kind, used in usage.items():
        say(f"  {kind}: {used['entries']:,} entries, {used['bytes'] / 1e6:,.1f} MB")
