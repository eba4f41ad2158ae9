"""Adding generated scenes and images to a data folder without losing what it holds."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import yaml

from neuro_sym_vqa import NsvqaError, SceneGraph, Vocabulary, write_scenes
from neuro_sym_vqa.toolkit.datasets import VOCABULARY_FILE, ByImage, find_vocabulary, scene_to_json
from neuro_sym_vqa.toolkit.files import check_can_write, digest, log, progress, read_text, write_text
from neuro_sym_vqa.toolkit.scenes import pictures_in
from nsvqa_clevr.layout import Layout, find_splits
from nsvqa_clevr.renderer.images import Render, render_images


def add_scenes(layout: Layout, scenes: Iterable[SceneGraph], vocabulary: Vocabulary, overwrite: bool) -> None:
    """Write a split's scenes, and the vocabulary that they need."""
    dependants = [path for path in (layout.questions, layout.images) if path.exists()]
    for path in (*layout.scene_files()[:1], *dependants):
        check_can_write(path, overwrite)
    vocabulary_file = layout.root / VOCABULARY_FILE
    is_new_vocabulary = vocabulary != find_vocabulary(layout.root)
    if is_new_vocabulary and (vocabulary_file.exists() or set(find_splits(layout.root)) - {layout.split}):
        raise NsvqaError(f"{layout.root} holds data in another vocabulary. Choose another --out.")
    write_scenes(layout.scenes, scenes, layout.split)
    if is_new_vocabulary:
        write_text(
            vocabulary_file, yaml.safe_dump({"version": 1, **vocabulary.to_dict()}, sort_keys=False, allow_unicode=True)
        )
    for path in dependants:
        log.warning("%s belongs to the scenes that were replaced. Generate it again with --overwrite.", path)


def add_images(
    layout: Layout, scenes: Sequence[SceneGraph], *, seed: int, samples: int, threads: int, overwrite: bool
) -> list[Render]:
    """Render the scenes that have no picture yet, and log each object's visible pixels beside the folder.

    Returns:
        The result for each scene that this call rendered.
    """
    log_file = layout.images.with_name(f"CLEVR_{layout.split}_visibility.jsonl")
    # A line that an interruption cut short has no closing brace.
    lines = [line for line in read_text(log_file).splitlines() if line.endswith("}")] if log_file.exists() else []
    logged = {entry["image_filename"]: entry for entry in map(json.loads, lines)}
    digests = {scene.image: digest(scene_to_json(scene)) for scene in scenes}
    wanted = list(scenes) if overwrite else _unrendered(layout, scenes, logged, digests)
    if not wanted:
        return []
    write_text(log_file, "".join(f"{line}\n" for line in lines))
    pending = render_images(wanted, layout.images, seed=seed, samples=samples, threads=threads)
    renders = []
    with log_file.open("a", encoding="utf-8") as file:
        for render in progress(pending, "Rendering", len(wanted), " pictures"):
            renders.append(render)
            if not render.kept and logged.get(render.image, {}).get("kept"):
                (layout.images / render.image).unlink(missing_ok=True)  # our render of an earlier scene
            entry = {
                "image_filename": render.image,
                "visible_pixels": render.visible_pixels,
                "kept": render.kept,
                "scene": digests[render.image],
                "version": 1,
            }
            print(json.dumps(entry), file=file, flush=True)
    return renders


def _unrendered(
    layout: Layout, scenes: Sequence[SceneGraph], logged: Mapping[str, Any], digests: Mapping[str, str]
) -> list[SceneGraph]:
    """Return the scenes that have no picture and were not rejected. Refuse a picture that shows an earlier scene."""
    pictures = pictures_in(layout.images) if layout.images.is_dir() else ()
    present = ByImage((path.name, path) for path in pictures)
    wanted = []
    for scene in scenes:
        entry = logged.get(scene.image)
        is_current = entry is not None and entry["scene"] == digests[scene.image]
        if scene.image in present:
            if entry and not is_current:
                raise NsvqaError(f"{present[scene.image]} shows an earlier scene. Pass --overwrite, or another --out.")
        elif not (entry and is_current and not entry["kept"]):
            wanted.append(scene)
    return wanted
