"""Questions about photographs from DAQUAR, VQA v2, HowMany-QA and COCO, split into those to learn from and the rest.

The root folder has the subfolders daquar, vqa and coco. COCO has no questions, so they are made from its labels: on
each class that is in a picture, and on some that are not.
"""

import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import neuro_sym_vqa as vqa
from neuro_sym_vqa.programs.answer import canonical_answer
from neuro_sym_vqa.scene.inflection import plural, singular
from neuro_sym_vqa.scene.words import word_lists

# The most pictures that are used of each set: to learn from, and set aside. Those with most questions come first.
MAX_PICTURES = {"DAQUAR": (100, 140), "HowMany-QA": (70, 150), "VQA v2": (40, 110), "COCO": (40, 92)}

_NO_WORDS = vqa.Vocabulary(names=("person",))
_PICTURE_NUMBER = re.compile(r"(\d+)\.\w+$")


def load_questions(
    root: Path, aside: bool, limited: bool = True, gqa: Path | str | None = None
) -> dict[str, list[vqa.Question]]:
    """Return each set's questions, by the set's name. Each has its picture's path as its `image`.

    Args:
        root: The folder of the data sets.
        aside: Whether to return the part that is set aside, or the part to learn from. A third of the pictures are
            set aside, by their numbers; of COCO, its val split.
        limited: Whether to keep to `MAX_PICTURES`.
        gqa: A part that `tools/split_gqa.py` made, whose test-dev questions are returned too.
    """
    by_set = {
        name: [question for question in questions if _is_set_aside(str(question.image)) == aside]
        for name, questions in _read_human_questions(root).items()
    }
    by_set["COCO"] = _coco_existence_questions(vqa.Dataset(root / "coco", "val" if aside else "train"))
    for name, questions in by_set.items():
        limit = MAX_PICTURES[name][aside] if limited else None
        kept = dict(Counter(question.image for question in questions).most_common(limit))
        by_set[name] = [question for question in questions if question.image in kept]
    by_set["COCO counts"] = [
        _as_count_question(question) for question in by_set["COCO"] if not (question.labels or {})["crowd"]
    ]
    return {"GQA": _read_split(gqa, "testdev"), **by_set} if gqa else by_set


def score_answer(question: vqa.Question, answer: str | None, exact: bool) -> float:
    """Return an answer's score from 0 to 1. VQA's ten reference answers are votes.

    Unless it is `exact`, number words, a leading article and a plural make no difference.
    """

    def normalise(text: str | None) -> str:
        if exact:
            return str(text)
        return singular(re.sub("^(an?|the) ", "", canonical_answer(str(text), _NO_WORDS)), word_lists().nouns)

    references = tuple(map(normalise, question.references))
    normalised = replace(question, answer=normalise(question.answer), references=references)
    return float(vqa.Folder(Path()).score(normalised, normalise(answer))) if answer else 0


def _is_set_aside(image: str) -> bool:
    return int(_PICTURE_NUMBER.findall(image)[0]) % 3 == 0


def _read_split(folder: Path | str, split: str) -> list[vqa.Question]:
    """Return a split's questions, each with its picture's path."""
    data = vqa.Dataset(folder, split)
    return [replace(question, image=str(data.image_of(question))) for question in data.questions]


def _read_human_questions(root: Path) -> dict[str, list[vqa.Question]]:
    """Return the questions that people wrote, by set.

    Of DAQUAR, only those that have one answer are kept. A count has one true answer, and no votes.
    """
    how_many = [replace(question, references=()) for question in _read_split(root / "vqa", "howmany-train")]
    how_many_ids = {question.id for question in how_many}
    return {
        "DAQUAR": [question for question in _read_split(root / "daquar", "train") if "," not in str(question.answer)],
        "HowMany-QA": how_many,
        "VQA v2": [question for question in _read_split(root / "vqa", "train") if question.id not in how_many_ids],
    }


def _coco_existence_questions(data: vqa.Dataset) -> list[vqa.Question]:
    """Return "Is there a ...?" for each class in each picture, and for about as many that are absent.

    The absent classes are as common as the present ones are, so that their names give nothing away.
    """
    rng = random.Random(0)
    classes = [name for scene in data.scenes.values() for name in sorted({thing.name for thing in scene.objects})]
    questions = []
    for scene in data.scenes.values():
        counts = Counter(thing.name for thing in scene.objects)
        crowd_names = {crowd.name for crowd in scene.crowds}
        absent = [name for name in classes if name not in counts and name not in crowd_names]
        image = str(data.images[scene.image])
        for name in (*counts, *dict.fromkeys(rng.sample(absent, len(counts) + 1))):
            labels = {"noun": name, "count": counts[name], "crowd": name in crowd_names}
            answer = "yes" if counts[name] else "no"
            questions.append(vqa.Question(f"Is there a {name}?", image, answer=answer, labels=labels))
    return questions


def _as_count_question(question: vqa.Question) -> vqa.Question:
    """Return "How many ... are there?" for the class of one of COCO's existence questions."""
    labels = question.labels or {}
    return replace(question, text=f"How many {plural(labels['noun'])} are there?", answer=str(labels["count"]))
