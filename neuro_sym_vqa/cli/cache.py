"""`nsvqa cache`"""

from typing import Annotated, Literal

from typer import Argument, Option

from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.terminal import say, show_json
from neuro_sym_vqa.storage import cache as store


def cache(
    action: Annotated[Literal["show", "clear"], Argument(help="`show`, or `clear` to empty it.")] = "show",
    clear: Annotated[bool, Option("--clear", help="The same as `clear`.")] = False,
    json: o.Json = False,
) -> None:
    """Show or clear the stored detections and encoded training sets."""
    if clear or action == "clear":
        store.clear()
    held = {str(kind): store.entries(kind) for kind in store.KINDS}
    usage = {kind: {"entries": len(found), "bytes": sum(e.size for e in found)} for kind, found in held.items()}
    if json:
        show_json({"folder": str(store.cache_folder()), "limit_bytes": store.limit_bytes(), **usage})
        return
    say(f"{store.cache_folder()}, limited to {store.limit_bytes() / 1e6:,.0f} MB")
    for kind, used in usage.items():
        say(f"  {kind}: {used['entries']:,} entries, {used['bytes'] / 1e6:,.1f} MB")
