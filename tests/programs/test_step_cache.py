"""A scene's table caches the results of steps, which must never change an answer."""

import neuro_sym_vqa as vqa
from boxes import scene, thing
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.programs.executor import execute_on_table

SITE = scene(
    thing("person", 100, 100, 100, 300, color="red"),
    thing("person", 300, 100, 100, 300, unknown=["color"]),
    thing("helmet", 120, 100, 50, 40, color="white"),
)
TEXTS = [
    "Is every person wearing a helmet?",
    "How many people are wearing a helmet?",
    "How many red people are there?",
    "Is there a red person?",
    "What color is the person?",
    "What color is the helmet?",
]


def test_an_answer_is_the_same_after_any_others():
    vocabulary = vqa.CLEVR.covering([SITE])
    programs, table = [*map(vqa.Parser(vocabulary).parse, TEXTS)], SceneTable(SITE, vocabulary)
    alone = [execute_on_table(program, SceneTable(SITE, vocabulary)) for program in programs]
    assert [answer.value for answer in alone] == ["no", "1", None, "yes", None, "white"]
    assert alone[0].trace.counterexamples == (1,) and "measured" in alone[1].note and "undefined" in alone[2].reason
    assert [execute_on_table(program, table) for program in programs * 2] == alone * 2
    assert table.step_cache
