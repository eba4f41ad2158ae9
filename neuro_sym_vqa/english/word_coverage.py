"""Checking that a program makes use of every word that could change the answer, whatever the rules did."""

import re
from collections.abc import Iterator

from neuro_sym_vqa.english.lexicon import Token, real_name
from neuro_sym_vqa.english.tokens import but_for_added, values_named
from neuro_sym_vqa.logic.relations import gist
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED

_NEGATIONS = {"not", "no", "none", "neither", "nor", "without", "except"}
_NEGATING = {"not", "difference", "exclude", "absent", "less_than", "greater_than", "paired", "such_that", "odd_one"}
_NEGATING |= {"grouped", "subtract", "likenesses", "same", "distinct", "equal"}
_PERHAPS_ALL = {"the", "other", "only", "both", "be", "there", "any", "all", "or", "between"}
"""After these, a number may only say how many things the speaker sees: "the other two"."""
_OF_A_SHARE = {"percent", "FRACTIONS", "out", "of", "times"}


def lost_words(tokens: list[Token], program: Program) -> list[str]:
    """Return each noun, value, number, relation and negation that left no mark on the program."""
    tokens, used = but_for_added(tokens), {argument for step in program.steps for argument in step.arguments}
    if Token("where") in (tokens[0], tokens[-1]) and program.steps[-1].operation == "query":
        tokens = [token for token in tokens if token.symbol != "where"]
        tokens = tokens[:-1] if tokens[-1].symbol in ("REL", "A") else tokens  # What a cat is lying on is where it is.
    if tokens[0].symbol == "what" and program.steps[-1].operation == "choose":
        tokens = tokens[2:]  # In "Who is younger, the man or the boy?", the choices say who.
    lost = [*_lost_values(tokens, program, used)]
    for at, (symbol, value) in enumerate(tokens):
        if symbol == "REL":
            lost += [value.removeprefix(REVERSED)] * (value not in used and not _has_relation(value, used))
        elif symbol == "NUM" and not _is_only_descriptive(tokens, at):
            # A comparison may hold the number as its neighbour: "at least 3" is more than 2.
            numbers = {int(digits) for argument in used for digits in re.findall(r"\d+", argument)}
            lost += [str(value)] * numbers.isdisjoint((value - 1, value, value + 1))
        elif symbol in _NEGATIONS and _NEGATING.isdisjoint(step.operation for step in program.steps):
            lost.append(symbol)
    return lost


def _lost_values(tokens: list[Token], program: Program, used: set[str]) -> Iterator[str]:
    vocabulary, named = program.vocabulary, values_named(tokens)
    # "Red or blue?", "How old?" and "as shiny as" name values of the attribute that is asked for or compared.
    symbols = {token.symbol for token in tokens}
    asked = [*program.steps[-1].arguments] if symbols & {"or", "how"} else []
    asked += [step.arguments[0] for step in program.steps if step.operation == "same"] if "as" in symbols else []
    yield from (f.value for f in named if f.value not in used and real_name(f.attribute, vocabulary) not in asked)
    compared = {*" ".join(used).split()} - {part.attribute for part in named} if vocabulary.others else set()
    if not vocabulary.mixed_attributes and {*ATTRIBUTES[:3]} <= compared:  # "Identical" goes by just those four.
        yield from (name for name, _ in vocabulary.others if name not in used)


def _has_relation(relation: str, used: set[str]) -> bool:
    plain = gist(relation.removeprefix(REVERSED))
    forms = {relation.removeprefix(REVERSED), plain, OPPOSITE.get(plain, plain), "wearing" if plain == "on" else plain}
    return any(re.search(rf"(?<!\w){re.escape(form)}(?!\w)", argument) for argument in used for form in forms)


def _is_only_descriptive(tokens: list[Token], at: int) -> bool:
    """Return whether the number at this place need not be in the program as it stands. A share is reduced."""
    before, after = (tokens[i].symbol if 0 <= i < len(tokens) else "" for i in (at - 1, at + 1))
    is_share = after in _OF_A_SHARE - {"of"} or before == "of" or "percent" in (token.symbol for token in tokens)
    is_pair = tokens[at].value == 2 and any(
        token.symbol in ("MUTUAL", "INTRANSITIVE", "each", "same") for token in tokens
    )
    return not before or before in _PERHAPS_ALL or is_share or is_pair
