"""The hybrid reasoner, which routes each question to the rules, a network or a vision-language model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from PIL import ImageColor

from neuro_sym_vqa import CLEVR, Answer, LoadOptions, Question, Reasoner, ReasonerPlugin, SceneGraph
from neuro_sym_vqa.toolkit.english import as_words, plain_words
from neuro_sym_vqa.toolkit.models import has_photo_extra
from neuro_sym_vqa.toolkit.programs import has_no_program, interpreter, repaired
from nsvqa_hybrid.vlm_evidence import DEFAULT_MODEL, VLM_REASONER, RulesWithVlm

_NETWORK = "rrn"
# In these pairs of words, "shape" means an object: "which shape", "how many shapes".
_SHAPE_AS_OBJECT = {(word, noun) for word in ("which", "many") for noun in ("shape", "shapes")}


def _has_unstated_facts(scene: SceneGraph) -> bool:
    """Return whether the scene has crowds or undefined attributes. A network would take what is unstated for false."""
    return bool(scene.crowds) or any(obj.unknown for obj in scene.objects)


class HybridReasoner:
    """Answers by rules where it can, and otherwise with a network or, on a photograph, a vision-language model.

    `hybrid=PATH` names the run of `rrn` to fall back on. `hybrid=vlm:MODEL` or `hybrid=openai:URL,...` names the
    vision-language model. Both are loaded only when a question needs them, unless PATH is given.
    """

    def __init__(self, options: LoadOptions) -> None:
        name, colon, model_spec = (options.value or str(options.source or "")).partition(":")
        named = options.plugins.reasoners.get(name) if colon else None
        self._vlm_plugin: ReasonerPlugin | None
        if named and named.needs == "picture":
            self._vlm_plugin = named
            self._vlm_options = options.given(model_spec, named.settings)
            options = replace(options, source=None)  # the text named a model, and not a run of the network
        else:
            self._vlm_plugin = options.plugins.reasoners.get(VLM_REASONER)
            self._vlm_options = options.given(DEFAULT_MODEL, self._vlm_plugin.settings if self._vlm_plugin else ())
        self._options = options
        self._rules = interpreter(options)
        vlm_name = self._vlm_plugin.name if self._vlm_plugin else VLM_REASONER
        self._rules_with_vlm = RulesWithVlm(self._rules, lambda: self._vlm, vlm_name)
        self._object_words = {word for phrase in plain_words(options.vocabulary) for word in phrase.split()}
        if options.source:
            _ = self._network  # a bad path should fail now, and not at the first question that the rules cannot parse

    @cached_property
    def _network(self) -> Reasoner:
        return self._options.plugins.reasoner(_NETWORK).load(self._options)

    @cached_property
    def _vlm(self) -> Reasoner:
        plugin = self._vlm_plugin or self._options.plugins.reasoner(VLM_REASONER)  # the look-up explains its absence
        return plugin.load(self._vlm_options)

    @property
    def remark(self) -> str | None:
        """A note of which served model was asked, if one was, and of where its replies came from."""
        model = vars(self).get("_vlm")  # `self._vlm` would load it.
        return f"Guesses draw on {model.weights}. {model.remark}" if model and hasattr(model, "remark") else None

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        """Return an answer for each pair of a scene and a question. Each one's `via` says what gave it."""
        answers = dict(self._rules_with_vlm.answers(scenes, questions)) if has_photo_extra() else {}
        rest = [i for i in range(len(questions)) if i not in answers]
        from_scenes = self._answer_from_scenes([scenes[i] for i in rest], [questions[i] for i in rest])
        answers.update(zip(rest, from_scenes, strict=True))
        return [answers[i] for i in range(len(questions))]

    def _answer_from_scenes(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        """Answer without the pictures: by rules and their repairs, or by the network if the rules have no parse."""
        texts = [question.text for question in questions]
        answers = [
            repaired(self._rules, answer, scene, text)
            for answer, scene, text in zip(self._rules.answers(scenes, texts), scenes, texts, strict=True)
        ]
        rows = [
            i
            for i, text in enumerate(texts)
            if has_no_program(answers[i], text) and not _has_unstated_facts(scenes[i]) and self._suits_network(text)
        ]
        if not rows:
            return answers
        network_answers = self._network.answer([scenes[i] for i in rows], [questions[i] for i in rows])
        for i, answer in zip(rows, network_answers, strict=True):
            if answer.value:
                answers[i] = replace(answer, via=_NETWORK)
        return answers

    def _suits_network(self, text: str) -> bool:
        """Return whether the question is about objects, and names no colour that the vocabulary lacks.

        A network answers anything, so other questions are kept from it.
        """
        if not (self._options.source or CLEVR.shares_a_class(self._options.vocabulary)):
            return False  # the bundled network knows only CLEVR
        words = as_words(text).split()
        if any(word in ImageColor.colormap and word not in self._object_words for word in words):
            return False
        names_an_object = any(word in self._object_words for word in words)
        return names_an_object or any(pair in _SHAPE_AS_OBJECT for pair in pairwise(words))
