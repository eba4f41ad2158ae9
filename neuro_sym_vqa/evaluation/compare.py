"""Scoring detectors and reasoners on the same questions, one way: read, detect, answer, score, explain."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from neuro_sym_vqa.backends.loaded_detector import Detection, NoDetection
from neuro_sym_vqa.backends.loaded_reasoner import Reasoning
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.defaults import NETWORKS, PARSER, RULES, TRUE_SCENES
from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.causes import disagreements
from neuro_sym_vqa.evaluation.circular_eval import group_copies
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.evaluation.detection import coco_map
from neuro_sym_vqa.evaluation.leakage import find_leakage
from neuro_sym_vqa.evaluation.provenance import about
from neuro_sym_vqa.evaluation.results import NO_DETECTOR, Result
from neuro_sym_vqa.evaluation.scorer import Scorer
from neuro_sym_vqa.generation.automatic_splits import with_questions
from neuro_sym_vqa.pipeline import load_options, nothing_to_answer
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.storage.files import is_file

_PARSED = 10_000
_Scenes = Mapping[Path, SceneGraph]


def compare(
    data: Dataset,
    detectors: Sequence[str] = (TRUE_SCENES,),
    reasoners: Sequence[str] = (NETWORKS[0], RULES),
    *,
    limit: int | None = None,
    seed: int = 0,
    device: str = "auto",
    registry: Registry | None = None,
    parser: str = PARSER,
) -> Comparison:
    """Every detector with every reasoner, on the questions that all of them can be asked."""
    if isinstance(detectors, str) or isinstance(reasoners, str) or not (detectors and reasoners):
        raise NsvqaError("Give `detectors` and `reasoners` as lists of at least one name.")
    data = with_questions(data, seed)
    detections, reasonings = _stages(detectors, reasoners, load_options(data, None, device, registry, parser))
    groups = group_copies(data.questions)
    questions = [data.questions[i] for own in groups[:limit] for i in own]
    asked, left_out = _read(data, questions, detections.values(), reasonings.values())
    images = list(dict.fromkeys(image for _, image in asked))
    leakage = find_leakage(data, [*detections.items(), *reasonings.items()], images)
    scenes, absent = _detect(data, detections, images, leakage.left_out)
    left_out += Counter(absent[image] for question, image in asked if image in absent and not question.copy_of)
    cases = _cases(data, [(question, image) for question, image in asked if image not in absent])
    scorer, runs = Scorer(data, cases, left_out), []
    for detector, detection in detections.items():
        detected = scorer.match(detector, scenes[detector])
        for reasoner, reasoning in reasonings.items():
            if reasoning.is_outside == (detector == NO_DETECTOR):
                origin = about(data, detection, reasoning, limit if limit and limit < len(groups) else None)
                caveats = [leakage.warnings[spec] for spec in (detector, reasoner) if spec in leakage.warnings]
                runs.append(replace(scorer.score(detected, reasoner, reasoning, origin), caveats=caveats))
    order = [*reasonings]
    if len(detectors) == 1:
        runs.sort(key=lambda run: order.index(run.reasoner))
    return Comparison(runs, seed)


def evaluate(
    data: Dataset,
    detector: str = TRUE_SCENES,
    reasoner: str = RULES,
    *,
    limit: int | None = None,
    seed: int = 0,
    device: str = "auto",
    registry: Registry | None = None,
    parser: str = PARSER,
) -> Result:
    """One side, with COCO mAP for a real detector. With `gt` and `rules`, it also checks the data set."""
    (result,) = compare(
        data, [detector], [reasoner], limit=limit, seed=seed, device=device, registry=registry, parser=parser
    ).runs
    if result.detection:
        pairs = {case.image: (case.truth, scene) for case, scene in zip(result.cases, result.scenes, strict=True)}
        result.detection.mean_average_precision = coco_map(
            [(truth, scene) for truth, scene in pairs.values() if truth], data.vocabulary
        )
    if (detector, reasoner) == (TRUE_SCENES, RULES) and not data.vocabulary.partial_objects:
        return replace(result, disagreements=disagreements(result.cases, result.answers))
    return result


def _stages(
    detectors: Sequence[str], reasoners: Sequence[str], options: LoadOptions
) -> tuple[dict[str, Detection], dict[str, Reasoning]]:
    """Everything is loaded and paired now, so that a bad checkpoint or pair fails before the slow part."""
    reasonings = {spec: Reasoning(spec, options) for spec in reasoners}
    inside = [reasoning for reasoning in reasonings.values() if not reasoning.is_outside]
    detections = {spec: Detection(spec, options) for spec in detectors}
    if TRUE_SCENES in detections and not any(reasoning.needs_scene for reasoning in reasonings.values()):
        detections[TRUE_SCENES] = NoDetection(options, needs_picture=False)
    for reasoning in inside:
        for spec, detection in detections.items():
            own = detection.vocabulary
            words = reasoning.options.vocabulary.joined(own) if own.names else own
            reasoning.expect(words, spec)
    if not inside:
        detections.clear()
    for reasoning in reasonings.values():
        if reasoning.is_outside:  # it runs once, whatever the detectors
            reasoning.expect(options.vocabulary, NO_DETECTOR)
            detections[NO_DETECTOR] = NoDetection(options, needs_picture=False)
    return detections, reasonings


def _read(
    data: Dataset, questions: Sequence[Question], detections: Iterable[Detection], reasonings: Collection[Reasoning]
) -> tuple[list[tuple[Question, Path]], Counter[str]]:
    """Return the questions that can be scored, with their pictures, and how many were left out for what reason."""
    needs_picture = any(reasoning.plugin.needs == "picture" for reasoning in reasonings)
    uses_image = any(r.plugin.uses_image for r in reasonings) or any(d.plugin.reads_pictures for d in detections)
    find_picture = data.image_of if needs_picture or uses_image else data.path_of  # the second unpacks no picture
    answered = [(question, find_picture(question)) for question in questions if question.answer is not None]
    if not answered:
        raise NsvqaError(f"{data.questions_file} has no answers to score against. Use `nsvqa predict`.")
    asked = [(question, image) for question, image in answered if not needs_picture or is_file(image)]
    if not asked:
        raise nothing_to_answer(data, answered[0][1], "the picture is absent")
    in_all = sum(not question.copy_of for question in questions)
    with_answer, with_picture = (sum(not question.copy_of for question, _ in kept) for kept in (answered, asked))
    counts = {
        "the question has no stored answer": in_all - with_answer,
        "the picture is absent": with_answer - with_picture,
    }
    return asked, +Counter(counts)


def _detect(
    data: Dataset, detections: Mapping[str, Detection], images: list[Path], left_out: Mapping[Path, str]
) -> tuple[dict[str, _Scenes], dict[Path, str]]:
    """Return each detector's scenes, and why each other picture has none. Those `left_out` are not detected."""
    absent = dict(left_out)
    scenes: dict[str, _Scenes] = {}
    # Stored scenes go first, so that no picture is detected only to be left out.
    for spec, detection in sorted(detections.items(), key=lambda entry: entry[1].plugin.reads_pictures):
        wanted = [image for image in images if image not in absent]
        scenes[spec] = detection.found(wanted)
        absent |= {image: detection.why_no_scene(image) for image in wanted if image not in scenes[spec]}
    if len(absent) == len(images):
        raise nothing_to_answer(data, images[0], absent[images[0]])
    return scenes, absent


def _cases(data: Dataset, asked: list[tuple[Question, Path]]) -> list[Case]:
    """Of very many questions, only the commonest are parsed, since the skills need no more than a sample."""
    parse, texts = Parser(data.vocabulary).try_parse, Counter(q.text for q, _ in asked if not q.program)
    if len(texts) > _PARSED and not data.scenes:
        log.info("The skills are those of the %s commonest of the %s wordings.", f"{_PARSED:,}", f"{len(texts):,}")
    programs = {text: parse(text) for text, _ in texts.most_common(None if data.scenes else _PARSED)}
    images = {image for _, image in asked}
    names = {image: data.shown_name(image) for image in images}
    truths = {image: data.scenes.get(data.name_of(image)) for image in images} if data.scenes else {}
    return [
        Case(q, image, names[image], truths.get(image), q.program or programs.get(q.text), data.folder.score)
        for q, image in asked
    ]
