"""The built-in functions of two objects: `related`, `stated` and `hides`."""

from collections.abc import Sequence

import numpy as np

from neuro_sym_vqa.logic import operators
from neuro_sym_vqa.logic.call import Call
from neuro_sym_vqa.logic.compiled_code import Code
from neuro_sym_vqa.logic.definitions import BOX_RELATIONS, Function, library
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.relations import canonical_relation, is_plain_relation, relation_matches
from neuro_sym_vqa.logic.table import RELATION
from neuro_sym_vqa.logic.values import Array, Type
from neuro_sym_vqa.scene.words import as_words

_ACTIVE_VOICE = {"worn by": "wearing", "held by": "holding", "touched by": "touching", "overlapped by": "overlapping"}


def _from_labels(subject: Code, relation: str, target: Code, loosely: bool) -> Code:
    """Return code for whether the labels state the relation. If `loosely`, other wordings of it count too."""
    fact = f"{RELATION}={relation}"

    def run(frame: Frame) -> Array:
        subjects, targets = subject.run(frame), target.run(frame)
        holds = frame.table.link_truths(relation, loosely, subjects, targets)
        crowd_mask = frame.table.crowd_mask
        blamed = subjects if crowd_mask is None else np.where(crowd_mask[targets], targets, subjects)
        return frame.note_unknown(holds, fact, blamed)

    return Code(Type.TRUTH, run)


def _always_unknown(relation: str) -> Code:
    """Return code for a relation that is unknown in every row."""
    fact = f"{RELATION}={relation}"
    return Code(Type.TRUTH, lambda frame: frame.note_unknown(np.tile([[False], [True]], frame.size), fact))


def _from_boxes(call: Call, function: Function, pair: Sequence[Code]) -> Code:
    """Inline the function that measures a relation. The nouns in its body do not count as the program's."""
    compiler = call.compiler
    nouns = dict(compiler.nouns)
    code = compiler.inline(function, pair, call.scope._replace(polarity=0))
    compiler.nouns = nouns
    return code


def compile_stated(call: Call) -> Code:
    """Compile `stated(a, "relation", b)`, which holds only if a label has these very words."""
    return _from_labels(call.value(0, Type.OBJECT), call.word(1), call.value(2, Type.OBJECT), loosely=False)


def compile_related(call: Call) -> Code:
    """Compile `related(a, "relation", b)`, which goes by the labels in any wording, or else by the boxes.

    A vocabulary's definition of the relation always counts. The library's counts only in a scene whose labels do not
    cover the relation. With neither labels nor a definition, the relation is unknown.
    """
    compiler, vocabulary = call.compiler, call.compiler.vocabulary
    scope = call.scope._replace(polarity=0)
    relation = call.word(1)
    wording = as_words(relation)
    pair = call.value(0, Type.OBJECT), call.value(2, Type.OBJECT)
    if wording in _ACTIVE_VOICE and not (compiler.user_function(wording, 2) or relation in vocabulary.stated):
        pair = pair[::-1]
        relation = wording = _ACTIVE_VOICE[wording]
    compiler.lexicon.check_relation(wording, call.node.args[1] if scope.is_written else None)
    by_labels = _from_labels(pair[0], relation, pair[1], loosely=True)
    if definition := compiler.user_function(wording, 2):
        return operators.disjunction(by_labels, compiler.inline(definition, pair, scope))

    fallback = _always_unknown(relation)
    box_function = BOX_RELATIONS.get(canonical_relation(wording))
    if box_function:
        by_boxes = _from_boxes(
            call, compiler.user_function(canonical_relation(wording), 2) or library()[box_function], pair
        )
        # Boxes show that a cat is on a sofa, but not that it is sitting.
        fallback = by_boxes if is_plain_relation(wording) else operators.conjunction(by_boxes, fallback)
    if any(relation_matches(relation, name) for name in vocabulary.measured if vocabulary.adds_to_boxes(name)):
        fallback = operators.disjunction(by_labels, fallback)
    has_labels = Code(Type.TRUTH, lambda frame: frame.broadcast_from_scenes(frame.table.states(relation)))
    by_labels_or_fallback = operators.conditional(has_labels, by_labels, fallback)

    def run(frame: Frame) -> Array:
        if frame.table.states(relation).all():
            return by_labels.run(frame)
        if box_function:
            frame.run.measured[wording] = None
        return by_labels_or_fallback.run(frame)

    return Code(Type.TRUTH, run)


def compile_hides(call: Call) -> Code:
    """Compile `hides(a, b)`: the fraction of b that a hides. An unknown fraction has the bounds 0 and 1."""
    cover, thing = call.value(0, Type.OBJECT), call.value(1, Type.OBJECT)

    def run(frame: Frame) -> Array:
        objects = thing.run(frame)
        fractions = frame.table.hidden_fractions(cover.run(frame), objects)
        bounds = np.stack([np.nan_to_num(fractions, nan=0), np.nan_to_num(fractions, nan=1)])
        return frame.note_unknown(bounds, "place", objects)

    return Code(Type.NUMBER, run)
