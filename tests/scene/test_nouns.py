"""A noun means the same whatever other labels exist."""

import pytest

import neuro_sym_vqa as vqa
from neuro_sym_vqa.programs.step_descriptions import describe_result
from neuro_sym_vqa.scene.inflection import plural
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict
from neuro_sym_vqa.scene.words import FILE, kinds_of, nouns_for


def vocabulary(*names, **more):
    return vocabulary_from_dict({"names": list(dict.fromkeys(names)), **more})


def pairs(text):
    """Each (noun, label) of lines such as "bag: handbag, backpack"."""
    lines = (line.strip().partition(": ") for line in text.strip().splitlines())
    return [(noun, label) for noun, _, labels in lines for label in labels.split(", ")]


KINDS = pairs("""
    table: dining table, diningtable, Coffee_Table
    bike: bicycle
    bicycles: bike, mountain bike
    truck: lorry, pickup, dump truck
    lorry: truck
    sofa: couch
    bag: handbag, backpack, paper bag
    animal: goat, chicken, duck, fish, kitten, wombat, otter, heron, sea lion, guinea pig, jellyfish, turtle
    livestock: cow, goat, sheep, pig
    dog: puppy, beagle, golden retriever
    cow: cattle
    child: boy, girl, baby, kid
    person: human, man, worker, pedestrian, goalkeeper, person without helmet, person_sitting, man on bike
    helmet: hardhat, hard hat, Hard-Hat, safety helmet, helmet_white
    light: red light
    ppe: helmet, safety vest, goggles
    vest: safety vest, hi-vis vest
    vehicle: school bus, forklift, scooter, tractor, bus, train, van, boat
    box: carton, cardboard box
    pallet: wooden pallet
    jack: pallet jack
    bay: loading bay
    cell: dead cell, cell+
    zone: zone 2
    bottle: bottle of water
    sign: stop sign, no entry sign
    tool: hammer, pliers, screwdriver, wrench, drill
    fruit: banana, grape, strawberry, lime
    food: hot dog, pizza, egg, carrot, donut
    plant: potted plant, sunflower, rose
    furniture: couch, desk, shelf
    device: laptop, mouse, tv, remote, cell phone
    appliance: toaster, washing machine
    ball: sports ball
    bat: baseball bat
    glass: wine glass
    leaf: leaves
""")
NO_KINDS = pairs("""
    dog: hot dog, prairie dog
    bear: teddy bear
    lion: sea lion
    pig: guinea pig
    person: mug, whale, conveyor, toaster, printer, dvd player, pliers, trailer, mannequin
    animal: kite, man, teddy bear, baseball bat, charger, poster, mouse
    motorcycle: bike, bicycle
    container: car, bicycle
    device: wine glass, mirror, field mouse
    boat: scooter
    vehicle: water tank
    wolf: coyote
    room: box
    cell: cell phone
    tableware: license plate
    food: cup, dog
    woman: girl
    cup: mug, wine glass
    mug: cup
    car: van, truck, bus, ambulance
    truck: van, car, hand truck
    van: car, truck
    monitor: laptop, tv
    laptop: monitor
    cake: donut
    sandwich: hot dog
    screw: bolt
    helmet: no helmet, NO-Hardhat, person with helmet, helmet off, helmet not worn, hat
    vest: no-vest, no safety vest
    ppe: no helmet
    screw: missing screw, screw_missing
    mask: without mask, face without mask
    water: bottle of water
    c: c++
""")


@pytest.mark.parametrize(("noun", "label"), KINDS)
def test_a_noun_covers_its_kinds_and_synonyms_even_if_it_is_a_label(noun, label):
    assert vocabulary(label).covers(noun, label)
    assert vocabulary(label, noun.lower(), "zebra").covers(noun, label)


@pytest.mark.parametrize(("noun", "label"), NO_KINDS)
def test_a_noun_does_not_cover_what_only_resembles_it(noun, label):
    assert not vocabulary(label).covers(noun, label)
    assert not vocabulary(label, noun).covers(noun, label)
    assert not vocabulary(label).with_partial_labels().covers(noun, label)


def test_coco_classes_are_all_apart():
    names = """person bicycle car motorcycle airplane bus train truck boat traffic_light fire_hydrant stop_sign
    parking_meter bench bird cat dog horse sheep cow elephant bear zebra giraffe backpack umbrella handbag tie suitcase
    frisbee skis snowboard sports_ball kite baseball_bat baseball_glove skateboard surfboard tennis_racket bottle
    wine_glass cup fork knife spoon bowl banana apple sandwich orange broccoli carrot hot_dog pizza donut cake chair
    couch potted_plant bed dining_table toilet tv laptop mouse remote keyboard cell_phone microwave oven toaster sink
    refrigerator book clock vase scissors teddy_bear hair_drier toothbrush"""
    coco = vocabulary(*names.split())
    assert len(coco.names) == 80
    assert [(a, b) for a in coco.names for b in coco.names if coco.covers(a, b) != (a == b)] == []
    animals = "bird cat dog horse sheep cow elephant bear zebra giraffe"
    assert [name for name in coco.names if coco.covers("animal", name)] == animals.split()
    assert not any(coco.may_cover("animal", name) for name in coco.names)


@pytest.mark.parametrize(
    ("noun", "label", "others", "is_possible"),
    [
        ("woman", "person", [], True),
        ("worker", "person", [], True),
        ("woman", "worker", [], True),
        ("boy", "child", [], True),
        ("dining table", "table", [], True),
        ("food", "chicken", [], True),
        ("bird", "crane", [], True),
        ("mug", "cup", [], True),
        ("mug", "cup", ["mug"], False),
        ("worker", "person", ["worker"], False),
        ("kid", "person", ["child"], False),
        ("boy", "person", ["child"], False),
        ("woman", "man", [], False),
        ("woman", "girl", [], False),
        ("child", "man", [], False),
        ("hot dog", "dog", [], False),
        ("helmet", "no helmet", [], False),
        ("no helmet", "helmet", [], False),
    ],
)
def test_what_a_label_leaves_open(noun, label, others, is_possible):
    assert vocabulary(label, *others).may_cover(noun, label) == is_possible


def test_own_kinds_override():
    custom = vocabulary("cell", "dead cell", "mouse", "cat", kinds={"cell": ["cell"], "animal": ["mouse"]})
    assert custom.covers("cell", "cell") and not custom.covers("cell", "dead cell")
    assert custom.covers("animal", "mouse") and not custom.covers("animal", "cat")
    assert not custom.may_cover("animal", "cat")


def test_clevrs_shapes_have_no_kinds():
    assert vqa.CLEVR.covers("cube", "cube") and not vqa.CLEVR.covers("container", "cylinder")


def test_gqas_loose_kinds_are_only_for_free_text_labels():
    assert "place" in nouns_for("grass") - kinds_of("grass")
    assert not vocabulary("chicken").covers("meat", "chicken")
    assert vocabulary("chicken").with_partial_labels().covers("meat", "chicken")


@pytest.mark.parametrize(
    ("labels", "question", "answer"),
    [
        (["bicycle", "bicycle", "motorcycle"], "How many bikes are there?", "2"),
        (["handbag"], "Is there a bag?", "yes"),
        (["goat", "chicken", "tractor"], "How many animals are there?", "2"),
        (["boy", "child", "man"], "How many children are there?", "2"),
        (["table", "dining table"], "How many tables are there?", "2"),
        (["table", "dining table"], "How many dining tables are there?", "1"),
        (["dog", "hot dog"], "How many dogs are there?", "1"),
        (["cup", "mug"], "How many cups are there?", "1"),
        (["truck", "van"], "How many lorries are there?", "1"),
        (["hardhat", "no-hardhat"], "How many helmets are there?", "1"),
        (["hi-vis vest"], "Is there a safety vest?", "yes"),
        (["screw", "missing screw"], "How many screws are there?", "1"),
        (["pallet"], "Is there a forklift?", "no"),
        (["worker"], "Is there a woman?", None),
    ],
)
def test_answers(labels, question, answer):
    things = [vqa.SceneObject(name=name, box=(60 * i, 100, 40, 40)) for i, name in enumerate(labels)]
    scene = vqa.SceneGraph.from_objects("a.png", things)
    words = vqa.CLEVR.covering([scene])
    assert vqa.execute(vqa.Parser(words).parse(question), scene).value == answer


@pytest.mark.parametrize("label", ["goggles", "gloves", "safety boots", "tongs", "stairs", "bananas", "kiwis"])
def test_a_label_in_the_plural_gets_no_second_ending(label):
    program = vqa.Parser(vocabulary(label)).parse(f"How many {label} are there?")
    assert describe_result(program, len(program.steps) - 1) == f"the number of {label}"


@pytest.mark.parametrize("noun", ["bus", "glass", "lens", "gas", "canvas", "iris", "thermos", "contact lens"])
def test_a_singular_in_s_gets_an_ending(noun):
    assert plural(noun) == f"{noun}es"


@pytest.mark.parametrize("label", ["goggles", "tongs", "tweezers"])
def test_things_that_come_in_pairs_are_counted_as_pairs(label):
    scene = vqa.SceneGraph.from_objects("a.png", [vqa.SceneObject(name=label, box=(0, 0, 40, 40))])
    assert vqa.execute(vqa.Parser(vocabulary(label)).parse(f"How many pairs of {label}?"), scene).value == "1"


def test_an_attribute_whose_name_is_plural_has_one_value():
    parser = vqa.Parser(vocabulary("van", attributes={"doors": ["open", "shut"]}))
    assert parser.parse("What is the doors of the van?").steps[-1].operation == "query"


def test_the_word_list_stays_small():
    assert FILE.stat().st_size < 500_000
