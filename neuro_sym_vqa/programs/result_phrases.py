"""`ResultPhrases`, which describes the result of any step of a program in English, from those of its inputs."""

import re

from neuro_sym_vqa.logic.facts import HORIZONTAL_POSITION, POSITION, VERTICAL_POSITION
from neuro_sym_vqa.logic.relations import HAVE, WHERE, is_direction
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.logic.verbalizer import ordinal, relation_words
from neuro_sym_vqa.programs.noun_phrases import NounPhrase, negate_predicate, noun_forms, with_plural_verb
from neuro_sym_vqa.programs.operations import OPERATIONS
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.terms import NO_UPPER_LIMIT
from neuro_sym_vqa.scene.inflection import plural
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.words import is_place, noun_of, word_lists

RANKING_OPERATIONS = ("extreme", "extreme_size", "ranked")
"""The operations that are worded by a superlative."""

_MAX_DEPTH = 8  # A step may feed several others, so a full phrase could be exponentially long.
_ELIDED = "..."
_ADJECTIVE_RANKS = {"size": 0, "color": 1, "material": 3, "shape": 4}
_OTHER_ADJECTIVE_RANK = 2
_SUPERLATIVES = {
    "left": "leftmost",
    "right": "rightmost",
    "front": "frontmost",
    "behind": "rearmost",
    "middle": "most central",
    "large": "largest",
    "small": "smallest",
}
_COMPARATIVES = {"large": "larger", "small": "smaller"}
_ATTRIBUTE_WORDS = {HORIZONTAL_POSITION: "horizontal position", VERTICAL_POSITION: "vertical position"}
# These select from the whole scene. Their inputs are only what its objects are compared with.
_FROM_WHOLE_SCENE = ("relate_all", "size_beyond", "nearer", "farther", "rather_near")
# These have a "number" argument, which is how many objects they pick, or 0 for all that fit.
_PICKING = ("nearest", "farthest", "between", "hidden_by", "hiding", "directly")
_NEGATED_COMPARISONS = {
    "less_than": "{0} is at least {1}",
    "greater_than": "{0} is at most {1}",
    "equal_integer": "{0} is not {1}",
    "equal": "{0} is not the same as {1}",
}
_SECOND_PREDICATE = re.compile(r" and (is|has|does) ")
_COMPARISON_WORDINGS = {
    f"whose {measure} is {sign} than that of": f"{comparative} than"
    for measure, more, less in (
        ("size", "larger", "smaller"),
        ("width", "wider", "narrower"),
        ("height", "taller", "shorter"),
    )
    for sign, comparative in (("more", more), ("less", less))
}
# The parser words a reversed relation as "that has on it", and may put a quantity after any relation.
_REVERSED_WORDING = re.compile(r"that has (.+?) it\b ?(.*)")
_QUANTITY = re.compile(
    r"(.+?) ((?:exactly|at least|at most|(?:more|less|fewer) than) \d+(?: and .+ \d+)?"
    r"|another of the|the most|the fewest)"
)


def attribute_words(attribute: str) -> str:
    """Return an attribute's name in English: "hposition" gives "horizontal position"."""
    return _ATTRIBUTE_WORDS.get(attribute, attribute.replace("_", " "))


class _Word(str):
    """A step's argument, which the format "plural" inflects."""

    def __format__(self, form: str) -> str:
        return plural(self) if form == "plural" else str(self)


class ResultPhrases:
    """The descriptions of one program's results. `depth` counts how deeply a phrase is nested in others."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._steps = program.steps
        self._vocabulary = program.vocabulary
        self._cache: dict[tuple[int, int], NounPhrase] = {}

    def _fill(self, step: Step, depth: int) -> str:
        """Return the operation's `phrase`, with the step's arguments and its inputs' descriptions in its fields."""
        operation = OPERATIONS[step.operation]
        arguments = map(self._argument_words, operation.parameters, step.arguments)
        inputs = [
            self.objects(i, depth + 1) if self._steps[i].output is Type.OBJECTS else self.value(i, depth + 1)
            for i in step.inputs
        ]
        if len(inputs) < len(operation.inputs):  # It starts from the whole scene.
            inputs.insert(0, NounPhrase())
        return operation.phrase.format(*map(_Word, arguments), *inputs)

    def _argument_words(self, parameter: str, argument: str) -> str:
        """Return a step's argument in English."""
        if parameter in ("attribute", "attributes"):
            *others, last = map(attribute_words, self._vocabulary.listed(argument) or [argument])
            return f"{', '.join(others)} and {last}" if others else last
        if parameter == "relation":
            return relation_words(argument)
        if parameter == "side":
            return argument.replace("behind", "back")
        return _COMPARATIVES[argument] if parameter == "way" else argument

    # Objects

    def narrowed_input(self, step: Step) -> int | None:
        """Return the index of the step whose objects this one chooses among, or None for the whole scene."""
        return None if step.operation in _FROM_WHOLE_SCENE else step.source

    def objects(self, index: int, depth: int = 0) -> NounPhrase:
        """Return the description of a step that gives objects."""
        if depth > _MAX_DEPTH:
            return NounPhrase((_ELIDED, _ELIDED))
        if (index, depth) not in self._cache:
            self._cache[index, depth] = self._build_objects(index, depth)
        return self._cache[index, depth]

    def _build_objects(self, index: int, depth: int) -> NounPhrase:
        filters = []  # A run of filters only adds words, so it does not count as nesting.
        while self._steps[index].operation == "filter":
            filters.append(self._steps[index])
            index = self._steps[index].inputs[0]
        step = self._steps[index]
        source = self.narrowed_input(step)
        phrase = self.narrow(NounPhrase() if source is None else self.objects(source, depth + 1), index, depth)
        for filter_step in reversed(filters):
            phrase = self._filtered(phrase, *filter_step.arguments)
        return phrase

    def narrow(self, phrase: NounPhrase, index: int, depth: int = 0) -> NounPhrase:
        """Return the description of a step's objects, given `phrase` for the objects that it chooses among."""
        operation, arguments, _ = step = self._steps[index]
        if operation == "scene":
            return phrase
        if operation == "filter":
            return self._filtered(phrase, *arguments)
        if operation == "unique":
            return phrase.definite(1)
        if operation == "exactly":
            return phrase.definite(int(arguments[0]))
        if operation == "some":
            return phrase.definite(1 if index in self._program.referents else phrase.count)
        if operation == "sole":
            return phrase.with_superlative("only").definite(1)
        if operation in RANKING_OPERATIONS:
            return self._ranked(phrase, step)
        if operation in ("union", "intersect", "difference", "otherwise"):
            return self._combined(phrase, step, depth)
        phrase = phrase.with_modifier(self._modifier(step, depth))
        if operation in _PICKING and int(arguments[-1]) > 0:
            return phrase.definite(int(arguments[-1]))
        return phrase

    def _filtered(self, phrase: NounPhrase, attribute: str, value: str) -> NounPhrase:
        if attribute == POSITION:
            return phrase.with_modifier(f"{'in' if value == 'middle' else 'at'} the {value}")
        if attribute in (NAME, self._vocabulary.noun):
            return phrase.with_noun(noun_forms(value))
        return phrase.with_adjective(_ADJECTIVE_RANKS.get(attribute, _OTHER_ADJECTIVE_RANK), value)

    def _ranked(self, phrase: NounPhrase, step: Step) -> NounPhrase:
        """Return a phrase such as "the second largest cube" or "the 2 leftmost spheres"."""
        way = step.arguments[0]
        if step.operation == "extreme_size":  # It keeps all that tie, however many they are.
            return phrase.with_superlative(_SUPERLATIVES[way])
        rank, count = map(int, step.arguments[-2:])
        from_rank = f"{ordinal(rank)} " if rank > 1 and count == 1 else ""
        if step.operation == "ranked" or way in _SUPERLATIVES:
            phrase = phrase.with_superlative(from_rank + _SUPERLATIVES.get(way, way))
        else:  # a corner
            phrase = phrase.with_modifier(f"{from_rank}farthest toward the {way.replace('behind', 'back')}")
        if rank > 1 and count != 1:
            phrase = phrase.with_modifier(f"counting from the {ordinal(rank)}")
        return phrase.definite(count)

    def _combined(self, first: NounPhrase, step: Step, depth: int) -> NounPhrase:
        """Return the description of a step that combines two sets."""
        if step.operation != "difference" and step.inputs[0] == step.inputs[1]:  # as where a premise was dropped
            return first
        second = self.objects(step.inputs[1], depth + 1)
        if step.operation == "otherwise":
            if self._steps[step.inputs[0]].operation == "region":  # "In the back" falls back on "the rearmost".
                return first
            return first.merge_alternatives(second) or second
        if step.operation == "union":
            return first.union(second)
        if step.operation == "intersect":
            return first.intersection(second)
        return first.with_modifier(f"that {_negated_predicate(second, first)}")

    def _modifier(self, step: Step, depth: int) -> str:
        """Return the words that a step puts after the noun of its objects, such as "left of the sphere"."""
        operation, arguments, inputs = step
        if operation in ("grouped", "varied"):
            return self._group_modifier(step)
        if operation in ("relate", "relate_all", "paired", "paired_with_all", "paired_most"):
            return self._relation_modifier(step, depth)
        if (operation, arguments) == ("region", ("middle",)):
            return "in the middle"
        if operation not in ("same", "size_beyond", *_PICKING):
            return self._fill(step, depth)

        anchors = self.objects(inputs[-1], depth + 1)
        modifier = f"near {anchors:a}" if (operation, arguments) == ("nearest", ("0",)) else self._fill(step, depth)
        # These operations never compare an object with itself, so an anchor of its own kind is "another".
        source = self.narrowed_input(step)
        candidates = NounPhrase() if source is None else self.objects(source, depth + 1)
        if not anchors.given and anchors in (candidates, NounPhrase()):
            modifier = modifier.replace(f" {anchors:a}", f" another {anchors}")
            modifier = modifier.replace(f" every {anchors}", f" every other {anchors}")
        return modifier

    def _group_modifier(self, step: Step) -> str:
        """Return the words for a limit on how many objects have a value, or on how many values go with it."""
        least, most = map(int, step.arguments[-2:])
        attributes = self._argument_words("attributes", step.arguments[0])
        if step.operation == "varied":
            other = attribute_words(step.arguments[1])
            is_singular = most == 1 or (least, most) == (1, NO_UPPER_LIMIT)
            return f"whose {attributes} comes in {_range_words(least, most)} {other if is_singular else plural(other)}"
        return {
            (1, 1): f"whose {attributes} no other has",
            (1, NO_UPPER_LIMIT): f"of any {attributes}",
            (2, NO_UPPER_LIMIT): f"with the same {attributes} as another",
        }.get((least, most), f"in a group of {_range_words(least, most)} with the same {attributes}")

    def _relation_modifier(self, step: Step, depth: int) -> str:
        """Return words such as "behind a cube", "that the man is holding" or "wearing exactly 2 gloves"."""
        operation, arguments, inputs = step
        anchors = self.objects(inputs[-1], depth + 1)
        relation, quantity, is_reversed = _parse_wording(arguments[0])
        if operation == "paired_with_all" or (operation == "relate_all" and is_direction(relation)):
            skips_itself = operation == "paired_with_all" and arguments[1].startswith("x == y or")
            is_any_thing = anchors.noun == NounPhrase().noun and not anchors.count
            target = f"{anchors:every}"
            if skips_itself and is_any_thing:
                target = target.replace("every", "every other", 1)
            is_plural = False
        elif operation == "relate_all":
            target = f"{anchors:the}" if anchors.is_single else f"one of {anchors:the}"
            is_plural = False
        elif quantity:
            is_plural = not quantity.endswith((" 1", "another of the"))
            target = f"{quantity} {anchors}" if quantity.endswith(" 1") else f"{quantity} {anchors:plural}"
        else:
            target = f"{anchors:a}"
            is_plural = anchors.given is not None and not anchors.is_single
        return _relation_clause(relation, is_reversed, target, is_plural)

    # Truth values, numbers and words

    def value(self, index: int, depth: int = 0) -> str:
        """Return the description of a step that gives a number or a word, or the statement that it tests."""
        if depth > _MAX_DEPTH:
            return _ELIDED
        operation, arguments, inputs = step = self._steps[index]
        if operation == "exist":
            return _existence(self.objects(inputs[0], depth + 1), is_negated=False)
        if operation == "not":
            return self._negation(inputs[0], depth + 1)
        if operation in ("all", "verify"):
            first, second = (self.objects(i, depth + 1) for i in inputs)
            subject, fitting = (first, second) if operation == "all" else (second, first)
            return _universal(subject, fitting.predicate_about(subject))
        if operation == "count_each":
            groups, things = (self.objects(i, depth + 1) for i in inputs)
            relation, _, is_reversed = _parse_wording(arguments[0])
            clause = _relation_clause(relation, is_reversed, f"each {groups}", is_plural=False)
            return f"the number of {things.with_modifier(clause):plural}"
        if operation == "query" and self._vocabulary.partial_objects:  # "The cup" is then any cups that there are.
            return f"the {attribute_words(arguments[0])} of {self.objects(inputs[0], depth + 1).definite(1):the}"
        if operation == "verify_scene" and is_place(arguments[0]) and noun_of(arguments[0]) in word_lists().nouns:
            return f"the scene is {NounPhrase(noun_forms(arguments[0])):a}"
        if operation == "equal" and "value" in (self._steps[i].operation for i in inputs):
            return " is ".join(self.value(i, depth + 1) for i in inputs)
        if operation == "multiply" and self._steps[inputs[1]][:2] == ("number", ("1",)):
            return self.value(inputs[0], depth + 1)
        return self._fill(step, depth)

    def _negation(self, index: int, depth: int) -> str:
        """Return the statement that a step's test fails."""
        operation, _, inputs = self._steps[index]
        if operation == "exist":
            return _existence(self.objects(inputs[0], depth + 1), is_negated=True)
        if operation in _NEGATED_COMPARISONS:
            return _NEGATED_COMPARISONS[operation].format(*(self.value(i, depth + 1) for i in inputs))
        statement = self.value(index, depth)
        is_universal = operation in ("all", "verify") and statement.startswith("every ")
        return f"not {statement}" if is_universal else f"it is not true that {statement}"


def _existence(objects: NounPhrase, is_negated: bool) -> str:
    """Return "there is a red cube", or "the cube is red" if the question takes the cube for granted."""
    subject = objects.given
    if not (subject and objects.is_narrowed):
        verb = "are" if objects.is_plural_only else "is"
        return f"there {verb} no {objects}" if is_negated else f"there {verb} {objects.indefinite()}"
    if not subject.is_single:
        return f"{'none' if is_negated else 'one'} of {subject:the} {objects.predicate_about(subject)}"
    predicate = _negated_predicate(objects, subject) if is_negated else objects.predicate_about(subject)
    return f"{subject:the} {with_plural_verb(predicate) if subject.is_plural_only else predicate}"


def _universal(subject: NounPhrase, predicate: str) -> str:
    """Return "every cup is red", or "no cup is red" in place of the ambiguous "every cup is not red"."""
    is_negative = predicate.startswith(("is not ", "does not ")) and not _SECOND_PREDICATE.search(predicate)
    if is_negative and not subject.count:
        return f"no {subject} {negate_predicate(predicate)}"
    return f"{subject:every} {predicate}"


def _negated_predicate(narrower: NounPhrase, subject: NounPhrase) -> str:
    """Return that an object of `subject` does not fit `narrower`, as a predicate such as "is not red"."""
    predicate = narrower.predicate_about(subject)
    return f"is not {narrower:a}" if _SECOND_PREDICATE.search(predicate) else negate_predicate(predicate)


def _parse_wording(wording: str) -> tuple[str, str, bool]:
    """Split a step's wording of a relation into the relation, any quantity, and whether it is reversed."""
    if wording.startswith(REVERSED):
        return wording.removeprefix(REVERSED), "", True
    if match := _REVERSED_WORDING.fullmatch(wording):
        return match[1], match[2], True
    if match := _QUANTITY.fullmatch(wording):
        return match[1], match[2], False
    return wording, "", False


def _relation_clause(relation: str, is_reversed: bool, target: str, is_plural: bool) -> str:
    """Return the words for having a relation to a target or, if it is reversed, for the target's having it to them."""
    if not is_reversed:
        relation = _COMPARISON_WORDINGS.get(relation, relation)
        return f"{'with' if relation == HAVE else relation_words(relation)} {target}"
    if relation == "of":
        return f"with {target}"
    if relation == WHERE:
        return f"where {target} {'are' if is_plural else 'is'}"
    predicate = "has" if relation in (HAVE, "with") else f"is {relation_words(relation)}"
    return f"that {target} {with_plural_verb(predicate) if is_plural else predicate}"


def _range_words(least: int, most: int) -> str:
    """Return a range of counts, such as "exactly 2" or "at least 3"."""
    if least == most:
        return f"exactly {least}"
    if most == NO_UPPER_LIMIT:
        return f"at least {least}"
    return f"at most {most}" if least == 0 else f"{least} to {most}"
