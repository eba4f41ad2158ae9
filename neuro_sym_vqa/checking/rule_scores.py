"""Scoring a detector by its rules' verdicts, for `compare --rules`.

Each rule is checked on the detected boxes and on the true ones. Where the verdicts differ, a detection fault is blamed.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from neuro_sym_vqa.checking.rules import Rule, Rules, Verdict
from neuro_sym_vqa.evaluation.faults import (
    FALSE_OBJECT,
    MISSED_OBJECT,
    WRONG_RELATION,
    Fault,
    RepairTrial,
    find_faults,
    minimal_faults,
    repair_scene,
)
from neuro_sym_vqa.evaluation.first_fault import find_first_fault
from neuro_sym_vqa.evaluation.object_matches import Matching, boxes_in_true_frame
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.storage.files import escape_file_name

FALSE_ALARM = "false alarm"
MISSED_FAILURE = "missed failure"
CONFIDENT_SCORE = 0.9
"""From this score on, a detection that contradicts the labels suggests that the labels are wrong."""


class Blame(NamedTuple):
    """A detection fault, as it is reported.

    Attributes:
        cause: The kind of fault, such as "missed object".
        detail: A description of it for the user.
        name: The name of the object at fault, if there is one.
        bbox: That object's box, in the true scene's pixels.
    """

    cause: str
    detail: str
    name: str | None = None
    bbox: tuple[float, ...] | None = None


class Finding(NamedTuple):
    """A wrong verdict on a picture, or a label in it that may be wrong.

    Attributes:
        image: The picture.
        rule: The rule's name, or None for a doubtful label.
        kind: "false alarm", "missed failure" or "label to look at".
        blamed: The faults behind it.
    """

    image: Path
    rule: str | None
    kind: str
    blamed: list[Blame]

    def to_dict(self) -> dict[str, Any]:
        """Return the finding for JSON."""
        causes = [blame._asdict() for blame in self.blamed]
        return {"image": escape_file_name(str(self.image)), "rule": self.rule, "kind": self.kind, "causes": causes}


@dataclass
class RuleScore:
    """One rule's confusion matrix. The positive class is a failure of the rule."""

    verdicts: Counter[tuple[bool | None, bool | None]] = field(default_factory=Counter)
    """How many pictures have each pair of (true verdict, detected verdict)."""

    def to_dict(self) -> dict[str, Any]:
        """Return the counts, with the precision and recall of finding failures, for JSON and CSV."""
        found = self.verdicts[False, False]
        false_alarms = self.verdicts[True, False]
        missed = self.verdicts[False, True]
        failures = found + missed + self.verdicts[False, None]
        agreeing = sum(count for (true, detected), count in self.verdicts.items() if true == detected)
        return {
            "pictures": self.verdicts.total(),
            "failures": failures,
            "found": found,
            "false_alarms": false_alarms,
            "missed_failures": missed,
            "unknown": sum(count for pair, count in self.verdicts.items() if None in pair),
            "agreement": agreeing / self.verdicts.total(),
            "precision": found / (found + false_alarms) if found + false_alarms else None,
            "recall": found / failures if failures else None,
        }


class RuleAgreement:
    """How well the verdicts on one detector's boxes agree with those on the labels.

    Args:
        on_truth: The rules, parsed with the labels' vocabulary.
        on_detected: The same rules, parsed with the detector's.

    Attributes:
        scores: Each rule's score so far, by its name.
        findings: The wrong verdicts and doubtful labels so far.
    """

    def __init__(self, on_truth: Rules, on_detected: Rules) -> None:
        self._on_truth = on_truth
        self._on_detected = on_detected
        self.scores = {rule.name: RuleScore() for rule in on_truth.rules}
        self.findings: list[Finding] = []

    def add(self, image: Path, truth: SceneGraph, scene: SceneGraph) -> list[Finding]:
        """Score one picture, given its true and its detected scene, and return its findings."""
        matching = Matching(truth, scene)
        faults = [fault for fault in find_faults(matching) if fault.name != WRONG_RELATION]
        true_verdicts = self._on_truth.check(truth)
        detected_verdicts = self._on_detected.check(scene)
        findings = []
        for rule, true, detected in zip(self._on_detected.rules, true_verdicts, detected_verdicts, strict=True):
            self.scores[rule.name].verdicts[true.holds, detected.holds] += 1
            if {true.holds, detected.holds} == {True, False}:
                blamed = [
                    _blame(matching, fault) for fault in _responsible_faults(matching, faults, rule, true, detected)
                ]
                if not blamed:
                    blamed = [Blame("imprecise boxes", "the objects were found, but their boxes lie otherwise")]
                findings.append(Finding(image, rule.name, FALSE_ALARM if true.holds else MISSED_FAILURE, blamed))
        doubts = [_blame(matching, fault) for fault in faults if _suggests_label_error(matching, fault, self._on_truth)]
        if doubts:
            findings.append(Finding(image, None, "label to look at", doubts))
        self.findings += findings
        return findings


def _responsible_faults(
    matching: Matching, faults: list[Fault], rule: Rule, true: Verdict, detected: Verdict
) -> list[Fault]:
    """Return the faults behind a wrong verdict: by tracing for a detector with free names, and else by repair."""
    if matching.has_free_names and true.answer.trace and detected.answer.trace and not rule.zones:
        return [find_first_fault(matching, true.answer.trace, detected.answer.trace)]

    def gives_true_verdict(repairs: Sequence[Fault]) -> bool:
        return Verdict(rule, rule.table(repair_scene(matching, repairs))).holds == true.holds

    def keep_successful(trials: Sequence[RepairTrial]) -> list[RepairTrial]:
        return [(row, repairs) for row, repairs in trials if gives_true_verdict(repairs)]

    return minimal_faults([tuple(faults)], keep_successful)[0]


def _suggests_label_error(matching: Matching, fault: Fault, on_truth: Rules) -> bool:
    """Return whether a confident detection of one of the labels' classes has no label, or one of another class."""
    if fault.name == MISSED_OBJECT:
        return False
    detection = matching.detected.objects[fault.objects[0]]
    true_index = matching.true_index.get(fault.objects[0])
    is_labelled_class = any(on_truth.findable.covers(name, detection.name) for name in on_truth.findable.names)
    has_other_class = true_index is not None and not matching.is_alike(matching.truth.objects[true_index], detection)
    return (
        (detection.score or 0) >= CONFIDENT_SCORE
        and is_labelled_class
        and (fault.name == FALSE_OBJECT or has_other_class)
    )


def _blame(matching: Matching, fault: Fault) -> Blame:
    """Return a fault with the name and the box of its first object."""
    if not fault.objects:
        return Blame(fault.name, fault.detail)
    if fault.scene == "true":
        scene, boxes = matching.truth, boxes_of(matching.truth)
    else:
        scene, boxes = matching.detected, boxes_in_true_frame(matching.detected, matching.truth)
    index = fault.objects[0]
    return Blame(fault.name, fault.detail, scene.objects[index].name, tuple(round(side, 2) for side in boxes[index]))
