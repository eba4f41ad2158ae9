"""Searching by the whole picture's embedding, for words that no object can have."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.answering.relaxed_samples import PICTURE
from neuro_sym_vqa.collection.query_runner import Matches, Scenes
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import is_too_long
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.graph import EVEN
from neuro_sym_vqa.scene.words import as_words

_LOGICAL = {"no", "not", "without", "except", "nor", "never", "none", "nobody", "nothing", "t"}
_LOGICAL |= {"every", "all", "each", "exactly", "more", "fewer", "less", "least", "most", "only", "or", "if"}
_LOGICAL |= {"but", "excluding", "besides", "free", "lack", "lacks", "lacking", "devoid", "absent", "missing", "sans"}
_LOGICAL |= {"neither", "zero", "non", "minus", "unless", "other", "apart", "cannot"}
_OLDER = "%s pictures were read before whole pictures were embedded, and are left out. Run `nsvqa index --again`."


def why_by_likeness(rules: Interpreter, scenes: Scenes, text: str) -> str | None:
    """Return why the objects cannot answer a query, if the pictures' embeddings can stand in for them."""
    if is_program(text) or is_too_long(text) or not as_words(text) or not rules.vocabulary.free_text:
        return None
    scene = scenes.scene(int(scenes.of_pictures[0]))
    if not (scene.embedded_by and scene.detector in rules.recognisers):
        return None
    if not _LOGICAL.isdisjoint(as_words(text).split()):  # To an embedding, "no dog" looks like a dog.
        return None
    try:
        nouns = _unnameable(rules.read(text.strip()).program)
    except NotUnderstood as error:
        return f'no object can have the word "{error.unknown[0]}"' if error.unknown else "it says nothing of objects"
    return f'no object can have the name "{nouns[0]}"' if nouns else None


def _unnameable(program: Program) -> Sequence[str]:
    nouns = (step.arguments[1] for step in program.steps if step.function == "filter_name")
    return [noun for noun in nouns if not (program.vocabulary.can_name(noun) or noun in program.vocabulary.names)]


def likeliest(rules: Interpreter, scenes: Scenes, text: str, top: int | None) -> Matches:
    """Return pictures' places, each with its probability of fitting the text and whether that is a half or more."""
    blank = scenes.scene(int(scenes.of_pictures[0])).keeping([])
    recognise = rules.recognisers[blank.detector]
    by_scene = [
        np.nan if embedding is None else np.ravel(recognise(replace(blank, embedding=embedding), PICTURE, [text]))[0]
        for embedding in scenes.embeddings()
    ]
    probabilities = np.array(by_scene)[scenes.of_pictures]
    if (lacking := np.isnan(probabilities)).all():
        raise NsvqaError(_OLDER % "All")
    if lacking.any():
        log.warning(_OLDER, f"{lacking.sum():,}")
    places = np.flatnonzero(probabilities >= (0 if top else EVEN))
    places = places[np.argsort(-probabilities[places], kind="stable")][:top]
    return Matches(places, probabilities[places], probabilities[places] >= EVEN)
