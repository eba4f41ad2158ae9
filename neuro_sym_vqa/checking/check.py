"""One run of `nsvqa check`: it takes the pictures or frames in turn, and keeps only what its outputs need."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.checking import picture_rules
from neuro_sym_vqa.checking.failure_pictures import MAX_CARDS, FailureCard, draw_failure
from neuro_sym_vqa.checking.findings import Record, Tally, describe_failure, unparsed_text_record, verdict_record
from neuro_sym_vqa.checking.rules import Rules, Verdict
from neuro_sym_vqa.collection.scene_source import SceneSource, Shot
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import UnreadablePicture, save_picture


class _NewFailure(NamedTuple):
    """A failure that begins to count as an event in the current picture or frame."""

    tally_name: str
    verdict: Verdict
    record: Record


@dataclass
class CheckRun:
    """Checks rules on every picture or frame of a source. Iterating over `records` runs it.

    Attributes:
        source: The pictures or the video, with their detector.
        rules: The rules that apply to every picture.
        own_texts: The rules that apply to one picture each, if there are any.
        draw: A folder in which to save a drawing of each failure.
        cards: A list that receives the first failures' cards, for the report.
        failing: A dictionary that receives the scene of each picture in which any rule fails.
        tallies: The totals so far, by the rule's name.
    """

    source: SceneSource
    rules: Rules
    own_texts: picture_rules.PictureRules | None = None
    draw: Path | None = None
    cards: list[FailureCard] | None = None
    failing: dict[Path, SceneGraph] | None = None
    tallies: dict[str, Tally] = field(init=False)

    def __post_init__(self) -> None:
        self.tallies = {rule.name: Tally(rule.program, rule.seconds) for rule in self.rules.rules}
        if self.own_texts:
            self.tallies[picture_rules.TALLY_NAME] = Tally()
        self._file_stem_counts = Counter[str]()

    @property
    def passes(self) -> bool:
        """Whether every rule passes and, for a video, whether the whole file could be read."""
        is_damaged = self.source.video and self.source.video.damage
        return not is_damaged and all(tally.passes for tally in self.tallies.values())

    def records(self, with_probabilities: bool) -> Iterator[Record]:
        """Yield a record for each picture and rule, and update the tallies and the drawings on the way.

        Probabilities are optional because each takes several times as long as its verdict.
        """
        for shot in self.source.shots():
            new_failures = []
            for tally_name, verdict, record in self._check_shot(shot):
                if with_probabilities and verdict is not None and verdict.probability is not None:
                    record["probability"] = round(verdict.probability, 4)
                starts_event = self.tallies[tally_name].add(shot, record)
                if starts_event and verdict is not None:
                    new_failures.append(_NewFailure(tally_name, verdict, record))
                yield record
            if new_failures and shot.scene:
                if self.failing is not None:
                    self.failing[shot.path] = shot.scene
                with suppress(UnreadablePicture):  # True boxes can be checked without their picture.
                    self._save_drawing(shot, shot.scene, new_failures)
                    self._add_cards(shot, shot.scene, new_failures)

    def _check_shot(self, shot: Shot) -> Iterator[tuple[str, Verdict | None, Record]]:
        """Yield (the tally's name, verdict, record) for each rule. A text that cannot be parsed has no verdict."""
        if shot.scene:
            verdicts: list[Verdict] = self.rules.check(shot.scene)
        else:
            verdicts = [Verdict(rule, None, shot.reason) for rule in self.rules.rules]
        for verdict in verdicts:
            yield verdict.rule, verdict, verdict_record(shot, verdict)
        if not self.own_texts:
            return
        for text in self.own_texts.texts.get(shot.path, ()):
            rule_or_error = self.own_texts.parse(text)
            if isinstance(rule_or_error, str):
                yield picture_rules.TALLY_NAME, None, unparsed_text_record(shot, text, rule_or_error)
                continue
            table = rule_or_error.table(shot.scene) if shot.scene else None
            verdict = Verdict(rule_or_error, table, shot.reason)
            clauses = [{"program": clause.program, "holds": clause.holds} for clause in verdict.clauses]
            yield picture_rules.TALLY_NAME, verdict, verdict_record(shot, verdict) | {"clauses": clauses}

    def _save_drawing(self, shot: Shot, scene: SceneGraph, failures: Sequence[_NewFailure]) -> None:
        """Save one drawing of all the picture's new failures, if drawings were asked for."""
        if not self.draw:
            return
        at_fault = [thing for failure in failures for thing in failure.verdict.objects]
        caption = "Fails: " + "; ".join(failure.verdict.rule for failure in failures)
        drawing = draw_failure(shot.picture(), scene, at_fault, self.rules.zones, caption)
        save_picture(drawing, self._drawing_path(shot, self.draw))

    def _add_cards(self, shot: Shot, scene: SceneGraph, failures: Sequence[_NewFailure]) -> None:
        """Add a card for each new failure, if cards were asked for and its rule has room for more."""
        if self.cards is None:
            return
        for tally_name, verdict, record in failures:
            tally = self.tallies[tally_name]
            if len(tally.events) > MAX_CARDS:
                continue
            title = record["image"] if shot.time is None else f"At {shot.time:.2f} s"
            text = describe_failure(record, tally.program)
            if tally_name != verdict.rule:  # The section's title does not say which rule this is.
                text = f"{verdict.rule}: {text}"
            drawing = draw_failure(shot.picture(), scene, verdict.objects, self.rules.zones)
            self.cards.append(FailureCard.of(tally_name, title, text, drawing))

    def _drawing_path(self, shot: Shot, folder: Path) -> Path:
        """Return a path that no other drawing of this run has, even on a file system that ignores case."""
        stem = shot.path.stem[:150]
        if shot.time is not None:
            stem += f"_{shot.time:09.3f}s"
        self._file_stem_counts[stem.lower()] += 1
        count = self._file_stem_counts[stem.lower()]
        return folder / (f"{stem}.jpg" if count == 1 else f"{stem} ({count}).jpg")
