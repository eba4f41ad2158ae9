"""What a check found: each verdict as a record, the failures as events, and each rule's totals."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from neuro_sym_vqa.checking.rules import Verdict
from neuro_sym_vqa.collection.scene_source import Shot
from neuro_sym_vqa.presentation.tables import Table
from neuro_sym_vqa.presentation.views import objects_view
from neuro_sym_vqa.storage.files import storable

_SLACK = 1e-3  # seconds
_LISTED, _NAMED = 5, 4  # failures of each rule in a terminal, and objects in words

Record = dict[str, Any]


def record_of(shot: Shot, verdict: Verdict) -> Record:
    """Return a line of `check --json`, as yet without its probability."""
    return {
        "image": storable(str(shot.path)),
        **({} if shot.time is None else {"time": shot.time}),
        "rule": verdict.rule,
        "holds": verdict.holds,
        "probability": None,
        "objects": objects_view(verdict.objects),
        "failed": [*verdict.failed],
        "reason": verdict.reason,
        "warning": shot.scene and shot.scene.warning,
    }


def unread_record(shot: Shot, text: str, reason: str) -> Record:
    """Return the line for a picture's own text that gives no rule."""
    unknown: Record = {"holds": None, "probability": None, "objects": [], "failed": [], "reason": reason}
    return {"image": storable(str(shot.path)), "rule": text, **unknown, "warning": None, "clauses": []}


def in_words(record: Record, whole: str = "") -> str:
    """Return why a rule fails or is unknown. A failed part that is the `whole` program goes without saying."""
    if record["reason"]:
        return str(record["reason"])
    things = [
        own["name"] + (" at ({:.0f}, {:.0f})".format(*own["bbox"]) if own["bbox"] else "") for own in record["objects"]
    ]
    things = things[:_NAMED] + [f"and {len(things) - _NAMED} more"] * (len(things) > _NAMED)
    at_fault = f"At fault: {', '.join(things)}." if things else ""
    parts = "" if things and record["failed"] == [whole] else f"This fails: {' and '.join(record['failed'])}."
    return f"{at_fault} {parts}".strip()


@dataclass
class Event:
    """A rule's failure in one picture, or in a video's frames in a row."""

    first: Record
    start: float | None = None
    end: float | None = None
    counts: bool = False
    """It has lasted for as long as its rule asks."""


@dataclass
class Tally:
    """One rule's verdicts."""

    program: str = ""
    seconds: float = 0
    verdicts: Counter[bool | None] = field(default_factory=Counter)
    events: list[Event] = field(default_factory=list)
    """Those that count."""
    unknown: list[Record] = field(default_factory=list)
    """Of a video, only the first."""
    passed: list[str] = field(default_factory=list)
    """The pictures of which it holds. Frames are not kept."""
    _ongoing: Event | None = None

    def add(self, shot: Shot, record: Record) -> bool:
        """Return whether a failure begins to count with this verdict."""
        self.verdicts[record["holds"]] += 1
        if record["holds"] is None and (shot.time is None or not self.unknown):
            self.unknown.append(record)
        if record["holds"] and shot.time is None:
            self.passed.append(record["image"])
        if record["holds"] is not False:
            self._ongoing = None
            return False
        event = self._ongoing = self._ongoing if self._ongoing and shot.time is not None else Event(record, shot.time)
        if shot.time is not None:
            event.end, record["since"] = round(shot.time + shot.duration, 3), event.start
        is_long = event.end is None or event.end - (event.start or 0) >= self.seconds - _SLACK
        if begins := is_long and not event.counts:
            event.counts = True
            self.events.append(event)
        return begins

    @property
    def passes(self) -> bool:
        return not (self.events or self.unknown)


def summary_tables(tallies: dict[str, Tally], is_video: bool, most: int | None = _LISTED) -> list[Table]:
    """Return the first `most` failures of each rule, and then the totals."""
    rows = [
        [
            name,
            f"{event.start:.2f} to {event.end:.2f} s" if is_video else event.first["image"],
            in_words(event.first, tally.program),
        ]
        for name, tally in tallies.items()
        for event in tally.events[:most]
    ]
    left_out = sum(len(tally.events) for tally in tallies.values()) - len(rows)
    remark = f"And {left_out:,} more, which --json, --csv and --report have." if left_out else ""
    header = ["Rule", "Time" if is_video else "Picture", "Why"]
    totals = [
        [name, *(f"{own.verdicts[holds]:,}" for holds in (True, False, None)), *[f"{len(own.events):,}"] * is_video]
        for name, own in tallies.items()
    ]
    unknown = (own.unknown[0] for own in tallies.values() if own.unknown)
    reasons = " ".join(f"{own['rule']!r} is unknown of {own['image']}: {own['reason'].rstrip('.')}." for own in unknown)
    columns = ["Rule", "Holds", "Fails", "Unknown", *["Events"] * is_video]
    summary = Table("Frames" if is_video else "Pictures", columns, totals, note=reasons)
    return [Table("Failures", header, rows, (0, 1, 2), note=remark), summary][not rows :]
