"""Streaming the scenes of a picture, a folder, a data set or a video, one at a time and without an index."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image

from neuro_sym_vqa.backends.loaded_detector import LoadedDetector
from neuro_sym_vqa.backends.registry import Registry, split_spec
from neuro_sym_vqa.collection.files import Exclusions, pictures_under, relative_patterns, sample_pictures
from neuro_sym_vqa.collection.video import Video, check_rate, is_video
from neuro_sym_vqa.datasets.dataset import VOCABULARY_FILE, Dataset, open_if_labelled
from neuro_sym_vqa.defaults import TRUE_SCENES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.pipeline import Pipeline, build_load_options
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import Picture, open_picture
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.vocabulary_file import read_vocabulary

_MAX_EXPECTED_FRAMES = 200_000  # Stored predictions must cover one of a video's first so many frames.


class Shot(NamedTuple):
    """A picture or a frame of a video, with its scene."""

    path: Path
    scene: SceneGraph | None
    reason: str | None = None
    """Why it has no scene."""
    time: float | None = None
    """For a frame, the seconds since the start of the video."""
    duration: float = 0
    """For a frame, the seconds until the next one that is read."""
    frame: Image.Image | None = None

    def picture(self) -> Image.Image:
        """Return the image itself. Raises `UnreadablePicture` if its file cannot be read."""
        return self.frame or open_picture(self.path)


class SceneSource:
    """A picture, folder, data set or video, together with the detector that gives its scenes.

    Without a `detector`, a labelled data set gives its true scenes, and other pictures get the detector that suits
    them. `data` is the data set that a single picture, a video or a plain folder belongs to. `rate` is the number of
    frames to read for each second of a video.
    """

    def __init__(
        self,
        path: Path,
        detector: str | None = None,
        *,
        data: Path | None = None,
        split: str | None = None,
        vocabulary: Vocabulary | None = None,
        exclude: Sequence[str] = (),
        rate: float | None = None,
        device: str = "auto",
    ) -> None:
        if not path.exists():
            raise NsvqaError(f"There is no file or folder {path}. Check the path.")
        check_rate(path, rate)
        self.path = path
        self.video = Video(path, rate) if is_video(path) else None
        registry = Registry()
        name, detector_source = split_spec(detector or TRUE_SCENES)
        asks_for_true_scenes = detector and name == TRUE_SCENES and not detector_source
        # A detector that reads pictures takes the whole folder, as in `find`. Stored boxes are of one split.
        by_split = bool(split) or not registry.detector(name).reads_pictures
        if data or (path.is_dir() and (split or asks_for_true_scenes)):
            self.data: Dataset | None = Dataset(data or path, split, vocabulary=vocabulary, registry=registry)
        else:
            self.data = open_if_labelled(path, vocabulary, registry) if path.is_dir() and by_split else None
        if not (vocabulary or self.data) and path.is_dir() and (path / VOCABULARY_FILE).is_file():
            vocabulary = read_vocabulary(path / VOCABULARY_FILE)
        data_at_path = None if data else self.data
        self.pictures = [] if self.video else self._list_pictures(data_at_path, name, exclude)
        if not detector:
            detector = TRUE_SCENES if self.data and not self.video else self._choose_detector(vocabulary, device)
        self.detection = LoadedDetector(detector, build_load_options(self.data, vocabulary, device, registry))
        if self.pictures:
            self.detection.expect(self.pictures)

    @property
    def labels(self) -> Dataset | None:
        """The data set that has the pictures' true boxes, if there is one."""
        return self.data or (open_if_labelled(self.path) if self.path.is_dir() else None)

    def _list_pictures(self, data: Dataset | None, detector: str, exclude: Sequence[str]) -> list[Path]:
        """Return the picture at the path, or those of the data set or folder there that are not excluded."""
        if not self.path.is_dir():
            return [self.path]
        exclusions = Exclusions(relative_patterns(exclude, self.path))
        if data:
            names = dict.fromkeys((*data.images, *(data.scenes if detector == TRUE_SCENES else ())))
            files = (data.images.get(name) or data.image_of(Question("", name)) for name in names)
            pictures = [
                file for file in files if not exclusions.excludes(Path(os.path.relpath(file, self.path)).as_posix())
            ]
            if other_splits := [split for split in data.folder.splits if split != data.split]:
                log.info("This is the split %s. --split takes another: %s.", data.split, ", ".join(other_splits))
        else:
            pictures = [*pictures_under(self.path, exclusions).values()]
            if video := next(filter(is_video, sorted(self.path.iterdir())), None):
                log.warning("Only the folder's pictures are read. Name a video, such as %s, by itself.", video)
        if not pictures:
            raise NsvqaError(f"There are no pictures in {self.path}. Check the path.")
        return [*dict.fromkeys(pictures)]

    def _choose_detector(self, vocabulary: Vocabulary | None, device: str) -> str:
        """Return the detector that suits a sample of the pictures, or the first frame of the video."""
        sample: list[Picture] = [next(self.video.frames()).picture] if self.video else [*sample_pictures(self.pictures)]
        chooser = Pipeline(None, vocabulary=vocabulary, device=device)
        detector = chooser.suited_to_most(sample or self.pictures[:1]).detector or ""
        log.info("No labels are used, so the detector %s reads %s. --detector names another.", detector, self.path)
        return detector

    def shots(self) -> Iterator[Shot]:
        """Yield each picture or frame with its scene, or with the reason why it has none."""
        if self.video:
            yield from self._video_shots(self.video)
            return
        scenes = self.detection.scenes(self.pictures, lambda error: None)
        for picture, scene in zip(self.pictures, scenes, strict=True):
            yield Shot(picture, scene, None if scene else self._why_no_scene(picture))

    def _why_no_scene(self, picture: Path) -> str:
        return self.detection.why_no_scene(picture) if picture.exists() else "the picture is absent"

    def _video_shots(self, video: Video) -> Iterator[Shot]:
        """Yield a video's frames with their scenes.

        Detectors read files, so each frame is briefly written to one. It is named as Ultralytics names its predictions.
        """
        with TemporaryDirectory(prefix="nsvqa-") as scratch:
            for number, time, duration, picture in progress(video.frames(), "Reading the video", unit=" frames"):
                file = Path(scratch, f"{video.path.stem}_{number}.bmp")
                picture.save(file)
                if number == 1:
                    stems = (f"{video.path.stem}_{later}" for later in range(1, _MAX_EXPECTED_FRAMES))
                    self.detection.expect(map(file.with_stem, stems))
                scene = self.detection.detect_uncached(file)
                file.unlink()
                yield Shot(video.path, scene, None if scene else "the scene is absent", time, duration, picture)
        self._check_stored_frames(video)

    def _check_stored_frames(self, video: Video) -> None:
        """Refuse stored predictions that go on after the video has ended, since they must be of another one."""
        names = () if self.detection.plugin.reads_pictures else getattr(self.detection.detector, "pictures", ())
        parts = (Path(name).stem.rpartition("_") for name in names)
        numbers = [
            int(number) for stem, _, number in parts if stem.lower() == video.path.stem.lower() and number.isdecimal()
        ]
        last = max(numbers, default=0)
        if not video.damage and last > video.last_frame:
            raise NsvqaError(
                f"The predictions go up to frame {last:,}, and {video.path} has {video.last_frame:,} frames, so these "
                "results are not to be trusted. Predict again on this very file."
            )
