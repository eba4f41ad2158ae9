"""Reading frames from a video file at a fixed rate, with PyAV."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_PIXELS
from neuro_sym_vqa.runtime.progress import log

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".ts", ".mts", ".wmv", ".flv")
DEFAULT_RATE = 2.0
"""The number of frames that are read for each second of video, by default."""

# A playlist may be named like a video, and would have FFmpeg open other files and addresses.
_ALLOWED_CONTAINERS = "mov,matroska,avi,mpeg,mpegts,asf,flv"
_TIME_TOLERANCE = 1e-3  # seconds, by which times are rounded in a file
_MAX_SHORTFALL = 0.5  # seconds, by which the frames may end before the stated length


class VideoFrame(NamedTuple):
    """One frame that was read from a video."""

    number: int
    """Its position among all the video's frames, counted from 1."""
    time: float
    """The seconds since the first frame."""
    duration: float
    """The seconds that it stands for, until the next one that is read or the video's end."""
    picture: Image.Image


def is_video(path: Path) -> bool:
    """Return whether the path has a video's suffix, and is not a folder."""
    return path.suffix.lower() in VIDEO_SUFFIXES and not path.is_dir()


def check_rate(path: Path, rate: float | None) -> None:
    """Raise `NsvqaError` if a frame rate is given for something that is not a video."""
    if rate is not None and not is_video(path):
        raise NsvqaError(f"--rate is for a video, and {path} is none.")


class Video:
    """A video file, of which `rate` frames are read for each second."""

    def __init__(self, path: Path, rate: float | None = None) -> None:
        if not find_spec("av"):
            raise NsvqaError('A video needs PyAV. In nsvqa\'s folder, run: pip install ".[video]"')
        if rate is not None and not rate > 0:
            raise NsvqaError(f"The rate is frames a second, which must be more than 0, not {rate:g}.")
        self.path = path
        self._interval = 1 / (rate or DEFAULT_RATE)  # seconds between the frames that are read
        self.last_frame = 0
        """The number of the latest frame that was decoded."""
        self.damage: str | None = None
        """After the frames have been read: why some of them could not be, or None if all could."""

    def frames(self) -> Iterator[VideoFrame]:
        """Yield the frames at the chosen rate, turned upright. A damaged file gives those that can be read."""
        import av

        try:
            container = av.open(self.path.absolute(), container_options={"format_whitelist": _ALLOWED_CONTAINERS})
        except av.FFmpegError as error:
            cause = error.strerror if isinstance(error, OSError) else "it is cut off, or not a video"
            raise NsvqaError(f"Cannot read {self.path}: {cause}. Check the file.") from None
        with container:
            if not container.streams.video:
                raise NsvqaError(f"{self.path} has no pictures, only sound. Check the file.")
            yield from self._sample_frames(container, container.streams.video[0])
        if self.damage:
            log.warning("%s is damaged: %s. The rest was read.", self.path, self.damage)

    def _sample_frames(self, container: Any, stream: Any) -> Iterator[VideoFrame]:
        """Decode every frame, and yield the first of each interval."""
        frame_duration = 1 / float(stream.average_rate or 25)
        length = _stated_length(container, stream)
        first_timestamp = None
        time = next_due = 0.0
        for number, frame in enumerate(self._decode(container, stream), 1):
            self.last_frame = number
            timestamp = (number - 1) * frame_duration if frame.time is None else frame.time
            if first_timestamp is None:
                first_timestamp = timestamp
            time = timestamp - first_timestamp
            if time >= next_due - _TIME_TOLERANCE:
                next_due = (int((time + _TIME_TOLERANCE) / self._interval) + 1) * self._interval
                duration = min(self._interval, length - time) if length > time else self._interval
                yield VideoFrame(number, round(time, 3), max(duration, frame_duration), self._upright_picture(frame))
        if first_timestamp is None:
            raise NsvqaError(f"No frame of {self.path} can be read. Check the file.")
        if time + frame_duration < length - _MAX_SHORTFALL:
            self.damage = f"it ends after {time + frame_duration:.1f} of {length:.1f} seconds"

    def _decode(self, container: Any, stream: Any) -> Iterator[Any]:
        """Yield every frame that can be decoded, and note any damage."""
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

    def _upright_picture(self, frame: Any) -> Image.Image:
        if frame.width * frame.height > MAX_PIXELS:
            raise NsvqaError(f"The frames of {self.path} have more than {MAX_PIXELS:,} pixels. Scale it down.")
        picture: Image.Image = frame.to_image()
        return picture.rotate(frame.rotation, expand=True) if frame.rotation else picture


def _stated_length(container: Any, stream: Any) -> float:
    """Return the video's length in seconds as the file states it, or 0 if it does not.

    The length of the whole file counts only if it has no other stream, since it may be that of the sound.
    """
    if stream.duration:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / 1e6 if len(container.streams) == 1 else 0
