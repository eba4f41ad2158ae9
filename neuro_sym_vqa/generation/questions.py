"""The question generator's main loop: choosing templates for each scene, and balancing their answers.

Balancing is by rejection sampling, so that a model cannot guess an answer from the question's text alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from random import Random

from neuro_sym_vqa.generation.builtin_templates import builtin_templates
from neuro_sym_vqa.generation.probes import Probe, ProbeGenerator
from neuro_sym_vqa.generation.style import Style, style_of
from neuro_sym_vqa.generation.surface_realizer import SurfaceRealizer
from neuro_sym_vqa.generation.template_filler import TemplateFiller
from neuro_sym_vqa.generation.templates import Template
from neuro_sym_vqa.generation.world import World
from neuro_sym_vqa.programs import probe_kinds
from neuro_sym_vqa.programs.answer import canonical_answer
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.question import ProbeLink, Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary


def _is_balanced(answer_counts: Counter[object], answer: object, ratio: float, lead: int) -> bool:
    """Return whether the answer's count is at most `ratio` times that of the commonest other answer, plus `lead`."""
    runner_up = max([times for other, times in answer_counts.items() if other != answer], default=0)
    return answer_counts[answer] <= ratio * runner_up + lead


class _Family:
    """A question family: one template, with the counts of the answers that its questions have had so far."""

    def __init__(self, number: int, template: Template, style: Style) -> None:
        self.number = number
        self.template = template
        self.answer_counts: Counter[object] = Counter()
        self.turns = 0
        self.cost = 0.0
        """It grows with each turn and each question. The family with the lowest cost goes first."""
        self._counts_by_feature: dict[object, Counter[object]] = defaultdict(Counter)
        self._balances_words = style.balances_words
        self._colors = set(template.vocabulary.color)
        # These are the parameters of each description of a set of objects, as opposed to a single object.
        self._set_descriptions = [
            slot.arguments
            for slot in template.slots
            if template.is_builtin and slot.operation == "describe" and slot.goal != "unique"
        ]

    def _text_features(self, values: dict[str, str]) -> list[object]:
        """Return the features of a question's text that could give its answer away.

        For example, "person" suggests yes, and a long description suggests no. The last feature sums up the
        descriptions of sets, if there are any: their lengths, their use of colour, and whether a word is repeated.
        """
        features: list[object] = [*values.items()] if self._balances_words else []
        if self._set_descriptions:
            all_words = [*values.values()]
            descriptions = [
                [word for parameter in parameters if (word := values.get(parameter))]
                for parameters in self._set_descriptions
            ]
            repeats_word = any(all_words.count(word) > 1 for word in descriptions[0])
            forms = [(len(words), self._colors.isdisjoint(words)) for words in descriptions]
            features.append((repeats_word, *forms))
        return features

    def try_add(self, values: dict[str, str], answer: object) -> bool:
        """Count a question and return True, unless it would unbalance the answers.

        No answer may get more than a little ahead of the next commonest, either overall or for any text feature.
        """
        if not _is_balanced(self.answer_counts, answer, 1.02, 1):
            return False
        feature_counts = [self._counts_by_feature[feature] for feature in self._text_features(values)]
        for counts in feature_counts:
            if not _is_balanced(counts, answer, 1.1, 1 if counts.total() > 9 else 0):
                return False
        if self._set_descriptions and type(answer) is int:
            # Without this check, short descriptions would favour other numbers than the family as a whole does.
            commonest = max(self.answer_counts, key=self.answer_counts.__getitem__, default=answer)
            counts_for_form = feature_counts[-1]
            if counts_for_form[answer] > 1.5 * counts_for_form[commonest] + 2:
                return False
        for counts in (self.answer_counts, *feature_counts):
            counts[answer] += 1
        return True


def generate_questions(
    scenes: Iterable[SceneGraph],
    *,
    per_scene: int = 10,
    templates: Sequence[Template] | None = None,
    seed: int = 0,
    idle_relations: float = 0.0,
    vocabulary: Vocabulary = CLEVR,
    probes: bool = False,
) -> Iterator[Question]:
    """Generate questions about scenes, each with its program and its answer.

    A question is asked only if the scene's labels leave no doubt about its answer, and each template's answers are
    kept balanced.

    Args:
        scenes: The scenes to ask about.
        per_scene: The number of questions for each scene. A scene with too little in it gets fewer.
        templates: The templates to fill, from `read_templates`. The default is the built-in ones.
        seed: The random seed.
        idle_relations: The fraction of relations that may make no difference to a question, as some of those in
            CLEVR's official questions make none.
        vocabulary: The scenes' vocabulary. If it lacks a class of the first scene, that of `templates` is used, or
            without those, it is extended to cover the scenes.
        probes: Whether each question is followed by probes: questions whose answers must be consistent with its own.

    Yields:
        The questions, scene by scene.
    """
    for _, questions in questions_by_scene(scenes, per_scene, templates, seed, vocabulary, idle_relations, probes):
        yield from questions


def questions_by_scene(
    scenes: Iterable[SceneGraph],
    per_scene: int,
    templates: Sequence[Template] | None,
    seed: int,
    vocabulary: Vocabulary,
    idle_relations: float = 0.0,
    probes: bool = False,
) -> Iterator[tuple[SceneGraph, list[Question]]]:
    """Yield each scene with its generated questions. The arguments are those of `generate_questions`."""
    # Scenes are read lazily, unless the vocabulary or the statistics need all of them first.
    unread = iter(scenes)
    loaded = [*islice(unread, 1)]
    if not all(vocabulary.has_class(thing) for scene in loaded for thing in scene.objects):
        loaded += unread  # The vocabulary is another world's, as the default may be.
        vocabulary = templates[0].vocabulary if templates else vocabulary.covering(loaded)
    if style_of(vocabulary).balances_words:
        loaded += unread
        world = World(vocabulary, loaded)
    else:
        world = World(vocabulary)

    rng = Random(seed)
    realizer = SurfaceRealizer(vocabulary, rng)
    templates = templates or builtin_templates(vocabulary)
    families = [_Family(number, template, world.style) for number, template in enumerate(templates)]
    rng.shuffle(families)
    indices = count()
    for scene in chain(loaded, unread):
        filler = TemplateFiller(scene, world, rng, idle_relations)
        questions: list[Question] = []
        for family, values, result in _fill_templates(families, filler, per_scene):
            template = family.template
            answer = canonical_answer(result, vocabulary)
            text = realizer.realize(template, values)
            program = template.program(values)
            # With boxes or partial labels the search only estimates what is certain, so the evaluator decides.
            if not filler.certainty.is_exact and canonical_answer(execute(program, scene).value, vocabulary) != answer:
                continue
            index = next(indices)
            question = Question(text, scene.image, index, answer, program, scene.image_index, family.number)
            if probes:
                questions.append(replace(question, id=str(index)))
                for probe in ProbeGenerator(template, values, filler, realizer).probes(answer):
                    questions.append(_probe_question(probe, scene, next(indices), parent_index=index))
            else:
                questions.append(question)
        yield scene, questions


def _probe_question(probe: Probe, scene: SceneGraph, index: int, parent_index: int) -> Question:
    """Return a probe as a question with its answer, linked to the question that it follows up."""
    answer = execute(probe.program, scene).value or probe_kinds.NONE
    link = ProbeLink(probe.kind, str(parent_index))
    return Question(probe.text, scene.image, index, answer, probe.program, scene.image_index, id=str(index), probe=link)


def _fill_templates(
    families: list[_Family], filler: TemplateFiller, wanted: int
) -> Iterator[tuple[_Family, dict[str, str], object]]:
    """Yield up to `wanted` different questions about one scene, each as its family, parameter values and answer.

    The families take turns, and those that have had the fewest questions go first.
    """
    style = filler.world.style
    asked: set[tuple[object, ...]] = set()
    failed_passes = 0
    while failed_passes < style.max_failed_passes:
        failed_passes += 1
        families.sort(key=lambda family: family.cost)
        for family in families:
            if len(asked) >= wanted:
                return
            family.cost += style.turn_cost
            family.turns += 1
            is_productive = family.answer_counts.total() + 1 > style.min_success_rate * family.turns
            for _ in range(style.attempts_per_family if is_productive else 1):
                filled = filler.attempt(family.template)
                if not filled:
                    continue
                values, answer = filled
                key = (family.number, *values.values())
                if key not in asked and family.try_add(values, answer):
                    asked.add(key)
                    family.cost += 1
                    failed_passes = 0
                    yield family, values, answer
                    break
