"""Reusing questions that people wrote: each is asked of another scene, and labelled with its answer there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

from neuro_sym_vqa import Question, SceneGraph, execute

_ATTEMPTS = 12  # for each question wanted
# People ask about what is there. Taken as they come, answers on a random scene are mostly "no" and "0".
# So a question whose answer differs from its original one is kept only with this probability.
_KEEP_CHANGED_ANSWER = 0.3


def relabel_questions(scene: SceneGraph, questions: Sequence[Question], count: int, rng: Random) -> list[Question]:
    """Return up to `count` of `questions` whose programs have an answer on `scene`, each with that answer."""

    def answerable() -> Iterator[Question]:
        for question in rng.sample(questions, min(len(questions), count * _ATTEMPTS)):
            answer = execute(question.program, scene).value if question.program else None
            if not answer or answer.startswith("-"):  # as in "how many more", when there are fewer
                continue
            if question.answer in (None, answer) or rng.random() < _KEEP_CHANGED_ANSWER:
                yield replace(question, image=scene.image, answer=answer)

    return list(islice(answerable(), count))
