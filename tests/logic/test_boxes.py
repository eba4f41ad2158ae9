"""Geometry is exact on boxes with decimals, which floating point cannot hold."""

from random import Random

import neuro_sym_vqa as vqa

WORDS = vqa.Vocabulary.of_classes(["cup", "copy", "neighbour", "table"])
TRUTHS = (
    "overlap(cup, table) == 1",
    "intersection(cup, table) == cup.area",
    "iou(cup, copy) == 1",
    "distance(cup, neighbour) == 0 and cup.right == neighbour.left",
    'not related(cup, "overlapping", neighbour)',
    'cup.bottom == neighbour.bottom and not related(cup, "front", neighbour) and not related(neighbour, "front", cup)',
)
OF_EACH = " ".join(f'for {name} in objects("{name}")' for name in WORDS.names)


def test_edges_that_meet_in_decimals_meet_exactly():
    rng, programs = Random(0), [vqa.Program.read(f"any({truth} {OF_EACH})", WORDS) for truth in TRUTHS]
    for _ in range(50):
        x, y, width, height, drop = (rng.randrange(1000, 20000) for _ in range(5))
        boxes = [(x, y, width, height + drop)] * 2 + [(x + width, y + drop, 500, height), (0, 0, 60000, 70000)]
        named = zip(WORDS.names, boxes, strict=True)
        things = [vqa.SceneObject(name=name, box=[side / 100 for side in box]) for name, box in named]
        scene = vqa.SceneGraph.from_objects("a.png", things, (600, 700))
        assert [vqa.execute(program, scene).value for program in programs] == ["yes"] * len(TRUTHS), boxes


def test_a_negative_power_of_zero_is_a_division_by_zero():
    scene = vqa.SceneGraph.from_objects("a.png", [vqa.SceneObject(name="cup", box=(0, 0, 0, 9))])
    assert "divides by zero" in vqa.execute(vqa.Program.read("the(objects()).width ** -1", WORDS), scene).reason
