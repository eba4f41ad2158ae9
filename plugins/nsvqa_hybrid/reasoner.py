"""The reasoner that tries each way of answering in turn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from PIL import ImageColor

from neuro_sym_vqa import CLEVR, Answer, LoadOptions, Question, Reasoner, SceneGraph
from neuro_sym_vqa.toolkit.english import as_words, plain_words
from neuro_sym_vqa.toolkit.models import has_photo_extra
from neuro_sym_vqa.toolkit.programs import has_no_program, interpreter, repaired
from nsvqa_hybrid.vlm_evidence import DEFAULT, MODEL, Looking

_NEURAL = "rrn"
_OF_OBJECTS = {(word, noun) for word in ("which", "many") for noun in ("shape", "shapes")}


def _has_gaps(scene: SceneGraph) -> bool:
    """Whether the scene has crowds or undefined attributes. A network would take what is not stated for false."""
    return bool(scene.crowds) or any(thing.unknown for thing in scene.objects)


class Hybrid:
    """`hybrid=PATH` names the run of `rrn` to fall back on; `hybrid=vlm:MODEL` or `openai:URL,...` the model to ask."""

    def __init__(self, options: LoadOptions) -> None:
        name, colon, rest = (options.value or str(options.source or "")).partition(":")
        named = options.plugins.reasoners.get(name) if colon else None
        self._plugin = named if named and named.needs == "picture" else options.plugins.reasoners.get(MODEL)
        self._asked = options.given(
            rest if self._plugin is named else DEFAULT, self._plugin.settings if self._plugin else ()
        )
        options = replace(options, source=None) if named and self._plugin is named else options
        self._options, self._rules = options, interpreter(options)
        self._looking = Looking(self._rules, lambda: self._model, self._plugin.name if self._plugin else MODEL)
        self._plain = {word for phrase in plain_words(options.vocabulary) for word in phrase.split()}
        if options.source:
            _ = self._neural  # a bad path should not wait for the first odd question

    @cached_property
    def _neural(self) -> Reasoner:
        return self._options.plugins.reasoner(_NEURAL).load(self._options)

    @cached_property
    def _model(self) -> Reasoner:
        return (self._plugin or self._options.plugins.reasoner(MODEL)).load(self._asked)

    @property
    def remark(self) -> str | None:
        """Which served model was asked, if one was, and where its replies came from."""
        model = vars(self).get("_model")  # `self._model` would load it.
        return f"Guesses draw on {model.weights}. {model.remark}" if model and hasattr(model, "remark") else None

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        answers = dict(self._looking.answers(scenes, questions) if has_photo_extra() else ())
        rest = [i for i in range(len(questions)) if i not in answers]
        answers.update(zip(rest, self._unseen([scenes[i] for i in rest], [questions[i] for i in rest]), strict=True))
        return [answers[i] for i in range(len(questions))]

    def _unseen(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        texts = [question.text for question in questions]
        plain = zip(self._rules.answers(scenes, texts), scenes, texts, strict=True)
        answers = [repaired(self._rules, answer, scene, text) for answer, scene, text in plain]
        unread = (
            i for i, answer in enumerate(answers) if has_no_program(answer, texts[i]) and not _has_gaps(scenes[i])
        )
        asked = [i for i in unread if self._is_about_objects(texts[i])]
        guesses = self._neural.answer([scenes[i] for i in asked], [questions[i] for i in asked]) if asked else []
        for i, guess in zip(asked, guesses, strict=True):
            if guess.value:
                answers[i] = replace(guess, via=_NEURAL)
        return answers

    def _is_about_objects(self, text: str) -> bool:
        """A network answers anything, so it gets only questions on objects, and in colours that it knows."""
        if not (self._options.source or CLEVR.shares_a_class(self._options.vocabulary)):
            return False  # the bundled one knows only CLEVR
        said = as_words(text).split()
        if any(word in ImageColor.colormap and word not in self._plain for word in said):
            return False
        return any(word in self._plain for word in said) or any(pair in _OF_OBJECTS for pair in pairwise(said))
