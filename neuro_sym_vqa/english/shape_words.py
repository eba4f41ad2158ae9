"""The lexicon's phrases for what follows from an object's shape alone: that it rolls, or has corners."""

from collections.abc import Iterator

from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

_SHAPES_BY_FEATURE = {
    "rolls": "sphere cylinder",
    "flat": "cube cylinder",
    "curved": "sphere cylinder",
    "cornered": "cube",
}
"""The shapes that have each feature."""

_FACES = "(side|sides|surface|surfaces|face|faces|top|tops|dimension|dimensions)"
_WHEN_PUSHED = "([they (are|were)] (pushed|tipped [over])|you (push|pushed|tip|tipped) (it|them) [over])"
_ROLL = f"(roll|be rolled|(you|i) roll|you be able to roll|be able to roll) [away|(if|when) {_WHEN_PUSHED}]"
_STACK = "(be stacked|(you|i) stack) [up|(on top|ontop) of (each other|one another)]"
_PATTERNS_BY_FEATURE = {
    "rolls": (
        f"(can|could|will|would) {_ROLL}|rolls|roll|be rolled|able to (roll|be rolled)",
        f"(can|ca|could|will|wo|would) (not|n't) {_ROLL}",
    ),
    "flat": (
        f"{{has}} [a] flat {_FACES}|{{has}} [an] (edge|edges)|(can|could) {_STACK}|stackable",
        f"{{lacks}} (flat {_FACES}|sides|[sharp] edges)|(can|ca|could) (not|n't) {_STACK}",
    ),
    "curved": (
        f"{{has}} [a] (curves|(curved|round|rounded) {_FACES})|curved|rounded",
        f"{{lacks}} (curves|(curved|round|rounded|round or circular) {_FACES})",
    ),
    "cornered": (
        "{has} [sharp] corners|{has} (six|6) (sides|faces)|(six|6) sided|{has} (square|the most|only flat) " + _FACES,
        "{lacks} [sharp] (corners|angles)",
    ),
}
"""For each feature, the pattern that affirms it and the one that denies it. `_VERBS` fills in the braces."""


_VERBS = {"has": "(has|have|with)", "lacks": "((has|have|with) no|without [any]|(do|does) (not|n't) have [a|any])"}


def shape_feature_patterns(vocabulary: Vocabulary) -> Iterator[tuple[str, tuple[str, ...], bool]]:
    """Yield each pattern, the shapes that have its feature, and whether it affirms the feature or denies it.

    Only CLEVR's shapes are known, so a vocabulary with any other gets nothing.
    """
    if set(vocabulary.values(vocabulary.noun)) <= set(CLEVR.shape):
        for feature, patterns in _PATTERNS_BY_FEATURE.items():
            for pattern, is_affirmed in zip(patterns, (True, False), strict=True):
                yield pattern.format(**_VERBS), tuple(_SHAPES_BY_FEATURE[feature].split()), is_affirmed
