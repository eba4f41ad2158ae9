"""Converting a whole scene to and from one row of an index's Parquet files of scenes."""

from dataclasses import replace
from typing import Any

import pyarrow as pa

from neuro_sym_vqa.datasets.scenes import scene_from_json, scene_to_json
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph

SCENES_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "revision": pa.string(),
        "names": pa.list_(pa.string()),
        "boxes": pa.list_(pa.list_(pa.float32())),
        "scene": pa.string(),
        "embeddings": pa.list_(pa.list_(pa.float64())),
        "embedding": pa.list_(pa.float64()),
    }
)


def scene_to_row(picture_id: str, revision: str, scene: SceneGraph) -> dict[str, Any]:
    """Return the row for a scene. The scene is stored as JSON, but for its embeddings, which have their own columns."""
    objects = tuple(replace(thing, embedding=None) for thing in scene.objects)
    without_embeddings = replace(scene, objects=objects, embedding=None)
    return {
        "id": picture_id,
        "revision": revision,
        "names": [thing.name for thing in scene.objects],
        "boxes": [[*box] for box in boxes_of(scene)],
        "scene": scene_to_json(without_embeddings).decode(),
        "embeddings": [thing.embedding for thing in scene.objects],
        "embedding": scene.embedding,
    }


def scene_from_row(table: pa.Table, row: int) -> SceneGraph:
    """Return the scene in a row, with its embeddings put back."""
    scene = scene_from_json(table["scene"][row].as_py().encode())
    embeddings = (cell.values.to_numpy().tolist() if cell.is_valid else None for cell in table["embeddings"][row])
    objects = tuple(
        replace(thing, embedding=embedding) if embedding else thing
        for thing, embedding in zip(scene.objects, embeddings, strict=True)
    )
    picture_embedding = table["embedding"][row].as_py() if "embedding" in table.column_names else None
    return replace(scene, objects=objects, embedding=picture_embedding and tuple(picture_embedding))
