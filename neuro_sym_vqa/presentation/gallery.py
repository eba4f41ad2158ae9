"""`Gallery`: the data behind the report's gallery of failures, kept within a size limit.

Each picture is stored once, however many cards show it, and each object has the same number for every side.
"""

import json
from collections import defaultdict
from itertools import chain, count, zip_longest
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from neuro_sym_vqa.evaluation.cases import Outcome
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.evaluation.object_matches import Matching
from neuro_sym_vqa.evaluation.results import NO_DETECTOR
from neuro_sym_vqa.presentation.cards import question_view, side_view
from neuro_sym_vqa.presentation.tables import Link
from neuro_sym_vqa.presentation.views import FRAME_WIDTH, boxes_view, picture_data_url, scaled_frame_size
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import Frame, UnreadablePicture, open_picture, read_frame

_MAX_CARD_BYTES = 12_000_000
_MAX_PICTURE_BYTES = 14_000_000


class _Picture(NamedTuple):
    """A picture in the gallery.

    Attributes:
        position: Its index in `Gallery.pictures`.
        data: What `drawScene` in `static/scene.js` takes.
        numbers: By detector, the number shown for each object: the index of its true object, or else a new number.
    """

    position: int
    data: dict[str, Any]
    numbers: dict[str, list[int]]


class Gallery:
    """A card for each question that some side got wrong, partly right, right by luck, or in contradiction to a probe.

    Attributes:
        cards: The cards that fit in the size limit.
        failure_count: How many questions deserve a card, whether it fits or not.
        types: The question types, as the table of scores lists them. A benchmark may give a question several.
        groups: For each group of questions that `link_url` has been asked for, the indices of its cards.
    """

    def __init__(self, comparison: Comparison) -> None:
        self._runs = comparison.runs
        self._cases = self._runs[0].groups.cases
        self._detector_names = comparison.detector_names
        self._differing = set(comparison.differing)
        self._lucky_by_side = [set(run.lucky) for run in self._runs]

        rows_by_type = self._runs[0].groups.listed_types
        self.types = [name.replace("_", " ") for name in rows_by_type]
        self._types_by_question: dict[int, list[str]] = defaultdict(list)
        for name, rows in zip(self.types, rows_by_type.values(), strict=True):
            for i in rows.tolist():
                self._types_by_question[i].append(name)

        failures = self._interleaved_failures()
        self.failure_count = len(failures)
        self._pictures: dict[Path, _Picture] = {}
        self._picture_bytes_left = _MAX_PICTURE_BYTES
        self._jpeg_quality = _jpeg_quality(len({self._cases[i].image for i in failures}))

        self.cards: list[dict[str, Any]] = []
        self.groups: dict[str, list[int]] = {}
        self._card_by_question: dict[int, int] = {}
        self._add_cards(failures)

    def link_url(self, link: Link) -> str:
        """Return the URL fragment that filters the gallery down to a link's cases, and add its group to `groups`."""
        if link.rows is not None and link.group not in self.groups:
            questions = map(int, link.rows)
            self.groups[link.group] = [self._card_by_question[i] for i in questions if i in self._card_by_question]
        filters = {name: getattr(link, name) for name in ("side", "outcome", "cause", "group", "cases")}
        return "#failures?" + urlencode({name: value for name, value in filters.items() if value not in (None, "")})

    @property
    def pictures(self) -> list[dict[str, Any]]:
        """The pictures with their boxes, which a card refers to by index."""
        return [picture.data for picture in self._pictures.values()]

    def _interleaved_failures(self) -> list[int]:
        """Return every question that deserves a card. Causes and types take turns, so that rare ones come early."""
        queues: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for run in self._runs:
            for i, cause in sorted(run.causes.items()):
                queues[(cause.label, *self._types_by_question[i])].append(i)
            queues[("partly right",)] += [
                i for i, outcome in enumerate(run.outcomes) if outcome is Outcome.PARTLY_RIGHT
            ]
            queues[("luck",)] += run.lucky
            queues[("contradiction",)] += run.consistency.contradictions if run.consistency else ()
        round_robin = chain.from_iterable(zip_longest(*queues.values()))
        return list(dict.fromkeys(i for i in round_robin if i is not None))

    def _add_cards(self, questions: list[int]) -> None:
        """Add the questions' cards in order, until they and their pictures' boxes reach the size limit."""
        total_bytes = 0
        for i in questions:
            image = self._cases[i].image
            new_layers = []
            if image not in self._pictures:
                self._pictures[image] = self._build_picture(i)
                new_layers.append(self._pictures[image].data["layers"])
            card = self._build_card(i, self._pictures[image])
            total_bytes += len(json.dumps([card, new_layers], separators=(",", ":")))
            if total_bytes > _MAX_CARD_BYTES:
                break
            self._card_by_question[i] = len(self.cards)
            self.cards.append(card)

    def _build_card(self, i: int, picture: _Picture) -> dict[str, Any]:
        sides = []
        for run, lucky in zip(self._runs, self._lucky_by_side, strict=True):
            side = side_view(run, i, picture.numbers.get(run.detector))
            if i in lucky:
                side["lucky"] = True
            sides.append(side)
        return {
            **question_view(self._cases[i]),
            "picture": picture.position,
            "types": self._types_by_question[i],
            "differs": i in self._differing,
            "sides": sides,
        }

    def _detected_scenes(self, i: int) -> dict[str, SceneGraph]:
        """Return, by detector, the scenes of question `i` that get a layer of boxes beside the true one."""
        truth = self._cases[i].truth
        scenes = {
            run.detector: run.scenes[i]
            for run in self._runs
            if run.detector != NO_DETECTOR and (run.detection or not truth)
        }
        return {detector: scene for detector, scene in scenes.items() if scene.objects or truth}

    def _build_picture(self, i: int) -> _Picture:
        """Return the picture of question `i`, with a layer of boxes for the true scene and for each detector."""
        case = self._cases[i]
        truth = case.truth
        scenes = self._detected_scenes(i)
        if self._picture_bytes_left > 0:
            self._runs[0].data.folder.unpack(case.image)
        reference = truth or next(iter(scenes.values()), None)
        size = (
            reference.image_size
            if reference
            else (read_frame(case.image) or Frame((FRAME_WIDTH, FRAME_WIDTH * 2 // 3))).size
        )
        # Where the true scene is of the picture without its margin, that is what is shown.
        crop = next((scene.view for scene in scenes.values() if scene.view and scene.image_size != size), None)
        frame = scaled_frame_size(size)

        layers = [{"kind": "true", "owner": "true", "objects": boxes_view(truth, frame)}] if truth else []
        numbers = {}
        unused_numbers = count(len(truth.objects) if truth else 0)
        for detector, scene in scenes.items():
            true_index = Matching(truth, scene).true_index if truth else {}
            numbers[detector] = [
                true_index[j] if j in true_index else next(unused_numbers) for j in range(len(scene.objects))
            ]
            boxes = boxes_view(scene if crop is None else scene.cropped(), frame, numbers[detector])
            layers.append({"kind": "detected", "owner": self._detector_names[detector], "objects": boxes})
        data = {"name": case.image_name, "frame": frame, "layers": layers, **self._embed_picture(case.image, crop)}
        return _Picture(len(self._pictures), data, numbers)

    def _embed_picture(self, image: Path, crop: Box | None) -> dict[str, str]:
        """Return the picture as a data URL under "url", or the reason for its absence under "why"."""
        if self._picture_bytes_left <= 0:
            return {"why": "The picture is left out, to keep the file small"}
        try:
            url = picture_data_url(open_picture(image).crop(crop and crop.corners), FRAME_WIDTH, self._jpeg_quality)
        except UnreadablePicture:
            return {"why": "The picture is absent"}
        self._picture_bytes_left -= len(url)
        return {"url": url}


def _jpeg_quality(picture_count: int) -> int:
    """Return a lower quality for more pictures, so that more of them fit."""
    if picture_count <= 250:
        return 75
    return 50 if picture_count <= 500 else 40
