"""How often each rule's verdict on detected boxes is the one on true boxes, and which object is to blame if not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from neuro_sym_vqa.checking.rules import Rule, Rules, Verdict
from neuro_sym_vqa.evaluation.faults import FALSE, MISSED, RELATION, Fault, Trial, find_faults, needed_faults, repaired
from neuro_sym_vqa.evaluation.first_fault import first_fault
from neuro_sym_vqa.evaluation.object_matches import Matching, boxes_beside
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.storage.files import storable

FALSE_ALARM, MISSED_FAILURE = "false alarm", "missed failure"
SURE = 0.9
"""The score from which a detection that the labels contradict is worth a look."""


class Blame(NamedTuple):
    cause: str
    detail: str
    name: str | None = None
    bbox: tuple[float, ...] | None = None
    """That of the object, in the true scene's pixels."""


class Finding(NamedTuple):
    image: Path
    rule: str | None
    """None for a label to look at."""
    kind: str
    blamed: list[Blame]

    def to_dict(self) -> dict[str, Any]:
        causes = [own._asdict() for own in self.blamed]
        return {"image": storable(str(self.image)), "rule": self.rule, "kind": self.kind, "causes": causes}


@dataclass
class RuleScore:
    """A failure is what is looked for."""

    verdicts: Counter[tuple[bool | None, bool | None]] = field(default_factory=Counter)
    """By the true verdict and the detected one."""

    def to_dict(self) -> dict[str, Any]:
        found, alarms, missed = (self.verdicts[key] for key in ((False, False), (True, False), (False, True)))
        failures = found + missed + self.verdicts[False, None]
        return {
            "pictures": self.verdicts.total(),
            "failures": failures,
            "found": found,
            "false_alarms": alarms,
            "missed_failures": missed,
            "unknown": sum(count for pair, count in self.verdicts.items() if None in pair),
            "agreement": sum(count for (true, seen), count in self.verdicts.items() if true == seen)
            / self.verdicts.total(),
            "precision": found / (found + alarms) if found + alarms else None,
            "recall": found / failures if failures else None,
        }


class Agreement:
    """Of one detector with the labels. Each side has the same rules, parsed with its own vocabulary."""

    def __init__(self, on_truth: Rules, on_detected: Rules) -> None:
        self._on_truth, self._on_detected = on_truth, on_detected
        self.scores = {rule.name: RuleScore() for rule in on_truth.rules}
        self.findings: list[Finding] = []

    def add(self, image: Path, truth: SceneGraph, scene: SceneGraph) -> list[Finding]:
        """Return what is found in this picture."""
        matching, found = Matching(truth, scene), []
        faults = [fault for fault in find_faults(matching) if fault.name != RELATION]
        verdicts = self._on_detected.rules, self._on_truth.check(truth), self._on_detected.check(scene)
        for rule, true, seen in zip(*verdicts, strict=True):
            self.scores[rule.name].verdicts[true.holds, seen.holds] += 1
            if {true.holds, seen.holds} == {True, False}:
                blamed = [_blame(matching, fault) for fault in _causes(matching, faults, rule, true, seen)]
                loose = Blame("imprecise boxes", "the objects were found, but their boxes lie otherwise")
                found.append(Finding(image, rule.name, FALSE_ALARM if true else MISSED_FAILURE, blamed or [loose]))
        sure = [_blame(matching, fault) for fault in faults if _is_sure(matching, fault, self._on_truth)]
        found += [Finding(image, None, "label to look at", sure)] if sure else []
        self.findings += found
        return found


def _causes(matching: Matching, faults: list[Fault], rule: Rule, true: Verdict, seen: Verdict) -> list[Fault]:
    """Return the faults whose repair gives the true verdict."""
    if matching.has_free_names and true.answer.trace and seen.answer.trace and not rule.zones:
        return [first_fault(matching, true.answer.trace, seen.answer.trace)]

    def working(trials: Sequence[Trial]) -> list[Trial]:
        return [own for own in trials if Verdict(rule, rule.table(repaired(matching, own[1]))).holds == true.holds]

    return needed_faults([tuple(faults)], working)[0]


def _is_sure(matching: Matching, fault: Fault, on_truth: Rules) -> bool:
    """Return whether a sure detection of one of the labels' classes has no label, or one of another class."""
    if fault.name == MISSED:
        return False
    thing, twin = matching.detected.objects[fault.objects[0]], matching.true_index.get(fault.objects[0])
    is_labelled = any(on_truth.findable.covers(name, thing.name) for name in on_truth.findable.names)
    differs = fault.name == FALSE or not (twin is None or matching.is_alike(matching.truth.objects[twin], thing))
    return (thing.score or 0) >= SURE and is_labelled and differs


def _blame(matching: Matching, fault: Fault) -> Blame:
    if not fault.objects:
        return Blame(fault.name, fault.detail)
    place, is_true = fault.objects[0], fault.scene == "true"
    boxes = boxes_of(matching.truth) if is_true else boxes_beside(matching.detected, matching.truth)
    name = (matching.truth if is_true else matching.detected).objects[place].name
    return Blame(fault.name, fault.detail, name, tuple(round(side, 2) for side in boxes[place]))
