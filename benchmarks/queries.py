"""Queries over a large index, beside DuckDB: python benchmarks/queries.py COCO WORK boxes|photographs COUNT

COCO is a folder with val pictures and their true boxes. Its scenes, true ones or those of `photo`, are repeated to make
COUNT, each moved by a few pixels. WORK keeps the indexes. Both engines read Parquet files for every query, on as many
threads as OMP_NUM_THREADS says. A time is the least of three.
"""

import subprocess
import sys
import time
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch

import duckdb
import numpy as np
import pyarrow as pa

import neuro_sym_vqa as vqa
from neuro_sym_vqa.collection.files import picture_files_under
from neuro_sym_vqa.collection.indexer import evaluator_key
from neuro_sym_vqa.collection.picture_table import list_pictures
from neuro_sym_vqa.collection.store import Store, read_header, read_pictures, write_pictures

SQL = {
    "exactly two people and no dog": """
        SELECT picture FROM {boxes} WHERE name IN ('person', 'dog') GROUP BY picture
        HAVING count_if(name = 'person') = 2 AND count_if(name = 'dog') = 0""",
    "more chairs than people": """
        SELECT picture FROM {boxes} WHERE name IN ('person', 'chair') GROUP BY picture
        HAVING count_if(name = 'chair') > count_if(name = 'person')""",
    'any(not any(overlap(h, p) > 0.5 for h in objects("handbag")) for p in objects("person"))': """
        SELECT DISTINCT picture FROM {boxes} p WHERE name = 'person' AND NOT EXISTS (
            SELECT 1 FROM {boxes} h WHERE h.picture = p.picture AND h.name = 'handbag'
            AND greatest(0, least(h.x + h.w, p.x + p.w) - greatest(h.x, p.x))
              * greatest(0, least(h.y + h.h, p.y + p.h) - greatest(h.y, p.y)) > 0.5 * h.w * h.h)""",
}
RANKED = ("a red bus", "a cat on a sofa", "a cup left of a laptop", "a person wearing a blue shirt")
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{used.ru_utime + used.ru_stime:.1f} s of the processor, {used.ru_maxrss / 1e6:.2f} GB")"""

data, work, kind, count = vqa.Dataset(sys.argv[1], "val"), Path(sys.argv[2]), sys.argv[3], int(sys.argv[4])
root = work / f"{kind}-{count}"


def real_part():
    """Return the real pictures' one part, and a header that takes it for a detector's work on a plain folder."""
    folder = next(iter(data.images.values())).parent
    source = (data.root, "gt") if kind == "boxes" else (folder, "photo")
    (real := vqa.Collection(*source, index=work / kind, split="val" if kind == "boxes" else None)).update()
    header = read_header(real.index)
    header.folder, header.detector = str((root / "pictures").resolve()), "photo"
    (part,) = Store(real.index, evaluator_key(header.vocabulary)).parts()
    return part, header


def repeated(part, ids, rng):
    """Return the part's scenes and tables, repeated to have these ids. A crowd is left out, as SQL has no unknown."""
    scenes, tables = part.scenes(), part.tables()
    ordinary_rows = np.flatnonzero(~tables["summaries"]["is_unusual"].to_numpy())
    chosen, shifts = rng.choice(ordinary_rows, len(ids)), rng.integers(64, size=len(ids))
    for name, table in tables.items():
        rows = [np.flatnonzero(table["scene"].to_numpy() == scene) for scene in range(len(scenes))]
        numbers = np.arange(len(ids), dtype=np.int32).repeat([len(rows[own]) for own in chosen])
        table = table.take(np.concatenate([rows[own] for own in chosen]))
        changed = {"scene": numbers, "id": ids.take(numbers)}
        changed |= {side: table[side].to_numpy() + shifts[numbers] for side in ("x_min", "y_min") if name == "objects"}
        tables[name] = pa.table({column: changed.get(column, table[column]) for column in table.column_names})
    return scenes.take(chosen).set_column(0, "id", ids), tables


def build():
    """Write an empty file for each picture, and an index that gives it a real picture's scene."""
    (part, header), rng = real_part(), np.random.default_rng(0)
    store = Store(root / "index", evaluator_key(header.vocabulary))
    if store.parts() and all(own.has_tables for own in store.parts()):
        return
    for number in range(0 if (root / "index").exists() else count):
        if number % 1000 == 0:
            (folder := root / f"pictures/{number // 1000:04}").mkdir(parents=True, exist_ok=True)
        (folder / f"{number:07}.jpg").touch()
    for file in store.folder.glob("*/*.parquet"):
        file.unlink()
    store.write_header(header)
    pictures = root / "pictures"
    with patch("neuro_sym_vqa.collection.picture_table.id_of_file", lambda file: sha256(bytes(file)).hexdigest()[:24]):
        listing = list_pictures(read_pictures(store.folder)[0], picture_files_under(pictures), pictures, by_name=False)
    write_pictures(store.folder, *listing)
    size = round(len(part.keys) / part.fullness)
    for start in range(0, count, size):
        store.add(*repeated(part, listing.present["id"][start : start + size].combine_chunks(), rng))


def timed(call):
    times = []
    for _ in range(3):
        start = time.perf_counter(), time.process_time()
        rows = len(call())
        times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    return rows, *np.min(times, axis=0)


def beside_duckdb(collection):
    """DuckDB gets a file of its own making, with just these columns and a number for each picture."""
    database, boxes = duckdb.connect(config={"threads": pa.cpu_count()}), f"'{root}/boxes.parquet'"
    if not (root / "boxes.parquet").exists():
        database.sql(f"""
            COPY (SELECT (file_index * 100000 + scene)::INT picture, name, x_min x, y_min y, width w, height h
                  FROM '{root}/index/objects/*.parquet') TO {boxes}""")
    for text, sql in SQL.items():
        ours = timed(lambda text=text: collection.find(text))
        theirs = timed(lambda sql=sql: database.sql(sql.format(boxes=boxes)).df())
        print(text, f"\n  {ours[2] / theirs[2]:.2f} times DuckDB's processor time")
        for name, (rows, clock, processor) in (("nsvqa", ours), ("DuckDB", theirs)):
            print(f"  {name}: {rows:,} pictures, {clock:.2f} s by the clock, {processor:.2f} s of the processor")


def main():
    build()
    pictures, index, first = root / "pictures", root / "index", next(iter(SQL))
    command = [sys.executable, "-m", "neuro_sym_vqa", "find", pictures, first, "--index", index, "--top", "20"]
    for _ in range(2):
        start = time.perf_counter()
        used = subprocess.run([sys.executable, "-c", PEAK, *command], check=True, capture_output=True, text=True)
        print(f"A cold command on {count:,}: {time.perf_counter() - start:.1f} s by the clock, {used.stdout}", end="")
    (collection := vqa.Collection(pictures, index=index)).find("a cat", 1)
    if kind == "boxes":
        beside_duckdb(collection)
    for text in RANKED if kind == "photographs" else ():
        _, clock, processor = timed(lambda text=text: collection.find(text, 20))
        print(f"{text}, the likeliest 20: {clock:.2f} s by the clock, {processor:.2f} s of the processor", flush=True)


if __name__ == "__main__":
    main()
