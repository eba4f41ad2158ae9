"""`Rules`, which are parsed once and then checked on any number of scenes, and the `Verdict` that each gives."""

import ast
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.answering.references import referent_steps, unclear_reference
from neuro_sym_vqa.backends.interpreter_loader import interpreter
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.checking.clauses import counted_sets, split_clauses
from neuro_sym_vqa.checking.rules_file import RuleBook, WrittenRule, read_rule_book
from neuro_sym_vqa.checking.zones import (
    Zone,
    add_zone_names,
    add_zone_relations,
    add_zones_to_scene,
    exclude_zones_from_objects,
)
from neuro_sym_vqa.collection.query_text import parse_query
from neuro_sym_vqa.defaults import PARSER
from neuro_sym_vqa.errors import NsvqaError, located, unknown_name_error
from neuro_sym_vqa.logic.printer import format_expression
from neuro_sym_vqa.logic.query import compile_query, evaluate
from neuro_sym_vqa.logic.reader import parse_expression
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.values import JoinTooLarge
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import execute_on_table
from neuro_sym_vqa.programs.probability import probability_of
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.labels import class_names
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words

_TRUTH_VALUES = {"yes": True, "no": False}
_MAX_LISTED_CLASSES = 20


class Clause(NamedTuple):
    """The verdict on a part of a rule that must hold by itself.

    Attributes:
        program: The part, in the query language.
        holds: Whether it holds, or None if the scene cannot tell.
        objects: The objects at fault, if it fails.
    """

    program: str
    holds: bool | None
    objects: tuple[SceneObject, ...]


class _CompiledClause(NamedTuple):
    """A clause's text and its program, and a program that counts each set that it compares the size of."""

    text: str
    program: Program
    counts: list[Program]


class Rule:
    """One parsed and compiled rule.

    Args:
        written: The rule as the user wrote it.
        reader: Parses its text. Its vocabulary includes the names of the zones.
        zones: The zones that it may name.
        findable: The vocabulary with only the names that the detector can give.

    Attributes:
        name: The rule's name, which is its text if it was given none.
        text: The rule as it was written.
        seconds: On video, how long it must fail without a break for that to count.
        program: How it was read, in the query language.
        note: The parser's remark on that reading, if it has one.
        zones: All the zones if the rule names any, and else none.
        parsed: The parser's own program, whose steps show which objects the text refers to.
        readings: The program to run, followed by any rival readings of an ambiguous text.
        compiled_readings: The compiled code of each reading.
        has_references: Whether a reference such as "the forklift" must be checked for being unclear in each scene.
    """

    def __init__(self, written: WrittenRule, reader: Interpreter, zones: Sequence[Zone], findable: Vocabulary) -> None:
        self.name, self.text, self.seconds = written
        reading = parse_query(reader, self.text)
        self.parsed = reading.program
        self.program = str(reading.program)
        self.note = reading.note

        vocabulary = reader.vocabulary
        nouns = compile_query(parse_expression(self.program), vocabulary).nouns
        zone_nouns = {noun for noun in nouns if any(vocabulary.covers(noun, zone.name) for zone in zones)}
        _check_nouns_are_findable([noun for noun in nouns if noun not in zone_nouns], vocabulary, findable)
        self.zones = zones if zone_nouns else ()
        self._vocabulary = add_zone_relations(vocabulary, zones) if zone_nouns else vocabulary

        self.readings = [
            self._to_program(parse_expression(str(program))) for program in (reading.program, *reading.rivals)
        ]
        self.compiled_readings = [
            compile_query(parse_expression(str(program)), self._vocabulary).code for program in self.readings
        ]
        self.has_references = bool(referent_steps(reading.program)) and not zone_nouns

    def _to_program(self, tree: ast.expr) -> Program:
        """Return the program for a syntax tree, rewritten so that zones do not count as objects."""
        if self.zones:
            tree = exclude_zones_from_objects(deepcopy(tree), self.zones)  # Other trees may use the same nodes.
        return Program.read(format_expression(tree), self._vocabulary)

    @cached_property
    def clauses(self) -> list[_CompiledClause]:
        """The parts of the rule that must each hold."""
        clauses = []
        for tree in split_clauses(parse_expression(self.program)):
            program = self._to_program(tree)
            counts = [
                self._to_program(parse_expression(f"count({format_expression(objects)})"))
                for objects in counted_sets(tree)
            ]
            clauses.append(_CompiledClause(format_expression(tree), program, counts))
        return clauses

    def table(self, scene: SceneGraph) -> SceneTable:
        """Return a scene as the table that this rule is evaluated on, with the zones added if it names any."""
        scene = self._vocabulary.respelt(scene)
        if self.zones:
            scene = add_zones_to_scene(scene, self.zones)
        return SceneTable(scene, self._vocabulary)


def _check_nouns_are_findable(nouns: Iterable[str], vocabulary: Vocabulary, findable: Vocabulary) -> None:
    """Raise an error for a noun that fits none of the detector's classes, if it has a list of them."""
    if not findable.names:
        return
    findable_meanings = {findable.meaning_of(name) for name in findable.names}
    for noun in nouns:
        if findable.can_name(noun) or findable_meanings & {*map(findable.meaning_of, vocabulary.names_of(noun))}:
            continue
        names = ", ".join(findable.names[:_MAX_LISTED_CLASSES])
        if len(findable.names) > _MAX_LISTED_CLASSES:
            names += ", ..."
        raise NsvqaError(f'No object can be a "{noun}", so the verdict would never change. The classes are: {names}.')


class Verdict:
    """Whether one rule holds in one scene, as `Rules.check` returns it.

    A verdict is truthy only if the rule holds, so an unknown one is falsy. Only `holds` is computed at once. The
    probability and the explanations are computed when they are first read.

    Attributes:
        rule: The rule's name.
        holds: True or False, by the objects whose scores reach the scene's threshold. It is None if the scene cannot
            tell, and `reason` then says why.
    """

    def __init__(self, rule: Rule, table: SceneTable | None, reason: str | None = None) -> None:
        # A picture without a scene has no table. Its verdict is unknown, for the `reason` that is given.
        self.rule = rule.name
        self._rule = rule
        self._table = table
        self._reason = reason
        self.holds: bool | None = self._evaluate(table) if table else None

    def _evaluate(self, table: SceneTable) -> bool | None:
        """Return whether the rule holds. Readings that differ, or an unclear reference, become the reason."""
        try:
            values = {evaluate(code, table).answer() for code in self._rule.compiled_readings}
        except JoinTooLarge:
            return None
        if len(values) > 1:
            readings = " or ".join(map(str, self._rule.readings))
            self._reason = f"it can be read in two ways, which differ here: {readings}"
        elif self._rule.has_references:
            self._reason = unclear_reference(execute_on_table(self._rule.parsed, table), table)
        return None if self._reason else _TRUTH_VALUES.get(values.pop() or "")

    def __bool__(self) -> bool:
        return self.holds is True

    def __repr__(self) -> str:
        return f"Verdict({self.rule!r}, holds={self.holds})"

    @cached_property
    def answer(self) -> Answer:
        """The answer that the rule's program gives on the scene, with its trace."""
        return execute_on_table(self._rule.readings[0], self._table) if self._table else Answer(None, self._reason)

    @property
    def reason(self) -> str | None:
        """Why the verdict is unknown, or None if the rule holds or fails."""
        if self.holds is not None:
            return None
        return self._reason or self.answer.reason

    @cached_property
    def probability(self) -> float | None:
        """The probability that the rule holds, given the detector's scores. It is None if the verdict is unknown."""
        if self.holds is None or not self._table:
            return None
        if self.holds:
            return probability_of("yes", self._rule.readings[0], self._table)
        return 1 - probability_of("no", self._rule.readings[0], self._table)

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """A verdict on each part of the rule that must hold by itself.

        For example, "every person wears a helmet and a vest" has one clause for helmets and one for vests.
        """
        if not self._table:
            return ()
        return tuple(_check_clause(clause, self._table) for clause in self._rule.clauses)

    @property
    def failed(self) -> tuple[str, ...]:
        """The programs of the clauses that fail. It is empty unless the rule fails."""
        if self.holds is not False:
            return ()
        return tuple(clause.program for clause in self.clauses if clause.holds is False)

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        """The objects at fault: the counterexamples, or else those counted. It is empty unless the rule fails."""
        if self.holds is not False:
            return ()
        distinct = {id(thing): thing for clause in self.clauses for thing in clause.objects}
        return tuple(distinct.values())


def _check_clause(clause: _CompiledClause, table: SceneTable) -> Clause:
    """Evaluate a clause. If it fails, its counterexamples are at fault, or else the objects that it counts."""
    answer = execute_on_table(clause.program, table)
    at_fault: list[int] = []
    if answer.value == "no" and answer.trace:
        at_fault = [*answer.trace.counterexamples]
        if not at_fault:
            count_traces = (execute_on_table(count, table).trace for count in clause.counts)
            at_fault = [i for trace in count_traces if trace for i in trace.objects]
    objects = tuple(table.scene.objects[i] for i in dict.fromkeys(at_fault))
    return Clause(clause.text, _TRUTH_VALUES.get(answer.value or ""), objects)


class Verdicts(list[Verdict]):
    """A list with a `Verdict` for each rule. Unlike a plain list, it is truthy only if every rule holds."""

    def __bool__(self) -> bool:
        return all(self)


class Rules:
    """Rules that are parsed once, and can then be checked on any number of scenes.

    A rule is an English statement, such as "every person wears a helmet", or a program that gives true or false.

    Args:
        rules: One rule's text, a list of texts, a mapping from names to texts, or the path of a rules file. A string
            is taken for a path if it ends in `.yaml` or `.yml`. A rule that has no name is named by its text.
        classes: The names of the classes that the detector can give. They may be a list, a mapping from class ids to
            names (such as an Ultralytics model's `names`), or a `Vocabulary`.
        parser: The parser that turns English into programs.
        findable: The vocabulary of what the detector can find, if that is less than `classes` can express.

    Attributes:
        rules: The parsed rules, in order. Each has its `name`, its `text`, and the `program` that it was read as.
        zones: The zones that the rules file defines.
        findable: The vocabulary of what the detector can find.

    Raises:
        NsvqaError: If `classes` is empty, if the rules file is invalid, or if two rules have the same name. Also if a
            rule is not understood, does not give true or false, or is about something that the detector cannot find.

    Example:
        ```python
        rules = vqa.Rules({"helmets": "every person wears a helmet"}, classes=["person", "helmet"])
        scene = vqa.scene_from_boxes([[10, 10, 60, 160]], ["person"], [0.9], size=(640, 480))
        (verdict,) = rules.check(scene)
        print(verdict.holds, verdict.objects[0].name)  # False person
        ```
    """

    def __init__(
        self,
        rules: str | Iterable[str] | Mapping[str, str] | Path | RuleBook,
        classes: Iterable[str] | Mapping[int, str] | Vocabulary,
        *,
        parser: str = PARSER,
        findable: Vocabulary | None = None,
    ) -> None:
        book = _to_rule_book(rules)
        duplicates = [name for name, count in Counter(rule.name for rule in book.rules).items() if count > 1]
        if duplicates:
            raise NsvqaError(f"Two rules are called {duplicates[0]!r}. Rename one.")
        vocabulary = classes if isinstance(classes, Vocabulary) else _vocabulary_of(classes)
        self._has_class_list = not isinstance(classes, Vocabulary) or classes.closed
        self.zones = book.zones
        self.findable = findable or vocabulary
        # The file's definition of a word replaces the vocabulary's.
        definitions = {definition.word: definition for definition in (*vocabulary.definitions, *book.definitions)}
        vocabulary = replace(add_zone_names(vocabulary, book.zones), definitions=tuple(definitions.values()))
        self._reader = interpreter(LoadOptions(vocabulary=vocabulary, parser=parser))
        self.rules = [*map(self.parse_rule, book.rules)]

    def parse_rule(self, written: WrittenRule) -> Rule:
        """Parse a further rule with the same classes, definitions and zones, without adding it to `rules`.

        Args:
            written: The rule's name and text.

        Returns:
            The parsed rule.

        Raises:
            NsvqaError: If the text is not a valid rule. The message begins with the rule's name.
        """
        with located(f"The rule {written.name!r}"):
            return Rule(written, self._reader, self.zones, self.findable)

    def check(self, scene: SceneGraph) -> Verdicts:
        """Check every rule on one scene.

        Args:
            scene: The scene, from a detector or from `scene_from_boxes`.

        Returns:
            A list with a `Verdict` for each rule, in order. The list is truthy only if every rule holds.

        Raises:
            NsvqaError: If an object or a threshold in the scene names a class that is not in the list of `classes`,
                or if a rule names a zone and any zone lies outside the picture.
        """
        if self._has_class_list:
            self._check_class_names(scene)
        # All rules with zones can use one table, and so can all rules without.
        tables: dict[bool, SceneTable] = {}
        verdicts = Verdicts()
        for rule in self.rules:
            has_zones = bool(rule.zones)
            if has_zones not in tables:
                tables[has_zones] = rule.table(scene)
            verdicts.append(Verdict(rule, tables[has_zones]))
        return verdicts

    def _check_class_names(self, scene: SceneGraph) -> None:
        """Raise an error for an unlisted class. A rule would otherwise ignore a misnamed object, and hold."""
        unlisted = (thing.name for thing in scene.objects if not self.findable.has_class(thing))
        for name in (*unlisted, *(scene.thresholds or ())):
            if as_words(name) not in self.findable.senses.get(NAME, ()):
                raise unknown_name_error("class", name, self.findable.names)


def _to_rule_book(rules: str | Iterable[str] | Mapping[str, str] | Path | RuleBook) -> RuleBook:
    if isinstance(rules, RuleBook):
        return rules
    if isinstance(rules, str):
        rules = Path(rules) if rules.lower().endswith((".yaml", ".yml")) else [rules]
    return read_rule_book(rules) if isinstance(rules, Path) else RuleBook().with_texts(rules)


def _vocabulary_of(classes: Iterable[str] | Mapping[int, str]) -> Vocabulary:
    given_names = classes.values() if isinstance(classes, Mapping) else classes
    names = class_names(map(str, given_names))
    if isinstance(classes, str) or not names:
        raise NsvqaError('List the names of the detector\'s classes, as ["person", "helmet"].')
    return Vocabulary.of_classes(names.values())
