"""A video is a run of frames with times."""

import json
from pathlib import Path

import numpy as np
import pytest

from neuro_sym_vqa import NsvqaError
from neuro_sym_vqa.collection.video import Video
from sites import CLASSES, drawn, predicted, worker, write, write_video

BARE = {*range(10, 15), *range(30, 50)}  # the frames without a helmet, at ten a second
DETECTOR = "--detector", "predictions=run"


@pytest.fixture
def gate(tmp_path):
    frames = [worker(10, helmet=number not in BARE) for number in range(60)]
    predicted(tmp_path / "run", {f"gate_{number}": boxes for number, boxes in enumerate(frames, 1)})
    write(tmp_path / "run/classes.txt", "\n".join(CLASSES))
    return write_video(tmp_path / "gate.mp4", [*map(drawn, frames)])


@pytest.mark.parametrize(
    ("seconds", "events"), [(0, ["1.00 to 1.50", "3.00 to 5.00"]), (2, ["3.00 to 5.00"]), (2.1, [])]
)
def test_failures_in_a_row_are_one_event_if_they_last(nsvqa, gate, seconds, events):
    write(Path("r.yaml"), f"rules: [{{rule: every person wears a helmet, seconds: {seconds}}}]")
    out = nsvqa("check", gate, "--rules", "r.yaml", *DETECTOR, "--draw", "found", status=int(bool(events))).out
    assert [times for times in ("1.00 to 1.50", "3.00 to 5.00") if times in out] == events
    assert len([*Path().glob("found/*")]) == len(events)


def test_the_last_frame_stands_only_for_the_rest_of_the_video(tmp_path):
    frames = Video(write_video(tmp_path / "a.mp4", [drawn([])] * 12)).frames()
    assert [frame.duration for frame in frames] == pytest.approx([0.5, 0.5, 0.2])


def test_predictions_of_a_longer_video_are_refused(nsvqa, gate):
    predicted(Path("run"), {"gate_61": worker(10)})
    assert "up to frame 61" in nsvqa("check", gate, "a person", *DETECTOR, status=1).err


def test_results_have_times(nsvqa, gate):
    out = nsvqa("check", gate, "a helmet", *DETECTOR, "--rate", 1, "--json", status=1).out
    times = [(record["time"], record.get("since")) for record in map(json.loads, out.splitlines())]
    assert times == [(0, None), (1, 1), (2, None), (3, 3), (4, 3), (5, None)]
    assert nsvqa("find", gate, "no helmet", *DETECTOR).out == "1.00 to 1.50 s\n3.00 to 5.00 s\n"
    asked = nsvqa("ask", gate, "How many helmets are there?", *DETECTOR, "--rate", 100).out.splitlines()
    assert asked[:3] == ["0.00 to 1.00 s: 1", "1.00 to 1.50 s: 0", "1.50 to 3.00 s: 1"]


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_rotation_is_obeyed(tmp_path, degrees):
    upright = drawn(worker(10))
    write_video(tmp_path / "a.mp4", [upright.rotate(-degrees, expand=True)] * 2, rotation=degrees)
    assert np.abs(np.subtract(next(Video(tmp_path / "a.mp4").frames()).picture, upright, dtype=int)).mean() < 5


def test_a_damaged_file_gives_what_can_be_read_and_does_not_pass(nsvqa, gate):
    whole = write_video(Path("gate.mkv"), [drawn(worker(number)) for number in range(60)])
    nsvqa("check", whole, "a person", *DETECTOR)
    whole.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    outcome = nsvqa("check", whole, "a person", *DETECTOR, "--json", status=1)
    assert "is damaged" in outcome.err and 2 <= outcome.out.count('"holds": true') < 12


def test_a_playlist_is_not_followed(gate, tmp_path):
    with pytest.raises(NsvqaError, match="not a video"):
        next(Video(write(tmp_path / "list.mp4", "ffconcat version 1.0\nfile gate.mp4\n")).frames())
