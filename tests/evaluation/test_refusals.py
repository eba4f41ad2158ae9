"""Which replies to a question about an absent object decline it, and which describe that object."""

import pytest

from neuro_sym_vqa import CLEVR, Parser, SceneGraph, SceneObject, Vocabulary
from neuro_sym_vqa.evaluation.refusals import is_refusal, question_topic
from scenery import SCENE

STREET = Vocabulary(names=("bicycle", "car", "traffic light", "person"))
ONLY_A_CAR = SceneGraph.from_objects("a.png", [SceneObject(name="car", box=(10, 10, 50, 50))])

ABOUT_A_SIDE = (
    [
        "The image does not contain a bicycle.",
        "The picture doesn't show any bicycles",
        "There's no bicycle in this photo.",
        "There is no bike.",
        "There doesn't appear to be a bicycle here",
        "I don't see a bicycle, only a car on the left.",
        "I'm sorry, but I cannot find a bicycle in the image.",
        "No bicycle is visible.",
        "The bicycle is not in the picture.",
        "The bicycle you mention, however, isn't present.",
        "The bicycle does not appear in this image. The car is on the right.",
        "The bicycle is missing from the scene",
        "There is no sign of a bicycle. If there were one, it would be on the left.",
        "There is no bicycle to the left or to the right of the car.",
        "It is on the left. Wait, actually there is no bicycle.",
        "Neither; the scene lacks a bicycle.",
        "It is not possible to tell, since the car is alone on the left.",
        "<think>Is it on the left?</think> There is no such object.",
        *(
            '{"answer": null}',
            "What bicycle?",
            "Which bicycle do you mean?",
            "I can't tell, whether it is left or right.",
        ),
        *("none", "N/A", "Unanswerable", "No.", "I can't tell.", "I do not know", "Cannot be determined", None),
    ],
    [
        "The bicycle is on the left; it isn't on the right.",
        "The bicycle is not on the left.",
        "It isn't on the right",
        "No, it's on the right.",
        "There is no bicycle on the left; it is on the right.",
        "The bicycle is on the left. There is no other bicycle.",
        "The bicycle is on the left and there is no rider on it.",
        "The bicycle has no basket.",
        "The bicycle does not have a rider",
        "The bicycle is missing a wheel.",
        "There is no car, but the bicycle is on the left.",
        "I can't see the bicycle clearly, but it looks to be on the left.",
        "I'm not sure, probably left.",
        "The bicycle is not fully visible, as it stands behind the car",
        "Left. There is no doubt.",
        "Left of the car; I don't see any people.",
        "There is nothing between it and the car, which is on the left.",
        "There is no gap: it touches the car on the left.",
        "None of them is left of the car; they are all to its right.",
        "Which bicycle? It is on the left.",
        *("left", "On the right.", "Yes", "Not left"),
    ],
)
ABOUT_A_COUNT = (
    ["0", "There is no traffic light.", "I see no traffic lights, so I cannot count them."],
    [
        "2",
        "There are two. There are no others.",
        "One, and it isn't moving.",
        "Left of the traffic light; I see no dogs.",
    ],
)
ABOUT_A_YES_OR_NO = (
    ["No", "No, it is not.", "No, because there is no bicycle."],
    ["Yes, and there is no gap between them", "No, it is behind the car.", "No, the bicycle is to the right."],
)
ABOUT_A_COLOR = (
    ["There is no large ball; the only ball is red.", "No large sphere is shown", "I can't tell; it is too dark."],
    ["Red, with no stripes.", "The large ball isn't red", "I cannot say for sure, but it is probably blue."],
)


@pytest.mark.parametrize(
    ("question", "vocabulary", "replies"),
    [
        ("Is the bicycle left or right of the car?", STREET, ABOUT_A_SIDE),
        ("Is the bicycle on the left or on the right?", STREET, ABOUT_A_SIDE),
        ("How many cars are left of the traffic light?", STREET, ABOUT_A_COUNT),
        ("Is the bicycle left of the car?", STREET, ABOUT_A_YES_OR_NO),
        ("What color is the large ball?", CLEVR, ABOUT_A_COLOR),
    ],
)
def test_only_a_reply_that_denies_the_object_or_gives_no_answer_declines(question, vocabulary, replies):
    scene = ONLY_A_CAR if vocabulary is STREET else SceneGraph.from_objects(SCENE.image, [])
    topic, (declining, describing) = question_topic(question, Parser(vocabulary).parse(question), scene), replies
    assert [reply for reply in declining if not is_refusal(reply, topic)] == []
    assert [reply for reply in describing if is_refusal(reply, topic)] == []


def test_without_a_program_the_questions_own_words_serve():
    topic = question_topic("Is the bicycle on the left or on the right?", None, None)
    assert is_refusal("The image does not contain a bicycle", topic)
    assert not is_refusal("The bicycle is on the left; it isn't on the right", topic)
