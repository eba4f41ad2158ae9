"""A whole scene as one row of an index."""

from dataclasses import replace
from typing import Any

import pyarrow as pa

from neuro_sym_vqa.datasets.scenes import scene_from_json, scene_to_json
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph

SCENES = pa.schema(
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


def scene_row(picture: str, revision: str, scene: SceneGraph) -> dict[str, Any]:
    bare = replace(scene, objects=tuple(replace(thing, embedding=None) for thing in scene.objects), embedding=None)
    return {
        "id": picture,
        "revision": revision,
        "names": [thing.name for thing in scene.objects],
        "boxes": [[*box] for box in boxes_of(scene)],
        "scene": scene_to_json(bare).decode(),
        "embeddings": [thing.embedding for thing in scene.objects],
        "embedding": scene.embedding,
    }


def scene_in(table: pa.Table, row: int) -> SceneGraph:
    scene = scene_from_json(table["scene"][row].as_py().encode())
    vectors = (own.values.to_numpy().tolist() if own.is_valid else None for own in table["embeddings"][row])
    objects = tuple(replace(o, embedding=v) if v else o for o, v in zip(scene.objects, vectors, strict=True))
    whole = table["embedding"][row].as_py() if "embedding" in table.column_names else None
    return replace(scene, objects=objects, embedding=whole and tuple(whole))
