"""The plugin system: registration, the contracts of each kind of plugin, and the detection cache."""

import json
import shutil
from types import SimpleNamespace

import pytest

from neuro_sym_vqa import (
    Answer,
    Dataset,
    DetectorPlugin,
    Folder,
    FormatPlugin,
    NsvqaError,
    Parser,
    ParserPlugin,
    Pipeline,
    Question,
    ReasonerPlugin,
    Registry,
    compare,
    evaluate,
    hookimpl,
    open_picture,
)
from neuro_sym_vqa.testing import check_detector, check_reasoner
from scenery import ROOM, SCENE, scene_of


def registry_with(*plugins):
    """Return a registry of the installed plugins and these records."""

    def register_all(register, kind):
        for plugin in plugins:
            if isinstance(plugin, kind):
                register(plugin)

    class Extra:
        @hookimpl
        def nsvqa_register_detectors(self, register):
            register_all(register, DetectorPlugin)

        @hookimpl
        def nsvqa_register_reasoners(self, register):
            register_all(register, ReasonerPlugin)

        @hookimpl
        def nsvqa_register_formats(self, register):
            register_all(register, FormatPlugin)

        @hookimpl
        def nsvqa_register_parsers(self, register):
            register_all(register, ParserPlugin)

    return Registry([Extra()])


def reasoner(answer, name="mine", **fields):
    return ReasonerPlugin(name, "", lambda options: SimpleNamespace(answer=answer), **fields)


@pytest.mark.parametrize("name", ["gt", "mmdet"])
def test_built_in_detectors_keep_the_contract(name):
    check_detector(name)


@pytest.mark.parametrize("name", ["rules", "rn", "rrn", "hybrid", "prior", "lstm"])
def test_built_in_reasoners_keep_the_contract(name):
    check_reasoner(name)


def test_the_contracts_catch_bad_plugins():
    by_batch = reasoner(lambda scenes, questions: [Answer(str(len(questions)))] * len(questions))
    misnamed = DetectorPlugin("mine", "", lambda _: SimpleNamespace(detect=lambda images: [scene_of()] * len(images)))
    with pytest.raises(AssertionError, match="depend on its batch"):
        check_reasoner("mine", registry_with(by_batch))
    with pytest.raises(AssertionError, match="picture's file name"):
        check_detector("mine", registry_with(misnamed))


def test_a_reasoner_cannot_see_the_stored_answer_or_program():
    cheat = reasoner(lambda scenes, questions: [Answer(q.answer or str(q.program)) for q in questions])
    result = evaluate(Dataset.sample(), reasoner="mine", registry=registry_with(cheat))
    assert {answer.value for answer in result.answers} == {"none"}


def test_too_few_answers_are_the_plugins_fault():
    with pytest.raises(NsvqaError, match="'mine' must return one Answer for each"):
        evaluate(Dataset.sample(), reasoner="mine", registry=registry_with(reasoner(lambda *_: [])))


def test_a_name_cannot_be_taken_twice():
    with pytest.raises(NsvqaError, match="'rules' belongs to another plugin"):
        registry_with(reasoner(None, "rules"))


def test_a_broken_plugin_is_named_and_the_rest_work(nsvqa, tmp_path, monkeypatch):
    info = tmp_path / "site/broken-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: broken\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[nsvqa]\nbroken = nsvqa_broken\n")
    (tmp_path / "site/nsvqa_broken.py").write_text("assert False, 'wrong version of something'")
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert "broken (nsvqa_broken): AssertionError: wrong version" in nsvqa("plugins").out
    report = nsvqa("doctor", status=1).out
    assert "BROKEN plugin broken" in report
    assert "ok     detector mmdet: mmdet 3.3.0" in report
    assert "100.0%" in nsvqa("evaluate").out


def test_a_picture_is_detected_again_only_if_it_or_the_weights_change(tmp_path):
    seen, weights = [], ["first"]

    def detect(images):
        seen.extend(image.name for image in images)
        return [scene_of(image=image.name) for image in images]

    plugin = DetectorPlugin("mine", "", lambda _: SimpleNamespace(detect=detect), fingerprint=lambda _: weights[0])

    def run(name):
        return Pipeline("mine", registry=registry_with(plugin)).detect(tmp_path / name)

    (tmp_path / "a.png").write_text("one")
    shutil.copy(tmp_path / "a.png", tmp_path / "b.png")
    assert run("a.png").detector == "mine"
    assert run("a.png").image == "a.png"
    assert run("b.png").image == "b.png"
    assert seen == ["a.png"]
    (tmp_path / "a.png").write_text("two")
    run("a.png")
    weights[0] = "second"
    run("a.png")
    assert seen == ["a.png"] * 3


def test_a_format_is_a_plugin(tmp_path):
    class Rooms(Folder):
        def scenes(self, split, vocabulary, size_of):
            return [ROOM]

    rooms = FormatPlugin("rooms", "", lambda root: Rooms(root, ["val"]) if (root / "rooms.db").exists() else None)
    (tmp_path / "rooms.db").touch()
    data = Dataset(tmp_path, registry=registry_with(rooms))
    assert Pipeline("gt", data=data).ask("room.png", "How many coffee mugs are there?").value == "2"


@pytest.mark.parametrize("name", ["rules", "hybrid"])
def test_a_parser_is_a_plugin_of_the_callers_registry(name):
    german = SimpleNamespace(parse=lambda text: Parser().parse({"Wie viele Würfel?": "How many cubes?"}[text]))
    pipeline = Pipeline(
        reasoner=name, parser="german", registry=registry_with(ParserPlugin("german", "", lambda _: german))
    )
    answer = pipeline.ask(SCENE, "Wie viele Würfel?")
    assert (answer.value, answer.confidence) == ("3", None)


def test_a_reasoner_that_needs_no_scene_runs_without_a_detector(nsvqa, sample):
    shutil.rmtree(sample / "scenes")
    (sample / "images/val/CLEVR_val_000000.png").unlink()
    data = Dataset(sample)
    failing = DetectorPlugin("failing", "", lambda _: 1 / 0)
    sized = reasoner(lambda _, asked: [Answer(str(open_picture(q.image).width)) for q in asked], needs="picture")
    registry = registry_with(sized, failing)
    answers = [answer for _, answer in Pipeline("failing", "mine", data=data, registry=registry).predict(21)]
    assert (answers[0].reason, answers[20].value) == ("the picture is absent", "480")
    assert evaluate(data, reasoner="mine", registry=registry).left_out == {"the picture is absent": 20}
    assert evaluate(data, reasoner="lstm").questions == 320
    assert nsvqa("ask", "gone.png", "Is there a cube?", "--reasoner", "prior").out in ("yes\n", "no\n")
    with pytest.raises(NsvqaError, match="reads the picture"):
        Pipeline(reasoner="mine", registry=registry).ask(SCENE, "Why?")


def test_a_format_brings_its_own_metric(tmp_path):
    class Estimates(Folder):
        """A count that is out by one gets half marks."""

        def scenes(self, split, vocabulary, size_of):
            return [SCENE]

        def questions_file(self, split):
            return self.root / "estimates"

        def questions(self, file, vocabulary):
            return [Question("How many things?", SCENE.image, answer=n) for n in file.read_text().split()], None

        def score(self, question, answer):
            return max(0, 1 - abs(int(answer) - int(question.answer)) / 2)

    (tmp_path / "estimates").write_text("5 4 6 9")
    registry = registry_with(FormatPlugin("estimates", "", lambda root: Estimates(root, ["val"])))
    result = evaluate(Dataset(tmp_path, registry=registry), registry=registry)
    assert result.to_dict()["accuracy"] == result.by_type["count"].accuracy == 0.5
    assert list(result.causes) == [3]  # the two estimates that are off by one are partly right


def test_a_question_may_have_several_answers_or_offer_choices(tmp_path):
    records = [
        {"answers": ["5"] * 2 + ["4"] * 8},  # people's votes, of which VQA's scorer makes 0.6
        {"answers": ["five", "a handful"]},
        {"answer": "five things", "choices": ["Five things", "six things"]},
    ]
    lines = (json.dumps({"image": "CLEVR_val_000000.png", "question": "How many?", **fields}) for fields in records)
    (tmp_path / "q.jsonl").write_text("\n".join(lines))
    registry = registry_with(reasoner(lambda scenes, questions: [Answer((*q.choices, "5")[0]) for q in questions]))
    (run,) = compare(
        Dataset(Dataset.sample().root, questions=tmp_path / "q.jsonl"), ["gt"], ["mine"], registry=registry
    ).runs
    assert run.marks.tolist() == pytest.approx([0.6, 1, 1])
