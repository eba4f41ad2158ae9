"""`nsvqa index`, `nsvqa find`, and `nsvqa ask` on a folder."""

import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, csv_rows, record_output
from neuro_sym_vqa.cli.terminal import note, say, show_table
from neuro_sym_vqa.cli.video import find_in_video
from neuro_sym_vqa.collection.export import check_export_folder
from neuro_sym_vqa.collection.scene_source import Source
from neuro_sym_vqa.collection.video import check_rate, is_video
from neuro_sym_vqa.defaults import PARSER
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.presentation.drawings import contact_sheet
from neuro_sym_vqa.presentation.tables import Table, percent
from neuro_sym_vqa.scene.pictures import PICTURE_SUFFIXES, save_picture

if TYPE_CHECKING:
    from pandas import DataFrame

    from neuro_sym_vqa.collection.collection import Collection

_DRAWN, _LISTED, _SUMMED = 30, 50, 12

Folder = Annotated[Path, Argument(help="Of pictures, with its subfolders; for --detector gt, a data set.")]
Detector = Annotated[
    str | None, Option(metavar="NAME[=PATH]", help="Default: that of its latest index, or the one that suits it.")
]


def opened(
    folder: Path,
    detector: str | None,
    index: Path | None,
    split: str | None,
    exclude: list[str] | None,
    device: str,
    parser: str = PARSER,
) -> "Collection":
    from neuro_sym_vqa.collection.collection import Collection

    return Collection(folder, detector, index=index, split=split, exclude=exclude or (), parser=parser, device=device)


def index(
    folder: Folder,
    detector: Detector = None,
    index: o.Index = None,
    split: o.Split = None,
    workers: Annotated[int | None, Option(min=1, metavar="N", help="Default: what the cores and memory allow.")] = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Read on this Ray cluster.")] = None,
    again: Annotated[bool, Option("--again", help="Also read what an earlier detector did, or failed to.")] = False,
    prune: Annotated[bool, Option("--prune", help="Delete the scenes of missing and excluded pictures.")] = False,
    exclude: Annotated[
        list[str] | None,
        Option(metavar="PATTERN", help="Leave these files or folders out, also of later searches. May be repeated."),
    ] = None,
    device: o.Device = "auto",
) -> None:
    """Read every picture of a folder once, and later only the new and changed ones."""
    collection = opened(folder, detector, index, split, exclude, device)
    done = collection.update(workers=workers, ray=ray, again=again, prune=prune, exclude=exclude)
    note(
        f"Pictures: {done.pictures:,} indexed, {done.read:,} read now, {done.gone:,} missing. Index: {collection.index}"
    )


def find(
    folder: Annotated[Path, Argument(help="Of pictures, with its subfolders; a data set; or a video.")],
    query: Annotated[
        str, Argument(help='A description, such as "two people and no dog", a statement, a question or a program.')
    ],
    top: Annotated[int | None, Option(min=1, metavar="N", help="The N likeliest, however unlikely.")] = None,
    draw: Annotated[Path | None, Option(metavar="FILE", help=f"Draw the first {_DRAWN}, with what matched.")] = None,
    export: o.Export = None,
    rate: o.Rate = None,
    detector: Detector = None,
    index: o.Index = None,
    split: o.Split = None,
    exclude: o.Exclude = None,
    parser: o.ParserName = PARSER,
    device: o.Device = "auto",
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each.")] = False,
    null: Annotated[bool, Option("--null", "-0", help="End each path with NUL, for xargs -0.")] = False,
    overwrite: o.Overwrite = False,
) -> None:
    """Print the pictures of which something holds, the likeliest first."""
    if is_video(folder):
        if draw or export or index or split or exclude or null:
            raise NsvqaError("A video takes no --draw, --export, --index, --split, --exclude or --null. Leave it out.")
        return find_in_video(Source(folder, detector, rate=rate, device=device), query, top, parser, as_json)
    check_rate(folder, rate)
    check_export_folder(export)
    collection = opened(folder, detector, index, split, exclude, device, parser)
    if draw and draw.suffix.lower() not in PICTURE_SUFFIXES:
        raise NsvqaError(f"{draw} is not a picture's name. End it with .png or .jpg.")
    check_outputs([draw], collection.files().values() if draw else (), overwrite)
    if not detector:
        note(f"Detector: {collection.detector}. For a data set's true boxes, pass --detector gt.")
    found = collection.find(query, top)
    _show_reading(found, query)
    if draw:
        first = found.head(_DRAWN)
        matches = collection.matches(query, [*first["image"]])
        save_picture(
            contact_sheet([(Path(row.image), row.probability, *next(matches)) for row in first.itertuples()]), draw
        )
        record_output(draw)
    if export:
        collection.export([*found["image"]], export)
    for image, chance, holds, warning in found.itertuples(index=False):
        if as_json:
            fields = {"image": image, "probability": round(chance, 4), "holds": bool(holds), "warning": warning}
            print(json.dumps(fields))
        elif sys.stdout.isatty() or ("\n" in image and not null):
            say(image)
        else:
            sys.stdout.buffer.write(os.fsencode(image) + (b"\0" if null else b"\n"))
    sys.stdout.flush()
    among = f"these {len(found):,}" if top else f"{len(collection.scenes.paths):,}"
    note(f"It holds of {found['holds'].sum():,} of {among} pictures.")


def _show_reading(frame: "DataFrame", text: str) -> None:
    note(f"Read as: {frame.attrs['read_as']}.")
    if frame.attrs["program"] and not is_program(text):
        note(f"Program: {frame.attrs['program']}")
    if frame.attrs["note"]:
        note(f"Note: {frame.attrs['note']}.")


def ask_all(collection: "Collection", question: str, as_json: bool, table: Path | None, overwrite: bool) -> None:
    check_format(table, ".csv")
    check_outputs([table], (), overwrite)
    frame = collection.ask(question)
    rows: list[dict[str, Any]] = frame.round({"probability": 4}).to_dict("records")
    _show_reading(frame, question)
    with csv_rows(table, [*frame.columns]) as write:
        for row in rows:
            write(row)
    if as_json:
        sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)
        return
    listed = [] if table else rows[: _LISTED if sys.stdout.isatty() else None]
    if listed:
        cells = [
            [
                r["image"],
                r["answer"] or f"No answer: {r['reason']}",
                percent(r["probability"] if r["answer"] else None, 0) + " (see the warning)" * bool(r["warning"]),
            ]
            for r in listed
        ]
        title = f"The first {len(listed)}; --csv writes them all" if len(listed) < len(rows) else question
        show_table(Table(title, ["Picture", "Answer", "Probability"], cells, (0, 1)))
    counts = Counter(row["answer"] or "No answer" for row in rows).most_common()
    counts = counts[:_SUMMED] + [("Others", sum(n for _, n in counts[_SUMMED:]))] * bool(counts[_SUMMED:])
    show_table(
        Table("Summary", ["Answer", "Pictures", "Share"], [[a, f"{n:,}", percent(n / len(rows))] for a, n in counts])
    )
