"""`compare` and `evaluate`, which score detectors and reasoners on a data set's questions.

Both take the same steps: load the models, select the questions, detect the scenes, and then answer, mark and explain.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from neuro_sym_vqa.backends.loaded_detector import LoadedDetector, NullDetector
from neuro_sym_vqa.backends.loaded_reasoner import LoadedReasoner
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.defaults import NETWORKS, PARSER, RULES, TRUE_SCENES
from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.causes import find_disagreements
from neuro_sym_vqa.evaluation.circular_eval import group_copies
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.evaluation.detection import coco_map
from neuro_sym_vqa.evaluation.leakage import find_leakage
from neuro_sym_vqa.evaluation.provenance import describe_provenance
from neuro_sym_vqa.evaluation.results import NO_DETECTOR, Result
from neuro_sym_vqa.evaluation.scorer import Scorer
from neuro_sym_vqa.generation.automatic_splits import dataset_for_scoring
from neuro_sym_vqa.pipeline import build_load_options, nothing_to_answer_error
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.storage.files import is_file

_MAX_PARSED_TEXTS = 10_000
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
    """Score every detector with every reasoner on the same questions.

    A question is left out for all of them if it has no stored answer, if a picture or a scene that one of them needs
    is absent, or if one of them was trained on its picture. If that would leave out every picture as training data,
    they are scored anyway, with a caveat. Each result's `left_out` counts the questions by reason.

    An external reasoner, such as a vision-language model or a file of answers, uses no scene. It is scored once,
    whatever the detectors.

    Args:
        data: The data set. If it has true scenes but no questions, questions are generated from the scenes.
        detectors: The detectors, each as `NAME` or `NAME=PATH`. `"gt"` gives the true scenes.
        reasoners: The reasoners, each as `NAME` or `NAME=PATH`.
        limit: Read only this many questions, from the start. A question and its CircularEval copies count as one.
        seed: The seed for generated questions and for the permutation test between two results.
        device: Where models run: `"auto"`, `"cpu"`, `"cuda"` or `"mps"`.
        registry: The registry in which names are looked up. The default has the installed plugins.
        parser: The parser that turns questions into programs, for the reasoners that use one.

    Returns:
        A `Comparison`, whose `runs` has a `Result` for each pair of a detector and a reasoner.

    Raises:
        NsvqaError: If `detectors` or `reasoners` is empty or is a single string, if one of them cannot be loaded or
            a pair does not fit together, or if no question can be scored.

    Example:
        ```python
        comparison = vqa.compare(vqa.Dataset.sample(), ["gt"], ["rn", "rules"])
        gain, low, high = comparison.difference
        vqa.write_report(comparison, "report.html")
        ```
    """
    if isinstance(detectors, str) or isinstance(reasoners, str) or not (detectors and reasoners):
        raise NsvqaError("Give `detectors` and `reasoners` as lists of at least one name.")
    data = dataset_for_scoring(data, seed)
    detections, reasonings = _load_stages(
        detectors, reasoners, build_load_options(data, None, device, registry, parser)
    )

    copy_groups = group_copies(data.questions)
    questions = [data.questions[i] for copies in copy_groups[:limit] for i in copies]
    effective_limit = limit if limit and limit < len(copy_groups) else None
    asked, left_out = _select_questions(data, questions, detections.values(), reasonings.values())

    images = list(dict.fromkeys(image for _, image in asked))
    leakage = find_leakage(data, [*detections.items(), *reasonings.items()], images)
    scenes, skipped = _detect_scenes(data, detections, images, leakage.left_out)
    left_out += Counter(skipped[image] for question, image in asked if image in skipped and not question.copy_of)
    cases = _build_cases(data, [(question, image) for question, image in asked if image not in skipped])

    scorer = Scorer(data, cases, left_out)
    runs = []
    for detector, detection in detections.items():
        matched = scorer.match(detector, scenes[detector])
        for reasoner, reasoning in reasonings.items():
            # An external reasoner is paired with the placeholder detector, and no other reasoner is.
            if reasoning.is_external != (detector == NO_DETECTOR):
                continue
            provenance = describe_provenance(data, detection, reasoning, effective_limit)
            caveats = [leakage.warnings[spec] for spec in (detector, reasoner) if spec in leakage.warnings]
            runs.append(replace(scorer.score(matched, reasoner, reasoning, provenance), caveats=caveats))
    if len(detectors) == 1:
        reasoner_order = [*reasonings]
        runs.sort(key=lambda run: reasoner_order.index(run.reasoner))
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
    """Score one detector with one reasoner.

    This is `compare` for a single pair, with two additions. A detector that can be compared with true scenes also
    gets COCO's mean average precision. The default pair, `gt` and `rules`, checks the data set itself if its scenes
    list every object: the result's `disagreements` has the questions whose stored answer disagrees with their scene.

    Args:
        data: The data set. If it has true scenes but no questions, questions are generated from the scenes.
        detector: The detector, as `NAME` or `NAME=PATH`. `"gt"` gives the true scenes.
        reasoner: The reasoner, as `NAME` or `NAME=PATH`.
        limit: Read only this many questions, from the start. A question and its CircularEval copies count as one.
        seed: The seed for generated questions.
        device: Where models run: `"auto"`, `"cpu"`, `"cuda"` or `"mps"`.
        registry: The registry in which names are looked up. The default has the installed plugins.
        parser: The parser that turns questions into programs, if the reasoner uses one.

    Returns:
        The `Result`, with the scores, each answer and the cause of each error.

    Raises:
        NsvqaError: If the detector or the reasoner cannot be loaded, if they do not fit together, or if no question
            can be scored.

    Example:
        ```python
        result = vqa.evaluate(vqa.Dataset.sample(), "gt", "rules")
        print(result.questions, result.accuracy)  # 320 1.0
        ```
    """
    (result,) = compare(
        data, [detector], [reasoner], limit=limit, seed=seed, device=device, registry=registry, parser=parser
    ).runs
    if result.detection:
        pairs = {case.image: (case.truth, scene) for case, scene in zip(result.cases, result.scenes, strict=True)}
        labelled_pairs = [(truth, scene) for truth, scene in pairs.values() if truth]
        result.detection.mean_average_precision = coco_map(labelled_pairs, data.vocabulary)
    if (detector, reasoner) == (TRUE_SCENES, RULES) and not data.vocabulary.partial_objects:
        return replace(result, disagreements=find_disagreements(result.cases, result.answers))
    return result


def _load_stages(
    detectors: Sequence[str], reasoners: Sequence[str], options: LoadOptions
) -> tuple[dict[str, LoadedDetector], dict[str, LoadedReasoner]]:
    """Load and pair all detectors and reasoners, so that a bad checkpoint or pair fails before the slow part."""
    reasonings = {spec: LoadedReasoner(spec, options) for spec in reasoners}
    internal = [reasoning for reasoning in reasonings.values() if not reasoning.is_external]
    detections = {spec: LoadedDetector(spec, options) for spec in detectors}
    if TRUE_SCENES in detections and not any(reasoning.needs_scene for reasoning in reasonings.values()):
        detections[TRUE_SCENES] = NullDetector(options, needs_picture=False)
    for reasoning in internal:
        for spec, detection in detections.items():
            vocabulary = detection.vocabulary
            if not vocabulary.is_closed:
                vocabulary = reasoning.options.vocabulary.joined(vocabulary)
            reasoning.expect(vocabulary, spec)
    if not internal:
        detections.clear()
    for reasoning in reasonings.values():
        if reasoning.is_external:  # It runs once, whatever the detectors.
            reasoning.expect(options.vocabulary, NO_DETECTOR)
            detections[NO_DETECTOR] = NullDetector(options, needs_picture=False)
    return detections, reasonings


def _select_questions(
    data: Dataset,
    questions: Sequence[Question],
    detections: Iterable[LoadedDetector],
    reasonings: Collection[LoadedReasoner],
) -> tuple[list[tuple[Question, Path]], Counter[str]]:
    """Return the questions that can be scored, with their pictures, and how many were left out for each reason."""
    needs_picture = any(reasoning.plugin.needs == "picture" for reasoning in reasonings)
    opens_pictures = (
        needs_picture
        or any(reasoning.plugin.uses_image for reasoning in reasonings)
        or any(detection.plugin.reads_pictures for detection in detections)
    )
    find_picture = data.image_of if opens_pictures else data.path_of  # `path_of` does not unpack the picture.
    answered = [(question, find_picture(question)) for question in questions if question.answer is not None]
    if not answered:
        raise NsvqaError(f"{data.questions_file} has no answers to score against. Use `nsvqa predict`.")
    asked = [(question, image) for question, image in answered if not needs_picture or is_file(image)]
    if not asked:
        raise nothing_to_answer_error(data, answered[0][1], "the picture is absent")
    total = sum(not question.copy_of for question in questions)
    with_answer = sum(not question.copy_of for question, _ in answered)
    with_picture = sum(not question.copy_of for question, _ in asked)
    left_out = {
        "the question has no stored answer": total - with_answer,
        "the picture is absent": with_answer - with_picture,
    }
    return asked, Counter({reason: count for reason, count in left_out.items() if count})


def _detect_scenes(
    data: Dataset, detections: Mapping[str, LoadedDetector], images: list[Path], left_out: Mapping[Path, str]
) -> tuple[dict[str, _Scenes], dict[Path, str]]:
    """Return each detector's scenes, and the reason for each picture that is skipped.

    A picture is skipped if it is in `left_out`, or if any detector has no scene for it.
    """
    skipped = dict(left_out)
    scenes: dict[str, _Scenes] = {}
    # Stored scenes go first, so that no picture is detected only to be left out.
    for spec, detection in sorted(detections.items(), key=lambda entry: entry[1].plugin.reads_pictures):
        remaining = [image for image in images if image not in skipped]
        scenes[spec] = detection.scenes_by_image(remaining)
        skipped |= {image: detection.why_no_scene(image) for image in remaining if image not in scenes[spec]}
    if len(skipped) == len(images):
        raise nothing_to_answer_error(data, images[0], skipped[images[0]])
    return scenes, skipped


def _build_cases(data: Dataset, asked: list[tuple[Question, Path]]) -> list[Case]:
    """Return a case for each question, parsing those that have no stored program.

    Without true scenes the programs serve only the breakdown by skill, for which a sample is enough. So only the
    commonest texts are then parsed.
    """
    parser = Parser(data.vocabulary)
    text_counts = Counter(question.text for question, _ in asked if not question.program)
    max_parsed = None if data.scenes else _MAX_PARSED_TEXTS
    if max_parsed and len(text_counts) > max_parsed:
        log.info(
            "The skills are those of the %s commonest of the %s wordings.", f"{max_parsed:,}", f"{len(text_counts):,}"
        )
    programs = {text: parser.try_parse(text) for text, _ in text_counts.most_common(max_parsed)}
    images = {image for _, image in asked}
    names = {image: data.shown_name(image) for image in images}
    truths = {image: data.scenes.get(data.name_of(image)) for image in images} if data.scenes else {}
    cases = []
    for question, image in asked:
        program = question.program or programs.get(question.text)
        cases.append(Case(question, image, names[image], truths.get(image), program, data.folder.score))
    return cases
