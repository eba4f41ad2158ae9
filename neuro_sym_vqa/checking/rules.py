"""Rules that are parsed once, and then checked on any number of scenes."""

import ast
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.answering.references import referents, unclear_reference
from neuro_sym_vqa.backends.loaded_reasoner import interpreter
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.checking.clauses import clauses_of, counted_in
from neuro_sym_vqa.checking.rules_file import RuleBook, WrittenRule, read_rule_book
from neuro_sym_vqa.checking.zones import Zone, measuring_zones, naming_zones, with_zones, without_zones_as_things
from neuro_sym_vqa.collection.query_text import query_reading
from neuro_sym_vqa.defaults import PARSER
from neuro_sym_vqa.errors import NsvqaError, located, unknown_name
from neuro_sym_vqa.logic.printer import write
from neuro_sym_vqa.logic.query import compile_query, evaluate
from neuro_sym_vqa.logic.reader import read
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.values import JoinTooLarge
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import answer_on
from neuro_sym_vqa.programs.probability import probability_of
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.labels import class_names
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words

_TRUTH = {"yes": True, "no": False}


class Clause(NamedTuple):
    """A part of a rule that must hold by itself."""

    program: str
    holds: bool | None
    objects: tuple[SceneObject, ...]
    """Where it fails, those at fault."""


class Rule:
    """The reader's vocabulary has the names of the `zones`, and `findable` has only those that the detector gives."""

    def __init__(self, written: WrittenRule, reader: Interpreter, zones: Sequence[Zone], findable: Vocabulary) -> None:
        self.name, self.text, self.seconds = written
        reading, vocabulary = query_reading(reader, self.text), reader.vocabulary
        self.program, self.note = str(reading.program), reading.note
        self.described = reading.program
        nouns = compile_query(read(self.program), vocabulary).nouns
        of_zones = {noun for noun in nouns if any(vocabulary.covers(noun, zone.name) for zone in zones)}
        _check_nouns([noun for noun in nouns if noun not in of_zones], vocabulary, findable)
        self.zones = zones if of_zones else ()
        self.vocabulary = measuring_zones(vocabulary, zones) if of_zones else vocabulary
        self.readings = [self.compiled(read(str(program))) for program in (reading.program, *reading.rivals)]
        self.codes = [compile_query(read(str(program)), self.vocabulary).code for program in self.readings]
        self.may_be_unclear = bool(referents(reading.program)) and not of_zones

    def compiled(self, tree: ast.expr) -> Program:
        """The tree is copied first, since its parts are shared."""
        own = without_zones_as_things(deepcopy(tree), self.zones) if self.zones else tree
        return Program.read(write(own), self.vocabulary)

    @cached_property
    def clauses(self) -> list[tuple[str, Program, list[Program]]]:
        """Each one's text and program, and the programs of what it counts."""
        return [
            (write(own), self.compiled(own), [self.compiled(read(f"count({write(part)})")) for part in counted_in(own)])
            for own in clauses_of(read(self.program))
        ]

    def table(self, scene: SceneGraph) -> SceneTable:
        scene = self.vocabulary.respelt(scene)
        return SceneTable(with_zones(scene, self.zones) if self.zones else scene, self.vocabulary)


def _check_nouns(nouns: Iterable[str], vocabulary: Vocabulary, findable: Vocabulary) -> None:
    for noun in nouns if findable.names else ():
        own = {findable.meaning_of(name) for name in findable.names}
        if not (findable.can_name(noun) or own & {*map(findable.meaning_of, vocabulary.names_of(noun))}):
            names = ", ".join(findable.names[:20]) + (", ..." if findable.names[20:] else "")
            raise NsvqaError(
                f'No object can be a "{noun}", so the verdict would never change. The classes are: {names}.'
            )


class Verdict:
    """Whether one rule holds of one scene. All but `holds` is worked out when it is first read."""

    def __init__(self, rule: Rule, table: SceneTable | None, reason: str | None = None) -> None:
        """Without a table, it is unknown for the `reason`."""
        self.rule, self._rule, self._table, self._reason = rule.name, rule, table, reason
        self.holds: bool | None = self._decided(table) if table else None
        """None if the scene cannot tell."""

    def _decided(self, table: SceneTable) -> bool | None:
        try:
            values = {evaluate(code, table).answer() for code in self._rule.codes}
        except JoinTooLarge:
            return None
        if len(values) > 1:
            self._reason = "it can be read in two ways, which differ here: " + " or ".join(
                map(str, self._rule.readings)
            )
        elif self._rule.may_be_unclear:
            self._reason = unclear_reference(answer_on(self._rule.described, table), table)
        return None if self._reason else _TRUTH.get(values.pop() or "")

    def __bool__(self) -> bool:
        return self.holds is True

    def __repr__(self) -> str:
        return f"Verdict({self.rule!r}, holds={self.holds})"

    @cached_property
    def answer(self) -> Answer:
        return answer_on(self._rule.readings[0], self._table) if self._table else Answer(None, self._reason)

    @property
    def reason(self) -> str | None:
        """Why it is unknown."""
        return self._reason or self.answer.reason if self.holds is None else None

    @cached_property
    def probability(self) -> float | None:
        """That the rule holds, by the detector's scores."""
        if self.holds is None or not self._table:
            return None
        own = probability_of("yes" if self.holds else "no", self._rule.readings[0], self._table)
        return own if self.holds else 1 - own

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """The parts that must each hold."""
        return tuple(self._clause(self._table, *own) for own in self._rule.clauses) if self._table else ()

    def _clause(self, table: SceneTable, text: str, program: Program, counts: Sequence[Program]) -> Clause:
        answer, at_fault = answer_on(program, table), list[int]()
        if answer.value == "no" and answer.trace:
            counted = (answer_on(count, table).trace for count in counts)
            at_fault = [*answer.trace.counterexamples] or [i for trace in counted if trace for i in trace.objects]
        objects = tuple(table.scene.objects[i] for i in dict.fromkeys(at_fault))
        return Clause(text, _TRUTH.get(answer.value or ""), objects)

    @property
    def failed(self) -> tuple[str, ...]:
        """The programs of the parts that fail."""
        return tuple(own.program for own in self.clauses if own.holds is False) if self.holds is False else ()

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        """Those at fault."""
        found = {id(thing): thing for own in self.clauses for thing in own.objects} if self.holds is False else {}
        return tuple(found.values())


class Verdicts(list[Verdict]):
    """It is true only if every rule holds."""

    def __bool__(self) -> bool:
        return all(self)


class Rules:
    """`rules` is a text, several, a mapping from names to texts, or the `Path` of a rules file.

    `classes` are the names that the detector can give, or a `Vocabulary`. A rule about anything else is refused.
    """

    def __init__(
        self,
        rules: str | Iterable[str] | Mapping[str, str] | Path | RuleBook,
        classes: Iterable[str] | Mapping[int, str] | Vocabulary,
        *,
        parser: str = PARSER,
        findable: Vocabulary | None = None,
    ) -> None:
        if isinstance(rules, str):
            rules = Path(rules) if rules.lower().endswith((".yaml", ".yml")) else [rules]
        book = read_rule_book(rules) if isinstance(rules, Path) else rules
        book = book if isinstance(book, RuleBook) else RuleBook().with_texts(book)
        if twice := [name for name, count in Counter(rule.name for rule in book.rules).items() if count > 1]:
            raise NsvqaError(f"Two rules are called {twice[0]!r}. Rename one.")
        vocabulary = classes if isinstance(classes, Vocabulary) else _vocabulary_of(classes)
        self._are_listed = not isinstance(classes, Vocabulary)
        self.zones, self.findable = book.zones, findable or vocabulary
        defined = {own.word: own for own in (*vocabulary.definitions, *book.definitions)}
        vocabulary = replace(naming_zones(vocabulary, book.zones), definitions=tuple(defined.values()))
        self._reader = interpreter(LoadOptions(vocabulary=vocabulary, parser=parser))
        self.rules = [*map(self.parsed, book.rules)]

    def parsed(self, written: WrittenRule) -> Rule:
        with located(f"The rule {written.name!r}"):
            return Rule(written, self._reader, self.zones, self.findable)

    def check(self, scene: SceneGraph) -> Verdicts:
        """Return a verdict for each rule, in their order."""
        # A rule would pass over an object whose name is a slip, and hold.
        for name in {*(thing.name for thing in scene.objects), *(scene.thresholds or ())} if self._are_listed else ():
            if as_words(name) not in self.findable.senses[NAME]:
                raise unknown_name("class", name, self.findable.names)
        tables: dict[bool, SceneTable] = {}
        verdicts = Verdicts()
        for rule in self.rules:
            if (has_zones := bool(rule.zones)) not in tables:
                tables[has_zones] = rule.table(scene)
            verdicts.append(Verdict(rule, tables[has_zones]))
        return verdicts


def _vocabulary_of(classes: Iterable[str] | Mapping[int, str]) -> Vocabulary:
    names = class_names(map(str, classes.values() if isinstance(classes, Mapping) else classes))
    if isinstance(classes, str) or not names:
        raise NsvqaError('List the names of the detector\'s classes, as ["person", "helmet"].')
    return Vocabulary.of_classes(names.values())
