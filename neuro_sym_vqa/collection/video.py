"""The frames of a video file, one at a time."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_PIXELS
from neuro_sym_vqa.runtime.progress import log

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".ts", ".mts", ".wmv", ".flv")
RATE = 2.0
"""The frames that are read of each second, by default."""

# A playlist may be named like a video, and would have FFmpeg open other files and addresses.
_CONTAINERS = "mov,matroska,avi,mpeg,mpegts,asf,flv"
_SLACK = 1e-3  # seconds, by which times are rounded in a file
_SHORTFALL = 0.5  # seconds, by which the frames may end before the stated length


class VideoFrame(NamedTuple):
    number: int
    """Among all the video's frames, from 1."""
    time: float
    """In seconds from the first."""
    duration: float
    """The seconds that it stands for, until the next one that is read or the video's end."""
    picture: Image.Image


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES and not path.is_dir()


def check_rate(path: Path, rate: float | None) -> None:
    if rate is not None and not is_video(path):
        raise NsvqaError(f"--rate is for a video, and {path} is none.")


class Video:
    def __init__(self, path: Path, rate: float | None = None) -> None:
        if not find_spec("av"):
            raise NsvqaError('A video needs PyAV. In nsvqa\'s folder, run: pip install ".[video]"')
        if rate is not None and not rate > 0:
            raise NsvqaError(f"The rate is frames a second, which must be more than 0, not {rate:g}.")
        self.path, self._step = path, 1 / (rate or RATE)
        self.last_frame = 0
        """The number of the latest frame that was decoded."""
        self.damage: str | None = None
        """Once the frames were read, what kept some of them from it."""

    def frames(self) -> Iterator[VideoFrame]:
        """Yield them at the rate, upright. A damaged file gives those that can be read."""
        import av

        try:
            container = av.open(self.path.absolute(), container_options={"format_whitelist": _CONTAINERS})
        except av.FFmpegError as error:
            cause = error.strerror if isinstance(error, OSError) else "it is cut off, or not a video"
            raise NsvqaError(f"Cannot read {self.path}: {cause}. Check the file.") from None
        with container:
            if not container.streams.video:
                raise NsvqaError(f"{self.path} has no pictures, only sound. Check the file.")
            yield from self._at_the_rate(container, container.streams.video[0])
        if self.damage:
            log.warning("%s is damaged: %s. The rest was read.", self.path, self.damage)

    def _at_the_rate(self, container: Any, stream: Any) -> Iterator[VideoFrame]:
        own_step, first, time, due = 1 / float(stream.average_rate or 25), None, 0.0, 0.0
        length = _stated_length(container, stream)
        for number, frame in enumerate(self._decoded(container, stream), 1):
            self.last_frame = number
            stamp = (number - 1) * own_step if frame.time is None else frame.time
            first = stamp if first is None else first
            if (time := stamp - first) >= due - _SLACK:
                due = (int((time + _SLACK) / self._step) + 1) * self._step
                duration = min(self._step, length - time) if length > time else self._step
                yield VideoFrame(number, round(time, 3), max(duration, own_step), self._upright(frame))
        if first is None:
            raise NsvqaError(f"No frame of {self.path} can be read. Check the file.")
        if time + own_step < length - _SHORTFALL:
            self.damage = f"it ends after {time + own_step:.1f} of {length:.1f} seconds"

    def _decoded(self, container: Any, stream: Any) -> Iterator[Any]:
        import av

        try:
            for packet in container.demux(stream):
                try:
                    frames = packet.decode()
                except av.FFmpegError:
                    frames = None
                if frames is None or packet.is_corrupt or any(frame.is_corrupt for frame in frames):
                    self.damage = "some of its frames cannot be decoded"
                yield from frames or ()
        except av.FFmpegError:
            self.damage = "it cannot be read to its end"

    def _upright(self, frame: Any) -> Image.Image:
        if frame.width * frame.height > MAX_PIXELS:
            raise NsvqaError(f"The frames of {self.path} have more than {MAX_PIXELS:,} pixels. Scale it down.")
        picture: Image.Image = frame.to_image()
        return picture.rotate(frame.rotation, expand=True) if frame.rotation else picture


def _stated_length(container: Any, stream: Any) -> float:
    """Return the seconds that the file says it has, or 0. The whole file's length may be that of its sound."""
    if stream.duration:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / 1e6 if len(container.streams) == 1 else 0
