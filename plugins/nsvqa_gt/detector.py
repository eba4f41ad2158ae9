"""The detector that looks scenes up."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from neuro_sym_vqa import CLEVR, LoadOptions, NsvqaError, SceneGraph, Vocabulary, read_scenes
from neuro_sym_vqa.toolkit.datasets import ByImage


class StoredScenes:
    def __init__(self, scenes: Mapping[str, SceneGraph], vocabulary: Vocabulary) -> None:
        self.scenes, self.vocabulary = ByImage(scenes.items()), vocabulary

    def detect(self, images: Sequence[Path]) -> list[SceneGraph | None]:
        return [self.scenes.get(self.scenes.name_for(Path(image))) for image in images]


def load(options: LoadOptions) -> StoredScenes:
    data = options.dataset
    if options.source:
        chosen = None if options.vocabulary == CLEVR else options.vocabulary
        stored = read_scenes(options.source, chosen, data.size_of if data else None)
        return StoredScenes({scene.image: scene for scene in stored}, options.vocabulary.covering(stored))
    if data is None:
        raise NsvqaError("The detector gt reads stored scenes. Pass --data, or gt=scenes.json.")
    if not data.scenes:
        raise NsvqaError(f"{data.root} has no true scenes for {data.split!r}. Use --detector mmdet.")
    return StoredScenes(data.scenes, data.vocabulary)
