"""`StoredScenes`, a detector that looks scenes up by picture name instead of reading the picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from neuro_sym_vqa import CLEVR, LoadOptions, NsvqaError, SceneGraph, Vocabulary, read_scenes
from neuro_sym_vqa.toolkit.datasets import ByImage


class StoredScenes:
    """A detector over a fixed set of scenes, which are given by picture name."""

    def __init__(self, scenes: Mapping[str, SceneGraph], vocabulary: Vocabulary) -> None:
        self.scenes = ByImage(scenes.items())
        self.vocabulary = vocabulary

    def detect(self, images: Sequence[Path]) -> list[SceneGraph | None]:
        """Return each picture's stored scene, or None if it has none."""
        return [self.scenes.get(self.scenes.name_for(Path(image))) for image in images]


def load(options: LoadOptions) -> StoredScenes:
    """Load the scene file of `gt=FILE`, or else the data set's ground truth. Raise `NsvqaError` if there is neither."""
    data = options.dataset
    if options.source:
        # CLEVR's vocabulary is only the default, so with it the file may bring words of its own.
        vocabulary = None if options.vocabulary == CLEVR else options.vocabulary
        stored = read_scenes(options.source, vocabulary, data.size_of if data else None)
        return StoredScenes({scene.image: scene for scene in stored}, options.vocabulary.covering(stored))
    if data is None:
        raise NsvqaError("The detector gt reads stored scenes. Pass --data, or gt=scenes.json.")
    if not data.scenes:
        raise NsvqaError(f"{data.root} has no true scenes for {data.split!r}. Use --detector mmdet.")
    return StoredScenes(data.scenes, data.vocabulary)
