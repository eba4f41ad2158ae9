"""Checking that a program uses every word that could change the answer.

The check compares the tokens with the finished program, so it holds whichever rules of the grammar were applied.
"""

import re
from collections.abc import Iterator

from neuro_sym_vqa.english.lexicon import Token, vocabulary_attribute
from neuro_sym_vqa.english.tokens import mentioned_values, without_added_objects
from neuro_sym_vqa.logic.relations import canonical_relation
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED

_NEGATION_SYMBOLS = {"not", "no", "none", "neither", "nor", "without", "except"}
_NEGATING_OPERATIONS = {
    *("not", "difference", "exclude", "absent", "less_than", "greater_than", "paired", "such_that", "odd_one"),
    *("grouped", "subtract", "likenesses", "same", "distinct", "equal"),
}
"""The operations in which a negation may end up."""
_BEFORE_A_DESCRIPTIVE_NUMBER = {"the", "other", "only", "both", "be", "there", "any", "all", "or", "between"}
"""After these, a number may only say how many things the speaker sees: "the other two"."""
_AFTER_A_NUMERATOR = {"percent", "FRACTIONS", "out", "times"}
_RECIPROCAL_SYMBOLS = ("MUTUAL", "INTRANSITIVE", "each", "same")


def unused_words(tokens: list[Token], program: Program) -> list[str]:
    """Return each noun, value, number, relation and negation that does not appear in the program."""
    tokens = _tokens_to_check(tokens, program)
    arguments = {argument for step in program.steps for argument in step.arguments}
    unused = [*_unused_values(tokens, program, arguments)]
    for position, (symbol, value) in enumerate(tokens):
        if symbol == "REL":
            if value not in arguments and not _has_relation(value, arguments):
                unused.append(value.removeprefix(REVERSED))
        elif symbol == "NUM":
            if not (_is_optional_number(tokens, position) or _has_number(value, arguments)):
                unused.append(str(value))
        elif symbol in _NEGATION_SYMBOLS and _NEGATING_OPERATIONS.isdisjoint(step.operation for step in program.steps):
            unused.append(symbol)
    return unused


def _tokens_to_check(tokens: list[Token], program: Program) -> list[Token]:
    """Return the tokens without those that this kind of program has no need to mention."""
    tokens = without_added_objects(tokens)
    last_operation = program.steps[-1].operation
    if Token("where") in (tokens[0], tokens[-1]) and last_operation == "query":
        tokens = [token for token in tokens if token.symbol != "where"]
        if tokens[-1].symbol in ("REL", "A"):  # What a cat is lying on is where it is.
            tokens = tokens[:-1]
    if tokens[0].symbol == "what" and last_operation == "choose":
        tokens = tokens[2:]  # In "Who is younger, the man or the boy?", the choices say who.
    return tokens


def _unused_values(tokens: list[Token], program: Program, arguments: set[str]) -> Iterator[str]:
    """Yield the nouns and adjectives that the program lacks, and the attributes that its comparisons leave out."""
    vocabulary = program.vocabulary
    mentioned = mentioned_values(tokens)
    symbols = {token.symbol for token in tokens}
    # "Red or blue?", "How old?" and "as shiny as" name values of the attribute that is asked for or compared.
    asked = [*program.steps[-1].arguments] if symbols & {"or", "how"} else []
    if "as" in symbols:
        asked += [step.arguments[0] for step in program.steps if step.operation == "same"]
    for part in mentioned:
        if part.value not in arguments and vocabulary_attribute(part.attribute, vocabulary) not in asked:
            yield part.value
    if vocabulary.others and not vocabulary.mixed_attributes:
        compared = {*" ".join(arguments).split()} - {part.attribute for part in mentioned}
        if {*ATTRIBUTES[:3]} <= compared:  # "Identical" compares only CLEVR's four attributes.
            yield from (name for name, _ in vocabulary.others if name not in arguments)


def _has_relation(relation: str, arguments: set[str]) -> bool:
    """Return whether an argument holds the relation as it is worded, in its basic form, or as its opposite."""
    worded = relation.removeprefix(REVERSED)
    basic = canonical_relation(worded)
    forms = {worded, basic, OPPOSITE.get(basic, basic), "wearing" if basic == "on" else basic}
    return any(re.search(rf"(?<!\w){re.escape(form)}(?!\w)", argument) for argument in arguments for form in forms)


def _has_number(number: int, arguments: set[str]) -> bool:
    """Return whether an argument holds the number or a neighbour of it, since "at least 3" is more than 2."""
    numbers = {int(digits) for argument in arguments for digits in re.findall(r"\d+", argument)}
    return not numbers.isdisjoint((number - 1, number, number + 1))


def _is_optional_number(tokens: list[Token], position: int) -> bool:
    """Return whether the program need not hold this number as it stands. A fraction, for one, may be reduced."""
    before, after = (tokens[i].symbol if 0 <= i < len(tokens) else "" for i in (position - 1, position + 1))
    is_fraction = after in _AFTER_A_NUMERATOR or before == "of" or any(token.symbol == "percent" for token in tokens)
    is_pair = tokens[position].value == 2 and any(token.symbol in _RECIPROCAL_SYMBOLS for token in tokens)
    return not before or before in _BEFORE_A_DESCRIPTIVE_NUMBER or is_fraction or is_pair
