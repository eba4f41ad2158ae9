"""Generating balanced questions about scenes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from random import Random

from neuro_sym_vqa.generation.builtin_templates import builtin_templates
from neuro_sym_vqa.generation.probes import Probing
from neuro_sym_vqa.generation.style import Style, style_of
from neuro_sym_vqa.generation.surface_realizer import Wording
from neuro_sym_vqa.generation.template_filler import Filler
from neuro_sym_vqa.generation.templates import Template
from neuro_sym_vqa.generation.world import World
from neuro_sym_vqa.programs import probe_kinds
from neuro_sym_vqa.programs.answer import spell
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.question import ProbeLink, Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary


def _has_room(answers: Counter[object], answer: object, slack: float, lead: int) -> bool:
    rival = max([n for other, n in answers.items() if other != answer], default=0)
    return answers[answer] <= slack * rival + lead


class _Family:
    """A template, and the answers that it has had."""

    def __init__(self, number: int, template: Template, style: Style) -> None:
        self.number, self.template, self._by_word = number, template, style.balances_words
        self.answers: Counter[object] = Counter()
        self.by_clue: dict[object, Counter[object]] = defaultdict(Counter)
        described = [slot for slot in template.slots if slot.operation == "describe" and template.is_ours]
        self._sets = [slot.names for slot in described if slot.goal != "unique"]
        self._colors, self.turns, self.tries = {*template.vocabulary.color}, 0.0, 0

    def _clues(self, values: dict[str, str]) -> list[object]:
        """What a guess could go by: "person" says yes, and a long description says no."""
        clues: list[object] = [*values.items()] if self._by_word else []
        if self._sets:
            said = [*values.values()]
            sets = [[word for name in names if (word := values.get(name))] for names in self._sets]
            is_repeated = any(said.count(word) > 1 for word in sets[0])
            clues.append((is_repeated, *[(len(words), self._colors.isdisjoint(words)) for words in sets]))
        return clues

    def admits(self, values: dict[str, str], answer: object) -> bool:
        """No answer may get more than a little ahead of the next most common one, nor may it for any clue."""
        if not _has_room(self.answers, answer, 1.02, 1):
            return False
        tallies = [self.by_clue[clue] for clue in self._clues(values)]
        if tallies and not all(_has_room(tally, answer, 1.1, tally.total() > 9) for tally in tallies):
            return False
        if self._sets and type(answer) is int:  # or short descriptions would have other counts in the lead
            usual, own = max(self.answers, key=self.answers.__getitem__, default=answer), tallies[-1]
            if own[answer] > 1.5 * own[usual] + 2:
                return False
        for tally in (self.answers, *tallies):
            tally[answer] += 1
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
    """Questions with programs and answers. A scene too bare for `per_scene` of them gets fewer.

    `idle_relations` is the share of relations that may do no work, as some of the official ones do not. With
    `probes`, each question is followed by those whose answers must agree with its own.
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
    scenes = iter(scenes)
    known, rng, indices = [*islice(scenes, 1)], Random(seed), count()
    if not all(vocabulary.has_class(thing) for scene in known for thing in scene.objects):
        known += scenes  # The vocabulary is another world's, as the default may be.
        vocabulary = templates[0].vocabulary if templates else vocabulary.covering(known)
    counted = [*known, *scenes] if style_of(vocabulary).balances_words else []
    world = World(vocabulary, counted)
    wording = Wording(vocabulary, rng)
    families = [_Family(*entry, world.style) for entry in enumerate(templates or builtin_templates(vocabulary))]
    rng.shuffle(families)
    for scene in counted or chain(known, scenes):
        filler, questions = Filler(scene, world, rng, idle_relations), list[Question]()
        for family, values, result in _choose(families, filler, per_scene):
            template, answer = family.template, spell(result, vocabulary)
            text, program = wording.write(template, values), template.program(values)
            # The search only estimates what boxes and partial labels settle, so the evaluator has the last word.
            if not filler.settling.is_exact and spell(execute(program, scene).value, vocabulary) != answer:
                continue
            index = next(indices)
            question = Question(text, scene.image, index, answer, program, scene.image_index, family.number)
            questions.append(replace(question, id=str(index)) if probes else question)
            for kind, text, program in Probing(template, values, filler, wording).probes(answer) if probes else ():
                truth, own = execute(program, scene).value or probe_kinds.NONE, next(indices)
                link = ProbeLink(kind, str(index))
                questions.append(
                    Question(text, scene.image, own, truth, program, scene.image_index, id=str(own), probe=link)
                )
        yield scene, questions


def _choose(families: list[_Family], filler: Filler, wanted: int) -> Iterator[tuple[_Family, dict[str, str], object]]:
    """Let the families that have had the fewest questions go first."""
    asked: set[tuple[object, ...]] = set()
    barren, style = 0, filler.world.style
    while barren < style.passes:
        barren += 1
        families.sort(key=lambda family: family.turns)
        for family in families:
            if len(asked) >= wanted:
                return
            family.turns += style.wait
            family.tries += 1
            for _ in range(style.attempts if family.answers.total() + 1 > style.worthwhile * family.tries else 1):
                filled = filler.attempt(family.template)
                if filled and (key := (family.number, *filled[0].values())) not in asked and family.admits(*filled):
                    asked.add(key)
                    family.turns += 1
                    barren = 0
                    yield family, *filled
                    break
