"""The report's failures as data. Each picture is there once, and each object has one number on every side."""

import json
from collections import defaultdict
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from neuro_sym_vqa.evaluation.cases import Outcome
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.evaluation.object_matches import Matching
from neuro_sym_vqa.evaluation.results import NO_DETECTOR
from neuro_sym_vqa.presentation.cards import question_view, side_view
from neuro_sym_vqa.presentation.tables import Link
from neuro_sym_vqa.presentation.views import FRAME, boxes_view, frame_of, picture_url
from neuro_sym_vqa.scene.pictures import Frame, UnreadablePicture, open_picture, read_frame

_CARD_BYTES = 12_000_000
_PICTURE_BYTES = 14_000_000
_QUALITIES = {250: 75, 500: 50}  # by the most pictures; more get the last


class _Picture(NamedTuple):
    place: int
    data: dict[str, Any]
    numbers: dict[str, list[int]]
    """By detector, each object's number: that of the true object that it is, or else a new one."""


class Gallery:
    def __init__(self, comparison: Comparison) -> None:
        self._runs, self._pictures = comparison.runs, dict[Path, _Picture]()
        self._detectors, self._cases = comparison.detector_names, self._runs[0].groups.cases
        listed = self._runs[0].groups.listed_types
        self.types = [name.replace("_", " ") for name in listed]
        """As the table of scores has them. A benchmark may give a question several."""
        self._types: dict[int, list[str]] = defaultdict(list)
        for name, rows in zip(self.types, listed.values(), strict=True):
            for i in rows.tolist():
                self._types[i].append(name)
        self._room, self._differing = _PICTURE_BYTES, set(comparison.differing)
        failures = self._in_turn()
        count = len({self._cases[i].image for i in failures})
        self._quality = next((quality for most, quality in _QUALITIES.items() if count <= most), 40)
        self.failures, self.cards, size = len(failures), list[dict[str, Any]](), 0
        self._lucky = [set(run.lucky) for run in self._runs]
        self._places: dict[int, int] = {}
        self.groups: dict[str, list[int]] = {}
        """The cards of each group of questions that a table links to."""
        for i in failures:
            known = len(self._pictures)
            card = self._card(i)
            new = [self._pictures[self._cases[i].image].data["layers"]] * (len(self._pictures) > known)
            size += len(json.dumps([card, new], separators=(",", ":")))
            if size > _CARD_BYTES:
                break
            self._places[i] = len(self.cards)
            self.cards.append(card)

    def address(self, link: Link) -> str:
        if link.rows is not None and link.group not in self.groups:
            self.groups[link.group] = [self._places[i] for i in map(int, link.rows) if i in self._places]
        filters = {name: getattr(link, name) for name in ("side", "outcome", "cause", "group", "cases")}
        return "#failures?" + urlencode({name: value for name, value in filters.items() if value not in (None, "")})

    @property
    def pictures(self) -> list[dict[str, Any]]:
        return [picture.data for picture in self._pictures.values()]

    def _in_turn(self) -> list[int]:
        """Return every question that needs a card. Causes and types take turns, so that rare ones come early."""
        groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for run in self._runs:
            for i, cause in sorted(run.causes.items()):
                groups[cause.label, *self._types[i]].append(i)
            groups["partly right",] += [i for i, own in enumerate(run.outcomes) if own is Outcome.PARTLY_RIGHT]
            groups["luck",] += run.lucky
            groups["contradiction",] += run.consistency.contradictions if run.consistency else ()
        return list(dict.fromkeys(i for i in chain(*zip_longest(*groups.values())) if i is not None))

    def _card(self, i: int) -> dict[str, Any]:
        case = self._cases[i]
        if case.image not in self._pictures:
            self._pictures[case.image] = self._picture(i)
        picture = self._pictures[case.image]
        return {
            **question_view(case),
            "picture": picture.place,
            "types": self._types[i],
            "differs": i in self._differing,
            "sides": [
                side_view(run, i, picture.numbers.get(run.detector)) | ({"lucky": True} if i in lucky else {})
                for run, lucky in zip(self._runs, self._lucky, strict=True)
            ],
        }

    def _picture(self, i: int) -> _Picture:
        case = self._cases[i]
        scenes = {
            r.detector: r.scenes[i] for r in self._runs if r.detector != NO_DETECTOR and (r.detection or not case.truth)
        }
        scenes = {name: scene for name, scene in scenes.items() if scene.objects or case.truth}
        if self._room > 0:
            self._runs[0].data.folder.unpack(case.image)
        first = case.truth or next(iter(scenes.values()), None)
        size = first.image_size if first else (read_frame(case.image) or Frame((FRAME, FRAME * 2 // 3))).size
        # Where the true scene is of the picture without its margin, that is what is shown.
        view = next((scene.view for scene in scenes.values() if scene.view and scene.image_size != size), None)
        frame, numbers = frame_of(size), {}
        layers = [{"kind": "true", "owner": "true", "objects": boxes_view(case.truth, frame)}] if case.truth else []
        fresh = iter(range(len(case.truth.objects) if case.truth else 0, 1 << 30))
        for name, scene in scenes.items():
            true_index = Matching(case.truth, scene).true_index if case.truth else {}
            numbers[name] = [true_index[j] if j in true_index else next(fresh) for j in range(len(scene.objects))]
            boxes = boxes_view(scene if view is None else scene.cropped(), frame, numbers[name])
            layers.append({"kind": "detected", "owner": self._detectors[name], "objects": boxes})
        data: dict[str, Any] = {"name": case.image_name, "frame": frame, "layers": layers}
        try:
            if self._room > 0:
                data["url"] = picture_url(open_picture(case.image).crop(view and view.corners), FRAME, self._quality)
                self._room -= len(data["url"])
            else:
                data["why"] = "The picture is left out, to keep the file small"
        except UnreadablePicture:
            data["why"] = "The picture is absent"
        return _Picture(len(self._pictures), data, numbers)
