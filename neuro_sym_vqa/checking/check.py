"""One run of `check`: it takes the pictures or frames in turn, and keeps only what its outputs need."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from neuro_sym_vqa.checking import picture_rules
from neuro_sym_vqa.checking.failure_pictures import MOST_CARDS, Card, marked
from neuro_sym_vqa.checking.findings import Record, Tally, in_words, record_of, unread_record
from neuro_sym_vqa.checking.rules import Rules, Verdict
from neuro_sym_vqa.collection.scene_source import Shot, Source
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import UnreadablePicture, save_picture


@dataclass
class Check:
    source: Source
    rules: Rules
    own_texts: picture_rules.OwnTexts | None = None
    draw: Path | None = None
    cards: list[Card] | None = None
    """If it is given, it gets the first failures' pictures."""
    failing: dict[Path, SceneGraph] | None = None
    """If it is given, it gets the pictures in which any rule fails."""
    tallies: dict[str, Tally] = field(init=False)

    def __post_init__(self) -> None:
        self.tallies = {rule.name: Tally(rule.program, rule.seconds) for rule in self.rules.rules}
        if self.own_texts:
            self.tallies[picture_rules.NAME] = Tally()
        self._drawn = Counter[str]()

    @property
    def passes(self) -> bool:
        is_whole = not (self.source.video and self.source.video.damage)
        return is_whole and all(tally.passes for tally in self.tallies.values())

    def records(self, with_probabilities: bool) -> Iterator[Record]:
        """Yield one for each picture and rule. A probability takes several times as long as its verdict."""
        for shot in self.source.shots():
            begun: list[tuple[Verdict, Record, str]] = []
            for name, verdict, record in self._judged(shot):
                if with_probabilities and verdict is not None and verdict.probability is not None:
                    record["probability"] = round(verdict.probability, 4)
                if self.tallies[name].add(shot, record) and verdict is not None:
                    begun.append((verdict, record, name))
                yield record
            if begun and shot.scene:
                if self.failing is not None:
                    self.failing[shot.path] = shot.scene
                with suppress(UnreadablePicture):  # true boxes are checked without their picture
                    self._show(shot, shot.scene, begun)

    def _judged(self, shot: Shot) -> Iterator[tuple[str, Verdict | None, Record]]:
        """Yield each verdict with its record, after the name of the tally that it goes into."""
        unseen = (Verdict(rule, None, shot.reason) for rule in self.rules.rules)
        for verdict in self.rules.check(shot.scene) if shot.scene else unseen:
            yield verdict.rule, verdict, record_of(shot, verdict)
        if not self.own_texts:
            return
        for text in self.own_texts.texts.get(shot.path, ()):
            if isinstance(rule := self.own_texts.rule(text), str):
                yield picture_rules.NAME, None, unread_record(shot, text, rule)
                continue
            verdict = Verdict(rule, rule.table(shot.scene) if shot.scene else None, shot.reason)
            clauses = [{"program": own.program, "holds": own.holds} for own in verdict.clauses]
            yield picture_rules.NAME, verdict, record_of(shot, verdict) | {"clauses": clauses}

    def _show(self, shot: Shot, scene: SceneGraph, begun: Sequence[tuple[Verdict, Record, str]]) -> None:
        if self.draw:
            at_fault = [thing for verdict, _, _ in begun for thing in verdict.objects]
            caption = "Fails: " + "; ".join(verdict.rule for verdict, _, _ in begun)
            drawing = marked(shot.picture(), scene, at_fault, self.rules.zones, caption)
            save_picture(drawing, self._drawing_file(shot, self.draw))
        for verdict, record, name in begun:
            if self.cards is not None and len(self.tallies[name].events) <= MOST_CARDS:
                title = record["image"] if shot.time is None else f"At {shot.time:.2f} s"
                text = f"{verdict.rule}: " * (name != verdict.rule) + in_words(record, self.tallies[name].program)
                drawing = marked(shot.picture(), scene, verdict.objects, self.rules.zones)
                self.cards.append(Card.of(name, title, text, drawing))

    def _drawing_file(self, shot: Shot, folder: Path) -> Path:
        """Return a path that no other picture of this run has."""
        stem = shot.path.stem[:150] + ("" if shot.time is None else f"_{shot.time:09.3f}s")
        self._drawn[key := stem.lower()] += 1
        return folder / (f"{stem}.jpg" if self._drawn[key] == 1 else f"{stem} ({self._drawn[key]}).jpg")
