"""The commands that work on a folder's index: `nsvqa index`, `nsvqa find`, and `nsvqa ask` on a folder."""

import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, csv_rows, record_output
from neuro_sym_vqa.cli.terminal import note, say, show_table
from neuro_sym_vqa.cli.video import find_in_video
from neuro_sym_vqa.collection.export import check_export_folder
from neuro_sym_vqa.collection.scene_source import SceneSource
from neuro_sym_vqa.collection.video import check_rate, is_video
from neuro_sym_vqa.defaults import PARSER
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.presentation.drawings import contact_sheet
from neuro_sym_vqa.presentation.tables import Table, format_percent
from neuro_sym_vqa.scene.pictures import PICTURE_SUFFIXES, save_picture

if TYPE_CHECKING:
    from pandas import DataFrame

    from neuro_sym_vqa.collection.collection import Collection

_MAX_DRAWN = 30  # pictures on a contact sheet
_MAX_LISTED = 50  # pictures in a table in a terminal
_MAX_SUMMARY_ANSWERS = 12

Folder = Annotated[
    Path, Argument(help="A folder of pictures, including its subfolders. For --detector gt, a data set.")
]
Detector = Annotated[
    str | None,
    Option(
        metavar="NAME[=PATH]",
        help="What finds the objects. Default: that of the folder's latest index, or else one that suits it.",
    ),
]


def open_collection(
    folder: Path,
    detector: str | None,
    index: Path | None,
    split: str | None,
    exclude: list[str] | None,
    device: str,
    parser: str = PARSER,
) -> "Collection":
    """Open the folder as a `Collection`. That class is imported late, since it loads Arrow."""
    from neuro_sym_vqa.collection.collection import Collection

    return Collection(folder, detector, index=index, split=split, exclude=exclude or (), parser=parser, device=device)


def index(
    folder: Folder,
    detector: Detector = None,
    index: options.Index = None,
    split: options.Split = None,
    workers: Annotated[
        int | None,
        Option(min=1, metavar="N", help="The number of worker processes. Default: what the cores and memory allow."),
    ] = None,
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the detector on this Ray cluster: auto, or HOST:PORT.")
    ] = None,
    again: Annotated[
        bool,
        Option("--again", help="Also redo the pictures that failed, or that an earlier revision of the detector read."),
    ] = False,
    prune: Annotated[bool, Option("--prune", help="Delete the scenes of missing and excluded pictures.")] = False,
    exclude: Annotated[
        list[str] | None,
        Option(metavar="PATTERN", help="Skip matching files and subfolders, in later searches too. May be repeated."),
    ] = None,
    device: options.Device = "auto",
) -> None:
    """Detect and store the objects in a folder's pictures, for `find` and `ask`.

    Later runs read only the new and changed pictures.
    """
    collection = open_collection(folder, detector, index, split, exclude, device)
    counts = collection.update(workers=workers, ray=ray, again=again, prune=prune, exclude=exclude)
    note(
        f"Pictures: {counts.pictures:,} indexed, {counts.read:,} read now, {counts.gone:,} missing. "
        f"Index: {collection.index}"
    )


def find(
    folder: Annotated[
        Path, Argument(help="What to search: a folder of pictures with its subfolders, a data set, or a video.")
    ],
    query: Annotated[
        str, Argument(help='A description, such as "two people and no dog", a statement, a question or a program.')
    ],
    top: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Print the N likeliest pictures or frames, even if they do not match."),
    ] = None,
    draw: Annotated[
        Path | None,
        Option(metavar="FILE", help=f"Draw the first {_MAX_DRAWN} results, with what matched."),
    ] = None,
    export: options.Export = None,
    rate: options.Rate = None,
    detector: Detector = None,
    index: options.Index = None,
    split: options.Split = None,
    exclude: options.Exclude = None,
    parser: options.ParserName = PARSER,
    device: options.Device = "auto",
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each result.")] = False,
    null: Annotated[bool, Option("--null", "-0", help="End each path with NUL, for xargs -0.")] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Print the pictures that match a query, the likeliest first. For a video, print the times that match."""
    if is_video(folder):
        if draw or export or index or split or exclude or null:
            raise NsvqaError("A video takes no --draw, --export, --index, --split, --exclude or --null. Leave it out.")
        return find_in_video(SceneSource(folder, detector, rate=rate, device=device), query, top, parser, as_json)
    check_rate(folder, rate)
    check_export_folder(export)
    collection = open_collection(folder, detector, index, split, exclude, device, parser)
    if draw and draw.suffix.lower() not in PICTURE_SUFFIXES:
        raise NsvqaError(f"{draw} is not a picture's name. End it with .png or .jpg.")
    check_outputs([draw], collection.files().values() if draw else (), overwrite)
    if not detector:
        note(f"Detector: {collection.detector}. For a data set's true boxes, pass --detector gt.")
    results = collection.find(query, top)
    _show_reading(results, query)
    if draw:
        first = results.head(_MAX_DRAWN)
        matches = collection.matches(query, [*first["image"]])
        tiles = [(Path(row.image), row.probability, *next(matches)) for row in first.itertuples()]
        save_picture(contact_sheet(tiles), draw)
        record_output(draw)
    if export:
        collection.export([*results["image"]], export)
    for image, probability, holds, warning in results.itertuples(index=False):
        if as_json:
            fields = {"image": image, "probability": round(probability, 4), "holds": bool(holds), "warning": warning}
            print(json.dumps(fields))
        elif sys.stdout.isatty() or ("\n" in image and not null):
            say(image)
        else:
            sys.stdout.buffer.write(os.fsencode(image) + (b"\0" if null else b"\n"))
    sys.stdout.flush()
    among = f"these {len(results):,}" if top else f"{len(collection.scenes.paths):,}"
    note(f"It holds of {results['holds'].sum():,} of {among} pictures.")


def _show_reading(frame: "DataFrame", text: str) -> None:
    """Tell the user how the query was understood, in words and as a program."""
    note(f"Read as: {frame.attrs['read_as']}.")
    if frame.attrs["program"] and not is_program(text):
        note(f"Program: {frame.attrs['program']}")
    if frame.attrs["note"]:
        note(f"Note: {frame.attrs['note']}.")


def ask_of_folder(collection: "Collection", question: str, as_json: bool, table: Path | None, overwrite: bool) -> None:
    """Answer a question about each picture, and print the answers or write them to the CSV file `table`."""
    check_format(table, ".csv")
    check_outputs([table], (), overwrite)
    frame = collection.ask(question)
    rows: list[dict[str, Any]] = frame.round({"probability": 4}).to_dict("records")
    _show_reading(frame, question)
    with csv_rows(table, [*frame.columns]) as write_row:
        for row in rows:
            write_row(row)
    if as_json:
        sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)
        return
    if rows and not table:
        show_table(_answers_table(question, rows, _MAX_LISTED if sys.stdout.isatty() else None))
    show_table(_summary_table(rows))


def _answers_table(question: str, rows: list[dict[str, Any]], limit: int | None) -> Table:
    """Return a table of the first `limit` pictures, each with its answer and that answer's probability."""
    cells = []
    for row in rows[:limit]:
        probability = format_percent(row["probability"] if row["answer"] else None, 0)
        if row["warning"]:
            probability += " (see the warning)"
        cells.append([row["image"], row["answer"] or f"No answer: {row['reason']}", probability])
    title = f"The first {len(cells)}; --csv writes them all" if len(cells) < len(rows) else question
    return Table(title, ["Picture", "Answer", "Probability"], cells, (0, 1))


def _summary_table(rows: list[dict[str, Any]]) -> Table:
    """Return a table of how many pictures have each answer. The rarest answers are counted together."""
    counts = Counter(row["answer"] or "No answer" for row in rows).most_common()
    if rarest := counts[_MAX_SUMMARY_ANSWERS:]:
        counts = [*counts[:_MAX_SUMMARY_ANSWERS], ("Others", sum(count for _, count in rarest))]
    cells = [[answer, f"{count:,}", format_percent(count / len(rows))] for answer, count in counts]
    return Table("Summary", ["Answer", "Pictures", "Share"], cells)
