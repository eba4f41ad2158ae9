"""The evaluator against a naive reference, over seeded random scenes and programs."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

import neuro_sym_vqa as vqa
from random_programs import COLORS, SIZE, WORDS, Programs, agree, random_scene, random_thing, reference


def programs(seed, count):
    """Yield the random generator, the text and the program of `count` seeded random programs."""
    rng = Random(seed)
    writer = Programs(rng)
    for _ in range(count):
        text = writer.program()
        yield rng, text, vqa.Program.read(text, WORDS)


def test_a_program_means_what_it_does_in_python():
    answered = 0
    for rng, text, program in programs(0, 300):
        for scene in (random_scene(rng) for _ in range(3)):
            given = vqa.execute(program, scene).value
            assert agree(given, reference(text, scene)), (text, scene)
            answered += given is not None
    assert 500 < answered < 900


def with_undefined_colors(rng):
    """Return a scene with up to two undefined colours, and every scene that defines them."""
    scene = random_scene(rng)
    undefined = rng.sample(range(len(scene.objects)), min(2, len(scene.objects)))

    def with_colors(colors):
        changed = dict(zip(undefined, colors, strict=True))
        things = [
            replace(o, color=changed[i], unknown=["color"]) if i in changed else o for i, o in enumerate(scene.objects)
        ]
        return replace(scene, objects=tuple(things))

    return with_colors([""] * len(undefined)), [*map(with_colors, product(COLORS, repeat=len(undefined)))]


def with_a_crowd(rng):
    """Return a scene with a crowd, and a few scenes that have single objects in its place."""
    things, crowd = [*random_scene(rng, 4).objects], random_thing(rng, box=(10, 10, 40, 30))

    def member():
        return replace(
            crowd, box=(x := rng.randrange(10, 45), y := rng.randrange(10, 35), 5, 5), pixel=(x + 2.5, y + 2.5)
        )

    filled = [vqa.SceneGraph.from_objects("a.png", things + [member() for _ in range(n)], SIZE) for n in (2, 2, 3, 5)]
    return replace(vqa.SceneGraph.from_objects("a.png", things, SIZE), crowds=(crowd,)), filled


@pytest.mark.parametrize("partly_known", [with_undefined_colors, with_a_crowd])
def test_an_answer_beside_unknown_facts_holds_however_they_are(partly_known):
    determined = answered = 0
    for rng, text, program in programs(1, 250):
        scene, completions = partly_known(rng)
        given, possible = vqa.execute(program, scene).value, [reference(text, full) for full in completions]
        assert given is None or all(agree(given, expected) for expected in possible), (text, scene)
        determined += len({*possible}) == 1 and possible[0] is not None
        answered += given is not None
    # Three-valued logic misses a few, such as "red or not red".
    assert answered > 0.65 * determined > 60


def test_a_programs_text_reads_back_to_itself():
    for _, text, program in programs(2, 150):
        again = vqa.Parser(WORDS).parse(str(program)) if "objects(" in text else vqa.Program.read(str(program), WORDS)
        assert again == program and str(again) == str(program)


def test_the_text_of_an_english_question_reads_back_and_gives_its_answer():
    data = vqa.Dataset.sample()
    parser = vqa.Parser()
    for question in data.questions[::4]:
        program = parser.parse(question.text)
        written = parser.parse(str(program))
        assert written == program and hash(written) == hash(program)
        assert vqa.execute(written, data.scenes[question.image]).value == question.answer


def as_detected(rng, scene):
    """Return a detector's version of the scene, with faint objects and relations that do not count."""
    faint = [random_thing(rng, score=rng.uniform(0, 0.49)) for _ in range(2)]
    things = [replace(thing, score=rng.uniform(0.5, 1)) for thing in scene.objects]
    links = [(i, "chasing", j, rng.uniform(0.5, 1)) for j, row in enumerate(scene.related("chasing")) for i in row]
    unlikely = [(0, "chasing", len(things), 0.9), (0, "chasing", 0, rng.uniform(0, 0.49))]
    return vqa.SceneGraph.from_objects("a.png", things + faint, SIZE, links + unlikely)


def test_the_answer_is_the_value_on_the_scene_as_it_is_shown_whatever_was_asked_before():
    pipeline, rng = vqa.Pipeline(vocabulary=WORDS), Random(3)
    texts = [text for _, text, _ in programs(3, 60) if "objects(" in text]
    for scene in (random_scene(rng, 4) for _ in range(2)):
        detected = as_detected(rng, scene)
        assert detected.evident() == [*range(len(scene.objects))]
        answers = {text: pipeline.ask(detected, text) for text in texts}
        assert all(agree(answer.value, reference(text, scene)) for text, answer in answers.items())
        for text in reversed(texts[:20]):
            again = vqa.Pipeline(vocabulary=WORDS).ask(replace(detected), text)
            assert (again.value, again.confidence) == (answers[text].value, answers[text].confidence)


def test_a_collection_gives_each_scene_the_answer_that_it_gets_alone(tmp_path):
    rng = Random(4)
    scenes = [random_scene(rng, image=f"{n}.png") for n in range(12)]
    scenes[:4] = [replace(as_detected(rng, scene), image=scene.image) for scene in scenes[:4]]
    vqa.write_scenes(tmp_path / "set/scenes.json", scenes)
    collection = vqa.Collection(tmp_path / "set", "gt")
    ask = vqa.Pipeline("gt", data=vqa.Dataset(tmp_path / "set")).ask
    for text in (text for _, text, _ in programs(4, 40) if "objects(" in text):
        rows, alone = collection.ask(text), [ask(scene, text) for scene in scenes]
        assert rows["answer"].tolist() == [answer.value for answer in alone], text
        assert rows["probability"].tolist() == pytest.approx([answer.confidence or 0 for answer in alone], abs=0.01), (
            text
        )
