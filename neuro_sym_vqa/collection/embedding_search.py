"""Searching by the embedding of the whole picture, for queries such as "sunset" that no object can match."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.answering.relaxed_samples import PICTURE
from neuro_sym_vqa.collection.query_runner import IndexedScenes, Matches
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import is_too_long
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.graph import DEFAULT_THRESHOLD
from neuro_sym_vqa.scene.words import as_words

# Negations, quantifiers and comparisons, which an embedding cannot follow. "t" is what remains of "n't".
_LOGICAL_WORDS = {
    *("no", "not", "without", "except", "nor", "never", "none", "nobody", "nothing", "t"),
    *("every", "all", "each", "exactly", "more", "fewer", "less", "least", "most", "only", "or", "if"),
    *("but", "excluding", "besides", "free", "lack", "lacks", "lacking", "devoid", "absent", "missing", "sans"),
    *("neither", "zero", "non", "minus", "unless", "other", "apart", "cannot"),
}
_NO_EMBEDDING = (
    "%s pictures were read before whole pictures were embedded, and are left out. Run `nsvqa index --again`."
)


def reason_to_use_embeddings(rules: Interpreter, scenes: IndexedScenes, text: str) -> str | None:
    """Return why a query must be matched to the pictures' embeddings, or None if it need not be or cannot be."""
    if is_program(text) or is_too_long(text) or not as_words(text) or not rules.vocabulary.free_text:
        return None
    scene = scenes.scene(int(scenes.scene_numbers[0]))
    if not (scene.embedded_by and scene.detector in rules.recognisers):
        return None
    if not _LOGICAL_WORDS.isdisjoint(as_words(text).split()):  # To an embedding, "no dog" looks like a dog.
        return None
    try:
        nouns = _impossible_names(rules.read(text.strip()).program)
    except NotUnderstood as error:
        return f'no object can have the word "{error.unknown[0]}"' if error.unknown else "it says nothing of objects"
    return f'no object can have the name "{nouns[0]}"' if nouns else None


def _impossible_names(program: Program) -> Sequence[str]:
    """Return the nouns in a program that no object of its vocabulary can have as a name."""
    nouns = (step.arguments[1] for step in program.steps if step.function == "filter_name")
    return [noun for noun in nouns if not (program.vocabulary.can_name(noun) or noun in program.vocabulary.names)]


def rank_by_embedding(rules: Interpreter, scenes: IndexedScenes, text: str, top: int | None) -> Matches:
    """Return the `top` pictures that fit the text best, or else all that fit it with a probability of 0.5 or more.

    Pictures without an embedding are left out, with a warning. Raises `NsvqaError` if none has one.
    """
    empty_scene = scenes.scene(int(scenes.scene_numbers[0])).keeping([])
    recognise = rules.recognisers[empty_scene.detector]

    def probability(embedding: tuple[float, ...] | None) -> float:
        if embedding is None:
            return np.nan
        return np.ravel(recognise(replace(empty_scene, embedding=embedding), PICTURE, [text]))[0]

    by_scene = [*map(probability, scenes.embeddings())]
    probabilities = np.array(by_scene)[scenes.scene_numbers]
    lacks_embedding = np.isnan(probabilities)
    if lacks_embedding.all():
        raise NsvqaError(_NO_EMBEDDING % "All")
    if lacks_embedding.any():
        log.warning(_NO_EMBEDDING, f"{lacks_embedding.sum():,}")
    pictures = np.flatnonzero(probabilities >= (0 if top else DEFAULT_THRESHOLD))
    pictures = pictures[np.argsort(-probabilities[pictures], kind="stable")][:top]
    return Matches(pictures, probabilities[pictures], probabilities[pictures] >= DEFAULT_THRESHOLD)
