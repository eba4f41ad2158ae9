"""The built-in functions of two objects: `related`, `stated` and `hides`."""

from collections.abc import Sequence

import numpy as np

from neuro_sym_vqa.logic import operators
from neuro_sym_vqa.logic.call import Call
from neuro_sym_vqa.logic.compiled_code import Code
from neuro_sym_vqa.logic.definitions import BOX_RELATIONS, Function, library
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.relations import gist, is_plain, senses
from neuro_sym_vqa.logic.table import RELATION
from neuro_sym_vqa.logic.values import Array, Type
from neuro_sym_vqa.scene.words import as_words

_PASSIVES = {"worn by": "wearing", "held by": "holding", "touched by": "touching", "overlapped by": "overlapping"}


def _links(first: Code, relation: str, second: Code, loosely: bool) -> Code:
    fact = f"{RELATION}={relation}"

    def run(frame: Frame) -> Array:
        subjects, targets = first.run(frame), second.run(frame)
        holds, many = frame.table.linked(relation, loosely, subjects, targets), frame.table.many
        return frame.known(holds, fact, subjects if many is None else np.where(many[targets], targets, subjects))

    return Code(Type.TRUTH, run)


def _unknown(relation: str) -> Code:
    fact = f"{RELATION}={relation}"
    return Code(Type.TRUTH, lambda frame: frame.known(np.tile([[False], [True]], frame.size), fact))


def _measured(call: Call, function: Function, pair: Sequence[Code]) -> Code:
    """The objects that a definition looks at are not among those that the program is about."""
    compiler = call.compiler
    before = dict(compiler.nouns)
    code = compiler.expand(function, pair, call.scope._replace(asserted=0))
    compiler.nouns = before
    return code


def stated(call: Call) -> Code:
    return _links(call.value(0, Type.OBJECT), call.word(1), call.value(2, Type.OBJECT), loosely=False)


def related(call: Call) -> Code:
    """A vocabulary's definition always counts. One of the library counts only where the labels say nothing."""
    compiler, relation, scope = call.compiler, call.word(1), call.scope._replace(asserted=0)
    pair, words = (call.value(0, Type.OBJECT), call.value(2, Type.OBJECT)), as_words(relation)
    if words in _PASSIVES and not (compiler.own_function(words, 2) or relation in compiler.vocabulary.stated):
        pair, relation, words = pair[::-1], _PASSIVES[words], _PASSIVES[words]
    compiler.lexicon.check_relation(words, call.node.args[1] if scope.is_written else None)
    by_labels = _links(pair[0], relation, pair[1], loosely=True)
    if own := compiler.own_function(words, 2):
        return operators.disjunction(by_labels, compiler.expand(own, pair, scope))

    without_labels, name = _unknown(relation), BOX_RELATIONS.get(gist(words))
    if name:
        by_boxes = _measured(call, compiler.own_function(gist(words), 2) or library()[name], pair)
        # Boxes show that a cat is on a sofa, but not that it is sitting.
        without_labels = by_boxes if is_plain(words) else operators.conjunction(by_boxes, without_labels)
    if any(senses(relation, own) for own in compiler.vocabulary.measured if compiler.vocabulary.adds_to_boxes(own)):
        without_labels = operators.disjunction(by_labels, without_labels)
    has_labels = Code(Type.TRUTH, lambda frame: frame.of_scenes(frame.table.states(relation)))
    either = operators.conditional(has_labels, by_labels, without_labels)

    def run(frame: Frame) -> Array:
        if frame.table.states(relation).all():
            return by_labels.run(frame)
        if name:
            frame.run.measured[words] = None
        return either.run(frame)

    return Code(Type.TRUTH, run)


def hides(call: Call) -> Code:
    cover, thing = call.value(0, Type.OBJECT), call.value(1, Type.OBJECT)

    def run(frame: Frame) -> Array:
        objects = thing.run(frame)
        shares = frame.table.hidden_shares(cover.run(frame), objects)
        return frame.known(np.stack([np.nan_to_num(shares, nan=0), np.nan_to_num(shares, nan=1)]), "place", objects)

    return Code(Type.NUMBER, run)
