"""What `nsvqa check` finds: a record for each verdict, an event for each failure, and a tally for each rule."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from neuro_sym_vqa.checking.rules import Verdict
from neuro_sym_vqa.collection.scene_source import Shot
from neuro_sym_vqa.presentation.tables import Table
from neuro_sym_vqa.presentation.views import objects_view
from neuro_sym_vqa.storage.files import escape_file_name

_TIME_TOLERANCE = 1e-3  # Times are rounded to this many seconds.
_MAX_LISTED_FAILURES = 5  # This is for each rule, in a terminal.
_MAX_NAMED_OBJECTS = 4

Record = dict[str, Any]
"""One verdict on one picture or frame, as a line of `check --json` has it."""


def verdict_record(shot: Shot, verdict: Verdict) -> Record:
    """Return a verdict's record, with its probability left for the caller to fill in."""
    return {
        "image": escape_file_name(str(shot.path)),
        **({} if shot.time is None else {"time": shot.time}),
        "rule": verdict.rule,
        "holds": verdict.holds,
        "probability": None,
        "objects": objects_view(verdict.objects),
        "failed": [*verdict.failed],
        "reason": verdict.reason,
        "warning": shot.scene and shot.scene.warning,
    }


def unparsed_text_record(shot: Shot, text: str, reason: str) -> Record:
    """Return the record for a picture's own text that cannot be parsed as a rule. Its verdict is unknown."""
    return {
        "image": escape_file_name(str(shot.path)),
        "rule": text,
        "holds": None,
        "probability": None,
        "objects": [],
        "failed": [],
        "reason": reason,
        "warning": None,
        "clauses": [],
    }


def describe_failure(record: Record, rule_program: str = "") -> str:
    """Return why a rule fails or is unknown: the objects at fault and the clauses that fail, or else the reason.

    If there are objects to name, a failed clause that is the whole `rule_program` is not repeated.
    """
    if record["reason"]:
        return str(record["reason"])
    objects = [_describe_object(thing) for thing in record["objects"][:_MAX_NAMED_OBJECTS]]
    if unnamed := len(record["objects"]) - len(objects):
        objects.append(f"and {unnamed} more")
    sentences = []
    if objects:
        sentences.append(f"At fault: {', '.join(objects)}.")
    if not objects or record["failed"] != [rule_program]:
        sentences.append(f"This fails: {' and '.join(record['failed'])}.")
    return " ".join(sentences)


def _describe_object(thing: dict[str, Any]) -> str:
    if not thing["bbox"]:
        return str(thing["name"])
    x, y, _, _ = thing["bbox"]
    return f"{thing['name']} at ({x:.0f}, {y:.0f})"


@dataclass
class Event:
    """A rule's failure in one picture, or in consecutive frames of a video.

    Attributes:
        first: The record of the picture, or of the first frame.
        start: The time at which it starts, in seconds. It is None for a picture.
        end: The time at which it ends, in seconds. It is None for a picture.
        is_reported: Whether it has lasted as long as its rule asks, and so is among the tally's `events`.
    """

    first: Record
    start: float | None = None
    end: float | None = None
    is_reported: bool = False


@dataclass
class Tally:
    """One rule's running totals.

    Attributes:
        program: The rule's program.
        seconds: How long the rule must fail on video for that to be an event.
        verdicts: How often it holds (True), fails (False) and is unknown (None).
        events: The failures that have lasted long enough.
        unknown: The records whose verdict is unknown. Of a video, only the first is kept.
        passed: The pictures in which it holds. Frames are not kept.
    """

    program: str = ""
    seconds: float = 0
    verdicts: Counter[bool | None] = field(default_factory=Counter)
    events: list[Event] = field(default_factory=list)
    unknown: list[Record] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)
    _ongoing: Event | None = None

    def add(self, shot: Shot, record: Record) -> bool:
        """Count a verdict, and return whether it adds an event. A failing frame's record gains the key "since"."""
        holds = record["holds"]
        is_picture = shot.time is None
        self.verdicts[holds] += 1
        if holds is None and (is_picture or not self.unknown):
            self.unknown.append(record)
        if holds and is_picture:
            self.passed.append(record["image"])
        if holds is not False:
            self._ongoing = None
            return False

        if is_picture or self._ongoing is None:
            self._ongoing = Event(record, shot.time)
        event = self._ongoing
        if shot.time is not None:
            event.end = round(shot.time + shot.duration, 3)
            record["since"] = event.start
        is_long_enough = event.end is None or event.end - (event.start or 0) >= self.seconds - _TIME_TOLERANCE
        if event.is_reported or not is_long_enough:
            return False
        event.is_reported = True
        self.events.append(event)
        return True

    @property
    def passes(self) -> bool:
        """Whether the rule has no event and no unknown verdict."""
        return not (self.events or self.unknown)


def summary_tables(tallies: dict[str, Tally], is_video: bool, most: int | None = _MAX_LISTED_FAILURES) -> list[Table]:
    """Return a table of the first `most` failures of each rule, if there are any, and then a table of the totals."""
    failures = _failures_table(tallies, is_video, most)
    totals = _totals_table(tallies, is_video)
    return [failures, totals] if failures.rows else [totals]


def _failures_table(tallies: dict[str, Tally], is_video: bool, max_per_rule: int | None) -> Table:
    rows = []
    for name, tally in tallies.items():
        for event in tally.events[:max_per_rule]:
            where = f"{event.start:.2f} to {event.end:.2f} s" if is_video else event.first["image"]
            rows.append([name, where, describe_failure(event.first, tally.program)])
    left_out = sum(len(tally.events) for tally in tallies.values()) - len(rows)
    note = f"And {left_out:,} more, which --json, --csv and --report have." if left_out else ""
    return Table("Failures", ["Rule", "Time" if is_video else "Picture", "Why"], rows, (0, 1, 2), note=note)


def _totals_table(tallies: dict[str, Tally], is_video: bool) -> Table:
    """Return each rule's counts, with a note on why its first unknown verdict is unknown."""
    header = ["Rule", "Holds", "Fails", "Unknown"]
    if is_video:
        header.append("Events")
    rows = []
    notes = []
    for name, tally in tallies.items():
        counts = [tally.verdicts[holds] for holds in (True, False, None)]
        if is_video:
            counts.append(len(tally.events))
        rows.append([name, *(f"{count:,}" for count in counts)])
        if tally.unknown:
            record = tally.unknown[0]
            notes.append(f"{record['rule']!r} is unknown of {record['image']}: {record['reason'].rstrip('.')}.")
    return Table("Frames" if is_video else "Pictures", header, rows, note=" ".join(notes))
