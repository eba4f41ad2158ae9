"""Detections kept on disk, so that no picture is detected twice and a long run can resume."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from neuro_sym_vqa.clevr.scenes import scene_from_json, scene_to_json
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.files import cache_folder
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "detections.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=120)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS scenes (key TEXT PRIMARY KEY, scene BLOB)")
            yield connection
    except sqlite3.Error as error:
        raise NsvqaError(f"Cannot use the cache {path}: {error}. Delete it, or set NSVQA_CACHE.") from None


def cached_scenes(keys: list[str], vocabulary: Vocabulary) -> dict[str, SceneGraph]:
    with _database() as database:
        rows = database.execute(f"SELECT * FROM scenes WHERE key IN ({','.join('?' * len(keys))})", keys)
        return {key: scene_from_json(text, vocabulary) for key, text in rows}


def cache_scenes(scenes: Mapping[str, SceneGraph]) -> None:
    with _database() as database:
        rows = [(key, scene_to_json(scene)) for key, scene in scenes.items()]
        database.executemany("REPLACE INTO scenes VALUES (?, ?)", rows)
